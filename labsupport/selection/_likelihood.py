"""AIC and BIC for linear regression with Gaussian noise.

Both need a regular likelihood, which is why they are not offered for 0-1 error.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from labsupport import _checks
from labsupport._checks import Floats
from labsupport._svd import EPS, Design, intercepts, lengths, predictions, summable

from ._result import Selection, candidates


@dataclass(frozen=True, eq=False)
class LinearModel:
    """The predictor ``intercept_ + X @ coef_``, where X may have no columns."""

    coef_: Floats
    intercept_: float
    _anchor: tuple[Floats, Floats] | None = None  # a fitted row, and the prediction there

    def __repr__(self) -> str:
        return f"LinearModel(features={len(self.coef_)})"

    def predict(self, X: ArrayLike) -> Floats:
        """The prediction for each row of a design like the one that was fitted."""
        design = _design(X, "X")
        if design.shape[1] != len(self.coef_):
            raise ValueError(f"X has {design.shape[1]} features, not {len(self.coef_)}")
        return predictions(design, self.coef_, *(self._anchor or (0.0, self.intercept_)))


def _design(values: ArrayLike, name: str) -> Floats:
    design = _checks.floats(values, name)
    return design if design.ndim == 2 else _checks.matrix(design, name)


def _least_squares(X: Floats, y: Floats) -> tuple[LinearModel, float, int]:
    """The fit, its root mean squared error, and its number of free coefficients."""
    design = Design(X, True, 0.0)
    centred = design.centred(y)
    coef = design.coef(centred, np.zeros(1))[0]
    anchor = design.anchor(y, coef)
    error = float(lengths(centred - design.U @ (centred @ design.U))) / len(y) ** 0.5
    return LinearModel(coef, float(intercepts(coef, *anchor)), anchor), error, len(design.s) + 1


def _choose(criterion: str, designs: Iterable[ArrayLike], target: ArrayLike) -> Selection:
    y = summable(_checks.vector(target, "y"), "y")
    n, rounding = len(y), 1e-13 * np.ptp(y) + EPS * np.abs(y).max()
    if hasattr(designs, "shape") and np.ndim(designs) < 3:  # type: ignore[arg-type]
        raise TypeError("designs must be a list of tables, one for each candidate, not one table")
    models, deviance, parameters = [], [], []
    for k, values in enumerate(candidates(designs, "designs")):
        name = f"designs[{k}]"
        X = summable(_design(values, name), name)
        _checks.same_length(**{name: X, "y": y})
        model, error, free = _least_squares(X, y)
        if free >= n or error <= rounding:
            raise ValueError(
                f"{name} fits y exactly, to within rounding, so its likelihood has no maximum; "
                "leave it out"
            )
        models.append(model)
        deviance.append(n * (math.log(2 * math.pi) + 2 * math.log(error) + 1))
        parameters.append(free + 1)  # the noise variance is estimated too
    loss = np.array(deviance)
    penalty = np.array(parameters) * (2.0 if criterion == "AIC" else math.log(n))
    index = int(np.argmin(loss + penalty))
    return Selection(criterion, index, models[index], loss, penalty)


def aic(designs: Iterable[ArrayLike], y: ArrayLike) -> Selection:
    """Choose the linear regression with the least −2 ln L + 2k (Akaike, 1974).

    L is the maximized likelihood under independent Gaussian noise of one variance. The count k
    is the rank of the design with its intercept, plus one for the estimated variance.

    Parameters
    ----------
    designs
        One table of shape (n, p) for each candidate. An intercept is always added, so p = 0
        is the constant model.
    y
        Shape (n,).

    Returns
    -------
    Selection
        Its ``loss`` is −2 ln L, its ``penalty`` 2k, and its ``model`` a `LinearModel`.

    See Also
    --------
    bic : A heavier penalty, for finding the true model.

    Examples
    --------
    >>> x = np.linspace(-1, 1, 40)
    >>> y = x**2 + np.random.default_rng(0).normal(scale=0.1, size=40)
    >>> aic([x[:, None] ** np.arange(1, j + 1) for j in range(3)], y).model
    LinearModel(features=2)
    """
    return _choose("AIC", designs, y)


def bic(designs: Iterable[ArrayLike], y: ArrayLike) -> Selection:
    """Choose the linear regression with the least −2 ln L + k ln n (Schwarz, 1978).

    The arguments, the result and the meaning of L and k, are those of :func:`aic`.
    """
    return _choose("BIC", designs, y)
