"""The bounds as formulas: against reference values, other routes to them, and bad input."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

from labsupport import bounds
from labsupport.results import Estimate


def risk_bound(form):
    return lambda c: (
        bounds.rademacher_bound(
            c["train_error"], c["rademacher"], c["n"], c["delta"], form=form
        ).total
    )


FORMULAS = {
    "bound_mohri": risk_bound("mohri"),
    "bound_lemberger13": risk_bound("lemberger"),
    "bound_lemberger14": lambda c: bounds.vc_rademacher_bound(c["d"], c["n"], form="lemberger"),
    "bound_mohri_vc_rademacher": lambda c: bounds.vc_rademacher_bound(c["d"], c["n"]),
    "sauer_exponential": lambda c: bounds.sauer_exponential(c["d"], c["n"]),
    "srm_penalty": lambda c: bounds.srm_penalty(c["d"], c["n"]),
}


@pytest.mark.parametrize("kind", FORMULAS)
def test_formulas_match_the_reference_values(reference, kind):
    for case in reference(kind):
        assert FORMULAS[kind](case) == pytest.approx(case["expected"], rel=1e-9, abs=1e-12), case


def test_sauer_counts_match_the_reference_values(reference):
    for case in reference("sauer"):
        assert bounds.sauer_bound(case["d"], case["n"]) == case["expected"], case


def test_sauer_bound_is_an_exact_sum_of_binomials_below_its_simplification():
    for d, n in itertools.product([0, 1, 2, 7, 40, 300], [0, 1, 2, 7, 41, 300]):
        count = bounds.sauer_bound(np.int64(d), np.int64(n))
        assert type(count) is int
        assert count == sum(math.comb(n, i) for i in range(d + 1))
        assert count <= bounds.sauer_exponential(d, n)


def test_counts_too_large_for_a_float_still_give_bounds():
    count = bounds.sauer_bound(2000, 2000)
    assert bounds.sauer_exponential(2000, 2000) == math.inf
    assert bounds.massart_bound(count, 2000) == pytest.approx(math.sqrt(2 * math.log(2)))
    assert bounds.holdout_bound(0, 2000, 0.5, size=count).total == pytest.approx(1 - 2**-1.0005)


def test_massart_bounds_the_enumerated_complexity_of_any_set_of_labelings():
    rng = np.random.default_rng(0)
    signs = np.array(list(itertools.product([-1, 1], repeat=10)))
    for size in [1, 2, 5, 30, 400]:
        labelings = rng.choice([-1, 1], (size, 10))
        assert (signs @ labelings.T).max(axis=1).mean() / 10 <= bounds.massart_bound(size, 10)


def test_both_vc_forms_lie_above_the_exact_complexity_of_thresholds():
    for n in range(2, 120):
        exact = 2 / n * sum(math.comb(k, k // 2) / 2 ** (k + 1) for k in range(n))
        assert exact <= bounds.massart_bound(n + 1, n) <= bounds.vc_rademacher_bound(1, n)
        assert exact <= bounds.vc_rademacher_bound(1, n, form="lemberger")


def test_a_class_that_shatters_the_sample_gets_no_bound_below_one():
    for d in [10, 11, 27, 28, 10**6]:
        assert bounds.vc_rademacher_bound(d, 10) >= 1


def test_holdout_bound_is_the_clopper_pearson_limit_and_beats_hoeffding():
    for errors, n, size in [(0, 1, 1), (0, 300, 1), (7, 50, 1), (49, 50, 3), (900, 10**4, 1000)]:
        total = bounds.holdout_bound(errors, n, 0.05, size=size).total
        interval = stats.binomtest(errors, n, alternative="less").proportion_ci(1 - 0.05 / size)
        assert total == pytest.approx(interval.high, rel=1e-8)
        assert total <= bounds.finite_class_bound(errors / n, size, n, 0.05).total
    assert bounds.holdout_bound(5, 5, 0.05).total == 1


def test_holdout_bound_uses_all_of_delta_and_no_more():
    n, counts = 40, np.arange(41)
    limits = np.array([bounds.holdout_bound(k, n, 0.1).total for k in counts])
    risks = np.r_[np.linspace(0, 1, 201), limits[:-1] + 1e-9]
    failing = [stats.binom.pmf(counts, n, risk)[limits < risk].sum() for risk in risks]
    assert 0.0999 < max(failing) <= 0.1


def test_two_sided_radius_spends_half_of_delta_on_each_side():
    one_side = bounds.finite_class_bound(0, 30, 200, 0.025).total
    assert bounds.hoeffding_radius(200, 0.05, size=30) == pytest.approx(one_side)
    assert 30 * math.exp(-2 * 200 * one_side**2) == pytest.approx(0.025)


@pytest.mark.parametrize("epsilon", [0.9, 0.1, 0.003])
def test_sample_size_is_the_first_n_that_reaches_epsilon(epsilon):
    for size in [1, 1000]:
        expected = math.ceil(math.log(2 * size / 0.05) / (2 * epsilon**2))
        assert bounds.sample_size(epsilon, 0.05, size=size) == expected
    for d in [1, 7, 1000]:
        n = bounds.sample_size(epsilon, 0.05, d=d)
        assert bounds.vc_bound(0, d, n, 0.025).total <= epsilon
        assert bounds.vc_bound(0, d, n - 1, 0.025).total > epsilon


def test_an_exact_estimate_costs_nothing_extra():
    plain = bounds.rademacher_bound(0.1, 0.3, 100, 0.05)
    assert bounds.rademacher_bound(0.1, Estimate(0.3), 100, 0.05) == plain


@pytest.mark.parametrize("stderr", [0.0, 0.5])
def test_sampled_signs_are_paid_for_out_of_delta_whatever_their_standard_error(stderr):
    n, draws, delta = 100, 30, 0.05
    terms = bounds.rademacher_bound(0, Estimate(0.3, stderr, "monte-carlo", draws), n, delta).terms
    signs_fail = math.exp(-n * draws * terms["monte-carlo"] ** 2 / 2)
    sample_fails = 2 * math.exp(-2 * n * (terms["confidence"] / 3) ** 2)
    assert signs_fail + sample_fails == pytest.approx(delta)


def test_margin_bound_is_unchanged_when_scores_and_level_are_scaled_together():
    def scaled(c):
        estimate = Estimate(0.02 * c, 0.001 * c, "monte-carlo", 50)
        return bounds.margin_bound(0.1, estimate, 500, 0.05, gamma=c, max_score=3 * c).terms

    assert scaled(1) == pytest.approx(scaled(40))
    assert scaled(1)["monte-carlo"] == pytest.approx(2 * 3 * math.sqrt(2 * math.log(200) / 25_000))


@pytest.mark.parametrize("bound", [bounds.rademacher_bound, bounds.margin_bound])
def test_a_lower_estimate_gives_no_bound(bound):
    with pytest.raises(ValueError, match="'lower' estimate"):
        bound(0.1, Estimate(0.1, 0.01, "lower", 200), 100, 0.05)


@pytest.mark.parametrize("delta", [0, 1, -0.1, 5, math.nan])
def test_every_bound_refuses_delta_outside_the_unit_interval(delta):
    for function, *arguments in [
        (bounds.hoeffding_radius, 10),
        (bounds.finite_class_bound, 0.1, 5, 10),
        (bounds.holdout_bound, 1, 10),
        (bounds.rademacher_bound, 0.1, 0.2, 10),
        (bounds.margin_bound, 0.1, 0.2, 10),
        (bounds.vc_bound, 0.1, 2, 10),
        (bounds.sample_size, 0.1),
        (bounds.failure_rate, lambda rng: (0, 1)),
    ]:
        with pytest.raises(ValueError, match="delta"):
            function(*arguments, delta)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bounds.rademacher_bound(12, 0.1, 100, 0.05), "train_error"),
        (lambda: bounds.rademacher_bound(0.1, -0.1, 100, 0.05), "rademacher"),
        (lambda: bounds.rademacher_bound(0.1, math.nan, 100, 0.05), "NaN"),
        (lambda: bounds.rademacher_bound(0.1, 0.1, 0, 0.05), "n must"),
        (lambda: bounds.rademacher_bound(0.1, 0.1, 10, 0.05, form="rossi"), "form"),
        (lambda: bounds.rademacher_bound(0, Estimate(0.1, 0.1, "monte-carlo"), 9, 0.1), "draws"),
        (lambda: bounds.margin_bound(0, Estimate(1, 1, "monte-carlo", 5), 9, 0.1), "max_score"),
        (lambda: bounds.margin_bound(0.1, 0.1, 10, 0.05, gamma=0), "gamma"),
        (lambda: bounds.holdout_bound(0.12, 100, 0.05), "not a rate"),
        (lambda: bounds.holdout_bound(101, 100, 0.05), "at most n"),
        (lambda: bounds.finite_class_bound(0.1, 0, 100, 0.05), "size"),
        (lambda: bounds.vc_rademacher_bound(1, 1, form="lemberger"), "at least 2"),
        (lambda: bounds.vc_rademacher_bound(math.inf, 10), "d must"),
        (lambda: bounds.sauer_bound(2.5, 10), "whole number"),
        (lambda: bounds.sauer_bound(10**6, 10**7), "too large"),
        (lambda: bounds.sample_size(0, 0.05), "epsilon"),
        (lambda: bounds.sample_size(1e-200, 0.05), "too small"),
        (lambda: bounds.sample_size(0.1, 0.05, size=3, d=2), "not both"),
        (lambda: bounds.failure_rate(0.3, 0.05), "function"),
        (lambda: bounds.failure_rate(lambda rng: True, 0.05), "pair"),
        (lambda: bounds.failure_rate(lambda rng: (0.1, math.nan), 0.05), "NaN"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
