"""The penalized form, and the search for the penalty that gives the constrained form."""

import math
import sys
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from labsupport import _checks
from labsupport._checks import Floats
from labsupport._svd import HUGE, Design, intercepts, squarable, table
from labsupport.penalties._lasso import Lasso


@dataclass(frozen=True, eq=False)
class Solution:
    """A fit that solves both the penalized and the constrained problem.

    Attributes
    ----------
    coef, intercept
        The weights w and the intercept b.
    lam
        A penalty λ for which it is a minimizer. One beyond the range of floats is rounded to
        0 or infinity; the weights do not suffer.
    radius
        Its norm, ‖w‖₂ for ridge and ‖w‖₁ for the lasso: a radius c for which it is a minimizer.
    error
        Its mean squared error on the sample, without the penalty.
    """

    coef: Floats
    intercept: float
    lam: float
    radius: float
    error: float


def penalized(X: ArrayLike, y: ArrayLike, lam: float, *, kind: str = "ridge") -> Solution:
    """Minimize MSE + λ‖w‖₂² (``"ridge"``) or MSE + λ‖w‖₁ (``"lasso"``).

    Returns
    -------
    Solution
        At λ = 0, of all the least-squares fits, the one with the least norm of that kind.

    See Also
    --------
    constrained : The same fits, chosen by their norm.
    labsupport.ridge.ridge_path : Ridge for many penalties at once.

    Examples
    --------
    >>> round(penalized([[-1], [1]], [1, 5], lam=1, kind="lasso").radius, 6)  # 2 − λ/2
    1.5
    """
    lam = _checks.number(lam, "lam", 0)
    path = _path(X, y, kind, lam)
    return path.solution(path.coef(lam ** (1 / path.order)), lam)


def constrained(X: ArrayLike, y: ArrayLike, radius: float, *, kind: str = "ridge") -> Solution:
    """Minimize the MSE subject to ‖w‖₂ ≤ ``radius`` (``"ridge"``) or ‖w‖₁ ≤ ``radius``.

    The norm of the penalized fit falls continuously as λ grows, so bisection finds the λ at
    which it equals the radius. If least squares already obeys the constraint, ``lam`` is 0.
    Ridge reaches radius 0 only in the limit, and then ``lam`` is infinite.

    Returns
    -------
    Solution
        Its ``lam`` is the penalty with which `penalized` gives the same fit.

    Examples
    --------
    >>> round(constrained([[-1], [1]], [1, 5], radius=0.5).lam, 6)  # 2 / (1 + λ) = 0.5
    3.0
    """
    radius = _checks.number(radius, "radius", 0)
    path = _path(X, y, kind, 0.0)
    large = path.coef(0.0)
    if path.norm(large) <= radius:
        return path.solution(large, 0.0)
    # Halving the logarithm narrows the whole range of floats to two neighbours in 64 steps.
    low, high, small = sys.float_info.min, min(path.top, HUGE), np.zeros(len(large))
    while radius and low < (middle := low**0.5 * high**0.5) < high:
        if path.norm(coef := path.coef(middle)) > radius:
            low, large = middle, coef
        else:
            high, small = middle, coef
    # A tiny radius can fall between even those two fits, and there the path is a straight line.
    step = (large - small) / (path.norm(large) - path.norm(small))
    strength = path.top if high == HUGE else high
    lam = strength * strength if path.order == 2 else strength
    return path.solution(small + (radius - path.norm(small)) * step, lam)


class _Ridge:
    """Fits by their ``strength``: √λ for ridge, since λ itself could overflow."""

    order, top = 2, np.inf  # from the strength ``top`` up, w = 0

    def __init__(self, X: Floats, y: Floats, least_lam: float) -> None:
        self.design, self.y = Design(X, True, least_lam), y
        self.centred = squarable(self.design.centred(y), "the spread of y")
        self.along = self.centred @ self.design.U

    def coef(self, strength: float) -> Floats:
        return self.design.weights(self.along, self.design.n**0.5 * strength)

    def norm(self, coef: Floats) -> float:
        return math.hypot(*coef)

    def solution(self, coef: Floats, lam: float) -> Solution:
        return Solution(
            coef=coef,
            intercept=float(intercepts(coef, *self.design.anchor(self.y, coef))),
            lam=lam,
            radius=self.norm(coef),
            error=float(np.mean((self.centred - self.design.X @ coef) ** 2)),
        )


class _Lasso(_Ridge):
    """For the lasso the strength is λ."""

    order = 1

    def __init__(self, X: Floats, y: Floats, least_lam: float) -> None:
        super().__init__(X, y, least_lam)
        self.lasso = Lasso(self.design, self.centred)
        self.top = self.lasso.top

    def coef(self, strength: float) -> Floats:
        return self.lasso.coef(strength)

    def norm(self, coef: Floats) -> float:
        return float(np.abs(coef).sum())


def _path(X: ArrayLike, y: ArrayLike, kind: str, least_lam: float) -> _Ridge:
    kinds = {"ridge": _Ridge, "lasso": _Lasso}
    return kinds[_checks.choice(kind, "kind", kinds)](*table(X, y), least_lam)
