"""From a VC dimension to a count of labelings, and from a count to a complexity."""

import math

from .. import _checks
from ._finite import log_size

FORMS = ("mohri", "lemberger")
_MOST_TERMS = 50_000


def sauer_bound(d: int, n: int) -> int:
    """The most labelings of ``n`` points at VC dimension ``d``: the sum of C(n, i) for i ≤ d.

    This is Sauer's lemma (Sauer, 1972; Shelah, 1972). The result is an exact integer, so
    sums of more than 50,000 terms are refused.

    See Also
    --------
    labsupport.complexity.growth_function : The exact count, for some classes.

    Examples
    --------
    >>> sauer_bound(3, 3), sauer_bound(3, 4), sauer_bound(3, 100)
    (8, 15, 166751)
    """
    d, n = _checks.count(d, "d", 0), _checks.count(n, "n", 0)
    if min(d, n) > _MOST_TERMS:
        raise ValueError(
            f"d = {d} and n = {n} are both above {_MOST_TERMS:,}, too large for an exact count; "
            "vc_rademacher_bound works with its logarithm"
        )
    total = term = 1
    for i in range(min(d, n)):
        term = term * (n - i) // (i + 1)
        total += term
    return total


def _log_growth(d: int, n: int) -> float:
    """``d ln(en / d)``. No more than n of n points are shattered, so d is capped at n."""
    d = min(d, n)
    return d * (1 + math.log(n / d)) if d else 0.0


def sauer_exponential(d: int, n: int) -> float:
    """The usual simplification of Sauer's bound, ``(en / d) ** d``.

    The formula needs ``n >= d``; a larger ``d`` is replaced by ``n``, which keeps the bound
    true. A value past the range of floats is returned as infinity.

    Examples
    --------
    >>> round(sauer_exponential(3, 100))
    743909
    """
    d, n = _checks.count(d, "d", 0), _checks.count(n, "n", 0)
    try:
        return math.exp(_log_growth(d, n))
    except OverflowError:
        return math.inf


def massart_bound(size: float, n: int) -> float:
    """Massart's bound on empirical Rademacher complexity, ``sqrt(2 ln(size) / n)``.

    Assumes that the class gives at most ``size`` different vectors of values on the ``n``
    points, each of root mean square at most 1, as labelings are (Massart, 2000). For root
    mean square r, multiply by r.

    Examples
    --------
    >>> round(massart_bound(101, 100), 3)  # thresholds on 100 points
    0.304
    """
    return math.sqrt(2 * log_size(size) / _checks.count(n, "n"))


def vc_rademacher_bound(d: int, n: int, *, form: str = "mohri") -> float:
    """Bound on the Rademacher complexity of ±1 classifiers, on any ``n`` points.

    Parameters
    ----------
    d
        The VC dimension of the class, or an upper bound on it.
    n
        The number of points.
    form
        ``"mohri"`` is ``sqrt(2 d ln(en / d) / n)``, from Sauer's and Massart's lemmas (Mohri,
        Rostamizadeh and Talwalkar, 2018). It needs ``n >= d``; a larger ``d`` is replaced by
        ``n``, which gives the true but empty bound √2.
        ``"lemberger"`` is ``sqrt(2 d ln(n) / n)``, equation (14) of Lemberger (2017). It is
        true for ``n >= 2``, and ``n = 1`` is refused.

    Examples
    --------
    >>> round(vc_rademacher_bound(100, 1000), 3)
    0.813
    >>> round(vc_rademacher_bound(100, 1000, form="lemberger"), 3)
    1.175
    """
    d, n = _checks.count(d, "d", 0), _checks.count(n, "n")
    if _checks.choice(form, "form", FORMS) == "mohri":
        return math.sqrt(2 * (_log_growth(d, n) / n))
    if n == 1:
        raise ValueError(
            "n must be at least 2 for form='lemberger': at n = 1 the formula gives 0, "
            "while the complexity can be 1"
        )
    return math.sqrt(d / n) * math.sqrt(2 * math.log(n))


def srm_penalty(d: int, n: int) -> float:
    """The penalty ``sqrt(8 d ln(en) / n)`` of structural risk minimization, in Rossi's form.

    It is added to the 0-1 training error, on ``n`` points, of a class of VC dimension ``d``.

    Examples
    --------
    >>> srm_penalty(7, 1917) > 0.5 > srm_penalty(7, 1918)
    True
    """
    d, n = _checks.count(d, "d", 0), _checks.count(n, "n")
    return math.sqrt(d / n) * math.sqrt(8 * (1 + math.log(n)))
