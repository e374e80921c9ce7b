"""Checks that numbers, their sums and their squares stay within the range of floats."""

import numpy as np
from numpy.typing import ArrayLike

from labsupport import _checks
from labsupport._checks import Floats

EPS = float(np.finfo(np.float64).eps)
HUGE = 1e300  # leaves room to add up many numbers before floats end, at 1.8e308
WEIGHTS_OUT_OF_RANGE = (
    "X and y differ so much in scale that the weights are beyond the range of 64-bit floats; "
    "rescale one of them"
)


def penalties(lams: ArrayLike, name: str = "lams") -> Floats:
    """A flat grid of one or more penalties, none of them negative."""
    grid = np.array(_checks.floats(lams, name), ndmin=1)
    if grid.ndim != 1 or grid.size == 0:
        raise ValueError(f"{name} must be a number or a flat, non-empty list of numbers")
    if grid.min() < 0:
        raise ValueError(f"{name}: a penalty λ cannot be negative, but found {grid.min():g}")
    return grid


def table(X: ArrayLike, y: ArrayLike, name: str = "y") -> tuple[Floats, Floats]:
    """Inputs of shape (n, p) and targets of shape (n,)."""
    X, y = _checks.matrix(X), _checks.vector(y, name)
    _checks.same_length(X=X, **{name: y})
    return summable(X, "X"), summable(y, name)


def summable(values: Floats, name: str) -> Floats:
    """The values, unless they are so near the largest float that their sum could overflow."""
    if np.abs(values).max(initial=0) > HUGE:
        raise ValueError(f"{name} holds numbers beyond ±{HUGE:g}, too large to add up; rescale it")
    return values


def squarable(values: Floats, what: str, remedy: str = "rescale y") -> Floats:
    """The values, unless the largest has a square that would overflow or vanish."""
    size = np.abs(values).max(initial=0)
    if size and not HUGE**-0.5 < size < HUGE**0.5:
        fault = "small" if size < 1 else "large"
        raise ValueError(f"{what}: {size:.1e} is too {fault} to square in 64-bit floats; {remedy}")
    return values


def lengths(columns: Floats) -> Floats:
    """The Euclidean length of each column, or of a vector, whatever its size."""
    unit = np.abs(columns).max(axis=0, initial=0)
    return unit * np.linalg.norm(columns / np.where(unit > 0, unit, 1), axis=0)
