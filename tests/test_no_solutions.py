"""Nothing that students can download holds a solution, a hidden check or a rubric."""

import ast
import html
import io
import json
import re
import shutil
import subprocess
import zipfile
from functools import cache
from pathlib import Path

import pytest

from labstaff.assignments import handout
from labstaff.assignments.master import load
from labstaff.exams.bank import secret_texts
from labsupport.coursework._judge import Key
from tests.masters import MASTERS
from tools.solutions.reading import read
from tools.wheel import build

ROOT = Path(__file__).parents[1]
NAMES = sorted(path.parent.name for path in MASTERS.glob("*/assignment.md"))
SOLUTIONS = sorted(MASTERS.glob("solutions/[0-9]*.md"))
SHORTEST = 40  # letters and digits; shorter lines are common idiom
PIECE = SHORTEST // 2

pytestmark = pytest.mark.skipif(not NAMES, reason="the masters are kept elsewhere")


def squeeze(text):
    """Letters and digits only, so that neither layout nor quoting can hide a copy."""
    return re.sub(r"[\W_]+", "", text)


def assignment_texts():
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
    assert sum(len(text) >= SHORTEST for text in found) >= 10 * len(NAMES)
    return found


def exercise_texts():
    """Of each exercise's solution: the code, its long asserts, and the long lines of words.

    A formula or another line of code may well be the chapter's own.
    """
    for solution in (one for path in SOLUTIONS for one in read(path).values()):
        lines = [line for line in solution.code.splitlines() if line.lstrip().startswith("assert")]
        for line in f"{solution.working}\n{solution.marking}".splitlines():
            if len(re.findall(r"[a-z]{2,}", re.sub(r"\$.*?\$|\\\w+", "", line))) >= 10:
                lines.append(line)
        yield from (text for text in [solution.code, *lines] if len(squeeze(text)) >= 55)


def exam_texts():
    return secret_texts(MASTERS) if (MASTERS / "exam").exists() else []


SOURCES = [assignment_texts, exercise_texts, exam_texts]  # each gives what must stay private


@pytest.fixture(scope="module")
def secrets():
    texts = (squeeze(text) for source in SOURCES for text in source())
    return frozenset(text for text in texts if len(text) >= SHORTEST)


@cache
def by_piece(secrets):
    index = {}
    for secret in secrets:
        for start in range(PIECE):
            index.setdefault(secret[start : start + PIECE], set()).add(secret)
    return index


def within(text, secrets):
    """The secrets in a text, at a cost that hardly depends on how many there are.

    Cut the text into equal pieces. A secret is at least two pieces long, so a copy of it covers a
    whole one, which starts among its first PIECE characters.
    """
    index = by_piece(secrets)
    pieces = {text[start : start + PIECE] for start in range(0, len(text), PIECE)}
    suspects = {secret for piece in index.keys() & pieces for secret in index[piece]}
    return sorted(secret for secret in suspects if secret in text)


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
        found += [(name, secret) for secret in within(squeeze(text), secrets)]
    return found


def files_in(*patterns):
    paths = (path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file())
    return ((str(path.relative_to(ROOT)), path.read_bytes()) for path in paths)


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


def test_the_search_finds_a_secret_wherever_it_starts(secrets):
    shortest = min(secrets, key=len)
    for start in range(2 * PIECE):
        assert within("x" * start + shortest, secrets) == [shortest]
        assert within("x" * start + shortest[:-1], secrets) == []


def test_the_search_knows_the_words_and_the_code_of_every_exercises_solution(secrets):
    for path in SOLUTIONS:
        for label, solution in read(path).items():
            assert within(squeeze(solution.working + solution.marking), secrets), label
            assert within(squeeze(solution.code), secrets), label


@pytest.mark.parametrize("pattern", ["notebooks/*.ipynb", "book/*.md", "lectures/*", "docs/*"])
def test_the_published_files_hold_no_solution(secrets, pattern):
    files = list(files_in(pattern))
    assert files and leaks(secrets, files) == []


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
