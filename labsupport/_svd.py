"""The factorization behind every ridge and least-squares fit in the package.

If the centred table is U diag(s) Vᵀ, the ridge weights are V diag(s / (s² + nλ)) Uᵀy. Only
the diagonal depends on λ, so one SVD serves the whole grid. The code works with s and √(nλ),
never with their squares, which would overflow for inputs of size 1e200.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import lapack

from labsupport import _checks
from labsupport._checks import Floats

EPS = float(np.finfo(np.float64).eps)
HUGE = 1e300  # leaves room to add up many numbers before floats end, at 1.8e308
WEIGHTS_OUT_OF_RANGE = (
    "X and y differ so much in scale that the weights are beyond the range of 64-bit floats; "
    "rescale one of them"
)


def penalties(lams: ArrayLike, name: str = "lams") -> Floats:
    """A flat grid of one or more penalties, none of them negative."""
    grid = np.array(_checks.floats(lams, name), ndmin=1)
    if grid.ndim != 1 or grid.size == 0:
        raise ValueError(f"{name} must be a number or a flat, non-empty list of numbers")
    if grid.min() < 0:
        raise ValueError(f"{name}: a penalty λ cannot be negative, but found {grid.min():g}")
    return grid


def table(X: ArrayLike, y: ArrayLike, name: str = "y") -> tuple[Floats, Floats]:
    """Inputs of shape (n, p) and targets of shape (n,)."""
    X, y = _checks.matrix(X), _checks.vector(y, name)
    _checks.same_length(X=X, **{name: y})
    return summable(X, "X"), summable(y, name)


def summable(values: Floats, name: str) -> Floats:
    """The values, unless they are so near the largest float that their sum could overflow."""
    if values.max(initial=0) > HUGE or values.min(initial=0) < -HUGE:
        raise ValueError(f"{name} holds numbers beyond ±{HUGE:g}, too large to add up; rescale it")
    return values


def squarable(values: Floats, what: str, remedy: str = "rescale y") -> Floats:
    """The values, unless the largest has a square that would overflow or vanish."""
    size = np.abs(values).max(initial=0)
    if size and not HUGE**-0.5 < size < HUGE**0.5:
        fault = "small" if size < 1 else "large"
        raise ValueError(f"{what}: {size:.1e} is too {fault} to square in 64-bit floats; {remedy}")
    return values


def lengths(columns: Floats) -> Floats:
    """The Euclidean length of each column, or of a vector, whatever its size."""
    unit = np.abs(columns).max(axis=0, initial=0)
    return unit * np.linalg.norm(columns / np.where(unit > 0, unit, 1), axis=0)


@dataclass(frozen=True, eq=False)
class Centre:
    """A mean, held in two parts: the first row, and the mean of the differences from it.

    Subtracting them in turn makes a constant column exactly 0, and keeps every digit of a
    column with a large offset, such as a timestamp. A rounded mean would do neither.
    """

    origin: Floats
    shift: Floats

    @classmethod
    def of(cls, values: Floats, intercept: bool = True) -> "Centre":
        """The mean of the rows, or 0 for a fit with no intercept."""
        if not intercept:
            return cls(np.zeros(values.shape[1:]), np.zeros(values.shape[1:]))
        return cls(values[0].copy(), (values - values[0]).sum(axis=0) / len(values))

    @property
    def mean(self) -> Floats:
        return self.origin + self.shift

    def subtract(self, values: Floats) -> Floats:
        centred = values - self.origin
        centred -= self.shift
        return centred


class Design:
    """A table of inputs, centred and factored for any penalty from ``least_lam`` up.

    Directions in which the columns differ only by rounding are left out, so ``s`` is positive.
    An ordinary SVD gets each singular value only to within rounding of the largest. That does
    no harm if none is small beside it, if the penalty swamps the small ones, or if the columns
    are of like size, for then the data are no more accurate. Other tables get `_graded_svd`.
    """

    def __init__(self, X: Floats, intercept: bool, least_lam: float) -> None:
        self.n, p = X.shape
        self.intercept = bool(intercept)
        self.centre = Centre.of(X, intercept)
        self.X = self.centre.subtract(X)
        # How far rounding can move a column: by this fraction of its length in the arithmetic,
        # and by this distance when it was stored with its offset.
        self.slack = (max(self.n, p) + 4) * EPS
        self.offset_rounding = 2 * EPS * self.n**0.5 * np.abs(self.centre.mean)

        most, least_root = min(self.n - self.intercept, p), self.roots(least_lam)
        U, s, Vt = np.linalg.svd(self.X, full_matrices=False)
        kept = s[:most] > self.slack * s[:1]
        if most and np.hypot(s[most - 1], least_root) <= 1e-5 * s[0] + self.offset_rounding.sum():
            sizes = lengths(self.X)
            rounding = self.slack * sizes + self.offset_rounding * (sizes > 0)
            like_sizes = sizes.max() <= 1e3 * sizes.min(initial=np.inf, where=sizes > 0)
            if not like_sizes or rounding.max() > 10 * self.slack * s[0]:
                self.U, self.s, self.Vt = _graded_svd(self.X, rounding, most, least_root)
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
        return Centre.of(y, self.intercept).subtract(y)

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
        return self.centre.origin, Centre.of(y, self.intercept).mean - coef @ self.centre.shift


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


def _graded_svd(
    X: Floats, rounding: Floats, most: int, least_root: Floats
) -> tuple[Floats, Floats, Floats]:
    """The SVD of a table whose columns differ greatly in scale, or in accuracy.

    The triangular factor from `_independent_part` has its large rows and columns first. In
    that order a Householder QR of its transpose, which removes the redundant directions, and
    Jacobi's method, which factors the rest, make errors in each column that are small beside
    that column (Powell and Reid, 1969; Drmač and Veselić, 2008). The result is then checked.
    """
    Q, R, order = _independent_part(X, rounding, most)
    if len(R) == 0:
        return Q, np.empty(0), R
    Z, triangle = np.linalg.qr(R[:, order].T)
    # joba=0 allows any scaling of the columns; jobr=0 keeps tiny singular values.
    s, U, V, work, _, failed = lapack.dgejsv(triangle.T, joba=0, jobr=0, jobp=0)
    s, V = s * (work[0] / work[1]), (Z @ V)[np.argsort(order)]
    allowed = 1e-8 * np.hypot(s, least_root) + 100 * rounding @ np.abs(V)
    if failed or not np.all(lengths(R @ V - U * s) <= allowed) or not (s[-1] or least_root):
        sizes = np.abs(X).max(axis=0)
        raise ValueError(
            f"the columns of X range in size from {sizes[sizes > 0].min():.0e} to "
            f"{sizes.max():.0e}, too widely for 64-bit floats; rescale them"
        )
    return Q @ U[:, s > 0], s[s > 0], V.T[s > 0]


def _independent_part(
    X: Floats, rounding: Floats, most: int
) -> tuple[Floats, Floats, NDArray[np.intp]]:
    """X = QR up to ``rounding``, with one row of R for each independent column, and their order.

    This is Gram-Schmidt, taking the longest remainder first. A remainder no longer than its
    rounding error, its own and what it inherits from the columns subtracted from it, is set to
    0 at once. Otherwise the error of a repeated timestamp would pass for a real, small column.
    """
    sizes = lengths(X)
    sizes[sizes == 0] = 1
    outer, rest = np.linalg.qr(X / sizes)  # the same lengths and angles, in at most p rows
    noise = np.minimum(rounding, 2 * sizes) / sizes
    Q, R = np.zeros((most, len(rest))), np.zeros((most, len(sizes)))
    order: list[int] = []
    for k in range(most):
        left = np.linalg.norm(rest, axis=0)
        spent = left <= noise
        if spent.all():
            break
        rest[:, spent] = 0
        j = int(np.where(spent, -1, left * sizes).argmax())
        direction = rest[:, j] - (Q @ rest[:, j]) @ Q  # a second pass keeps Q orthogonal
        Q[k] = direction / np.linalg.norm(direction)
        R[k] = Q[k] @ rest
        rest -= np.outer(Q[k], R[k])
        rest[:, j] = 0
        noise = np.hypot(noise, noise[j] * R[k] / R[k, j])
        order.append(j)
    rank, others = len(order), np.setdiff1d(np.arange(len(sizes)), order)
    return outer @ Q[:rank].T, R[:rank] * sizes, np.array([*order, *others], dtype=np.intp)


def many_paths(X: Floats, y: Floats, lams: Floats, at: Floats) -> tuple[Floats, Floats]:
    """`Design` on a stack of samples: X has shape (samples, n, p) and y (samples, n).

    Returns weights (samples, penalties, p), and predictions (samples, penalties) for the row
    ``at``. The eigenvectors of XᵀX are V, and cost half as much as an SVD but lose twice as
    many digits. They are kept where the penalty makes that harmless; the rest are refitted.
    """
    samples, n, p = X.shape
    rows, targets = X.swapaxes(0, 1), y.T
    centre, level = Centre.of(rows), Centre.of(targets)
    targets = level.subtract(targets).T
    coef = np.empty((samples, len(lams), p))
    safe = np.zeros(samples, dtype=bool)
    if p <= 2 * n and np.abs(X).max() < 1e100 and lams.max() < 1e200:
        centred = centre.subtract(rows).swapaxes(0, 1)
        squares, V = np.linalg.eigh(centred.mT @ centred)
        floor = 1e-7 * squares[:, -1] + n * EPS * np.square(centre.mean).sum(axis=1) + 1e-200
        safe = squares[:, 0] + n * lams.min() > floor
        squares[~safe] = np.inf
        coef = targets[:, None, :] @ centred @ V / (squares[:, None, :] + n * lams[:, None]) @ V.mT
    for i in np.flatnonzero(~safe):
        coef[i] = Design(X[i], True, lams.min()).coef(targets[i], lams)
    return coef, level.mean[:, None] + (coef @ centre.subtract(at)[..., None])[..., 0]
