"""The factorization behind every ridge and least-squares fit in the package.

If the centred table is U diag(s) Vᵀ, the ridge weights are V diag(s / (s² + nλ)) Uᵀy. Only
the diagonal depends on λ, so one SVD serves the whole grid. The code works with s and √(nλ),
never with their squares, which would overflow for inputs of size 1e200.
"""

from labsupport._svd._design import Design, centre, intercepts, many_paths, predictions
from labsupport._svd._range import (
    EPS,
    HUGE,
    WEIGHTS_OUT_OF_RANGE,
    lengths,
    penalties,
    squarable,
    summable,
    table,
)

__all__ = [
    "EPS",
    "HUGE",
    "WEIGHTS_OUT_OF_RANGE",
    "Design",
    "centre",
    "intercepts",
    "lengths",
    "many_paths",
    "penalties",
    "predictions",
    "squarable",
    "summable",
    "table",
]
