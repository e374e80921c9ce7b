"""Partial credit: an answer that fails as a whole earns the parts whose own checks it passes."""

from collections.abc import Iterable, Mapping
from typing import Any

from labstaff.assignments.master import part_check
from labsupport.coursework.staff import Key, Task, judge


def parts_earned(
    task: Task,
    parts: Iterable[str],
    value: Any,
    hidden: str,
    numbers: Mapping[str, Any],
    seed: int,
    key: Key,
) -> list[str]:
    """Those of ``parts`` that ``value`` gets right."""
    return [
        part
        for part in parts
        if judge(task, value, [hidden], numbers, seed, key, part_check(task.name, part)).outcome
        == "passed"
    ]
