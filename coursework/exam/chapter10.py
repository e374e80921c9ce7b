"""Chapter 10: structural risk minimization."""

from math import ceil, exp, log, pi, sqrt

import numpy as np
from scipy.optimize import brentq

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


def deviance(residuals):
    """Minus twice the Gaussian log-likelihood, from the densities at the fitted variance."""
    variance = np.var(residuals)
    return -2 * np.log(np.exp(-(residuals**2) / (2 * variance)) / sqrt(2 * pi * variance)).sum()


@question
def mistakes_that_srm_allows(rng):
    n, small = rng.choice([4000, 5000, 8000, 10_000]), rng.integer(2, 4)
    large, mistakes = small + rng.integer(3, 7), n * rng.integer(30, 40) // 100
    unit = sqrt(8 * (1 + log(n)) / n)
    extra = (sqrt(large) - sqrt(small)) * unit
    limit = mistakes - n * extra
    rng.require(limit > 200 and 0.2 < limit % 1 < 0.8)

    def check(sim):
        def score(count, d):
            return count / n + np.sqrt(8 * d * np.log(np.e * n) / n)

        counts = np.arange(n + 1)
        return counts[score(counts, large) < score(mistakes, small)].max()

    return Calculation(
        text=r"""
        Structural risk minimization compares two nested classes, of VC dimensions <<small>> and
        <<large>>, on $n = <<n:,>>$ points. A class of dimension $d$ pays the penalty
        $\sqrt{8 d \ln(en)/n}$. The best member of the smaller class makes <<mistakes:,>> mistakes.
        What is the greatest number of mistakes that the best member of the larger class can make,
        and still be chosen? Keep six digits in your working.
        """,
        answer=ceil(limit) - 1,
        decimals=0,
        solution=r"""
        The penalty is $<<unit:.6f>> \sqrt d$, so the larger class pays
        $<<unit:.6f>> (\sqrt{<<large>>} - \sqrt{<<small>>}) = <<extra:.6f>>$ more. It must save
        more than this in error rate, which is <<n * extra:.2f>> mistakes. So it must make fewer
        than <<limit:.2f>>. Round down.
        """,
        wrong=[
            (ceil(limit), "Round down: with this many mistakes the smaller class wins."),
            (ceil(n * extra), "This is how many mistakes the larger class must save."),
            (
                int(mistakes - n * unit * sqrt(large - small)),
                "The difference of two roots is not the root of the difference.",
            ),
        ],
        check=check,
        values=locals(),
    )


@question
def promise_of_the_oracle_inequality(rng):
    n, step = rng.choice([20_000, 30_000, 50_000]), rng.choice([1, 2, 3])
    delta = rng.choice([0.01, 0.02, 0.05])
    least = [rng.choice([0.3, 0.35, 0.4]), rng.choice([0.15, 0.18, 0.2]), rng.choice([0.1, 0.14])]
    dims = [1 + step * j for j in range(3)]
    promises = [risk + sqrt(8 * d * (1 + log(n)) / n) for risk, d in zip(least, dims, strict=True)]
    total = exp(-1) / (1 - exp(-step))
    eps = sqrt(log((1 + total) / delta) / (2 * n))
    answer = min(promises) + 2 * eps

    def check(sim):
        d = 1 + step * np.arange(60)
        fitting = brentq(lambda e: np.exp(-np.r_[0, d] - 2 * n * e * e).sum() - delta, 0, 1)
        risks = np.r_[least, np.full(57, least[-1])]
        return np.min(risks + np.sqrt(8 * d * np.log(np.e * n) / n) + 2 * fitting)

    return Calculation(
        text=r"""
        Nested classes $\mathcal H_0, \mathcal H_1, \dots$ have the VC dimensions
        $d_j = <<dims>>, \dots$, which go on rising by <<step>>. Their least risks $R_j$ are
        <<least[0]>>, then <<least[1]>>, and then <<least[2]>> for all later classes. With
        $\Delta = \sum_j e^{-d_j}$, the risk of structural risk minimization is at most

        $$
        \min_j \left( R_j + \sqrt{8 d_j \ln(en)/n} \right) + 2\varepsilon,
        $$

        except with probability $(1 + \Delta) e^{-2n\varepsilon^2}$. What bound on the risk does
        this give at $n = <<n:,>>$, if that probability is to be <<delta>>?
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        The first three classes promise <<promises[0]:.4f>>, <<promises[1]:.4f>> and
        <<promises[2]:.4f>>. Later ones pay more for the same least risk. The geometric series is
        $\Delta = e^{-1}/(1 - e^{-<<step>>}) = <<total:.4f>>$, and so
        $\varepsilon = \sqrt{\ln((1 + \Delta)/<<delta>>)/(2n)} = <<eps:.4f>>$. The least promise
        plus $2\varepsilon$ is <<answer:.3f>>.
        """,
        wrong=[
            (min(promises), r"Add $2\varepsilon$ to the best promise."),
            (min(promises) + eps, r"The tolerance $\varepsilon$ is paid twice."),
        ],
        check=check,
        values=locals(),
    )


