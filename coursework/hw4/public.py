import math
import sys

import numpy as np


class TooSlow(BaseException):
    """Stops an answer, even inside its own `except Exception`."""


def without_iterating(answer, *arguments):
    """The answer's result, unless it runs 100,000 lines of the notebook. Libraries run free."""
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        lines += 1
        if lines > 100_000:
            raise TooSlow
        return count

    def enter(frame, event, argument):
        if event == "call" and frame.f_globals.get("__name__") == "__main__":
            frame.f_trace = count

    before = sys.getprofile()
    sys.setprofile(enter)
    try:
        return answer(*arguments)
    except TooSlow:
        raise AssertionError("Iterating is too slow at these rates. Find a formula.") from None
    finally:
        sys.setprofile(before)


def check_memorizer_accuracy(answer):
    assert 0 < answer < 1, "Give the accuracy as a fraction between 0 and 1."


def check_enough_units(answer):
    assert answer >= 1 and answer == round(answer), "The width is a positive whole number."


def check_descent_limit(answer, rng):
    X = rng.uniform(1, 1.5, (3, 1)) * np.linalg.qr(rng.normal(size=(7, 3)))[0].T
    y, start, rates = rng.normal(size=3), rng.normal(size=7), rng.uniform(0.1, 0.5, 7)
    got = np.asarray(without_iterating(answer, X, y, start, rates * 1e-9))
    assert got.shape == (7,), f"Return one weight for each column of X, not shape {got.shape}."

    def ends_there(w, steps):
        for _ in range(400):
            w = w - steps * (X.T @ (X @ w - y))
        return np.allclose(got, w, atol=1e-6)

    assert not np.allclose(got, start, atol=1e-3), (
        "Your weights have hardly left the start. The rates are tiny, so find a formula."
    )
    assert np.allclose(X @ got, y, atol=1e-6), "Your weights do not fit the labels exactly."
    if not ends_there(start, rates):
        assert not ends_there(0 * start, rates), "Your formula forgets the start."
        assert not ends_there(start, 0.3), "That is the limit for equal rates; the rates matter."
        assert not ends_there(0 * start, 0.3), "That fit has least norm; start and rates matter."
        raise AssertionError("That is an exact fit, but not the one that the iteration reaches.")


def check_rebalance(answer, rng):
    W, X = rng.normal(size=(4, 3)), rng.normal(size=(3, 40))
    v = rng.uniform(1, 2, 4) * [30, -0.01, 1, -3]
    got = answer(W, v)
    assert isinstance(got, tuple | list) and len(got) == 2, "Return two arrays: W and v."
    new_W, new_v = map(np.asarray, got)
    assert (new_W.shape, new_v.shape) == (W.shape, v.shape), "Keep the shapes of W and v."
    if not np.allclose(new_v @ np.maximum(new_W @ X, 0), v @ np.maximum(W @ X, 0)):
        different = "Your network computes a different function."
        assert np.all(np.sign(new_v) == np.sign(v)), f"{different} Check the signs of v."
        raise AssertionError(f"{different} Divide v[j] by the number that multiplies W[j].")
    factors = np.array([[1], [0.999], [1.001]])
    decay = np.sum(new_W**2, axis=1) * factors**2 + new_v**2 / factors**2
    if decay.sum(axis=1).argmin() == 0:
        assert not decay.argmin(axis=0).any(), "Each unit needs its own factor."
    assert not decay.argmin(axis=0).any(), "Rescaling one of your units lowers the weight decay."
    W[0], v[1] = 0, 0
    new_W, new_v = map(np.asarray, answer(W, v))
    zeros = "A unit that contributes nothing should come back as zeros"
    assert np.isfinite(new_W).all() and np.isfinite(new_v).all(), (
        f"{zeros}. Did you divide by zero?"
    )
    assert not np.any(new_W[:2]) and not np.any(new_v[:2]), f"{zeros}, in both W and v."


def check_best_posterior(answer, rng):
    errors, beta = rng.uniform(0.1, 0.5, 5), rng.uniform(3, 6)
    prior = rng.permutation([0.05, 0.1, 0.15, 0.3, 0.4])
    Q = np.asarray(answer(errors, prior, beta))
    assert Q.shape == (5,), "Return one probability for each predictor."
    assert Q.min() >= 0 and np.isclose(Q.sum(), 1), "Probabilities are at least 0 and sum to 1."
    assert Q.min() > 0, "At a moderate β, every predictor keeps some probability."

    def is_minimum(reference):
        tries = Q + 1e-4 * np.vstack([0 * Q, np.eye(5) - Q, Q - np.eye(5)])
        return np.argmin(tries @ errors + np.sum(tries * np.log(tries / reference), 1) / beta) == 0

    assert not is_minimum(0.2), "That would be right for a uniform prior. Use `prior`."
    assert is_minimum(prior), "Moving a little probability lowers the objective."
    assert np.allclose(answer(np.array([0.3, 0.2]), np.array([0.9, 0.1]), 1e6), [0, 1]), (
        "Wrong for β = 10⁶. Do your exponentials underflow or overflow?"
    )


def check_cloud_error(answer, rng):
    def tail(z):  # the chance of falling z standard deviations below the mean
        return math.erfc(z / math.sqrt(2)) / 2

    size = rng.uniform(2, 3)
    got = answer(np.array([[size], [-size]]), np.array([1, -1]), np.ones(1), np.eye(1))
    assert np.ndim(got) == 0, "Return a single number."
    if not np.isclose(got, tail(1)):
        assert got != 0, "That is the error of the mean classifier. Some draws do worse."
        assert not np.isclose(got, 1 - tail(1)), "That is the accuracy."
        assert not np.isclose(got, 0.5), "Did you use the labels?"
        assert not np.isclose(got, 2 * tail(1)), "Your result is n times too large: average it."
        assert not np.isclose(got, tail(1 / size)), (
            "You divide by the margin's variance, not by its standard deviation."
        )
        assert not np.isclose(got, tail(size)), "The spread of a margin depends on the example."
        raise AssertionError("Not exact when each margin's mean equals its standard deviation.")
    one = np.ones((1, 2)), np.ones(1), np.array([size, 0])
    assert np.isclose(answer(*one, size**2 * np.eye(2) / 2), tail(1)), (
        "Wrong for two independent weights. The diagonal of `cov` holds their variances."
    )
    assert np.isclose(answer(*one, size**2 * np.array([[1, -0.5], [-0.5, 1]])), tail(1)), (
        "Wrong when the weights are correlated. Use the whole of `cov`."
    )
