"""Rossi's class: signs of trigonometric polynomials, which are arcs on a circle.

A non-zero trigonometric polynomial of degree j has at most 2j zeros in a period, so its sign
changes at most 2j times. Conversely ±Π sin π(x − cᵢ), over any 2m ≤ 2j cuts cᵢ, is such a
polynomial and changes sign at the cuts. So everything here works with cuts.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _checks
from .._checks import Floats
from ._base import Weights, column_names
from ._labels import encode
from ._line import OneDimensional, subsets
from ._rounding import check_remainders
from ._sequences import (
    best_arcs,
    best_intervals,
    between,
    merge_runs,
    merging_is_faster,
    pool,
    prefix_sums,
)

MAX_COEFFICIENT_CUTS = 1000


class Coefficients(NamedTuple):
    """constant + Σ cos[m − 1]·cos 2πmx + sin[m − 1]·sin 2πmx, for m = 1, …, degree."""

    constant: float
    cos: Floats
    sin: Floats

    def __call__(self, x: ArrayLike) -> Floats:
        """The polynomial's value at each x."""
        frequencies = np.arange(1, len(self.cos) + 1)
        angles = 2 * np.pi * np.outer(_checks.vector(x, "x") % 1, frequencies)
        return self.constant + np.cos(angles) @ self.cos + np.sin(angles) @ self.sin


