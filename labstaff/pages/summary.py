"""The state of the whole class, for the console and for the summary page."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from labstaff.marks.gradebook import Gradebook
from labstaff.marks.ledger import GRADES, Record
from labstaff.marks.views import SETTLE
from labstaff.tables import some, to_number
from labsupport.coursework.staff import plain_id

_MOST_NAMED = 5


@dataclass
class Missed:
    task: str
    count: int
    blank: int
    hints: list[str]


@dataclass
class Summary:
    headline: str
    graded: int
    missed: list[Missed]
    lists: dict[str, list[str]]

    def __str__(self) -> str:
        lines = [self.headline]
        lines += [
            f"  {m.task}: missed by {m.count} of {self.graded}" for m in self.missed if m.count
        ]
        return "\n".join(lines + as_lines(self.lists))


def as_lines(lists: dict[str, list[str]]) -> list[str]:
    return ["\n  ".join([f"{title}:", *items]) for title, items in lists.items() if items]


def _some(records: list[Record]) -> str:
    return some([record.student.id for record in records])


def _missed(task: str, records: list[Record]) -> Missed:
    verdicts = [r.finding.verdicts[task] for r in records if task in r.finding.verdicts]
    wrong = [v["hint"] for v in verdicts if v["outcome"] in ("failed", "unusable")]
    blank = sum(v["outcome"] == "blank" for v in verdicts)
    kinds = [re.sub(r"-?\d[\d.e+-]*", "#", hint) for hint in wrong]  # hints quote numbers
    common = [f"{n} × {wrong[kinds.index(k)]}" for k, n in Counter(kinds).most_common(3)]
    return Missed(task, len(wrong) + blank, blank, common)


def _warnings(book: Gradebook, records: list[Record]) -> list[str]:
    warnings, edition, holders = [], book.master.edition, defaultdict(list)
    if old := [r for r in records if r.finding.points and r.finding.edition not in ("", edition)]:
        warnings.append(f"Graded with earlier checks or points; grade them again: {_some(old)}.")
    for record in records:
        if record.finding.stranger:
            holders[plain_id(record.finding.stranger)].append(record)
    warnings += [
        f"{_some(group)} handed in the numbers of one id, {group[0].finding.stranger}."
        for group in holders.values()
        if len(group) > 1
    ]
    if work := book.work:
        ids = {alias for record in records for alias in record.student.ids}
        warnings += [
            f"The course file gives an extension to {who}, who is not in the gradebook."
            for who in work.extensions
            if plain_id(who) not in ids
        ]
        untimed = [
            r for r in records if r.finding.file and not (r.finding.time or r.finding.upload)
        ]
        if work.due and work.late.costs and untimed:
            warnings.append(
                f"No time is known, so counted as on time unless typed: {_some(untimed)}."
            )
    return warnings


def open_matters(book: Gradebook, remarks: Sequence[str] = ()) -> dict[str, list[str]]:
    """What a person should look at before the marks go out."""
    records = list(book.ledger.records.values())
    doubts = [(r.student, book.views(r)[GRADES].cells[SETTLE]) for r in records]
    conflicts = [f"{student}: {text}" for student, text in doubts if text]
    if conflicts:
        command = f"labsupport settle {book.master.name} {book.outputs.gradebook}"
        conflicts.append(f"Typed values count meanwhile. See `{command} --help`.")
    return {
        "Unmatched files": [line for line, *_ in book.ledger.unmatched],
        "Remarks": list(remarks),
        "Warnings": _warnings(book, records),
        "To settle": conflicts,
    }


def _remarks(records: list[Record]) -> list[str]:
    """When the roster has other ids than the handouts, every row would say so."""
    strangers = [record for record in records if record.listed and record.finding.stranger]
    many = len(strangers) > _MOST_NAMED
    lines = []
    for record in records:
        remarks = [r for r in record.finding.remarks if not (many and "not on the roster" in r)]
        if remarks and record.finding.status == "graded":
            lines.append(f"{record.student}: {' '.join(remarks)}")
    if many:
        lines.append(f"Graded on the numbers of ids that the roster lacks: {_some(strangers)}.")
    return lines


def summarize(book: Gradebook, reused: int = 0) -> Summary:
    master, records = book.master, list(book.ledger.records.values())
    rows = [book.views(record) for record in records]
    graded = sum(record.finding.status == "graded" for record in records)
    headline = f"{master.name}: {graded} of {len(records)} graded"
    if reused:
        headline += f" ({reused} unchanged since an earlier run)"
    if scores := [s for row in rows if (s := to_number(row[GRADES].cells["score"])) is not None]:
        most = sum(task.points for task in master.tasks)
        headline += f"; median score {statistics.median(scores):g} of {most:g}"
    if unmarked := sum(not view.cells["mark"] for row in rows for q, view in row.items() if q):
        headline += f"; written answers to mark: {unmarked}"
    failed = [r for r in records if r.finding.status not in ("graded", "missing", "")]
    lists = {
        "Not graded": [
            f"{r.student}: {r.finding.status}. {''.join(r.finding.remarks[:1])}" for r in failed
        ],
        "Missing students": [str(r.student) for r in records if r.finding.status == "missing"],
    }
    missed = sorted((_missed(task, records) for task in master.exercises), key=lambda m: -m.count)
    return Summary(f"{headline}.", graded, missed, lists | open_matters(book, _remarks(records)))
