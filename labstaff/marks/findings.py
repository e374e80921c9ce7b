"""Enter the results of a run into the ledger. Students who are not in the run stay as they are."""

from dataclasses import asdict, replace
from pathlib import Path

from labstaff.assignments.master import Master
from labstaff.marks.ledger import GRADES, Finding, Ledger, Record
from labstaff.marks.views import LONGEST_CELL, same
from labstaff.running.grader import Result
from labstaff.submissions.answers import stored
from labstaff.submissions.roster import (
    Student,
    by_any_id,
    by_id,
    by_id_and_name,
    by_name,
    same_people,
)
from labstaff.submissions.times import read_time
from labstaff.tables import shown
from labsupport.coursework._numbers import plain_id

_OF_AN_UPLOAD = ("source", "upload", "time")
_OLD_TIME = "the roster has that of an earlier file"


def finding_of(master: Master, result: Result, records: Path) -> Finding:
    finding = Finding(
        result.status,
        result.submission,
        edition=master.edition,
        verdicts={name: asdict(verdict) for name, verdict in result.verdicts.items()},
        answers=result.answers,
        texts={q: stored(d, records).text[:LONGEST_CELL] for q, d in result.answers.items()},
        remarks=result.remarks,
        for_student=result.for_student,
        stranger=result.stranger,
    )
    if file := result.entry.file:
        finding.file, finding.source = str(file.name), file.source
        if label := file.label:
            finding.upload, finding.time, finding.late = label.upload, label.time, label.late
    for name, verdict in result.verdicts.items():
        exercise = master.exercises[name]
        if verdict.outcome == "passed":
            finding.points[name] = shown(exercise.task.points)
        else:
            finding.parts[name] = result.parts.get(name, [])
            finding.points[name] = shown(sum(exercise.parts[part] for part in finding.parts[name]))
    return finding


def _is_older(new: Finding, record: Record) -> bool:
    """Whether the platform's names say so, or this very upload has been replaced before."""
    old = record.finding
    if new.submission == old.submission:
        return False
    if new.upload and old.upload and new.upload != old.upload:
        return new.upload < old.upload
    first, second = read_time(new.time), read_time(old.time)
    if first and second and first != second:
        return first < second
    return any(
        new.submission == gone.submission
        and any(getattr(new, k) and getattr(new, k) == getattr(gone, k) for k in _OF_AN_UPLOAD)
        for gone in record.earlier
    )


def _set_time(new: Finding, record: Record, listed: str) -> None:
    """Work that is handed in again unchanged keeps its first time."""
    old = record.finding
    if not new.time and listed:
        others = (f for f in (old, *record.earlier) if f.submission not in ("", new.submission))
        new.time = _OLD_TIME if any(f.time == listed for f in others) else listed
    if new.submission == old.submission:
        new.late = old.late if old.upload or not new.upload else new.late
        new.time = old.time if read_time(old.time) or not new.time else new.time


def _replace(record: Record, new: Finding) -> None:
    old = record.finding
    for name, line in record.lines.items():  # decisions from format 1 learn what they are for
        if name == GRADES:
            basis = new.submission if old.file and not old.submission else ""
        elif name in new.answers and not old.answers.get(name):
            text = old.texts.get(name)
            basis = new.answers[name] if text is None or same(text, new.texts[name]) else "earlier"
        else:
            continue
        for decision in line.decisions.values():
            decision.basis = decision.basis or basis
    if old.file and (old.submission, old.points) != (new.submission, new.points):
        record.earlier.append(replace(old, texts={}, verdicts={}))
    record.finding = new


def enter(record: Record, new: Finding, listed: str, handed_in: str, *, force: bool) -> str:
    """Make a finding the student's latest, or say why it is not.

    ``listed`` is the time in the roster, and ``handed_in`` one that the staff gave.
    """
    old = record.finding
    if not new.file:
        record.finding = old if old.file else new
        return ""
    if not force and _is_older(new, record):
        return (
            f"{new.file} is older than the submission that counts ({old.file}); --replace uses it."
        )
    _set_time(new, record, listed)
    new.time = handed_in or new.time
    _replace(record, new)
    return ""


def records_for(ledger: Ledger, students: list[Student]) -> dict[Student, Record]:
    """A student keeps their record and its id when another export is used as the roster."""
    known = {record.student: record for record in ledger.records.values()}
    pairs = same_people(students, list(known), by_id, by_id_and_name, by_any_id)
    names = {name for other in known for name in by_name(other)}
    for student, other in pairs.items():
        if by_name(student) & names and by_name(other) and not by_name(student) & by_name(other):
            raise ValueError(
                f"the roster's {student} is the gradebook's {other}. If the roster has another "
                "kind of id, use the earlier one or choose another --out"
            )
    records = {}
    for student in students:
        record = known[pairs[student]] if student in pairs else ledger.record(student.id)
        old = record.student
        record.student = Student(
            student.id if plain_id(student.id) == plain_id(old.id) else old.id,
            old.name if student.name == student.id and student in pairs else student.name,
            old.aliases | student.aliases,
            student.participant or old.participant,
        )
        records[student] = record
    return records
