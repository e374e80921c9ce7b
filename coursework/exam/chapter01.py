"""Chapter 1: risk and empirical risk."""

from fractions import Fraction
from itertools import product
from math import comb

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


@question
def excess_risk_of_a_triage_rule(rng):
    shares = rng.sample([0.2, 0.3, 0.5], 3)
    eta = [rng.choice(c) for c in ([0.05, 0.1, 0.2], [0.25, 0.3, 0.4], [0.7, 0.8, 0.9])]
    risk = shares[0] * eta[0] + shares[1] * (1 - eta[1]) + shares[2] * (1 - eta[2])
    bayes = sum(s * min(e, 1 - e) for s, e in zip(shares, eta, strict=True))
    answer = risk - bayes

    def check(sim):
        patients = [
            (x, y)
            for x in range(3)
            for y, chance in [(1, eta[x]), (-1, 1 - eta[x])]
            for _ in range(round(200 * shares[x] * chance))
        ]
        mistakes = {h: sum(h[x] != y for x, y in patients) for h in product([-1, 1], repeat=3)}
        return (mistakes[-1, 1, 1] - min(mistakes.values())) / len(patients)

    return Calculation(
        text=r"""
        A test's reading $X$ is low, medium or high, and the label $Y$ is $-1$ or $+1$.

        | Reading $x$ | Low | Medium | High |
        |---|---|---|---|
        | $\mathbb P(X = x)$ | <<shares[0]>> | <<shares[1]>> | <<shares[2]>> |
        | $\mathbb P(Y = 1 \mid X = x)$ | <<eta[0]>> | <<eta[1]>> | <<eta[2]>> |

        A rule predicts $-1$ for a low reading, and $+1$ otherwise. Find its excess risk over the
        Bayes risk, under the 0-1 loss.
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        The Bayes classifier gives the more probable label, so it differs from the rule only at a
        medium reading. There the rule errs with probability <<1 - eta[1]>>, and the Bayes
        classifier with probability <<eta[1]>>. The excess is
        $<<shares[1]>> \times <<1 - 2 * eta[1]>> = <<answer:.3f>>$. Equivalently, subtract the
        Bayes risk <<bayes:.3f>> from the rule's risk <<risk:.3f>>.
        """,
        wrong=[
            (risk, "This is the risk. The Bayes risk is not zero, and must be subtracted."),
            (shares[1], "This is how often the two rules differ, but then either can be wrong."),
            (1 - 2 * eta[1], "Weight the extra loss by the probability of a medium reading."),
        ],
        check=check,
        values=locals(),
    )


@question
def least_risk_through_the_origin(rng):
    xs = sorted(rng.sample(range(1, 6), 2))
    c, noise = rng.integer(2, 6), rng.choice([0.5, 1, 1.5, 2])
    w = Fraction(c * sum(xs), xs[0] ** 2 + xs[1] ** 2)
    distance = float(sum((w * x - c) ** 2 for x in xs) / 2)
    rng.require(distance > 0.2)
    answer = noise + distance

    def check(sim):
        pairs = np.array([(x, c + sign * noise**0.5) for x in xs for sign in (-1, 1)])
        return np.linalg.lstsq(pairs[:, :1], pairs[:, 1])[1][0] / 4

    return Calculation(
        text=r"""
        The input $X$ is <<xs[0]>> or <<xs[1]>> with equal probability. The target is
        $Y = <<c>> + e$, where $e$ is independent of $X$, with mean 0 and variance <<noise>>. The
        class $\mathcal H$ holds the predictors $h(x) = wx$, for all real $w$. Find the least risk
        in this class under the square loss.
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        The regression function is the constant <<c>>. A risk is the noise variance plus the mean
        squared distance from it:

        $$
        R(w) = <<noise>> + \frac{(w \cdot <<xs[0]>> - <<c>>)^2 + (w \cdot <<xs[1]>> - <<c>>)^2}{2}.
        $$

        The derivative vanishes at $w = <<c>>\, \mathbb E X / \mathbb E X^2 = <<w>>$. The second
        term is then <<distance:.3f>>, and the risk is <<answer:.3f>>.
        """,
        wrong=[
            (noise, "This is the Bayes risk, but the regression function is not in the class."),
            (distance, "This is the excess risk. Every predictor also pays the noise variance."),
            (noise + 2 * distance, "Each input has probability one half: average, do not add."),
        ],
        check=check,
        values=locals(),
    )


