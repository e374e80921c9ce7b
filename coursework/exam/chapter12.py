"""Chapter 12: surrogate losses."""

from math import sqrt

import numpy as np
from scipy.optimize import brentq, linprog

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1

SCORES = np.arange(-4000, 4001) / 1000


def gap(phi, eta):
    """What the best wrong score costs beyond the best score, by search, for eta above a half."""
    risks = eta * phi(SCORES) + (1 - eta) * phi(-SCORES)
    return risks[SCORES <= 0].min() - risks.min()


@question
def least_hinge_risk_of_a_slope(rng):
    far, rare = rng.choice([2, 4, 5]), rng.choice([0.1, 0.15, 0.2])
    middle = rng.choice([0.2, 0.3, 0.4])
    near = 1 - rare - middle
    at = rng.choice([2, 3])
    corners = [0, 1 / far, 1]
    risks = [near * (1 - w) + middle * max(0, 1 - far * w) + rare * (1 + at * w) for w in corners]
    rng.require(near + middle * far > rare * at + 0.01 and abs(near - rare * at) > 0.01)

    def check(sim):
        margins = SCORES[:, None] * np.array([1, -far, at]) * np.array([1, -1, -1])
        return (np.maximum(0, 1 - margins) @ [near, middle, rare]).min()

    return Calculation(
        text=r"""
        An example $(x, y)$ is $(1, +1)$ with probability <<near:.2f>>, $(-<<far>>, -1)$ with
        probability <<middle:.2f>>, and $(<<at>>, -1)$ with probability <<rare:.2f>>. The hinge loss
        of a margin $m$ is $\max(0, 1 - m)$. Find the least hinge risk among the scores
        $g(x) = wx$, where $w$ is any real number.
        """,
        answer=min(risks),
        decimals=3,
        solution=r"""
        The three margins are $w$, $<<far>>w$ and $-<<at>>w$. The risk is convex and piecewise
        linear. It falls at $w = 0$, where it is 1, and rises beyond $w = 1$. So it is least at a
        corner, $w = 1/<<far>>$ or $w = 1$. The risks there are <<risks[1]:.4f>> and
        <<risks[2]:.4f>>, and the answer is the smaller.
        """,
        wrong=[
            (rare, "This is the 0-1 risk of a positive slope."),
            (max(risks[1:]), "The other corner has a smaller risk."),
            (0, "A free score could reach 0, but one slope must serve all three inputs."),
        ],
        check=check,
        values=locals(),
    )


@question
def exponential_excess_to_mistakes(rng):
    excess, bayes = rng.choice([0.005, 0.01, 0.02, 0.03, 0.04]), rng.choice([0.05, 0.08, 0.12])
    theta = sqrt(1 - (1 - excess) ** 2)

    def check(sim):
        return bayes + brentq(lambda t: gap(lambda m: np.exp(-m), (1 + t) / 2) - excess, 0, 0.9)

    return Calculation(
        text=r"""
        For a convex calibrated loss $\phi$, every score $g$ has
        $\psi(R(\operatorname{sign} g) - R^*) \le R_\phi(g) - R_\phi^*$. Here $\psi(\theta)$ is
        $\phi(0)$ minus the least value over $a$ of $\eta\, \phi(a) + (1 - \eta)\, \phi(-a)$, at
        $\eta = (1 + \theta)/2$. Take $\phi(m) = e^{-m}$. The Bayes risk is $R^* = <<bayes>>$, and a
        score has $R_\phi(g) - R_\phi^* = <<excess>>$. What upper bound does the inequality give on
        its 0-1 risk?
        """,
        answer=bayes + theta,
        decimals=3,
        solution=r"""
        The conditional risk $\eta e^{-a} + (1 - \eta) e^a$ is least when its two terms are equal,
        and is then $2\sqrt{\eta(1 - \eta)} = \sqrt{1 - \theta^2}$. So
        $\psi(\theta) = 1 - \sqrt{1 - \theta^2}$, which increases. It is at most <<excess>> when
        $\theta \le \sqrt{1 - <<1 - excess>>^2} = <<theta:.4f>>$. Add the Bayes risk, to get
        <<bayes + theta:.3f>>.
        """,
        wrong=[
            (theta, "This bounds the excess. Add the Bayes risk."),
            (bayes + excess, "The two excesses are exchanged one for one only for the hinge loss."),
            (bayes + sqrt(excess), r"This uses the square loss's transform, $\theta^2$."),
        ],
        check=check,
        values=locals(),
    )


