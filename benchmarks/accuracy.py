"""How near ``diagnostics`` comes to known truths: ``python -m benchmarks.accuracy [TABLE ...]``.

The tables are ``variance`` and ``coverage``. docs/diagnostics.md holds their figures.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.stats import norm
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from labsupport import diagnostics
from labsupport._checks import Floats
from labsupport._refit import seeded_copy

Generator = np.random.Generator
Trial = Callable[[Generator], bool]


def sample(n: int, columns: int, rng: Generator) -> tuple[Floats, Floats]:
    X = rng.random((n, columns))
    return X, 2 * np.sin(6 * X[:, 0]) + 2 * X[:, 1] + rng.standard_normal(n)


def true_variance(model: Any, n: int, columns: int, rng: Generator, fits: int = 200) -> float:
    """From fresh samples, which only a known truth can supply."""
    inputs = sample(500, columns, rng)[0]
    answers = [
        seeded_copy(model, int(rng.integers(2**30))).fit(*sample(n, columns, rng)).predict(inputs)
        for _ in range(fits)
    ]
    return float(np.var(answers, axis=0, ddof=1).mean())


def resampled(model: Any, X: Floats, y: Floats, size: int, replace: bool, rng: Generator) -> float:
    """The variance among 50 overlapping resamples, at the rows that each left out."""
    answers = np.empty((50, len(y)))
    for row in answers:
        seen = rng.choice(len(y), size, replace=replace)
        row[:] = seeded_copy(model, int(rng.integers(2**30))).fit(X[seen], y[seen]).predict(X)
        row[seen] = np.nan
    return float(np.nanvar(answers, axis=0, ddof=1).mean())


def variance_table(n: int = 400, samples: int = 10) -> Iterator[str]:
    search = GridSearchCV(KNeighborsRegressor(), {"n_neighbors": [1, 15]}, cv=3)
    models = {
        "Least squares, 5 columns": (LinearRegression(), 5),
        "Least squares, 120 columns": (LinearRegression(), 120),
        "1 nearest neighbour": (KNeighborsRegressor(1), 5),
        "5 nearest neighbours": (KNeighborsRegressor(5), 5),
        "Neighbours chosen by a search": (search, 5),
        "Tree, fully grown": (DecisionTreeRegressor(), 5),
        "Forest of 20 trees": (RandomForestRegressor(20), 5),
    }
    yield "| Method | Bootstrap | Overlapping | Disjoint | Its range | Its estimate | Truth |"
    yield "|---|---|---|---|---|---|---|"
    for name, (model, columns) in models.items():
        rng = np.random.default_rng(0)
        data = [sample(n, columns, rng) for _ in range(samples)]
        ours = [diagnostics.bias_variance(model, X, y, rng=rng) for X, y in data]
        size = ours[0].n_fitted or 0
        truth, whole = (true_variance(model, m, columns, rng) for m in (size, n))
        bootstrap = np.mean([resampled(model, X, y, n, True, rng) for X, y in data]) / whole
        overlap = np.mean([resampled(model, X, y, size, False, rng) for X, y in data]) / truth
        ratios = np.array([split.variance for split in ours]) / truth
        yield (
            f"| {name} | {bootstrap:.2f} | {overlap:.2f} | {ratios.mean():.2f} | "
            f"{ratios.min():.2f} to {ratios.max():.2f} | "
            f"{ratios.mean() * truth:.3f} | {truth:.3f} |"
        )


class Column(RegressorMixin, BaseEstimator):
    """A fixed predictor whose answers are one column of the table."""

    def __init__(self, column: int) -> None:
        self.column = column

    def fit(self, X: Floats, y: Floats) -> "Column":
        return self

    def predict(self, X: Floats) -> Floats:
        return X[:, self.column]


class Sign(ClassifierMixin, BaseEstimator):
    """A fixed classifier whose score is one column of the table."""

    classes_ = np.array([0, 1])

    def __init__(self, column: int) -> None:
        self.column = column

    def fit(self, X: Floats, y: Floats) -> "Sign":
        return self

    def decision_function(self, X: Floats) -> Floats:
        return X[:, self.column]

    def predict_proba(self, X: Floats) -> Floats:
        return norm.cdf(np.outer(X[:, self.column], [-1, 1]))

    def predict(self, X: Floats) -> Any:
        return 1 * (X[:, self.column] > 0)


SHIFTS, SCALES = np.array([1.0, 0.6]), np.array([1.0, 1.3])


def noise(units: int, grouped: bool, rng: Generator) -> tuple[Floats, Any, Any]:
    """Three standard normals a row. Groups have 1 to 9 rows, which share 80% of their variance."""
    unit = np.repeat(np.arange(units), rng.integers(1, 10, units) if grouped else 1)
    shared, own = rng.standard_normal((units, 3))[unit], rng.standard_normal((len(unit), 3))
    return 0.8**0.5 * shared + 0.2**0.5 * own, unit, unit if grouped else None


def classified(units: int, grouped: bool, rng: Generator) -> tuple[Floats, Any, Any]:
    """Scores that are normal about ±SHIFTS, for a label that a whole group shares."""
    z, unit, groups = noise(units, grouped, rng)
    y = 1 * (rng.random(units) < 0.3)[unit]
    return np.outer(2 * y - 1, SHIFTS) + z[:, :2], y, groups


def regressed(units: int, grouped: bool, rng: Generator) -> tuple[Floats, Any, Any]:
    """Predictions whose errors are normal, with standard deviations SCALES."""
    z, _, groups = noise(units, grouped, rng)
    return z[:, 2:] + z[:, :2] * SCALES, z[:, 2], groups


def trials(units: int, grouped: bool) -> dict[str, Trial]:
    """For each claim, a function that draws a test set and says whether the claim is true."""
    error, missed = norm.cdf(-SHIFTS), 2 * norm.cdf(-1.5 / SCALES)
    levels = norm.ppf((np.arange(100_000) + 0.5) / 100_000)
    brier = np.mean(norm.cdf(-SHIFTS[:, None] + levels) ** 2, axis=1)

    def certificate(rng: Generator) -> Any:
        X, y, groups = classified(units, grouped, rng)
        return diagnostics.certify(Sign(0), X, y, groups=groups)

    def of_misses(rng: Generator) -> bool:
        X, y, groups = regressed(units, grouped, rng)
        bound = diagnostics.certify(Column(0), X, y, groups=groups, tolerance=1.5).bound
        return bool(missed[0] <= bound.total)

    def no_false_win(rng: Generator) -> bool:
        X, y, groups = classified(units, grouped, rng)
        X += np.outer(2 * y - 1, norm.isf(0.3) - SHIFTS)  # as good as a constant, and no better
        baseline = diagnostics.certify(Sign(0), X, y, groups=groups).baseline
        return not (baseline and baseline.beyond_luck)

    def interval(model: Any, risks: Floats, rng: Generator, **options: Any) -> bool:
        X, y, groups = (classified if model is Sign else regressed)(units, grouped, rng)
        result = diagnostics.compare(model(0), model(1), X, y, groups=groups, **options)
        return bool(result.low <= risks[0] - risks[1] <= result.high)

    return {
        "Certificate: error rate": lambda rng: error[0] <= certificate(rng).bound.total,
        "Certificate: misses": of_misses,
        "Certificate: all classes": lambda rng: all(
            error[0] <= result.limit for result in certificate(rng).by_class.values()
        ),
        "Certificate: no false win over a constant": no_false_win,
        "Comparison: error rate": partial(interval, Sign, error),
        "Comparison: misses": partial(interval, Column, missed, tolerance=1.5),
        "Comparison: Brier score": partial(interval, Sign, brier, scoring="neg_brier_score"),
        "Approximate: squared error": partial(interval, Column, SCALES**2),
        "Approximate: absolute error": partial(
            interval, Column, SCALES * (2 / np.pi) ** 0.5, scoring="neg_mean_absolute_error"
        ),
        "Approximate: AUC": partial(interval, Sign, norm.sf(SHIFTS * 2**0.5), scoring="roc_auc"),
    }


def coverage_table() -> Iterator[str]:
    designs = [trials(units, grouped) for grouped in (False, True) for units in (40, 300)]
    yield "| Claim | 40 rows | 300 rows | 40 groups | 300 groups | Test sets |"
    yield "|---|---|---|---|---|---|"
    for name in designs[0]:
        repeats, rng = 300 if "AUC" in name else 2000, np.random.default_rng(0)
        rates = [np.mean([design[name](rng) for _ in range(repeats)]) for design in designs]
        yield f"| {name} | {' | '.join(f'{rate:.1%}' for rate in rates)} | {repeats:,} |"


if __name__ == "__main__":
    tables = {"variance": variance_table, "coverage": coverage_table}
    for table in sys.argv[1:] or tables:
        for line in tables[table]():
            print(line, flush=True)
        print()
