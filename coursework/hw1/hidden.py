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


def check_best_order(answer, rng, key):
    for size, under, over in [(1, 1, 1), (12, 1, 3), (30, 0.2, 9.0), (25, 50, 1), (8, 2, 2)]:
        demand = rng.integers(0, 9, size)
        orders = [[answer(demand, under, over)], [key.best_order(demand, under, over)]]
        short = demand - np.array(orders)
        yours, least = np.maximum(under * short, -over * short).mean(axis=1)
        assert yours <= least + 1e-6, f"Not the best for {demand} with costs {under} and {over}."


def check_pooling_weight(answer, numbers, key):
    a, b, gap = numbers.size_a, numbers.size_b, numbers.mean_gap
    mistakes = [
        (b / (a + b), "That minimizes the variance, and ignores the bias."),
        (1 / (1 + a * gap**2), "The mean of sample B also has a variance."),
        (1 - key.pooling_weight, "That is the weight of A, not of B."),
    ]
    otherwise = "Not the minimizer for your numbers. The bias is t times the gap."
    judge_number(answer, key.pooling_weight, mistakes, otherwise)


def check_smoother_terms(answer, rng, key):
    for n in (2, 7):
        H, root, f = rng.normal(size=(n, n)), rng.normal(size=(n, n)), rng.normal(size=n)
        cov = root @ root.T
        names = ("squared bias", "variance", "optimism")
        terms = zip(names, answer(H, f, cov), key.smoother_terms(H, f, cov), strict=True)
        for name, got, wanted in terms:
            assert np.isclose(got, wanted), f"The {name} is wrong for a general H and cov."


def one_term(place, answer, rng, key):
    for n in (3, 7):
        H, root, f = rng.normal(size=(n, n)), rng.normal(size=(n, n)), rng.normal(size=n)
        problem = H, f, root @ root.T
        got = answer(*problem)
        assert len(got) == 3 and np.isclose(got[place], key.smoother_terms(*problem)[place])


def part_smoother_terms_squared_bias(answer, rng, key):
    one_term(0, answer, rng, key)


def part_smoother_terms_variance(answer, rng, key):
    one_term(1, answer, rng, key)


def part_smoother_terms_optimism(answer, rng, key):
    one_term(2, answer, rng, key)


def check_smooth(answer, rng, key):
    for n, lam in [(3, 2.0), (6, 0), (30, 50.0)]:
        y = rng.integers(-9, 10, n)
        assert np.allclose(answer(y, lam), key.smooth(y, lam), atol=1e-5), (
            f"Wrong for {n} whole numbers and lam = {lam}."
        )


def check_group_residuals(answer, rng, key):
    X, y = rng.normal(size=(15, 20)), rng.normal(size=15)
    H = X @ np.linalg.solve(X.T @ X + 3 * np.eye(20), X.T)
    for groups in (np.arange(15), rng.permutation(np.arange(15) % 4 - 2)):
        assert np.allclose(answer(H, y, groups), key.group_residuals(H, y, groups)), (
            f"Wrong for the groups {groups}."
        )


def both_residuals(groups, answer, rng, key):
    X, y = rng.normal(size=(len(groups), 5)), rng.normal(size=len(groups))
    H = X @ np.linalg.solve(X.T @ X + 2 * np.eye(5), X.T)
    return np.ravel(answer(H, y, groups)), key.group_residuals(H, y, groups)


def part_group_residuals_consecutive_groups(answer, rng, key):
    for count, size in [(4, 3), (3, 5)]:
        assert np.allclose(*both_residuals(np.repeat(np.arange(count), size), answer, rng, key))


def part_group_residuals_values_in_any_order(answer, rng, key):
    groups = rng.permutation(np.repeat([9, -2, 30, 4], [5, 1, 3, 4]))
    assert np.allclose(*map(np.sort, both_residuals(groups, answer, rng, key)))


def check_patient_cv_error(answer, numbers, key):
    noise, size = numbers.patient_sd**2, numbers.patients
    mistakes = [
        (noise, "That is only the noise. The prediction has a variance too."),
        (noise * (1 + 1 / size), "With a patient left out, the clinic's mean is over one fewer."),
    ]
    otherwise = "Not the value for your numbers. Write out the outcome minus the prediction."
    judge_number(answer, key.patient_cv_error, mistakes, otherwise)


def check_clinic_cv_error(answer, numbers, key):
    outcome = numbers.clinic_sd**2 + numbers.patient_sd**2
    rows = (numbers.clinics - 1) * numbers.patients
    mistakes = [
        (outcome, "The prediction has a variance as well as the outcome."),
        (
            outcome * (1 + 1 / rows),
            "The training patients are not independent: those of one clinic share its effect.",
        ),
    ]
    otherwise = "Not the value for your numbers. The prediction averages the other clinics' means."
    judge_number(answer, key.clinic_cv_error, mistakes, otherwise)
