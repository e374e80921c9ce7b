"""What in a table would mislead a model or a check, found before anything is fitted."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labsupport import _checks
from labsupport._refit import as_rows
from labsupport.diagnostics import _rows
from labsupport.diagnostics._report import Finding, count_of, wrapped

_DATE = re.compile(
    r"\s*(\d{4}-\d\d|\d{1,4}([-/.])\d\d?\2\d{1,4}|\d\d?[ -][a-z]{3,9}[ -]\d\d+)\b", re.I
)
_NUMBER = re.compile(r"\s*[-+−]?[$€£]?\s?\.?\d[\d,. ]*([eE][-+]?\d+)?\s?[%$€£]?\s*")

_ADVICE = {
    "dates": "Dates in {}. Make numbers of them, or leave them out: encoded as categories, a new "
    "date means nothing to the model. To predict later dates, also pass them as times=.",
    "numbers": "Numbers stored as text in {}. Convert them, unless they are codes.",
    "names": "A different text in many rows of {}. If it names a subject, it belongs in groups, "
    "and not in X.",
    "counter": "A running count in {}. It can tell a model where a row stands in the file.",
    "constant": "The same value in every row of {}.",
    "infinite": "Infinite values in {}.",
    "missing": "Missing values in {}.",
}


@dataclass(frozen=True, repr=False)
class Inspection(Finding):
    """The size of a table, and what needs attention in it.

    Attributes
    ----------
    n, n_columns, n_groups
        The numbers of rows, columns and groups; the last is None if there are no groups.
    warnings
        One sentence or two for each kind of trouble.
    """

    n: int
    n_columns: int
    n_groups: int | None
    warnings: tuple[str, ...]

    @property
    def _opening(self) -> str:
        groups = f", in {count_of(self.n_groups, 'group')}" if self.n_groups else ""
        clean = " Nothing was found to mend, though no program can see every leak."
        size = f"{count_of(self.n, 'row')} of {count_of(self.n_columns, 'column')}{groups}."
        return size + clean * (not self.warnings)

    @property
    def sentence(self) -> str:
        """The findings, in words."""
        return " ".join([self._opening, *self.warnings])

    def __repr__(self) -> str:
        notes = [
            wrapped(text, initial_indent="- ", subsequent_indent="  ") for text in self.warnings
        ]
        return "\n".join([wrapped(self._opening), *notes])


def inspect_table(X: Any, y: Any = None, *, groups: Any = None, times: Any = None) -> Inspection:
    """Look for dates and numbers stored as text, identifiers, gaps, repeats and time order.

    No column is set against the target, so looking does not spend the test rows.

    Parameters
    ----------
    X, y
        A table, and its targets if there are any yet.
    groups, times
        What you already know of the rows. Repeats within a group are then expected, and so is a
        likeness between neighbours.

    Returns
    -------
    Inspection
        It prints a line for each kind of trouble, with the columns that have it.

    Examples
    --------
    >>> inspect_table([["1,5", 7], ["2,0", 7], ["3,5", 7]])
    3 rows of 2 columns.
    - Numbers stored as text in column 0. Convert them, unless
      they are codes.
    - The same value in every row of column 1.
    """
    X = as_rows(X, "X")
    n = X.shape[0]
    if n == 0:
        raise ValueError("X has no rows")
    units, moments = _rows.units(groups, n), _rows.moments(times, n)
    targets = np.zeros(n) if y is None else np.ravel(np.asarray(y))
    _checks.same_length(X=range(n), y=targets)

    found = defaultdict(list)
    for name, cells in () if hasattr(X, "tocsr") else _rows.columns(X):
        present = _rows.present(cells)
        if lacking := n - len(present):
            found["missing"].append(f"{name!r} ({lacking:,})")
        if trouble := _trouble(present, n):
            found[trouble].append(repr(name))
    warnings = [text.format(_listed(found[key])) for key, text in _ADVICE.items() if key in found]

    if y is not None:
        warnings += _about_targets(targets, units, ordered=moments is not None)
    if repeated := _rows.repeats(X, targets, units):
        warnings.append(
            f"Copies of other rows: {repeated:,}. If they record the same case, drop them or "
            "put them in one group with groups=."
        )
    if moments is None and (where := _rows.calendar(X)):
        warnings.append(f"The rows are in time order, by {where}. Pass times=.")
    count = None if groups is None else int(units.max()) + 1
    return Inspection(n, int(np.prod(X.shape[1:])), count, tuple(warnings))


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - 8:,} more" * (len(names) > 8)
    return f"column{'s' * (len(names) > 1)} {', '.join(names[:8])}{more}"


def _trouble(cells: NDArray[Any], n: int) -> str | None:
    """The key in ``_ADVICE`` for a column, from the cells that are not missing."""
    if len(cells) == 0:
        return None
    if cells.dtype.kind == "f" and np.isinf(cells).any():
        return "infinite"
    kinds = _rows.numbered(cells).max() + 1
    if kinds == 1:
        return "constant" if 1 < len(cells) == n else None
    if cells.dtype.kind == "M" or hasattr(cells[0], "year"):
        return "dates"
    if cells.dtype.kind in "iu":
        return "counter" if n >= 20 and np.mean(np.diff(cells) == 1) > 0.9 else None
    texts = [cell for cell in cells if isinstance(cell, str)] if cells.dtype == object else []
    if not texts:
        return None
    for trouble, match in [("dates", _DATE.match), ("numbers", _NUMBER.fullmatch)]:
        if sum(not match(text) for text in texts) <= 0.2 * len(cells):  # a few may say "n/a"
            return trouble
    return "names" if kinds >= max(20, n / 5) else None


def _about_targets(targets: NDArray[Any], units: _rows.Rows, *, ordered: bool) -> list[str]:
    found, present = [], _rows.present(targets)
    if lacking := len(targets) - len(present):
        found.append(f"The target is missing in {count_of(lacking, 'row')}. Leave those out.")
    counts = Counter(present.tolist())
    texts = any(isinstance(label, str) for label in counts)
    if len(counts) > 1 and (texts or len(counts) <= min(10, len(present) / 10)):
        label, count = counts.most_common()[-1]
        if count < min(len(present) / (4 * len(counts)), 50):
            found.append(f"Class {label!r} has only {count_of(count, 'row')}.")
    if not (ordered or lacking) and len(counts) > 1:
        values = _rows.numbered(present) if texts else np.unique(present, return_inverse=True)[1]
        apart = units[1:] != units[:-1]
        centred = (values - values.mean()) / values.std()
        if apart.sum() >= 30 and np.mean((centred[1:] * centred[:-1])[apart]) > max(
            0.3, 5 / np.sqrt(apart.sum())
        ):
            found.append(
                "Neighbouring rows have like targets. That is harmless if the file was only "
                "sorted. If it runs in time order, pass times=; if by subject, groups=."
            )
    return found
