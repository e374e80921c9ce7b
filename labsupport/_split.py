"""Which images a seed puts in the training set, and which labels it gives them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Split(NamedTuple):
    """Positions of the images drawn and of the rest, the labels to fit, and a stream for pixels."""

    train: NDArray[np.integer]
    rest: NDArray[np.integer]
    labels: NDArray[np.int64]
    pixel_rng: np.random.Generator


def split(labels: NDArray[np.int64], n: int, seed: int, corruption: float) -> Split:
    """Draw ``n`` training images, and redraw each one's label with probability ``corruption``.

    Every draw is made for the whole data set and then cut short, which nests the samples.
    """
    order_rng, label_rng, pixel_rng = np.random.default_rng(int(seed)).spawn(3)
    size = len(labels)
    order = order_rng.permutation(size)
    train = order[:n]
    redraw = label_rng.random(size)[:n] < corruption
    noisy = np.where(redraw, label_rng.integers(10, size=size)[:n], labels[train])
    return Split(train, order[n:], noisy, pixel_rng)
