"""Chapter 19: the neural tangent kernel."""

from fractions import Fraction
from math import cos, floor, radians

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


def limit(degrees):
    return cos(radians(degrees)) * (180 - degrees) / 360


def on_circle(degrees):
    return np.c_[np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]


def gradients(degrees):
    """The gradient at each input, for 360 units whose directions are evenly spread."""
    inputs = on_circle(degrees)
    on = inputs @ on_circle(np.arange(360) + 0.5).T > 0
    return (on[:, :, None] * inputs[:, None, :]).reshape(len(inputs), -1) / np.sqrt(360)


@question
def tangent_kernel_with_intercepts(rng):
    c = [rng.choice([-3, -2, 2, 3]) for _ in range(2)]
    w = [rng.choice([1, 2]), rng.choice([-2, -1])]
    b = [rng.integer(1, 3), rng.integer(2, 5)]
    x, other = rng.integer(1, 2), rng.integer(3, 4)
    here, there = ([w[j] * z + b[j] for j in range(2)] for z in (x, other))
    rng.require(here[1] > 0 > there[1])
    outer, slopes, intercepts = here[0] * there[0], c[0] ** 2 * x * other, c[0] ** 2
    answer = outer + slopes + intercepts
    unswitched = answer + here[1] * there[1] + c[1] ** 2 * (x * other + 1)

    def check(sim):
        def gradient(z):
            nudged = np.array([*c, *w, *b]) + 1e-3 * np.r_[np.eye(6), -np.eye(6)]
            scores = np.sum(nudged[:, :2] * np.maximum(nudged[:, 2:4] * z + nudged[:, 4:], 0), 1)
            return (scores[:6] - scores[6:]) / 2e-3

        return gradient(x) @ gradient(other)

    return Calculation(
        text=r"""
        A network on the line has the score $g(x) = \sum_{j=1}^2 c_j \max(w_j x + b_j, 0)$. All six
        weights are trained. They start at $(c_1, w_1, b_1) = (<<c[0]>>, <<w[0]>>, <<b[0]>>)$ and
        $(c_2, w_2, b_2) = (<<c[1]>>, <<w[1]>>, <<b[1]>>)$. Find the tangent kernel at the start,
        $\kappa_0(x, x')$, for $x = <<x>>$ and $x' = <<other>>$.
        """,
        answer=answer,
        decimals=0,
        solution=r"""
        The kernel is the inner product of the two gradients with respect to the weights. Where a
        unit is on, its derivatives in $c_j$, $w_j$ and $b_j$ are $w_j x + b_j$, $c_j x$ and $c_j$.
        Where it is off, they are zero. The second unit is off at $x'$, so only the first counts.
        Its derivatives are $(<<here[0]>>, <<c[0] * x>>, <<c[0]>>)$ at $x$, and
        $(<<there[0]>>, <<c[0] * other>>, <<c[0]>>)$ at $x'$. The inner product is
        $<<outer>> + <<slopes>> + <<intercepts>> = <<answer>>$.
        """,
        wrong=[
            (outer, "This is the kernel when only the output weights are trained."),
            (outer + slopes, "The intercepts are trained too, and add a term."),
            (unswitched, "A unit that is off at either input contributes nothing."),
        ],
        check=check,
        values=locals(),
    )


@question
def residual_after_kernel_steps(rng):
    a, b, steps = rng.choice([0.5, 0.6, 0.7]), rng.choice([0.2, 0.3, 0.4]), rng.integer(4, 6)
    y = rng.choice([7, 9, 11]), rng.choice([1, 3, 5])
    rng.require(a + b < 0.95)
    even, odd = sum(y) // 2, (y[0] - y[1]) // 2
    fast, slow = 1 - a - b, 1 - a + b
    answer = even * fast**steps - odd * slow**steps
    rng.require(answer < -0.05)

    def check(sim):
        features, w = np.linalg.cholesky([[a, b], [b, a]]), np.zeros(2)
        for _ in range(steps):
            w += (y - features @ w) @ features
        return y[1] - features[1] @ w

    return Calculation(
        text=r"""
        A kernel has $\kappa(x_1, x_1) = \kappa(x_2, x_2) = <<a>>$ and $\kappa(x_1, x_2) = <<b>>$.
        The targets at these two inputs are $y_1 = <<y[0]>>$ and $y_2 = <<y[1]>>$. From $g = 0$,
        each step of kernel descent adds $\sum_i r_i\, \kappa(x_i, \cdot)$ to $g$, where
        $r_i = y_i - g(x_i)$. Find the residual $r_2$, with its sign, after <<steps>> steps.
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        A step multiplies the residuals by $I - K$. The vectors $(1, 1)$ and $(1, -1)$ are
        eigenvectors of $K$, with the eigenvalues <<a + b>> and <<a - b>>. The targets are
        $<<even>>\,(1, 1) + <<odd>>\,(1, -1)$. So
        $r_2 = <<even>> \times <<fast>>^{<<steps>>} - <<odd>> \times <<slow>>^{<<steps>>}
        = <<answer:.3f>>$. The score has overshot the smaller target: the common level is learned
        first, and the difference later.
        """,
        wrong=[
            (y[1] * (1 - a) ** steps, "The first example's bump also changes the second score."),
            (y[1] - answer, "This is the score. The residual is the target minus it."),
            (even * fast**steps + odd * slow**steps, "This is the first example's residual."),
        ],
        check=check,
        values=locals(),
    )


