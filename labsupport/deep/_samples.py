"""From raw images to the tensors of one experiment: crop, whiten, and spoil labels or pixels."""

import math
from dataclasses import dataclass
from os import PathLike

import numpy as np
import torch
import torch.nn.functional as F
from scipy.ndimage import correlate
from torch import Tensor

from labsupport._split import split
from labsupport.deep._datasets import read_images
from labsupport.deep._settings import SIZES, Settings, check_sample, needs_high_pass


@dataclass(frozen=True, repr=False, eq=False)
class Sample:
    """Training and test tensors, on the CPU.

    Attributes
    ----------
    x_train, x_test
        Whitened images, float32 of shape (n, channels, height, width).
    y_train
        The labels to fit, corrupted or not: 0 to 9, or ±1.
    y_true, y_test
        The original labels of the training images, and of the test images.
    frames
        The training images with a margin to crop from, if the sample is to be augmented.
    high_pass
        Whether the images were filtered.
    """

    x_train: Tensor
    y_train: Tensor
    y_true: Tensor
    x_test: Tensor
    y_test: Tensor
    frames: Tensor | None = None
    high_pass: bool = False

    def __repr__(self) -> str:
        return (
            f"Sample({len(self.x_train):,} training and {len(self.x_test):,} test images of shape "
            f"{tuple(self.x_train.shape[1:])}, {int((self.y_train != self.y_true).sum()):,} "
            f"labels changed{', high pass' * self.high_pass})"
        )


def load_sample(
    data: str,
    variant: str = "true-labels",
    *,
    n: int | None = None,
    seed: int = 0,
    corruption: float = 0.0,
    binary: bool = False,
    augment: bool = False,
    high_pass: bool | None = None,
    data_dir: str | PathLike[str] | None = None,
    progress: bool = True,
) -> Sample:
    """Prepare the tensors that `run` trains on, given the same arguments.

    For one seed, samples are nested as ``n`` grows, and so are the redrawn labels as
    ``corruption`` grows. Test labels are never corrupted. The digits have no test set of their
    own: it is whatever ``n`` leaves, and is empty at ``n=1797``.

    See Also
    --------
    labsupport.networks.digits : The digits as NumPy arrays, without PyTorch.

    Examples
    --------
    >>> load_sample("digits", n=1000)
    Sample(1,000 training and 797 test images of shape (1, 8, 8), 0 labels changed)
    """
    n = check_sample(data, variant, n, seed, corruption)
    images, labels = read_images(data, data_dir, progress)
    redrawn = 1.0 if variant == "random-labels" else corruption
    train, rest, noisy, pixel_rng = split(labels[: SIZES[data]], n, seed, redrawn)
    test = rest if data == "digits" else np.arange(SIZES[data], len(labels))
    y_train, y_true, y_test = (
        torch.from_numpy(np.where(y >= 5, 1, -1) if binary else y).long()
        for y in (noisy, labels[train], labels[test])
    )

    margin = 1 if data == "digits" else 2
    framed = torch.from_numpy(images[np.concatenate([train, test])])
    if data != "cifar10":  # whose margin is the border that the centre crop leaves out
        framed = F.pad(framed, [margin] * 4)
    high_pass = needs_high_pass(data) if high_pass is None else bool(high_pass)
    if high_pass:
        framed = _high_pass(framed)
    x = framed[..., margin:-margin, margin:-margin].float().contiguous()
    for chunk in x.split(1000):
        chunk.copy_(whiten(chunk))
    _spoil_pixels(x.numpy(), variant, pixel_rng)

    frames = None
    if augment:
        intact = variant in ("true-labels", "random-labels")
        frames = framed[:n] if intact else F.pad(x[:n], [margin] * 4)
    return Sample(x[:n], y_train, y_true, x[n:], y_test, frames, high_pass)


def noise_sample(settings: Settings) -> Sample:
    """A stand-in with the shapes of the real sample, to time or check a device with no download."""
    channels = 3 if settings.data == "cifar10" else 1
    size, side = (8, 10) if settings.data == "digits" else (28, 32)
    generator = torch.Generator().manual_seed(0)
    shape = (settings.n, channels, side, side)
    frames = torch.randint(256, shape, generator=generator, dtype=torch.uint8)
    x, y = random_crops(frames, size, generator), torch.arange(settings.n) % 10
    y = 2 * (y % 2) - 1 if settings.binary else y
    return Sample(x, y, y, x[:1], y[:1], frames if settings.augment else None)


def _high_pass(images: Tensor) -> Tensor:
    """Four times each pixel, minus its four neighbours (at an edge, itself for a missing one).

    The filter is fixed and sees one image at a time, so independent examples stay independent.
    """
    kernel = [[[[0, -1, 0], [-1, 4, -1], [0, -1, 0]]]]
    return torch.from_numpy(correlate(images.numpy(), kernel, output=np.int16, mode="nearest"))


def whiten(x: Tensor) -> Tensor:
    """Give each image mean 0 and variance 1. A blank image becomes all zeros."""
    return F.layer_norm(x, x.shape[1:], eps=1e-8)


def random_crops(frames: Tensor, size: int, generator: torch.Generator | None) -> Tensor:
    """Cut a square out of each frame, each at its own random place, and whiten it."""
    batch, channels, side, _ = frames.shape
    device = frames.device
    corner = torch.randint(side - size + 1, (2, batch, 1), generator=generator, device=device)
    rows, columns = corner + torch.arange(size, device=device)
    index = (rows[:, :, None] * side + columns[:, None, :]).view(batch, 1, -1)
    crops = frames.flatten(2).gather(2, index.expand(-1, channels, -1))
    return whiten(crops.view(batch, channels, size, size).float())


def _spoil_pixels(x: np.ndarray, variant: str, rng: np.random.Generator) -> None:
    """Change the images in place. A pixel's colour channels move together."""
    pixels = math.prod(x.shape[2:])
    flat = x.reshape(len(x), -1, pixels)
    if variant == "gaussian":  # whitened images have mean 0 and variance 1, and so do these
        rng.standard_normal(dtype=np.float32, out=x)
    elif variant in ("shuffled-pixels", "random-pixels"):
        common = rng.permutation(pixels)
        for image in flat:
            image[:] = image[:, common if variant == "shuffled-pixels" else rng.permutation(pixels)]
