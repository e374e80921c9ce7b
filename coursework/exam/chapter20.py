"""Chapter 20: benign overfitting and scaling laws."""

from fractions import Fraction
from itertools import product

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


@question
def excess_risk_from_one_noisy_example(rng):
    x, s = rng.choice([(1, 2), (2, 1), (1, 1), (3, 1), (1, 3)]), (rng.choice([2, 3, 4]), 1)
    beta, noise = (rng.integer(2, 3), rng.choice([-1, 0, 1])), rng.choice([2, 3, 4])
    length, signal = x[0] ** 2 + x[1] ** 2, x[0] * beta[0] + x[1] * beta[1]
    mean = [Fraction(signal * v, length) for v in x]
    bias = sum(s[j] * (mean[j] - beta[j]) ** 2 for j in range(2))
    variance = Fraction(noise * sum(s[j] * x[j] ** 2 for j in range(2)), length**2)
    answer = float(bias + variance)
    unweighted = float(sum((mean[j] - beta[j]) ** 2 for j in range(2)) + Fraction(noise, length))
    rng.require(bias > 0.1)

    def check(sim):
        new = np.array(list(product([-1, 1], repeat=2))) * np.sqrt(s)
        fits = [np.linalg.lstsq([x], [np.dot(x, beta) + e * noise**0.5])[0] for e in (-1, 1)]
        return np.mean([(new @ w - new @ beta) ** 2 for w in fits])

    return Calculation(
        text=r"""
        Two uncorrelated features have mean 0 and the variances <<s[0]>> and <<s[1]>>. The target is
        $\beta \cdot x$, with $\beta = (<<beta>>)$, plus independent noise of mean 0 and variance
        <<noise>>. The sample is one example, with the input $(<<x>>)$. Find the excess risk of the
        perfect fit of least Euclidean norm, under the square loss, averaged over that example's
        noise.
        """,
        answer=answer,
        decimals=2,
        solution=r"""
        The fit is $\hat w = y\,x/<<length>>$, where $y$ has mean <<signal>> and variance <<noise>>.
        The excess risk is $\sum_j s_j (\hat w_j - \beta_j)^2$, where the $s_j$ are the features'
        variances. The mean of $\hat w$ is $(<<mean>>)$, which gives a squared bias of $<<bias>>$.
        The variance is $<<noise>> \sum_j s_j x_j^2/<<length>>^2 = <<variance>>$. They add up to
        <<answer:.2f>>.
        """,
        wrong=[
            (answer + noise, "This is the risk. The excess leaves out the noise of a new target."),
            (float(variance), "The fit is biased too: it cannot see across its one input."),
            (unweighted, "An error in a weight is charged at its feature's variance."),
        ],
        check=check,
        values=locals(),
    )


@question
def worth_of_a_tail_with_two_levels(rng):
    few, many = rng.choice([100, 200, 400]), rng.choice([5_000, 10_000, 20_000])
    ratio = rng.choice([10, 20, 25, 50])
    total, squares = few * ratio + many, few * ratio**2 + many
    answer = total**2 / squares

    def check(sim):
        # The rank is 2 over the variance of a Gaussian input's squared length, scaled to mean 1.
        nodes, weights = np.polynomial.hermite_e.hermegauss(3)
        tail = np.repeat([ratio * 1e-5, 1e-5], [few, many])
        parts, weights = np.outer(tail / tail.sum(), nodes**2), weights / weights.sum()
        return 2 / np.sum(parts**2 @ weights - (parts @ weights) ** 2)

    return Calculation(
        text=r"""
        After a few strong features, a spectrum has <<few>> features of variance
        $<<ratio>>\varepsilon$, and then <<many:,>> of variance $\varepsilon$. In the perfect fit of
        least norm to $n$ examples, storing noise of variance $\tau^2$ in $m$ equal weak features
        adds about $\tau^2 n/m$ to the risk. For unequal ones, and a small enough $n$, one of the
        tail's two effective ranks takes the place of $m$. Find that rank for these
        <<few + many:,>> features.
        """,
        answer=answer,
        decimals=1,
        solution=r"""
        It is the second effective rank: the square of the sum of the variances, divided by the sum
        of their squares. The sum is $<<total:,>>\,\varepsilon$, and the squares add up to
        $<<squares:,>>\,\varepsilon^2$. The rank is <<answer:.1f>>, whatever $\varepsilon$ is. The
        larger features take more than their share of the noise, so the tail is worth far less than
        its count.
        """,
        wrong=[
            (total / ratio, "This is the first effective rank, which says where to cut."),
            (few + many, "Only equal features are worth their count."),
        ],
        check=check,
        values=locals(),
    )


