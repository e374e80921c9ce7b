"""Put a classifier and a regressor on one footing: numeric targets, in independent units."""

import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import _safe_indexing, get_tags

from labsupport import _checks
from labsupport._checks import Floats
from labsupport._refit import as_rows, check_estimator
from labsupport.diagnostics import _rows
from labsupport.diagnostics._report import count_of
from labsupport.diagnostics._rows import Rows


def classifies(estimator: Any) -> bool:
    """Whether this is a classifier or a regressor. Anything else is refused."""
    check_estimator(estimator)
    tags = get_tags(estimator) if hasattr(estimator, "__sklearn_tags__") else None
    if tags is None or tags.estimator_type not in ("classifier", "regressor"):
        raise TypeError(
            f"estimator must be a scikit-learn classifier or regressor, or a pipeline that "
            f"ends in one; this {type(estimator).__name__} is neither"
        )
    if tags.input_tags.pairwise:
        raise ValueError("estimator takes a precomputed matrix; give it the features instead")
    return bool(tags.estimator_type == "classifier")


class Task:
    """Checked data.

    ``y`` is as the estimator wants it, and ``targets`` is ``y`` as numbers: for a classifier,
    places in ``classes``. ``units`` numbers the group of each row, and ``moments`` its time.
    """

    def __init__(
        self, estimator: Any, X: Any, y: ArrayLike, groups: Any, times: Any, suffix: str = ""
    ) -> None:
        self.classifies = classifies(estimator)
        self.X_name, y_name = f"X{suffix}", f"y{suffix}"
        self.X = as_rows(X, self.X_name)
        self.y = _checks.labels(y, y_name) if self.classifies else _checks.vector(y, y_name)
        _checks.same_length(**{self.X_name: range(self.X.shape[0]), y_name: self.y})
        self.precision = np.finfo("f4" if np.asarray(y).dtype == np.float32 else "f8").eps
        self.classes = np.unique(self.y)
        fractions = self.y.dtype.kind == "f" and np.any(self.y % 1)
        if self.classifies and fractions and len(self.classes) > max(20, self.n / 2):
            raise ValueError(f"{y_name} holds measurements, not classes: use a regressor")
        self.targets = self._places(self.y) if self.classifies else self.y
        self.units, self.moments = _rows.units(groups, self.n), _rows.moments(times, self.n)
        self.groups = None if groups is None else _rows.group_labels(groups)
        self.unit = "row" if groups is None else "group"

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def count(self) -> int:
        """The number of units."""
        return int(self.units.max()) + 1

    def take(self, rows: Rows, sources: Rows | None = None) -> Self:
        """Some of the rows, with their own targets or with those of the rows ``sources``."""
        part, sources = copy.copy(self), rows if sources is None else sources
        part.X, part.units = _safe_indexing(self.X, rows), _rows.numbered(self.units[rows])
        part.y, part.targets = self.y[sources], self.targets[sources]
        part.groups = part.moments = None
        return part

    def rows_of(self, units: Rows) -> Rows:
        return np.flatnonzero(np.isin(self.units, units))

    def by_unit(self, values: NDArray[Any]) -> Floats:
        """The mean of a number over the rows of each unit."""
        return np.bincount(self.units, values) / np.bincount(self.units)

    def mean(self, values: NDArray[Any]) -> float:
        """The mean in which every unit counts once."""
        return float(self.by_unit(values).mean())

    def label(self, place: int) -> Any:
        return self.classes.tolist()[place]

    def _places(self, labels: NDArray[Any]) -> NDArray[Any]:
        """Each label's place among the classes, or -1 if it is not one of them."""
        place = {label: i for i, label in enumerate(self.classes.tolist())}
        return np.array([place.get(label, -1) for label in labels.tolist()])

    def predictions(self, model: Any) -> NDArray[Any]:
        """A fitted model's answer at each row, in the form of ``targets``."""
        answers = model.predict(copy.copy(self.X))
        if not self.classifies:
            return _checks.vector(answers, "predictions")
        answers = _checks.labels(answers, "predictions")
        if (answers.dtype.kind == "U") != (self.y.dtype.kind == "U"):
            raise ValueError(
                f"the model predicts labels such as {answers.tolist()[0]!r}, but the labels "
                f"given are of another kind, such as {self.label(0)!r}"
            )
        return self._places(answers)

    def repeats(self, harm: str) -> list[str]:
        """A warning, if rows are repeated outside their group."""
        if not (repeated := _rows.repeats(self.X, self.y, self.units)):
            return []
        other = "another row" if self.unit == "row" else "a row of another group"
        return [
            f"{count_of(repeated, 'row')} repeat{'s' * (repeated == 1)} {other}, so {harm}. If "
            "they record the same case, drop the copies or put them in one group with groups=."
        ]

    def doubts(self, harm: str, remedy: str = "Pass times=.") -> list[str]:
        """Signs of any dependence between rows that the caller has not declared."""
        found = self.repeats(harm)
        if self.moments is None and (where := _rows.calendar(self.X)):
            found.append(f"{where} shows that the rows are in time order, so {harm}. {remedy}")
        return found
