import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from labsupport.bounds import srm_penalty
from labsupport.complexity import empirical_rademacher
from labsupport.hypotheses import Intervals, Stumps, Trigonometric
from labsupport.problems import NoisyArcs
from labsupport.selection import (
    Frontier,
    aic,
    bic,
    growing_degree,
    holdout,
    ridge_frontier,
    split_excess_risk,
    srm,
    srm_frontier,
    tree_frontier,
)

ARCS = NoisyArcs()
CLASSES = [Trigonometric(j) for j in range(8)]
X, Y = ARCS.sample(60, rng=0)


def regression(n=40, p=4, seed=0):
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(n, p))
    return features, features[:, 0] - features[:, 1] + rng.normal(size=n)


def test_the_growing_degree_is_the_integer_root():
    for n, root in itertools.product([*range(1, 1100), 10**6 - 1, 10**6], [1, 2, 3, 5]):
        j = growing_degree(n, 1 / root)
        assert j**root <= n < (j + 1) ** root


def test_the_split_of_excess_risk_matches_a_fine_grid():
    grid = (np.arange(100_000) + 0.5) / 100_000
    for degree, approximation in enumerate([0.36, 0.2, 0.08, 0, 0]):
        model = Trigonometric(degree).fit(X, Y)
        split = split_excess_risk(model, ARCS)
        assert split.approximation == pytest.approx(approximation)
        excess = 0.8 * np.mean(model.predict(grid) != ARCS.truth(grid))
        assert split.total == pytest.approx(excess, abs=1e-4)


def test_a_class_growing_like_root_n_beats_a_fixed_one_and_one_growing_like_n():
    sample = ARCS.sample(20_000, rng=1)
    fixed, slow, fast = (
        split_excess_risk(Trigonometric(growing_degree(20_000, a)).fit(*sample), ARCS)
        for a in (0, 0.5, 1)
    )
    assert fixed.approximation == pytest.approx(0.2) and slow.total < 0.02
    assert fast.total == pytest.approx(2 * 0.1 * 0.9 - 0.1, abs=0.01)  # nearest neighbour's


@pytest.mark.parametrize("multiplier", [0, 0.02, 0.1, 1])
def test_srm_is_the_least_penalized_error_over_all_labelings(multiplier):
    labelings = np.array(list(itertools.product([-1, 1], repeat=11)))
    degree = (labelings != np.roll(labelings, 1, axis=1)).sum(axis=1) // 2
    charge = multiplier * np.sqrt(8 * (2 * degree + 1) * np.log(np.e * 11) / 11)
    for seed in range(10):
        x, y = ARCS.sample(11, seed)
        objective = (labelings != y[x[:, 0].argsort()]).mean(axis=1) + charge
        found = srm(CLASSES, x, y, multiplier=multiplier)
        assert found.score[found.index] == pytest.approx(objective.min())
        assert np.mean(found.model.predict(x) != y) == found.loss[found.index]


def test_srm_finds_degree_3_only_past_the_predicted_size():
    chosen = [srm(CLASSES, *ARCS.sample(n, rng=2)).index for n in (500, 5000)]
    assert chosen == [0, 3]


def test_one_pass_over_all_degrees_gives_what_separate_fits_give():
    class Separate(Trigonometric):
        pass

    degrees = [5, 0, 2, 500]
    for options in ({}, {"penalty": "rademacher", "rng": 0, "draws": 10}):
        fast = srm(map(Trigonometric, degrees), X, Y, **options)
        slow = srm(map(Separate, degrees), X, Y, **options)
        assert fast.score == pytest.approx(slow.score)
        assert fast.model.cuts_ == pytest.approx(slow.model.cuts_)


def test_srm_takes_other_classes_and_labels_and_leaves_them_unfitted():
    table = pd.DataFrame({"a": X[:, 0], "b": X[::-1, 0]})
    stump = Stumps()
    found = srm([stump], table, np.where(Y > 0, "yes", "no"))
    assert found.penalty[0] == srm_penalty(stump.vc_dimension(2), 60)
    assert set(found.model.predict(table)) <= {"yes", "no"} and not hasattr(stump, "errors_")


def test_the_rademacher_penalty_is_the_enumerated_complexity():
    classes = [Intervals(k) for k in (1, 2, 3)]
    found = srm(classes, X[:10], Y[:10], penalty="rademacher", draws=4000, rng=0)
    exact = [empirical_rademacher(model, X[:10]).value for model in classes]
    assert found.penalty == pytest.approx(exact, abs=5 / np.sqrt(10 * 4000))


