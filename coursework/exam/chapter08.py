"""Chapter 8: generalization bounds."""

from fractions import Fraction
from itertools import combinations_with_replacement, pairwise, product
from math import comb, exp, log, sqrt

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question
from labsupport.bounds import rademacher_bound

FORMAT = 1


def deviation(influences, level):
    """Where the tail in McDiarmid's inequality falls to this level, by bisection."""
    low, high, squares = 0, sum(influences), sum(c * c for c in influences)
    for _ in range(60):
        t = (low + high) / 2
        low, high = (t, high) if exp(-2 * t * t / squares) > level else (low, t)
    return high


def all_samples(inputs, n):
    return np.indices([inputs] * n).reshape(n, -1).T


@question
def changes_along_a_sequence(rng):
    n, delta = rng.choice([40, 50, 60, 80, 100]), rng.choice([0.02, 0.05, 0.1])
    squares = 4 * (n - 2) + 2
    answer = sqrt(squares * log(2 / delta) / 2)

    def check(sim):
        def flip(row, i):
            return (*row[:i], 1 - row[i], *row[i + 1 :])

        def influence(length, i):  # only a label's neighbours matter
            counts = {
                row: sum(a != b for a, b in pairwise(row)) for row in product([0, 1], repeat=length)
            }
            return max(counts[row] - counts[flip(row, i)] for row in counts)

        first, *inner, last = (influence(5, i) for i in range(5))
        return deviation([first, last] + [max(inner)] * (n - 2), delta / 2)

    return Calculation(
        text=r"""
        A row of <<n>> independent labels takes the values $\pm 1$, with unknown probabilities. Let
        $F$ count the neighbouring pairs whose labels differ. McDiarmid's inequality says that
        $\mathbb P(F - \mathbb E F \ge t) \le \exp(-2t^2/\sum_i c_i^2)$, and likewise for
        $\mathbb E F - F$, if changing label $i$ never changes $F$ by more than $c_i$. With the
        least valid $c_i$ for each label, what $t$ does it give for which
        $|F - \mathbb E F| < t$ with probability at least <<1 - delta>>?
        """,
        answer=answer,
        decimals=2,
        solution=r"""
        An inner label belongs to two pairs, and changing it can alter both in the same direction,
        so $c_i = 2$. The two end labels have $c_i = 1$. Hence
        $\sum_i c_i^2 = 4 \times <<n - 2>> + 2 = <<squares>>$. Give each tail <<delta / 2>>:
        $t = \sqrt{<<squares>> \ln(2/<<delta>>)/2} = <<answer:.2f>>$.
        """,
        wrong=[
            (sqrt(n * log(2 / delta) / 2), "An inner label belongs to two pairs."),
            (sqrt(2 * n * log(2 / delta)), "Each of the two end labels belongs to only one pair."),
            (sqrt(squares * log(1 / delta) / 2), "This covers only one of the two tails."),
        ],
        check=check,
        values=locals(),
    )


@question
def bound_for_a_capped_loss(rng):
    cap, n = rng.choice([2, 4, 5]), rng.choice([2000, 5000, 8000])
    M, delta = rng.choice([4, 6, 10]), rng.choice([0.02, 0.05])
    loss, complexity = rng.choice([0.45, 0.6, 0.75]), rng.choice([0.06, 0.08, 0.11])
    root = sqrt(log(2 * M / delta) / (2 * n))
    answer = loss + 2 * complexity + 3 * cap * root

    def check(sim):
        t = deviation([cap / n] * n, delta / M / 2)
        mean_complexity = complexity + t
        return loss + 2 * mean_complexity + t

    return Calculation(
        text=r"""
        A loss lies in $[0, <<cap>>]$. You list <<M>> classes in advance, fit each to the same
        <<n:,>> independent examples, and then pick one. Its fitted predictor has a mean training
        loss of <<loss>>, and its class of *losses* has empirical Rademacher complexity
        <<complexity>>. Use the Rademacher bound, treating the classes alike, to put an upper limit
        on that predictor's risk that holds with probability at least <<1 - delta>>.

        For one fixed class with losses in $[0, 1]$, the last term of that bound is
        $3\sqrt{\ln(2/\delta)/(2n)}$.
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        The class was picked after seeing the data, so all <<M>> bounds must hold together, and
        each gets $\delta = <<delta>>/<<M>>$. The complexity of a loss class is doubled, and the
        last term is multiplied by the range. The limit is

        $$
        <<loss>> + 2 \times <<complexity>>
        + 3 \times <<cap>> \sqrt{\frac{\ln(<<2 * M>>/<<delta>>)}{<<2 * n:,>>}} = <<answer:.3f>>.
        $$
        """,
        wrong=[
            (answer - complexity, "Symmetrization doubles the complexity of a class of losses."),
            (loss + 2 * complexity + 3 * root, "The last term grows with the range of the loss."),
            (
                loss + 2 * complexity + 3 * cap * sqrt(log(2 / delta) / (2 * n)),
                "This treats the chosen class as if it had been the only one.",
            ),
        ],
        check=check,
        values=locals(),
    )


