"""One student's work arrives several times, by a platform and by mail, in any order."""

import itertools
import zipfile
from datetime import datetime
from pathlib import PurePosixPath

import pytest

from labstaff.marks.arrivals import Arrival
from labstaff.marks.findings import enter
from labstaff.marks.ledger import Finding, Record
from labstaff.submissions.labels import label_of
from labstaff.submissions.roster import Student
from tests.staff.support import COURSE, by_student, edit, key, run, type_in, zipped

WEAK = edit(key(), "def error_rate", "pass")
CANVAS, MOODLE = "leeann_101_7_a.ipynb", "Ann Lee_5_assignsubmission_file/a.ipynb"
LATE = ["--handed-in", "2027-03-04 09:00"]  # three days


def worksheet(number=5, time="Monday, 1 March 2027, 9:00 AM"):
    header = "Identifier,Full name,ID number,Last modified (submission)\n"
    return header + f'Participant {number},Ann Lee,101,"{time}"\n'


def brightspace(day, name="a.ipynb", account=7):
    return f"{account}-9 - Ann Lee - Mar {day}, 2027 120 AM/{name}"


def ann(grade):
    return grade.rows["101"]["score"], grade.rows["101"]["days late"]


@pytest.mark.parametrize(
    "events",
    [
        [(brightspace(1), ""), ("101.ipynb", "2027-03-02 09:00"), (brightspace(3), "")],
        [(brightspace(1), ""), ("101.ipynb", "2027-03-02 09:00"), ("101.ipynb", LATE[1])],
        [(CANVAS, ""), ("leeann_101_8_a.ipynb", ""), ("101.ipynb", LATE[1])],
        [("101.ipynb", "2027-02-20 09:00"), ("leeann_LATE_101_8_a.ipynb", "")],
    ],
)
def test_the_latest_work_counts_in_whatever_order_and_however_often_it_is_graded(events):
    student, due = Student("101", "Ann Lee"), datetime(2027, 3, 1, 23, 59)
    for order in itertools.product(range(len(events)), repeat=5):
        record = Record(student)
        for step, i in enumerate(order):
            (file, handed_in), latest = events[i], max(order[: step + 1])
            new = Finding("graded", f"work {i}", file, sources=[f"download {step}"])
            if label := label_of(PurePosixPath(file)):
                new.upload, new.time, new.late = label.upload, label.time, label.late
            enter(record, new, Arrival(student, (due, due), handed_in, force=False))
            assert record.finding.submission == f"work {latest}", order
        assert len(record.earlier) == len(set(order)) - 1


@pytest.mark.parametrize("order", [1, -1])
def test_work_that_canvas_had_on_time_stays_on_time_if_it_is_mailed_too(grade, order):
    for files, *more in [[{CANVAS: key()}], [{"101.ipynb": key()}, *LATE]][::order]:
        grade(files, *more)
    assert ann(grade) == ("6", "0") and grade.rows["101"]["file"] == CANVAS


def test_a_time_for_a_folder_goes_to_its_new_files_only(grade):
    grade({"101.ipynb": key()})
    printed = grade({"101.ipynb": key(), "102.ipynb": WEAK}, *LATE)
    assert "101.ipynb is unchanged, and keeps its time; --replace gives it" in printed
    assert [row["days late"] for row in grade.rows.values()] == ["0", "3"]


@pytest.mark.parametrize("upload", [CANVAS, MOODLE])
def test_a_fresh_download_of_an_old_upload_does_not_displace_the_mail(grade, upload):
    grade({upload: WEAK})
    grade({"101.ipynb": key()}, *LATE)
    assert "--replace uses it" in grade({upload: WEAK})
    assert ann(grade) == ("6", "3")


def test_an_order_that_cannot_be_told_is_named(grade):
    grade({"101.ipynb": key()}, *LATE)
    assert "nothing shows that it is later than 101.ipynb" in grade({MOODLE: WEAK})


def test_a_student_may_go_back_to_their_first_version(grade):
    for notebook in (key(), WEAK, key()):
        grade({MOODLE: notebook})
    assert ann(grade) == ("6", "0")


def test_what_replace_chose_survives_the_next_regrade(grade):
    download = {brightspace(1): key(), brightspace(4): WEAK}
    grade(download)
    grade({"101.ipynb": key()}, "--handed-in", "2027-03-02 09:00", "--replace")
    grade(download)
    assert ann(grade) == ("6", "1")
    grade({brightspace(1): key()})
    assert ann(grade) == ("6", "1")


@pytest.mark.parametrize("with_upload", [True, False])
def test_a_mailed_file_does_not_take_the_time_of_an_upload(grade, with_upload):
    grade({"101.ipynb": key()}, *LATE, roster=worksheet())
    if with_upload:
        grade({MOODLE: WEAK}, roster=worksheet())
    grade({"101.ipynb": key()}, roster=worksheet())
    assert ann(grade) == ("6", "3")


