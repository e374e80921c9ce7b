"""The estimate of variance, beside the variance among fits to fresh samples."""

import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeRegressor

from benchmarks.accuracy import sample, true_variance
from labsupport.diagnostics import bias_variance


@pytest.mark.parametrize(
    ("model", "repeats"),
    [
        (LinearRegression(), 100),
        (KNeighborsRegressor(5), 20),
        (DecisionTreeRegressor(), 20),
        (RandomForestRegressor(5), 10),
    ],
    ids=lambda value: type(value).__name__,
)
def test_the_variance_is_within_a_fifth_of_the_truth_at_the_stated_size(model, repeats):
    rng = np.random.default_rng(0)
    splits = [bias_variance(model, *sample(400, 5, rng), repeats=repeats, rng=rng) for _ in "abc"]
    assert {(split.n_fitted, split.warnings) for split in splits} == {(180, ())}
    truth = true_variance(model, 180, 5, rng, fits=2 * repeats)
    assert np.mean([split.variance for split in splits]) == pytest.approx(truth, rel=0.2)


def test_the_nearest_neighbour_on_pure_noise_has_variance_1_and_no_bias():
    rng = np.random.default_rng(0)
    X, y = rng.random((2000, 1)), rng.normal(size=2000)
    split = bias_variance(KNeighborsRegressor(1), X, y, repeats=20, rng=0)
    assert (split.variance, split.bias_squared_plus_noise) == pytest.approx((1, 1), abs=0.15)


def test_an_inner_search_is_not_led_to_memorize():
    rng = np.random.default_rng(0)
    search = GridSearchCV(KNeighborsRegressor(), {"n_neighbors": [1, 20]}, cv=2)
    split = bias_variance(search, rng.random((400, 1)), rng.normal(size=400), repeats=20, rng=0)
    assert split.variance == pytest.approx(1 / 20, rel=0.5)


def test_a_wide_table_has_the_risk_of_least_squares_at_the_size_that_is_named():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 100)), rng.normal(size=400)
    split = bias_variance(LinearRegression(fit_intercept=False), X, y, repeats=20, rng=0)
    assert split.loss == pytest.approx(y.var() * (1 + 100 / (180 - 100 - 1)), rel=0.2)
    assert "with 100 columns, a fit to 180 rows" in split.sentence


def test_with_groups_the_variance_of_a_mean_goes_by_the_number_of_groups():
    effects, subject = np.random.default_rng(0).normal(size=40), np.repeat(np.arange(40), 5)
    X, y = np.zeros(200), effects[subject]
    split = bias_variance(DummyRegressor(), X, y, groups=subject, repeats=800, rng=0)
    assert (split.n_fitted, split.unit, split.warnings) == (18, "group", ())
    assert split.variance == pytest.approx(effects.var(ddof=1) / 18, rel=4 * np.sqrt(2 / 400))


def test_a_method_that_is_now_and_then_wild_is_flagged():
    rng = np.random.default_rng(1)
    X = PolynomialFeatures(11).fit_transform(rng.uniform(-1, 1, (60, 1)))
    split = bias_variance(LinearRegression(), X, rng.normal(size=60), rng=0)
    assert "one pair of fits supplies" in split.sentence


def test_an_offset_changes_nothing_and_overflow_is_refused():
    X, y = sample(60, 2, np.random.default_rng(0))
    near, far = (bias_variance(LinearRegression(), X, y + c, repeats=10, rng=0) for c in (0, 1e9))
    assert far.variance == pytest.approx(near.variance, rel=1e-4)
    with pytest.raises(ValueError, match="too large for a float"):
        bias_variance(DummyRegressor(), X, y * 1e200, repeats=10)
