"""Learning problems whose truth is known, so that risks are computed and not estimated."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, roots_legendre

from labsupport import _checks
from labsupport._checks import Floats, Seed
from labsupport._svd import squarable

__all__ = ["NoisyArcs", "NoisyCurve"]


def _sine(x: Floats) -> Floats:
    return np.sin(2 * np.pi * x)


@cache
def _gauss_legendre() -> tuple[Floats, Floats]:
    nodes, weights = roots_legendre(256)
    return (nodes + 1) / 2, weights / 2


def _predict(model: Any, X: Floats) -> Floats:
    """A fitted estimator is given the column X, and a plain function its flat values."""
    if hasattr(model, "predict"):
        values = model.predict(X)
    elif callable(model):
        values = model(X[:, 0])
        if np.ndim(values) == 0:
            values = np.full(len(X), values)
    else:
        raise TypeError(f"model must be a fitted estimator or a function of x, not {model!r}")
    predictions = _checks.vector(values, "predictions")
    _checks.same_length(X=X, predictions=predictions)
    return predictions


class NoisyCurve:
    """Regression under square loss: X is uniform on [0, 1] and Y = f(X) + Gaussian noise.

    Parameters
    ----------
    truth
        The regression function f, applied to a flat array. The default is sin 2πx.
    noise
        The standard deviation τ of the noise.
    inputs
        ``"random"`` draws the training inputs afresh. ``"fixed"`` puts them at the midpoints
        of n equal cells, so that only the noise differs between samples. In both cases the
        risk is an average over a uniform X.

    Examples
    --------
    >>> curve = NoisyCurve(noise=0.3)
    >>> X, y = curve.sample(20, rng=0)
    >>> X.shape, y.shape
    ((20, 1), (20,))
    >>> round(curve.risk(lambda x: 0), 6)  # the mean of sin², plus 0.3²
    0.59
    """

    def __init__(
        self,
        truth: Callable[[Floats], ArrayLike] = _sine,
        *,
        noise: float = 0.3,
        inputs: str = "random",
    ) -> None:
        if not callable(truth):
            raise TypeError(f"truth must be a function of x, not {truth!r}")
        self._truth = truth
        self.noise = _checks.number(noise, "noise", 0)
        squarable(np.array(max(self.noise, 1)), "noise", "rescale the problem")
        self.inputs = _checks.choice(inputs, "inputs", ("random", "fixed"))

    def __repr__(self) -> str:
        name = getattr(self._truth, "__name__", self._truth)
        truth = "" if self._truth is _sine else f"{name}, "
        return f"NoisyCurve({truth}noise={self.noise:g}, inputs={self.inputs!r})"

    @property
    def bayes_risk(self) -> float:
        """The least possible risk, the variance τ² of the noise."""
        return self.noise**2

    def truth(self, x: ArrayLike) -> Floats:
        """The regression function at inputs of shape (n,) or (n, 1). Returns shape (n,)."""
        return _predict(self._truth, _checks.vector(np.atleast_1d(x), "x")[:, None])

    def sample(self, n: int, rng: Seed = None) -> tuple[Floats, Floats]:
        """Draw X, of shape (n, 1), and y, of shape (n,).

        With random inputs and one seed, a smaller sample is the start of a larger one.
        """
        n = _checks.count(n, "n")
        draws = _checks.generator(rng).standard_normal((n, 2))  # filled row by row, so nested
        x = ndtr(draws[:, 0]) if self.inputs == "random" else (np.arange(n) + 0.5) / n
        return x[:, None], self.truth(x) + self.noise * draws[:, 1]

    def quadrature(self) -> tuple[Floats, Floats]:
        """Inputs X, of shape (256, 1), and weights such that E u(X) = ``weights @ u(X)``.

        This is the Gauss-Legendre rule. It is exact for polynomials up to degree 511 and
        accurate to rounding for smooth functions. A jump in u costs up to 0.003 of its height.
        """
        nodes, weights = _gauss_legendre()
        return nodes[:, None].copy(), weights.copy()

    def risk(self, model: Any) -> float:
        """The risk E (h(X) − Y)² of a fitted estimator or a function of x, by quadrature."""
        X, weights = self.quadrature()
        errors = _predict(model, X) - self.truth(X)
        squarable(np.append(errors, self.noise), "the largest error", "rescale the problem")
        return float(weights @ errors**2) + self.bayes_risk


class NoisyArcs:
    """Classification under 0-1 loss: X is uniform on [0, 1), read as a circle.

    The true label is −1 before the first cut and changes sign at each cut. The observed
    label is the true one, flipped with probability ``flip``.

    Parameters
    ----------
    cuts
        An even number of increasing points in [0, 1).
    flip
        The probability q of a wrong label, at most 1/2.

    Examples
    --------
    >>> arcs = NoisyArcs()
    >>> arcs.truth([0.0, 0.1, 0.3])
    array([-1,  1, -1])
    >>> [round(arcs.best_risk(degree), 3) for degree in range(5)]
    [0.46, 0.3, 0.18, 0.1, 0.1]
    """

    def __init__(
        self, cuts: Sequence[float] = (0.05, 0.25, 0.40, 0.65, 0.80, 0.90), *, flip: float = 0.1
    ) -> None:
        self.cuts = _checks.floats(cuts, "cuts").copy()
        if self.cuts.ndim != 1 or len(self.cuts) % 2:
            raise ValueError("cuts must list an even number of points, since each arc has two ends")
        if np.any(np.diff(self.cuts) <= 0) or np.any((self.cuts < 0) | (self.cuts >= 1)):
            raise ValueError(f"cuts must increase strictly and lie in [0, 1), not {cuts!r}")
        self.flip = _checks.number(flip, "flip", 0, 0.5)

    def __repr__(self) -> str:
        return f"NoisyArcs({self.cuts.tolist()}, flip={self.flip:g})"

    @property
    def bayes_risk(self) -> float:
        """The least possible risk, the probability q of a flip."""
        return self.flip

    def truth(self, x: ArrayLike) -> NDArray[np.int64]:
        """The Bayes classifier, ±1, at inputs of shape (n,) or (n, 1). Returns shape (n,)."""
        x = _checks.vector(np.atleast_1d(x), "x") % 1
        return 2 * (np.searchsorted(self.cuts, x, side="right") % 2) - 1

    def sample(self, n: int, rng: Seed = None) -> tuple[Floats, NDArray[np.int64]]:
        """Draw X, of shape (n, 1), and labels ±1, of shape (n,).

        With one seed, a smaller sample is the start of a larger one.
        """
        draws = _checks.generator(rng).random((_checks.count(n, "n"), 2))
        X = draws[:, :1].copy()
        return X, self.truth(X) * np.where(draws[:, 1] < self.flip, -1, 1)

    def risk(self, model: Any, *, cuts: ArrayLike | None = None) -> float:
        """The exact probability that a classifier with labels ±1 is wrong on a fresh example.

        Between neighbouring cuts, the model's and the truth's together, both are constant.
        One prediction in each piece therefore gives the length D on which they disagree, and
        the risk is q + (1 − 2q) D.

        Parameters
        ----------
        model
            A fitted classifier, or a function of x.
        cuts
            Points that include all those where the prediction changes. By default,
            ``model.cuts_``. For a scikit-learn tree, pass ``model.tree_.threshold``.
        """
        if cuts is None:
            cuts = getattr(model, "cuts_", None)
        if cuts is None:
            raise TypeError(
                "model has no cuts_: fit it first, or pass cuts=, the points where its "
                "prediction changes"
            )
        inside = _checks.floats(np.clip(cuts, 0, 1), "cuts").ravel()
        edges = np.unique(np.concatenate([[0, 1], self.cuts, inside]))
        middles = (edges[:-1] + edges[1:]) / 2
        predictions = _predict(model, middles[:, None])
        if np.any(np.abs(predictions) != 1):
            raise ValueError("model must predict the labels −1 and +1")
        return self._risk_at(np.diff(edges) @ (predictions != self.truth(middles)))

    def best_risk(self, degree: int) -> float:
        """The least risk among signs of trigonometric polynomials of this degree.

        These are the classifiers with at most ``2 * degree`` changes of sign. Flipping the
        shortest arc is the cheapest way to lose two changes. It merges three arcs a, b, c into
        one, which would cost a − b + c to flip in turn, since b would be right again.
        """
        degree = _checks.count(degree, "degree", 0)
        arcs = np.diff(self.cuts, append=self.cuts[:1] + 1)
        wrong = 0.0
        while len(arcs) > 2 * degree:
            arcs = np.roll(arcs, 1 - int(arcs.argmin()))  # the shortest is now second
            wrong += arcs[1]
            arcs = np.append(arcs[3:], arcs[0] - arcs[1] + arcs[2]) if len(arcs) > 2 else arcs[:0]
        return self._risk_at(wrong)

    def _risk_at(self, disagreement: float) -> float:
        return float(self.flip + (1 - 2 * self.flip) * disagreement)
