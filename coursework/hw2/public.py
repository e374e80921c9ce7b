import inspect
import itertools
import sys

import numpy as np

MOST_CALLS = 5_000_000  # several seconds of work on a laptop


class TooSlow(BaseException):
    """Stops an answer, even inside its own `except Exception`."""


def calls_made(limit, answer, *arguments):
    """The function calls that an answer makes, those inside libraries too, up to the limit.

    Unlike a time, this count is the same on a busy machine. A generator's step is cheap, and
    counts as a tenth of a call.
    """
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        if event == "c_call":
            calls += 1
        elif event == "call":
            calls += 0.1 if frame.f_code.co_flags & inspect.CO_GENERATOR else 1
        if calls > limit:
            raise TooSlow

    before = sys.getprofile()
    sys.setprofile(count)
    try:
        answer(*arguments)
    except TooSlow:
        pass
    finally:
        sys.setprofile(before)
    return calls


def is_quick(answer, rng):
    """Whether 1,000 candidates would take at most MOST_CALLS.

    The candidates double until the work for each new one stops growing. At every step, the new
    ones may use only their share of the calls that are left.
    """
    risks, done, work, rate = rng.uniform(0.3, 0.5, 1000), 0, 0, 0
    for size in (2, 4, 8, 16, 32, 64, 128, 256, 512, 1000):
        # The first try may hold work that is done once, however many candidates there are.
        share = (size - done) / (1000 - done) if done else 1
        limit = work + share * (MOST_CALLS - work)
        calls = calls_made(limit, answer, risks[:size], 200)
        if calls > limit:
            return False
        each = (calls - work) / (size - done)
        if done and each <= 1.5 * rate:
            break
        done, work, rate = size, calls, each if done else 0
    return True


def check_expected_least_error(answer, rng):
    risk, n = rng.uniform(0.2, 0.4), int(rng.integers(10, 20))
    got = answer(np.array([risk]), n)
    assert np.ndim(got) == 0, "Return a single number."
    assert not np.isclose(got, n * risk), "Your result is n times too large: return a rate."
    assert not np.isclose(got, risk - (1 - (1 - risk) ** n) / n), (
        "You are off by one. SciPy's sf(m) is a strict inequality: P(M > m)."
    )
    assert np.isclose(got, risk), "With one candidate, the expected error rate is its risk."
    risks = rng.uniform(0.3, 0.8, 3)
    got = answer(risks, 1)
    assert not np.isclose(got, risks.min()), "That is the least risk. The winner is also lucky."
    assert np.isclose(got, risks.prod()), "With n = 1, the least error is 1 only if all are wrong."
    assert np.isclose(answer(np.array([0.5, 0.5]), 2), 5 / 16), (
        "Two coin-flippers with two examples each should give 5/16."
    )
    assert is_quick(answer, rng), (
        "Right on small cases, but too slow for 1,000 candidates and n = 200. Give SciPy a whole "
        "array at a time, or get each tail probability from the one before it."
    )


def check_count_shattered(answer, rng):
    n = int(rng.integers(4, 7))
    everything = rng.permutation(np.array(list(itertools.product([-1, 1], repeat=n))))
    even = everything[everything.prod(axis=1) == 1]
    table = np.vstack([even, everything[everything.prod(axis=1) == -1][:1]])
    got = answer(table)
    assert np.ndim(got) == 0, "Return a single number."
    assert got != n - 1, "That is the VC dimension. Count the shattered sets of every size."
    assert got != len(table), "That is the number of distinct rows, which can be smaller."
    assert got != 2**n - 2, "You are one short. Did you count the empty set?"
    assert got == 2**n - 1, (
        f"Take the labelings of {n} points whose product is +1, and one more. They shatter every "
        f"set but the whole, so the count is {2**n - 1}, not {got}."
    )
    assert answer(np.repeat(even[:1], 9, axis=0)) == 1, "Copies of one row shatter no point."


