"""Fill the API page with a section for each public module, made from its docstrings."""

import importlib
import inspect
import pkgutil
from functools import cache
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

import labsupport
import labsupport.networks

PAGE = "book/api"


def public_modules() -> list[str]:
    """The modules that a notebook may import. The command line has its own manual."""
    found = [
        module.name
        for package in (labsupport, labsupport.networks)
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    ]
    hidden = ("cli", "command", "coursework")
    public = [name for name in found if "._" not in name and name.split(".")[-1] not in hidden]
    return ["labsupport", *sorted(public)]


@cache
def _public_classes() -> set[type]:
    modules = map(importlib.import_module, public_modules())
    things = [getattr(module, name) for module in modules for name in module.__all__]
    return set(filter(inspect.isclass, things))


def _list_modules(app: Sphinx, docname: str, source: list[str]) -> None:
    if docname == PAGE:
        for name in public_modules():
            body = f".. automodule:: {name}\n   :members:\n"
            if name == "labsupport":  # autodoc does not see a name that is loaded on first use
                body += "\n.. autofunction:: check\n"
            source[0] += f"\n## {name}\n\n```{{eval-rst}}\n{body}```\n"


def _name_the_result(
    app: Sphinx, what: str, name: str, thing: Any, options: Any, lines: list[str]
) -> None:
    """Signatures are shown without types, so say which of our classes a function returns."""
    if not inspect.isfunction(thing) or any(line.startswith(":rtype") for line in lines):
        return
    result = thing.__annotations__.get("return")
    result = thing.__globals__.get(result) if isinstance(result, str) else result
    if inspect.isclass(result) and result in _public_classes():
        lines += ["", f":rtype: ``{result.__name__}``", ""]


def _skip_routing(app: Sphinx, what: str, name: str, *_: Any) -> bool | None:
    """scikit-learn adds ``set_fit_request`` and the like to every estimator."""
    return True if name.endswith("_request") else None


def _leave_unlinked(app: Sphinx, env: Any, node: nodes.Element, text: nodes.Node) -> Any:
    """Types in signatures, such as ``ArrayLike``, have no page here to link to."""
    return text if node.get("refdomain") == "py" else None


def setup(app: Sphinx) -> None:
    app.connect("source-read", _list_modules)
    app.connect("autodoc-process-docstring", _name_the_result, priority=600)  # after Napoleon
    app.connect("autodoc-skip-member", _skip_routing)
    app.connect("missing-reference", _leave_unlinked)