@question
def budget_between_two_sizes(rng):
    top, low = rng.choice([3, 4, 9]), rng.choice([4, 9, 19])  # odds of the two shares
    strong, weak = (top + 1) * rng.choice([2, 3, 5]), (low + 1) * rng.choice([4, 6, 10])
    high_share, low_share = Fraction(top, top + 1), Fraction(1, low + 1)
    n = int(strong * high_share + weak * low_share)
    squares = strong * high_share**2 + weak * low_share**2
    answer = float(1 / (1 - squares / n))
    linear = (n - strong) * top * low + n - weak
    constant = (n - strong - weak) * top * low

    def check(sim):
        # The risk is also the derivative of the threshold in a ridge penalty, at no penalty.
        s = np.repeat([top * low, 1.0], [strong, weak])

        def threshold(penalty):
            theta = s.sum()
            for _ in range(150):
                theta = penalty + theta * np.sum(s / (s + theta)) / n
            return theta

        return (threshold(1e-3) - threshold(-1e-3)) / 2e-3

    return Calculation(
        text=r"""
        There are <<strong>> Gaussian features of variance <<top * low>>, and <<weak>> of unit
        variance. The $n = <<n>>$ targets are noise of variance 1. The fit of least norm learns
        about a share $a_j = s_j/(s_j + \theta)$ of a feature of variance $s_j$. Its risk is then
        about $1/(1 - \frac1n \sum_j a_j^2)$. Find the threshold $\theta$ from what the shares must
        add up to, and give this approximate risk.
        """,
        answer=answer,
        decimals=2,
        solution=r"""
        The shares are the diagonal of a projection onto $n$ dimensions, so they add up to $n$:
        $<<strong * top * low>>/(<<top * low>> + \theta) + <<weak>>/(1 + \theta) = <<n>>$. That is,
        $<<n>>\theta^2 <<linear:+>>\theta <<constant:+>> = 0$, whose positive root is
        $\theta = <<low>>$. The shares are $<<high_share>>$ and $<<low_share>>$, so
        $\sum_j a_j^2 = <<float(squares):.3f>>$, and the risk is about <<answer:.2f>>.
        """,
        wrong=[
            (answer - 1, "This is the excess risk. The risk includes the noise."),
            (1 / (1 - n / (strong + weak)), "Only equal features share the budget equally."),
        ],
        check=check,
        values=locals(),
    )


