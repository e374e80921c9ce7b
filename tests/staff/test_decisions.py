"""Typed marks meet regrading, resubmission, stale copies and interruptions."""

import os
import random
import shutil
import stat
import sys

import pytest

from labstaff.marks.gradebook import locked
from labstaff.marks.ledger import Outputs
from tests.staff.support import by_student, edit, key, read_csv, run, save, type_in

STUDENTS = ["ann", "bob", "cy"]
TASKS = ["error_rate", "shrunken_mean", "half_width"]
# A version of the work, and its points for the three tasks.
WORK = {
    "perfect": (key(), [2, 3, 1]),
    "no rate": (edit(key(), "def error_rate", "pass"), [0, 3, 1]),
    "no width": (edit(edit(key(), "half_width =", "pass"), "**Your", "Another answer."), [2, 3, 0]),
}


def grade(root, *more, source="in"):
    options = "--roster", root / "roster.csv", "--out", root / "g.csv"
    return run("grade", root / source, *options, *more)


def hand_in(root, student, work):
    save(root / "in", {f"{student}.ipynb": WORK[work][0]})


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """All have handed in "no rate". The results of the other versions are ready in the records."""
    root = tmp_path_factory.mktemp("decisions")
    (root / "roster.csv").write_text("id\n" + "\n".join(STUDENTS))
    for work in ("perfect", "no width", "no rate"):
        for path in (root / "g.csv", root / "g-written.csv", Outputs(root / "g.csv").ledger):
            path.unlink(missing_ok=True)
        for student in STUDENTS:
            hand_in(root, student, work)
        assert grade(root)[0] == 0
    return root


@pytest.fixture
def root(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "term")


def row(root, student="ann"):
    return by_student(root / "g.csv")[student]


@pytest.mark.parametrize(
    ("flags", "typed", "score"),
    [
        (["--keep", "ann"], {}, "5"),
        (["--drop", "ann"], {}, "6"),
        ([], {"to settle": "keep"}, "5"),
        ([], {"error_rate": ""}, "6"),
        ([], {"error_rate": "1.5"}, "5.5"),
    ],
)
def test_partial_credit_for_an_earlier_submission_is_named_until_settled(root, flags, typed, score):
    type_in(root / "g.csv", {"ann": {"error_rate": "1"}})
    first = row(root)["submission id"]
    hand_in(root, "ann", "perfect")
    for _ in range(2):
        assert "ann: error_rate 1 was typed for an earlier submission" in grade(root)[1]
    shown = row(root)
    assert (shown["score"], shown["found by grader"]) == ("5", "6")
    assert shown["typed by staff"] == f"error_rate 1 (grader: 2; for {first})" != ""
    assert shown["submission id"] != first
    type_in(root / "g.csv", {"ann": typed})
    assert "To settle" not in run("settle", root / "g.csv", *flags)[1] + grade(root)[1]
    assert row(root)["score"] == score


def test_a_stale_copy_restores_no_old_score_and_its_own_edits_count(root):
    stale = read_csv(root / "g.csv")
    hand_in(root, "ann", "perfect")
    assert "ann: error_rate 0 → 2, score 4 → 6 (a new submission)" in grade(root)[1]
    type_in(root / "g.csv", {"bob": {"half_width": "0.5"}}, stale)
    assert "ann: g.csv is an older copy, with score 4 (now 6)" in grade(root)[1]
    assert (row(root)["score"], row(root)["typed by staff"]) == ("6", "")
    assert row(root, "bob")["score"] == "3.5"


def test_a_stale_copy_without_its_versions_is_questioned(root):
    stale = [{k: v for k, v in r.items() if k != "row version"} for r in read_csv(root / "g.csv")]
    type_in(root / "g.csv", {"bob": {"extension": "May 3"}})
    hand_in(root, "ann", "perfect")
    grade(root)
    type_in(root / "g.csv", {}, stale)
    assert "ann: error_rate 0 was typed for an earlier submission" in grade(root)[1]
    assert row(root, "bob")["extension"] == "May 3"


def test_two_people_who_type_into_one_cell_both_stay_on_record(root):
    other = read_csv(root / "g-written.csv")
    type_in(root / "g-written.csv", {"ann": {"mark": "1"}})
    grade(root)
    type_in(root / "g-written.csv", {"ann": {"mark": "3"}}, other)
    assert "ann: hold_out: mark was typed as 1 and 3" in grade(root)[1]
    assert row(root)["written"] == "3"


@pytest.mark.parametrize("roster", [True, False])
def test_one_late_file_changes_one_row(root, roster):
    before = by_student(root / "g.csv")
    late = save(root / "late", {"bob.ipynb": WORK["perfect"][0]}) / "bob.ipynb"
    run("grade", late, "--out", root / "g.csv", *["--roster", root / "roster.csv"] * roster)
    after = by_student(root / "g.csv")
    assert after.pop("bob")["score"] == "6" and before.pop("bob")["score"] == "4"
    assert after == before
    assert "bob.ipynb was set aside" in grade(root)[1]  # the class's first download, once more
    assert row(root, "bob")["score"] == "6"
    assert "score 6 → 4" in grade(root, "--replace")[1]


def test_whatever_is_typed_stays(root):
    typed = {"name": "Ann Lee", "late": "2 days", "remarks": "Seen.", "max_score": "7", "own": "x"}
    type_in(root / "g.csv", {"ann": typed, "bob": {"found by grader": "9"}})
    assert "bob: found by grader is the grader's own column" in grade(root)[1]
    grade(root)
    assert row(root).items() >= typed.items()


