"""Chapter 9: growing classes."""

from fractions import Fraction
from itertools import product
from math import ceil, exp, log

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


@question
def approximation_error_of_a_cut_off(rng):
    chances = rng.sample([0.1, 0.2, 0.3, 0.4], 4)
    eta = [rng.choice([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9]) for _ in range(4)]
    cells = list(zip(chances, eta, strict=True))
    risks = [
        sum(p * (1 - e if x >= t else e) for x, (p, e) in enumerate(cells, 1)) for t in range(1, 6)
    ]
    risks = [round(risk, 2) for risk in risks]
    bayes = sum(p * min(e, 1 - e) for p, e in cells)
    answer = min(risks) - bayes
    rng.require(answer > 0.03 and abs(answer - bayes) > 0.005)

    def check(sim):
        rules = np.array(list(product([0, 1], repeat=4)))
        every = np.abs(rules - eta) @ chances
        return every[(np.diff(rules) >= 0).all(axis=1)].min() - every.min()

    return Calculation(
        text=r"""
        An input takes four values. The table gives the probability of each, and the probability
        that its label is $+1$.

        | Input $x$ | 1 | 2 | 3 | 4 |
        |---|---|---|---|---|
        | Probability | <<chances[0]>> | <<chances[1]>> | <<chances[2]>> | <<chances[3]>> |
        | Chance of $+1$ | <<eta[0]>> | <<eta[1]>> | <<eta[2]>> | <<eta[3]>> |

        A class holds the classifiers that say $+1$ exactly when $x \ge t$, for all real $t$. Find
        its approximation error under the 0-1 loss.
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        Write $\eta$ for the chance of $+1$. Saying $+1$ errs with probability $1 - \eta$, and
        saying $-1$ with probability $\eta$. Weight these by the probabilities of the inputs. For
        $t = 1, \dots, 5$ the risks are $<<risks>>$, and the least is <<min(risks)>>. The Bayes
        classifier takes the smaller error at each input, and has risk <<bayes:.2f>>. The difference
        is <<answer:.3f>>.
        """,
        wrong=[
            (min(risks), "This is the least risk in the class. Subtract the Bayes risk."),
            (bayes, "This is the Bayes risk, which no class can remove."),
        ],
        check=check,
        values=locals(),
    )


@question
def no_miss_from_here_on(rng):
    eps, delta = rng.choice([0.05, 0.08, 0.1, 0.12, 0.15]), rng.choice([0.01, 0.02, 0.05, 0.1])
    rate = 2 * eps**2
    needed = log(2 / (delta * (1 - exp(-rate)))) / rate
    rng.require(0.15 < needed % 1 < 0.85)  # so that rounded working gives the same integer

    def check(sim):
        each = 2 * np.exp(-2 * np.arange(12_000) * eps**2)
        return np.argmax(each[::-1].cumsum()[::-1] <= delta)

    return Calculation(
        text=r"""
        A fixed classifier is tested on an endless stream of independent examples. It has a *miss*
        at $n$ if its error rate on the first $n$ differs from its risk by more than <<eps>>. By
        Hoeffding's inequality, this has probability at most $2e^{-<<rate>>n}$. What is the least
        $N$ for which these limits and the union bound guarantee that, with probability at least
        <<1 - delta>>, there is no miss at any $n \ge N$? Do not round in your working.
        """,
        answer=ceil(needed),
        decimals=0,
        solution=r"""
        The limits form a geometric series. The chance of any miss from $N$ on is at most

        $$
        \sum_{n \ge N} 2e^{-<<rate>>n} = \frac{2e^{-<<rate>>N}}{1 - e^{-<<rate>>}}.
        $$

        Set this to at most <<delta>>, and take logarithms: $N \ge <<needed:.2f>>$. Round up.
        """,
        wrong=[
            (ceil(log(2 / delta) / rate), "This covers the one size $N$, and none after it."),
            (ceil(needed - log(2) / rate), "This drops the factor 2 in each limit."),
            (ceil(needed) - 1, "The sum starts at $N$ itself, and $N$ must be rounded up."),
        ],
        check=check,
        values=locals(),
    )


