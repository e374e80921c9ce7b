"""The lasso by an active-set method, which ends at the exact minimum (Osborne et al., 2000).

Once it is known which weights are not 0, and their signs, ‖w‖₁ is linear and one QR
factorization gives the minimum. The method moves towards that minimum, and drops a column whose
weight reaches 0 on the way. On arriving, it adds a column that pulls on the residual harder than
the penalty holds it back. Each move lowers the objective, so no set of columns comes twice.

A weight and a pull each have a part from least squares and a part proportional to λ. The two are
computed apart, and the first is set to 0 if it is mere rounding. So the penalty decides between
equally good fits however small it is, as it must when a timestamp stands beside dummies.
"""

from typing import Any

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import nnls

from labsupport._checks import Floats
from labsupport._svd import HUGE, WEIGHTS_OUT_OF_RANGE, Design, lengths


class Lasso:
    """Fits to centred targets. Each starts from the last, so nearby penalties are cheap."""

    def __init__(self, design: Design, y: Floats) -> None:
        sizes = lengths(design.X)
        self._p, self._varying = len(sizes), np.flatnonzero(sizes > design.offset_rounding)
        self._sizes, self._unit = sizes[self._varying], float(lengths(y)) or 1.0
        # Every column gets length 1, and y is the last. R keeps their lengths and angles.
        columns = np.column_stack([design.X[:, self._varying] / self._sizes, y / self._unit])
        self._table = np.asarray(np.linalg.qr(columns, mode="r"))
        self._n, self._slack = design.n, design.slack
        self._stored = np.append(design.offset_rounding[self._varying] / self._sizes, 0)
        self._weights = np.zeros(len(self._sizes))
        steepest = 2 / design.n * float(np.abs(y / self._unit @ design.X).max())
        self.top = steepest * self._unit  # from this penalty up, w = 0
        if steepest and not 1 / HUGE < self.top < HUGE:
            raise ValueError("products of X and y are beyond the range of floats; rescale them")

    def coef(self, lam: float) -> Floats:
        """The weights. At λ = 0, those of the least-squares fit with the least ‖w‖₁."""
        coef = np.zeros(self._p)
        if lam < self.top and len(self._sizes):
            # Any price far below rounding picks the same columns as the limit λ → 0 does.
            price = max(lam / self._unit * self._n / 2, 1e-60 * self._sizes.min())
            with np.errstate(over="ignore"):
                costs = np.minimum(price / self._sizes, 2)  # no pull exceeds 1
                coef[self._varying] = self._minimize(costs) * self._unit / self._sizes
            if np.abs(coef).max() > HUGE or self._unit * HUGE < self._sizes.max():
                raise ValueError(WEIGHTS_OUT_OF_RANGE)
        return coef

    def _guess(self, costs: Floats) -> Floats:
        """A starting point, which on an ordinary table is already the minimum.

        The residual is the point nearest to y at which no column pulls harder than its cost, and
        the weights are the multipliers of those constraints. Lawson and Hanson's least-distance
        programming finds them with one non-negative least-squares fit.
        """
        X, y, p = self._table[:, :-1], self._table[:, -1], len(costs)
        normals = np.hstack([X, -X])
        violations = y @ normals - np.tile(costs, 2)
        try:
            u = nnls(np.vstack([normals, violations]), np.append(0 * y, 1), maxiter=10 * p)[0]
        except (RuntimeError, np.linalg.LinAlgError):
            return np.zeros(p)
        w = u[:p] - u[p:]
        used, doubt = X[:, w != 0], 1e-6 + 10 * self._stored[:-1][w != 0].sum()
        if not w.any() or np.linalg.matrix_rank(used, tol=doubt) < used.shape[1]:
            return np.zeros(p)  # the method needs independent columns
        return w / max(1 - violations @ u, 0.5)

    def _minimize(self, costs: Floats) -> Floats:
        """Minimize ½‖y − Xw‖² + Σ costsⱼ·|wⱼ| on the scaled table."""
        if not self._weights.any():
            self._weights = self._guess(costs)
        w, signs = self._weights, np.sign(self._weights)
        tried: dict[bytes, list[int]] = {}  # for each pattern of signs, the columns added to it
        for _ in range(100 + 50 * len(w)):
            active = np.flatnonzero(signs)
            # Each column, and y, is table[:, active] @ mix + outside.
            Q, R = np.linalg.qr(self._table[:, active])
            inside, inverse = Q.T @ self._table, np.linalg.inv(R)
            outside = self._table - Q @ inside
            mix = solve_triangular(R, inside, check_finite=False) if len(R) else inside
            distance, fit = np.linalg.norm(outside, axis=0), mix[:, -1].copy()
            noise = self._slack * (1 + np.abs(mix).sum(axis=0))
            stored = noise + self._stored + self._stored[active] @ np.abs(mix)
            redundant = np.append(distance[:-1] <= stored[:-1], False)
            noise[redundant] = stored[redundant]
            mix[np.abs(mix) <= np.outer(np.linalg.norm(inverse, axis=1), noise)] = 0

            charges = (costs * signs)[active]
            shrinkage = inverse @ (charges @ inverse)
            target = mix[:, -1] - shrinkage
            if (leaving := target * signs[active] <= 0).any():
                _move(w, signs, active, target - w[active], leaving)
                continue
            w[active] = target

            pull = outside[:, -1] @ outside[:, :-1]
            pull[np.abs(pull) <= 2 * (distance[:-1] * noise[-1] + distance[-1] * noise[:-1])] = 0
            pull += charges @ mix[:, :-1]
            excess = np.where(signs == 0, np.abs(pull) - costs * (1 + 1e-10), 0)
            # Only rounding can bring a pattern back. If that is slight, the move gained nothing.
            earlier = tried.setdefault(signs.tobytes(), [])
            if earlier and noise[-1] > 1e-6:
                break
            excess[earlier] = 0
            earlier.append(j := int(excess.argmax()))
            if excess[j] <= 0:
                found = np.zeros(len(w))
                found[active] = fit - shrinkage
                return found
            signs[j] = np.sign(pull[j])
            if redundant[j]:  # it gives the same fit at less cost, so it replaces a column
                direction = -signs[j] * mix[:, j]
                leaving = direction * signs[active] < 0
                w[j] = signs[j] * _move(w, signs, active, direction, leaving)
        raise ValueError(
            "the columns of X are so nearly dependent that rounding keeps the lasso from "
            "settling; raise the penalty, or leave some of them out"
        )


def _move(w: Floats, signs: Floats, active: Any, direction: Floats, leaving: Any) -> float:
    """Step along ``direction`` until the first ``leaving`` weight is 0, and drop its column."""
    steps = np.abs(w[active][leaving]) / np.maximum(np.abs(direction[leaving]), 1e-308)
    w[active] += steps.min() * direction
    w[w * signs < 0] = 0  # by rounding, another weight can pass 0 at the same step
    first = active[leaving][steps.argmin()]
    w[first] = signs[first] = 0
    return float(steps.min())
