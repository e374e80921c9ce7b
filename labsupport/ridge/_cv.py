"""Cross-validation of ridge over a grid of penalties."""

import numbers
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from labsupport import _checks
from labsupport._checks import Floats
from labsupport._svd import EPS, Design, centre, penalties, squarable, table


class GridEdgeWarning(UserWarning):
    """The best penalty is the smallest or the largest that was tried."""


@dataclass(frozen=True, eq=False)
class RidgeCVResult:
    """Cross-validation errors along a grid of penalties.

    Attributes
    ----------
    lams
        The penalties, in the order given.
    fold_errors
        Mean squared errors on the held-out rows, shape (folds, penalties).
    """

    lams: Floats
    fold_errors: Floats

    @property
    def mean_error(self) -> Floats:
        """The cross-validation error of each penalty. Every fold has the same weight."""
        return self.fold_errors.mean(axis=0)

    @property
    def best_lam(self) -> float:
        """The penalty with the least error; among exact ties, the first in the grid."""
        return float(self.lams[self.mean_error.argmin()])

    def __repr__(self) -> str:
        return (
            f"RidgeCVResult(best_lam={self.best_lam:.4g} with error {self.mean_error.min():.4g}, "
            f"{len(self.lams)} penalties, {len(self.fold_errors)} folds)"
        )


def ridge_cv(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike,
    *,
    cv: Any = 10,
    groups: ArrayLike | None = None,
    intercept: bool = True,
) -> RidgeCVResult:
    """Cross-validate ridge for every λ in ``lams``, with one SVD per fold.

    Each fold is centred on its own training rows. It is λ that stays the same in every fold,
    so scikit-learn's ``alpha`` is ``lam`` times the number of that fold's training rows.

    Parameters
    ----------
    X, y
        Shapes (n, p) and (n,).
    lams
        Penalties, each at least 0.
    cv
        A number of folds, ``"loo"`` (leave one out, one SVD in all), a scikit-learn splitter,
        or a list of (train, test) row positions. As in scikit-learn, a number cuts the rows
        into consecutive blocks: if they are sorted, pass ``KFold(10, shuffle=True)``.
    groups
        A label per row, for splitters such as ``GroupKFold``.
    intercept
        If false, b is held at 0.

    Returns
    -------
    RidgeCVResult
        The error of each fold at each penalty, their ``mean_error``, and ``best_lam``.

    Warns
    -----
    GridEdgeWarning
        If the best λ is the smallest or largest of the grid, so a better one may lie beyond.

    See Also
    --------
    ridge_path : Fit all the rows with the chosen penalty.

    Examples
    --------
    >>> ridge_cv([0, 1, 2, 3, 4, 5], [0, 2, 1, 2, 5, 3], [0, 0.5, 50], cv="loo")
    RidgeCVResult(best_lam=0.5 with error 2.132, 3 penalties, 6 folds)
    """
    (X, y), lams = table(X, y), penalties(lams)
    squarable(y - y[0] if intercept else y, "the spread of y")
    splits = _splits(cv, X, y, groups)
    with np.errstate(over="ignore", invalid="ignore"):
        if splits is None:
            errors = _leave_one_out(X, y, lams, intercept)
        else:
            errors = np.array([_held_out_error(X, y, lams, intercept, split) for split in splits])
    if len(errors) == 0:
        raise ValueError("cv gave no splits (a generator can be used only once)")
    if not np.isfinite(errors.max()):
        raise ValueError("a held-out row of X is so far from the others that its error overflows")
    result = RidgeCVResult(lams, errors)
    _warn_at_edge(result.best_lam, lams)
    return result


def _splits(cv: Any, X: Floats, y: Floats, groups: ArrayLike | None) -> Iterable[Any] | None:
    """Pairs of training and test rows, or None for leave-one-out."""
    from sklearn.model_selection import LeaveOneOut

    n = len(y)
    if n < 2:
        raise ValueError("cross-validation needs at least 2 rows, but X has 1")
    if isinstance(cv, type):
        raise TypeError(f"cv is a class; pass an instance, such as {cv.__name__}()")
    if isinstance(cv, str):
        _checks.choice(cv, "cv", ["loo"])
    elif hasattr(cv, "split") and type(cv) is not LeaveOneOut:
        if groups is None:
            return cv.split(X, y)
        _checks.same_length(X=X, groups=groups)
        return cv.split(X, y, np.asarray(groups))
    if groups is not None:
        raise ValueError("groups is used only when cv is a splitter, such as GroupKFold(5)")
    if isinstance(cv, str | LeaveOneOut):
        return None
    if isinstance(cv, Iterable):
        return cv
    if not isinstance(cv, numbers.Real):
        raise TypeError(f"cv must be a number of folds, 'loo' or a splitter, not {cv!r}")
    folds = _checks.count(cv, "cv, the number of folds,", 2)
    if folds > n:
        raise ValueError(f"cv={folds} asks for more folds than the {n} rows of X")
    if folds == n:
        return None
    rows = np.arange(n)
    blocks = np.array_split(rows, folds)
    return ((np.concatenate([rows[: test[0]], rows[test[-1] + 1 :]]), test) for test in blocks)


