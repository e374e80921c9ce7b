"""Chapter 23: fast rates."""

from fractions import Fraction
from itertools import product
from math import log, sqrt

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


@question
def excess_loss_in_three_regions(rng):
    shares = rng.sample([0.2, 0.3, 0.5], 3)
    eta = [rng.choice([0.05, 0.1, 0.2]), rng.choice([0.6, 0.7, 0.9]), rng.choice([0.15, 0.25, 0.3])]
    costs = [abs(2 * e - 1) for e in eta]
    D, r = shares[0] + shares[1], shares[0] * costs[0] + shares[1] * costs[1]
    answer = D - r**2

    def check(sim):
        h, chances, values = (1, -1, -1), [], []
        for x, y in product(range(3), (1, -1)):
            bayes = 1 if eta[x] >= 0.5 else -1
            chances.append(shares[x] * (eta[x] if y == 1 else 1 - eta[x]))
            values.append(int(h[x] != y) - int(bayes != y))
        return np.cov(values, aweights=chances, ddof=0).item()

    return Calculation(
        text=r"""
        An input falls in one of three regions. The table gives their probabilities, the probability
        $\eta$ of the label $+1$ throughout each, and the answers of a classifier $h$.

        | Region | Probability | $\eta$ | $h$ |
        |---|---|---|---|
        | A | <<shares[0]>> | <<eta[0]>> | $+1$ |
        | B | <<shares[1]>> | <<eta[1]>> | $-1$ |
        | C | <<shares[2]>> | <<eta[2]>> | $-1$ |

        The excess loss of $h$ is its 0-1 loss minus that of the Bayes classifier, on the same
        random example. Find its variance.
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        The Bayes classifier says $-1, +1, -1$, so $h$ disagrees with it on A and B. There the
        excess loss is $\pm 1$, and elsewhere 0, so its mean square is <<D>>. A disagreement costs
        $|2\eta - 1|$ on average, so the mean is
        $<<shares[0]>> \times <<costs[0]>> + <<shares[1]>> \times <<costs[1]>> = <<r>>$. The
        variance is $<<D>> - <<r>>^2 = <<answer:.3f>>$.
        """,
        wrong=[
            (D, "This is the mean square. Subtract the square of the mean."),
            (r * (1 - r), "The excess loss is not an indicator: it can also be $-1$."),
            (r, "This is the mean, the excess risk."),
        ],
        check=check,
        values=locals(),
    )


@question
def most_noise_for_a_fast_guarantee(rng):
    M, n = rng.choice([200, 500, 2000, 10_000]), rng.choice([4000, 5000, 8000, 10_000])
    eps, delta = rng.choice([0.01, 0.015, 0.02]), rng.choice([0.01, 0.05])
    factor = n * eps / log(M / delta)
    rng.require(4 < factor < 11)
    mu = 2 / (factor - 4 / 3)
    answer = (1 - mu) / 2

    def check(sim):
        # Bernstein's inequality for a rival of excess risk eps, and the union bound.
        q = np.linspace(0, 0.499, 20_000)
        mean_square = eps / ((1 - q) - q)
        failure = M * np.exp(-n * eps**2 / (2 * mean_square + 2 * 2 * eps / 3))
        return q[failure <= delta].max()

    return Calculation(
        text=r"""
        A fixed class of $M = <<M:,>>$ classifiers contains the true rule, and each label is flipped
        independently with probability $q < 1/2$. With noise margin $\mu$, and with probability at
        least $1 - \delta$, ERM's excess risk is at most

        $$
        \Big(\frac2\mu + \frac43\Big) \frac{\ln(M/\delta)}{n}.
        $$

        You have $n = <<n:,>>$ examples, and take $\delta = <<delta>>$. What is the largest $q$ for
        which this guarantees an excess risk of at most <<eps>>?
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        Since $\ln(M/\delta) = <<log(M / delta):.3f>>$, the bracket may be at most
        $<<n:,>> \times <<eps>> / <<log(M / delta):.3f>> = <<factor:.3f>>$. So
        $\mu \ge 2/(<<factor:.3f>> - 4/3) = <<mu:.4f>>$. The margin is $1 - 2q$, which gives
        $q \le <<answer:.3f>>$.
        """,
        wrong=[
            (mu, "This is the least margin. Convert it to a flip probability."),
            (1 - mu, "The margin is $1 - 2q$, and not $1 - q$."),
            ((1 - 2 / factor) / 2, "The term $4/3$ has been left out."),
        ],
        check=check,
        values={**locals(), "log": log},
    )


