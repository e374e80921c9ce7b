"""Finding a run in a folder, by the settings stored in its files.

A file's name leaves out the settings that were at their defaults when it was written. So once a
default changes, the name no longer says what the file holds.
"""

from dataclasses import replace
from itertools import count
from os import PathLike
from pathlib import Path

from labsupport.deep._checkpoints import load_checkpoint
from labsupport.deep._records import Record, load_record
from labsupport.deep._settings import Settings


def run_name(out: str | PathLike[str], settings: Settings) -> str:
    """The name that this run's files have in the folder ``out``, or else a free one.

    Only names that `run` could have chosen are searched: one chosen by hand is left alone.
    """
    folder, usual = Path(out).expanduser(), settings.name
    start = "_".join(usual.split("_")[:5])  # data, model, variant, n and seed are always named
    names = {path.stem for end in ("json", "pt") for path in folder.glob(f"{start}*.{end}")}
    for name in sorted(names, key=lambda name: (name != usual, name)):
        try:
            stored = _stored_settings(folder, name)
        except (ValueError, OSError):
            if name == usual:  # most likely this run's own, so `run` should report the damage
                return name
            continue
        if replace(stored, epochs=settings.epochs) == settings:
            return name
    choices = (usual if number == 1 else f"{usual}_{number}" for number in count(1))
    return next(name for name in choices if name not in names)


def _stored_settings(folder: Path, name: str) -> Settings:
    if (record := folder / f"{name}.json").exists():
        return load_record(record).settings
    return load_checkpoint(folder / f"{name}.pt").settings


def finished_record(out: str | PathLike[str] | None, settings: Settings) -> Record | None:
    """The record in the folder ``out`` that training with these settings would reproduce."""
    if out is None:
        return None
    path = Path(out, run_name(out, settings) + ".json").expanduser()
    try:
        record = load_record(path)
    except (FileNotFoundError, ValueError):  # `run` reports damage, and then a sweep goes on
        return None
    ended_sooner = record.stopped != "epochs" and record.epochs < settings.epochs
    return record if ended_sooner or record.epochs == settings.epochs else None
