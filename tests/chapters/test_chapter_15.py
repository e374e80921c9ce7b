"""Chapter 15: which perfect fit gradient descent finds, and double descent."""

import numpy as np
import pytest

from labsupport.networks import digits
from labsupport.networks.interpolation import LeastSquares
from tests.chapters.support import cell_names


def test_the_two_perfect_fits_share_a_class_and_the_one_from_zero_is_nearer_the_truth():
    page = cell_names("15", "def ramps")
    X, everywhere = page["ramps"](page["x"]), page["ramps"](page["grid"])
    errors = []
    for start in [np.zeros(100), *np.random.default_rng(1).normal(0, 10, (20, 100))]:
        w = start + np.linalg.pinv(X) @ (page["targets"] - X @ start)
        np.testing.assert_allclose(X @ w, page["targets"], atol=1e-9)
        errors.append(np.mean((everywhere @ w - np.sin(np.pi * page["grid"])) ** 2))
    assert np.argmin(errors) == 0


def test_descent_adds_the_shortest_correction_to_its_start():
    rng = np.random.default_rng(0)
    X, y, start = rng.normal(size=(5, 12)), rng.normal(size=5), rng.normal(size=12)
    path, rate = [start], 0.5 * 5 / np.linalg.norm(X, 2) ** 2
    for _ in range(1000):
        path.append(path[-1] - 2 * rate / 5 * X.T @ (X @ path[-1] - y))
    np.testing.assert_allclose(path[7] - start, LeastSquares(X, y - X @ start).weights(steps=7))
    np.testing.assert_allclose(path[-1] - start, np.linalg.pinv(X) @ (y - X @ start))


def test_nearly_parallel_rows_need_a_long_fit_until_a_feature_separates_them():
    X = np.array([[0, 1, 0], [0.1, 1, 1]])
    np.testing.assert_allclose(np.linalg.solve(X[:, :2], [1, 2]), [10, 1])
    assert np.linalg.svd(X[:, :2])[1][-1] == pytest.approx(0.07, abs=0.005)
    assert np.linalg.norm(np.linalg.pinv(X) @ [1, 2]) <= 2**0.5


def test_the_spike_is_where_the_square_loss_reaches_zero_and_past_it_the_norm_falls():
    page = cell_names("15", "centred = ", "widths = [")
    widths, wrong, loss = np.array(page["widths"]), page["wrong"], page["loss"]
    assert np.array_equal(~wrong[:, :300].any(axis=1), widths >= 100)
    assert np.array_equal(loss[:, :300].mean(axis=1) < 1e-12, widths >= 300)
    assert widths[wrong[:, 300:].mean(axis=1).argmax()] == 300
    norms = np.array([np.linalg.norm(w) for w in page["fits"]])
    assert np.all(np.diff(norms[widths >= 300]) < 0)


def test_57_of_the_validation_labels_are_wrong():
    assert np.sum(digits(corruption=0.4)[1][800:] != digits()[1][800:]) == 57


def test_the_exact_risk_has_two_descents_and_agrees_with_a_simulation():
    beta, rng = np.r_[0.4, 0.4, np.full(98, 0.1)], np.random.default_rng(1)
    for p, quoted in [(0, 1.34), (2, 1.14), (26, 4.03), (100, 1.09)]:
        Z = rng.normal(size=(1500, 20, 100))
        X, y = Z[..., :p], (Z @ beta + rng.normal(0, 0.2, (1500, 20)))[..., None]
        w = X.mT @ np.linalg.solve(X @ X.mT, y) if p > 20 else np.linalg.solve(X.mT @ X, X.mT @ y)
        risks = 0.04 + beta[p:] @ beta[p:] + np.sum((w[..., 0] - beta[:p]) ** 2, axis=1)
        assert abs(risks.mean() - quoted) < 0.005 + 4 * risks.std() / 1500**0.5
