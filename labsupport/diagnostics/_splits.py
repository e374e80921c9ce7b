"""Ways to divide the rows that keep each group whole, each class in sight and time in order."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import check_cv

from labsupport import _checks
from labsupport.diagnostics._report import classes_named, count_of
from labsupport.diagnostics._rows import Rows
from labsupport.diagnostics._task import Task

Split = tuple[Rows, Rows]  # the rows that a fit sees, and those that score it


def class_sizes(task: Task) -> Rows:
    """How many units hold each class."""
    return np.bincount(np.unique([task.targets, task.units], axis=1)[0])


def rare_classes(task: Task) -> Rows:
    """The classes so scarce that chance could leave a fit with next to none of them."""
    if not task.classifies:
        return np.arange(0)
    sizes = class_sizes(task)
    return np.flatnonzero(sizes < np.clip(task.count / (2 * len(sizes)), 10, 50))


def _strata(task: Task) -> Rows:
    """The scarcest class in each unit."""
    strata = np.zeros(task.count, dtype=np.intp)
    if task.classifies:
        for place in np.argsort(-class_sizes(task), kind="stable"):
            strata[task.units[task.targets == place]] = place
    return strata


def _deal(units: Rows, strata: Rows, piles: int, rng: np.random.Generator) -> list[Rows]:
    """Deal shuffled units like cards, one stratum after another, so each pile gets its share."""
    order = rng.permutation(units)
    order = order[np.argsort(strata[order], kind="stable")]
    return [order[pile::piles] for pile in range(piles)]


def _with_every_class(task: Task, seen: Rows, held: Rows, rng: np.random.Generator) -> Split:
    """Add a unit to ``seen`` for each class that it lacks: from ``held`` only if need be."""
    while task.classifies:
        lacking = ~np.isin(task.targets, task.targets[task.rows_of(seen)])
        if not lacking.any():
            break
        donors = np.unique(task.units[lacking])
        spare = np.setdiff1d(donors, held)
        seen = np.append(seen, rng.choice(spare if len(spare) else donors))
    return seen, np.setdiff1d(held, seen)


def folds(task: Task, cv: Any, rng: np.random.Generator) -> tuple[list[Split], list[str]]:
    """The splits that ``cv`` asks for, and any warnings about them."""
    if isinstance(cv, str):
        raise TypeError(f"cv must be a number of folds or a scikit-learn splitter, not {cv!r}")
    if hasattr(cv, "split") or isinstance(cv, Iterable):
        splits = _given(task, cv)
        forward = all(seen.max() < held.min() for seen, held in splits)
        return splits, [] if forward else task.doubts("the folds flatter the model")
    count = _checks.count(cv, "cv", 2)
    if count > task.count:
        raise ValueError(f"cv must be at most the number of {task.unit}s, {task.count}, not {cv}")
    notes = task.doubts("the folds flatter the model")
    if task.moments is not None:
        return _forward(task, task.moments, count), notes
    units, splits = np.arange(task.count), []
    for pile in _deal(units, _strata(task), count, rng):
        seen, held = _with_every_class(task, np.setdiff1d(units, pile), pile, rng)
        if len(held):
            splits.append((task.rows_of(seen), task.rows_of(held)))
    if not splits:
        raise ValueError(f"no class is in more than one {task.unit}, so nothing can be held out")
    if task.classifies and len(alone := np.flatnonzero(class_sizes(task) == 1)):
        notes.append(
            f"{name_classes(task, alone)} in one {task.unit} only, which every fit was given "
            "and none was scored on."
        )
    return splits, notes


def unscored_classes(task: Task, splits: list[Split]) -> list[str]:
    """A warning, if some fold's held-out rows lack a class."""
    if not task.classifies:
        return []
    counts = [np.bincount(task.targets[held], minlength=len(task.classes)) for _, held in splits]
    if not len(absent := np.flatnonzero(np.min(counts, axis=0) == 0)):
        return []
    return [f"{name_classes(task, absent)} missing from some folds, which can distort a score."]


def name_classes(task: Task, places: Rows) -> str:
    """The subject of a sentence about some classes, with its verb."""
    return f"{classes_named(task.classes[places].tolist())} {'is' if len(places) == 1 else 'are'}"


