"""Classes that cut a line: thresholds, unions of intervals, and stumps."""

import math

import numpy as np
from numpy.typing import NDArray

from .. import _checks
from .._checks import Floats
from ._base import HypothesisClass, Mask, Weights
from ._sequences import (
    best_arcs,
    best_intervals,
    between,
    merge_runs,
    merging_is_faster,
    pool,
    prefix_sums,
)


def cut_before(x: Floats, i: int) -> float:
    """A cut between the sorted distinct points i − 1 and i; infinite past either end."""
    if i in (0, len(x)):
        return math.inf if i else -math.inf
    return float(between(x[i - 1], x[i]))


def subsets(n: int, most: int, step: int = 1) -> int:
    """How many subsets of n things have a size of 0, step, 2·step, …, up to ``most``."""
    total, term = 0, 1
    for size in range(min(most, n) + 1):
        total += 0 if size % step else term
        term = term * (n - size) // (size + 1)
    return total


class OneDimensional(HypothesisClass):
    """A classifier of one feature, described by the points where its prediction changes."""

    _n_features = 1
    _order_suffices = True
    cuts_: Floats
    first_sign_: int

    def _positive(self, X: Floats) -> Mask:
        passed = np.searchsorted(self.cuts_, X[:, 0], side="right")
        return (passed & 1) == (self.first_sign_ < 0)

    def _count(self, X: Floats) -> int:
        # Only the order of the points matters, so any distinct points attain the maximum.
        return self._growth(len(np.unique(X)))

    def _growth(self, n: int) -> int:
        raise NotImplementedError


class Thresholds(OneDimensional):
    """The classifiers h(x) = +1 if x ≥ t and −1 otherwise, both constants included.

    Attributes
    ----------
    threshold_ : float
        The fitted t, midway between two sample points; infinite for a constant.
    cuts_ : ndarray
        ``[threshold_]``, or empty for a constant.
    first_sign_ : int
        The prediction, as −1 or +1, before the first cut.

    Examples
    --------
    >>> Thresholds().fit([1, 2, 3, 4], [0, 0, 1, 1]).threshold_
    2.5
    """

    def vc_dimension(self, n_features: int | None = None) -> int:
        """1: no threshold is positive at one point and negative further right."""
        return 1

    def _fit(self, X: Floats, signs: NDArray[np.int8]) -> None:
        x, weights = pool(X[:, 0], signs)
        self.threshold_ = cut_before(x, int(prefix_sums(weights).argmin()))
        self.cuts_ = np.array([self.threshold_] if math.isfinite(self.threshold_) else [])
        self.first_sign_ = 1 if self.threshold_ == -math.inf else -1

    def _supremum(self, X: Floats, weights: Weights) -> Weights:
        # A threshold scores the total, less twice the weight on its left.
        sums = prefix_sums(pool(X[:, 0], weights)[1])
        return sums[-1] - 2 * sums.min(axis=0)

    def _growth(self, n: int) -> int:
        return n + 1


class Intervals(OneDimensional):
    """The classifiers that are +1 on a union of at most ``k`` intervals, and −1 elsewhere.

    Of the best members, ``fit`` takes one with the fewest intervals. An interval that holds the
    first or the last sample point runs on without end.

    Attributes
    ----------
    cuts_ : ndarray
        The sorted points where the prediction changes. A cut belongs to the piece on its right.
    first_sign_ : int
        The prediction, as −1 or +1, before the first cut.

    Examples
    --------
    >>> Intervals(1).fit([1, 2, 3, 4, 5], [0, 1, 1, 0, 0]).cuts_
    array([1.5, 3.5])
    """

    def __init__(self, k: int = 1) -> None:
        self.k = k

    def vc_dimension(self, n_features: int | None = None) -> int:
        """2k: the labeling +, −, +, …, + of 2k + 1 points needs k + 1 intervals."""
        return 2 * self._k()

    def _k(self) -> int:
        return _checks.count(self.k, "k", 0)

    def _fit(self, X: Floats, signs: NDArray[np.int8]) -> None:
        k = self._k()
        x, weights = pool(X[:, 0], signs)
        x, weights = x[weights != 0], weights[weights != 0]
        # Join the ends of the line by a negative point too heavy to flip: arcs become intervals.
        cuts = np.sort(merge_runs(np.append(weights, -len(X) - 1)).cuts[:k], axis=None)
        inner = cuts[(cuts > 0) & (cuts < len(x))]
        self.cuts_ = between(x[inner - 1], x[inner])
        self.first_sign_ = 1 if 0 in cuts else -1

    def _supremum(self, X: Floats, weights: Weights) -> Weights:
        k, pooled = self._k(), pool(X[:, 0], weights)[1]
        if 2 * k >= len(pooled):
            return np.abs(pooled).sum(axis=0)
        if merging_is_faster(pooled, k):
            heavy = len(X) + 1
            return np.array([best_arcs(np.append(w, -heavy), k)[k] - heavy for w in pooled.T])
        return best_intervals(prefix_sums(pooled), k)[k]

    def _growth(self, n: int) -> int:
        # Choose an even number of ends, at most 2k, among the n + 1 gaps.
        return subsets(n + 1, 2 * self._k(), step=2)


