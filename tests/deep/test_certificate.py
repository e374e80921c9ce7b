import math

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.special import rel_entr, xlogy
from sklearn.datasets import load_digits

from labsupport.networks._posterior import objective
from labsupport.networks.certificate import GaussianNetwork, certify, fit_posterior, kl_inverse


def kl(a, r):
    return rel_entr(a, r) + rel_entr(1 - a, 1 - r)


@pytest.fixture(scope="module")
def digits():
    X, y = load_digits(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(X))
    X = (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, keepdims=True)
    return X[order], y[order], GaussianNetwork.random([64, 100, 10], rng=2)


def test_a_prior_learned_on_other_digits_leaves_far_less_divergence_to_pay(digits):
    X, y, start = digits
    learned = fit_posterior(start, X[:898], y[:898], kl_weight=0.1, rng=3).widened(0.5)
    rest = X[898:], y[898:]
    far = certify(fit_posterior(start, *rest, rng=4), start, *rest, rng=5)
    near = certify(
        fit_posterior(learned, *rest, steps=300, rate=0.005, rng=4), learned, *rest, rng=5
    )
    assert near.divergence < far.divergence / 10
    assert near.total < far.total < 0.9


@pytest.mark.parametrize("kl_weight", [1, 0.01])
def test_random_labels_get_no_certificate_below_their_true_risk(digits, kl_weight):
    X, _, prior = digits
    y = np.random.default_rng(1).integers(10, size=len(X))
    posterior = fit_posterior(prior, X, y, kl_weight=kl_weight, rng=3)
    assert certify(posterior, prior, X, y, rng=4).total >= 0.9


def test_a_prior_that_saw_the_sample_certifies_a_falsehood(digits):
    X, _, start = digits
    X, y = X[:300], np.random.default_rng(1).integers(10, size=300)
    fitted = fit_posterior(start.widened(0.01), X, y, kl_weight=0, steps=300, rng=3)
    assert certify(fitted, fitted, X, y, rng=4).total < 0.2  # the risk is 0.9
    assert certify(fitted, start, X, y, rng=4).total > 0.99


def test_one_seed_gives_one_posterior(digits):
    X, y, prior = digits
    first, second = (fit_posterior(prior, X, y, steps=5, rng=0) for _ in range(2))
    assert first.divergence(second) == 0 < first.divergence(prior)


@pytest.mark.parametrize("rescale", [True, False])
def test_the_training_gradient_equals_finite_differences(rescale):
    rng = np.random.default_rng(0)
    prior = GaussianNetwork.random([3, 5, 4, 3], rng=rng)
    X, y = rng.normal(size=(7, 3)), rng.integers(3, size=7)
    layers = [rng.normal(-0.2, 0.5, (2, *mean.shape)) for mean in prior.means]

    def evaluate():
        return objective(layers, prior, X, y, 0.1, np.random.default_rng(1), rescale)

    value, gradient = evaluate()
    for layer, slope in zip(layers, gradient, strict=True):
        for index in np.ndindex(layer.shape):
            layer[index] += 1e-7
            assert (evaluate()[0] - value) / 1e-7 == pytest.approx(slope[index], abs=1e-4)
            layer[index] -= 1e-7


def test_without_rescaling_the_penalty_is_the_divergence_from_the_prior_as_given():
    rng = np.random.default_rng(0)
    prior, *others = (GaussianNetwork.random([3, 4, 2], rng=rng).widened(f) for f in (1, 0.3, 2))
    X, y = rng.normal(size=(7, 3)), rng.integers(2, size=7)

    def penalty(network):
        layers = [
            np.stack([m, np.log(w)]) for m, w in zip(network.means, network.widths, strict=True)
        ]
        paid, free = (
            objective(layers, prior, X, y, price, np.random.default_rng(1), False)[0]
            for price in (1, 0)
        )
        return paid - free

    for other in others:
        assert penalty(other) - penalty(prior) == pytest.approx(other.divergence(prior))


def test_training_without_rescaling_stays_nearer_to_a_prior_that_is_too_narrow(digits):
    X, y, _ = digits
    prior = GaussianNetwork.random([64, 10], rng=0).widened(0.3)
    fixed, free = (fit_posterior(prior, X, y, steps=200, rescale=r, rng=0) for r in (False, True))
    assert fixed.divergence(prior) < free.divergence(prior) / 2


