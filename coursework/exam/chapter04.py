"""Chapter 4: cross-validation."""

from itertools import product
from statistics import mean, stdev

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


def rounds(n, folds):
    """The fitted and the held-out positions of each round."""
    return [(np.delete(np.arange(n), held), held) for held in np.array_split(np.arange(n), folds)]


@question
def leave_one_out_from_leverages(rng):
    step, alpha = rng.choice([1, 2]), rng.choice([4, 8, 12])
    y = [rng.integer(0, 3), rng.integer(5, 9), rng.integer(3, 8)]
    rng.require(sum(y) % 3 == 0 and y[0] != y[2])
    x = step * np.array([-1, 0, 1])
    fitted = (np.mean(y) + x * (x @ y) / (x @ x + alpha)).round(4)
    leverages = (1 / 3 + x**2 / (x @ x + alpha)).round(4)
    residuals = (y - fitted).round(4)
    held_out = residuals / (1 - leverages)
    answer = np.mean(held_out**2)

    def check(sim):
        rows, losses = np.c_[np.ones(3), x], []
        for train, (i,) in rounds(3, 3):
            w = np.linalg.lstsq(np.r_[rows[train], [[0, alpha**0.5]]], [*np.take(y, train), 0])[0]
            losses.append((y[i] - rows[i] @ w) ** 2)
        return np.mean(losses)

    return Calculation(
        text=r"""
        Ridge minimizes the sum of squared errors plus a penalty, with a free intercept. Its fit to
        three examples has the hat matrix $H$, and gives this table.

        | Example $i$ | 1 | 2 | 3 |
        |---|---|---|---|
        | Target | <<y[0]>> | <<y[1]>> | <<y[2]>> |
        | Fitted value | <<fitted[0]>> | <<fitted[1]>> | <<fitted[2]>> |
        | $H_{ii}$ | <<leverages[0]>> | <<leverages[1]>> | <<leverages[2]>> |

        Find the leave-one-out mean squared error, when each refit uses the same penalty.
        """,
        answer=answer,
        decimals=1,
        solution=r"""
        The training residuals are $<<residuals>>$. Divide each by its $1 - H_{ii}$, to get the
        held-out residuals $<<held_out.round(3)>>$. The mean of their squares is <<answer:.1f>>.
        """,
        wrong=[
            (np.mean(residuals**2), "This is the training error."),
            (np.mean(residuals * held_out), "Divide the residual before you square it."),
            (3 * answer, "This is the sum of the three losses, and not their mean."),
        ],
        check=check,
        values=locals(),
    )


@question
def pessimism_of_few_folds(rng):
    n, folds, v = rng.choice([12, 24, 36]), rng.choice([2, 3, 4]), rng.choice([6, 9, 12])
    p = rng.integer(2, 5)
    m = n - n // folds
    answer = p * v / m - p * v / n

    def check(sim):
        # The mean of p-dimensional targets has this learning curve. Its loss is a quadratic
        # form in the noise, whose expectation is a sum over unit impulses.
        y, splits = v**0.5 * np.eye(n), rounds(n, folds)
        scores = [np.sum((y[held] - y[fit].mean(0)) ** 2) / len(held) for fit, held in splits]
        return p * (np.mean(scores) - (v + np.sum(y.mean(axis=0) ** 2)))

    return Calculation(
        text=r"""
        When a method is fitted to $m$ independent examples, its expected risk is
        $<<p * v>>\,(1 + 1/m)$. You run cross-validation with <<folds>> equal folds on <<n>>
        independent examples, and then refit to all of them. By how much does the expected
        cross-validation error exceed the expected risk of the final fit?
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        Each round fits <<m>> examples and scores on independent ones. So the expected score is
        the expected risk at $m = <<m>>$, while the final fit has $m = <<n>>$. The difference is
        $<<p * v>>\,(1/<<m>> - 1/<<n>>)$, or <<answer:.3f>>.
        """,
        wrong=[
            (0, "The score is unbiased for the size of one round, and not for the whole sample."),
            (p * v / m, "This is the excess over the limit. The final fit has an excess too."),
            (p * v * (1 / (n - 1) - 1 / n), "This would be right for leave-one-out."),
        ],
        check=check,
        values=locals(),
    )


