"""The course file: weights, due dates, extensions and the rule for late work."""

import math
import tomllib
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from labstaff.submissions.roster import Student
from labstaff.tables import read_text
from labsupport.coursework.staff import plain_id

FORMAT = 1


@dataclass(frozen=True)
class LateRule:
    """Each day begun costs a share of the assignment's points; after ``max_days``, all of them."""

    percent_per_day: float = 0
    grace_minutes: float = 0
    max_days: float = math.inf

    @property
    def costs(self) -> bool:
        return self.percent_per_day > 0 or self.max_days < math.inf

    def days(self, handed_in: datetime, due: datetime) -> int:
        """Seconds do not count: work is on time until the last minute is over."""
        delay = handed_in.replace(second=0, microsecond=0) - due
        on_time = delay.total_seconds() <= 60 * self.grace_minutes
        return 0 if on_time else math.ceil(delay / timedelta(days=1))

    def share(self, days: float) -> float:
        return 1 if days > self.max_days else min(1, self.percent_per_day * days / 100)


@dataclass(frozen=True)
class Work:
    """One piece of the term's work. With ``out_of``, its gradebook is a plain list of marks."""

    gradebook: Path
    weight: float
    late: LateRule
    due: datetime | None = None
    extensions: dict[str, datetime] = field(default_factory=dict)
    out_of: float | None = None

    def due_for(self, student: Student) -> datetime | None:
        """An extension that the class's due date has overtaken no longer applies."""
        own = [when for who, when in self.extensions.items() if plain_id(who) in student.ids]
        return max([self.due, *own]) if self.due else None


@dataclass(frozen=True)
class Course:
    work: dict[str, Work]
    missing_is_zero: bool


def _table(value: Any, where: str, keys: set[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{where} must be a table, under a line such as [{where}]")
    if keys and (unknown := set(value) - keys):
        raise ValueError(f"{where} has no setting {min(unknown)!r}; use {', '.join(sorted(keys))}")
    return value


def _number(value: Any, where: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < math.inf:
        raise ValueError(f"{where} must be a number, 0 or more, without quotes")
    return value


def _moment(value: Any, where: str) -> datetime:
    if isinstance(value, dict):
        raise ValueError(f"{where}: put quotes round an id that contains a dot")
    if not isinstance(value, date) or getattr(value, "tzinfo", None):
        raise ValueError(
            f"{where} must be written like 2027-03-01 or 2027-03-01 17:00:00, without quotes or a "
            "time zone"
        )
    return value if isinstance(value, datetime) else datetime.combine(value, time(23, 59))


def _work(name: str, value: Any, folder: Path, late: LateRule) -> Work:
    where = f"assignments.{name}"
    given = _table(value, where, {"gradebook", "weight", "due", "extensions", "out_of"})
    if not isinstance(given.get("gradebook"), str):
        raise ValueError(f'{where} needs a line such as gradebook = "{name}.csv"')
    extensions = _table(given.get("extensions", {}), f"{where}.extensions")
    if extensions and "due" not in given:
        raise ValueError(f"{where} has extensions but no due date")
    if "out_of" in given and ("due" in given or not given["out_of"]):
        raise ValueError(f"{where}: out_of must be above 0, and such marks take no due date")
    return Work(
        folder / given["gradebook"],
        _number(given.get("weight"), f"{where}.weight"),
        late,
        _moment(given["due"], f"{where}.due") if "due" in given else None,
        {who: _moment(when, f"{where}.extensions.{who}") for who, when in extensions.items()},
        _number(given["out_of"], f"{where}.out_of") if "out_of" in given else None,
    )


def read_course(path: Path) -> Course:
    if not path.is_file():
        raise ValueError(f"the course file {path} does not exist; name it with --course")
    text = read_text(path)
    try:
        data = tomllib.loads(text)
        if data.get("format", FORMAT) != FORMAT:
            raise ValueError(f"its format is {data['format']!r}; install a newer labsupport")
        _table(data, "the course", {"format", "late", "assignments", "missing_is_zero"})
        rule = _table(data.get("late", {}), "late", set(vars(LateRule())))
        late = LateRule(**{key: _number(value, f"late.{key}") for key, value in rule.items()})
        if not isinstance(zero := data.get("missing_is_zero", False), bool):
            raise ValueError("missing_is_zero must be true or false, without quotes")
        listed = _table(data.get("assignments"), "assignments.hw1")
        return Course({n: _work(n, v, path.parent, late) for n, v in listed.items()}, zero)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
