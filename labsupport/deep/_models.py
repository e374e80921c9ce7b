"""The networks of Zhang et al. (2017), and a small one for CPUs."""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn

from labsupport.deep._layers import Dropout, FourierConv, LocalResponseNorm, ShiftOnlyBatchNorm
from labsupport.deep._settings import check_model, mlp_size


def build_model(
    name: str,
    *,
    shape: tuple[int, int, int] = (3, 28, 28),
    outputs: int = 10,
    dropout: float = 0.0,
    seed: int = 0,
) -> nn.Sequential:
    """Build a network, with Glorot-uniform weights and zero biases.

    The convolutions of ``"inception-no-bn"`` take He's uniform rule instead. With nothing to
    rescale it, the signal would fade through their eleven layers, and training start slowly.

    Parameters
    ----------
    name
        ``"mlp-1x512"``, ``"mlp-3x512"`` (or any ``"mlp-<layers>x<width>"``), ``"alexnet"``,
        ``"inception"``, ``"inception-no-bn"`` or ``"small-cnn"``.
    shape
        Channels, height and width of one image. The default is cropped CIFAR-10, for which
        the parameter counts are those of Table 1 of Zhang et al. (2017).
    outputs
        Number of scores: one per class, or 1 for labels ±1.
    dropout
        Rate of dropout after each hidden dense layer (Inception: before its only dense layer).
    seed
        Fixes the initial weights. PyTorch's global generator is left as it was.

    Examples
    --------
    >>> sum(p.numel() for p in build_model("alexnet").parameters())
    1387786
    """
    check_model(name)
    if not 0 <= dropout < 1:
        raise ValueError(f"dropout must be in [0, 1), got {dropout}")
    with torch.random.fork_rng(devices=[]):
        if size := mlp_size(name):
            layers = _dense([math.prod(shape), *[size[1]] * size[0], outputs], dropout)
        elif name == "alexnet":
            layers = _alexnet(shape, outputs, dropout)
        elif name == "small-cnn":
            layers = _small_cnn(shape, outputs, dropout)
        else:
            layers = _inception(shape[0], outputs, dropout, batch_norm=name == "inception")
    network = nn.Sequential(*layers)
    generator = torch.Generator().manual_seed(seed)
    for layer in network.modules():
        if isinstance(layer, nn.Linear | nn.Conv2d):
            if name == "inception-no-bn" and isinstance(layer, nn.Conv2d):
                nn.init.kaiming_uniform_(layer.weight, nonlinearity="relu", generator=generator)
            else:
                nn.init.xavier_uniform_(layer.weight, generator=generator)
            if layer.bias is not None:
                nn.init.zeros_(layer.bias)
    return network


def _dense(widths: list[int], dropout: float) -> list[nn.Module]:
    layers: list[nn.Module] = [nn.Flatten()]
    for before, after in pairwise(widths[:-1]):
        layers += [nn.Linear(before, after), nn.ReLU()]
        if dropout:
            layers.append(Dropout(dropout))
    return [*layers, nn.Linear(widths[-2], widths[-1])]


def _alexnet(shape: tuple[int, int, int], outputs: int, dropout: float) -> list[nn.Module]:
    channels, height, width = shape
    layers: list[nn.Module] = []
    for conv in nn.Conv2d(channels, 64, 5, padding=2), FourierConv(64, 64, height // 2):
        # Pooling commutes with ReLU, and leaves it a quarter of the work.
        layers += [conv, nn.MaxPool2d(3, 2, ceil_mode=True), nn.ReLU(), LocalResponseNorm(64)]
    return layers + _dense([64 * (height // 4) * (width // 4), 384, 192, outputs], dropout)


def _small_cnn(shape: tuple[int, int, int], outputs: int, dropout: float) -> list[nn.Module]:
    channels, height, width = shape
    layers: list[nn.Module] = []
    for before, after in (channels, 16), (16, 32):
        layers += [nn.Conv2d(before, after, 3, padding=1), nn.MaxPool2d(2), nn.ReLU()]
    return layers + _dense([32 * (height // 4) * (width // 4), 128, outputs], dropout)


class _SideBySide(nn.ModuleList):
    """Apply each branch to the same input and join the channels."""

    def forward(self, x: Tensor) -> Tensor:
        return torch.cat([branch(x) for branch in self], dim=1)


def _inception(channels: int, outputs: int, dropout: float, batch_norm: bool) -> list[nn.Module]:
    def conv(before: int, after: int, size: int, stride: int = 1) -> nn.Module:
        linear = nn.Conv2d(before, after, size, stride, padding=size // 2, bias=not batch_norm)
        norm = [ShiftOnlyBatchNorm(after)] if batch_norm else []
        return nn.Sequential(linear, *norm, nn.ReLU(inplace=True))

    layers: list[nn.Module] = [conv(channels, 96, 3)]
    channels = 96
    for modules, downsample in [
        ([(32, 32), (32, 48)], 80),
        ([(112, 48), (96, 64), (80, 80), (48, 96)], 96),
        ([(176, 160), (176, 160)], 0),
    ]:
        for narrow, wide in modules:
            layers.append(_SideBySide([conv(channels, narrow, 1), conv(channels, wide, 3)]))
            channels = narrow + wide
        if downsample:
            layers.append(_SideBySide([conv(channels, downsample, 3, 2), nn.MaxPool2d(3, 2, 1)]))
            channels += downsample
    layers += [nn.AdaptiveAvgPool2d(1), nn.Flatten()]
    if dropout:
        layers.append(Dropout(dropout))
    return [*layers, nn.Linear(channels, outputs)]
