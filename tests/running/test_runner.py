"""What a reader can do to a running page, and that the page survives it."""

import re

import pytest
from playwright.sync_api import expect

from tools.reader import reader as new_reader

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


@pytest.fixture(scope="module")
def visit(chromium, address):
    """One visit for all these tests, since starting Python is what takes the time."""
    with new_reader(chromium, address) as visitor:
        yield visitor, visitor.open("01-risk")
        assert visitor.faults == []


@pytest.fixture
def cells(visit):
    _, cells = visit
    yield cells
    for cell in cells:
        if cell.editor.count():
            cell.button("Reset").click()


def test_run_first_runs_the_cells_above_once_and_again_after_a_change(cells):
    cells[0].edit("import sys\nsys.runs = getattr(sys, 'runs', 0) + 1\nx = 1")
    cells[1].edit("x += 1")
    assert cells[2].run("print(x, sys.runs)") == "2 1\n"
    assert cells[2].run() == "2 1\n"
    cells[1].edit("x += 10")
    assert cells[2].run() == "11 1\n"


def test_a_cell_starts_from_what_the_cells_above_left(cells):
    cells[0].edit("import numpy as np\nrng, n = np.random.default_rng(0), 1")
    first = cells[1].run("n += 1\nn, rng.random()")
    cells[2].run("n = 100; rng.random(5);")
    assert cells[1].run() == first == "(2, 0.6369616873214543)\n"


def test_nothing_outlives_the_code_that_made_it(cells):
    cells[2].run("import matplotlib\nsum = gone = 0\nmatplotlib.rcParams['font.size'] = 99")
    assert cells[1].run("import matplotlib\nsum([1]), matplotlib.rcParams['font.size']") == (
        "(1, 11.0)\n"
    )
    assert "NameError" in cells[2].run("gone")


def test_a_syntax_error_shows_the_readers_line(cells):
    shown = cells[1].run("a = 1\nb = (2 +* 3)")
    assert "Cell 2, line 2" in shown and "b = (2 +* 3)" in shown and "SyntaxError" in shown
    assert "notebook" in cells[1].run("%timeit 1")


def test_an_exception_keeps_what_came_before_and_shows_only_the_readers_lines(cells):
    shown = cells[1].run("print('before')\nplots.axes('x', 'y')\npolynomial(-1)")
    assert shown.startswith("before\n") and cells[1].output.locator("img").count() == 1
    assert "Cell 2, line 3" in shown and "polynomial(-1)" in shown and "degree" in shown
    assert ".py" not in shown
    built = cells[2].output.inner_html()
    cells[2].run()
    assert cells[2].status.inner_text().startswith("Cell 2, above, failed")
    assert cells[2].output.inner_html() == built


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("input('name?')", "input() cannot ask"),
        ("import sys; sys.stdin.readline()", "Error"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("def f(): f()\nf()", "RecursionError"),
        ("import torch", "“torch” is not available in this page"),
        ("print('\\ud800 é')", "? é"),
        ("import warnings; warnings.warn('careful')", "UserWarning: careful"),
        ("print('1%', end=''); print('\\r99%')", "99%"),
    ],
)
def test_a_mishap_is_reported_and_python_lives_on(visit, cells, source, expected):
    assert cells[1].run("6 * 7") == "42\n"
    started = len(visit[0].workers)
    assert expected in cells[1].run(source)
    assert cells[1].run("6 * 7") == "42\n" and len(visit[0].workers) == started


def test_output_is_never_markup(cells):
    shown = cells[1].run(
        f"class Page:\n    def _repr_html_(self): return {MARKUP!r}\n"
        f"    def __repr__(self): return {MARKUP!r}\n"
        f"print({MARKUP!r})\ndisplay(Page())\nraise ValueError({MARKUP!r})"
    )
    assert shown.count(MARKUP) == 4
    assert cells[1].output.locator("img, b").count() == 0


def test_a_report_is_offered_as_a_download(visit, cells):
    page = visit[0].page
    offer = f"def _repr_download_(self): return 'a.html', {MARKUP!r} + '\\né'"
    cells[1].run(f"class Report:\n    {offer}\nReport()")
    with page.expect_download() as download:
        cells[1].output.get_by_role("link", name="Download a.html").click()
    assert download.value.path().read_text(encoding="utf-8") == MARKUP + "\né"
    assert cells[1].output.locator("img, b").count() == 0


def test_figures_and_text_come_in_order(cells):
    cells[1].run(
        "import matplotlib.pyplot as plt\nplt.plot([1]); plt.show(); print(1); plt.plot([2]);"
    )
    parts = "box => [...box.children].map((part) => part.tagName)"
    assert cells[1].output.evaluate(parts) == ["IMG", "PRE", "IMG"]
    assert cells[1].output.locator("img").last.evaluate("i => i.decode().then(() => i.width)") > 300


