"""How the rows of a table depend on one another: by group, by time, or by being repeated."""

import math
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from labsupport import _checks

Rows: TypeAlias = NDArray[np.intp]
_ISO_DATE = re.compile(r"[12]\d{3}-[01]\d\b")


def numbered(values: NDArray[Any]) -> Rows:
    """0, 1, 2, … for the distinct values, in the order in which they first appear."""
    if values.dtype == object:
        values = np.array([repr(value) for value in values])
    _, first, codes = np.unique(values, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def group_labels(groups: Any) -> NDArray[Any]:
    """One label a row, which may be a tuple of several."""
    if isinstance(groups, str):
        raise TypeError(f"groups must hold one label for each row, such as table[{groups!r}]")
    if isinstance(groups, list) and all(isinstance(label, tuple) for label in groups):
        groups = [repr(label) for label in groups]
    return _checks.labels(groups, "groups")


def units(groups: Any, n: int) -> Rows:
    """The number of each row's group. Without groups, each row is a group of its own."""
    if groups is None:
        return np.arange(n)
    labels = group_labels(groups)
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
    stamps = _stamps(times)
    _checks.same_length(X=range(n), times=stamps)
    if stamps.dtype.kind in "US":
        try:
            stamps = stamps.astype("datetime64")
        except ValueError as error:
            raise ValueError(
                f"times is text that could be read in more than one way ({error}): write dates "
                "as 2024-12-31, or convert them with pandas.to_datetime and a format"
            ) from None
        stamps = _stamps(stamps)  # empty text has become a missing date
    return np.unique(stamps, return_inverse=True)[1]


def _stamps(times: Any) -> NDArray[Any]:
    try:
        return _checks.labels(times, "times")
    except ValueError as error:
        raise ValueError(str(error).replace("label", "time")) from None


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
    coded = [kind]
    for codes in _coded_columns(X):
        coded.append(codes)
        if (kind := numbered(kind * n + codes)).max() == n - 1:
            return 0
    groups_with = np.bincount((np.unique(kind * n + unit) // n).astype(np.intp)).astype(float)
    if hasattr(X, "tocsr"):
        filled = np.bincount(X.nonzero()[1]) / n
        agreement = np.prod(1 - 2 * filled * (1 - filled)) * _agreement(numbered(X.data)) ** 2
        agreement *= _agreement(coded[0])
    else:
        agreement = _joint_agreement(coded)
    pairs = groups_with @ (groups_with - 1) / 2
    if len(groups_with) < 30 or pairs <= 20 * agreement * math.comb(len(y), 2):
        return 0
    return int(np.sum(groups_with - 1))


def _coded_columns(X: Any) -> Iterator[Rows]:
    if hasattr(X, "tocsr"):  # one random mixture of the columns tells the rows apart
        mixture = X @ np.random.default_rng(0).random(X.shape[1])
        yield numbered(np.where(np.isnan(mixture), np.arange(len(mixture)) + np.pi, mixture))
    else:
        yield from (numbered(cells) for _, cells in columns(X))


def _joint_agreement(coded: list[Rows]) -> float:
    """The chance that two rows agree in all columns, if those were independent.

    A column that follows from a coarse one, as a shop's town does from the shop, is left out.
    """
    n, kinds = np.int64(len(coded[0])), max(codes.max() for codes in coded) + 1
    everything = len(np.unique(coded, axis=1).T)
    if kinds > min(n / 5, 0.75 * everything):
        return math.prod(map(_agreement, coded))
    kind, agreement = np.zeros_like(coded[0]), 1.0
    for codes in sorted(coded, key=lambda codes: -codes.max()):
        finer = numbered(kind * n + codes)
        if finer.max() > kind.max() or kind.max() > n / 5:
            agreement *= _agreement(codes)
        kind = finer
    return agreement


def _agreement(codes: Rows) -> float:
    """The chance that two different rows have the same code."""
    counts, n = np.bincount(codes).astype(float), len(codes)
    return float(counts @ (counts - 1) / (n * (n - 1))) if n > 1 else 1.0


def present(cells: NDArray[Any]) -> NDArray[Any]:
    """The cells that are not missing, with text held as objects."""
    if cells.dtype.kind in "OU":
        return cells.astype(object)[[not _checks.is_missing(cell) for cell in cells]]
    return cells[~np.isnan(cells)] if cells.dtype.kind in "fmM" else cells


def calendar(X: Any) -> str | None:
    """What shows that the rows are in time order, if anything: dates that nearly always go one way.

    They need not always, since a table may start again for each shop.
    """
    if not hasattr(X, "columns"):
        return None
    found = {f"column {name!r}": cells for name, cells in columns(X)}
    if hasattr(X, "index"):
        found["the index"] = np.asarray(X.index)
    for name, cells in found.items():
        if cells.dtype.kind in "OU" and any(_ISO_DATE.match(str(cell)) for cell in cells[:20]):
            cells = present(cells).astype(str)  # such text sorts as its dates do
        elif cells.dtype.kind != "M":
            continue
        up, down = int(np.sum(cells[1:] > cells[:-1])), int(np.sum(cells[1:] < cells[:-1]))
        if max(up, down) >= 9 * max(min(up, down), 1):
            return name
    return None
