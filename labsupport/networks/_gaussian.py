"""A ReLU network whose weights are independent Gaussians. NumPy only."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from labsupport import _checks
from labsupport._checks import Floats, Seed
from labsupport.results import Estimate


def with_ones(inputs: Floats) -> Floats:
    """Append a constant input, so that a layer's last row of weights is its bias."""
    return np.column_stack([inputs, np.ones(len(inputs))])


@dataclass(frozen=True, eq=False, repr=False)
class GaussianNetwork:
    """A distribution over dense ReLU networks: every weight is an independent Gaussian.

    To classify an input, draw all the weights afresh and take the largest output.

    Attributes
    ----------
    means, widths
        The weights' means and standard deviations: one array for each layer, of shape
        (inputs + 1, outputs). The last row holds the biases.

    Examples
    --------
    >>> GaussianNetwork.random([64, 100, 10], rng=0)
    GaussianNetwork(64-100-10, 7,510 weights)
    """

    means: tuple[Floats, ...]
    widths: tuple[Floats, ...]

    def __post_init__(self) -> None:
        for name in ("means", "widths"):
            layers = tuple(_checks.matrix(layer, name).copy() for layer in getattr(self, name))
            object.__setattr__(self, name, layers)
        shapes = [layer.shape for layer in self.means]
        if not shapes or shapes != [layer.shape for layer in self.widths]:
            raise ValueError("means and widths must hold one array a layer, of the same shapes")
        if any(after[0] != before[1] + 1 for before, after in pairwise(shapes)):
            raise ValueError(
                f"means has shapes {shapes}: a layer needs one row for each output of the "
                "layer before, and one for its biases"
            )
        if any((layer <= 0).any() for layer in self.widths):
            raise ValueError("widths must all be greater than 0")

    @classmethod
    def random(cls, sizes: Sequence[int], *, rng: Seed = None) -> "GaussianNetwork":
        """A network centred on a random initialization, which has seen no data.

        ``sizes`` counts the features, the units of each hidden layer and the classes. The
        scale suits features of about unit size.
        """
        sizes = [_checks.count(size, "sizes") for size in sizes]
        if len(sizes) < 2:
            raise ValueError(f"sizes must count at least the features and the classes: {sizes}")
        rng = _checks.generator(rng)
        means = [rng.normal(0, rows**-0.5, (rows + 1, cols)) for rows, cols in pairwise(sizes)]
        widths = [np.full_like(mean, (len(mean) - 1) ** -0.5) for mean in means]
        return cls(tuple(means), tuple(widths))

    @property
    def sizes(self) -> tuple[int, ...]:
        """The numbers of features, of units in each hidden layer, and of classes."""
        return (len(self.means[0]) - 1, *(mean.shape[1] for mean in self.means))

    def __repr__(self) -> str:
        weights = sum(mean.size for mean in self.means)
        return f"GaussianNetwork({'-'.join(map(str, self.sizes))}, {weights:,} weights)"

    def widened(self, factor: float) -> "GaussianNetwork":
        """The same means, with every standard deviation multiplied by ``factor``."""
        factor = _checks.number(factor, "factor", 0, strict=True)
        return GaussianNetwork(self.means, tuple(factor * width for width in self.widths))

    def divergence(self, prior: "GaussianNetwork") -> float:
        """The Kullback-Leibler divergence KL(self ‖ prior), in nats."""
        same_architecture(self, prior, "prior")
        total = 0.0
        for mean, width, prior_mean, prior_width in zip(
            self.means, self.widths, prior.means, prior.widths, strict=True
        ):
            ratio, shift = width / prior_width, (mean - prior_mean) / prior_width
            total += np.sum((ratio**2 + shift**2 - 1) / 2 - np.log(ratio))
        return max(float(total), 0.0)

    def error(self, X: ArrayLike, y: ArrayLike, *, draws: int = 50, rng: Seed = None) -> Estimate:
        """The error rate on (X, y), averaged over the weights, by Monte Carlo.

        Each of the n examples meets ``draws`` networks of its own, so the result is a mean of
        n × ``draws`` independent 0-1 variables, and that product is its ``.draws``. Its
        ``.stderr`` treats them as alike, which can only overstate it.

        No weights are drawn. Given a layer's input a, its outputs are independent Gaussians
        with means a · means and variances a² · widths², so drawing those gives exactly the
        same distribution (local reparameterization: Kingma, Salimans and Welling, 2015).
        """
        X, y = labelled_sample(self, X, y)
        draws = _checks.count(draws, "draws")
        # A stream of its own: the seed that made the weights or the labels may be given here too.
        rng = np.random.default_rng(_checks.generator(rng).integers(2**63))

        def moments(inputs: Floats, layer: int) -> tuple[Floats, Floats]:
            inputs = with_ones(inputs)
            return inputs @ self.means[layer], np.sqrt(inputs**2 @ self.widths[layer] ** 2)

        first = moments(X, 0)
        mistakes = 0
        for _ in range(draws):
            outputs = first[0] + first[1] * rng.standard_normal(first[0].shape)
            for layer in range(1, len(self.means)):
                mean, deviation = moments(np.maximum(outputs, 0), layer)
                outputs = mean + deviation * rng.standard_normal(mean.shape)
            if not np.isfinite(outputs).all():
                raise ValueError("the network's outputs overflow: scale X down")
            mistakes += int(np.sum(outputs.argmax(axis=1) != y))
        trials = draws * len(X)
        rate = mistakes / trials
        return Estimate(rate, (rate * (1 - rate) / trials) ** 0.5, "monte-carlo", trials)


def check_network(network: object, name: str) -> None:
    """Refuse anything but a GaussianNetwork."""
    if not isinstance(network, GaussianNetwork):
        raise TypeError(f"{name} must be a GaussianNetwork, not {type(network).__name__}")


def same_architecture(network: GaussianNetwork, other: GaussianNetwork, name: str) -> None:
    """Refuse a second network whose layers have other sizes."""
    check_network(other, name)
    if other.sizes != network.sizes:
        raise ValueError(f"{name} has layers of sizes {other.sizes}, not {network.sizes}")


def labelled_sample(
    network: GaussianNetwork, X: ArrayLike, y: ArrayLike
) -> tuple[Floats, NDArray[np.int64]]:
    """Inputs and class numbers that suit the network."""
    X, y = _checks.matrix(X), _checks.vector(y)
    _checks.same_length(X=X, y=y)
    features, classes = network.sizes[0], network.sizes[-1]
    if X.shape[1] != features:
        raise ValueError(f"X has {X.shape[1]} columns, but the network takes {features}")
    wrong = ~np.isin(y, np.arange(classes))
    if wrong.any():
        raise ValueError(f"y must hold class numbers 0 to {classes - 1}, not {y[wrong][0]:g}")
    return X, y.astype(np.int64)
