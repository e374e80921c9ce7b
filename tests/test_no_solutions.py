"""Nothing that students can download holds a solution, a hidden check or a rubric."""

import ast
import html
import io
import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from labstaff.assignments import handout
from labstaff.assignments.master import load
from labsupport.coursework._judge import Key
from tools.wheel import build

ROOT = Path(__file__).parents[1]
MASTERS = ROOT / "coursework"
NAMES = sorted(path.parent.name for path in MASTERS.glob("*/assignment.md"))

pytestmark = pytest.mark.skipif(not NAMES, reason="the masters are kept elsewhere")


def squeeze(text):
    """Letters and digits only, so that neither layout nor quoting can hide a copy."""
    return re.sub(r"[\W_]+", "", text)


@pytest.fixture(scope="module")
def secrets():
    """Each solution's body and its longer lines, hidden checks, rubrics and model answers."""
    found = set()
    for master in (load(name, MASTERS) for name in NAMES):
        for exercise in master.exercises.values():
            for source in (exercise.solution, *exercise.alternatives):
                lines = [line for line in source.splitlines() if line not in exercise.stub]
                found |= {squeeze(line) for line in (*lines, "".join(lines))}
        for node in ast.parse(master.hidden).body:
            found.add(squeeze(ast.get_source_segment(master.hidden, node)))
        for question in master.questions.values():
            found |= set(map(squeeze, f"{question.rubric}\n{question.solution}".splitlines()))
    found = {text for text in found if len(text) >= 40}  # shorter lines are common idiom
    assert len(found) >= 10 * len(NAMES)
    return found


def leaks(secrets, files):
    """The secrets in an iterable of (name, bytes). Zips, such as slides, are searched within."""
    found = []
    for name, data in files:
        if data.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                found += leaks(secrets, ((n, archive.read(n)) for n in archive.namelist()))
            continue
        text = data.decode(errors="ignore")
        if name.endswith(".ipynb"):
            text = "".join("".join(cell["source"]) for cell in json.loads(text)["cells"]) + text
        elif name.endswith((".html", ".xml")):
            text = html.unescape(re.sub(r"<[^>]*>", "", text))
        text = squeeze(text)
        found += [(name, secret) for secret in secrets if secret in text]
    return found


def notebooks(*, solved):
    for name in NAMES:
        text = handout.notebook_text(load(name, MASTERS), solved=solved)
        yield f"{name}.ipynb", text.encode()


def test_the_search_finds_solutions_in_the_keys_and_none_in_the_handouts(secrets):
    assert {name for name, _ in leaks(secrets, notebooks(solved=True))} == {
        f"{name}.ipynb" for name in NAMES
    }
    assert leaks(secrets, notebooks(solved=False)) == []


def test_the_search_finds_a_solution_planted_in_a_highlighted_page_inside_a_zip(secrets):
    pygments = pytest.importorskip("pygments")
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import PythonLexer

    exercises = load(NAMES[0], MASTERS).exercises.values()
    solution = max((exercise.solution for exercise in exercises), key=len)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("page.html", pygments.highlight(solution, PythonLexer(), HtmlFormatter()))
    assert leaks(secrets, [("site.zip", packed.getvalue())])


def test_the_published_notebooks_hold_no_solution(secrets):
    paths = [ROOT / f"notebooks/{name}.ipynb" for name in NAMES]
    assert leaks(secrets, ((p.name, p.read_bytes()) for p in paths if p.exists())) == []


@pytest.mark.parametrize("name", NAMES)
def test_a_handout_does_not_print_its_numeric_answers(name):
    master = load(name, MASTERS)
    key = Key(master.program(handout.numbers_for(master), solved=True))
    printed = re.findall(r"\d+(?:\.\d+)?", handout.notebook_text(master))
    long = [float(text) for text in printed if len(text.replace(".", "").strip("0")) >= 3]
    for task in master.tasks:
        if task.kind == "number":
            assert pytest.approx(abs(key[task.name]), rel=1e-3) not in long, task.name


def test_the_repositorys_archive_holds_no_solution(secrets):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("not a git checkout")
    command = ["git", "archive", "--format=zip", "-0", "HEAD"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout
    assert b"labsupport/coursework/_check.py" in archive
    assert leaks(secrets, [("archive.zip", archive)]) == []


def test_the_wheel_holds_no_solution(secrets, tmp_path):
    wheel = build(tmp_path)
    for needed in ("coursework/_check.py", "templates/totals.txt", "marking/marking.js"):
        assert needed.encode() in wheel.read_bytes()
    assert leaks(secrets, [(wheel.name, wheel.read_bytes())]) == []


def test_the_built_site_holds_no_solution(secrets, site):
    paths = [p for p in site.rglob("*") if p.is_file() and p.suffix not in (".png", ".woff")]
    others = {"mathjax", "vendor", "pyodide", "build", "extensions"}  # the last two: JupyterLite's
    own = [path for path in paths if not others & set(path.relative_to(site).parts)]
    assert {"files", "wheels"} < {part for path in own for part in path.parts}
    assert leaks(secrets, ((path.name, path.read_bytes()) for path in own)) == []
