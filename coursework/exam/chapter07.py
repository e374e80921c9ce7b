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


def mean_distance(k):
    """The mean absolute value of a sum of k fair signs."""
    return Fraction(sum(comb(k, j) * abs(k - 2 * j) for j in range(k + 1)), 2**k)


@question
def lookup_table(rng):
    sizes = sorted(rng.integer(1, 4) for _ in range(3))
    n = sum(sizes)
    rng.require(5 <= n <= 10)
    means = [mean_distance(k) for k in sizes]
    answer = sum(means) / n

    def check(sim):
        return complexity(np.repeat(all_signs(3), sizes, axis=1))

    return Calculation(
        text=r"""
        A sample of <<n>> customers has one feature, the region, which takes three values. The
        regions hold <<sizes[0]>>, <<sizes[1]>> and <<sizes[2]>> of the customers. The class
        $\mathcal H$ contains every function from regions to $\{-1, +1\}$. Find its empirical
        Rademacher complexity on this sample,
        $\mathbb E_\sigma \max_{h \in \mathcal H} \frac1n \sum_i \sigma_i h(x_i)$.
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        The regions are labelled separately, so the best member follows the majority of the signs
        in each. A region of $k$ customers then contributes $|\sigma_1 + \dots + \sigma_k|$. Listing
        the throws gives the means $<<means>>$ for $k = <<sizes>>$. Their sum is $<<sum(means)>>$,
        and division by $n = <<n>>$ gives <<answer:.3f>>.
        """,
        wrong=[
            (1, "The class shatters the regions, but must treat a region's customers alike."),
            ((1 + answer) / 2, "This is the share of signs matched. Subtract the share missed."),
            (sum(means), "The sum of the contributions must be divided by $n$."),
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
def two_pairs(rng):
    n = rng.integer(7, 10)
    p, q = rng.sample(range(1, 7), 2)
    means = mean_distance(p), mean_distance(q)
    answer = "equal" if means[0] == means[1] else "first" if p > q else "second"
    working = f"Here the complexities are {means[0] / n} and {means[1] / n}."

    def check(sim):
        f = sim.choice([-1, 1], n)
        first, second = (complexity([f, np.r_[-f[:k], f[k:]]]) for k in (p, q))
        return {
            "first": first > second + 1e-9,
            "second": second > first + 1e-9,
            "equal": abs(first - second) <= 1e-9,
            "unknown": not np.isclose(
                first, complexity([np.ones(n), np.sign(np.arange(n) - p + 0.5)])
            ),
        }

    return Concept(
        text=r"""
        Two classes each hold two classifiers with values $\pm 1$. On a sample of <<n>> points, the
        members of $\mathcal G$ disagree at exactly <<p>> of the points, and the members of
        $\mathcal H$ at exactly <<q>>. Which class has the larger empirical Rademacher complexity?
        Calculate before you answer.
        """,
        choices={
            "first": (
                r"$\mathcal G$.",
                r"""A pair that disagrees at $k$ points has complexity
                $\mathbb E |\sigma_1 + \dots + \sigma_k| / n$. <<working>>""",
            ),
            "second": (
                r"$\mathcal H$.",
                r"""Only the $k$ points of disagreement offer a choice, and they contribute
                $\mathbb E |\sigma_1 + \dots + \sigma_k| / n$. <<working>>""",
            ),
            "equal": (
                "Neither: the two are equal.",
                r"""The number of labelings does not settle it. With $k$ disagreements the value is
                $\mathbb E |\sigma_1 + \dots + \sigma_k| / n$, which is the same for an odd $k$ and
                for $k + 1$, and otherwise grows with $k$. <<working>>""",
            ),
            "unknown": (
                "It depends on the labels that the classifiers give, and on where they disagree.",
                "The signs are symmetric and exchangeable, so only the number of places counts.",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def repeated_points(rng):
    d, copies = rng.integer(2, 5), rng.choice([2, 3, 4])
    rng.require(d * copies <= 12)
    n = d * copies
    bound = mean_distance(copies) / copies

    def check(sim):
        labelings = np.repeat(all_signs(d), copies, axis=1)
        return np.isclose(complexity(labelings), float(bound)) and bound <= 1 / sqrt(copies)

    return Proof(
        text=r"""
        A class $\mathcal H$ of classifiers with values $\pm 1$ shatters <<d>> points. The sample
        $S$ consists of <<copies>> copies of each of them, so that $n = <<n>>$. Prove from the
        definition that $\widehat{\mathrm{Rad}}_S(\mathcal H) = <<bound>>$. Then show that with $k$
        copies of each point the complexity is at most $1/\sqrt k$.
        """,
        solution=r"""
        Let $T_j$ be the sum of the signs on the $k$ copies of the point $x_j$. A classifier treats
        copies alike, so its correlation is $\frac1n \sum_j h(x_j) T_j \le \frac1n \sum_j |T_j|$.
        The points are shattered, so some member has $h(x_j) T_j = |T_j|$ for every $j$, and attains
        this value. The $T_j$ have one law, so the complexity is $\mathbb E |T_1| / k$.

        For $k = <<copies>>$, the <<2**copies>> throws give
        $\mathbb E |T_1| = <<bound * copies>>$, and the complexity is $<<bound>>$. For any $k$,
        Jensen's inequality gives $\mathbb E |T_1| \le \sqrt{\mathbb E T_1^2} = \sqrt k$, since
        the signs are independent with mean 0 and variance 1.
        """,
        points=5,
        scheme=[
            (1, "Groups the sum by point, and bounds it by the sum of the $|T_j|$."),
            (1, "Uses shattering to show that the bound is attained for every throw."),
            (1, r"Finds $\mathbb E |T_1| = <<bound * copies>>$, and divides correctly."),
            (2, r"Shows $\mathbb E T_1^2 = k$ (1 point), and applies Jensen's inequality (1)."),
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
