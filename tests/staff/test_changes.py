"""Rosters, files and times that change in the course of a term."""

import pytest

from tests.staff.support import (
    COURSE,
    ROSTER,
    by_student,
    edit,
    key,
    read_csv,
    run,
    type_in,
    zipped,
)

WEAK = edit(key(), "def error_rate", "pass")


def column(grade, name):
    return {student: row[name] for student, row in grade.rows.items()}


def test_a_misnamed_file_is_noticed_and_can_be_withdrawn(grade, tmp_path):
    grade({"101.ipynb": key()})
    assert "101.ipynb is the same work as the new file of 102" in grade({"102.ipynb": key()})
    assert "score 6 → none" in run("settle", tmp_path / "g.csv", "--withdraw", "ann")[1]
    assert [path.name for path in (tmp_path / "g-feedback").iterdir()] == ["102.html"]


@pytest.mark.parametrize("name", ["Anna Wu", "Ann Wu"])
def test_a_newcomer_with_a_similar_login_gets_a_row_of_their_own(grade, name):
    grade({"101.ipynb": key()})
    grade({"102.ipynb": key()}, roster=ROSTER.replace("101,Ann Lee,ann@a", f"103,{name},ann@b"))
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


def total(tmp_path, more="", **lists):
    """The term's rows, with further lists of marks out of 100."""
    for name, text in lists.items():
        (tmp_path / f"{name}.csv").write_text(text)
        more += f'[assignments.{name}]\ngradebook = "{name}.csv"\nweight = 1\nout_of = 100\n'
    (tmp_path / "c.toml").write_text("missing_is_zero = true\n" + COURSE + more)
    assert run("total", "--out", tmp_path / "term.csv", assignment=tmp_path / "c.toml")[0] == 0
    return by_student(tmp_path / "term.csv")


def test_an_extension_never_makes_work_later(grade, tmp_path):
    (tmp_path / "c.toml").write_text(COURSE + "extensions = { ann = 2027-02-20 }")
    grade({"101.ipynb": key()}, "--handed-in", "2027-02-27 09:00")
    assert grade.rows["101"]["days late"] == "0"


def test_an_unmatched_file_stays_on_the_list_until_it_is_graded(grade, tmp_path):
    def also(files):
        source = zipped(tmp_path / f"{len(files)}.zip", files)
        return run("grade", source, "--out", tmp_path / "g.csv")[1]

    grade({"Untitled.ipynb": WEAK, "other.ipynb": b"{"})
    assert "Untitled.ipynb" in also({"101.ipynb": key(), "data.csv": b"1"})
    printed = also({"102.ipynb": WEAK})
    assert "Untitled.ipynb" not in printed and "other.ipynb" in printed
    assert "other.ipynb" not in grade({"102.ipynb": WEAK})


def test_work_that_is_partly_marked_on_paper_is_not_missing(grade, tmp_path):
    grade({"stray.ipynb": key()})
    type_in(tmp_path / "g.csv", {"101": {"late penalty": "0"}, "102": {"error_rate": "2"}})
    rows = total(tmp_path)
    assert [(row["percent"], row["waiting for"]) for row in rows.values()] == [
        ("0", ""),
        ("", "demo (no final mark)"),
    ]


def test_the_total_joins_lists_by_name_or_by_an_id_that_an_earlier_list_gave(grade, tmp_path):
    grade({"101.ipynb": key()}, roster="id,name\n101,Ann Lee\n102,Bob Roe\n")
    rows = total(
        tmp_path,
        oral="name,mark\nBob Roe,20\nAnn Lee,10\n",
        exam="id,name,email,mark\n101,Annie Lee-Smith,a@a.edu,30\n102,Bob Roe,b@a.edu,40\n",
        quiz="email,mark\nb@a.edu,60\na@a.edu,50\n",
    )
    marks = {s: [row[f"{n} (of 100)"] for n in ("oral", "exam", "quiz")] for s, row in rows.items()}
    assert marks == {"101": ["10", "30", "50"], "102": ["20", "40", "60"]}


@pytest.mark.parametrize("order", [1, -1])
def test_rows_pass_between_a_roster_of_names_and_one_of_ids(grade, order):
    first, second = ["name\nAnn Lee\nBob Roe\n", ROSTER][::order]
    grade({"Ann Lee.ipynb": key()}, roster=first)
    grade({"Bob Roe.ipynb": WEAK}, roster=second)
    assert column(grade, "score") == {"101": "6", "102": "4"}


def test_a_copy_stays_a_copy_when_the_roster_loses_its_ids(grade):
    files = {f"{n}.ipynb": key("101", "s", whole_class=True) for n in ("Ann Lee", "Bob Roe")}
    grade(files, "--secret", "s")
    grade(files, "--secret", "s", roster="name,email\nAnn Lee,ann@a.edu\nBob Roe,bob@a.edu\n")
    assert column(grade, "score") == {"101": "6", "102": "5"}
