"""Chapter 13: margins and kernels."""

from fractions import Fraction
from math import hypot, log, sqrt

import numpy as np
from scipy.optimize import minimize

from labstaff.exams import Calculation, Concept, Proof, question
from labsupport.bounds import margin_bound

FORMAT = 1


@question
def norm_of_a_quadratic_score(rng):
    s, t = sorted(rng.sample([-2, -1, 1, 2, 3], 2))
    a, b = rng.integer(2, 4), rng.integer(2, 4)
    first, second, cross = (1 + s * s) ** 2, (1 + t * t) ** 2, (1 + s * t) ** 2
    rng.require(cross > 0)
    squared = a * a * first + b * b * second - 2 * a * b * cross
    answer = sqrt(squared)
    rng.require(abs(answer - hypot(a, b)) > 0.1)

    def check(sim):
        x = np.linspace(-1, 1, 5)
        features = np.c_[np.ones(5), sqrt(2) * x, x * x]
        scores = a * (1 + s * x) ** 2 - b * (1 + t * x) ** 2
        return np.linalg.norm(np.linalg.lstsq(features, scores)[0])

    return Calculation(
        text=r"""
        Inputs are real numbers, and the kernel is $\kappa(x, x') = (1 + xx')^2$. Find the norm
        $\lVert g \rVert$, in the kernel's space, of the score
        $g(x) = <<a>>\, \kappa(<<s>>, x) - <<b>>\, \kappa(<<t>>, x)$.
        """,
        answer=answer,
        decimals=2,
        solution=r"""
        The Gram matrix $K$ of the two inputs has <<first>> and <<second>> on its diagonal, and
        <<cross>> off it. With the heights $a = (<<a>>, -<<b>>)$, the squared norm is
        $a^\top K a = <<a * a * first>> + <<b * b * second>> - <<2 * a * b * cross>> = <<squared>>$.
        Its root is <<answer:.2f>>.
        """,
        wrong=[
            (squared, "This is the squared norm."),
            (hypot(a, b), "This is the length of the heights. The norm is that of the weights."),
            (sqrt(squared + 2 * a * b * cross), "The two feature vectors are not perpendicular."),
        ],
        check=check,
        values=locals(),
    )


@question
def reach_of_the_widest_band(rng):
    p, q, r, s = rng.integer(2, 5), rng.integer(-1, 1), rng.integer(-1, 2), rng.integer(2, 5)
    dot = p * r + q * s
    rng.require(dot < min(p * p + q * q, r * r + s * s) and p * s > q * r)
    w = Fraction(s - q, p * s - q * r), Fraction(p - r, p * s - q * r)
    third = rng.integer(3, 6), rng.integer(3, 6)
    spare = w[0] * third[0] + w[1] * third[1]
    rng.require(spare > 1)
    length = hypot(*w)
    rng.require(abs(length - 1) > 0.01)

    def check(sim):
        signed = np.array([(p, q), (-r, -s), third]) * np.array([[1], [-1], [1]])
        margins = {"type": "ineq", "fun": lambda w: signed @ w - 1, "jac": lambda w: signed}
        fit = minimize(
            lambda w: w @ w, np.ones(2), jac=lambda w: 2 * w, constraints=margins, tol=1e-12
        )
        return (signed @ fit.x).min() / np.linalg.norm(fit.x)

    return Calculation(
        text=r"""
        The points $(<<p>>, <<q>>)$ and $(<<third>>)$ have the label $+1$, and $(<<-r>>, <<-s>>)$
        has the label $-1$. Among the lines through the origin that classify all three correctly,
        take the one whose nearest point is furthest away. How far is that point from the line?
        """,
        answer=1 / length,
        decimals=3,
        solution=r"""
        We want the shortest $w$ with all margins $y\, w \cdot x \ge 1$. The shortest vector that
        gives margin 1 to $(<<p>>, <<q>>)$ alone leaves the negative point with a margin below 1,
        and the same holds the other way round. So for these two points both margins are exactly 1,
        which gives $w = (<<w>>)$. The remaining point then has margin $<<spare>>$, so it asks for
        nothing more. The distance is $1/\lVert w \rVert = <<1 / length:.3f>>$.
        """,
        wrong=[
            (length, r"This is $\lVert w \rVert$. The distance is its reciprocal."),
            (2 / length, "This is the width of the whole band, from edge to edge."),
        ],
        check=check,
        values=locals(),
    )


