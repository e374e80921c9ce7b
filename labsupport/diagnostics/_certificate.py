"""A limit on how often a fitted classifier or regressor fails, overall and in each class."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, rel_entr

from labsupport import _checks, plots
from labsupport.diagnostics._baseline import Baseline, baseline
from labsupport.diagnostics._fitting import naming_columns
from labsupport.diagnostics._intervals import rate_limit
from labsupport.diagnostics._losses import failures
from labsupport.diagnostics._report import (
    Finding,
    classes_named,
    confidence,
    count_of,
    labelled,
    legend_above,
    prose,
    rounded_up,
)
from labsupport.diagnostics._rows import numbered
from labsupport.diagnostics._task import Task
from labsupport.results import Bound

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NO_BOUND = "trivial"


class ClassErrors(NamedTuple):
    """Of ``n`` test rows in one class, ``errors`` were missed.

    In ``rate`` each group counts once, and ``limit`` is the upper limit on its true value.
    """

    errors: int
    n: int
    rate: float
    limit: float


def _percent(limit: float) -> str:
    return f"{min(rounded_up(100 * limit), 100):.3g}%"


@dataclass(frozen=True, repr=False)
class HoldoutCertificate(Finding):
    """A guarantee on how often one fitted model fails.

    Attributes
    ----------
    errors, n
        The number of failures, and of test rows.
    bound
        The upper bound on the probability of failure, which is ``bound.total``. With groups, that
        is the probability on a random row of a new group. With times it is 1.
    tolerance
        The largest miss that is not a failure; None for a classifier.
    size
        The number of models that share the test rows.
    n_groups
        The number of test groups, if there are any.
    baseline
        The best constant answer, and whether the model beats it.
    by_class
        For each label in the test rows, its `ClassErrors`. These limits hold all together, with
        the confidence of ``bound``.
    warnings
        Each reason to doubt the result, or the model.
    """

    errors: int
    n: int
    bound: Bound
    tolerance: float | None
    size: int
    n_groups: int | None = None
    baseline: Baseline | None = None
    by_class: dict[Any, ClassErrors] = field(default_factory=dict, hash=False)
    warnings: tuple[str, ...] = ()

    @property
    def rate(self) -> float:
        """The test rate of failure, in which each group counts once."""
        return self.bound.terms["error"]

    @property
    def _fails(self) -> str:
        if self.tolerance is None:
            return "is wrong"
        return f"misses by more than {self.tolerance:.12g}"

    @property
    def sentence(self) -> str:
        """The finding and its limits, in words. Limits are rounded up."""
        where = f"averaged over {count_of(self.n_groups, 'group')}: " if self.n_groups else ""
        finding = (
            f"The model {self._fails} on {self.errors:,} of {self.n:,} test rows "
            f"({where}{self.rate:.1%})."
        )
        versus = self.baseline.sentence if self.baseline and self.baseline.beaten else ""
        if self.bound.name == NO_BOUND:
            return prose(
                finding,
                self.warnings,
                versus,
                self._classes(limits=False),
                "There is no certificate: the rows are in time order, and the past cannot "
                "guarantee the future.",
            )
        shared = f", shared among {self.size:,} models fixed in advance" if self.size > 1 else ""
        new = "the rows of a new group, on average" if self.n_groups else "new rows"
        unit = "groups" if self.n_groups else "rows"
        return prose(
            finding,
            self.warnings,
            f"With {confidence(self.bound.delta)}{shared}, it {self._fails} on at most "
            f"{_percent(self.bound.total)} of {new}.",
            versus,
            self._classes(limits=True),
            f"This cannot show {'how large the misses are, nor ' * (self.tolerance is not None)}"
            f"what happens on data from another source, and it is void if the test {unit} are "
            "dependent or influenced any choice.",
        )

    def _classes(self, *, limits: bool) -> str:
        if len(self.by_class) < 2:
            return ""
        worst = sorted(self.by_class.items(), key=lambda item: -item[1].rate)
        parts = []
        for label, (errors, n, rate, limit) in worst[:4]:
            notes = [f"by group {rate:.1%}"] * (not math.isclose(rate, errors / n))
            notes += [f"limit {_percent(limit)}"] * limits
            parts.append(
                f"{errors:,} of {n:,} in {label!r}" + f" ({', '.join(notes)})" * bool(notes)
            )
        which = "By class" if len(worst) <= 4 else f"In the worst 4 of {len(worst):,} classes"
        return f"{which}, it misses {', '.join(parts[:-1])} and {parts[-1]}."

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the chance of so few failures against the true rate, on ``ax`` or a new figure.

        With groups the curve is an upper bound on that chance. With times there is no curve.
        """
        count = self.n_groups or self.n
        ax = labelled(ax, f"true probability that the model {self._fails}", "")
        ax.axvline(self.rate, **plots.line("validation"), label="test rate")
        if self.bound.name == NO_BOUND:
            ax.set(xlim=(-0.02, 1.02), yticks=[])
            ax.text(0.5, 0.5, "no certificate", ha="center")
        else:
            rates = np.linspace(0, min(1, 1.4 * self.bound.total), 400)
            if self.n_groups and self.n_groups < self.n:
                divergence = rel_entr(self.rate, rates) + rel_entr(1 - self.rate, 1 - rates)
                chance = np.where(rates > self.rate, np.exp(-count * divergence), 1)
                ax.set_ylabel("chance of so few, at most")
            else:
                chance = bdtr(self.errors, self.n, rates)
                ax.set_ylabel(f"chance of at most {self.errors:,} in {self.n:,}")
            ax.plot(rates, chance, **plots.line("fit"))
            ax.axvline(self.bound.total, **plots.line("bound"), label="certificate")
            level = math.exp(math.log(self.bound.delta) - math.log(self.size))
            name = "δ" if self.size == 1 else f"δ / {self.size:,}"
            ax.axhline(level, **plots.line("guide"), label=name)
        legend_above(ax)
        return ax


