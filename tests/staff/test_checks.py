"""The notebook that a student gets, and what ``check`` tells them."""

import linecache
import shutil
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from labstaff.assignments import handout, verify
from labstaff.assignments.master import load
from labstaff.submissions.answers import written_answers
from labstaff.submissions.notebook import read_cells
from labsupport.coursework._judge import Task, judge
from tests.staff.support import DEMO, MASTERS, as_bytes, code, edit, key, position, run, text


def printed_by(notebook, capsys, extra=""):
    names = {"__name__": "__main__"}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            source, name = cell["source"], f"<input {hash(cell['source'])}>"
            linecache.cache[name] = (len(source), None, source.splitlines(True), name)  # as Jupyter
            exec(compile(source, name, "exec"), names)
    if extra:
        capsys.readouterr()
        exec(extra, names)
    return capsys.readouterr().out.splitlines()


def test_check_needs_nothing_beside_the_notebook(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [line[0] for line in printed_by(key(), capsys)[:3]] == ["✓", "✓", "○"]
    assert all("not answered" in line for line in printed_by(key(solved=False), capsys)[:3])


def test_a_wrong_number_and_the_right_one_get_the_same_words_and_no_tick(capsys):
    right, wrong = (
        printed_by(notebook, capsys, "labsupport.check('half_width')")
        for notebook in (key(), edit(key(), "half_width =", "half_width = 0.5"))
    )
    assert right == wrong and "✓" not in right[0] and "may be wrong" in right[0]


def test_check_shows_the_students_own_failing_line(capsys):
    source = (
        "def count(a):\n    return np.reshape(a, (999, 2))\n\ndef error_rate(a, b):\n    count(a)"
    )
    hint, line = printed_by(
        edit(key(), "def error_rate", source), capsys, "labsupport.check(error_rate)"
    )
    assert hint.startswith("✗ error_rate: error_rate raised ValueError")
    assert line == "    Line 2 of its cell, in count: return np.reshape(a, (999, 2))"


def test_the_notebook_ends_with_what_is_left_to_do(capsys):
    notebook = edit(key("0042", "s"), "def error_rate", DEMO.exercises["error_rate"].wrong[0][0])
    edit(notebook, "def shrunken_mean", "n = np.arange(3)")
    edit(notebook, "half_width =", "half_width = 0.1")
    printed = "\n".join(printed_by(notebook, capsys)).partition("Before you hand in:")[2]
    for item in ("Answer shrunken_mean", "Correct error_rate", "changed n.", "Test half_width"):
        assert item in printed
    assert "hold_out" in printed and "id 0042" in printed and ".ipynb" in printed


def test_check_names_the_likely_mistake(capsys):
    source, hint = DEMO.exercises["shrunken_mean"].wrong[0]
    notebook = edit(key(), "def shrunken_mean", source)
    (line,) = printed_by(notebook, capsys, "labsupport.check(shrunken_mean)")
    assert line.startswith("✗ shrunken_mean") and hint in line
    assert [line[0] for line in printed_by(notebook, capsys, "labsupport.check()")[:3]] == [*"✓✗○"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("labsupport.check('eror_rate')", "'error_rate', 'shrunken_mean'"),
        ("labsupport.check(half_width)", "in quotes"),
        ("del CHECKS; labsupport.check()", "Run those cells"),
        ("CHECKS['format'] = 3; labsupport.check()", "newer labsupport"),
    ],
)
def test_a_misused_check_says_what_to_do(capsys, call, cause):
    with pytest.raises(ValueError, match=cause):
        printed_by(key(), capsys, call)


def mean_by(body, call="answer(y)", **options):
    """The verdict on a function that should return the mean of y."""
    names = {"np": np, "__name__": "__main__"}
    exec(body, names)
    source = (
        "import numpy as np\nfrom sklearn.dummy import DummyRegressor\n"
        f"def check_f(answer):\n    y = np.arange(5.0)\n    assert np.isclose({call}, y.mean())"
    )
    return judge(Task("f", "function", 1, **options), names["f"], [source], {})


DUMMY = "from sklearn.dummy import DummyRegressor as Model\n"
BY_DUMMY = "Model().fit(y[:, None], y).predict([[0]])[0]"