@question
def one_blind_spot_each(rng):
    K, n = rng.choice([(3, 3), (3, 4), (3, 5), (4, 4), (4, 5), (4, 6)])
    onto = sum((-1) ** i * comb(K, i) * (K - i) ** n for i in range(K))
    seen = Fraction(onto, K**n)
    answer = Fraction(1, K) - seen / n

    def check(sim):
        losses = np.eye(K)
        errors = losses[:, all_samples(K, n)].mean(axis=2)
        return (losses.mean(axis=1, keepdims=True) - errors).max(axis=0).mean()

    return Calculation(
        text=r"""
        There are <<K>> equally likely examples, and a class of <<K>> classifiers. Classifier $j$ is
        wrong on example $j$, and right on the others. A sample $S$ holds <<n>> independent draws.
        Find the mean of the worst gap, $\mathbb E \max_h (R(h) - \hat R_S(h))$, under the 0-1 loss.
        """,
        answer=answer,
        decimals=4,
        solution=r"""
        Every risk is $1/<<K>>$, so the worst gap is $1/<<K>> - m/<<n>>$, where $m$ is the number of
        times that the rarest example is drawn. There are too few draws for every example to come
        twice, so $m$ is 1 if all appear, and 0 otherwise. By inclusion and exclusion, or by listing
        the patterns of counts, all appear in <<onto:,>> of the <<K**n:,>> samples. The mean is
        $1/<<K>> - <<onto>>/(<<K**n>> \times <<n>>) = <<answer:.4f>>$.
        """,
        wrong=[
            (0, "This is the largest mean gap. The maximum is taken within each sample."),
            (Fraction(1, K), "This is the worst gap only when some example is missing."),
            (1 - seen, "This is the chance that some classifier has no training error."),
        ],
        check=check,
        values=locals(),
    )


@question
def influence_on_ranked_gaps(rng):
    low, high = rng.choice([(1, 4), (1, 5), (2, 5), (2, 8), (1, 7)])
    n, M = rng.choice([20, 50, 100]), rng.choice([3, 4, 5])
    spread = rng.choice([False, True])
    quantity = "the largest gap minus the least" if spread else "the second largest gap"
    width = high - low
    claims = {"range": width / n, "top": high / n, "twice": 2 * width / n, "each": M * width / n}

    def check(sim):
        largest, shares = 0, np.arange(n + 1) / n  # two possible examples, so a sample is a count
        for table in combinations_with_replacement(product([low, high], repeat=2), M):
            losses = np.array(table)
            gaps = np.sort(losses.mean(axis=1, keepdims=True) - losses @ [shares, 1 - shares], 0)
            largest = max(
                largest, np.abs(np.diff(gaps[-1] - gaps[0] if spread else gaps[-2])).max()
            )
        return {name: np.isclose(largest, claim) for name, claim in claims.items()}

    return Concept(
        text=r"""
        A fixed class has <<M>> predictors, whose losses lie in $[<<low>>, <<high>>]$. Rank their
        gaps $R(h) - \hat R_S(h)$ on a sample $S$ of <<n>> examples, and let $F(S)$ be <<quantity>>.
        Over all such classes, distributions and samples, what is the largest change in $F$ that
        replacing one example can make?
        """,
        choices={
            "range": (
                "<<claims['range']:.2f>>",
                """Each gap moves by at most <<width>>/<<n>>. So does the gap of any one rank, even
                if that rank passes to another predictor, and it moves that far if all the gaps do.
                A difference between two ranks can move further.""",
            ),
            "top": (
                "<<claims['top']:.2f>>",
                "A loss is replaced, not removed. What counts is the length of its range.",
            ),
            "twice": (
                "<<claims['twice']:.2f>>",
                """The largest gap may rise by <<width>>/<<n>> while the least falls by as much, so
                their difference can move this far. The gap of one rank moves at most half as
                far.""",
            ),
            "each": (
                "<<claims['each']:.2f>>",
                "All the gaps may move, but $F$ is not their sum.",
            ),
        },
        answer="twice" if spread else "range",
        check=check,
        values=locals(),
    )


