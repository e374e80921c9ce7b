"""Each fast method against a list of all labelings, made from the class's definition."""

from fractions import Fraction
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from scipy.optimize import linprog

from labsupport.complexity import count_dichotomies, dichotomies
from labsupport.hypotheses import (
    HalfPlanes,
    Intervals,
    Rectangles,
    Stumps,
    Thresholds,
    Trigonometric,
    TrigonometricPath,
    _base,
    _halfplanes,
    _rectangles,
    trigonometric_errors,
)

BIG, SMALL = np.finfo(float).max, 5e-324


def thresholds(X):
    return [X[:, 0] >= t for t in [*X[:, 0], np.inf]]


def stumps(X):
    return [(x >= t) == side for x in X.T for t in x for side in (True, False)]


def rectangles(X):
    xs, ys = ([(a <= x) & (x <= b) for a in set(x) for b in set(x) if a <= b] for x in X.T)
    return [np.zeros(len(X), bool)] + [a & b for a in xs for b in ys]


def sequences(x, allowed):
    values, index = np.unique(x, return_inverse=True)
    return [np.array(s)[index] for s in product([False, True], repeat=len(values)) if allowed(s)]


def intervals(k):
    return lambda X: sequences(X[:, 0], lambda s: sum(b > a for a, b in pairwise([0, *s])) <= k)


def arcs(degree):
    def allowed(s):
        return sum(a != b for a, b in pairwise([s[-1], *s])) <= 2 * degree

    return lambda X: sequences(X[:, 0] % 1 % 1, allowed)


def halfplanes(X):
    """In fractions: a line through two points, with the points on it split at one of them."""
    points = [(Fraction(x), Fraction(y)) for x, y in X]
    found = [np.ones(len(X), bool)]
    for (ax, ay), (bx, by) in combinations(set(points), 2):
        side = np.array([(bx - ax) * (y - ay) - (by - ay) * (x - ax) for x, y in points])
        along = np.array([(bx - ax) * x + (by - ay) * y for x, y in points])
        for t, forward in product(along[side == 0], (True, False)):
            found.append((side > 0) | ((side == 0) & ((along >= t) == forward)))
    return found + [~labeling for labeling in found]


CLASSES = [
    (Thresholds(), 1, thresholds),
    *[(Intervals(k), 1, intervals(k)) for k in range(4)],
    *[(Trigonometric(j), 1, arcs(j)) for j in range(4)],
    (Stumps(), 1, stumps),
    (Stumps(), 3, stumps),
    (Rectangles(), 2, rectangles),
    (HalfPlanes(), 2, halfplanes),
]
POINTS = {
    "general": lambda rng, shape: rng.random(shape),
    "lattice": lambda rng, shape: rng.integers(0, 5, shape) / 4,
    "nearly collinear": lambda rng, shape: rng.integers(-3, 4, shape) / 10,
    "adjacent floats": lambda rng, shape: 1 + rng.integers(-4, 3, shape) * 2.0**-53,
    "subnormal": lambda rng, shape: rng.integers(-3, 4, shape) * SMALL,
    "huge": lambda rng, shape: rng.integers(-4, 5, shape) / 4 * BIG,
    "all sizes": lambda rng, shape: rng.choice(
        [-BIG, -1e200, -0.0, 0.0, SMALL, 1e-200, 0.3, 1 - 2**-53, 1, 1e17, 1e200], shape
    ),
}


def check(model, X, listing, rng):
    labelings = 2 * np.unique(listing(X), axis=0).astype(int) - 1
    assert count_dichotomies(model, X) == len(labelings)
    signs = rng.choice([-1, 1], (40, len(X)))
    for weights in (signs, rng.integers(-9, 10, signs.shape), rng.normal(size=signs.shape)):
        best = (weights @ labelings.T).max(axis=1)
        np.testing.assert_allclose(model.supremum(X, weights), best, rtol=0, atol=1e-12)
    for y in signs[:4]:
        predicted = model.fit(X, y).predict(X)
        assert model.errors_ == np.sum(predicted != y) == (labelings != y).sum(axis=1).min()
        assert (labelings == predicted).all(axis=1).any()
    return labelings


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("points", POINTS)
@pytest.mark.parametrize(("model", "p", "listing"), CLASSES, ids=[repr(c[0]) for c in CLASSES])
def test_counts_suprema_and_fits_equal_those_of_a_full_listing(model, p, listing, points):
    rng = np.random.default_rng(list(POINTS).index(points))
    for n in (1, 2, 3, 5, 7, 8, 9, 9, 6):
        X = POINTS[points](rng, (n, p))
        if isinstance(model, Trigonometric) and points in ("subnormal", "all sizes"):
            X %= 1  # test_scales.py has the samples that this would change
        labelings = check(model, X, listing, rng)
    assert np.array_equal(dichotomies(model, X), labelings)


@pytest.mark.parametrize("points", ["general", "lattice", "nearly collinear"])
def test_working_in_blocks_changes_no_answer(points, monkeypatch):
    monkeypatch.setattr(_base, "BLOCK", 500)
    monkeypatch.setattr(_rectangles, "BLOCK", 500)
    monkeypatch.setattr(_halfplanes, "_BLOCK", 100)
    rng = np.random.default_rng(0)
    for model, listing in [(Rectangles(), rectangles), (HalfPlanes(), halfplanes)]:
        check(model, POINTS[points](rng, (18, 2)), listing, rng)


