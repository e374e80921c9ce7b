"""Chapter 21: grokking, and what bounds cannot see."""

from math import gcd, prod

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


@question
def purity_of_two_units(rng):
    m, (k, other) = rng.choice([11, 13, 17]), rng.sample([2, 3, 4, 5], 2)
    offset, (a, b) = rng.integer(2, 5), rng.sample([2, 3, 4], 2)
    c, d, e = rng.integer(2, 3), rng.integer(3, 5), rng.integer(1, 2)
    first = a * a + b * b
    total = first + c * c + d * d + e * e
    answer = (first + d * d) / total
    averaged = (first / (first + c * c) + d * d / (d * d + e * e)) / 2
    rng.require(abs(answer - averaged) > 0.004)

    def check(sim):
        t = 2 * np.pi * np.arange(m) / m
        one = offset + a * np.cos(k * t) + b * np.sin(k * t) + c * np.cos(other * t)
        two = d * np.sin(other * t) + e * np.cos(t)
        power = np.abs(np.fft.rfft([one, two])[:, 1:]) ** 2
        return power.max(axis=1).sum() / power.sum()

    return Calculation(
        text=r"""
        A network for addition modulo <<m>> has two hidden units. With $t = 2\pi a/<<m>>$, their
        weights for the input $a = 0, \dots, <<m - 1>>$ are

        $$
        <<offset>> + <<a>> \cos <<k>>t + <<b>> \sin <<k>>t + <<c>> \cos <<other>>t
        \quad\text{and}\quad <<d>> \sin <<other>>t + <<"" if e == 1 else e>> \cos t .
        $$

        A *wave* is a multiple of $\cos(kt + \theta)$, with any shift $\theta$ and a whole frequency
        $k$ from 1 to <<m // 2>>. Each unit is a constant plus one wave of each frequency, and a
        wave's *power* is its squared length as a vector. Find the *purity*: the sum of the powers
        of each unit's strongest wave, divided by the sum of the powers of all the waves.
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        A sine and a cosine of one frequency make a single shifted wave, whose squared amplitude is
        the sum of theirs. Every wave's power is $<<m>>/2$ times its squared amplitude, and that
        factor cancels. The first unit's waves have the squared amplitudes <<first>> and <<c * c>>,
        and the second's have <<d * d>> and <<e * e>>. The constant is not a wave. So the purity is
        $(<<first>> + <<d * d>>)/<<total>> = <<answer:.3f>>$.
        """,
        wrong=[
            ((max(a, b) ** 2 + d * d) / total, "The first sine and cosine are one wave."),
            (averaged, "This averages the units' own shares. Add the powers before dividing."),
            ((first + d * d) / (total + 2 * offset**2), "The constant counts in neither sum."),
        ],
        check=check,
        values=locals(),
    )


@question
def sharpness_of_a_chain_of_three(rng):
    w = rng.sample([0.5, 1, 2, 3, 4], 3)
    x = [*sorted(rng.sample([1, 2, 3], 2)), -rng.integer(1, 3)]
    slope, energy = prod(w), x[0] ** 2 + x[1] ** 2
    y = [slope * max(v, 0) for v in x]
    partial = [slope / v for v in w]
    squares = sum(v * v for v in partial)
    answer = 2 * energy * squares / 3

    def check(sim):
        def loss(u):
            first = np.maximum(u[0] * np.array(x), 0)
            return np.mean((u[2] * np.maximum(u[1] * first, 0) - y) ** 2)

        return sum(loss(w + h) - 2 * loss(w) + loss(w - h) for h in np.eye(3) / 8) * 64

    return Calculation(
        text=r"""
        The network $g(x) = w_3 \max(w_2 \max(w_1 x, 0), 0)$ has the weights
        $(w_1, w_2, w_3) = (<<w>>)$. It fits three examples exactly: the inputs are $<<x>>$, and the
        targets are $<<y>>$. The training loss is the mean squared error. Find its sharpness, the
        sum of its second derivatives with respect to each of the three weights.
        """,
        answer=answer,
        decimals=1,
        solution=r"""
        Near these weights, the score is $w_1 w_2 w_3 x$ at a positive input and 0 at the negative
        one. So the loss is $\frac{<<energy>>}{3} (w_1 w_2 w_3 - <<slope>>)^2$. Its second
        derivative in one weight is $\frac{<<2 * energy>>}{3}$ times the square of the product of
        the other two. Those products are $<<partial>>$, and their squares add up to <<squares>>.
        The sharpness is <<answer:.1f>>. It would differ at other positive weights with the same
        product, although they give the same function.
        """,
        wrong=[
            (2 * (energy + x[2] ** 2) * squares / 3, "At the negative input, a unit is off."),
            (answer / 2, "The second derivative of a square brings a factor of 2."),
            (3 * answer, "The loss is a mean over the three examples, and not a sum."),
        ],
        check=check,
        values=locals(),
    )


