"""Chapter 24: covering numbers and chaining."""

from itertools import combinations, pairwise, product
from math import ceil, floor, log, sqrt

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


def distances(A, B):
    return np.sqrt(np.mean((A[:, None] - B) ** 2, axis=2))


def smallest_cover(A, eps):
    """The rows of a smallest cover, by a visit to the subsets in order of size."""
    near = distances(A, A) <= eps
    subsets = (list(c) for k in range(1, len(A) + 1) for c in combinations(range(len(A)), k))
    return next(rows for rows in subsets if near[rows].any(axis=0).all())


@question
def cover_of_multiples(rng):
    v = rng.choice([(1, 1, 1, 1), (1, -1, 3, 5), (2, -2, 2, 2), (0, 0, 3, 4), (1, 2, -2, 4)])
    top, eps = rng.integer(40, 90), rng.choice([5.5, 6.5, 8.5, 9.5])
    step = sqrt(sum(x * x for x in v) / 4)
    m = floor(eps / step)
    answer = ceil((top + 1) / (2 * m + 1))

    def check(sim):
        # On a line it is best to serve the first unserved member from as far ahead as possible.
        A = np.outer(np.arange(top + 1), v)
        near, served, count = distances(A, A) <= eps, np.zeros(top + 1, bool), 0
        while not served.all():
            served |= near[np.flatnonzero(near[served.argmin()])[-1]]
            count += 1
        return count

    return Calculation(
        text=r"""
        On a sample of four points, a class takes the vectors of values $k\,v$, for
        $k = 0, 1, \dots, <<top>>$, where $v = (<<v>>)$. The distance between two vectors is the
        root mean square of their difference. Find the covering number at scale <<eps>>: the least
        number of members such that every member is within <<eps>> of one of them.
        """,
        answer=answer,
        decimals=0,
        solution=r"""
        The members lie on a line, and neighbours are $\sqrt{<<4 * step**2>>/4} = <<step>>$ apart. A
        centre reaches <<m>> of them on each side, and so serves at most <<2 * m + 1>> members.
        Blocks of that many consecutive members attain this. There are <<top + 1>> members, so the
        covering number is $<<top + 1>>/<<2 * m + 1>>$ rounded up, which is <<answer>>.
        """,
        wrong=[
            (ceil((top + 1) / (m + 1)), "This is the packing number. A centre serves both sides."),
            (
                ceil((top + 1) / (2 * floor(eps / (2 * step)) + 1)),
                "This uses the Euclidean distance. Take the mean of the squares, not their sum.",
            ),
        ],
        check=check,
        values=locals(),
    )


@question
def cheapest_of_four_chains(rng):
    coarse, fine = rng.choice([0.3, 0.4, 0.5]), rng.choice([0.05, 0.1, 0.15])
    prices = rng.choice([2, 2.5, 3]), rng.choice([4, 5, 6]), rng.choice([8, 10, 12])
    logs, n = [p * p / 2 for p in prices], rng.choice([400, 900, 1600, 2500])
    a, b, c = prices
    costs = [c, a + coarse * c, b + fine * c, a + coarse * b + fine * c]
    answer = min(costs) / sqrt(n)

    def check(sim):
        entropy = dict(zip([coarse, fine, 0], logs, strict=True))
        chains = [[1, *kept, 0] for k in range(3) for kept in combinations([coarse, fine], k)]
        return min(
            sum(above * sqrt(2 * entropy[below] / n) for above, below in pairwise(chain))
            for chain in chains
        )

    return Calculation(
        text=r"""
        A class gives finitely many labelings, with values $\pm 1$, to $n = <<n:,>>$ points. You
        know these upper bounds on the logarithms of its covering numbers.

        | Scale $\varepsilon$ | <<coarse>> | <<fine>> | 0 |
        |---|---|---|---|
        | Bound on $\ln N(\varepsilon)$ | <<logs[0]>> | <<logs[1]>> | <<logs[2]>> |

        A chain starts at the zero vector and ends with all the labelings. On the way it may use
        both, one or neither of the two covers. Each row is charged by Massart's lemma: $M$ links of
        root mean square at most $r$ cost $r\sqrt{2 \ln(M)/n}$. What is the least bound on the
        Rademacher complexity that these four chains give, with the table's values as they stand?
        """,
        answer=answer,
        decimals=4,
        solution=r"""
        The values of $\sqrt{2 \ln N}$ are at most <<prices>>. A row has one link for each of its
        centres. Its links are no longer than the scale of the row before, or 1 in the first row.
        Times $\sqrt n$, the chains cost:

        - with neither cover, <<c>>;
        - with the coarse one, $<<a>> + <<coarse>> \times <<c>> = <<costs[1]>>$;
        - with the fine one, $<<b>> + <<fine>> \times <<c>> = <<costs[2]>>$;
        - with both, $<<a>> + <<coarse>> \times <<b>> + <<fine>> \times <<c>> = <<costs[3]>>$.

        Divide the least by $\sqrt n = <<n**0.5>>$, to get <<answer:.4f>>.
        """,
        wrong=[
            (c / sqrt(n), "This is Massart's lemma alone. A cover improves on it."),
            (
                (coarse * a + fine * b) / sqrt(n),
                "A link's length is set by the scale of the row before, and not by its own.",
            ),
        ],
        check=check,
        values=locals(),
    )