def _held_out_error(X: Floats, y: Floats, lams: Floats, intercept: bool, split: Any) -> Floats:
    if not hasattr(split, "__len__") or len(split) != 2:
        raise ValueError("a list given as cv must hold pairs (training rows, test rows)")
    train, test = split
    try:
        X_train, y_train, X_test, y_test = X[train], y[train], X[test], y[test]
    except IndexError as error:
        raise ValueError(f"cv must give row positions, not index labels: {error}") from None
    if y_train.ndim != 1 or y_test.ndim != 1 or y_train.size == 0 or y_test.size == 0:
        raise ValueError("every split of cv needs a non-empty list of training and of test rows")
    design = Design(X_train, intercept, lams.min())
    level, centred = centre(y_train, intercept)
    residuals = design.coef(centred, lams) @ design.centre.subtract(X_test).T
    residuals -= level.subtract(y_test)
    return np.einsum("li,li->l", residuals, residuals) / len(y_test)


def _leave_one_out(X: Floats, y: Floats, lams: Floats, intercept: bool) -> Floats:
    """Squared errors of shape (n, penalties), from one fit to all the rows.

    Without row i, the residual there is eᵢ / (1 − Hᵢᵢ), where e = y − Hy. Computed as written,
    both are differences of nearly equal numbers when the fit interpolates. So each is split
    into a part outside the span of the columns, which λ does not affect, and a part inside,
    which is the sum of the fractions α / (s² + α) that ridge leaves unfitted, with α = (n − 1)λ.
    If nothing is outside, the largest fraction cancels from the ratio, even at α = 0. A row
    for which rounding would still matter is refitted.
    """
    n = len(y)
    design = Design(X, intercept, lams.min() * ((n - 1) / n))
    U, centred = design.U, design.centred(y)
    along = centred @ U
    roots = (n - 1) ** 0.5 * np.sqrt(lams)
    weakest = np.hypot(design.s[-1] if len(design.s) else 1, roots)
    largest, relative = (roots / weakest) ** 2, (weakest / np.hypot(design.s[:, None], roots)) ** 2
    unfitted = largest * relative
    residual_outside = centred - U @ along
    gap_outside = 1 - design.intercept / n - np.einsum("ij,ij->i", U, U)

    fragile = np.flatnonzero(gap_outside < 1e-5)
    gap_outside[fragile] = 1.0  # a placeholder: these rows are redone below
    errors, gaps = U @ (along[:, None] * unfitted), U**2 @ unfitted
    errors += residual_outside[:, None]
    gaps += gap_outside[:, None]
    errors /= gaps
    errors **= 2
    if len(fragile) == 0:
        return errors
    outliers = _outliers(X, intercept)
    for i in fragile:
        outside = (np.arange(n) == i) - design.intercept / n - U @ U[i]
        gap = U[i] ** 2 @ relative
        if np.abs(outside).max() < 100 * EPS and gap.min() > 1e-7 and not outliers[i]:
            errors[i] = (U[i] * along @ relative / gap) ** 2
        else:
            errors[i] = _held_out_error(X, y, lams, intercept, (np.arange(n) != i, [i]))
    return errors


def _outliers(X: Floats, intercept: bool) -> NDArray[np.bool_]:
    """Rows that dwarf the rest of a column: their part outside is too small to see, but not 0."""
    sizes = np.abs(X - np.median(X, axis=0) if intercept else X)
    second = np.partition(sizes, -2, axis=0)[-2]
    return np.asarray(((second > 0) & (second < 1e-6 * sizes)).any(axis=1))


def _warn_at_edge(best: float, lams: Floats) -> None:
    low, high = lams.min(), lams.max()
    if low == high or low < best < high:
        return
    end, advice = ("upper", "larger") if best == high else ("lower", "smaller")
    if best == 0:
        advice = "smaller positive"
    message = f"the best λ, {best:g}, is at the {end} end of the grid; try {advice} values in lams"
    warnings.warn(message, GridEdgeWarning, stacklevel=3)
