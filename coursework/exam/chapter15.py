"""Chapter 15: regularizers, explicit and implicit."""

from fractions import Fraction
from math import ceil, log

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


def descend(X, y, start, rate, steps, lam=0):
    """Gradient descent on the mean squared error, one step at a time."""
    X, w = np.array(X, float), np.array(start, float)
    for _ in range(steps):
        w = w - rate * (2 * X.T @ (X @ w - y) / len(X) + 2 * lam * w)
    return w


@question
def limit_with_a_shared_feature(rng):
    k, (a, b) = rng.choice([2, 3, 4]), rng.sample(range(1, 10), 2)
    total = Fraction(a + b, 1 + 2 * k * k)
    answer = k * total

    def check(sim):
        return descend([[1, 0, k], [0, 1, k]], [a, b], [0, 0, 0], 0.05, 150)[2]

    return Calculation(
        text=r"""
        A linear model has three weights and no intercept. There are two examples: $(1, 0, <<k>>)$
        with target <<a>>, and $(0, 1, <<k>>)$ with target <<b>>. Gradient descent on the mean
        squared error starts at zero, and its rate is small enough to converge. What does the limit
        predict at $(0, 0, 1)$?
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        Descent from zero stays in the span of the inputs, so the limit is
        $(c, d, <<k>>(c + d))$ for some $c$ and $d$. It fits both examples:
        $<<1 + k * k>>c + <<k * k>>d = <<a>>$ and $<<k * k>>c + <<1 + k * k>>d = <<b>>$. Adding
        gives $c + d = <<total>>$. The prediction is the third weight, <<float(answer):.3f>>.
        """,
        wrong=[
            (0, "This perfect fit ignores the third feature, and is not the shortest."),
            (
                k * (a + b) / (1 + k * k),
                "The inputs are not perpendicular, so their separate fits cannot be added.",
            ),
        ],
        check=check,
        values=locals(),
    )


@question
def steps_for_the_weak_direction(rng):
    strong, weak = rng.choice([2, 3]), rng.choice([0.3, 0.4, 0.5])
    rate, share = rng.choice([0.1, 0.15, 0.2]), rng.choice([0.5, 0.8, 0.9])
    factor = 1 - rate * weak**2
    needed = log(1 - share) / log(factor)
    rng.require(0.15 < needed % 1 < 0.85)

    def check(sim):
        X, w, steps = np.diag([strong, weak]), np.zeros(2), 0
        while (X @ w)[1] < share:
            w, steps = descend(X, [1, 1], w, rate, 1), steps + 1
        return steps

    return Calculation(
        text=r"""
        A linear model with no intercept has two examples, $(<<strong>>, 0)$ and $(0, <<weak>>)$,
        each with target 1. Gradient descent on the mean squared error starts at zero, with learning
        rate <<rate>>. What is the least number of steps after which the prediction for the second
        example is at least <<share>>?
        """,
        answer=ceil(needed),
        decimals=0,
        solution=r"""
        The second weight appears only in the term $\frac12 (<<weak>>\, w_2 - 1)^2$. So each step
        multiplies that example's residual by $1 - <<rate>> \times <<weak>>^2 = <<factor>>$, and its
        prediction after $t$ steps is $1 - <<factor>>^t$. We need
        $t \ge \ln(<<1 - share>>)/\ln(<<factor>>) = <<needed:.2f>>$. Round up.
        """,
        wrong=[
            (
                ceil(log(1 - share) / log(1 - 2 * rate * weak**2)),
                "The loss is a mean, so divide the gradient by $n = 2$.",
            ),
            (
                ceil(log(1 - share) / log(1 - rate * weak)),
                "The speed depends on the square of the singular value.",
            ),
        ],
        check=check,
        values=locals(),
    )


@question
def decay_where_the_sample_cannot_see(rng):
    a, b = rng.sample([1, 2, 3], 2)
    start, y = [rng.integer(3, 6), rng.integer(-3, -1)], rng.integer(2, 9)
    rate, lam, steps = 0.05, rng.choice([0.1, 0.2, 0.3]), rng.choice([20, 30, 50])
    first, factor = b * start[0] - a * start[1], 1 - 2 * rate * lam
    answer = first * factor**steps

    def check(sim):
        return descend([[a, b]], [y], start, rate, steps, lam) @ [b, -a]

    return Calculation(
        text=r"""
        There is one example, $x = (<<a>>, <<b>>)$ with $y = <<y>>$. Gradient descent minimizes
        $(w \cdot x - y)^2 + <<lam>>\, \lVert w \rVert^2$ from $w = (<<start>>)$, with learning rate
        <<rate>>. What does the model predict at the input $(<<b>>, <<-a>>)$ after <<steps>> steps?
        """,
        answer=answer,
        decimals=2,
        solution=r"""
        The gradient of the squared error is a multiple of $x$, which is perpendicular to the new
        input. So only the penalty changes this prediction, and each step multiplies it by
        $1 - 2 \times <<rate>> \times <<lam>> = <<factor>>$. It starts at <<first>>, and ends at
        $<<first>> \times <<factor>>^{<<steps>>} = <<answer:.2f>>$.
        """,
        wrong=[
            (first, "The data leave this direction alone, but the penalty does not."),
            (first * (1 - rate * lam) ** steps, r"The penalty's gradient is $2\lambda w$."),
            (0, "This is the limit, after infinitely many steps."),
        ],
        check=check,
        values=locals(),
    )


