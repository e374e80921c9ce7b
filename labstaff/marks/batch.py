"""One run of the grader: match the files, grade them, and enter what was found."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from labstaff.assignments.master import Master
from labstaff.marks.enrolment import enrol, known_as
from labstaff.marks.findings import enter, finding_of
from labstaff.marks.gradebook import Gradebook, locked, opened
from labstaff.marks.ledger import Outputs, Record
from labstaff.running.grader import Grader, Result
from labstaff.running.workers import Limits
from labstaff.submissions.entries import by_file
from labstaff.submissions.files import open_files
from labstaff.submissions.matching import by_student
from labstaff.submissions.roster import Student, read_roster
from labstaff.tables import some


@dataclass(frozen=True)
class Batch:
    submissions: Path
    roster: Path | None
    secret: str
    handed_in: str
    replace: bool


def _refuse_another_secret(records: dict[Student, Record], results: list[Result]) -> None:
    for result in results:
        old = records[result.entry.student].finding
        was_graded = old.status == "graded" and old.submission in ("", result.submission)
        if result.status == "wrong-secret" and was_graded and not any(r.verdicts for r in results):
            raise ValueError(
                f"--secret does not fit {old.file}, which was graded before. Is it mistyped? "
                "Nothing has been changed"
            )


def _enter_all(book: Gradebook, batch: Batch, results: list[Result], *, listed: bool) -> None:
    records = enrol(book, [result.entry.student for result in results], listed=listed)
    _refuse_another_secret(records, results)
    book.drop_deleted_rows(list(records.values()))
    arrived = {}
    for result in results:
        student = result.entry.student
        finding, record = finding_of(book.master, result, book.outputs.records), records[student]
        if finding.submission not in ("", record.finding.submission):
            arrived[finding.submission] = student
        if why := enter(record, finding, student.submitted, batch.handed_in, force=batch.replace):
            book.tell(record, why)
    for result in results:
        record = records[result.entry.student]
        if not result.entry.file and (other := arrived.get(record.finding.submission)):
            text = f"{record.finding.file} is the same work as the new file of {other}."
            book.tell(record, f"{text} If it was misnamed, use `settle --withdraw`.")
    present = {id(record) for record in records.values()}
    if absent := [r.student.id for r in book.ledger.records.values() if id(r) not in present]:
        book.news.append(f"Not in this run, so the row is kept: {some(absent)}.")


def _class_of(
    book: Gradebook, roster: list[Student]
) -> tuple[list[Student], list[Student], set[Student]]:
    """The students, those of earlier rosters who have left, and those with a file to their name."""
    listed = [record for record in book.ledger.records.values() if record.listed]
    students = roster or [record.student for record in listed]
    records = known_as(book, students)
    staying = {record.student for record in records.values()}
    taken = {s for s, r in records.items() if r.listed and r.finding.file and not r.finding.guessed}
    return students, [r.student for r in listed if r.student not in staying], taken


@contextlib.contextmanager
def grade_batch(
    master: Master, batch: Batch, out: Path, course: Path | None, limits: Limits, jobs: int
) -> Iterator[tuple[Gradebook, list[Result]]]:
    """The gradebook with the new findings, still to be saved. People may mark in the meantime."""
    outputs = Outputs(out)
    roster = read_roster(batch.roster) if batch.roster else []
    own = [*outputs.all(), *filter(None, [batch.roster, course])]
    with open_files(batch.submissions, own) as files, locked(outputs, "grading", 0):
        with opened(master, outputs, course, may_begin=True) as book:  # complains early
            students, departed, taken = _class_of(book, roster)
        if batch.secret and not students:
            raise ValueError("--secret needs --roster, to tell whose numbers are whose")
        everyone = students + departed
        if students:
            entries, unmatched = by_student(files, everyone, master, limits.file_size, taken)
            entries = entries[: len(students)] + [e for e in entries[len(students) :] if e.file]
        else:
            entries, unmatched = by_file(files), []
        print(f"Limits: {limits}. This is not a sandbox.", file=sys.stderr)
        grader = Grader(master, batch.secret, everyone, limits, outputs.records)
        results = grader.grade(entries, jobs)
        with opened(master, outputs, course, may_begin=True) as book:
            earlier = book.ledger.unmatched if len(files) == 1 else []
            book.ledger.unmatched = list(dict.fromkeys(earlier + unmatched))
            _enter_all(book, batch, results, listed=bool(students))
            yield book, results
