"""Exact suprema and minimizers against refitting, and how their cost grows."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from labsupport.complexity import empirical_rademacher
from labsupport.hypotheses import (
    HalfPlanes,
    HypothesisClass,
    Intervals,
    Rectangles,
    Stumps,
    Thresholds,
    Trigonometric,
    trigonometric_errors,
)
from labsupport.problems import NoisyArcs

from .harness import Comparison, cpu_seconds

DRAWS = 200


def comparisons() -> Iterator[Comparison]:
    yield from _against_refitting()
    yield from _every_degree()
    yield from _growth()


def _against_refitting() -> Iterator[Comparison]:
    X = np.random.default_rng(0).random((200, 2))
    x = X[:, :1]
    angles = 2 * np.pi * x * [1, 2, 3]
    fourier = np.hstack([np.cos(angles), np.sin(angles)])
    rising_tree = DecisionTreeClassifier(max_depth=1, monotonic_cst=[1])
    for name, exact, points, peer, stand_in, features, target in [
        (
            "degree 3",
            Trigonometric(3),
            x,
            "logistic regression",
            LogisticRegression(),
            fourier,
            200,
        ),
        ("thresholds", Thresholds(), x, "a depth-1 tree", rising_tree, x, 500),
        ("half-planes", HalfPlanes(), X, "logistic regression", LogisticRegression(), X, 20),
    ]:
        ours_seconds, ours = cpu_seconds(
            partial(empirical_rademacher, exact, points, draws=DRAWS, rng=1), repeats=50
        )
        # The peer is a bare loop over signs drawn beforehand, with none of our checks.
        signs = np.random.default_rng(2).choice([-1, 1], (DRAWS, len(X)))
        peer_seconds, found = cpu_seconds(partial(_refit, stand_in, features, signs))
        best = exact.supremum(points, signs)
        assert (found <= best).all(), "a fitted classifier beat the supremum"
        assert abs(best.mean() / len(X) - ours.value) < 6 * ours.stderr
        yield Comparison(
            f"Rademacher complexity, {name}, n = 200, {DRAWS} draws",
            f"refitting {peer}",
            ours_seconds,
            peer_seconds,
            target,
            f"refitting also misses {1 - found.sum() / best.sum():.0%} of the supremum",
        )


def _refit(model: Any, X: np.ndarray, signs: np.ndarray) -> np.ndarray:
    return np.array([row @ model.fit(X, row).predict(X) for row in signs])


def _every_degree() -> Iterator[Comparison]:
    n = 10**6
    X, noisy = NoisyArcs().sample(n, 0)
    x, coins = X[:, 0], np.random.default_rng(1).choice([-1, 1], n)
    sort_seconds, _ = cpu_seconds(lambda: np.argsort(x))
    for name, y in [("10% label noise", noisy), ("random labels", coins)]:
        work = partial(trigonometric_errors, x, y)
        seconds, errors = cpu_seconds(work)
        # Weights of ±2 are solved by the dynamic programme, which shares nothing with merging.
        assert np.array_equal(Trigonometric(8).supremum_by_degree(x, 2 * y), 2 * n - 4 * errors[:9])
        peak = _peak_megabytes(work)
        yield Comparison(
            f"Exact ERM for every degree, n = 10⁶, {name}",
            "one `argsort` of x",
            seconds,
            sort_seconds,
            1 / 5,
            f"{seconds / sort_seconds:.1f} argsorts for {len(errors):,} degrees; "
            f"peak {peak:.0f} MB (limit 300 MB)",
            over_limit=peak >= 300,
        )


def _growth() -> Iterator[Comparison]:
    """Each method at the book's size and at ten times that, beside what its cost predicts."""
    rng = np.random.default_rng(0)

    def complexity(model: HypothesisClass, p: int) -> Callable[[int], Callable[[], Any]]:
        return lambda n: partial(
            empirical_rademacher, model, rng.random((n, p)), draws=DRAWS, rng=1
        )

    def fit(model: HypothesisClass, p: int) -> Callable[[int], Callable[[], Any]]:
        return lambda n: partial(model.fit, rng.random((n, p)), rng.choice([-1, 1], n))

    for name, prepare, n, power, logs in [
        ("Rademacher complexity, thresholds", complexity(Thresholds(), 1), 1000, 1, 0),
        ("Rademacher complexity, 3 intervals", complexity(Intervals(3), 1), 1000, 1, 0),
        ("Rademacher complexity, degree 3", complexity(Trigonometric(3), 1), 1000, 1, 0),
        ("Rademacher complexity, stumps", complexity(Stumps(), 2), 1000, 1, 0),
        ("Rademacher complexity, half-planes", complexity(HalfPlanes(), 2), 200, 2, 0),
        ("Rademacher complexity, rectangles", complexity(Rectangles(), 2), 50, 2, 1),
        ("Exact ERM, degree 30", fit(Trigonometric(30), 1), 10**5, 1, 1),
        ("Exact ERM, 30 intervals", fit(Intervals(30), 1), 10**5, 1, 1),
        ("Exact ERM, half-planes", fit(HalfPlanes(), 2), 200, 2, 1),
        ("Exact ERM, rectangles", fit(Rectangles(), 2), 50, 2, 1),
    ]:
        small, large = prepare(n), prepare(10 * n)
        before, after = cpu_seconds(small, 5)[0], cpu_seconds(large, 3)[0]
        law = ("n" if power == 1 else "n²") + " log n" * logs
        predicted = 10**power * (np.log(10 * n) / np.log(n)) ** logs
        yield Comparison(
            f"{name}, n = {10 * n:,}",
            f"the same at n = {n:,}",
            after,
            before,
            note=f"time grows {after / before:.0f}-fold ({law} alone: {predicted:.0f}); peak "
            f"memory goes from {_peak_megabytes(small):.1f} to {_peak_megabytes(large):.1f} MB",
        )


def _peak_megabytes(work: Callable[[], Any]) -> float:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
