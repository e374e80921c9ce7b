"""The decomposition on real data, where resampling stands in for fresh samples."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import _safe_indexing  # documented and public, despite its name

from labsupport import _checks
from labsupport._checks import Seed
from labsupport._refit import as_rows, check_estimator, name_the_cause, refit


@dataclass(frozen=True)
class BootstrapDecomposition:
    """The square loss on a test set, and the two parts that add up to it.

    Attributes
    ----------
    loss
        The test error, averaged over the fits.
    bias_squared_plus_noise
        The test error of the average fit. Without the truth, the two cannot be told apart.
    variance
        The mean squared distance from a fit to the average fit.
    """

    loss: float
    bias_squared_plus_noise: float
    variance: float

    def __repr__(self) -> str:
        return (
            f"loss {self.loss:.4g} = {self.bias_squared_plus_noise:.4g} (bias² + noise) "
            f"+ {self.variance:.4g} (variance)"
        )


def bootstrap_decomposition(
    estimator: Any,
    X: Any,
    y: ArrayLike,
    X_test: Any,
    y_test: ArrayLike,
    *,
    repeats: int = 200,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> BootstrapDecomposition:
    """Split an estimator's square loss by refitting it to resamples of one training set.

    Each resample has n rows, drawn with replacement, and so holds only about 63% of the
    distinct rows. The result is fair for a smooth fit with few parameters. It misses half of
    the nearest neighbour's variance and some of a deep tree's, overstates the loss on a wide table,
    and misleads an estimator that cross-validates inside its ``fit``.

    Parameters
    ----------
    estimator
        Anything with ``fit(X, y)`` and ``predict(X)``, as for `decompose`.
    X, X_test
        Training and test inputs. A DataFrame reaches the estimator as a DataFrame, so a
        pipeline may select, impute and encode its columns. Rows are matched by position.
    y, y_test
        Numeric targets, of shape (n,) or (n, 1).
    repeats
        The number of resamples, at least 2.
    rng
        A seed or generator. The result does not depend on ``n_jobs``.
    n_jobs
        The number of processes, as in scikit-learn.

    Returns
    -------
    BootstrapDecomposition
        The test loss and its two parts.

    See Also
    --------
    labsupport.diagnostics.bias_variance : An unbiased estimate for any method, at a smaller size.

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> from labsupport.problems import NoisyCurve
    >>> train, test = NoisyCurve().sample(50, rng=0), NoisyCurve().sample(500, rng=1)
    >>> terms = bootstrap_decomposition(LinearRegression(), *train, *test, repeats=20, rng=0)
    >>> round(terms.bias_squared_plus_noise, 1), round(terms.variance, 2)
    (0.3, 0.01)
    """
    check_estimator(estimator)
    repeats, rng = _checks.count(repeats, "repeats", 2), _checks.generator(rng)
    X, X_test = as_rows(X, "X"), as_rows(X_test, "X_test")
    y, y_test = _checks.vector(y, "y"), _checks.vector(y_test, "y_test")
    _checks.same_length(X=range(X.shape[0]), y=y)
    _checks.same_length(X_test=range(X_test.shape[0]), y_test=y_test)
    if not hasattr(X, "columns") and X.shape[1:] != X_test.shape[1:]:
        raise ValueError(f"columns differ: X has shape {X.shape} and X_test {X_test.shape}")

    draws = (rng.integers(len(y), size=len(y)) for _ in range(repeats))
    samples = ((_safe_indexing(X, rows), y[rows]) for rows in draws)
    try:
        predictions = refit(estimator, samples, X_test, rng, n_jobs)
    except (ValueError, TypeError) as error:
        name_the_cause(error, X=X, X_test=X_test)
        raise
    average = predictions.mean(axis=0)
    return BootstrapDecomposition(
        loss=float(np.mean((predictions - y_test) ** 2)),
        bias_squared_plus_noise=float(np.mean((average - y_test) ** 2)),
        variance=float(np.mean((predictions - average) ** 2)),
    )
