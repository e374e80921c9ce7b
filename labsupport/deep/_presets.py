"""Named lists of experiments."""

from dataclasses import asdict
from typing import Any

from labsupport import _checks
from labsupport.deep._paper import PaperRow, paper_table
from labsupport.deep._records import recorded_runs
from labsupport.deep._settings import VARIANTS

PRESETS = ("small", "quick", "paper", "recorded")
WEIGHT_DECAY = 0.0005  # the paper does not give its value


def preset(name: str) -> list[dict[str, Any]]:
    """The experiments of a preset, as a list of keyword arguments to edit or pass to `sweep`.

    ``"small"``
        500 digits: the paper's Figure 1, and three rows of its Table 1. Seconds on a CPU.
    ``"quick"``
        CIFAR-10: Figure 1 with AlexNet, and nine rows of Table 1. Meant for a GPU: an
        estimated 15 to 30 minutes on a T4, which has not been measured.
    ``"paper"``
        CIFAR-10: all of Figure 1 and Table 1. Hours on a GPU.
    ``"recorded"``
        The settings of the runs in `recorded_runs`.

    See Also
    --------
    estimate_seconds : How long a preset will take on your hardware.

    Examples
    --------
    >>> preset("small")[0]["model"], len(preset("paper"))
    ('small-cnn', 49)
    """
    _checks.choice(name, "preset", PRESETS)
    if name == "recorded":
        return [asdict(record.settings) for record in recorded_runs()]
    rows, levels = paper_table(), [0.25, 0.5, 0.75]
    if name == "small":
        data, models = "digits", ["small-cnn", "mlp-1x512"]
        rows = [row for row in rows if row.model == "mlp-1x512"]
    elif name == "quick":
        data, models = "cifar10", ["alexnet"]
        extra = ("inception", "neither")
        rows = [row for row in rows if row.model.startswith("mlp") or row[:2] == extra]
    else:
        data, models = "cifar10", ["inception", "alexnet", "mlp-1x512"]
        levels = [tenths / 10 for tenths in range(1, 10)]

    experiments = [_experiment(models[0], data, variant) for variant in VARIANTS]
    for model in models:
        experiments += [_experiment(model, data, variant) for variant in VARIANTS[:2]]
        experiments += [_experiment(model, data, "true-labels", corruption=q) for q in levels]
    experiments += [_table_row(row, data) for row in rows]
    return [e for i, e in enumerate(experiments) if e not in experiments[:i]]


def _table_row(row: PaperRow, data: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if "decay" in row.condition:
        options["weight_decay"] = WEIGHT_DECAY
    if "crop" in row.condition:
        options["augment"] = True
    variant = "random-labels" if row.condition == "random labels" else "true-labels"
    return _experiment(row.model, data, variant, **options)


def _experiment(model: str, data: str, variant: str, **options: Any) -> dict[str, Any]:
    if data == "cifar10":
        # The paper's rate decays by 0.95 an epoch, which is spent after 100 epochs. Runs that
        # must memorize get the slower default, 0.98.
        learning = variant == "true-labels" and "corruption" not in options
        options |= {"rate_decay": 0.95, "epochs": 100} if learning else {"epochs": 150}
    else:
        options |= {"n": 500} | ({"learning_rate": 0.03} if model == "small-cnn" else {})
    return {"model": model, "data": data, "variant": variant} | options
