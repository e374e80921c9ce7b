"""Chapter 16: bounds that look at the data."""

from math import exp, floor, hypot, log, sqrt

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1

THEOREM = r"""The PAC-Bayes theorem says that, with probability at least $1 - \delta$,

$$
\mathrm{kl}\big(\hat R_S(\rho) \,\|\, R(\rho)\big)
\le \frac{\mathrm{KL}(\rho \,\|\, \pi) + \ln(2\sqrt n/\delta)}{n},
$$

where $\mathrm{kl}(a \,\|\, r) = a \ln\frac ar + (1 - a) \ln\frac{1 - a}{1 - r}$."""


def divergence(rho, pi):
    return sum(r * log(r / p) for r, p in zip(rho, pi, strict=True) if r > 0)


def largest_risk(error, budget):
    """The inverse of the binary kl, by bisection."""
    low, high = error, 1
    for _ in range(40):
        r = (low + high) / 2
        low, high = (r, high) if divergence([error, 1 - error], [r, 1 - r]) < budget else (low, r)
    return low


@question
def normalized_margin_of_three_units(rng):
    W = rng.sample([(3, 4), (4, 3), (4, -3), (-3, 4), (-4, 3), (0, 2), (2, 0), (0, -1)], 3)
    v, x = [rng.choice([-2, -1, 1, 2, 3]) for _ in W], rng.choice([(3, 4), (4, -3), (5, 12)])
    y = rng.choice([-1, 1])
    sums, norms = [a * x[0] + b * x[1] for a, b in W], [hypot(*w) for w in W]
    rng.require(sum(s > 0 for s in sums) == 2 and min(sums) < 0)
    score = sum(c * max(s, 0) for c, s in zip(v, sums, strict=True))
    shares = [abs(c) * length for c, length in zip(v, norms, strict=True)]
    size, on = sum(shares), sum(c for c, s in zip(shares, sums, strict=True) if s > 0)
    answer = y * score / (size * hypot(*x))
    rng.require(abs(answer) > 0.05)

    def check(sim):
        # It is a weighted mean of the cosines between the input and the units.
        units = np.array(W) @ [1, 1j]
        cosines = np.cos(np.angle(units) - np.angle(complex(*x)))
        return np.average(y * np.sign(v) * np.maximum(cosines, 0), weights=abs(v * units))

    return Calculation(
        text=r"""
        The network $g(x) = \sum_j v_j \max(w_j \cdot x, 0)$ has no biases. Its three units have
        $w_1 = (<<W[0]>>)$, $w_2 = (<<W[1]>>)$ and $w_3 = (<<W[2]>>)$, and $v = (<<v>>)$. Its size
        is $C(g) = \sum_j |v_j|\, \lVert w_j \rVert$. Find the normalized margin of the input
        $x = (<<x>>)$ with the label $<<y:+>>$: the margin that it has once the network is scaled to
        size 1 and the input to length 1.
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        The units' sums are $<<sums>>$, so one is off and $g(x) = <<score>>$. Their weights have the
        lengths $<<norms>>$, so $C(g) = <<size>>$. The input has length $<<hypot(*x)>>$. Hence
        $y\,g(x)/(C(g)\, \lVert x \rVert) = <<answer:.3f>>$.
        """,
        wrong=[
            (answer * size / on, "A unit that is off at this input still counts in the size."),
            (y * score / size, "Divide by the length of the input too."),
            (-answer, "A margin is the score times the label, and is negative for a mistake."),
        ],
        check=check,
        values={**locals(), "hypot": hypot},
    )


@question
def certificate_with_an_uneven_prior(rng):
    n, weight = rng.choice([64, 100, 144]), rng.choice([0.6, 0.75, 0.9])
    i, j = rng.integer(3, 6), rng.integer(9, 16)
    KL = weight * log(weight * 2**i) + (1 - weight) * log((1 - weight) * 2**j)
    confidence = log(2 * sqrt(n) / 0.05)
    budget = (KL + confidence) / n
    answer = 1 - exp(-budget)

    def check(sim):
        prior = [2**-i, 2**-j, 1 - 2**-i - 2**-j]
        nats = divergence([weight, 1 - weight, 0], prior) - log(0.05 / 2 / n**0.5)
        return largest_risk(0, nats / n)

    return Calculation(
        text=r"""
        A prior fixed in advance gives the classifier $h_k$ the probability $2^{-k}$, for
        $k = 1, 2, \dots$ On $n = <<n>>$ examples, neither $h_{<<i>>}$ nor $h_{<<j>>}$ makes a
        mistake. The posterior gives them the probabilities <<weight>> and <<1 - weight>>, in that
        order. <<THEOREM>> What is the largest risk that this allows, at $\delta = 0.05$?
        """,
        answer=answer,
        decimals=4,
        solution=r"""
        The divergence is

        $$
        <<weight>> \ln(<<weight>> \times 2^{<<i>>}) +
        <<1 - weight>> \ln(<<1 - weight>> \times 2^{<<j>>}) = <<KL:.4f>>,
        $$

        and the confidence term is <<confidence:.4f>>.
        So the right side is $b = <<budget:.5f>>$. The training error is 0,
        and $\mathrm{kl}(0 \,\|\, r) = -\ln(1 - r)$. The largest risk is
        $1 - e^{-b} = <<answer:.4f>>$.
        """,
        wrong=[
            (budget, "This is the budget. It must still be turned into a risk."),
            (sqrt(budget / 2), "Pinsker's inequality gives this weaker bound."),
            (
                1 - exp(-((weight * i + (1 - weight) * j) * log(2) + confidence) / n),
                "The divergence has the posterior in the logarithm too, and rewards its spread.",
            ),
        ],
        check=check,
        values={**locals(), "THEOREM": THEOREM},
    )


