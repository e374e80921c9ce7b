"""Choosing among classes of classifiers: by a schedule, by a penalty, or on held-out data."""

import math
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labsupport import _checks
from labsupport._checks import Floats, Seed
from labsupport._estimator import (
    clone,
    is_classifier,
    is_regressor,
    mean_squared_error,
    zero_one_loss,
)
from labsupport._svd import squarable
from labsupport.bounds import rademacher_bound, srm_penalty
from labsupport.hypotheses import HypothesisClass, Trigonometric, TrigonometricPath
from labsupport.problems import NoisyArcs
from labsupport.results import Estimate

from ._frontier import Frontier
from ._result import Selection, candidates

_SIGNS_AT_ONCE = 2**24


def growing_degree(n: int, alpha: float) -> int:
    """The degree ⌊n^α⌋ for n points. The risk tends to the Bayes risk if 0 < α < 1.

    A power within rounding of a whole number counts as that number.

    >>> growing_degree(1000, 1 / 3), int(1000 ** (1 / 3))
    (10, 9)
    """
    power = _checks.count(n, "n") ** _checks.number(alpha, "alpha", 0, 1)
    return round(power) if math.isclose(power, round(power), rel_tol=1e-14) else math.floor(power)


@dataclass(frozen=True)
class ExcessRisk:
    """The two parts of risk − Bayes risk, the fault of the sample and that of the class."""

    estimation: float
    approximation: float

    @property
    def total(self) -> float:
        """The excess risk."""
        return self.estimation + self.approximation

    def __repr__(self) -> str:
        return (
            f"excess risk {self.total:.4f} = {self.estimation:.4f} (estimation) "
            f"+ {self.approximation:.4f} (approximation)"
        )


def split_excess_risk(model: Trigonometric, problem: NoisyArcs) -> ExcessRisk:
    """Split a fitted classifier's excess risk at the least risk in its class. Both are exact.

    Returns
    -------
    ExcessRisk
        The ``estimation`` and ``approximation`` errors, and their ``total``.

    Examples
    --------
    >>> problem = NoisyArcs([0.25, 0.75], flip=0.1)
    >>> split_excess_risk(Trigonometric(1).fit([0.2, 0.4, 0.7, 0.8], [-1, 1, 1, -1]), problem)
    excess risk 0.0400 = 0.0400 (estimation) + 0.0000 (approximation)
    """
    if not isinstance(model, Trigonometric):
        raise TypeError(
            f"model must be a fitted Trigonometric, whose best risk is known, not {model!r}"
        )
    if not isinstance(problem, NoisyArcs):
        raise TypeError(f"problem must be a NoisyArcs, not {problem!r}")
    risk, best = problem.risk(model), problem.best_risk(model.degree)
    return ExcessRisk(max(risk - best, 0.0), best - problem.bayes_risk)


def _exact_classes(classes: Iterable[HypothesisClass]) -> list[Any]:
    listed = candidates(classes, "classes")
    for k, model in enumerate(listed):
        if not isinstance(model, HypothesisClass):
            raise TypeError(
                f"classes[{k}] must be a class from labsupport.hypotheses, such as "
                f"Trigonometric(3), not {model!r}; holdout takes any estimator"
            )
    return listed


def _degrees(classes: list[Any]) -> list[int] | None:
    """The degrees if every class is trigonometric: one pass then serves them all."""
    if all(type(model) is Trigonometric for model in classes):
        return [_checks.count(model.degree, "degree", 0) for model in classes]
    return None


def _minimize(classes: list[Any], X: Any, y: Any) -> tuple[Floats, Callable[[int], Any]]:
    """Each class's least training error, and a way to get the member that has it."""
    n = len(_checks.matrix(X))
    if (degrees := _degrees(classes)) is None:
        fitted = [clone(model).fit(X, y) for model in classes]
        return np.array([model.errors_ for model in fitted]) / n, fitted.__getitem__
    path = TrigonometricPath(X, y)
    errors = path.errors[np.minimum(degrees, len(path.errors) - 1)]
    return errors / n, lambda index: path.classifier(degrees[index])


