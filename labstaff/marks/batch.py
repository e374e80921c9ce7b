"""One run of the grader: match the files, grade them, and enter what was found."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from labstaff.assignments.master import Master
from labstaff.marks.findings import enter, finding_of, records_for
from labstaff.marks.gradebook import Gradebook, locked, opened
from labstaff.marks.ledger import Outputs
from labstaff.running.grader import Grader, Result
from labstaff.running.workers import Limits
from labstaff.submissions.files import open_files
from labstaff.submissions.matching import by_file, by_student
from labstaff.submissions.roster import read_roster


@dataclass(frozen=True)
class Batch:
    submissions: Path
    roster: Path | None
    secret: str
    handed_in: str
    replace: bool


def _enter_all(book: Gradebook, batch: Batch, results: list[Result]) -> None:
    records = records_for(book.ledger, [result.entry.student for result in results])
    book.drop_deleted_rows(list(records.values()))
    for result in results:
        student = result.entry.student
        finding = finding_of(book.master, result, book.outputs.records)
        record = records[student]
        if why := enter(record, finding, student.submitted, batch.handed_in, force=batch.replace):
            book.tell(record, why)
    listed = {id(record) for record in records.values()}
    absent = [r.student.id for r in book.ledger.records.values() if id(r) not in listed]
    if absent:
        more = f" and {len(absent) - 5} more" if len(absent) > 5 else ""
        book.news.append(f"Not in this run, so the row is kept: {', '.join(absent[:5])}{more}.")


@contextlib.contextmanager
def grade_batch(
    master: Master, batch: Batch, out: Path, course: Path | None, limits: Limits, jobs: int
) -> Iterator[tuple[Gradebook, list[Result]]]:
    """The gradebook with the new findings, still to be saved. People may mark in the meantime."""
    outputs = Outputs(out)
    students = read_roster(batch.roster) if batch.roster else []
    own = [*outputs.all(), *filter(None, [batch.roster, course])]
    with open_files(batch.submissions, own) as files, locked(outputs, "grading", 0):
        with opened(
            master, outputs, course, may_begin=True
        ) as book:  # complain before the long part
            known = [record.student for record in book.ledger.records.values()]
            students = students or (known if book.ledger.has_roster else [])
        if batch.secret and not students:
            raise ValueError("--secret needs --roster, to tell whose numbers are whose")
        if students:
            entries, unmatched = by_student(files, students, master, limits.file_size)
        else:
            entries, unmatched = by_file(files), []
        print(f"Limits: {limits}. This is not a sandbox.", file=sys.stderr)
        results = Grader(master, batch.secret, students, limits, outputs.records).grade(
            entries, jobs
        )
        with opened(master, outputs, course, may_begin=True) as book:
            book.ledger.has_roster, book.ledger.unmatched = bool(students), unmatched
            _enter_all(book, batch, results)
            yield book, results
