"""Groups stay whole, time runs forward, every class is seen, and repeats are noticed."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import model_selection as ms
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline

from labsupport import diagnostics as D

RNG = np.random.default_rng(0)
X, TARGET = RNG.normal(size=(120, 3)), RNG.normal(size=120)
TARGET += X[:, 0]
SUBJECT = np.repeat(np.arange(30), 4)


@pytest.fixture
def spy():
    """A classifier whose one column is the row's number, and the (seen, y, scored) of its calls."""
    calls = []

    class Spy(ClassifierMixin, BaseEstimator):
        def __init__(self, setting=0):
            self.setting = setting

        def fit(self, X, y):
            self.seen_, self.y_ = X[:, 0].astype(int), y
            return self

        def predict(self, X):
            calls.append((self.seen_, self.y_, X[:, 0].astype(int)))
            return np.full(len(X), self.y_[0])

    return Spy(), calls


def held_out(calls):
    return [(seen, y, scored) for seen, y, scored in calls if not np.array_equal(seen, scored)]


@pytest.mark.parametrize("seed", range(8))
def test_no_split_cuts_a_group_or_loses_a_class(spy, seed):
    (model, calls), rng = spy, np.random.default_rng(seed)
    groups = rng.permutation(np.repeat(np.arange(60), rng.integers(1, 1 + 1 + seed % 4, 60)))
    rows, y = np.arange(len(groups)), rng.integers(2, size=len(groups))
    y[rng.choice(rows, 6, replace=False)] = [2, 3, 3, 4, 4, 4]
    options = {"groups": groups if seed % 4 else None, "rng": seed}
    curve = D.validation_curve(model, rows, y, "setting", [2, 3], **options)
    D.learning_curve(model, rows, y, sizes=[0.3, 1], **options)
    before = len(held_out(calls))
    D.bias_variance(model, rows, y, repeats=20, **options)
    for seen, labels, scored in held_out(calls):
        assert set(labels) == {0, 1, 2, 3, 4}
        assert not set(groups[seen]) & set(groups[scored])
        assert np.isin(groups, groups[seen]).sum() == len(seen)
    assert len(held_out(calls)) - before == 20
    assert "class 2 is in one" in curve.sentence


def test_the_two_halves_share_no_group(spy):
    model, calls = spy
    D.bias_variance(model, np.arange(120), TARGET > 0, groups=SUBJECT, repeats=20, rng=0)
    for (first, *_), (second, *_) in zip(calls[::2], calls[1::2], strict=True):
        assert not set(SUBJECT[first]) & set(SUBJECT[second])


def test_subjects_that_a_model_can_recognize_fool_rows_and_not_groups():
    rng, subject = np.random.default_rng(0), np.repeat(np.arange(200), 3)
    rows = rng.normal(size=(200, 4))[subject] + 0.01 * rng.normal(size=(600, 4))
    y = (rng.random(200) < 0.5)[subject]
    by_row, by_group = (
        D.validation_curve(KNeighborsClassifier(), rows, y, "n_neighbors", [1, 3], groups=g, rng=0)
        for g in (None, subject)
    )
    assert by_row.validation_error[0] < 0.05
    assert by_group.validation_error[0] == pytest.approx(0.5, abs=0.12)
    noise = D.randomization_test(KNeighborsClassifier(3), rows, y, groups=subject, repeats=2, rng=0)
    assert noise.noise_fitted.value == 1  # a subject keeps one label, which its rows give away


