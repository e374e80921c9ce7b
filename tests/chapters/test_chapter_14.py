"""Chapter 14: a network that generalizes can also memorize, and what that rules out."""

import numpy as np
import pytest
from scipy.special import log_softmax

from labsupport.deep import compare_with_paper, paper_table, recorded_runs
from labsupport.networks import digits
from tests.chapters.support import cell_names


@pytest.fixture(scope="module")
def page():
    return cell_names("14", "def forward", "tiny = [", "def gradient", "def train")


def test_backpropagation_by_hand_agrees_with_finite_differences(page):
    W, *rest = page["tiny"]

    def loss(W):
        return -log_softmax(page["forward"]([W, *rest], page["x"])[1][0])[1]

    nudges = 1e-6 * np.eye(4).reshape(4, 2, 2)
    slopes = np.reshape([(loss(W + h) - loss(W - h)) / 2e-6 for h in nudges], (2, 2))
    assert loss(W) == pytest.approx(1.41, abs=0.005)
    np.testing.assert_allclose(slopes, [[0.29, 0], [0.58, 0]], atol=0.005)
    np.testing.assert_allclose(page["gradient"](page["tiny"], page["x"], [1])[0], slopes, atol=1e-8)


def test_on_another_sample_both_labelings_are_fitted_and_memorizing_moves_further(page):
    errors, distances = [], []
    for corruption in (0, 1):
        X, y, X_test, y_test = digits(corruption=corruption, seed=1)
        start, *_, end = page["train"](X, y)
        assert page["error_rate"](end, X, y) == 0
        errors.append(page["error_rate"](end, X_test, y_test))
        distances.append(sum(np.sum((a - b) ** 2) for a, b in zip(start, end, strict=True)) ** 0.5)
    assert sum(w.size for w in end) == 19_210
    assert errors[0] < 0.05 and 0.85 < errors[1] < 0.95
    assert 2.5 < distances[1] / distances[0] < 3.5


def test_one_draw_of_signs_overstates_the_complexity_no_more_often_than_mcdiarmid_allows():
    n, rng = 12, np.random.default_rng(0)
    every_draw = 2 * (np.arange(2**n)[:, None] >> np.arange(n) & 1) - 1
    for size in (1, 5, 200):
        best = (every_draw @ rng.choice([-1, 1], (n, size))).max(axis=1) / n
        for delta in (0.05, 0.3):
            assert np.mean(best - np.sqrt(2 * np.log(1 / delta) / n) > best.mean()) <= delta


def test_the_drawn_alexnet_has_as_many_parameters_as_the_papers():
    counts = cell_names("14", "counts = [")["counts"]
    assert counts[:2] == [64 * 76, 64 * 1601]
    assert {row.parameters for row in paper_table() if row.model == "alexnet"} == {sum(counts)}


def test_unregularized_runs_at_full_size_come_within_about_a_point_of_the_paper():
    rows = compare_with_paper(recorded_runs()).rows
    rows = [row for row in rows if row[1] in ("neither", "random labels")]
    gaps = [abs(float(row[4].replace("−", "-"))) for row in rows if row[4]]
    assert len(gaps) == 6 and max(gaps) < 1.1
    assert min(r.train_accuracy for r in paper_table() if r.condition == "random labels") == 0.9934
