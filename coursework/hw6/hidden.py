import itertools
import math
from bisect import bisect_left
from collections import defaultdict

import numpy as np


def near(answer, value):
    """Five significant digits are enough, rounded or cut off, and so are five decimals."""
    return abs(answer - value) <= 1e-4 * abs(value) + 1e-5


def first_size(failure, delta):
    """The least n at which a falling probability of failure is at most delta."""
    return bisect_left(range(10**8), True, lo=2, key=lambda n: failure(n) <= delta)


def judge_size(answer, right, mistakes, otherwise):
    """`mistakes` pairs sizes with hints. They are consulted only if the answer is wrong."""
    if answer == right:
        return
    assert answer != right - 1, "You are off by one: that many fall just short. Round up."
    assert answer != right + 1, "You are off by one: one fewer is enough."
    for size, hint in mistakes:
        assert abs(answer - size) > 1, hint
    raise AssertionError(otherwise)


def interval_sizes(numbers):
    eps = 1 / numbers.inverse_eps

    def size(failure):
        return first_size(failure, numbers.interval_delta)

    def ends_exceed(n):  # their sum s has the density n (n − 1) s (1 − s)^(n − 2) below 0.4
        return (1 - eps) ** (n - 1) * (1 + (n - 1) * eps)

    split = "The risk is the sum of the two missed ends, and one of them may exceed ε/2."
    return size(ends_exceed), [
        (size(lambda n: (1 - eps) ** n), "That is for a threshold, which has only one end."),
        (size(lambda n: 2 * (1 - eps) ** n), "That keeps each end below ε, but not their sum."),
        (size(lambda n: 2 * (1 - eps / 2) ** n), f"The union bound asks for too many. {split}"),
        (size(lambda n: 2 * math.exp(-n * eps / 2)), f"The union bound asks for too many. {split}"),
    ]


def check_interval_examples(answer, numbers):
    otherwise = "Not the least size for your numbers. Find the law of the two missed ends' sum."
    judge_size(answer, *interval_sizes(numbers), otherwise)


def best_of_all_learners(table, probs, n):
    """Tries every labeling as the reply to every labelled sample."""
    replies = np.array(list(itertools.product([-1, 1], repeat=len(probs))))
    costs = defaultdict(float)
    for truth in table:
        risks = (replies != truth) @ probs
        for sample in itertools.product(enumerate(truth.tolist()), repeat=n):
            costs[sample] += math.prod(probs[x] for x, _ in sample) * risks
    return sum(cost.min() for cost in costs.values()) / len(table)


def try_tables(answer, rng, cases, equal=False):
    """Each case is (classifiers, points, n)."""
    for rows, points, n in cases:
        table = rng.permutation(list(itertools.product([-1, 1], repeat=points)))[:rows]
        weights = np.ones(points) if equal else rng.permutation(points) + rng.uniform(0.5, 1)
        problem = table, weights / weights.sum(), n
        assert abs(answer(*problem) - best_of_all_learners(*problem)) <= 1e-6, (
            f"Not exact for a table of shape ({rows}, {points}) and n = {n}."
        )


def check_least_mean_risk(answer, rng):
    try_tables(answer, rng, [(1, 3, 2), (2, 1, 1), (5, 3, 4), (11, 5, 2), (7, 4, 3)])


def part_least_mean_risk_equally_likely_points(answer, rng):
    try_tables(answer, rng, [(5, 3, 3), (11, 5, 2), (7, 4, 1)], equal=True)


def part_least_mean_risk_one_example(answer, rng):
    try_tables(answer, rng, [(5, 3, 1), (11, 5, 1), (7, 4, 1)])


