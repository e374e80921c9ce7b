import numpy as np


def near(answer, value):
    """Five significant digits are enough, rounded or cut off, and so are five decimals."""
    return abs(answer - value) <= 1e-4 * abs(value) + 1e-5


def judge_number(answer, right, mistakes, otherwise):
    """`mistakes` pairs values with hints. They are consulted only if the answer is wrong."""
    if near(answer, right):
        return
    for value, hint in mistakes:
        assert not near(answer, value), hint
    assert all(answer != float(f"{right:.{digits}g}") for digits in (2, 3, 4)), (
        "That agrees with the value as far as it goes, but five significant digits are needed."
    )
    raise AssertionError(otherwise)


def check_histogram_risk(answer, rng, key):
    for count, flip, bins in [(0, 0.2, 4), (3, 0, 1), (7, 0.1, 3), (12, 0.3, 10), (5, 0.05, 64)]:
        cuts = np.sort(rng.random(count))
        assert np.isclose(answer(cuts, flip, bins), key.histogram_risk(cuts, flip, bins)), (
            f"Not exact for {count} cuts, flip = {flip} and {bins} bins."
        )


def part_histogram_risk_cuts_in_separate_bins(answer, rng, key):
    for count, flip, bins in [(1, 0.2, 3), (4, 0.1, 7), (9, 0.3, 20)]:
        chosen = np.sort(rng.choice(bins, count, replace=False))
        cuts = (chosen + np.resize([0.6, 0.1], count) + rng.uniform(0, 0.3, count)) / bins
        assert np.isclose(answer(cuts, flip, bins), key.histogram_risk(cuts, flip, bins))


def check_best_bins(answer, numbers):
    cost = 1 - 2 * numbers.flip_rate
    real = (cost * numbers.n_cuts / np.sqrt(np.log(2) / (2 * numbers.n_examples))) ** (2 / 3)

    def is_best_for(factor):
        """Next to the real minimizer, if the approximation error were `factor` times larger."""
        return abs(answer - real * factor ** (2 / 3)) < 1.01  # five digits of it may be 0.01 out

    if is_best_for(1):
        return
    assert not (is_best_for(2) and is_best_for(1 / cost)), (
        "Your approximation error is twice too large. Check both of its factors: a cut spoils at "
        "most half a bin, and a spoilt length D costs (1 − 2q) D, where q is the flip rate."
    )
    assert not is_best_for(1 / cost), (
        "Missing the true label on a length D costs (1 − 2q) D, where q is the flip rate."
    )
    assert not is_best_for(2), "A cut spoils at most half a bin."
    assert not is_best_for(1 / 2), "There the two terms are equal, but their sum is not least."
    raise AssertionError("Not the minimizer for your numbers. Check each term, and the derivative.")


def check_dyadic_tree(answer, rng, key):
    for n, depth, lam in [(1, 3, 0.1), (30, 4, 0.011), (64, 5, 0.004), (200, 6, 0.0031)]:
        x = rng.integers(0, 32, n) / 32 if n < 100 else rng.random(n) ** 3
        y = np.where(np.sin(14 * x) + rng.normal(0, 0.6, n) > 0, 1, -1)
        got, wanted = answer(x, y, depth, lam), key.dyadic_tree(x, y, depth, lam)
        assert np.isclose(np.dot(got, [1, lam]), np.dot(wanted, [1, lam])), (
            f"Not the best tree for {n} points at depth {depth}. Check empty cells, and points "
            "that lie exactly on a split."
        )


def part_dyadic_tree_main_case(answer, rng, key):
    """Every cell holds a point, and no point lies on a split."""
    cell = rng.permutation(np.arange(96) % 16)
    x = (cell + rng.uniform(0.1, 0.9, 96)) / 16
    noisy = np.where(np.sin(14 * x) + rng.normal(0, 0.6, 96) > 0, 1, -1)
    for y in (noisy, np.array([1, -1, -1, 1])[cell % 4], np.where(cell < 3, 1, -1)):
        for depth, lam in [(2, 0.013), (4, 0.004), (4, 0.023), (4, 0.11)]:
            got, wanted = answer(x, y, depth, lam), key.dyadic_tree(x, y, depth, lam)
            assert np.allclose(got, wanted)  # at these values of lam, trees of two sizes never tie


def check_implied_probability(answer, rng):
    eta = np.r_[0.5, rng.uniform(0.02, 0.98, 8)]
    got = answer(lambda m: -3 * np.exp(-3 * m), np.log(eta / (1 - eta)) / 6)
    assert np.allclose(got, eta), "Wrong for the loss exp(−3m)."


def check_weighted_excess(answer, numbers, key):
    bayes_risk = (key.bayes - 1) / (numbers.eta_power + 1) + 1 - key.bayes
    mistakes = [
        (
            key.bayes - key.theirs,
            "That is how often the two classifiers disagree. A disagreement costs |2η − 1|.",
        ),
        (key.weighted_excess + bayes_risk, "That is the risk: subtract the Bayes risk."),
    ]
    otherwise = "Not the value for your numbers. At which η is their score zero?"
    judge_number(answer, key.weighted_excess, mistakes, otherwise)


def check_union_rademacher(answer, rng, key):
    for kernels, n in [(1, 1), (3, 5), (4, 8)]:
        x = rng.normal(size=n)
        grams = np.exp(-rng.uniform(0.2, 5, (kernels, 1, 1)) * np.abs(x[:, None] - x))
        assert np.isclose(answer(grams, 0.7), key.union_rademacher(grams, 0.7)), (
            f"Not exact for {kernels} kernels on {n} points."
        )


def part_union_rademacher_one_kernel(answer, rng, key):
    for n, radius in [(3, 2.5), (6, 0.7)]:
        x = rng.uniform(0, 2, n)
        grams = 3 * np.exp(-np.abs(x[:, None] - x))[None]
        assert np.isclose(answer(grams, radius), key.union_rademacher(grams, radius))
