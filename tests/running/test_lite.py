"""Whole notebooks in JupyterLite, opened from the book's pages."""

import csv
import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from labstaff.assignments.handout import class_stamp
from labstaff.assignments.master import load as load_master
from labsupport.coursework._numbers import numbers_in
from labsupport.explorers._display import load
from tests.masters import MASTERS
from tools.pages import ROOT, find
from tools.reader import reader as new_reader

STILL = "* { animation: none !important }"  # animations are costly in a tall window
SLOW = {"timeout": 300_000}
ASSIGNMENTS = re.findall(r"\{launch\} (\S+)", find("assignments").text)  # in the order of the rows
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
needs_masters = pytest.mark.skipif(not (MASTERS / "hw1").exists(), reason="the master is elsewhere")


@pytest.fixture
def reader(chromium, address):
    """JupyterLab draws only the cells in view, so the window is tall."""
    with new_reader(chromium, address, viewport={"width": 1100, "height": 14_000}) as visitor:
        yield visitor
        assert visitor.faults == []


def launch(reader, name, row=0):
    reader.open(name)
    reader.page.get_by_role("link", name="Open in JupyterLite").nth(row).click()
    expect(reader.page.locator(".jp-Notebook")).to_contain_text("kept in this browser", **SLOW)
    reader.page.add_style_tag(content=STILL)
    reader.page.wait_for_function(f"!!{NOTEBOOK}?.context")  # the focus comes after the text
    return reader.page


def menu(page, title, item):
    page.get_by_role("menuitem", name=title, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).first.click()


def run_all(page):
    """Run every cell, and return all that they printed."""
    page.wait_for_function(f"{NOTEBOOK}.sessionContext.session?.kernel?.status == 'idle'")
    menu(page, "Run", "Run All Cells")
    done = f"""() => {{
      const cells = {NOTEBOOK}.model.toJSON().cells.filter((c) => c.outputs && c.source);
      const outputs = cells.flatMap((cell) => cell.outputs);
      return (cells.at(-1).execution_count || outputs.some((output) => output.ename)) && outputs;
    }}"""
    outputs = page.wait_for_function(done, polling=500).json_value()
    assert [output for output in outputs if "ename" in output] == []
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    return "".join("".join(output.get("text", "")) for output in outputs)


def retype(page, start, source):
    editor = page.locator(".jp-CodeCell .cm-content:visible", has_text=start).first
    editor.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)


def test_a_chapter_runs_with_a_live_explorer(reader):
    page, explorer = launch(reader, "06-vc-dimension"), load("vc_dimension")
    run_all(page)
    readout = page.locator(".widget-html [role=status]")
    expect(readout).to_have_text(explorer._at().sentence, **SLOW)
    positions = [control._start for control in explorer.controls]
    slider = next(i for i, control in enumerate(explorer.controls) if not control._is_menu)
    positions[slider] -= 1
    page.locator(".noUi-handle").first.press("ArrowLeft")
    expect(readout).to_have_text(explorer._at(positions).sentence, timeout=60_000)
    cut = "all => all.filter((label) => label.scrollWidth > label.clientWidth).length"
    assert page.locator(".widget-label, .widget-readout").evaluate_all(cut) == 0
    assert page.locator("blockquote mjx-container[display]").count() > 0
    assert page.locator("mjx-merror").count() == 0