def _rademacher(classes: list[Any], X: Floats, draws: int, rng: np.random.Generator) -> Floats:
    """Each class's empirical complexity. Shared signs keep noise out of their differences."""
    n, degrees = len(X), _degrees(classes)
    total, batch = np.zeros(len(classes)), max(1, _SIGNS_AT_ONCE // n)
    for done in range(0, draws, batch):
        signs = 2 * rng.integers(2, size=(min(batch, draws - done), n), dtype=np.int8) - 1
        if degrees is None:
            total += [model.supremum(X, signs).sum() for model in classes]
        else:
            capped = np.minimum(degrees, n)
            total += Trigonometric(capped.max()).supremum_by_degree(X, signs).sum(axis=0)[capped]
    return total / (n * draws)


def srm(
    classes: Iterable[HypothesisClass],
    X: ArrayLike,
    y: ArrayLike,
    *,
    penalty: str = "vc",
    multiplier: float = 1.0,
    delta: float | None = None,
    draws: int = 100,
    rng: Seed = None,
) -> Selection:
    """Structural risk minimization: the least training error plus a penalty on the class.

    Parameters
    ----------
    classes
        Classes from :mod:`labsupport.hypotheses`, simplest first, fixed without seeing the
        sample. They are left as they are.
    X, y
        The sample, with at most two labels.
    penalty
        ``"vc"`` is Rossi's (2018) ``sqrt(8 d ln(en) / n)``. ``"rademacher"`` is the class's
        empirical Rademacher complexity on ``X`` (Koltchinskii, 2001).
    multiplier
        Scales the penalty. The guarantees are for 1.
    delta
        For ``"rademacher"``: add the other terms of ``bounds.rademacher_bound``, spending
        ``delta / ((k + 1)(k + 2))`` on class k. With probability at least ``1 - delta`` every
        score is then an upper bound on the risk of its class's fit.
    draws, rng
        For ``"rademacher"``: how many sign vectors to sample, and their seed or generator.

    Returns
    -------
    Selection
        The chosen class, fitted, with every class's training error and penalty.

    See Also
    --------
    srm_frontier : What every multiplier would choose.
    holdout : Choose on a second sample instead.

    Examples
    --------
    >>> classes = [Trigonometric(j) for j in range(10)]
    >>> X, y = NoisyArcs().sample(1000, rng=0)  # the truth has degree 3
    >>> srm(classes, X, y).model, srm(classes, X, y, penalty="rademacher", rng=0).model
    (Trigonometric(degree=0), Trigonometric(degree=3))
    """
    listed, points = _exact_classes(classes), _checks.matrix(X)
    penalty = _checks.choice(penalty, "penalty", ("vc", "rademacher"))
    multiplier = _checks.number(multiplier, "multiplier", 0)
    draws, generator = _checks.count(draws, "draws"), _checks.generator(rng)
    if delta is not None:
        delta = _checks.confidence(delta)
        if penalty == "vc":
            raise ValueError('delta is for penalty="rademacher"; the VC penalty has no such term')
        if delta / (len(listed) * (len(listed) + 1)) < sys.float_info.min:
            raise ValueError(f"delta = {delta:g} is too small to share out in 64-bit floats")
    n, p = points.shape
    errors, build = _minimize(listed, X, y)
    if penalty == "vc":
        charge = np.array([srm_penalty(model.vc_dimension(p), n) for model in listed])
    else:
        charge = np.maximum(_rademacher(listed, points, draws, generator), 0)
    if delta is not None:
        for k, value in enumerate(charge):
            sampled = Estimate(value, kind="monte-carlo", draws=draws)
            charge[k] = rademacher_bound(0, sampled, n, delta / ((k + 1) * (k + 2))).total
    index = int(np.argmin(errors + multiplier * charge))
    name = "SRM" if penalty == "vc" else "Rademacher SRM"
    return Selection(name, index, build(index), errors, multiplier * charge)


def srm_frontier(classes: Iterable[HypothesisClass], X: ArrayLike, y: ArrayLike) -> Frontier:
    """Each class's least training error against the square root of its VC dimension.

    :func:`srm` is the penalized choice at ``lam = bounds.srm_penalty(1, n)``.
    """
    listed, p = _exact_classes(classes), _checks.matrix(X).shape[1]
    complexity = np.sqrt([float(model.vc_dimension(p)) for model in listed])
    return Frontier(complexity, *_minimize(listed, X, y))


def holdout(
    models: Iterable[Any], X: ArrayLike, y: ArrayLike, X_valid: ArrayLike, y_valid: ArrayLike
) -> Selection:
    """Fit a copy of each model on one sample, and keep the one that errs least on another.

    The models are scikit-learn classifiers, judged by 0-1 loss, or regressors, judged by
    square loss. The result's ``loss`` is the validation error, and its ``penalty`` is 0. The
    winner is not refitted, so ``bounds.holdout_bound`` with ``size=len(models)`` covers it.

    See Also
    --------
    labsupport.bounds.holdout_bound : Bound the winner's risk.

    Examples
    --------
    >>> X, y = NoisyArcs().sample(1000, rng=0)
    >>> holdout([Trigonometric(j) for j in range(4)], X[:700], y[:700], X[700:], y[700:]).model
    Trigonometric(degree=3)
    """
    listed = candidates(models, "models")
    _checks.same_length(X_valid=range(np.shape(X_valid)[0]), y_valid=y_valid)
    if not np.size(y_valid):
        raise ValueError("y_valid is empty: there is nothing to validate on")
    for k, model in enumerate(listed):
        if not hasattr(model, "__sklearn_tags__") or isinstance(model, type):
            raise TypeError(f"models[{k}] must be a scikit-learn estimator, not {model!r}")
    classifying = all(map(is_classifier, listed))
    if not classifying and not all(map(is_regressor, listed)):
        raise TypeError("models must be all classifiers or all regressors")

    if (degrees := _degrees(listed)) is None:
        fitted = [clone(model).fit(X, y) for model in listed]
    else:
        fitted = list(map(TrigonometricPath(X, y).classifier, degrees))
    measure = zero_one_loss if classifying else mean_squared_error
    if not classifying:
        y_valid = _checks.floats(y_valid, "y_valid")
    else:
        y_valid = _checks.labels(y_valid, "y_valid")
    if classifying and all(isinstance(model, HypothesisClass) for model in listed):
        labels = set(np.ravel(y_valid).tolist()) | set(fitted[0].classes_.tolist())
        if len(labels) > 2:
            raise ValueError(f"y and y_valid hold {len(labels)} labels, but the classes are binary")
    errors = np.empty(len(fitted))
    for k, model in enumerate(fitted):
        guesses = model.predict(X_valid)
        errors[k] = measure(y_valid, guesses)
        if not classifying:
            squarable(np.ravel(guesses) - np.ravel(y_valid), f"the largest error of models[{k}]")
    index = int(errors.argmin())
    return Selection("hold-out", index, fitted[index], errors, np.zeros(len(errors)))
