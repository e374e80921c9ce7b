from typing import Any

import numpy as np
from matplotlib.axes import Axes
from sklearn.datasets import load_digits

from labsupport import deep
from labsupport.networks import margins
from labsupport.networks.certificate import kl_inverse
from labsupport.plots import colour, line


def _train(**settings: Any) -> Any:
    return deep.run(model="mlp-1x256", data="digits", n=1000, device="cpu", **settings)


def learning_curves(ax: Axes) -> str:
    errors = []
    for variant, role in [("true-labels", "a"), ("random-labels", "b")]:
        result = _train(variant=variant, track=True)
        curve = 1 - np.array(result.curves["train_accuracy"])
        ax.plot(range(1, len(curve) + 1), curve, **line(role), label=variant.replace("-", " "))
        errors.append(1 - result.test_accuracy)
    ax.set(xlabel="epoch", ylabel="training error")
    ax.legend()
    return f"1,000 digits and 256 hidden units. Test errors: {errors[0]:.0%} and {errors[1]:.0%}."


def corruption(ax: Axes) -> str:
    shares = [0, 0.2, 0.4, 0.6, 0.8, 1]
    runs = [_train(variant="true-labels", corruption=share) for share in shares]
    ax.plot(shares, [1 - r.test_accuracy for r in runs], **line("risk", marker="o"), label="test")
    ax.plot(shares, [1 - r.train_accuracy for r in runs], **line("train"), label="training")
    ax.set(xlabel="share of labels redrawn at random", ylabel="error rate")
    ax.legend()
    return "The same network and the same 1,000 digits. Test labels are the true ones."


def descent(ax: Axes) -> str:
    rng = np.random.default_rng(0)
    X, y, w = rng.normal(size=(20, 50)), rng.normal(size=20), np.zeros(50)
    norms = []
    for _ in range(300):
        w = w - 0.002 * X.T @ (X @ w - y)
        norms.append(np.linalg.norm(w))
    least = np.linalg.pinv(X) @ y
    ax.plot(range(1, 301), norms, **line("fit"), label="gradient descent")
    ax.axhline(float(np.linalg.norm(least)), **line("truth"), label="exact fit of least norm")
    ax.set(xlabel="step", ylabel="norm of the weights", xscale="log")
    ax.legend(loc="lower right")
    return "20 examples and 50 weights, so infinitely many weight vectors fit exactly."


def double_descent(ax: Axes) -> str:
    X, y = load_digits(return_X_y=True)
    rng = np.random.default_rng(0)
    order = rng.permutation(len(y))
    features, y = np.maximum((X - X.mean(axis=0))[order] @ rng.normal(size=(64, 2000)), 0), y[order]
    widths, errors = [10, 20, 40, 70, 100, 140, 170, 200, 230, 300, 500, 1000, 2000], []
    for p in widths:
        weights = np.linalg.pinv(features[:200, :p]) @ np.eye(10)[y[:200]]
        wrong = np.argmax(features[:, :p] @ weights, axis=1) != y
        errors.append([wrong[:200].mean(), wrong[200:].mean()])
    train, test = np.transpose(errors)
    ax.plot(widths, test, **line("risk", marker="o"), label="test")
    ax.plot(widths, train, **line("train"), label="training")
    ax.set(xlabel="random features", ylabel="error rate", xscale="log")
    ax.legend()
    return f"200 digits. The test error peaks at {widths[test.argmax()]} features."


def normalized_margins(ax: Axes) -> str:
    medians = []
    for variant, role in [("true-labels", "a"), ("random-labels", "b")]:
        result = _train(variant=variant, binary=True)
        sample = result.sample
        found = margins.normalized_margins(result.network, sample.x_train, sample.y_train)
        ax.ecdf(found, **line(role), label=variant.replace("-", " "))
        medians.append(np.median(found))
    ax.axvline(0, color=colour("guide"), linewidth=0.8)
    ax.set(xlabel="normalized margin", ylabel="share of examples below")
    ax.legend(loc="lower right")
    ratio = medians[0] / medians[1]
    return f"Low against high digits. The median is {ratio:.0f} times larger on true labels."


def certificate(ax: Axes) -> str:
    budgets = np.geomspace(1e-3, 1, 60)
    for error, role in [(0.3, "c"), (0.1, "b"), (0.0, "a")]:
        risks = [kl_inverse(error, budget) for budget in budgets]
        ax.plot(budgets, risks, **line(role), label=f"training error {error:g}")
    ax.axhline(0.5, **line("guide"), label="guessing")
    ax.set(xlabel="right side of the inequality", ylabel="certified risk", xscale="log")
    ax.legend(loc="upper left")
    return "The divergence must be well below the number of examples."
