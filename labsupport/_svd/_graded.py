"""An SVD whose accuracy does not depend on the units of the columns."""

import numpy as np
from numpy.typing import NDArray

from labsupport._checks import Floats
from labsupport._svd._range import lengths


def graded_svd(
    X: Floats, rounding: Floats, most: int, least_root: float
) -> tuple[Floats, Floats, Floats]:
    """The SVD of a table whose columns differ greatly in scale, or in accuracy.

    The triangular factor from `_independent_part` has its large rows and columns first. In
    that order a Householder QR of its transpose, which removes the redundant directions, and
    Jacobi's method, which factors the rest, make errors in each column that are small beside
    that column (Powell and Reid, 1969; Drmač and Veselić, 2008). The result is then checked.
    """
    from scipy.linalg import lapack  # here, because a browser takes seconds to load it

    Q, R, order = _independent_part(X, rounding, most)
    if len(R) == 0:
        return Q, np.empty(0), R
    Z, triangle = np.linalg.qr(R[:, order].T)
    # joba=0 allows any scaling of the columns; jobr=0 keeps tiny singular values.
    s, U, V, work, _, failed = lapack.dgejsv(triangle.T, joba=0, jobr=0, jobp=0)
    s, V = s * (work[0] / work[1]), (Z @ V)[np.argsort(order)]
    allowed = 1e-8 * np.hypot(s, least_root) + 100 * rounding @ np.abs(V)
    if failed or not np.all(lengths(R @ V - U * s) <= allowed) or not (s[-1] or least_root):
        sizes = np.abs(X).max(axis=0)
        raise ValueError(
            f"the columns of X range in size from {sizes[sizes > 0].min():.0e} to "
            f"{sizes.max():.0e}, too widely for 64-bit floats; rescale them"
        )
    return Q @ U[:, s > 0], s[s > 0], V.T[s > 0]


def _independent_part(
    X: Floats, rounding: Floats, most: int
) -> tuple[Floats, Floats, NDArray[np.intp]]:
    """X = QR up to ``rounding``, with one row of R for each independent column, and their order.

    This is Gram-Schmidt, taking the longest remainder first. A remainder no longer than its
    rounding error, its own and what it inherits from the columns subtracted from it, is set to
    0 at once. Otherwise the error of a repeated timestamp would pass for a real, small column.
    """
    sizes = lengths(X)
    sizes[sizes == 0] = 1
    outer, rest = np.linalg.qr(X / sizes)  # the same lengths and angles, in at most p rows
    own = np.minimum(rounding, 2 * sizes) / sizes
    Q, R = np.zeros((most, len(rest))), np.zeros((most, len(sizes)))
    mix = np.zeros_like(R)  # how much of each chosen column has been taken from each column
    order: list[int] = []
    for k in range(most):
        left = np.linalg.norm(rest, axis=0)
        spent = left <= own + own[order] @ np.abs(mix[:k])
        if spent.all():
            break
        rest[:, spent] = 0
        j = int(np.where(spent, -1, left * sizes).argmax())
        direction = rest[:, j] - (Q @ rest[:, j]) @ Q  # a second pass keeps Q orthogonal
        Q[k] = direction / np.linalg.norm(direction)
        R[k] = Q[k] @ rest
        rest -= np.outer(Q[k], R[k])
        rest[:, j] = 0
        mix[k] = R[k] / R[k, j]
        mix[:k] -= np.outer(mix[:k, j], mix[k])
        order.append(j)
    rank, others = len(order), np.setdiff1d(np.arange(len(sizes)), order)
    return outer @ Q[:rank].T, R[:rank] * sizes, np.array([*order, *others], dtype=np.intp)
