import pytest
import torch
import torch.nn.functional as F

from labsupport.deep import build_model, paper_table
from labsupport.deep._layers import Dropout, FourierConv, LocalResponseNorm
from labsupport.deep._settings import MODELS

PUBLISHED = {
    "mlp-1x512": 1_209_866,
    "mlp-3x512": 1_735_178,
    "alexnet": 1_387_786,
    "inception": 1_649_402,
    "inception-no-bn": 1_649_402,
}


def noise(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape)))


@pytest.mark.parametrize("name", PUBLISHED)
def test_parameter_counts_are_the_papers(name):
    assert sum(p.numel() for p in build_model(name).parameters()) == PUBLISHED[name]
    assert {row.parameters for row in paper_table() if row.model == name} == {PUBLISHED[name]}


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("shape", [(3, 28, 28), (1, 8, 8)])
def test_every_network_gives_one_score_per_class(name, shape):
    assert build_model(name, shape=shape)(noise(2, *shape)).shape == (2, 10)


@pytest.mark.parametrize("name", ["inception", "inception-no-bn"])
def test_the_signal_keeps_its_size_through_inception_at_the_start(name):
    convolutions = build_model(name)[:-3]
    assert 0.3 < convolutions(noise(4, 3, 28, 28)).square().mean().sqrt() < 5


@pytest.mark.parametrize("size", [1, 4, 7, 14])
def test_fourier_convolution_and_its_gradients_equal_the_direct_ones(size):
    layer, x = FourierConv(5, 6, size), noise(3, 5, size, size).requires_grad_()
    ours, direct = layer(x), F.conv2d(x, layer.weight, layer.bias, padding=2)
    torch.testing.assert_close(ours, direct)
    inputs, upstream = (x, layer.weight, layer.bias), noise(*ours.shape)
    torch.testing.assert_close(
        torch.autograd.grad(ours, inputs, upstream),
        torch.autograd.grad(direct, inputs, upstream),
        atol=1e-4,
        rtol=1e-4,
    )


def test_banded_response_normalization_and_its_gradient_equal_pytorchs():
    x = (40 * noise(2, 64, 3, 3)).requires_grad_()
    ours, theirs = LocalResponseNorm(64)(x), F.local_response_norm(x, 9, alpha=0.001)
    assert (ours - x).abs().max() > 10
    torch.testing.assert_close(ours, theirs)
    upstream = noise(*x.shape)
    torch.testing.assert_close(*(torch.autograd.grad(y, x, upstream) for y in (ours, theirs)))


def test_response_normalization_does_not_overflow_in_half_precision():
    x = torch.full((1, 64, 2, 2), 1000.0)
    with torch.autocast("cpu", torch.float16):
        ours = LocalResponseNorm(64)(x.half())
    torch.testing.assert_close(ours, F.local_response_norm(x, 9, alpha=0.001))


def test_dropout_keeps_the_mean_and_is_off_in_evaluation():
    layer, x = Dropout(0.25), torch.ones(40_000)
    layer.generator = torch.Generator().manual_seed(0)
    dropped = layer(x)
    assert (dropped == 0).float().mean() == pytest.approx(0.25, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.015)
    assert torch.equal(layer.eval()(x), x)


def test_the_seed_alone_fixes_the_initial_weights():
    before = torch.get_rng_state()
    first, again, other = (build_model("mlp-1x8", seed=seed)[1].weight for seed in (1, 1, 2))
    assert torch.equal(first, again)
    assert not torch.equal(first, other)
    assert torch.equal(before, torch.get_rng_state())
