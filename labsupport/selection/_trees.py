"""The best pruning of a decision tree for every number of leaves."""

import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from labsupport import _checks
from labsupport._checks import Floats
from labsupport._estimator import is_classifier
from labsupport._svd import EPS

from ._frontier import Frontier


class PrunedTree:
    """A fitted tree in which the nodes ``leaves_`` answer for everything below them."""

    def __init__(self, tree: Any, leaves: list[int]) -> None:
        self._tree, self.leaves_ = tree, np.array(leaves)
        self._answering = np.arange(tree.tree_.node_count)
        left, right = tree.tree_.children_left, tree.tree_.children_right
        pending = list(leaves)
        while pending:
            node = pending.pop()
            if left[node] >= 0:
                self._answering[[left[node], right[node]]] = self._answering[node]
                pending += [left[node], right[node]]

    def __repr__(self) -> str:
        return f"PrunedTree(leaves={len(self.leaves_)})"

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The majority label, or for regression the value, of the leaf that each row reaches."""
        values = self._tree.tree_.value[self._answering[self._tree.apply(X)], 0]
        if is_classifier(self._tree):
            return self._tree.classes_[values.argmax(axis=1)]
        return values[:, 0]


def _combine(left: Floats, right: Floats) -> tuple[Floats, NDArray[np.intp]]:
    """For each k, the least left[i] + right[k − i], and the i that gives it."""
    if len(left) > len(right):  # loop over the shorter one
        best, share = _combine(right, left)
        return best, np.arange(len(best)) - share
    best = np.full(len(left) + len(right) - 1, np.inf)
    share = np.zeros(len(best), dtype=np.intp)
    for i, cost in enumerate(left):
        window = slice(i, i + len(right))
        better = cost + right < best[window]
        best[window][better], share[window][better] = cost + right[better], i
    return best, share


def tree_frontier(tree: Any, *, loss: str = "error") -> Frontier:
    """The least training loss of a pruning with 1, 2, 3, … leaves, up to the whole tree.

    Cost-complexity pruning visits only the corners of the convex hull. Here every size is
    solved, from the leaves up: a node is either made a leaf, or shares its leaves between its
    two children in the best way. With L leaves this takes time of order L².

    Parameters
    ----------
    tree
        A fitted ``DecisionTreeClassifier`` or ``DecisionTreeRegressor`` with one output.
    loss
        ``"error"`` is the fraction misclassified, or for regression the mean squared error.
        ``"impurity"`` is the tree's own criterion, by which scikit-learn prunes: λ is then its
        ``ccp_alpha``. Both are weighted as the fit was.

    Returns
    -------
    Frontier
        Candidate k has k + 1 leaves. Its ``model(k)`` is a `PrunedTree`.

    Raises
    ------
    ValueError
        If the targets were so far from 0, beside their spread, that scikit-learn lost the
        losses to rounding. The tree keeps no data to find them from: refit it to centred targets.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> tree = DecisionTreeClassifier().fit([[0], [1], [2], [3]], [0, 1, 1, 0])
    >>> frontier = tree_frontier(tree)
    >>> frontier.complexity, frontier.loss
    (array([1., 2., 3.]), array([0.5 , 0.25, 0.  ]))
    >>> frontier.model(2).predict([[0], [2]])
    array([0, 1])
    """
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
    from sklearn.utils.validation import check_is_fitted

    if not isinstance(tree, DecisionTreeClassifier | DecisionTreeRegressor):
        raise TypeError(f"tree must be a scikit-learn decision tree, not {type(tree).__name__}")
    check_is_fitted(tree)
    if tree.n_outputs_ != 1:
        raise ValueError(f"tree must have one output, not {tree.n_outputs_}")
    if tree.monotonic_cst is not None:
        raise ValueError("tree has monotonic_cst, so its leaves do not predict their own average")
    tree = copy.deepcopy(tree)  # the models must survive a later refit of the caller's tree
    nodes = tree.tree_
    as_leaf = _mean_loss(tree, loss) * nodes.weighted_n_node_samples

    left, right = nodes.children_left, nodes.children_right
    # best[node][k] is the least loss with k splits. After the node's own, share[node][k − 1]
    # of them go to the left. Children are numbered after their parents.
    best: dict[int, Floats] = {}
    share = {}
    for node in reversed(range(nodes.node_count)):
        below = np.empty(0)
        if left[node] >= 0:
            below, share[node] = _combine(best.pop(left[node]), best.pop(right[node]))
        best[node] = np.concatenate([[as_leaf[node]], below])

    def build(index: int) -> PrunedTree:
        leaves, pending = [], [(0, index)]
        while pending:
            node, splits = pending.pop()
            if splits == 0:
                leaves.append(node)
            else:
                on_left = share[node][splits - 1]
                pending += [(left[node], on_left), (right[node], splits - 1 - on_left)]
        return PrunedTree(tree, leaves)

    sizes = np.arange(1, len(best[0]) + 1)
    return Frontier(sizes, best[0] / nodes.weighted_n_node_samples[0], build)


def _mean_loss(tree: Any, loss: str) -> Floats:
    """The mean loss of each node on its own training points, were it a leaf."""
    if _checks.choice(loss, "loss", ("error", "impurity")) == "error":
        if is_classifier(tree):
            return 1 - tree.tree_.value[:, 0].max(axis=1)
        if tree.criterion not in ("squared_error", "friedman_mse"):
            raise ValueError(
                f"a tree grown with criterion={tree.criterion!r} does not record its squared "
                'error; pass loss="impurity"'
            )
    if not is_classifier(tree):
        _check_rounding(tree)
    return np.maximum(tree.tree_.impurity, 0)  # a variance can round to just below 0


def _check_rounding(tree: Any) -> None:
    """Refuse a regression tree whose impurities may be off by a millionth of the root's.

    scikit-learn finds a variance as mean(y²) − mean(y)², so its error grows with the square of
    the mean. The other criteria subtract sums of the size of y itself.
    """
    nodes = tree.tree_
    mean, root = float(nodes.value[0, 0, 0]), float(nodes.impurity[0])
    size = mean * mean if tree.criterion in ("squared_error", "friedman_mse") else abs(mean)
    rounding = EPS * nodes.n_node_samples[0] ** 0.5 * size
    constant = nodes.node_count == 1 and max(root, rounding) < 1e-9
    if not np.isfinite(nodes.impurity).all():
        raise ValueError("the tree's losses overflowed 64-bit floats; rescale y and fit it again")
    if rounding > 1e-6 * root and not constant:
        raise ValueError(
            f"the tree's targets have an offset of {mean:.3g}, so large beside their spread that "
            "scikit-learn lost its losses to rounding; fit the tree to y - y.mean()"
        )
