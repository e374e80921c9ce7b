import numpy as np


def check_error_rate(answer):
    got = answer(np.array([0, 1, 2, 2]), np.array([2, 1, 2, 2]))
    assert np.isclose(got, 0.25), "Labels need not be −1 and +1."


def check_half_width(answer, numbers, key):
    level = np.exp(-2 * numbers.n * answer**2)
    assert not np.isclose(level, numbers.delta), "That is the one-sided interval."
    assert np.isclose(answer, key.half_width, rtol=1e-5), "Not the value for your n and delta."
