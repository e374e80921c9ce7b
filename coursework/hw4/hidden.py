import itertools
import sys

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


def check_memorizer_accuracy(answer, numbers, key):
    kept, chance = 1 - numbers.corruption, 1 / numbers.n_classes
    mistakes = [
        (
            kept * numbers.purity + (1 - kept) * chance,
            "That corrupts only one label. The training and test labels are both corrupted.",
        ),
        (kept**2 * numbers.purity, "A replaced label can match by chance."),
    ]
    otherwise = "Not the value for your numbers. Ask whether either of the two labels was replaced."
    judge_number(answer, key.memorizer_accuracy, mistakes, otherwise)


def check_enough_units(answer, numbers, key):
    assert answer != numbers.n_images, "That many would shatter the images. Far fewer fit most."
    causes = "Check the limits of the sum, and use the exact probability, not an approximation."
    assert answer != key.enough_units - 1, f"You are off by one: that falls short of 0.99. {causes}"
    assert answer != key.enough_units + 1, f"You are off by one: a unit fewer is enough. {causes}"
    assert answer == key.enough_units, (
        "Not the least width for your n. Divided by 2^n, the count is a binomial probability."
    )


def check_descent_limit(answer, rng, key):
    for n, p in [(1, 3), (4, 4), (6, 25)]:
        X, y, start = rng.normal(size=(n, p)), rng.normal(size=n), rng.normal(size=p)
        rates = 10 ** rng.uniform(-6, -3, p)
        wanted = key.descent_limit(X, y, start, rates)
        assert np.allclose(answer(X, y, start, rates), wanted, atol=1e-6), (
            f"Wrong for {n} examples, {p} weights and very unequal rates."
        )


def limit_agrees(start, rates, answer, rng, key):
    """An answer that iterates is stopped after 100,000 of its own lines."""
    problem = rng.normal(size=(3, 8)), rng.normal(size=3), start, rates
    lines, before = itertools.count(), sys.getprofile()

    def step(*_):
        assert next(lines) < 100_000
        return step

    def follow(frame, event, _):
        if event == "call" and frame.f_globals.get("__name__") == "__main__":
            frame.f_trace = step

    sys.setprofile(follow)
    try:
        got = answer(*problem)
    finally:
        sys.setprofile(before)
    assert np.allclose(got, key.descent_limit(*problem), atol=1e-6)


def part_descent_limit_start_at_zero(answer, rng, key):
    limit_agrees(np.zeros(8), 1e-9 * rng.permutation(np.geomspace(1, 30, 8)), answer, rng, key)


def part_descent_limit_equal_rates(answer, rng, key):
    limit_agrees(rng.normal(size=8), np.full(8, 1e-9), answer, rng, key)


def check_rebalance(answer, rng, key):
    for units, p in [(1, 1), (5, 5), (9, 2)]:
        W, v = rng.normal(size=(units, p)), rng.normal(size=units)
        W[2::4], v[2::3] = 0, 0
        for got, wanted in zip(answer(W, v), key.rebalance(W, v), strict=True):
            assert np.allclose(got, wanted, atol=1e-4), f"Wrong for {units} units and {p} inputs."


def part_rebalance_nonzero_units(answer, rng, key):
    for units, p in [(5, 5), (8, 2)]:
        W, v = rng.normal(size=(units, p)), rng.uniform(0.1, 9, units) * np.resize([1, -1], units)
        for got, wanted in zip(answer(W, v), key.rebalance(W, v), strict=True):
            assert np.allclose(got, wanted, atol=1e-4)


def check_best_posterior(answer, rng, key):
    errors, prior = np.r_[0.1, 0.1, rng.uniform(0.2, 0.9, 20)], rng.dirichlet(np.ones(22))
    for beta in (1e-6, 40, 1e6):
        assert np.allclose(answer(errors, prior, beta), key.best_posterior(errors, prior, beta)), (
            f"Wrong for β = {beta:g}, with two predictors tied for the least error."
        )


def part_best_posterior_moderate_beta(answer, rng, key):
    for size, beta in [(3, 0.5), (8, 5), (20, 40)]:
        problem = rng.uniform(0.1, 0.9, size), rng.dirichlet(np.ones(size)), beta
        assert np.allclose(answer(*problem), key.best_posterior(*problem))


def check_cloud_error(answer, rng, key):
    for n, p in [(4, 4), (30, 5)]:
        X, y, root = rng.normal(size=(n, p)), rng.choice([-1, 1], n), rng.normal(size=(p, p))
        problem = X, y, rng.normal(0, 2, p), root @ root.T + 0.1 * np.eye(p)
        assert np.isclose(answer(*problem), key.cloud_error(*problem)), (
            f"Not exact for {n} examples and {p} features."
        )


def part_cloud_error_independent_weights(answer, rng, key):
    for n, p in [(4, 3), (30, 5)]:
        X, y = rng.normal(size=(n, p)), np.resize([1, -1], n)
        problem = X, y, rng.normal(0, 2, p), np.diag(rng.uniform(0.3, 4, p))
        assert np.isclose(answer(*problem), key.cloud_error(*problem))
