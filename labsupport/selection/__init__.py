"""Choosing how complex a model should be.

The size of the class can follow the size of the sample (`growing_degree`). Or the data can
decide, through a penalty (`srm`, `aic`, `bic`) or a second sample (`holdout`). A `Frontier`
shows what every strength of a penalty would choose.
"""

from ._classes import ExcessRisk, growing_degree, holdout, split_excess_risk, srm, srm_frontier
from ._frontier import Frontier, ridge_frontier
from ._likelihood import LinearModel, aic, bic
from ._result import Selection
from ._trees import PrunedTree, tree_frontier

__all__ = [
    "ExcessRisk",
    "Frontier",
    "LinearModel",
    "PrunedTree",
    "Selection",
    "aic",
    "bic",
    "growing_degree",
    "holdout",
    "ridge_frontier",
    "split_excess_risk",
    "srm",
    "srm_frontier",
    "tree_frontier",
]
