"""Enter the results of a run into the ledger. Students who are not in the run stay as they are."""

from dataclasses import asdict, replace
from pathlib import Path, PurePosixPath

from labstaff.assignments.master import Master
from labstaff.marks.ledger import GRADES, Finding, Record
from labstaff.marks.views import LONGEST_CELL, NOTHING, garbles
from labstaff.running.grader import Result
from labstaff.submissions.answers import stored
from labstaff.submissions.labels import label_of
from labstaff.submissions.times import read_time
from labstaff.tables import shown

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
        guessed=result.entry.guessed,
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


def _time(new: Finding, record: Record, listed: str, handed_in: str) -> str:
    """A platform's word on its own files comes first, then the staff's, then the roster's."""
    label = label_of(PurePosixPath(new.file))
    others = (
        f for f in (record.finding, *record.earlier) if f.submission not in ("", new.submission)
    )
    if listed and any(f.time == listed for f in others):
        listed = "" if handed_in else _OLD_TIME
    if label and label.platform == "canvas" and not label.late:
        return listed
    return new.time or (listed if label else "") or handed_in or listed


def _carry_over(new: Finding, old: Finding) -> None:
    """Work that comes again unchanged keeps its first time, and the name that feedback needs."""
    times = [time for time in (old.time, new.time) if read_time(time)]
    new.time = min(times, key=lambda time: read_time(time) or 0) if times else new.time or old.time
    if old.upload or not new.upload:
        new.late = old.late
    is_labelled = [bool(label_of(PurePosixPath(finding.file))) for finding in (old, new)]
    if old.upload > new.upload or is_labelled == [True, False]:
        new.file, new.upload = old.file, old.upload


def _replace(record: Record, new: Finding) -> None:
    old = record.finding
    for name, line in record.lines.items():  # decisions from format 1 learn what they are for
        if name == GRADES and not old.submission:
            basis = new.submission if old.file else NOTHING * (old.status == "missing")
        elif name in new.answers and not old.answers.get(name):
            text = old.texts.get(name)
            is_same = text is not None and garbles(text, new.texts[name])
            basis = new.answers[name] if is_same else "earlier"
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
    new.time = _time(new, record, listed, handed_in)
    if not force and _is_older(new, record):
        return (
            f"{new.file} is older than the submission that counts ({old.file}); --replace uses it."
        )
    if not force and new.submission == old.submission:
        _carry_over(new, old)
    _replace(record, new)
    return ""


def withdraw(record: Record) -> None:
    """Take a submission off a row. Typed marks stay, and are questioned."""
    _replace(record, Finding("missing", remarks=["The staff have withdrawn this student's file."]))
