"""Chapter 16: a PAC-Bayes certificate trades training error against divergence from the prior."""

from functools import cache

import numpy as np

from labsupport._checks import Floats
from labsupport.explorers import Axis, Control, Explorer, Panel, View, hline, line, points
from labsupport.networks.certificate import GaussianNetwork, certify, fit_posterior

FACTORS = (0.125, 0.25, 0.5, 0.7, 1.0, 1.4, 2.0, 4.0)
CANDIDATES = 100  # the 72 states here and the chapter's own certificates all hold together
SEED = 761163598  # of the Monte Carlo trials. If a posterior changes, draw a new one afterwards.
RECIPE = """from numpy import*
z=r_[(x-mean(x))/std(x),1]
print(argmax(z@random.normal(0,.3,(65,10))))"""  # the chapter's linear prior
BITS = 7 * (len(RECIPE) + 1) + 18  # 2^18 covers every n up to 1,797 with every percentage redrawn
UNSEEN = slice(1400, None)
SPREAD = Axis(
    "posterior spread, times the trained one",
    0.11,
    4.5,
    log=True,
    ticks={0.125: "1/8", 0.25: "1/4", 0.5: "1/2", 1: "1", 2: "2", 4: "4"},
)


@cache
def _curves(corruption: float, n: int) -> Floats:
    """Training error, risk, certificate and divergence at each spread, as four rows."""
    from sklearn.datasets import load_digits

    X, y = load_digits(return_X_y=True)
    X = np.ascontiguousarray(X)
    X = (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, keepdims=True)
    noise = np.random.default_rng(1)
    noisy = np.where(noise.random(len(y)) < corruption, noise.integers(10, size=len(y)), y)

    prior = GaussianNetwork((np.zeros((65, 10)),), (np.full((65, 10), 0.3),))
    trained = fit_posterior(prior, X[:n], noisy[:n], rescale=False, rng=3)
    rng, rows = np.random.default_rng(SEED), []
    for factor in FACTORS:
        posterior = trained.widened(factor)
        found = certify(
            posterior, prior, X[:n], noisy[:n], candidates=CANDIDATES, bits=BITS, rng=rng
        )
        unseen = posterior.error(X[UNSEEN], y[UNSEEN], rng=rng).value
        risk = (1 - corruption) * unseen + corruption * 0.9  # a redrawn label is a 1-in-10 guess
        rows.append([found.error.value, risk, found.total, found.divergence])
    return np.array(rows).T


def view(corruption: float, factor: float, n: int) -> View:
    train, risk, bound, divergence = _curves(corruption, n)
    at, recipe = FACTORS.index(factor), BITS * np.log(2)
    errors = Panel(
        "The certificate",
        SPREAD,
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
        "What is paid for",
        SPREAD,
        Axis("nats per image", 0.1, 20, log=True),
        [
            line(FACTORS, divergence / n, "complexity", "divergence"),
            hline(recipe / n, "b", "recipe"),
            points([factor], [divergence[at] / n], "chosen"),
        ],
    )
    verdict = "better" if bound[at] < 0.9 else "no better"
    return View(
        [errors, price],
        f"Training error is {train[at]:.1%}, and the risk is about {risk[at]:.1%}. The divergence "
        f"costs {divergence[at] / n:.2f} nats an image, and the recipe {recipe / n:.2f}. The "
        f"certificate is {bound[at]:.1%}, {verdict} than guessing.",
    )


explorer = Explorer(
    "What a certificate pays for",
    [
        Control("corruption", "Labels redrawn", [0.0, 0.3, 1.0], 0.0, ["0%", "30%", "100%"]),
        Control("factor", "Spread", FACTORS, 1.0, [f"× {f:g}" for f in FACTORS]),
        Control("n", "Sample size n", [350, 700, 1400], default=1400),
    ],
    view,
    alt="A narrow posterior has a small training error and a large divergence from the prior. A "
    "wide one has a large training error. The certificate is least near the trained spread, well "
    "below guessing and well above the risk.",
)
