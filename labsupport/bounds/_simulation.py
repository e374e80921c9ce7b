"""Run a bound against a known truth on many samples, and count its failures."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from .. import _checks
from ..results import Bound

_LEVEL = 0.001


@dataclass(frozen=True, eq=False)
class FailureRate:
    """How a bound fared on repeated samples; the result of :func:`failure_rate`.

    Attributes
    ----------
    truths, bounds
        The quantity to be bounded, and its bound, on each sample.
    delta
        The failure probability that the bound claims not to exceed.
    """

    truths: _checks.Floats
    bounds: _checks.Floats
    delta: float

    @property
    def repeats(self) -> int:
        """The number of samples."""
        return len(self.truths)

    @property
    def slack(self) -> _checks.Floats:
        """Bound minus truth on each sample; negative where the bound failed."""
        return self.bounds - self.truths

    @property
    def failures(self) -> int:
        """The number of samples on which the truth exceeded the bound."""
        return int(np.count_nonzero(self.slack < 0))

    @property
    def rate(self) -> float:
        """The fraction of samples on which the bound failed."""
        return self.failures / self.repeats

    @property
    def p_value(self) -> float:
        """The probability of this many failures or more, were the true rate ``delta``."""
        return float(bdtrc(self.failures - 1, self.repeats, self.delta))

    @property
    def consistent(self) -> bool:
        """Whether the one-sided binomial test, at level 0.001, lets the bound's claim stand."""
        return self.p_value > _LEVEL

    def __repr__(self) -> str:
        verdict = "consistent with" if self.consistent else "too many for"
        p = "p < 0.001" if self.p_value < _LEVEL else f"p = {self.p_value:.2g}"
        return (
            f"{self.failures} of {self.repeats} failed, {verdict} δ = {self.delta:g} ({p}); "
            f"median slack {np.median(self.slack):.3g}"
        )


def failure_rate(
    trial: Callable[[np.random.Generator], tuple[float, float | Bound]],
    delta: float,
    *,
    repeats: int = 200,
    rng: _checks.Seed = None,
) -> FailureRate:
    """Measure how often a bound fails, and test that against the rate it claims.

    A valid bound is wrongly rejected at most once in 1,000 calls. Passing proves nothing about
    other problems, and a rate slightly above ``delta`` takes many repeats to detect.

    Parameters
    ----------
    trial
        ``trial(rng)`` draws a fresh sample from the generator it is given, and returns
        ``(truth, bound)``: for instance the exact risk of the fitted classifier and its
        ``Bound``, or the largest gap in a class and the bound on that gap.
    delta
        The failure probability that the bound claims not to exceed.
    repeats
        The number of independent samples.
    rng
        A seed or a generator.

    Returns
    -------
    FailureRate
        The ``rate`` of failure, whether it is ``consistent`` with ``delta``, and each ``slack``.

    Examples
    --------
    >>> from labsupport.bounds import finite_class_bound
    >>> def best_of_100_coins(rng):  # certified as if it were the only one
    ...     error = rng.binomial(50, 0.5, size=100).min() / 50
    ...     return 0.5, finite_class_bound(error, size=1, n=50, delta=0.05)
    >>> failure_rate(best_of_100_coins, 0.05, rng=0).consistent
    False
    """
    if not callable(trial):
        raise TypeError(f"trial must be a function of a random generator, not {trial!r}")
    delta, repeats = _checks.confidence(delta), _checks.count(repeats, "repeats")
    generator = _checks.generator(rng)
    truths, bounds = np.empty(repeats), np.empty(repeats)
    for i in range(repeats):
        outcome = trial(generator)
        try:
            truth, bound = outcome
        except (TypeError, ValueError):
            raise TypeError(f"trial must return a pair (truth, bound), not {outcome!r}") from None
        total = bound.total if isinstance(bound, Bound) else bound
        truths[i] = _checks.number(truth, "the truth that trial returned")
        bounds[i] = _checks.number(total, "the bound that trial returned")
    return FailureRate(truths, bounds, delta)
