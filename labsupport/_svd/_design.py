"""Centring a table, factoring it, and the ridge weights that follow."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from labsupport._checks import Floats
from labsupport._svd._graded import graded_svd
from labsupport._svd._range import EPS, HUGE, WEIGHTS_OUT_OF_RANGE, lengths


@dataclass(frozen=True, eq=False)
class Centre:
    """A mean, held in two parts: the first row, and the mean of the differences from it.

    Subtracting them in turn makes a constant column exactly 0, and keeps every digit of a
    column with a large offset, such as a timestamp. A rounded mean would do neither.
    """

    origin: Floats
    shift: Floats

    @property
    def mean(self) -> Floats:
        return self.origin + self.shift

    def subtract(self, values: Floats) -> Floats:
        centred = values - self.origin
        centred -= self.shift
        return centred


def centre(values: Floats, intercept: bool = True) -> tuple[Centre, Floats]:
    """The mean of the rows, or 0 for a fit with no intercept, and the rows less that."""
    if not intercept:
        return Centre(np.zeros(values.shape[1:]), np.zeros(values.shape[1:])), values
    centred = values - values[0]
    shift = np.einsum("i...->...", centred) / len(values)  # the sum of the rows, but faster
    centred -= shift
    return Centre(values[0].copy(), shift), centred


class Design:
    """A table of inputs, centred and factored for any penalty from ``least_lam`` up.

    Directions in which the columns differ only by rounding are left out, so ``s`` is positive.
    An ordinary SVD gets each singular value only to within rounding of the largest. That does
    no harm if none is small beside it, if the penalty swamps the small ones, or if the columns
    are of like size, for then the data are no more accurate. Other tables get `graded_svd`.
    """

    def __init__(self, X: Floats, intercept: bool, least_lam: float) -> None:
        self.n, p = X.shape
        self.intercept = bool(intercept)
        self.centre, self.X = centre(X, intercept)
        # How far rounding can move a column: by this fraction of its length in the arithmetic,
        # and by this distance when it was stored with its offset.
        self.slack = (max(self.n, p) + 4) * EPS
        self.offset_rounding = 2 * EPS * self.n**0.5 * np.abs(self.centre.mean)

        most, least_root = min(self.n - self.intercept, p), self.n**0.5 * float(least_lam) ** 0.5
        U, s, Vt = np.linalg.svd(self.X, full_matrices=False)
        kept = s[:most] > self.slack * s[:1]
        if most and max(s[most - 1], least_root) <= 1e-5 * s[0] + self.offset_rounding.sum():
            sizes = lengths(self.X)
            rounding = self.slack * sizes + self.offset_rounding * (sizes > 0)
            like_sizes = sizes.max() <= 1e3 * sizes.min(initial=np.inf, where=sizes > 0)
            if not like_sizes or rounding.max() > 10 * self.slack * s[0]:
                self.U, self.s, self.Vt = graded_svd(self.X, rounding, most, least_root)
                return
            Vt[:, sizes == 0] = 0
            kept &= s[:most] > lengths(rounding[:, None] * Vt[:most].T)
        rank = np.count_nonzero(kept)
        self.U, self.s, self.Vt = U[:, :rank], s[:rank], Vt[:rank]

    def roots(self, lams: Floats | float) -> Floats:
        """√(nλ), which is in the units of X."""
        return self.n**0.5 * np.sqrt(lams)

    def centred(self, y: Floats) -> Floats:
        """The targets, less what the intercept accounts for."""
        return centre(y, self.intercept)[1]

    def coef(self, centred: Floats, lams: Floats) -> Floats:
        """The ridge weights for centred targets, one row per penalty."""
        return self.weights(centred @ self.U, self.roots(lams)[:, None])

    def weights(self, along: Floats, roots: Floats | float) -> Floats:
        """The ridge weights, from Uᵀy and √(nλ). Rows of the two are broadcast together."""
        damped = np.hypot(self.s, roots)
        with np.errstate(over="ignore", invalid="ignore"):
            coef = along / damped * (self.s / damped) @ self.Vt
        size = np.abs(along).max(initial=0)
        if not np.abs(coef).max(initial=0) < HUGE or (size and size < self.s[0] / HUGE):
            raise ValueError(WEIGHTS_OUT_OF_RANGE)
        return coef

    def anchor(self, y: Floats, coef: Floats) -> tuple[Floats, Floats]:
        """A point near the data, and the fitted values there, for `predictions`."""
        return self.centre.origin, centre(y, self.intercept)[0].mean - coef @ self.centre.shift


def intercepts(coef: Floats, origin: Floats, at_origin: ArrayLike) -> Floats:
    """The `predictions` at x = 0."""
    return predictions(np.zeros((1, len(origin))), coef, origin, at_origin)[..., 0]


def predictions(X: Floats, coef: Floats, origin: Floats | float, at_origin: ArrayLike) -> Floats:
    """Linear predictions, one row for each row of ``coef``, measured from the point ``origin``.

    Written as b + w·x, a prediction at a timestamp would be the difference of two huge numbers.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        values = coef @ (X - origin).T + np.asarray(at_origin)[..., None]
    if not np.isfinite(values).all():
        raise ValueError("a prediction far from the fitted rows overflows 64-bit floats; rescale y")
    return values


def many_paths(X: Floats, y: Floats, lams: Floats, at: Floats) -> tuple[Floats, Floats]:
    """`Design` on a stack of samples: X has shape (samples, n, p) and y (samples, n).

    Returns weights (samples, penalties, p), and predictions (samples, penalties) for the row
    ``at``. The eigenvectors of XᵀX are V, and cost half as much as an SVD but lose twice as
    many digits. They are kept where the penalty makes that harmless; the rest are refitted.
    """
    samples, n, p = X.shape
    (middle, centred), (level, targets) = centre(X.swapaxes(0, 1)), centre(y.T)
    centred, targets = centred.swapaxes(0, 1), targets.T
    coef = np.empty((samples, len(lams), p))
    safe = np.zeros(samples, dtype=bool)
    if p <= 2 * n and np.abs(X).max() < 1e100 and lams.max() < 1e200:
        squares, V = np.linalg.eigh(centred.mT @ centred)
        floor = 1e-7 * squares[:, -1] + n * EPS * np.square(middle.mean).sum(axis=1) + 1e-200
        safe = squares[:, 0] + n * lams.min() > floor
        squares[~safe] = np.inf
        coef = targets[:, None, :] @ centred @ V / (squares[:, None, :] + n * lams[:, None]) @ V.mT
    for i in np.flatnonzero(~safe):
        coef[i] = Design(X[i], True, lams.min()).coef(targets[i], lams)
    return coef, level.mean[:, None] + (coef @ middle.subtract(at)[..., None])[..., 0]
