"""The term's weighted total."""

from dataclasses import dataclass, replace
from pathlib import Path

from labstaff.marks.course import Course
from labstaff.marks.gradebook import Gradebook
from labstaff.marks.ledger import GRADES
from labstaff.marks.views import FINAL, is_excused
from labstaff.submissions import people
from labstaff.submissions.roster import Student, read_roster_rows
from labstaff.tables import fold, read_text, shown, to_number

_MISSING = "missing"
_LAST = ["percent", "waiting for"]


@dataclass
class Marks:
    """One piece of work: for each student a number, "excused", "missing", or nothing yet."""

    out_of: float
    cells: dict[Student, str]


def from_gradebook(book: Gradebook) -> Marks:
    """Work is not missing if some of it has been marked, as on paper."""
    cells = {}
    for record in book.ledger.records.values():
        rows = book.views(record)
        row, parts = rows[GRADES].cells, [*book.master.exercises, "score", "written", "total"]
        typed = [*map(row.get, parts), *(view.cells.get("mark") for view in rows.values())]
        is_missing = row["status"] == _MISSING and not any(typed)
        cells[record.student] = row[FINAL] or (_MISSING if is_missing else "")
    return Marks(book.master.points, cells)


def from_list(path: Path, out_of: float) -> Marks:
    """A roster with a column ``mark``, for work that is not graded here."""
    table, students = read_roster_rows(path)
    header = list(map(fold, table.header))
    if header.count("mark") != 1:
        raise ValueError(f"{path} needs one column named mark")
    cells: dict[Student, str] = {}
    for line, row in table.rows:
        if line in students:
            cell = row[header.index("mark")]
            number = to_number(cell)
            is_word = cell.casefold() in ("", _MISSING) or is_excused(cell)
            if not is_word and (number is None or not 0 <= number <= out_of):
                raise ValueError(
                    f"{path}, line {line}: the mark {cell!r} is not a number from 0 to {out_of:g}, "
                    "'excused' or 'missing'"
                )
            if cells.setdefault(students[line], cell.casefold()) != cell.casefold():
                raise ValueError(f"{path}, line {line}: a second mark for {students[line]}")
    return Marks(out_of, cells)


def refuse_to_overwrite(path: Path) -> None:
    """Totals replace earlier totals, and nothing else."""
    if path.exists() and _LAST[-1] not in read_text(path).partition("\n")[0]:
        raise ValueError(
            f"{path} exists and holds no totals, so it is left alone; choose another --out"
        )


def _gather(marks: dict[str, Marks], notes: list[str]) -> dict[Student, dict[str, str]]:
    gathered: dict[Student, dict[str, str]] = {}
    for name, work in marks.items():
        ways = people.by_id_and_name, people.by_id, people.by_name
        pairs = people.same_people(work.cells, gathered, *ways)
        notes += [f"{name}: {text}" for text in people.doubtful(pairs)]
        for student, cell in work.cells.items():
            known = pairs.get(student, student)
            if student not in pairs and known in gathered:  # participant 7 of another assignment
                known = Student(f"{known.id} ({name})", known.name)
            gathered.setdefault(known, {})[name] = cell
        more = {known: people.by_id(student) for student, known in pairs.items()}
        gathered = {
            replace(s, aliases=s.aliases | more.get(s, set())): own for s, own in gathered.items()
        }
    return gathered


def totals(course: Course, marks: dict[str, Marks], notes: list[str]) -> list[list[str]]:
    """A table with its header. The total is a percentage, and is empty while a mark is unknown.

    ``notes`` gets the students who were recognized across assignments with some doubt.
    """
    rows = [["name", "student", *(f"{n} (of {marks[n].out_of:g})" for n in marks), *_LAST]]
    for student, cells in _gather(marks, notes).items():
        earned, weights, waiting = 0.0, 0.0, []
        for name, work in course.work.items():
            cell = cells.get(name, "")
            mark = 0 if cell == _MISSING and course.missing_is_zero else to_number(cell)
            if is_excused(cell) or not work.weight:
                continue
            if mark is None:
                why = "no row" if name not in cells else cell or "no final mark"
                waiting.append(f"{name} ({why})")
            else:
                earned += work.weight * mark / marks[name].out_of
                weights += work.weight
        percent = shown(round(100 * earned / weights, 2)) if weights and not waiting else ""
        own = (cells.get(name, "") for name in marks)
        rows.append([student.name, student.id, *own, percent, ", ".join(waiting)])
    return rows
