import numpy as np
import pytest

from labsupport.networks.interpolation import Memorizer, memorize


def test_following_the_broken_line_equals_adding_up_the_units():
    rng = np.random.default_rng(0)
    direction, thresholds, weights = rng.normal(size=(3, 20))
    X = rng.normal(size=(200, 20))
    units = np.maximum((X @ direction)[:, None] - thresholds, 0)
    assert np.allclose(Memorizer(direction, thresholds, weights).predict(X), units @ weights)


def test_zero_and_minus_zero_are_one_input():
    with pytest.raises(ValueError, match="rows 0 and 1"):
        memorize([[0.0, 1], [-0.0, 1]], [0, 1], rng=0)