def test_the_explorer_still_moves_after_a_run_and_another_is_a_still(cells):
    cell = next(cell for cell in cells if cell.root.locator(".explorer").count())
    cell.run()
    cell.root.get_by_role("slider").first.press("Home")
    expect(cell.root.locator("output")).to_contain_text("Degree 0")
    assert "JupyterLite" in cell.run('explorers.show("vc_dimension")')
    assert cell.output.locator("img").count() == 1 and not cell.root.locator(".explorer").count()
    cell.button("Reset").click()
    expect(cell.root.locator("output")).to_contain_text("Degree 0")


def test_an_exercise_answers_back(cells):
    cell = next(cell for cell in cells if "tag_starter" in cell.root.get_attribute("class"))
    assert "not answered yet" in cell.run()
    cell.button("Edit").click()
    starter = cell.editor.input_value()
    assert cell.run(starter.replace("raise NotImplementedError", "return y[:1]")).startswith("✗")
    right = "return y[np.argmin(np.abs(X_query - X.T), axis=1)]"
    assert cell.run(starter.replace("raise NotImplementedError", right)).startswith("✓")


def test_stop_ends_an_endless_loop_and_the_cells_that_wait(cells):
    cells[1].edit("print('begun')\nwhile True:\n    try: pass\n    except BaseException: pass")
    cells[1].button("Run").click()
    expect(cells[1].output).to_have_text("begun", timeout=120_000)
    cells[0].button("Run").click()
    cells[1].button("Stop").click()
    assert cells[1].wait().startswith("Stopped") and cells[0].wait().startswith("Stopped")
    assert cells[1].output.text_content() == "begun\n"
    assert cells[1].run("print(NoisyCurve(noise=0.5).bayes_risk)") == "0.25\n"


# These two use the first cell, so that a fresh Python need not import what the chapter does.
def test_endless_printing_is_cut_short_and_gives_way_to_new_code(cells):
    cells[0].edit("while True: print('spam')")
    cells[0].button("Run").click()
    expect(cells[0].output).to_contain_text("Only the first 50,000", timeout=120_000)
    assert cells[0].output.locator("pre").text_content() == "spam\n" * 10_000
    assert cells[0].output.bounding_box()["height"] < 700
    assert cells[0].run("print('eggs')") == "eggs\n" and cells[0].wait() == "Done."


def test_running_out_of_memory_is_reported_and_the_next_run_works(cells):
    numpy = "import numpy as np; "
    assert re.search("MemoryError|too big", cells[0].run(f"{numpy}np.ones((40_000, 40_000))"))
    shown = cells[0].run(f"{numpy}hoard = []\nwhile True:\n    hoard.append(np.ones(10**6))")
    assert "line 3" in shown and "ran out of memory" in shown
    assert cells[0].run(f"{numpy}np.ones(10**7).sum()") == "np.float64(10000000.0)\n"


def test_a_crash_is_reported_and_a_further_package_is_fetched_when_it_is_imported(cells):
    assert "Python crashed" in cells[0].run("import os; os._exit(1)")
    cells[0].button("Reset").click()
    shown = cells[1].run(
        "from sklearn.model_selection import cross_val_score\n"
        "from labsupport.bias_variance import decompose\n"
        "problem = NoisyCurve()\n"
        "print(len(cross_val_score(polynomial(3), *problem.sample(50, rng=0), n_jobs=2)))\n"
        "one, two = (decompose(polynomial(3), problem, 20, rng=0, n_jobs=n) for n in (1, -1))\n"
        "print(repr(one) == repr(two))"
    )
    assert shown == "5\nTrue\n"


def test_changes_of_mind_during_a_run(visit, cells):
    """This ends Python, so it comes last: no other test has to start it again."""

    def begin(source, target):
        cells[1].edit(f"print('begun')\n{source}")
        target.button("Run").click()
        expect(cells[1].output).to_have_text("begun", timeout=120_000)

    cells[1].run("1")
    started = len(visit[0].workers)
    begin("import time; time.sleep(4)", cells[1])
    cells[2].button("Run").click()
    cells[2].button("Reset").click()  # it was only waiting, so the other goes on
    cells[1].editor.fill("2")
    assert cells[1].wait() == "Changed, and not run since."
    assert cells[2].wait().endswith("are back.") and len(visit[0].workers) == started

    cells[1].button("Reset").click()
    built = cells[1].output.inner_html()
    begin("while True: pass", cells[2])
    cells[1].button("Reset").click()  # it was running for the cell below
    assert cells[2].wait().startswith("Stopped")
    expect(cells[1].editor).to_have_count(0)
    assert cells[1].output.inner_html() == built
