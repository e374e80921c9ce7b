"""What a model is judged by. Every score is turned into a loss, so that less is always better."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import get_scorer

from labsupport import _checks
from labsupport._checks import Floats
from labsupport.diagnostics._report import count_of
from labsupport.diagnostics._task import Task

ERROR_RATE, SQUARE_LOSS = "error rate", "mean squared error"


@dataclass(frozen=True)
class RowLoss:
    """A loss of each row, which lies between 0 and ``ceiling``."""

    name: str
    by_row: Callable[[Any, Task], Floats]
    ceiling: float = math.inf

    def of(self, model: Any, task: Task) -> float:
        with np.errstate(over="ignore"):
            return _finite(task.mean(self.by_row(model, task)), self.name, task)


@dataclass(frozen=True)
class ScorerLoss:
    """How far a scikit-learn scorer, given all the rows together, falls short of ``best``."""

    name: str
    scorer: Callable[..., float]
    best: float

    def of(self, model: Any, task: Task) -> float:
        return _finite(self.best - self.scorer(model, copy.copy(task.X), task.y), self.name, task)


Loss = RowLoss | ScorerLoss


def _finite(value: float, name: str, task: Task) -> float:
    if math.isnan(value):
        few = " that may lack a class" if task.classifies else ""
        raise ValueError(f"the {name} is undefined on {count_of(task.n, 'row')}{few}")
    if math.isinf(value):
        raise ValueError(f"the {name} is too large for a float: rescale the targets")
    return float(value)


def _wrong(model: Any, task: Task) -> Floats:
    return 1.0 * (task.predictions(model) != task.targets)


def _distance(model: Any, task: Task, power: int) -> Floats:
    return np.abs(task.predictions(model) - task.targets) ** power


def _brier(model: Any, task: Task) -> Floats:
    """Half the squared distance from the probabilities to the label's indicator."""
    chances = model.predict_proba(copy.copy(task.X))
    own = np.sum(chances * (task.y[:, None] == np.asarray(model.classes_)), axis=1)
    return np.clip((np.sum(chances**2, axis=1) - 2 * own + 1) / 2, 0, 1)


def _missed(model: Any, task: Task, tolerance: float) -> Floats:
    """In floats 1.1 - 1.0 exceeds 0.1, so a miss is forgiven the rounding of its two numbers."""
    predictions = task.predictions(model)
    rounding = 4 * task.precision * np.maximum(np.abs(predictions), np.abs(task.targets))
    slack = np.minimum(rounding, tolerance / 1000)
    return 1.0 * (np.abs(predictions - task.targets) > tolerance + slack)


def failures(task: Task, tolerance: float | None) -> RowLoss:
    """1 for a wrong label, or for a miss by more than the tolerance, and otherwise 0."""
    if task.classifies:
        if tolerance is not None:
            raise ValueError("tolerance is for regressors; leave it as None for a classifier")
        return RowLoss(ERROR_RATE, _wrong, 1)
    if tolerance is None:
        raise ValueError(
            "a regressor needs a tolerance: the largest miss that you would accept, in the "
            "target's units, chosen before looking at the test rows"
        )
    tolerance = _checks.number(tolerance, "tolerance", 0)
    name = f"share of misses beyond {tolerance:.12g}"
    return RowLoss(name, partial(_missed, tolerance=tolerance), 1)


def loss_for(task: Task, scoring: Any = None) -> Loss:
    """The loss that goes with a scorer or its name; by default, the 0-1 or the square loss."""
    if callable(scoring):
        return ScorerLoss("negated score", get_scorer(_a_scorer(scoring)), 0)
    if scoring is not None and not isinstance(scoring, str):
        raise TypeError(f"scoring must be one scikit-learn scorer or its name, not {scoring!r}")
    if task.classifies and scoring in (None, "accuracy"):
        return failures(task, None)
    if task.classifies and scoring == "neg_brier_score":
        return RowLoss("Brier score", _brier, 1)
    if not task.classifies and scoring in (None, "neg_mean_squared_error"):
        return RowLoss(SQUARE_LOSS, partial(_distance, power=2))
    if not task.classifies and scoring == "neg_mean_absolute_error":
        return RowLoss("mean absolute error", partial(_distance, power=1))
    scorer, scoring = get_scorer(scoring), str(scoring)
    if scoring.startswith("neg_"):
        return ScorerLoss(scoring.removeprefix("neg_").replace("_", " "), scorer, 0)
    if scoring == "positive_likelihood_ratio":  # the one named score that can exceed 1
        return ScorerLoss(f"negated {scoring}", scorer, 0)
    return ScorerLoss(f"shortfall in {scoring.replace('_', ' ')}", scorer, 1)


def _a_scorer(scoring: Any) -> Any:
    module = getattr(scoring, "__module__", "")
    if module.startswith("sklearn.metrics.") and hasattr(scoring, "__name__"):
        raise TypeError(f"{scoring.__name__} is a metric, not a scorer: wrap it in make_scorer")
    return scoring
