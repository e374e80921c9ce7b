"""An estimate or a bound can stand where a number is shown or ordered."""

import operator

import numpy as np
import pytest

from labsupport.results import Bound, Estimate

ESTIMATE = Estimate(0.375, 0.01, "monte-carlo", 200)
BOUND = Bound("hold-out", {"error": 0.25, "confidence": 0.125}, 0.05)


@pytest.mark.parametrize("result", [ESTIMATE, BOUND])
def test_a_result_is_formatted_and_rounded_as_its_number(result):
    assert f"{result:.1f} {result:6.1%}" == "0.4  37.5%"
    assert f"{result}" == repr(result)
    assert (round(result, 1), repr(round(result))) == (0.4, "0")


@pytest.mark.parametrize("result", [ESTIMATE, BOUND])
@pytest.mark.parametrize("compare", [operator.lt, operator.le, operator.gt, operator.ge])
def test_a_result_is_ordered_as_its_number_from_either_side(result, compare):
    for value in (0, 0.375, 1):
        for other in (value, np.float64(value), Estimate(value), Bound("b", {"t": value}, 0.1)):
            assert compare(result, other) == compare(0.375, value)
            assert compare(other, result) == compare(value, 0.375)
    with pytest.raises(TypeError):
        compare(result, "1")


def test_equality_still_compares_every_field():
    assert len({ESTIMATE, Estimate(0.375, 0.01, "monte-carlo", 200), Estimate(0.375), 0.375}) == 3
    assert Bound("other", BOUND.terms, 0.05) != BOUND
