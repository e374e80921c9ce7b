"""Bounds for one predictor, and for a finite list of them."""

import math

from .. import _checks
from ..results import Bound
from ._binomial import risk_limit


def log_size(size: float) -> float:
    """The logarithm of a class's size, which may be an integer too large for a float."""
    if type(size) is int and size >= 1:
        return math.log(size)
    return math.log(_checks.number(size, "size", 1))


def deviation(n: int, delta: float, log_events: float = 0.0) -> float:
    """The t at which ``exp(log_events)`` events of probability exp(-2nt²) add up to delta."""
    return math.sqrt((log_events - math.log(delta)) / 2 / n)


def hoeffding_radius(n: int, delta: float, *, size: float = 1) -> float:
    """Two-sided Hoeffding radius, ``sqrt(ln(2 size / delta) / (2n))``.

    With probability at least ``1 - delta``, each of ``size`` predictors has a risk within
    this distance of its mean loss. Assumes losses in [0, 1], ``n`` independent points, and
    predictors listed without seeing them (Hoeffding, 1963, and the union bound).

    See Also
    --------
    sample_size : The n that gives a wanted radius.

    Examples
    --------
    >>> round(hoeffding_radius(1000, 0.05), 3), round(hoeffding_radius(1000, 0.05, size=100), 3)
    (0.043, 0.064)
    """
    n, delta = _checks.count(n, "n"), _checks.confidence(delta)
    return deviation(n, delta, math.log(2) + log_size(size))


def finite_class_bound(train_error: float, size: float, n: int, delta: float) -> Bound:
    """Risk bound for a finite class, ``train_error + sqrt(ln(size / delta) / (2n))``.

    It holds for all members at once, and so for one picked by looking at the sample.
    With ``size=1`` it is Hoeffding's one-sided bound (Hoeffding, 1963).

    Parameters
    ----------
    train_error
        The member's mean loss on the sample. Each loss lies in [0, 1].
    size
        The number of members, all listed without seeing the sample.
    n
        The number of independent points.
    delta
        The probability with which the bound may fail.

    Returns
    -------
    Bound
        With the terms ``error`` and ``deviation``.

    See Also
    --------
    holdout_bound : Tighter, for the 0-1 loss.

    Examples
    --------
    >>> finite_class_bound(0.1, size=1000, n=500, delta=0.05)
    finite-class bound 0.2 = 0.1 (error) + 0.0995 (deviation), at δ = 0.05
    """
    error = _checks.number(train_error, "train_error", 0, 1)
    n, delta = _checks.count(n, "n"), _checks.confidence(delta)
    terms = {"error": error, "deviation": deviation(n, delta, log_size(size))}
    return Bound("finite-class", terms, delta)


def holdout_bound(errors: int, n: int, delta: float, *, size: float = 1) -> Bound:
    """Exact binomial bound on a classifier's risk, from its mistakes on held-out points.

    The bound is the risk at which so few mistakes have probability ``delta / size``: the
    one-sided limit of Clopper and Pearson (1934). It is for the 0-1 loss only, and is never
    above Hoeffding's.

    Parameters
    ----------
    errors
        The *number* of mistakes, not their rate.
    n
        The number of independent points, none of them used to fit the classifier.
    delta
        The probability with which the bound may fail.
    size
        How many classifiers were compared on these points. All must have been fixed before
        any score was seen.

    Returns
    -------
    Bound
        With the terms ``error``, the rate of mistakes, and ``deviation``.

    See Also
    --------
    finite_class_bound : For any loss in [0, 1].

    Examples
    --------
    >>> holdout_bound(0, 300, 0.05)  # about 3 / n
    hold-out bound 0.00994 = 0 (error) + 0.00994 (deviation), at δ = 0.05
    """
    n, delta = _checks.count(n, "n"), _checks.confidence(delta)
    errors = _checks.count(errors, "errors (a count of mistakes, not a rate)", 0)
    if errors > n:
        raise ValueError(f"errors must be at most n = {n}, not {errors}")
    error, limit = errors / n, risk_limit(errors, n, math.log(delta) - log_size(size))
    gap = limit - error
    if error + gap < limit:  # near 1, the last digit of the total matters to the tail
        gap = math.nextafter(gap, 1)
    return Bound("hold-out", {"error": error, "deviation": gap}, delta)
