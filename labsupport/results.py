"""The two kinds of result that recur in the course: an estimate and a bound."""

import math
from dataclasses import dataclass
from typing import Any, Literal

__all__ = ["Bound", "Estimate"]


class _Number:
    """Formats, rounds and orders as ``float(self)`` does. ``==`` is left to compare every field."""

    def __float__(self) -> float:
        raise NotImplementedError

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else str(self)

    def __round__(self, ndigits: int | None = None) -> float:
        return round(float(self), ndigits)

    def __lt__(self, other: Any) -> bool:
        return float(self) < other

    def __le__(self, other: Any) -> bool:
        return float(self) <= other

    def __gt__(self, other: Any) -> bool:
        return float(self) > other

    def __ge__(self, other: Any) -> bool:
        return float(self) >= other


@dataclass(frozen=True)
class Estimate(_Number):
    """A number that says how it was obtained.

    It can be formatted, rounded and ordered as its ``value`` can, which ignores ``stderr``.
    It equals only another estimate with the same four fields, and never a plain number.

    Attributes
    ----------
    value
        The number itself.
    stderr
        Its Monte Carlo standard error; 0 when nothing was sampled.
    kind
        ``"exact"``, ``"monte-carlo"`` (an average of independent draws), or ``"lower"``
        (a fitted model stood in for a supremum, so the truth may be larger).
    draws
        How many draws were averaged; None when nothing was sampled.

    Examples
    --------
    >>> estimate = Estimate(0.3152, 0.004, "monte-carlo", draws=200)
    >>> estimate
    0.3152 ± 0.004 (monte-carlo, 200 draws)
    >>> f"{estimate:.1%}", round(estimate, 2), estimate < 0.5
    ('31.5%', 0.32, True)
    """

    value: float
    stderr: float = 0.0
    kind: Literal["exact", "monte-carlo", "lower"] = "exact"
    draws: int | None = None

    def __float__(self) -> float:
        return float(self.value)

    def __repr__(self) -> str:
        if self.draws is None:
            return f"{self.value:.4g} ({self.kind})"
        return f"{self.value:.4g} ± {self.stderr:.2g} ({self.kind}, {self.draws} draws)"


@dataclass(frozen=True)
class Bound(_Number):
    """An upper bound that shows its terms. It is never clipped at 1.

    It can be formatted, rounded and ordered as its ``total`` can.

    Attributes
    ----------
    name
        Which bound this is.
    terms
        The named terms, which add up to ``total``.
    delta
        The probability, over the draw of the sample, with which the bound may fail.

    Examples
    --------
    >>> Bound("hold-out", {"error": 0.1, "confidence": 0.05}, delta=0.05)
    hold-out bound 0.15 = 0.1 (error) + 0.05 (confidence), at δ = 0.05
    """

    name: str
    terms: dict[str, float]
    delta: float

    @property
    def total(self) -> float:
        """The value of the bound."""
        return math.fsum(self.terms.values())

    def __float__(self) -> float:
        return self.total

    def __repr__(self) -> str:
        terms = " + ".join(f"{value:.3g} ({name})" for name, value in self.terms.items())
        return f"{self.name} bound {self.total:.3g} = {terms}, at δ = {self.delta:g}"
