"""What the course's own estimators take from scikit-learn.

Every installation has scikit-learn. The exception is Python in a page of the website, which
fetches it only for the chapters that use it, and starts afresh if a reader's code asks for it.
"""

from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING or find_spec("sklearn"):
    from sklearn.base import (
        BaseEstimator,
        ClassifierMixin,
        RegressorMixin,
        clone,
        is_classifier,
        is_regressor,
    )
    from sklearn.exceptions import NotFittedError
    from sklearn.metrics import mean_squared_error, zero_one_loss
else:
    from labsupport._stand_ins import *  # noqa: F403

__all__ = [
    "BaseEstimator",
    "ClassifierMixin",
    "NotFittedError",
    "RegressorMixin",
    "clone",
    "is_classifier",
    "is_regressor",
    "mean_squared_error",
    "zero_one_loss",
]
