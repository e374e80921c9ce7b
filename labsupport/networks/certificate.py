"""PAC-Bayes certificates: upper bounds on the risk of a network with Gaussian weights.

Choose a prior without looking at the sample (`GaussianNetwork.random`, or a network fitted
to other data), train a posterior with `fit_posterior`, and bound its risk with `certify`.
A prior that was chosen with the sample in view must be paid for by its length: see ``bits``
in `certify`. None of this needs PyTorch.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from labsupport import _checks
from labsupport._checks import Seed
from labsupport.networks._gaussian import (
    GaussianNetwork,
    check_network,
    labelled_sample,
    same_architecture,
)
from labsupport.networks._posterior import fit_posterior
from labsupport.results import Bound, Estimate

__all__ = ["Certificate", "GaussianNetwork", "certify", "fit_posterior", "kl_inverse"]

#: What a layer of the prior's widths may be multiplied by: 512 factors from 1/256 to 250.
FACTORS = 2.0 ** (np.arange(-256, 256) / 32)


def _kl(a: float, r: float) -> float:
    """kl(a ‖ r) for a < r < 1, through r − a, so that a tiny divergence keeps its digits."""
    gap = r - a
    rise = math.log1p(gap / a) if gap < a else math.log(r) - math.log(a or r)
    return (1 - a) * math.log1p(gap / (1 - r)) - a * rise


def kl_inverse(error: float, budget: float) -> float:
    """The largest risk r with kl(error ‖ r) ≤ budget.

    Here kl(a ‖ r) = a ln(a/r) + (1 − a) ln((1 − a)/(1 − r)) is the divergence between two
    coins. It increases in r on [a, 1], so bisection finds r; the upper end of the last
    bracket is returned.

    >>> round(kl_inverse(0.0, 0.1), 4)  # 1 - exp(-0.1)
    0.0952
    """
    error = _checks.number(error, "error", 0, 1)
    budget = _checks.number(budget, "budget", 0)
    low, high = error, 1.0 if budget else error
    budget += min(1e-15, 1e-9 * budget)  # so that rounding errs on the safe side
    while low < (middle := (low + high) / 2) < high:
        if _kl(error, middle) <= budget:
            low = middle
        else:
            high = middle
    return high


@dataclass(frozen=True)
class Certificate(Bound):
    """A PAC-Bayes bound, with the quantities that it was computed from.

    Attributes
    ----------
    name, terms, delta, total
        As in any `Bound`. The terms are the estimated training error, what its Monte Carlo
        error adds, and what the PAC-Bayes theorem adds to that.
    error
        The posterior's training error.
    divergence
        KL(posterior ‖ prior) in nats, with the prior's widths as tuned, if they were.
    tuning
        What the choice of the prior and the ``candidates`` cost, in nats.
    n
        The number of examples.
    """

    error: Estimate
    divergence: float
    tuning: float
    n: int

    __repr__ = Bound.__repr__


def _nearest_prior(posterior: GaussianNetwork, prior: GaussianNetwork) -> GaussianNetwork:
    """The prior, with each layer's widths multiplied by the factor that minimizes the KL."""
    widths = []
    for mean, width, centre, unit in zip(
        posterior.means, posterior.widths, prior.means, prior.widths, strict=True
    ):
        spread = np.mean(((mean - centre) ** 2 + width**2) / unit**2)
        widths.append(unit * FACTORS[np.argmin(spread / (2 * FACTORS**2) + np.log(FACTORS))])
    return GaussianNetwork(prior.means, tuple(widths))


