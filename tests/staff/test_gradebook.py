"""A term's round trip: personal notebooks, an LMS zip, marking, interruptions and faults."""

import csv
import json
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import pytest

from tests.staff.support import (
    DEMO,
    FULL,
    MASTERS,
    as_bytes,
    by_student,
    edit,
    insert,
    key,
    read_csv,
    run,
    save,
)

pytest.importorskip("IPython")
psutil = pytest.importorskip("psutil")

ROSTER = "id,name\n01,Jane Doe\n02,José Müller 李雷\n03,=1+1\n04,Al Roe\n05,Bo Poe\n06,Cy Loe\n"


def grade(root, *more):
    options = "--roster", root / "roster.csv", "--secret", "spring", "--out", root / "g.csv"
    return run("grade", root / "all.zip", *options, *more)


def pack(root, **changes):
    files = {
        "doejane_LATE_1_700_demo-1.ipynb": key("01", "spring"),
        "doejane_1_600_demo.ipynb": key("01", "spring", solved=False),
        "José Müller 李雷_123456_assignsubmission_file_demo (1).ipynb": key("01", "spring"),
        "demo-03.ipynb": key("03", "autumn"),
        "demo-04.ipynb": changes.get("al", key("04", "spring")),
        "demo-05.ipynb": key(),
        "../stranger.ipynb": key(),
    }
    with zipfile.ZipFile(root / "all.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    root = tmp_path_factory.mktemp("term")
    (root / "roster.csv").write_text(ROSTER, encoding="utf-8")
    pack(root)
    status, printed = grade(root)
    assert status == 0, printed
    return root, printed


@pytest.fixture
def term(first_run, tmp_path):
    return shutil.copytree(first_run[0], tmp_path / "term")


def retype(path, changes):
    """Edit cells as a European Excel would: semicolons, Windows-1252, no leading zeros."""
    rows = [row | changes.get(row["student"].zfill(2), {}) for row in read_csv(path)]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    with path.open("w", encoding="cp1252", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, columns, delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"student": row["student"].lstrip("0")} for row in rows[::-1])


def test_a_zip_is_matched_to_the_roster(first_run):
    root, printed = first_run
    rows = by_student(root / "g.csv")
    assert [row["name"] for row in rows.values()][:3] == ["Jane Doe", "José Müller 李雷", "'=1+1"]
    assert (rows["01"]["score"], rows["01"]["late"]) == (FULL, "yes")
    assert "Not graded: doejane_1_600_demo.ipynb" in rows["01"]["remarks"]
    assert (rows["06"]["status"], rows["06"]["score"]) == ("missing", "")
    assert "Missing students:\n  06 (Cy Loe)\nUnmatched files:\n  ../stranger.ipynb" in printed
    assert "6/6" in printed  # the progress bar


def test_a_friends_numbers_earn_nothing(first_run):
    row = by_student(first_run[0] / "g.csv")["02"]
    assert (row["half_width"], row["score"]) == ("0", "5")
    assert "handed to 01" in row["remarks"]


def test_the_wrong_secret_is_not_a_zero(first_run):
    row = by_student(first_run[0] / "g.csv")["03"]
    assert (row["status"], row["score"]) == ("wrong-secret", "")


def test_the_common_notebook_is_graded_on_its_own_numbers_with_a_remark(first_run):
    row = by_student(first_run[0] / "g.csv")["05"]
    assert row["score"] == FULL
    assert "common notebook" in row["remarks"]


def test_a_second_run_changes_nothing_and_starts_no_worker(term, monkeypatch):
    before = (term / "g.csv").read_bytes()
    monkeypatch.delattr("labstaff.running.workers.Workers.run")
    assert "4 unchanged since an earlier run" in grade(term)[1]
    assert (term / "g.csv").read_bytes() == before


def test_written_marks_merge_into_gradebook_and_feedback(term):
    marks = {"01": {"mark": "3,5", "comment": "Say <why>."}, "04": {"mark": "good"}}
    retype(term / "g-written.csv", marks)
    for _ in range(2):
        assert "04 (Al Roe): hold_out: the mark 'good' is not a number" in grade(term)[1]
        rows = by_student(term / "g.csv")
        assert (rows["01"]["written"], rows["01"]["total"]) == ("3.5", "9.5")
        assert (rows["04"]["written"], rows["04"]["total"]) == ("", "")
        assert "Say &lt;why&gt;." in (term / "g-feedback/01.html").read_text(encoding="utf-8")


def test_typed_marks_outlive_reruns_and_resubmissions_until_they_are_emptied(term):
    typed = {"02": {"half_width": "1"}, "03": {"score": "5.5"}, "06": {"extension": "May 3"}}
    retype(term / "g.csv", typed | {"04": {"score": "2"}})
    retype(term / "g-written.csv", {"04": {"mark": "4"}})
    again = edit(key("04", "spring"), "**Your answer", "**Your answer (hold_out):** Hm.")
    pack(term, al=edit(again, "half_width =", "half_width = 0.99"))
    for _ in range(2):
        assert grade(term)[0] == 0
        rows = by_student(term / "g.csv")
        assert [rows[s]["score"] for s in ("01", "02", "03", "04")] == [FULL, FULL, "5.5", "2"]
        assert (rows["04"]["half_width"], rows["06"]["extension"]) == ("0", "May 3")
        assert rows["02"]["name"] == "José Müller 李雷"
        marked = by_student(term / "g-written.csv")["04"]
        assert (marked["mark"], marked["note"]) == ("4", "The answer changed after it was marked.")
    retype(term / "g.csv", {"04": {"score": ""}})
    grade(term)
    assert by_student(term / "g.csv")["04"]["score"] == "5"


