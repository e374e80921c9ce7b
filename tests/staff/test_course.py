"""Lateness, the course file, the term's total, and what an export refuses."""

import math
import random
import shutil
from datetime import datetime, timedelta

import pytest

from labstaff.marks.course import LateRule, read_course
from labstaff.submissions.times import read_time
from tests.staff.support import by_student, edit, key, read_csv, run, save, type_in

COURSE = """
[late]
percent_per_day = 10
max_days = 3
[assignments.demo]
gradebook = "g.csv"
weight = 1
due = 2027-03-01
"""
CANVAS = "Student,ID,Section,demo (7),demo corrections (8)\nPoints Possible,,,20,5\n"
CANVAS += '"Lee, Ann",1,A,,\n"=Roe, Bob",2,A,3,\n"Wu, Cy",3,A,4.00,\n'


def test_days_late_are_the_days_begun():
    rng, due = random.Random(0), datetime(2027, 3, 1, 23, 59)
    for minutes in [-1, 0, 1, 15, 16, 1440, 1441, *(rng.randrange(-999, 9999) for _ in range(200))]:
        begun = next(days for days in range(9) if minutes <= 1440 * days)
        handed_in = due + timedelta(minutes=minutes, seconds=59)
        assert LateRule(grace_minutes=15).days(handed_in, due) == begun * (minutes > 15)
    assert [LateRule(40, 0, math.inf).share(days) for days in (0, 2, 3)] == [0, 0.8, 1]


def test_a_time_is_read_only_if_it_can_mean_one_thing():
    for text in ("Thursday, 1 October 2026, 1:20 AM", "Oct 1, 2026 1:20 AM", "2026-10-01 01:20"):
        assert read_time(text) == datetime(2026, 10, 1, 1, 20)
    for text in ("01/10/2026 01:20", "1 October 2026", "1:20", "-", "2026-10-01T01:20Z", "1. Okt"):
        assert read_time(text) is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_course_file_reads_alike_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "a.toml").write_text(COURSE, encoding="utf-8")
    (tmp_path / "b.toml").write_text(f"# Été\n{COURSE}", encoding=encoding, newline="\r\n")
    assert read_course(tmp_path / "a.toml") == read_course(tmp_path / "b.toml")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("percent_per_day", "percent", "no setting 'percent'"),
        ("= 10", '= "10%"', "late.percent_per_day must be a number"),
        ("2027-03-01", '"01/03/2027"', "like 2027-03-01"),
        ("2027-03-01", "2027-03-01T12:00:00Z", "time zone"),
        ("weight = 1", "", "weight must be a number"),
        ("weight = 1", "weight = ", "line 7"),
        ("due =", "extensions.a.b = 2027-03-02\ndue =", "quotes round an id"),
        ("[late]", "format = 2\n[late]", "newer labsupport"),
    ],
)
def test_a_faulty_course_file_is_refused_with_the_cause(tmp_path, old, new, cause):
    (tmp_path / "c.toml").write_text(COURSE.replace(old, new))
    with pytest.raises(ValueError, match=cause):
        read_course(tmp_path / "c.toml")


def grade(root, *more, source="in"):
    options = "--roster", root / "roster.csv", "--course", root / "c.toml", "--out", root / "g.csv"
    return run("grade", root / source, *options, *more)[1]


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    (root / "c.toml").write_text(COURSE)
    (root / "canvas.csv").write_text(CANVAS)
    (root / "roster.csv").write_text(
        "id,name,submitted\n1,Ann Lee,2027-03-01 23:59\n2,Bob Roe,2027-03-03 08:00\n3,Cy Wu,\n"
    )
    save(root / "in", {"1.ipynb": key(), "2.ipynb": key()})
    grade(root)
    type_in(root / "g-written.csv", {"1": {"mark": "4"}, "2": {"mark": "3"}})
    grade(root)
    return root


