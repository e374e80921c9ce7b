"""The lasso and the constrained forms, against the exact conditions for a minimum."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn.linear_model import LinearRegression

from labsupport.penalties import constrained, penalized
from tests.numerics import exact
from tests.numerics.exact import awkward, centred, dated, distance, mp

pytestmark = pytest.mark.filterwarnings("error")
KINDS = ["ridge", "lasso"]
_, Y, TAME = dated(1)


def assert_lasso_minimum(X, y, lam, coef):
    """Solve precisely with these signs. They must come back, and no column may pull too hard."""
    X, y, used = centred(X), centred(y), coef != 0
    price, signs = len(y) * (mp.mpf(lam) or exact.ALMOST_ZERO) / 2, np.sign(coef[used]).astype(int)
    w = np.zeros(len(coef), dtype=object)
    if used.any():
        w[used] = exact.solve(
            X[:, used].T @ X[:, used], X[:, used].T @ y - signs.astype(object) * price
        )
    assert all(w[used] * signs > 0)
    assert max(abs((y - X @ w) @ X)) <= price * (1 + 1e-8)
    assert distance(coef, w) < 1e-7
    assert max(abs(X @ (exact.precise(coef) - w))) < 1e-9


@pytest.mark.parametrize("seed", range(60))
def test_the_lasso_is_the_minimum_whatever_the_units(seed):
    X, y, lam = awkward(seed)
    assert_lasso_minimum(X, y, lam, penalized(X, y, lam, kind="lasso").coef)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(16))
def test_a_constrained_fit_spends_its_radius_and_is_the_penalized_fit(seed, kind):
    X, y, _ = awkward(seed)
    radius = penalized(X, y, 0, kind=kind).radius * [0.6, 1e-3, 1e-25][seed % 3]
    fit = constrained(X, y, radius, kind=kind)
    assert fit.radius == pytest.approx(radius, rel=1e-12, abs=0)
    assert fit.error == pytest.approx(penalized(X, y, fit.lam, kind=kind).error, rel=1e-9)
    if kind == "ridge":
        assert distance(fit.coef, exact.ridge(X, y, fit.lam)[0]) < 1e-7


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("unit", [1, 1e3, 1e9])
def test_no_penalty_is_least_squares_with_timestamps_and_dummies(unit, kind):
    least = np.mean((LinearRegression().fit(TAME, Y).predict(TAME) - Y) ** 2)
    fit = penalized(dated(unit)[0], Y, 0, kind=kind)
    assert fit.error == pytest.approx(least, rel=1e-10)
    assert_allclose(fit.coef[:3], penalized(TAME, Y, 0, kind=kind).coef[:3], rtol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_scaling_the_inputs_and_the_radius_inversely_scales_the_weights(scale, kind):
    fit, plain = (
        constrained(TAME * scale, Y, 1 / scale, kind=kind),
        constrained(TAME, Y, 1, kind=kind),
    )
    assert fit.radius * scale == pytest.approx(1, rel=1e-12)
    assert_allclose(fit.coef * scale, plain.coef, atol=1e-11)
    assert fit.error == pytest.approx(plain.error)
    assert_allclose(fit.lam, plain.lam * scale * (scale if kind == "ridge" else 1))


def test_the_least_l1_norm_recovers_a_sparse_truth_from_too_few_rows():
    X = np.random.default_rng(0).normal(size=(25, 60))
    truth = np.r_[3, -2, 1, np.zeros(57)]
    assert_allclose(penalized(X, X @ truth, 0, kind="lasso").coef, truth, atol=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_the_least_l1_norm_is_that_of_a_linear_program_despite_ties_and_decimals(seed):
    rng = np.random.default_rng(seed)
    whole = rng.integers(-1, 2, size=(rng.integers(3, 12), 8))[:, rng.integers(8, size=12)]
    X = whole * rng.choice([1, 0.1, 0.3], 12) + rng.choice([0, 0.1, 273.15], 12)
    y, Z = X @ rng.choice([0, 0, 0, 1, -1], 12), X - X.mean(axis=0)
    least = linprog(np.ones(24), A_eq=np.hstack([Z, -Z]), b_eq=y - y.mean()).fun
    fit = penalized(X, y, 0, kind="lasso")
    assert (fit.radius, fit.error) == pytest.approx((least, 0), abs=1e-8)


def test_a_column_repeated_up_to_rounding_gives_the_lasso_nothing_new():
    fit = penalized(np.column_stack([TAME, TAME[:, 0] + 273.15]), Y, 0, kind="lasso")
    plain = penalized(TAME, Y, 0, kind="lasso")
    assert (fit.radius, fit.error) == pytest.approx((plain.radius, plain.error))


@pytest.mark.parametrize("kind", KINDS)
def test_what_floats_cannot_hold_is_refused_with_its_cause(kind):
    with pytest.raises(ValueError, match="too large to square"):
        penalized(TAME, Y * 1e200, 1, kind=kind)
    with pytest.raises(ValueError, match="differ so much in scale"):
        penalized(TAME * 1e-250, Y * 1e100, 0, kind=kind)
