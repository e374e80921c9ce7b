"""What the build knows of Pyodide, and the notebooks that it makes for JupyterLite."""

import hashlib
import json
import re
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from book._ext.launch import buttons
from labsupport._install import install_cell
from labsupport.coursework._exercises import EXERCISES
from tools import runtime, wheel
from tools.lite.notebooks import adapt
from tools.lite.notebooks import copies as notebooks
from tools.pages import find, pages
from tools.runtime import copies, needs
from tools.serving import serve


@pytest.fixture
def makers(tmp_path):
    """A Pyodide in miniature, with a dependency and a package that the course does not use."""
    folder, packages = tmp_path / "makers", {}
    folder.mkdir()
    for name in (*runtime.STACK, *runtime.KERNEL, "pure-eval", "unused"):
        (folder / f"{name}.whl").write_text(name)
        packages[name] = {
            "file_name": f"{name}.whl",
            "sha256": hashlib.sha256(name.encode()).hexdigest(),
            "depends": ["Pure_Eval"] if name == "ipython" else [],
        }
    for name in runtime.CORE:
        (folder / name).write_text(f'version = "{runtime.VERSION}"')
    (folder / runtime.LOCK).write_text(json.dumps({"info": {}, "packages": packages}))
    return folder


def test_fetching_takes_what_the_course_uses_and_refuses_a_damaged_file(makers, tmp_path):
    copy = tmp_path / "copy"
    with serve(makers) as address:
        copies.fetch(copy, f"{address}/")
        assert {p.name for p in makers.iterdir()} ^ {p.name for p in copy.iterdir()} == {
            "unused.whl"
        }
        assert "pure-eval" in copies.checked(copy)["packages"]
        (copy / "scipy.whl").unlink()
        (makers / "scipy.whl").write_text("tampered")
        with pytest.raises(ValueError, match="SHA256"):
            copies.fetch(copy, f"{address}/")
    assert not (copy / runtime.LOCK).exists()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("numpy.whl", "tampered", "numpy.whl is missing, or is not the file"),
        ("pure-eval.whl", None, "pure-eval.whl is missing"),
        ("python_stdlib.zip", None, "has no python_stdlib.zip"),
        ("pyodide.mjs", 'version = "0.29.0"', "is not version"),
        (runtime.LOCK, '{"packages": {}}', "has no package"),
    ],
)
def test_a_bad_copy_is_refused_before_anything_is_written(makers, tmp_path, name, text, message):
    (makers / name).write_text(text) if text else (makers / name).unlink()
    with pytest.raises(ValueError, match=message):
        copies.install(makers, tmp_path / "target")
    assert not (tmp_path / "target").exists()


def test_the_catalogue_gives_the_real_sizes(pyodide):
    measured, stated = copies.measure(pyodide), runtime.catalogue()
    assert measured["core"] == pytest.approx(stated["core"], rel=0.01)
    assert stated["version"] == runtime.VERSION
    for name, entry in measured["packages"].items():  # a mirror may have packed it differently
        size = pytest.approx(entry["bytes"], abs=100_000)
        assert stated["packages"][name] == entry | {"bytes": size}


@pytest.mark.parametrize(
    "name", ["primer", "01", "06", "09", "10", "12", "17", "18", "20", "22", "23"]
)
def test_a_page_that_does_not_use_scikit_learn_does_not_fetch_it(name):
    assert "sklearn" not in find(name).text
    assert {"scikit-learn", "pandas"} & set(needs.packages(find(name))) == set()


@pytest.mark.parametrize("page", [p for p in pages() if p.number], ids=lambda page: page.name)
def test_a_chapter_fetches_what_its_exercises_check_imports(page):
    module, _ = EXERCISES[re.search(r'check\("(\w+)"\)', page.text)[1]]
    imported = needs.imported([f"import labsupport.coursework._exercises.{module}"])
    fetched = needs.packages(page)
    assert "sklearn" not in imported
    assert "scipy" not in imported or {"scipy", "scikit-learn"}.intersection(fetched)


def test_imports_are_followed_through_the_package():
    found = needs.imported(["%time x = 1\nfrom labsupport import diagnostics"])
    assert {"sklearn", "scipy"} < found and "torch" not in found


def notebook(*cells):
    kernel = {"name": "python3", "display_name": "Python 3"}
    return nbformat.writes(new_notebook(cells=list(cells), metadata={"kernelspec": kernel}))


@pytest.mark.parametrize(
    "source",
    [
        "def f():\n    from torch import nn",
        "from labsupport.deep import run",
        "from labsupport import deep\ndeep.sweep([])",
        "import labsupport.deep\nlabsupport.deep.build_model",
    ],
)
def test_an_assignment_that_needs_pytorch_says_so_first(source):
    copy = adapt("hw9", notebook(new_code_cell(source)))
    assert nbformat.reads(copy.text, 4).cells[0].source.startswith("> **This assignment needs PyT")
    row = buttons(copy, None)
    assert "needs PyTorch" in row and "Open in JupyterLite" not in row


def test_the_courses_notebooks_all_open_in_jupyterlite_and_a_revision_has_a_new_name():
    assert [name for name, copy in notebooks().items() if copy.blocked] == []
    if "14-random-labels" not in notebooks():
        pytest.skip("_config.yml leaves chapter 14 out")
    assert "This cell needs PyTorch" in notebooks()["14-random-labels"].text
    files = [adapt("hw9", notebook(new_code_cell(x, id="a"))).file for x in ("1", "2", "1")]
    assert files[0] == files[2] != files[1]


def test_the_first_cell_installs_the_wheel_beside_it(tmp_path):
    built = wheel.build(tmp_path)
    with zipfile.ZipFile(built) as archive:
        assert "labsupport/repository.json" in archive.namelist()
    (tmp_path / "pip.py").write_text("import sys; open('asked', 'a').write(' '.join(sys.argv[1:]))")
    also = {"also": ["json", "pandas"]}, "install pandas"
    for options, asked in [({}, ""), ({"deep": True}, "[deep]"), also]:
        (tmp_path / "asked").unlink(missing_ok=True)
        bare = [sys.executable, "-S", "-E", "-c", install_cell(**options)]
        subprocess.run(bare, cwd=tmp_path, check=True)
        assert (tmp_path / "asked").read_text() == f"install {built.name}{asked}"
