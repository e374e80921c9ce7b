"""Checks for the exercises of chapters 9 to 13."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
from numpy.random import Generator

from labsupport._checks import Floats
from labsupport.coursework._exercises.compare import Answer, compare


def check_growing_fit(answer: Answer, rng: Generator) -> None:
    def case(n: int) -> tuple[Floats, Floats, Floats]:
        x = (rng.permutation(n) + 0.5) / n
        y = 9 * np.cos(np.pi * x) + rng.normal(size=n)  # beyond ±ln n at both ends
        return x[:, None].round(3), y.round(2), np.array([[0.02], [0.4], [0.45], [0.6], [0.98]])

    def fitted(X: Floats, y: Floats, X_new: Floats, more: int = 0) -> Floats:
        degree = max(j for j in range(len(y)) if j**3 <= len(y)) + more
        return np.polynomial.Polynomial.fit(X[:, 0], y, degree)(X_new[:, 0])

    def right(X: Floats, y: Floats, X_new: Floats, more: int = 0) -> Floats:
        return np.clip(fitted(X, y, X_new, more), -math.log(len(y)), math.log(len(y)))

    mistakes = {
        "Your predictions are not clipped to [−ln n, ln n].": fitted,
        "Your degree is one too low. A polynomial of degree j has j + 1 coefficients.": (
            partial(right, more=-1)
        ),
        "Your degree is one too high. Round the cube root down.": partial(right, more=1),
        "You clip with the number of new inputs. Here n counts the training points.": (
            lambda X, y, new: fitted(X, y, new).clip(-math.log(len(new)), math.log(len(new)))
        ),
    }
    cases = [case(int(rng.integers(low, high))) for low, high in [(17, 24), (45, 64), (95, 125)]]
    compare(answer, cases, right, mistakes, tolerance=1e-6)
    rounding = (
        "At n = 64 your degree is 3, since 64 ** (1 / 3) comes out as 3.9999999999999996. "
        "growing_degree allows for that."
    )
    compare(answer, [case(64)], right, {rounding: partial(right, more=-1)}, tolerance=1e-6)


def check_switch_size(answer: Answer, rng: Generator) -> None:
    sizes = np.arange(1, 100_000)
    rate = np.sqrt(8 * np.log(np.e * sizes) / sizes)

    def right(least: Floats, degree: int, rivals: slice = slice(None), per_degree: int = 2) -> int:
        """The degree wins when it gains more over each lower one than it pays."""
        root = np.sqrt(per_degree * np.arange(degree + 1) + 1)
        gain_per_price = (least[:degree] - least[degree]) / (root[-1] - root[:-1])
        return int(sizes[np.argmax(rate < gain_per_price[rivals].min())])

    def case(degree: int, early_gain: float) -> tuple[Floats, int]:
        gains = [*[early_gain] * (degree - 1), rng.integers(80, 100) / 1000, 0]
        return (0.5 - np.cumsum([0, *gains])).round(3), degree

    mistakes = {
        "You compare the degree only with the one below it. It must beat every other degree, and "
        "its closest rival may be further down.": partial(right, rivals=slice(-1, None)),
        "Your penalty takes j + 1 for the VC dimension. Degree j has 2j + 1.": (
            partial(right, per_degree=1)
        ),
        "That is the last size at which another degree wins, or a position in your list of "
        "sizes. The answer is one more.": lambda least, degree: right(least, degree) - 1,
    }
    cases = [case(1, 0), case(2, 0.15), case(2, 0.01), case(3, 0.02)]
    advice = "Find the first n at which least[j] + r(j, n) is smallest at j = degree."
    compare(answer, cases, right, mistakes, tolerance=0, advice=advice)


def check_change_points(answer: Answer, rng: Generator) -> None:
    def crossings(complexity: Floats, loss: Floats) -> dict[tuple[int, int], float]:
        pairs = combinations(range(len(loss)), 2)
        return {(i, j): (loss[i] - loss[j]) / (complexity[j] - complexity[i]) for i, j in pairs}

    def right(complexity: Floats, loss: Floats) -> Floats:
        """Where two models tie, and no third is better."""
        ties = crossings(complexity, loss).items()
        totals = [(i, lam, loss + lam * complexity) for (i, _), lam in ties]
        return np.sort([lam for i, lam, total in totals if total[i] < total.min() + 1e-12])

    def case(size: int) -> tuple[Floats, Floats]:
        while True:  # until a model lies off the hull, and no three lie on one line
            complexity = np.cumsum(rng.integers(1, 4, size)).astype(float)
            loss = np.sort(rng.choice(500, size, replace=False))[::-1] / 1000
            ties = np.sort(list(crossings(complexity, loss).values()))
            if 2 <= len(right(complexity, loss)) < size - 1 and np.diff(ties).min() > 1e-5:
                return complexity, loss

    def neighbours(complexity: Floats, loss: Floats) -> Floats:
        return -np.diff(loss) / np.diff(complexity)

    mistakes = {
        "You take the slope between every two neighbours. A model above the convex hull is never "
        "chosen, so the choice jumps over it.": [
            neighbours,
            lambda *c: neighbours(*c)[::-1],
            lambda *c: np.sort(neighbours(*c)),
        ],
        "Right values, but return them in increasing order.": lambda *c: right(*c)[::-1],
        "Leave out λ = 0: the choice starts there, but does not change.": (
            lambda *c: np.append(0, right(*c))
        ),
        "Your ratios are upside down. λ is loss for each unit of complexity.": (
            lambda *c: np.sort(1 / right(*c))
        ),
    }
    compare(answer, [case(4), case(6), case(9)], right, mistakes)


@dataclass(frozen=True)
class _Loss:
    """A loss, the way to type it, and its transform in closed form."""

    text: str
    phi: Callable[[Floats], Floats]
    transform: Callable[[float], float]

    def __call__(self, m: Floats) -> Floats:
        return self.phi(np.asarray(m))

    def __repr__(self) -> str:
        return f"lambda m: {self.text}"


def check_psi_tilde(answer: Answer, rng: Generator) -> None:
    losses = [
        _Loss("(1 - m)**2", lambda m: (1 - m) ** 2, lambda t: t**2),
        _Loss("np.exp(-m)", lambda m: np.exp(-m), lambda t: 1 - math.sqrt(1 - t**2)),
        _Loss("np.maximum(0, 1 - m)", lambda m: np.maximum(0, 1 - m), lambda t: t),
        _Loss("np.clip(1 - m, 0, 1)", lambda m: np.clip(1 - m, 0, 1), lambda t: t),
    ]

    def right(phi: _Loss, theta: float) -> float:
        return phi.transform(theta)

    def least_risk(phi: _Loss, theta: float) -> float:
        a = np.linspace(-3, 3, 601)
        return np.min((1 + theta) * phi(a) + (1 - theta) * phi(-a)) / 2

    mistakes = {
        "You use θ as the probability η. They are related by η = (1 + θ)/2.": (
            lambda phi, theta: right(phi, 2 * theta - 1)
        ),
        "You always get 0, so your H⁻ includes the best score. For η above ½, the scores of the "
        "wrong sign are those with a ≤ 0.": lambda phi, theta: 0,
        "Subtract H from H⁻, not H⁻ from H.": lambda phi, theta: -right(phi, theta),
        "You take H⁻ to be the risk of the score 0. That holds for a calibrated convex loss, but "
        "in general you must search all the scores of the wrong sign.": (
            lambda phi, theta: 1 - least_risk(phi, theta)
        ),
    }
    cases = [(phi, int(rng.integers(60, 86)) / 100) for phi in losses]
    advice = "If you search a grid of scores, make sure that it is fine and holds 0."
    compare(answer, cases, right, mistakes, tolerance=0.02, advice=advice)


def check_ball_suprema(answer: Answer, rng: Generator) -> None:
    def right(X: Floats, signs: Floats) -> Floats:
        """The correlation that the best direction achieves."""
        directions = [total / math.hypot(*total) for total in signs @ X]
        return np.array([np.mean(s * (X @ w)) for s, w in zip(signs, directions, strict=True)])

    mistakes = {
        "Those are sums. Divide by n, the number of points.": lambda X, s: len(X) * right(X, s),
        "A square root is missing: σᵀKσ is the squared length of the sum of the σᵢxᵢ.": (
            lambda X, s: len(X) * right(X, s) ** 2
        ),
        "Divide by n, not by √n. The rate 1/√n appears only when the signs cancel.": (
            lambda X, s: math.sqrt(len(X)) * right(X, s)
        ),
        "That is the bound √(trace K)/n. The supremum itself depends on the signs.": (
            lambda X, s: np.full(len(s), np.linalg.norm(X) / len(X))
        ),
        "That is the mean. Return one supremum for each row of signs.": (
            lambda X, s: right(X, s).mean()
        ),
    }
    cases = [
        (rng.normal(size=(n, p)).round(3), rng.choice([-1, 1], (draws, n)))
        for n, p, draws in [(3, 2, 2), (10, 4, 6), (6, 15, 8)]
    ]
    compare(answer, cases, right, mistakes)