@question
def gap_of_a_majority_vote(rng):
    n, p = rng.choice([3, 5]), rng.choice([0.55, 0.6, 0.65, 0.7, 0.75, 0.8])
    chances = [comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]
    misled = sum(chances[: n // 2 + 1])
    risk = misled * p + (1 - misled) * (1 - p)
    train = sum(chance * min(k, n - k) / n for k, chance in enumerate(chances))
    answer = risk - train

    def check(sim):
        gap = 0
        for labels in map(np.array, product([-1, 1], repeat=n)):
            error, h = min((np.mean(labels != h), h) for h in (-1, 1))
            gap += np.where(labels > 0, p, 1 - p).prod() * ({1: 1 - p, -1: p}[h] - error)
        return gap

    return Calculation(
        text=r"""
        Labels are independent, and are $+1$ with probability <<p>> and $-1$ otherwise. The class
        holds the two constant classifiers. Empirical risk minimization (ERM) under the 0-1 loss
        is run on <<n>> labels. Find the expected value, over samples, of its risk minus its
        training error.
        """,
        answer=answer,
        decimals=3,
        tolerance=0.002,
        solution=r"""
        ERM follows the majority. The number $k$ of positive labels is binomial, and takes the
        values $0, \dots, <<n>>$ with probabilities <<[round(c, 5) for c in chances]>>.

        The majority is negative with probability <<misled:.4f>>. The risk is then <<p>>, and
        otherwise <<1 - p>>, so its mean is <<risk:.4f>>. The training error is
        $\min(k, <<n>> - k)/<<n>>$, with mean <<train:.4f>>. The difference is <<answer:.3f>>.
        """,
        wrong=[
            (0, "Empirical risk is unbiased for a fixed classifier, but ERM's is chosen."),
            (1 - p - train, "ERM sometimes picks the worse constant, which raises its mean risk."),
            (risk, "This is the expected risk. Subtract the expected training error."),
        ],
        points=4,
        check=check,
        values=locals(),
    )


@question
def is_the_goal_within_the_class(rng):
    bayes = rng.integer(6, 12)
    train = bayes + rng.choice([6, 8, 10])
    risk = train + rng.choice([4, 6, 8])
    goals = {"inside": risk + 2, "outside": bayes + 3, "none": bayes - 2}
    goals["open"] = (train + risk) // 2
    answer = rng.choice(list(goals))
    goal = goals[answer]

    def check(sim):
        # Build problems with these two averages: ERM sees one of two equally likely examples,
        # and takes the member whose loss on it is least. A row holds one member's two losses.
        least = []
        for middle in np.linspace(train + 0.5, risk - 0.5, 9):
            problems = [np.array([[train, 2 * risk - train], [2 * risk - train, train]])]
            problems.append(np.vstack([problems[0], [middle, middle]]))
            for losses in problems:
                chosen = losses[losses.argmin(axis=0)]
                assert np.allclose([chosen.diagonal().mean(), chosen.mean()], [train, risk])
                least.append(losses.mean(axis=1).min())
        reached = np.array(least) <= goal
        return {
            "inside": reached.all(),
            "outside": not reached.any() and goal >= bayes,
            "none": goal < bayes,
            "open": reached.any() and not reached.all(),
        }

    return Concept(
        text=r"""
        A problem has Bayes risk <<bayes>>. Averaged over its samples of one size, empirical risk
        minimization over a fixed class $\mathcal H$ has training error <<train>> and risk <<risk>>.
        You need a predictor whose risk is at most <<goal>>. What is the most that these numbers
        establish?
        """,
        choices={
            "inside": (
                r"Some member of $\mathcal H$ is good enough.",
                r"""The least risk in the class is at most the expected risk, <<risk>>. This
                settles the matter when the goal is above that number.""",
            ),
            "outside": (
                r"No member of $\mathcal H$ is good enough, but some other predictor is.",
                r"""The least risk in the class is at least the expected training error, <<train>>.
                So this follows when the goal lies between <<bayes>> and <<train>>.""",
            ),
            "none": (
                r"No predictor is good enough, whether in $\mathcal H$ or not.",
                "This holds just when the goal is below the Bayes risk, <<bayes>>.",
            ),
            "open": (
                r"Some predictor is good enough, but for $\mathcal H$ we cannot tell.",
                """The least risk in the class lies between <<train>> and <<risk>>, so the matter
                is open only for a goal in that range.""",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def four_ways_to_keep_score(rng):
    n, weight = rng.integer(5, 8), rng.choice([3, 4, 5])

    def check(sim):
        risk = sim.uniform(0.2, 0.4)
        losses = np.array(list(product([0, 1], repeat=n)))
        chances = np.where(losses, risk, 1 - risk).prod(axis=1)
        first = np.where(losses.any(axis=1), losses.argmax(axis=1) + 1, np.inf)
        scores = {
            "repeated": np.average(losses, axis=1, weights=[weight] + [1] * (n - 1)),
            "trimmed": np.sort(losses)[:, 1:-1].mean(axis=1),
            "stopped": 1 / first,
            "better": np.minimum(losses[:, :2].mean(axis=1), losses[:, 2:].mean(axis=1)),
        }
        return {name: np.isclose(chances @ score, risk) for name, score in scores.items()}

    return Concept(
        text=r"""
        A classifier is fixed, and then tested on <<n>> independent examples from the distribution
        of interest. The loss is 1 for a mistake, and otherwise 0. Which report is an unbiased
        estimate of the risk, whatever the risk is?
        """,
        choices={
            "repeated": (
                "The weighted mean loss, with the first example counted <<weight>> times.",
                """Each loss has the risk as its mean, and the weights are fixed and add up to 1.
                Repeating an example raises the variance, but adds no bias.""",
            ),
            "trimmed": (
                "The mean loss after one largest and one smallest loss are removed.",
                "If mistakes are rare, this tends to remove the only one, and so is too low.",
            ),
            "stopped": (
                "The mean loss up to and including the first mistake, or 0 if there is none.",
                """The losses decide how many examples count. An early mistake is never diluted by
                later successes, so this is too high.""",
            ),
            "better": (
                "The lower of two mean losses: on the first two examples, and on the rest.",
                "Each mean is unbiased, but the choice of the lower one makes it optimistic.",
            ),
        },
        answer="repeated",
        check=check,
        values=locals(),
    )


@question
def bayes_risk_of_a_rounded_input(rng):
    width, groups = rng.choice([2, 3, 5, 10]), rng.choice([4, 6, 8])

    def check(sim):
        joint = sim.dirichlet(np.ones(width * groups * 3))
        x, y = np.repeat(np.arange(width * groups), 3), sim.normal(size=len(joint))

        def best(seen):
            return (np.bincount(seen, joint * y) / np.bincount(seen, joint))[seen]

        f, g = best(x), best(x // width)
        return np.isclose(joint @ (y - g) ** 2 - joint @ (y - f) ** 2, joint @ (f - g) ** 2)

    return Proof(
        text=r"""
        The input $X$ takes each of the values $0, 1, \dots, <<width * groups - 1>>$ with positive
        probability, and the target $Y$ is bounded. A database keeps only $Z$, which is $X$ rounded
        down to a multiple of <<width>>. Let $f(X) = \mathbb E[Y \mid X]$ and
        $g(Z) = \mathbb E[Y \mid Z]$. Using only the rules for conditional expectation, prove that

        $$
        \mathbb E (Y - g(Z))^2 = \mathbb E (Y - f(X))^2 + \mathbb E (f(X) - g(Z))^2 .
        $$

        Deduce a necessary and sufficient condition on $f$ for the rounding to leave the Bayes risk
        under square loss unchanged.
        """,
        solution=r"""
        Write $Y - g(Z) = B + A$, with $B = Y - f(X)$ and $A = f(X) - g(Z)$. Since $Z$ is a function
        of $X$, so is $A$. Also $\mathbb E[B \mid X] = 0$. By the tower rule,
        $\mathbb E[AB] = \mathbb E[A\, \mathbb E[B \mid X]] = 0$, and expanding the square gives the
        identity.

        Its first two terms are the Bayes risks with the inputs $Z$ and $X$. They are equal exactly
        when $f(X) = g(Z)$ at every value of $X$. This makes $f$ constant on each group of <<width>>
        inputs that share a $Z$. Conversely, if $f$ is constant on each group, then
        $g(Z) = \mathbb E[f(X) \mid Z] = f(X)$, by the tower rule.
        """,
        points=5,
        scheme=[
            (1, "Adds and subtracts $f(X)$, and expands the square."),
            (2, "Notes that $g(Z)$ is a function of $X$ (1), and removes the cross term (1)."),
            (2, "Shows that $f$ must be constant on each group (1), and that this suffices (1)."),
        ],
        check=check,
        values=locals(),
    )
