"""Write a file all or nothing, by way of a draft beside it."""

import hashlib
import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

_DRAFT = re.compile(r"\.([0-9a-f]{16}){1,2}\.part")
_ABANDONED_SECONDS = 3600  # a younger draft may belong to a process that is still writing


def write_file(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that an interruption or a power cut leaves the old one whole.

    The file keeps its permissions, and a link to it stays a link. Drafts that a killed process
    left in the same folder over an hour ago are removed.
    """
    data = content.encode(errors="replace") if isinstance(content, str) else content
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(target.parent)
    draft = target.with_name(f"{_draft_prefix(target)}{os.urandom(8).hex()}.part")
    try:
        with draft.open("wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except PermissionError:
        raise PermissionError(f"cannot write {path}; close it and run this again") from None
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Remove this file's drafts, however new. Only the file's sole writer may do so."""
    target = path.resolve()
    for draft in target.parent.glob(f"{_draft_prefix(target)}*.part"):
        draft.unlink(missing_ok=True)


def _draft_prefix(target: Path) -> str:
    """A hash, because the name itself may be as long as the file system allows."""
    return "." + hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]


def _remove_abandoned(folder: Path) -> None:
    for draft in folder.glob(".*.part"):
        with suppress(OSError):  # it may be gone by now, or be another user's
            old = time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS
            if old and _DRAFT.fullmatch(draft.name):
                draft.unlink()