@pytest.mark.parametrize("rescale", ["no", None, 0.5])
def test_rescale_must_be_true_or_false(digits, rescale):
    X, y, prior = digits
    with pytest.raises(TypeError, match="rescale must be True or False"):
        fit_posterior(prior, X, y, rescale=rescale)


def test_divergent_training_is_reported(digits):
    X, y, prior = digits
    with pytest.raises(ValueError, match="diverged"):
        fit_posterior(prior, X * 1e200, y, rng=0)


@pytest.mark.parametrize("error", [0, 1e-6, 0.1, 0.5, 0.9])
@pytest.mark.parametrize("budget", [1e-6, 0.01, 0.5])
def test_the_kl_inverse_spends_the_whole_budget_and_beats_pinsker(error, budget):
    risk = kl_inverse(error, budget)
    assert kl(error, risk) == pytest.approx(budget, rel=1e-6)
    assert kl(error, risk) >= budget
    assert error < risk <= error + math.sqrt(budget / 2)


def test_the_kl_inverse_at_its_extremes():
    assert (kl_inverse(0.3, 0), kl_inverse(1, 0.5), kl_inverse(0.3, 1e9)) == (0.3, 1, 1)


@pytest.mark.parametrize("n", [8, 9, 50, 1797])
def test_the_exponential_moment_of_the_kl_lies_between_root_n_and_twice_that(n):
    k = np.arange(n + 1)
    moment = np.exp(stats.binom.logpmf(k, n, 0.3) + n * kl(k / n, 0.3)).sum()
    assert math.sqrt(n) <= moment <= 2 * math.sqrt(n)


def test_the_monte_carlo_limit_holds_for_unequal_coins():
    coins = np.tile([0.01, 0.02, 0.3, 0.9, 0.5], 20)
    law = np.array([1.0])
    for coin in coins:
        law = np.convolve(law, [1 - coin, coin])
    for delta in (0.01, 0.2, 0.5):
        limits = np.array([kl_inverse(k / 100, math.log(1 / delta) / 100) for k in range(101)])
        assert 0 < law[limits < coins.mean()].sum() <= delta


def test_the_divergence_equals_its_integral():
    def network(means, widths):
        return GaussianNetwork((np.c_[means],), (np.c_[widths],))

    def integral(q, p):
        return integrate.quad(lambda w: xlogy(q.pdf(w), q.pdf(w)) - q.pdf(w) * p.logpdf(w), -9, 9)

    expected = integral(stats.norm(1, 0.5), stats.norm(0, 2))[0]
    expected += integral(stats.norm(-1, 1), stats.norm(0.5, 0.7))[0]
    found = network([1, -1], [0.5, 1]).divergence(network([0, 0.5], [2, 0.7]))
    assert found == pytest.approx(expected)


def test_drawing_activations_gives_the_same_error_as_drawing_weights():
    rng = np.random.default_rng(0)
    network = GaussianNetwork.random([3, 5, 4, 3], rng=rng)
    network = GaussianNetwork(network.means, [w * rng.random(w.shape) for w in network.widths])
    for x in 2 * rng.normal(size=(3, 3)):
        outputs = np.tile(x, (20_000, 1))
        for layer, (mean, width) in enumerate(zip(network.means, network.widths, strict=True)):
            weights = rng.normal(mean, width, (20_000, *mean.shape))
            inputs = np.maximum(outputs, 0) if layer else outputs
            outputs = np.einsum("ni,nij->nj", inputs, weights[:, :-1]) + weights[:, -1]
        for label in range(3):
            estimate = network.error(np.tile(x, (2000, 1)), [label] * 2000, draws=10, rng=rng)
            assert estimate.draws == 20_000
            direct = np.mean(outputs.argmax(axis=1) != label)
            assert abs(estimate.value - direct) <= 4 * math.sqrt(2) * estimate.stderr + 1e-3


def test_every_choice_is_paid_for_out_of_delta():
    rng = np.random.default_rng(0)
    X, prior = rng.normal(size=(400, 2)), GaussianNetwork.random([2, 3, 2], rng=1)
    y, posterior = X[:, 0] > 0, prior.widened(0.25)
    found = certify(posterior, prior, X, y, delta=0.1, candidates=7, draws=3, rng=2)
    assert found.divergence == pytest.approx(0, abs=1e-12)  # a quarter is on the grid
    upper = found.error.value + found.terms["Monte Carlo"]
    monte_carlo_share = math.exp(-1200 * kl(found.error.value, upper))
    theorem_share = 2 * math.sqrt(400) * math.exp(-400 * kl(upper, found.total))
    assert 7 * monte_carlo_share == pytest.approx(0.05)
    assert 7 * 512**2 * theorem_share == pytest.approx(0.05)


