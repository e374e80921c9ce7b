"""A term on each platform, from the handout to the total. All files are made up here.

The importers below follow the rules that docs/platforms.md cites; they are not the platforms.
"""

import csv
import json
import math
import re
import shutil
import zipfile
from datetime import datetime

import pytest

from labstaff.assignments.handout import class_stamp
from labstaff.assignments.master import load
from labstaff.marking.desk import Desk
from labstaff.marks.ledger import Outputs
from labsupport.coursework._numbers import numbers_in
from tests.staff.support import (
    TWO_CLASSES_ONLY,
    by_student,
    edit,
    run,
    type_in,
    with_parts,
    zipped,
)

# Login, first name, last name, student number.
CLASS = [
    ("ann", "Ann", "Lee", "0101"),
    ("bob", "Bob", "Müller", "0102"),
    ("cy", "Cy", "O'Neil", "0103"),
    ("di", "Di", "Wu", "0104"),
    ("ed", "Ed", "Roe", "0105"),
]
NUMBER = {login: i for i, (login, *_) in enumerate(CLASS)}
DUE = {"demo": datetime(2027, 3, 1, 23, 59), "again": datetime(2027, 4, 1, 23, 59)}
COURSE = """
missing_is_zero = true

[late]
percent_per_day = 10

[assignments.demo]
gradebook = "demo.csv"
weight = 20
due = 2027-03-01
extensions = { "0104" = 2027-03-05 }

[assignments.again]
gradebook = "again.csv"
weight = 30
due = 2027-04-01 23:59:00

[assignments.exam]
gradebook = "exam.csv"
weight = 50
out_of = 200
"""


class Platform:
    """Keeps uploads and marks, writes its export and its download, and reads what comes back."""

    encoding, delimiter, keeps_attempts = "utf-8-sig", ",", False

    def __init__(self, root, title):
        self.root, self.title = root, title
        self.uploads, self.marks, self.feedback = [], {}, {}

    def download(self):
        latest = {upload[0]: i for i, upload in enumerate(self.uploads)}
        files = {
            self.file_name(login, when, 7000 + i): notebook
            for i, (login, when, notebook) in reversed(list(enumerate(self.uploads)))
            if self.keeps_attempts or latest[login] == i
        }
        return zipped(self.root / f"{self.title}-{len(self.uploads)}.zip", files)

    def export(self):
        path = self.root / f"{self.title}-export.csv"
        with path.open("w", encoding=self.encoding, newline="") as file:
            csv.writer(file, delimiter=self.delimiter).writerows(self.table())
        return path

    def take(self, folder):
        with (folder / "grades.csv").open(encoding="utf-8", newline="") as file:
            self.take_marks(list(csv.DictReader(file)))
        with zipfile.ZipFile(folder / "feedback.zip") as archive:
            for name in archive.namelist():
                self.feedback[self.recipient(name)] = archive.read(name).decode()


class Canvas(Platform):
    def table(self):
        yield [
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            "Quiz (5)",
            f"{self.title} (77)",
            "Final Score",
        ]
        yield ["", "", "", "", "", "", "Manual Posting", ""]
        yield ["    Points Possible", "", "", "", "", "3.00", "10.00", "(read only)"]
        for login, first, last, number in CLASS:
            yield [f"{last}, {first}", 900 + NUMBER[login], number, login, "A", "2.00", "", "66.67"]
        yield ["Student, Test", 999, "", "0a1b", "A", "", "", ""]

    def file_name(self, login, when, upload):
        _, first, last, _ = CLASS[NUMBER[login]]
        late = "LATE_" * (when > DUE[self.title] and login != "di")  # it knows of the extension
        name = re.sub(r"\W", "", last + first).lower()
        return f"{name}_{late}{900 + NUMBER[login]}_{upload}_work.ipynb"

    def take_marks(self, rows):
        column = f"{self.title} (77)"
        assert list(rows[0]) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]
        assert "Points Possible" in rows[0]["Student"]
        self.marks = {CLASS[int(row["ID"]) - 900][0]: row[column] for row in rows[1:]}

    def recipient(self, name):
        user, upload = [int(part) for part in name.split("_") if part.isdigit()][:2]
        login = CLASS[user - 900][0]
        assert upload - 7000 == max(i for i, u in enumerate(self.uploads) if u[0] == login)
        return login


