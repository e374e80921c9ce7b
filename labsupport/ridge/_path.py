"""The ridge path, and its exact bias and variance on fixed inputs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labsupport import _checks
from labsupport._checks import Floats
from labsupport._svd import Design, intercepts, penalties, predictions, squarable, table


@dataclass(frozen=True, eq=False)
class RidgePath:
    """Ridge fits along a grid of penalties.

    Attributes
    ----------
    lams
        The penalties, in the order given.
    coef
        The weights w, one row per penalty.
    intercept
        The intercept b, one per penalty.
    """

    lams: Floats
    coef: Floats
    intercept: Floats
    _anchor: tuple[Floats, Floats] | None = None  # a fitted row, and the predictions there

    def predict(self, X: ArrayLike) -> Floats:
        """Predictions, one row per penalty. Columns of X are matched by position."""
        X = _checks.matrix(X)
        if X.shape[1] != self.coef.shape[1]:
            raise ValueError(f"X has {X.shape[1]} columns, but {self.coef.shape[1]} were fitted")
        return predictions(X, self.coef, *(self._anchor or (0.0, self.intercept)))

    def __repr__(self) -> str:
        return (
            f"RidgePath({len(self.lams)} penalties from {self.lams.min():g} to "
            f"{self.lams.max():g}, {self.coef.shape[1]} features)"
        )


def ridge_path(X: ArrayLike, y: ArrayLike, lams: ArrayLike, *, intercept: bool = True) -> RidgePath:
    """Minimize (1/n)·‖y − b − Xw‖² + λ‖w‖² for every λ in ``lams``.

    Parameters
    ----------
    X, y
        Shapes (n, p) and (n,). There may be more columns than rows, or repeated columns.
    lams
        Penalties, each at least 0. scikit-learn's ``alpha`` is ``n * lam``.
    intercept
        If false, b is held at 0.

    Returns
    -------
    RidgePath
        The weights, of shape (penalties, p), the intercepts, and ``predict``.

    See Also
    --------
    ridge_cv : Choose among the penalties.
    labsupport.penalties.constrained : Limit ‖w‖ instead, or fit the lasso.

    Examples
    --------
    >>> ridge_path([[-1], [1]], [1, 5], [0, 1, 3]).coef.round(6)  # 2 / (1 + λ)
    array([[2. ],
           [1. ],
           [0.5]])
    """
    (X, y), lams = table(X, y), penalties(lams)
    design = Design(X, intercept, lams.min())
    coef = design.coef(design.centred(y), lams)
    anchor = design.anchor(y, coef)
    return RidgePath(lams, coef, intercepts(coef, *anchor), anchor)


@dataclass(frozen=True, eq=False)
class RidgeBiasVariance:
    """Exact averages over the training inputs: floats for one penalty, arrays for a grid.

    Attributes
    ----------
    bias_squared, variance
        Neither includes the noise. Add ``noise_variance`` to their sum to get the expected
        loss on fresh targets at the same inputs.
    df
        The effective degrees of freedom, the intercept included.
    """

    bias_squared: Any
    variance: Any
    df: Any


def ridge_bias_variance(
    X: ArrayLike, f: ArrayLike, noise_variance: float, lam: ArrayLike, *, intercept: bool = True
) -> RidgeBiasVariance:
    """The bias² and variance of ridge when X is fixed and y = f + uncorrelated noise.

    The fitted values are Hy for a matrix H that does not depend on y. Hence
    bias² = ‖Hf − f‖²/n, variance = ``noise_variance``·trace(HᵀH)/n and df = trace(H).

    Parameters
    ----------
    X
        Shape (n, p).
    f
        The true regression function at the rows of X. It need not be linear.
    noise_variance
        The variance τ² of the noise (not its standard deviation).
    lam
        One penalty, or a grid of them.
    intercept
        If false, b is held at 0.

    Returns
    -------
    RidgeBiasVariance
        ``bias_squared``, ``variance`` and ``df``, each shaped like ``lam``.

    See Also
    --------
    labsupport.bias_variance.decompose_ridge : The same terms for random inputs, by simulation.

    Examples
    --------
    >>> terms = ridge_bias_variance([[-1], [1]], [-2, 2], noise_variance=1, lam=1)
    >>> [round(term, 6) for term in (terms.bias_squared, terms.variance, terms.df)]
    [1.0, 0.625, 1.5]
    """
    (X, f), lams = table(X, f, "f"), penalties(lam, "lam")
    noise_variance = _checks.number(noise_variance, "noise_variance", 0)
    design = Design(X, intercept, lams.min())
    f = squarable(design.centred(f), "the spread of f", "rescale f")
    along = f @ design.U
    out_of_reach = np.sum((f - design.U @ along) ** 2)
    roots = design.roots(lams)[:, None]
    damped = np.hypot(design.s, roots)
    kept, lost = (design.s / damped) ** 2, (roots / damped) ** 2  # s² / (s² + nλ), and the rest
    terms = [
        (out_of_reach + np.sum((lost * along) ** 2, axis=1)) / design.n,
        (design.intercept + np.sum(kept**2, axis=1)) / design.n * noise_variance,
        design.intercept + kept.sum(axis=1),
    ]
    return RidgeBiasVariance(*(term if np.ndim(lam) else float(term[0]) for term in terms))