@pytest.mark.parametrize("bits", [0, 10.5, 100])
def test_a_description_of_b_bits_gets_two_to_the_minus_b_of_the_theorems_share(bits):
    rng = np.random.default_rng(0)
    X, prior = rng.normal(size=(400, 2)), GaussianNetwork.random([2, 3, 2], rng=1)
    y, posterior = X[:, 0] > 0, prior.widened(0.25)
    found = certify(posterior, prior, X, y, delta=0.1, candidates=7, bits=bits, draws=3, rng=2)
    divergence = 17 * (math.log(4) + (1 / 16 - 1) / 2)  # the prior's widths are not tuned
    assert found.divergence == pytest.approx(divergence)
    assert found.tuning == pytest.approx(math.log(7 * 2**bits))
    upper = found.error.value + found.terms["Monte Carlo"]
    theorem_share = 2 * math.sqrt(400) * math.exp(divergence - 400 * kl(upper, found.total))
    assert 7 * math.exp(-1200 * kl(found.error.value, upper)) == pytest.approx(0.05)
    assert 7 * 2**bits * theorem_share == pytest.approx(0.05)


def test_a_description_too_long_for_its_share_to_be_a_float_certifies_nothing():
    network, X, y = GaussianNetwork.random([2, 2], rng=0), np.ones((10, 2)), [0, 1] * 5
    assert certify(network, network, X, y, bits=10**6, rng=0).total == pytest.approx(1)


@pytest.mark.parametrize("bits", [True, "print(0)"])
def test_bits_must_be_a_number(bits):
    network = GaussianNetwork.random([2, 2], rng=0)
    with pytest.raises(TypeError, match="bits must be a number"):
        certify(network, network, np.ones((10, 2)), [0, 1] * 5, bits=bits)


def test_certificates_cover_the_exact_risk_of_a_linear_rule_fitted_to_the_sample():
    # Inputs are the 20 basis vectors, equally likely, so the risk is a sum of normal tails.
    eta = np.linspace(0.02, 0.98, 20)
    prior = GaussianNetwork((np.zeros((21, 2)),), (np.ones((21, 2)),))
    rng = np.random.default_rng(0)
    for _ in range(50):
        cell = rng.integers(20, size=1000)
        y = rng.random(1000) < eta[cell]
        vote = np.sign(np.bincount(cell, 2.0 * y - 1, minlength=21))
        posterior = GaussianNetwork((np.c_[-vote, vote],), (np.full((21, 2), 0.5),))
        says_one = stats.norm.cdf(2 * vote[:20])  # the two outputs differ by N(2 vote, 1)
        risk = np.mean(says_one * (1 - eta) + (1 - says_one) * eta)
        assert risk < certify(posterior, prior, np.eye(20)[cell], y, rng=rng).total < risk + 0.25


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"delta": 0}, "delta"),
        ({"candidates": 0}, "candidates"),
        ({"bits": -1}, "bits must be at least 0"),
        ({"bits": math.nan}, "bits must be finite"),
        ({"draws": 0}, "draws"),
        ({"y": [-1, 1] * 5}, "y must hold class numbers 0 to 1, not -1"),
        ({"X": np.ones((10, 3))}, "X has 3 columns"),
        ({"X": np.ones((4, 2)), "y": [0] * 4}, "n ≥ 8"),
        ({"prior": GaussianNetwork.random([2, 3, 2], rng=0)}, "prior has layers"),
    ],
)
def test_bad_arguments_are_named(change, message):
    network = GaussianNetwork.random([2, 2], rng=0)
    good = {"posterior": network, "prior": network, "X": np.ones((10, 2)), "y": [0, 1] * 5}
    with pytest.raises(ValueError, match=message):
        certify(**(good | change))


def test_a_network_needs_positive_widths_and_layers_that_join():
    with pytest.raises(ValueError, match="greater than 0"):
        GaussianNetwork((np.ones((3, 2)),), (np.zeros((3, 2)),))
    with pytest.raises(ValueError, match="one row for each output"):
        GaussianNetwork((np.ones((3, 4)),) * 2, (np.ones((3, 4)),) * 2)
