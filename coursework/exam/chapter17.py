"""Chapter 17: stability."""

from fractions import Fraction
from itertools import combinations, product
from math import ceil, floor, sqrt

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


@question
def rise_of_a_weighted_mean(rng):
    weights = rng.sample(rng.choice([[0.5, 0.3, 0.2], [0.6, 0.3, 0.1], [0.7, 0.2, 0.1]]), 3)
    top, p = rng.choice([2, 4, 5, 10]), rng.choice([0.2, 0.3, 0.4])
    variance = top**2 * p * (1 - p)
    answer = 2 * weights[0] * variance

    def check(sim):
        y = np.array(list(product([0, top], repeat=4)))
        rises = (y[:, [3, 1, 2]] @ weights - y[:, 0]) ** 2 - (y[:, :3] @ weights - y[:, 0]) ** 2
        return np.where(y > 0, p, 1 - p).prod(axis=1) @ rises

    return Calculation(
        text=r"""
        Targets are independent, and each is <<top>> with probability <<p>> and 0 otherwise. From
        three of them, an algorithm predicts the constant
        $<<weights[0]>>\, y_1 + <<weights[1]>>\, y_2 + <<weights[2]>>\, y_3$. Replace $y_1$ by a new
        independent target, and refit. By how much does the square loss on the **old** $y_1$ rise,
        in expectation?
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        Call the two predictions $h$ and $h'$. They have the same distribution, so
        $\mathbb E (h' - y_1)^2 - \mathbb E (h - y_1)^2 = 2\, \mathbb E [(h - h')\, y_1]$. Now
        $h - h' = <<weights[0]>>\,(y_1 - y')$, and $\mathbb E[(y_1 - y')\, y_1]$ is the variance of
        a target, $<<top>>^2 \times <<p>> \times <<1 - p>> = <<variance>>$. The expected rise is
        $2 \times <<weights[0]>> \times <<variance>> = <<answer:.3f>>$.
        """,
        wrong=[
            (2 * variance / 3, "This is the expected gap: the average of three unequal rises."),
            (2 * weights[0] ** 2 * variance, "This is the mean squared change of the prediction."),
            (0, "That is the expected change on an example that neither fit has seen."),
        ],
        check=check,
        values=locals(),
    )


@question
def examples_for_a_stable_fit(rng):
    length, c = rng.choice([3, 4, 5]), rng.choice([1.5, 2, 4, 6])
    target = rng.choice([0.07, 0.09, 0.11, 0.13, 0.14])
    needed = (2 * length * c / target) ** 2
    rng.require(0.1 < needed % 1 < 0.9)

    def check(sim):
        def excess(n):
            lam = np.geomspace(1e-5, 10, 200)
            for _ in range(3):  # zoom in on the best penalty
                costs = lam * c**2 + length * length / (lam * n)
                lam = np.linspace(*lam[[costs.argmin() - 1, costs.argmin() + 1]], 200)
            return costs.min()

        low, high = 1, 10**6
        while high - low > 1:
            n = (low + high) // 2
            low, high = (n, high) if excess(n) > target else (low, n)
        return high

    return Calculation(
        text=r"""
        We minimize the mean hinge loss plus $\lambda \lVert w \rVert^2$, on $n$ independent
        examples whose feature vectors have length at most <<length>>. For a convex $L$-Lipschitz
        loss, this algorithm is $L^2/(\lambda n)$-uniformly stable. With the best $\lambda$, what is
        the least $n$ at which this guarantees an expected hinge risk of at most
        $R(u) + <<target>>$, for every $u$ with $\lVert u \rVert \le <<c>>$?
        """,
        answer=ceil(needed),
        decimals=0,
        solution=r"""
        The hinge has slope at most 1 in the score, so $L = <<length>>$. The fit's training loss is
        at most the objective of $u$, whose mean is at most $R(u) + \lambda c^2$ with $c = <<c>>$.
        The expected gap adds $L^2/(\lambda n)$. The sum is least at $\lambda = L/(c\sqrt n)$, where
        it exceeds $R(u)$ by $2Lc/\sqrt n$. So we need
        $n \ge (2 \times <<length>> \times <<c>>/<<target>>)^2 = <<needed:,.2f>>$. Round up.
        """,
        wrong=[
            (ceil(needed / 4), "The penalty and the gap each cost $Lc/\\sqrt n$."),
            (ceil(needed / length**2), "The Lipschitz constant in $w$ is the features' length."),
            (ceil(sqrt(needed)), "The best penalty falls with $n$, so the rate is a square root."),
        ],
        check=check,
        values=locals(),
    )


