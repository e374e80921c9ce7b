"""The classes as people use them: labels, tables, scikit-learn's tools, and mistakes."""

import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from labsupport.complexity import count_dichotomies, dichotomies, empirical_rademacher
from labsupport.hypotheses import (
    HalfPlanes,
    HypothesisClass,
    Intervals,
    Rectangles,
    Stumps,
    Thresholds,
    Trigonometric,
    TrigonometricPath,
    trigonometric_errors,
)


class OneInterval(HypothesisClass):
    """A reader's version of Intervals(1)."""

    def candidates(self, X):
        for a, b in combinations([*np.unique(X), np.inf], 2):
            yield lambda Z, a=a, b=b: (a <= Z[:, 0]) & (Z[:, 0] < b)
        yield lambda Z: -np.ones(len(Z))


@pytest.fixture(
    params=[
        (Thresholds(), 1),
        (Intervals(2), 1),
        (Trigonometric(2), 1),
        (Stumps(), 3),
        (Rectangles(), 2),
        (HalfPlanes(), 2),
        (OneInterval(), 1),
    ],
    ids=lambda pair: repr(pair[0]),
)
def case(request):
    model, p = request.param
    rng = np.random.default_rng(0)
    X = rng.random((30, p))
    return clone(model), X, np.where(X[:, 0] + rng.normal(0, 0.2, 30) > 0.5, 1, -1)


@pytest.mark.parametrize(
    "pair", [(0, 1), (False, True), ("no", "yes"), (2.5, 7.0), (1, 2), (-2, -1)], ids=str
)
def test_the_larger_of_any_two_labels_plays_plus_one(case, pair):
    model, X, y = case
    expected = [pair[sign > 0] for sign in model.fit(X, y).predict(X).tolist()]
    labels = [pair[sign > 0] for sign in y.tolist()]
    for given in (labels, pd.Series(labels, dtype="category"), np.array(labels, object)[:, None]):
        assert model.fit(X, given).predict(X).tolist() == expected
        assert model.classes_.tolist() == list(pair)


@pytest.mark.parametrize("label", [-1, 0, 1, 7, True, False, "spam"], ids=repr)
def test_a_sample_with_one_label_is_fitted_without_error(case, label):
    model, X, _ = case
    model.fit(X, [label] * len(X))
    assert model.predict(X).tolist() == [label] * len(X)
    assert (model.errors_, model.classes_.tolist()) == (0, [label])


def test_no_intervals_cannot_fit_positive_labels():
    model = Intervals(0).fit([1, 2], [1, 1])
    assert (model.errors_, model.predict([1, 2]).tolist()) == (2, [-1, -1])


def test_dataframes_are_read_by_position_and_their_columns_checked(case):
    model, X, y = case
    expected = model.fit(X, y).predict(X)
    table = pd.DataFrame(X, index=np.arange(30)[::-1]).add_prefix("x")
    assert np.array_equal(model.fit(table, pd.Series(y)).predict(table), expected)
    with pytest.raises(ValueError, match="fitted on"):
        model.predict(table.add_suffix("_other"))
    assert not hasattr(model.fit(X, y), "feature_names_in_")


def test_a_fit_survives_pickling_and_changes_to_the_sample(case):
    model, X, y = case
    original = X.copy()
    expected = model.fit(X, y).predict(X)
    model.supremum(X[:5], y[:5])
    assert np.array_equal(X, original)
    X[:] = 0
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(original), expected)


def test_every_class_learns_inside_a_pipeline(case):
    model, X, y = case
    assert cross_val_score(make_pipeline(MinMaxScaler(), model), X, y, cv=3).mean() > 0.6


@pytest.mark.parametrize(("model", "name"), [(Intervals(), "k"), (Trigonometric(), "degree")])
def test_grid_search_finds_the_true_number_of_arcs(model, name):
    x = np.random.default_rng(0).random(300)
    search = GridSearchCV(model, {name: np.arange(5)}).fit(x, np.sin(4 * np.pi * x) > 0.2)
    assert search.best_params_ == {name: 2}


def test_cuts_are_exactly_where_the_prediction_changes():
    rng = np.random.default_rng(0)
    for model in [Thresholds(), Intervals(3), Trigonometric(3)] * 20:
        cuts = model.fit(rng.random(15), rng.choice([-1, 1], 15)).cuts_
        grid = np.sort(np.r_[np.linspace(0, 1, 99)[:-1], cuts, np.nextafter(cuts, 0)])
        signs = model.predict(grid)
        assert signs[0] == model.first_sign_
        assert np.array_equal(grid[1:][signs[1:] != signs[:-1]], cuts)


def test_zero_and_one_are_the_same_point_of_the_circle():
    assert trigonometric_errors([0, 1, -0.0, -3], [1, -1, 1, -1]).tolist() == [2]
    x, y = np.array([0, 2**-60, 0.5, 1 - 2**-53]), [1, -1, 1, -1]
    assert Trigonometric(2).fit(x, y).predict(x).tolist() == y


