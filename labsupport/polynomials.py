"""Polynomial regression on [0, 1], in a basis that stays accurate at high degree."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from labsupport import _checks
from labsupport._checks import Floats
from labsupport._estimator import BaseEstimator, NotFittedError, RegressorMixin
from labsupport._svd import EPS, HUGE, Design, intercepts, predictions, summable

__all__ = ["Polynomial", "legendre_features", "polynomial"]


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

    Returns
    -------
    ndarray
        Shape (n, ``degree``). There is no constant column.

    Examples
    --------
    >>> legendre_features([0.5, 1.0], 2).round(3)
    array([[ 0.   , -1.118],
           [ 1.732,  2.236]])
    """
    degree = _checks.count(degree, "degree", 0)
    with np.errstate(over="ignore", invalid="ignore"):
        values = np.polynomial.legendre.legvander(2 * _checks.vector(x, "x") - 1, degree)
    if not np.abs(values).max() < HUGE:
        raise ValueError(f"x is so far outside [0, 1] that degree {degree} overflows; rescale it")
    return np.asarray(values[:, 1:] * np.sqrt(2 * np.arange(1, degree + 1) + 1), dtype=np.float64)


class Polynomial(RegressorMixin, BaseEstimator):
    """The estimator that `polynomial` returns."""

    def __init__(self, degree: int = 1, lam: float = 0.0) -> None:
        self.degree = degree
        self.lam = lam

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find ``coef_`` and ``intercept_``."""
        x, y = _checks.vector(X, "x"), summable(_checks.vector(y, "y"), "y")
        _checks.same_length(X=x, y=y)
        features, lam = legendre_features(x, self.degree), _checks.number(self.lam, "lam", 0)
        design = Design(features, True, lam)
        # Columns that look redundant are not, if there are enough distinct inputs.
        if len(design.s) < features.shape[1] and lam**0.5 < 1e-10 * np.abs(features).max():
            gaps = np.count_nonzero(np.diff(np.sort(x)) > 8 * EPS * np.abs(x).max())
            if len(design.s) < gaps:
                raise ValueError(
                    f"rounding hides part of a polynomial of degree {self.degree} on these inputs, "
                    f"from {x.min():.15g} to {x.max():.15g}; spread them over [0, 1], lower the "
                    "degree or raise lam"
                )
        self.coef_ = design.coef(design.centred(y), np.array([lam]))[0]
        self.intercept_ = float(intercepts(self.coef_, *design.anchor(y, self.coef_)))
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The fitted curve at inputs of shape (n,) or (n, 1)."""
        if not hasattr(self, "coef_"):
            raise NotFittedError("this Polynomial is not fitted yet; call fit(X, y)")
        return predictions(legendre_features(X, len(self.coef_)), self.coef_, 0.0, self.intercept_)


def polynomial(degree: int, lam: float = 0.0) -> Polynomial:
    """A scikit-learn regressor that fits a polynomial in one input by least squares.

    It minimizes mean squared error + ``lam``·‖w‖², where w, stored as ``coef_``, weighs the
    `legendre_features`. The intercept is free. If many polynomials fit equally well, it
    returns the one with the least ‖w‖.

    Returns
    -------
    Polynomial
        Not yet fitted. Its ``fit`` refuses inputs so crowded, or so far from [0, 1], that
        rounding would lower the degree.

    See Also
    --------
    labsupport.ridge.ridge_path : Many penalties at once, on any features.

    Examples
    --------
    >>> model = polynomial(2).fit([0.0, 0.5, 1.0], [0.0, 0.25, 1.0])
    >>> model.predict([0.3]).round(6)
    array([0.09])
    """
    return Polynomial(_checks.count(degree, "degree", 0), _checks.number(lam, "lam", 0))