@question
def steps_within_a_stability_budget(rng):
    n, length = rng.choice([5000, 8000, 12000]), rng.choice([2, 3])
    first, later = rng.choice([(0.2, 0.03), (0.1, 0.03), (0.25, 0.07), (0.2, 0.07)])
    warm, target = rng.choice([40, 60, 100]), rng.choice([0.1, 0.15, 0.2])
    total = target * n / (2 * length**2)
    more = (total - warm * first) / later
    rng.require(more > 50 and 0.1 < more % 1 < 0.9)

    def check(sim):
        # Follow the expected distance between two runs, each pushed the opposite way.
        rates = np.r_[np.full(warm, first), np.full(20_000, later)]
        distance = np.cumsum((rates * length + rates * length) / n)
        return np.sum(length * distance <= target)

    return Calculation(
        text=r"""
        SGD runs on <<n:,>> examples, and picks one uniformly and independently at each step. Every
        loss is convex, <<length>>-Lipschitz and 4-smooth in the weights. The learning rate is
        <<first>> for the first <<warm>> steps, and <<later>> after that. Follow the expected
        distance between two runs on samples that differ in one example. For at most how many steps
        in all does this argument guarantee a uniform stability of <<target>>?
        """,
        answer=warm + floor(more),
        decimals=0,
        solution=r"""
        Both rates are below $2/\beta = 0.5$, so a shared example never separates the runs. The
        replaced one is picked with probability $1/n$, and adds at most $2\alpha_t L$ to their
        distance. A loss changes by at most $L$ times that, so
        $\varepsilon = \frac{2L^2}{n} \sum_t \alpha_t$. With $L = <<length>>$ the rates may add up
        to <<total:.3f>>. The first steps use <<warm * first>>, which leaves room for <<more:.2f>>
        more. Round down, and add <<warm>>.
        """,
        wrong=[
            (floor(more), "The first steps count too."),
            (
                warm + floor((total * length - warm * first) / later),
                "This limits the distance. The loss can change by $L$ times as much.",
            ),
            (
                warm + floor((2 * total - warm * first) / later),
                "Both runs move at the replaced example, perhaps in opposite directions.",
            ),
        ],
        check=check,
        values=locals(),
    )


