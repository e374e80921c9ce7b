"""Everything that decides the result of a run, checked before any work starts."""

import re
from dataclasses import asdict, dataclass, fields
from typing import Any

from labsupport import _checks

MODELS = ("mlp-1x512", "mlp-3x512", "alexnet", "inception", "inception-no-bn", "small-cnn")
VARIANTS = ("true-labels", "random-labels", "shuffled-pixels", "random-pixels", "gaussian")
SIZES = {"digits": 1797, "fashion-mnist": 60_000, "cifar10": 50_000}


@dataclass(frozen=True)
class Settings:
    """The settings of one run. `run` describes them, and fills in their defaults."""

    model: str
    data: str
    variant: str
    n: int
    seed: int
    learning_rate: float
    rate_decay: float
    batch_size: int
    epochs: int
    stop_at: float | None
    momentum: float = 0.9
    corruption: float = 0.0
    binary: bool = False
    weight_decay: float = 0.0
    dropout: float = 0.0
    augment: bool = False
    early_stopping: bool = False
    patience: int = 10
    track: bool = False
    high_pass: bool = False

    @property
    def name(self) -> str:
        """A file name that differs between runs, except in their limit on epochs."""
        usual = asdict(make_settings(model=self.model, data=self.data, n=self.n))
        usual["high_pass"] = False  # named whenever it is on, so files of format 1 keep their names
        parts = [self.data, self.model, self.variant, f"n{self.n}", f"seed{self.seed}"]
        for key, value in asdict(self).items():
            if key not in ("variant", "seed", "epochs") and value != usual[key]:
                parts.append(key.replace("_", "-") + ("" if value is True else str(value)))
        return "_".join(parts)


def mlp_size(model: str) -> tuple[int, int] | None:
    """Hidden layers and width, if ``model`` names a multilayer perceptron."""
    match = re.fullmatch(r"mlp-([1-9]\d?)x([1-9]\d{0,4})", model)
    return (int(match[1]), int(match[2])) if match else None


def check_model(model: str) -> None:
    if not isinstance(model, str) or not (model in MODELS or mlp_size(model)):
        raise ValueError(
            f"unknown model {model!r}: choose from {', '.join(MODELS)} or mlp-<layers>x<width>"
        )


def check_sample(data: str, variant: str, n: int | None, seed: int, corruption: float) -> int:
    """Check the description of a sample, and return its size."""
    _checks.choice(data, "data", SIZES)
    _checks.choice(variant, "variant", VARIANTS)
    _checks.count(seed, "seed", 0)
    if _checks.number(corruption, "corruption", 0, 1) and variant == "random-labels":
        raise ValueError(
            "corruption has no effect on the variant random-labels, where every label is "
            "already redrawn: use it with true-labels"
        )
    if n is None:
        return 1000 if data == "digits" else SIZES[data]
    if _checks.count(n, "n") > SIZES[data]:
        raise ValueError(f"n = {n:,} is beyond the data: {data} has {SIZES[data]:,} images")
    return int(n)


def make_settings(
    *,
    model: str,
    data: str,
    variant: str = "true-labels",
    n: int | None = None,
    seed: int = 0,
    **options: Any,
) -> Settings:
    """Check the settings of a run and fill in defaults that suit its model and data."""
    known = [field.name for field in fields(Settings)]
    if unknown := sorted(set(options) - set(known)):
        raise TypeError(f"unknown setting {unknown[0]!r}: choose from {', '.join(known)}")
    check_model(model)
    n = check_sample(data, variant, n, seed, options.get("corruption", 0.0))
    if data == "digits" and n == SIZES[data]:
        raise ValueError(f"n = {n:,} leaves no digits to test on: choose a smaller n")
    given = asdict(Settings(model, data, variant, n, int(seed), **_defaults(model, data, n)))
    given |= options
    for key in "batch_size", "epochs", "patience":
        given[key] = _checks.count(given[key], key)
    for key in "learning_rate", "weight_decay":
        given[key] = _checks.number(given[key], key, 0, strict=key == "learning_rate")
    for key in "corruption", "dropout", "momentum", "rate_decay", "stop_at":
        if not (key == "stop_at" and given[key] is None):
            given[key] = _checks.number(given[key], key, 0, 1)
    for key, end in ("dropout", 1), ("momentum", 1), ("rate_decay", 0), ("stop_at", 0):
        if given[key] == end:
            raise ValueError(f"{key} must be {'below' if end else 'above'} {end}")
    for key in "binary", "augment", "early_stopping", "track", "high_pass":
        if given[key] not in (True, False):
            raise TypeError(f"{key} must be True or False, got {given[key]!r}")
        given[key] = bool(given[key])
    if given["early_stopping"] and n < 5:
        raise ValueError(f"early_stopping holds out a fifth of the sample, so n = {n} is too few")
    return Settings(**given)


def _defaults(model: str, data: str, n: int) -> dict[str, Any]:
    digits = data == "digits"
    rate = 0.1 if model == "inception" or (digits and mlp_size(model)) else 0.01
    batch = 100 if digits else 128
    if model == "inception-no-bn":
        # At 0.01 its loss keeps jumping back to ln 10. The lower rate takes more steps, which
        # a small sample can only give in small batches.
        rate, batch = 0.003, 32 if n <= 5000 else batch
    return {
        "learning_rate": rate,
        # The same decay per image seen, whatever n: a subset needs its steps as much as the whole.
        "rate_decay": 1.0 if digits else round(0.98 ** (n / 50_000), 4),
        "batch_size": batch,
        "epochs": 500 if digits else 300,
        "stop_at": 1.0 if digits else 0.999,
        "high_pass": needs_high_pass(data),
    }


def needs_high_pass(data: str) -> bool:
    """Whether the images are too alike for SGD to fit random labels unless they are filtered.

    Fashion-MNIST's images of one kind of garment share a silhouette, which holds most of their
    energy. What tells them apart is fine detail, and a rate that is stable for the first is far
    too slow for the second.
    """
    return data == "fashion-mnist"