def test_the_path_holds_the_same_classifiers_as_separate_fits():
    rng = np.random.default_rng(0)
    x, y = rng.random(40), rng.choice(["a", "b"], 40)
    path, new = TrigonometricPath(x, y), rng.random(200)
    for degree in (0, 1, 5, 10**9):
        fitted = Trigonometric(degree).fit(x, y)
        assert np.array_equal(path.classifier(degree).predict(new), fitted.predict(new))
        assert path.classifier(degree).errors_ == fitted.errors_


def test_coefficients_reproduce_the_classifier_or_say_that_rounding_prevents_it():
    rng, refused = np.random.default_rng(0), []
    for degree in [0, 1, 2, 3, 5, 10, 20, 40, 80] * 6:
        x, y = rng.random(400), rng.choice([-1, 1], 400)
        model = Trigonometric(degree).fit(x, y)
        try:
            constant, cos, sin = model.coefficients()
        except ValueError as error:
            refused.append((degree, "rounding" in str(error)))
            continue
        angles = 2 * np.pi * np.outer(x, np.arange(1, degree + 1))
        values = constant + np.cos(angles) @ cos + np.sin(angles) @ sin
        assert np.array_equal(np.sign(values), model.predict(x))
    assert refused
    assert all(degree > 5 and explained for degree, explained in refused)


def test_cuts_between_adjacent_floats_have_no_coefficients():
    x = [0.5, np.nextafter(0.5, 1), 0.75]
    with pytest.raises(ValueError, match="rounding"):
        Trigonometric(1).fit(x, [-1, 1, -1]).coefficients()


def test_evenly_spaced_cuts_give_a_pure_sine_up_to_the_stated_limit():
    x, y = (np.arange(1000) + 0.5) / 1000, (-1) ** np.arange(1000)
    found = Trigonometric(500).fit(x, y).coefficients()
    np.testing.assert_allclose(found(x), y, atol=1e-9)
    with pytest.raises(ValueError, match="at most 1000 cuts"):
        Trigonometric(501).fit(np.arange(1002) / 1002, (-1) ** np.arange(1002)).coefficients()


def test_a_class_defined_by_one_method_agrees_with_the_fast_one():
    rng = np.random.default_rng(0)
    x, y, weights = rng.integers(0, 9, 11), rng.choice([-1, 1], 11), rng.normal(size=(5, 11))
    mine, fast = OneInterval(), Intervals(1)
    assert mine.fit(x, y).errors_ == fast.fit(x, y).errors_
    assert np.allclose(mine.supremum(x, weights), fast.supremum(x, weights))
    assert count_dichotomies(mine, x) == count_dichotomies(fast, x)
    assert np.array_equal(dichotomies(mine, x), dichotomies(fast, x))
    assert empirical_rademacher(mine, x) == empirical_rademacher(fast, x)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ([], "no classifier"),
        ([lambda Z: Z[:, 0]], "booleans or ±1"),
        ([lambda Z: True], "one prediction per row"),
        ([lambda Z: Z[:, 0] > 0] * 11, "limit of 10"),
    ],
)
def test_mistakes_in_a_new_class_are_explained(members, message, monkeypatch):
    monkeypatch.setattr("labsupport.hypotheses._base.MAX_CANDIDATES", 10)
    monkeypatch.setattr(OneInterval, "candidates", lambda self, X: members)
    with pytest.raises(ValueError, match=message):
        OneInterval().fit([1, 2, 3], [1, -1, 1])


def test_bad_samples_are_refused_and_the_earlier_fit_is_kept(case):
    model, X, y = case
    with pytest.raises(NotFittedError):
        model.predict(X)
    expected = model.fit(X, y).predict(X)
    holed = pd.DataFrame(X).add_prefix("x")
    holed.iloc[4, 0] = np.nan
    for points, labels, message in [
        (X, np.arange(30) % 3, "y has 3 different labels"),
        (holed, y, "column 'x0', row 4: found NaN"),
        (X * np.inf, y, "infinite"),
        (X, np.where(y > 0, 1, np.nan), "y, row .*NaN"),
        (X, ["a"] * 29 + [np.nan], "y, row 29"),
        (X, pd.array([True] * 29 + [None]), "y, row 29"),
        (X, y[:-1], "X has 30 rows and y has 29"),
        (X, np.c_[y, y], "y must hold one label for each row"),
        (X[:0], y[:0], "empty"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.fit(points, labels)
    with pytest.raises(ValueError, match="feature"):
        model.predict(np.ones((2, 4)))
    for weights in (y[:-1], np.ones((30, 2)), y * np.nan, y * 1e308):
        with pytest.raises(ValueError, match="weights"):
            model.supremum(X, weights)
    assert np.array_equal(model.predict(X), expected)


@pytest.mark.parametrize(
    ("model", "p", "message"),
    [
        (Thresholds(), 2, "takes 1 feature, but X has 2"),
        (Trigonometric(1), 2, "takes 1 feature"),
        (HalfPlanes(), 3, "takes 2 features, but X has 3"),
        (Rectangles(), 1, "takes 2 features"),
        (Intervals(-1), 1, "k must be at least 0"),
        (Trigonometric(1.5), 1, "degree must be a whole number"),
    ],
)
def test_wrong_features_and_parameters_are_named(model, p, message):
    for call in (model.fit, model.supremum):
        with pytest.raises(ValueError, match=message):
            call(np.ones((2, p)), [1, -1])
