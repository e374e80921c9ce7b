"""Risk bounds that hold for every member of an infinite class at once."""

import math

from .. import _checks
from ..results import Bound, Estimate
from ._capacity import FORMS, vc_rademacher_bound
from ._finite import deviation, hoeffding_radius

_MONTE_CARLO_SHARE = 0.1  # of delta


def _complexity_terms(
    rademacher: float | Estimate, n: int, delta: float, max_score: float | None
) -> tuple[dict[str, float], float]:
    """Terms whose sum is at least the complexity, and the fraction of delta that is left.

    An estimate from m draws is a function of nm independent signs. Flipping one moves it by
    at most 2B / (nm), where B bounds the scores. By McDiarmid's inequality it is too low by
    more than B sqrt(2 ln(1 / δ') / (nm)) with probability at most δ'. The standard error is
    not used: it is itself an estimate, and would guarantee nothing.
    """
    if not isinstance(rademacher, Estimate):
        return {"complexity": _checks.number(rademacher, "rademacher", 0)}, 1.0
    kind = _checks.choice(rademacher.kind, "rademacher.kind", ("exact", "monte-carlo", "lower"))
    if kind == "lower":
        raise ValueError(
            "rademacher is a 'lower' estimate: a fitted model stood in for the supremum, so the "
            "true complexity may be larger and no bound follows. Use a class with an exact "
            "supremum, vc_rademacher_bound, or holdout_bound on fresh data"
        )
    # An average of draws can be negative; the complexity cannot.
    terms = {"complexity": max(_checks.number(rademacher.value, "rademacher.value"), 0.0)}
    if kind == "exact":
        return terms, 1.0
    draws = _checks.count(rademacher.draws, "rademacher.draws")
    if max_score is None:
        raise ValueError(
            "max_score is needed to pay for the error of a 'monte-carlo' estimate: give the "
            "largest |g(x)| that the class can reach on the sample"
        )
    # A share of delta is paid for in logarithms: the product could round to 0.
    radius = deviation(n, delta, -math.log(_MONTE_CARLO_SHARE)) / math.sqrt(draws)
    terms["monte-carlo"] = 2 * radius * max_score
    return terms, 1 - _MONTE_CARLO_SHARE


def rademacher_bound(
    train_error: float, rademacher: float | Estimate, n: int, delta: float, *, form: str = "mohri"
) -> Bound:
    """Bound on a classifier's 0-1 risk from the empirical Rademacher complexity of its class.

    With probability at least ``1 - delta``, every member of the class has risk at most
    ``train_error + rademacher + 3 sqrt(ln(2 / delta) / (2n))`` (Mohri, Rostamizadeh and
    Talwalkar, 2018). Assumes independent points, and a class fixed without seeing them.

    Parameters
    ----------
    train_error
        The classifier's error rate on the sample.
    rademacher
        The complexity of the ±1 classifiers (not of their losses) on the same sample. A plain
        number is trusted to be that complexity or more. Pass an ``Estimate`` whole: a
        ``"monte-carlo"`` one spends a tenth of ``delta`` on the further term
        ``sqrt(2 ln(10 / delta) / (n * draws))``, and a ``"lower"`` one is refused.
    n
        The number of points.
    delta
        The probability with which the bound may fail, over the sample and any sampled signs.
    form
        ``"lemberger"`` has n in place of 2n, as in equation (13) of Lemberger (2017). That is
        valid too, with a confidence term √2 times larger.

    Returns
    -------
    Bound
        With the terms ``error``, ``complexity``, ``confidence`` and perhaps ``monte-carlo``.

    See Also
    --------
    labsupport.complexity.empirical_rademacher : Measure the complexity.
    margin_bound : For real scores.

    Examples
    --------
    >>> rademacher_bound(0.1, 0.15, 1000, 0.05)
    Rademacher bound 0.379 = 0.1 (error) + 0.15 (complexity) + 0.129 (confidence), at δ = 0.05
    >>> sampled = Estimate(0.15, 0.002, "monte-carlo", draws=200)
    >>> round(rademacher_bound(0.1, sampled, 1000, 0.05).total, 3)
    0.388
    """
    error = _checks.number(train_error, "train_error", 0, 1)
    n, delta = _checks.count(n, "n"), _checks.confidence(delta)
    factor = 3 if _checks.choice(form, "form", FORMS) == "mohri" else 3 * math.sqrt(2)
    terms, left = _complexity_terms(rademacher, n, delta, max_score=1.0)
    confidence = factor * deviation(n, delta, math.log(2 / left))
    return Bound("Rademacher", {"error": error, **terms, "confidence": confidence}, delta)


