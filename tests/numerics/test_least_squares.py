"""Everything that rests on the ridge solver, against arithmetic with 1,500 digits."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

from labsupport.bias_variance import decompose, decompose_ridge
from labsupport.networks.interpolation import LeastSquares, memorize
from labsupport.polynomials import legendre_features, polynomial
from labsupport.problems import NoisyCurve
from labsupport.ridge import ridge_bias_variance, ridge_cv, ridge_path
from labsupport.selection import aic, ridge_frontier
from tests.numerics.exact import awkward, centred, dated, distance, precise, ridge, ridge_map

pytestmark = pytest.mark.filterwarnings("error", "ignore::labsupport.ridge.GridEdgeWarning")
X, Y, TAME = dated(1)
LEAST_ERROR = np.mean((LinearRegression().fit(TAME, Y).predict(TAME) - Y) ** 2)


@pytest.mark.parametrize("seed", range(40))
def test_weights_and_fitted_values_are_right_whatever_the_units(seed):
    X, y, lam = awkward(seed)
    y -= y[0]  # predictions near 1.7e12 would hide an error
    w, predict = ridge(X, y, lam)
    path = ridge_path(X, y, lam)
    assert distance(path.coef, w) < 1e-7
    assert distance(path.predict(X), predict(X)) < 1e-9


@pytest.mark.parametrize("seed", range(16))
def test_bias_variance_and_degrees_of_freedom_are_those_of_the_hat_matrix(seed):
    X, f, lam = awkward(seed)
    n, H = len(f), centred(X) @ ridge_map(centred(X), lam)
    right = [sum((H @ centred(f) - centred(f)) ** 2) / n, (1 + (H**2).sum()) / n, 1 + H.trace()]
    terms = ridge_bias_variance(X, f, 1, lam)
    assert_allclose([terms.bias_squared, terms.variance, terms.df], np.float64(right), 1e-9, 1e-18)


@pytest.mark.parametrize("seed", range(12))
def test_leave_one_out_is_a_refit_without_each_row(seed):
    X, y, lam = awkward(seed, rows=(4, 9))
    right = []
    for i in range(len(y)):
        predict = ridge(np.delete(X, i, axis=0), np.delete(y, i), lam)[1]
        right.append(float((predict(X[i]) - y[i]) ** 2))
    assert_allclose(ridge_cv(X, y, lam, cv="loo").fold_errors[:, 0], right, rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize("far", [1e5, 1e12, 1e20, 1e37])
@pytest.mark.parametrize("row", [0, 5])
def test_leave_one_out_is_right_beside_a_far_outlier(row, far):
    table, y = TAME[:6, :2].copy(), Y[:6]
    table[row, 0] = far
    fits = [ridge(np.delete(table, i, axis=0), np.delete(y, i), 0.01)[1] for i in range(6)]
    right = [float((fits[i](table[i]) - y[i]) ** 2) for i in range(6)]
    assert_allclose(ridge_cv(table, y, 0.01, cv="loo").fold_errors[:, 0], right, rtol=1e-8)


@pytest.mark.parametrize("unit", [1, 1e3, 1e9])
def test_a_timestamp_fits_as_well_as_a_day_number_even_if_repeated(unit):
    X = dated(unit)[0]
    for table in X, np.column_stack([X, X[:, 3], X[:, 3] / 1000]):
        fitted = ridge_path(table, Y, [0, 1e-6]).predict(table)
        assert_allclose(np.mean((fitted - Y) ** 2, axis=1), LEAST_ERROR, rtol=1e-8)
        assert ridge_bias_variance(table, Y, 1, 0).df == 8
        assert ridge_frontier(table, Y + 1.7e9, 0).loss[0] == pytest.approx(LEAST_ERROR)
        assert aic([table], Y + 1.7e9).score == pytest.approx(aic([TAME], Y).score)
        for cv in 5, "loo":
            found, right = (ridge_cv(A, Y, 0, cv=cv).mean_error for A in (table, TAME))
            assert_allclose(found, right, rtol=1e-8)


def test_powers_of_one_input_keep_their_rank_despite_their_sizes():
    powers = np.linspace(0, 10, 30)[:, None] ** np.arange(1, 16)
    assert ridge_bias_variance(powers, Y[:30], 1, 0).df == 16


def test_a_duration_adds_nothing_to_a_start_and_an_end():
    duration = np.random.default_rng(0).integers(1000, size=len(Y))
    table = np.column_stack([X[:, :3] / 1e6, X[:, 3] * 1e3, X[:, 3] * 1e3 + duration, duration])
    assert ridge_bias_variance(table, Y, 1, 0).df == 6
    assert distance(ridge_path(table, Y, 0).predict(table), ridge(table, Y, 0)[1](table)) < 1e-6


@pytest.mark.parametrize("scale", [1e-200, 1e200])
@pytest.mark.parametrize("lam", [0, 1e-3])
def test_inputs_whose_squares_are_not_floats_are_fitted(scale, lam):
    table, y = TAME[:12, :4] * scale, Y[:12]
    assert distance(ridge_path(table, y, lam).coef, ridge(table, y, lam)[0]) < 1e-12
    assert (
        distance(LeastSquares(table, y).weights(lam=lam), ridge_map(precise(table), lam) @ y)
        < 1e-12
    )
    like = lam * 1e100 * (scale < 1)  # beside these inputs the penalty is nothing, or everything
    for cv in 3, "loo":
        found = ridge_cv(table, y, lam, cv=cv).mean_error
        assert_allclose(found, ridge_cv(TAME[:12, :4], y, like, cv=cv).mean_error, rtol=1e-10)
    found = ridge_bias_variance(table, y, 1, lam).df
    assert found == pytest.approx(ridge_bias_variance(TAME[:12, :4], y, 1, like).df)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_units_of_y_add_a_constant_to_aic(scale):
    designs = [TAME[:, :p] for p in range(5)]
    assert_allclose(aic(designs, Y * scale).score - aic(designs, Y).score, 240 * np.log(scale))


@pytest.mark.parametrize("seed", range(12))
def test_descent_ends_at_ridge_whatever_the_units(seed):
    X, y, lam = awkward(seed, offset=0)
    y -= y[0]
    w, found = ridge_map(precise(X), lam) @ y, LeastSquares(X, y).weights(lam=lam)
    assert distance(found, w) < 1e-7
    assert max(abs(precise(X) @ (precise(found) - w))) < 1e-9


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_steps_of_descent_at_the_default_rate_do_not_depend_on_a_common_unit(scale):
    found = LeastSquares(TAME * scale, Y).weights(steps=50)
    assert_allclose(found * scale, LeastSquares(TAME, Y).weights(steps=50), rtol=1e-9)


@pytest.mark.parametrize(("low", "width", "degree"), [(0, 1, 9), (2000, 25, 3), (1.7e12, 3e10, 4)])
def test_a_polynomial_is_the_least_squares_one_outside_the_unit_interval_too(low, width, degree):
    x = low + width * np.random.default_rng(0).random(30)
    right = LinearRegression().fit(features := legendre_features((x - low) / width, degree), Y[:30])
    found = polynomial(degree).fit(x, Y[:30]).predict(x)
    assert distance(found, right.predict(features)) < 1e-5


def test_repeated_inputs_are_no_reason_to_refuse_a_polynomial():
    x = [0.3, 0.1 + 0.2, 0.9, 0.9]
    assert polynomial(5).fit(x, [1, 3, 4, 6]).predict(x) == pytest.approx([2, 2, 5, 5])


@pytest.mark.parametrize(
    ("offsets", "units", "level", "size"),
    [
        (2.0**40, 1, 0, 1),
        (0, [1e-9, 1, 1e18], 0, 1),
        (0, 1e200, 0, 1),
        (0, 1e-200, 0, 1),
        (0, 1, 1e9, 1),
        (0, 1, 0, 1e100),
        (0, 1, 0, 1e-100),
    ],
)
def test_the_decomposition_of_least_squares_ignores_offsets_and_units(offsets, units, level, size):
    def terms(offsets, units, level, size):
        def features(X):
            return (np.round(1000 * legendre_features(X, 3)) + offsets) * units

        problem = NoisyCurve(lambda x: level + size * np.sin(6 * x), noise=0.3 * size)
        found = decompose_ridge(features, problem, 15, 0, repeats=10, rng=0)[0]
        return [
            [t.value / size**2, t.stderr / size**2] for t in (found.bias_squared, found.variance)
        ]

    rtol = 1e-4 if level else 1e-9  # the targets themselves are rounded
    assert_allclose(terms(offsets, units, level, size), terms(0, 1, 0, 1), rtol=rtol)


def test_an_offset_does_not_excuse_a_network_that_fails_to_memorize():
    with pytest.raises(ValueError, match="too close"):
        memorize([0, 1e-20, 1], 1.7e9 + np.array([0, 1, 0]), rng=0)


def test_a_column_that_has_all_but_underflowed_is_harmless_under_a_penalty():
    table = TAME[:10, [0, 1, 1, 2]] * [1e6, 1, 1, 1e-315]
    assert distance(ridge_path(table, Y[:10], 1e-9).coef, ridge(table, Y[:10], 1e-9)[0]) < 1e-9


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ridge_path(TAME * 1e-200, Y * 1e200, 0), "differ so much in scale"),
        (lambda: ridge_path(TAME * 1e200, Y * 1e-200, 0), "differ so much in scale"),
        (lambda: ridge_path(TAME * 1e305, Y, 0), "too large to add up"),
        (lambda: ridge_path(TAME[:, :2] * [1e200, 1e-200], Y, 0), "range in size"),
        (lambda: ridge_path(TAME, Y * 1e200, 0).predict(TAME * 1e200), "overflows"),
        (lambda: ridge_cv(TAME, Y * 1e200, [1]), "too large to square"),
        (lambda: ridge_cv(TAME, Y * 1e-200, [1]), "too small to square"),
        (lambda: ridge_cv([1, 2, 4, 1e200], Y[:4], [1], cv="loo"), "so far from the others"),
        (lambda: ridge_bias_variance(TAME, Y * 1e200, 1, 1), "spread of f"),
        (lambda: ridge_frontier(TAME * 1e200, Y, [0, 1]), "largest weight"),
        (lambda: aic([TAME], TAME[:, 0] + 1.7e9), "exactly, to within rounding"),
        (lambda: polynomial(9).fit(2000 + np.arange(20), Y[:20]), "rounding hides"),
        (lambda: legendre_features([1e200], 2), "overflows"),
        (lambda: NoisyCurve(noise=1e200), "noise"),
        (lambda: NoisyCurve().risk(lambda x: 1e200), "too large to square"),
        (lambda: decompose(polynomial(1), NoisyCurve(lambda x: 1e200 * x**2), 9), "to square"),
    ],
)
def test_what_floats_cannot_hold_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
