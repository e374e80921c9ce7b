"""Chapter 2: bias, variance and noise."""

from fractions import Fraction
from itertools import product

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


def all_signs(n):
    return np.array(list(product([-1, 1], repeat=n)))


def loss_on_new_targets(features, truth, noise):
    """Least squares, refitted to noise vectors that have exactly the right two moments."""
    spikes = np.sqrt(noise * len(truth)) * np.eye(len(truth))
    targets = truth[:, None] + np.hstack([spikes, -spikes])
    fitted = features @ np.linalg.lstsq(features, targets)[0]
    return np.mean((fitted - truth[:, None]) ** 2) + noise


@question
def smoothing_a_peak(rng):
    a, top = rng.choice([0.1, 0.2, 0.25, 0.3]), rng.integer(6, 9)
    left, right, noise = top - rng.integer(1, 3), top - rng.integer(2, 4), rng.choice([2, 3, 4])
    bias = a * (left + right - 2 * top)
    variance = noise * (2 * a**2 + (1 - 2 * a) ** 2)
    answer = bias**2 + variance + noise

    def check(sim):
        y = [left, top, right, top] + noise**0.5 * all_signs(4)
        return np.mean((y @ [a, 1 - 2 * a, a, -1]) ** 2)

    return Calculation(
        text=r"""
        At three fixed inputs the regression function has the values <<left>>, <<top>> and
        <<right>>. Every target has independent noise of mean 0 and variance <<noise>>. From the
        three training targets, a method predicts $<<a>> y_1 + <<1 - 2 * a>> y_2 + <<a>> y_3$ at
        the middle input. Find its expected square loss on a new target at that input.
        """,
        answer=answer,
        decimals=2,
        solution=r"""
        The average prediction is <<top + bias>>, so the bias is $<<bias>>$, with square
        <<bias**2>>. The variance is the noise variance times the sum of the squared weights,
        $<<noise>> \times <<variance / noise>> = <<variance>>$. The new target adds its own noise,
        <<noise>>. The sum is <<answer:.2f>>.
        """,
        wrong=[
            (answer - noise, "This is the squared distance from the truth. Add the noise."),
            (bias**2 + 2 * noise, "The weights must be squared in the variance."),
            (variance + noise, "The neighbours lie below the peak, so there is a bias too."),
        ],
        check=check,
        values=locals(),
    )


@question
def replicating_a_design(rng):
    n, p, copies = rng.choice([10, 12, 16, 20]), rng.integer(4, 8), rng.choice([2, 3, 4])
    noise, bias_squared = rng.choice([3, 6, 12]), rng.choice([0.5, 1, 1.5, 2])
    variance = noise * p / n
    before = bias_squared + variance + noise
    answer = bias_squared + variance / copies + noise

    def check(sim):
        basis = np.linalg.qr(sim.normal(size=(n, p + 1)))[0]
        features, missed = basis[:, :p], basis[:, p] * n**0.5
        truth = missed * (before - loss_on_new_targets(features, np.zeros(n), noise)) ** 0.5
        return loss_on_new_targets(features.repeat(copies, axis=0), truth.repeat(copies), noise)

    return Calculation(
        text=r"""
        Least squares is fitted with <<p>> linearly independent features, the constant among them,
        to one target at each of <<n>> fixed inputs. The noise is independent, with variance
        <<noise>>. The expected square loss on a new target, averaged over these inputs, is
        <<before>>. What does it become if the fit uses <<copies>> independent targets at each
        input?
        """,
        answer=answer,
        decimals=2,
        solution=r"""
        The variance is $\tau^2 p/n = <<variance>>$, so the squared bias is
        $<<before>> - <<variance>> - <<noise>> = <<bias_squared>>$. Repeating every input equally
        often leaves the fit to the true values, and hence the bias, unchanged. It divides the
        variance by <<copies>>, and the new target is as noisy as before. The loss is
        $<<bias_squared>> + <<variance>>/<<copies>> + <<noise>>$, or <<answer:.2f>>.
        """,
        wrong=[
            (before / copies, "Only the variance falls."),
            (noise + (before - noise) / copies, "More targets do not reduce the bias."),
            (noise + variance / copies, "The stated loss shows that there is a bias too."),
        ],
        check=check,
        values=locals(),
    )


@question
def bootstrap_of_a_maximum(rng):
    targets = sorted(rng.sample(range(13), 3))
    rng.require(targets[2] - targets[1] >= 2)
    chances = [Fraction(k**3 - (k - 1) ** 3, 27) for k in (1, 2, 3)]
    mean = sum(c * y for c, y in zip(chances, targets, strict=True))
    square = sum(c * y**2 for c, y in zip(chances, targets, strict=True))
    answer = square - mean**2

    def check(sim):
        return np.var([max(resample) for resample in product(targets, repeat=3)])

    return Calculation(
        text=r"""
        A method predicts the largest of its training targets. A sample holds the three targets
        <<targets>>. The bootstrap draws three of them with replacement, and refits. What variance
        does it report for the prediction, in the limit of infinitely many resamples?
        """,
        answer=answer,
        decimals=2,
        solution=r"""
        There are 27 equally likely resamples. One uses only the smallest target, and eight use
        only the two smallest. So the prediction is <<targets>> in 1, 7 and 19 of them. Its mean is
        $<<mean>>$, and its mean square is $<<square>>$. The variance is the mean square minus the
        squared mean, <<answer:.2f>>.
        """,
        wrong=[
            (0, "A resample can miss the largest target, since it is drawn with replacement."),
            (float(np.var(targets)), "The three values are not equally likely to be the largest."),
            (answer + (mean - targets[2]) ** 2, "Measure from the average of the refits."),
        ],
        check=check,
        values=locals(),
    )


