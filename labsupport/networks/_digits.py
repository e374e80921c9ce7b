"""The handwritten digits as NumPy arrays, for experiments that need no PyTorch."""

import numpy as np
from numpy.typing import NDArray

from labsupport import _checks
from labsupport._checks import Floats
from labsupport._split import split


def digits(
    n: int = 1000, *, corruption: float = 0.0, seed: int = 0
) -> tuple[Floats, NDArray[np.int64], Floats, NDArray[np.int64]]:
    """Split 1,797 handwritten digits of 8 × 8 pixels into ``X, y, X_test, y_test``.

    Each row holds one image's 64 pixels, scaled to mean 0 and variance 1, and each label is a
    class from 0 to 9. These are the images and labels that `deep.run` trains on, in the same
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

    Returns
    -------
    X, y, X_test, y_test
        Of shapes (n, 64), (n,), (1797 − n, 64) and (1797 − n,).

    See Also
    --------
    labsupport.deep.load_sample : Tensors, larger data sets and spoiled pixels.

    Examples
    --------
    >>> X, y, X_test, y_test = digits(1000)
    >>> X.shape, y.shape, X_test.shape, y_test.shape
    ((1000, 64), (1000,), (797, 64), (797,))
    """
    from sklearn.datasets import load_digits  # only here: a browser is slow to fetch it

    pixels, classes = load_digits(return_X_y=True)
    X, labels = np.ascontiguousarray(pixels), classes.astype(np.int64)
    n = _checks.count(1000 if n is None else n, "n")
    if n > len(X):
        raise ValueError(f"n = {n:,} is beyond the data: there are {len(X):,} digits")
    corruption = _checks.number(corruption, "corruption", 0, 1)
    drawn = split(labels, n, _checks.count(seed, "seed", 0), corruption)
    X = (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, keepdims=True)
    return X[drawn.train], drawn.labels, X[drawn.rest], labels[drawn.rest]
