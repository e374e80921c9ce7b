"""One assignment's marks: the ledger and its two CSV files, opened and saved together."""

import contextlib
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from labstaff.assignments.master import Master
from labstaff.marks import format_1
from labstaff.marks.arrivals import Due
from labstaff.marks.course import Work, read_course
from labstaff.marks.ledger import GRADES, Ledger, Line, Outputs, Record, Version, read_ledger
from labstaff.marks.sheets import Sheet, adopt, merge, read_sheet
from labstaff.marks.views import (
    FINAL,
    SETTLE,
    VERSION,
    WRITTEN_COLUMNS,
    View,
    grade_columns,
    same,
    views,
)
from labstaff.submissions.roster import Student
from labstaff.tables import to_number, write_table
from labsupport.coursework.staff import plain_id


@contextlib.contextmanager
def locked(outputs: Outputs, purpose: str, seconds: float) -> Iterator[None]:
    """Keep other commands out. The system frees the lock even if this process is killed."""
    outputs.records.mkdir(parents=True, exist_ok=True)
    lock = FileLock(outputs.records / f".{purpose}.lock")
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        raise ValueError(
            f"another command is {purpose} {outputs.gradebook}; wait until it has finished"
        ) from None
    try:
        yield
    finally:
        lock.release()


class Gradebook:
    """Reads all three files and takes in what has been typed. Nothing is written until ``save``."""

    def __init__(self, master: Master, outputs: Outputs, course: Path | None = None) -> None:
        self.master, self.outputs = master, outputs
        self.news: list[str] = []
        self._rows: dict[str, list[View]] = {}
        self.grades = read_sheet(outputs.gradebook, grade_columns(master))
        self.written = read_sheet(outputs.beside("written.csv"), WRITTEN_COLUMNS)
        found = read_ledger(outputs.ledger) if outputs.ledger.exists() else Ledger(master.name)
        if isinstance(found, dict):
            found = format_1.migrate(found, outputs, self.grades, self.written)
        self.ledger = found
        if VERSION in self.grades.header and not outputs.ledger.exists():
            self.news.append(
                f"{outputs.records} is missing, so any mark in {outputs.gradebook} may count as "
                "typed. If you renamed or moved the gradebook, do the same to the files beside it."
            )
        self.work: Work | None = None
        if found.assignment == master.name:
            self.work = self._read_work(course)
        for sheet in (self.grades, self.written):
            self._take_in(sheet)
        for (key, _), row in self.grades.rows.items():
            line = found.record(key).line(GRADES)
            if row.get(SETTLE, "").casefold() == "keep" and line.versions:
                seen = line.versions.get(row.get(VERSION, ""), line.versions[line.latest])
                self.settle(found.record(key), keep_typed=True, only=seen.cells.get(SETTLE, ""))

    def start_afresh(self, course: Path | None) -> None:
        """Use another assignment's gradebook for this one, unless that would lose typed marks."""
        if any(record.has_decisions for record in self.ledger.records.values()):
            raise ValueError(
                f"{self.outputs.gradebook} holds typed marks for {self.ledger.assignment}; "
                "choose another --out"
            )
        self.news = [f"The marks of {self.ledger.assignment} are replaced; none was typed."]
        self.ledger = Ledger(self.master.name, revision=self.ledger.revision)
        self.grades.header = self.written.header = []
        self.work = self._read_work(course)

    def _read_work(self, course: Path | None) -> Work | None:
        """Once a course file has been named, every later command applies it."""
        folder = self.outputs.gradebook.resolve().parent
        if course:
            self.ledger.course = os.path.relpath(course.resolve(), folder)
        if not self.ledger.course:
            return None
        path = course or folder / self.ledger.course
        work = read_course(path).work.get(self.master.name)
        if work is None:
            raise ValueError(f"{path} has no [assignments.{self.master.name}]")
        return work

    def _take_in(self, sheet: Sheet) -> None:
        for (_, name), row in sheet.rows.items():
            record = self.ledger.record(row["student"])
            is_new = not record.lines
            line = record.line(name)
            if line.versions:
                marks = [*self.master.exercises, "score", "total", FINAL, "mark"]
                for text in merge(line, row, sheet, marks):
                    self.tell(record, f"{name}: {text}" if name else text)
                continue
            adopt(line, row, sheet)
            if name:
                record.finding.texts.setdefault(name, row.get("answer", ""))
            elif is_new:
                record.student = Student(row["student"], row.get("name") or row["student"])
                record.finding.status = row.get("status", "")
                record.finding.file = row.get("file", "")

    def find(self, student: str) -> Record:
        """By the gradebook's id, or by another that the roster had."""
        records, key = self.ledger.records, plain_id(student)
        found = (
            [records[key]]
            if key in records
            else [r for r in records.values() if key in r.student.ids]
        )
        if len(found) != 1:
            count = "more than one" if found else "no"
            raise ValueError(f"{self.outputs.gradebook} has {count} student {student!r}")
        return found[0]

    def tell(self, record: Record, text: str) -> None:
        self.news.append(f"{record.student}: {text}")

    def due_for(self, record: Record) -> Due:
        if not (self.work and self.work.due):
            return None
        return self.work.due, self.work.due_for(record.student) or self.work.due

    def views(self, record: Record) -> dict[str, View]:
        return views(self.master, record, self.work)

    def settle(self, record: Record, *, keep_typed: bool, only: str | None = None) -> None:
        """End a student's conflicts: confirm the typed values, or give those cells back.

        With ``only``, a conflict is ended only if that text names it: the person saw no others.
        """
        for name in self.views(record):
            for column, decision in list(record.line(name).decisions.items()):
                view = self.views(record)[name]
                doubts = view.doubts.get(column, [])
                if not doubts or (only is not None and any(d not in only for d in doubts)):
                    continue
                if keep_typed:
                    found = view.found.get(column, "")
                    view.line.decisions[column] = replace(
                        decision,
                        basis=view.basis,
                        found=found,
                        due=view.due,
                        rivals=[],
                        confirmed=True,
                    )
                else:
                    del view.line.decisions[column]
                what = f"{name} {column} {decision.value[:80]}".strip()
                self.tell(record, f"the typed {what} is {'kept' if keep_typed else 'removed'}.")

    def drop_deleted_rows(self, present: list[Record]) -> None:
        """Forget a student whose row was deleted, if nothing was typed and this run lacks them."""
        seen = max((_number(row.get(VERSION, "")) for row in self.grades.rows.values()), default=-1)
        staying = {plain_id(record.student.id) for record in present}
        for key, record in list(self.ledger.records.items()):
            was_there = any(_number(version) <= seen for version in record.line(GRADES).versions)
            ids = (key, *map(plain_id, record.former_ids))
            shown = any((student, GRADES) in self.grades.rows for student in ids)
            gone = was_there and not shown and key not in staying
            if gone and not record.has_decisions:
                score = self.views(record)[GRADES].cells["score"] or "none"
                self.tell(record, f"the deleted row (score {score}) is forgotten.")
                del self.ledger.records[key]

    def _pruned_views(self, record: Record) -> dict[str, View]:
        """An adopted cell that the grader has found too was not typed after all."""
        shown = self.views(record)
        untyped = [
            (view.line, column)
            for view in shown.values()
            for column, decision in view.line.decisions.items()
            if decision.adopted and same(decision.value, view.found.get(column, ""))
        ]
        for line, column in untyped:
            del line.decisions[column]
        return self.views(record) if untyped else shown

    def announce(self, record: Record, view: View) -> None:
        if not view.line.versions:
            return
        old, new = view.line.versions[view.line.latest], view.cells
        changed = [
            column
            for column in view.marks
            if (old.cells.get(column) or column == "score")
            and not same(old.cells.get(column, ""), new[column])
        ]
        if changed:
            moves = (f"{c} {old.cells.get(c) or 'none'} → {new[c] or 'none'}" for c in changed)
            why = " (a new submission)" if old.basis not in ("", view.basis) else ""
            self.tell(record, f"{new.get('question', '')} {', '.join(moves)}{why}.".strip())

    def _remember(self, line: Line, view: View) -> None:
        cells = {column: cell for column, cell in view.cells.items() if cell and column != "answer"}
        found = {column: view.found.get(column, "") for column in line.decisions}
        if (new := Version(cells, found, view.basis, view.due)) != line.versions.get(line.latest):
            line.versions[f"v{self.ledger.revision}"] = new

    def _write(self, sheet: Sheet, rows: list[View]) -> None:
        own = [column for column in sheet.header if column not in self.ledger.columns]
        typed = [column for view in rows for column in view.line.decisions]
        columns = list(dict.fromkeys([*sheet.columns, *own, *typed]))
        lines = [*(view.cells | {VERSION: view.line.latest} for view in rows), *sheet.loose]
        write_table(sheet.path, [columns, *([row.get(c, "") for c in columns] for row in lines)])

    def save_ledger(self, say: Callable[[str], None], known: Record | None = None) -> None:
        """Announce every change, and only then make it, so that an interruption hides none.

        The changes to ``known`` are those that a person has just made.
        """
        self.ledger.revision += 1
        self.ledger.columns = sorted({*self.ledger.columns, *self.grades.columns})
        self._rows = {name: [] for name in (GRADES, *self.master.questions)}
        for record in self.ledger.records.values():
            for name, view in self._pruned_views(record).items():
                if record is not known:
                    self.announce(record, view)
                self._remember(view.line, view)
                self._rows.setdefault(name, []).append(view)
        if self.news:
            say("\n  ".join(["Changes:", *self.news]))
            self.news = []
        self.ledger.save(self.outputs.ledger)

    def write_sheets(self) -> None:
        rows = self._rows
        self._write(self.written, [view for name in rows if name for view in rows[name]])
        self._write(self.grades, rows[GRADES])

    def save(self, say: Callable[[str], None]) -> None:
        """The ledger comes first: a CSV file that is then left behind is only an older copy."""
        self.save_ledger(say)
        self.write_sheets()


def _number(version: str) -> float:
    number = to_number(version.lstrip("vV"))
    return -1 if number is None else number


@contextlib.contextmanager
def opened(
    master: Master, outputs: Outputs, course: Path | None = None, *, may_begin: bool = False
) -> Iterator[Gradebook]:
    """The gradebook, held against other commands. Only grading ``may_begin`` one."""
    if not (may_begin or outputs.gradebook.is_file() or outputs.ledger.exists()):
        raise ValueError(f"{outputs.gradebook} does not exist; `labsupport grade` writes it")
    with locked(outputs, "writing", 60):
        book = Gradebook(master, outputs, course)
        if book.ledger.assignment != master.name:
            if not may_begin:
                other = book.ledger.assignment
                raise ValueError(
                    f"{outputs.gradebook} holds the marks of {other}, not {master.name}"
                )
            book.start_afresh(course)
        yield book
