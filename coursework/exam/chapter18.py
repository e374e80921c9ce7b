"""Chapter 18: implicit bias."""

from fractions import Fraction
from math import exp, hypot, log, sqrt

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


def widest_band(signed):
    """The best unit vector in the plane and its least margin, by a search over angles."""
    centre, reach = 0.0, np.pi
    for _ in range(5):
        angles = centre + np.linspace(-reach, reach, 361)
        units = np.c_[np.cos(angles), np.sin(angles)]
        least = (units @ np.transpose(signed)).min(axis=1)
        centre, reach = angles[least.argmax()], reach / 90
    return units[least.argmax()], least.max()


@question
def limiting_normalized_margin(rng):
    a, b, c, d = rng.integer(3, 6), rng.integer(1, 2), rng.integer(1, 2), rng.integer(2, 5)
    det = a * d + b * c
    w = Fraction(d - b, det), Fraction(a + c, det)
    first, second = (a, b), (-c, d)
    chord = (a + c, b - d)
    rng.require(np.dot(first, chord) > 0 > np.dot(second, chord) and d != b)
    far = rng.integer(1, 4), rng.integer(5, 7)
    far_margin = w[0] * far[0] + w[1] * far[1]
    rng.require(far_margin > 1)
    answer = 1 / hypot(*w)
    signed = np.array([first, second, far])
    total = signed.sum(axis=0)
    at_first = float((signed @ total).min() / hypot(*total))
    rng.require(answer - at_first > 0.01)
    shares = np.linalg.solve(np.transpose([first, second]), np.array(w, float))

    return Calculation(
        text=r"""
        The inputs $(<<first>>)$ and $(<<far>>)$ have the label $+1$, and $(<<c>>, <<-d>>)$ has the
        label $-1$. A score $w \cdot x$, with no intercept and no penalty, is trained on them by
        gradient descent on the logistic loss, with a small fixed rate. To what does the distance
        from the boundary $w \cdot x = 0$ to the nearest of the three inputs tend?
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        The direction tends to that of the shortest $w$ with all margins at least 1. The signed
        inputs are $(<<first>>)$, $(<<second>>)$ and $(<<far>>)$. Setting the first two margins to 1
        gives $\hat w = (<<w>>)$, at which the third is $<<far_margin>>$. This vector is a positive
        combination of the first two signed inputs, with coefficients <<shares[0]:.3f>> and
        <<shares[1]:.3f>>, so no shorter one meets their demands. The distance is
        $1/\lVert \hat w \rVert = <<answer:.3f>>$.
        """,
        wrong=[
            (2 * answer, "This is the whole width of the band. The boundary is in its middle."),
            (1 / answer, r"This is $\lVert \hat w \rVert$. The distance is its reciprocal."),
            (
                at_first,
                "This is for the mean signed input, along which descent from zero sets out.",
            ),
        ],
        check=lambda sim: widest_band(signed)[1],
        values=locals(),
    )


@question
def flow_against_one_outlier(rng):
    k, a, b = rng.choice([9, 14, 19, 24]), rng.choice([1, 2]), rng.choice([3, 4, 5])
    answer = log(k * a / b) / (a + b)

    def check(sim):
        signed, w = [a] * k + [-b], 0.0
        for _ in range(200):
            w += 0.1 * sum(z * exp(-w * z) for z in signed) / len(signed)
        return w

    return Calculation(
        text=r"""
        A sample on the line has <<k>> examples at $x = <<a>>$ with the label $+1$, and one at
        $x = <<b>>$ with the label $-1$. The score $wx$ has no intercept. From $w = 0$, it follows
        the gradient flow on the mean of the exponential losses $e^{-y w x}$. Find the
        limit of $w$.
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        No $w$ separates the sample. The loss is proportional to
        $<<k>> e^{-<<a>> w} + e^{<<b>> w}$, which is strictly convex and grows without limit in both
        directions. So the flow ends at its one minimizer, where the pulls balance:
        $<<k * a>> e^{-<<a>> w} = <<b>> e^{<<b>> w}$. Hence
        $w = \ln(<<k * a>>/<<b>>)/<<a + b>> = <<answer:.3f>>$.
        """,
        wrong=[
            (log(k) / (a + b), "This balances the losses. Their derivatives must balance."),
            (1 / a, "This is the hard-margin solution of the sample without its last example."),
            (log(k * a / b) / (b - a), "The last example's signed input is negative."),
        ],
        check=check,
        values=locals(),
    )


