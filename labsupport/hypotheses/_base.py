"""What every hypothesis class shares, and the one method that defines a new one."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _checks
from .._checks import Floats
from .._estimator import BaseEstimator, ClassifierMixin, NotFittedError
from ._labels import Labels, encode
from ._rounding import check_whole_numbers

# Weights have one row per point and one column per weight vector, so that each step of an
# algorithm works on all the vectors at once. Signs are held in small integers, the rest in floats.
Weights: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]

BLOCK = 2**22  # numbers in a working array
MAX_CANDIDATES = 200_000
MAX_PREDICTIONS = 200_000_000


class HypothesisClass(ClassifierMixin, BaseEstimator):
    """A set of binary classifiers, searched exactly.

    Of two labels, the larger (``classes_[1]``) plays +1. To define a class of your own, write
    :meth:`candidates`; fitting, suprema and the counting of labelings follow from it.

    Attributes
    ----------
    errors_ : int
        After ``fit``, the least number of training errors of any member. ``predict`` attains it.
    classes_ : ndarray
        The labels seen by ``fit``, sorted.

    Examples
    --------
    >>> class Discs(HypothesisClass):
    ...     "Positive inside a disc centred on the origin."
    ...     def candidates(self, X):
    ...         for radius in [-1, *np.linalg.norm(X, axis=1)]:
    ...             yield lambda Z, radius=radius: np.linalg.norm(Z, axis=1) <= radius
    >>> Discs().fit([[0, 1], [2, 0], [3, 3]], ["yes", "yes", "no"]).predict([[1, 1], [5, 0]])
    array(['yes', 'no'], dtype='<U3')
    """

    _n_features: int | None = None  # None: any number
    _order_suffices = False  # whether only the order of each feature's values matters

    def candidates(self, X: Floats) -> Iterable[Callable[[Floats], ArrayLike]]:
        """Yield members of the class that between them give every labeling it can give ``X``.

        ``X`` has shape (n, p). A member is a function from such an array to one prediction per
        row, as booleans or as ±1. The same ``X`` must give the same members in the same order.
        Repeats do no harm. A ``lambda`` made in a loop should bind the loop's variables as
        defaults, or it will see their later values. The built-in classes have faster methods and
        do not use this one.
        """
        raise NotImplementedError(f"{type(self).__name__} does not define candidates(self, X)")

    def vc_dimension(self, n_features: int | None = None) -> int:
        """The most points that the class shatters. Only stumps need ``n_features``."""
        raise NotImplementedError(
            f"{type(self).__name__} does not state its VC dimension; "
            "labsupport.complexity.shatters tests one set of points"
        )

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find a member with the fewest errors on the sample."""
        points = self._points(X)
        labels, signs = encode(y)
        _checks.same_length(X=points, y=signs)
        self._fit(points, signs)
        errors = np.count_nonzero(self._positive(points) != (signs > 0))
        return self._remember(labels, int(errors), points.shape[1], column_names(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The fitted member's label for each row."""
        self._require_fit()
        points = self._points(X, searched=False)
        if points.shape[1] != self.n_features_in_:
            hint = ". Reshape your data: one row is [[x₁, x₂, …]]" if points.shape[1] == 1 else ""
            raise ValueError(
                f"X has {points.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input{hint}"
            )
        names, fitted = column_names(X), getattr(self, "feature_names_in_", None)
        if names is not None and fitted is not None and names != list(fitted):
            raise ValueError(f"X has columns {names}, but the model was fitted on {list(fitted)}")
        return self._pair[self._positive(points).astype(np.intp)]

    def supremum(self, X: ArrayLike, weights: ArrayLike) -> Any:
        """The largest value of Σᵢ wᵢ h(xᵢ) over the whole class, with h in {−1, +1}.

        With labels as weights this is n − 2 × (fewest errors). With random signs it is n times
        one draw of the Rademacher complexity. The model need not be fitted, and is not changed.

        Parameters
        ----------
        X : shape (n, p), or (n,) for one feature
        weights : shape (n,), or (draws, n) for many vectors at once
            Any real numbers.

        Returns
        -------
        float, or ndarray of shape (draws,)
            One supremum for each weight vector.

        See Also
        --------
        labsupport.complexity.empirical_rademacher : The mean over random signs, divided by n.
        """
        return self._in_batches(self._supremum, X, weights)

    # A fast class replaces the next four methods.

    def _fit(self, X: Floats, signs: NDArray[np.int8]) -> None:
        # Keeping a position, and not the function, leaves the fitted model picklable.
        self._position = int(np.argmin((self._labelings(X) != (signs > 0)).sum(axis=1)))
        self._sample = X.copy()

    def _positive(self, X: Floats) -> Mask:
        return _evaluate(next(islice(self.candidates(self._sample), self._position, None)), X)

    def _supremum(self, X: Floats, weights: Weights) -> NDArray[Any]:
        labelings, real = self._labelings(X), weights.astype(float)
        step = max(1, BLOCK // max(real.shape))
        best = [
            ((2.0 * labelings[start : start + step] - 1) @ real).max(axis=0)
            for start in range(0, len(labelings), step)
        ]
        return np.max(best, axis=0)

    def _count(self, X: Floats) -> int:
        return len(np.unique(np.packbits(self._labelings(X), axis=1), axis=0))

    def _growth(self, n: int) -> int | None:
        """The growth function, where a formula for it is known."""
        return None

    def _labelings(self, X: Floats) -> Mask:
        limit = min(MAX_CANDIDATES, MAX_PREDICTIONS // len(X))
        rows = [_evaluate(member, X) for member in islice(self.candidates(X), limit + 1)]
        if not rows:
            raise ValueError(f"{type(self).__name__}.candidates yielded no classifier")
        if len(rows) > limit:
            raise ValueError(
                f"{type(self).__name__}.candidates yields more classifiers than the limit of "
                f"{limit:,} for {len(X):,} points; use fewer points"
            )
        return np.array(rows)

    def _points(self, X: ArrayLike, searched: bool = True) -> Floats:
        """Checked inputs. If the class is ``searched`` on them, rounding must not matter."""
        points = _checks.matrix(X)
        if self._n_features not in (None, points.shape[1]):
            wanted = "1 feature" if self._n_features == 1 else f"{self._n_features} features"
            raise ValueError(
                f"{type(self).__name__} takes {wanted}, but X has {points.shape[1]} "
                f"(its shape is {np.asarray(X).shape})"
            )
        if searched:
            check_whole_numbers(X, points, order_suffices=self._order_suffices)
        return points

    def _in_batches(
        self, solve: Callable[[Floats, Weights], NDArray[Any]], X: ArrayLike, weights: ArrayLike
    ) -> Any:
        points = self._points(X)
        checked = _weights(weights, len(points))
        columns = np.atleast_2d(checked).T
        step = max(1, BLOCK // len(points))
        parts = [solve(points, columns[:, i : i + step]) for i in range(0, columns.shape[1], step)]
        values = np.concatenate(parts, dtype=float)
        return values if checked.ndim == 2 else values[0]

    def _remember(
        self, labels: Labels, errors: int, n_features: int, names: list[str] | None
    ) -> Self:
        self.classes_, self._pair = labels.classes, labels.pair
        self.errors_ = 0 if labels.pair[0] == labels.pair[1] else errors
        self.n_features_in_ = n_features
        self.__dict__.pop("feature_names_in_", None)
        if names is not None:
            self.feature_names_in_ = np.array(names, dtype=object)
        return self

    def _require_fit(self) -> None:
        if not hasattr(self, "classes_"):
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit(X, y)")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.poor_score = True
        return tags


def column_names(X: ArrayLike) -> list[str] | None:
    """A DataFrame's column names, if they are all text."""
    names = list(getattr(X, "columns", []))
    return names if names and all(isinstance(name, str) for name in names) else None


def _evaluate(member: Callable[[Floats], ArrayLike], X: Floats) -> Mask:
    values = np.asarray(member(X))
    if values.shape not in ((len(X),), (len(X), 1)):
        raise ValueError(
            f"a candidate must return one prediction per row, shape ({len(X)},), not {values.shape}"
        )
    if values.dtype != bool and not (values.dtype.kind in "if" and (np.abs(values) == 1).all()):
        raise ValueError(f"a candidate must return booleans or ±1, not {np.unique(values)[:4]}")
    return values.ravel() > 0


def _weights(weights: ArrayLike, n: int) -> Weights:
    """Checked weights: int8 if all are −1, 0 or 1, and floats otherwise."""
    array: Weights
    if type(weights) is np.ndarray and weights.dtype == np.int8:
        array = weights
    else:
        array = _checks.floats(weights, "weights")
    if array.ndim not in (1, 2) or array.shape[-1] != n or array.size == 0:
        raise ValueError(
            f"weights must have shape ({n},) or (draws, {n}), one per row of X, not {array.shape}"
        )
    largest = max(-float(array.min()), float(array.max()))
    if largest <= 1 and (array.dtype == np.int8 or (array == array.round()).all()):
        return array.astype(np.int8, copy=False)
    if 4 * n * largest == np.inf:
        raise ValueError("weights are so large that their sum may overflow; rescale them")
    return array.astype(float, copy=False)
