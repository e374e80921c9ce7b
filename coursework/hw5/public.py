import numpy as np


def check_table_gap(answer):
    assert 0 < answer < 5, "The gap is positive, and of the order of the noise variance."


def check_worst_distances(answer, rng):
    def agrees(order, rates, decay, wanted):
        got = np.asarray(answer(3, np.array(order), np.array(rates), decay))
        assert got.shape == (3,), "Return n distances, even if some examples are never used."
        return np.allclose(got, wanted)

    rate = rng.uniform(0.1, 0.9)
    if not agrees([1], [rate], 0.0, [0, 2 * rate, 0]):
        assert not agrees([1], [rate], 0.0, [0, rate, 0]), (
            "Half the distance. The old example and the new one can pull in opposite directions."
        )
        raise AssertionError("Wrong for a single step with no decay. How long can a gradient be?")
    assert agrees([0, 2, 0], [0.5, rate, 0.25], 0.0, [1.5, 0, 2 * rate]), (
        "Wrong for an example that is used twice. (`a[order] += b` counts a repeated index once.)"
    )
    if not agrees([0], [0.5], 1.0, [0.5, 0, 0]):
        assert not agrees([0, 1], [0.5, 0.5], 1.0, [1, 1, 0]), "Your answer ignores the decay."
        raise AssertionError("Wrong for one step. An example's pull is shrunk at its own step too.")
    assert agrees([0, 2], [0.5, 0.2], 1.0, [0.4, 0, 0.32]), (
        "Wrong for two steps. The distance shrinks at every later step, by that step's factor."
    )
    assert agrees([0, 1, 2], [0.5, 1.0, 0.5], 1.0, [0, 0, 0.5]), (
        "Wrong when a step has a factor of 0. Did you divide by it?"
    )


def check_positive_limit(answer, rng):
    x, start = rng.uniform(0.9, 1.1, 3) * [0.6, 1, 1.7], rng.uniform(0.9, 1.1, 3) * [0.9, 0.7, 0.6]
    first = start**2 @ x

    def flow(u, y):  # by the Runge–Kutta method
        def move(u):
            return -0.02 * u * x * (u**2 @ x - y)

        for _ in range(700):
            a = move(u)
            b = move(u + a / 2)
            c = move(u + b / 2)
            u = u + (a + 2 * b + 2 * c + move(u + c)) / 6
        return u**2

    y = 2.5 * first
    got = np.asarray(answer(x, y, start))
    assert got.shape == (3,), f"Return one weight for each entry of x, not shape {got.shape}."
    end = flow(start, y)
    if not np.allclose(got, end, rtol=2e-5, atol=0):
        assert not np.allclose(got**2, end), "That is u. Return w."
        assert not np.allclose(got, end, rtol=0.005), "Close, but not to six digits."
        assert np.isclose(got @ x, y, rtol=1e-3), "Your weights do not fit the example."
        assert not np.allclose(got, flow(np.sqrt(start), y), rtol=1e-3), (
            "`start` is the starting value of u, not of w."
        )
        assert np.ptp((got - start**2) / x) > 1e-3, (
            "That is the fit nearest to the start, where training w itself would end."
        )
        assert np.ptp((got / start**2 - 1) / x) > 1e-3, (
            "That is where the linearization ends. A weight speeds up as it grows."
        )
        raise AssertionError("That is a perfect fit, but not the one that the flow reaches.")
    assert np.isclose(np.dot(answer(x, first / 3, start), x), first / 3, rtol=2e-5), (
        "Your weights miss the example when the first prediction is too high."
    )
    for size in (0.01, 50):
        got = answer(size * np.array([1.0, 2, -1]), 2.0 * size, np.full(3, 1e-20))
        assert np.allclose(got, [0, 1, 0], atol=1e-5), (
            f"Wrong for a tiny start and inputs of size {size}. Is your interval wide enough, "
            "and what happens if an exponential overflows?"
        )


