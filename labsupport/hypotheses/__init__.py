"""Hypothesis classes whose empirical risk minimizer and Rademacher supremum are exact.

Each class is a scikit-learn classifier. Its ``fit`` finds a member with the fewest training
errors, and its ``supremum`` finds the best correlation of any member with given weights.

>>> x, y = [0.1, 0.3, 0.5, 0.7, 0.9], [-1, 1, -1, 1, -1]
>>> [model.fit(x, y).errors_ for model in (Thresholds(), Intervals(1), Intervals(2))]
[2, 1, 0]
"""

from ._base import HypothesisClass
from ._halfplanes import HalfPlanes
from ._line import Intervals, Stumps, Thresholds
from ._rectangles import Rectangles
from ._trigonometric import Coefficients, Trigonometric, TrigonometricPath, trigonometric_errors

__all__ = [
    "Coefficients",
    "HalfPlanes",
    "HypothesisClass",
    "Intervals",
    "Rectangles",
    "Stumps",
    "Thresholds",
    "Trigonometric",
    "TrigonometricPath",
    "trigonometric_errors",
]