def check_window_supremum(answer, rng):
    def expect(x, signs, width, total, hints):
        """`total` is n times the right result. `hints` explains some other totals."""
        x, signs = np.array(x) + rng.integers(-20, 20), np.array(signs)
        got = answer(x, signs, width)
        assert np.ndim(got) == 0, "Return a single number."
        yours = round(float(got) * len(x), 6)
        assert yours == total, hints.get(yours) or (
            f"For x = {x.tolist()}, signs = {signs.tolist()} and width = {width}, the result "
            f"should be {total}/{len(x)}, not {float(got):.4g}."
        )

    too_large = "Your result is n times too large: return a mean."
    outside = "Points outside the window count too, with prediction −1."
    expect([0, 10, 11, 20, 30], [-1, 1, 1, -1, -1], 3, 5, {25: too_large, 2: outside})
    perfect = (
        "No window fits the signs +, −, + perfectly. Did you take an absolute value, or skip the "
        "minus signs inside a window?"
    )
    matches = "That is the fraction of signs matched. A mismatch counts −1, not 0."
    expect([0, 1, 2], [1, -1, 1], 5, 1, {3: perfect, 2: matches})
    shorter = "A window may be shorter than `width`."
    expect([0, 1, 2, 3], [-1, 1, 1, -1], 5, 4, {2: shorter})
    expect([0, 1, 2], [-1, 1, -1], 5, 3, {1: "A window may contain just one point."})
    expect([0, 1, 2], [-1, -1, -1], 5, 3, {1: "A window may contain no point."})
    expect([4, 4], [-1, 1], 5, 0, {2: "You give different predictions to equal inputs."})
    expect([0, 3], [1, 1], 3, 2, {0: "A window of length `width` includes both of its ends."})
    expect([0, 4], [1, 1], 3, 0, {2: "One of your windows is longer than `width`."})
    expect([0, 4, 8], [1, 1, 1], 3, -1, {0: "The best correlation can be negative."})
    minus = "The best window may contain a minus sign."
    expect([0, 1, 2, 3, 4], [1, 1, -1, 1, 1], 4, 3, {1: minus})
    unsorted = dict.fromkeys(range(-5, 5), "The inputs need not be sorted.")
    expect([11, 30, 0, 20, 10], [1, -1, -1, -1, 1], 3, 5, unsorted)


def check_alarm_complexity(answer):
    assert answer > 0, "A class with more than one labeling has a positive complexity."


def check_expected_gap(answer, rng):
    p, repeats = rng.uniform(0.15, 0.25), 1000
    probs, spread = np.array([p, 1 - p]), np.sqrt(p * (1 - p))
    got = answer(np.array([[1.0, 0.0]]), probs, 16, repeats, rng)
    assert np.shape(got) == (2,), "Return two numbers: the estimate and its standard error."
    sd = spread / 4
    stderr = sd / np.sqrt(repeats)
    if not abs(got[0]) < 6 * stderr:
        zero = "For one predictor the expected gap is 0."
        assert not 0.65 < got[0] / sd < 0.95, f"{zero} Did you take an absolute value?"
        assert not abs(abs(got[0]) - (0.5 - p)) < 0.025, (
            f"{zero} Use `probs` both for the risk and for drawing the samples."
        )
        raise AssertionError(f"{zero} You return {got[0]:.3g}.")
    assert not 0.7 < got[1] / sd < 1.4, (
        "That is a standard deviation, not the standard error of a mean."
    )
    assert 0.7 < got[1] / stderr < 1.4, "The standard error is not that of your estimate."
    estimate, _ = answer(np.eye(2), probs, 1, repeats, rng)
    assert not abs(estimate) < 0.1, "Take the maximum within each sample, and average afterwards."
    assert abs(estimate - 2 * spread**2) < 6 * spread / np.sqrt(repeats), (
        "Too far from the exact value for two opposite predictors and n = 1."
    )


def check_auc_radius(answer):
    assert 0 < answer < 0.5, "At these sample sizes the radius lies between 0 and 0.5."
