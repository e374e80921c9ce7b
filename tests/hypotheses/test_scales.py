"""At any scale and offset, an answer is that of exact arithmetic, or the sample is refused."""

from fractions import Fraction
from itertools import combinations, pairwise, product

import numpy as np
import pandas as pd
import polars as pl
import pytest

from labsupport.complexity import count_dichotomies
from labsupport.hypotheses import (
    HalfPlanes,
    Intervals,
    Rectangles,
    Stumps,
    Thresholds,
    Trigonometric,
)

NOW = 1_700_000_000_000_000_000  # a time in nanoseconds; floats are 256 apart here
COLUMNS = [
    lambda k: NOW + k,
    lambda k: NOW + 300 * k,
    lambda k: NOW + 10**9 * k,
    lambda k: float(NOW) + 256 * k,
    lambda k: k * 1e200,
    lambda k: k * 1e-200,
    lambda k: 1e-200 + k * 2.0**-717,
    lambda k: -1e200 + k * 2.0**612,
    lambda k: -0.25 + k * 2.0**-54,
    lambda k: k / 8,
]


def changes(values, y):
    """The labels in the order of the values, or None if equal values are labelled differently."""
    pairs = sorted(set(zip(values, y, strict=True)))
    return [label for _, label in pairs] if len(pairs) == len(set(values)) else None


def is_threshold(X, y, feature=0):
    labels = changes([x[feature] for x in X], y)
    return labels is not None and labels == sorted(labels)


def is_stump(X, y):
    return any(is_threshold(X, [s * label for label in y], f) for f in (0, 1) for s in (1, -1))


def is_interval(X, y):
    labels = changes([x[0] for x in X], y)
    return labels is not None and sum(b > a for a, b in pairwise([-1, *labels])) <= 1


def is_arc(X, y):
    labels = changes([x[0] % 1 for x in X], y)
    return labels is not None and sum(a != b for a, b in pairwise([*labels, labels[0]])) <= 2


def sides(X, y):
    return ([x for x, label in zip(X, y, strict=True) if label == side] for side in (1, -1))


def is_rectangle(X, y):
    inside, outside = sides(X, y)
    spans = [(min(values), max(values)) for values in zip(*inside, strict=True)]
    return not inside or not any(
        all(low <= value <= high for value, (low, high) in zip(x, spans, strict=True))
        for x in outside
    )


def is_halfplane(X, y):
    """Disjoint hulls are parted along the join of two points, or at a right angle to one."""
    plus, minus = sides(X, y)
    if not plus or not minus:
        return True
    for (ax, ay), (bx, by) in combinations(X, 2):
        for u, v in [(bx - ax, by - ay), (ay - by, bx - ax)]:
            up, down = ([u * x[0] + v * x[1] for x in side] for side in (plus, minus))
            if min(up) > max(down) or max(up) < min(down):
                return True
    return False


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("model", "p", "belongs"),
    [
        (Thresholds(), 1, is_threshold),
        (Intervals(1), 1, is_interval),
        (Trigonometric(1), 1, is_arc),
        (Stumps(), 2, is_stump),
        (Rectangles(), 2, is_rectangle),
        (HalfPlanes(), 2, is_halfplane),
    ],
    ids=lambda value: getattr(value, "__name__", repr(value)),
)
def test_columns_of_any_two_scales_give_exact_answers_or_are_refused(model, p, belongs):
    rng, answered = np.random.default_rng(0), 0
    for _ in range(60):
        columns = [COLUMNS[i] for i in rng.integers(len(COLUMNS), size=p)]
        X = [[column(int(rng.integers(-4, 5))) for column in columns] for _ in range(5)]
        signs = rng.choice([-1, 1], (6, 5))
        try:
            suprema = model.supremum(X, signs)
        except ValueError as error:
            assert "rounding" in str(error)
            continue
        answered += 1
        exact = [tuple(map(Fraction, x)) for x in X]
        labelings = np.array([y for y in product([-1, 1], repeat=5) if belongs(exact, y)])
        assert count_dichotomies(model, X) == len(labelings)
        assert np.array_equal(suprema, (signs @ labelings.T).max(axis=1))
        predicted = model.fit(X, signs[0]).predict(X)
        assert predicted.tolist() in labelings.tolist()
        assert predicted @ signs[0] == 5 - 2 * model.errors_ == suprema[0]
    assert answered >= 30


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_times_that_floats_cannot_tell_apart_are_named_and_the_advice_works(frame):
    times, y = NOW + np.arange(4), [0, 0, 1, 1]
    with pytest.raises(ValueError, match=r"column 'time', row 1: .* subtract an offset"):
        Stumps().fit(frame({"dose": np.ones(4), "time": times}), y)
    assert Stumps().fit(frame({"dose": np.ones(4), "time": times - NOW}), y).errors_ == 0


def test_rounding_that_keeps_times_apart_and_any_new_time_are_accepted():
    model = Thresholds().fit(NOW + 1000 * np.arange(4), [0, 0, 1, 1])
    assert model.predict(NOW + np.array([0, 1, 3000, 3001])).tolist() == [0, 0, 1, 1]


def test_points_that_merge_on_the_circle_are_named():
    with pytest.raises(ValueError, match=r"-1e-20 and 0\.0, which rounding makes equal"):
        Trigonometric(1).fit([-1e-20, 0], [0, 1])
