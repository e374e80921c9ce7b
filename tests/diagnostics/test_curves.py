"""Learning curves, scorers, settings that fail, and warnings that apply."""

import numpy as np
import pytest
from sklearn import model_selection as ms
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, f1_score, make_scorer, matthews_corrcoef
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from labsupport import diagnostics as D

RNG = np.random.default_rng(0)
X = RNG.normal(size=(150, 3))
TARGET = X[:, 0] + RNG.normal(size=150)


def test_the_learning_curve_of_least_squares_is_the_known_one():
    rng, sizes = np.random.default_rng(0), np.array([60, 120])
    rows, y = rng.normal(size=(3000, 30)), rng.normal(size=3000)
    curve = D.learning_curve(
        LinearRegression(fit_intercept=False), rows, y, sizes=sizes, cv=30, rng=0
    )
    assert curve.validation_error == pytest.approx(1 + 30 / (sizes - 31), rel=0.12)
    assert curve.train_error == pytest.approx(1 - 30 / sizes, rel=0.12)
    assert "still falling" in curve.sentence


def test_a_constant_gains_nothing_and_the_largest_size_is_plain_cross_validation():
    curve = D.learning_curve(DummyRegressor(strategy="constant", constant=0), X, TARGET, rng=0)
    assert "no clear gain" in curve.sentence
    assert curve.sizes.tolist() == [12, 24, 42, 60, 90, 120]
    full = D.learning_curve(Ridge(), X, TARGET, cv=ms.KFold(5), scoring="r2").fold_errors[-1]
    assert full == pytest.approx(1 - ms.cross_val_score(Ridge(), X, TARGET))


@pytest.mark.parametrize(
    ("scoring", "best"),
    [("roc_auc", 1), ("neg_log_loss", 0), ("neg_brier_score", 0), (make_scorer(f1_score), 0)],
)
def test_a_scorer_gives_scikit_learns_scores_as_losses(scoring, best):
    y, options = TARGET > 0.5, {"scoring": scoring, "cv": ms.KFold(3)}
    curve = D.validation_curve(LogisticRegression(), X, y, "C", [0.01, 1], **options)
    theirs = ms.cross_val_score(LogisticRegression(), X, y, **options)
    assert curve.validation_error[1] == pytest.approx(best - theirs.mean())
    noise = D.randomization_test(LogisticRegression(), X, y, scoring=scoring, repeats=2, rng=0)
    assert noise.train_error < min(noise.constant_error, noise.shuffled_errors.min())


@pytest.mark.parametrize("metric", [accuracy_score, f1_score, matthews_corrcoef])
def test_a_memorizer_fits_all_the_noise_by_any_scorer(metric):
    options = {"scoring": make_scorer(metric), "repeats": 2}
    noise = D.randomization_test(DecisionTreeClassifier(), X, TARGET > 2, **options)
    assert noise.noise_fitted.value == pytest.approx(1)


def test_a_scorer_on_folds_that_lack_a_class_is_flagged():
    y, options = np.arange(150) < 3, {"scoring": make_scorer(f1_score, zero_division=0)}
    curve = D.validation_curve(LogisticRegression(), X, y, "C", [1, 2], **options)
    assert "class True is missing from some folds" in curve.sentence


def test_a_value_or_a_size_that_fails_is_named_and_the_rest_are_kept():
    knn = KNeighborsRegressor()
    curve = D.validation_curve(knn, X, TARGET, "n_neighbors", [1, 5, 140, 500], rng=0)
    whole = D.validation_curve(knn, X, TARGET, "n_neighbors", [1, 5], rng=0)
    assert curve.values == (1, 5) and list(curve.validation_error) == list(whole.validation_error)
    assert "140 failed: the estimator works on all 150 rows" in curve.sentence
    assert "500 failed: Expected n_neighbors" in curve.sentence
    learning = D.learning_curve(knn, X, TARGET, sizes=[2, 10, 100], rng=0)
    assert learning.sizes.tolist() == [10, 100] and "fits to 2 rows failed" in learning.sentence


@pytest.mark.parametrize(
    ("model", "parameter", "values", "warns"),
    [
        (KNeighborsRegressor(), "n_neighbors", [1, 30], False),
        (KNeighborsRegressor(), "n_neighbors", [2, 30], True),
        (DecisionTreeRegressor(), "max_depth", [1, None], False),
        (DecisionTreeRegressor(), "max_features", [0.1, 1.0], False),
        (Ridge(), "alpha", [0, 100], False),
        (Ridge(), "alpha", [1, 100], True),
    ],
)
def test_an_end_is_warned_of_only_if_something_lies_beyond(model, parameter, values, warns):
    curve = D.validation_curve(model, X, X[:, 0], parameter, values, rng=0)
    assert curve.at_edge and ("may lie beyond" in curve.sentence) == warns


@pytest.mark.parametrize(
    ("sizes", "message"),
    [([50], "two different"), ([10, 121], "trains on 120"), (5, "list"), ([0.5, 20], "above 1")],
)
def test_bad_sizes_are_explained(sizes, message):
    with pytest.raises((ValueError, TypeError), match=message):
        D.learning_curve(Ridge(), X, TARGET, sizes=sizes)
