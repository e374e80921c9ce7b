"""How well an estimator fits targets that have been cut loose from their inputs."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from labsupport import _checks
from labsupport._checks import Floats, Seed
from labsupport.diagnostics._fitting import Fit, run
from labsupport.diagnostics._losses import Loss, ScorerLoss, loss_for
from labsupport.diagnostics._report import Finding, bars, prose
from labsupport.diagnostics._rows import Rows
from labsupport.diagnostics._task import Task
from labsupport.plots import typeset
from labsupport.results import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class Randomization(Finding):
    """Training errors with and without anything to learn.

    Attributes
    ----------
    train_error
        The training error on the real targets.
    shuffled_errors
        The training error on each shuffle of them.
    constant_error
        The training error of the best constant, on the real targets.
    loss_name
        What the errors measure. Less is better.
    shuffled_constants
        The same on each shuffle, if groups of unequal size can change it.
    warnings
        Each reason to doubt the result.
    """

    train_error: float
    shuffled_errors: Floats
    constant_error: float
    loss_name: str
    shuffled_constants: Floats | None = None
    warnings: tuple[str, ...] = ()

    @property
    def _yardstick(self) -> Floats:
        found = self.shuffled_constants
        return np.array([self.constant_error]) if found is None else found

    @property
    def noise_fitted(self) -> Estimate:
        """The share of the constant's error that the fit removes from shuffled targets.

        It is a ``"lower"`` estimate for the class, whose best member may remove more. With
        two equally common labels, it is the mean correlation of the fit with the shuffled signs.
        """
        shares = (self._yardstick - self.shuffled_errors) / self._yardstick.mean()
        stderr = shares.std(ddof=1) / np.sqrt(len(shares))
        return Estimate(float(shares.mean()), float(stderr), "lower", len(shares))

    @property
    def sentence(self) -> str:
        """The finding and its limits, in words."""
        share = self.noise_fitted
        fitted = (
            f"removes {share.value:.1%} of the constant's error (standard error {share.stderr:.1%})"
            if share.value > 0
            else "does no better than the constant"
        )
        return prose(
            f"In training, the {self.loss_name} is {typeset(self.train_error)} on the real "
            f"targets and {typeset(self.shuffled_errors.mean())} on shuffled ones, where the best "
            f"constant has {typeset(self._yardstick.mean())}. With nothing to learn, the fit "
            f"{fitted}.",
            self.warnings,
            "This is a lower estimate of what the class can fit, not a supremum: it cannot show "
            "that the class is small, nor whether the model generalizes.",
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the three training errors, on ``ax`` or in a new figure."""
        rows = [
            ("best constant", float(self._yardstick.mean()), "noise"),
            ("shuffled targets", float(self.shuffled_errors.mean()), "complexity"),
            ("real targets", self.train_error, "train"),
        ]
        return bars(ax, f"{self.loss_name} in training", rows)


def randomization_test(
    estimator: Any,
    X: Any,
    y: ArrayLike,
    *,
    groups: Any = None,
    scoring: Any = None,
    repeats: int = 20,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> Randomization:
    """Fit an estimator to shuffled targets, and score it on those same targets.

    This measures the capacity to memorize (Zhang et al., 2017). It is not a significance
    test, for which see scikit-learn's ``permutation_test_score``.

    Parameters
    ----------
    estimator
        A scikit-learn classifier or regressor. Copies are fitted.
    X, y
        The training rows. Nothing is held out, so their order in time plays no part.
    groups
        A label for each row. Each group then takes the targets of another, in a random order,
        and starts them again if it has more rows.
    scoring
        A scikit-learn scorer or its name, which is turned into a loss. By default, the error
        rate or the mean squared error.
    repeats
        The number of shuffles, at least 2.
    rng
        A seed or generator. It also sets any ``random_state`` that was left as None.
    n_jobs
        The number of processes, as in scikit-learn. It does not change the result.

    Returns
    -------
    Randomization
        The training errors, and the share of ``noise_fitted``.

    See Also
    --------
    labsupport.complexity.empirical_rademacher : The supremum, for a class that allows it.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = load_wine(return_X_y=True)
    >>> randomization_test(DecisionTreeClassifier(), X, y, rng=0).noise_fitted
    1 ± 0 (lower, 20 draws)
    """
    task = Task(estimator, X, y, groups, None)
    repeats, rng = _checks.count(repeats, "repeats", 2), _checks.generator(rng)
    if task.count < 2:
        raise ValueError(f"there is only one {task.unit}, so nothing can be shuffled")
    loss, rows = _from_perfect(loss_for(task, scoring), task), np.arange(task.n)
    shuffles = [_shuffle(task, rng) for _ in range(repeats)]
    fits = [Fit(rows, (rows,), sources) for sources in [None, *shuffles]]
    errors = np.ravel(run(estimator, task, fits, loss.of, rng, n_jobs))
    constant, constants = _constant_error(task, loss), None
    if constant <= 0:
        raise ValueError(f"a constant has a {loss.name} of 0, so there is no error to remove")
    if np.ptp(np.bincount(task.units)):
        constants = np.array([_constant_error(task.take(rows, s), loss) for s in shuffles])
    warnings = task.repeats("a shuffle gives equal rows different targets")
    return Randomization(float(errors[0]), errors[1:], constant, loss.name, constants, (*warnings,))


def _from_perfect(loss: Loss, task: Task) -> Loss:
    """A share of the error means something only if perfect answers have none."""
    if not (isinstance(loss, ScorerLoss) and loss.name.startswith("negated")):
        return loss
    places = np.arange(task.n)[:, None]
    perfect = (KNeighborsClassifier if task.classifies else KNeighborsRegressor)(1)
    best = loss.scorer(perfect.fit(places, task.y), places, task.y)
    return ScorerLoss("shortfall in the score", loss.scorer, best)


def _shuffle(task: Task, rng: np.random.Generator) -> Rows:
    """For each row, the row whose target it takes."""
    donors = rng.permutation(task.count)[task.units]
    if task.count == task.n:
        return donors
    sizes = np.bincount(task.units)
    starts = sizes.cumsum() - sizes
    place = np.argsort(np.argsort(task.units, kind="stable")) - starts[task.units]  # in its group
    mixed = np.lexsort((rng.random(task.n), task.units))  # or a place could predict a target
    return mixed[starts[donors] + place % sizes[donors]]


def _constant_error(task: Task, loss: Loss) -> float:
    """The least loss among the answers that are best for some usual loss."""
    if task.classifies:
        labels = np.unique(task.y).tolist()
        constants = [DummyClassifier(strategy="constant", constant=[label]) for label in labels]
        constants.append(DummyClassifier(strategy="prior"))
    else:
        constants = [DummyRegressor(strategy="mean"), DummyRegressor(strategy="median")]
    weights = 1 / np.bincount(task.units)[task.units]
    return min(loss.of(constant.fit(task.X, task.y, weights), task) for constant in constants)
