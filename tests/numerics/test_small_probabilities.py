"""Bounds and losses where a probability is astronomically small, against mpmath."""

import math

import mpmath
import numpy as np
import pytest

from labsupport import bounds, losses
from labsupport.hypotheses import Intervals
from labsupport.networks.certificate import kl_inverse
from labsupport.results import Estimate
from labsupport.selection import srm

pytestmark = pytest.mark.filterwarnings("error")
mp = mpmath.mp.clone()
mp.dps = 60
DELTAS = [0.99, 0.05, 1e-30, 1e-300, 5e-324]
SIZES = {"one": 1, "2^1000": 2**1000, "10^5000": 10**5000}


def log_tail(k, n, risk):
    """ln P(Binomial(n, risk) ≤ k), summed downwards until the terms stop mattering."""
    r, term, total = mp.mpf(risk), mp.mpf(1), mp.mpf(1)
    for i in range(k, 0, -1):
        term *= i * (1 - r) / ((n - i + 1) * r)
        total += term
        if term < 1e-18 * total:
            break
    return mp.log(mp.binomial(n, k) * total) + k * mp.log(r) + (n - k) * mp.log1p(-r)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    ("errors", "n"),
    [(0, 40), (3, 100), (20, 2000), (1999, 2000), (3000, 9000), (999, 10**9), (7, 10**18)],
)
def test_the_holdout_bound_is_the_least_risk_with_so_small_a_tail(errors, n, size):
    for delta in DELTAS:
        level = mp.log(mp.mpf(delta) / SIZES[size])
        risk = bounds.holdout_bound(errors, n, delta, size=SIZES[size]).total
        assert risk <= 1 and log_tail(errors, n, risk) <= level + 1e-13
        assert log_tail(errors, n, risk * (1 - 1e-11)) > level


@pytest.mark.parametrize("n", [10**12, 10**18])
@pytest.mark.parametrize("delta", [0.05, 1e-200])
def test_for_huge_samples_the_holdout_bound_is_the_normal_limit(n, delta):
    z = mp.findroot(lambda z: mp.log(mp.ncdf(-z) / delta), math.sqrt(-2 * math.log(delta)))
    deviation = bounds.holdout_bound(n // 10, n, delta).terms["deviation"]
    assert deviation == pytest.approx(float(z) * 0.3 / n**0.5, rel=1e-4, abs=0)


@pytest.mark.parametrize("n", [50, 10**18, 10**308])
@pytest.mark.parametrize("delta", DELTAS)
def test_closed_forms_hold_for_any_delta_size_and_n(delta, n):
    def radius(events, points=n):
        return mp.sqrt(mp.log(mp.mpf(events) / delta) / (2 * points))

    size, sampled = 10**5000, Estimate(0, 0, "monte-carlo", 200)
    paid = 2 * radius(10, 200 * n), 3 * radius(2 / 0.9)
    for found, right in [
        (bounds.hoeffding_radius(n, delta, size=size), radius(2 * size)),
        (bounds.finite_class_bound(0, size, n, delta).total, radius(size)),
        (bounds.vc_bound(0, 7, n, delta).total, mp.sqrt(14 * mp.log(mp.e * n / 7) / n) + radius(1)),
        (bounds.rademacher_bound(0, sampled, n, delta).total, sum(paid)),
        (bounds.margin_bound(0, sampled, n, delta, max_score=3).total, 6 * paid[0] + paid[1]),
        (bounds.massart_bound(size, n), mp.sqrt(2 * mp.log(size) / n)),
        (bounds.srm_penalty(n, n), mp.sqrt(8 * mp.log(mp.e * n))),
        (bounds.vc_rademacher_bound(n, n, form="lemberger"), mp.sqrt(2 * mp.log(n))),
    ]:
        assert abs(found / right - 1) < 1e-12


@pytest.mark.parametrize("delta", DELTAS)
def test_the_sample_size_for_an_enormous_class_follows_from_its_logarithm(delta):
    right = mp.ceil(mp.log(2 * mp.mpf(10) ** 5000 / delta) / (2 * mp.mpf(0.01) ** 2))
    assert bounds.sample_size(0.01, delta, size=10**5000) == right


def test_a_delta_too_small_to_share_among_classes_is_refused():
    with pytest.raises(ValueError, match="too small to share"):
        srm([Intervals(1), Intervals(2)], [1, 2], [0, 1], penalty="rademacher", delta=2e-323)


@pytest.mark.parametrize("error", [0, 5e-324, 1e-20, 0.1, 1 - 1e-9])
def test_the_inverse_of_kl_is_right_for_tiny_and_huge_budgets(error):
    def kl(r):
        a, r = mp.mpf(error), min(max(mp.mpf(r), error), 1)
        return (a * mp.log(a / r) if a else 0) + (1 - a) * (mp.log1p(-a) - mp.log1p(-r))

    for budget in 1e-40, 1e-20, 1e-9, 0.1, 30, 1e5:
        risk = kl_inverse(error, budget)
        assert kl(risk * (1 - 2e-9)) < budget <= kl(risk)


@pytest.mark.parametrize("small", [1e-5, 1e-12, 1e-20, 1e-40])
def test_the_losses_keep_the_digits_of_tiny_probabilities_and_excesses(small):
    eta = mp.mpf(small)
    entropy = -eta * mp.log(eta) - (1 - eta) * mp.log1p(-eta)
    assert abs(losses.logistic.best_risk(small) / entropy - 1) < 1e-14
    for loss in losses.hinge, losses.square, losses.logistic, losses.exponential:
        np.testing.assert_allclose(loss.psi_inverse(loss.psi([small, 0.5])), [small, 0.5], 1e-12)
