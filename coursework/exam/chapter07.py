"""Chapter 7: Rademacher complexity."""

from fractions import Fraction
from itertools import product
from math import ceil, comb, log, sqrt

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question
from labsupport.bounds import massart_bound

FORMAT = 1


def all_signs(n):
    return np.array(list(product([-1, 1], repeat=n)))


def complexity(vectors):
    """The definition, by a visit to every sign vector."""
    n = len(vectors[0])
    return (all_signs(n) @ np.transpose(vectors)).max(axis=1).mean() / n


@question
def three_scores_on_three_points(rng):
    table = np.array([[rng.integer(-2, 3) for _ in range(3)] for _ in range(3)])
    rng.require(len(np.unique(table, axis=0)) == 3)
    sums = np.array([[1, 1, 1], [1, 1, -1], [1, -1, 1], [1, -1, -1]]) @ table.T
    ranges = np.ptp(sums, axis=1)
    answer = ranges.sum() / 24
    with_absolute_value = np.abs(sums).max(axis=1).mean() / 3
    rng.require(with_absolute_value > answer + 0.01)

    def check(sim):
        return complexity(table)

    return Calculation(
        text=r"""
        A class holds three real functions, with these values on a sample of three points.

        | Function | At $z_1$ | At $z_2$ | At $z_3$ |
        |---|---|---|---|
        | $u_1$ | $<<table[0, 0]>>$ | $<<table[0, 1]>>$ | $<<table[0, 2]>>$ |
        | $u_2$ | $<<table[1, 0]>>$ | $<<table[1, 1]>>$ | $<<table[1, 2]>>$ |
        | $u_3$ | $<<table[2, 0]>>$ | $<<table[2, 1]>>$ | $<<table[2, 2]>>$ |

        Find its empirical Rademacher complexity on this sample,
        $\mathbb E_\sigma \max_u \frac1n \sum_i \sigma_i u(z_i)$.
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        Reversing a throw negates every sum. So the best sums of a throw and of its opposite add up
        to the largest sum minus the smallest, and four throws are enough.

        | Throw | The three sums | Largest minus smallest |
        |---|---|---|
        | $+, +, +$ | $<<sums[0]>>$ | <<ranges[0]>> |
        | $+, +, -$ | $<<sums[1]>>$ | <<ranges[1]>> |
        | $+, -, +$ | $<<sums[2]>>$ | <<ranges[2]>> |
        | $+, -, -$ | $<<sums[3]>>$ | <<ranges[3]>> |

        The eight best sums add up to <<ranges.sum()>>. Divide by the 8 throws and by $n = 3$, to
        get <<answer:.3f>>.
        """,
        wrong=[
            (0, "This is the largest of the means. The function is chosen after the throw."),
            (with_absolute_value, "The definition has no absolute value."),
            (3 * answer, "Each sum must be divided by $n$."),
        ],
        check=check,
        values=locals(),
    )


@question
def points_for_a_grid(rng):
    features, cuts = rng.choice([12, 20, 30, 50, 80]), rng.choice([9, 15, 19, 31])
    target = rng.choice([0.1, 0.15, 0.2, 0.25])
    M = 2 * features * cuts
    needed = 2 * log(M) / target**2
    rng.require(0.1 < needed % 1 < 0.9)  # so that a rounded logarithm gives the same integer

    def check(sim):
        rules = len(list(product(range(features), range(cuts), "<>")))
        n = 1
        for step in (256, 16, 1):
            while massart_bound(rules, n + step) > target:
                n += step
        return n + 1

    return Calculation(
        text=r"""
        A rule picks one of <<features>> features and one of <<cuts>> cut points, all fixed before
        the data are seen. It says $+1$ on one side of the cut and $-1$ on the other, and either
        side may be the positive one. What is the least $n$ for which Massart's lemma, applied to
        the number of rules, guarantees an empirical Rademacher complexity of at most <<target>> on
        every sample of $n$ points?
        """,
        answer=ceil(needed),
        decimals=0,
        solution=r"""
        There are $M = 2 \times <<features>> \times <<cuts>> = <<M:,>>$ rules, and so at most that
        many labelings, each of length $\sqrt n$. The lemma gives $\sqrt{2 \ln(M)/n}$. This is at
        most <<target>> when $n \ge 2 \ln(<<M:,>>)/<<target>>^2 = <<needed:.2f>>$. Round up.
        """,
        wrong=[
            (ceil(2 * log(M / 2) / target**2), "Each cut gives two rules, one facing each way."),
            (ceil(2 * log(M) / target), "The bound is a square root, so square the target."),
            (ceil(needed) - 1, "Round up: at this $n$ the bound is still above the target."),
        ],
        check=check,
        values=locals(),
    )


