"""Margin losses, and what minimizing one of them says about the 0-1 risk.

A score g(x) predicts the label sign(g(x)), and its margin on (x, y) is m = y·g(x). A margin
loss charges φ(m). Where the label is +1 with probability η, the score a costs on average

    C(η, a) = η·φ(a) + (1 − η)·φ(−a),

the *conditional risk*. Everything in this module is a statement about its minimum over a
(Bartlett, Jordan and McAuliffe, 2006).
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr, logit, xlog1py

from . import _checks
from ._checks import Floats
from ._score_search import ScoreSearch, mix

__all__ = ["MarginLoss", "exponential", "hinge", "logistic", "perceptron", "square"]


def _unit_interval(values: ArrayLike, name: str) -> Floats:
    array = _checks.floats(values, name)
    outside = array[(array < 0) | (array > 1)]
    if outside.size:
        raise ValueError(f"{name} must be in [0, 1], not {outside[0]}")
    return array


def _plain(values: Floats) -> Any:
    """A Python float for a single number, and otherwise the array."""
    return float(values) if np.ndim(values) == 0 else values


class MarginLoss:
    """A loss φ of the margin, convex or not.

    Methods take a number or an array, and return the same. The five losses of this module
    answer from closed forms. For yours, the minimum over scores is found numerically, from a
    grid that runs from 10⁻¹² to 10¹² in steps of about 1%. A dip narrower than the grid can be
    missed, so ``is_calibrated`` is then strong evidence and not a proof.

    Parameters
    ----------
    function
        Maps a margin to a loss that is at least 0. It may be written for arrays or for one
        number at a time.
    name
        What to call it; by default, the function's own name.

    Examples
    --------
    >>> sigmoid = MarginLoss(lambda m: 1 - np.tanh(m), name="sigmoid")
    >>> sigmoid.is_calibrated
    True
    >>> round(sigmoid.best_risk(0.8), 6), round(sigmoid.psi(0.6), 6)
    (0.4, 0.6)
    >>> MarginLoss(lambda m: max(0, 1 - m, 1 - 2 * m)).is_calibrated  # a kink at 0
    False
    """

    def __init__(self, function: Callable[[Any], Any], name: str | None = None) -> None:
        if not callable(function):
            raise TypeError(f"function must be a callable of the margin, not {function!r}")
        self._function = function
        self.name = name or getattr(function, "__name__", "<lambda>").replace("<lambda>", "custom")

    def __repr__(self) -> str:
        return f"{self.name} loss"

    def __call__(self, margin: ArrayLike) -> Any:
        """The loss φ(margin)."""
        return _plain(self._loss(_checks.floats(margin, "margin")))

    def conditional_risk(self, score: ArrayLike, eta: ArrayLike) -> Any:
        """η·φ(score) + (1 − η)·φ(−score), with ``score`` and ``eta`` broadcast together.

        >>> hinge.conditional_risk(1.0, eta=0.75)
        0.5
        """
        a, p = _checks.floats(score, "score"), _unit_interval(eta, "eta")
        try:
            a, p = np.broadcast_arrays(a, p)
        except ValueError:
            raise ValueError(f"score has shape {a.shape} but eta has shape {p.shape}") from None
        # A label that never occurs costs nothing, even if its loss has overflowed.
        return _plain(mix(p, self._loss(a), self._loss(-a)))

    def best_score(self, eta: ArrayLike) -> Any:
        """A score that minimizes the conditional risk; of several, the one nearest to 0.

        If the minimum is only approached, this is infinite for the five named losses. For
        yours it is a score at which the risk has stopped changing in floating point.

        >>> square.best_score(0.75)
        0.5
        """
        return _plain(self._best_score(_unit_interval(eta, "eta")))

    def best_risk(self, eta: ArrayLike) -> Any:
        """H(η), the infimum of the conditional risk over all scores."""
        return _plain(self._best_risk(_unit_interval(eta, "eta")))

    @property
    def is_calibrated(self) -> bool:
        """Whether a score of the wrong sign always costs more (H⁻(η) > H(η) for η ≠ 1/2).

        H⁻(η) is the infimum of the conditional risk over the scores a with a·(2η − 1) ≤ 0.
        """
        return self._search.is_calibrated

    def psi(self, theta: ArrayLike) -> Any:
        """The ψ-transform: the least excess φ-risk that an excess 0-1 risk θ can come with.

        It is the largest convex function on [0, 1] below H⁻((1 + θ)/2) − H((1 + θ)/2), and
        ψ(R(sign g) − R*) ≤ R_φ(g) − R_φ* for every distribution and every score g.

        >>> square.psi(0.5), hinge.psi(0.5), perceptron.psi(0.5)
        (0.25, 0.5, 0.0)
        """
        return _plain(self._psi(_unit_interval(theta, "theta")))

    def psi_inverse(self, excess: ArrayLike) -> Any:
        """The largest excess 0-1 risk that ψ allows, given the excess φ-risk.

        >>> round(square.psi_inverse(0.01), 6), perceptron.psi_inverse(0.0)
        (0.1, 1.0)
        """
        level = _checks.floats(excess, "excess")
        if (level < 0).any():
            raise ValueError(f"excess must be at least 0, not {level.min()}")
        # ψ never decreases, so bisection finds its last point ≤ level. Positive floats are in
        # the order of their bits, and halving those keeps every digit of a tiny answer.
        low, high = np.zeros(level.shape).view(np.int64), np.ones(level.shape).view(np.int64)
        for _ in range(62):
            middle = np.asarray((low + high) // 2)
            allowed = self._psi(middle.view(np.float64)) <= level
            low, high = np.where(allowed, middle, low), np.where(allowed, high, middle)
        return _plain(np.where((level == 0) & self.is_calibrated, 0.0, high.view(np.float64)))

    @cached_property
    def _search(self) -> ScoreSearch:
        return ScoreSearch(self._evaluate, self.name)

    def _loss(self, margin: Floats) -> Floats:
        values = self._evaluate(margin)
        if np.isnan(values).any():
            where = margin[np.isnan(values)][0]
            raise ValueError(f"the {self.name} loss is NaN at margin {where:g}")
        return values

    def _evaluate(self, margin: Floats) -> Floats:
        """φ, NaN where it is undefined. The function gets a copy, which it may overwrite."""
        with np.errstate(all="ignore"):
            try:
                values = np.asarray(self._function(margin.flatten()), dtype=float)
            except (TypeError, ValueError, OverflowError):
                values = None
            if values is None or values.shape != (margin.size,):
                values = np.array([self._evaluate_one(m) for m in margin.ravel().tolist()])
        return values.reshape(margin.shape)

    def _evaluate_one(self, margin: float) -> float:
        try:
            value = self._function(margin)
        except ArithmeticError:
            return np.nan
        if value is None or isinstance(value, str) or np.ndim(value) != 0:
            raise TypeError(f"function must return one number for each margin, not {value!r}")
        return float(value)

    def _best_score(self, eta: Floats) -> Floats:
        return self._search.best(eta)[1]

    def _best_risk(self, eta: Floats) -> Floats:
        return self._search.best(eta)[0]

    def _psi(self, theta: Floats) -> Floats:
        return self._search.psi(theta)


class _ClosedForm(MarginLoss):
    """A convex loss whose best score, best risk and ψ-transform have formulas."""

    def __init__(
        self,
        name: str,
        function: Callable[[Floats], Floats],
        *,
        best_score: Callable[[Floats], Floats],
        best_risk: Callable[[Floats], Floats],
        psi: Callable[[Floats], Floats],
    ) -> None:
        super().__init__(function, name)
        self._forms = {"best_score": best_score, "best_risk": best_risk, "psi": psi}

    def __reduce__(self) -> str:
        return self.name  # pickled and copied by name, like a function

    @property
    def is_calibrated(self) -> bool:
        # ψ is convex and ψ(0) = 0, and none of the five closed forms starts with a flat piece
        # unless it is flat throughout.
        return bool(self.psi(1.0) > 0)

    def _best_score(self, eta: Floats) -> Floats:
        return self._forms["best_score"](eta)

    def _best_risk(self, eta: Floats) -> Floats:
        return self._forms["best_risk"](eta)

    def _psi(self, theta: Floats) -> Floats:
        return self._forms["psi"](theta)


def _logistic_psi(theta: Floats) -> Floats:
    """ln 2 minus the entropy of (1 + θ)/2; by its series near 0, where the logarithms cancel."""
    direct = (xlog1py(1 + theta, theta) + xlog1py(1 - theta, -theta)) / 2
    return np.where(theta < 1e-4, theta**2 / 2 + theta**4 / 12, direct)


#: max(0, 1 − m), the loss of the support vector machine.
hinge: MarginLoss = _ClosedForm(
    "hinge",
    lambda m: np.maximum(0, 1 - m),
    best_score=lambda eta: np.sign(2 * eta - 1),
    best_risk=lambda eta: 2 * np.minimum(eta, 1 - eta),
    psi=np.copy,
)

#: ln(1 + exp(−m)), the loss of logistic regression. The logarithm is the natural one.
logistic: MarginLoss = _ClosedForm(
    "logistic",
    lambda m: np.logaddexp(0, -m),
    best_score=logit,
    best_risk=lambda eta: entr(eta) - xlog1py(1 - eta, -eta),
    psi=_logistic_psi,
)

#: exp(−m), the loss of AdaBoost.
exponential: MarginLoss = _ClosedForm(
    "exponential",
    lambda m: np.exp(-m),
    best_score=lambda eta: logit(eta) / 2,
    best_risk=lambda eta: 2 * np.sqrt(eta * (1 - eta)),
    psi=lambda theta: theta**2 / (1 + np.sqrt((1 - theta) * (1 + theta))),
)

#: (1 − m)², which is (y − g(x))² for labels ±1.
square: MarginLoss = _ClosedForm(
    "square",
    lambda m: (1 - m) ** 2,
    best_score=lambda eta: 2 * eta - 1,
    best_risk=lambda eta: 4 * eta * (1 - eta),
    psi=np.square,
)

#: max(0, −m). The score 0 costs nothing whatever η is, so this loss is not calibrated.
perceptron: MarginLoss = _ClosedForm(
    "perceptron",
    lambda m: np.maximum(0, -m) + 0.0,  # adding 0 turns −0 into 0
    best_score=np.zeros_like,
    best_risk=np.zeros_like,
    psi=np.zeros_like,
)