def test_a_place_in_the_group_does_not_survive_the_shuffle():
    place = np.tile([0, 1], 200)
    noise = D.randomization_test(LogisticRegression(), place, place, groups=np.arange(400) // 2)
    assert noise.train_error == 0 and noise.noise_fitted.value < 0.15


def test_a_constant_fits_no_noise_in_groups_of_unequal_size():
    groups = np.repeat(np.arange(15), np.arange(1, 16))
    y = np.random.default_rng(0).random(120) < 0.3
    noise = D.randomization_test(DummyClassifier(), X, y, groups=groups, rng=0)
    assert noise.noise_fitted.value == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("names", [np.array(list("qwertyuiopasdfghjklzxcvbnm1234")), np.arange(30)])
def test_a_group_splitter_gives_scikit_learns_curve(names):
    options = {"cv": ms.GroupKFold(4), "groups": names[SUBJECT]}
    ours = D.validation_curve(Ridge(), X, TARGET, "alpha", [1, 50], **options)
    options |= {"param_name": "alpha", "param_range": [1, 50], "scoring": "neg_mean_squared_error"}
    theirs = ms.validation_curve(Ridge(), X, TARGET, **options)[1]
    assert ours.validation_error == pytest.approx(-theirs.mean(axis=1))


def test_a_search_that_splits_by_group_is_given_them():
    search = ms.GridSearchCV(Ridge(), {"alpha": [1, 9]}, cv=ms.GroupKFold(2))
    pairs = [("subject", subject) for subject in SUBJECT]
    plain, piped = (
        D.bias_variance(model, X, TARGET, groups=groups, repeats=10, rng=0)
        for model, groups in [(search, SUBJECT), (make_pipeline("passthrough", search), pairs)]
    )
    assert plain == piped and plain.variance > 0


def test_a_group_counts_once_however_many_rows_it_has():
    model = LogisticRegression().fit(X, TARGET > 0)
    copies = np.repeat(np.arange(120), np.random.default_rng(0).integers(1, 9, 120))
    rows, y = X[copies], TARGET[copies] > 0
    plain, grouped = D.certify(model, X, TARGET > 0), D.certify(model, rows, y, groups=copies)
    assert grouped.rate == pytest.approx(plain.rate) and grouped.n_groups == 120
    assert plain.bound.total < grouped.bound.total < plain.bound.total + 0.05
    assert D.certify(model, X, TARGET > 0, groups=range(120)).bound == plain.bound
    assert "repeat another row" in D.certify(model, rows, y).sentence
    assert not grouped.warnings


DAYS = pd.date_range("2024-01-01", periods=120)


@pytest.mark.parametrize(
    "times", [DAYS, DAYS.tz_localize("UTC"), DAYS.to_period(), DAYS.astype(str), np.arange(120.0)]
)
def test_times_give_scikit_learns_forward_split_whatever_the_order_of_the_rows(times):
    mixed = np.random.default_rng(0).permutation(120)
    ours = D.validation_curve(Ridge(), X[mixed], TARGET[mixed], "alpha", [1, 9], times=times[mixed])
    options = {"cv": ms.TimeSeriesSplit(5, test_size=12), "scoring": "neg_mean_squared_error"}
    theirs = ms.cross_val_score(Ridge(), X, TARGET, **options)
    assert ours.validation_error[0] == pytest.approx(-theirs.mean())


def test_no_fit_sees_the_present_or_the_future_and_small_ones_get_the_latest_rows(spy):
    (model, calls), times = spy, np.arange(120) // 3
    D.learning_curve(model, np.arange(120), TARGET > 0, times=times, sizes=[10, 30])
    assert len(held_out(calls)) == 10
    assert all(times[seen].max() == times[scored].min() - 1 for seen, _, scored in held_out(calls))


def test_rows_in_time_order_get_no_certificate_and_no_interval(pyplot):
    month = np.arange(200)
    train, test = D.set_aside(month, month / 10, times=month)
    assert (train.rows.max(), test.rows.min()) == (139, 140)
    model = KNeighborsRegressor(1).fit(train.X, train.y)
    result = D.certify(model, test.X, test.y, times=test.times, tolerance=1)
    assert (result.errors, result.bound.total) == (50, pytest.approx(1))
    assert "no certificate" in result.sentence and "confidence" not in result.sentence
    other = D.compare(model, DummyRegressor().fit([0], [0]), test.X, test.y, times=test.times)
    assert (other.kind, other.better, other.high) == ("none", None, np.inf)
    assert result.plot().has_data() and other.plot().has_data()


def test_dates_in_order_are_noticed_unless_the_folds_go_forward():
    table = pd.DataFrame(X, index=DAYS)

    def warned(table, **options):
        return "time order" in D.learning_curve(Ridge(), table, TARGET, **options).sentence

    assert warned(table)
    assert not warned(table, times=DAYS) and not warned(table, cv=ms.TimeSeriesSplit())
    assert not warned(table.sample(frac=1, random_state=0))
    assert "time order" in D.certify(Ridge().fit(X, TARGET), table, TARGET, tolerance=1).sentence


def test_set_aside_takes_whole_groups_and_keeps_the_rows_together():
    table = pd.DataFrame({"row": range(120)}, index=range(500, 380, -1))
    train, test = D.set_aside(table, pd.Series(range(120)), groups=SUBJECT.tolist(), rng=0)
    assert (repr(train), repr(test)) == ("84 rows in 21 groups", "36 rows in 9 groups")
    assert not set(train.groups) & set(test.groups)
    assert test.X["row"].tolist() == test.y.tolist() == test.rows.tolist()
    train, test = D.set_aside(X, TARGET, groups=SUBJECT, times=range(120), share=0.25)
    assert (train.rows.max(), test.rows.min()) == (89, 92)  # the group across the cut is not new


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, sparse.csr_matrix])
@pytest.mark.parametrize("copied", [1, 12, 120])
def test_repeated_rows_are_counted(form, copied):
    rows = np.r_[0:120, 0:copied]
    curve = D.validation_curve(Ridge(), form(X[rows]), TARGET[rows] > 0, "alpha", [1, 9], cv=2)
    assert curve.warnings[0].startswith(f"{copied} row")


