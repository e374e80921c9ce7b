"""What the package exports, what it keeps to itself, and which chapter uses what."""

import ast
import inspect
import json
import re
from functools import cached_property
from importlib import import_module
from importlib.util import resolve_name
from typing import get_args

import pytest

from book._ext.api import public_modules
from tools.pages import ROOT, find, whole_book

RELEASED = json.loads((ROOT / "tests" / "released-names.json").read_text(encoding="utf-8"))
MAY_REACH_IN = {"benchmarks/deep.py": "labsupport.deep"}  # it times the layers and the trainer
EVERYWHERE = {"labsupport", "labsupport.explorers", "labsupport.plots"}


@pytest.mark.parametrize("name", RELEASED)
def test_every_released_name_is_still_exported(name):
    module = import_module(name)
    assert {n for n in module.__all__ if hasattr(module, n)} >= set(RELEASED[name])


def exported(name):
    module = import_module(name)
    return [getattr(module, public) for public in module.__all__]


def functions(thing):
    """A function itself, or the public methods and properties of a class."""
    members = inspect.getmembers_static(thing) if inspect.isclass(thing) else [("", thing)]
    for name, member in members:
        if isinstance(member, property | cached_property):
            member = member.fget if isinstance(member, property) else member.func
        member = inspect.unwrap(member)
        if inspect.isfunction(member) and name[:1] != "_" and "labsupport" in member.__module__:
            yield member


def classes_in(annotation, names):
    """The package's own classes in a type such as ``list["Record"] | None``."""
    annotation = getattr(annotation, "__forward_arg__", annotation)
    if isinstance(annotation, str):
        for word in re.findall(r"\w+", annotation):
            if not isinstance(names.get(word), str):
                yield from classes_in(names.get(word), names)
    elif inspect.isclass(annotation) and annotation.__module__.startswith("labsupport"):
        yield annotation
    for argument in get_args(annotation):
        yield from classes_in(argument, names)


def test_whatever_a_public_function_returns_is_exported_too():
    public = [thing for name in public_modules() for thing in exported(name)]
    returned = {
        (f"{function.__module__}.{function.__qualname__}", kind)
        for thing in public
        for function in functions(thing)
        for kind in classes_in(function.__annotations__.get("return"), function.__globals__)
    }
    assert {"Estimate", "Coefficients", "Mark"} <= {kind.__name__ for _, kind in returned}
    classes = set(filter(inspect.isclass, public))
    assert sorted(f"{name} -> {k.__name__}" for name, k in returned if k not in classes) == []


def imports(source, package=None):
    """The dotted name of everything that some code imports."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def trespasses(path, source):
    """Imports of a private name from outside its own part of ``labsupport``.

    A private module at the top, such as ``_checks``, is shared, but its private names are not.
    """
    own = ".".join(path.removesuffix(".py").split("/")[:2])
    for name in imports(source, path.rpartition("/")[0].replace("/", ".")):
        parts = name.split(".")
        private = parts[0] == "labsupport" and any(re.match("_[^_]", part) for part in parts[2:])
        if private and ".".join(parts[:2]) not in (own, MAY_REACH_IN.get(path)):
            yield f"{path}: {name}"


@pytest.mark.parametrize(
    ("path", "source", "refused"),
    [
        ("labstaff/a.py", "from labsupport.coursework._judge import Key", True),
        ("tools/a.py", "from labsupport.explorers import _display", True),
        ("labsupport/bounds/a.py", "from ..ridge._cv import ridge_cv", True),
        ("labsupport/bounds/a.py", "from .._checks import _fault", True),
        ("labsupport/bounds/a.py", "from .._checks import floats", False),
        ("labsupport/bounds/a.py", "from ._finite import holdout_bound", False),
    ],
)
def test_a_private_import_is_told_from_a_proper_one(path, source, refused):
    assert any(trespasses(path, source)) == refused


def test_no_private_name_is_imported_from_outside_its_subpackage():
    found = [
        fault
        for folder in ("labsupport", "labstaff", "tools", "benchmarks", "book/_ext")
        for file in (ROOT / folder).rglob("*.py")
        for fault in trespasses(file.relative_to(ROOT).as_posix(), file.read_text("utf-8"))
    ]
    assert found == []


def modules_used(page):
    """The public modules that a page's code imports, but for those that nearly all do."""
    lines = re.findall(r"^ *((?:from|import) labsupport[^(\n]*(?:\([^)]*\))?)", page.text, re.M)
    used = {
        name if name in public_modules() else name.rpartition(".")[0]
        for name in imports("\n".join(lines))
    }
    return used - EVERYWHERE


def test_the_table_of_modules_is_what_the_chapters_import():
    rows = re.findall(r"^\| \{doc\}`[^`]*<(.+?)>` \|(.*)", find("api").text, re.M)
    table = {name: set(re.findall(r"labsupport[\w.]+", cell)) for name, cell in rows}
    assert table == {page.name: used for page in whole_book() if (used := modules_used(page))}
