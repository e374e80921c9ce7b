import itertools
import math

import numpy as np


def expect(got, right, hints, case):
    """`hints` pairs wrong values with their causes. `case` describes the input."""
    assert np.ndim(got) == 0, "Return a single number."
    if abs(got - right) <= 1e-6:
        return
    for value, hint in hints:
        assert not abs(got - value) <= 1e-6, hint
    raise AssertionError(f"{case} The result should be {right:.6g}, not {got:.6g}.")


def check_interval_examples(answer):
    assert answer >= 2 and answer == round(answer), "The sample size is a whole number above 1."


def check_least_mean_risk(answer, rng):
    cube = rng.permutation(np.array(list(itertools.product([-1, 1], repeat=3))))
    hints = [
        (1 / 2, "That ignores the sample, or counts only unseen points. A new input may be seen."),
        (1 / 6, "The inputs are independent, so they may repeat."),
    ]
    case = "With every labeling of 3 equally likely points and n = 2, there is no free lunch."
    expect(answer(cube, np.full(3, 1 / 3), 2), 2 / 9, hints, case)

    single_plus = rng.permutation(2 * np.eye(4, dtype=int) - 1)
    hints = [
        (1 / 4, "The best learner uses the sample, and its labeling need not be a row."),
        (3 / 8, "That is the value for a table of every labeling. Fewer rows help the learner."),
    ]
    case = "Take the 4 rows with a single +1, on 4 equally likely points, and n = 1."
    expect(answer(single_plus, np.full(4, 1 / 4), 1), 3 / 16, hints, case)

    p, square = int(rng.integers(1, 5)) / 10, np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    hints = [(1 / 4, "Use `probs` both for the sample and for the new input.")]
    case = f"Take every labeling of 2 points, probs = [{p:g}, {1 - p:g}] and n = 1."
    expect(answer(square, np.array([p, 1 - p]), 1), p * (1 - p), hints, case)

    hints = [(1 / 8, "A set of labels that more rows give is likelier to be seen.")]
    case = "Take the rows ++, +− and −+, on 2 equally likely points, and n = 1."
    expect(answer(square[:3], np.full(2, 1 / 2), 1), 1 / 6, hints, case)


def check_audit_cases(answer):
    assert answer >= 1 and answer == round(answer), "Give a positive whole number: round up."


def check_largest_disagreement(answer, rng):
    def attempt(eta, probs, r, right, *hints):
        got = answer(np.array(eta), np.array(probs), r)
        expect(got, right, hints, f"Take eta = {eta}, probs = {probs} and r = {r}.")

    r = int(rng.integers(5, 20)) / 100
    twice = 4 * r, "Disagreeing costs twice as much as that. Compare the two answers' error rates."
    attempt([0.75], [1.0], r, 2 * r, twice, (0, "A classifier may disagree on part of a cell."))
    attempt([0.25], [1.0], r, 2 * r)
    order = "Spend first where disagreeing is cheapest per unit of probability."
    attempt([1.0, 0.4], [0.1, 0.9], 0.05, 0.25, (0.05, order))
    margin = 0.9, "That uses only the noise margin. The noisiest cell runs out."
    attempt([0.1, 0.6, 0.7], [0.3, 0.5, 0.2], 0.18, 0.7, margin)
    attempt([0.1, 0.6, 0.7], [0.3, 0.5, 0.2], 0.9, 1)
    for budget, right in [(0.0, 0.3), (r, 0.3 + r)]:
        got = answer(np.array([1.0, 0.5]), np.array([0.7, 0.3]), budget)
        assert abs(got - right) <= 1e-6, (
            f"Where eta is 1/2, disagreeing costs nothing. With eta = [1, 0.5], probs = [0.7, 0.3] "
            f"and r = {budget}, the result should be {right:.6g}, not {got:.6g}."
        )


def check_cover_and_packing(answer, rng):
    def counts(A, eps):
        got = answer(A + rng.integers(-5, 5), eps)
        assert np.shape(got) == (2,), "Return two numbers: the covering and the packing number."
        return tuple(got)

    pair = np.array([[0.0, 0, 0, 0], [1, 0, 0, 0]])
    apart = "Two rows that differ by 1 in one of their 4 entries are 0.5 apart."
    assert counts(pair, 0.75) == (1, 1), (
        f"{apart} At scale 0.75 both numbers are 1. Did you use the Euclidean distance?"
    )
    assert counts(pair, 0.375) == (2, 2), (
        f"{apart} At scale 0.375 both numbers are 2. Check your distance, and use eps for both."
    )
    places = [4.0, 0.0, 7.0, 2.0, 3.0, 5.0, 6.0, 9.0]
    cover, packing = counts(np.outer(places, np.ones(4)), 2.25)
    case = "Take the points 0, 2, 3, 4, 5, 6, 7 and 9 of a line, and eps = 2.25."
    assert (cover, packing) != (4, 2), "Return the covering number first."
    assert cover <= 2, f"{case} There is a smaller cover than yours: the centres 2 and 7."
    assert cover == 2, f"{case} No one centre serves them all."
    assert packing >= 4, f"{case} There is a larger packing than yours: 0, 3, 6 and 9."
    assert packing == 4, f"{case} No five of them are all more than eps apart."
    assert counts(pair, 0.5) == (1, 1), (
        "Rows that are exactly eps apart cover each other, and cannot both be in a packing."
    )


def check_measured_chain(answer, rng):
    size = int(rng.integers(1, 6))
    price = math.sqrt(math.log(2) / 2)  # of two links of length 1, for n = 4

    def attempt(rows, covers, right, *hints):
        A = size * np.array(rows, dtype=float)
        scaled = [(size * value, hint) for value, hint in hints]
        expect(
            answer(A, covers), size * right, scaled, f"Take A = {A.tolist()}, covers = {covers}."
        )

    too_large = 2 * price, "Your charge is √n times too large. Lengths are root mean squares."
    first = 0, "The first list has links too, to the zero vector."
    attempt([[1] * 4, [-1] * 4], [[0, 1]], price, too_large, first)

    loose = 1, "That is the Cauchy–Schwarz bound on the remainder. Which signs suit it best?"
    attempt([[1, 1, 1, 1], [1, 1, 1, -1]], [[0]], 0.5, loose, (0, "You left out the remainder."))

    attempt(
        [[1] * 4, [2] * 4, [4] * 4],
        [[0], [0, 1]],
        price + 2,
        (2 * price + 2, "After the first list, a link goes to the nearest parent, not to zero."),
        (3 * price + 2, "Only the centres of a list have links, and not every row of A."),
        (price / 2 + 2, "Massart's lemma needs the longest link, not the average."),
        (2, "A list has one link for each of its own centres, even if the link has length 0."),
    )
    nearest = 1.5 * price + 1, "A row's cheapest centre need not be its nearest."
    attempt([[0] * 4, [3, 0, 0, 0], [1] * 4], [[1, 2]], 1.5 * price + 0.75, nearest)


def check_stopped_chain(answer):
    assert 0 < answer < 1, "The bound lies between 0 and 1. Do not multiply it by √n."
