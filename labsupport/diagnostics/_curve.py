"""Training and cross-validation error along one setting of an estimator."""

import difflib
import math
import numbers
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from labsupport import _checks, plots
from labsupport._checks import Floats, Seed
from labsupport._refit import complaint
from labsupport.diagnostics import _splits
from labsupport.diagnostics._fitting import Fit, run
from labsupport.diagnostics._losses import ScorerLoss, loss_for
from labsupport.diagnostics._report import (
    Finding,
    count_of,
    error_curves,
    labelled,
    legend_above,
    prose,
)
from labsupport.diagnostics._rows import Rows
from labsupport.diagnostics._task import Task

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _show(value: Any) -> str:
    return plots.typeset(value) if _is_number(value) else str(value)


@dataclass(frozen=True, repr=False, eq=False)
class ValidationCurve(Finding):
    """The mean errors over the folds, for each value of one setting.

    Attributes
    ----------
    parameter, values
        The setting's name, and the values that could be fitted. Numbers are in increasing order.
    train_error, validation_error
        One number for each value.
    loss_name
        What the errors measure. Less is better.
    warnings
        Each value that failed, and each reason to doubt the folds.
    limits
        Those ends of ``values`` beyond which the setting cannot go.
    """

    parameter: str
    values: tuple[Any, ...]
    train_error: Floats
    validation_error: Floats
    loss_name: str
    warnings: tuple[str, ...] = ()
    limits: tuple[Any, ...] = ()

    @property
    def _winners(self) -> Rows:
        least = self.validation_error.min()
        return np.flatnonzero(np.isclose(self.validation_error, least, rtol=1e-12, atol=0))

    @property
    def best_value(self) -> Any:
        """The value with the least validation error; the first, if several tie."""
        return self.values[self._winners[0]]

    @property
    def at_edge(self) -> bool:
        """Whether the least error is reached at an end. A list of names has no ends."""
        ordered = any(_is_number(value) or isinstance(value, tuple) for value in self.values)
        return ordered and bool({0, len(self.values) - 1} & set(self._winners))

    @property
    def sentence(self) -> str:
        """The finding and its limits, in words."""
        best, ties = self._winners[0], len(self._winners) - 1
        ends = [self.values[i] for i in {0, len(self.values) - 1} & set(self._winners)]
        warnings = list(self.warnings)
        if ties and ties == len(self.values) - 1:
            warnings.append("the setting made no difference from one end to the other.")
        elif self.at_edge and any(end not in self.limits for end in ends):
            warnings.append(
                "the least error is reached at an end of the values tried, so a better one may "
                "lie beyond."
            )
        return prose(
            f"Of {count_of(len(self.values), 'value')}, {self.parameter} = "
            f"{_show(self.best_value)} has the least cross-validated {self.loss_name}, "
            f"{plots.typeset(self.validation_error[best])} (in training, "
            f"{plots.typeset(self.train_error[best])}){f', tied with {ties} more' * bool(ties)}.",
            warnings,
            "This cannot give the risk of the chosen model: the winning score is partly luck, "
            "and other rows might choose another value.",
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw both errors, with a ring round the best value, on ``ax`` or in a new figure."""
        ax = labelled(ax, self.parameter, self.loss_name)
        if all(_is_number(value) and np.isfinite(value) for value in self.values):
            x = np.array(self.values, dtype=float)
            if x[0] > 0 and x[-1] >= 50 * x[0]:
                ax.set_xscale("log")
        else:
            x = np.arange(len(self.values), dtype=float)
            ax.set_xticks(x, [_show(value) for value in self.values], parse_math=False)
        error_curves(ax, x, self.train_error, self.validation_error)
        best = self._winners[0]
        ax.plot(x[best], self.validation_error[best], **plots.dots("chosen"), label="best")
        legend_above(ax)
        return ax


def validation_curve(
    estimator: Any,
    X: Any,
    y: ArrayLike,
    parameter: str,
    values: Iterable[Any],
    *,
    groups: Any = None,
    times: Any = None,
    cv: Any = 5,
    scoring: Any = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> ValidationCurve:
    """Cross-validate each value of one setting, on the same folds and with the same seeds.

    Parameters
    ----------
    estimator
        A scikit-learn classifier or regressor. Copies are fitted.
    X, y
        The training rows.
    parameter
        A name that ``estimator.set_params`` takes, such as ``"svc__C"`` in a pipeline.
    values
        At least two values. Numbers are sorted; any other list keeps its order. A value that
        cannot be fitted is left out, with a warning.
    groups
        A label for each row. Rows with the same label stay together, and count once.
    times
        A date or number for each row. The later half of the times is cut into ``cv`` blocks,
        and each is predicted from the rows before it.
    cv
        A number of shuffled folds, among which each class is shared evenly. Or a scikit-learn
        splitter, or a list of (training, validation) positions.
    scoring
        A scikit-learn scorer or its name, which is turned into a loss. By default, the error
        rate or the mean squared error.
    rng
        A seed or generator. It also sets any ``random_state`` that was left as None.
    n_jobs
        The number of processes, as in scikit-learn. It does not change the result.

    Returns
    -------
    ValidationCurve
        The two errors at each value, and the ``best_value``.

    See Also
    --------
    learning_curve : The same errors as the sample grows.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> X, y = load_diabetes(return_X_y=True)
    >>> curve = validation_curve(Ridge(), X, y, "alpha", [1, 10, 100], rng=0)
    >>> curve.best_value, curve.at_edge
    (1, True)
    """
    task, rng = Task(estimator, X, y, groups, times), _checks.generator(rng)
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"values must be a list of values for {parameter}, not {values!r}")
    grid = [value.item() if isinstance(value, np.generic) else value for value in values]
    if all(map(_is_number, grid)):
        grid.sort()
    if len(grid) < 2:
        raise ValueError(f"values must hold at least two values to compare, not {len(grid)}")
    models = [_with(estimator, parameter, value) for value in grid]
    loss, (splits, warnings) = loss_for(task, scoring), _splits.folds(task, cv, rng)
    if isinstance(loss, ScorerLoss):
        warnings += _splits.unscored_classes(task, splits)
    fits = [Fit(seen, (seen, held)) for seen, held in splits]

    fitted, errors, failures = [], [], []
    for value, model in zip(grid, models, strict=True):
        try:
            errors.append(np.mean(run(model, task, fits, loss.of, rng, n_jobs), axis=0))
            fitted.append(value)
        except Exception as error:
            failures.append(error)
            warnings.append(f"{parameter} = {_show(value)} failed: {complaint(error).rstrip('.')}.")
    if not fitted:
        raise failures[0]
    train, validation = np.transpose(errors)
    curve = ValidationCurve(parameter, tuple(fitted), train, validation, loss.name, (*warnings,))

    def is_limit(value: Any, beyond: float) -> bool:
        if value is None or (_is_number(value) and math.isinf(value)):
            return True
        if not _is_number(value) or value not in (0, 1):  # where a setting's range may well end
            return False
        try:
            further = value + (round(beyond) if isinstance(value, int) else beyond / 100)
            run(_with(estimator, parameter, further), task, fits[:1], loss.of, rng, None)
        except Exception:
            return True
        return False

    ends = [(fitted[0], -1), (fitted[-1], 1)] if curve.at_edge else []
    return replace(curve, limits=tuple(value for value, beyond in ends if is_limit(value, beyond)))


def _with(estimator: Any, parameter: str, value: Any) -> Any:
    """A copy with one setting changed. Some libraries take settings that they do not list."""
    try:
        return clone(estimator).set_params(**{str(parameter): value})
    except ValueError:
        if parameter in (names := list(estimator.get_params())):
            raise
    near = [name for name in names if name.endswith(f"__{parameter}")]
    near = near or difflib.get_close_matches(str(parameter), names)
    hint = f"did you mean {' or '.join(map(repr, near))}?" if near else "see its get_params()"
    raise ValueError(f"parameter {parameter!r} is not a setting of the estimator; {hint}")
