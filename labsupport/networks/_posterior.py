"""Train a Gaussian network to have a small PAC-Bayes bound.

The theorem holds for every posterior, so nothing here affects whether a certificate is valid,
unless the result serves as a prior: then all of it is part of that prior's description.
The gradient is written out, because in networks this small most of an automatic one's time is
overhead.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from labsupport import _checks
from labsupport._checks import Floats, Seed
from labsupport.networks._gaussian import GaussianNetwork, check_network, labelled_sample, with_ones

BATCH = 128


def objective(
    layers: list[Floats],
    prior: GaussianNetwork,
    X: Floats,
    y: NDArray[np.int64],
    price: float,
    rng: np.random.Generator,
    rescale: bool = True,
) -> tuple[float, list[Floats]]:
    """Cross-entropy on one noisy pass + ``price`` · KL, and its gradient.

    ``layers[l]`` stacks layer l's means and the logarithms of its widths. If a layer has k
    weights, and ``spread`` is the mean of ((mean − centre)² + width²) / unit² over them, where
    centre and unit are the prior's, then the prior's widths are best multiplied by √spread.
    The layer's KL is then (k/2) ln spread − Σ ln(width / unit). Without ``rescale`` the prior
    stays as it is, and spread − 1 takes the place of ln spread.
    """
    outputs = X
    tape: list[tuple[Floats, Floats, Floats, Floats]] = []  # what the backward pass needs
    for means, log_widths in layers:
        inputs = with_ones(np.maximum(outputs, 0) if tape else outputs)
        squares, variances = inputs**2, np.exp(2 * log_widths)
        deviation = np.sqrt(squares @ variances)
        noise = rng.standard_normal(deviation.shape)
        outputs = inputs @ means + deviation * noise
        tape.append((inputs, squares, variances, noise / deviation))

    outputs -= outputs.max(axis=1, keepdims=True)
    outputs -= np.log(np.exp(outputs).sum(axis=1, keepdims=True))
    value = -outputs[np.arange(len(y)), y].mean()
    pull = np.exp(outputs)  # becomes the loss's derivative with respect to a layer's outputs
    pull[np.arange(len(y)), y] -= 1
    pull /= len(y)

    gradient = [np.empty_like(layer) for layer in layers]
    for index in reversed(range(len(layers))):
        (means, log_widths), (inputs, squares, variances, ratio) = layers[index], tape[index]
        shift, precision = means - prior.means[index], prior.widths[index] ** -2
        spread = np.mean((shift**2 + variances) * precision)
        excess = np.log(spread) if rescale else spread - 1
        value += price * (means.size / 2 * excess - log_widths.sum())  # up to a constant
        precision *= price / spread if rescale else price
        noisy_pull = pull * ratio
        gradient[index][0] = inputs.T @ pull + shift * precision
        gradient[index][1] = (squares.T @ noisy_pull + precision) * variances - price
        if index:
            pull = ((pull @ means.T + inputs * (noisy_pull @ variances.T)) * (inputs > 0))[:, :-1]
    return float(value), gradient


def fit_posterior(
    prior: GaussianNetwork,
    X: ArrayLike,
    y: ArrayLike,
    *,
    steps: int = 600,
    rate: float = 0.02,
    kl_weight: float = 1.0,
    rescale: bool = True,
    rng: Seed = None,
) -> GaussianNetwork:
    """Minimize mean cross-entropy + ``kl_weight`` · KL(posterior ‖ prior) / n.

    The cross-entropy is averaged over the weights.

    Parameters
    ----------
    prior
        The prior, which is also where the search starts.
    X, y
        Features of shape (n, p) and class numbers 0, 1, ….
    steps, rate
        Steps of Adam on batches of 128, and its first rate, which falls linearly to 0.
    kl_weight
        1 suits a posterior. Less suits a network that will itself serve as a prior.
    rescale
        Whether each layer of the prior may be widened or narrowed by the best factor, as
        `certify` does by default. Turn it off if you will give `certify` its ``bits``.
    rng
        Seed or generator for the batches and the noise.
    """
    check_network(prior, "prior")
    X, y = labelled_sample(prior, X, y)
    steps = _checks.count(steps, "steps")
    rate = _checks.number(rate, "rate", 0, strict=True)
    price = _checks.number(kl_weight, "kl_weight", 0) / len(X)
    if not isinstance(rescale, bool | np.bool_):
        raise TypeError(f"rescale must be True or False, not {rescale!r}")
    rng = _checks.generator(rng)

    layers = [np.stack([m, np.log(w)]) for m, w in zip(prior.means, prior.widths, strict=True)]
    averages = [np.zeros((2, *layer.shape)) for layer in layers]  # of gradients, and of squares
    for step in range(1, steps + 1):
        batch = rng.integers(len(X), size=BATCH)
        with np.errstate(all="ignore"):
            value, gradient = objective(layers, prior, X[batch], y[batch], price, rng, rescale)
        if not np.isfinite(value):
            raise ValueError(f"training diverged at step {step}: lower rate or scale X down")
        size = rate * (1 - (step - 1) / steps) * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        for layer, slope, (first, second) in zip(layers, gradient, averages, strict=True):
            first += 0.1 * (slope - first)
            second += 0.001 * (slope**2 - second)
            layer -= size * first / (np.sqrt(second) + 1e-8)
    return GaussianNetwork(
        tuple(layer[0] for layer in layers), tuple(np.exp(layer[1]) for layer in layers)
    )
