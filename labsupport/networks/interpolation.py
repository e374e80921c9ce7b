"""Two ways to fit a sample exactly: a network built by hand, and least squares. NumPy only."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from labsupport import _checks
from labsupport._checks import Floats, Seed
from labsupport._svd import Design, summable

__all__ = ["LeastSquares", "Memorizer", "memorize", "relu_features"]


@dataclass(frozen=True, eq=False)
class Memorizer:
    """The network g(x) = Σⱼ weightsⱼ · max(direction · x − thresholdsⱼ, 0)."""

    direction: Floats
    thresholds: Floats
    weights: Floats

    @property
    def size(self) -> int:
        """The number of parameters, 2n + p, for n distinct inputs with p features."""
        return self.direction.size + self.thresholds.size + self.weights.size

    def __repr__(self) -> str:
        return f"Memorizer({len(self.weights):,} units, {self.size:,} parameters)"

    def predict(self, X: ArrayLike) -> Floats:
        """The network's output on each row of X."""
        X = _checks.matrix(X)
        if X.shape[1] != len(self.direction):
            raise ValueError(f"X has {X.shape[1]} columns, not {len(self.direction)}")
        # The units add up to a broken line, so go on from the last corner before each position.
        positions, order = X @ self.direction, np.argsort(self.thresholds)
        corners, slopes = self.thresholds[order], np.cumsum(self.weights[order])
        heights = np.r_[0, np.cumsum(slopes[:-1] * np.diff(corners))]
        last = np.maximum(np.searchsorted(corners, positions) - 1, 0)
        return heights[last] + slopes[last] * np.maximum(positions - corners[last], 0)


def memorize(X: ArrayLike, y: ArrayLike, *, rng: Seed = None) -> Memorizer:
    """A ReLU network with 2n + p parameters that outputs yᵢ at every xᵢ (Zhang et al., 2017).

    A random direction gives distinct inputs distinct positions on a line. The network is the
    broken line through the points (position, target): a unit starts at each corner, and its
    weight is the change of slope there. Close positions make the weights huge, so the fit is
    checked, and refused if rounding moves an output by over 0.1% of the targets' range.

    Parameters
    ----------
    X, y
        Features of shape (n, p) and real targets. Equal rows must have equal targets.
    rng
        Seed or generator for the direction.

    Returns
    -------
    Memorizer
        The network's parameters, their number ``size``, and ``predict``.

    Examples
    --------
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> network = memorize(X, [-1, 1, 1, -1], rng=0)
    >>> network.size, network.predict(X).round(6).tolist()
    (10, [-1.0, 1.0, 1.0, -1.0])
    """
    X, y = _checks.matrix(X), _checks.vector(y)
    _checks.same_length(X=X, y=y)
    seen: dict[bytes, int] = {}  # adding 0 below turns −0.0 into 0.0
    twin = np.array([seen.setdefault((row + 0).tobytes(), i) for i, row in enumerate(X)])
    first = np.unique(twin)
    if (clash := np.flatnonzero(y != y[twin])).size:
        raise ValueError(
            f"rows {twin[clash[0]]} and {clash[0]} of X are equal but their y differ: "
            "no function fits both"
        )
    direction = _checks.generator(rng).normal(size=(X.shape[1],))
    positions = (X @ direction)[first]
    order = np.argsort(positions)
    corners = np.r_[positions.min() - max(1, np.abs(positions).max()), positions[order]]
    with np.errstate(all="ignore"):  # a tie gives NaN, which fails the check below
        slopes = np.diff(y[first][order], prepend=0) / np.diff(corners)
        network = Memorizer(direction, corners[:-1], np.diff(slopes, prepend=0))
        fits = np.abs(network.predict(X) - y).max() <= 1e-3 * (np.ptp(y) or abs(y[0]))
    if not fits:
        raise ValueError(
            "some rows of X lie too close together for the construction to work in 64-bit "
            "arithmetic; centre and scale X and y, or use fewer rows or another rng"
        )
    return network


def relu_features(X: ArrayLike, width: int, *, rng: Seed = None) -> Floats:
    """The outputs of ``width`` ReLU units with random weights that are never trained.

    Weights and biases are Gaussian with variance 1/p. For one integer seed, a wider layer
    extends a narrower one, and every X meets the same units.

    >>> relu_features([[1.0, 2.0], [0.0, 1.0]], 5, rng=0).shape
    (2, 5)
    """
    X, width = _checks.matrix(X), _checks.count(width, "width")
    p = X.shape[1]
    units = _checks.generator(rng).normal(0, p**-0.5, (width, p + 1))
    return np.maximum(X @ units[:, :p].T + units[:, p], 0)


class LeastSquares:
    """Every iterate of gradient descent on (1/n)·‖Xw − y‖² + lam·‖w‖², started from w = 0.

    Along a singular direction of X, with singular value s, the objective is a parabola of
    curvature 2(s²/n + lam), and each step multiplies the distance to its minimum by
    1 − rate × curvature. So one singular value decomposition gives the iterate after any
    number of steps, for any ``lam``. There is no intercept.

    Parameters
    ----------
    X
        Features of shape (n, p); p may exceed n.
    y
        Targets of shape (n,), or (n, outputs) for several separate problems.

    Examples
    --------
    Of all the solutions of w₁ + 2w₂ = 5, descent finds the shortest.

    >>> LeastSquares([[1, 2]], [5]).weights().round(6).tolist()
    [1.0, 2.0]
    """

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        X, targets = _checks.matrix(X), _checks.matrix(y, "y")
        _checks.same_length(X=X, y=targets)
        self._design = Design(summable(X, "X"), False, 0.0)
        self._along = summable(targets, "y").T @ self._design.U
        self._flat = np.ndim(y) == 1

    def weights(
        self, *, lam: float = 0.0, steps: int | None = None, rate: float | None = None
    ) -> Floats:
        """The weights after ``steps`` steps, of shape (p,) or (p, outputs).

        With ``steps=None`` this is the limit: ridge regression, or for ``lam=0`` the
        least-squares solution of least norm. ``rate`` is by default one over the largest
        curvature, which is half the rate at which descent stops converging.
        """
        lam = _checks.number(lam, "lam", 0)
        design, root = self._design, self._design.roots(lam)
        # The curvatures are squares, which could overflow: these are their square roots.
        bends = np.hypot(design.s, root) * (2 / design.n) ** 0.5
        steepest = float(bends.max(initial=np.finfo(float).tiny))
        speed = 1.0  # the rate times the largest curvature
        if rate is not None:
            speed = _checks.number(rate, "rate", 0, strict=True) * steepest * steepest
        if speed >= 2:
            limit = 2 / steepest / steepest
            raise ValueError(f"rate must be below {limit:.3g} to converge, not {rate}")
        progress = np.ones_like(bends)
        if steps is not None:
            count, pace = float(_checks.count(steps, "steps", 0)), speed * (bends / steepest) ** 2
            progress = 1 - (1 - pace) ** count
            slow = pace < 0.5  # where 1 - x would lose the digits of x
            progress[slow] = -np.expm1(count * np.log1p(-pace[slow]))
        weights = design.weights(progress * self._along, root).T
        return weights[:, 0] if self._flat else weights