@pytest.mark.parametrize(("copies", "digits"), [(2, 9), (3, 1), (6, 9), (10, 1)])
def test_a_table_in_which_every_row_is_repeated_is_noticed(copies, digits):
    rows = np.repeat(np.arange(120), copies)
    assert "Copies" in D.inspect_table(X.round(digits)[rows], TARGET[rows] > 0).sentence


@pytest.mark.parametrize(
    "make",
    [
        lambda rng: rng.integers(2, size=(400, 8)),
        lambda rng: rng.integers(100, size=(400, 1)),
        lambda rng: np.eye(60)[rng.integers(60, size=400)],
        lambda rng: sparse.csr_matrix(np.eye(60)[rng.integers(60, size=400)]),
        lambda rng: rng.normal(size=(400, 3)).round(1),
        lambda rng: rng.integers(40, size=(400, 1)) // [2, 1, 1] * [1, 1, 3.5],
        lambda rng: sparse.csr_matrix(np.c_[rng.random(400), np.resize([np.nan, 1], 400)]),
    ],
)
def test_rows_that_coincide_by_chance_raise_no_warning(make):
    for rng in map(np.random.default_rng, range(10)):
        assert "Copies" not in D.inspect_table(make(rng), rng.random(400) < 0.5).sentence


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": ms.GroupKFold(3)}, "pass groups="),
        ({"cv": ms.KFold(7), "groups": SUBJECT}, "one group on both sides"),
        ({"cv": ms.KFold(3), "times": range(120)}, "see the future"),
        ({"groups": SUBJECT[1:]}, "lengths differ"),
        ({"groups": "subject"}, r"table\['subject'\]"),
        ({"groups": [None, *SUBJECT[1:]]}, "groups, row 0.*missing"),
        ({"groups": SUBJECT // 10}, "at most the number of groups, 3"),
        ({"times": True}, r"range\(len\(y\)\)"),
        ({"times": DAYS.strftime("%d/%m/%Y")}, "more than one way"),
        ({"times": DAYS.where(DAYS.day != 5)}, "times, row 4: the time is missing"),
        ({"times": np.arange(120) // 40}, "3 distinct times"),
        ({"times": range(120), "groups": np.arange(120) % 10}, "no group begins late enough"),
    ],
)
def test_a_split_that_cannot_be_honest_is_refused(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        D.validation_curve(Ridge(), X, TARGET, "alpha", [1, 9], **options)