class Trigonometric(OneDimensional):
    """The classifiers sign(a₀ + Σ aₘ cos 2πmx + bₘ sin 2πmx), with m up to ``degree``.

    They have period 1, so x is taken modulo 1, and 0 and 1 are the same point. Of the best
    members, ``fit`` takes one with the fewest sign changes.

    Attributes
    ----------
    cuts_ : ndarray
        The sorted points of [0, 1) where the prediction changes, an even number of them.
        A cut belongs to the arc on its right.
    first_sign_ : int
        The prediction, as −1 or +1, before the first cut and from the last one on.

    Examples
    --------
    >>> model = Trigonometric(1).fit([0.125, 0.375, 0.625, 0.875], [1, -1, -1, 1])
    >>> model.cuts_, model.first_sign_
    (array([0.25, 0.75]), 1)
    >>> model.coefficients().cos.round(3)
    array([1.])
    """

    _gaps: tuple[Floats, Floats]  # the sample points on either side of each cut

    def __init__(self, degree: int = 1) -> None:
        self.degree = degree

    def vc_dimension(self, n_features: int | None = None) -> int:
        """2·degree + 1: alternating signs on one more point change sign too often."""
        return 2 * self._degree() + 1

    def supremum_by_degree(self, X: ArrayLike, weights: ArrayLike) -> Floats:
        """:meth:`supremum` for each degree from 0 to ``degree``, for the price of the last.

        Returns
        -------
        ndarray of shape (degree + 1,), or (draws, degree + 1) for many weight vectors
        """
        degrees = np.arange(self._degree() + 1)
        found = self._in_batches(self._suprema, X, weights)
        return found[..., np.minimum(degrees, found.shape[-1] - 1)]

    def coefficients(self) -> Coefficients:
        """A polynomial whose sign gives the fitted prediction at every training point.

        Returns
        -------
        Coefficients
            It can be called on x. It is positive where the prediction is the larger label, and
            its zeros are the cuts.

        Raises
        ------
        ValueError
            If rounding could change a sign. Between crowded cuts the polynomial is smaller than
            the rounding error of its coefficients. ``predict`` uses the cuts and is unaffected.
        """
        self._require_fit()
        m = len(self.cuts_) // 2
        if 2 * m > MAX_COEFFICIENT_CUTS:
            raise ValueError(
                f"coefficients are computed for at most {MAX_COEFFICIENT_CUTS} cuts, and this "
                f"classifier has {2 * m}; use cuts_ or predict"
            )
        # 2m + 1 equally spaced values determine a polynomial of degree m.
        nodes = np.arange(2 * m + 1) / (2 * m + 1)
        values = self.first_sign_ * np.prod(2 * np.sin(np.pi * (nodes[:, None] - self.cuts_)), 1)
        terms = np.fft.rfft(values / np.abs(values).max())
        terms[1:] *= 2
        terms /= np.abs(terms).max()
        found = Coefficients(float(terms[0].real), terms[1:].real, -terms[1:].imag)
        if m:
            # Along an arc the polynomial is smallest at the points next to the cuts.
            x = np.concatenate(self._gaps)
            margins = np.where(self._positive(x[:, None]), 1, -1) * found(x)
            if margins.min() <= 16 * (m + 1) * np.finfo(float).eps * np.abs(terms).sum():
                raise ValueError(
                    f"rounding prevents floating-point coefficients from reproducing this "
                    f"classifier: near some of its {2 * m} cuts the polynomial is smaller than "
                    "the rounding error; use cuts_ or predict, which are exact"
                )
        unused = (0, max(0, self._degree() - m))
        return Coefficients(found.constant, np.pad(found.cos, unused), np.pad(found.sin, unused))

    def _degree(self) -> int:
        return _checks.count(self.degree, "degree", 0)

    def _points(self, X: ArrayLike, searched: bool = True) -> Floats:
        points = super()._points(X, searched)
        if searched:
            check_remainders(points[:, 0])
        points = points - np.floor(points)
        points[points == 1] = 0  # a tiny negative x rounds up to 1
        return points

    def _fit(self, X: Floats, signs: NDArray[np.int8]) -> None:
        degree = self._degree()
        _Circle(X[:, 0], signs).place_cuts(self, degree)

    def _supremum(self, X: Floats, weights: Weights) -> Weights:
        if 2 * self._degree() + 1 >= len(X):
            return np.abs(pool(X[:, 0], weights)[1]).sum(axis=0)
        return self._suprema(X, weights)[:, -1]

    def _suprema(self, X: Floats, weights: Weights) -> Weights:
        pooled = pool(X[:, 0], weights)[1]
        most = min(self._degree(), len(pooled) // 2)
        if merging_is_faster(pooled, 2 * most):
            return np.array([best_arcs(w, most) for w in pooled.T])
        # Cut the circle open at 0: either the positive or the negative arcs are j intervals.
        sums = prefix_sums(pooled)
        both = best_intervals(np.hstack([sums, -sums]), most)
        return np.maximum(both[:, : sums.shape[1]], both[:, sums.shape[1] :]).T

    def _growth(self, n: int) -> int:
        # Choose an even number of the n gaps round the circle, and the sign of one point.
        return 2 * subsets(n, 2 * self._degree(), step=2) if n else 1


class _Circle:
    """One sample on [0, 1), sorted and merged."""

    def __init__(self, x: Floats, signs: NDArray[np.int8]) -> None:
        # Non-negative floats sort as their bit patterns do. With the label as one more bit, a
        # plain sort carries it along, at a fraction of the cost of an argsort.
        keys = x.view(np.uint64) << np.uint64(1)
        keys |= signs > 0
        keys.sort()
        weights: NDArray[Any] = 2 * (keys.astype(np.int8) & 1) - 1
        keys >>= np.uint64(1)
        x = keys.view(float)
        if (x[1:] == x[:-1]).any():
            starts = np.flatnonzero(np.append(True, x[1:] != x[:-1]))
            weights = np.add.reduceat(weights, starts, dtype=np.int64)
            x, weights = x[starts[weights != 0]], weights[weights != 0]
        self.x, self.weights, self.total = x, weights, int(signs.sum())
        self.cuts, costs = merge_runs(weights)
        # The better constant errs on the minority; each pair of cuts then saves its cost.
        self.errors = (len(signs) - abs(self.total)) // 2 - np.append(0, np.cumsum(costs))

    def place_cuts(self, model: Trigonometric, degree: int) -> None:
        before = np.sort(self.cuts[:degree], axis=None)
        left, right = self.x[before - 1], self.x[before]
        cuts = between(left, right)
        if len(before) and before[0] == 0:  # this gap passes through x = 0
            middle = (left[0] - 1 + right[0]) / 2
            if middle >= 0:
                cuts[0] = middle
            else:
                cuts[0] = middle + 1 if left[0] < middle + 1 < 1 else 0
        order = np.argsort(cuts, kind="stable")
        model.cuts_, model._gaps = cuts[order], (left, right)
        # A cut that survives the merging still leads into the sign of the point after it.
        lead = -self.weights[before[order[0]]] if len(before) else self.total
        model.first_sign_ = 1 if lead >= 0 else -1


class TrigonometricPath:
    """The empirical risk minimizers of every degree, from one sort of the sample.

    Parameters
    ----------
    x : shape (n,) or (n, 1)
    y : shape (n,), with at most two different labels

    Attributes
    ----------
    errors : ndarray of int
        The fewest errors for degree 0, 1, 2, …, until they stop falling.

    Examples
    --------
    >>> path = TrigonometricPath([0.1, 0.3, 0.5, 0.7], [1, -1, 1, -1])
    >>> path.errors
    array([2, 1, 0])
    >>> path.classifier(2).cuts_.round(1)
    array([0.2, 0.4, 0.6, 0.9])
    """

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        points = Trigonometric()._points(x)
        self._labels, signs = encode(y)
        _checks.same_length(x=points, y=signs)
        self._names = column_names(x)
        self._circle = _Circle(points[:, 0], signs)
        self.errors: NDArray[np.int64] = self._circle.errors.copy()

    def classifier(self, degree: int) -> Trigonometric:
        """What ``Trigonometric(degree).fit(x, y)`` gives, in a time that does not depend on n."""
        degree = _checks.count(degree, "degree", 0)
        model, errors = Trigonometric(degree), self._circle.errors
        self._circle.place_cuts(model, degree)
        fewest = int(errors[min(degree, len(errors) - 1)])
        return model._remember(self._labels, fewest, 1, self._names)

    def __repr__(self) -> str:
        return f"TrigonometricPath(errors={np.array2string(self.errors, threshold=12)})"


def trigonometric_errors(x: ArrayLike, y: ArrayLike) -> NDArray[np.int64]:
    """The fewest training errors for degree 0, 1, 2, …, until they stop falling.

    The time is that of sorting ``x``.

    Returns
    -------
    ndarray of int
        Entry j belongs to degree j. Every higher degree has as many errors as the last entry,
        which is 0 unless equal points carry different labels.

    See Also
    --------
    TrigonometricPath : The classifiers that make these errors.

    Examples
    --------
    >>> trigonometric_errors([0.1, 0.3, 0.5, 0.7, 0.7], [1, -1, 1, -1, 1])
    array([2, 1])
    """
    return TrigonometricPath(x, y).errors