class Moodle(Platform):
    def participant(self, login):
        return 50 + NUMBER[login] if self.title == "demo" else 54 - NUMBER[login]

    def table(self):
        yield [
            *("Identifier", "Full name", "ID number", "Email address", "Status", "Grade"),
            *(
                "Maximum Grade",
                "Last modified (submission)",
                "Last modified (grade)",
                "Feedback comments",
            ),
        ]
        times = {login: f"{when:%A, %d %B %Y, %I:%M %p}" for login, when, _ in self.uploads}
        for login, first, last, number in CLASS:
            who = f"Participant {self.participant(login)}", f"{first} {last}", number
            yield [
                *who,
                f"{login}@example.edu",
                "",
                "",
                "10.00",
                times.get(login, "-"),
                "-",
                "Keep me",
            ]

    def file_name(self, login, when, upload):
        _, first, last, _ = CLASS[NUMBER[login]]
        return f"{first} {last}_{self.participant(login)}_assignsubmission_file/work.ipynb"

    def login(self, number):
        return next(login for login in NUMBER if self.participant(login) == int(number))

    def take_marks(self, rows):
        assert all(r["Last modified (grade)"] == "-" and "Feedback comments" not in r for r in rows)
        self.marks = {self.login(r["Identifier"][len("Participant ") :]): r["Grade"] for r in rows}

    def recipient(self, name):
        _, number, *plugin = name.split("/")[0].split("_", 4)
        assert plugin == ["assignsubmission", "file"]
        return self.login(number)


class Brightspace(Platform):
    keeps_attempts = True

    def table(self):
        self.column = f"{self.title} Points Grade <Numeric MaxPoints:10 Weight:20>"
        yield [
            "OrgDefinedId",
            "Username",
            "Last Name",
            "First Name",
            self.column,
            "End-of-Line Indicator",
        ]
        for login, first, last, number in CLASS:
            yield [f"#{number}", f"#{login}", last, first, "", "#"]

    def file_name(self, login, when, upload):
        _, first, last, _ = CLASS[NUMBER[login]]
        time = f"{when:%b} {when.day}, {when.year} {int(f'{when:%I}')}{when:%M %p}"
        return f"{300 + NUMBER[login]}-78901 - {first} {last} - {time}/work.ipynb"

    def take_marks(self, rows):
        assert list(rows[0]) == ["OrgDefinedId", "Username", self.column, "End-of-Line Indicator"]
        assert {row["End-of-Line Indicator"] for row in rows} == {"#"}
        self.marks = {row["Username"].lstrip("#"): row[self.column] for row in rows}

    def recipient(self, name):
        return CLASS[int(re.match(r"(\d+)-78901 - .+/", name)[1]) - 300][0]


class Blackboard(Platform):
    encoding, delimiter, keeps_attempts = "utf-16", "\t", True

    def table(self):
        self.column = f"{self.title} [Total Pts: 10 Score] |4321"
        yield [
            "Last Name",
            "First Name",
            "Username",
            "Student ID",
            "Total [Total Pts: up to 10] |1",
            self.column,
        ]
        for login, first, last, number in CLASS:
            yield [last, first, login, number * (login != "bob"), "", "Needs Grading"]

    def file_name(self, login, when, upload):
        return f"Homework 1_{login}_attempt_{when:%Y-%m-%d-%H-%M-%S}_work.ipynb"

    def take_marks(self, rows):
        self.marks = {row["Username"]: row[self.column] for row in rows}
        self.texts = {row["Username"]: row["Feedback to Learner"] for row in rows}

    def recipient(self, name):
        login = name.split("_")[1]
        assert "Your total" in self.texts[login]
        return login


