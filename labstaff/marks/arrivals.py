"""Across runs: which of a student's files counts, and when its work was handed in.

The same work may arrive several times and by several ways. ``--replace`` overrules all this.
"""

from dataclasses import dataclass
from datetime import datetime

from labstaff.marks.ledger import Finding, Record
from labstaff.submissions.roster import Student
from labstaff.submissions.times import read_time

_OLD_TIME = "the roster has that of an earlier file"
_UNFIT = {"not-a-notebook": 2, "wrong-assignment": 1}


@dataclass(frozen=True)
class Arrival:
    """What is known beside the file: its student in today's roster, and the staff's word."""

    student: Student
    due: datetime | None
    handed_in: str
    force: bool


def time_of(new: Finding, record: Record, arrival: Arrival) -> str:
    """A platform's word on its own files comes first, then the staff's, then the roster's."""
    old, listed = record.finding, arrival.student.submitted
    others = (f for f in (old, *record.earlier) if f.submission not in ("", new.submission))
    if listed and any(f.time == listed for f in others):
        listed = "" if arrival.handed_in else _OLD_TIME
    if arrival.student.participant and not new.label and new.submission == old.submission:
        listed = "" if old.time else listed  # a worksheet's time is that of the upload
    if new.is_punctual:
        return listed
    return new.time or (listed if new.label else "") or arrival.handed_in or listed


def carry_over(new: Finding, old: Finding, arrival: Arrival) -> None:
    """Work that comes again unchanged is no later than it was. Feedback needs the upload's name."""
    is_on_time = not (old.time or old.late)
    if old.time_is_fixed or (is_on_time and new.time == arrival.handed_in):
        new.time, new.time_is_fixed = old.time, old.time_is_fixed
    elif new.is_punctual and not old.is_punctual:
        pass  # Canvas's word stands
    elif times := [time for time in (old.time, new.time) if read_time(time)]:
        new.time = min(times, key=lambda time: read_time(time) or 0)
    else:
        new.time = new.time or old.time
    if old.upload or not new.upload:
        new.late = old.late and not new.is_punctual
    if old.upload > new.upload or (old.label and not new.label):
        new.file, new.upload = old.file, old.upload


def _period(finding: Finding, due: datetime | None) -> tuple[datetime, datetime]:
    """The earliest and latest that it can have come. Canvas says only which side of ``due``."""
    if time := read_time(finding.time):
        return time, time
    if due and finding.upload:
        return (due, datetime.max) if finding.late else (datetime.min, due)
    return datetime.min, datetime.max


def is_older(new: Finding, old: Finding, due: datetime | None) -> bool:
    if new.upload and old.upload and new.upload != old.upload:
        return new.upload < old.upload
    return _period(new, due)[1] < _period(old, due)[0]


def ranks_below(new: Finding, old: Finding, due: datetime | None) -> str:
    """As within one run, a notebook for this assignment comes first, and then the latest."""
    first, second = _UNFIT.get(new.status, 0), _UNFIT.get(old.status, 0)
    if first != second:
        return "is no notebook for this assignment, unlike" if first > second else ""
    return "is older than" if is_older(new, old, due) else ""


def _way(finding: Finding) -> tuple[str, bool]:
    return finding.label.platform if finding.label else "", bool(read_time(finding.time))


def is_unordered(new: Finding, old: Finding, due: datetime | None) -> bool:
    """Whether they came by different ways, and nothing says which came last."""
    return _way(new)[0] != _way(old)[0] and not (is_older(old, new, due) or is_older(new, old, due))


def is_repeat(new: Finding, gone: Finding, current: Finding) -> bool:
    """Whether this is an arrival that was set aside, and not the same work handed in anew."""
    if new.submission != gone.submission:
        return False
    if gone.withdrawn:
        return new.file == gone.file
    if new.upload and gone.upload:
        return new.upload == gone.upload
    if read_time(new.time) and read_time(gone.time):
        return read_time(new.time) == read_time(gone.time)
    return new.source == gone.source or _way(new) != _way(current)


def is_from_another_account(new: Finding, old: Finding) -> bool:
    if old.guessed or not (new.label and old.label) or new.label.platform != old.label.platform:
        return False
    return len({new.label.number, old.label.number} - {""}) == 2