@question
def rescaled_scores(rng):
    before = rng.choice([0.12, 0.16, 0.18, 0.24])
    a, b = rng.choice([2, 3, 4]), rng.choice([0.1, 0.2, 0.3])
    claims = {"scaled": a * before, "shifted": a * before + b, "negated": -a * before}
    claims["same"] = before

    def check(sim):
        scores = sim.normal(size=(4, 6))
        scores *= before / complexity(scores)
        after = complexity(b - a * scores)
        return {name: np.isclose(after, claim) for name, claim in claims.items()}

    return Concept(
        text=r"""
        A class $\mathcal F$ of real functions has empirical Rademacher complexity <<before>> on a
        sample. Every $u \in \mathcal F$ is replaced by $<<b>> - <<a>>u$. What is the complexity
        of the new class on the same sample?
        """,
        choices={
            "scaled": (
                "<<claims['scaled']:.2f>>",
                r"""The constant adds a term of mean zero that is the same for every member. The
                minus sign changes nothing, as $-\sigma$ has the law of $\sigma$. The factor <<a>>
                comes out of the supremum.""",
            ),
            "shifted": (
                "<<claims['shifted']:.2f>>",
                r"The constant contributes <<b>> times the average sign, whose mean is zero.",
            ),
            "negated": (
                "<<claims['negated']:.2f>>",
                "A negative factor cannot be taken out of a supremum. No complexity is negative.",
            ),
            "same": (
                "<<claims['same']:.2f>>",
                "There are as many functions as before, but the complexity also sees their size.",
            ),
        },
        answer="scaled",
        check=check,
        values=locals(),
    )


@question
def reported_fit_to_coin_flips(rng):
    M, n = rng.choice([50, 200, 1000, 5000]), rng.choice([50, 100, 200, 400])
    error = rng.choice([0.2, 0.25, 0.3, 0.35, 0.4, 0.45])
    reached, ceiling = 1 - 2 * error, sqrt(2 * log(M) / n)
    rng.require(not 0.7 * ceiling < reached < 1.15 * ceiling)
    working = (
        f"The method's mean correlation is {reached:.1f}, and Massart's lemma limits the "
        f"complexity to {ceiling:.3f}."
    )

    def check(sim):
        # The chances that one labeling matches more than 0, 1, … signs give the best of M: exactly
        # for labelings made by coins, and at most for any, by the union bound.
        tails = 1 - np.cumsum([comb(n, k) / 2**n for k in range(n)])
        by_coins = 2 * np.sum(1 - (1 - tails) ** M) / n - 1
        at_most = 2 * np.minimum(1, M * tails).sum() / n - 1
        possible = by_coins > reached  # a method that sometimes skips its search then has this mean
        return {
            "impossible": at_most < reached,
            "lower": possible,
            "exact": possible and np.isclose(by_coins, reached),
            "upper": possible and by_coins <= reached,
        }

    return Concept(
        text=r"""
        A method always returns a member of a fixed class of <<M:,>> classifiers with values
        $\pm 1$. A colleague runs it on <<n>> fixed inputs, labelled by fair coins, and claims that
        its training error has a mean of exactly <<error>> over all throws of the coins. Could that
        be true, and if so, what follows for the empirical Rademacher complexity of the class?
        """,
        choices={
            "impossible": (
                "It cannot be true, whatever the method, the class and the inputs.",
                "That is so if the correlation exceeds Massart's bound. <<working>>",
            ),
            "lower": (
                "It could be true, and the complexity must then be at least <<reached:.1f>>.",
                """No method beats the supremum, so its mean correlation is at most the complexity.
                Unrelated labelings come near Massart's bound, and no class passes it.
                <<working>>""",
            ),
            "exact": (
                "It could be true, and the complexity must then be exactly <<reached:.1f>>.",
                "The method need not find the member with the fewest errors. <<working>>",
            ),
            "upper": (
                "It could be true, and the complexity must then be at most <<reached:.1f>>.",
                "A fitted member bounds the supremum from below, and not from above. <<working>>",
            ),
        },
        answer="impossible" if reached > ceiling else "lower",
        check=check,
        values=locals(),
    )


