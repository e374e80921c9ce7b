"""Whose numbers a notebook is graded on: typed ids, and rosters with other ids."""

import json

import pytest

from labstaff.assignments.handout import notebook_text
from tests.staff.support import DEMO, FULL, by_student, edit, key, run, save


def opened(typed, secret="spring"):
    """The variables after a student has typed this and run the class's notebook."""
    names = {"__name__": "__main__"}
    for cell in edit(key("", secret, whole_class=True), "# Type", f"STUDENT_ID = {typed}")["cells"]:
        exec(cell["source"] if cell["cell_type"] == "code" else "", names)
    return names


def answered(typed):
    notebook = edit(key("", "spring", whole_class=True), "# Type", f"STUDENT_ID = {typed}")
    return edit(notebook, "half_width =", f"half_width = {opened(typed)['half_width']}")


def test_an_id_gives_the_same_numbers_however_it_is_typed():
    assert len({opened(typed)["n"] for typed in ('"0042"', "' 42 '", "42")}) == 1
    assert len({opened(f"'s{i}'")["n"] for i in range(10)}) >= 9
    assert opened("42")["n"] != opened("42", "autumn")["n"]
    with pytest.raises(ValueError, match="type your id"):
        opened('""')


def test_the_notebook_holds_neither_the_secret_nor_a_key_to_personal_notebooks():
    content = notebook_text(DEMO, "", "the term secret", whole_class=True)
    assert "the term secret" not in content
    salt = opened("42", "the term secret")["HANDOUT"]["salt"]
    assert key("42", salt) != key("42", "the term secret")
    # Notebooks that are already out rely on these values in every later release.
    assert (salt, opened("42", "the term secret")["n"]) == ("e72c39bf00deb560", 759)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    logins = ["own", "login", "copier", "typo", "twin", "blank", "editor"]
    lines = [f"{i + 101},{login}@example.edu,{login}" for i, login in enumerate(logins)]
    (root / "roster.csv").write_text("\n".join(["id,email,name", *lines]))
    narrowed = json.dumps(answered("107")).replace("[20, 2000, 1]", "[20, 21, 1]").encode()
    files = {
        "Untitled": answered("'0101'"),
        "102": answered('"LOGIN"'),
        "103": answered("101"),
        "104": answered("140"),
        "105": answered("140"),
        "106": key("", "spring", whole_class=True),
        "107": narrowed,
    }
    save(root / "in", {f"{name}.ipynb": content for name, content in files.items()})
    options = "--roster", root / "roster.csv", "--secret", "spring", "--out", root / "g.csv"
    printed = run("grade", root / "in", *options)[1]
    return root, {row["name"]: row for row in by_student(root / "g.csv").values()}, printed


def test_any_of_a_students_own_ids_will_do(graded):
    assert (graded[1]["own"]["score"], graded[1]["login"]["score"]) == (FULL, FULL)
    assert graded[1]["login"]["remarks"] == ""


def test_a_classmates_id_earns_nothing_and_is_told_only_to_the_staff(graded):
    root, rows, printed = graded
    assert rows["copier"]["half_width"] == "0" and "has the id of 101" in printed
    page = (root / "g-feedback/103.html").read_text(encoding="utf-8")
    assert "another student" in page and "101" not in page


def test_a_mistyped_id_costs_nothing_but_is_named_and_so_is_a_shared_one(graded):
    assert graded[1]["typo"]["score"] == FULL
    assert "140, is not on the roster" in graded[2]
    assert "104, 105 handed in the numbers of one id" in graded[2]


def test_without_an_id_the_answers_are_worked_out_for_the_students_own(graded):
    assert graded[1]["blank"]["score"] == FULL and "No id is typed" in graded[1]["blank"]["remarks"]


def test_edited_choices_break_the_seal(graded):
    assert (graded[1]["editor"]["status"], graded[1]["editor"]["score"]) == ("wrong-secret", "")


def test_the_rosters_of_one_class_may_have_different_ids(tmp_path):
    rosters = {
        "export": "First name,Last name,ID number,Email address\nJane,Doe,0123,jd@example.edu\n",
        "worksheet": "Identifier,Full name,Email address\nParticipant 5,Jane Doe,jd@example.edu\n",
    }
    save(tmp_path, {name: content.encode() for name, content in rosters.items()})
    save(tmp_path / "in", {"Jane Doe_5_assignsubmission_file/demo.ipynb": key("0123", "s")})
    for name in ("worksheet", "export"):
        options = "--roster", tmp_path / name, "--secret", "s", "--out", tmp_path / "g.csv"
        run("grade", tmp_path / "in", *options)
        rows = by_student(tmp_path / "g.csv")
        assert {student: row["score"] for student, row in rows.items()} == {"jd@example.edu": FULL}