def audit_sizes(numbers):
    risk, rate, eps = numbers.audit_risk, numbers.audit_rate, numbers.audit_radius
    law = {1 / rate: risk * rate, 0: 1 - risk * rate}
    v = sum(chance * (score - risk) ** 2 for score, chance in law.items())
    b = max(abs(score - risk) for score in law)

    def size(v, b, tails=2):
        return first_size(lambda n: tails * math.exp(-n * eps**2 / (2 * v + 2 * b * eps / 3)), 0.05)

    square = "For v you used the mean square of a score. The variance is smaller."
    unchecked = "That is the variance if every case were checked. A score varies far more."
    return size(v, b), [
        (size(v, b, tails=1), "That is one-sided. The average may miss in either direction."),
        (size(v, 1 / rate), "Your b is the range of a score, not its distance from its own mean."),
        (size(v, 1), "A score can lie much further than 1 from its mean."),
        (size(v, 0), "That is the Gaussian tail. Bernstein's inequality has a term in b too."),
        (size(risk / rate, b), square),
        (size(risk / rate, 1 / rate), square),
        (size(risk * (1 - risk), 1 - risk), unchecked),
        (size(risk * (1 - risk), 1), unchecked),
        (size(risk * (1 - risk), b), unchecked),
    ]


def check_audit_cases(answer, numbers):
    otherwise = "Not the least size for your numbers. List a score's two values and their chances."
    judge_size(answer, *audit_sizes(numbers), otherwise)


def best_corner(eta, probs, r):
    """A linear function is largest at a corner: some whole cells, and part of at most one more."""
    extra = probs * (np.maximum(eta, 1 - eta) - np.minimum(eta, 1 - eta))
    best = 0
    for whole in map(np.array, itertools.product([False, True], repeat=len(eta))):
        left = r - extra[whole].sum()
        if left >= 0:
            too_dear = ~whole & (extra > left)
            part = max(probs[too_dear] * left / extra[too_dear], default=0)
            best = max(best, probs[whole].sum() + part)
    return best


def check_largest_disagreement(answer, rng):
    tied = np.array([0.75, 0.5, 0.0, 0.25, 0.5, 1.0])
    for eta in (rng.random(6), tied, np.array([0.5])):
        probs = rng.dirichlet(np.full(len(eta), 3))
        for r in (0.0, rng.uniform(0.01, 0.1), rng.uniform(0.1, 0.3), 1.0):
            assert abs(answer(eta, probs, r) - best_corner(eta, probs, r)) <= 1e-6, (
                f"Wrong for eta = {eta.round(2).tolist()} and r = {r:.3g}."
            )


def try_planted_budgets(answer, rng, share):
    """The budget buys the cheapest cells, and this share of the next."""
    costs = np.array([0.2, 0.3, 0.5, 0.7, 0.9]) + rng.uniform(0, 0.05, 5)
    eta, probs = (1 + costs * [1, -1, -1, 1, -1]) / 2, np.array([0.4, 0.25, 0.2, 0.1, 0.05])
    for whole, order in [(1, [3, 0, 4, 2, 1]), (2, [4, 2, 1, 3, 0]), (3, [1, 4, 0, 3, 2])]:
        bought = probs * np.r_[np.ones(whole), share, np.zeros(4 - whole)]
        got = answer(eta[order], probs[order], bought @ costs + 1e-9)
        assert abs(got - bought.sum()) <= 1e-6


def part_largest_disagreement_whole_cells(answer, rng):
    try_planted_budgets(answer, rng, 0)


def part_largest_disagreement_split_cell(answer, rng):
    try_planted_budgets(answer, rng, rng.uniform(0.2, 0.8))


def counts_by_branching(A, eps):
    """Some centre must serve the first row that is left, and a packing takes it or does not."""
    radius, rows = eps * math.sqrt(A.shape[1]), set(range(len(A)))
    balls = [{j for j in rows if math.dist(a, A[j]) <= radius} for a in A]

    def cover(left):
        return 1 + min(cover(left - balls[j]) for j in balls[min(left)]) if left else 0

    def pack(left):
        return max(1 + pack(left - balls[min(left)]), pack(left - {min(left)})) if left else 0

    return cover(rows), pack(rows)


