"""The build, the publishing set-up, and what importing the package does."""

import re

import pytest
import yaml
from nbformat import v4

import labsupport
from tests.copying import configure, copy_project, python
from tools.executed import _execute, fingerprint
from tools.pages import ROOT

IMPORTS = """
import importlib, pkgutil, random, sys, warnings
import labsupport
assert not {"numpy", "matplotlib", "sklearn", "torch"} & set(sys.modules)
import matplotlib, numpy, scipy.optimize, scipy.stats, sklearn.linear_model, sklearn.tree
def state():
    seeds = random.getstate(), numpy.random.get_state()[1].tolist()
    return seeds, dict(dict.items(matplotlib.rcParams)), list(warnings.filters), numpy.geterr()
before = state()
for module in pkgutil.iter_modules(labsupport.__path__):
    if not module.name.startswith("_"):
        assert importlib.import_module("labsupport." + module.name).__all__, module.name
assert state() == before and "torch" not in sys.modules
"""


@pytest.fixture
def copy(tmp_path):
    return copy_project(tmp_path)


def test_importing_is_light_and_changes_no_global_state():
    result = python("-c", IMPORTS)
    assert result.returncode == 0, result.stderr


def test_a_change_to_the_package_empties_the_build_cache(copy):
    assert fingerprint(copy / "labsupport") == fingerprint()
    (copy / "labsupport" / "losses.py").write_text("", encoding="utf-8")
    assert fingerprint(copy / "labsupport") != fingerprint()


def test_a_line_that_the_kernel_sends_in_pieces_stays_one_line():
    cell = v4.new_code_cell("print('one ', end='', flush=True); print('line')")
    _, result = _execute(None, v4.new_notebook(cells=[cell]), 60)
    assert [output.text for output in result.nb.cells[0].outputs] == ["one line\n"]


@pytest.mark.parametrize(
    ("body", "complaint"),
    [("```{code-cell}\n1 / 0\n```", "ZeroDivisionError"), ("{eq}`eq-nowhere`", "eq-nowhere")],
)
def test_a_failing_cell_or_a_warning_fails_the_build(copy, body, complaint):
    header = (copy / "book" / "01-risk.md").read_text(encoding="utf-8").split("\n\n")[0]
    (copy / "book" / "index.md").write_text(f"{header}\n\n# Title\n\n{body}\n", encoding="utf-8")
    toc = "format: jb-book\nroot: book/index\nparts: [{chapters: [{file: book/bibliography}]}]"
    (copy / "_toc.yml").write_text(toc, encoding="utf-8")
    result = python("-m", "tools.book", cwd=copy)
    assert result.returncode == 1
    assert complaint in result.stdout + result.stderr


def test_one_command_sets_the_address_everywhere(copy):
    """First one chapter on a university's GitLab, and then the whole book again on GitHub."""
    every = sorted(path.name for path in copy.glob("notebooks/**/*.ipynb"))
    site, url = "https://first.example.edu/try", "git@git.example.edu:first/try.git"
    configure(copy, chapters=5)
    result = python("-m", "tools.repository", url, "--pages", f"{site}/", cwd=copy)
    assert result.returncode == 0, result.stderr
    binder = "https://mybinder.org/v2/git/https%3A%2F%2Fgit.example.edu%2Ffirst%2Ftry.git/main?"
    assert f"[Read it]({site}) · [Binder]({binder}" in (copy / "README.md").read_text("utf-8")
    text = (copy / "notebooks" / "05-finite-classes.ipynb").read_text(encoding="utf-8")
    assert "https://git.example.edu/first/try/-/archive/main/try-main.zip" in text
    assert f"{site}/book/primer.html" in text and "01-risk.html" not in text
    assert not list(copy.glob("notebooks/hw*"))

    configure(copy)
    url = "git@github.com:Some-Owner/course.git"
    result = python("-m", "tools.repository", url, "--branch", "trunk", cwd=copy)
    assert result.returncode == 0, result.stderr
    assert sorted(path.name for path in (copy / "notebooks").iterdir()) == every
    home = "https://github.com/Some-Owner/course"
    for notebook in (copy / "notebooks").glob("*.ipynb"):
        assert f"{home}/archive/refs/heads/trunk.zip" in notebook.read_text(encoding="utf-8")
    readme, citation = ((copy / name).read_text("utf-8") for name in ("README.md", "CITATION.cff"))
    assert "https://some-owner.github.io/course" in readme
    assert "google.com/github/Some-Owner/course/blob/trunk/notebooks/01-risk.ipynb" in readme
    assert "mybinder.org/v2/gh/Some-Owner/course/trunk?urlpath=lab/tree/notebooks/" in readme
    assert yaml.safe_load(citation)["repository-code"] == home
    assert "first/try" not in readme + citation


def test_a_bad_address_changes_nothing(copy):
    setting = copy / "labsupport" / "repository.json"
    before = setting.read_bytes()
    assert "not of the form" in python("-m", "tools.repository", "my course", cwd=copy).stderr
    assert setting.read_bytes() == before


def test_binder_and_the_citation_agree_with_the_course_on_versions():
    def pins(path):
        return set(re.findall(r"^[\w-]+==[\d.]+", path.read_text(encoding="utf-8"), re.MULTILINE))

    assert pins(ROOT / "binder" / "requirements.txt") < pins(ROOT / "requirements.txt")
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))
    assert citation["version"] == labsupport.__version__
