"""Fit copies of an estimator to parts of the rows, and say why if a fit fails."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, NoReturn

import numpy as np
from sklearn.utils.parallel import Parallel, delayed

from labsupport._refit import complaint, name_the_cause, seeded_copy, seeds
from labsupport.diagnostics._report import count_of
from labsupport.diagnostics._rows import Rows
from labsupport.diagnostics._task import Task

Measure = Callable[[Any, Task], Any]
_ABOUT_CELLS = re.compile("NaN|NAType|infinit|convert|unknown categor|float|promoted")


class Fit(NamedTuple):
    """The rows to fit, the sets of rows to measure, and whose targets all of them are given."""

    seen: Rows
    measured: tuple[Rows, ...]
    sources: Rows | None = None


class TooScarce(ValueError):
    """A fit had too few rows of some class."""


class _Failed(Exception):
    """Carries an estimator's error, and the fit that met it, back from a worker."""


def run(
    estimator: Any,
    task: Task,
    fits: Iterable[Fit],
    measure: Measure,
    rng: np.random.Generator,
    n_jobs: int | None,
) -> list[list[Any]]:
    """``measure(model, rows)`` for each set of rows of each fit. ``rng`` is left as it was."""
    if len(task.classes) < 2:
        raise ValueError(f"y is {task.label(0)!r} in every row: there is nothing to learn")
    jobs = zip(seeds(rng), fits, strict=False)
    try:
        return list(
            Parallel(n_jobs=n_jobs)(
                delayed(_attempt)(estimator, seed, task, fit, measure) for seed, fit in jobs
            )
        )
    except _Failed as failed:
        error, fit = failed.args
    _explain(error, estimator, task, fit, measure)


def _one(estimator: Any, seed: int, task: Task, fit: Fit, measure: Measure) -> list[Any]:
    if fit.sources is not None:
        task = task.take(np.arange(task.n), fit.sources)
    model, seen = seeded_copy(estimator, seed), task.take(fit.seen)
    if task.unit == "group":
        _pass_groups(model, seen)
    model.fit(seen.X, seen.y)
    return [measure(model, task.take(rows)) for rows in fit.measured]


def _pass_groups(model: Any, seen: Task) -> None:
    """Give its folds to a search that splits by group, unless a sampler changes its rows first."""
    steps = [step for _, step in getattr(model, "steps", [("", model)])]
    splitter = getattr(steps[-1], "cv", None)
    if "Group" in type(splitter).__name__ and not any(hasattr(s, "fit_resample") for s in steps):
        steps[-1].set_params(cv=list(steps[-1].cv.split(seen.X, seen.y, seen.units)))


def _attempt(estimator: Any, seed: int, task: Task, fit: Fit, measure: Measure) -> list[Any]:
    try:
        return _one(estimator, seed, task, fit, measure)
    except Exception as error:
        raise _Failed(error, fit) from None


@contextmanager
def naming_columns(task: Task) -> Iterator[None]:
    """If the estimator complains about the cells of X, say which columns may be at fault."""
    try:
        yield
    except (ValueError, TypeError) as error:
        if _ABOUT_CELLS.search(str(error)):
            name_the_cause(error, **{task.X_name: task.X})
        raise


def _explain(error: Exception, estimator: Any, task: Task, fit: Fit, measure: Measure) -> NoReturn:
    """Find by experiment whether the whole table is at fault, a scarce class, or the sample."""
    everything = np.arange(task.n)
    with naming_columns(task):  # any row that this error names is a row of the caller's table
        _one(estimator, 0, task, Fit(everything, (everything,)), measure)
    if "unknown categor" in str(error):
        name_the_cause(error)
    if task.classifies and fit.sources is None:
        have = np.bincount(task.targets[fit.seen], minlength=len(task.classes))
        if needed := _rows_needed(estimator, task, fit, measure, have):
            scarce = int(have.argmin())
            raise TooScarce(
                f"class {task.label(scarce)!r} has "
                f"{count_of(np.sum(task.targets == scarce), 'row')}, of which one fit was given "
                f"{have[scarce]}, and the estimator needs {needed} in every fit "
                f"({complaint(error)}). Find more of them, merge the class with another, or "
                "choose settings that need fewer"
            ) from error
    given = "shuffled targets" if fit.sources is not None else f"{len(fit.seen):,} of them"
    raise ValueError(
        f"the estimator works on all {task.n:,} rows, but failed with {given}: {complaint(error)}"
    ) from error


def _rows_needed(estimator: Any, task: Task, fit: Fit, measure: Measure, have: Rows) -> int | None:
    """The least number of rows of each class with which the fit succeeds, if it is up to 20."""
    spare = np.setdiff1d(np.arange(task.n), fit.seen)
    for needed in range(have.min() + 1, 21):
        short = enumerate(np.maximum(needed - have, 0))
        extra = [spare[task.targets[spare] == place][:lack] for place, lack in short]
        with suppress(Exception):
            _one(estimator, 0, task, fit._replace(seen=np.concatenate([fit.seen, *extra])), measure)
            return needed
    return None