@pytest.fixture
def root(marked, tmp_path):
    return shutil.copytree(marked, tmp_path / "term")


def finals(root):
    return [row["final mark"] for row in read_csv(root / "g.csv")]


def test_the_gradebook_follows_its_course_file_and_says_so(root):
    assert finals(root) == ["10", "7", ""]
    (root / "c.toml").write_text(COURSE + 'extensions = { "02" = 2027-03-02, "9" = 2027-03-02 }')
    printed = run("settle", root / "g.csv")[1]
    assert "days late 2 → 1, late penalty 2 → 1, final mark 7 → 8" in printed
    assert "extension to 9, who is not in the gradebook" in printed
    type_in(root / "g.csv", {"2": {"late penalty": "0"}, "1": {"days late": "4"}})
    run("settle", root / "g.csv")
    assert finals(root) == ["0", "9", ""]


def test_a_new_file_does_not_inherit_the_time_of_the_old_one(root):
    save(root / "in", {"1.ipynb": edit(key(), "half_width =", "pass")})
    assert "1 (Ann Lee): its time cannot be told" in grade(root)
    assert finals(root)[0] == ""
    grade(root, "--handed-in", "2027-03-02 09:00", source="in/1.ipynb")
    grade(root)
    assert finals(root) == ["8", "7", ""]


def test_missing_work_has_no_total_unless_the_course_file_says_zero(root):
    def total(out="term.csv"):
        return run("total", "--out", root / out, assignment=root / "c.toml")

    assert "3: demo (missing)" in total()[1]
    assert [row["percent"] for row in read_csv(root / "term.csv")] == ["100", "70", ""]
    (root / "c.toml").write_text(f"missing_is_zero = true\n{COURSE}")
    total()
    assert by_student(root / "term.csv")["3"]["percent"] == "0"
    assert "left alone" in total("g.csv")[1]


def export(root, *more, to="canvas"):
    options = "--to", to, "--roster", root / "canvas.csv", "--out", root / "back"
    return run("export", root / "g.csv", *options, *more)


def test_an_export_names_what_it_keeps_replaces_and_cannot_send(root):
    printed = export(root)[1]
    assert "is out of 20, and the marks are out of 10" in printed
    assert "3 → 7" in printed and "own mark is kept:\n  3 (Wu, Cy): 4.00" in printed
    assert "send this yourself" in printed
    rows = read_csv(root / "back/grades.csv")
    assert [row["demo (7)"] for row in rows] == ["20", "10", "7", "4.00"]
    assert rows[2]["Student"] == "'=Roe, Bob"
    type_in(root / "g.csv", {"3": {"final mark": "excused"}})
    export(root, "--scale")
    assert [row["demo (7)"] for row in read_csv(root / "back/grades.csv")] == [
        "20",
        "20",
        "14",
        "EX",
    ]


def test_an_id_that_is_a_classmates_on_the_platform_gets_no_mark_of_theirs(root):
    (root / "canvas.csv").write_text(CANVAS.replace(",1,", ",2,").replace('Bob",2', 'Bob",1'))
    assert "by name alone" in export(root)[1]
    assert [row["demo (7)"] for row in read_csv(root / "back/grades.csv")][1:3] == ["10", "7"]


def test_what_an_export_cannot_do_is_refused_with_the_cause(root):
    for (status, printed), cause in [
        (export(root, to="moodle"), "must be the assignment's grading worksheet"),
        (export(root, "--column", "quiz"), "choose among 'demo (7)', 'demo corrections (8)'"),
        (run("settle", root / "nothing.csv"), "does not exist"),
        (run("settle", root / "g.csv", "--keep", "9"), "no student '9'"),
    ]:
        assert (status, cause in printed) == (2, True), printed
    shutil.copy(root / "canvas.csv", root / "grades.csv")
    assert "would overwrite" in export(root, "--roster", root / "grades.csv", "--out", root)[1]
    assert not (root / "back").exists()