@question
def dudley_for_a_staircase(rng):
    r, n = rng.choice([1, 2]), rng.choice([1600, 2500, 6400, 10_000])
    first, second = rng.choice([0.02, 0.05, 0.1]), rng.choice([0.2, 0.25, 0.3])
    counts = rng.choice([5000, 20_000, 100_000]), rng.choice([60, 150, 400]), rng.integer(3, 8)
    heights = [sqrt(2 * log(count)) for count in counts]
    widths = [first, second - first, r / 2 - second]
    area = sum(w * h for w, h in zip(widths, heights, strict=True))
    answer = 4 * area / sqrt(n)

    def check(sim):
        scales = (np.arange(1000) + 0.5) * r / 2000
        covers = np.array(counts)[np.searchsorted([first, second], scales)]
        return 2 * r * np.sqrt(2 * np.log(covers) / n).mean()

    return Calculation(
        text=r"""
        A set of vectors in $\mathbb R^n$, with $n = <<n:,>>$, has <<counts[0]:,>> members. Each has
        a root mean square of at most $r = <<r>>$. You know a cover with <<counts[1]>> centres at
        scale <<first>>, one with <<counts[2]>> centres at scale <<second>>, and nothing else. What
        is the least bound on the Rademacher complexity that you can get from Dudley's integral,

        $$
        \frac{4}{\sqrt n} \int_0^{r/2} \sqrt{2 \ln N(\varepsilon)}\; d\varepsilon \, ?
        $$
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        A cover at one scale is a cover at every larger scale, but says nothing of smaller ones. So
        $N(\varepsilon)$ is at most <<counts[0]:,>> below <<first>>, at most <<counts[1]>> from
        there to <<second>>, and at most <<counts[2]>> from there to <<r / 2>>. The area is at most

        $$
        <<widths[0]>> \times <<heights[0]:.3f>> + <<widths[1]>> \times <<heights[1]:.3f>>
        + <<widths[2]>> \times <<heights[2]:.3f>> = <<area:.3f>>.
        $$

        Multiply by $4/<<n**0.5>>$, to get <<answer:.3f>>.
        """,
        wrong=[
            (
                4 * (first * heights[1] + (r / 2 - first) * heights[2]) / sqrt(n),
                "Each cover has been used below its own scale, where it is no longer a cover.",
            ),
            (4 * (area + r / 2 * heights[2]) / sqrt(n), "The integral stops at $r/2$."),
        ],
        check=check,
        values=locals(),
    )


