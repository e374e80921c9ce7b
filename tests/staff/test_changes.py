"""Rosters, files and times that change in the course of a term."""

import shutil

import pytest

from tests.staff.support import by_student, edit, key, read_csv, run, save, type_in

ROSTER = "id,name,email\n101,Ann Lee,ann@a.edu\n102,Bob Roe,bob@a.edu\n"
COURSE = '[late]\npercent_per_day = 10\n[assignments.demo]\ngradebook = "g.csv"\nweight = 1\n'
COURSE += "due = 2027-03-01\n"
WEAK = edit(key(), "def error_rate", "pass")


@pytest.fixture
def grade(tmp_path):
    """Grades these files alone, and returns what was printed. Rows are then in ``grade.rows``."""
    (tmp_path / "c.toml").write_text(COURSE)

    def once(files, *more, roster=ROSTER):
        shutil.rmtree(tmp_path / "in", ignore_errors=True)
        options = ["--out", tmp_path / "g.csv", "--course", tmp_path / "c.toml", *more]
        if roster:
            (tmp_path / "roster.csv").write_text(roster, encoding="utf-8")
            options += ["--roster", tmp_path / "roster.csv"]
        printed = run("grade", save(tmp_path / "in", files), *options)[1]
        once.rows = by_student(tmp_path / "g.csv")
        return printed

    return once


def column(grade, name):
    return {student: row[name] for student, row in grade.rows.items()}


def test_a_misnamed_file_is_noticed_and_can_be_withdrawn(grade, tmp_path):
    grade({"101.ipynb": key()})
    assert "101.ipynb is the same work as the new file of 102" in grade({"102.ipynb": key()})
    assert "score 6 → none" in run("settle", tmp_path / "g.csv", "--withdraw", "ann")[1]
    assert [path.name for path in (tmp_path / "g-feedback").iterdir()] == ["102.html"]


def test_a_newcomer_with_a_similar_login_gets_a_row_of_their_own(grade):
    grade({"101.ipynb": key()})
    grade({"102.ipynb": key()}, roster=ROSTER.replace("101,Ann Lee,ann@a", "103,Anna Wu,ann@b"))
    assert column(grade, "score") == {"101": "6", "102": "6", "103": ""}


def test_a_student_who_has_left_keeps_their_file_and_their_numbers(grade):
    files = {"101.ipynb": key("101", "s"), "102.ipynb": key("101", "s")}
    grade(files, "--secret", "s")
    before = grade.rows
    grade(files, "--secret", "s", roster="id,name\n102,Bob Roe\n")
    assert grade.rows == before and column(grade, "score") == {"101": "6", "102": "5"}
    assert "Is it mistyped?" in grade(files, "--secret", "z") and grade.rows == before


@pytest.mark.parametrize("hidden", [None, "Identifier,Status\nParticipant 5,\n"])
def test_marks_follow_a_student_whose_row_had_no_real_id(grade, tmp_path, hidden):
    name = "Participant_5_assignsubmission_file/a.ipynb" if hidden else "demo-ann.ipynb"
    grade({name: key()}, roster=hidden)
    stale, (student,) = read_csv(tmp_path / "g.csv"), grade.rows
    type_in(tmp_path / "g-written.csv", {student: {"mark": "3"}})
    worksheet = "Identifier,Full name,Email address\nParticipant 5,Ann Lee,ann@a.edu\n"
    assert "the row is now that of ann@a.edu" in grade({name: key()}, roster=worksheet)
    type_in(tmp_path / "g.csv", {student: {"half_width": "0.5"}}, stale)
    grade({name: key()}, roster=None)
    assert column(grade, "total") == {"ann@a.edu": "8.5"}


def test_a_stray_copy_does_not_displace_work_that_was_graded_earlier(grade):
    grade({"101.ipynb": key()})
    assert "homework.ipynb (could be 101)" in grade(
        {"homework.ipynb": key("101", "s", solved=False)}
    )
    assert grade.rows["101"]["score"] == "6"


def test_marks_typed_for_no_work_or_a_damaged_file_are_questioned_when_the_work_comes(
    grade, tmp_path
):
    grade({"101.ipynb": b"{"})
    type_in(tmp_path / "g-written.csv", {"101": {"mark": "0"}})
    type_in(tmp_path / "g.csv", {"102": {"final mark": "0"}})
    printed = grade({"101.ipynb": key(), "102.ipynb": key()})
    assert "101 (Ann Lee): hold_out: the answer changed" in printed
    assert "102 (Bob Roe): final mark 0 was typed before the work came" in printed


