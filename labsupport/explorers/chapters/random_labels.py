"""Chapter 14: a network learns the pattern first, and memorizes the wrong labels afterwards."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from labsupport._checks import Floats
from labsupport.explorers import Axis, Control, Explorer, Panel, View, hline, line, points, vline
from labsupport.networks import digits

CORRUPTIONS, EPOCHS = (0.0, 0.25, 0.5, 1.0), np.arange(1, 81)
PERCENT = {at: f"{at:.0%}" for at in (0, 0.25, 0.5, 0.75, 1)}
TIME = Axis("epoch", 0.9, 90, log=True, ticks=[1, 3, 10, 30, 80])


def _train(X: Floats, y: NDArray[np.int64], width: int) -> Iterator[list[Floats]]:
    """The weights after each epoch, as the chapter's ``train`` finds them."""
    rng = np.random.default_rng(0)
    W, V = rng.normal(0, 64**-0.5, (64, width)), rng.normal(0, width**-0.5, (width, 10))
    weights = [W, np.zeros(width), V, np.zeros(10)]
    steps = [np.zeros_like(w) for w in weights]
    for _ in EPOCHS:
        for batch in np.array_split(rng.permutation(len(y)), 10):
            W, b, V, c = weights
            units = np.maximum(X[batch] @ W + b, 0)
            d_scores = (softmax(units @ V + c, axis=1) - np.eye(10)[y[batch]]) / len(batch)
            d_sums = d_scores @ V.T * (units > 0)
            slopes = X[batch].T @ d_sums, d_sums.sum(0), units.T @ d_scores, d_scores.sum(0)
            steps = [0.9 * step - 0.1 * slope for step, slope in zip(steps, slopes, strict=True)]
            weights = [w + step for w, step in zip(weights, steps, strict=True)]
        yield weights


@cache
def _curves(corruption: float, width: int) -> tuple[Floats, Floats, dict[str, Floats]]:
    """By epoch: training error, test error, and the shares of right and wrong labels fitted."""
    X, y, X_test, y_test = digits(corruption=corruption)
    images, labels = np.vstack([X, X_test]), np.append(y, y_test)
    guesses = [
        (np.maximum(images @ W + b, 0) @ V + c).argmax(axis=1) for W, b, V, c in _train(X, y, width)
    ]
    train, test = np.split(np.array(guesses) == labels, [len(y)], axis=1)
    right = y == digits()[1]
    groups = {"right": right, "wrong": ~right}
    fitted = {name: train[:, rows].mean(axis=1) for name, rows in groups.items() if rows.any()}
    return 1 - train.mean(axis=1), 1 - test.mean(axis=1), fitted


def view(corruption: float, width: int, epoch: int) -> View:
    train, test, fitted = _curves(corruption, width)
    at = epoch - 1
    errors = Panel(
        "Errors during training",
        TIME,
        Axis("error rate", -0.03, 1, ticks=PERCENT),
        [
            hline(0.9, "noise", "guessing"),
            vline(epoch, "guide"),
            line(EPOCHS, train, "train", "training error"),
            line(EPOCHS, test, "risk", "test error"),
            points([epoch, epoch], [train[at], test[at]], "chosen"),
        ],
    )
    roles = {"right": "c", "wrong": "b"}
    labels = Panel(
        "Which training labels are fitted",
        TIME,
        Axis("share fitted", -0.03, 1.03, ticks=PERCENT),
        [
            vline(epoch, "guide"),
            *(line(EPOCHS, share, roles[name], f"{name} labels") for name, share in fitted.items()),
            points([epoch] * len(fitted), [share[at] for share in fitted.values()], "chosen"),
        ],
    )
    shares = " and ".join(f"{share[at]:.0%} of the {name} labels" for name, share in fitted.items())
    perfect = EPOCHS[train == 0]
    ending = (
        f"It first fits every label at epoch {perfect[0]}."
        if len(perfect)
        else f"It does not fit every label within {len(EPOCHS)} epochs."
    )
    return View(
        [errors, labels],
        f"At epoch {epoch}, with {corruption:.0%} of the labels redrawn, the training error is "
        f"{train[at]:.1%} and the test error {test[at]:.1%}. The network fits {shares}. {ending}",
    )


explorer = Explorer(
    "Learning and memorizing",
    [
        Control(
            "corruption", "Labels redrawn", CORRUPTIONS, 0.5, [PERCENT[c] for c in CORRUPTIONS]
        ),
        Control("width", "Hidden units", [32, 64, 256], default=256),
        Control("epoch", "Epoch", [1, 2, 3, 5, 8, 12, 20, 30, 45, 60, 80], default=80),
    ],
    view,
    alt="With half the labels redrawn, test error is least in the first few epochs and rises as "
    "training error falls to zero. The network fits the right labels first and the wrong ones "
    "later.",
)
