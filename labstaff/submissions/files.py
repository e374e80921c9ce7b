"""List and read the files in a folder or zip."""

import contextlib
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePosixPath

from labstaff.submissions.labels import Label, label_of
from labstaff.submissions.notebook import Cell, Ungradable, read_cells
from labstaff.submissions.times import read_time

COPY = re.compile(r"(?:\s*\((\d+)\)|[-_ ]v?(\d{1,2}))$")
DOCUMENTS = {".pdf", ".docx", ".py", ".html", ".zip"}  # handed in with a notebook, or for one
_LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True, eq=False)
class File:
    """The file at ``path``, or an entry of the open zip that lies there."""

    name: PurePosixPath
    path: Path
    entry: tuple[zipfile.ZipFile, zipfile.ZipInfo] | None = None

    @property
    def is_notebook(self) -> bool:
        """Safari saves hw1.ipynb.json, but Colab prints to "hw1.ipynb - Colab.pdf"."""
        return ".ipynb" in self.name.name.lower() and self.name.suffix.lower() not in DOCUMENTS

    @cached_property
    def label(self) -> Label | None:
        return label_of(self.name)

    @property
    def own_name(self) -> str:
        """The name that the student gave it."""
        return self.name.name.removeprefix(self.label.text if self.label else "")

    @property
    def size(self) -> int:
        return self.entry[1].file_size if self.entry else self.path.stat().st_size

    @property
    def source(self) -> str:
        """Tells one download from the next."""
        return str(self.path.stat().st_mtime_ns)

    def checksum(self) -> int:
        return self.entry[1].CRC if self.entry else zlib.crc32(self.read())

    @property
    def named_time(self) -> datetime:
        return (self.label and self.label.time and read_time(self.label.time)) or datetime.min

    def recency(self) -> tuple[object, ...]:
        """Larger for a later upload. File times come last: downloading resets them."""
        label, copy = self.label, COPY.search(self.name.stem)
        if self.entry:
            when = self.entry[1].date_time
        else:
            when = datetime.fromtimestamp(self.path.stat().st_mtime).timetuple()[:6]
        number = int(copy[1] or copy[2]) if copy else 0
        return label.upload if label else 0, self.named_time, number, when

    def read(self) -> bytes:
        try:
            if not self.entry:
                return self.path.read_bytes()
            with self.entry[0].open(self.entry[1]) as entry:
                return entry.read(self.size + 1)
        except Exception as error:  # each compression method has errors of its own
            raise Ungradable("unreadable", f"The file cannot be read: {error}") from None

    def cells(self, megabytes: float) -> list[Cell]:
        if self.size > megabytes * 1e6:
            reason = f"The file has {self.size / 1e6:.3g} MB, and the limit is {megabytes:g} MB."
            raise Ungradable("too-large", reason)
        return read_cells(self.read())


def _clean(name: str) -> PurePosixPath:
    name = name.encode(errors="replace").decode().replace("\\", "/")
    return PurePosixPath(unicodedata.normalize("NFC", name))


def _entries(source: Path, archive: zipfile.ZipFile) -> Iterator[File]:
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if not member.is_dir():
            yield File(_clean(name), source, (archive, member))


@contextlib.contextmanager
def open_files(source: Path, skip: Iterable[Path] = ()) -> Iterator[list[File]]:
    """The files in a folder or zip, without hidden ones and those in or under ``skip``.

    A zip is opened once, since every opening reads the list of all its entries.
    """
    with contextlib.ExitStack() as stack:
        if source.is_dir():
            skipped = {path.resolve() for path in skip}
            files = [
                File(_clean(path.relative_to(source).as_posix()), path)
                for path in source.rglob("*")
                if path.is_file() and not skipped & {(real := path.resolve()), *real.parents}
            ]
        elif not source.exists():
            raise ValueError(f"{source} does not exist; give a folder or a zip of notebooks")
        elif source.suffix.lower() == ".ipynb":
            files = [File(_clean(source.name), source)]
        else:
            try:
                files = list(_entries(source, stack.enter_context(zipfile.ZipFile(source))))
            except zipfile.BadZipFile:
                raise ValueError(f"{source} is not a folder or a complete zip file") from None
        files = [
            file
            for file in files
            if not any(p in _LITTER or (p.startswith(".") and p != "..") for p in file.name.parts)
        ]
        if not files:
            raise ValueError(f"{source} holds no files")
        yield sorted(files, key=lambda file: file.name.parts)