def certify(
    posterior: GaussianNetwork,
    prior: GaussianNetwork,
    X: ArrayLike,
    y: ArrayLike,
    *,
    delta: float = 0.05,
    candidates: int = 1,
    bits: float | None = None,
    draws: int = 50,
    rng: Seed = None,
) -> Certificate:
    """Bound the 0-1 risk of a network whose weights are drawn from ``posterior``.

    With probability at least ``1 - delta``, over the sample and the Monte Carlo draws, the
    risk averaged over the weights is at most ``.total``. Nothing is claimed for any one
    network, not even the posterior's mean.

    Parameters
    ----------
    posterior
        May depend on (X, y) in any way.
    prior
        Must not depend on (X, y), and nor may the architecture or the preprocessing of X,
        unless ``candidates`` or ``bits`` pays for them. This cannot be checked here. Without
        ``bits``, each layer's widths are multiplied by the best of 512 factors, and that
        choice is paid for.
    X, y
        At least 8 independent examples from one distribution: features of shape (n, p) and
        class numbers 0, 1, ….
    delta
        The probability with which the bound may fail.
    candidates
        Pays for your own tuning. If the prior (its architecture, seed, scaling of X and so
        on) comes from a list of this length drawn up without the sample, and you call
        `certify` at most this many times, then all the results hold together. A number
        named after tuning, however generous, is no such list: use ``bits``. A posterior
        chosen in the light of an earlier result needs fresh draws, so another ``rng``.
    bits
        Pays for a prior that was chosen with the sample in view. It is the length of a
        complete description (architecture, preprocessing, means, widths, seeds, and any
        training on other rows) in a code that owes nothing to the sample and in which no
        description begins another. A Python program of k ASCII characters takes 7(k + 1).
        (X, y) must be all the rows that it does not use, or that choice too must be paid for.
        The prior is then used exactly as given; 0 suits one fixed in advance. The Monte
        Carlo step still needs ``candidates``: count every call, reported or not.
    draws
        Networks drawn for each example, to estimate the training error.
    rng
        Seed or generator for those draws.

    Notes
    -----
    Each of two steps gets half of δ, shared equally among the candidates; write δ′ for a
    share. The estimated training error e is a mean of N = n × ``draws`` independent 0-1
    variables, so the exact one is at most e⁺ = kl⁻¹(e, ln(1/δ′) / N) (Hoeffding, 1963, whose
    inequality does not need them to be identically distributed). With L layers there are
    512^L priors, and the PAC-Bayes-kl theorem (Maurer, 2004) bounds the risk by

        kl⁻¹(e⁺, (KL + L ln 512 + ln(2√n / δ′)) / n).

    With ``bits``, each description gets the fraction 2^−bits of δ′. By Kraft's inequality these
    fractions add up to at most 1, and ``bits`` · ln 2 takes the place of L ln 512.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(500, 2))
    >>> y = X[:, 0] > 0
    >>> prior = GaussianNetwork.random([2, 2], rng=1)
    >>> posterior = GaussianNetwork(([[-5, 5], [0, 0], [0, 0]],), (np.full((3, 2), 0.1),))
    >>> certify(posterior, prior, X, y, rng=2).total < 0.15
    True
    """
    check_network(posterior, "posterior")
    same_architecture(posterior, prior, "prior")
    X, y = labelled_sample(posterior, X, y)
    delta = _checks.confidence(delta)
    candidates = _checks.count(candidates, "candidates")
    if bits is not None:
        bits = _checks.number(bits, "bits", 0)
    n = len(X)
    if n < 8:
        raise ValueError(f"X has {n} rows, and the PAC-Bayes-kl theorem is stated for n ≥ 8")

    confidence = math.log(2) - math.log(delta)
    error = posterior.error(X, y, draws=draws, rng=rng)
    error_limit = kl_inverse(error.value, (confidence + math.log(candidates)) / (n * draws))

    if bits is None:
        prior, choice = _nearest_prior(posterior, prior), len(prior.means) * math.log(len(FACTORS))
    else:
        choice = bits * math.log(2)
    divergence = posterior.divergence(prior)
    tuning = choice + math.log(candidates)
    budget = (divergence + tuning + math.log(2 * math.sqrt(n)) + confidence) / n
    risk_limit = kl_inverse(error_limit, budget) if math.isfinite(budget) else 1.0

    terms = {
        "training error": error.value,
        "Monte Carlo": error_limit - error.value,
        "complexity": risk_limit - error_limit,
    }
    return Certificate("PAC-Bayes", terms, delta, error, divergence, tuning, n)