@question
def how_many_features_pay(rng):
    n, noise = rng.choice([20, 25, 40, 50]), rng.choice([1, 2, 4, 8, 16])
    sizes = {"small": 2, "medium": 5, "large": 9, "full": 15}
    biases = [rng.choice([1.3, 1.5, 1.7]), rng.choice([0.6, 0.7]), rng.choice([0.2, 0.25]), 0]
    sums = [round(b + noise * p / n, 4) for b, p in zip(biases, sizes.values(), strict=True)]
    rng.require(sorted(sums)[1] - min(sums) > 0.03)
    answer = list(sizes)[sums.index(min(sums))]

    def check(sim):
        basis = np.linalg.qr(sim.normal(size=(n, 15)))[0]
        truth = basis[:, [2, 5, 9]] @ np.sqrt(-n * np.diff(biases))
        losses = {k: loss_on_new_targets(basis[:, :p], truth, noise) for k, p in sizes.items()}
        return {name: loss == min(losses.values()) for name, loss in losses.items()}

    return Concept(
        text=r"""
        Four nested models are fitted by least squares at <<n>> fixed inputs. They have 2, 5, 9 and
        15 linearly independent features, the constant among them. At these inputs their squared
        biases are <<biases>>, in that order. The noise is independent, with variance <<noise>>.
        Which has the least expected square loss on new targets at the same inputs?
        """,
        choices={
            name: (
                f"The model with {p} features.",
                f"""Each feature adds <<noise / n>> of variance. For this model, squared bias plus
                variance is <<sums[{i}]>>, and the least of the four sums is <<min(sums)>>.""",
            )
            for i, (name, p) in enumerate(sizes.items())
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def a_fault_in_the_instrument(rng):
    size = rng.integer(2, 5)
    faults = {
        "bias": f"adds {size} to every training target",
        "variance": f"adds {size} or $-{size}$ to every training target, on one toss of a coin",
        "noise": f"adds {size} or $-{size}$ to each future target, on the toss of a coin",
        "both": "doubles every training target",
    }
    answer = rng.choice(list(faults))

    def check(sim):
        signs = all_signs(5)
        train, future, coin = 10 + signs[:, :3], 10 + signs[:, 3], size * signs[:, 4]

        def terms(train, future):
            guess = train.mean(axis=1)
            return [(guess.mean() - future.mean()) ** 2, guess.var(), future.var()]

        faulty = {
            "bias": (train + size, future),
            "variance": (train + coin[:, None], future),
            "noise": (train, future + coin),
            "both": (2 * train, future),
        }
        rises = list(np.subtract(terms(*faulty[answer]), terms(train, future)) > 1e-9)
        claims = {"bias": [1, 0, 0], "variance": [0, 1, 0], "noise": [0, 0, 1], "both": [1, 1, 0]}
        return {name: rises == claim for name, claim in claims.items()}

    return Concept(
        text=r"""
        Targets are independent, with mean 10 and variance 1. A method predicts a future target by
        the mean of its training targets. A fault now <<faults[answer]>>, and changes nothing else.
        Any coin is fair. Over independent repeats of the whole study, which terms of the expected
        square loss rise?
        """,
        choices={
            "bias": (
                "Only the squared bias.",
                "This is the effect of a shift of the training targets that is the same each time.",
            ),
            "variance": (
                "Only the variance.",
                """This is the effect of a shift that has mean zero over repeats of the study, even
                though it moves all the targets of any one sample in the same direction.""",
            ),
            "noise": (
                "Only the noise.",
                "The noise term belongs to the future target. No fault in training can change it.",
            ),
            "both": (
                "The squared bias and the variance.",
                "This needs both the mean and the spread of the fit to change, as doubling does.",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def product_of_two_residuals(rng):
    n, x = rng.choice([20, 50, 100, 200]), rng.integer(1, 5)

    def check(sim):
        guesses, targets = sim.normal(1, size=5), sim.normal(size=4)
        A, B, Y = np.meshgrid(guesses, guesses, targets)
        bias_and_noise = (guesses.mean() - targets.mean()) ** 2 + targets.var()
        return np.isclose(np.mean((A - Y) * (B - Y)), bias_and_noise)

    return Proof(
        text=r"""
        A method is fitted to two independent samples of <<n>> pairs from one distribution. Let $A$
        and $B$ be its two predictions at the input $x = <<x>>$, and let $Y$ be a new target at
        that input, independent of both fits. All three have finite variance. Prove that

        $$
        \mathbb E\,[(A - Y)(B - Y)] = \text{bias}^2 + \text{noise},
        $$

        where both terms are taken at this input. What is the expectation if the two fits are
        instead one and the same, so that $A = B$?
        """,
        solution=r"""
        Let $m = \mathbb E A = \mathbb E B$ and $f = \mathbb E Y$. Write $U = A - m$, $V = B - m$
        and $e = Y - f$. These are independent with mean zero, and the bias is $b = m - f$. The
        product is $(U + b - e)(V + b - e)$. When it is expanded, $UV$, $Ue$ and $Ve$ have mean
        zero by independence, and so has each multiple of $U$, $V$ or $e$. What remains is
        $b^2 + \mathbb E\, e^2$, the squared bias plus the noise.

        If $A = B$, only one term changes: $\mathbb E\, UV = \mathbb E\, U^2$ is the variance. The
        expectation is then the expected square loss, bias² + variance + noise.
        """,
        points=5,
        scheme=[
            (1, "Notes that the two predictions have the same mean, and centres all three."),
            (2, "Removes $UV$ by the independence of the fits (1), and the other cross terms (1)."),
            (1, "Identifies the two terms that remain."),
            (1, "Finds that the variance is added when $A = B$."),
        ],
        check=check,
        values=locals(),
    )