def try_counts(answer, rng, which):
    line = np.outer([4.0, 0, 7, 2, 3, 5, 6, 9], np.ones(4))  # greedy methods fail here
    star = np.vstack([np.zeros(4), np.eye(4)])
    cases = [(line, 2.25), (star, 0.6), (star, 0.4), (np.ones((1, 3)), 0.1)]
    cases += [(rng.normal(size=(9, 3)), 0.9), (rng.normal(size=(7, 5))[[*range(7), 0]], 1.2)]
    for A, eps in cases:
        assert answer(A, eps)[which] == counts_by_branching(A, eps)[which], (
            f"Wrong {('covering', 'packing')[which]} number for A of shape {A.shape}, eps = {eps}."
        )


def part_cover_and_packing_covering_number(answer, rng):
    try_counts(answer, rng, 0)


def part_cover_and_packing_packing_number(answer, rng):
    try_counts(answer, rng, 1)


def check_cover_and_packing(answer, rng):
    try_counts(answer, rng, 0)
    try_counts(answer, rng, 1)


def chain_link_by_link(A, covers):
    """Measures one link at a time, and tries every vector of signs on every remainder."""
    n = A.shape[1]
    signs = np.array(list(itertools.product([-1, 1], repeat=n)))
    total = max(min(max(signs @ (a - A[c])) for c in covers[-1]) for a in A)
    for j, cover in enumerate(covers):
        above = A[covers[j - 1]] if j else [[0] * n]
        longest = max(min(math.dist(A[c], parent) for parent in above) for c in cover)
        total += longest * math.sqrt(2 * math.log(len(cover)))
    return total / n


def try_chains(answer, rng, cases):
    """Each case is (vectors, n, the sizes of the lists)."""
    for vectors, n, sizes in cases:
        A = rng.normal(size=(vectors, n))
        covers = [rng.permutation(vectors)[:size].tolist() for size in sizes]
        wanted = chain_link_by_link(A, covers)
        assert abs(answer(A, covers) - wanted) <= 1e-6, (
            f"Wrong for {vectors} vectors in {n} dimensions, and lists of sizes {sizes}."
        )


def check_measured_chain(answer, rng):
    try_chains(answer, rng, [(1, 2, [1]), (6, 6, [3]), (12, 5, [2, 4, 7]), (8, 3, [1, 3, 8])])


def part_measured_chain_no_remainder(answer, rng):
    try_chains(answer, rng, [(5, 3, [5]), (7, 6, [3, 7]), (12, 5, [2, 5, 12])])


def stopped_sums(numbers):
    def entropy(j):
        return numbers.roughness * 8.0**j

    def least(row):
        return min(sum(map(row, range(1, J + 1))) + 0.5**J for J in range(1, 30))

    def price(log_count):
        return math.sqrt(2 * log_count / numbers.n_readings)

    return least(lambda j: 0.5 ** (j - 1) * price(entropy(j))), [
        (
            least(lambda j: 0.5**j * price(entropy(j))),
            "A link reaches up to its parent, so its length is the coarser scale of the two.",
        ),
        (
            least(lambda j: 0.5 ** (j - 1) * price(entropy(j - 1))),
            "A row has as many links as the finer of its two covers has centres.",
        ),
        (
            least(lambda j: 0.5 ** (j - 1) * price(math.log(entropy(j)))),
            "The formula is already the logarithm of the covering number.",
        ),
        (
            min(price(entropy(J)) + 0.5**J for J in range(1, 30)),
            "That is the one-step bound. The chain has a row for every scale down to the last.",
        ),
        (price(entropy(1)), "That is the first row alone. Add the remainder, the last scale."),
    ]


def check_stopped_chain(answer, numbers):
    right, mistakes = stopped_sums(numbers)
    if near(answer, right):
        return
    for value, hint in mistakes:
        assert not near(answer, value), hint
    assert all(answer != float(f"{right:.{digits}g}") for digits in (2, 3, 4)), (
        "That agrees with the value as far as it goes, but five significant digits are needed."
    )
    raise AssertionError(
        "Not the least sum for your numbers. Tabulate it, remainder included, by J."
    )
