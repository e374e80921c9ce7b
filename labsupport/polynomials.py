"""Polynomial regression on [0, 1], in a basis that stays accurate at high degree."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from labsupport import _checks
from labsupport._checks import Floats
from labsupport._estimator import BaseEstimator, NotFittedError, RegressorMixin

__all__ = ["legendre_features", "polynomial"]


def legendre_features(x: ArrayLike, degree: int) -> Floats:
    """The Legendre polynomials of degrees 1 to ``degree`` on [0, 1], one per column.

    With a constant they span the same functions as 1, x, x², …, but for a uniform X they are
    uncorrelated, with mean 0 and variance 1. So ‖w‖² is the variance of the curve b + w·φ(X).

    Parameters
    ----------
    x
        Shape (n,) or (n, 1).
    degree
        The highest degree, and the number of columns returned.

    Examples
    --------
    >>> legendre_features([0.5, 1.0], 2).round(3)
    array([[ 0.   , -1.118],
           [ 1.732,  2.236]])
    """
    degree = _checks.count(degree, "degree", 0)
    values = np.polynomial.legendre.legvander(2 * _checks.vector(x, "x") - 1, degree)
    return np.asarray(values[:, 1:] * np.sqrt(2 * np.arange(1, degree + 1) + 1), dtype=np.float64)


class Polynomial(RegressorMixin, BaseEstimator):
    """The estimator that `polynomial` returns."""

    def __init__(self, degree: int = 1, lam: float = 0.0) -> None:
        self.degree = degree
        self.lam = lam

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find ``coef_`` and ``intercept_``."""
        features, y = legendre_features(X, self.degree), _checks.vector(y, "y")
        _checks.same_length(X=features, y=y)
        n, p = features.shape
        centre = features.mean(axis=0)
        # The penalty is the squared error on p extra rows, each asking one weight to be 0.
        extra = np.sqrt(n * _checks.number(self.lam, "lam", 0)) * np.eye(p)
        rows = np.vstack([features - centre, extra])
        self.coef_ = np.linalg.lstsq(rows, np.append(y - y.mean(), np.zeros(p)))[0]
        self.intercept_ = float(y.mean() - centre @ self.coef_)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The fitted curve at inputs of shape (n,) or (n, 1)."""
        if not hasattr(self, "coef_"):
            raise NotFittedError("this Polynomial is not fitted yet; call fit(X, y)")
        return legendre_features(X, len(self.coef_)) @ self.coef_ + self.intercept_


def polynomial(degree: int, lam: float = 0.0) -> Polynomial:
    """A scikit-learn regressor that fits a polynomial in one input by least squares.

    It minimizes mean squared error + ``lam``·‖w‖², where w, stored as ``coef_``, weighs the
    `legendre_features`. The intercept is free. If many polynomials fit equally well, it
    returns the one with the least ‖w‖.

    Examples
    --------
    >>> model = polynomial(2).fit([0.0, 0.5, 1.0], [0.0, 0.25, 1.0])
    >>> model.predict([0.3]).round(6)
    array([0.09])
    """
    return Polynomial(_checks.count(degree, "degree", 0), _checks.number(lam, "lam", 0))