@question
def longest_affordable_recipe(rng):
    n, KL = rng.choice([4000, 6000, 10000]), rng.choice([120, 200, 350])
    error, target = rng.choice([0.04, 0.05, 0.08]), rng.choice([0.25, 0.3, 0.35])
    kl = error * log(error / target) + (1 - error) * log((1 - error) / (1 - target))
    confidence = log(2 * sqrt(n) / 0.05)
    spare = n * kl - KL - confidence
    keys = spare / (7 * log(2))
    rng.require(keys > 30 and 0.25 < keys % 1 < 0.75)

    def check(sim):
        length = 0
        for step in (64, 8, 1):
            while True:
                share = log(0.05) - (length + step + 1) * log(128)
                if largest_risk(error, (KL + log(2 * n**0.5) - share) / n) > target:
                    break
                length += step
        return length

    return Calculation(
        text=r"""
        <<THEOREM>> You tuned your prior on the sample, so you use the theorem with
        $\delta = 0.05 \times 2^{-7(L + 1)}$, where $L$ is the number of characters in a program
        that describes the prior. On $n = <<n:,>>$ examples, your posterior has a training error of
        exactly <<error>> and a divergence of <<KL>> nats. What is the largest $L$ with which you
        can certify a risk of at most <<target>>? Keep five decimals in your working.
        """,
        answer=floor(keys) - 1,
        decimals=0,
        solution=r"""
        The right side may be at most $\mathrm{kl}(<<error>> \,\|\, <<target>>) = <<kl:.5f>>$, so
        its numerator may be <<n * kl:.1f>> nats. The divergence takes <<KL>>, and
        $\ln(2\sqrt n/0.05)$ takes <<confidence:.1f>>. That leaves <<spare:.1f>> for
        $7(L + 1) \ln 2$. So $L + 1 \le <<keys:.2f>>$, and $L = <<int(keys) - 1>>$.
        """,
        wrong=[
            (floor(spare / 7) - 1, r"Seven bits are $7 \ln 2$ nats."),
            (floor(keys), "One keystroke ends the text."),
        ],
        check=check,
        values={**locals(), "THEOREM": THEOREM},
    )


@question
def risk_of_a_draw_and_not_a_vote(rng):
    risks = rng.sample([0.05, 0.1, 0.2, 0.3, 0.4], 3)
    rho = rng.sample(rng.choice([[0.4, 0.4, 0.2], [0.45, 0.4, 0.15], [0.45, 0.35, 0.2]]), 3)
    claims = {"weighted": np.dot(rho, risks), "vote": 0, "plain": np.mean(risks)}
    claims["any"] = sum(risks)
    rng.require(abs(claims["weighted"] - claims["plain"]) > 0.01)

    def check(sim):
        # Twenty equally likely inputs, and twenty equally likely draws of a classifier.
        fails = [k for k, risk in enumerate(risks) for _ in range(round(20 * risk))]
        draws = [k for k, chance in enumerate(rho) for _ in range(round(20 * chance))]
        found = sum(k == drawn for k in fails for drawn in draws) / 400
        return {name: np.isclose(found, claim) for name, claim in claims.items()}

    return Concept(
        text=r"""
        Three classifiers have the risks <<risks>>, and no two of them ever err on the same example.
        A posterior $\rho$ gives them the probabilities <<rho>>, in that order. What is the risk
        $R(\rho)$ that a PAC-Bayes certificate for $\rho$ bounds?
        """,
        choices={
            "weighted": (
                "<<claims['weighted']:.3f>>",
                "One classifier is drawn for each input, so the risks are averaged with weights.",
            ),
            "vote": (
                "<<claims['vote']:.3f>>",
                "This is the risk of their weighted vote, which is a different classifier.",
            ),
            "plain": (
                "<<claims['plain']:.3f>>",
                "This average ignores the posterior's probabilities.",
            ),
            "any": (
                "<<claims['any']:.3f>>",
                "This is the chance that one of the three errs, whether or not it is drawn.",
            ),
        },
        answer="weighted",
        check=check,
        values=locals(),
    )


