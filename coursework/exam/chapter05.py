"""Chapter 5: ERM on a finite class."""

from fractions import Fraction
from itertools import product
from math import ceil, exp, log, sqrt

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


def crossing(falling, level, low, high):
    """Where a decreasing function passes a level, by bisection."""
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if falling(middle) > level else (low, middle)
    return high


@question
def validation_size_for_costs(rng):
    M, cost = rng.choice([12, 30, 60, 150, 400]), rng.choice([3, 4, 5])
    eps, delta = rng.choice([0.2, 0.25, 0.4, 0.5]), rng.choice([0.01, 0.05, 0.1])
    needed = cost**2 * log(2 * M / delta) / (2 * eps**2)
    rng.require(0.15 < needed % 1 < 0.85)  # so that a rounded logarithm gives the same integer

    def check(sim):
        def failure(n):
            return sum(exp(-2 * n * (eps / cost) ** 2) for _ in ("above", "below")) * M

        return ceil(crossing(failure, delta, 0, 1e6))

    return Calculation(
        text=r"""
        A missed fault costs <<cost>>, a false alarm costs 1, and a right answer costs nothing. You
        have <<M>> detectors, fixed in advance, and will test them all on the same $n$ independent
        cases. What is the least $n$ for which Hoeffding's inequality and the union bound guarantee
        that, with probability at least <<1 - delta>>, every detector's average cost is within
        $\pm <<eps>>$ of its expected cost? Keep five decimal places in any logarithm.
        """,
        answer=ceil(needed),
        decimals=0,
        solution=r"""
        The loss lies in $[0, <<cost>>]$. Each detector can miss in two directions, each with
        probability at most $\exp(-2n \times <<eps>>^2/<<cost>>^2)$. The <<2 * M>> probabilities
        add up to at most <<delta>> when

        $$
        n \ge \frac{<<cost>>^2 \ln(<<2 * M>>/<<delta>>)}{2 \times <<eps>>^2} = <<needed:.2f>>.
        $$

        Round up.
        """,
        wrong=[
            (ceil(needed / cost**2), "This is for a loss in $[0, 1]$. The range enters squared."),
            (ceil(needed / cost), "The range of the loss enters squared."),
            (ceil(cost**2 * log(M / delta) / (2 * eps**2)), "This covers only one direction."),
            (ceil(cost**2 * log(2 / delta) / (2 * eps**2)), "This covers only one detector."),
        ],
        check=check,
        values=locals(),
    )


@question
def flawless_winner_certificate(rng):
    M, n = rng.choice([8, 25, 40, 120, 500]), rng.choice([30, 40, 50, 60])
    delta = rng.choice([0.01, 0.02, 0.05])
    answer = 1 - (delta / M) ** (1 / n)

    def check(sim):
        from labsupport.bounds import holdout_bound

        return holdout_bound(0, n, delta, size=M).total

    return Calculation(
        text=r"""
        You fit <<M>> classifiers, and then score them on <<n>> fresh independent examples. The
        best makes no mistakes. Using the exact binomial probability, and sharing
        $\delta = <<delta>>$ equally among the classifiers, what upper limit can you put on its
        risk with confidence $1 - \delta$?
        """,
        answer=answer,
        decimals=4,
        solution=r"""
        A classifier of risk $r$ makes no mistakes with probability $(1 - r)^{<<n>>}$. We rule out
        every $r$ for which this is below $\delta/M = <<delta>>/<<M>>$. The largest that remains is
        $1 - (<<delta>>/<<M>>)^{1/<<n>>} = <<answer:.4f>>$.
        """,
        wrong=[
            (1 - delta ** (1 / n), "This treats the winner as if it had been the only candidate."),
            (sqrt(log(M / delta) / (2 * n)), "This is Hoeffding's limit, not the exact one."),
            (log(M / delta) / n, r"This replaces $1 - r$ by $e^{-r}$. It is valid, but not exact."),
        ],
        check=check,
        values=locals(),
    )