def test_points_rounded_onto_one_line_are_separated_as_the_stored_floats_allow():
    rng = np.random.default_rng(0)
    for _ in range(10):
        x = rng.random(9)
        check(HalfPlanes(), np.column_stack([x, 0.7 * x + 0.1]), halfplanes, rng)


@pytest.mark.parametrize("scales", [(SMALL, 1), (1, SMALL), (SMALL, 2.0**1000), (2.0**-300, 2**20)])
def test_stretching_one_axis_changes_no_half_plane_labeling(scales):
    X = np.random.default_rng(0).integers(-4, 5, (9, 2))
    stretched = check(HalfPlanes(), X * scales, halfplanes, np.random.default_rng(1))
    assert np.array_equal(stretched, dichotomies(HalfPlanes(), X))


@pytest.mark.parametrize("direction", [(1, 0), (0, 1), (2, 3), (1, -1), (3**30, 2**40 + 1)])
def test_on_one_line_half_planes_are_two_sided_thresholds(direction):
    rng = np.random.default_rng(0)
    X = np.outer(rng.permutation(8), direction).astype(float)
    assert len(check(HalfPlanes(), X, halfplanes, rng)) == 16


def test_arcs_are_the_labelings_that_a_linear_programme_finds_for_the_polynomial():
    x = np.array([0, 1, 3, 6, 7, 11, 13]) / 16
    angles = 2 * np.pi * np.outer(x, [1, 2])
    features = np.column_stack([np.ones(7), np.cos(angles), np.sin(angles)])
    feasible = [
        list(y)
        for y in product([-1, 1], repeat=7)
        if linprog(
            np.zeros(5), -np.c_[list(y)] * features, -np.ones(7), bounds=(None, None)
        ).success
    ]
    assert dichotomies(Trigonometric(2), x).tolist() == feasible


def fewest_errors_by_changes(x, y, first):
    """Entry c: fewest errors from the sign ``first`` with exactly c changes, point by point."""
    table = np.append(0, np.full(len(x) + 2, np.inf))
    signs = first * (-1) ** np.arange(len(table))
    for value in np.unique(x):
        table[1:] = np.minimum(table[1:], table[:-1])
        table += (signs[:, None] != y[x == value]).sum(axis=1)
    return np.minimum.accumulate(table)


@pytest.mark.parametrize("seed", range(60))
def test_merging_equals_the_dynamic_programme_up_to_300_points(seed):
    rng = np.random.default_rng(seed)
    n = 300 if seed < 12 else int(rng.integers(10, 300))
    x = rng.random(n) if seed % 2 else rng.integers(0, n // 2, n) / n
    pattern = np.sin(2 * np.pi * (rng.integers(1, 9) * x ** rng.choice([1, 2]) + rng.random()))
    y = np.where(pattern > 0, 1, -1) * np.where(rng.random(n) < [0.02, 0.15, 0.5][seed % 3], -1, 1)
    on_line = fewest_errors_by_changes(x, y, -1)[::2]
    on_circle = np.minimum(on_line, fewest_errors_by_changes(x, y, 1)[::2])

    path = TrigonometricPath(x, y)
    assert np.array_equal(path.errors, on_circle[: on_circle.argmin() + 1])
    assert np.array_equal(
        Trigonometric(n // 2).supremum_by_degree(x, y), n - 2 * on_circle[: n // 2 + 1]
    )
    for j in range(min(len(path.errors) + 1, len(on_circle))):
        for model, fewest in [(path.classifier(j), on_circle), (Intervals(j).fit(x, y), on_line)]:
            assert np.sum(model.predict(x) != y) == model.errors_ == fewest[j]
            assert len(model.cuts_) <= 2 * j
    assert Intervals(5).supremum(x, y) == n - 2 * on_line[5]


def test_steadily_growing_runs_merge_as_the_dynamic_programme_says():
    y = np.repeat((-1) ** np.arange(60), np.arange(1, 61))
    x = np.arange(len(y)) / len(y)
    by_programme = (len(y) - Trigonometric(30).supremum_by_degree(x, y)) / 2
    assert np.array_equal(trigonometric_errors(x, y), by_programme)


@pytest.mark.parametrize("model", [Intervals(40), Trigonometric(25)])
def test_large_suprema_by_merging_equal_those_by_the_programme(model):
    rng = np.random.default_rng(0)
    x, signs = rng.integers(0, 40_000, 20_000) / 40_000, rng.choice([-1, 1], (3, 20_000))
    # Signs go by merging at this size, and other weights by the programme.
    assert np.array_equal(2 * model.supremum(x, signs), model.supremum(x, 2 * signs))


@pytest.mark.parametrize("n", [2**14 - 1, 2**14, 2**15 + 1])
def test_sums_of_many_signs_do_not_overflow(n):
    x, ones = np.arange(n) / n, np.ones(n)
    for model in (Thresholds(), Intervals(2), Trigonometric(2), Stumps()):
        assert model.supremum(x, [ones, -ones]).tolist() == [n, n]
    X = np.column_stack([x > 0.5, x > 0.9])
    for model in (Rectangles(), HalfPlanes()):
        assert model.supremum(X, [ones, -ones]).tolist() == [n, n]


@pytest.mark.parametrize("n", [63, 64, 65, 200])
def test_a_batch_of_weights_gives_what_each_gives_alone(n):
    rng = np.random.default_rng(n)
    x, signs = rng.random(n), rng.choice([-1, 1], (150, n))
    for model in (Thresholds(), Intervals(2), Trigonometric(3), Stumps()):
        assert model.supremum(x, signs).tolist() == [model.supremum(x, s) for s in signs]
