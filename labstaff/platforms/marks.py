"""Fill a platform's own export with the final marks."""

import html
import re
from dataclasses import dataclass, field
from pathlib import Path

from labstaff.marks.enrolment import by_file
from labstaff.marks.gradebook import Gradebook
from labstaff.marks.ledger import GRADES, Record
from labstaff.marks.views import FINAL, is_excused
from labstaff.pages.feedback import feedback
from labstaff.platforms.formats import END_OF_LINE, MODIFIED, PLATFORMS
from labstaff.submissions import people, roster
from labstaff.submissions.roster import Student
from labstaff.tables import Table, fold, shown, to_number


@dataclass
class Filled:
    """The rows to import, with their header, and whose record each student has."""

    rows: list[list[str]] = field(default_factory=list)
    records: dict[Student, Record] = field(default_factory=dict)
    marked: int = 0
    notes: dict[str, list[str]] = field(default_factory=dict)

    def note(self, heading: str, text: object) -> None:
        self.notes.setdefault(heading, []).append(str(text))


def _position(table: Table, name: str) -> int | None:
    return next((i for i, title in enumerate(table.header) if fold(title) == fold(name)), None)


def _column(table: Table, to: str, title: str, path: Path) -> re.Match[str]:
    """The column with this title, or the only one whose title has it as a word."""
    found = [m for name in table.header if (m := PLATFORMS[to].column.fullmatch(name))]
    word = re.compile(rf"(?<!\w){re.escape(title)}(?!\w)", re.I)
    fitting = [m for m in found if fold(title) in (fold(m["title"]), fold(m[0]))]
    fitting = found if to == "moodle" else fitting or [m for m in found if word.search(m["title"])]
    if len(fitting) != 1:
        titles = ", ".join(repr(m[0]) for m in fitting or found)
        advice = f"choose among {titles} with --column" if titles else "create it there first"
        raise ValueError(
            f"{path} has {'several columns' if fitting else 'no column'} for {title}; {advice}"
        )
    return fitting[0]


def _maximum(table: Table, column: re.Match[str]) -> float | None:
    if (position := _position(table, "Maximum grade")) is not None:
        return to_number(table.rows[0][1][position])
    for _, cells in table.rows:
        if fold(cells[0]) == "pointspossible":
            return to_number(cells[table.header.index(column[0])])
    return to_number(column.groupdict().get("most") or "")


def _pair(book: Gradebook, students: list[Student], filled: Filled) -> None:
    """By an id. Failing that, by the name of the graded file, or by a name that nobody shares."""
    known = {record.student: record for record in book.ledger.records.values()}
    ways = people.by_participant, people.by_id_and_name, people.by_id, by_file(book, students)
    pairs = people.same_people(students, known, *ways, people.by_name)
    for student, other in pairs.items():
        if student.participant and other.participant not in ("", student.participant):
            raise ValueError(
                f"--roster is another assignment's worksheet: {student} is participant "
                f"{student.participant} in it, but was {other.participant} when graded"
            )
    filled.notes["Check these matches"] = people.doubtful(pairs)
    filled.records = {student: known[pairs[student]] for student in students if student in pairs}
    for student, record in known.items():
        if student not in pairs.values() and (mark := book.views(record)[GRADES].cells[FINAL]):
            filled.note("Not in the platform's file, so not exported", f"{student}: {mark}")


def _mark(book: Gradebook, student: Student, to: str, factor: float, filled: Filled) -> str:
    record = filled.records.get(student)
    row = book.views(record)[GRADES].cells if record else {}
    if (mark := to_number(row.get(FINAL, ""))) is not None:
        return shown(round(mark * factor, 2 if factor != 1 else 4))
    if is_excused(row.get(FINAL, "")) and PLATFORMS[to].excused:
        return PLATFORMS[to].excused
    if not row:
        why = "not in the gradebook"
    elif row[FINAL] or not row["score"]:
        why = row[FINAL] or row["status"]
    elif to_number(row["score"]) is None or (row["written"] and not row["total"]):
        why = "a typed mark is not a number"
    else:
        why = "lateness to settle" if row["total"] else "written answers to mark"
    filled.note("No mark", f"{student}: {why}")
    return ""


def fill(book: Gradebook, to: str, path: Path, title: str, *, scale: bool) -> Filled:
    """Only the columns that the importer needs are kept, so no other marks are touched."""
    platform, filled = PLATFORMS[to], Filled()
    table, students = roster.read_roster_rows(path)
    for names in platform.needs:
        if all(_position(table, name) is None for name in names):
            raise ValueError(
                f"{path} has no column {' or '.join(map(repr, sorted(names)))}; --roster must be "
                f"{platform.export} from {to.title()}, with its column names in English"
            )
    column = _column(table, to, title, path)
    most, ours = _maximum(table, column), book.master.points
    if scale and not most:
        raise ValueError(f"--scale needs the maximum of {column[0]!r}, which {path} does not give")
    if most is not None and most != ours and not scale:
        text = f"{column[0]!r} is out of {most:g}, and the marks are out of {ours:g}."
        filled.note("Warnings", f"{text} Correct it on the platform, or add --scale.")
    _pair(book, list(dict.fromkeys(students.values())), filled)

    identity = {n: p for n in platform.identity if (p := _position(table, n)) is not None}
    position, modified = table.header.index(column[0]), _position(table, MODIFIED)
    after = {
        "moodle": [MODIFIED],
        "brightspace": [END_OF_LINE],
        "blackboard": ["Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"],
    }.get(to, [])
    filled.rows.append([*identity, column[0], *after])
    for line, cells in table.rows:
        student, mark = students.get(line), cells[position]
        if student:
            there = mark if to_number(mark) is not None or is_excused(mark) else ""
            mark = _mark(book, student, to, most / ours if scale and most else 1, filled)
            filled.marked += bool(mark)
            if there and not mark:
                filled.note("The platform's own mark is kept", f"{student}: {there}")
            elif there and there != mark and to_number(there) != to_number(mark):
                filled.note("Replaces another mark on the platform", f"{student}: {there} → {mark}")
            mark = mark or there
        elif fold(cells[0]) != "pointspossible":
            continue
        rest = []
        if to == "moodle" and modified is not None:
            rest = [cells[modified]]
        elif to == "brightspace":
            rest = ["#"]
        elif to == "blackboard":
            record = filled.records.get(student) if student else None
            text = feedback(book, record, "txt") if record and record.finding.file else ""
            rest = ["", "", html.escape(text.strip()).replace("\n", "<br>"), "SMART_TEXT"]
        filled.rows.append([*(cells[p] for p in identity.values()), mark, *rest])
    return filled
