"""Which images a seed puts in the training set, and which labels it gives them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from labsupport.deep._settings import SIZES


class Split(NamedTuple):
    """Positions of the training and test images, the labels to fit, and a stream for pixels."""

    train: NDArray[np.integer]
    test: NDArray[np.integer]
    labels: NDArray[np.int64]
    pixel_rng: np.random.Generator


def split(data: str, labels: NDArray[np.int64], n: int, seed: int, corruption: float) -> Split:
    """Draw ``n`` training images, and redraw each one's label with probability ``corruption``.

    Every draw is made for the whole data set and then cut short, which nests the samples.
    """
    order_rng, label_rng, pixel_rng = np.random.default_rng(int(seed)).spawn(3)
    size = SIZES[data]
    order = order_rng.permutation(size)
    train = order[:n]
    test = order[n:] if data == "digits" else np.arange(size, len(labels))
    redraw = label_rng.random(size)[:n] < corruption
    noisy = np.where(redraw, label_rng.integers(10, size=size)[:n], labels[train])
    return Split(train, test, noisy, pixel_rng)
