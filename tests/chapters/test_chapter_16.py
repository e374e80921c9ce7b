"""Chapter 16: each recipe is a program for the prior that it pays for, and the sums are right."""

import contextlib
import io
import math

import numpy as np
import pytest
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier

from labsupport.explorers.chapters import data_dependent_bounds as explorer
from labsupport.networks import certificate
from tests.chapters.support import cell_names, view


@pytest.fixture(scope="module")
def page():
    return cell_names(
        "16", "Z = zscore", "def centred", "def bits", "def report", "LEARNED =", "NEAREST ="
    )


def run(recipe, **data):
    """Run a recipe with nothing but its data, and return the label that it prints."""
    assert recipe.isascii() and "\0" not in recipe  # NUL is the end mark
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(recipe, data)
    return int(printed.getvalue())


def first_half(page):
    """The sample with the counted rows spoiled, so that a recipe that used them would differ."""
    X, y = page["X"].copy(), page["y"].copy()
    X[898:], y[898:] = np.nan, 99
    return {"X": X, "y": y}


@pytest.mark.parametrize("name", ["linear", "network", "learned"])
def test_a_recipe_draws_the_weights_of_its_prior_and_prints_their_label(page, name, monkeypatch):
    prior, rng, drawn = page[f"{name}_prior"], np.random.default_rng(0), []

    def normal(mean, spread, size=None):
        layer = len(drawn)
        drawn.append(rng.normal(mean, spread, size))
        assert drawn[layer].shape == prior.means[layer].shape
        assert np.allclose(mean, prior.means[layer]) and np.all(spread == prior.widths[layer])
        return drawn[layer]

    monkeypatch.setattr(np.random, "normal", normal)
    data, inputs = (first_half(page), page["X"]) if name == "learned" else ({}, page["Z"])
    for row in range(900, 930):
        drawn.clear()
        label, scores = run(page[name.upper()], x=page["X"][row], **data), inputs[row]
        for layer, weights in enumerate(drawn):
            scores = (np.maximum(scores, 0) if layer else scores) @ weights[:-1] + weights[-1]
        assert len(drawn) == len(prior.means) and label == scores.argmax()


def test_the_last_recipe_is_the_nearest_neighbour_and_its_bound_spends_its_share(page):
    data = first_half(page)
    assert [run(page["NEAREST"], x=x, **data) for x in page["X"][898:]] == page["answers"]
    share = stats.binom.cdf(page["mistakes"], 899, page["held_out"].total)
    assert share * 128.0 ** (len(page["NEAREST"]) + 1) == pytest.approx(0.05 / 100)


def test_the_explorer_pays_for_the_pages_linear_recipe_and_for_any_size_and_percentage(page):
    assert (page["LINEAR"], page["SEED"]) == (explorer.RECIPE, explorer.SEED)
    assert 2 ** (explorer.BITS - page["bits"](page["LINEAR"])) >= 1797 * 101
    states = math.prod(len(control.values) for control in explorer.explorer.controls)
    assert states + 9 <= explorer.CANDIDATES == 100  # the page computes nine more
    assert "no better than guessing" in view("data_dependent_bounds", corruption=1.0).sentence


def test_the_networks_certificate_is_the_one_worked_by_hand(page):
    found = page["certificate"]
    parts = [
        found.divergence,
        page["bits"](page["NETWORK"]) * math.log(2),
        math.log(8e3 * 1797**0.5),
    ]
    assert parts == pytest.approx([868, 689, 13], abs=0.5)
    assert certificate.kl_inverse(0.084, 0.874) == pytest.approx(found.total, abs=0.001)
    assert (
        page["held_out"].total < page["baseline"].total < page["learned"].total < found.total < 0.72
    )


def test_the_digits_are_only_roughly_independent_draws(page):
    X, y = page["X"], page["y"]
    assert stats.chisquare(np.bincount(y)).pvalue > 0.9999
    fit, held = np.split(np.random.default_rng(0).permutation(1797), [898])
    shuffled = 1 - KNeighborsClassifier(1).fit(X[fit], y[fit]).score(X[held], y[held])
    assert (round(shuffled, 3), round(page["mistakes"] / 899, 3)) == (0.017, 0.039)
