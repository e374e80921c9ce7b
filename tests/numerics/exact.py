"""Awkward tables, and linear algebra on them that rounding cannot affect."""

import mpmath
import numpy as np

mp = mpmath.mp.clone()
mp.dps = 1500
ALMOST_ZERO = mp.mpf(10) ** -600  # a penalty that stands for the limit λ → 0


def precise(values):
    return np.vectorize(mp.mpf, otypes=[object])(np.asarray(values, dtype=float))


def solve(A, B):
    """A⁻¹B for a positive definite A."""
    rows = np.column_stack([A, B])
    for j in range(len(A)):
        rows[j] /= rows[j, j]
        others = np.arange(len(A)) != j
        rows[others] -= np.outer(rows[others, j], rows[j])
    return rows[:, len(A) :].reshape(B.shape)


def centred(values):
    values = precise(values)
    return values - values.sum(axis=0) / len(values)


def ridge_map(X, lam):
    """The matrix that takes targets to ridge weights, for a precise table X."""
    n, p = X.shape
    return solve(X.T @ X + np.eye(p, dtype=object) * (n * (mp.mpf(lam) or ALMOST_ZERO)), X.T)


def ridge(X, y, lam):
    """The weights, and a function that predicts with them."""
    w = ridge_map(centred(X), lam) @ centred(y)
    b = (precise(y) - precise(X) @ w).sum() / len(y)
    return w, lambda rows: precise(rows) @ w + b


def distance(found, right):
    """The largest error, as a fraction of the largest right value."""
    found, right = np.ravel(precise(found)), np.ravel(right)
    return float(max(abs(found - right)) / max(*abs(right), 1e-320))


def awkward(seed, rows=(5, 16), offset=2.0**30):
    """X, y and a penalty. X has repeats, sums, dummies and constants, offsets and wild units.

    Whole numbers and powers of 2 keep every dependence among the columns exact.
    """
    rng = np.random.default_rng(seed)
    n, span = rng.integers(*rows), [2, 12, 60, 330][seed % 4]
    base = rng.integers(-999, 1000, size=(n, rng.integers(1, 5))).astype(float)
    extras = [
        base[:, :1],
        base[:, :1] - 2 * base[:, -1:],
        np.eye(3)[rng.integers(3, size=n)],
        np.ones((n, 1)),
    ]
    X = np.hstack([base, *(extra for extra in extras if rng.random() < 0.5)])
    p = X.shape[1]
    X = (X + offset * (rng.random(p) < 0.25)) * 2.0 ** rng.integers(-span, span + 1, size=p)
    y = rng.normal(size=n) + rng.choice([0, 1.7e12])
    lam = rng.choice([0, 2.0 ** rng.integers(-span, span + 1)])
    return X[:, rng.permutation(p)], y, float(lam)


def dated(unit, n=120):
    """X with three measurements, a timestamp and a full set of dummies; y; X with a tame date."""
    rng = np.random.default_rng(7)
    plain, day = rng.normal(size=(n, 3)), rng.integers(365, size=n)
    dummies = np.eye(4)[rng.integers(4, size=n)]
    y = plain @ [2, -1, 4] + day / 40 + dummies @ [0, 1, 3, 2] + rng.normal(size=n)
    stamp = (1_700_000_000 + 86_400 * day) * unit
    return np.column_stack([plain, stamp, dummies]), y, np.column_stack([plain, day, dummies])