def test_typed_marks_outlive_the_records_and_the_students_place_on_the_roster(term):
    retype(term / "g.csv", {"05": {"score": "1"}, "06": {"score": "4"}})
    (term / "g-records/written-by-grader.json").unlink()
    (term / "roster.csv").write_text(ROSTER.replace("06,Cy Loe\n", ""), encoding="utf-8")
    for _ in range(2):
        assert "the row is kept" in grade(term)[1]
        rows = by_student(term / "g.csv")
        assert (rows["05"]["score"], rows["6"]["score"]) == ("1", "4")


def test_a_file_that_is_no_gradebook_is_left_alone(term):
    status, printed = grade(term, "--out", term / "roster.csv")
    assert (status, "left alone" in printed) == (2, True)
    assert (term / "roster.csv").read_text(encoding="utf-8") == ROSTER


def test_records_of_a_later_release_are_refused(term):
    (term / "g-records/written-by-grader.json").write_text(json.dumps({"format": 3}))
    assert "install a newer labsupport" in grade(term)[1]


def test_a_fault_in_the_grader_is_not_a_zero_and_is_retried(term, monkeypatch):
    def fail(*_):
        raise OSError("no space left")

    pack(term, al=insert(key("04", "spring"), "", "pass"))
    with monkeypatch.context() as patch:
        patch.setattr("labstaff.running.workers.Workers.run", fail)
        assert grade(term)[0] == 1
    row = by_student(term / "g.csv")["04"]
    assert (row["status"], row["score"]) == ("grader-error", "")
    assert grade(term)[0] == 0
    assert by_student(term / "g.csv")["04"]["score"] == FULL


def masters_with(tmp_path, file, old, new):
    masters = shutil.copytree(MASTERS, tmp_path / "masters")
    path = masters / "demo" / file
    source = path.read_text(encoding="utf-8")
    assert old in source
    path.write_text(source.replace(old, new), encoding="utf-8")
    return masters


def test_nothing_is_graded_if_the_key_itself_fails(tmp_path):
    masters = masters_with(tmp_path, "hidden.py", "0.25", "0.26")
    folder = save(tmp_path / "in", {"a.ipynb": key()})
    status, printed = run("grade", folder, "--out", tmp_path / "g.csv", masters=masters)
    assert (status, "answer key" in printed, (tmp_path / "g.csv").exists()) == (2, True, False)


def test_a_check_that_fails_for_one_students_numbers_is_not_a_zero(tmp_path):
    n = key("a", "s")["cells"][3]["source"].splitlines()[1].split()[2]
    masters = masters_with(
        tmp_path, "hidden.py", "    level =", f"    1 / (numbers.n - {n})\n    level ="
    )
    folder = save(tmp_path / "in", {"a.ipynb": key("a", "s"), "b.ipynb": key("b", "s")})
    assert run("grade", folder, "--out", tmp_path / "g.csv", masters=masters)[0] == 1
    rows = [(row["status"], row["score"]) for row in read_csv(tmp_path / "g.csv")]
    assert rows == [("grader-error", ""), ("graded", FULL)]


def test_a_notebook_stays_gradable_when_the_masters_choices_change(term, tmp_path):
    masters = masters_with(tmp_path, "assignment.md", "range(20, 2000)", "range(5000, 6000)")
    folder = save(tmp_path / "in", {"01.ipynb": key("01", "spring"), "02.ipynb": key()})
    options = "--roster", term / "roster.csv", "--secret", "spring", "--out", tmp_path / "g.csv"
    run("grade", folder, *options, masters=masters)
    assert [row["score"] for row in read_csv(tmp_path / "g.csv")[:2]] == [FULL, FULL]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("interruption", "jobs"), [("SIGINT", "2"), ("SIGKILL", "1")])
def test_an_interrupted_run_leaves_no_worker_and_resumes(tmp_path, interruption, jobs):
    gate, waiting = tmp_path / "gate", tmp_path / "waiting"
    wait = (
        f"import os, time\nopen({str(waiting)!r}, 'w').close()\n"
        f"while not os.path.exists({str(gate)!r}):\n    time.sleep(0.1)"
    )
    folder = save(tmp_path / "in", {"a.ipynb": key(), "b.ipynb": insert(key(), "", wait)})
    options = [folder, "--out", tmp_path / "g.csv", "--jobs", jobs, "--cell-timeout", "300"]
    command = [sys.executable, "-m", "labsupport", "grade", DEMO.name, "--masters", MASTERS]
    with subprocess.Popen(
        [*command, *options],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        while (
            not waiting.exists() or len(list(tmp_path.glob("g-records/" + "?" * 32 + ".json"))) < 2
        ):
            assert grader.poll() is None, grader.stderr.read()
            time.sleep(0.2)
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(getattr(signal, interruption))
        assert "Traceback" not in grader.communicate(timeout=120)[1]
    alive = psutil.wait_procs(family, timeout=5)[1]
    assert family and all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    gate.touch()
    assert "2 of 2 graded (1 unchanged since an earlier run)" in run("grade", *options)[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--jobs", "0"], "--jobs"),
        (["--cell-timeout", "-1"], "--cell-timeout"),
        (["--roster", "nowhere.csv"], "nowhere.csv does not exist"),
        (["--out", "grades.xlsx"], "CSV"),
    ],
)
def test_bad_options_are_named(term, arguments, cause):
    status, printed = grade(term, *arguments)
    assert (status, cause in printed) == (2, True)