def test_times_decide_between_an_upload_and_a_file_by_mail(grade):
    worksheet = "Identifier,Full name,ID number,Last modified (submission)\n"
    worksheet += (
        'Participant 5,Ann Lee,101,"Monday, 1 March 2027, 9:00 AM"\nParticipant 6,Bob Roe,102,-\n'
    )
    upload = {"Ann Lee_5_assignsubmission_file/a.ipynb": WEAK}
    grade(upload | {"102.ipynb": key()}, "--handed-in", "2027-03-04 09:00", roster=worksheet)
    assert column(grade, "days late") == {"101": "0", "102": "3"}
    assert "is older" in grade(
        {"101.ipynb": key()}, "--handed-in", "2027-02-27 09:00", roster=worksheet
    )
    grade({"101.ipynb": key()}, "--handed-in", "2027-03-03 09:00", roster=worksheet)
    assert "is older" in grade(upload, roster=worksheet)
    assert (grade.rows["101"]["score"], grade.rows["101"]["days late"]) == ("6", "2")
    grade({"102.ipynb": key()}, "--handed-in", "2027-03-02 09:00", roster=worksheet)
    assert grade.rows["102"]["days late"] == "1"  # an earlier time corrects a later one


def test_the_same_work_by_mail_keeps_the_platforms_name_and_its_punctuality(grade):
    grade({"leeann_101_7_a.ipynb": key()})
    grade({"leeann_LATE_101_9_a.ipynb": key()})
    grade({"101.ipynb": key()})
    row = grade.rows["101"]
    assert (row["file"], row["days late"]) == ("leeann_LATE_101_9_a.ipynb", "0")


def test_a_changed_file_beside_the_notebook_is_a_new_submission(grade):
    for day, helper in [(1, b"1"), (3, b"2")]:
        folder = f"7-9 - Ann Lee - Mar {day}, 2027 120 AM"
        grade({f"{folder}/a.ipynb": key(), f"{folder}/x.py": helper})
    assert grade.rows["101"]["days late"] == "2"


def test_typed_days_are_questioned_when_the_due_date_moves(grade, tmp_path):
    grade({"leeann_LATE_101_7_a.ipynb": key()})
    type_in(tmp_path / "g.csv", {"101": {"days late": "2"}, "102": {"status": "excused"}})
    assert "To settle" not in run("settle", tmp_path / "g.csv")[1]
    assert by_student(tmp_path / "g.csv")["102"]["final mark"] == "excused"
    (tmp_path / "c.toml").write_text(COURSE + "extensions = { ann = 2027-03-08 }")
    assert (
        "for the due date 2027-03-01 23:59, which has changed"
        in run("settle", tmp_path / "g.csv")[1]
    )


def test_a_deleted_handout_cell_costs_nothing_if_the_id_is_there(grade):
    notebook = key("ann", "s", whole_class=True)
    notebook["cells"] = [cell for cell in notebook["cells"] if "HANDOUT" not in cell["source"]]
    printed = grade(
        {"101.ipynb": notebook, "102.ipynb": edit(key(), "# Your numbers", "")}, "--secret", "s"
    )
    assert grade.rows["101"]["score"] == "6" and not grade.rows["101"]["remarks"]
    assert "102 (Bob Roe): The notebook has lost its HANDOUT" in printed


def test_the_total_follows_names_where_ids_are_of_another_kind(grade, tmp_path):
    grade({"101.ipynb": key(), "102.ipynb": key(), "stray.ipynb": key()})
    (tmp_path / "exam.csv").write_text("id,name,mark\n101,Bob Roe,10\n102,Ann Lee,95\n")
    exam = '[assignments.exam]\ngradebook = "exam.csv"\nweight = 1\nout_of = 100\n'
    (tmp_path / "c.toml").write_text(COURSE + exam)
    printed = run("total", "--out", tmp_path / "term.csv", assignment=tmp_path / "c.toml")[1]
    assert "by name alone" in printed and "stray.ipynb" in printed
    assert [row["exam (of 100)"] for row in read_csv(tmp_path / "term.csv")] == ["95", "10"]


def test_a_gradebook_that_was_renamed_alone_says_so(grade, tmp_path):
    grade({"101.ipynb": key()})
    assert (
        "If you renamed or moved"
        in run("settle", (tmp_path / "g.csv").rename(tmp_path / "h.csv"))[1]
    )
