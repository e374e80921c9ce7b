"""Which of two fitted models is better, from their losses on the same held-out rows."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from labsupport import _checks, plots
from labsupport._checks import Floats
from labsupport.diagnostics._fitting import naming_columns
from labsupport.diagnostics._intervals import approximate_mean, bounded_difference
from labsupport.diagnostics._losses import (
    ERROR_RATE,
    Loss,
    RowLoss,
    ScorerLoss,
    failures,
    loss_for,
)
from labsupport.diagnostics._report import (
    Finding,
    confidence,
    count_of,
    labelled,
    prose,
    rounded_up,
)
from labsupport.diagnostics._task import Task, classifies
from labsupport.plots import typeset

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLOCKS = 50  # of the jackknife
FEW = 30  # units, below which an approximate interval is flagged


@dataclass(frozen=True, repr=False)
class Comparison(Finding):
    """The losses of two models on the same test rows, and an interval for their difference.

    Attributes
    ----------
    loss_a, loss_b, loss_name
        The two test losses, and what they measure. Less is better.
    low, high
        The interval for the risk of A minus that of B.
    kind
        ``"finite-sample"`` if the interval holds at any sample size, ``"approximate"`` if it rests
        on the central limit theorem, and ``"none"`` for rows in time order, when it is infinite.
    delta
        The probability with which it may fail.
    n, unit
        The number of test rows or groups, and which: ``"row"`` or ``"group"``.
    warnings
        Each reason to doubt the result.
    """

    loss_a: float
    loss_b: float
    loss_name: str
    low: float
    high: float
    kind: Literal["finite-sample", "approximate", "none"]
    delta: float
    n: int
    unit: str
    warnings: tuple[str, ...] = ()

    @property
    def difference(self) -> float:
        """The test loss of A minus that of B."""
        return self.loss_a - self.loss_b

    @property
    def better(self) -> str | None:
        """``"A"`` or ``"B"``, or None if the interval holds 0."""
        return "A" if self.high < 0 else "B" if self.low > 0 else None

    @property
    def sentence(self) -> str:
        """The finding and its limits, in words. The interval is rounded outwards."""
        finding = (
            f"On {count_of(self.n, f'test {self.unit}')}, the {self.loss_name} is "
            f"{typeset(self.loss_a)} for A and {typeset(self.loss_b)} for B."
        )
        if self.kind == "none":
            return prose(
                finding,
                self.warnings,
                "The rows are in time order, so there is no interval: this cannot show which "
                "model will be better later.",
            )
        approximate = self.kind == "approximate"
        verdict = f"{self.better} is better" if self.better else "either may be better"
        return prose(
            f"{finding} With {'about ' * approximate}{confidence(self.delta)}, A minus B is "
            f"between {typeset(-rounded_up(-self.low))} and {typeset(rounded_up(self.high))} on "
            f"new {self.unit}s, so {verdict}.",
            self.warnings,
            "The interval is approximate, and can miss rare, large losses." * approximate,
            "This cannot show which method would win on another training set.",
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the difference and its interval, on ``ax`` or in a new figure."""
        own, ax = ax is None, labelled(ax, f"{self.loss_name} of A minus that of B", "")
        ends = [self.low, self.high] if self.kind != "none" else []
        reach = 1.25 * max(map(abs, [self.difference, *ends])) or 1
        ax.axvline(0, **plots.line("guide"))
        ax.plot(ends, [0] * len(ends), color=plots.colour("bound"), marker="|", markersize=14)
        ax.plot(self.difference, 0, **plots.dots("validation", markersize=9))
        for side, text in [(-1, "A is better"), (1, "B is better")]:
            ax.text(side * reach / 2, 0.6, text, ha="center")
        ax.set(xlim=(-reach, reach), ylim=(-0.7, 1), yticks=[])
        ax.spines["left"].set_visible(False)
        ax.locator_params(axis="x", nbins=5)
        if own:
            ax.set_box_aspect(0.25)
        return ax