def test_another_assignments_worksheet_is_refused(grade):
    grade({MOODLE: key()}, roster=worksheet(time="Thursday, 4 March 2027, 9:00 AM"))
    printed = grade({MOODLE: key()}, roster=worksheet(number=2))
    assert "Ann Lee is participant 2 in it, but 5 in the download" in printed
    assert "another assignment's" in grade({"101.ipynb": WEAK}, roster=worksheet(number=2))
    assert ann(grade) == ("6", "3")


@pytest.mark.parametrize("order", [1, -1])
def test_a_notebook_comes_before_a_later_pdf(grade, order):
    for files in [{brightspace(1): key()}, {brightspace(2, "a.pdf"): b"%PDF-1.4"}][::order]:
        grade(files)
    assert ann(grade) == ("6", "0")


def test_a_namesakes_upload_in_a_later_run_is_passed_over(grade):
    grade({brightspace(1): key()})
    assert "came from another account" in grade({brightspace(2, account=8): WEAK})
    assert ann(grade) == ("6", "0")


def test_typed_days_are_questioned_when_canvas_no_longer_says_late(grade, tmp_path):
    grade({"leeann_LATE_101_7_a.ipynb": key()})
    type_in(tmp_path / "g.csv", {"101": {"days late": "2"}})
    assert "days late 2 was typed when the grader had none" in grade({CANVAS: key()})


def test_withdrawing_a_file_brings_back_the_students_own(grade, tmp_path):
    grade({CANVAS: key()})
    grade({"101.ipynb": WEAK}, *LATE)
    printed = run("settle", tmp_path / "g.csv", "--withdraw", "101", "ann")[1]
    assert f"{CANVAS} counts again" in printed and "score 4 → 6" in printed
    assert by_student(tmp_path / "g-written.csv")["101"]["answer"]
    assert "101.ipynb was withdrawn" in grade({"101.ipynb": WEAK}, *LATE)
    assert ann(grade) == ("6", "0")


def test_feedback_goes_to_no_account_whose_file_was_withdrawn(grade, tmp_path):
    grade({"leeann_977_7_a.ipynb": WEAK}, roster="name\nAnn Lee\n")
    run("settle", tmp_path / "g.csv", "--withdraw", "Ann Lee")
    grade({"Ann Lee.ipynb": key()}, roster=None)
    type_in(tmp_path / "g-written.csv", {"Ann Lee": {"mark": "3"}})
    (tmp_path / "c.csv").write_text('Student,ID,Section,demo (77)\n"Lee, Ann",901,A,\n')
    options = ["--to", "canvas", "--roster", tmp_path / "c.csv", "--out", tmp_path / "up"]
    assert "send this yourself" in run("export", tmp_path / "g.csv", *options)[1]
    assert "901,A,9" in (tmp_path / "up/grades.csv").read_text()
    assert zipfile.ZipFile(tmp_path / "up/feedback.zip").namelist() == []


def test_late_on_canvas_does_not_mean_after_an_extension(grade, tmp_path):
    (tmp_path / "c.toml").write_text(COURSE + "extensions = { ann = 2027-03-08 }")
    grade({"leeann_LATE_101_7_a.ipynb": WEAK})
    grade({"101.ipynb": key()}, *LATE)
    assert ann(grade) == ("6", "0")


def test_a_late_upload_does_not_take_the_time_that_is_meant_for_a_classmates(grade):
    files = {"leeann_LATE_101_7_a.ipynb": key()}
    grade(files)
    grade(files | {"102.ipynb": key()}, *LATE)
    assert [row["days late"] for row in grade.rows.values()] == ["", "3"]


def test_no_old_download_displaces_the_newest(grade, tmp_path):
    grade({"102.ipynb": key()})
    zips = [zipped(tmp_path / f"{i}.zip", {MOODLE: n}) for i, n in enumerate([WEAK, WEAK, key()])]
    for download in (*zips, *zips[:2]):
        run("grade", download, "--out", tmp_path / "g.csv")
    assert by_student(tmp_path / "g.csv")["101"]["score"] == "6"


def test_work_that_replace_overruled_stays_aside_in_a_fresh_download(grade):
    grade({MOODLE: WEAK})
    grade({MOODLE: key()}, "--replace")
    assert "was set aside" in grade({MOODLE: WEAK}) and ann(grade) == ("6", "0")


def test_the_right_download_replaces_another_assignments(grade):
    grade({MOODLE.replace("5", "2"): key() | {"cells": key()["cells"][:1]}})
    assert grade.rows["101"]["status"] == "wrong-assignment"
    grade({MOODLE: key()}, roster=worksheet())
    assert ann(grade) == ("6", "0")


def test_a_students_own_upload_replaces_a_guess(grade):
    grade({"draft by Ann Lee.ipynb": WEAK}, *LATE)
    grade({CANVAS: key()})
    assert ann(grade) == ("6", "0")


def test_the_other_file_of_a_run_is_graded_once_one_is_withdrawn(grade, tmp_path):
    files = {"101.ipynb": key(), "101 (1).ipynb": WEAK}
    grade(files)
    run("settle", tmp_path / "g.csv", "--withdraw", "101")
    grade(files)
    assert ann(grade) == ("6", "0")
