"""Certificates and comparisons: against enumeration, published formulas and simulation."""

import itertools
import re

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor

from benchmarks.accuracy import Column, Sign, classified, regressed, trials
from labsupport.diagnostics import certify, compare
from labsupport.diagnostics._intervals import approximate_mean, bounded_difference, rate_limit

GRID = np.linspace(0, 1, 21)


def worst_coverage(values, n, holds):
    """Exactly, over laws on three values, the least chance that ``holds(sample)`` has the mean."""
    counts = np.array([(a, b, n - a - b) for a in range(n + 1) for b in range(n + 1 - a)])
    low, high = np.transpose([holds(np.repeat(values, row)) for row in counts])
    laws = [np.array([p, q, max(1 - p - q, 0)]) for p, q in itertools.product(GRID, GRID)]
    return min(
        stats.multinomial.pmf(counts, n, law) @ ((low <= mean + 1e-9) & (mean - 1e-9 <= high))
        for law in laws
        if law.sum() < 1 + 1e-9
        for mean in [law @ values]
    )


@pytest.mark.parametrize("n", [1, 12])
@pytest.mark.parametrize(
    ("values", "single"), [([-1, 0, 1], True), ([-1, 0, 1], False), ([-0.1, 0.3, 1], False)]
)
def test_a_bounded_difference_is_covered_under_every_law(values, single, n):
    def interval(sample):
        return bounded_difference(sample, 0.2, single_failures=single)

    assert 0.8 <= worst_coverage(np.array(values, float), n, interval) <= 1 + 1e-9


def test_the_limit_for_groups_is_covered_under_every_law():
    def interval(sample):
        return 0, rate_limit(sample, 0.2, 1, single_rows=False)

    assert 0.8 <= worst_coverage(np.array([0, 0.25, 1]), 15, interval) < 0.95


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("claim", [name for name in trials(1, False) if "AUC" not in name])
def test_each_claim_holds_as_often_as_it_says(claim, grouped):
    trial, rng = trials(40, grouped)[claim], np.random.default_rng(1)
    assert sum(not trial(rng) for _ in range(80)) <= stats.binom.isf(1e-3, 80, 0.05)


def test_rows_of_one_group_counted_as_independent_break_the_certificate():
    rng, risk, failures = np.random.default_rng(0), stats.norm.cdf(-1), 0
    for _ in range(150):
        failures += certify(Sign(0), *classified(40, True, rng)[:2]).bound.total < risk
    assert failures > stats.binom.isf(1e-3, 150, 0.05)


@pytest.mark.parametrize(("first", "second"), [(2, 10), (3, 12), (4, 13), (25, 10), (0, 6), (0, 5)])
def test_the_verdict_on_error_rates_is_that_of_the_exact_sign_test(first, second):
    X = np.repeat([[-1, 1], [1, -1], [1, 1]], [first, second, 50], axis=0)
    result = compare(Sign(0), Sign(1), X, np.ones(len(X), int))
    decided = stats.binomtest(first, first + second).pvalue < 0.04
    assert result.better == (("A" if first < second else "B") if decided else None)
    assert result.difference == pytest.approx((first - second) / len(X))
    plain = result.sentence.replace("−", "-").replace("×10⁻⁴", "e-4")
    printed = re.search(r"between (\S+) and (\S+) on", plain).groups()
    assert float(printed[0]) <= result.low < result.high <= float(printed[1])


def test_the_approximate_interval_is_students_if_there_is_no_skew_and_wider_if_there_is():
    even = np.r_[-np.arange(20.0), np.arange(20)] + 3
    assert approximate_mean(even, 0.05) == pytest.approx(
        stats.ttest_1samp(even, 0).confidence_interval()
    )
    samples = np.random.default_rng(0).exponential(size=(1500, 20))
    ours = np.array([approximate_mean(sample, 0.05) for sample in samples])
    student = stats.ttest_1samp(samples, 0, axis=1).confidence_interval()
    assert np.mean(ours[:, 1] < 1) < 0.7 * np.mean(student.high < 1)


def test_the_jackknife_of_a_mean_is_the_interval_by_rows():
    X, y, _ = regressed(40, False, np.random.default_rng(0))
    scorer = metrics.make_scorer(metrics.mean_squared_error, greater_is_better=False)
    a, b = (compare(Column(0), Column(1), X, y, scoring=s) for s in (None, scorer))
    assert (a.low, a.high, a.loss_a) == pytest.approx((b.low, b.high, b.loss_a))
    assert a.kind == "approximate" and "about 95%" in a.sentence and not a.warnings


def test_the_interval_for_the_auc_is_about_as_wide_as_delongs():
    X, y, _ = classified(300, False, np.random.default_rng(0))
    wins = 1.0 * (X[y == 1, None] > X[y == 0]) @ [1, -1]
    variance = sum(part.var(ddof=1) / len(part) for part in (wins.mean(0), wins.mean(1)))
    result = compare(Sign(0), Sign(1), X, y, scoring="roc_auc")
    assert result.difference == pytest.approx(-wins.mean())
    assert result.high - result.low == pytest.approx(2 * 1.96 * variance**0.5, rel=0.3)