@pytest.mark.parametrize("kind", [Canvas, Moodle, Brightspace, Blackboard])
def test_a_term(tmp_path, kind):
    masters, course = with_parts(tmp_path / "masters"), tmp_path / "course.toml"
    shutil.copytree(masters / "demo", masters / "again")
    course.write_text(COURSE, encoding="utf-8")
    (tmp_path / "exam.csv").write_text("login,mark\nann,180\nbob,100\ncy,excused\ndi,150\ned,60\n")
    first, second = kind(tmp_path, "demo"), kind(tmp_path, "again")
    hidden = masters / "demo/hidden.py"
    mended = hidden.read_text(encoding="utf-8")
    hidden.write_text(mended.replace("rtol=1e-5", "rtol=1e-14, atol=0"), encoding="utf-8")

    def do(command, platform, *arguments):
        status, printed = run(command, *arguments, assignment=platform.title, masters=masters)
        assert status == 0, printed
        return printed

    def hand_in(platform, login, when, *, rate=None, typed=None):
        """Open the class's notebook, type an id, and answer with the number that it gives."""
        master = load(platform.title, masters)
        notebook = json.loads((tmp_path / f"out/{platform.title}.ipynb").read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).replace('ID = ""', f'ID = "{typed or login}"')
        numbers = numbers_in(class_stamp(master, "spring"), typed or login)
        width = (math.log(2 / numbers["delta"]) / 2 / numbers["n"]) ** 0.5
        edit(notebook, "def error_rate", rate or master.exercises["error_rate"].solution)
        edit(notebook, "def shrunken_mean", master.exercises["shrunken_mean"].solution)
        edit(notebook, "half_width =", f"half_width = {width:.7g}")
        edit(notebook, "**Your answer", f"**Your answer (hold_out):** Signed {login}.")
        platform.uploads.append((login, datetime.fromisoformat(when), notebook))

    def grade(platform):
        options = "--roster", platform.export(), "--secret", "spring", "--course", course
        return do("grade", platform, platform.download(), "--out", book(platform), *options)

    def book(platform):
        return tmp_path / f"{platform.title}.csv"

    def id_of(login):
        name = CLASS[NUMBER[login]][1]
        return next(s for s, row in by_student(book(first)).items() if name in row["name"])

    def mark(platform, marks):
        desk = Desk(load(platform.title, masters), Outputs(book(platform)), print)
        for answer in desk.questions({})["questions"][0]["answers"]:
            request = {"question": "hold_out", "key": answer["key"], "page": "", "serial": 0}
            shown = desk.answer(request)
            login = re.search(r"Signed (\w+)", shown["html"])[1]
            desk.save(request | {"seen": shown["seen"], "mark": str(marks[login])})

    def export(platform):
        options = "--to", kind.__name__.lower(), "--roster", platform.export()
        printed = do("export", platform, book(platform), *options, "--out", tmp_path / "back")
        platform.take(tmp_path / "back")
        return printed

    for platform in (first, second):
        do("assign", platform, "--whole-class", "--secret", "spring", "--out", tmp_path / "out")
    hand_in(first, "ann", "2027-03-01 23:59")
    hand_in(first, "bob", "2027-03-01 01:20", rate=TWO_CLASSES_ONLY, typed="ann")
    hand_in(first, "cy", "2027-02-28 12:00", rate="pass")
    assert "has the id of ann" in grade(first)
    type_in(book(first), {id_of("cy"): {"error_rate": "0.5"}})

    hand_in(first, "di", "2027-03-04 10:00")  # within the extension
    hand_in(first, "cy", "2027-03-03 00:10")  # a day and eleven minutes late
    assert "error_rate 0.5 was typed for an earlier submission" in grade(first)
    do("settle", first, book(first), "--drop", id_of("cy"))
    mark(first, {"ann": 4, "bob": 2.5, "cy": 3, "di": 1})

    hidden.write_text(mended, encoding="utf-8")  # the check had refused rounded numbers
    printed = grade(first)
    assert "half_width 0 → 1, score 5 → 6, total 9 → 10, final mark 9 → 10" in printed
    if kind is Canvas:  # it says that work is late, but not by how much
        assert "type the days late" in printed and "lateness to settle" in export(first)
        assert first.marks["cy"] == ""
        type_in(book(first), {id_of("cy"): {"days late": "2"}})
    assert "To settle" not in export(first)
    # bob: 1 of 2, then 3, nothing for Ann's number, and 2.5. cy: 6 + 3, less 2 × 10% of 10.
    assert first.marks == {"ann": "10", "bob": "6.5", "cy": "7", "di": "7", "ed": ""}
    assert first.feedback.keys() == {"ann", "bob", "cy", "di"}
    assert "Your total: 7 of 10" in first.feedback["cy"] and "2 points off" in first.feedback["cy"]
    assert "Chapter 1, Risk" in first.feedback["bob"] and "Chapter" not in first.feedback["ann"]
    assert not re.search(r"\bann\b|0101", first.feedback["bob"], re.I)

    for login in ("ann", "cy", "di", "ed"):
        hand_in(second, login, "2027-04-01 09:00")
    grade(second)
    mark(second, {"ann": 3, "cy": 4, "di": 0, "ed": 2})
    export(second)
    assert second.marks == {"ann": "9", "bob": "", "cy": "10", "di": "6", "ed": "8"}

    assert run("total", "--out", tmp_path / "term.csv", assignment=course, masters=masters)[0] == 0
    totals = {
        row["name"]: float(row["percent"]) for row in by_student(tmp_path / "term.csv").values()
    }
    by_hand = [20 + 27 + 45, 13 + 0 + 25, (14 + 30) * 2, 14 + 18 + 37.5, 0 + 24 + 15]
    assert list(totals.values()) == by_hand
