"""Training and cross-validation error as the sample grows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from labsupport import _checks
from labsupport._checks import Floats, Seed
from labsupport._refit import complaint
from labsupport.diagnostics import _splits
from labsupport.diagnostics._fitting import Fit, run
from labsupport.diagnostics._losses import ScorerLoss, loss_for
from labsupport.diagnostics._report import Finding, error_curves, labelled, legend_above, prose
from labsupport.diagnostics._rows import Rows
from labsupport.diagnostics._task import Task
from labsupport.plots import typeset
from labsupport.results import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class LearningCurve(Finding):
    """The errors of one estimator at several sample sizes.

    Attributes
    ----------
    sizes, unit
        The sizes, in increasing order, and whether they count each ``"row"`` or ``"group"``.
    train_error
        The mean over the folds, at each size.
    fold_errors
        The validation errors, with a row for each size and a column for each fold.
    loss_name
        What the errors measure. Less is better.
    warnings
        Each size that failed, and each reason to doubt the folds.
    """

    sizes: Rows
    unit: str
    train_error: Floats
    fold_errors: Floats
    loss_name: str
    warnings: tuple[str, ...] = ()

    @property
    def validation_error(self) -> Floats:
        """The mean over the folds, at each size."""
        return self.fold_errors.mean(axis=1)

    @property
    def _half(self) -> int:
        return int(np.abs(self.sizes[:-1] - self.sizes[-1] / 2).argmin())

    @property
    def gain(self) -> Estimate:
        """The fall in validation error from about half the largest size to the largest.

        Its standard error treats the folds as independent, and so tends to be too small.
        """
        falls = self.fold_errors[self._half] - self.fold_errors[-1]
        stderr = falls.std(ddof=1) / np.sqrt(len(falls)) if len(falls) > 1 else np.inf
        return Estimate(float(falls.mean()), float(stderr), "monte-carlo", len(falls))

    @property
    def sentence(self) -> str:
        """The finding and its limits, in words."""
        gain, errors = self.gain, self.validation_error
        t = stats.t.isf(0.025, max(self.fold_errors.shape[1] - 1, 1))
        if abs(gain.value) <= t * gain.stderr + 1e-9 * abs(errors[-1]):
            verdict = "That change is within the scatter of the folds, so there is no clear gain"
        elif gain.value > 0:
            verdict = "It seems to be still falling, so there may be a gain"
        else:
            verdict = "It seems to be rising, so there is no sign of a gain"
        return prose(
            f"From {self.sizes[self._half]:,} to {self.sizes[-1]:,} {self.unit}s, the "
            f"cross-validated {self.loss_name} goes from {typeset(errors[self._half])} to "
            f"{typeset(errors[-1])} (in training, {typeset(self.train_error[-1])}). {verdict} "
            f"from more {self.unit}s.",
            self.warnings,
            "This cannot say where the curve ends, nor what a richer model would do with them.",
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw both errors against the size, on ``ax`` or in a new figure."""
        ax = labelled(ax, f"training {self.unit}s", self.loss_name)
        error_curves(ax, self.sizes, self.train_error, self.validation_error)
        ax.set_xlim(left=0)
        legend_above(ax)
        return ax


def learning_curve(
    estimator: Any,
    X: Any,
    y: ArrayLike,
    *,
    sizes: Iterable[float] = (0.1, 0.2, 0.35, 0.5, 0.75, 1.0),
    groups: Any = None,
    times: Any = None,
    cv: Any = 5,
    scoring: Any = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> LearningCurve:
    """Ask whether more data would help, by cross-validating fits to less.

    In each fold the estimator is fitted to growing parts of the training rows, each part holding
    the one before and its share of every class, and is scored on the same held-out rows.

    Parameters
    ----------
    estimator
        A scikit-learn classifier or regressor. Copies are fitted.
    X, y
        The training rows.
    sizes
        Numbers of rows, or of groups; or, if none exceeds 1, shares of the most that every fold
        can train on. A size that cannot be fitted is left out, with a warning.
    groups
        A label for each row. Rows with the same label stay together, and count once.
    times
        A date or number for each row. Folds then go forward, and a part is the latest rows.
    cv, scoring, rng, n_jobs
        As in `validation_curve`.

    Returns
    -------
    LearningCurve
        The two errors at each size, and the ``gain`` from the last doubling.

    See Also
    --------
    bias_variance : How much of the error is variance, the part that more data usually remove.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> X, y = load_digits(return_X_y=True)
    >>> curve = learning_curve(KNeighborsClassifier(1), X, y, sizes=[100, 200], rng=0)
    >>> curve.gain.value > 0.02
    True
    """
    task, rng = Task(estimator, X, y, groups, times), _checks.generator(rng)
    loss, (splits, warnings) = loss_for(task, scoring), _splits.folds(task, cv, rng)
    if isinstance(loss, ScorerLoss):
        warnings += _splits.unscored_classes(task, splits)
    most = min(len(np.unique(task.units[seen])) for seen, _ in splits)
    counts = _counts(sizes, most, task.unit)
    parts = [_splits.growing(task, seen, counts, rng) for seen, _ in splits]

    errors, failures = {}, []
    for count, seen in zip(counts, zip(*parts, strict=True), strict=True):
        fits = [Fit(rows, (rows, held)) for rows, (_, held) in zip(seen, splits, strict=True)]
        try:
            errors[count] = run(estimator, task, fits, loss.of, rng, n_jobs)
        except Exception as error:
            failures.append(error)
    if len(errors) < 2:
        raise failures[-1]
    if failed := [f"{count:,}" for count in counts if count not in errors]:
        cause = complaint(failures[-1]).rstrip(".")
        warnings.append(f"the fits to {', '.join(failed)} {task.unit}s failed: {cause}.")
    train, held_out = np.moveaxis(np.array(list(errors.values())), 2, 0)
    found = np.array(list(errors))
    return LearningCurve(found, task.unit, train.mean(axis=1), held_out, loss.name, (*warnings,))


def _counts(sizes: Iterable[float], most: int, unit: str) -> list[int]:
    if isinstance(sizes, str) or not isinstance(sizes, Iterable):
        raise TypeError(f"sizes must be a list of numbers of {unit}s, or of shares, not {sizes!r}")
    given = [_checks.number(size, "each of sizes", 0, strict=True) for size in sizes]
    if max(given, default=0) <= 1:
        counts = {max(round(share * most), 1) for share in given}
    else:
        counts = {_checks.count(size, "with numbers above 1, each of sizes") for size in given}
    if len(counts) < 2:
        raise ValueError(f"sizes must give at least two different numbers of {unit}s, up to {most}")
    if max(counts) > most:
        raise ValueError(f"sizes go up to {max(counts):,}, but a fold trains on {most:,} {unit}s")
    return sorted(counts)