def vc_bound(train_error: float, d: int, n: int, delta: float) -> Bound:
    """Bound on a classifier's 0-1 risk from the VC dimension ``d`` of its class.

    With probability at least ``1 - delta``, every member of the class has risk at most
    ``train_error + sqrt(2 d ln(en / d) / n) + sqrt(ln(1 / delta) / (2n))`` (Mohri,
    Rostamizadeh and Talwalkar, 2018). Assumes ``n`` independent points, and a class fixed
    without seeing them. A ``d`` above ``n`` is replaced by ``n``.

    Returns
    -------
    Bound
        With the terms ``error``, ``complexity`` and ``confidence``.

    See Also
    --------
    rademacher_bound : Usually tighter, since it looks at the sample.

    Examples
    --------
    >>> vc_bound(0.1, 7, 1000, 0.05)
    VC bound 0.428 = 0.1 (error) + 0.289 (complexity) + 0.0387 (confidence), at δ = 0.05
    """
    error = _checks.number(train_error, "train_error", 0, 1)
    n, delta = _checks.count(n, "n"), _checks.confidence(delta)
    complexity, confidence = vc_rademacher_bound(d, n), deviation(n, delta)
    return Bound("VC", {"error": error, "complexity": complexity, "confidence": confidence}, delta)


def margin_bound(
    margin_error: float,
    rademacher: float | Estimate,
    n: int,
    delta: float,
    *,
    gamma: float = 1.0,
    max_score: float | None = None,
) -> Bound:
    """Bound on the 0-1 risk of ``sign(g)`` from the margins of a real score g.

    With probability at least ``1 - delta``, every g in the class has risk at most
    ``margin_error + 2 rademacher / gamma + 3 sqrt(ln(2 / delta) / (2n))`` (Mohri, Rostamizadeh
    and Talwalkar, 2018). Assumes independent points, and that both the class and ``gamma``
    were fixed without seeing them. To choose among M radii or levels, pass ``delta / M``.

    Parameters
    ----------
    margin_error
        The mean ramp loss ``clip(1 - y g(x) / gamma, 0, 1)`` on the sample, or anything larger,
        such as the fraction of margins below ``gamma`` or the mean hinge loss of ``g / gamma``.
    rademacher
        The empirical Rademacher complexity of the real scores, or an upper bound on it. An
        ``Estimate`` is treated as in :func:`rademacher_bound`.
    n
        The number of points.
    delta
        The probability with which the bound may fail.
    gamma
        The margin level, greater than 0.
    max_score
        The largest ``|g(x)|`` of any g in the class at any sample point. Only a
        ``"monte-carlo"`` estimate needs it.

    Returns
    -------
    Bound
        With the terms of :func:`rademacher_bound`, the complexity already times 2 / ``gamma``.

    See Also
    --------
    labsupport.complexity.linear_rademacher : The complexity of linear scores.
    labsupport.complexity.kernel_rademacher : The complexity of a kernel's scores.

    Examples
    --------
    >>> margin_bound(0.1, 0.02, 1000, 0.05, gamma=0.5)
    margin bound 0.309 = 0.1 (error) + 0.08 (complexity) + 0.129 (confidence), at δ = 0.05
    """
    error = _checks.number(margin_error, "margin_error", 0)
    n, delta = _checks.count(n, "n"), _checks.confidence(delta)
    gamma = _checks.number(gamma, "gamma", 0, strict=True)
    if max_score is not None:
        max_score = _checks.number(max_score, "max_score", 0)
    terms, left = _complexity_terms(rademacher, n, delta, max_score)
    terms = {name: 2 * (value / gamma) for name, value in terms.items()}
    confidence = 3 * deviation(n, delta, math.log(2 / left))
    return Bound("margin", {"error": error, **terms, "confidence": confidence}, delta)


def sample_size(
    epsilon: float, delta: float, *, size: float | None = None, d: int | None = None
) -> int:
    """The least n at which the bounds put every training error within ``epsilon`` of its risk.

    The guarantee is two-sided and holds with probability at least ``1 - delta``. Empirical
    risk minimization is then within ``2 * epsilon`` of the best in the class. This many points
    are enough for any distribution; a given problem may need far fewer.

    Parameters
    ----------
    epsilon
        The accuracy, in (0, 1).
    delta
        The probability with which the guarantee may fail.
    size
        The size of a finite class, for :func:`hoeffding_radius`.
    d
        A VC dimension, for :func:`vc_bound` with ``delta / 2`` on each side. With neither
        ``size`` nor ``d``, the answer is for one fixed predictor.

    Examples
    --------
    >>> sample_size(0.05, 0.05), sample_size(0.05, 0.05, size=1000)
    (738, 2120)
    """
    epsilon = _checks.number(epsilon, "epsilon", 0, 1, strict=True)
    if size is not None and d is not None:
        raise ValueError("give size (a finite class) or d (a VC dimension), not both")

    def too_few(n: int) -> bool:
        radius = hoeffding_radius(n, delta, size=1 if size is None else size)
        return radius + vc_rademacher_bound(0 if d is None else d, n) > epsilon

    # Both terms fall as n grows: double until n is enough, then bisect.
    low, high = 0, 1
    while too_few(high):
        low, high = high, 2 * high
        if high > 1e300:
            raise ValueError(f"epsilon = {epsilon:g} is too small: n would exceed 1e300")
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if too_few(middle) else (low, middle)
    return high
