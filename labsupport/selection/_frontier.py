"""Training loss against complexity, and which of its points a penalty can reach."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from labsupport import _checks
from labsupport._checks import Floats
from labsupport._svd import Design, intercepts, penalties, squarable, table

from ._likelihood import LinearModel

_TIE = 1e-13  # objectives that agree to this relative precision are taken as equal


def _within(objective: Any, best: float) -> Any:
    """Whether an objective is as good as ``best``, ties included."""
    return objective <= best + _TIE * abs(best)


class Frontier:
    """Candidate models, each reduced to its complexity C and its training loss.

    Minimizing loss + λ·C pushes a line of slope −λ up against these points. It can stop only
    on their lower convex hull, whereas the constraint C ≤ c can also choose points above it.
    Ties go to the least complex candidate.

    Parameters
    ----------
    complexity, loss
        One number for each candidate, in any order.
    build
        Optional: makes the fitted model of a given index, for :meth:`model`.

    Examples
    --------
    >>> frontier = Frontier(complexity=[1, 2, 3], loss=[0.5, 0.45, 0.1])
    >>> frontier.penalized(0.3), frontier.penalized(0.1), frontier.constrained(2)
    (0, 2, 1)
    >>> frontier.reachable
    array([ True, False,  True])
    """

    def __init__(
        self, complexity: ArrayLike, loss: ArrayLike, build: Callable[[int], Any] | None = None
    ) -> None:
        self.complexity = _checks.vector(complexity, "complexity").copy()
        self.loss = _checks.vector(loss, "loss").copy()
        _checks.same_length(complexity=self.complexity, loss=self.loss)
        self.complexity.flags.writeable = self.loss.flags.writeable = False
        self._build = build

    def __len__(self) -> int:
        return len(self.loss)

    def __repr__(self) -> str:
        return f"Frontier of {len(self)} models, {self.reachable.sum()} of them reached by some λ"

    def penalized(self, lam: float) -> int:
        """The index of the candidate that minimizes loss + ``lam``·complexity."""
        lam = _checks.number(lam, "lam", 0)
        # Every candidate pays for the least complexity. Left in, that could drown the losses.
        with np.errstate(over="ignore"):
            return self._least(self.loss + lam * (self.complexity - self.complexity.min()))

    def constrained(self, radius: float) -> int:
        """The index of the candidate of least loss among those with complexity ≤ ``radius``."""
        allowed = self.complexity <= _checks.number(radius, "radius")
        if not allowed.any():
            least = self.complexity.min()
            raise ValueError(f"radius is {radius}, but the least complexity is {least:g}")
        return self._least(np.where(allowed, self.loss, np.inf))

    def model(self, index: int) -> Any:
        """The fitted model of this index."""
        index = _checks.count(index, "index", 0)
        if index >= len(self):
            raise ValueError(f"index must be less than {len(self)}, not {index}")
        if self._build is None:
            raise ValueError("this frontier holds numbers only: it was made without build=")
        return self._build(index)

    @cached_property
    def lam_ranges(self) -> Floats:
        """For each candidate, the interval [low, high) of the λ that choose it; NaN if none.

        Start at λ = 0 and raise it. The current choice gives way at the least λ at which a
        simpler candidate draws level. For trees, this is weakest-link pruning. One pass, from
        complex to simple, is enough: a candidate is struck off when the next one is as good at
        the very λ where it would have taken over.
        """
        size, loss = (self.complexity - self.complexity.min()).tolist(), self.loss.tolist()
        chosen, starts = [self.penalized(0)], [0.0]
        for k in np.argsort(-self.complexity, kind="stable").tolist():
            last = chosen[-1]
            if size[k] >= size[last] and (len(chosen) == 1 or _within(loss[last], loss[k])):
                continue
            while len(chosen) > 1 and _within(
                loss[k] + starts[-1] * size[k], loss[chosen[-1]] + starts[-1] * size[chosen[-1]]
            ):
                del chosen[-1], starts[-1]
            starts.append((loss[k] - loss[chosen[-1]]) / (size[chosen[-1]] - size[k]))
            chosen.append(k)
        if not all(0 < start < np.inf for start in starts[1:]):
            raise ValueError("loss / complexity is beyond the range of 64-bit floats; rescale one")
        ranges = np.full((len(self), 2), np.nan)
        ranges[chosen] = np.column_stack([starts, [*starts[1:], np.inf]])
        return ranges

    @property
    def reachable(self) -> NDArray[np.bool_]:
        """Which candidates some λ ≥ 0 chooses, the corners of the falling part of the hull."""
        return ~np.isnan(self.lam_ranges[:, 0])

    def _least(self, objective: Floats) -> int:
        tied = np.flatnonzero(_within(objective, objective.min()))
        return int(tied[self.complexity[tied].argmin()])


def ridge_frontier(X: ArrayLike, y: ArrayLike, lams: ArrayLike) -> Frontier:
    """The mean squared error of ridge against ‖w‖², for each penalty in ``lams``.

    The fit minimizes mean squared error + λ‖w‖² with a free intercept, so the slope of the
    frontier at the k-th point is ``-lams[k]``.

    Returns
    -------
    Frontier
        One candidate for each penalty. Its ``model(k)`` is a `LinearModel`.

    Examples
    --------
    >>> frontier = ridge_frontier([[-1], [1]], [1, 5], [0, 1, 3])
    >>> frontier.complexity, frontier.loss.round(6)
    (array([4.  , 1.  , 0.25]), array([0.  , 1.  , 2.25]))
    """
    (X, y), lams = table(X, y), penalties(lams)
    design = Design(X, True, lams.min())
    centred = squarable(design.centred(y), "the spread of y")
    coef = squarable(design.coef(centred, lams), "the largest weight", "rescale X or y")
    origin, at_origin = design.anchor(y, coef)
    models = [
        LinearModel(w, float(intercepts(w, origin, value)), (origin, value))
        for w, value in zip(coef, at_origin, strict=True)
    ]
    loss = [np.mean((design.X @ w - centred) ** 2) for w in coef]
    return Frontier((coef**2).sum(axis=1), loss, models.__getitem__)
