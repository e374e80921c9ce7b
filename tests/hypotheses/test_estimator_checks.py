"""scikit-learn's own checks of an estimator, with each exception and its reason."""

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from labsupport import hypotheses
from labsupport.hypotheses import HypothesisClass

EXCEPTIONS = {
    "check_fit1d": "a flat X is one feature, which is how the chapters pass it",
    "check_supervised_y_2d": "a column of labels has one meaning, and needs no warning",
    "check_complex_data": "an array of the wrong type is a TypeError throughout the package",
    "check_dtype_object": "a cell that is not a number is a ValueError throughout the package",
}
CLASSES = [
    thing
    for thing in vars(hypotheses).values()
    if isinstance(thing, type) and HypothesisClass in thing.__mro__[1:]
]


class Orthants(HypothesisClass):
    """A reader's class, which goes through ``candidates``."""

    def candidates(self, X):
        yield lambda Z: np.ones(len(Z))
        for corner in X:
            yield lambda Z, corner=corner: (corner <= Z).all(axis=1)
            yield lambda Z, corner=corner: (corner >= Z).all(axis=1)


def outcomes(model):
    return check_estimator(model, expected_failed_checks=EXCEPTIONS, on_fail=None, on_skip=None)


def widen(kind, monkeypatch):
    """Let a class of one or two features take the checks' wider data, and use its first columns."""
    columns, fit, positive = range(kind._n_features), kind._fit, kind._positive
    monkeypatch.setattr(kind, "_n_features", None)
    monkeypatch.setattr(kind, "_fit", lambda s, X, y: fit(s, X.take(columns, 1, mode="wrap"), y))
    monkeypatch.setattr(
        kind, "_positive", lambda s, X: positive(s, X.take(columns, 1, mode="wrap"))
    )


@pytest.mark.parametrize("kind", [*CLASSES, Orthants])
def test_a_class_fails_the_declared_checks_and_no_others(kind, monkeypatch):
    if kind._n_features:
        widen(kind, monkeypatch)
    found = outcomes(kind())
    assert [(r["check_name"], r["exception"]) for r in found if r["status"] == "failed"] == []
    assert {r["check_name"] for r in found if r["status"] == "xfail"} == set(EXCEPTIONS)


@pytest.mark.parametrize("kind", [kind for kind in CLASSES if kind._n_features])
def test_a_class_of_fixed_width_fails_further_checks_only_by_refusing_their_width(kind):
    errors = [r["exception"] for r in outcomes(kind()) if r["status"] == "failed"]
    assert errors
    for error in errors:
        said = f"{error} {error.__cause__} {error.__context__}"
        assert f"{kind.__name__} takes {kind._n_features} feature" in said