@question
def wide_network_between_two_inputs(rng):
    angle, y = rng.choice([15, 20, 30, 40, 60, 70]), rng.sample([-2, -1, 1, 2, 3], 2)
    near, far = limit(angle), limit(90 - angle)
    answer = 2 * (y[0] * near + y[1] * far)
    rng.require(abs(answer) > 0.1)

    def check(sim):
        return gradients([angle])[0] @ np.linalg.lstsq(gradients([0, 90]), y)[0]

    return Calculation(
        text=r"""
        For inputs of length 1 at an angle of $\theta$ radians, an infinitely wide network has the
        tangent kernel $\cos\theta\, (\pi - \theta)/(2\pi)$. It starts from a score of zero, and is
        trained lazily, by gradient descent on the square loss, until it fits two examples. These
        are $(1, 0)$ with the target $<<y[0]>>$, and $(0, 1)$ with the target $<<y[1]>>$. What is
        its score at $(\cos <<angle>>^\circ, \sin <<angle>>^\circ)$?
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        Training ends at $\sum_i a_i\, \kappa(x_i, x)$ with $a = K^{-1} y$. The training inputs are
        perpendicular, so $K = I/2$ and $a = (<<2 * y[0]>>, <<2 * y[1]>>)$. The new input is
        <<angle>>° from the first and <<90 - angle>>° from the second, where the kernel is
        <<near:.4f>> and <<far:.4f>>. Multiplying by the heights and adding gives $<<answer:.3f>>$.
        """,
        wrong=[
            (answer / 2, "The heights are $K^{-1} y$, and not $y$. The diagonal of $K$ is $1/2$."),
            (
                y[0] * cos(radians(angle)) + y[1] * cos(radians(90 - angle)),
                "The model is linear in its weights, and not in its input.",
            ),
        ],
        check=check,
        values=locals(),
    )


