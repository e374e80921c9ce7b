"""The network that chapter 14 writes out, read from the chapter."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from labsupport.networks import digits
from tools.myst import blocks
from tools.pages import find


@pytest.fixture
def names():
    found = {"np": np, "digits": digits}
    for block in blocks(find("14").text):
        defines = (f"def {name}(" in block.body for name in ("forward", "gradient", "train"))
        if block.name == "code-cell" and any(defines):
            exec(block.body, found)
    return found


@pytest.mark.parametrize("classes", [2, 10])
def test_the_hand_written_gradient_is_that_of_torch(names, classes):
    rng = np.random.default_rng(classes)
    X, y = rng.normal(size=(20, 6)), rng.integers(classes, size=20)
    weights = [rng.normal(size=shape) for shape in [(6, 9), 9, (9, classes), classes]]
    W, b, V, c = tensors = [torch.tensor(w, requires_grad=True) for w in weights]
    scores = torch.relu(torch.tensor(X) @ W + b) @ V + c
    torch.nn.functional.cross_entropy(scores, torch.tensor(y)).backward()
    for ours, theirs in zip(names["gradient"](weights, X, y), tensors, strict=True):
        np.testing.assert_allclose(ours, theirs.grad, atol=1e-12)


@pytest.mark.parametrize(("corruption", "low", "high"), [(0, 0, 0.05), (1, 0.85, 0.95)])
def test_both_labelings_are_fitted_whatever_the_last_bits(names, corruption, low, high):
    """Another platform's rounding must not change what the chapter prints."""
    X, y, X_test, y_test = digits(corruption=corruption)
    chapter, nudges = SimpleNamespace(**names), np.random.default_rng(1)
    plain = chapter.train(X, y)[-1]
    names["forward"] = lambda weights, X: chapter.forward(
        [w + nudges.uniform(-1e-13, 1e-13, w.shape) for w in weights], X
    )
    nudged = chapter.train(X, y)[-1]
    assert 0 < max(abs(a - b).max() for a, b in zip(plain, nudged, strict=True)) < 1e-7
    assert chapter.error_rate(plain, X, y) == 0
    assert low < chapter.error_rate(plain, X_test, y_test) < high
