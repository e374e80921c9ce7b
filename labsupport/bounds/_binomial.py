"""The lower tail of the binomial distribution, for probabilities too small for a float."""

import math

import numpy as np
from scipy.special import betaincc

_MOST_TERMS = 2000


def risk_limit(errors: int, n: int, log_level: float) -> float:
    """The least risk r with ln P(Binomial(n, r) ≤ errors) ≤ ``log_level``, rounded up.

    The tail falls as r grows, so bisection finds r. SciPy's own inverse is not used: it fails
    for tiny levels, and for some n above a million.
    """
    low, high = 0.0, 1.0
    while errors < n and low < (middle := (low + high) / 2) < high:
        if _log_tail(errors, n, middle) <= log_level * (1 + 1e-13):  # errs on the safe side
            high = middle
        else:
            low = middle
    return high


def _log_tail(k: int, n: int, r: float) -> float:
    """ln P(Binomial(n, r) ≤ k), for k < n.

    It is the upper tail at r of Beta(k + 1, n − k). Where that nears underflow, it is P(k) times
    1 + P(k − 1) / P(k) + …. The ratios of neighbours are then below 1 and falling, so what
    follows the last term taken is at most a geometric series.
    """
    tail = float(betaincc(float(k + 1), float(n - k), r))
    if tail > 1e-100:
        return math.log(tail)
    if k == 0:
        return n * math.log1p(-r)
    steps = np.arange(min(k, _MOST_TERMS) + 1.0)
    ratios = (float(k) - steps) / (float(n - k + 1) + steps) * ((1 - r) / r)
    gap = r - k / n
    if gap <= 0 or ratios[0] >= 1:  # n is so large that r is within rounding of k / n
        return 0.0
    terms = np.cumprod(ratios)
    series = 1 + terms[:-1].sum() + terms[-1] / (1 - ratios[-1])
    # P(k) is its value at r = k / n, times (r / (k / n))^k ((1 − r) / (1 − k / n))^(n − k).
    peak = _stirling(n) - _stirling(k) - _stirling(n - k)
    rest = (n - k) / n
    shrunk = math.log1p(-gap / rest) if gap < rest / 2 else math.log((1 - r) / rest)
    return peak + k * math.log1p(gap / (k / n)) + (n - k) * shrunk + math.log(series)


def _stirling(m: int) -> float:
    """ln m! − m ln m + m, without the cancellation that a large m would cause."""
    if m < 100:
        return math.lgamma(m + 1) - m * math.log(m) + m
    return (math.log(2 * math.pi) + math.log(m)) / 2 + 1 / (12 * m) - 1 / (360 * m**3)
