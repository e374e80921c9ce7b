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
Due = tuple[datetime, datetime] | None  # for the class, and for the student


@dataclass(frozen=True)
class Arrival:
    """What is known beside the file: its student in today's roster, and the staff's word."""

    student: Student
    due: Due
    handed_in: str
    force: bool


def is_same_work(new: Finding, old: Finding) -> bool:
    """Format 1 recorded only the file's name."""
    return new.submission == old.submission if old.submission else new.file == old.file


def time_of(new: Finding, record: Record, arrival: Arrival) -> str:
    """A platform's word on its own files comes first, then the staff's, then the roster's."""
    old, listed = record.finding, arrival.student.submitted
    others = (f for f in (old, *record.earlier) if f.submission not in ("", new.submission))
    if listed and any(f.time == listed for f in others):
        listed = "" if arrival.handed_in else _OLD_TIME
    if arrival.student.participant and not new.label and is_same_work(new, old):
        listed = "" if old.time else listed  # a worksheet's time is that of the upload
    if new.is_punctual:
        return listed
    return new.time or (listed if new.label else "") or arrival.handed_in or listed


def carry_over(new: Finding, old: Finding, arrival: Arrival) -> None:
    """Work that comes again unchanged is no later than it was. Feedback needs the upload's name."""
    new.sources = sorted({*old.sources, *new.sources})
    if old.time_is_fixed or (not old.time and new.time == arrival.handed_in):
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


def _period(finding: Finding, due: Due) -> tuple[datetime, datetime]:
    """The earliest and latest that it can have come. Canvas may not know of an extension."""
    if time := read_time(finding.time):
        return time, time
    if due and finding.upload:
        return (due[0], datetime.max) if finding.late else (datetime.min, due[1])
    return datetime.min, datetime.max


def is_older(new: Finding, old: Finding, due: Due) -> bool:
    if new.upload and old.upload and new.upload != old.upload:
        return new.upload < old.upload
    return _period(new, due)[1] < _period(old, due)[0]


def ranks_below(new: Finding, old: Finding, due: Due) -> str:
    """As within one run, a notebook for this assignment comes first, and then the latest."""
    first, second = _UNFIT.get(new.status, 0), _UNFIT.get(old.status, 0)
    if first != second:
        return "is no notebook for this assignment, unlike" if first > second else ""
    if old.guessed and not new.guessed:
        return ""
    return "is older than" if is_older(new, old, due) else ""


def _way(finding: Finding) -> tuple[str, bool]:
    return finding.label.platform if finding.label else "", bool(read_time(finding.time))


def is_unordered(new: Finding, old: Finding, due: Due) -> bool:
    """Whether they came by different ways, and nothing says which came last."""
    return _way(new) != _way(old) and not (is_older(old, new, due) or is_older(new, old, due))


def is_repeat(new: Finding, gone: Finding, current: Finding) -> bool:
    """Whether this is an arrival that was set aside, and not the same work handed in anew."""
    if not is_same_work(new, gone):
        return False
    if gone.withdrawn:
        return new.file == gone.file
    if new.upload and gone.upload:
        return new.upload == gone.upload
    if read_time(new.time) and read_time(gone.time):
        return read_time(new.time) == read_time(gone.time)
    if is_older(current, new, None):
        return False
    return gone.overruled or new.sources[0] in gone.sources or _way(new) != _way(current)


def is_from_another_account(new: Finding, old: Finding) -> bool:
    first, second = new.label, old.label
    if old.guessed or old.status in _UNFIT or not (first and second):
        return False
    return first.platform == second.platform and len({first.number, second.number} - {""}) == 2
