"""How the rows of a table depend on one another: by group, by time, or by being repeated."""

import math
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from labsupport import _checks

Rows: TypeAlias = NDArray[np.intp]


def numbered(values: NDArray[Any]) -> Rows:
    """0, 1, 2, … for the distinct values, in the order in which they first appear."""
    if values.dtype == object:
        values = np.array([repr(value) for value in values])
    _, first, codes = np.unique(values, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def units(groups: Any, n: int) -> Rows:
    """The number of each row's group. Without groups, each row is a group of its own."""
    if groups is None:
        return np.arange(n)
    if isinstance(groups, str):
        raise TypeError(f"groups must hold one label for each row, such as table[{groups!r}]")
    labels = _checks.labels(groups, "groups")
    _checks.same_length(X=range(n), groups=labels)
    return numbered(labels)


def moments(times: Any, n: int) -> Rows | None:
    """The place of each row's time among the distinct times."""
    if times is None:
        return None
    if np.ndim(times) == 0:
        raise TypeError(
            "times must hold a date or a number for each row; if the rows are in time order, "
            "pass range(len(y))"
        )
    stamps = _checks.labels(times, "times")
    _checks.same_length(X=range(n), times=stamps)
    if stamps.dtype.kind in "US":
        try:
            stamps = stamps.astype("datetime64")
        except ValueError as error:
            raise ValueError(
                f"times is text that could be read in more than one way ({error}): write dates "
                "as 2024-12-31, or convert them with pandas.to_datetime and a format"
            ) from None
        stamps = _checks.labels(stamps, "times")  # empty text has become a missing date
    return np.unique(stamps, return_inverse=True)[1]


def columns(X: Any) -> Iterator[tuple[Any, NDArray[Any]]]:
    """The name and the cells of each column of a dense table."""
    if hasattr(X, "columns"):
        for j, name in enumerate(X.columns):
            yield name, np.asarray(X.iloc[:, j] if hasattr(X, "iloc") else X[:, j])
    else:
        yield from enumerate(X.reshape(len(X), -1).T)


def repeats(X: Any, y: NDArray[Any], unit: Rows) -> int:
    """How many rows copy a row of another group, target included, if chance cannot explain it.

    Independent rows also coincide when their columns take few values. So the pairs of equal rows
    must be twenty times as many as independent columns would give, among at least 30 kinds.
    """
    kind, n = numbered(y), np.int64(len(y))  # in a browser, plain integers have 32 bits
    agreement = _agreement(kind)
    if hasattr(X, "tocsr"):
        fingerprint = X @ np.random.default_rng(0).random(X.shape[1])
        kind = numbered(kind * n + numbered(fingerprint))
        filled = np.bincount(X.nonzero()[1]) / len(y)
        agreement *= np.prod(1 - 2 * filled * (1 - filled)) * _agreement(numbered(X.data)) ** 2
    else:
        for _, cells in columns(X):
            codes = numbered(cells)
            kind, agreement = numbered(kind * n + codes), agreement * _agreement(codes)
            if kind.max() == len(y) - 1:
                return 0
    groups_with = np.bincount((np.unique(kind * n + unit) // n).astype(np.intp)).astype(float)
    pairs = groups_with @ (groups_with - 1) / 2
    if len(groups_with) < 30 or pairs <= 20 * agreement * math.comb(len(y), 2):
        return 0
    return int(np.sum(groups_with - 1))


def _agreement(codes: Rows) -> float:
    """The chance that two different rows have the same code."""
    counts, n = np.bincount(codes).astype(float), len(codes)
    return float(counts @ (counts - 1) / (n * (n - 1))) if n > 1 else 1.0


def calendar(X: Any) -> str | None:
    """What shows that the rows are in time order, if anything: dates that only ever go one way."""
    if not hasattr(X, "columns") or len(X) < 10:
        return None
    found = {f"column {name!r}": cells for name, cells in columns(X)}
    if hasattr(X, "index"):
        found["the index"] = np.asarray(X.index)
    for name, cells in found.items():
        dated = cells.dtype.kind == "M" or (
            cells.dtype == object and all(hasattr(cell, "year") for cell in cells)
        )
        if dated and cells[0] != cells[-1]:
            later, earlier = cells[1:], cells[:-1]
            if np.all(later >= earlier) or np.all(later <= earlier):
                return name
    return None
