"""Fit fresh copies of any estimator to many samples and collect their predictions."""

import copy
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.parallel import Parallel, delayed  # these carry set_config to the workers

from labsupport import _checks
from labsupport._checks import Floats


def check_estimator(estimator: Any) -> None:
    """Refuse what cannot be fitted."""
    if isinstance(estimator, type):
        raise TypeError(f"estimator is a class; pass an instance, such as {estimator.__name__}()")
    if not hasattr(estimator, "fit"):
        raise TypeError(f"estimator must have a fit(X, y) method, and {estimator!r} has none")


def as_rows(X: Any, name: str) -> Any:
    """Something with a shape whose rows can be drawn. A flat list of numbers is one feature."""
    if hasattr(X, "tocsr"):
        return X.tocsr()
    if hasattr(X, "columns"):
        return X
    try:
        array = np.asarray(X)
    except ValueError:
        raise ValueError(f"the rows of {name} have different lengths") from None
    if array.ndim == 0:
        raise TypeError(f"{name} must be a table with one row per example, not {X!r}")
    if array.dtype.kind in "US":
        return np.array(X, dtype=object)  # or numbers beside text would turn into text
    if array.ndim == 1 and array.dtype.kind in "biuf":
        return X.to_frame() if hasattr(X, "to_frame") else array[:, None]
    return array


def refit(
    estimator: Any,
    samples: Iterable[tuple[Any, Floats]],
    X_test: Any,
    rng: np.random.Generator,
    n_jobs: int | None,
) -> Floats:
    """Predictions at ``X_test``, one row per sample.

    Samples and seeds are drawn here, in order, and only the fitting is shared out, so
    ``n_jobs`` cannot change the result. Seeds come from a generator of their own, so every
    estimator sees the same samples.
    """
    jobs = (
        delayed(_fit_and_predict)(estimator, X, y, X_test, seed)
        for seed, (X, y) in zip(seeds(rng), samples, strict=False)
    )
    return np.array(Parallel(n_jobs=n_jobs)(jobs))


def seeds(rng: np.random.Generator) -> Iterator[int]:
    """Endless seeds, which leave ``rng`` where it was."""
    own = np.random.default_rng(copy.deepcopy(rng).integers(2**63))
    return iter(lambda: int(own.integers(2**31)), None)


def seeded_copy(estimator: Any, seed: int) -> Any:
    """An unfitted copy, in which each ``random_state`` that was None is set."""
    model = clone(estimator, safe=False)  # a deep copy, if it is not scikit-learn's kind
    if hasattr(model, "get_params") and hasattr(model, "set_params"):
        unseeded = [
            name
            for name, value in model.get_params().items()
            if name.split("__")[-1] == "random_state" and value is None
        ]
        if unseeded:
            model.set_params(**{name: seed + i for i, name in enumerate(unseeded)})
    return model


def _fit_and_predict(estimator: Any, X: Any, y: Floats, X_test: Any, seed: int) -> Floats:
    model = seeded_copy(estimator, seed)
    returned = model.fit(X, y)
    if hasattr(returned, "predict"):  # the model itself, or a separate fitted object
        predict = returned.predict
    elif hasattr(model, "predict"):  # fit returned None, or a training history
        predict = model.predict
    elif callable(returned):
        predict = returned
    else:
        raise TypeError("neither the estimator nor what its fit returns has a predict method")
    predictions = _checks.vector(predict(copy.copy(X_test)), "predictions")
    if len(predictions) != X_test.shape[0]:
        raise ValueError(f"predict gave {len(predictions)} values for {X_test.shape[0]} rows")
    return predictions.copy()


def complaint(error: Exception) -> str:
    """The first line of an estimator's error, less any row number, which counts in a resample."""
    return re.sub(r", row \d+", "", str(error).strip().partition("\n")[0])


def name_the_cause(error: Exception, **tables: Any) -> None:
    """Raise a clearer error in place of an estimator's, if some columns could explain it."""
    if causes := _causes(str(error), **tables):
        message = f"the estimator failed ({complaint(error)}). Likely cause: {causes}"
        raise ValueError(message) from error


def _causes(message: str, **tables: Any) -> str:
    """The columns that could explain an estimator's complaint, or an empty string.

    Text and missing values cannot be refused in advance, because a pipeline may handle them.
    """
    if " parameter of " in message:  # scikit-learn has refused a setting, not the data
        return ""
    if "unknown categor" in message:
        return (
            "a rare category was missing from a resample. Give the encoder all the categories, "
            "or use OneHotEncoder(handle_unknown='ignore')"
        )
    found = []
    for name, table in tables.items():
        if not hasattr(table, "toarray") and len(table.shape) <= 2:
            found += _checks.faults(table, name)
    if "NaN" in message or "NAType" in message or "infinit" in message:
        likely = [fault for fault in found if "found NaN" in fault or "infinite" in fault]
    elif "convert string" in message:
        likely = [fault for fault in found if "found text" in fault]
    else:
        likely = found
    return "; ".join(likely[:5]) + (f"; and {len(likely) - 5} more" if len(likely) > 5 else "")
