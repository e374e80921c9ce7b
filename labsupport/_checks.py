"""Turn inputs as people bring them into clean arrays, or say exactly what is wrong.

Rows are always matched by position. A DataFrame's index is never looked at.
"""

import math
import numbers
from collections.abc import Collection, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Seed: TypeAlias = int | np.random.Generator | None


def _column_name(values: Any, index: int) -> str:
    columns = getattr(values, "columns", None)
    return f"column {index}" if columns is None else f"column {list(columns)[index]!r}"


def place(name: str, values: Any, index: tuple[int, ...]) -> str:
    """Where one cell is, in words, for an error message."""
    if len(index) == 2:
        return f"{name}, {_column_name(values, index[1])}, row {index[0]}"
    label = getattr(values, "name", None)
    series = f" (column {label!r})" if isinstance(label, str) else ""
    return f"{name}{series}, row {index[0]}" if index else name


def is_missing(cell: Any) -> bool:
    """Whether one cell is None, NaN, or one of pandas' markers for a missing value."""
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return True
    return isinstance(cell, float | np.floating) and math.isnan(cell)


def _is_number(kind: type) -> bool:
    refused = str | bytes | complex | np.ndarray | np.datetime64 | np.timedelta64
    return hasattr(kind, "__float__") and not issubclass(kind, refused)


def _fault(cell: Any) -> str:
    """Why a cell is not a finite number."""
    if is_missing(cell):
        return "found NaN (a missing value)"
    if _is_number(type(cell)):
        return "found an infinite value"
    what = "text" if isinstance(cell, str | bytes) else type(cell).__name__
    return f"found {what} ({cell!r}) where a number is needed; encode it as numbers or leave it out"


def _cells(values: Any, name: str) -> NDArray[Any]:
    """An array in which no cell has changed its meaning. A masked cell becomes NaN."""
    try:
        cells = np.asarray(values)
    except ValueError:
        raise ValueError(f"the rows of {name} have different lengths") from None
    if cells.dtype.kind in "US":  # NumPy turns a number or a NaN beside text into text
        cells = np.array(values, dtype=object)
    if np.ma.is_masked(values):
        cells = np.where(np.ma.getmaskarray(values), np.nan, cells.astype(object))
    return cells


def parts(values: Any, name: str) -> list[NDArray[Any]]:
    """The cells as one array or, for a frame of mixed types, as one array for each column.

    Asked for a single array, pandas would make an object of every number, which is slow, and
    Polars would turn dates into numbers.
    """
    if not hasattr(values, "columns") or len(set(getattr(values, "dtypes", ()))) < 2:
        return [_cells(values, name)]
    columns = (column for _, column in values.items()) if hasattr(values, "items") else values
    found = []
    for column in columns:
        cells = _cells(column, name)
        if cells.dtype.kind in "cmM" or cells.ndim > 1:
            cells = np.fromiter(column, dtype=object)
        found.append(cells[:, None])
    return found


def _numbers(cells: NDArray[Any]) -> Floats:
    """The cells as floats, with NaN for whatever is not a number."""
    if cells.dtype.kind in "biuf":
        return cells.astype(np.float64, copy=False)
    kinds = list(map(type, cells.flat))
    verdicts = {kind: _is_number(kind) for kind in set(kinds)}
    usable = np.fromiter(map(verdicts.get, kinds), dtype=bool).reshape(cells.shape)
    array = np.full(cells.shape, np.nan)
    if usable.any():
        array[usable] = cells[usable]
    return array


def _suspects(cells: NDArray[Any]) -> Iterator[tuple[int, ...]]:
    """In each column, the first infinity, and the first cell of each type that has no value."""
    array = _numbers(cells)
    if cells.ndim == 0:
        if not np.isfinite(array):
            yield ()
        return
    for others in np.argwhere(~np.isfinite(array).all(axis=0)).tolist():
        column: Any = (slice(None), *others)
        empty = np.flatnonzero(np.isnan(array[column]))
        # Backwards, so that the row which stays in the dictionary is the first of its type.
        rows = empty[::-1] if cells.dtype == object else empty[:1]
        firsts = dict(zip(map(type, cells[column][rows]), rows, strict=True))
        for row in [*firsts.values(), *np.flatnonzero(np.isinf(array[column]))[:1]]:
            yield int(row), *others


def faults(values: Any, name: str) -> list[str]:
    """For each column of a table, the first cell with each kind of fault."""
    found = {}
    for j, cells in enumerate(parts(values, name)):
        for index in _suspects(cells):
            found[(index[0], j) if j else index] = _fault(cells[index])
    first: dict[tuple[Any, ...], str] = {}
    for index, fault in sorted(found.items()):
        kind = (*index[1:], fault.partition("(")[0])
        first.setdefault(kind, f"{place(name, values, index)}: {fault}")
    return list(first.values())


