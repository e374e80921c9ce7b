"""What commit 8baba1c wrote, in format-1/, opens whole."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from labstaff.marks.ledger import Outputs
from tests.staff.support import COURSE, by_student, run, type_in

RELEASED = Path(__file__).with_name("format-1")


@pytest.fixture
def root(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "term")


def grade(root, *more):
    options = "--roster", root / "roster.csv", "--secret", "spring", "--out", root / "grades.csv"
    return run("grade", root / "handed-in", *options, *more, masters=root / "masters")


def settle(root, *more):
    return run("settle", root / "grades.csv", *more, masters=root / "masters")


@pytest.mark.parametrize("commands", [[grade], [settle], [settle, grade, grade]])
def test_every_cell_and_hint_survives(root, commands):
    for command in commands:
        status, printed = command(root)
        assert status == 0, printed
    expected = by_student(RELEASED / "grades.csv")
    expected["01"] |= {"score": "5.5", "total": "9"}  # its 0.5 was typed after the last run
    expected["02"]["remarks"] = ""  # a column of its own now says what was typed
    rows = by_student(root / "grades.csv")
    assert all(rows[student].items() >= row.items() for student, row in expected.items())
    assert rows["02"]["typed by staff"].startswith("error_rate 0.5 (grader: 0")
    written = by_student(root / "grades-written.csv")
    for student, row in by_student(RELEASED / "grades-written.csv").items():
        assert written[student].items() >= row.items()
    assert [student for student, row in rows.items() if row["to settle"]] == ["03"]
    page = (root / "grades-feedback/02.html").read_text(encoding="utf-8")
    assert "That is the accuracy" in page and "8.5 of 10" in page
    assert json.loads(Outputs(root / "grades.csv").ledger.read_bytes())["format"] == 2


@pytest.mark.parametrize("regraded", [True, False])
def test_a_file_from_format_1_stays_withdrawn(root, regraded):
    if regraded:
        grade(root)
    settle(root, "--withdraw", "01")
    assert "demo-01.ipynb was withdrawn" in grade(root)[1]
    assert by_student(root / "grades.csv")["01"]["status"] == "missing"


def test_work_from_format_1_takes_no_time_that_is_meant_for_a_new_file(root):
    (root / "c.toml").write_text(COURSE)
    grade(root, "--course", root / "c.toml", "--handed-in", "2027-03-04 09:00")
    assert by_student(root / "grades.csv")["01"]["final mark"] == "9"


def test_a_mark_from_format_1_is_questioned_when_its_work_changes(root):
    grade(root)
    path = root / "handed-in/demo-02.ipynb"
    path.write_bytes(path.read_bytes().replace(b" == ", b" != ").replace(b"very points", b"data"))
    printed = grade(root)[1]
    assert "error_rate 0.5 was typed for an earlier submission" in printed
    assert by_student(root / "grades-written.csv")["02"]["note"]


def test_an_own_column_is_not_taken_for_one_of_the_new_ones(root):
    type_in(root / "grades.csv", {"02": {"Late penalty": "10"}})
    grade(root)
    row = by_student(root / "grades.csv")["02"]
    assert (row["late penalty (own)"], row["final mark"]) == ("10", "8.5")


def test_a_copy_that_was_open_during_the_upgrade_still_counts(root):
    grade(root)
    shutil.copy(RELEASED / "grades-written.csv", root)
    type_in(root / "grades-written.csv", {"02": {"comment": "Good."}})
    grade(root)
    assert by_student(root / "grades-written.csv")["02"]["comment"] == "Good."
    assert by_student(root / "grades.csv")["02"]["total"] == "8.5"


@pytest.mark.parametrize("with_records", [True, False])
def test_it_is_exported_without_grading_again(root, with_records):
    if not with_records:
        shutil.rmtree(root / "grades-records")
    (root / "lms.csv").write_text(
        "Identifier,Full name,ID number,Grade,Last modified (grade)\n"
        "Participant 8,José Müller,2,,-\nParticipant 9,Bo Poe,4,,-\n",
        encoding="utf-8",
    )
    options = "--to", "moodle", "--roster", root / "lms.csv", "--out", root / "back"
    assert run("export", root / "grades.csv", *options, masters=root / "masters")[0] == 0
    assert (root / "back/grades.csv").read_text(encoding="utf-8").splitlines()[1:] == [
        "Participant 8,José Müller,2,8.5,-",
        "Participant 9,Bo Poe,4,,-",
    ]
    with zipfile.ZipFile(root / "back/feedback.zip") as archive:
        assert b"8.5 of 10" in archive.read("José Müller_8_assignsubmission_file/feedback.html")


def test_a_released_handout_still_checks_itself(capsys):
    names = {}
    for cell in json.loads((RELEASED / "handed-in/demo-02.ipynb").read_bytes())["cells"]:
        exec("".join(cell["source"]) if cell["cell_type"] == "code" else "", names)
    exec("labsupport.check()", names)
    printed = capsys.readouterr().out
    assert [line[0] for line in printed.splitlines()[:3]] == [*"✗✓○"] and "id 02" in printed


def test_the_commands_work_from_their_released_address(tmp_path):
    import argparse

    from labsupport.coursework import command

    parser = argparse.ArgumentParser()
    command.add_arguments("assign", parser)
    arguments = ["demo", "--out", str(tmp_path), "--masters", str(RELEASED / "masters")]
    assert command.main(parser.parse_args(arguments)) == 0
    assert (tmp_path / "demo.ipynb").exists()