def test_with_delta_each_class_pays_for_its_own_share_of_confidence():
    bare = srm(CLASSES, X, Y, penalty="rademacher", rng=0)
    safe = srm(CLASSES, X, Y, penalty="rademacher", rng=0, delta=0.05)
    share = 0.05 / (np.arange(1, 9) * np.arange(2, 10))
    extra = 3 * np.sqrt(np.log(2 / (0.9 * share)) / 120) + np.sqrt(2 * np.log(10 / share) / 6000)
    assert safe.penalty - bare.penalty == pytest.approx(extra)


def test_holdout_is_a_grid_search_with_one_split():
    split = [(np.arange(30), np.arange(30, 60))]
    for data, model, name, values, scoring, offset in [
        ((X, Y), Trigonometric, "degree", range(12), "accuracy", 1),
        (regression(60), Ridge, "alpha", [0.1, 3, 100], "neg_mean_squared_error", 0),
    ]:
        search = GridSearchCV(model(), {name: values}, cv=split, scoring=scoring).fit(*data)
        found = holdout(map(model, values), *(a[:30] for a in data), *(a[30:] for a in data))
        assert found.score == pytest.approx(offset - search.cv_results_["mean_test_score"])
        assert found.index == search.best_index_


@pytest.mark.parametrize(("rule", "price"), [(aic, 2), (bic, np.log(40))])
def test_information_criteria_follow_from_the_gaussian_density(rule, price):
    features, y = regression()
    found = rule([features[:, :p] for p in range(5)], y)
    for p in range(5):
        design = np.c_[np.ones(40), features[:, :p]]
        fit = LinearRegression().fit(design, y).predict(design)
        deviation = np.sqrt(np.mean((y - fit) ** 2))
        k = p + 2
        expected = k * price - 2 * stats.norm.logpdf(y, fit, deviation).sum()
        assert found.score[p] == pytest.approx(expected)
        if p == found.index:
            assert found.model.predict(features[:, :p]) == pytest.approx(fit)


def test_units_and_redundant_columns_do_not_change_aic():
    features, y = regression()
    padded = np.c_[features, features[:, 0] + features[:, 1], np.full(40, 0.1)]
    scores = aic([features, features * [1e-12, 1, 1e12, 1], padded], y).score
    assert scores == pytest.approx(scores[0])


def test_aic_accepts_a_useless_feature_as_often_as_the_f_distribution_says():
    samples = (regression(20, 3, seed) for seed in range(500))
    wrong = sum(aic([A[:, :2], A], y).index for A, y in samples)
    chance = stats.f.sf(16 * np.expm1(2 / 20), 1, 16)  # that 20 ln(1 + F / 16) exceeds 2
    assert stats.binomtest(wrong, 500, chance).pvalue > 1e-3


def test_the_ranges_of_lambda_agree_with_trying_every_lambda():
    rng = np.random.default_rng(0)
    lams = np.arange(0, 8 * 120 + 1) / 120  # holds every slope, and a point between any two
    for _ in range(40):
        size, loss = rng.integers(6, size=8), rng.integers(8, size=8)  # many ties
        frontier = Frontier(size / 7, loss / 7)
        whole = [np.lexsort((size, 120 * loss + k * size))[0] for k in range(len(lams))]
        assert [frontier.penalized(lam) for lam in lams] == whole
        assert set(np.flatnonzero(frontier.reachable)) == set(whole)
        low, high = frontier.lam_ranges[whole].T
        assert ((low <= lams + 1e-9) & (lams + 1e-9 < high)).all()
        assert all(frontier.constrained(size[k] / 7) == k for k in set(whole))


def test_the_ridge_frontier_is_convex_with_slope_minus_lambda():
    features, y = regression()
    lams = np.logspace(-2, 2, 9)
    frontier = ridge_frontier(features, y, lams)
    assert [frontier.penalized(lam) for lam in lams] == list(range(9))
    for k, lam in enumerate(lams):
        ridge = Ridge(alpha=40 * lam).fit(features, y)
        assert frontier.complexity[k] == pytest.approx(ridge.coef_ @ ridge.coef_)
        assert frontier.loss[k] == pytest.approx(np.mean((ridge.predict(features) - y) ** 2))
        assert frontier.model(k).predict(features) == pytest.approx(ridge.predict(features))


def test_srm_is_one_slope_on_its_frontier():
    for n in (100, 1500, 4000):
        sample = ARCS.sample(n, rng=3)
        index = srm_frontier(CLASSES, *sample).penalized(srm_penalty(1, n))
        assert index == srm(CLASSES, *sample).index


def prunings(tree, features, y, node=0):
    """(leaves, errors) of every pruning, counted from the data."""
    here = y[tree.decision_path(features)[:, node].toarray()[:, 0] > 0]
    found = {(1, len(here) - np.bincount(here).max())}
    children = tree.tree_.children_left[node], tree.tree_.children_right[node]
    if children[0] >= 0:
        pairs = itertools.product(*(prunings(tree, features, y, child) for child in children))
        found |= {(a[0] + b[0], a[1] + b[1]) for a, b in pairs}
    return found


