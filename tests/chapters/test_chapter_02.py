"""Chapter 2: the three terms, the price of a parameter, and where the identity stops."""

from itertools import product

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from scipy.stats import norm

from labsupport import diagnostics
from tests.chapters.support import cell_names, view

INPUTS, GRID = (np.arange(20) + 0.5) / 20, (np.arange(4000) + 0.5) / 4000


def terms(degree, x, truth, at):
    """Bias², and the variance for noise 1, from fits to the truth and to each unit vector."""
    bias = Polynomial.fit(x, truth(x), degree)(at) - truth(at)
    weights = np.array([Polynomial.fit(x, unit, degree)(at) for unit in np.eye(len(x))])
    return np.mean(bias**2), np.sum(weights**2) / len(at)


def sine(x):
    return np.sin(2 * np.pi * x)


@pytest.mark.parametrize(("shrink", "expected"), [(0.5, (1, 2, 19)), (1, (0, 8, 24))])
def test_a_shrunken_mean_trades_a_little_bias_for_more_variance(shrink, expected):
    guesses = shrink * np.mean(list(product([-2, 6], repeat=2)), axis=1)
    risk = np.mean((guesses[:, None] - [-2, 6]) ** 2)
    assert ((guesses.mean() - 2) ** 2, guesses.var(), risk) == expected


def test_on_three_inputs_each_parameter_adds_a_third_of_the_noise():
    x = np.array([-1.0, 0, 1])
    found = np.array([terms(j, x, np.square, x) for j in range(3)])
    assert found == pytest.approx(np.array([[2 / 9, 1 / 3], [2 / 9, 2 / 3], [0, 1]]))


def test_the_cubic_is_best_at_the_training_inputs_and_even_degrees_remove_no_bias():
    bias, variance = np.array([terms(j, INPUTS, sine, INPUTS) for j in range(1, 13)]).T
    variance *= 0.09
    assert variance == pytest.approx(0.0045 * np.arange(2, 14)) and round(bias[2], 4) == 0.0039
    assert bias[1::2] == pytest.approx(bias[::2]) and (bias + variance).argmin() + 1 == 3


def test_the_variance_over_the_whole_interval_exceeds_that_at_the_inputs():
    variance = 0.09 * terms(11, INPUTS, sine, GRID)[1]
    assert variance == pytest.approx(0.18, abs=0.005) and variance > 3 * 0.09 * 12 / 20
    assert f"variance {variance:.2g} " in view("bias_variance", degree=11).sentence


def test_with_random_inputs_a_few_samples_with_an_empty_end_supply_most_of_the_risk():
    rng = np.random.default_rng(7)
    x = rng.random((1000, 20))
    y = sine(x) + rng.normal(0, 0.3, x.shape)
    at = GRID[5::10]
    curves = np.array([Polynomial.fit(*sample, 11)(at) for sample in zip(x, y, strict=True)])
    risks = 0.09 + np.mean((curves - sine(at)) ** 2, axis=1)
    worst, empty = risks.argsort()[-5:], np.maximum(x.min(axis=1), 1 - x.max(axis=1))
    assert risks[worst].sum() > risks.sum() / 2 and risks.mean() > 1000 * np.median(risks)
    assert np.median(empty[worst]) > 2 * np.median(empty)


def test_variance_adds_to_the_square_loss_but_can_lower_the_zero_one_loss():
    losses = cell_names("02", "def expected_losses")["expected_losses"]
    for mean, variance in product([-0.2, 0.2], [0.01, 1]):
        square = (mean - 0.6) ** 2 + variance + 0.64  # the label has mean 0.6 and variance 0.64
        mistakes = 0.8 - 0.6 * norm.cdf(mean / variance**0.5)
        assert losses(mean, variance) == pytest.approx((square, mistakes), abs=5e-4)
    assert losses(-0.2, 1)[1] < losses(-0.2, 0.01)[1] and losses(0.2, 1)[1] > losses(0.2, 0.01)[1]


def test_the_bootstrap_finds_half_of_the_nearest_neighbours_variance_and_the_halves_all():
    names, rng = cell_names("02", "def both_estimates"), np.random.default_rng(1)
    model = names["KNeighborsRegressor"](1)
    estimates = np.mean([names["both_estimates"](model, rng) for _ in range(5)], axis=0)
    # The k-th nearest row answers with chance (1 - q) q^(k-1), where q = 1/e is that of absence.
    shared = (1 - np.exp(-1)) / (1 + np.exp(-1))
    assert estimates == pytest.approx([1 - shared, 1], rel=0.2)


def test_by_halves_the_tree_and_least_squares_differ_in_variance_alone():
    names = cell_names("02")
    data = names["load_diabetes"](return_X_y=True)
    line, tree = (
        diagnostics.bias_variance(names[model](), *data, rng=0)
        for model in ("LinearRegression", "DecisionTreeRegressor")
    )
    assert tree.bias_squared_plus_noise == pytest.approx(line.bias_squared_plus_noise, rel=0.05)
    assert tree.variance > 10 * line.variance