@question
def unit_moves_under_another_scaling(rng):
    power = Fraction(rng.choice([2, 3, 4, 4, 5, 6]), 4)
    factor = rng.choice([16, 81])
    ratio = Fraction(2 if factor == 16 else 3) ** int(4 * power - 4)
    answer = "shorter" if power < 1 else "same" if power == 1 else "longer"
    working = (
        "The kernel is of order $k^{1-2a}$, so the rate is of order $k^{2a-1}$. "
        "A unit's gradient is of order $k^{-a}$, so its move is of order $k^{a-1}$."
    )

    def check(sim):
        def move(k):
            gradient = np.resize([1, -1, 0, 0], k) * k ** -float(power)  # half the units are on
            return abs(np.linalg.lstsq(gradient[None], [0.5])[0]).max()

        change = move(4 * factor) / move(4)
        assert np.isclose(change, float(ratio))
        return {"shorter": change < 0.99, "same": np.isclose(change, 1), "longer": change > 1.01}

    return Concept(
        text=r"""
        A wide network has the score $k^{-a} \sum_{j=1}^k (-1)^j \max(w_j \cdot x, 0)$, with
        $a = <<power>>$. The $w_j$ start in equal pairs, each standard Gaussian, so that the score
        starts at zero. At each width $k$, the learning rate is chosen so that the first step on one
        example, with the target 1, removes half of the linearization's residual. The width is
        multiplied by <<factor>>. What happens to the distance that a unit with $w_j \cdot x > 0$ at
        that example moves in this step?
        """,
        choices={
            "shorter": (
                "It shrinks, so that the wider network is the lazier.",
                "This needs $a < 1$. <<working>> Here it is multiplied by $<<ratio>>$.",
            ),
            "same": (
                "It stays the same, so that neither is the lazier.",
                "This needs $a = 1$. <<working>> Here it is multiplied by $<<ratio>>$.",
            ),
            "longer": (
                "It grows, so that the narrower network is the lazier.",
                "This needs $a > 1$. <<working>> Here it is multiplied by $<<ratio>>$.",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def tangent_kernel_times_a_constant(rng):
    c, before = rng.choice([2, 3, 4]), rng.choice([36, 72, 144])

    def check(sim):
        features, y = sim.normal(size=(5, 8)), sim.normal(size=4)
        old, new = (np.linalg.lstsq(s * features[:4], y)[0] for s in (1, c**0.5))
        score, norm = c**0.5 * features[4] @ new / (features[4] @ old), new @ new / (old @ old)
        claims = {"down": (1, 1 / c), "up": (1, c), "fixed": (1, 1), "scaled": (c, c)}
        return {name: np.allclose((score, norm), claim) for name, claim in claims.items()}

    return Concept(
        text=r"""
        Kernel descent, from a score of zero, ends at a perfect fit whose squared norm in the
        kernel's space is <<before>>. The kernel is multiplied by <<c>>, and training is repeated
        with a rate small enough for it to converge. What becomes of the scores at new inputs, and
        of the squared norm, now measured in the new kernel's space?
        """,
        choices={
            "down": (
                "The scores are unchanged, and the squared norm is <<before // c>>.",
                r"""The heights $K^{-1} y$ are divided by <<c>> and the bumps multiplied by it.
                The squared norm is $y^\top K^{-1} y$. So a norm means nothing without the scale of
                its kernel.""",
            ),
            "up": (
                "The scores are unchanged, and the squared norm is <<before * c>>.",
                r"In $a^\top K a$ the heights $a$ change too: they are divided by <<c>>.",
            ),
            "fixed": (
                "The scores are unchanged, and the squared norm is <<before>>.",
                "The function is the same, but its norm is that of the weights that express it.",
            ),
            "scaled": (
                "The scores are multiplied by <<c>>, and the squared norm is <<before * c>>.",
                "This keeps the old heights, which would no longer fit the targets.",
            ),
        },
        answer="down",
        check=check,
        values=locals(),
    )


@question
def norm_forced_by_a_close_pair(rng):
    angle = rng.choice([5, 10, 15, 20, 30, 45])
    distance = 1 - 2 * limit(angle)
    least = floor(4 / distance)

    def check(sim):
        features = gradients([0, angle, 100, 150, 220])
        w = np.linalg.lstsq(features, [1, -1, *sim.choice([-1, 1], 3)])[0]
        pair = np.linalg.lstsq(features[:2], [1, -1])[0]
        return w @ w >= least and np.isclose(pair @ pair, 4 / distance)

    return Proof(
        text=r"""
        A feature map $v$ has $v(x) \cdot v(x') = \cos\theta\, (\pi - \theta)/(2\pi)$ for inputs of
        length 1 at an angle of $\theta$ radians. A sample of such inputs has an invertible Gram
        matrix $K$, and the labels $y_i = \pm 1$. Two of its inputs are <<angle>>° apart and have
        opposite labels. Prove that $y^\top K^{-1} y \ge <<least>>$, whatever the other examples
        are.
        """,
        solution=r"""
        Put $a = K^{-1} y$ and $w = \sum_i a_i v(x_i)$. Then $w \cdot v(x_i) = (Ka)_i = y_i$, and
        $\lVert w \rVert^2 = a^\top K a = y^\top K^{-1} y$. Let $x$ and $x'$ be the two inputs, with
        the labels $+1$ and $-1$. By the Cauchy–Schwarz inequality,
        $2 = w \cdot (v(x) - v(x')) \le \lVert w \rVert\, \lVert v(x) - v(x') \rVert$. Expanding,
        $\lVert v(x) - v(x') \rVert^2 = 1/2 + 1/2 - 2\, v(x) \cdot v(x') = <<distance:.4f>>$.
        So $\lVert w \rVert^2$ is at least 4 divided by this, which is <<4 / distance:.2f>>.
        """,
        points=5,
        scheme=[
            (2, r"Gives weights that fit the labels (1), of squared length $y^\top K^{-1} y$ (1)."),
            (1, "Subtracts the two scores, and applies the Cauchy–Schwarz inequality."),
            (1, "Finds the distance between the two feature vectors from the kernel."),
            (1, "Evaluates the bound."),
        ],
        check=check,
        values=locals(),
    )