@pytest.mark.parametrize(
    "body",
    [
        f"{DUMMY}f = lambda y: {BY_DUMMY}",
        f"{DUMMY}helper = lambda y: {BY_DUMMY}\nf = lambda y: helper(y)",
        f"def f(y):\n    {DUMMY}    return {BY_DUMMY}",
        "from sklearn.metrics import mean_absolute_error as mae\nf = lambda y: mae(y, 0 * y)",
        "from labsupport._checks import vector\nf = lambda y: vector(y).mean()",
        "from labsupport._checks import vector as f",
    ],
)
def test_handing_the_task_to_a_library_is_seen_however_it_is_spelt(body):
    assert "write this step yourself" in mean_by(body).hint


def test_libraries_may_be_imported_allowed_or_handed_in():
    assert mean_by(f"def f(y):\n    {DUMMY}    return y.mean()").outcome == "passed"
    assert mean_by(f"{DUMMY}f = lambda y: {BY_DUMMY}", allow=["sklearn.dummy"]).outcome == "passed"
    body = "from sklearn import clone\nf = lambda m, y: clone(m).fit(y, y).predict([[0]])[0]"
    assert mean_by(body, "answer(DummyRegressor(), y)").outcome == "passed"


@pytest.mark.parametrize("home", ["deep", "deep.certificate", "networks.certificate"])
def test_a_module_is_allowed_by_either_of_its_addresses(home):
    body = "from labsupport.deep.certificate import kl_inverse\n"
    body += "f = lambda y: y.mean() + kl_inverse(0, 0)"
    assert "write this step yourself" in mean_by(body).hint
    assert mean_by(body, allow=[f"labsupport.{home}"]).outcome == "passed"


def test_an_estimator_that_was_handed_in_is_no_licence_for_the_rest_of_the_library():
    body = (
        "from sklearn.model_selection import cross_val_predict\n"
        "f = lambda m, y: cross_val_predict(m, y, y).mean()"
    )
    hint = mean_by(body, "answer(DummyRegressor(), y)").hint
    assert "calls sklearn.model_selection.cross_val_predict" in hint


def test_a_task_can_rule_out_further_modules():
    body = "from statistics import fmean as f"
    assert mean_by(body).outcome == "passed"
    assert "calls statistics.fmean" in mean_by(body, forbid=["statistics"]).hint


def test_an_answer_cannot_pass_by_changing_its_input():
    assert mean_by("def f(y):\n    y[:] = 7\n    return 7").outcome == "failed"


def test_a_students_own_assertion_is_not_taken_for_a_hint():
    assert mean_by("def f(y):\n    assert 0, 'mine'").hint == "f raised AssertionError: mine"
    assert "returns nothing" in mean_by("def f(y):\n    y.mean()").hint


@pytest.mark.parametrize("value", [0.5, np.float32(0.5), np.array([0.5]), Fraction(1, 2)])
def test_a_number_may_come_in_any_wrapping(value):
    source = "def check_x(answer):\n    assert answer == 0.5"
    assert judge(Task("x", "number", 1), value, [source], {}).outcome == "passed"


def test_numbers_depend_on_student_and_secret_and_on_nothing_else():
    draws = [handout.numbers_for(DEMO, f"s{i}", "spring")["n"] for i in range(20)]
    assert len(set(draws)) >= 18
    assert draws != [handout.numbers_for(DEMO, f"s{i}", "autumn")["n"] for i in range(20)]
    # Notebooks that are already out rely on these two values in every later release.
    numbers = handout.numbers_for(DEMO, "0042", "spring")
    assert (numbers, handout.seal("spring", "demo", "0042", numbers)) == (
        {"n": 1600, "delta": 0.01},
        "0d59fee924028e02",
    )


def test_the_handout_is_a_valid_notebook_without_the_secret():
    nbformat = pytest.importorskip("nbformat")
    content = handout.notebook_text(DEMO, "0042", "the term secret")
    nbformat.validate(nbformat.reads(content, as_version=4))
    assert "the term secret" not in content


def answer_in(notebook):
    return written_answers(DEMO, read_cells(as_bytes(notebook)))["hold_out"].text


