from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from labsupport import _checks


@pytest.mark.parametrize(
    "values",
    [
        [1, 0],
        (True, False),
        [[1], [0]],
        [Decimal(1), Decimal(0)],
        np.array([1, 0], dtype=np.uint8),
        pd.Series([1, 0], index=[9, 2], dtype="Int64"),
        pd.Series([1, 0], dtype="category"),
        pd.DataFrame({"a": [True, False]}, dtype="boolean"),
    ],
)
def test_numbers_in_any_container_become_floats_in_their_order(values):
    assert _checks.vector(values).tolist() == [1.0, 0.0]
    assert _checks.matrix(values).shape == (2, 1)
    assert _checks.matrix(values).dtype == np.float64


def frame(column, **options):
    return pd.DataFrame({"fine": [1.0, 2.0], "bad": pd.Series(column, **options)}).set_axis([7, 3])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (frame([1, np.nan]), "X, column 'bad', row 1: found NaN"),
        (frame([1, None], dtype="Int64"), "X, column 'bad', row 1: found NaN"),
        (frame([1, -np.inf]), "X, column 'bad', row 1: found an infinite"),
        (frame(["1", "2"]), "X, column 'bad', row 0: found text"),
        (frame(["a", "b"], dtype="category"), "X, column 'bad', row 0: found text"),
        (frame(pd.to_datetime(["2020", "2021"])), "X, column 'bad', row 0: found Timestamp"),
        (pd.Series([1, None], name="age"), r"X \(column 'age'\), row 1: found NaN"),
        ([[1, 2], [3, "x"]], "X, column 1, row 1: found text"),
        ([[1, None]], "X, column 1, row 0: found NaN"),
        (np.ma.masked_equal([1, 2], 2), "X, row 1: found NaN"),
        (pd.Series([np.ones(2), np.ones(2)]), "X, row 0: found ndarray"),
        ([[1, 2], [3]], "different lengths"),
        ([1j], "real numbers"),
        ([], "empty"),
        (np.ones((2, 2, 2)), "must have shape"),
        (sparse.eye(2), "sparse"),
    ],
)
def test_a_bad_table_is_refused_with_the_place_and_the_cause(values, message):
    with pytest.raises((ValueError, TypeError), match=message):
        _checks.matrix(values)


def test_checking_leaves_the_input_as_it_was():
    values = np.array([1, None], dtype=object)
    with pytest.raises(ValueError, match="NaN"):
        _checks.vector(values)
    assert values[1] is None


def test_each_kind_of_fault_is_listed_once_per_column():
    found = _checks.faults([[1, "a", np.nan], [2, "b", np.nan], [3, None, 0]], "X")
    places = [fault.partition(":")[0] for fault in found]
    assert places == ["X, column 1, row 0", "X, column 2, row 0", "X, column 1, row 2"]


def test_numpy_scalars_and_whole_floats_are_accepted():
    assert _checks.count(1e6, "n") == 1_000_000
    assert _checks.count(np.int32(0), "degree", 0) == 0
    assert _checks.number(np.array(0.5), "lam", 0) == _checks.confidence(np.float32(0.5)) == 0.5