@question
def schedule_for_deepening_classes(rng):
    base = rng.choice([2, 4, 8])
    c = rng.choice([Fraction(1, 4), Fraction(2, 5), Fraction(3, 4), Fraction(3, 2)])
    power = c * int(log(base, 2) + 0.5)
    working = rf"The dimension is within a constant factor of $n^{{{power}}}$."

    def check(sim):
        degrees = {bits: int(c * bits) for bits in (100, 1000)}  # n has this many bits
        early, late = (log(base**j * bits) - log(2**bits) for bits, j in degrees.items())
        grows, slowly = degrees[1000] > degrees[100], late < min(early, -10)
        return {
            "both": grows and slowly,
            "fast": grows and not slowly,
            "slow": slowly and not grows,
        }

    return Concept(
        text=r"""
        Nested classes $\mathcal H_j$ have VC dimension $<<base>>^j$, and their least risks tend to
        the Bayes risk. With $n$ examples, you run ERM in the class
        $j_n = \lfloor <<c>> \log_2 n \rfloor$. Does the consistency theorem for growing classes,
        which rests on the VC bound, cover this method?
        """,
        choices={
            "both": (
                "Yes: both errors are sure to tend to 0.",
                r"""That needs $j_n \to \infty$, and a dimension $d$ with $d \ln n / n \to 0$.
                <<working>>""",
            ),
            "fast": (
                "No: it does not control the estimation error.",
                """What must grow more slowly than $n$ is the dimension, and not the index of the
                class. <<working>>""",
            ),
            "slow": (
                "No: it does not control the approximation error.",
                "Any schedule that tends to infinity removes that error, however slowly.",
            ),
        },
        answer="both" if power < 1 else "fast",
        check=check,
        values=locals(),
    )


@question
def an_occasional_crash(rng):
    a, c = rng.choice([Fraction(1, 2), Fraction(2, 3), Fraction(3, 2), 2]), rng.choice([2, 3, 4])
    power = str(a)

    def check(sim):
        crash = c / np.arange(500, 50_000) ** float(a)
        rare, stops = crash[-1] < crash[0] / 5, np.exp(np.log1p(-crash).sum()) > 0.5
        return {
            "strong": rare and stops,
            "weak": rare and not stops,
            "neither": not rare,
            "reverse": stops and not rare,
        }

    return Concept(
        text=r"""
        A learner is refitted at every sample size $n \ge 100$, and its risk tends almost surely to
        the Bayes risk, 0.1. But at size $n$ the program crashes with probability
        $<<c>>/n^{<<power>>}$, independently of everything else, and then returns a classifier of
        risk 0.5. Which describes the risk of what the program returns?
        """,
        choices={
            "strong": (
                "It tends to 0.1 both in probability and almost surely.",
                """This needs the crashes to stop. By the Borel–Cantelli lemma they do if their
                probabilities have a finite sum, which is when the exponent is above 1.""",
            ),
            "weak": (
                "It tends to 0.1 in probability, but not almost surely.",
                """This is the case when the exponent is positive and at most 1. Crashes become
                rare, but never stop, being independent with chances that have no finite sum.""",
            ),
            "neither": (
                "It tends to 0.1 neither in probability nor almost surely.",
                "The chance of a crash tends to 0, which is enough for convergence in probability.",
            ),
            "reverse": (
                "It tends to 0.1 almost surely, but not in probability.",
                "Almost-sure convergence always implies convergence in probability.",
            ),
        },
        answer="strong" if a > 1 else "weak",
        check=check,
        values=locals(),
    )