@question
def margin_bound_from_a_table(rng):
    n, gamma = rng.choice([40_000, 90_000, 160_000]), rng.choice([2, 4])
    c, reach = rng.choice([3, 4, 6]), rng.choice([2, 3])
    wrong, close = rng.choice([0.02, 0.04, 0.05]), rng.choice([0.08, 0.12, 0.16])
    r = 1 + reach**2
    ramp = wrong + close * (1 - 0.5 / gamma)
    middle, last = 2 * c * r / (gamma * sqrt(n)), 3 * sqrt(log(40) / (2 * n))
    answer = ramp + middle + last

    def check(sim):
        losses = np.interp([-1, 0.5, 5], [0, gamma], [1, 0])
        length = np.linalg.norm([1, sqrt(2) * reach, reach**2])
        error = losses @ [wrong, close, 1 - wrong - close]
        return margin_bound(error, c * length / gamma / sqrt(n), n, 0.05).total

    return Calculation(
        text=r"""
        Inputs are real numbers with $\lvert x \rvert \le <<reach>>$. The kernel
        $\kappa(x, x') = (1 + xx')^2$, the radius $c = <<c>>$ and the level $\gamma = <<gamma>>$ are
        fixed in advance. If $\kappa(x, x) \le r^2$, then with probability at least $1 - \delta$
        every score of norm at most $c$ has a 0-1 risk of at most

        $$
        \text{mean ramp loss} + \frac{2cr}{\gamma \sqrt n} + 3\sqrt{\frac{\ln(2/\delta)}{2n}}.
        $$

        The ramp falls in a straight line from 1 at margin 0 to 0 at margin $\gamma$, and is
        constant on either side. On $n = <<n:,>>$ points, one such score has <<wrong:.0%>> of its
        margins negative, <<close:.0%>> equal to 0.5, and the rest above $\gamma$. Evaluate the
        bound at $\delta = 0.05$, with the least valid $r$.
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        A margin of 0.5 costs $1 - 0.5/<<gamma>>$, so the mean ramp loss is <<ramp:.4f>>. The
        largest value of $\kappa(x, x)$ is $(1 + <<reach>>^2)^2$, so $r = <<r>>$, and the second
        term is <<middle:.4f>>. The third is <<last:.4f>>, and the total is <<answer:.3f>>.
        """,
        wrong=[
            (
                wrong + middle + last,
                r"A right answer with a margin below $\gamma$ costs something.",
            ),
            (ramp + middle * reach / r + last, "$r$ bounds the features, and not the inputs."),
            (ramp + middle * r + last, r"$\kappa(x, x)$ is the square of the features' length."),
        ],
        check=check,
        values=locals(),
    )