def test_a_mark_out_of_range_is_questioned_until_it_is_confirmed(root):
    type_in(root / "g.csv", {"ann": {"score": "46"}, "bob": {"error_rate": "-1"}})
    printed = grade(root)[1]
    assert "ann: the score 46 is outside 0 to 6" in printed
    assert "bob: the error_rate -1 is outside 0 to 2" in printed
    printed = run("settle", root / "g.csv", "--keep", "ann")[1].partition("To settle")[2]
    assert "ann" not in printed.partition("Typed values")[0] and "bob" in printed


def test_a_deleted_row_returns_unless_the_student_has_left_with_nothing_typed(root):
    type_in(root / "g.csv", {"bob": {"score": "1"}})
    grade(root)
    type_in(root / "g.csv", {}, read_csv(root / "g.csv")[:2])
    type_in(root / "g.csv", {}, [*read_csv(root / "g.csv")[1:]])
    (root / "roster.csv").write_text("id\nann\n")
    (root / "in/cy.ipynb").unlink()
    assert "cy: the deleted row (score 4) is forgotten" in grade(root)[1]
    assert list(by_student(root / "g.csv")) == ["ann", "bob"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_permissions_and_links_are_kept(root):
    (root / "g.csv").rename(root / "elsewhere.csv")
    (root / "g.csv").symlink_to("elsewhere.csv")
    for name in ("elsewhere.csv", "g-written.csv"):
        (root / name).chmod(0o600)
    hand_in(root, "ann", "perfect")
    grade(root)
    assert by_student(root / "elsewhere.csv")["ann"]["score"] == "6"
    assert {stat.S_IMODE((root / n).stat().st_mode) for n in ("g.csv", "g-written.csv")} == {0o600}


def test_a_second_grader_is_refused(root):
    with locked(Outputs(root / "g.csv"), "grading", 0):
        status, printed = grade(root)
    assert (status, "another command is grading" in printed) == (2, True)
    assert grade(root)[0] == 0


class Office:
    """People at their spreadsheets, and what they are entitled to expect. It knows no ledger."""

    def __init__(self, root, rng):
        self.root, self.rng = root, rng
        self.work = dict.fromkeys(STUDENTS, "no rate")
        self.typed = {}  # by student and column: the values that nobody has knowingly replaced
        self.copies = []
        self.unread = set()  # files with edits that no command has finished reading
        self.values = (f"{i / 1000:g}" for i in rng.sample(range(1, 1000), 200))
        self.scores, self.heard = dict.fromkeys(STUDENTS, "4"), ""

    def path(self, column):
        return self.root / ("g-written.csv" if column == "mark" else "g.csv")

    def open_a_copy(self):
        path = self.path(self.rng.choice(["mark", "score"]))
        self.copies.append((path, read_csv(path)))

    def type(self, path=None, rows=None):
        student = self.rng.choice(STUDENTS)
        column = self.rng.choice([c for c in (*TASKS, "mark") if path in (None, self.path(c))])
        rows, value = rows or read_csv(self.path(column)), next(self.values)
        seen = next(row for row in rows if row["student"] == student)
        live = self.typed.setdefault((student, column), set())
        if seen[column] in live:  # typing over a mark also ends the disputes about it
            live.clear()
        live.add(value)
        type_in(self.path(column), {student: {column: value}}, rows)
        self.unread.add(self.path(column))

    def save_a_stale_copy(self):
        """Not over unread edits: no program can recover what the spreadsheet overwrites."""
        if copies := [copy for copy in self.copies if copy[0] not in self.unread]:
            path, rows = self.rng.choice(copies)
            type_in(path, {}, rows)
            self.unread.add(path)
            if self.rng.random() < 0.6:
                self.type(path, rows)

    def resubmit(self):
        student = self.rng.choice(STUDENTS)
        self.work[student] = self.rng.choice(list(WORK))
        hand_in(self.root, student, self.work[student])

    def interrupt(self):
        left, replace = self.rng.randrange(4), os.replace

        def failing(*paths):
            nonlocal left
            if (left := left - 1) < 0:
                raise KeyboardInterrupt
            replace(*paths)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "replace", failing)
            status, printed = grade(self.root)
        assert status == 130
        self.heard += printed

    def grade(self):
        status, printed = grade(self.root)
        assert status == 0, printed
        self.heard += printed
        rows, written = by_student(self.root / "g.csv"), by_student(self.path("mark"))
        for student, row in rows.items():
            cells = row | {"mark": written[student]["mark"]}
            for column, found in zip(
                (*TASKS, "mark"), [*WORK[self.work[student]][1], ""], strict=True
            ):
                live = self.typed.get((student, column), set())
                disputed = row["to settle"].replace(";", " ").split()
                assert all(value == cells[column] or value in disputed for value in live)
                assert live or cells[column] == str(found)
            assert float(row["score"]) == pytest.approx(sum(float(row[task]) for task in TASKS))
            assert row["found by grader"] == str(sum(WORK[self.work[student]][1]))
            if row["score"] != self.scores[student]:
                lines = [line for line in self.heard.splitlines() if f" {student}: " in line]
                assert any(f"→ {row['score']}" in line for line in lines)
            assert not row["to settle"] or f"{student}: {row['to settle']}" in printed
            self.scores[student] = row["score"]
        self.heard, self.unread = "", set()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 12))))
def test_no_typed_mark_disappears_and_no_score_changes_unannounced(root, seed):
    rng = random.Random(seed)
    office = Office(root, rng)
    steps = [office.open_a_copy, office.type, office.save_a_stale_copy, office.resubmit]
    for step in rng.choices([*steps, office.interrupt, office.grade], k=50):
        step()
    office.grade()