def floats(values: ArrayLike, name: str) -> Floats:
    """Finite floats of any shape. Text, missing values and infinities are refused."""
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is a sparse matrix; pass {name}.toarray()")
    found = parts(values, name)
    if found[0].dtype.kind in "cmM":
        raise TypeError(f"{name} must hold real numbers, not {found[0].dtype}")
    array = _numbers(found[0]) if len(found) == 1 else np.vstack([_numbers(c).T for c in found]).T
    if not np.isfinite(array).all():
        listed = faults(values, name)
        raise ValueError(next((f for f in listed if "where a number is needed" in f), listed[0]))
    return array


def labels(y: Any, name: str = "y") -> NDArray[Any]:
    """One label a row, from shape (n,) or (n, 1): all of them text, or none of them."""
    values = y if type(y) is np.ndarray else _cells(y, name)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1 or len(values) == 0:
        raise ValueError(f"{name} must hold one label for each row, not shape {values.shape}")
    if values.dtype == object:
        return _plain_labels(values.tolist(), y, name)
    if values.dtype.kind in "fmM" and (missing := np.isnan(values)).any():
        raise _missing_label(int(missing.argmax()), y, name)
    return values


def _missing_label(row: int, y: Any, name: str) -> ValueError:
    return ValueError(f"{place(name, y, (row,))}: the label is missing (NaN)")


def _plain_labels(cells: list[Any], y: Any, name: str) -> NDArray[Any]:
    """Labels that are stored as objects, which scikit-learn refuses, as text or as numbers."""
    kinds = set(map(type, cells))
    if kinds <= {str, np.str_} or kinds <= {int, bool}:
        return np.array(cells)
    for row, cell in enumerate(cells):
        if is_missing(cell):
            raise _missing_label(row, y, name)
    text = [isinstance(cell, str) for cell in cells]
    if any(text) and not all(text):
        examples = f"{cells[text.index(True)]!r} and {cells[text.index(False)]!r}"
        raise ValueError(f"{name} mixes text with other labels, such as {examples}")
    if all(_is_number(kind) or kind is bytes for kind in kinds):
        return np.array(cells)
    return np.fromiter(cells, dtype=object)


def matrix(values: ArrayLike, name: str = "X") -> Floats:
    """A table of shape (n, p) with n, p ≥ 1. A flat sequence is one feature."""
    array = floats(values, name)
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2:
        raise ValueError(f"{name} must have shape (n, p) or (n,), not {array.shape}")
    if array.size == 0:
        lacking = "feature" if len(array) else "row"
        raise ValueError(  # in the words that scikit-learn's estimator checks look for
            f"{name} is empty: it has 0 {lacking}(s) (shape={array.shape}) while a minimum of 1 is "
            "required."
        )
    return array


def vector(values: ArrayLike, name: str = "y") -> Floats:
    """One number per row, from shape (n,) or (n, 1)."""
    array = matrix(values, name)
    if array.shape[1] != 1:
        raise ValueError(f"{name} must have shape (n,) or (n, 1), not {array.shape}")
    return array[:, 0]


def same_length(**arrays: Any) -> None:
    """Refuse arrays whose numbers of rows differ."""
    lengths = {name: len(array) for name, array in arrays.items()}
    if len(set(lengths.values())) > 1:
        found = " and ".join(f"{name} has {n} rows" for name, n in lengths.items())
        raise ValueError(f"lengths differ: {found}")


def number(
    value: Any, name: str, low: float = -math.inf, high: float = math.inf, *, strict: bool = False
) -> float:
    """A finite number in [low, high], or in (low, high) if ``strict``."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    try:
        result = float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large for a float") from None
    if not math.isfinite(result):
        raise ValueError(f"{name} must be finite, not {'NaN' if math.isnan(result) else result}")
    if not (low < result < high if strict else low <= result <= high):
        if high == math.inf:
            allowed = f"greater than {low:g}" if strict else f"at least {low:g}"
        else:
            allowed = f"in ({low:g}, {high:g})" if strict else f"in [{low:g}, {high:g}]"
        sign = " (it cannot be negative)" if result < 0 <= low else ""
        raise ValueError(f"{name} must be {allowed}, not {value}{sign}")
    return result


def count(value: Any, name: str, low: int = 1) -> int:
    """A whole number, at least ``low``. A float such as 1e6 is accepted."""
    if not number(value, name, low).is_integer():
        raise ValueError(f"{name} must be a whole number, not {value}")
    return int(value)


def confidence(delta: Any) -> float:
    """A failure probability, strictly between 0 and 1."""
    return number(delta, "delta", 0, 1, strict=True)


def choice(value: Any, name: str, options: Collection[str]) -> str:
    """One of a few names."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"unknown {name} {value!r}; choose from {', '.join(map(repr, options))}")
    return value


def generator(rng: Seed) -> np.random.Generator:
    """A random generator, from a seed, a generator or None."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(
            f"rng must be a non-negative integer, a numpy Generator or None, not {rng!r}"
        ) from None