@question
def risk_from_a_vanishing_scale(rng):
    x = [size * rng.choice([-1, 1]) for size in rng.sample(range(1, 6), 3)]
    beta = [rng.choice([-2, -1, 1, 2, 3]) for _ in range(3)]
    y = sum(u * v for u, v in zip(x, beta, strict=True))
    rng.require(abs(y) >= 2)
    j = max(range(3), key=lambda i: abs(x[i]))
    w = [Fraction(y, x[j]) * (i == j) for i in range(3)]
    answer = sum((u - v) ** 2 for u, v in zip(w, beta, strict=True))
    row, truth = np.array(x), np.array(beta)
    shortest = float(truth @ truth - y**2 / (row @ row))
    rng.require(min(abs(answer - other) for other in (shortest, int(truth @ truth), 0)) > 0.1)

    def check(sim):
        from scipy.integrate import solve_ivp

        def velocity(time, logs):  # of ln u and ln v, which are followed from s = exp(-40)
            residual = row @ (np.exp(2 * logs[:3]) - np.exp(2 * logs[3:])) - y
            return 4 * residual * np.r_[-row, row]

        start, step = np.full(6, -40.0), 0.2 / abs(y * row).max()
        flow = solve_ivp(velocity, (0, 100 * step), start, "LSODA", rtol=1e-8, max_step=step)
        u, v = np.exp(flow.y[:, -1]).reshape(2, 3)
        return np.sum((u**2 - v**2 - truth) ** 2)

    return Calculation(
        text=r"""
        Inputs have three independent standard normal features, and $y = \beta \cdot x$ with
        $\beta = (<<beta>>)$. The sample is one example, with the input $(<<x>>)$. A linear
        predictor with the weights $w_j = u_j^2 - v_j^2$ is fitted to it perfectly, by gradient flow
        on the square loss in $u$ and $v$, from $u_j = v_j = s$. To what does the risk of this fit,
        under the square loss, tend as $s \to 0$?
        """,
        answer=answer,
        decimals=2,
        solution=r"""
        The target is $y = <<y>>$. As $s \to 0$ the fit tends to the one of least $\ell_1$ norm.
        Since $|y| \le \lVert w \rVert_1 \max_j |x_j|$, that fit puts all its weight on the feature
        that is largest in size: $w = (<<w>>)$. The features are uncorrelated with variance 1, so
        the risk is $\lVert w - \beta \rVert^2 = <<float(answer):.2f>>$.
        """,
        wrong=[
            (
                shortest,
                r"This is the risk of the fit of least $\ell_2$ norm, which a large scale gives.",
            ),
            (float(truth @ truth), "The weights start at zero, but must move to fit the example."),
            (0, "One example does not determine the truth. Only the training error is zero."),
        ],
        check=check,
        values=locals(),
    )


