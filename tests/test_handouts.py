"""The assignments as students get them. tests/staff tries their checks."""

import re
from pathlib import Path

import nbformat
import pytest
from matplotlib import pyplot

from labstaff.assignments import handout
from labstaff.assignments.master import load
from tests.masters import MASTERS

ROOT = Path(__file__).parents[1]
NAMES = sorted(
    {path.stem for path in ROOT.glob("notebooks/hw*.ipynb")}
    | {path.parent.name for path in MASTERS.glob("*/assignment.md")}
)

pytestmark = pytest.mark.parametrize("name", NAMES)


@pytest.fixture
def master(name):
    if not (MASTERS / name).exists():
        pytest.skip("the masters are kept elsewhere")
    return load(name, MASTERS)


def solved(master, student=""):
    names = {}
    for cell in master.program(handout.numbers_for(master, student, "secret"), solved=True):
        exec(cell, names)
    return names


def test_the_site_links_to_a_valid_notebook(name):
    nbformat.validate(nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4))
    page = (ROOT / "book/assignments.md").read_text(encoding="utf-8")
    assert f"<../notebooks/{name}.ipynb>" in page


def test_the_committed_notebook_is_current(name, master):
    committed = (ROOT / "notebooks" / f"{name}.ipynb").read_text(encoding="utf-8")
    assert committed == handout.notebook_text(master), "run `make notebooks`"


def test_headings_rubrics_and_the_gradebook_agree_on_the_points(master):
    questions = list(master.questions.values())
    prose = "\n".join(text for role, text in master.cells if role == "text")
    stated = re.findall(r"^## Task \d+: .* \((\d+) points\)$", prose, re.MULTILINE)
    assert list(map(int, stated)) == [item.points for item in (*master.tasks, *questions)]
    assert len(master.tasks) >= 5 and sum(task.points for task in master.tasks) == 20
    assert len(questions) == 2
    for question in questions:
        shares = re.findall(r"^- (\d+) points?:", question.rubric, re.MULTILINE)
        assert sum(map(int, shares)) == question.points == 5


def test_a_number_copied_from_a_classmate_is_rarely_right(master):
    keys = [solved(master, f"student {i}") for i in range(40)]
    numbers = [task.name for task in master.tasks if task.kind == "number"]
    assert len(numbers) >= 2
    for number in numbers:
        values = [key[number] for key in keys]
        matches = sum(a == pytest.approx(b, rel=1e-4) for a in values for b in values) - 40
        assert matches / (40 * 39) < 0.03, number


def test_the_experiment_runs_on_the_solutions_and_shows_something(master, capsys):
    pyplot.switch_backend("agg")
    pyplot.close("all")
    names = solved(master)
    (experiment,) = [text for role, text in master.cells if role == "cell"]
    exec(experiment, names)
    assert pyplot.get_fignums() or capsys.readouterr().out
    pyplot.close("all")


def test_the_experiment_of_a_blank_notebook_asks_for_the_functions(master, capsys):
    names = {}
    for cell in master.program(handout.numbers_for(master, "", "secret"), solved=False):
        exec(cell, names)
    for exercise in master.exercises.values():
        exec(exercise.stub, names)
    (experiment,) = [text for role, text in master.cells if role == "cell"]
    exec(experiment, names)
    assert "Write them first" in capsys.readouterr().out
