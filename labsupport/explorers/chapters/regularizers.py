"""Chapter 15: double descent, and how a penalty or an early stop removes its peak."""

from functools import cache

import numpy as np

from labsupport._checks import Floats
from labsupport.explorers import Axis, Control, Explorer, Panel, View, line, points, vline
from labsupport.networks import digits
from labsupport.networks.interpolation import LeastSquares, relu_features
from labsupport.plots import typeset

N = 300
WIDTHS = (10, 20, 40, 70, 100, 150, 200, 250, 280, 300, 320, 360, 450, 600, 1000, 3000)
LAMS = (0.0, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1.0)
LIMIT = 10**18  # stands for the limit of infinitely many steps
STEPS = (10, 100, 1000, 10**4, 10**5, 10**6, LIMIT)
FEATURES = Axis("random features p", 8, 3800, log=True, ticks=[10, 30, 100, 300, 1000])


@cache
def _table() -> Floats:
    """Training error, test error, weight norm and training loss, by width, penalty and steps."""
    X, y, _, _ = digits(1797)
    units = relu_features(X - X[:N].mean(axis=0), max(WIDTHS), rng=1)
    table = np.empty((len(WIDTHS), len(LAMS), len(STEPS), 4))
    targets = np.eye(10)[y[:N]]
    for row, width in zip(table, WIDTHS, strict=True):
        features = units[:, :width]
        problem = LeastSquares(features[:N], targets)
        fits = [
            problem.weights(lam=lam, steps=None if steps == LIMIT else steps)
            for lam in LAMS
            for steps in STEPS
        ]
        outputs = np.hsplit(features @ np.hstack(fits), len(fits))  # one product is faster
        for at, w, scores in zip(np.ndindex(len(LAMS), len(STEPS)), fits, outputs, strict=True):
            wrong, loss = scores.argmax(axis=1) != y, np.sum((scores[:N] - targets) ** 2) / N
            row[at] = wrong[:N].mean(), wrong[N:].mean(), np.linalg.norm(w), loss
    return table


def view(width: int, lam: float, steps: int) -> View:
    train, test, norm, loss = _table()[:, LAMS.index(lam), STEPS.index(steps)].T
    _, plain_test, plain_norm, _ = _table()[:, 0, -1].T
    at = WIDTHS.index(width)
    errors = Panel(
        "Errors",
        FEATURES,
        Axis("error rate", -0.03, 1, ticks={v: f"{v:.0%}" for v in (0, 0.25, 0.5, 0.75, 1)}),
        [
            vline(N, "guide", "p = n"),
            line(WIDTHS, plain_test, "data", "unregularized", faint=True),
            line(WIDTHS, train, "train", "training error"),
            line(WIDTHS, test, "risk", "test error"),
            points([width, width], [train[at], test[at]], "chosen"),
        ],
    )
    norms = Panel(
        "Size of the weights",
        FEATURES,
        Axis("norm of the weights", 0.03, 100, log=True),
        [
            vline(N, "guide", "p = n"),
            line(WIDTHS, plain_norm, "data", "unregularized", faint=True),
            line(WIDTHS, norm, "complexity", "norm"),
            points([width], [norm[at]], "chosen"),
        ],
    )
    when = "run to convergence" if steps == LIMIT else f"stopped after {steps:,} steps"
    return View(
        [errors, norms],
        f"With {width:,} features for {N} images and λ = {typeset(lam)}, gradient descent {when} "
        f"has training error {train[at]:.1%}, test error {test[at]:.1%} and weights of norm "
        f"{typeset(norm[at], 2)}. Its square loss on the sample is {loss[at]:.3f}.",
    )


explorer = Explorer(
    "Double descent",
    [
        Control("width", "Features p", WIDTHS, default=N),
        Control("lam", "Penalty λ", LAMS),
        Control("steps", "Steps", STEPS, LIMIT, [*map(typeset, STEPS[:-1]), "no limit"]),
    ],
    view,
    alt="As random features are added, test error falls, spikes where there are as many features "
    "as images, and falls again to its lowest level. The norm of the weights spikes at the same "
    "place.",
)