@question
def schedule_for_the_cost_parameter(rng):
    power = rng.choice([-2, -1.5, -1, -0.75, -0.5, -0.25, 0, 0.5])
    scale = rng.choice([2, 5, 10])
    cost = f"{scale}\\, n^{{{power}}}" if power else str(scale)
    answer = "second" if power <= -1 else "both" if power < 0 else "first"
    working = (
        rf"Dividing by $nC$ gives $\lambda = 1/(2nC)$. So $\lambda$ is a multiple of "
        rf"$n^{{{-1 - power}}}$, and $n\lambda$ of $n^{{{-power}}}$."
    )

    def check(sim):
        n = np.array([1e6, 1e12])
        lam = 0.5 / (scale * n**power) / n  # the penalty's weight, beside a mean loss of weight 1
        met = lam[1] < lam[0] / 2, (n * lam)[1] > 2 * (n * lam)[0]
        names = {"both": (1, 1), "first": (1, 0), "second": (0, 1), "neither": (0, 0)}
        return {name: met == pair for name, pair in names.items()}

    return Concept(
        text=r"""
        With a rich kernel, the minimizer of the mean hinge loss plus $\lambda \lVert g \rVert^2$ is
        consistent if $\lambda \to 0$ and $n\lambda \to \infty$. A library minimizes
        $\frac12 \lVert g \rVert^2$ plus $C$ times the *sum* of the $n$ hinge losses. You set
        $C = <<cost>>$. Which of the two conditions hold as $n$ grows?
        """,
        choices={
            "both": ("Both of them.", "<<working>>"),
            "first": (r"Only $\lambda \to 0$.", "<<working>>"),
            "second": (r"Only $n\lambda \to \infty$.", "<<working>>"),
            "neither": ("Neither of them.", "<<working>> No power of $n$ fails both."),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def penalty_for_a_scaled_kernel(rng):
    root, lam = rng.choice([2, 3, 4, 5]), rng.choice([0.01, 0.02, 0.04])
    k = root**2
    claims = {"times": k * lam, "root": root * lam, "same": lam, "over": lam / k}

    def check(sim):
        v, scores = 0.1, np.linspace(0, 1.5, 15_001)  # one example, with one feature

        def fitted(feature, penalty):
            objective = np.maximum(0, 1 - scores) + penalty * (scores / feature) ** 2
            return scores[objective.argmin()]

        return {
            name: abs(fitted(root * v, claim) - fitted(v, lam)) < 1e-3
            for name, claim in claims.items()
        }

    return Concept(
        text=r"""
        A support vector machine minimizes the mean hinge loss plus $\lambda \lVert g \rVert^2$,
        with a kernel $\kappa$ and $\lambda = <<lam>>$. You replace the kernel by $<<k>>\kappa$.
        Which $\lambda$ now gives the same fitted score, on every sample?
        """,
        choices={
            "times": (
                r"$<<lam>> \times <<k>>$",
                """The features are <<root>> times as long, so the same score needs weights <<root>>
                times shorter. Its squared norm is divided by <<k>>, and the penalty must make up
                for that.""",
            ),
            "root": (
                r"$<<lam>> \times <<root>>$",
                "The norm is divided by <<root>>, but the penalty is on its square.",
            ),
            "same": (
                "$<<lam>>$",
                "The two kernels have the same scores, but give them different norms.",
            ),
            "over": (
                "$<<lam>>/<<k>>$",
                r"""$a^\top K a$ grows if the heights $a$ are kept, but then the score grows too.
                For the same score, the heights must be divided by <<k>>.""",
            ),
        },
        answer="times",
        check=check,
        values=locals(),
    )


@question
def similar_inputs_force_a_norm(rng):
    root, gamma = rng.choice([2, 4, 5, 10]), rng.choice([1, 2, 3])
    similarity, least = 1 - 0.5 / root**2, 2 * gamma * root

    def check(sim):
        features = np.linalg.cholesky([[1, similarity], [similarity, 1]])
        margins = gamma + np.r_[[[0, 0]], sim.exponential(size=(50, 2))]
        norms = np.linalg.norm(np.linalg.solve(features, (margins * [1, -1]).T), axis=0)
        return np.isclose(norms.min(), least)

    return Proof(
        text=r"""
        A kernel $\kappa(x, x') = v(x) \cdot v(x')$ has $\kappa(x, x) = 1$ for all $x$. Two
        examples have the labels $y_1 = +1$ and $y_2 = -1$, and
        $\kappa(x_1, x_2) = <<similarity>>$. Prove that any score $g(x) = w \cdot v(x)$ that gives
        both a margin of at least <<gamma>> has $\lVert w \rVert \ge <<least>>$. Then show that some
        such score has exactly this norm.
        """,
        solution=r"""
        Let $D = v(x_1) - v(x_2)$. Expanding the square gives
        $\lVert D \rVert^2 = 2 - 2 \times <<similarity>>$, so $\lVert D \rVert = 1/<<root>>$. The
        two margins add up to $g(x_1) - g(x_2) = w \cdot D$. By the Cauchy–Schwarz inequality,
        $<<2 * gamma>> \le w \cdot D \le \lVert w \rVert/<<root>>$, which is the claim.

        For equality take $w = <<least * root>>\, D$, whose length is <<least>>. Since
        $D \cdot v(x_1) = 1 - <<similarity>> = -D \cdot v(x_2)$, both margins are
        $<<least * root>> \times <<1 - similarity>> = <<gamma>>$.
        """,
        points=5,
        scheme=[
            (1, "Finds the distance between the feature vectors from the kernel."),
            (2, r"Adds the margins to get $w \cdot D$ (1), and applies Cauchy–Schwarz (1)."),
            (2, "Takes $w$ along $D$ (1), and checks each margin, not only their sum (1)."),
        ],
        check=check,
        values=locals(),
    )