@question
def where_localization_ends(rng):
    a, b, n = rng.integer(2, 6), rng.choice([3, 5, 7, 10]), rng.choice([200, 400, 500, 1000])
    root = (a + sqrt(a * a + 4 * b)) / 2
    answer = root**2 / n

    def check(sim):
        r = 1
        for _ in range(100):
            r = a * sqrt(r / n) + b / n
        return r

    return Calculation(
        text=r"""
        A class contains the Bayes classifier. On your sample of $n = <<n:,>>$ points, for every
        $r > 0$, each member of excess risk at most $r$ has

        $$
        \text{excess risk} - \text{excess training error}
        \le <<a>> \sqrt{\frac rn} + \frac{<<b>>}{n}.
        $$

        Both excesses are over the Bayes classifier. What is the least upper bound on the excess
        risk of ERM that follows?
        """,
        answer=answer,
        decimals=4,
        solution=r"""
        ERM's excess training error is at most 0. Take $r$ to be its own excess risk, if that is
        positive. Then $r \le <<a>>\sqrt{r/n} + <<b>>/n$. With $z = \sqrt{nr}$ this says
        $z^2 \le <<a>>z + <<b>>$, so $z \le (<<a>> + \sqrt{<<a * a + 4 * b>>})/2 = <<root:.4f>>$.
        Hence $r \le z^2/n \le <<answer:.4f>>$, the fixed point. Feeding the bound back into
        itself, from $r = 1$, leads to the same value.
        """,
        wrong=[
            (a / sqrt(n) + b / n, "This is the bound at $r = 1$. Use it as the next radius."),
            ((a * a + b) / n, "The fixed point of a sum is not the sum of the fixed points."),
            (root / n, r"The quadratic gives $\sqrt{nr}$, which must be squared."),
        ],
        check=check,
        values=locals(),
    )