@question
def cover_from_disagreements(rng):
    M, n = rng.integer(4, 7), 400
    least, most = rng.choice([(4, 16), (16, 36), (16, 64), (36, 100)])
    close, far = 2 * sqrt(least / n), 2 * sqrt(most / n)
    eps = round(rng.choice([0.75 * close, (close + far) / 2, far + 0.1]), 2)
    answer = "all" if eps < close else "one" if eps > far else "unknown"
    working = f"The distances lie between {close:g} and {far:g}, and the scale is {eps:g}."

    def check(sim):
        found = set()
        for apart in (least, most):  # each labeling is positive on a block of its own
            A = np.where(np.arange(n) // (apart // 2) == np.arange(M)[:, None], 1.0, -1.0)
            found.add(len(smallest_cover(A, eps)))
        return {
            "all": found == {M},
            "one": found == {1},
            "two": found == {2},
            "unknown": len(found) > 1,
        }

    return Concept(
        text=r"""
        A class gives <<M>> labelings, with values $\pm 1$, to <<n>> points. Any two of them
        disagree on at least <<least>> and at most <<most>> of the points. Distance is the root mean
        square of the difference, and the centres of a cover are members of the class. What is the
        covering number at scale <<eps>>?
        """,
        choices={
            "all": (
                "It is <<M>>.",
                r"""This is forced if the scale is below every distance. Disagreement on $m$ points
                is a distance of $2\sqrt{m/n}$. <<working>>""",
            ),
            "one": ("It is 1.", "This is forced if no distance exceeds the scale. <<working>>"),
            "two": (
                "It is 2.",
                "The labelings may all be equally far apart, and then it is 1 or <<M>>.",
            ),
            "unknown": (
                "These facts do not determine it.",
                "That is so if the distances could lie on either side of the scale. <<working>>",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def covers_of_a_repeated_sample(rng):
    root, n = rng.integer(2, 5), rng.choice([50, 120, 300, 800])
    copies = root**2

    def check(sim):
        A = sim.uniform(-1, 1, (4, 3))
        scales = np.linspace(0.01, 0.99, 12)
        before, after = (
            np.array([len(smallest_cover(B, eps)) for eps in scales])
            for B in (A, A.repeat(copies, axis=1))
        )
        old, new = (np.sqrt(np.log(N) / k).sum() for N, k in [(before, 3), (after, 3 * copies)])
        same = (before == after).all()
        return {
            "root": same and np.isclose(new * root, old),
            "nothing": same and np.isclose(new, old),
            "copies": same and np.isclose(new * copies, old),
            "finer": not same,
        }

    return Concept(
        text=r"""
        A finite class of real functions takes at least two vectors of values on a sample of <<n>>
        points. You replace each point by <<copies>> copies of itself, and treat the result as a
        sample of <<n * copies:,>> points, each with its own random sign. What happens to the
        covering numbers, in the root mean square distance, and to Dudley's bound on the empirical
        Rademacher complexity?
        """,
        choices={
            "root": (
                "The covering numbers stay the same, and the bound is divided by <<root>>.",
                r"""A mean of squares is unchanged by repetition, so all distances stay the same.
                Only the factor $1/\sqrt n$ changes. The copies must get the same value but have
                different signs, so noise is harder to fit.""",
            ),
            "nothing": (
                "The covering numbers and the bound stay the same, as no new point was added.",
                r"""The bound has the factor $1/\sqrt n$, and holds on any points, repeated or not.
                Only the step from the complexity to the risk needs independent examples.""",
            ),
            "copies": (
                "The covering numbers stay the same, and the bound is divided by <<copies>>.",
                "The bound falls with the square root of the sample size.",
            ),
            "finer": (
                "The covering numbers grow, since every distance is multiplied by <<root>>.",
                "That is true of the Euclidean distance, but not of the root mean square.",
            ),
        },
        answer="root",
        check=check,
        values=locals(),
    )


@question
def cover_of_pointwise_maxima(rng):
    a, b, c = rng.choice([(0.3, 0.4, 0.5), (0.6, 0.8, 1), (0.05, 0.12, 0.13), (0.08, 0.15, 0.17)])
    j, k = rng.sample(range(3, 12), 2)

    def check(sim):
        def class_around(centres, eps):
            moves = sim.normal(size=(3 * len(centres), 5))
            moves *= eps / np.sqrt(np.mean(moves**2, axis=1, keepdims=True))
            return centres.repeat(3, axis=0) + moves

        def maxima(F, G):
            return np.array([np.maximum(f, g) for f, g in product(F, G)])

        F, G = sim.normal(size=(j, 5)), sim.normal(size=(k, 5))
        members, centres = maxima(class_around(F, a), class_around(G, b)), maxima(F, G)
        return len(centres) <= j * k and distances(members, centres).min(axis=1).max() <= c

    return Proof(
        text=r"""
        Distances between vectors in $\mathbb R^n$ are root mean squares, and the centres of a cover
        belong to the set that is covered. A set $A$ has a cover with <<j>> centres at scale <<a>>,
        and a set $B$ has one with <<k>> centres at scale <<b>>. Let $C$ hold every vector with the
        entries $\max\{a_i, b_i\}$, for $a \in A$ and $b \in B$. Prove that $C$ has a cover with at
        most <<j * k>> centres at scale <<c>>.
        """,
        solution=r"""
        Write $a \vee b$ for the vector of maxima. Take as centres all $a' \vee b'$, where $a'$ and
        $b'$ are centres of the two covers. They belong to $C$, and number at most
        $<<j>> \times <<k>> = <<j * k>>$.

        Given $a \vee b$, let $a'$ and $b'$ be the centres that serve $a$ and $b$. Let $t_i$ be the
        larger of $|a_i - a_i'|$ and $|b_i - b_i'|$. Then $a_i \le a_i' + t_i$ and
        $b_i \le b_i' + t_i$, so $(a \vee b)_i \le (a' \vee b')_i + t_i$. The same holds with the
        roles exchanged, so the two maxima differ by at most $t_i$. Since
        $t_i^2 \le (a_i - a_i')^2 + (b_i - b_i')^2$, the mean over $i$ gives

        $$
        \lVert a \vee b - a' \vee b' \rVert_n^2 \le <<a>>^2 + <<b>>^2 = <<c>>^2.
        $$
        """,
        points=5,
        scheme=[
            (1, "Names the centres, counts them, and notes that they belong to $C$."),
            (2, "Proves that a maximum moves by at most the larger of the two moves."),
            (2, "Adds the squares and averages. Give 1 for the weaker scale <<a + b>>."),
        ],
        check=check,
        values=locals(),
    )
