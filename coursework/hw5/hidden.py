import math

import numpy as np


def near(answer, value):
    """Five significant digits are enough, rounded or cut off."""
    return abs(answer - value) <= 1e-4 * abs(value)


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


def table_values(numbers):
    """The expected rise, and some wrong values with their hints."""
    n, m, noise = numbers.n_records, numbers.n_sites, numbers.noise_variance
    # How many of the other n - 1 examples share the site of the one that is replaced
    others = np.array([math.comb(n - 1, k) / m**k * (1 - 1 / m) ** (n - 1 - k) for k in range(n)])
    k = np.arange(n)
    joined, alone = noise / (k + 1), np.r_[1, noise / k[1:]]  # the newcomer lands there, or not
    before = others @ (noise - joined)
    after = noise + others @ (joined / m + alone * (1 - 1 / m))
    empty, optimism = (1 - 1 / m) ** n, 2 * (noise - before)
    fixed = "That variance holds when the inputs are fixed. A new input picks its site afresh."
    return after - before, [
        (after - before - empty, "A new input may fall on a site with no training example."),
        (optimism, fixed),
        (optimism + empty, fixed),
        (2 * noise * m / n, "The sites do not all get equally many examples."),
        (after, "That is the risk. Subtract the training error."),
        (after - noise, "That is the excess risk. The training error is below the noise variance."),
    ]


def check_table_gap(answer, numbers):
    otherwise = "Not the value for your numbers. Condition on the count at a site, a binomial."
    judge_number(answer, *table_values(numbers), otherwise)


def distances_agree(answer, rng, n, steps, decay):
    """Runs SGD on the worst case: one loss is w and becomes -w, and the others are constant."""
    order, rates = rng.integers(max(n - 1, 1), size=steps), rng.uniform(0.05, 0.5, steps)
    slopes, w = np.array([np.eye(n), -np.eye(n)]), np.ones((2, n))
    for j, rate in zip(order, rates, strict=True):
        w = (1 - rate * decay) * (w - rate * slopes[:, :, j])
    got = answer(n, order, rates, decay)
    return np.shape(got) == (n,) and np.allclose(got, abs(w[0] - w[1]))


def check_worst_distances(answer, rng):
    for n, steps, decay in [(1, 4, 0.5), (12, 7, 0.3), (5, 60, 0.1), (6, 1500, 1.9)]:
        assert distances_agree(answer, rng, n, steps, decay), (
            f"Wrong for n = {n}, {steps} steps and a decay of {decay}."
        )


def part_worst_distances_no_decay(answer, rng):
    assert distances_agree(answer, rng, 9, 5, 0.0) and distances_agree(answer, rng, 4, 30, 0.0)


def end_of_flow(x, y, u):
    """The flow's path, by the Runge–Kutta method, at a speed that keeps each step accurate."""
    for _ in range(2000):
        miss, curvature = u**2 @ x - y, u**2 @ x**2
        if abs(miss) < 1e-11 * curvature:
            return u**2
        step = min(0.2 / curvature, 0.02 / abs(miss * x).max())

        def move(u, step=step):
            return -step * u * x * (u**2 @ x - y)

        a = move(u)
        b = move(u + a / 2)
        c = move(u + b / 2)
        u = u + (a + 2 * b + 2 * c + move(u + c)) / 6
    raise RuntimeError("the flow did not converge")


def weights_agree(got, wanted):
    return np.shape(got) == np.shape(wanted) and np.allclose(got, wanted, rtol=1e-4, atol=0)


def check_positive_limit(answer, rng):
    for signs, y in [([1], 3.0), ([-1, -1], -0.2), ([1, -1, 0, 1, -1], -6.0), ([1, -1, 1], 0.0)]:
        x, start = rng.uniform(0.5, 2, len(signs)) * signs, rng.uniform(0.3, 2, len(signs))
        assert weights_agree(answer(x, y, start), end_of_flow(x, y, start)), (
            f"Wrong for y = {y:g} and inputs with the signs {signs}."
        )
    for size, y, start in [(0.01, 90.0, 1e-20), (-40, -3.0, 1e-12), (45, 0.02, 10.0)]:
        # The second weight grows by the square of the first one's factor: a quadratic equation
        first = 2 * y / size / (1 + math.sqrt(1 + 8 * y / size / start**2))
        got = answer(size * np.array([1.0, 2]), y, np.full(2, start))
        assert weights_agree(got, [first, (first / start) ** 2]), (
            f"Not every weight has six digits for x = ({size}, {2 * size}), y = {y:g} and a start "
            f"of {start:g}."
        )


def part_positive_limit_moderate_sizes(answer, rng):
    for p, y, largest in [(2, 2.0, 0.65), (5, 0.7, 2)]:
        x, start = rng.permutation(np.linspace(0.5, 1.8, p)), rng.uniform(0.5, largest, p)
        assert weights_agree(answer(x, y, start), end_of_flow(x, y, start))


def kernel_agrees(answer, rng, p, input_sd, output_sd):
    """Integrates products of gradients, for inputs in a plane within p dimensions."""
    points = rng.uniform(-1, 1, (7, 2))
    z, chance = np.polynomial.hermite_e.hermegauss(30)
    w = input_sd * np.array(np.meshgrid(z, z)).reshape(2, -1)
    root = np.sqrt(np.outer(chance, chance).ravel() / (2 * np.pi) / 3)
    phases = (points @ w)[:, None] + 2 * np.pi * np.arange(3)[:, None] / 3
    in_b = -output_sd * np.sin(phases)
    in_w = [in_b * column[:, None, None] for column in points.T]
    gradients = (np.hstack([np.cos(phases), in_b, *in_w]) * root).reshape(7, -1)
    turned = points @ np.linalg.qr(rng.normal(size=(p, 2)))[0].T
    got = answer(turned[:4], turned[2:], input_sd, output_sd)
    return np.shape(got) == (4, 5) and np.allclose(got, gradients[:4] @ gradients[2:].T, atol=1e-7)