def test_the_brier_score_is_scikit_learns_and_its_interval_is_finite_sample():
    X, y, _ = classified(200, False, np.random.default_rng(0))
    result = compare(Sign(0), Sign(1), X, y, scoring="neg_brier_score")
    assert result.loss_a == pytest.approx(metrics.brier_score_loss(y, stats.norm.cdf(X[:, 0])))
    assert result.kind == "finite-sample"


def test_a_model_that_finds_nothing_is_told_so():
    X, y = np.random.default_rng(0).normal(size=(500, 2)), np.arange(500) < 18
    result = certify(DummyClassifier().fit(X, y), X, y)
    assert "no better than always answering False" in result.sentence
    assert "finds none of class True (18 rows)" in result.sentence
    assert result.by_class[True] == (18, 18, 1, 1) and result.baseline.rate == pytest.approx(0.036)
    assert result.by_class[False].limit == pytest.approx(1 - 0.025 ** (1 / 482))


def test_a_class_that_was_not_tested_and_a_large_failing_group_are_pointed_out():
    assert "no test row is in class 0" in certify(Sign(0), np.ones(50), np.ones(50, int)).sentence
    X, y = np.r_[-np.ones(2000), np.tile([1, -1], 100)], np.r_[np.ones(2000), np.tile([1, 0], 100)]
    result = certify(Sign(0), X, y.astype(int), groups=np.r_[np.zeros(2000), 1:201])
    assert "2,000 of 2,100 in 1 (by group 1.0%, limit" in result.sentence
    assert "the rate by row, 90.9%, is above the limit" in result.sentence


def test_a_good_model_gets_no_warning_and_a_slight_lead_is_called_luck():
    X, y, _ = classified(300, False, np.random.default_rng(0))
    result = certify(Sign(0), X, y)
    assert result.baseline.beyond_luck and "Warning" not in result.sentence
    assert "could be luck" in certify(Sign(0), [[1], [1], [-1], [-1]], [1, 1, 0, 0]).sentence


@pytest.mark.parametrize("seed", range(3))
def test_the_best_constant_for_a_tolerance_is_the_best_of_a_fine_grid(seed):
    y = np.random.default_rng(seed).integers(40, size=30) / 4
    found = certify(Column(0), np.zeros(30), y, tolerance=1).baseline
    assert found.rate == pytest.approx(min(np.mean(abs(y - c) > 1) for c in np.arange(80) / 8))
    assert found.rate == pytest.approx(np.mean(abs(y - found.answer) > 1))


@pytest.mark.parametrize(
    ("answer", "target", "tolerance", "missed"),
    [
        (1.0, 1.1, 0.1, False),
        (1000.3, 1000.1, 0.2, False),
        (1.0, np.float32(1.1), 0.1, False),
        (1.0, 1.1 + 1e-12, 0.1, True),
        (0.0, 1e-300, 0, True),
        (1.7e18, 1.7e18 + 256, 200, True),
    ],
)
def test_a_miss_is_forgiven_rounding_and_no_more(answer, target, tolerance, missed):
    assert certify(Column(0), [answer], np.array([target]), tolerance=tolerance).errors == missed


@pytest.mark.parametrize("groups", [None, np.arange(2000) // 2])
def test_an_astronomically_small_delta_gives_the_closed_form(groups, pyplot):
    X, y, units = np.ones(2000), np.ones(2000, int), 2000 if groups is None else 1000
    result = certify(Sign(0), X, y, groups=groups, delta=1e-300, size=10**200)
    assert result.bound.total == pytest.approx(1 - 10 ** (-500 / units))
    assert "confidence 1 − 10⁻³⁰⁰" in result.sentence and result.plot().has_data()
    both = compare(Sign(0), Sign(0), X, y, groups=groups, delta=1e-300)
    assert -1 < both.low < -0.25 and both.high == pytest.approx(-both.low)


@pytest.mark.parametrize(
    ("y", "warning"),
    [(np.arange(10.0), "10 rows are too few"), (np.r_[np.ones(99), 1e4], "most of the scatter")],
)
def test_a_doubtful_approximation_is_flagged(y, warning):
    models = (DummyRegressor().fit([0], [answer]) for answer in (0, 1))
    assert warning in compare(*models, np.zeros(len(y)), y).sentence


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        ((Column(0), Sign(0)), {}, "both be classifiers"),
        ((Column(0), Column(1)), {"scoring": "r2", "tolerance": 1}, "not both"),
        ((Column(0), Column(1)), {"scoring": "neg_median_absolute_error"}, "turns on one row"),
        ((Column(0), Column(1)), {"scoring": metrics.r2_score}, "make_scorer"),
        ((Column(0), Column(1)), {"scoring": ["r2"]}, "one scikit-learn scorer"),
        ((Column(0), Column(1)), {"groups": np.zeros(40)}, "at least 2 test groups"),
    ],
)
def test_a_comparison_that_cannot_be_made_is_refused(models, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        compare(*models, *regressed(40, False, np.random.default_rng(0))[:2], **options)
