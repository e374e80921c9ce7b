"""Other libraries' models and tables, none of which the package imports."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from labsupport import diagnostics as D
from labsupport.bias_variance import bootstrap_decomposition
from labsupport.polynomials import polynomial

X = np.random.default_rng(0).normal(size=(120, 3))
SUBJECT = np.arange(120) // 2


def library(name):
    """On macOS the boosting libraries need OpenMP from elsewhere, and cannot load without it."""
    try:
        return __import__(name)
    except (OSError, ValueError) as error:
        pytest.skip(f"{name} does not load: {error}")


def check_up(model, rows, y, parameter, values, groups=None):
    train, test = D.set_aside(rows, y, groups=groups, rng=0)
    fitted, options = sklearn.clone(model).fit(train.X, train.y), {"groups": groups, "rng": 0}
    results = [
        D.validation_curve(model, rows, y, parameter, values, cv=2, **options),
        D.learning_curve(model, rows, y, sizes=[0.5, 1], cv=2, **options),
        D.bias_variance(model, rows, y, repeats=10, **options),
        D.randomization_test(model, rows, y, repeats=2, **options),
        D.certify(fitted, test.X, test.y, groups=test.groups),
        D.compare(fitted, fitted, test.X, test.y, groups=test.groups),
    ]
    return [result.sentence for result in results]


@pytest.mark.parametrize("rare", [1, 3])
def test_xgboost_sees_a_rare_class_in_every_fit(rare):
    model, y = library("xgboost").XGBClassifier(n_estimators=3, n_jobs=1), 2 * (X[:, 0] > 0)
    y[:rare] = 1
    assert "class 1 is rare" in D.bias_variance(model, X, y, repeats=20, rng=0).sentence
    assert D.validation_curve(model, X, y, "max_depth", [1, 2], rng=0).values == (1, 2)
    assert len(D.learning_curve(model, X, y, cv=2, rng=0).sizes) == 6


def test_lightgbm_takes_a_setting_that_it_does_not_list():
    model = library("lightgbm").LGBMRegressor(n_estimators=20, verbose=-1, n_jobs=1)
    curve = D.validation_curve(model, X, X[:, 0], "max_bin", [2, 64], cv=2, rng=0)
    assert curve.best_value == 64


def test_smote_works_with_enough_of_a_class_and_otherwise_says_how_many():
    from imblearn.over_sampling import SMOTE
    from imblearn.pipeline import make_pipeline

    model = make_pipeline(SMOTE(), LogisticRegression())
    assert D.bias_variance(model, X, np.arange(120) < 14, repeats=20, rng=0).variance > 0
    shared = D.bias_variance(model, X, np.arange(120) < 9, repeats=20, rng=0)
    assert "both halves had to use the same rows" in shared.sentence
    with pytest.raises(ValueError, match=r"class True has 6 rows.* given 5.* needs 6 in every fit"):
        D.bias_variance(model, X, np.arange(120) < 6, rng=0)


def test_polars_and_nullable_tables_give_what_plain_pandas_gives():
    columns = {"size": X[:, 0].tolist(), "count": [None, *range(0, 238, 2)]}
    y, names = np.where(X[:, 0] + X[:, 1] > 0, "yes", "no"), SUBJECT.astype(str)
    model = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression())
    results = [
        check_up(model, table, series(y), "logisticregression__C", [0.01, 1], series(names))
        for table, series in [
            (pd.DataFrame(columns), np.asarray),
            (pd.DataFrame(columns).convert_dtypes(), lambda v: pd.Series(v, dtype="string")),
            (pl.DataFrame(columns), pl.Series),
        ]
    ]
    assert results[0] == results[1] == results[2]
    with pytest.raises(ValueError, match=r"column 'count', row 0.*NaN"):
        D.bias_variance(LogisticRegression(), pl.DataFrame(columns), y)


def test_scikit_learns_settings_reach_the_workers():
    table = pd.DataFrame(X, columns=list("abc"))
    pick = make_column_transformer((StandardScaler(), make_column_selector("a")))
    model, options = make_pipeline(SimpleImputer(), pick, Ridge()), {"repeats": 10, "rng": 0}
    with sklearn.config_context(transform_output="pandas"):
        for check, data in [(D.bias_variance, 1), (bootstrap_decomposition, 2)]:
            one, two = (check(model, *[table, X[:, 1]] * data, n_jobs=j, **options) for j in (1, 2))
            assert one == two


def test_an_error_names_a_row_of_the_table_and_not_of_a_resample():
    rows, y = X[:, :1].copy(), X[:, 1]
    rows[117] = np.nan
    for call in (
        lambda: D.bias_variance(polynomial(2), rows, y, rng=0),
        lambda: D.learning_curve(polynomial(2), rows, y, rng=0),
        lambda: bootstrap_decomposition(polynomial(2), rows, y, rows[:5], y[:5], rng=0),
    ):
        with pytest.raises(ValueError, match="row 117") as caught:
            call()
        assert str(caught.value).count(", row") == 1