def test_a_generator_is_used_and_not_copied():
    rng = np.random.default_rng(0)
    assert _checks.generator(rng) is rng
    assert _checks.generator(0).random() == rng.random()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: _checks.number(-1, "lam", 0), "lam must be at least 0.*negative"),
        (lambda: _checks.number(np.nan, "lam"), "lam must be finite, not NaN"),
        (lambda: _checks.number("1", "lam"), "lam must be a number"),
        (lambda: _checks.count(True, "n"), "n must be a number"),
        (lambda: _checks.count(2.5, "n"), "n must be a whole number"),
        (lambda: _checks.confidence(1), r"delta must be in \(0, 1\)"),
        (lambda: _checks.choice("c", "form", ["a", "b"]), "unknown form 'c'; choose from 'a', 'b'"),
        (lambda: _checks.generator(-1), "rng must be"),
        (lambda: _checks.vector([[1, 2]]), r"y must have shape \(n,\) or \(n, 1\)"),
        (lambda: _checks.same_length(X=[1, 2], y=[1]), "X has 2 rows and y has 1"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def pandas_frame(column, dtype):
    return pd.DataFrame({"fine": np.ones(len(column)), "c": pd.Series(column, dtype=dtype)})


def polars_frame(column, dtype):
    return pl.DataFrame({"fine": np.ones(len(column)), "c": pl.Series(column, dtype=dtype)})


NUMBERS = [
    (pandas_frame, [3, 0], "Int64"),
    (pandas_frame, [0.5, 2.0], "Float64"),
    (pandas_frame, [True, False], "boolean"),
    (pandas_frame, [3, 0], "category"),
    (pandas_frame, [3, 0], object),
    (polars_frame, [3, 0], pl.Int64),
    (polars_frame, [0.5, 2.0], pl.Float32),
    (polars_frame, [True, False], pl.Boolean),
]
TEXT = [
    (pandas_frame, ["7", "b"], "string"),
    (pandas_frame, ["7", "b"], "str"),
    (pandas_frame, ["7", "b"], "category"),
    (polars_frame, ["7", "b"], pl.String),
    (polars_frame, ["7", "b"], pl.Categorical),
]


@pytest.mark.parametrize(("make", "column", "dtype"), NUMBERS)
def test_every_kind_of_numeric_column_reads_as_a_plain_array_does(make, column, dtype):
    assert np.array_equal(_checks.matrix(make(column, dtype)), np.c_[[1, 1], column])
    holed = make([*column, None, None], dtype)
    assert _checks.faults(holed, "X") == ["X, column 'c', row 2: found NaN (a missing value)"]
    for values in (holed, holed[["c"]], holed["c"]):
        with pytest.raises(ValueError, match=r"column 'c'\)?, row 2: found NaN"):
            _checks.matrix(values)


@pytest.mark.parametrize(("make", "column", "dtype"), TEXT)
def test_every_kind_of_text_column_is_refused_even_if_it_looks_like_numbers(make, column, dtype):
    table = make([None, *column], dtype)
    plain = _checks.faults([[1, cell] for cell in [None, *column]], "X")
    assert _checks.faults(table, "X") == [f.replace("column 1", "column 'c'") for f in plain]
    with pytest.raises(ValueError, match=r"column 'c', row 1: found text \('7'\)"):
        _checks.matrix(table)


@pytest.mark.parametrize("dtype", [pl.Date, pl.Datetime("ns")])
def test_a_polars_date_is_not_taken_for_a_number(dtype):
    with pytest.raises(ValueError, match="column 'c', row 0: found date"):
        _checks.matrix(polars_frame([date(2020, 1, 1)], dtype))


def test_faults_are_those_that_a_walk_through_every_cell_meets_first():
    rng = np.random.default_rng(0)
    pool = [1, 2.5, True, None, np.nan, pd.NA, np.inf, -np.inf, "a", "b"]
    kinds = [None] * 3 + ["NaN"] * 3 + ["an infinite"] * 2 + ["text"] * 2
    for _ in range(50):
        picks, first = rng.integers(len(pool), size=(6, 3)), {}
        for (row, column), pick in np.ndenumerate(picks):
            if kind := kinds[pick]:
                first.setdefault((column, kind), f"X, column {column}, row {row}: found {kind}")
        cells = np.array(pool, dtype=object)[picks]
        for table in (cells, pd.DataFrame(cells).infer_objects()):
            found = _checks.faults(table, "X")
            assert all(f.startswith(s) for f, s in zip(found, first.values(), strict=True))


@pytest.mark.parametrize(("make", "column", "dtype"), NUMBERS + TEXT)
def test_labels_from_any_column_are_a_plain_array_and_none_may_be_missing(make, column, dtype):
    table = make(column, dtype)
    for given in (table["c"], table[["c"]], column, np.array(column, dtype=object)):
        found = _checks.labels(given, "y")
        assert (found.tolist(), found.dtype.kind) == (column, np.array(column).dtype.kind)
    with pytest.raises(ValueError, match=r"y \(column 'c'\), row 2: the label is missing"):
        _checks.labels(make([*column, None], dtype)["c"], "y")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (["a", np.nan], "y, row 1: the label is missing"),
        (np.ma.masked_equal([1, 2], 2), "y, row 1: the label is missing"),
        (np.array(["2020", "NaT"], dtype="datetime64[Y]"), "y, row 1: the label is missing"),
        (["a", 1], "y mixes text with other labels, such as 'a' and 1"),
        (np.ones((2, 2)), r"one label for each row, not shape \(2, 2\)"),
        ([], "one label for each row"),
        (None, "one label for each row"),
    ],
)
def test_bad_labels_are_refused_with_the_cause(given, message):
    with pytest.raises(ValueError, match=message):
        _checks.labels(given, "y")


def test_an_integer_that_no_float_holds_is_refused_by_name():
    with pytest.raises(ValueError, match="n is too large for a float"):
        _checks.count(10**400, "n")