def _given(task: Task, cv: Any) -> list[Split]:
    """The caller's own splits, which must respect the groups and the times."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored")
            made = list(check_cv(cv).split(task.X, task.y, task.groups))
    except ValueError as error:
        if task.groups is None and "'groups'" in str(error):
            raise ValueError(f"{cv} needs each row's group: pass groups= as well") from None
        raise
    rows = np.arange(task.n)
    splits = [(rows[seen], rows[held]) for seen, held in made]
    if not splits:
        raise ValueError("cv gave no folds; a generator of splits can be used only once")
    for seen, held in splits:
        if task.groups is not None and np.isin(task.units[held], task.units[seen]).any():
            raise ValueError(
                "cv puts rows of one group on both sides of a split: pass a number of folds, "
                "or a splitter such as GroupKFold"
            )
        if task.moments is not None and task.moments[seen].max() >= task.moments[held].min():
            raise ValueError("cv lets a fit see the future: with times, pass a number of folds")
    return splits


def after(moments: Rows, units: Rows, start: int, stop: int) -> Split:
    """The rows before a moment, and those from then until ``stop`` whose group is new."""
    before = moments < start
    held = ~before & (moments < stop) & ~np.isin(units, units[before])
    return np.flatnonzero(before), np.flatnonzero(held)


NO_NEW_GROUP = (
    "no group begins late enough to be held out. To predict the future of known groups, pass "
    "times alone; to predict new groups in the same period, pass groups alone"
)


def _forward(task: Task, moments: Rows, count: int) -> list[Split]:
    """Cut the later half of the times into blocks, and predict each from all that came before."""
    total = int(moments.max()) + 1
    if total <= count:
        raise ValueError(f"{count_of(total, 'distinct time')} cannot make {count} forward folds")
    width = max(total // (2 * count), 1)
    starts = range(total - count * width, total, width)
    splits = [after(moments, task.units, start, start + width) for start in starts]
    if not (splits := [(seen, held) for seen, held in splits if len(held)]):
        raise ValueError(NO_NEW_GROUP)
    return splits


def halves(
    task: Task, rng: np.random.Generator, *, share_rare: bool
) -> Iterator[tuple[Rows, Rows, Rows]]:
    """Ten-fold cross-validation over and over, with each training set cut into two halves.

    Only rare classes are dealt evenly. Doing so for all would hide the part of the variance that
    comes from the classes' proportions. With ``share_rare``, both halves get all their units.
    """
    units, strata = np.arange(task.count), _strata(task)
    strata[~np.isin(strata, rare_classes(task))] = -1
    while True:
        made = 0
        for pile in _deal(units, strata, min(10, task.count), rng):
            first, second = _deal(np.setdiff1d(units, pile), strata, 2, rng)
            if share_rare:
                rare = np.setdiff1d(units[strata >= 0], pile)
                first, second = np.union1d(first, rare), np.union1d(second, rare)
            first, held = _with_every_class(task, first, pile, rng)
            second, held = _with_every_class(task, second, held, rng)
            if len(held):
                made += 1
                yield task.rows_of(first), task.rows_of(second), task.rows_of(held)
        if not made:
            raise ValueError(f"{count_of(task.count, task.unit)} are too few for these classes")


def growing(task: Task, seen: Rows, sizes: Iterable[int], rng: np.random.Generator) -> list[Rows]:
    """Nested parts of ``seen`` with these numbers of units: the latest, if there are times."""
    units = np.unique(task.units[seen])
    if task.moments is not None:
        latest = np.zeros(task.count, dtype=np.intp)
        np.maximum.at(latest, task.units[seen], task.moments[seen])
        order = units[np.argsort(-latest[units], kind="stable")]
    else:
        order = rng.permutation(units)
        order = order[np.argsort(_progress(_strata(task)[order]), kind="stable")]
    return [np.intersect1d(seen, task.rows_of(order[:size])) for size in sizes]


def _progress(strata: Rows) -> NDArray[np.float64]:
    """How far through its stratum each unit comes. In that order, every beginning is stratified."""
    progress = np.empty(len(strata))
    for stratum in np.unique(strata):
        members = strata == stratum
        progress[members] = np.arange(members.sum()) / members.sum()
    return progress