@question
def which_fast_assumption_fails(rng):
    low, high = rng.choice([0.1, 0.2, 0.35, 0.45]), rng.choice([0.55, 0.7, 0.8, 0.9])
    jumps, returns = rng.choice([True, False]), rng.choice([True, False])
    last = rng.choice([0.15, 0.3, 0.4] if returns else [0.6, 0.75, 0.95])
    middle = f"equals {high}" if jumps else f"rises linearly from {low} to {high}"
    answer = [["margin", "neither"], ["both", "bayes"]][jumps][returns]
    working = (
        "The probability jumps over 1/2, so the margin is positive. "
        if jumps
        else "The probability passes through 1/2, so the margin is 0. "
    ) + (
        "The Bayes classifier is positive on an inner interval, which no threshold is."
        if returns
        else "The Bayes classifier changes once, from negative to positive, so it is a threshold."
    )

    def check(sim):
        x = (np.arange(3000) + 0.5) / 1000
        inner = np.full(3000, high) if jumps else np.interp(x, [1, 2], [low, high])
        eta = np.select([x < 1, x < 2], [low, inner], last)
        margin = np.abs(2 * eta - 1).min() > 0.01
        risks = np.r_[0, np.cumsum(eta)] + np.r_[np.cumsum(1 - eta[::-1])[::-1], 0]
        inside = np.isclose(risks.min(), np.minimum(eta, 1 - eta).sum())
        return {
            "both": margin and inside,
            "margin": inside and not margin,
            "bayes": margin and not inside,
            "neither": not (margin or inside),
        }

    return Concept(
        text=r"""
        The input is uniform on $[0, 3]$. The probability of the label $+1$ equals <<low>> on
        $[0, 1)$, <<middle>> on $[1, 2)$, and equals <<last>> on $[2, 3]$. You run ERM over the
        thresholds, which say $+1$ where $x \ge t$. The fast rate for a VC class assumes a positive
        noise margin, and that the class contains the Bayes classifier. Which of the two hold?
        """,
        choices={
            "both": ("Both hold.", "<<working>>"),
            "margin": ("Only the assumption on the class holds.", "<<working>>"),
            "bayes": ("Only the assumption on the margin holds.", "<<working>>"),
            "neither": ("Neither holds.", "<<working>>"),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def margin_that_shrinks_as_a_power(rng):
    a = Fraction(*rng.choice([(1, 5), (1, 4), (1, 3), (2, 5), (3, 5), (2, 3), (3, 4), (4, 5)]))
    powers = {"fast": 1 - a, "cheap": a, "slow": Fraction(1, 2), "full": Fraction(1)}
    shown = {name: f"$n^{{-{power}}}$" for name, power in powers.items()}
    working = f"The largest of the exponents {1 - a}, {a} and 1/2 is {max(a, 1 - a)}."

    def check(sim):
        n = np.array([1e60, 1e80])
        mu = n ** -float(a)
        fast, slow = (2 / mu + 4 / 3) * log(2000) / n, np.sqrt(2 * log(4000) / n)
        best = np.min([fast, slow, mu], axis=0)
        slope = np.diff(np.log(best))[0] / np.diff(np.log(n))[0]
        return {name: abs(slope + power) < 0.01 for name, power in powers.items()}

    return Concept(
        text=r"""
        A fixed finite class contains the true rule. For each sample size $n$, the labels are
        flipped independently with probability $(1 - \mu)/2$, where
        $\mu = n^{-<<a.numerator>>/<<a.denominator>>}$. Consider three bounds on ERM's excess risk:
        the slow bound from Hoeffding's inequality, the fast bound from Bernstein's, and the largest
        excess risk that any classifier can have. At a fixed confidence, what is the order of the
        smallest of the three, as $n$ grows?
        """,
        choices={
            "fast": ("<<shown['fast']>>", r"This is the fast bound, $1/(\mu n)$. <<working>>"),
            "cheap": (
                "<<shown['cheap']>>",
                r"No classifier has an excess risk above $\mu$. <<working>>",
            ),
            "slow": ("<<shown['slow']>>", "This is the slow bound. <<working>>"),
            "full": ("<<shown['full']>>", "The fast bound has this order only at a fixed margin."),
        },
        answer="fast" if a < Fraction(1, 2) else "cheap",
        check=check,
        values=locals(),
    )


@question
def fast_rate_in_the_mean(rng):
    M, c = rng.choice([20, 50, 100, 400]), rng.choice([4, 6, 8, 12])

    def check(sim):
        n = int(sim.integers(50, 5000))
        levels, step = np.linspace(0, 40 * c / n, 8000, retstep=True)
        heaviest_tail = np.minimum(1, M * np.exp(-n * (levels + step / 2) / c))
        return np.isclose(heaviest_tail.sum() * step, c * (1 + log(M)) / n, rtol=1e-4)

    return Proof(
        text=r"""
        A fixed class of <<M>> classifiers contains the Bayes classifier $h^*$. On $n$ examples,
        each member of excess risk $r > 0$ makes no more training errors than $h^*$ with
        probability at most $e^{-nr/<<c>>}$. Prove that, however ties are broken, ERM's mean excess
        risk is at most

        $$
        \frac{<<c>>\,(1 + \ln <<M>>)}{n}.
        $$

        You may use that $\mathbb E Z = \int_0^\infty \mathbb P(Z > t)\, dt$ for $Z \ge 0$.
        """,
        solution=r"""
        Let $Z \ge 0$ be ERM's excess risk. Since $h^*$ is a candidate, $Z > t$ requires some member
        of excess risk above $t$ to make no more training errors than $h^*$. Which members these are
        does not depend on the sample, so the union bound gives
        $\mathbb P(Z > t) \le <<M>>\, e^{-nt/<<c>>}$.

        This equals 1 at $t_0 = <<c>> \ln(<<M>>)/n$. Below $t_0$, bound the probability by 1:

        $$
        \mathbb E Z \le t_0 + \int_{t_0}^\infty <<M>>\, e^{-nt/<<c>>}\, dt = t_0 + \frac{<<c>>}{n}.
        $$
        """,
        points=5,
        scheme=[
            (1, "Uses that $h^*$ is in the class, so that ERM's choice ties with it or beats it."),
            (1, "Takes the union bound over the members of excess risk above $t$."),
            (2, "Splits the integral where the bound is 1. Unsplit, it gives a factor of <<M>>."),
            (1, "Evaluates the two parts."),
        ],
        check=check,
        values=locals(),
    )
