"""Limits on the mean of a loss, or of a difference of losses, from independent units."""

import math

import numpy as np
from scipy import stats
from scipy.optimize import brentq
from scipy.special import logsumexp

from labsupport._checks import Floats
from labsupport.bounds import holdout_bound
from labsupport.networks.certificate import kl_inverse


def rate_limit(shares: Floats, delta: float, size: int, *, single_rows: bool) -> float:
    """An upper limit on the rate of failure, from the share that failed in each unit.

    For single rows the count is binomial. A group's share is any number in [0, 1], and then the
    limit is Hoeffding's (1963, theorem 1) in its sharp form, which allows for groups whose rows
    all fail together.
    """
    if single_rows:
        return holdout_bound(round(shares.sum()), len(shares), delta, size=size).total
    return kl_inverse(float(shares.mean()), (math.log(size) - math.log(delta)) / len(shares))


def bounded_difference(
    differences: Floats, delta: float, *, single_failures: bool
) -> tuple[float, float]:
    """An interval for the mean of numbers in [-1, 1], valid at every sample size.

    If each is the difference of two 0-1 losses, the mean is π(2θ - 1), where π is the chance that
    just one model fails, and θ the chance that it is then the first. Both counts are binomial.
    θ decides the sign, so it gets most of ``delta``.
    """
    if not single_failures:
        low = 2 * _betting_limit((1 + differences) / 2, delta / 2) - 1
        return low, 1 - 2 * _betting_limit((1 - differences) / 2, delta / 2)
    disputed, first = int(np.sum(differences != 0)), int(np.sum(differences > 0))
    pis = _binomial(disputed, len(differences), 0.2 * delta)
    corners = np.outer(pis, 2 * _binomial(first, disputed, 0.8 * delta) - 1)
    return float(corners.min()), float(corners.max())


def _binomial(hits: int, n: int, delta: float) -> Floats:
    """The two-sided interval of Clopper and Pearson (1934)."""
    if n == 0:
        return np.array([0.0, 1.0])
    misses, most = (holdout_bound(k, n, delta / 2).total for k in (n - hits, hits))
    return np.array([1 - misses, most])


def _betting_limit(values: Floats, delta: float) -> float:
    """A lower limit on the mean of independent numbers in [0, 1].

    Stake a share c of your wealth on each number in turn, at the odds that are fair if the mean
    is m: wealth is multiplied by 1 - c + c·value/m. At the true mean its expectation stays 1, also
    when averaged over several stakes, so by Markov's inequality it reaches 1/delta with
    probability at most delta. Any m at which it does is ruled out.
    """
    least = 1e-12
    if _surplus(least, values, delta) <= 0:
        return 0.0
    return float(brentq(_surplus, least, 1.0, args=(values, delta), xtol=least)) - least


def _surplus(m: float, values: Floats, delta: float) -> float:
    """The logarithm of the wealth won against the mean m, less that of 1/delta."""
    stakes = 0.5 ** np.arange(math.ceil(math.log(len(values) + 1, 4)))[:, None]
    with np.errstate(divide="ignore"):
        wealth = np.log(1 - stakes + stakes * values / m).sum(axis=1)
    return max(float(logsumexp(wealth)) - math.log(len(stakes)) + math.log(delta), -1e6)


def below_zero(differences: Floats, delta: float, *, single_failures: bool) -> bool:
    """Whether all of `bounded_difference` is below zero, without finding its ends."""
    if single_failures:
        return bounded_difference(differences, delta, single_failures=True)[1] < 0
    return _surplus(0.5, (1 - differences) / 2, delta / 2) > 0


def approximate_mean(values: Floats, delta: float) -> tuple[float, float]:
    """Student's interval, stretched on the side of the longer tail.

    Differences of unbounded losses are skewed, and then Student's interval alone misses too often
    on that side. The stretch is that of Hall's (1992) cubic transformation of the t statistic.
    """
    n, mean, scale = len(values), float(values.mean()), float(np.ptp(values))
    if scale == 0:
        return mean, mean
    centred = (values - mean) / scale  # so that cubes cannot overflow
    spread = centred.std(ddof=1)
    t = np.array([1, -1]) * stats.t.isf(delta / 2, n - 1)
    a = np.mean((centred / spread) ** 3) / (3 * math.sqrt(n))
    root = np.cbrt(1 + 3 * a * (t - a / 2))
    skewed = 3 * (t - a / 2) / (root**2 + root + 1)  # (root - 1) / a, which is 0 / 0 at a = 0
    ends = mean - np.concatenate([t, skewed]) * scale * spread / math.sqrt(n)
    return float(ends.min()), float(ends.max())