@question
def shattered_part_of_a_sample(rng):
    d, n = rng.integer(2, 4), rng.integer(6, 9)
    bound = Fraction(d, n)

    def check(sim):
        free = all_signs(d)
        anything = np.c_[free, sim.choice([-1, 1], (2**d, n - d))]
        constant = np.c_[free, np.ones((2**d, n - d))]
        return complexity(anything) >= d / n - 1e-12 and np.isclose(complexity(constant), d / n)

    return Proof(
        text=r"""
        A sample $S$ has <<n>> distinct points. A class $\mathcal H$ of classifiers with values
        $\pm 1$ shatters the first <<d>> of them, and you know nothing else about it. Prove from the
        definition that $\widehat{\mathrm{Rad}}_S(\mathcal H) \ge <<bound>>$. Then show that no
        larger lower bound follows from these facts.
        """,
        solution=r"""
        For each of the <<2**d>> patterns of the first <<d>> signs, fix one member that matches it.
        Call the member for the pattern thrown $g$. The supremum is at least the correlation of $g$,
        which is

        $$
        \frac{1}{<<n>>} \Big(<<d>> + \sum_{i > <<d>>} \sigma_i\, g(x_i)\Big).
        $$

        Since $g$ depends only on the first <<d>> signs, each later $\sigma_i$ is independent of
        $g(x_i)$, and their product has mean zero. So the complexity is at least $<<bound>>$.

        Now let the class give every labeling to the first <<d>> points, and $+1$ to all the others.
        Then $g$ attains the supremum on every throw, and the complexity is exactly $<<bound>>$.
        """,
        points=5,
        scheme=[
            (1, "Bounds the supremum below by a member that matches the first <<d>> signs."),
            (
                2,
                """Chooses that member without looking at the other signs (1 point), and deduces
                from independence that the other terms have mean zero (1).""",
            ),
            (2, "Gives a class that attains the bound (1 point), and shows that it does (1)."),
        ],
        check=check,
        values=locals(),
    )


@question
def weighted_sum(rng):
    a, b = rng.sample(range(2, 8), 2)

    def check(sim):
        F, G = sim.normal(size=(3, 6)), sim.normal(size=(4, 6))
        combined = [a * u - b * v for u in F for v in G]
        return np.isclose(complexity(combined), a * complexity(F) + b * complexity(G))

    return Proof(
        text=r"""
        Let $\mathcal F$ and $\mathcal G$ be finite, non-empty classes of real functions, and let
        $\mathcal D$ hold every function $<<a>>u - <<b>>v$ with $u \in \mathcal F$ and
        $v \in \mathcal G$. Prove that, on any sample $S$,

        $$
        \widehat{\mathrm{Rad}}_S(\mathcal D) = <<a>>\, \widehat{\mathrm{Rad}}_S(\mathcal F)
        + <<b>>\, \widehat{\mathrm{Rad}}_S(\mathcal G).
        $$
        """,
        solution=r"""
        Write $c_\sigma(u) = \frac1n \sum_i \sigma_i u(z_i)$, which is linear in $u$ and in
        $\sigma$. Then $c_\sigma(<<a>>u - <<b>>v) = <<a>>\, c_\sigma(u) + <<b>>\, c_{-\sigma}(v)$.
        The two functions are chosen separately and the factors are positive, so the maximum over
        $\mathcal D$ is $<<a>> \max_u c_\sigma(u) + <<b>> \max_v c_{-\sigma}(v)$. Take means. The
        vector $-\sigma$ has the same law as $\sigma$, so the second maximum has mean
        $\widehat{\mathrm{Rad}}_S(\mathcal G)$, and the first has mean
        $\widehat{\mathrm{Rad}}_S(\mathcal F)$ by definition.
        """,
        points=4,
        scheme=[
            (1, "Splits the correlation by linearity."),
            (1, "Splits the maximum, with equality because $u$ and $v$ are chosen separately."),
            (1, "Takes only positive factors out of a maximum."),
            (1, r"Removes the minus sign by the symmetry of the law of $\sigma$."),
        ],
        check=check,
        values=locals(),
    )