@question
def divergence_after_a_change_of_spread(rng):
    prior, mean = rng.choice([0.2, 0.4, 0.6]), rng.choice([0.3, 0.5, 0.8])
    old, new = rng.sample(rng.choice([[0.1, 0.25, 0.5], [1.5, 2, 3]]), 2)
    answer = "falls" if abs(new - 1) < abs(old - 1) else "rises"

    def check(sim):
        z = np.linspace(-8, 8, 401)
        weights = np.exp(-(z**2) / 2)

        def integral(s):
            ratio = -(z**2) / 2 - log(s) + ((mean + s * z) / prior) ** 2 / 2 + log(prior)
            return np.average(ratio, weights=weights)

        before, after = integral(old * prior), integral(new * prior)
        return {
            "falls": 1e-9 < after < before - 1e-9,
            "rises": after > before + 1e-9,
            "same": abs(after - before) <= 1e-9,
            "negative": after < 0,
        }

    return Concept(
        text=r"""
        Under the prior $\pi$, a weight is Gaussian with mean 0 and standard deviation <<prior>>.
        Under the posterior $\rho$ it is Gaussian with mean <<mean>>. You change the posterior's
        standard deviation from <<old * prior>> to <<new * prior>>. What happens to
        $\mathrm{KL}(\rho \,\|\, \pi)$?
        """,
        choices={
            "falls": (
                "It falls, and stays positive.",
                "That happens when the spread moves toward the prior's, from either side.",
            ),
            "rises": (
                "It rises, and stays finite.",
                "That happens when the spread moves away from the prior's, wider or narrower.",
            ),
            "same": (
                "It stays the same, as the mean has not moved.",
                "The divergence charges for the spread as well as for the mean.",
            ),
            "negative": ("It falls below zero.", "No divergence is negative."),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def mixture_of_listed_priors(rng):
    M, K = rng.choice([4, 6, 8, 12]), rng.choice([50, 200, 1000])

    def check(sim):
        priors, rho = sim.dirichlet(np.ones(5), M), sim.dirichlet(np.ones(5))
        best = min(divergence(rho, prior) for prior in priors)
        apart = divergence(np.eye(M)[0], np.eye(M).mean(axis=0))
        return divergence(rho, priors.mean(axis=0)) <= best + log(M) and np.isclose(apart, log(M))

    return Proof(
        text=r"""
        Before seeing the data, you list <<M>> priors $\pi_j$ on a finite class. Let $\pi$ be their
        average. Prove that, for every posterior $\rho$ and every $j$,

        $$
        \mathrm{KL}(\rho \,\|\, \pi) \le \mathrm{KL}(\rho \,\|\, \pi_j) + \ln <<M>> .
        $$

        Give a case of equality with both sides finite. You then try <<K:,>> posteriors with each
        prior, compute their training errors exactly, and keep the best pair $(\rho, \pi_j)$. Does
        the PAC-Bayes bound still hold, with the right side above as its divergence? Explain.
        """,
        solution=r"""
        No probability is negative, so $\pi(h) \ge \pi_j(h)/<<M>>$. If $\rho$ draws some $h$ with
        $\pi_j(h) = 0$, the right side is infinite. Otherwise, wherever $\rho(h) > 0$,

        $$
        \ln \frac{\rho(h)}{\pi(h)} \le \ln \frac{\rho(h)}{\pi_j(h)} + \ln <<M>> .
        $$

        Multiply by $\rho(h)$ and add; the $\rho(h)$ add up to 1. For equality, let each prior sit
        on a different classifier, and take $\rho = \pi_j$.

        The bound holds. The average $\pi$ does not depend on the sample, so the theorem applies to
        it, and covers all posteriors at once. Their number costs nothing. By the inequality, we
        have only enlarged the divergence from $\pi$, which keeps the bound true.
        """,
        points=5,
        scheme=[
            (1, r"Bounds $\pi(h)$ from below by one term of the average."),
            (1, r"Takes logarithms, and averages with the weights $\rho(h)$."),
            (1, "Gives a case of equality."),
            (2, "Yes, by the mixture or a union bound (1), as posteriors are free (1)."),
        ],
        check=check,
        values=locals(),
    )
