"""How rich a class is: the labelings it can give a sample, and how well it fits random signs.

The Rademacher complexity is always (1/n) E sup Σᵢ σᵢ h(xᵢ), with no absolute value.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from labsupport._estimator import clone, is_classifier

from . import _checks
from ._checks import Floats, Seed
from .hypotheses import HypothesisClass
from .results import Estimate

__all__ = [
    "count_dichotomies",
    "dichotomies",
    "empirical_rademacher",
    "expected_rademacher",
    "growth_function",
    "kernel_rademacher",
    "linear_rademacher",
    "shatters",
]

_Signs: TypeAlias = NDArray[np.int8]

_MAX_ENUMERATED = 16  # points whose sign vectors are all visited
_MAX_LISTED_POINTS = 40
_MAX_LISTED = 2**16
_DRAWS, _REFITS = 1000, 200


def count_dichotomies(model: HypothesisClass, X: ArrayLike) -> int:
    """How many different labelings the class gives the points ``X``.

    The built-in classes count them without listing them.

    >>> from labsupport.hypotheses import Trigonometric
    >>> count_dichotomies(Trigonometric(3), np.arange(8) / 8)
    254
    """
    return _exact_class(model)._count(model._points(X))


def shatters(model: HypothesisClass, X: ArrayLike) -> bool:
    """Whether the class gives the n points ``X`` all 2ⁿ labelings.

    >>> from labsupport.hypotheses import Intervals
    >>> shatters(Intervals(1), [1, 2]), shatters(Intervals(1), [1, 2, 3])
    (True, False)
    """
    return count_dichotomies(model, X) == 2 ** len(model._points(X))


def dichotomies(model: HypothesisClass, X: ArrayLike) -> NDArray[np.int64]:
    """The labelings that the class gives ``X``, as rows of ±1 in dictionary order.

    The limits are 40 points and 65,536 labelings; :func:`count_dichotomies` goes further.

    >>> from labsupport.hypotheses import Thresholds
    >>> dichotomies(Thresholds(), [1, 2]).tolist()
    [[-1, -1], [-1, 1], [1, 1]]
    """
    points = _exact_class(model)._points(X)
    n = len(points)
    if n > _MAX_LISTED_POINTS or model._count(points) > _MAX_LISTED:
        raise ValueError(
            f"X ({n} points) is past the limit of dichotomies, which lists at most {_MAX_LISTED:,} "
            f"labelings of at most {_MAX_LISTED_POINTS} points; use count_dichotomies"
        )
    # Grow the labelings a point at a time. One is possible if some member agrees with all of it.
    rows = np.zeros((1, n), dtype=np.int8)
    for i in range(n):
        rows = rows.repeat(2, axis=0)
        rows[0::2, i], rows[1::2, i] = -1, 1
        rows = rows[model.supremum(points, rows) == i + 1]
    return rows.astype(np.int64)


def growth_function(model: HypothesisClass, n: int) -> int:
    """The most labelings that the class gives any ``n`` points.

    Known for thresholds, intervals, the trigonometric class and half-planes.

    >>> from labsupport.hypotheses import Intervals
    >>> [growth_function(Intervals(1), n) for n in range(1, 6)]
    [2, 4, 7, 11, 16]
    """
    value = _exact_class(model)._growth(_checks.count(n, "n", 0))
    if value is None:
        raise ValueError(
            f"model: there is no formula here for the growth function of {type(model).__name__}; "
            "count_dichotomies on any n points bounds it below, and bounds.sauer_bound above"
        )
    return value


def empirical_rademacher(
    model: Any, X: ArrayLike, *, draws: int | None = None, rng: Seed = None
) -> Estimate:
    """How well the class fits random signs on the points ``X``, from 0 (not at all) to 1.

    Parameters
    ----------
    model
        A class from :mod:`labsupport.hypotheses`, whose supremum is exact, or any scikit-learn
        classifier. A copy of the latter is fitted to each sign vector. It may miss the best
        member of its class, so the estimate is marked ``"lower"`` and no bound accepts it.
    X : shape (n, p), or (n,) for one feature
    draws
        How many sign vectors to sample. By default all 2ⁿ are visited if n ≤ 16; above that,
        1,000 are sampled (200 for a classifier that must be refitted).
    rng
        A seed or a generator. One seed gives every model the same signs for the same ``draws``.

    Returns
    -------
    Estimate
        Of the kind ``"exact"``, ``"monte-carlo"`` or ``"lower"``.

    See Also
    --------
    labsupport.bounds.rademacher_bound : Turn it into a bound on the risk.
    expected_rademacher : The average over samples too.

    Examples
    --------
    >>> from labsupport.hypotheses import Thresholds
    >>> empirical_rademacher(Thresholds(), [1, 2])
    0.75 (exact)
    """
    n, supremum = _supremum_on(model, X)
    return _average(supremum, n, draws, rng, lower=not isinstance(model, HypothesisClass))


def expected_rademacher(
    model: Any,
    sample: Callable[[int, np.random.Generator], ArrayLike],
    n: int,
    *,
    draws: int = 200,
    rng: Seed = None,
) -> Estimate:
    """The Rademacher complexity averaged over samples of size ``n`` as well as over signs.

    Each draw takes new points from ``sample(n, rng)`` and new signs. ``model`` is as in
    :func:`empirical_rademacher`.

    >>> from labsupport.hypotheses import Trigonometric
    >>> expected_rademacher(Trigonometric(1), lambda n, rng: rng.random(n), 3, rng=0)
    1 ± 0 (monte-carlo, 200 draws)
    """
    n, draws, rng = _checks.count(n, "n"), _checks.count(draws, "draws"), _checks.generator(rng)
    if not callable(sample):
        raise TypeError("sample must be a function sample(n, rng) that returns n points")
    values = np.empty(draws)
    for draw in range(draws):
        X = sample(n, rng)
        if isinstance(X, tuple):
            raise TypeError("sample must return the points alone, not a tuple such as (X, y)")
        rows, supremum = _supremum_on(model, X)
        if rows != n:
            raise ValueError(f"sample returned {rows} points when asked for {n}")
        values[draw] = supremum(next(_random_signs(n, 1, rng)))[0] / n
    return _mean(values, "monte-carlo" if isinstance(model, HypothesisClass) else "lower")


def linear_rademacher(
    X: ArrayLike, radius: float = 1.0, *, norm: int = 2, draws: int | None = None, rng: Seed = None
) -> Estimate:
    """The empirical Rademacher complexity of the real scores w·x with ‖w‖ ≤ ``radius``.

    The supremum is ``radius`` times the dual norm of Σᵢ σᵢxᵢ: its length for ``norm=2``, and its
    largest coordinate for ``norm=1``. There is no intercept. The scores are not signs, so this
    belongs in a margin bound. ``draws`` and ``rng`` are as in :func:`empirical_rademacher`.

    See Also
    --------
    labsupport.bounds.margin_bound : Turn it into a bound on the risk.

    Examples
    --------
    >>> linear_rademacher(np.eye(4), radius=3)
    1.5 (exact)
    """
    points, radius = _checks.matrix(X), _checks.number(radius, "radius", 0)
    if norm not in (1, 2):
        raise ValueError(f"norm must be 1 or 2, not {norm!r}")
    scale = np.abs(points).max() or 1.0  # keeps the squares from overflowing or vanishing
    points, dual = points / scale, 2 if norm == 2 else np.inf

    def supremum(signs: _Signs) -> Floats:
        return np.linalg.norm(signs @ points, dual, axis=1)

    return _scaled(_average(supremum, len(points), draws, rng, max(points.shape)), radius, scale)


def kernel_rademacher(
    gram: ArrayLike, radius: float = 1.0, *, draws: int | None = None, rng: Seed = None
) -> Estimate:
    """The empirical Rademacher complexity of a kernel's real scores g with ‖g‖ ≤ ``radius``.

    ``gram`` is the n × n matrix K of kernel values. The supremum is ``radius`` × √(σᵀKσ), so the
    complexity is at most ``radius`` × √(trace K) / n. It belongs in a margin bound.

    See Also
    --------
    labsupport.bounds.margin_bound : Turn it into a bound on the risk.

    Examples
    --------
    >>> kernel_rademacher(np.eye(4), radius=3)
    1.5 (exact)
    """
    K, radius = _checks.matrix(gram, "gram"), _checks.number(radius, "radius", 0)
    n, scale = len(K), np.abs(K).max() or 1.0
    K = K / scale
    if K.shape != (n, n) or np.abs(K - K.T).max() > 1e-6:
        raise ValueError(f"gram must be a square symmetric matrix; its shape is {K.shape}")
    try:
        np.linalg.cholesky(K + 1e-6 * n * np.eye(n))  # allows for single-precision rounding
    except np.linalg.LinAlgError:
        raise ValueError("gram is not positive semidefinite, so it is no kernel matrix") from None

    def supremum(signs: _Signs) -> Floats:
        return np.sqrt(np.maximum(((signs @ K) * signs).sum(axis=1), 0))

    return _scaled(_average(supremum, n, draws, rng), radius, math.sqrt(scale))


def _exact_class(model: Any) -> HypothesisClass:
    if not isinstance(model, HypothesisClass):
        raise TypeError(
            f"model must be an instance of a class from labsupport.hypotheses, such as "
            f"Intervals(2), not {model!r}: fitting cannot show that a labeling is impossible"
        )
    return model


def _supremum_on(model: Any, X: Any) -> tuple[int, Callable[[_Signs], Floats]]:
    """The number of points, and a function from rows of signs to the best Σᵢ σᵢh(xᵢ) found."""
    if isinstance(model, HypothesisClass):
        points = model._points(X)
        return len(points), lambda signs: model.supremum(points, signs)
    if isinstance(model, type) or not hasattr(model, "get_params") or not is_classifier(model):
        raise TypeError(f"model must be a classifier instance, such as Intervals(2), not {model!r}")
    # A table goes to the classifier as it is: a pipeline may expect its text or missing values.
    table = X if np.ndim(X) >= 2 else _checks.matrix(X)
    n = np.shape(table)[0]
    if n == 0:
        raise ValueError(f"X is empty: its shape is {np.shape(table)}")
    unseeded = [
        k for k, v in model.get_params().items() if k.endswith("random_state") and v is None
    ]
    template = clone(model).set_params(**dict.fromkeys(unseeded, 0))

    def correlation(signs: NDArray[np.int64]) -> float:
        try:
            fitted = clone(template).fit(table, signs)
        except ValueError:
            if abs(signs.sum()) < n or n == 1:
                raise
            return n  # many classifiers refuse a single label, which a constant would fit
        return float(signs @ np.ravel(fitted.predict(table)))

    return n, lambda rows: np.array([correlation(row.astype(np.int64)) for row in rows], float)


def _random_signs(n: int, draws: int, rng: np.random.Generator, width: int = 0) -> Iterator[_Signs]:
    """Sign vectors as rows, a few million signs at a time, eight from each random byte."""
    step = max(1, 2**22 // max(n, width))
    for start in range(0, draws, step):
        size = min(step, draws - start)
        octets = np.frombuffer(rng.bytes(-(-n * size // 8)), dtype=np.uint8)
        signs = np.unpackbits(octets, count=n * size).view(np.int8)
        signs += signs - 1
        yield signs.reshape(n, size).T


def _all_signs(n: int, width: int) -> Iterator[_Signs]:
    step = max(1, 2**22 // max(n, width))
    for start in range(0, 2**n, step):
        bits = np.arange(start, min(start + step, 2**n)) >> np.arange(n)[:, None] & 1
        yield (2 * bits.astype(np.int8) - 1).T


def _average(
    supremum: Callable[[_Signs], Floats],
    n: int,
    draws: int | None,
    rng: Seed,
    width: int = 0,
    *,
    lower: bool = False,
) -> Estimate:
    """The mean of ``supremum / n`` over signs. ``width`` is the memory that one vector needs."""
    generator = _checks.generator(rng)
    if draws is None and n <= _MAX_ENUMERATED:
        total = sum(supremum(signs).sum() for signs in _all_signs(n, width))
        return Estimate(float(total / (n * 2**n)), kind="lower" if lower else "exact")
    draws = (_REFITS if lower else _DRAWS) if draws is None else _checks.count(draws, "draws")
    values = np.concatenate([supremum(s) for s in _random_signs(n, draws, generator, width)])
    return _mean(values / n, "lower" if lower else "monte-carlo")


def _mean(values: Floats, kind: Literal["monte-carlo", "lower"]) -> Estimate:
    draws = len(values)
    mean = float(values.sum()) / draws
    squares = float((values - mean) @ (values - mean))
    stderr = math.sqrt(squares / (draws - 1) / draws) if draws > 1 else math.inf
    return Estimate(mean, stderr, kind, draws)


def _scaled(estimate: Estimate, radius: float, scale: float) -> Estimate:
    factor = radius * float(scale)
    if math.isinf(factor):
        raise ValueError("radius times the size of the points overflows 64-bit floats; rescale")
    value, stderr = factor * estimate.value, factor * estimate.stderr if factor else 0
    return Estimate(float(value), float(stderr), estimate.kind, estimate.draws)