def certify(
    model: Any,
    X_test: Any,
    y_test: ArrayLike,
    *,
    groups: Any = None,
    times: Any = None,
    tolerance: float | None = None,
    delta: float = 0.05,
    size: int = 1,
) -> HoldoutCertificate:
    """Bound the probability that a fitted model fails on a new row.

    A classifier fails when it gives the wrong label. The square loss is unbounded, so no test
    set can bound its mean; a regressor fails when it misses by more than ``tolerance``. Either
    way the number of failures is binomial, and `labsupport.bounds.holdout_bound` applies. With
    groups, each group's share of failures is one number in [0, 1], and Hoeffding's bound applies
    to those. A score such as the AUC counts no failures, so there is no ``scoring``.

    Parameters
    ----------
    model
        A fitted scikit-learn classifier or regressor.
    X_test, y_test
        Independent rows from the distribution of interest, which played no part in fitting or
        choosing the model. The function cannot check this.
    groups
        A label for each row. Then only the groups need be independent, and none may have been
        among the training rows.
    times
        A date or number for each row. Such rows are neither independent nor like future ones, so
        the failures are counted, and the bound is 1.
    tolerance
        For a regressor only, in the target's units. Fix it before seeing the test rows.
    delta
        The probability, over the test rows, with which the bound may fail.
    size
        How many models, or tolerances, are certified on these rows, all listed in advance.

    Returns
    -------
    HoldoutCertificate
        The bound, beside the best constant answer and a limit for each class.

    See Also
    --------
    set_aside : Make the test rows.
    compare : An interval for the difference between two models.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> model = DummyClassifier().fit([[0]], ["yes"])
    >>> certificate = certify(model, [[0]] * 300, ["yes"] * 300)
    >>> certificate.errors, round(certificate.bound.total, 4)
    (0, 0.0099)
    """
    task = Task(model, X_test, y_test, groups, times, "_test")
    delta, size = _checks.confidence(delta), _checks.count(size, "size")
    with naming_columns(task):
        failed = failures(task, tolerance).by_row(model, task)
    tolerance = None if tolerance is None else float(tolerance)

    def rate_and_limit(rows: Any, shared_by: int) -> tuple[float, float]:
        units = numbered(task.units[rows])
        shares = np.bincount(units, failed[rows]) / np.bincount(units)
        limit = rate_limit(shares, delta, shared_by, single_rows=task.count == task.n)
        return float(shares.mean()), limit if times is None else 1.0

    rate, limit = rate_and_limit(slice(None), size)
    terms = {"error": rate, "deviation": limit - rate}
    bound = Bound("hold-out" if times is None else NO_BOUND, terms, delta)

    by_class, known = {}, np.asarray(getattr(model, "classes_", task.classes)).tolist()
    if task.classifies:
        # The limits share delta among the classes that the model knows, a number fixed before the
        # test rows were drawn. It misses every row of any other class, whose limit is then 1.
        for place, label in enumerate(task.classes.tolist()):
            rows = task.targets == place
            by_class[label] = ClassErrors(
                int(failed[rows].sum()), int(rows.sum()), *rate_and_limit(rows, size * len(known))
            )

    constant = baseline(task, failed, tolerance, delta, size)
    warnings = _warnings(task, constant, by_class, known if task.classifies else [])
    if failed.mean() > limit:
        warnings.append(
            f"large groups fail more, so the rate by row, {failed.mean():.1%}, is above the "
            "limit, in which each group counts once."
        )
    return HoldoutCertificate(
        errors=int(failed.sum()),
        n=task.n,
        bound=bound,
        tolerance=tolerance,
        size=size,
        n_groups=None if groups is None else task.count,
        baseline=constant,
        by_class=by_class,
        warnings=tuple(warnings),
    )


def _warnings(
    task: Task, constant: Baseline, by_class: dict[Any, ClassErrors], known: list[Any]
) -> list[str]:
    found = [] if constant.beaten else [constant.sentence.replace("It", "it", 1)]
    if lost := [label for label, result in by_class.items() if result.errors == result.n]:
        rows = count_of(sum(by_class[label].n for label in lost), "row")
        found.append(f"it finds none of {classes_named(lost)} ({rows}).")
    if untested := [label for label in known if label not in by_class]:
        found.append(f"no test row is in {classes_named(untested)}, on which it may always fail.")
    if task.moments is None:
        found += task.doubts("the certificate is too confident")
    return found
