"""Variance, from the disagreement between fits to disjoint halves of the rows."""

import itertools
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from labsupport import _checks
from labsupport._checks import Floats, Seed
from labsupport.diagnostics import _splits
from labsupport.diagnostics._fitting import Fit, TooScarce, run
from labsupport.diagnostics._losses import ERROR_RATE, loss_for
from labsupport.diagnostics._report import Finding, bars, count_of, prose
from labsupport.diagnostics._task import Task
from labsupport.plots import typeset

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class ErrorSplit(Finding):
    """The error of a method at one sample size, and the two parts that add up to it.

    Attributes
    ----------
    loss
        The mean loss of a fit on rows that it did not see.
    bias_squared_plus_noise
        The part that the fits share. Without the truth, the two cannot be told apart.
    variance
        The part that comes from their disagreement.
    loss_name
        ``"error rate"`` or ``"mean squared error"``.
    n_fitted, unit
        The sample size that all three describe, and whether it counts each ``"row"`` or each
        ``"group"``.
    warnings
        Each reason to doubt the result.
    """

    loss: float
    bias_squared_plus_noise: float
    variance: float
    loss_name: str
    n_fitted: int | None = None
    unit: str = "row"
    warnings: tuple[str, ...] = ()

    @property
    def sentence(self) -> str:
        """The finding and its limits, in words."""
        size = "fewer rows" if self.n_fitted is None else count_of(self.n_fitted, self.unit)
        return prose(
            f"For fits to {size}, the {self.loss_name} on unseen {self.unit}s is "
            f"{typeset(self.loss)}: {typeset(self.variance)} is variance, and "
            f"{typeset(self.bias_squared_plus_noise)} is bias² and noise together.",
            self.warnings,
            "A value below zero means that it is too small to measure."
            * (self.bias_squared_plus_noise < 0),
            "For a classifier, variance is half the chance that two fits disagree, and removing "
            "it need not lower the error rate." * (self.loss_name == ERROR_RATE),
            f"This cannot tell bias from noise, nor give the terms for a fit to all the "
            f"{self.unit}s.",
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the two parts and their sum, on ``ax`` or in a new figure."""
        rows = [
            ("bias² + noise", self.bias_squared_plus_noise, "bias"),
            ("variance", self.variance, "variance"),
            ("sum", self.loss, "validation"),
        ]
        return bars(ax, self.loss_name, rows)


def bias_variance(
    estimator: Any,
    X: Any,
    y: ArrayLike,
    *,
    groups: Any = None,
    repeats: int = 100,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> ErrorSplit:
    """Estimate how much of an estimator's error is variance, at 45% of the sample's size.

    A tenth of the rows is held out, and the rest are cut into two halves. The halves share no
    row, so they are two independent samples, and half the mean loss between their two fits, on
    the held-out rows, is an unbiased estimate of the variance at that size. This is true of any
    estimator. The result is the average over many such divisions.

    Under the 0-1 loss the same quantity is half the chance that two fits disagree: the
    decomposition applied to the indicator of each class, and halved, because two different labels
    differ in two indicators. The identity needs a square, so there is no ``scoring``. It needs
    independent samples too, which rows in time order cannot supply, so there is no ``times``.

    Parameters
    ----------
    estimator
        A scikit-learn classifier or regressor. Copies are fitted.
    X, y
        The training rows.
    groups
        A label for each row. Rows with the same label stay together, and count once.
    repeats
        The number of fits, at least 10. They come in pairs.
    rng
        A seed or generator. It also sets any ``random_state`` that was left as None.
    n_jobs
        The number of processes, as in scikit-learn. It does not change the result.

    Returns
    -------
    ErrorSplit
        The loss and its two parts, with the sample size for which they hold.

    See Also
    --------
    learning_curve : How the loss changes from that size to larger ones.
    labsupport.bias_variance.decompose : All three terms, when the truth is known.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import LinearRegression
    >>> split = bias_variance(LinearRegression(), *load_diabetes(return_X_y=True), rng=0)
    >>> split.n_fitted, split.variance < split.loss / 10
    (199, True)
    """
    task = Task(estimator, X, y, groups, None)
    repeats, rng = _checks.count(repeats, "repeats", 10), _checks.generator(rng)
    if task.count < 3:
        raise ValueError(f"two fits and a test need 3 {task.unit}s, so {task.count} are too few")

    def fit_pairs(share_rare: bool) -> tuple[list[Any], list[Fit], list[Floats]]:
        endless = _splits.halves(task, rng, share_rare=share_rare)
        divisions = list(itertools.islice(endless, math.ceil(repeats / 2)))
        fits = [Fit(half, (held,)) for *pair, held in divisions for half in pair]
        answers = run(estimator, task, fits, _predictions, rng, n_jobs)
        return divisions, fits, [one for (one,) in answers]

    try:
        divisions, fits, answers = fit_pairs(shared := False)
    except TooScarce:
        divisions, fits, answers = fit_pairs(shared := True)

    def distance(a: Floats, b: Floats) -> Floats:
        return 1.0 * (a != b) if task.classifies else (a - b) ** 2

    losses, variances = np.empty((2, len(divisions)))
    with np.errstate(over="ignore"):
        for i, (_, _, rows) in enumerate(divisions):
            held, first, second = task.take(rows), answers[2 * i], answers[2 * i + 1]
            losses[i] = held.mean(distance(first, held.targets) + distance(second, held.targets))
            variances[i] = held.mean(distance(first, second))
        loss, variance = float(losses.mean() / 2), float(variances.mean() / 2)
    if not math.isfinite(loss + variance):
        raise ValueError("the mean squared error is too large for a float: rescale the targets")
    size = round(np.mean([len(np.unique(task.units[fit.seen])) for fit in fits]))
    rows_fitted = round(np.mean([len(fit.seen) for fit in fits]))
    warnings = tuple(_warnings(task, rows_fitted, variances, shared))
    name = loss_for(task).name
    return ErrorSplit(loss, loss - variance, variance, name, size, task.unit, warnings)


def _predictions(model: Any, task: Task) -> Floats:
    return task.predictions(model)


def _warnings(task: Task, rows_fitted: int, variances: Floats, shared: bool) -> list[str]:
    found = task.doubts("the halves are not independent", "Use learning_curve, with times=.")
    width = math.prod(task.X.shape[1:])
    if 2 * width >= rows_fitted:
        found.append(
            f"with {count_of(width, 'column')}, a fit to {count_of(rows_fitted, 'row')} can be "
            f"very unlike a fit to all {task.n:,}."
        )
    if len(rare := _splits.rare_classes(task)):
        given = "every fit was given its share, which hides some variance"
        if shared:
            given = "both halves had to use the same rows of it, which hides much of the variance"
        found.append(f"{_splits.name_classes(task, rare)} rare, and {given}.")
    if not task.classifies and len(variances) >= 20 and variances.max() > variances.sum() / 2:
        found.append(
            f"one pair of fits supplies {variances.max() / variances.sum():.0%} of the variance. "
            "A method that is now and then wild can have far more than was seen."
        )
    return found
