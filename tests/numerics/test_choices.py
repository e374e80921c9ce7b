"""Frontiers and choices among models, at extreme offsets and scales."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.dummy import DummyRegressor
from sklearn.tree import DecisionTreeRegressor

from labsupport.complexity import linear_rademacher
from labsupport.networks.margins import normalized_margins
from labsupport.selection import Frontier, holdout, tree_frontier
from tests.numerics.exact import dated

_, Y, X = dated(1)


@pytest.mark.parametrize("seed", range(12))
def test_each_range_of_lambda_is_where_its_candidate_is_best_in_fractions(seed):
    rng = np.random.default_rng(seed)
    size = (rng.integers(30, size=25) + [0, 1e15][seed % 2]) * 2.0 ** [0, 400, -400][seed % 3]
    loss = rng.integers(1, 20, size=25) + (size.max() - size) ** 2 / np.ptp(size) ** 2 * 200
    frontier, points = (
        Frontier(size, loss),
        [*zip(map(Fraction, size), map(Fraction, loss), strict=True)],
    )
    for k, (c, value) in enumerate(points):
        low = max([0, *((value - v) / (d - c) for d, v in points if d > c)])
        high = min([np.inf, *((v - value) / (c - d) for d, v in points if d < c)])
        best = min((v, i) for i, (d, v) in enumerate(points) if d == c)[1] == k
        assert frontier.reachable[k] == (best and low < high)
        if frontier.reachable[k]:
            assert_allclose(frontier.lam_ranges[k], [float(low), float(high)], rtol=1e-12)
            assert frontier.penalized(float(low)) == k


def test_every_point_of_a_long_convex_frontier_is_reached():
    size = np.arange(1, 20_001)
    assert repr(Frontier(size, 1 / size)).startswith("Frontier of 20000 models, 20000 of them")


@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error"])
def test_a_trees_losses_are_right_until_an_offset_has_them_refused(criterion):
    refused = []
    for offset in 10.0 ** np.arange(16):
        y = Y + offset
        tree = DecisionTreeRegressor(criterion=criterion, max_leaf_nodes=6).fit(X, y)
        try:
            frontier = tree_frontier(tree, loss="impurity")
        except ValueError as error:
            assert "fit the tree to y - y.mean()" in str(error)
            refused.append(offset)
            continue
        power = 2 if criterion == "squared_error" else 1
        right = [np.mean(abs(frontier.model(k).predict(X) - y) ** power) for k in range(6)]
        assert_allclose(frontier.loss, right, atol=1e-6 * right[0])
    assert 1e4 < min(refused) <= 1e10


def test_a_constant_target_gives_a_tree_no_loss():
    assert tree_frontier(DecisionTreeRegressor().fit(X, 0 * Y + 5)).loss.tolist() == [0]


@pytest.mark.parametrize(("inputs", "weights"), [(1e200, 1), (1e30, 1e200), (1e30, 1e-200)])
def test_normalized_margins_do_not_depend_on_the_size_of_inputs_or_weights(inputs, weights):
    torch = pytest.importorskip("torch")
    first, last = (torch.nn.Linear(*shape, bias=False).double() for shape in [(2, 1), (1, 1)])
    first.weight.data = torch.tensor(np.array([[3.0, 4.0]]) * weights)
    last.weight.data = torch.tensor(np.array([[2.0]]) * weights)
    network = torch.nn.Sequential(first, torch.nn.ReLU(), last)
    assert normalized_margins(network, np.eye(2) * inputs, [1, -1]) == pytest.approx([0.6, -0.8])


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tree_frontier(DecisionTreeRegressor().fit(X, Y * 1e200)), "overflowed"),
        (lambda: holdout([DummyRegressor()], X, Y * 1e200, X, Y * 1e200), "too large to square"),
        (lambda: holdout([DummyRegressor()], X, Y * 1e-200, X, Y * 1e-200), "too small to square"),
        (lambda: Frontier([0, 1e-200], [1e200, 0]).lam_ranges, "beyond the range"),
        (lambda: linear_rademacher(X * 1e200, radius=1e200), "overflows"),
    ],
)
def test_what_floats_cannot_hold_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