def test_a_written_answer_is_found_wherever_it_was_typed():
    blank = key(solved=False)
    assert answer_in(blank) == ""
    assert answer_in(edit(key(), "**Your answer", "No marker.")) == "No marker."
    assert answer_in(blank | {"cells": [*blank["cells"], text("A"), text("B")]}) == "A\n\nB"
    blank["cells"][position(blank, "## Task 4")]["source"] += "\n\nUnder the question."
    assert answer_in(blank) == "Under the question."
    as_code = key()
    as_code["cells"][-2]["cell_type"] = "code"
    assert answer_in(as_code) == DEMO.questions["hold_out"].solution


def test_photos_and_code_below_an_answer_belong_to_it():
    notebook = key()
    answer = notebook["cells"][-2]
    answer["source"] += (
        "\n![my photo.png](attachment:my%20photo.png)\nSo. ![](proof.jpg) ![](http://a/b)"
    )
    answer["attachments"] = {"my photo.png": {"image/png": ["AA\n", "AA"]}}
    plot = code("plot(1)") | {"outputs": [{"data": {"image/png": "BBBB"}}]}
    notebook["cells"][-1:-1] = [plot, text('<img width=9 src="data:image/jpeg;base64,CCCC">')]
    beside = {"proof.jpg": "data:image/jpeg;base64,DDDD"}
    found = written_answers(DEMO, read_cells(as_bytes(notebook)), lambda name: beside.get(name, ""))
    assert found["hold_out"].blocks == [
        ("text", DEMO.questions["hold_out"].solution),
        ("picture", "data:image/png;base64,AAAA"),
        ("text", "So."),
        ("picture", "data:image/jpeg;base64,DDDD"),
        ("text", "![](http://a/b)"),
        ("code", "plot(1)"),
        ("picture", "data:image/png;base64,BBBB"),
        ("picture", "data:image/jpeg;base64,CCCC"),
    ]


def load_edited(tmp_path, old, new):
    folder = shutil.copytree(MASTERS / "demo", tmp_path / "demo")
    for path in (folder / name for name in ("assignment.md", "public.py", "hidden.py")):
        path.write_text(path.read_text("utf-8").replace(old, new, 1), encoding="utf-8")
    return load("demo", tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: 1", "format: 3", "newer labsupport"),
        ("python solution", "python soluton", "line 27: unknown block 'soluton'"),
        ("```python solution", "```solution", "after the language"),
        ("```python solution", "```python alternative", "error_rate has no solution"),
        ("import numpy as np\n```", "import numpy as np", "not closed"),
        (" points=2", "", "needs points"),
        (" points=2", " points=2 parts=a:1,b:2", "worth more"),
        (" points=2", " points=2 parts=a", "NAME:POINTS"),
        (" points=2", " points=2 parts=a:1", "lacks part_error_rate_a"),
        ("task half_width", "task delta", "is taken"),
        ("def check_shrunken_mean", "def check_shrunk", "no task shrunk"),
        ("check_half_width(answer)", "check_half_width(answer, key)", "may only take"),
    ],
)
def test_a_faulty_master_is_refused_with_the_cause(tmp_path, old, new, cause):
    with pytest.raises(ValueError, match=cause):
        load_edited(tmp_path, old, new)


def test_verify_finds_a_wrong_answer_that_gets_another_hint(tmp_path):
    assert verify.faults(DEMO, 3) == []
    (fault,) = verify.faults(load_edited(tmp_path, 'wrong "accuracy"', 'wrong "recall"'), 1)
    assert "wrong answer 2 should get 'recall'" in fault


def test_unknown_assignments_and_half_given_options_are_named(tmp_path):
    assert "choose from demo" in run("assign", "--out", tmp_path, assignment="hw9")[1]
    assert "--masters DIR" in run("assign", "--out", tmp_path, masters=tmp_path)[1]
    assert "go together" in run("assign", "--out", tmp_path, "--secret", "s")[1]


def test_help_and_assign_work_without_the_staff_tools(tmp_path):
    script = f"""
import contextlib, sys
sys.modules.update(dict.fromkeys(["IPython", "psutil", "jinja2", "filelock", "otter"]))
from labsupport.cli import main
with contextlib.suppress(SystemExit):
    main(["grade", "--help"])
assert main(["assign", "demo", "--out", {str(tmp_path)!r}, "--masters", {str(MASTERS)!r}]) == 0
assert main(["grade", "demo", ".", "--out", "g.csv"]) == 2
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "--cell-timeout" in done.stdout and "[teach]" in done.stderr