@question
def one_more_signed_input(rng):
    a, b = rng.sample([2, 3, 4, 5], 2)
    answer = rng.choice(["same", "turns", "stops"])
    z = rng.integer(-4, 6), rng.integer(-4, 6)
    margin = Fraction(z[0], a) + Fraction(z[1], b)
    case = "stops" if max(z) < 0 else "same" if margin > 1 else "turns"
    rng.require(case == answer and 0 not in z and margin != 1)

    def check(sim):
        before, _ = widest_band([(a, 0), (0, b)])
        after, least = widest_band([(a, 0), (0, b), z])
        moved = np.linalg.norm(after - before) > 1e-4
        return {"same": least > 0 and not moved, "turns": least > 0 and moved, "stops": least < 0}

    return Concept(
        text=r"""
        A logistic regression with no intercept and no penalty is trained by gradient descent with a
        small fixed rate. Its two examples have the signed inputs $y_i x_i = (<<a>>, 0)$ and
        $(0, <<b>>)$. A third is added, with the signed input $(<<z>>)$, and training is repeated.
        What happens in the long run?
        """,
        choices={
            "same": (
                "The weights grow without limit, and their direction has the same limit as before.",
                r"""This happens when the old hard-margin solution, $(1/<<a>>, 1/<<b>>)$, gives the
                new example a margin of at least 1. Here that margin is $<<margin>>$.""",
            ),
            "turns": (
                "The weights grow without limit, and their direction has a different limit.",
                r"""This happens when the sample stays separable, and the old hard-margin solution
                gives the new example a margin below 1, even a positive one. Here that margin is
                $<<margin>>$.""",
            ),
            "stops": (
                "The weights converge to a finite vector, which minimizes the training loss.",
                """This needs a sample that is not separable. The old examples ask only for two
                positive weights, so it stays separable if the new one has a positive entry.""",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def descent_after_a_change_of_units(rng):
    a, b, c = rng.choice([3, 7, 9]), rng.choice([2, 4, 5]), rng.choice([2, 3, 10])
    claims = {"same": b, "once": b * c, "twice": b * c * c, "inverse": Fraction(b, c)}

    def check(sim):
        z, w = np.array([a, b * c]), np.zeros(2)
        for _ in range(20):
            w += z / (z @ z) / (1 + np.exp(w @ z))
        seen = np.diag([1, c]) @ w  # the scores of the two original unit vectors
        return {name: np.isclose(a * seen[1] / seen[0], float(v)) for name, v in claims.items()}

    return Concept(
        text=r"""
        A score with no intercept is trained from zero, by gradient descent on the logistic loss, on
        the one example $x = (<<a>>, <<b>>)$ with the label $+1$. It classifies by the sign of
        $<<a>> x_1 + <<b>> x_2$. A colleague changes the units of the second feature, multiplying it
        by <<c>> both in training and in prediction. In the original units, by the sign of what does
        their model classify?
        """,
        choices={
            "same": (
                "$<<a>> x_1 + <<b>> x_2$",
                "The class is unchanged, but the Euclidean length that descent favours is not.",
            ),
            "once": (
                "$<<a>> x_1 + <<claims['once']>> x_2$",
                "These are the weights in the new units. The new inputs are rescaled as well.",
            ),
            "twice": (
                "$<<a>> x_1 + <<claims['twice']>> x_2$",
                r"""Every step is along the input $(<<a>>, <<b * c>>)$, and the second weight then
                multiplies $<<c>> x_2$. So the factor enters twice.""",
            ),
            "inverse": (
                "$<<a>> x_1 + <<claims['inverse']>> x_2$",
                "Nothing makes the weight shrink to make up for the units. Its steps are larger.",
            ),
        },
        answer="twice",
        check=check,
        values=locals(),
    )


@question
def conserved_product_of_a_diagonal_network(rng):
    a, b = rng.sample(range(1, 6), 2)
    product = a * b

    def check(sim):
        def velocity(state):
            u, v = state
            return 2 * (u * u - v * v - target) * np.array([-u, v])  # L' = w - target

        state, target, step = np.array([a, b], float), sim.normal(), 2e-4
        for _ in range(100):
            state = state + step * velocity(state + step / 2 * velocity(state))
        w, speed = state**2 @ [1, -1], 2 * state * velocity(state) @ [1, -1]
        claimed = -4 * sqrt(w * w + 4 * product**2) * (w - target)
        return np.allclose([state.prod(), speed], [product, claimed], rtol=1e-3)

    return Proof(
        text=r"""
        A smooth loss $L(w)$ of one weight is minimized by writing $w = u^2 - v^2$, and letting $u$
        and $v$ follow the gradient flow of $L(u^2 - v^2)$ from $u = <<a>>$ and $v = <<b>>$. Prove
        that $uv$ is constant, and that

        $$
        \frac{dw}{dt} = -4 \sqrt{w^2 + <<4 * product**2>>}\; L'(w).
        $$

        Say for which sizes of $w$ this is close to plain gradient flow on $w$ at a constant rate.
        """,
        solution=r"""
        By the chain rule, $du/dt = -2u L'(w)$ and $dv/dt = 2v L'(w)$. So the derivative of $uv$ is
        $-2uv L' + 2uv L' = 0$, and $uv = <<product>>$ at all times. Next,
        $dw/dt = 2u\, du/dt - 2v\, dv/dt = -4(u^2 + v^2) L'(w)$. Finally
        $(u^2 + v^2)^2 = (u^2 - v^2)^2 + 4u^2v^2 = w^2 + <<4 * product**2>>$, and $u^2 + v^2$ is the
        positive root. While $|w|$ is far below <<2 * product>>, the factor on $-L'$ is close to the
        constant <<8 * product>>.
        """,
        points=5,
        scheme=[
            (1, "Finds both equations of the flow, with their signs."),
            (1, "Shows that the derivative of $uv$ is zero."),
            (1, "Finds $dw/dt$ in terms of $u^2 + v^2$."),
            (1, "Writes $u^2 + v^2$ in terms of $w$ and the constant product."),
            (1, "Says that the rate is nearly constant while $|w|$ is far below <<2 * product>>."),
        ],
        check=check,
        values=locals(),
    )