@question
def which_price_of_noise_remains(rng):
    strong = {"10": lambda n: 10, r"\sqrt n": np.sqrt, "n/4": lambda n: n / 4}
    strong["n/10"] = lambda n: n / 10
    total = {"n^2": lambda n: n**2, "n^{3/2}": lambda n: n**1.5, "5n": lambda n: 5 * n}
    total["20n"] = lambda n: 20 * n
    k, p = rng.choice(list(strong)), rng.choice(list(total))
    names = {(0, 0): "neither", (1, 0): "strong", (0, 1): "weak", (1, 1): "both"}
    answer = names[k.startswith("n/"), p.endswith("n")]
    rule = "The two costs vanish when $k/n$ and $n/p$ do, respectively."

    def check(sim):
        n = 1e12  # the exact costs, from the means of inverse Gram matrices
        k_n, p_n = strong[k](n), total[p](n)
        stays = k_n / (n - k_n - 1) > 1e-4, (n - k_n) / (p_n - n - 1) > 1e-4
        return {name: stays == case for case, name in names.items()}

    return Concept(
        text=r"""
        Of $p$ independent Gaussian features, $k$ have variance 1 and hold all the signal. The
        others have equal variances that add up to 1. The fit of least norm to $n$ noisy examples
        pays one cost in variance for estimating the strong weights, and another for storing the
        noise in the weak ones. Let $n$ grow, with $k = <<k>>$ and $p = <<p>>$, rounded to whole
        numbers. Which costs tend to zero?
        """,
        choices={
            "neither": ("Both of them.", "This needs $k/n \\to 0$ and $n/p \\to 0$."),
            "strong": (
                "Only that of storing the noise.",
                "<<rule>> So this needs $n/p \\to 0$, while $k$ stays a share of $n$.",
            ),
            "weak": (
                "Only that of the strong weights.",
                "<<rule>> So this needs $k/n \\to 0$, while $p$ stays a multiple of $n$.",
            ),
            "both": (
                "Neither of them.",
                "<<rule>> So this needs $k$ and $p$ both to stay in proportion to $n$.",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def cleaner_labels_on_a_scaling_law(rng):
    nu, c = rng.choice([Fraction(1, 2), 2, 3]), rng.choice([2, 4, 5])
    n = rng.choice([200_000, 400_000, 800_000])
    claims = {"square": n / c**2, "plain": n / c, "same": n}
    claims["power"] = round(n / c ** float(2 * nu / (1 + nu)), -2)

    def check(sim):
        J = np.arange(1.0, 20_000)
        bias = J ** -float(nu)
        before = np.min(bias + J / n)
        return {
            name: np.isclose(np.min(bias + J / c**2 / size), before, rtol=1e-3, atol=0)
            for name, size in claims.items()
        }

    return Concept(
        text=r"""
        A method that learns $J$ features from $n$ examples has the excess risk
        $J^{-\nu} + \tau^2 J/n$, where $\nu = <<nu>>$ and $\tau$ is the standard deviation of the
        noise. It always uses the best $J$. Better labelling divides $\tau$ by <<c>>. About how many
        of the cleaner examples give the excess risk that <<n:,>> of the old ones gave?
        """,
        choices={
            "square": (
                "<<claims['square']:,.0f>>",
                r"""The risk depends on $\tau$ and $n$ only through $\tau^2/n$, for each $J$ and so
                for the best. The exponent of the learning curve does not enter.""",
            ),
            "plain": (
                "<<claims['plain']:,.0f>>",
                "It is the variance of the noise that trades against $n$.",
            ),
            "power": (
                "<<claims['power']:,.0f>>",
                r"""This divides $n$ by the factor by which the excess risk falls. But the excess
                risk is not proportional to $1/n$.""",
            ),
            "same": (
                "<<claims['same']:,.0f>>",
                "The slope of the learning curve is unchanged, but its height is not.",
            ),
        },
        answer="square",
        check=check,
        values=locals(),
    )


@question
def least_variance_of_any_linear_interpolant(rng):
    n, least, length = rng.choice([6, 8, 12]), rng.choice([2, 3, 5]), rng.choice([200, 300, 400])
    bound = Fraction(n * least, length)

    def check(sim):
        s, X = least * sim.uniform(1, 1.2, 40), sim.normal(size=(n, 40))
        X *= np.sqrt(length) / np.linalg.norm(X, axis=1, keepdims=True)
        best = np.linalg.pinv(X / np.sqrt(s)) / np.sqrt(s)[:, None]  # the map of least variance
        return np.allclose(X @ best, np.eye(n)) and s @ np.sum(best**2, axis=1) >= bound

    return Proof(
        text=r"""
        Features are uncorrelated, with mean 0 and variances $s_j \ge <<least>>$. The rows of $X$
        are <<n>> fixed training inputs, each of squared length at most <<length>>. A method returns
        the weights $w = My$, where the matrix $M$ depends only on $X$, and $Xw = y$ for every $y$.
        It need not be the fit of least norm. The targets $y_i$ are independent noise, of mean 0 and
        variance $\tau^2$. Prove that its expected excess risk, $\mathbb E \sum_j s_j w_j^2$, is at
        least $<<bound>>\,\tau^2$.
        """,
        solution=r"""
        Let $m_i$ be column $i$ of $M$, so that $w = \sum_i y_i m_i$. The targets are uncorrelated
        with mean zero, so $\mathbb E \lVert w \rVert^2 = \tau^2 \sum_i \lVert m_i \rVert^2$. A
        perfect fit for every $y$ means $XM = I$, and in particular $x_i \cdot m_i = 1$. By the
        Cauchy–Schwarz inequality, $\lVert m_i \rVert^2 \ge 1/\lVert x_i \rVert^2 \ge 1/<<length>>$.
        Finally $\sum_j s_j w_j^2 \ge <<least>> \lVert w \rVert^2$, so the mean is at least
        $<<least>> \times <<n>>\,\tau^2/<<length>> = <<bound>>\,\tau^2$.
        """,
        points=5,
        scheme=[
            (2, "Writes the mean by the columns of $M$ (1), and says why cross terms vanish (1)."),
            (1, r"Deduces $x_i \cdot m_i = 1$ from the perfect fit."),
            (1, "Bounds the length of each column from below."),
            (1, "Uses the least variance, and adds up."),
        ],
        check=check,
        values=locals(),
    )
