"""Checks for the exercises of chapters 14 to 16."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from labsupport._checks import Floats
from labsupport.coursework._exercises.compare import Answer, call, compare, shown, written
from labsupport.networks.certificate import kl_inverse


def check_join_the_dots(answer: Answer, rng: Generator) -> None:
    """Any thresholds and weights will do, if the network that they make fits the targets."""
    singular = "Each threshold must lie strictly below its own point, or A has a 0 on its diagonal."
    for n in 4, 9, 30:
        z = rng.choice(np.arange(-50, 50), n, replace=False) / 10
        z = z[::-1] if (np.diff(z) > 0).all() else z
        y = rng.choice(np.arange(1, 100), n, replace=False) / 10
        arguments = {"z": z, "y": y}
        got = call(answer, arguments, f"The positions come in no particular order. {singular}")
        assert [np.shape(part) for part in got] == [(n,), (n,)], (
            "Return two arrays, the thresholds b and the weights v, with one entry for each point."
        )
        b, v = np.asarray(got, dtype=float)
        outputs = _network(z, b, v)
        if np.allclose(outputs, y):
            continue
        assert not np.allclose(_network(z, v, b), y), "Return the thresholds first, then v."
        assert not np.allclose(outputs[np.argsort(z)], y), (
            "You sort the positions but not the targets, so each point gets another's target."
        )
        assert b.min() < z.min(), f"No unit is active at the lowest position. {singular}"
        transposed = np.maximum(np.sort(z) - b[:, None], 0) @ v
        assert not np.allclose(transposed, y[np.argsort(z)]), (
            "Your matrix is transposed. A has one row for each point and one column for each unit."
        )
        raise AssertionError(
            f"{written(answer, arguments)} gave b = {shown(b)} and v = {shown(v)}. At z, that "
            f"network gives {shown(outputs)}, and should give y."
        )


def _network(z: Floats, b: Floats, v: Floats) -> Floats:
    return np.array([v[b < position] @ (position - b[b < position]) for position in z])


def check_least_norm_risk(answer: Answer, rng: Generator) -> None:
    def case(n: int, p: int, features: int) -> tuple[Floats, Floats, int, Floats, float]:
        X, beta = rng.normal(size=(n, features)).round(2), rng.integers(1, 10, features) / 10
        noise = int(rng.integers(2, 8)) / 10
        return X, (X @ beta + rng.normal(0, noise, n)).round(2), p, beta, noise

    def right(X: Floats, y: Floats, p: int, beta: Floats, noise: float) -> float:
        miss = beta - np.append(np.linalg.pinv(X[:, :p]) @ y, np.zeros(len(beta) - p))
        return float(miss @ miss) + noise**2

    mistakes = {
        "You leave out the noise in a new target, which adds τ² to the risk.": (
            lambda X, y, p, beta, noise: right(X, y, p, beta, 0)
        ),
        "noise is the standard deviation τ. The risk holds its square.": (
            lambda X, y, p, beta, noise: right(X, y, p, beta, math.sqrt(noise))
        ),
        "You leave out the coordinates beyond p. The fit cannot see them, but they still move a "
        "new target.": lambda X, y, p, beta, noise: right(X, y, p, beta[:p], noise),
        "That is the training error. The risk is the mean squared error on a new example.": (
            lambda X, y, p, *_: np.mean((X[:, :p] @ np.linalg.pinv(X[:, :p]) @ y - y) ** 2)
        ),
    }
    compare(answer, [case(3, 1, 2), case(12, 4, 9)], right, mistakes)
    advice = "With p > n, XᵀX has no inverse and many weights fit exactly. Take the shortest."
    compare(answer, [case(2, 3, 4), case(6, 15, 15)], right, {}, advice=advice)


def check_audit(answer: Answer, rng: Generator) -> None:
    def right(
        error: float,
        draws: float,
        divergence: float,
        n: int,
        delta: float,
        candidates: int,
        priors: int = 512**2,
        inverse: Callable[[float, float], float] = kl_inverse,
        lemma: float = 1,  # a factor on the lemma's share of δ
    ) -> float:
        each = math.log(2 * candidates / delta)
        limit = inverse(error, (each - math.log(lemma)) / draws)
        return inverse(limit, (divergence + math.log(2 * math.sqrt(n) * priors) + each) / n)

    mistakes = {
        "You take the estimated training error as exact. Raise it to the limit that the Monte "
        "Carlo lemma gives, and put that into the theorem.": (
            lambda e, draws, *rest: right(e, math.inf, *rest)
        ),
        "You spend δ twice. The lemma and the theorem get half of it each.": (
            lambda e, draws, kl, n, delta, size: right(e, draws, kl, n, 2 * delta, size)
        ),
        "You do not pay for the candidates. Both halves of δ are shared among them.": (
            lambda e, draws, kl, n, delta, size: right(e, draws, kl, n, delta, 1)
        ),
        "The lemma is used once for each candidate, so its half of δ is shared among them too.": (
            lambda e, draws, kl, n, delta, size: right(e, draws, kl, n, delta, size, lemma=size)
        ),
        "The lemma does not involve the prior, so its share of δ is not split among the priors.": (
            partial(right, lemma=512**-2)
        ),
        "You do not pay for tuning the prior. The theorem's share of δ is split again among the "
        "512² pairs of widths.": partial(right, priors=1),
        "You pay for 512 priors. Each of the two layers has 512 widths, so there are 512².": (
            partial(right, priors=512)
        ),
        "That is Pinsker's square-root bound, which is looser. Invert kl itself.": (
            partial(right, inverse=lambda a, budget: a + math.sqrt(budget / 2))
        ),
    }
    cases = [
        (int(rng.integers(3, 20)) / 100, 10 * n, float(rng.integers(10, 60)), n, delta, candidates)
        for n, delta, candidates in [(300, 0.05, 10), (800, 0.01, 1000)]
    ]
    compare(answer, cases, right, mistakes, tolerance=1e-5)
