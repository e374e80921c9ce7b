"""The state of an unfinished run, on disk."""

import io
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import torch

from labsupport._files import write_file
from labsupport.deep._records import FORMAT, newer_format
from labsupport.deep._settings import Settings


class Checkpoint(NamedTuple):
    settings: Settings
    log: dict[str, Any]  # time spent, and on what hardware
    trainer: dict[str, Any]

    @property
    def epochs(self) -> int:
        return len(self.trainer["curves"]["loss"])

    def save(self, path: Path) -> None:
        content = {"format": FORMAT} | self._asdict() | {"settings": asdict(self.settings)}
        buffer, before = io.BytesIO(), torch.serialization.get_crc32_options()
        torch.serialization.set_crc32_options(True)
        try:
            torch.save(content, buffer)
        finally:
            torch.serialization.set_crc32_options(before)
        write_file(path, buffer.getvalue())


def load_checkpoint(path: Path) -> Checkpoint:
    """Read a checkpoint, or raise ValueError if any of its content is damaged."""
    data = path.read_bytes()
    try:
        saved = torch.load(_verified(data), map_location="cpu", weights_only=True)
        if saved["format"] <= FORMAT:
            return Checkpoint(Settings(**saved["settings"]), saved["log"], saved["trainer"])
    except MemoryError:
        raise
    except Exception as error:  # damaged bytes can make either reader raise nearly anything
        raise ValueError(
            f"{path} is damaged, or is not a checkpoint: move it away to start again"
        ) from error
    raise ValueError(newer_format(path, saved["format"]))


def _verified(data: bytes) -> io.BytesIO:
    """A copy of a zip archive, made of members that match their checksums.

    PyTorch writes the checksums but never reads them. It gets a copy because it also obeys
    flags in the archive's index, which no checksum covers.
    """
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name))
    copy.seek(0)
    return copy