def compare(
    model_a: Any,
    model_b: Any,
    X_test: Any,
    y_test: ArrayLike,
    *,
    groups: Any = None,
    times: Any = None,
    scoring: Any = None,
    tolerance: float | None = None,
    delta: float = 0.05,
) -> Comparison:
    """Compare two fitted models row by row, or group by group, on the same test rows.

    Pairing cancels the rows that are hard for both. For a bounded loss (the error rate, the Brier
    score, or misses beyond a ``tolerance``) the interval holds at every sample size. For any
    other it is approximate, and says so. A score that is no mean over rows, such as
    ``"roc_auc"``, gets its standard error from the jackknife, on up to 50 blocks of the units.

    Parameters
    ----------
    model_a, model_b
        Two fitted scikit-learn classifiers, or two regressors.
    X_test, y_test
        Rows that played no part in fitting or choosing either. The function cannot check this.
    groups
        A label for each row. Groups must be independent, and each counts once.
    times
        A date or number for each row. If it is given, there is no interval.
    scoring
        A scikit-learn scorer or its name. By default, the error rate or the mean squared error.
    tolerance
        For regressors, in place of ``scoring``: compare how often they miss by more than this.
    delta
        The probability, over the test rows, with which the interval may fail.

    Returns
    -------
    Comparison
        Both losses, the interval for A minus B, and which is ``better``, if that can be told.

    See Also
    --------
    certify : A limit on the risk of one model.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> yes, no = (DummyClassifier().fit([[0]], [answer]) for answer in ("yes", "no"))
    >>> result = compare(yes, no, [[0]] * 100, ["yes"] * 70 + ["no"] * 30)
    >>> result.better, result.kind, round(result.low, 2), round(result.high, 2)
    ('A', 'finite-sample', -0.58, -0.18)
    """
    task, delta = Task(model_a, X_test, y_test, groups, times, "_test"), _checks.confidence(delta)
    if classifies(model_b) != task.classifies:
        raise TypeError("model_a and model_b must both be classifiers, or both regressors")
    if tolerance is not None and scoring is not None:
        raise ValueError("give tolerance or scoring, not both")
    loss = loss_for(task, scoring) if tolerance is None else failures(task, tolerance)
    warnings = task.doubts("the interval is too narrow") if times is None else []
    kind: Literal["finite-sample", "approximate", "none"]
    with naming_columns(task):
        loss_a, loss_b = loss.of(model_a, task), loss.of(model_b, task)
        if times is not None:
            kind, (low, high) = "none", (-math.inf, math.inf)
        elif isinstance(loss, RowLoss) and loss.ceiling == 1:
            single = task.count == task.n and (tolerance is not None or loss.name == ERROR_RATE)
            paired = _paired(loss, model_a, model_b, task)
            low, high = bounded_difference(paired, delta, single_failures=single)
            kind = "finite-sample"
        else:
            if task.count < 2:
                raise ValueError(f"an approximate interval needs at least 2 test {task.unit}s")
            paired = _paired(loss, model_a, model_b, task)
            low, high = approximate_mean(paired - paired.mean() + (loss_a - loss_b), delta)
            kind = "approximate"
            warnings += _fragile(task, paired)
    count, unit = task.count, task.unit
    return Comparison(loss_a, loss_b, loss.name, low, high, kind, delta, count, unit, (*warnings,))


def _paired(loss: Loss, model_a: Any, model_b: Any, task: Task) -> Floats:
    """Numbers whose scatter is that of the difference: by unit, or by block for a scorer."""
    if isinstance(loss, RowLoss):
        return task.by_unit(loss.by_row(model_a, task) - loss.by_row(model_b, task))
    _check_smooth(loss)
    blocks = min(BLOCKS, task.count)
    # Shuffled, because the rows may be sorted, or alternate between the classes.
    block = np.random.default_rng(0).permutation(task.count)[task.units] % blocks
    rests = (task.take(np.flatnonzero(block != left_out)) for left_out in range(blocks))
    without = [loss.of(model_a, rest) - loss.of(model_b, rest) for rest in rests]
    return -(blocks - 1) * np.array(without)


def _check_smooth(loss: ScorerLoss) -> None:
    if any(name in repr(loss.scorer) for name in ("median_absolute_error", "max_error")):
        raise ValueError(
            "a median or a maximum turns on one row, so the jackknife cannot give its standard "
            "error: compare the misses beyond a tolerance instead"
        )


def _fragile(task: Task, paired: Floats) -> list[str]:
    """Why the central limit theorem may not have taken hold."""
    if task.count < FEW:
        return [f"{count_of(task.count, task.unit)} are too few for the approximation."]
    distances = np.abs(paired - paired.mean())
    if not distances.any():
        return ["the difference never varied, so its uncertainty could not be measured."]
    if np.sum((distances / distances.max()) ** 2) < 2:
        return [
            f"most of the scatter comes from one {task.unit} or a few, so the interval is rough."
        ]
    return []