@question
def chebyshev_for_the_sum_classifier(rng):
    n, p = rng.choice([100, 200, 400]), rng.choice([500, 1000, 2000])
    signal, variance = rng.choice([2, 3]), rng.choice([0.25, 0.5, 2])
    mean, spread = n * signal**2, n * p * variance**2
    answer = spread / mean**2
    rng.require(0.03 < answer < 0.7)

    def check(sim):
        # Draw what one coordinate adds to the margin. The p coordinates are independent.
        stored, new = sim.normal(0, np.sqrt([[n * variance], [variance]]), (2, 20_000))
        ratios = p * (stored * new) ** 2 / np.full(n, signal * signal).sum() ** 2
        return ratios.mean(), ratios.std() / np.sqrt(len(ratios))

    return Calculation(
        text=r"""
        The label $y = \pm 1$ is a fair coin, and the input is $x = (<<signal>>y, z)$. The vector
        $z$ is independent of $y$, and has <<p:,>> independent Gaussian coordinates of mean 0 and
        variance <<variance>>. From $n = <<n>>$ independent examples we form
        $w = \sum_i y_i x_i$, and classify by the sign of $w \cdot x$. Find the mean and the
        variance of the margin $y\, w \cdot x$ of a new example, over both it and the sample. What
        bound on the expected 0-1 risk does Chebyshev's inequality,
        $\mathbb P(|T - \mathbb E T| \ge t) \le \operatorname{Var}(T)/t^2$, then give?
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        The first weight is $<<signal>>n$, so the signal adds $<<signal**2>>n = <<mean:,>>$ to the
        margin. Each other weight has variance <<variance * n>>, and is multiplied by an independent
        coordinate of $yz$. These <<p:,>> products are independent with mean zero, so the variance
        is $<<p:,>> \times <<n>> \times <<variance>>^2 = <<spread:,.0f>>$. A mistake needs the
        margin to fall short of its mean by the whole mean. The bound is
        $<<spread:,.0f>>/<<mean:,>>^2 = <<answer:.3f>>$.
        """,
        wrong=[
            (answer * signal**2, "The size of the signal enters twice: in $w$, and in $x$."),
            (answer / variance, "Both the stored noise and the new noise bring their variance."),
            (answer * n, "The stored noise is a sum of independent vectors, so variances add."),
        ],
        check=check,
        values=locals(),
    )


