"""The record behind a gradebook: what the grader found and what people decided, kept apart.

The two CSV files are views of it. Each row that they have ever shown is kept under its version,
so a typed cell can be told from one that is merely old, however stale the saved copy is.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from labstaff.submissions.labels import Label, label_of
from labstaff.submissions.roster import Student
from labsupport._files import write_file
from labsupport.coursework.staff import FORMAT, plain_id, require_format

Row = dict[str, str]
GRADES = ""  # the key of a student's line in the gradebook; the others are questions' names


@dataclass(frozen=True)
class Outputs:
    """The paths that go with ``--out grades.csv``."""

    gradebook: Path

    def beside(self, ending: str) -> Path:
        return self.gradebook.with_name(f"{self.gradebook.stem}-{ending}")

    def all(self) -> list[Path]:
        endings = ["written.csv", "written.html", "summary.html", "feedback", "records"]
        return [self.gradebook, *map(self.beside, endings)]

    @property
    def records(self) -> Path:
        return self.beside("records")

    @property
    def ledger(self) -> Path:
        return self.records / "written-by-grader.json"  # where format 1 looks, and so refuses it


@dataclass
class Finding:
    """What the grader made of one submission. An empty field is not known."""

    status: str = ""
    submission: str = ""
    file: str = ""
    sources: list[str] = field(default_factory=list)  # when each file or zip with it was saved
    upload: int = 0  # Canvas's number
    time: str = ""  # as the platform printed it
    time_is_fixed: bool = False  # by the staff, with --replace
    late: bool = False  # as Canvas says
    edition: str = ""  # of the checks
    points: Row = field(default_factory=dict)
    verdicts: dict[str, Row] = field(default_factory=dict)
    parts: dict[str, list[str]] = field(default_factory=dict)
    answers: Row = field(default_factory=dict)  # digests
    texts: Row = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    for_student: list[str] = field(default_factory=list)
    stranger: str = ""
    guessed: bool = False  # whose file it is
    overruled: bool = False  # --replace chose other work
    withdrawn: bool = False  # it was not this student's

    @property
    def label(self) -> Label | None:
        return label_of(PurePosixPath(self.file))

    @property
    def is_punctual(self) -> bool:
        """Whether Canvas vouches for it."""
        return bool(self.upload) and not self.late


@dataclass
class Decision:
    """A typed value, with the submission or answer and the grader's value that the person saw."""

    value: str
    basis: str = ""
    found: str = ""
    due: str = ""
    rivals: list[str] = field(default_factory=list)  # typed meanwhile in another copy
    confirmed: bool = False  # although it is out of range
    adopted: bool = False  # from a row that has no record, so perhaps not typed at all
    items: list[int] = field(default_factory=list)  # of the rubric


@dataclass
class Version:
    """A row as it was shown. ``found`` has the values that typed ones were hiding."""

    cells: Row
    found: Row
    basis: str
    due: str = ""
    merged: Row = field(default_factory=dict)  # edits to this version that have been taken in


@dataclass
class Line:
    decisions: dict[str, Decision] = field(default_factory=dict)
    versions: dict[str, Version] = field(default_factory=dict)  # oldest first

    @property
    def latest(self) -> str:
        return next(reversed(self.versions), "")


@dataclass
class Record:
    student: Student
    finding: Finding = field(default_factory=Finding)
    earlier: list[Finding] = field(default_factory=list)  # replaced, passed over or withdrawn
    lines: dict[str, Line] = field(default_factory=dict)
    listed: bool = False  # on a roster, and not merely named after a file
    former_ids: list[str] = field(default_factory=list)  # which older copies still show

    def line(self, name: str) -> Line:
        return self.lines.setdefault(name, Line())

    @property
    def has_decisions(self) -> bool:
        return any(line.decisions for line in self.lines.values())


@dataclass
class Ledger:
    assignment: str
    format: int = FORMAT
    revision: int = 0
    course: str = ""  # the course file, relative to the gradebook's folder
    columns: list[str] = field(default_factory=list)  # all that the grader has ever written
    unmatched: list[list[str]] = field(default_factory=list)  # description, path and checksum
    comments: dict[str, list[str]] = field(default_factory=dict)  # reusable ones, by question
    records: dict[str, Record] = field(default_factory=dict)

    def record(self, student: str) -> Record:
        """A student's record, which is begun if there is none."""
        key = plain_id(student)
        for record in () if key in self.records else self.records.values():
            if key in map(plain_id, record.former_ids):
                return record
        return self.records.setdefault(key, Record(Student(student, student)))

    def save(self, path: Path) -> None:
        def as_json(item: Any) -> Any:
            return sorted(item) if isinstance(item, frozenset) else vars(item)

        write_file(path, json.dumps(self, default=as_json))


def _record(data: dict[str, Any]) -> Record:
    lines = {
        name: Line(
            {column: Decision(**d) for column, d in line["decisions"].items()},
            {version: Version(**v) for version, v in line["versions"].items()},
        )
        for name, line in data["lines"].items()
    }
    student = Student(**data["student"] | {"aliases": frozenset(data["student"]["aliases"])})
    earlier = [Finding(**finding) for finding in data["earlier"]]
    finding = Finding(**data["finding"])
    return Record(student, finding, earlier, lines, data["listed"], data["former_ids"])


def read_ledger(path: Path) -> Ledger | dict[str, Any]:
    """A ledger, or the data of format 1."""
    damaged = ValueError(f"{path} is damaged; restore it, or delete it to go on from the CSV files")
    try:
        data = json.loads(path.read_bytes())
        version = data["format"]
    except (ValueError, TypeError, KeyError):
        raise damaged from None
    require_format(version, str(path))
    if version == 1:
        return dict(data)
    try:
        return Ledger(**data | {"records": {k: _record(r) for k, r in data["records"].items()}})
    except (TypeError, KeyError):
        raise damaged from None
