"""Chapter 11: regularized loss minimization."""

from fractions import Fraction
from math import ceil, sqrt

import numpy as np
from scipy.optimize import brentq, minimize_scalar

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


def wins(k, complexity, loss, lam):
    """Whether model k has the least penalized loss, ties included."""
    sums = np.asarray(loss) + lam * np.asarray(complexity)
    return sums[k] <= sums.min() + 1e-9


@question
def mistakes_to_leave_a_dent(rng):
    n, few = rng.choice([200, 250, 400]), rng.integer(2, 4)
    middle = few + rng.integer(1, 4)
    many = middle + rng.integer(2, 5)
    high, low = rng.integer(60, 90), rng.integer(10, 30)
    chord = high - Fraction((high - low) * (middle - few), many - few)
    rng.require(chord.denominator > 1 and 2 * middle != few + many)

    def check(sim):
        lam = np.arange(4000)[:, None] / (100 * n)
        rivals = np.minimum(high / n + lam * few, low / n + lam * many)
        counts = np.arange(low, high)
        return counts[(counts / n + lam * middle < rivals - 1e-12).any(axis=0)].max()

    return Calculation(
        text=r"""
        Three trees are fitted to <<n>> points. One has <<few>> leaves and makes <<high>> mistakes,
        and another has <<many>> leaves and makes <<low>>. The third has <<middle>> leaves. We
        choose the tree with the least error rate plus $\lambda$ times its number of leaves. What
        is the greatest number of mistakes that the third can make, if some $\lambda \ge 0$ is to
        choose it with no tie?
        """,
        answer=ceil(chord) - 1,
        decimals=0,
        solution=r"""
        Plot mistakes against leaves; dividing by <<n>> only rescales $\lambda$. A tree above the
        segment between the other two is never chosen, and one on it can only tie. One below it
        wins when the line is parallel to the segment. At <<middle>> leaves the segment has height
        $<<high>> - <<high - low>> \times <<middle - few>>/<<many - few>> = <<float(chord):.2f>>$.
        Round down.
        """,
        wrong=[
            (high - 1, "Fitting better than the smaller tree is not enough for a penalty."),
            (ceil(chord), "This is just above the segment, and so in a dent."),
            ((high + low) // 2, "The third tree's size is not midway between the other two."),
        ],
        check=check,
        values=locals(),
    )


@question
def loss_on_a_smooth_frontier(rng):
    floor, b = rng.choice([0.1, 0.15, 0.2]), rng.choice([0.6, 0.9, 1.2, 1.5])
    lam = rng.choice([0.01, 0.02, 0.04, 0.05])
    c = sqrt(b / lam) - 1
    answer = floor + b / (1 + c)

    def check(sim):
        budgets = np.linspace(0, 20, 100_001)
        losses = floor + b / (1 + budgets)
        return losses[np.argmin(losses + lam * budgets)]

    return Calculation(
        text=r"""
        For every budget $c \ge 0$, the least training loss among the models of complexity at most
        $c$ is $F(c) = <<floor>> + <<b>>/(1 + c)$, and some model attains it. You minimize the loss
        plus $<<lam>>$ times the complexity. What is the training loss of the result, without the
        penalty?
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        A penalized fit lies on the frontier, so its complexity minimizes $F(c) + <<lam>>\, c$.
        This is convex, and least where the frontier has slope $-<<lam>>$, that is, where
        $<<b>>/(1 + c)^2 = <<lam>>$. So $c = <<c:.3f>>$, and $F(c) = <<answer:.3f>>$.
        """,
        wrong=[
            (answer + lam * c, "This includes the penalty."),
            (floor + b / (1 + lam), r"$\lambda$ is a slope, and not a budget."),
            (c, "This is the complexity of the result."),
        ],
        check=check,
        values=locals(),
    )


@question
def price_in_new_units(rng):
    a, b = rng.sample([3, 4, 5, 10, 12], 2)
    lam = rng.choice([0.02, 0.03, 0.05, 0.08])

    def check(sim):
        x = sim.normal(size=20)
        y = 2 * x + sim.normal(size=20)

        def weight(x, y, price):
            return minimize_scalar(lambda w: np.mean((w * x - y) ** 2) + price * abs(w)).x

        target = b * weight(x, y, lam)
        return brentq(lambda price: a * weight(a * x, b * y, price) - target, 0, 12, xtol=1e-5)

    return Calculation(
        text=r"""
        You fit $h(x) = w \cdot x$ by minimizing the mean squared error plus
        $\lambda \sum_j \lvert w_j \rvert$, with $\lambda = <<lam>>$. The data are then converted
        to other units: every feature is multiplied by <<a>>, and every target by <<b>>. Which
        $\lambda$ gives the same predictions as before, in the new units?
        """,
        answer=a * b * lam,
        decimals=2,
        solution=r"""
        The same predictions need the weights $<<b>>w/<<a>>$. That multiplies the loss by
        $<<b>>^2$, and the complexity by $<<b>>/<<a>>$. The price is in units of loss for each unit
        of complexity, so it is multiplied by $<<b>>^2/(<<b>>/<<a>>) = <<a * b>>$. With
        $\lambda = <<a * b * lam>>$, the new objective is $<<b>>^2$ times the old one.
        """,
        wrong=[
            (a * a * lam, "This would be right for a penalty on the squared weights."),
            (b * b * lam, "The weights change their scale too, and so does the complexity."),
            (a * lam / b, "This keeps the penalty as it was, but the loss has grown."),
        ],
        check=check,
        values=locals(),
    )


@question
def fit_at_a_higher_price(rng):
    size, loss = rng.integer(12, 16), rng.choice([0.1, 0.12, 0.15])
    lam = rng.choice([0.01, 0.02])
    drops = rng.sample([2, 4, 6], 3)
    rates = {"cheap": 0.5, "between": rng.choice([1.5, 2, 2.5]), "dear": 4}
    fits = {
        name: (size - drop, loss + rate * lam * drop)
        for (name, rate), drop in zip(rates.items(), drops, strict=True)
    }
    fits["larger"] = size + 2, loss - lam

    def check(sim):
        pairs = {name: ([size, fit[0]], [loss, fit[1]]) for name, fit in fits.items()}
        return {name: wins(0, *p, lam) and wins(1, *p, 3 * lam) for name, p in pairs.items()}

    return Concept(
        text=r"""
        A loss plus $\lambda$ times a complexity is minimized exactly. At $\lambda = <<lam>>$ the
        result has complexity <<size>> and loss <<loss:.2f>>. Which of these could be the result at
        $\lambda = <<3 * lam>>$, on the same data and with the same models?
        """,
        choices={
            "cheap": (
                "Complexity <<fits['cheap'][0]>> and loss <<fits['cheap'][1]:.2f>>.",
                """It gives up only <<lam / 2>> of loss for each unit of complexity, so it would
                have beaten the first model at the lower price.""",
            ),
            "between": (
                "Complexity <<fits['between'][0]>> and loss <<fits['between'][1]:.2f>>.",
                """It gives up <<rates['between'] * lam>> of loss for each unit of complexity. That
                lies between the two prices, so each model wins at its own.""",
            ),
            "dear": (
                "Complexity <<fits['dear'][0]>> and loss <<fits['dear'][1]:.2f>>.",
                """It gives up <<4 * lam>> of loss for each unit of complexity, so the first model
                still beats it at the higher price.""",
            ),
            "larger": (
                "Complexity <<fits['larger'][0]>> and loss <<fits['larger'][1]:.2f>>.",
                "A higher price never raises the complexity.",
            ),
        },
        answer="between",
        check=check,
        values=locals(),
    )


@question
def budget_between_two_fits(rng):
    convex, c = rng.choice([True, False]), rng.integer(4, 8)
    top, drop = rng.choice([50, 60, 70]), rng.choice([16, 20, 24])
    steep, gentle = drop // 4 + rng.integer(2, 3), drop // 4 - rng.integer(1, 3)
    chord, lowest = top - drop // 2, max(top - 2 * steep, top - drop + 2 * gentle)
    ranges = {
        "wide": (lowest, top),
        "below": (lowest, chord),
        "above": (chord, top),
        "ends": (top - drop, top),
    }
    setting = (
        "The models form a convex set, and the loss and the complexity are convex."
        if convex
        else "Nothing is known about convexity."
    )

    def check(sim):
        possible = []
        for value in range(100):  # the loss of a third model, whose complexity is c
            models = [c - 2, c, c + 2], [top, value, top - drop]
            fits = wins(0, *models, steep) and wins(2, *models, gentle)
            if fits and not (convex and np.diff(models[1], 2)[0] < 0):
                possible.append(min(top, value))
        return {name: ends == (min(possible), max(possible)) for name, ends in ranges.items()}

    return Concept(
        text=r"""
        A loss plus $\lambda$ times a complexity is minimized exactly. At $\lambda = <<steep>>$ the
        result has complexity <<c - 2>> and loss <<top>>. At $\lambda = <<gentle>>$ it has
        complexity <<c + 2>> and loss <<top - drop>>. <<setting>> What is the narrowest range that
        must hold the least loss among the models of complexity at most <<c>>?
        """,
        choices={
            "wide": (
                "From <<lowest>> to <<top>>.",
                """The frontier is nowhere below either supporting line, which gives <<lowest>>. It
                can stay at <<top>> only if it may have a dent, which convexity would forbid.""",
            ),
            "below": (
                "From <<lowest>> to <<chord>>.",
                """The supporting lines give <<lowest>>. The midpoint of the segment, <<chord>>, is
                an upper limit if the problem is convex, and otherwise need not be.""",
            ),
            "above": (
                "From <<chord>> to <<top>>.",
                "A model may lie below the segment, and be chosen by a price between these two.",
            ),
            "ends": (
                "From <<top - drop>> to <<top>>.",
                "This is not the narrowest: a loss below <<lowest>> would have won at one price.",
            ),
        },
        answer="below" if convex else "wide",
        check=check,
        values=locals(),
    )


@question
def least_objective_is_concave(rng):
    lam, k = rng.choice([0.1, 0.2, 0.5]), rng.choice([3, 4, 5])

    def check(sim):
        loss, complexity = sim.exponential(size=(2, 200, 6, 1))
        V = (loss + complexity * lam * np.arange(k + 1)).min(axis=1)
        return np.diff(V, 2).max() < 1e-12 and np.all(V[:, k] <= k * V[:, 1] + 1e-12)

    return Proof(
        text=r"""
        Each model $h$ in a finite set has a loss $A(h) \ge 0$ and a complexity $C(h) \ge 0$. For
        $\lambda \ge 0$, let $V(\lambda)$ be the least value of $A(h) + \lambda C(h)$, and let
        $h_\lambda$ attain it. Prove that, for all $\lambda, \mu \ge 0$,

        $$
        V(\mu) \le V(\lambda) + (\mu - \lambda)\, C(h_\lambda).
        $$

        Deduce that $V$ is concave, and that $V(<<k * lam>>) \le <<k>>\, V(<<lam>>)$.
        """,
        solution=r"""
        The model $h_\lambda$ is a candidate at the price $\mu$, so
        $V(\mu) \le A(h_\lambda) + \mu C(h_\lambda) = V(\lambda) + (\mu - \lambda) C(h_\lambda)$.

        Let $\lambda = s \mu_1 + (1 - s) \mu_2$, with $s$ in $[0, 1]$. Write the inequality for
        $\mu_1$ and for $\mu_2$, and average with these weights. The last terms cancel, which leaves
        $s V(\mu_1) + (1 - s) V(\mu_2) \le V(\lambda)$. So $V$ is concave.

        As the loss is not negative, $\lambda C(h_\lambda) \le V(\lambda)$. With
        $\lambda = <<lam>>$ and $\mu = <<k>>\lambda$, the inequality gives
        $V(\mu) \le V(\lambda) + <<k - 1>> \lambda C(h_\lambda) \le <<k>>\, V(\lambda)$.
        """,
        points=5,
        scheme=[
            (1, r"Uses $h_\lambda$ as a candidate at the other price."),
            (2, "Concavity, by averaging or as a minimum of straight lines, with the reason."),
            (2, "The last inequality (1 point), saying where $A \\ge 0$ is used (1)."),
        ],
        check=check,
        values=locals(),
    )