@question
def error_that_bic_demands(rng):
    n, more = rng.choice([40, 60, 80, 120]), rng.integer(2, 5)
    k, before = rng.integer(3, 6), rng.choice([2.5, 3.2, 4.8, 6.4])
    answer = before * n ** (-more / n)

    def check(sim):
        z = sim.normal(size=n)
        z = (z - z.mean()) / z.std()
        to_beat = deviance(sqrt(before) * z) + (k + 1) * log(n)
        return brentq(lambda e: deviance(sqrt(e) * z) + (k + more + 1) * log(n) - to_beat, 0.1, 9)

    return Calculation(
        text=r"""
        A linear regression with <<k>> coefficients has a mean squared training error of <<before>>
        on $n = <<n>>$ points. The noise is Gaussian, and its variance is fitted too, so that
        $-2\ln L$ is $n$ times the logarithm of that error, plus a constant. You add <<more>>
        features. Below what mean squared training error will BIC prefer the larger model?
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        BIC charges $\ln n$ for each parameter. The shared parameters and the constant cancel, so
        the new error $E$ must have $n \ln E + <<more>> \ln n < n \ln <<before>>$. That is
        $E < <<before>> \times <<n>>^{-<<more>>/<<n>>} = <<answer:.3f>>$.
        """,
        wrong=[
            (before * exp(-2 * more / n), "This is AIC's threshold, with a price of 2."),
            (before * n ** (-(k + more) / n), "The smaller model pays for its coefficients too."),
            (before - more * log(n) / n, "The penalty is added to the logarithm of the error."),
        ],
        check=check,
        values=locals(),
    )