@question
def square_plus_a_corner(rng):
    a, b, c = rng.integer(1, 3), rng.choice([3, 5, 7]), rng.choice([-2, -1, 0, 0, 1, 2])
    slope = -2 * a - b * int(np.sign(c))
    answer = "corner" if c == 0 else "calibrated" if slope < 0 else "uphill"
    inside = f"m {-c:+}" if c else "m"
    working = (
        f"Here the slopes beside 0 are ${-2 * a - b}$ and ${-2 * a + b}$."
        if c == 0
        else f"Here the derivative at 0 is ${slope}$."
    )

    def check(sim):
        def phi(m):
            return (m - a) ** 2 + b * np.abs(m - c)

        calibrated = all(gap(phi, eta) > 1e-9 for eta in (0.51, 0.7, 1))
        left, right = np.diff(phi(np.array([-1e-6, 0, 1e-6]))) / 1e-6
        smooth = right - left < 1e-3
        return {
            "calibrated": calibrated,
            "corner": not calibrated and not smooth,
            "uphill": not calibrated and smooth and right >= 0,
            "rises": not calibrated and smooth and right < 0,
        }

    return Concept(
        text=r"""
        Is the margin loss $\phi(m) = (m - <<a>>)^2 + <<b>>\, \lvert <<inside>> \rvert$
        classification-calibrated?
        """,
        choices={
            "calibrated": (
                "Yes, it is calibrated.",
                """The loss is convex, so it is calibrated exactly when it has a negative
                derivative at 0. <<working>>""",
            ),
            "corner": (
                "No, because its graph has a corner.",
                "A corner of a convex loss matters only if it is at margin 0. <<working>>",
            ),
            "uphill": (
                "No, because it has a derivative at 0 that is not negative.",
                "A convex loss must have a derivative at 0, and a negative one. <<working>>",
            ),
            "rises": (
                "No, because it grows without limit for large positive margins.",
                "So does the square loss, which is calibrated. Only the shape at 0 decides.",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def worst_risk_at_a_hinge_risk(rng):
    bayes, risk = rng.choice([0.06, 0.08, 0.1, 0.12]), rng.choice([0.34, 0.38, 0.42, 0.46])
    claims = {"right": risk - bayes, "excess": risk - 2 * bayes, "whole": risk, "half": risk / 2}
    rng.require(len({round(value, 6) for value in claims.values()}) == 4)

    def check(sim):
        """The worst mixture of inputs, each with its own eta and score."""
        eta, a = (v.ravel() for v in np.meshgrid(np.linspace(0, 1, 5), np.linspace(-2, 2, 9)))
        hinge = eta * np.maximum(0, 1 - a) + (1 - eta) * np.maximum(0, 1 + a)
        facts = [np.ones_like(eta), np.minimum(eta, 1 - eta), hinge]
        worst = -linprog(-np.where(a >= 0, 1 - eta, eta), A_eq=facts, b_eq=[1, bayes, risk]).fun
        return {name: np.isclose(worst, claim) for name, claim in claims.items()}

    return Concept(
        text=r"""
        A problem has the Bayes risk <<bayes>>. A score $g$ has the risk <<risk>> under the hinge
        loss $\max(0, 1 - m)$. Knowing only this, what is the least upper bound that you can give
        on the 0-1 risk of $\operatorname{sign} g$?
        """,
        choices={
            "right": (
                "<<claims['right']:.2f>>",
                r"""The least hinge risk at an input is $2\min(\eta, 1 - \eta)$, so that of all
                scores is <<2 * bayes>>. The excess 0-1 risk is at most the excess hinge risk,
                <<risk - 2 * bayes:.2f>>, and wrong scores near zero attain this.""",
            ),
            "excess": (
                "<<claims['excess']:.2f>>",
                "This bounds the excess 0-1 risk. The Bayes risk must be added.",
            ),
            "whole": (
                "<<claims['whole']:.2f>>",
                """This is a bound, but not the least. The least hinge risk is twice the Bayes
                risk, and not equal to it.""",
            ),
            "half": (
                "<<claims['half']:.2f>>",
                r"A mistake costs 2 if the scores are $\pm 1$, but only 1 for a score near zero.",
            ),
        },
        answer="right",
        check=check,
        values=locals(),
    )


@question
def clipped_loss_is_calibrated(rng):
    k, top = rng.choice([2, 3, 4]), rng.choice([2, 3, 5])

    def check(sim):
        etas = sim.uniform(0.5, 1, 5)
        gaps = [gap(lambda m: np.clip(top - k * m, 0, top), eta) for eta in etas]
        return np.allclose(gaps, top * (2 * etas - 1))

    return Proof(
        text=r"""
        Let $\phi(m) = \min\{<<top>>, \max\{0, <<top>> - <<k>>m\}\}$, and
        $C_\eta(a) = \eta\, \phi(a) + (1 - \eta)\, \phi(-a)$. For $\eta > 1/2$, prove that the
        least value of $C_\eta$ over $a \le 0$ exceeds its least value over all $a$ by exactly
        $<<top>>(2\eta - 1)$. So this loss is calibrated, although it has a corner at 0. Why does
        that not contradict the test by the derivative at 0?
        """,
        solution=r"""
        For $a \le 0$ we have $\phi(a) = <<top>>$, so
        $C_\eta(a) = <<top>>\eta + (1 - \eta)\, \phi(-a)$. The last term is not negative, and is
        zero for $a \le -<<top>>/<<k>>$. So the least value over these scores is $<<top>>\eta$.

        In the same way, for $a \ge 0$, $C_\eta(a) = \eta\, \phi(a) + <<top>>(1 - \eta)$ has the
        least value $<<top>>(1 - \eta)$. As $\eta > 1/2$, this is the smaller of the two, and so
        the least over all scores. The difference is $<<top>>(2\eta - 1) > 0$.

        The test is for convex losses. This one is not convex: its slope falls from 0 to $-<<k>>$
        at the corner.
        """,
        points=5,
        scheme=[
            (
                2,
                r"The least value over $a \le 0$: a lower bound (1), and a score attaining it (1).",
            ),
            (2, r"The least value over $a \ge 0$ (1), and the comparison of the two (1)."),
            (1, "Says that the test needs convexity, and shows that this loss lacks it."),
        ],
        check=check,
        values=locals(),
    )


@question
def tangent_bounds_bad_margins(rng):
    height, slope, depth = rng.choice([1, 2, 3]), rng.choice([1, 2, 4]), rng.choice([2, 3, 5])
    cost = height + slope * depth

    def check(sim):
        margins = sim.choice([-depth - 0.5, -depth, height / slope], size=(200, 4))
        losses = [
            np.maximum(0, height - slope * margins),
            height * np.exp(-slope * margins / height),
            height * (1 - slope * margins / (2 * height)) ** 2,
        ]
        share = np.mean(margins <= -depth, axis=1)
        return all(np.all(share <= loss.mean(axis=1) / cost + 1e-12) for loss in losses)

    return Proof(
        text=r"""
        A convex loss $\phi \ge 0$ has $\phi(0) = <<height>>$ and $\phi'(0) = -<<slope>>$. A score
        $g$ has the margin $M = Y g(X)$, and the surrogate risk $R_\phi(g) = \mathbb E\, \phi(M)$.
        Prove that

        $$
        \mathbb P(M \le -<<depth>>) \le R_\phi(g)/<<cost>>.
        $$

        Give such a loss, and a law of $M$, for which the two sides are equal and positive.
        """,
        solution=r"""
        A convex function lies above its tangent, so $\phi(m) \ge \phi(0) + \phi'(0)\, m$. For
        $m \le -<<depth>>$ this is at least $<<height>> + <<slope>> \times <<depth>> = <<cost>>$.
        Elsewhere $\phi(m) \ge 0$. Hence $\phi(M) \ge <<cost>> \cdot \mathbf 1\{M \le -<<depth>>\}$.
        Take means, and divide by <<cost>>.

        For equality, let $\phi$ be the larger of the tangent and zero, and let $M = -<<depth>>$
        always. Both sides are then 1.
        """,
        points=4,
        scheme=[
            (1, "Bounds the loss below by its tangent at 0, citing convexity."),
            (
                2,
                r"Bounds it below by a step, using $\phi \ge 0$ (1), and takes means (1).",
            ),
            (1, "Gives a valid case of equality."),
        ],
        check=check,
        values=locals(),
    )
