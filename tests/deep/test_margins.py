import itertools

import numpy as np
import pytest

from labsupport.networks.margins import normalized_margins

torch = pytest.importorskip("torch")
nn = torch.nn


def network(hidden, hidden_bias, output, output_bias):
    hidden = np.atleast_2d(hidden)
    first, last = nn.Linear(*hidden.shape[::-1]).double(), nn.Linear(len(hidden), 1).double()
    values = hidden, hidden_bias, [output], [output_bias]
    for parameter, value in zip([*first.parameters(), *last.parameters()], values, strict=True):
        parameter.data = torch.tensor(np.array(value, dtype=float))
    return nn.Sequential(nn.Flatten(), first, nn.ReLU(), last)


def test_biases_count_as_weights():
    # g(2, 2) = 2 · max(6 + 0 + 4, 0) − 5 = 15, C = 2 · 5 + 5 = 15, and ‖(2, 2, 1)‖ = 3.
    g = network([3, 0], [4], [2], -5)
    assert normalized_margins(g, [[2, 2], [2, 2]], [1, -1]) == pytest.approx([1 / 3, -1 / 3])


def test_rescaling_the_weights_leaves_normalized_margins_unchanged():
    rng = np.random.default_rng(0)
    W, b, v = rng.normal(size=(5, 4)), rng.normal(size=5), rng.normal(size=5)
    X, y, scale = rng.normal(size=(30, 1, 2, 2)), rng.choice([-1, 1], 30), rng.random(5)
    g = network(W, b, v, 0.3)
    margins = normalized_margins(g, X, y)
    rescaled = network(scale[:, None] * W, scale * b, 70 * v / scale, 70 * 0.3)
    assert normalized_margins(rescaled, X, y) == pytest.approx(margins)
    ratio = margins / (y * g(torch.tensor(X)).detach().numpy()[:, 0])
    lengths = np.sqrt((X**2).sum(axis=(1, 2, 3)) + 1)
    assert ratio * lengths == pytest.approx(np.full(30, ratio[0] * lengths[0]))
    assert np.abs(margins).max() <= 1


def test_single_units_have_rademacher_complexity_below_two_over_root_n():
    x = np.random.default_rng(0).normal(size=10)
    angles = np.linspace(0, 2 * np.pi, 200)
    units = [network([np.cos(a)], [np.sin(a)], [1], 0) for a in angles]
    outputs = np.array([normalized_margins(unit, x, np.ones(10)) for unit in units])
    signs = np.array(list(itertools.product([-1, 1], repeat=10)))
    complexity = np.abs(signs @ outputs.T / 10).max(axis=1).mean()
    assert 0.5 / 10**0.5 < complexity < 2 / 10**0.5


def test_the_zero_network_has_zero_margins():
    assert normalized_margins(network([1], [0], [0], 0), [1, 2], [1, -1]).tolist() == [0, 0]


def test_other_networks_and_labels_are_refused():
    with pytest.raises(ValueError, match="binary=True"):
        normalized_margins(nn.Sequential(nn.Linear(1, 2), nn.ReLU(), nn.Linear(2, 3)), [1], [1])
    with pytest.raises(ValueError, match="not Linear, Tanh, Linear"):
        normalized_margins(nn.Sequential(nn.Linear(1, 2), nn.Tanh(), nn.Linear(2, 1)), [1], [1])
    with pytest.raises(ValueError, match=r"y must hold -1 and \+1, not 0"):
        normalized_margins(network([1], [0], [1], 0), [1, 2], [0, 1])
