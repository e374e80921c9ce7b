"""Checks for the exercises of chapters 1 to 4."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from labsupport._checks import Floats
from labsupport.coursework._exercises.compare import Answer, call, compare, shown, written


def check_nearest(answer: Answer, rng: Generator) -> None:
    def case(n: int, m: int) -> tuple[Floats, Floats, Floats]:
        x = rng.choice(100, n, replace=False) / 100  # unsorted, and no query is midway between two
        queries = rng.choice(100, m, replace=False) / 100 + 0.002
        return x[:, None], rng.normal(size=n).round(2), queries[:, None]

    def rows(X: Floats, X_query: Floats, cost: Callable[[float], float] = abs) -> list[int]:
        return [min(range(len(X)), key=lambda i: cost(q - X[i, 0])) for q in X_query[:, 0]]

    def right(X: Floats, y: Floats, X_query: Floats) -> Floats:
        return y[rows(X, X_query)]

    mistakes = {
        "You minimize a difference, which can be negative. A distance is its absolute value.": [
            lambda X, y, Q: y[rows(X, Q, lambda gap: gap)],
            lambda X, y, Q: y[rows(X, Q, lambda gap: -gap)],
        ],
        "You take the farthest training input, not the nearest.": (
            lambda X, y, Q: y[rows(X, Q, lambda gap: -abs(gap))]
        ),
        "Those are the nearest points' row numbers. Return their targets.": (
            lambda X, y, Q: rows(X, Q)
        ),
        "Those are the nearest inputs. Return their targets.": lambda X, y, Q: X[rows(X, Q), 0],
    }
    advice = "Every query must meet every training input, and those come in no particular order."
    compare(answer, [case(4, 2), case(12, 12), case(20, 30)], right, mistakes, advice=advice)


@dataclass(frozen=True)
class _Parabola:
    height: float

    def __call__(self, x: Floats) -> Floats:
        return self.height * np.asarray(x) ** 2

    def __repr__(self) -> str:
        return f"lambda x: {self.height:g} * x**2"


def check_knn_terms(answer: Answer, rng: Generator) -> None:
    def case(n: int, m: int, k: int) -> tuple[_Parabola, Floats, Floats, int, float]:
        x, queries = (rng.choice(100, size, replace=False) / 100 for size in (n, m))
        return _Parabola(int(rng.integers(2, 9))), x, queries + 0.002, k, rng.integers(2, 9) / 10

    def misses(truth: _Parabola, x: Floats, x_query: Floats, k: int, noise: float) -> Floats:
        groups = [sorted(x, key=lambda point: abs(point - q))[:k] for q in x_query]
        return truth(np.array(groups)).mean(axis=1) - truth(x_query)

    def right(truth: _Parabola, x: Floats, x_query: Floats, k: int, noise: float) -> list[float]:
        weights = np.full(k, 1 / k)
        bias = misses(truth, x, x_query, k, noise)
        return [float(bias @ bias) / len(bias), float(weights @ weights) * noise**2]

    mistakes = {
        "Return the squared bias first, and the variance second.": lambda *c: right(*c)[::-1],
        "noise is a standard deviation. The variance of one target is its square.": (
            lambda *c: [right(*c)[0], c[4] / c[3]]
        ),
        "Averaging k independent noises divides their variance by k, not by k².": (
            lambda *c: [right(*c)[0], right(*c)[1] / c[3]]
        ),
        "A prediction averages k of the targets, not all n of them.": (
            lambda *c: [right(*c)[0], c[4] ** 2 / len(c[1])]
        ),
        "Square the bias at each query before you average, or opposite errors cancel.": (
            lambda *c: [misses(*c).mean() ** 2, right(*c)[1]]
        ),
    }
    compare(answer, [case(4, 2, 2), case(15, 10, 1), case(20, 12, 5)], right, mistakes)


def check_lasso_weights(answer: Answer, rng: Generator) -> None:
    """The objective is convex, so w is the minimum if no weight has a downhill direction."""
    for n, p in (8, 2), (40, 5), (60, 6):
        noise = rng.normal(size=(n, p + 1))
        basis = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(n)
        Z = (basis[:, :p] + basis[:, p:]) / np.sqrt(2)  # standardized, with correlations of ½
        y = Z[:, :2] @ [3, -2] + rng.normal(5, 0.2, n)
        lam = int(rng.integers(4, 9)) / 10
        arguments = {"Z": Z, "y": y, "lam": lam}
        w = np.asarray(call(answer, arguments), dtype=float)
        assert w.shape == (p,), f"Return one weight for each column, shape ({p},), not {w.shape}."

        pull = 2 * Z.T @ (y - Z @ w) / n  # minus the slope of the mean squared error
        if _balanced(w, pull, lam):
            continue
        assert not _balanced(w, pull, 2 * lam), (
            "Those are the weights for twice the penalty. The threshold is λ/2, because the "
            "square in the error brings a factor of 2 into its slope."
        )
        assert not _balanced(w, pull, lam / n), (
            "Your penalty is n times too small: the squared error is a mean, not a sum."
        )
        assert not np.allclose(pull[w != 0], 0, atol=0.01) or not w.any(), (
            "The weights that you keep are not shrunk. Soft thresholding also moves them toward 0."
        )
        assert w.min() < 0 or not w.any(), (
            "None of your weights is negative, and one should be. Shrink the size of z, and then "
            "give it back its sign."
        )
        unsettled = np.abs(pull - lam * np.sign(w))[w != 0]
        assert not (unsettled < 0.01).any(), (
            "Some of your weights are best given the others, and some are not. Moving one weight "
            "changes the best value of the rest, so keep sweeping until none moves."
        )
        raise AssertionError(
            f"{written(answer, arguments)} gave {shown(w)}, where the error has slopes "
            f"{shown(-pull)}. At the minimum, each slope is −λ times the sign of its weight, or "
            "at most λ in size if the weight is 0."
        )


def _balanced(w: Floats, pull: Floats, lam: float) -> bool:
    excess = np.where(abs(w) > 1e-6, abs(pull - lam * np.sign(w)), abs(pull) - lam)
    return bool(excess.max() < 0.01)


def _ridge_error(X: Floats, y: Floats, held: np.ndarray, lam: float) -> float:
    """The mean squared error on the rows ``held`` of ridge fitted to the others."""
    inputs, targets = np.delete(X, held, axis=0), np.delete(y, held)
    centre = inputs.mean(axis=0)
    covariance = np.cov(inputs.T, bias=True) + lam * np.eye(X.shape[1])
    w = np.linalg.solve(covariance, (inputs - centre).T @ targets / len(targets))
    return float(np.mean(((X[held] - centre) @ w + targets.mean() - y[held]) ** 2))


def _leave_one_out(X: Floats, y: Floats, lams: Floats) -> Floats:
    rows = np.arange(len(y))[:, None]
    return np.array([np.mean([_ridge_error(X, y, row, lam) for row in rows]) for lam in lams])


def check_nested_cv(answer: Answer, rng: Generator) -> None:
    lams, folds = np.array([0.01, 0.1, 1, 10]), np.arange(15).reshape(5, 3)
    while True:  # until each shortcut gives a score of its own
        X = rng.normal(size=(15, 4)).round(2)
        y = (X[:, 0] + rng.normal(size=15)).round(2)
        outer = np.array([[_ridge_error(X, y, held, lam) for lam in lams] for held in folds])
        kept = [(np.delete(X, held, axis=0), np.delete(y, held)) for held in folds]
        inner = np.array([_leave_one_out(*rows, lams) for rows in kept])
        nested = outer[range(5), inner.argmin(axis=1)].mean()
        shortcuts = {
            "That is the mean of the inner winning scores, which flatter the winners. Refit with "
            "the chosen λ, and score that fit on the outer fold.": [inner.min(axis=1).mean()],
            "You choose each λ by its error on the outer fold. That fold may score the choice, "
            "but must have no part in making it.": [outer.min(axis=1).mean()],
            "You use one λ for all five folds, so the rows that score it have helped to choose "
            "it. Choose afresh within the training rows of each fold.": list(outer.mean(axis=0)),
        }
        scores = np.sort(np.concatenate([[nested], *shortcuts.values()]))
        if np.diff(scores).min() > 0.001:
            break

    def score(X: Floats, y: Floats, lams: Floats, value: float = nested) -> float:
        return value

    mistakes = {hint: [partial(score, value=v) for v in found] for hint, found in shortcuts.items()}
    advice = (
        "The outer folds are consecutive blocks, the inner choice is by leave-one-out, and the "
        "intercept is free. For a fit to n rows, scikit-learn's alpha is n times our λ."
    )
    with warnings.catch_warnings(action="ignore"):  # about choices at the edge of this short grid
        compare(answer, [(X, y, lams)], score, mistakes, advice=advice)