def upload(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_title("Upload Files").first.click()
    chooser.value.set_files(path)
    page.get_by_role("tab", name=path.name).wait_for()  # JupyterLab opens what is uploaded


def solve_and_grade(page, master, tmp_path, *options):
    """Type the solutions in, run them, download the notebook, and return its row of marks."""
    for name, exercise in master.exercises.items():
        retype(page, re.compile(rf"def {name}\(|\b{name} = "), exercise.solution)
    printed = run_all(page)  # each task is checked below its cell, and again at the end
    assert printed.count("✓") + printed.count("○") == 2 * len(master.tasks)
    page.wait_for_function(f"!{NOTEBOOK}.model.dirty")  # it saves by itself
    with page.expect_download() as download:
        menu(page, "File", "Download")
    download.value.save_as(submission := tmp_path / "in" / download.value.suggested_filename)
    labsupport("grade", master.name, submission, "--out", tmp_path / "g.csv", *options)
    with (tmp_path / "g.csv").open(encoding="utf-8-sig") as file:
        (marks,) = csv.DictReader(file)
    return marks


def labsupport(*words):
    subprocess.run([sys.executable, "-m", "labsupport", *words], cwd=ROOT, check=True)


@needs_masters
@pytest.mark.skipif(not os.environ.get("EVERY_PAGE"), reason="`make test-cells` runs it")
@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_an_assignment_is_solved_checked_downloaded_and_graded(reader, tmp_path, name):
    page = launch(reader, "assignments", ASSIGNMENTS.index(name))
    master = load_master(name, MASTERS)
    marks = solve_and_grade(page, master, tmp_path)
    assert sum(float(marks[task.name]) for task in master.tasks) == 20


@needs_masters
def test_a_whole_class_notebook_is_uploaded_and_draws_its_students_numbers(reader, tmp_path):
    secret, roster = ["--secret", "a phrase"], tmp_path / "roster.csv"
    roster.write_text("id,name\n0042,Ann Lee\n")
    labsupport("assign", "hw1", "--whole-class", "--out", tmp_path, *secret)
    page, master = reader.page, load_master("hw1", MASTERS)
    page.goto(f"{reader.address}/lite/lab/index.html")  # another open notebook is another Python
    page.locator(".jp-Launcher").wait_for()
    page.add_style_tag(content=STILL)
    upload(page, tmp_path / "hw1.ipynb")
    retype(page, "Type your id", 'STUDENT_ID = "42"')
    marks = solve_and_grade(page, master, tmp_path, "--roster", roster, *secret)
    assert (marks["student"], marks["score"]) == ("0042", "20")
    stamp = class_stamp(master, secret[1])
    for name, value in numbers_in(stamp, "0042").items():
        expect(page.locator(".jp-Notebook:visible")).to_contain_text(f"{name} = {value!r}")


def test_lab_b_runs_on_an_uploaded_table_which_is_sent_nowhere(reader, tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"size": rng.normal(size=200), "site": rng.choice(["Évry", "Ulm"], 200)})
    table["outcome"] = np.where(table["size"] + rng.normal(size=200) > 0, "well", "ill")
    table.loc[::9, "size"] = np.nan
    table.to_csv(tmp_path / "patients.csv", index=False)
    sent = []
    reader.page.context.on("request", lambda request: sent.append((request.method, request.url)))

    page = launch(reader, "lab-b-your-model")
    upload(page, tmp_path / "patients.csv")
    page.get_by_role("tab", name="lab-b-your-model").click()
    cells = page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
    source = next(cell["source"] for cell in cells if "EDIT THIS CELL" in cell["source"])
    mine = 'X = pd.read_csv("patients.csv")\ny = X.pop("outcome")\ngroups = times = None\n\n'
    retype(page, "EDIT THIS CELL", re.sub(r"table = .*?\n\n", mine, source, flags=re.DOTALL))
    assert "Training: 140 rows" in run_all(page)
    # Python reads the file by posting to the page's own service worker. The host takes only GETs.
    assert all(method == "GET" or "/lite/api/drive" in url for method, url in sent)


def test_a_revised_notebook_opens_and_the_work_on_the_old_one_is_kept(reader, hosted):
    reader.page.context.route("**/pyodide.mjs", lambda route: None)  # no cell runs: never answered
    row = ASSIGNMENTS.index("hw2")
    (current,) = (hosted / "lite" / "files").glob("hw2-*.ipynb")
    page, earlier = launch(reader, "assignments", row), "hw2-bbbbbb.ipynb"
    retype(page, "raise NotImplementedError", "my_work = 'kept'")
    page.wait_for_function(f"!{NOTEBOOK}.model.dirty")  # saved without being asked
    # What an earlier build leaves: a saved notebook under a name that the site no longer has.
    page.evaluate(f"{NOTEBOOK}.context.rename({earlier!r})")

    launch(reader, "assignments", row)
    assert page.evaluate(f"{NOTEBOOK}.context.path") == current.name
    expect(page.locator(".jp-Notebook")).not_to_contain_text("my_work")
    reader.open("assignments")
    expect(page.locator(".launch-note")).to_contain_text("has been revised")
    page.get_by_role("link", name=earlier).click()
    expect(page.locator(".jp-Notebook")).to_contain_text("my_work = 'kept'", **SLOW)