@question
def fits_in_a_nested_search(rng):
    outer, inner = rng.sample([3, 4, 5, 10], 2)
    degrees, penalties = rng.integer(3, 5), rng.choice([6, 7, 8])
    search = degrees * penalties * inner + 1
    answer = (outer + 1) * search

    def check(sim):
        def tune(rows):
            grid = product(range(degrees), range(penalties), rounds(len(rows), inner))
            return [*(rows[train] for _, _, (train, _) in grid), rows]

        fits = [fit for train, _ in rounds(60, outer) for fit in tune(train)]
        return len(fits + tune(np.arange(60)))

    return Calculation(
        text=r"""
        A procedure tries every combination of <<degrees>> degrees and <<penalties>> penalties by
        <<inner>>-fold cross-validation, and refits the winner to all the data that it was given.
        You estimate its risk by nested cross-validation with <<outer>> outer folds. Then you use
        the procedure on the whole sample, to get the model that you will deliver. With no
        shortcuts, how many models are fitted in all?
        """,
        answer=answer,
        decimals=0,
        solution=r"""
        One run of the procedure makes
        $<<degrees>> \times <<penalties>> \times <<inner>> + 1 = <<search>>$ fits. Each outer round
        must run it afresh, so that its held-out fold plays no part in the choice. With the final
        run, that makes <<outer + 1>> runs and <<answer>> fits.
        """,
        wrong=[
            (search + outer, "Choosing once and then scoring the winner lets the outer folds in."),
            (outer * search + 1, "The outer rounds choose no final setting: search once more."),
            (answer - outer - 1, "Every search ends with a refit of its winner."),
        ],
        check=check,
        values=locals(),
    )


@question
def reading_a_table_of_folds(rng):
    least, se = rng.integer(20, 40), rng.choice([2, 3, 4])
    scores = rng.sample([least - se] * 3 + [least + 3 * se], 4)
    within, beyond = rng.choice([(0, 3), (1, 2), (2, 1)])
    rises = [0.4 * se, 0.8 * se][:within] + [1.3 * se, 1.8 * se, 3 * se][:beyond]
    errors = [round(least + rise, 1) for rise in [0.5 * se, 0, *rises]]
    lams = ["0.01", "0.1", "1", "10", "100"]

    def check(sim):
        ceiling = mean(scores) + stdev(scores) / len(scores) ** 0.5
        chosen = max(float(lam) for lam, e in zip(lams, errors, strict=True) if e <= ceiling)
        return {lam: float(lam) == chosen for lam in lams}

    return Concept(
        text=r"""
        Four-fold cross-validation of the lasso gives these errors.

        | Penalty | 0.01 | 0.1 | 1 | 10 | 100 |
        |---|---|---|---|---|---|
        | Error | <<errors[0]>> | <<errors[1]>> | <<errors[2]>> | <<errors[3]>> | <<errors[4]>> |

        At the penalty 0.1, the four folds scored <<scores>>. Their sample standard deviation is
        <<2 * se>>. Which penalty does the one-standard-error rule choose?
        """,
        choices={
            lam: (
                rf"$\lambda = {lam}$.",
                rf"""The standard error is $<<2 * se>>/\sqrt4 = <<se>>$, and the rule takes the
                largest penalty that scores at most <<least + se>>. This one scores {error:g}.""",
            )
            for lam, error in zip(lams, errors, strict=True)
        },
        answer=lams[1 + within],
        check=check,
        values=locals(),
    )