@question
def regret_of_two_on_few_points(rng):
    n = rng.choice([2, 3])
    a, b = sorted(rng.sample([0.1, 0.2, 0.3, 0.4], 2))
    same = round(1 - a - b, 1)
    if n == 2:
        tie, loses = same**2 + 2 * a * b, a**2 + 2 * a * same
        tie_sum, loses_sum = "s^2 + 2ab", "a^2 + 2as"
    else:
        tie, loses = same**3 + 6 * a * b * same, a**3 + 3 * a**2 * (b + same) + 3 * a * same**2
        tie_sum, loses_sum = "s^3 + 6abs", "a^3 + 3a^2(b + s) + 3as^2"
    answer = (b - a) * (loses + tie / 2)

    def check(sim):
        losses, chances = np.array([[1, 0], [0, 1], [0, 0]]), np.array([a, b, same])
        risks, total = chances @ losses, 0
        for sample in map(list, product(range(3), repeat=n)):
            errors = losses[sample].sum(axis=0)
            total += chances[sample].prod() * risks[errors == errors.min()].mean()
        return total - risks.min()

    return Calculation(
        text=r"""
        A class holds two classifiers. On a random example, only $g$ is wrong with probability
        <<a>>, only $h$ is wrong with probability <<b>>, and otherwise both are right. ERM sees
        <<n>> independent examples, and settles a tie by a fair coin. Find its expected estimation
        error under the 0-1 loss.
        """,
        answer=answer,
        decimals=4,
        solution=r"""
        The risks are $a = <<a>>$ and $b = <<b>>$, so the estimation error is <<b - a:.1f>> if ERM
        picks $h$, and 0 otherwise. Both are right with probability $s = <<same>>$. The classifier
        $h$ makes fewer mistakes with probability $<<loses_sum>> = <<loses:.3f>>$, and they tie with
        probability $<<tie_sum>> = <<tie:.3f>>$. The answer is
        $<<b - a:.1f>> \times (<<loses:.3f>> + <<tie:.3f>>/2) = <<answer:.4f>>$.
        """,
        wrong=[
            ((b - a) * loses, "Half of the ties also go to the worse classifier."),
            (loses + tie / 2, "This is the chance of a wrong choice. Multiply by what it costs."),
            (a + answer, "This is the expected risk. Subtract the least risk in the class."),
        ],
        check=check,
        values=locals(),
    )


