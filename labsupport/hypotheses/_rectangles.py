"""Axis-parallel rectangles in the plane."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .._checks import Floats
from ._base import BLOCK, HypothesisClass, Mask, Weights
from ._line import cut_before
from ._sequences import Indices, pool, prefix_sums

MAX_COUNTED = 1000  # counting labelings takes time n³


class Rectangles(HypothesisClass):
    """The classifiers that are +1 on an axis-parallel rectangle of the plane, which may be empty.

    Attributes
    ----------
    lower_, upper_ : ndarray of shape (2,)
        The prediction is +1 where ``lower_ <= x < upper_`` in both coordinates. Each side lies
        midway between two sample values, or at infinity if no point is beyond it.

    Examples
    --------
    >>> model = Rectangles().fit([[0, 0], [2, 2], [4, 4], [2, 6]], [-1, 1, -1, -1])
    >>> model.lower_, model.upper_
    (array([1., 1.]), array([3., 3.]))
    """

    _n_features = 2
    _order_suffices = True

    def vc_dimension(self, n_features: int | None = None) -> int:
        """4: of five points, one lies in the smallest rectangle round the other four."""
        return 4

    def _fit(self, X: Floats, signs: NDArray[np.int8]) -> None:
        points, weights = pool(X, signs[:, None])
        (xs, column), (ys, row) = (np.unique(c, return_inverse=True) for c in points.T)
        best, left, right = 0, 0, 0
        for first, last, covered in _strips(column, row, weights):
            i = len(covered) - 1 - int(covered[::-1].argmax())  # the narrowest of the best
            if covered[i, 0] > best:
                best, left, right = covered[i, 0], first + i, last
        if best == 0:
            self.lower_, self.upper_ = np.full(2, np.inf), np.full(2, np.inf)
            return
        strip = (left <= column) & (column <= right)
        sums = prefix_sums(np.bincount(row[strip], weights[strip, 0], minlength=len(ys)))
        top = int((sums - np.minimum.accumulate(sums)).argmax())
        bottom = top - int(sums[top::-1].argmin())
        self.lower_ = np.array([cut_before(xs, left), cut_before(ys, bottom)])
        self.upper_ = np.array([cut_before(xs, right + 1), cut_before(ys, top)])

    def _positive(self, X: Floats) -> Mask:
        return np.asarray(((self.lower_ <= X) & (self.upper_ > X)).all(axis=1))

    def _supremum(self, X: Floats, weights: Weights) -> Weights:
        points, weights = pool(X, weights)
        column, row = (np.unique(c, return_inverse=True)[1] for c in points.T)
        best = np.zeros(weights.shape[1], dtype=weights.dtype)
        step = max(1, BLOCK // (4 * len(points)))
        for start in range(0, len(best), step):
            part = best[start : start + step]
            for _, _, covered in _strips(column, row, weights[:, start : start + step]):
                np.maximum(part, covered.max(axis=0), out=part)
        return 2 * best - weights.sum(axis=0)

    def _count(self, X: Floats) -> int:
        # Each non-empty labeling has one smallest rectangle, with a point on all four sides.
        (xs, column), (ys, row) = (np.unique(c, return_inverse=True) for c in X.T)
        if len(xs) ** 2 * len(ys) > MAX_COUNTED**3:
            raise ValueError(
                f"X ({len(X):,} points) is past the limit of {MAX_COUNTED:,} distinct points for "
                "counting the labelings of rectangles; bound the count with sauer_bound(4, n)"
            )
        height, total = len(ys), 1
        taken = np.zeros((len(xs), height), dtype=bool)
        taken[column, row] = True
        # reach[c, b]: the lowest row from b upwards where column c has a point.
        reach = np.where(taken, np.arange(height), height)
        reach = np.minimum.accumulate(reach[:, ::-1], axis=1)[:, ::-1]
        for left in range(len(xs)):
            rows = np.logical_or.accumulate(taken[left:])  # occupied rows, for each right side
            above = np.pad(rows[:, ::-1].cumsum(axis=1)[:, ::-1], ((0, 0), (0, 1)))
            tops = np.take_along_axis(above, np.maximum(reach[left], reach[left:]), axis=1)
            total += int(tops[rows].sum())
        return total


def _strips(column: Indices, row: Indices, weights: Weights) -> Iterator[tuple[int, int, Weights]]:
    """Yield (first, right, covered) for distinct points sorted by column.

    ``covered[i]`` is the most weight in a rectangle from column ``first + i`` to column ``right``.
    Between two columns the best rectangle is the best run of rows. A binary tree over the rows
    keeps, for each node, its total and its best run: from the bottom, to the top, and anywhere.
    Moving the right side past a point changes one path to the root, for all left sides at once.
    """
    leaves = 1 << int(row.max()).bit_length()
    width, draws = int(column[-1]) + 1, weights.shape[1]
    step = max(1, BLOCK // (2 * leaves * draws))
    for first in range(0, width, step):
        trees = np.zeros((4, 2 * leaves, min(step, width - first), draws), dtype=weights.dtype)
        for i in range(int(np.searchsorted(column, first)), len(column)):
            total, bottom, top, anywhere = trees[:, :, : column[i] - first + 1]
            node = leaves + int(row[i])
            total[node] += weights[i]
            bottom[node] = top[node] = anywhere[node] = np.maximum(total[node], 0)
            while node := node // 2:
                low, high = 2 * node, 2 * node + 1
                np.add(total[low], total[high], out=total[node])
                np.maximum(bottom[low], total[low] + bottom[high], out=bottom[node])
                np.maximum(top[high], top[low] + total[high], out=top[node])
                np.maximum(anywhere[low], anywhere[high], out=anywhere[node])
                np.maximum(anywhere[node], top[low] + bottom[high], out=anywhere[node])
            if i + 1 == len(column) or column[i + 1] > column[i]:
                yield first, int(column[i]), anywhere[1]
