"""The record of a finished run, as an object and as JSON. Reading one needs no PyTorch."""

import json
import os
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from labsupport._files import write_file
from labsupport.deep._settings import Settings

FORMAT = 2  # Format 1 lacks the setting high_pass, which `Settings` then reads as off.


@dataclass(frozen=True, repr=False)
class Record:
    """What a run measured, and how.

    Attributes
    ----------
    settings
        Every setting, the seed included.
    train_accuracy, test_accuracy
        Fractions correct at the end, in evaluation mode: on all the images and labels that
        were fitted, and on the test images with their true labels.
    parameters
        Number of trained parameters.
    stopped
        ``"fitted"`` (reached ``stop_at``), ``"early"`` (early stopping) or ``"epochs"``.
    curves
        One value an epoch. ``"loss"`` and ``"running_accuracy"`` are averages over the epoch's
        batches. ``track=True`` adds ``"train_loss"``, ``"train_accuracy"``, ``"test_loss"`` and
        ``"test_accuracy"``; early stopping adds the same two for ``"validation"``.
    wall_seconds, cpu_seconds
        Time spent training, over all sittings.
    hardware
        Device, its name, CPU threads and precision: one entry, or more if the run was moved.
    versions
        Of Python, labsupport, PyTorch and NumPy.
    """

    settings: Settings
    train_accuracy: float
    test_accuracy: float
    parameters: int
    stopped: str
    curves: dict[str, list[float]]
    wall_seconds: float
    cpu_seconds: float
    hardware: list[dict[str, Any]]
    versions: dict[str, str]

    @property
    def epochs(self) -> int:
        """Epochs trained."""
        return len(self.curves["loss"])

    @property
    def interpolated(self) -> bool:
        """Whether the network gets at most one training label in a thousand wrong."""
        return self.train_accuracy >= 0.999

    @property
    def machine(self) -> str:
        """The hardware in words, for a caption."""
        return " then ".join(
            f"{h['name']} CPU, {h['threads']} thread{'s' * (h['threads'] > 1)}, {h['precision']}"
            if h["device"] == "cpu"
            else f"{h['name']}, {h['precision']}"
            for h in self.hardware
        )

    def __repr__(self) -> str:
        s = self.settings
        extras = [
            key.replace("_", " ") + ("" if value is True else f" {value:g}")
            for key in ("corruption", "binary", "high_pass", "weight_decay", "dropout", "augment")
            if (value := getattr(s, key))
        ] + ["early stopping"] * s.early_stopping
        return (
            f"{', '.join([f'{s.model} on {s.data}', s.variant, *extras])}, n = {s.n:,}: "
            f"train {self.train_accuracy:.2%}, test {self.test_accuracy:.2%} "
            f"after {self.epochs} epoch{'s' * (self.epochs > 1)}"
            + ("" if self.interpolated else " (did not interpolate)")
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the record as JSON, one field a line."""
        content = {"format": FORMAT} | {f.name: getattr(self, f.name) for f in fields(Record)}
        content |= {"settings": asdict(self.settings), "interpolated": self.interpolated}
        lines = [f' "{key}": {json.dumps(value)}' for key, value in content.items()]
        write_file(Path(path), "{\n" + ",\n".join(lines) + "\n}\n")


def load_record(path: str | os.PathLike[str]) -> Record:
    """Read a record that `run`, `sweep` or ``labsupport random-labels`` wrote.

    See Also
    --------
    recorded_runs : The records that ship with the course.
    """
    try:
        content = json.loads(Path(path).read_text(encoding="utf-8"))
        if content["format"] <= FORMAT:
            content["settings"] = Settings(**content["settings"])
            return Record(**{f.name: content[f.name] for f in fields(Record)})
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is not the record of a run ({error!r})") from error
    raise ValueError(newer_format(path, content["format"]))


def recorded_runs() -> list[Record]:
    """The CIFAR-10 runs that ship with the course. Each names its hardware and its n.

    Returns
    -------
    list of Record
        In the order of their file names.

    See Also
    --------
    compare_with_paper : Sets them beside the published results.
    """
    return [load_record(path) for path in sorted(Path(__file__).parent.glob("recorded/*.json"))]


def newer_format(path: str | os.PathLike[str], found: int) -> str:
    return f"{path} has format {found}, and this labsupport reads up to {FORMAT}: upgrade it"
