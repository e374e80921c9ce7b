"""Checks for the exercises of chapters 5 to 8."""

import math
from functools import partial
from itertools import product

import numpy as np
from numpy.random import Generator
from scipy.special import betainccinv

from labsupport._checks import Floats
from labsupport.coursework._exercises.compare import Answer, call, compare, shown


def check_binomial_bound(answer: Answer, rng: Generator) -> None:
    def right(k: int, n: int, delta: float, size: int) -> float:
        """The binomial sum is the upper tail of a beta distribution."""
        return 1.0 if k == n else float(betainccinv(k + 1, n - k, delta / size))

    mistakes = {
        "You give each classifier all of δ. The union bound leaves it δ/M.": (
            lambda k, n, delta, size: right(k, n, delta, 1)
        ),
        "Your sum stops at k − 1. It must include the count that was seen.": (
            lambda k, n, delta, size: right(k - 1, n, delta, size)
        ),
        "You halve δ, as for a two-sided interval. This bound has only one side.": (
            lambda k, n, delta, size: right(k, n, delta / 2, size)
        ),
        "You use the wrong tail. Find the risk at which k mistakes or fewer become unlikely.": (
            lambda k, n, delta, size: right(k, n, 1 - delta / size, 1)
        ),
    }
    cases = [
        (int(rng.integers(1, n // 2)), n, int(rng.integers(1, 11)) / 100, size)
        for n, size in [(10, 1), (60, 5), (300, 20)]
    ]
    compare(answer, cases, right, mistakes, tolerance=1e-5)
    advice = "With k = 0 the sum has one term, (1 − r)ⁿ."
    compare(answer, [(0, 40, 0.05, 2)], right, {}, tolerance=1e-5, advice=advice)
    advice = "With k = n the sum is 1 for every r, so there is no root to find."
    compare(answer, [(12, 12, 0.05, 2)], right, {}, tolerance=1e-5, advice=advice)


def _held(X: Floats, corners: Floats) -> set[tuple[bool, ...]]:
    """For each corner, which points its quadrant holds."""
    return {tuple((corner <= X).all(axis=1).tolist()) for corner in corners}


def check_quadrant_corners(answer: Answer, rng: Generator) -> None:
    for n in 3, 6, 8:
        X = np.column_stack([rng.permutation(n) - 20, rng.permutation(n) + 10]).astype(float)
        X[:2, 0], X[:2, 1] = (
            np.sort(X[:2, 0]),
            np.sort(X[:2, 1])[::-1],
        )  # two points on a falling line
        if n == 6:  # with one point beyond all the others, the empty quadrant needs its own corner
            X[-1] = X.max(axis=0) + 1
        corners = np.array(list(call(answer, {"X": X})), dtype=float)
        assert corners.shape[1:] == (2,), (
            f"Return one row (s, t) for each corner, not an array of shape {corners.shape}."
        )
        # A set of points can be cut out if the tightest quadrant round it holds no others.
        subsets = list(product([False, True], repeat=n))
        wanted = {s for s in subsets if s in _held(X, X[list(s)].min(0, initial=99)[None])}
        missing, empty = wanted - _held(X, corners), subsets[0]
        if not missing:
            continue
        assert missing != {empty}, (
            "Each of your quadrants holds at least one point. Add a corner beyond them all, for "
            "the labeling that is −1 everywhere."
        )
        assert wanted - {empty} - _held(X, corners[:, ::-1]), (
            "Your corners are (t, s). The limit on the first feature comes first."
        )
        assert _held(X, corners) - {empty} != _held(X, X), (
            "You put corners only at the points themselves. The left side of a quadrant may rest "
            "on one point while its lower side rests on another."
        )
        example = X[list(max(missing))]
        raise AssertionError(
            f"For X = {shown(X)}, some quadrant holds just the points {shown(example)}, but none "
            "of yours does. A point on a quadrant's edge is inside it."
        )


def check_threshold_supremum(answer: Answer, rng: Generator) -> None:
    def correlations(signs: Floats) -> Floats:
        places = np.arange(len(signs))
        return np.where(places >= np.arange(len(signs) + 1)[:, None], 1, -1) @ signs / len(signs)

    def right(signs: Floats) -> float:
        return correlations(signs).max()

    mistakes = {
        "That is a sum. Divide by n to make it a correlation.": lambda s: len(s) * right(s),
        "You miss the threshold to the left of every point, which says +1 everywhere.": (
            lambda s: correlations(s)[1:].max()
        ),
        "You miss the threshold to the right of every point, which says −1 everywhere.": (
            lambda s: correlations(s)[:-1].max()
        ),
        "Your thresholds face the wrong way: they should say +1 on the right.": lambda s: right(-s),
        "You let a threshold face either way. This class says +1 only on the right.": (
            lambda s: abs(correlations(s)).max()
        ),
        "That is the share of signs matched. A correlation also counts −1 for each miss.": (
            lambda s: (1 + right(s)) / 2
        ),
    }
    cases = [rng.choice([-1, 1], n) for n in (5, 8, 20, 50, 200)]
    cases += [np.array(signs) for signs in product([-1, 1], repeat=3)]
    compare(answer, [(signs,) for signs in cases], right, mistakes)


def check_honest_bounds(answer: Answer, rng: Generator) -> None:
    def right(
        errors: Floats, complexities: Floats, n: int, delta: float, sides: int = 2
    ) -> list[float]:
        confidence = 3 * math.sqrt(math.log(sides * len(errors) / delta) / (2 * n))
        return [sum(terms) + confidence for terms in zip(errors, complexities, strict=True)]

    mistakes = {
        "Each of your bounds may fail with probability δ, so one of the M may fail with "
        "probability Mδ. Give each class δ/M.": lambda e, c, n, d: right(e, c, n, d * len(e)),
        "You double the complexity. That factor belongs to the class of losses, whose complexity "
        "is half that of the classifiers.": lambda e, c, n, d: right(e, 2 * c, n, d),
        "The logarithm should hold 2M/δ, not M/δ. The 2 pays for measuring the complexity on the "
        "sample.": partial(right, sides=1),
        "You leave out the training errors.": lambda e, c, n, d: right(0 * e, c, n, d),
    }
    cases = [
        (*rng.integers(1, 25, (2, size)) / 100, int(rng.integers(5, 50)) * 100, delta)
        for size, delta in [(2, 0.05), (3, 0.1), (10, 0.01)]
    ]
    compare(answer, cases, right, mistakes)
