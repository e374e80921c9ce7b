"""Ridge and the lasso in both of their forms: with a penalty, and under a constraint.

With MSE = (1/n)·‖y − b − Xw‖² and the intercept b free:

=========  ===============  ===========  ================================
``kind``   Penalized        Constrained  In scikit-learn
=========  ===============  ===========  ================================
"ridge"    MSE + λ‖w‖₂²     ‖w‖₂ ≤ c     ``Ridge(alpha=n * lam)``
"lasso"    MSE + λ‖w‖₁      ‖w‖₁ ≤ c     ``Lasso(alpha=lam / 2)``
=========  ===============  ===========  ================================
"""

from labsupport.penalties._forms import Solution, constrained, penalized

__all__ = ["Solution", "constrained", "penalized"]