@question
def an_honest_score_on_coin_flips(rng):
    n, copies = rng.choice([40, 60, 100, 200]), rng.choice([2, 3, 5])

    def check(sim):
        x = np.array([0, 1, 3, 7]) + sim.uniform(0, 0.1, 4)
        labelings = np.array(list(product([-1, 1], repeat=4)))

        def mistakes(x, y, repeats=1):
            """Leave-one-out for the nearest neighbour. The last axis of y runs over examples."""
            trains = [np.delete(np.arange(len(x)), i).repeat(repeats) for i in range(len(x))]
            return y != y[..., [t[abs(x[t] - x[i]).argmin()] for i, t in enumerate(trains)]]

        first, second = mistakes(x, labelings), mistakes(x[[0, 2, 3, 1]], labelings)
        kept = [(x[~out], y[~out]) for y, out in zip(labelings, first, strict=True)]
        scores = {
            "inside": mistakes(x, labelings, copies),
            "before": mistakes(x.repeat(copies), labelings.repeat(copies, axis=1)),
            "lower": np.minimum(first.mean(axis=1), second.mean(axis=1)),
            "cleaned": [mistakes(*rows).mean() for rows in kept if len(rows[0]) > 1],
        }
        return {name: np.isclose(np.mean(s), 0.5) for name, s in scores.items()}

    return Concept(
        text=r"""
        There are <<n>> independent examples with continuous features. Their labels are fair coin
        flips, independent of the features. A classifier copies the label of the nearest training
        example. Which way of running leave-one-out has an expected score of exactly $1/2$?
        """,
        choices={
            "inside": (
                "In each round, make <<copies>> copies of every training row before fitting.",
                "The fit still uses the training rows alone, so the held-out label is a new coin.",
            ),
            "before": (
                "Make <<copies>> copies of every row, and then hold out one row at a time.",
                "The held-out row's nearest neighbour is its own copy, so the score is 0.",
            ),
            "lower": (
                "Run it on two different features, each alone, and report the lower score.",
                "Each score has mean one half, but the lower of two unequal scores has less.",
            ),
            "cleaned": (
                "Discard each row that disagrees with its nearest neighbour, and use the rest.",
                "The labels that are scored helped to select the rows, which favours agreement.",
            ),
        },
        answer="inside",
        check=check,
        values=locals(),
    )


@question
def averaging_the_fold_models(rng):
    folds, size = rng.choice([3, 4, 5, 10]), rng.choice([10, 20, 30])

    def check(sim):
        # Every sample of one coin for each fold. The method is a random function of their sum.
        y = np.array(list(product([0, 1], repeat=folds)))
        fits = sim.normal(size=folds)[y.sum(axis=1, keepdims=True) - y]
        risk = np.mean([(fits.mean(axis=1) - new) ** 2 for new in (0, 1)])
        return risk <= np.mean((fits - y) ** 2)

    return Proof(
        text=r"""
        A sample of <<folds * size>> independent examples from $P$ is cut, without looking at it,
        into <<folds>> folds of <<size>>. A fixed method is fitted to everything outside fold $k$,
        which gives $h_k$. The score $\mathrm{CV}$ is the average, over $k$, of the mean square loss
        of $h_k$ on fold $k$. Instead of refitting, a colleague predicts with the average $g$ of the
        <<folds>> predictors $h_k$. Assume that all expectations are finite. Prove that

        $$
        \mathbb E_S\, R(g) \le \mathbb E_S\, \mathrm{CV},
        $$

        where $R$ is the risk under square loss. Prove any fact about cross-validation that you use.
        """,
        solution=r"""
        The square is convex, so at every pair $(x, y)$ the loss $(g(x) - y)^2$ is at most the
        average of the losses $(h_k(x) - y)^2$. Take the mean over a new pair. On every sample,
        $R(g)$ is at most the average of the $R(h_k)$.

        Now hold the examples outside fold $k$ fixed. Then $h_k$ is fixed, and the examples of the
        fold, being independent of the others, still have distribution $P$. So the conditional mean
        of the fold's score is $R(h_k)$. By the tower rule its mean is $\mathbb E_S R(h_k)$.

        By linearity, $\mathbb E_S\, \mathrm{CV}$ is the average of the $\mathbb E_S R(h_k)$, which
        is at least $\mathbb E_S R(g)$ by the first step. The rounds need not be independent.
        """,
        points=5,
        scheme=[
            (2, "Uses convexity at each pair (1), and passes to the risks (1)."),
            (2, "Conditions on the fitted examples (1), and uses the fold's independence (1)."),
            (1, "Combines the rounds by linearity, without calling them independent."),
        ],
        check=check,
        values=locals(),
    )