@pytest.mark.parametrize("seed", range(4))
def test_the_tree_frontier_is_the_best_of_all_prunings(seed):
    features, _ = regression(seed=seed)
    y = np.random.default_rng(seed).integers(3, size=40)
    tree = DecisionTreeClassifier(max_leaf_nodes=[None, 12][seed % 2], random_state=0)
    frontier = tree_frontier(tree.fit(features, y))
    every = prunings(tree, features, y)
    tree.fit(features, y[::-1])  # must not disturb the frontier's models
    for k, loss in enumerate(frontier.loss):
        assert 40 * loss == pytest.approx(min(e for leaves, e in every if leaves == k + 1))
        model = frontier.model(k)
        assert len(model.leaves_) == k + 1
        assert np.mean(model.predict(features) != y) == pytest.approx(loss)


@pytest.mark.parametrize("grow", [DecisionTreeRegressor, DecisionTreeClassifier])
def test_the_corners_of_the_tree_frontier_are_scikit_learns_pruning_path(grow):
    features, y = regression(80)
    y = y > 0 if grow is DecisionTreeClassifier else y
    weights = np.random.default_rng(0).uniform(1, 2, 80)
    tree = grow(min_samples_leaf=2, random_state=0).fit(features, y, weights)
    frontier = tree_frontier(tree, loss="impurity")
    path = tree.cost_complexity_pruning_path(features, y, weights)
    assert frontier.lam_ranges[frontier.reachable, 0][::-1] == pytest.approx(path.ccp_alphas)
    for lam in (0.005, 0.02, 0.1):
        pruned = tree.set_params(ccp_alpha=lam).fit(features, y, weights)
        ours = frontier.model(frontier.penalized(lam))
        assert ours.predict(features) == pytest.approx(pruned.predict(features))


MEDIAN_TREE = DecisionTreeRegressor(criterion="absolute_error").fit(X, Y)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: growing_degree(10, 2), ValueError, "alpha"),
        (lambda: split_excess_risk(Intervals(1), ARCS), TypeError, "Trigonometric"),
        (lambda: split_excess_risk(Trigonometric(1), ARCS), TypeError, "fit it first"),
        (lambda: srm([], X, Y), ValueError, "classes is empty"),
        (lambda: srm(Trigonometric(3), X, Y), TypeError, "classes must be a list"),
        (lambda: srm([Ridge()], X, Y), TypeError, r"classes\[0\]"),
        (lambda: srm(CLASSES, X, np.arange(60) % 3), ValueError, "3 different labels"),
        (lambda: srm(CLASSES, np.c_[X, X], Y), ValueError, "1 feature"),
        (lambda: srm(CLASSES, X * np.nan, Y), ValueError, "NaN"),
        (lambda: srm(CLASSES, X, Y, penalty="aic"), ValueError, "unknown penalty"),
        (lambda: srm(CLASSES, X, Y, penalty="rademacher", delta=1), ValueError, "delta"),
        (lambda: srm(CLASSES, X, Y, delta=0.1), ValueError, "delta is for"),
        (lambda: holdout([Ridge(), Stumps()], X, Y, X, Y), TypeError, "all classifiers"),
        (lambda: holdout([Ridge], X, Y, X, Y), TypeError, r"models\[0\]"),
        (lambda: holdout(CLASSES, X, Y, X, Y[1:]), ValueError, "y_valid has 59 rows"),
        (lambda: holdout(CLASSES, X, Y, X[:0], Y[:0]), ValueError, "y_valid is empty"),
        (lambda: holdout(CLASSES, X, Y, X, Y * np.nan), ValueError, "y_valid.*NaN"),
        (lambda: holdout(CLASSES, X, Y, X, (Y + 1) // 2), ValueError, "3 labels"),
        (lambda: aic(X, Y), TypeError, "list of tables"),
        (lambda: aic([X, np.eye(60)], Y), ValueError, r"designs\[1\] fits y exactly"),
        (lambda: bic([X[1:]], Y), ValueError, "59 rows"),
        (lambda: Frontier([1, 2], [1]), ValueError, "lengths differ"),
        (lambda: Frontier([1], [1]).penalized(-1), ValueError, "lam"),
        (lambda: Frontier([1], [1]).constrained(0.5), ValueError, "least complexity is 1"),
        (lambda: Frontier([1], [1]).model(0), ValueError, "numbers only"),
        (lambda: tree_frontier(Ridge()), TypeError, "decision tree"),
        (lambda: tree_frontier(DecisionTreeClassifier()), ValueError, "not fitted"),
        (lambda: tree_frontier(MEDIAN_TREE), ValueError, "impurity"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