@question
def what_the_tube_settles(rng):
    eps = rng.choice([2, 3, 4, 5])
    first, lead = rng.integer(12, 25), rng.integer(1, 14)
    rng.require(lead not in (eps, 2 * eps, 4 * eps))
    answer = "settled" if lead > 2 * eps else "open"

    def check(sim):
        tube = np.arange(-eps, eps + 1)
        difference = np.subtract.outer(first + tube, first + lead + tube)
        regret = max(difference.max(), 0)
        return {
            "settled": regret == 0,
            "open": regret > 0 and regret == 2 * eps - lead,
            "full": regret == 2 * eps,
            "unlimited": regret > 2 * eps,
        }

    return Concept(
        text=r"""
        On a validation set, the best of many classifiers has error <<first / 100:.2f>> and the
        runner-up has <<(first + lead) / 100:.2f>>. Suppose that every classifier's error is within
        $\pm <<eps / 100>>$ of its risk. What is the largest amount by which these facts allow the
        winner's risk to exceed the least risk on the list?
        """,
        choices={
            "settled": (
                "Zero: the winner has the least risk.",
                r"""This holds when the lead, <<lead / 100>>, is at least twice the half-width,
                <<2 * eps / 100>>. Both errors may be off, in opposite directions.""",
            ),
            "open": (
                "It is <<abs(2 * eps - lead) / 100>>.",
                r"""The winner's risk is at most <<(first + eps) / 100>>, and any other is at least
                <<(first + lead - eps) / 100>>. The difference counts only if the first is the
                larger.""",
            ),
            "full": (
                "It is <<2 * eps / 100>>.",
                "Twice the half-width is reached only in a tie. The winner's lead comes off it.",
            ),
            "unlimited": (
                "No limit follows without the number of classifiers.",
                "Their number affects the chance that all are so close. We are told that they are.",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def one_class_inside_another(rng):
    small, large = rng.choice([5, 10, 20]), rng.choice([50, 200, 1000])
    n = rng.choice([40, 100, 250])

    def check(sim):
        held = dict.fromkeys(["approximation", "estimation", "risk", "gap"], True)
        for _ in range(200):  # if members err independently, any list of errors can occur
            risks = sim.uniform(0.2, 0.5, 6)
            errors = sim.integers(n + 1, size=6) / n
            few, all_ = errors[:3].argmin(), errors.argmin()
            held["approximation"] &= risks.min() <= risks[:3].min()
            held["estimation"] &= risks[all_] - risks.min() >= risks[few] - risks[:3].min()
            held["risk"] &= risks[all_] <= risks[few]
            held["gap"] &= risks[all_] - errors[all_] >= risks[few] - errors[few]
        return held

    return Concept(
        text=r"""
        A class of <<small>> classifiers is enlarged to <<large>> by adding new ones. ERM is run in
        each class, on the same sample of <<n>> points. Which statement is true for every
        distribution and every such sample?
        """,
        choices={
            "approximation": (
                "The approximation error does not rise.",
                "The best of the old members is still there, so the least risk cannot rise.",
            ),
            "estimation": (
                "The estimation error does not fall.",
                """Its bound rises. But a new member may be both the best and ERM's choice, and the
                error is then 0.""",
            ),
            "risk": (
                "The risk of ERM's choice does not rise.",
                "That is true of its training error. A poor new member may win by luck.",
            ),
            "gap": (
                "The risk minus the training error of ERM's choice does not fall.",
                """That is true of the worst gap in the class. ERM may move from a lucky member to
                a good one, whose gap is small.""",
            ),
        },
        answer="approximation",
        check=check,
        values=locals(),
    )


@question
def paired_comparison_with_the_best(rng):
    M, lead = rng.choice([6, 11, 21, 51]), Fraction(1, rng.choice([4, 5, 10]))
    factor = lead**2 / 2

    def check(sim):
        # Against a rival that is wrong exactly when the best is right, the law is binomial.
        n = ceil(log(4 * (M - 1)) / factor)
        law = np.ones(1)
        for _ in range(n):
            law = np.convolve(law, [float(1 + lead) / 2, float(1 - lead) / 2])
        return (M - 1) * law[(n + 1) // 2 :].sum() <= (M - 1) * exp(-n * factor)

    return Proof(
        text=r"""
        A fixed class has <<M>> classifiers. Under the 0-1 loss, the risk of one of them, $h^*$, is
        lower than that of every other by at least $<<lead>>$. Prove that, on $n$ independent
        examples, the probability that some other member has a training error no greater than
        that of $h^*$ is at most $<<M - 1>>\, e^{-n/<<1 / factor>>}$.

        You may use Hoeffding's inequality: the average of $n$ independent variables in $[a, b]$
        falls below its mean by $\varepsilon$ or more with probability at most
        $e^{-2n\varepsilon^2/(b-a)^2}$. Say where independence is needed, and where it is not.
        """,
        solution=r"""
        Fix $h \ne h^*$, and let $Z_i$ be the loss of $h$ minus the loss of $h^*$ on example $i$.
        The $Z_i$ are independent, because the examples are and both classifiers are fixed. They
        lie in $[-1, 1]$, and have mean $R(h) - R(h^*) \ge <<lead>>$.

        If $h$ does at least as well as $h^*$ on the sample, their average is at most 0, and so is
        below its mean by at least $<<lead>>$. With $b - a = 2$, this has probability at most
        $\exp(-2n/(4 \times <<1 / lead>>^2)) = e^{-n/<<1 / factor>>}$. Add this over the
        <<M - 1>> other members. The union bound needs no independence between classifiers, and nor
        did we need the two losses on one example to be independent.
        """,
        points=5,
        scheme=[
            (1, "Works with the difference of the two losses on each example."),
            (1, "Gives its range, of length 2, and the limit on its mean."),
            (1, "Turns the event into a deviation, and finds the exponent."),
            (1, "Applies the union bound to the <<M - 1>> rivals."),
            (1, "Says that examples must be independent, and that classifiers need not be."),
        ],
        check=check,
        values=locals(),
    )
