"""Put test rows away, in the manner that the rows' dependence calls for."""

import math
from dataclasses import dataclass
from typing import Any

from sklearn.utils import _safe_indexing

from labsupport import _checks
from labsupport._checks import Seed
from labsupport._refit import as_rows
from labsupport.diagnostics import _rows, _splits
from labsupport.diagnostics._report import count_of


@dataclass(frozen=True, repr=False, eq=False)
class Part:
    """Some rows of a table.

    Attributes
    ----------
    X, y, groups, times
        As they were given, for these rows.
    rows
        Their positions in the table.
    """

    X: Any
    y: Any
    groups: Any
    times: Any
    rows: _rows.Rows

    def __repr__(self) -> str:
        text = count_of(len(self.rows), "row")
        if self.groups is None:
            return text
        return f"{text} in {count_of(_rows.units(self.groups, len(self.rows)).max() + 1, 'group')}"


def set_aside(
    X: Any, y: Any, *, groups: Any = None, times: Any = None, share: float = 0.3, rng: Seed = None
) -> tuple[Part, Part]:
    """Divide a table into training rows and test rows.

    The test rows are drawn at random, and not class by class, because a certificate needs plain
    independent draws.

    Parameters
    ----------
    X, y
        All the rows.
    groups
        A label for each row. Whole groups are drawn.
    times
        A date or number for each row. The latest times are taken, and nothing is drawn. With
        groups as well, the later rows of a group that began earlier go to neither part.
    share
        The share of the rows, groups or distinct times to set aside.
    rng
        A seed or generator.

    Returns
    -------
    train, test : Part
        Each has its ``X``, ``y``, ``groups`` and ``times``.

    Examples
    --------
    >>> import numpy as np
    >>> set_aside(np.zeros((20, 3)), np.zeros(20), groups=np.arange(20) // 2, rng=0)
    (14 rows in 7 groups, 6 rows in 3 groups)
    """
    X, share = as_rows(X, "X"), _checks.number(share, "share", 0, 1, strict=True)
    n = X.shape[0]
    _checks.same_length(X=range(n), y=_checks.labels(y, "y"))
    units, moments = _rows.units(groups, n), _rows.moments(times, n)
    total = int((units if moments is None else moments).max()) + 1
    start = total - math.ceil(round(share * total, 9))
    if start < 1:
        noun = "distinct time" if times is not None else "row" if groups is None else "group"
        raise ValueError(f"share = {share:g} of {count_of(total, noun)} leaves none to train on")
    if moments is None:
        moments = _checks.generator(rng).permutation(total)[units]
    train, test = _splits.after(moments, units, start, total)
    if not len(test):
        raise ValueError(_splits.NO_NEW_GROUP)

    def part(rows: _rows.Rows) -> Part:
        def take(values: Any) -> Any:
            if values is None:
                return None
            return _safe_indexing(values if hasattr(values, "shape") else list(values), rows)

        return Part(take(X), take(y), take(groups), take(times), rows)

    return part(train), part(test)