@question
def shared_step_on_a_quadratic(rng):
    a, b = rng.choice([-2, -1, 1, 2]), rng.choice([3, 6, 12])
    rate = rng.choice([0.1, 0.25, 0.5])
    answer = [["never", "second"], ["first", "both"]][a < 0][rate * b > 2]
    working = f"Here the differences are multiplied by {1 - rate * a:g} and {1 - rate * b:g}."

    def check(sim):
        def step(w):
            nudges = 1e-4 * np.eye(2)
            slope = ((w + nudges) ** 2 - (w - nudges) ** 2) @ [a / 2, b / 2] / 2e-4
            return w - rate * slope

        w = sim.normal(size=2)
        grows = tuple(np.linalg.norm(step(w + move) - step(w)) > 1 for move in np.eye(2))
        cases = {"never": (0, 0), "first": (1, 0), "second": (0, 1), "both": (1, 1)}
        return {name: grows == case for name, case in cases.items()}

    return Concept(
        text=r"""
        Two runs of SGD take a step on the same example, with learning rate <<rate>>. Its loss is
        $\frac12 (a w_1^2 + b w_2^2)$, with $a = <<a>>$ and $b = <<b>>$. Before the step, the runs
        differ in just one of the two weights. In which case does the step move them further apart?
        """,
        choices={
            "never": (
                "In neither case.",
                "That needs both differences to be multiplied by at most 1 in size. <<working>>",
            ),
            "first": (
                "Only if they differ in $w_1$.",
                "A difference grows along a direction of negative curvature. <<working>>",
            ),
            "second": (
                "Only if they differ in $w_2$.",
                "A difference grows if the rate times the curvature exceeds 2. <<working>>",
            ),
            "both": (
                "In both cases.",
                "That needs a hill or an overshoot for each of the differences. <<working>>",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def stability_in_new_units(rng):
    scale, more, keep = rng.choice([2, 3, 5]), rng.choice([4, 9, 16]), rng.choice([True, False])
    powers = {"square": 2, "linear": 1, "none": 0, "inverse": -2}
    claims = {name: Fraction(scale) ** power / more for name, power in powers.items()}
    if keep:
        action, working = r"keep $\lambda$", r"$\lambda$ stays"
    else:
        action = r"change $\lambda$ so that any one sample gets the same fitted scores as before"
        working = rf"the weights are divided by {scale}, so $\lambda$ is multiplied by {scale**2}"

    def check(sim):
        def change(x, n, lam):
            # One weight, where the bound is attained: one label turns the majority.
            w = np.linspace(-0.02, 0.02, 401)
            plus, minus = np.maximum(1 - x * w, 0), np.maximum(1 + x * w, 0)
            fits = []
            for k in (n // 2, n // 2 + 1):
                curve = np.polyfit(w, (k * plus + (n - k) * minus) / n + lam * w**2, 2)
                fits.append(-curve[1] / (2 * curve[0]))
            return abs(max(1 - x * fits[0], 0) - max(1 - x * fits[1], 0))

        # The first fit is zero, so the change in the loss is the second fit's score.
        before = change(1, 10, 10)
        matching = (k for k in range(10, 300, 10) if np.isclose(change(scale, 10, k), before))
        ratio = change(scale, 10 * more, 10 if keep else next(matching)) / before
        return {name: np.isclose(ratio, float(claim)) for name, claim in claims.items()}

    return Concept(
        text=r"""
        A linear score is fitted by the mean hinge loss plus $\lambda \lVert w \rVert^2$. If the
        loss is $L$-Lipschitz in $w$, its uniform stability is at most $L^2/(\lambda n)$. You
        multiply every feature by <<scale>>, and <<action>>. You then collect <<more>> times as many
        examples. By what factor is the bound multiplied in all?
        """,
        choices={
            name: (
                f"$<<claims['{name}']>>$",
                rf"""This needs $L^2/\lambda$ to be multiplied by $<<claims['{name}'] * more>>$.
                Here $L$, the greatest length of the features, is multiplied by <<scale>>, and
                <<working>>.""",
            )
            for name in claims
        },
        answer="square" if keep else "none",
        check=check,
        values=locals(),
    )


@question
def subsampling_is_stable(rng):
    m, n = rng.choice([20, 30, 50]), rng.choice([200, 500, 1000])
    share = Fraction(m, n)

    def check(sim):
        # An arbitrary algorithm on 2 of 5 examples: a table of its losses on one more example.
        table, pairs = sim.random((6, 6)), list(combinations(range(5), 2))
        old, new = (
            np.mean([table[rows[i], rows[j]] for i, j in pairs])
            for rows in ([0, 1, 2, 3, 4], [5, 1, 2, 3, 4])
        )
        picked = np.mean(sim.random((200, n)).argsort(axis=1)[:, :m] == 0) * m
        return abs(old - new) <= 2 / 5 and abs(picked - m / n) < 6 * sqrt(m / n / 200)

    return Proof(
        text=r"""
        A loss lies in $[0, 1]$. Given <<n:,>> examples, an algorithm picks <<m>> of them uniformly
        without replacement, and hands only these to an arbitrary deterministic learner. Prove that
        it is $\varepsilon$-uniformly stable with $\varepsilon = <<share>>$, where each loss is
        averaged over the pick. The learner can fit any labels. Why does this not contradict the
        fact that a method which fits random labels has no useful uniform stability?
        """,
        solution=r"""
        Let $S$ and $S'$ differ at position $i$, and fix an example $z$. The positions picked have
        the same distribution for both samples, so we may use the same pick for both averages. If it
        omits $i$, the learner gets the same data, and the two losses on $z$ are equal. Otherwise
        they differ by at most 1. By symmetry, $i$ is picked with probability $<<m>>/<<n>>$. So the
        averages differ by at most $<<share>>$.

        The whole algorithm does not fit random labels. Its training error is measured on all
        <<n:,>> examples, and on the <<n - m>> that were not picked it can only guess.
        """,
        points=5,
        scheme=[
            (1, "Uses the same pick on both samples, and says why that is allowed."),
            (1, "The losses agree unless the replaced position is picked."),
            (1, "Multiplies the chance of picking it by the range of the loss."),
            (2, "The training error is over the whole sample (1), most of which is unfitted (1)."),
        ],
        check=check,
        values=locals(),
    )
