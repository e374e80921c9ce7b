"""Refuse a sample that would no longer be the same problem once it is stored as floats."""

from typing import Any

import numpy as np

from .. import _checks
from .._checks import Floats

WHOLE = 2.0**53  # floats hold every whole number up to here


def check_whole_numbers(X: Any, points: Floats, *, order_suffices: bool) -> None:
    """Refuse huge integers, such as times in nanoseconds, that ``points`` has rounded.

    Rounding keeps their order. If nothing else matters, it is harmless until two become equal.
    """
    if max(-points.min(), points.max()) < WHOLE:
        return
    parts = _checks.parts(np.array(X, dtype=object) if isinstance(X, list | tuple) else X, "X")
    columns = (column for part in parts for column in part.reshape(len(points), -1).T)
    for j, column in enumerate(columns):
        if column.dtype.kind == "f":
            continue
        first: dict[float, int] = {}
        for row in np.flatnonzero(np.abs(points[:, j]) >= WHOLE).tolist():
            given, stored = int(column[row]), float(points[row, j])
            if given != (first.setdefault(stored, given) if order_suffices else stored):
                raise ValueError(
                    f"{_checks.place('X', X, (row, j))}: {given} has too many digits for a 64-bit "
                    "float, and rounding it could change the answer; subtract an offset from the "
                    "column, or convert it to floats to accept the rounding"
                )


def check_remainders(x: Floats) -> None:
    """Refuse points just below 0 that become equal when 1 is added, as −10⁻²⁰ and 0 do."""
    if x.min() >= 0:
        return
    near = np.unique(x[(x > -0.5) & (x <= 0)])
    if (merged := np.flatnonzero(np.diff(near + 1) == 0)).size:
        low, high = near[merged[0] : merged[0] + 2]
        raise ValueError(
            f"X holds {low} and {high}, which rounding makes equal modulo 1; rescale X, or pass "
            "X % 1 to treat them as one point"
        )