@question
def ties_between_two_waves(rng):
    m = rng.choice([12, 18, 24, 30, 36])
    k, other = sorted(rng.sample(range(2, m // 2), 2))
    answer = rng.choice(["1", "2", "3"])
    rng.require(gcd(k, other, m) == int(answer) and min(gcd(k, m), gcd(other, m)) > 1)
    working = (
        f"The first wave is 1 at {gcd(k, m)} evenly spaced classes, and the second at "
        f"{gcd(other, m)}. The number that they share is the greatest common divisor, {answer}."
    )

    def check(sim):
        off = sim.integers(2 * m - 1) - np.arange(m)
        scores = np.cos(2 * np.pi * k * off / m) + np.cos(2 * np.pi * other * off / m)
        return {str(j): np.sum(scores > scores.max() - 1e-9) == j for j in (1, 2, 3, m)}

    return Concept(
        text=r"""
        A network for addition modulo <<m>> has learned only two frequencies. On the pair $(a, b)$,
        its score for the class $c = 0, \dots, <<m - 1>>$ is
        $\cos(<<k>>t) + \cos(<<other>>t)$, where $t = 2\pi(a + b - c)/<<m>>$. Which classes have the
        highest score?
        """,
        choices={
            "1": (
                "The right class alone.",
                "This needs the two waves to share no other crest. <<working>>",
            ),
            "2": (
                "The right class and exactly one other.",
                "This needs the sum to repeat first after half a turn. <<working>>",
            ),
            "3": (
                "The right class and exactly two others.",
                "This needs the sum to repeat first after a third of a turn. <<working>>",
            ),
            str(m): (
                "All of them, since the two waves cancel.",
                "At the right class both waves are 1. At the next class both are lower.",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def what_a_bad_twin_sample_shows(rng):
    risk, twin = rng.choice([(5, 40), (10, 60), (20, 70), (70, 20), (75, 30), (80, 40)])
    gap, answer = abs(risk - twin), "better" if twin < risk else "worse"
    shown = (
        f"On $S'$ the member $\\hat h_S$ looks {answer} than it is, by {gap}%. The class is fixed, "
        "so each supremum has the same distribution on $S$ as on $S'$."
    )
    capped = (
        f"If the class holds only the method's results, every member has the risk {risk}%, and "
        f"the supremum in the opposite direction is at most {min(risk, 100 - risk)}%."
    )

    def check(sim):
        # A case in point. An input is one of 1,000 sites, and the twin reflects the sites. A result
        # errs on some of its sample, on some of the twin, and on others to fill its risk.
        sample = sim.choice(500, 100, replace=False)  # a typical sample: no repeats or reflections
        mirror = 999 - sample
        spare = np.setdiff1d(np.arange(1000), np.r_[sample, mirror])
        mistakes = np.zeros((2, 1000))  # the results of training on the sample, and on its twin
        for row, own, other in zip(mistakes, (sample, mirror), (mirror, sample), strict=True):
            row[np.r_[own[:risk], other[:twin], spare[: 9 * risk - twin]]] = 1
        gaps = mistakes.sum(axis=1) / 10 - mistakes[:, sample].sum(axis=1)  # in percent
        large = gaps.max() >= gap, -gaps.min() >= gap
        cases = {"better": (1, 0), "worse": (0, 1), "both": (1, 1), "neither": (0, 0)}
        return {name: large == case for name, case in cases.items()}

    return Concept(
        text=r"""
        A method always returns a classifier $\hat h_S$ whose risk $R$ and training error
        $\hat R_S$ are both <<risk>>%. From each sample $S$ one can construct a second, $S'$, which
        has the same distribution as $S$ but depends on it. On $S'$, the error of $\hat h_S$ is
        always <<twin>>%. A fixed class $\mathcal H$ holds all the method's results. Take the
        suprema over $\mathcal H$ of $R(h) - \hat R_S(h)$ and of $\hat R_S(h) - R(h)$. Which must be
        at least <<gap>>%, with probability 1?
        """,
        choices={
            "better": (
                r"Only that of $R(h) - \hat R_S(h)$.",
                "This needs an error on $S'$ below the risk. <<shown>>",
            ),
            "worse": (
                r"Only that of $\hat R_S(h) - R(h)$.",
                "This needs an error on $S'$ above the risk. <<shown>>",
            ),
            "both": (
                "Both, since the two samples have the same distribution.",
                "The second sample shows a gap in one direction only. <<capped>>",
            ),
            "neither": (
                "Neither, since the method's own gap is zero.",
                "The large gap on $S$ belongs to another member of the class. <<shown>>",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def decay_balances_the_layers(rng):
    power, outer = rng.choice([2, 3, 4]), rng.choice([1, 2, 3, 5])
    ratio = power * outer

    def check(sim):
        # One unit that must reach a given product: search along the curve of such weights.
        w = np.geomspace(0.3, 5, 5001)
        v = sim.uniform(0.5, 3) / w**power
        best = np.argmin(w**2 + outer * v**2)
        return np.isclose(w[best] ** 2 / v[best] ** 2, ratio, rtol=0.01)

    return Proof(
        text=r"""
        A network has the scores $\sum_j (w_j \cdot x)^{<<power>>}\, v_j$, where unit $j$ has the
        vectors of incoming weights $w_j$ and outgoing weights $v_j$. Its training loss $L$ depends
        on the weights only through the scores. For some $\lambda > 0$, the weights are at a local
        minimum of

        $$
        L + \lambda \sum_j \bigl( \lVert w_j \rVert^2
        + <<"" if outer == 1 else outer>> \lVert v_j \rVert^2 \bigr).
        $$

        Prove that every unit has $\lVert w_j \rVert^2 = <<ratio>>\, \lVert v_j \rVert^2$. Does the
        conclusion still follow if $\lambda = 0$?
        """,
        solution=r"""
        Fix $j$. For $t > 0$, replace $w_j$ by $t w_j$, and $v_j$ by $t^{-<<power>>} v_j$. No score
        changes, and so $L$ does not. Up to a constant, the objective is then $\lambda$ times
        $f(t) = t^2 \lVert w_j \rVert^2 + <<outer>> \times t^{-<<2 * power>>} \lVert v_j \rVert^2$.
        The weights vary continuously with $t$, so $f$ has a local minimum at $t = 1$. Hence
        $0 = f'(1) = 2 \lVert w_j \rVert^2 - <<2 * ratio>> \lVert v_j \rVert^2$, which is the claim.

        If $\lambda = 0$, every rescaling of a minimum is a minimum. For a unit with non-zero
        weights, the ratio of the two lengths can then be any positive number.
        """,
        points=5,
        scheme=[
            (2, "Rescales one unit (1), with the powers that leave the scores unchanged (1)."),
            (1, "Argues that the penalty alone has a local minimum at $t = 1$."),
            (1, "Differentiates, and reaches the constant."),
            (1, "Shows by rescaling that the claim fails without the penalty."),
        ],
        check=check,
        values=locals(),
    )
