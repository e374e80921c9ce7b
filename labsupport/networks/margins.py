"""Margins of a ReLU network, on a scale that rescaling its weights cannot change."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labsupport import _checks
from labsupport._checks import Floats
from labsupport._svd import lengths

__all__ = ["normalized_margins"]

_IDLE = ("Flatten", "Dropout", "Identity")  # in evaluation mode


def normalized_margins(network: Any, X: ArrayLike, y: ArrayLike) -> Floats:
    """The margins y·g(x) / (C(g)·‖x‖) of a network with one hidden layer; each is in [−1, 1].

    Append a constant 1 to x, so that the biases are weights like any other, and write the
    network as g(x) = Σⱼ vⱼ max(wⱼ · x, 0); the output's bias is a unit that reads only the
    constant. Then C(g) = Σⱼ abs(vⱼ)·‖wⱼ‖. Whatever the width, the functions g(x) / (C(g)·‖x‖)
    have Rademacher complexity at most 2/√n, which is the value to give to
    `labsupport.bounds.margin_bound`.

    Parameters
    ----------
    network
        A ``torch.nn.Sequential`` of Linear, ReLU and Linear with one output, such as the
        network of ``run(model="mlp-1x512", binary=True, ...)``. Dropout is taken to be off.
    X
        n inputs; images are flattened.
    y
        Their labels, −1 or +1.

    Returns
    -------
    ndarray
        One margin for each input; all are 0 if the network's output is 0 whatever the input.
    """
    if "Sequential" not in [kind.__name__ for kind in type(network).__mro__]:
        raise TypeError(f"network must be a torch.nn.Sequential, not {type(network).__name__}")
    layers = [layer for layer in network if type(layer).__name__ not in _IDLE]
    found = ", ".join(type(layer).__name__ for layer in layers)
    if found != "Linear, ReLU, Linear":
        raise ValueError(f"network must have the layers Linear, ReLU, Linear, not {found}")
    hidden, output = _with_biases(layers[0]), _with_biases(layers[2])
    if len(output) != 1:
        raise ValueError(f"network has {len(output)} outputs, not 1: train it with binary=True")

    X, y = np.atleast_1d(_checks.floats(X, "X")), _checks.vector(y)
    _checks.same_length(X=X, y=y)
    X = np.column_stack([X.reshape(len(X), -1), np.ones(len(X))])
    if X.shape[1] != hidden.shape[1]:
        raise ValueError(f"X has {X.shape[1] - 1} features, not {hidden.shape[1] - 1}")
    if (abs(y) != 1).any():
        raise ValueError(f"y must hold -1 and +1, not {y[abs(y) != 1][0]:g}")

    units = np.vstack([hidden, np.r_[np.zeros(X.shape[1] - 1), 1]])
    # Scaling x, the hidden layer or the output changes nothing, so make each of size 1.
    X, units = X / lengths(X.T)[:, None], units / abs(units).max()
    weights = output[0] / (abs(output[0]).max() or 1)
    size = abs(weights) @ lengths(units.T)
    return y * (np.maximum(X @ units.T, 0) @ weights) / size if size else np.zeros(len(y))


def _with_biases(layer: Any) -> Floats:
    """A dense layer's weights, one row for each output, with the biases as a last column."""
    weights = layer.weight.detach().cpu().double().numpy()
    if layer.bias is None:
        return np.column_stack([weights, np.zeros(len(weights))])
    return np.column_stack([weights, layer.bias.detach().cpu().double().numpy()])
