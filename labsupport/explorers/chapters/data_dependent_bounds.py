"""Chapter 16: a PAC-Bayes certificate trades training error against divergence from the prior."""

from functools import cache

import numpy as np

from labsupport._checks import Floats
from labsupport.deep import digits
from labsupport.deep.certificate import GaussianNetwork, certify, fit_posterior
from labsupport.explorers import Axis, Control, Explorer, Panel, View, hline, line, points
from labsupport.plots import typeset

FACTORS = (0.125, 0.25, 0.5, 0.7, 1.0, 1.4, 2.0, 4.0)
CANDIDATES = 10**6  # as in the chapter; it also covers every state here at once
WIDTH = Axis(
    "posterior width, times the trained one",
    0.11,
    4.5,
    log=True,
    ticks={0.125: "1/8", 0.25: "1/4", 0.5: "1/2", 1: "1", 2: "2", 4: "4"},
)


@cache
def _curves(corruption: float, n: int) -> Floats:
    """Training error, risk, certificate and divergence at each width, as four rows."""
    X, y, X_test, y_test = digits(1400, corruption=corruption)
    prior = GaussianNetwork.random([64, 100, 10], rng=2)
    trained = fit_posterior(prior, X[:n], y[:n], steps=400, rate=0.03, rng=3)
    rng, rows = np.random.default_rng(4), []
    for factor in FACTORS:
        posterior = trained.widened(factor)
        found = certify(posterior, prior, X[:n], y[:n], candidates=CANDIDATES, draws=10, rng=rng)
        unseen = posterior.error(X_test, y_test, draws=10, rng=rng).value
        risk = (1 - corruption) * unseen + corruption * 0.9  # a redrawn label is a 1-in-10 guess
        rows.append([found.error.value, risk, found.total, found.divergence])
    return np.array(rows).T


def view(corruption: float, factor: float, n: int) -> View:
    train, risk, bound, divergence = _curves(corruption, n)
    at = FACTORS.index(factor)
    errors = Panel(
        "The certificate",
        WIDTH,
        Axis("error rate", 0, 1.03, ticks={v: f"{v:.0%}" for v in (0, 0.25, 0.5, 0.75, 1)}),
        [
            hline(0.9, "noise", "guessing"),
            line(FACTORS, train, "train", "training error"),
            line(FACTORS, risk, "risk", "estimated risk"),
            line(FACTORS, bound, "bound", "certificate"),
            points([factor], [bound[at]], "chosen"),
        ],
    )
    price = Panel(
        "Distance from the prior",
        WIDTH,
        Axis("KL / n, in nats", 0.005, 50, log=True),
        [
            line(FACTORS, divergence / n, "complexity", "divergence per image"),
            points([factor], [divergence[at] / n], "chosen"),
        ],
    )
    verdict = "better" if bound[at] < 0.9 else "no better"
    return View(
        [errors, price],
        f"On {n:,} images with {corruption:.0%} of the labels redrawn, training error is "
        f"{train[at]:.1%} and the divergence is {typeset(divergence[at])} nats. The certificate "
        f"is {bound[at]:.1%}, {verdict} than guessing; the risk is about {risk[at]:.0%}.",
    )


explorer = Explorer(
    "What a certificate pays for",
    [
        Control("corruption", "Labels redrawn", [0.0, 0.3, 1.0], 0.0, ["0%", "30%", "100%"]),
        Control("factor", "Posterior width", FACTORS, 1.0, [f"× {f:g}" for f in FACTORS]),
        Control("n", "Sample size n", [350, 700, 1400], default=1400),
    ],
    view,
    alt="As the posterior widens, its training error rises and its divergence from the prior "
    "falls. The certificate is least near the trained width, well below guessing and well "
    "above the risk.",
)
