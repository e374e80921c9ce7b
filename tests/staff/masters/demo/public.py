import numpy as np


def check_error_rate(answer, rng):
    n = int(rng.integers(20, 40))
    labels = rng.choice([-1, 1], n)
    predictions = labels.copy()
    predictions[rng.choice(n, 3, replace=False)] *= -1
    got = answer(labels, predictions)
    assert not np.isclose(got, 3), "Your result is n times too large: divide the count by n."
    assert not np.isclose(got, 1 - 3 / n), "That is the accuracy; count the mistakes."
    assert np.isclose(got, 3 / n), f"Three mistakes in {n} gave {got}."


def check_shrunken_mean(answer, rng):
    y, lam = rng.normal(3, 1, 12), rng.uniform(0.5, 2)
    w = answer(y, lam)

    def is_minimum(penalty):
        objective = [np.mean((y - v) ** 2) + penalty * v**2 for v in (w, w - 1e-5, w + 1e-5)]
        return np.argmin(objective) == 0

    assert not is_minimum(lam / len(y)), "Your penalty is n times too small."
    assert is_minimum(lam), "Moving your result a little lowers the objective."


def check_half_width(answer):
    assert 0 < answer < 1, "At this sample size the half-width lies between 0 and 1."
