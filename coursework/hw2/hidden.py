import itertools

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


def check_expected_least_error(answer, rng, key):
    cases = [(rng.uniform(0.2, 0.5, 5), 30), (rng.uniform(0.3, 0.5, 60), 200), (np.ones(2), 5)]
    for risks, n in cases:
        assert np.isclose(answer(risks, n), key.expected_least_error(risks, n)), (
            f"Not exact for {len(risks)} candidates and n = {n}."
        )


def part_expected_least_error_exact_value(answer, rng, key):
    for candidates, n in [(1, 9), (2, 40), (3, 12), (7, 2)]:
        risks = rng.uniform(0.2, 0.7, candidates)
        assert np.isclose(answer(risks, n), key.expected_least_error(risks, n))


def check_count_shattered(answer, rng, key):
    for shape in [(1, 1), (6, 1), (5, 5), (20, 4), (14, 7)]:
        table = rng.choice([-1, 1], shape)
        assert answer(table) == key.count_shattered(table), f"Wrong for a table of shape {shape}."


def part_count_shattered_nonempty_sets(answer, rng, key):
    tables = [rng.choice([-1, 1], shape) for shape in [(6, 1), (5, 5), (20, 4), (14, 7), (9, 6)]]
    tables += [np.ones((4, 3), dtype=int), np.array(list(itertools.product([-1, 1], repeat=3)))]
    assert {key.count_shattered(table) - answer(table) for table in tables} in ({0}, {1})


def check_window_supremum(answer, rng, key):
    for n, span, width in 3 * [(1, 5, 2), (15, 6, 0), (20, 12, 3), (25, 80, 20), (12, 9, 50)]:
        x, signs = rng.integers(-3, span, n), rng.choice([-1, 1], n)
        assert np.isclose(answer(x, signs, width), key.window_supremum(x, signs, width)), (
            f"Wrong for x = {x.tolist()}, signs = {signs.tolist()} and width = {width}."
        )


def windows_agree(places, answer, rng, key):
    """A lone plus sign is added to the inputs, so that the best window is never empty."""
    cases = [(rng.choice([-1, 1], len(places)), width) for width in 3 * [0, 1, 3, 8, 50]]
    cases += [(np.resize([1, -1], len(places)), 2), (np.ones_like(places), 0)]
    cases += [(np.where(np.isin(places, [2, 3, 4]), 1, -1), 50)]
    for signs, width in cases:
        order = rng.permutation(len(places) + 1)
        problem = np.r_[places, 40][order], np.r_[signs, 1][order], width
        assert np.isclose(answer(*problem), key.window_supremum(*problem))


def part_window_supremum_distinct_inputs(answer, rng, key):
    windows_agree(np.array([-3, -2, -1, 0, 2, 3, 4, 7, 8, 10, 11, 12, 15]), answer, rng, key)


def part_window_supremum_repeated_inputs(answer, rng, key):
    windows_agree(np.repeat([-2, -1, 0, 2, 3, 6], [2, 2, 3, 1, 4, 2]), answer, rng, key)


def check_alarm_complexity(answer, numbers, key):
    mistakes = [
        (
            2 * numbers.alarms / numbers.machines,
            "Some sign vectors have fewer plus signs than there are alarms to spend.",
        ),
        (
            key.alarm_complexity / 2,
            "That is half the value. Predictions are −1 and +1, not 0 and 1.",
        ),
    ]
    otherwise = (
        "Not the value for your numbers. The supremum depends only on the number of plus signs."
    )
    judge_number(answer, key.alarm_complexity, mistakes, otherwise)


def exact_gap(losses, probs, n):
    """The mean and the standard deviation of the largest gap, from a list of all samples."""
    samples = np.array(list(itertools.product(range(len(probs)), repeat=n)))
    chances = probs[samples].prod(axis=1)
    worst = ((losses @ probs)[:, None] - losses[:, samples].mean(axis=2)).max(axis=0)
    return chances @ worst, np.sqrt(chances @ (worst - chances @ worst) ** 2)


def check_expected_gap(answer, rng):
    losses, probs = np.eye(4), np.array([0.15, 0.2, 0.3, 0.35])
    exact, sd = exact_gap(losses, probs, 3)
    stderr = sd / np.sqrt(2000)
    estimate, claimed = answer(losses, probs, 3, 2000, rng)
    if not abs(estimate - exact) < 6 * stderr:
        opposite, _ = exact_gap(-losses, probs, 3)
        assert not abs(estimate - opposite) < 0.025, (
            "You subtract the two risks the wrong way round."
        )
        raise AssertionError("Too far from the exact value for four predictors.")
    assert 0.7 < claimed / stderr < 1.4, "The standard error should be that of the maxima."


def part_expected_gap_estimate(answer, rng):
    probs = np.array([0.15, 0.2, 0.3, 0.35])
    for losses, n in [(np.eye(4), 3), (np.tri(3, 4) / 2, 2)]:
        exact, sd = exact_gap(losses, probs, n)
        assert abs(answer(losses, probs, n, 2000, rng)[0] - exact) < 6 * sd / np.sqrt(2000)


def part_expected_gap_standard_error(answer, rng):
    probs = np.array([0.4, 0.6])
    for losses, n, repeats in [(np.eye(1, 2) / 5, 3, 1000), (np.eye(2), 9, 2000)]:
        _, sd = exact_gap(losses, probs, n)
        assert 0.7 < answer(losses, probs, n, repeats, rng)[1] * np.sqrt(repeats) / sd < 1.4


def check_auc_radius(answer, numbers, key):
    ill, healthy, level = numbers.n_ill, numbers.n_healthy, np.log(2 / numbers.auc_delta)
    mistakes = [
        (np.sqrt(level / (2 * ill * healthy)), "The pairs are not independent: count people."),
        (
            np.sqrt(level / (2 * (ill + healthy))),
            "An ill person has more influence than a healthy one.",
        ),
        (key.auc_radius * np.sqrt(1 - np.log(2) / level), "That is the one-sided radius."),
    ]
    otherwise = (
        "Not the value for your numbers. In what fraction of the pairs does one person appear?"
    )
    judge_number(answer, key.auc_radius, mistakes, otherwise)
