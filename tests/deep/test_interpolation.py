import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import Ridge

from labsupport.networks.interpolation import LeastSquares, memorize, relu_features


@pytest.mark.parametrize("seed", range(5))
def test_2n_plus_p_parameters_fit_random_labels_on_all_the_digits(seed):
    X = load_digits().data
    y = np.random.default_rng(seed).integers(10, size=len(X))
    network = memorize(X, y, rng=seed)
    assert network.size == 2 * 1797 + 64
    assert np.array_equal(network.predict(X).round(), y)


def test_the_changes_of_slope_solve_the_triangular_system_of_the_proof():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 4)), rng.normal(size=30)
    network = memorize(X, y, rng=1)
    order = np.argsort(X @ network.direction)
    outputs = np.maximum((X @ network.direction)[order, None] - network.thresholds, 0)
    assert np.allclose(outputs, np.tril(outputs))
    assert np.allclose(network.weights, np.linalg.solve(outputs, y[order]))


def test_repeated_inputs_can_be_memorized_only_if_their_labels_agree():
    X = [[1, 2], [3, 4], [1, 2]]
    assert np.allclose(memorize(X, [5, 6, 5], rng=0).predict(X), [5, 6, 5])
    assert np.allclose(memorize([[7]], [3], rng=0).predict([[7]]), 3)
    with pytest.raises(ValueError, match="rows 0 and 2"):
        memorize(X, [5, 6, 7], rng=0)


def test_a_fit_lost_to_rounding_is_refused():
    with pytest.raises(ValueError, match="too close"):
        memorize([[1, 0], [1, 1e-300]], [0, 1], rng=0)


def test_wider_random_layers_extend_narrower_ones_whatever_the_rows():
    X = np.random.default_rng(0).normal(size=(6, 3))
    assert np.allclose(relu_features(X, 20, rng=1)[:2, :5], relu_features(X[:2], 5, rng=1))


def test_a_random_relu_unit_has_half_the_second_moment_of_its_input():
    squares = relu_features([[1.0, 2.0, 2.0]], 100_000, rng=0)[0] ** 2
    assert abs(squares.mean() - (9 + 1) / 3 / 2) < 4 * squares.std() / 100_000**0.5


@pytest.mark.parametrize("shape", [(8, 20), (20, 8), (10, 10)])
@pytest.mark.parametrize("lam", [0, 0.3])
@pytest.mark.parametrize("speed", [0.2, 1, 1.9])
def test_the_closed_form_equals_gradient_descent_step_by_step(shape, lam, speed):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=shape), rng.normal(size=(shape[0], 3))
    rate = speed / (2 * (np.linalg.norm(X, 2) ** 2 / len(X) + lam))
    problem, w = LeastSquares(X, y), np.zeros((shape[1], 3))
    for step in range(25):
        found = problem.weights(lam=lam, steps=step, rate=None if speed == 1 else rate)
        assert np.allclose(found, w)
        w = w - rate * 2 * (X.T @ (X @ w - y) / len(X) + lam * w)


@pytest.mark.parametrize("rank", [3, 8])
def test_descent_ends_at_the_least_norm_solution_or_at_ridge(rank):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(8, rank)) @ rng.normal(size=(rank, 20)), rng.normal(size=8)
    problem = LeastSquares(X, y)
    assert np.allclose(problem.weights(), np.linalg.lstsq(X, y)[0])
    assert np.allclose(problem.weights(steps=10**12), problem.weights())
    ridge = Ridge(alpha=8 * 0.1, fit_intercept=False).fit(X, y)
    assert np.allclose(problem.weights(lam=0.1), ridge.coef_)


def test_features_that_are_all_zero_get_no_weight():
    assert not LeastSquares(np.zeros((3, 2)), [1, 2, 3]).weights(steps=5).any()


def test_test_error_peaks_where_the_features_just_suffice_to_interpolate():
    X, y = load_digits(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(X))
    features, y = relu_features(X[order] / 8 - 1, 2000, rng=1), y[order]
    error = {}
    for width in (100, 300, 2000):
        w = LeastSquares(features[:300, :width], np.eye(10)[y[:300]]).weights()
        error[width] = np.mean((features[300:, :width] @ w).argmax(axis=1) != y[300:])
    assert error[2000] < error[100] < error[300] / 2  # the height of the peak is heavy-tailed


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"lam": -1}, "lam"), ({"steps": 1.5}, "steps"), ({"rate": 10}, "rate must be below 0.2")],
)
def test_bad_descent_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        LeastSquares([[1, 2]], [5]).weights(**settings)