@question
def rate_and_one_residual(rng):
    x = rng.choice([(1, 2), (1, 3), (2, 4), (3, 4), (2, 1, 0), (1, 1, 2, 2)])
    length = sum(entry**2 for entry in x)
    answer, pull = rng.choice(
        [("steady", 0.2), ("steady", 0.4), ("swings", 0.6), ("swings", 0.8), ("diverges", 1.2)]
    )
    rate = pull / length
    working = f"Here each step multiplies the residual by {1 - 2 * pull:.1f}."

    def check(sim):
        first, last = (descend([x], [1], np.zeros(len(x)), rate, t) @ x - 1 for t in (1, 40))
        return {
            "steady": abs(last) < 1e-6 and first < 0,
            "swings": abs(last) < 1e-6 and first > 0,
            "diverges": abs(last) > 100,
            "short": 1e-6 <= abs(last) <= 100,
        }

    return Concept(
        text=r"""
        Gradient descent minimizes $(w \cdot x - 1)^2$ for the single input $x = (<<x>>)$. It starts
        at zero, with learning rate <<rate>>. What does the prediction $w \cdot x$ do?
        """,
        choices={
            "steady": (
                "It rises to 1 without passing it.",
                r"That needs $0 \le 1 - 2\alpha \lVert x \rVert^2 < 1$. <<working>>",
            ),
            "swings": (
                "It tends to 1 from alternate sides.",
                r"That needs $-1 < 1 - 2\alpha \lVert x \rVert^2 < 0$. <<working>>",
            ),
            "diverges": (
                "It swings ever further from 1.",
                r"That needs $1 - 2\alpha \lVert x \rVert^2 < -1$. <<working>>",
            ),
            "short": (
                "It settles below 1, because of the implicit penalty.",
                "Implicit regularization chooses among the best fits. It does not give up any fit.",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def least_norm_after_a_change(rng):
    n = rng.integer(4, 8)
    p = n + rng.integer(3, 9)
    what, sign = rng.choice([("feature", -1), ("example", 1), ("example", -1)])
    verb = "add" if sign > 0 else "remove"
    answer = "down" if (what == "feature") == (sign > 0) else "up"

    def check(sim):
        rows, columns = (n, p + sign) if what == "feature" else (n + sign, p)
        changes = []
        for X in sim.normal(size=(10, n + 1, p + 2)):  # the last column holds the targets
            old = np.linalg.lstsq(X[:n, :p], X[:n, -1])[0]
            new = np.linalg.lstsq(X[:rows, :columns], X[:rows, -1])[0]
            changes.append(new @ new - old @ old)
        rose, fell = max(changes) > 1e-9, min(changes) < -1e-9
        return {
            "down": fell and not rose,
            "up": rose and not fell,
            "either": rose and fell,
            "same": not (rose or fell),
        }

    return Concept(
        text=r"""
        A linear model has <<p>> features and <<n>> examples, and we take its perfect fit of least
        norm. We then <<verb>> one <<what>>, and do the same again. Perfect fits exist both times.
        What can happen to the norm of the weights?
        """,
        choices={
            "down": (
                "It can fall, but cannot rise.",
                """This holds when the set of perfect fits grows: with one more feature, whose
                weight may be zero, or with one example fewer.""",
            ),
            "up": (
                "It can rise, but cannot fall.",
                """This holds when the set of perfect fits shrinks: with one more example, or with
                one feature fewer, which forces a weight to zero.""",
            ),
            "either": (
                "It can rise or fall, depending on the targets.",
                "One set of perfect fits contains the other, whatever the targets.",
            ),
            "same": (
                "It cannot change, as the loss is zero both times.",
                "The loss is the same, but the set of weights that attain it is not.",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def mirrored_copies_give_a_symmetric_fit(rng):
    p, n = rng.choice([12, 16, 20, 24]), rng.integer(3, 5)

    def check(sim):
        X, y = sim.normal(size=(n, p)), sim.normal(size=n)
        plain = np.linalg.lstsq(X, y)[0]
        w = np.linalg.lstsq(np.r_[X, X[:, ::-1]], np.r_[y, y])[0]
        return np.allclose(w, w[::-1]) and not np.allclose(plain, plain[::-1])

    return Proof(
        text=r"""
        An input is a row of <<p>> pixels, and $Mx$ is the row $x$ in reverse order. A sample of
        <<n>> examples is augmented: for each $(x_i, y_i)$ we add $(Mx_i, y_i)$. Suppose that some
        linear model fits all <<2 * n>> examples exactly, and let $w$ be such a fit of least
        Euclidean norm. Prove that $w \cdot Mx = w \cdot x$ for **every** input $x$, and not only
        for those in the sample.
        """,
        solution=r"""
        Reversing both vectors keeps their inner product, and reversing twice changes nothing. So
        $Mw \cdot x = w \cdot Mx$ and $\lVert Mw \rVert = \lVert w \rVert$. Hence $Mw$ predicts on
        each example what $w$ predicts on its mirror image, and is a perfect fit too. So is the
        average $u = (w + Mw)/2$, by linearity. The parallelogram law gives
        $\lVert u \rVert^2 = \lVert w \rVert^2 - \lVert w - Mw \rVert^2/4$. No perfect fit is
        shorter than $w$, so $Mw = w$. Then $w \cdot Mx = Mw \cdot x = w \cdot x$.
        """,
        points=5,
        scheme=[
            (2, "Shows that $Mw$ is a perfect fit, using that the sample holds both copies."),
            (1, "Notes that $Mw$ has the same norm as $w$."),
            (1, "Concludes that $Mw = w$, by averaging or because the shortest fit is unique."),
            (1, "Passes from the weights to every input."),
        ],
        check=check,
        values=locals(),
    )