@question
def better_fit_or_smaller_class(rng):
    error, complexity = rng.integer(16, 24), rng.integer(6, 12)
    gain, cost = rng.sample(range(4, 12), 2)
    rng.require(cost < 2 * gain < 4 * cost)
    small = (error / 100, complexity / 100)
    large = ((error - gain) / 100, (complexity + cost) / 100)
    working = f"Error plus complexity is {sum(small):.2f} for G, and {sum(large):.2f} for H."

    def check(sim):
        leads = [
            rademacher_bound(*large, n, delta).total - rademacher_bound(*small, n, delta).total
            for n, delta in product([500, 50_000], [0.1, 1e-4])
        ]
        return {
            "small": min(leads) > 0,
            "large": max(leads) < 0,
            "size": min(leads) < 0 < max(leads),
        }

    return Concept(
        text=r"""
        Two classes of classifiers with values $\pm 1$ are fixed in advance, and fitted to one
        sample under the 0-1 loss. Class G has training error <<small[0]:.2f>>, and its classifiers
        have empirical Rademacher complexity <<small[1]:.2f>>. For class H the figures are
        <<large[0]:.2f>> and <<large[1]:.2f>>. Each class gets the same $\delta$. Whose fit has the
        smaller Rademacher bound on its risk?
        """,
        choices={
            "small": (
                "That of G, whatever the sample size.",
                """The complexity of the classifiers enters once: the 2 of symmetrization cancels
                the half that turns classifiers into losses. <<working>>""",
            ),
            "large": (
                "That of H, whatever the sample size.",
                """A lower training error wins only if it saves more than the complexity adds, with
                a factor of 1 on each. <<working>>""",
            ),
            "size": (
                r"It cannot be told without the sample size and $\delta$.",
                "These set the confidence term, which is the same for both classes.",
            ),
        },
        answer="large" if gain > cost else "small",
        check=check,
        values=locals(),
    )


@question
def mean_risk_of_a_sloppy_minimizer(rng):
    slack, complexity = rng.choice([0.01, 0.02, 0.03]), rng.choice([0.08, 0.12, 0.15, 0.2])

    def check(sim):
        table, chances = sim.choice([-1, 1], (5, 3)), sim.dirichlet(np.ones(3))
        samples, signs = all_samples(3, 4), 2 * all_samples(2, 4) - 1
        weights, risks = chances[samples].prod(axis=1), (table < 0) @ chances  # every label is +1
        errors = (table < 0)[:, samples].mean(axis=2)
        chosen = np.where(errors <= errors.min(axis=0) + slack, risks[:, None], 0).max(axis=0)
        rad = (table[:, samples] @ signs.T).max(axis=0).mean(axis=1) @ weights / 4
        return chosen @ weights <= risks.min() + slack + rad + 1e-12

    return Proof(
        text=r"""
        A fixed class $\mathcal H$ of $\pm 1$ classifiers has a member $h^*$ of least 0-1 risk, and
        $\mathrm{Rad}_n(\mathcal H) = <<complexity>>$. From a sample $S$ of $n$ independent
        examples, an optimizer returns a member $\hat h$ whose training error is within <<slack>> of
        the least. Prove that

        $$
        \mathbb E\, R(\hat h) \le R(h^*) + <<slack + complexity>>.
        $$

        You may use that $\mathbb E \sup_h (R(h) - \hat R_S(h)) \le \mathrm{Rad}_n(\mathcal H)$. Say
        why the gaps of $h^*$ and $\hat h$ need different arguments.
        """,
        solution=r"""
        Write $\Phi$ for the supremum. On every sample, $\hat h$ is in the class and nearly
        minimizes the training error, so

        $$
        R(\hat h) \le \hat R_S(\hat h) + \Phi \le \hat R_S(h^*) + <<slack>> + \Phi.
        $$

        Take means. The classifier $h^*$ does not depend on $S$, so
        $\mathbb E\, \hat R_S(h^*) = R(h^*)$, and $\mathbb E\, \Phi \le <<complexity>>$. This gives
        the claim. The gap of $h^*$ has mean zero because it is fixed. That of $\hat h$ need not,
        because $\hat h$ was chosen for its low error on $S$.
        """,
        points=5,
        scheme=[
            (1, r"Bounds the gap of $\hat h$ by the supremum, on each sample."),
            (1, r"Compares the training errors of $\hat h$ and $h^*$."),
            (2, "Uses that the training error of $h^*$ is unbiased, so the complexity comes once."),
            (1, r"Explains that $\hat h$ depends on the sample, and that $h^*$ does not."),
        ],
        check=check,
        values=locals(),
    )