def check_wave_kernel(answer, rng):
    for p, input_sd, output_sd in [(2, 0.6, 3.0), (40, 1.4, 0.5), (4, 0.0, 1.5), (5, 0.8, 0.0)]:
        assert kernel_agrees(answer, rng, p, input_sd, output_sd), (
            f"Not exact in {p} dimensions, with input_sd = {input_sd} and output_sd = {output_sd}."
        )


def part_wave_kernel_zero_output_sd(answer, rng):
    assert kernel_agrees(answer, rng, 2, 0.6, 0.0) and kernel_agrees(answer, rng, 6, 1.4, 0.0)


def part_wave_kernel_zero_input_sd(answer, rng):
    assert kernel_agrees(answer, rng, 2, 0.0, 0.6) and kernel_agrees(answer, rng, 6, 0.0, 2.0)


def averaged_values(numbers):
    """The mean product of two workers' errors, over all pairs, and wrong values with hints."""
    n, p, workers = numbers.n_each, numbers.n_features, numbers.n_workers
    missed, stored = 1 - n / p, numbers.noise_variance * n / (p - n - 1)
    right = (missed + stored + (workers - 1) * missed**2) / workers
    return right, [
        (missed + stored, "That is the excess risk of one worker."),
        (
            (missed + stored) / workers,
            "Averaging does not reduce all of the error. On average, the workers all miss in the "
            "same direction.",
        ),
        (missed + stored / workers, "Each worker misses a different part of β."),
        (missed**2 + stored / workers, "Even without noise, a fit varies with its inputs."),
        (right + numbers.noise_variance, "That is the risk. Subtract the noise variance."),
    ]


def check_averaged_excess(answer, numbers):
    otherwise = "Not the value for your numbers. Split one worker's error about its mean."
    judge_number(answer, *averaged_values(numbers), otherwise)


def attack_agrees(answer, w, beta, s, noise, radius):
    """Tries both ends of the diameter along w, and integrates over the error before the attack."""
    spread = np.linalg.norm(np.r_[(w - beta) * np.sqrt(s), noise])
    along = np.linalg.svd(w[None])[2][0]
    z = np.linspace(-9, 9, 18_001)
    errors = [(spread * z + w @ d) ** 2 for d in (radius * along, -radius * along)]
    got = answer(w, beta, s, noise, radius)
    wanted = np.average(np.maximum(*errors), weights=np.exp(-(z**2) / 2))
    return np.ndim(got) == 0 and np.isclose(got, wanted)


def check_attacked_risk(answer, rng):
    for p, noise, radius in [(1, 0.0, 2.0), (3, 0.5, 0.7), (30, 2.0, 0.1)]:
        (w, beta), s = rng.normal(size=(2, p)), rng.uniform(0.1, 3, p)
        assert attack_agrees(answer, w, beta, s, noise, radius), (
            f"Not exact for p = {p}, when w differs from β and noise = {noise}."
        )
    assert attack_agrees(answer, 0 * w, beta, s, 0.5, 1.0), "Wrong when w is zero."
    assert attack_agrees(answer, w, beta, 0 * s, 0.5, 1.0), "Wrong when the variances are zero."


def part_attacked_risk_two_simple_cases(answer, rng):
    (w, beta), s = rng.normal(size=(2, 6)), rng.uniform(0.1, 3, 6)
    assert attack_agrees(answer, w, beta, s, 0.6, 0.0) and attack_agrees(answer, w, w, s, 0.0, 0.7)


def sharpness_agrees(answer, rng, shape, misfit):
    """Whether A and B are right. Along one weight the loss is a quartic, which we interpolate."""
    n, p, units, classes = shape
    X, W, V = (rng.normal(size=size) for size in [(n, p), (p, units), (units, classes)])
    Y = (X @ W) ** 2 @ V + misfit * rng.normal(size=(n, classes))
    got, steps, wanted = answer(X, Y, W, V), np.linspace(-1, 1, 5), []
    for layer in (W, V):
        losses = np.zeros(5)
        for index in np.ndindex(layer.shape):
            value = layer[index]
            for i, step in enumerate(steps):
                layer[index] = value + step
                losses[i] += np.sum(((X @ W) ** 2 @ V - Y) ** 2) / n
            layer[index] = value
        wanted.append(2 * np.polyfit(steps, losses, 4)[2])
    return [
        np.ndim(a) == 0 and a is not None and np.isclose(a, b, atol=1e-6)
        for a, b in zip(got, wanted, strict=True)
    ]


def check_square_sharpness(answer, rng):
    for shape in [(1, 1, 1, 1), (3, 3, 3, 3), (9, 2, 6, 4)]:
        assert all(sharpness_agrees(answer, rng, shape, 5)), (
            f"Wrong when n, p, the units and the classes are {shape}."
        )


def part_square_sharpness_second_layer(answer, rng):
    assert all(sharpness_agrees(answer, rng, shape, 5)[1] for shape in [(6, 3, 4, 2), (2, 4, 3, 5)])


def part_square_sharpness_first_layer_at_a_perfect_fit(answer, rng):
    assert all(sharpness_agrees(answer, rng, shape, 0)[0] for shape in [(6, 3, 4, 2), (2, 4, 3, 5)])
