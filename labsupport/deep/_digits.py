"""The handwritten digits as NumPy arrays, for experiments that need no PyTorch."""

import numpy as np
from numpy.typing import NDArray

from labsupport._checks import Floats
from labsupport.deep._datasets import read_images
from labsupport.deep._settings import check_sample
from labsupport.deep._split import split


def digits(
    n: int = 1000, *, corruption: float = 0.0, seed: int = 0
) -> tuple[Floats, NDArray[np.int64], Floats, NDArray[np.int64]]:
    """Split 1,797 handwritten digits of 8 × 8 pixels into ``X, y, X_test, y_test``.

    Each row holds one image's 64 pixels, scaled to mean 0 and variance 1, and each label is a
    class from 0 to 9. These are the images and labels of `load_sample` and `run`, in the same
    order, but in double precision and without PyTorch.

    Parameters
    ----------
    n
        The number of training images. The rest are the test set, which is empty at 1,797.
    corruption
        The probability that a training label is redrawn from all ten classes, so that 1 gives
        random labels. Test labels are never redrawn.
    seed
        Fixes the order of the images and the redrawn labels.

    Examples
    --------
    >>> X, y, X_test, y_test = digits(1000)
    >>> X.shape, y.shape, X_test.shape, y_test.shape
    ((1000, 64), (1000,), (797, 64), (797,))
    """
    n = check_sample("digits", "true-labels", n, seed, corruption)
    images, labels = read_images("digits")
    drawn = split("digits", labels, n, seed, corruption)
    X = images.reshape(len(images), -1).astype(np.float64)
    X = (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, keepdims=True)
    return X[drawn.train], drawn.labels, X[drawn.test], labels[drawn.test]