class Stumps(HypothesisClass):
    """The classifiers h(x) = s if x[f] ≥ t and −s otherwise, for any feature f and sign s.

    Attributes
    ----------
    feature_ : int
    threshold_ : float
        Midway between two sample values; −inf for a constant.
    sign_ : int
        The prediction, as −1 or +1, from the threshold upwards.

    Examples
    --------
    >>> stump = Stumps().fit([[0, 5], [1, 1], [2, 3]], [-1, 1, -1])
    >>> stump.feature_, stump.threshold_, stump.sign_
    (1, 2.0, -1)
    """

    _order_suffices = True

    def vc_dimension(self, n_features: int | None = None) -> int:
        """The largest d with C(d, ⌊d/2⌋) ≤ 2p, for p features (by default, those of the fit).

        One feature gives only two labelings with exactly ⌊d/2⌋ positive points, so no more than
        d points are shattered. Leboeuf, LeBlanc and Marchand (2020) show that d points can be.
        """
        if n_features is None and not hasattr(self, "n_features_in_"):
            raise ValueError("the VC dimension of stumps depends on n_features; pass it, or fit")
        p = self.n_features_in_ if n_features is None else _checks.count(n_features, "n_features")
        d = 1
        while math.comb(d + 1, (d + 1) // 2) <= 2 * p:
            d += 1
        return d

    def _fit(self, X: Floats, signs: NDArray[np.int8]) -> None:
        best = -1
        for feature, column in enumerate(X.T):
            x, weights = pool(column, signs)
            sums = prefix_sums(weights)
            scores = sums[-1] - 2 * sums[:-1]
            i = int(np.abs(scores).argmax())
            if abs(scores[i]) > best:
                best = abs(scores[i])
                self.feature_, self.threshold_ = feature, cut_before(x, i)
                self.sign_ = 1 if scores[i] >= 0 else -1

    def _positive(self, X: Floats) -> Mask:
        return (X[:, self.feature_] >= self.threshold_) == (self.sign_ > 0)

    def _supremum(self, X: Floats, weights: Weights) -> Weights:
        best = np.zeros(weights.shape[1])
        for column in X.T:
            sums = prefix_sums(pool(column, weights)[1])
            rising, falling = sums[-1] - 2 * sums.min(axis=0), 2 * sums.max(axis=0) - sums[-1]
            best = np.maximum(best, np.maximum(rising, falling))
        return best

    def _count(self, X: Floats) -> int:
        # A split of one feature repeats a split of another if the i lowest points of the first
        # are the i lowest, or the i highest, of the second, with no tie across the boundary.
        n, splits = len(X), 0
        orders = np.argsort(X.T, axis=1)
        ranks = np.argsort(orders, axis=1)
        gaps = np.sort(X.T, axis=1)[:, 1:] != np.sort(X.T, axis=1)[:, :-1]
        size = np.arange(1, n)
        for f, order in enumerate(orders):
            earlier = ranks[:f, order[:-1]]
            lowest = (np.maximum.accumulate(earlier, axis=1) == size - 1) & gaps[:f]
            highest = (np.minimum.accumulate(earlier, axis=1) == n - size) & gaps[:f, ::-1]
            splits += int(np.count_nonzero(gaps[f] & ~(lowest | highest).any(axis=0)))
        return 2 + 2 * splits
