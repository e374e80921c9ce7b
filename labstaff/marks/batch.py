"""One run of the grader: match the files, grade them, and enter what was found."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from labstaff.assignments.master import Master
from labstaff.marks.arrivals import Arrival
from labstaff.marks.enrolment import enrol, known_as
from labstaff.marks.findings import enter, finding_of
from labstaff.marks.gradebook import Gradebook, locked, opened
from labstaff.marks.ledger import Outputs, Record
from labstaff.running.grader import Grader, Result
from labstaff.running.workers import Limits
from labstaff.submissions.entries import by_file
from labstaff.submissions.files import File, open_files
from labstaff.submissions.index import Index
from labstaff.submissions.matching import COULD_BE, by_student
from labstaff.submissions.notebook import Ungradable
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


def _refuse_another_worksheet(book: Gradebook, files: list[File], roster: list[Student]) -> None:
    """Moodle numbers the participants of each assignment afresh."""
    index = Index(roster, book.master.name)
    graded = [r.finding for r in book.ledger.records.values() if r.finding.status == "graded"]
    labels = [*(file.label for file in files), *(f.label for f in graded if not f.guessed)]
    for label in dict.fromkeys(x for x in labels if x and x.platform == "moodle"):
        numbers = {student.participant for student in index.named(label.who)}
        if numbers and not numbers & {"", label.number}:
            raise ValueError(
                f"--roster is an old worksheet, or another assignment's: {label.who} is "
                f"participant {min(numbers)} in it, but {label.number} in the download"
            )


def _note_unmatched(book: Gradebook, source: Path, files: list[File], lines: list[str]) -> None:
    """A file stays on the list until a run has it again, under any name, or its folder lacks it."""
    sums = {str(file.name): "" for file in files}
    for file in files if lines or book.ledger.unmatched else ():
        with contextlib.suppress(Ungradable):
            sums[str(file.name)] = str(file.checksum()) if file.is_notebook else ""
    here, present = str(source.resolve()), set(sums.values()) - {""}
    book.ledger.unmatched = [
        [line, path, checksum]
        for line, path, checksum in book.ledger.unmatched
        if path != here and checksum not in present and (checksum or line not in sums)
    ] + [[line, here, sums.get(line.partition(COULD_BE)[0], "")] for line in lines]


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
        arrival = Arrival(student, book.due_for(record), batch.handed_in, batch.replace)
        if news := enter(record, finding, arrival):
            book.tell(record, news)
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
    """The students, those of earlier rosters who have left, and those with a file to their name.

    Students keep the ids of earlier rosters, unless this one gives them to somebody.
    """
    listed = [record for record in book.ledger.records.values() if record.listed]
    students = roster or [record.student for record in listed]
    records = known_as(book, students)
    staying = {record.student for record in records.values()}
    in_use = {alias for student in students for alias in student.ids}
    known = {
        s: replace(s, aliases=s.aliases | (r.student.aliases - in_use))
        for s, r in records.items()
        if r.listed
    }
    taken = {known[s] for s in known if records[s].finding.file and not records[s].finding.guessed}
    departed = [r.student for r in listed if r.student not in staying]
    return [known.get(student, student) for student in students], departed, taken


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
            _refuse_another_worksheet(book, files, roster)
            students, departed, taken = _class_of(book, roster)
        withdrawn = {f.file for r in book.ledger.records.values() for f in r.earlier if f.withdrawn}
        if batch.secret and not students:
            raise ValueError("--secret needs --roster, to tell whose numbers are whose")
        everyone = students + departed
        if students:
            entries, unmatched = by_student(
                files, everyone, master, limits.file_size, taken, withdrawn
            )
            entries = entries[: len(students)] + [e for e in entries[len(students) :] if e.file]
        else:
            entries, unmatched = by_file(files), []
        print(f"Limits: {limits}. This is not a sandbox.", file=sys.stderr)
        grader = Grader(master, batch.secret, everyone, limits, outputs.records)
        results = grader.grade(entries, jobs)
        with opened(master, outputs, course, may_begin=True) as book:
            _note_unmatched(book, batch.submissions, files, unmatched)
            _enter_all(book, batch, results, listed=bool(students))
            yield book, results
