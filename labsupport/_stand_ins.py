"""The names of ``_estimator``, for the course's own models, where scikit-learn is not loaded."""

import copy
import inspect
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray


class NotFittedError(ValueError, AttributeError):
    """A model was asked to predict before it was fitted."""


class BaseEstimator:
    """A model whose settings are the arguments of its constructor."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in sorted(self._arguments())}

    def set_params(self, **settings: Any) -> Self:
        if unknown := sorted(settings.keys() - self._arguments()):
            raise ValueError(f"Invalid parameter {unknown[0]!r} for estimator {self}.")
        vars(self).update(settings)
        return self

    def __repr__(self) -> str:
        changed = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(self._arguments()[name].default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        raise RuntimeError("labsupport was imported before scikit-learn was; restart Python")

    def _arguments(self) -> dict[str, inspect.Parameter]:
        return dict(inspect.signature(type(self)).parameters)


class ClassifierMixin:
    def score(self: Any, X: ArrayLike, y: ArrayLike) -> float:
        """The share of labels predicted rightly."""
        return 1 - zero_one_loss(y, self.predict(X))


class RegressorMixin:
    def score(self: Any, X: ArrayLike, y: ArrayLike) -> float:
        """The share of the targets' variance that the predictions explain."""
        return float(1 - mean_squared_error(y, self.predict(X)) / np.var(np.asarray(y)))


def clone(model: Any) -> Any:
    return type(model)(**copy.deepcopy(model.get_params()))


def is_classifier(model: Any) -> bool:
    return isinstance(model, ClassifierMixin)


def is_regressor(model: Any) -> bool:
    return isinstance(model, RegressorMixin)


def _paired(y: ArrayLike, predicted: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    y, predicted = np.ravel(y), np.ravel(predicted)
    if len(y) != len(predicted):
        raise ValueError(f"there are {len(y)} targets but {len(predicted)} predictions")
    return y, predicted


def zero_one_loss(y: ArrayLike, predicted: ArrayLike) -> float:
    return 1 - float(np.mean(np.equal(*_paired(y, predicted))))


def mean_squared_error(y: ArrayLike, predicted: ArrayLike) -> float:
    return float(np.mean(np.subtract(*_paired(y, predicted)) ** 2))
