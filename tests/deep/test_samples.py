import numpy as np
import pytest
import torch
from scipy.ndimage import laplace
from sklearn.datasets import load_digits

from labsupport.deep import _datasets, _samples, load_sample
from labsupport.deep._samples import random_crops, whiten
from labsupport.deep._settings import SIZES


def flat(sample):
    return torch.cat([sample.x_train, sample.x_test]).flatten(1).numpy()


def test_training_and_test_sets_split_the_whitened_digits():
    sample, digits = load_sample("digits"), load_digits()
    x = digits.data - digits.data.mean(axis=1, keepdims=True)
    x /= x.std(axis=1, keepdims=True)
    match = (flat(sample) @ x.T).argmax(axis=1)
    assert sorted(match) == list(range(1797))
    np.testing.assert_allclose(flat(sample), x[match], atol=1e-5)
    assert torch.cat([sample.y_train, sample.y_test]).tolist() == digits.target[match].tolist()


@pytest.mark.parametrize("level", [0.3, 1.0])
def test_corruption_changes_nine_tenths_of_the_labels_it_redraws(level):
    sample = load_sample("digits", n=1700, corruption=level)
    p = 0.9 * level
    changed = (sample.y_train != sample.y_true).float().mean().item()
    assert changed == pytest.approx(p, abs=4 * np.sqrt(p * (1 - p) / 1700))
    assert torch.equal(sample.y_test, load_sample("digits", n=1700).y_test)


def test_samples_are_nested_in_n_and_in_corruption():
    small, large = (load_sample("digits", n=n, corruption=0.3) for n in (200, 900))
    assert torch.equal(small.x_train, large.x_train[:200])
    assert torch.equal(small.y_train, large.y_train[:200])
    changed = large.y_train != large.y_true
    random = load_sample("digits", "random-labels", n=900)
    assert torch.equal(random.y_train[changed], large.y_train[changed])


def test_binary_labels_split_the_classes_at_five():
    ten, two = (load_sample("digits", corruption=0.5, binary=b) for b in (False, True))
    assert torch.equal(two.y_train, torch.where(ten.y_train >= 5, 1, -1))
    assert torch.equal(two.y_test, torch.where(ten.y_test >= 5, 1, -1))


def test_one_shuffle_keeps_inner_products_and_a_shuffle_per_image_keeps_only_values():
    true, shuffled, random = (
        flat(load_sample("digits", variant))[::20]
        for variant in ("true-labels", "shuffled-pixels", "random-pixels")
    )
    assert not np.allclose(shuffled, true)
    np.testing.assert_allclose(shuffled @ shuffled.T, true @ true.T, atol=1e-3)
    np.testing.assert_array_equal(np.sort(random), np.sort(true))
    assert np.abs(random @ random.T - true @ true.T).mean() > 10


def test_gaussian_images_match_the_mean_and_variance_of_real_ones():
    x = flat(load_sample("digits", "gaussian"))
    assert x.mean() == pytest.approx(0, abs=0.015)
    assert x.var() == pytest.approx(1, abs=0.02)
    assert (x**4).mean() == pytest.approx(3, abs=0.15)


def test_cifar_is_cropped_at_the_centre_and_tested_on_its_own_test_set(monkeypatch):
    images = np.random.default_rng(0).integers(256, size=(10, 3, 32, 32), dtype=np.uint8)
    monkeypatch.setattr(_samples, "read_images", lambda *_: (images, np.arange(10)))
    monkeypatch.setitem(SIZES, "cifar10", 7)
    sample = load_sample("cifar10", n=5, augment=True)
    assert sample.y_test.tolist() == [7, 8, 9]
    centre = images[sample.y_train][..., 2:-2, 2:-2].astype(float)
    centre -= centre.mean(axis=(1, 2, 3), keepdims=True)
    centre /= centre.std(axis=(1, 2, 3), keepdims=True)
    np.testing.assert_allclose(sample.x_train, centre, atol=1e-5)
    np.testing.assert_array_equal(sample.frames, images[sample.y_train])


@pytest.mark.parametrize("data", ["cifar10", "fashion-mnist"])
def test_the_high_pass_is_minus_scipys_laplacian_in_training_test_and_crops(monkeypatch, data):
    shape, border = ((3, 32, 32), 0) if data == "cifar10" else ((1, 28, 28), 2)
    images = np.random.default_rng(0).integers(256, size=(10, *shape), dtype=np.uint8)
    monkeypatch.setattr(_samples, "read_images", lambda *_: (images, np.arange(10)))
    monkeypatch.setitem(SIZES, data, 7)
    sample = load_sample(data, n=5, augment=True, high_pass=True)
    framed = np.pad(images.astype(float), [(0, 0)] * 2 + [(border, border)] * 2)
    expected = -laplace(framed, mode="nearest", axes=(2, 3))
    np.testing.assert_array_equal(sample.frames, expected[sample.y_train])
    centre = whiten(torch.from_numpy(expected[..., 2:-2, 2:-2])).float()
    torch.testing.assert_close(sample.x_train, centre[sample.y_train])
    torch.testing.assert_close(sample.x_test, centre[7:])
    by_default = torch.equal(load_sample(data, n=5).x_train, sample.x_train)
    assert by_default == (data == "fashion-mnist")


def test_batched_crops_are_windows_of_the_frame_and_reach_every_shift():
    generator = torch.Generator().manual_seed(0)
    frame = torch.rand((1, 3, 6, 6), generator=generator)
    windows = [frame[..., i : i + 4, j : j + 4] for i in range(3) for j in range(3)]
    crops = random_crops(frame.expand(200, -1, -1, -1), 4, generator)
    gaps = (crops[:, None] - whiten(torch.cat(windows))).flatten(2).abs().amax(dim=2)
    assert gaps.amin(dim=1).max() < 1e-5
    assert set(gaps.argmin(dim=1).tolist()) == set(range(9))


def test_a_blank_image_whitens_to_zeros():
    assert not whiten(torch.full((1, 1, 4, 4), 7.0)).any()


def test_a_filtered_sample_says_so():
    assert repr(load_sample("digits", n=5, high_pass=True)).endswith(", high pass)")
    assert "high pass" not in repr(load_sample("digits", n=5))


@pytest.mark.skipif(not _datasets.FASHION_DEBIAN.exists(), reason="needs dataset-fashion-mnist")
def test_fashion_mnist_has_a_thousand_test_images_of_each_class():
    sample = load_sample("fashion-mnist", n=10, data_dir=_datasets.FASHION_DEBIAN)
    assert sample.x_test.shape == (10_000, 1, 28, 28)
    assert sample.y_test.bincount().tolist() == [1000] * 10