def check_wave_kernel(answer, rng):
    A, B = rng.uniform(0.5, 1.2, (3, 1)), rng.uniform(0.3, 1.5, (2, 1))
    B[0] = -B[0] / 3
    got = np.asarray(answer(A, B, 1.5, 2.0))
    assert got.shape == (3, 2), "Return a row for each input in A and a column for each in B."

    def terms(input_sd, output_sd):
        """What c, w and b contribute in one dimension, by numerical derivatives and integrals."""
        z, b = np.linspace(-7, 7, 57)[:, None], np.arange(4) * np.pi / 2
        chance = np.exp(-(z**2) / 2) / np.exp(-(z**2) / 2).sum() / 4

        def slope(X, dc, dw, db):
            def unit(h):
                phase = (input_sd * z + h * dw) * X[:, :, None] + b + h * db
                return (output_sd + h * dc) * np.cos(phase)

            return (unit(1e-5) - unit(-1e-5)) / 2e-5

        return [np.tensordot(chance * slope(A, *d), slope(B, *d), [(1, 2)] * 2) for d in np.eye(3)]

    c, w, b = terms(1.5, 2)
    mistakes = [
        (c, "That kernel trains only the c_j."),
        (c + w, "The b_j are trained too."),
        (c + b, "The w_j are trained too."),
        (w + b, "The c_j are trained too."),
        (2 * (c + w + b), "Your kernel is twice too large. What is the mean of cos² b?"),
        (sum(terms(1.5**0.5, 2)), "`input_sd` is a standard deviation, not a variance."),
        (sum(terms(1.5, 2**0.5)), "`output_sd` is a standard deviation, not a variance."),
        (sum(terms(1.5**0.5, 2**0.5)), "Each `sd` is a standard deviation, not a variance."),
    ]
    if not np.allclose(got, c + w + b):
        for value, hint in mistakes:
            assert not np.allclose(got, value), hint
        raise AssertionError("Not exact in one dimension. Add a term for each kind of weight.")
    direction = np.array([[2, -1, 2]]) / 3
    assert np.allclose(answer(A @ direction, B @ direction, 1.5, 2.0), got), (
        "Your kernel changes when the same inputs lie along a line in three dimensions."
    )


def check_averaged_excess(answer):
    assert 0 < answer < 10, "The excess risk is positive, and for these numbers it is below 10."


def check_attacked_risk(answer, rng):
    radius, noise = rng.uniform(0.3, 0.6), rng.uniform(1.5, 2)
    w, s = np.array([3.0, -4]), np.array([2, 0.5])
    got = answer(w, w + np.array([1, 2]), s, noise, 0.0)
    assert np.ndim(got) == 0, "Return a single number."
    assert not np.isclose(got, 4), "That is the excess risk. Include the noise."
    assert np.isclose(got, 4 + noise**2), (
        "Wrong with no attack. `s` holds variances, and `noise` is a standard deviation."
    )
    got = answer(w, w, s, 0.0, radius)
    assert got != 0, "The target stays as it was, so even the true weights can be misled."
    assert not np.isclose(got, 49 * radius**2), "The radius limits the Euclidean length of d."
    assert np.isclose(got, 25 * radius**2), (
        "Wrong for w = β with no noise. Which d changes w·d most? The variances do not limit it."
    )
    z = np.linspace(-8, 8, 4001)
    errors = (noise * z + np.array([[radius], [-radius]])) ** 2
    chance = np.exp(-(z**2) / 2) / np.exp(-(z**2) / 2).sum()
    got = answer(np.ones(1), np.ones(1), np.ones(1), noise, radius)
    assert not np.isclose(got, errors[0] @ chance), (
        "That is the risk for one fixed d. The adversary sees the example before choosing."
    )
    assert not np.isclose(got, (noise + radius) ** 2), (
        "The size of the error varies from example to example. Expand the square, then average."
    )
    assert np.isclose(got, errors.max(axis=0) @ chance), "Not exact for one feature, with noise."


def check_square_sharpness(answer, rng):
    X, W, V = rng.normal(size=(5, 4)), rng.normal(size=(4, 2)), rng.uniform(0.5, 1.5, (2, 3))
    scores = (X @ W) ** 2 @ V

    def measured(Y):
        """Second differences along each weight. Two steps combine to cancel their error."""

        def bend(dW, dV):
            loss = [np.sum(((X @ (W + h * dW)) ** 2 @ (V + h * dV) - Y) ** 2) for h in range(-2, 3)]
            return np.dot([-1, 16, -30, 16, -1], loss) / 12 / len(X)

        first = sum(bend(step, 0) for step in np.eye(8).reshape(8, 4, 2))
        return first, sum(bend(0, step) for step in np.eye(6).reshape(6, 2, 3))

    got = answer(X, scores, W, V)
    assert np.shape(got) == (2,), "Return two numbers: A and B."
    A, B = measured(scores)
    assert not np.isclose(got[1], 5 * B), "B is n times too large: the loss is a mean."
    assert not np.isclose(got[1], B / 3), "A unit has an outgoing weight for each class."
    assert not np.isclose(got[1], B / 2), "B is half its value. The second derivative of r² is 2."
    assert np.isclose(got[1], B), "B, the part that comes from V, is wrong."
    assert np.isclose(got[0], A), "A is wrong at a perfect fit. What is a score's slope in W?"
    Y = scores + rng.uniform(1, 3, scores.shape)
    got, wanted = answer(X, Y, W, V), measured(Y)
    assert not np.isclose(got[0], A), (
        "Right only at a perfect fit. A score is not linear in an entry of W, so it bends too."
    )
    assert not np.isclose(got[0], 2 * A - wanted[0]), "Check the sign of the residual."
    assert np.allclose(got, wanted), "Right at a perfect fit, but wrong when the loss is positive."
