"""The checks on independent rows, against closed forms, scikit-learn and untidy data."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn import model_selection
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from labsupport.bounds import failure_rate
from labsupport.diagnostics import (
    ValidationCurve,
    bias_variance,
    certify,
    randomization_test,
    validation_curve,
)
from labsupport.problems import NoisyArcs

N = 90
RNG = np.random.default_rng(0)
X = RNG.normal(size=(N, 3))
TARGET = X[:, 0] + RNG.normal(size=N)
CODES = np.digitize(TARGET, [-0.6, 0.6])
NAMES = np.array(["high", "low", "middle"])[CODES]


@pytest.fixture
def table():
    frame = pd.DataFrame({"age": X[:, 0], "dose": X[:, 1], "town": np.resize(list("abc"), N)})
    frame.loc[[3, 40], "dose"] = np.nan
    return frame.set_axis(np.random.default_rng(1).permutation(N) + 500)


def prepared(estimator):
    columns = make_column_transformer(
        (SimpleImputer(), ["age", "dose"]), (OneHotEncoder(handle_unknown="ignore"), ["town"])
    )
    return make_pipeline(columns, estimator)


def on_training_rows(model, X, y, parameter="max_depth", **options):
    return [
        bias_variance(model, X, y, repeats=10, rng=0, **options),
        validation_curve(model, X, y, parameter, [1, 3], cv=3, rng=0, **options),
        randomization_test(model, X, y, repeats=2, rng=0, **options),
    ]


def sentences(*arguments, **options):
    return [result.sentence for result in on_training_rows(*arguments, **options)]


def test_the_variance_of_a_mean_is_the_variance_of_the_targets_over_n():
    split = bias_variance(DummyRegressor(), X[:80], TARGET[:80], repeats=1500, rng=0)
    spread = TARGET[:80].var(ddof=1)
    assert split.n_fitted == 36 and "fits to 36 rows" in split.sentence
    assert split.variance == pytest.approx(spread / 36, rel=4 * np.sqrt(2 / 750))
    assert split.bias_squared_plus_noise == pytest.approx(spread, 0.02)


def test_a_uniform_guess_among_three_classes_has_variance_one_third_even_with_few_fits():
    y = np.resize(["a", "b", "c"], 3000)
    split = bias_variance(DummyClassifier(strategy="uniform"), np.zeros(3000), y, repeats=10, rng=0)
    assert (split.loss, split.variance) == pytest.approx((2 / 3, 1 / 3), abs=0.02)
    assert "two fits disagree" in split.sentence


def test_with_labels_0_and_1_the_classifier_split_is_the_square_loss_split():
    y = (TARGET > 0).astype(int)
    # In one dimension, both kinds of full tree copy the nearest label.
    a = bias_variance(DecisionTreeClassifier(), X[:, 0], y, repeats=20, rng=0)
    b = bias_variance(DecisionTreeRegressor(), X[:, 0], y, repeats=20, rng=0)
    assert a.variance > 0.02
    assert (a.loss, a.variance) == pytest.approx((b.loss, b.variance))


def test_a_memorizer_is_scored_only_on_rows_that_it_did_not_see():
    rng = np.random.default_rng(0)
    split = bias_variance(KNeighborsClassifier(1), rng.random(800), rng.random(800) < 0.5, rng=0)
    assert split.loss == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize(
    ("model", "y", "name", "scoring", "offset"),
    [
        (Ridge(), TARGET, "alpha", "neg_mean_squared_error", 0),
        (SVC(), NAMES, "C", "accuracy", 1),
    ],
)
def test_the_validation_curve_is_scikit_learns(model, y, name, scoring, offset):
    cv = model_selection.KFold(4, shuffle=True, random_state=0)
    ours = validation_curve(model, X, y, name, [100, 0.1, 3], cv=cv)
    train, held = model_selection.validation_curve(
        model, X, y, param_name=name, param_range=[0.1, 3, 100], cv=cv, scoring=scoring
    )
    assert ours.train_error == pytest.approx(offset - train.mean(axis=1))
    assert ours.validation_error == pytest.approx(offset - held.mean(axis=1))
    assert ours.best_value == [0.1, 3, 100][held.mean(axis=1).argmax()]


def test_as_many_folds_as_rows_is_leave_one_out():
    def error(cv):
        return validation_curve(Ridge(), X[:12], TARGET[:12], "alpha", [1, 9], cv=cv, rng=0)

    assert error(12).validation_error == pytest.approx(
        error(model_selection.LeaveOneOut()).validation_error
    )


@pytest.mark.parametrize(
    ("values", "errors", "warns"),
    [
        ((1, 2, 3), [1, 2, 3], True),
        ((1, 2, 3), [3, 2, 1], True),
        ((1, 2, 3), [2, 1, 1], True),
        ((1, 2, 3), [1, 1, 1], True),
        ((1, 2, None), [3, 2, 1], True),
        ((1, 2, 3), [2, 1, 2], False),
        (("linear", "poly", "rbf"), [1, 2, 3], False),
    ],
)
def test_the_sentence_warns_when_the_least_error_is_at_an_end(values, errors, warns, pyplot):
    curve = ValidationCurve("k", values, np.zeros(3), np.array(errors, float), "error rate")
    assert curve.at_edge == warns == ("Warning" in curve.sentence)
    assert list(curve.plot().lines[1].get_ydata()) == errors


def test_least_squares_fits_p_over_n_minus_1_of_shuffled_targets():
    share = randomization_test(LinearRegression(), X, TARGET, repeats=300, rng=0).noise_fitted
    assert share.kind == "lower"
    assert abs(share.value - 3 / (N - 1)) < 4 * share.stderr


def test_a_memorizer_fits_all_the_noise_and_a_constant_none():
    assert randomization_test(KNeighborsClassifier(1), X, NAMES, rng=0).noise_fitted.value == 1
    constant = randomization_test(DummyClassifier(), X, NAMES, rng=0)
    assert constant.noise_fitted.value == 0
    assert "no better than the constant" in constant.sentence


def test_the_certificate_is_the_clopper_pearson_limit_and_is_printed_rounded_up():
    model = LogisticRegression().fit(X[:50], NAMES[:50])
    y_test = np.append(NAMES[50:-1], "never seen")
    errors = int(np.sum(model.predict(X[50:]) != y_test))
    for size in (1, 5):
        result = certify(model, X[50:], y_test, delta=0.1, size=size)
        exact = stats.binomtest(errors, 40, alternative="less").proportion_ci(1 - 0.1 / size).high
        assert (result.errors, result.bound.total) == (errors, pytest.approx(exact))
        printed = float(re.search(r"at most ([\d.]+)%", result.sentence)[1]) / 100
        assert exact <= printed < exact + 0.001


def test_a_miss_equal_to_the_tolerance_is_not_a_failure():
    model = DummyRegressor().fit([[0]], [0])
    assert certify(model, np.zeros(5), [-3, -2, 0, 2, 2.5], tolerance=2).errors == 2


@pytest.mark.parametrize("kind", ["classifier", "regressor with Cauchy noise"])
def test_the_certificate_fails_no_more_often_than_delta(kind):
    arcs = NoisyArcs()

    def trial(rng):
        if kind == "classifier":
            model = DummyClassifier(strategy="constant", constant=1).fit([[0]], [1])
            return 0.1 + 0.8 * 0.45, certify(model, *arcs.sample(60, rng), delta=0.2).bound
        model, y = DummyRegressor().fit([[0]], [0]), rng.standard_cauchy(60)
        return 0.5, certify(model, np.zeros(60), y, tolerance=1, delta=0.2).bound

    result = failure_rate(trial, 0.2, repeats=300, rng=0)
    assert result.consistent and result.rate > 0.05


@pytest.mark.parametrize(
    "labels",
    [
        NAMES.tolist(),
        NAMES[:, None],
        pd.Series(NAMES, dtype="category"),
        pd.Series(NAMES, dtype="string"),
        pd.Series(CODES, dtype="Int64"),
        pd.Series(10 * CODES - 7, dtype=object),
    ],
)
def test_the_names_of_the_labels_do_not_matter(labels):
    tree = DecisionTreeClassifier()
    assert sentences(tree, X, labels) == sentences(tree, X, CODES)


def test_the_estimator_sees_the_users_own_labels():
    model = DummyClassifier(strategy="constant", constant="low")
    assert randomization_test(model, X, NAMES).train_error == np.mean(NAMES != "low")


def test_a_class_of_two_rows_is_enough():
    results = on_training_rows(LogisticRegression(), X, np.arange(N) < 2, "C")
    assert results[2].constant_error == 2 / N


@pytest.mark.parametrize(
    ("tree", "y", "tolerance"),
    [(DecisionTreeClassifier(), NAMES, None), (DecisionTreeRegressor(), TARGET, 1)],
)
def test_a_pipeline_on_a_messy_table_agrees_with_its_tidy_copy(table, tree, y, tolerance, pyplot):
    model, before = prepared(tree), table.copy()
    name = f"{model.steps[-1][0]}__max_depth"
    misaligned = pd.Series(y, index=np.sort(table.index))
    results = on_training_rows(model, table, misaligned, name)
    assert [r.sentence for r in results] == sentences(model, table.reset_index(drop=True), y, name)
    with pytest.raises(NotFittedError):
        certify(model, table, y, tolerance=tolerance)
    model.fit(table[:60], y[:60])
    results.append(certify(model, table[60:], misaligned[60:], tolerance=tolerance))
    pd.testing.assert_frame_equal(table, before)
    for result in results:
        assert "cannot" in result.sentence and repr(result).split() == result.sentence.split()
        ax = result.plot()
        assert ax.get_xlabel() and ax.has_data()


def test_sparse_rows_and_a_second_process_change_nothing():
    expected = sentences(Ridge(fit_intercept=False), X, TARGET, "alpha")
    assert sentences(Ridge(fit_intercept=False), sparse.coo_matrix(X), TARGET, "alpha") == expected
    random_tree = DecisionTreeClassifier(splitter="random")
    assert sentences(random_tree, X, NAMES, n_jobs=2) == sentences(random_tree, X, NAMES)


@pytest.mark.parametrize(
    "check",
    [
        bias_variance,
        randomization_test,
        lambda model, X, y: validation_curve(model, X, y, "C", [1, 2]),
        lambda model, X, y: certify(model.fit(X.assign(**{X.columns[1]: 0}), y), X, y),
    ],
)
@pytest.mark.parametrize(("column", "fault"), [("dose", "NaN"), ("town", "text")])
def test_a_column_that_the_estimator_cannot_take_is_named(table, check, column, fault):
    with pytest.raises(ValueError, match=f"column '{column}', row .*{fault}"):
        check(LogisticRegression(), table[["age", column]], NAMES)


def test_an_unrelated_failure_is_not_blamed_on_a_column(table):
    with pytest.raises(ValueError, match="n_neighbors") as caught:
        bias_variance(prepared(KNeighborsClassifier(500)), table, NAMES)
    assert "Likely cause" not in str(caught.value)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bias_variance(SVC, X, NAMES), "pass an instance"),
        (lambda: bias_variance(KMeans(), X, NAMES), "classifier or regressor"),
        (lambda: bias_variance(SVC(kernel="precomputed"), X @ X.T, NAMES), "precomputed"),
        (lambda: bias_variance(SVC(), X, NAMES[1:]), "lengths differ"),
        (lambda: bias_variance(SVC(), X, ["a"] * N), "nothing to learn"),
        (lambda: bias_variance(SVC(), X[:2], [0, 1]), "too few"),
        (lambda: bias_variance(SVC(), X[:2], ["a", 1]), "mixes text"),
        (lambda: bias_variance(SVC(), X[:2], pd.Series(["a", None], name="z")), "'z'.*missing"),
        (lambda: bias_variance(Ridge(), X, NAMES), "y, .*text"),
        (lambda: bias_variance(SVC(), X, TARGET), "use a regressor"),
        (lambda: bias_variance(Ridge(), X, X), "y must have shape"),
        (lambda: validation_curve(make_pipeline(SVC()), X, NAMES, "C", [1, 2]), "'svc__C'"),
        (lambda: validation_curve(SVC(), X, NAMES, "C", [1]), "at least two"),
        (lambda: validation_curve(SVC(), X, NAMES, "C", 1), "values must be a list"),
        (lambda: validation_curve(SVC(), X, NAMES, "C", [1, 2], cv=N + 1), "cv must be at most"),
        (lambda: validation_curve(SVC(), X, NAMES, "C", [1, 2], cv="loo"), "cv must be"),
        (lambda: certify(Ridge().fit(X, TARGET), X, TARGET), "needs a tolerance"),
        (lambda: certify(SVC().fit(X, NAMES), X, NAMES, tolerance=1), "for regressors"),
        (lambda: certify(SVC().fit(X, NAMES), X, CODES), "another kind"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
