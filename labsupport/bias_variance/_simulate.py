"""The decomposition on a problem whose truth is known, by drawing many samples."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labsupport import _checks
from labsupport._checks import Floats, Seed
from labsupport._refit import check_estimator, refit
from labsupport._svd import lengths, many_paths, penalties, squarable, summable
from labsupport.results import Estimate


@dataclass(frozen=True)
class Decomposition:
    """The expected risk of a method, and the three terms that add up to it.

    The estimates are unbiased, so a bias² that is truly 0 can come out slightly negative.
    """

    bias_squared: Estimate
    variance: Estimate
    noise: Estimate
    risk: Estimate

    def __repr__(self) -> str:
        return "\n".join(f"{name:<13}{term}" for name, term in vars(self).items())


@dataclass(frozen=True, eq=False)
class DecompositionPath:
    """A decomposition for each penalty. ``path[i]`` is the i-th, with its standard errors."""

    lams: Floats
    bias_squared: Floats
    variance: Floats
    noise: float
    _stderr: Floats
    _repeats: int

    @property
    def risk(self) -> Floats:
        """The expected risk at each penalty."""
        return self.bias_squared + self.variance + self.noise

    def __getitem__(self, i: int) -> Decomposition:
        bias_squared, variance, risk = (
            Estimate(float(term[i]), float(stderr[i]), "monte-carlo", self._repeats)
            for term, stderr in zip(
                (self.bias_squared, self.variance, self.risk), self._stderr, strict=True
            )
        )
        return Decomposition(bias_squared, variance, Estimate(self.noise), risk)

    def __repr__(self) -> str:
        return (
            f"DecompositionPath({len(self.lams)} penalties, least risk {self.risk.min():.4g} "
            f"at λ = {self.lams[self.risk.argmin()]:.4g}, {self._repeats} samples)"
        )


def decompose(
    estimator: Any,
    problem: Any,
    n: int,
    *,
    repeats: int = 200,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> Decomposition:
    """Estimate bias², variance and noise by fitting ``repeats`` fresh samples of size n.

    Parameters
    ----------
    estimator
        Anything with ``fit(X, y)`` and ``predict(X)``; ``fit`` may also return a separate
        object that predicts. Copies are fitted and the original is untouched. A
        ``random_state`` left at None is drawn from ``rng`` for each copy, so the estimator's
        own randomness counts as variance.
    problem
        A `labsupport.problems.NoisyCurve`, or any object with its ``sample``, ``truth``,
        ``quadrature`` and ``bayes_risk``. The quadrature may be test inputs with equal weights.
    n
        The size of each sample.
    repeats
        The number of samples, at least 3.
    rng
        A seed or generator. The result does not depend on ``n_jobs``.
    n_jobs
        The number of processes, as in scikit-learn.

    Returns
    -------
    Decomposition
        ``bias_squared``, ``variance``, ``noise`` and their sum ``risk``, each an `Estimate`.

    See Also
    --------
    decompose_ridge : Ridge at many penalties, far faster.

    Notes
    -----
    A standard error is itself an estimate. If rare samples give enormous errors, as they do
    for unpenalized polynomials of high degree on random inputs, it is usually far too small.

    Examples
    --------
    >>> from labsupport.polynomials import polynomial
    >>> from labsupport.problems import NoisyCurve
    >>> terms = decompose(polynomial(1), NoisyCurve(inputs="fixed"), n=20, rng=0)
    >>> round(terms.bias_squared.value, 2), round(terms.variance.value, 2), terms.noise
    (0.2, 0.01, 0.09 (exact))
    """
    check_estimator(estimator)
    n, repeats = _checks.count(n, "n"), _checks.count(repeats, "repeats", 3)
    rng = _checks.generator(rng)
    X_test, root_weights, truth = _test_points(problem)
    samples = (problem.sample(n, rng) for _ in range(repeats))
    errors = (refit(estimator, samples, X_test, rng, n_jobs) - truth) * root_weights
    return _summarize(errors[None], np.zeros(1), problem.bayes_risk)[0]


def decompose_ridge(
    features: Callable[[Floats], ArrayLike],
    problem: Any,
    n: int,
    lams: ArrayLike,
    *,
    repeats: int = 200,
    rng: Seed = None,
) -> DecompositionPath:
    """`decompose` for ridge on ``features(X)``, at every penalty in ``lams`` at once.

    ``features`` must treat each row on its own; the other arguments are those of `decompose`,
    and one seed gives both functions the same samples.

    No prediction is ever formed. A fit's weighted errors at the test points are A·(w, b, −1),
    where A holds the features, a column of ones and the truth. With A = QR, the short vector
    R·(w, b, −1) has the same lengths and angles, and those are all that the terms depend on.
    The features and the truth are measured from the first test point, so offsets cost no digits.

    Returns
    -------
    DecompositionPath
        The terms as arrays, with one entry for each penalty.

    See Also
    --------
    labsupport.ridge.ridge_bias_variance : The exact terms, if the inputs are fixed.

    Examples
    --------
    >>> from labsupport.polynomials import legendre_features
    >>> from labsupport.problems import NoisyCurve
    >>> features = lambda X: legendre_features(X, 12)
    >>> path = decompose_ridge(features, NoisyCurve(), 30, [0.1, 10], rng=0)
    >>> path.bias_squared.round(2), path.variance.round(2)
    (array([0.01, 0.42]), array([0.05, 0.02]))
    """
    if not callable(features):
        raise TypeError("features must be a function that turns inputs X into a table")
    n, repeats = _checks.count(n, "n"), _checks.count(repeats, "repeats", 3)
    lams, rng = penalties(lams), _checks.generator(rng)
    X_test, root_weights, truth = _test_points(problem)

    def table(X: Floats) -> Floats:
        values = _checks.matrix(features(X), "features(X)")
        _checks.same_length(X=X, features=values)
        return summable(values, "features(X)")

    at_test = table(X_test)
    A = np.column_stack([at_test - at_test[0], np.ones(len(truth)), truth - truth[0]])
    A *= root_weights[:, None]
    R = np.asarray(np.linalg.qr(A, mode="r"))
    errors = np.empty((len(lams), repeats, len(R)))
    batch = max(1, 2**15 // (n * A.shape[1]))  # samples that fit in the processor's cache
    for start in range(0, repeats, batch):
        size = min(batch, repeats - start)
        Xs, ys = zip(*(problem.sample(n, rng) for _ in range(size)), strict=True)
        X, y = table(np.concatenate(Xs)), _checks.vector(np.concatenate(ys), "y")
        y = squarable(y - truth[0], "the spread of y")
        coef, at_first = many_paths(X.reshape(size, n, -1), y.reshape(size, n), lams, at_test[0])
        fits = np.dstack([coef, at_first, np.full_like(at_first, -1)])
        errors[:, start : start + size] = (fits @ R.T).swapaxes(0, 1)
    return _summarize(errors, lams, problem.bayes_risk)


def _test_points(problem: Any) -> tuple[Any, Floats, Floats]:
    for name in ("sample", "truth", "quadrature", "bayes_risk"):
        if isinstance(problem, type) or not hasattr(problem, name):
            raise TypeError(
                f"problem must be a regression problem such as NoisyCurve(), with a {name}; "
                "for real data, use bootstrap_decomposition"
            )
    X, weights = problem.quadrature()
    weights, truth = _checks.vector(weights, "weights"), _checks.vector(problem.truth(X), "truth")
    _checks.same_length(X=X, weights=weights, truth=truth)
    if weights.min() < 0 or abs(weights.sum() - 1) > 1e-6:
        raise ValueError("the weights of problem.quadrature() must be probabilities that add to 1")
    return X, np.sqrt(weights), truth


def _summarize(errors: Floats, lams: Floats, noise: float) -> DecompositionPath:
    """The terms, from errors (penalty, sample, coordinate) whose squared length is excess risk.

    The average of m fits still carries 1/m of the variance, which is taken out of the bias².
    Standard errors are the jackknife's, which has a closed form for these quadratic terms.
    """
    m = errors.shape[1]
    squarable(np.array([errors.min(), errors.max()]), "the largest error of a prediction")
    average = errors.mean(axis=1, keepdims=True)
    errors -= average
    spread = np.einsum("lsc,lsc->ls", errors, errors)
    cross = 2 * (errors @ average.mT)[..., 0]
    variance = spread.sum(axis=1) / (m - 1)
    bias_squared = np.square(average).sum(axis=(1, 2)) - variance / m
    influence = np.array([cross - spread * 2 / (m - 2), spread * m / (m - 2), cross + spread])
    stderr = lengths(influence.T - influence.mean(axis=2).T).T / np.sqrt(m * (m - 1))
    return DecompositionPath(lams, bias_squared, variance, float(noise), stderr, m)
