"""The best answer that ignores the inputs, and whether a model beats it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from labsupport._checks import Floats
from labsupport.diagnostics._intervals import below_zero
from labsupport.diagnostics._task import Task
from labsupport.plots import typeset


@dataclass(frozen=True)
class Baseline:
    """The constant that fails least on the test rows.

    Attributes
    ----------
    answer, rate
        The constant, and its rate of failure.
    beaten
        Whether the model fails less often than that, on those rows.
    beyond_luck
        Whether a classifier has less risk than every constant, with the certificate's confidence.
        It is None where that is not tested: for a regressor, and for rows in time order.
    """

    answer: Any
    rate: float
    beaten: bool
    beyond_luck: bool | None

    @property
    def sentence(self) -> str:
        """The comparison, in words."""
        answer = typeset(self.answer, 6) if isinstance(self.answer, float) else repr(self.answer)
        constant = f"always answering {answer}, which fails on {self.rate:.1%}"
        if not self.beaten:
            return f"It is no better than {constant}."
        if self.beyond_luck:
            return f"It is better than {constant}, by more than luck can explain."
        luck = ", but that could be luck" * (self.beyond_luck is not None)
        return f"On these rows it is better than {constant}{luck}."


def baseline(
    task: Task, failed: Floats, tolerance: float | None, delta: float, size: int
) -> Baseline:
    """Set a model's failures beside those of the best constant."""
    weights = 1 / (task.count * np.bincount(task.units)[task.units])
    if tolerance is None:
        right = np.bincount(task.targets, weights)
        answer = task.label(int(right.argmax()))
    else:  # a constant is right on the targets in one window of width 2·tolerance
        order = np.argsort(task.targets)
        targets, below = task.targets[order], np.append(0, weights[order].cumsum())
        ends = np.searchsorted(targets, targets + 2 * tolerance * (1 + 1e-9), side="right")
        right = below[ends] - below[:-1]
        first = int(right.argmax())
        answer = float(targets[first] / 2 + targets[ends[first] - 1] / 2)
    rate = max(1 - float(right.max()), 0.0)
    beaten = task.mean(failed) < rate - 1e-9
    if tolerance is not None or task.moments is not None:
        return Baseline(answer, rate, beaten, None)

    # The claim is false only if some one constant is at least as good as the model, and that
    # constant alone blocks it with probability 1 - delta. So delta is not shared among them.
    each = math.exp(math.log(delta) - math.log(size))

    def beats(place: int) -> bool:
        differences = task.by_unit(failed - (task.targets != place))
        return below_zero(differences, each, single_failures=task.count == task.n)

    clear = beaten and each > 1e-300 and all(map(beats, range(len(task.classes))))
    return Baseline(answer, rate, beaten, clear)