@question
def longer_programs_stay_honest(rng):
    bits, root = rng.choice([8, 16, 32]), rng.choice([2, 3, 4])

    def check(sim):
        n, eps = np.geomspace(1e12, 1e18, 50), sim.uniform(0.01, 0.5)
        log_limit = (1 + bits * np.floor(n ** (1 / root))) * log(2) - 2 * n * eps**2
        return bool((log_limit < -2 * np.log(n)).all())

    return Proof(
        text=r"""
        The fixed class $\mathcal H_j$ holds at most $2^{<<bits>>j}$ classifiers. On the first $n$
        examples of an independent stream, let $G_n$ be the largest difference, in either direction,
        between 0-1 risk and training error in the class $j_n = \lfloor n^{1/<<root>>} \rfloor$.
        Prove that $G_n \to 0$ almost surely.

        You may use the Borel–Cantelli lemma, and that one fixed classifier has a difference above
        $\varepsilon$ with probability at most $2e^{-2n\varepsilon^2}$.
        """,
        solution=r"""
        Fix $\varepsilon > 0$. By the union bound,

        $$
        \mathbb P(G_n > \varepsilon)
        \le 2 \exp\big(<<bits>>\, n^{1/<<root>>} \ln 2 - 2n\varepsilon^2\big).
        $$

        The positive term in the exponent is of smaller order than $n$. So for all large $n$ the
        right side is at most $2e^{-n\varepsilon^2}$, and the probabilities have a finite sum. By
        the lemma, which needs no independence, almost surely $G_n > \varepsilon$ for only finitely
        many $n$.

        Apply this to $\varepsilon = 1, 1/2, 1/3, \dots$ in turn. Countably many events of
        probability 0 have a union of probability 0. Outside it, $G_n \to 0$.

        Another full answer gives the bound at size $n$ the failure probability $1/n^2$, and shows
        that the resulting $\varepsilon_n$ tends to 0.
        """,
        points=5,
        scheme=[
            (1, "Applies the union bound over the class used at size $n$."),
            (2, "Shows that the probabilities have a finite sum. Give 1 for a limit of 0 alone."),
            (1, "Applies the Borel–Cantelli lemma."),
            (1, r"Covers every $\varepsilon$ at once, by a sequence that tends to 0."),
        ],
        check=check,
        values=locals(),
    )


@question
def a_fixed_class_is_never_perfect(rng):
    d, q = rng.integer(3, 7), Fraction(1, rng.choice([4, 5, 10]))
    error = (1 - 2 * q) / (d + 1)

    def check(sim):
        # The largest class that does not shatter d + 1 points misses just one labeling.
        rules = sim.permutation(list(product([0, 1], repeat=d + 1)))
        eta = np.where(rules[0], float(1 - q), float(q))
        risks = np.abs(rules - eta).mean(axis=1)
        return np.isclose(risks.min(), float(q)) and risks[1:].min() >= q + error - 1e-12

    return Proof(
        text=r"""
        A class of binary classifiers on the real line has VC dimension <<d>>. Prove that there is a
        distribution with Bayes risk $<<q>>$, under the 0-1 loss, on which the approximation error
        of the class is at least $<<error>>$. What follows for ERM in this class as $n$ grows?
        """,
        solution=r"""
        Take any <<d + 1>> distinct points. They are not shattered, so the class misses some
        labeling of them. Let the input be uniform on these points, and let its label be the one in
        that labeling, flipped with probability $q = <<q>>$. Since $q < 1/2$, that labeling is the
        Bayes classifier, and its risk is $q$.

        Every member of the class differs from it at one point or more. At such a point the chance
        of a mistake rises from $q$ to $1 - q$, and the point has probability $1/<<d + 1>>$. So
        every member has an excess risk of at least $(1 - 2q)/<<d + 1>> = <<error>>$. That includes
        ERM's choice, at every $n$, so ERM in this class is not consistent for this distribution.
        """,
        points=5,
        scheme=[
            (1, "Finds a missing labeling of <<d + 1>> points."),
            (2, "Builds the distribution (1 point), and finds its Bayes risk (1)."),
            (1, "Bounds the excess risk of every member."),
            (1, "Concludes that no amount of data brings ERM to the Bayes risk."),
        ],
        check=check,
        values=locals(),
    )