@question
def verdicts_of_aic_and_bic(rng):
    n, k, more = rng.choice([150, 400, 1000]), rng.integer(2, 5), rng.integer(2, 4)
    low = -round(n * rng.choice([0.5, 0.55, 0.6]))
    gain = rng.integer(1, 4 * more)
    rng.require(gain != more and abs(2 * gain - more * log(n)) > 0.5)
    answer = "neither" if gain < more else "aic" if 2 * gain < more * log(n) else "both"
    working = (
        rf"Here $-2\ln L$ falls by {2 * gain}. AIC charges {2 * more} for the extra parameters, "
        f"and BIC {more * log(n):.1f}."
    )

    def check(sim):
        loss, size = -np.array([low, low + gain]) / n, np.array([k, k + more])
        picks = np.argmin(loss + size / n), np.argmin(loss + size * np.log(n) / (2 * n))
        names = {"neither": (0, 0), "aic": (1, 0), "bic": (0, 1), "both": (1, 1)}
        return {name: picks == pair for name, pair in names.items()}

    return Concept(
        text=r"""
        Two logistic regressions are fitted to <<n>> examples by maximum likelihood. One has <<k>>
        parameters and $\ln L = <<low>>$. The other contains it, and has <<k + more>> parameters
        and $\ln L = <<low + gain>>$. Which of AIC and BIC prefer the larger model?
        """,
        choices={
            "both": ("Both of them.", "<<working>>"),
            "aic": ("Only AIC.", "<<working>>"),
            "bic": ("Only BIC.", r"From $n = 8$ on, BIC charges more for a parameter than AIC."),
            "neither": ("Neither of them.", "<<working>>"),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def shares_for_endless_classes(rng):
    slow, ratio = rng.choice([3, 4, 5]), rng.choice([3, 4, 5])
    equal, answer = rng.choice([100, 1000]), rng.choice(["geometric", "product"])
    top = ratio - 1 if answer == "geometric" else ratio
    pairs = 1 if answer == "product" else 2

    def check(sim):
        j = np.arange(1.0, 5001)
        shares = {
            "equal": np.full(len(j), 1 / equal),
            "harmonic": 1 / (slow * j),
            "geometric": top / ratio ** j[:60],
            "product": 2 * pairs / ((j + 1) * (j + 2)),
        }
        return {name: share.sum() <= 1 + 1e-12 for name, share in shares.items()}

    return Concept(
        text=r"""
        Each of the classes $j = 1, 2, 3, \dots$ has a bound that fails with probability at most
        $\delta_j$. All are applied to one sample. Which choice of $\delta_j$ guarantees that they
        hold together with probability at least $1 - \delta$?
        """,
        choices={
            "equal": (r"$\delta/<<equal>>$", "Infinitely many equal shares have no finite sum."),
            "harmonic": (
                r"$\delta/(<<slow>>j)$",
                "These shares tend to zero, but their sum is infinite.",
            ),
            "geometric": (
                r"$<<top>>\delta/<<ratio>>^j$",
                r"""The union bound needs a sum of at most $\delta$. This geometric series adds up
                to <<top / (ratio - 1):.2f>> times $\delta$.""",
            ),
            "product": (
                r"$<<2 * pairs>>\delta/((j + 1)(j + 2))$",
                r"""The union bound needs a sum of at most $\delta$. The terms
                $1/(j + 1) - 1/(j + 2)$ add up to $1/2$, so these add up to <<pairs>> times
                $\delta$.""",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def srm_with_an_inexact_search(rng):
    a, slack = rng.choice([3, 4, 5]), rng.choice([0.01, 0.02, 0.05])
    worst = (a + 1) / 10 + slack

    def check(sim):
        risk, p = sim.uniform(0.2, 0.5, (500, 5)), sim.uniform(0, 0.1, (500, 5))
        score = risk + p * sim.choice([-1, 1], p.shape) + a * p
        allowed = score <= score.min(axis=1, keepdims=True) + slack
        promise = (risk + (a + 1) * p).min(axis=1, keepdims=True) + slack
        risks, errors, penalties = np.array([[0, worst], [0.1, worst], [0.1, 0]])  # the example
        return (
            np.all((risk <= promise + 1e-12)[allowed])
            and np.all(np.abs(risks - errors) <= penalties)
            and np.isclose(np.diff(errors + a * penalties)[0], slack)
        )

    return Proof(
        text=r"""
        Each classifier $h$ in a set $\mathcal H$ has a penalty $p(h) \ge 0$. On the sample $S$,
        every one of them has $\lvert R(h) - \hat R_S(h) \rvert \le p(h)$. A search returns
        $\hat h$, whose score $\hat R_S + <<a>>p$ is within <<slack>> of the least score in
        $\mathcal H$. Prove that, for every $h$ in $\mathcal H$,

        $$
        R(\hat h) \le R(h) + <<a + 1>>\, p(h) + <<slack>>.
        $$

        Then show that these assumptions allow equality with $p(h) > 0$: give the risks, training
        errors and penalties of a set of two classifiers, $h$ and $\hat h$.
        """,
        solution=r"""
        The assumption on the gaps gives $R(\hat h) \le \hat R_S(\hat h) + p(\hat h)$, which is at
        most the score, as $p \ge 0$. Use the search, and then bound the gap of $h$ in the other
        direction:

        $$
        \begin{aligned}
        R(\hat h) &\le \hat R_S(\hat h) + <<a>>\, p(\hat h) \\
        &\le \hat R_S(h) + <<a>>\, p(h) + <<slack>> \\
        &\le R(h) + <<a + 1>>\, p(h) + <<slack>>.
        \end{aligned}
        $$

        For equality, every step must be exact. Let $h$ have risk 0, training error 0.1 and penalty
        0.1, so that its score is <<(a + 1) / 10>>. Let $\hat h$ have penalty 0, and risk and
        training error <<worst>>. Both gaps are allowed, the search may return $\hat h$, and both
        sides are <<worst>>.
        """,
        points=5,
        scheme=[
            (1, r"Bounds the risk of $\hat h$ by its score."),
            (1, "Compares the two scores, with the slack of the search."),
            (1, "Bounds the training error of $h$ by its risk plus its penalty."),
            (2, "An example with equality (1), checked against the gaps and the search (1)."),
        ],
        check=check,
        values=locals(),
    )
