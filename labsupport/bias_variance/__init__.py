"""Split the expected square loss of a learning method into bias², variance and noise.

=====================================  ================================================
You have                               Use
=====================================  ================================================
a known truth and any estimator        `decompose`
a known truth, ridge, many penalties   `decompose_ridge`
fixed inputs and ridge                 `labsupport.ridge.ridge_bias_variance` (exact)
one real data set                      `labsupport.diagnostics.bias_variance`
the same, to see the bootstrap's view  `bootstrap_decomposition`
=====================================  ================================================
"""

from labsupport.bias_variance._bootstrap import BootstrapDecomposition, bootstrap_decomposition
from labsupport.bias_variance._simulate import (
    Decomposition,
    DecompositionPath,
    decompose,
    decompose_ridge,
)

__all__ = [
    "BootstrapDecomposition",
    "Decomposition",
    "DecompositionPath",
    "bootstrap_decomposition",
    "decompose",
    "decompose_ridge",
]
