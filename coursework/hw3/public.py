import numpy as np


def check_histogram_risk(answer, rng):
    flip, bins, offset = rng.uniform(0.1, 0.3), int(rng.integers(3, 9)), rng.uniform(0.1, 0.2)

    def excess(*cuts):  # positions are measured in bins
        got = answer(np.array(cuts) / bins, flip, bins)
        assert np.ndim(got) == 0, "Return a single number."
        return (got - flip) * bins

    assert np.isclose(excess(1, 2), 0), "With cuts on the edges of bins, you get the Bayes risk."
    got, cost = excess(1 + offset), 1 - 2 * flip
    assert not np.isclose(got, offset), (
        "Missing the true label costs less than that: there, the flipped labels become right."
    )
    assert np.isclose(got, cost * offset), "Wrong for a single cut near the left edge of a bin."
    assert np.isclose(excess(2 - offset), cost * offset), (
        "Wrong for a single cut near the right edge of a bin. Give each bin its better label."
    )
    assert np.isclose(excess(1.5 - offset, 1.5 + offset), 2 * cost * offset), (
        "Wrong when one bin holds several cuts. Compare the total lengths of its two labels."
    )


def check_best_bins(answer):
    assert answer >= 1 and answer == round(answer), "The number of bins is a positive whole number."


def check_dyadic_tree(answer, rng):
    quarter = rng.permutation(np.arange(40) % 4)
    x, y = (quarter + rng.uniform(0, 0.9, 40)) / 4, np.array([1, -1, -1, 1])[quarter]

    def gives(labels, depth, lam, wanted):
        got = answer(x, labels, depth, lam)
        assert np.shape(got) == (2,), "Return two numbers: the error rate and the leaves."
        return np.allclose(got, wanted)

    equal, halves = np.ones(40, dtype=int), np.where(quarter < 2, 1, -1)
    if not gives(equal, 2, 0.05, (0, 1)):
        assert not gives(equal, 2, 0.05, (1, 0)), "Return the error rate first, then the leaves."
        assert not gives(equal, 2, 0.05, (0.05, 1)), "Return the error rate without the penalty."
        assert not gives(equal, 2, 0.05, (0, 0)), "Count leaves, not splits."
        raise AssertionError("Equal labels need only one leaf, which makes no error.")
    assert gives(y, 0, 0.05, (0.5, 1)), "At depth 0, half of these labels are wrong: a rate of 0.5."
    assert gives(halves, 1, 0.05, (0, 2)), (
        "At depth 1 one split is allowed, and it fits the halves +, − with two leaves."
    )
    assert not gives(y, 2, 0.05, (0.5, 1)), (
        "You stop too soon. A split that looks useless can make later splits useful."
    )
    assert gives(y, 2, 0.05, (0, 4)), "The quarters +, −, −, + need four leaves, at depth 2."
    assert gives(y, 1, 0.05, (0.5, 1)), "At depth 1, only the first split is allowed."
    if not gives(y, 2, 0.2, (0.5, 1)):
        assert not gives(y, 2, 50, (0, 4)), "You split however large λ is. Each leaf costs λ."
        assert not gives(y, 2, 2, (0, 4)), "You weigh λ against a count of errors, not a rate."
        raise AssertionError("You split too readily. Charge λ for every leaf below a split.")
    assert gives(np.where(quarter == 0, 1, -1), 3, 0.05, (0, 3)), (
        "The quarters +, −, −, − need three leaves. Leaves may lie at different depths."
    )


def check_implied_probability(answer, rng):
    eta = np.r_[rng.uniform(0.1, 0.4, 3), rng.uniform(0.6, 0.9, 3)]
    odds = np.log(eta / (1 - eta))
    got = np.asarray(answer(lambda m: -1 / (1 + np.exp(m)), odds))
    assert got.shape == eta.shape, "Return one probability for each score."
    assert not np.allclose(got, 1 - eta), "That is the probability of the label −1."
    assert np.allclose(got, eta), "Wrong for the logistic loss, whose best score is the log-odds."
    got = answer(lambda m: 2 * (m - 1), 2 * eta - 1)
    assert not np.allclose(got, 1 / (1 + np.exp(1 - 2 * eta))), (
        "The sigmoid is right only for the logistic loss. Use `slope`."
    )
    assert np.allclose(got, eta), "Wrong for the square loss, whose best score is 2η − 1."


def check_weighted_excess(answer):
    assert 0 < answer < 1, "The weights move the boundary, so the excess lies between 0 and 1."


def check_union_rademacher(answer, rng):
    radius, n = rng.uniform(2, 3), int(rng.integers(3, 7))
    got = answer(np.eye(n)[None], radius)
    assert np.ndim(got) == 0, "Return a single number."
    assert not np.isclose(got, radius * n**0.5), "Your result is n times too large."
    assert np.isclose(got, radius / n**0.5), "For the identity matrix the value is radius / √n."
    same, opposite = np.ones((2, 2)), np.array([[1.0, -1.0], [-1.0, 1.0]])
    got = answer(same[None], radius)
    assert not np.isclose(got, radius / 2**0.5), (
        "That is the upper bound from Jensen's inequality. Take the root before you average."
    )
    assert np.isclose(got, radius / 2), "Wrong for one kernel on two identical inputs."
    got = answer(np.array([same, opposite]), radius)
    assert not np.isclose(got, radius / 2), (
        "Take the best kernel for each sign vector: it may be chosen after seeing the signs."
    )
    assert np.isclose(got, radius), "Wrong for two kernels that together fit any two signs."
