"""Copies of Pyodide: fetch one, check one against its lock file, or put one in the site."""

import json
import shutil
from pathlib import Path
from typing import Any

import pooch

from tools.runtime import ADDRESS, CORE, KERNEL, LOCK, STACK, VERSION, with_dependencies


def _used(lock: Path) -> dict[str, Any]:
    """A lock file, cut down to the packages that the course uses."""
    whole = json.loads(lock.read_text(encoding="utf-8"))
    names = with_dependencies(STACK + KERNEL, whole["packages"])
    return {**whole, "packages": {name: whole["packages"][name] for name in names}}


def fetch(folder: Path, address: str = ADDRESS) -> None:
    """Download what the course uses. The lock file comes last, and marks the copy complete."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in (LOCK, *CORE):  # these have no checksum, so an old file would pass for a new one
        (folder / name).unlink(missing_ok=True)
    whole = Path(pooch.retrieve(address + LOCK, None, f"whole-{LOCK}", folder))
    try:
        lock = _used(whole)
    finally:
        whole.unlink()
    checksums = {entry["file_name"]: entry["sha256"] for entry in lock["packages"].values()}
    for name, checksum in (dict.fromkeys(CORE) | checksums).items():
        pooch.retrieve(address + name, checksum, name, folder)
    (folder / LOCK).write_text(json.dumps(lock), encoding="utf-8")


def checked(folder: Path) -> dict[str, Any]:
    """The copy's lock file, once its version and every package's checksum have been found right."""
    remedy = "`make pyodide` fetches a good copy"
    if missing := [name for name in (LOCK, *CORE) if not (folder / name).is_file()]:
        raise ValueError(f"{folder} has no {missing[0]}; {remedy}")
    if f'"{VERSION}"'.encode() not in (folder / "pyodide.mjs").read_bytes():
        raise ValueError(f"the Pyodide in {folder} is not version {VERSION}; {remedy}")
    lock = _used(folder / LOCK)
    for entry in lock["packages"].values():
        path = folder / entry["file_name"]
        if not path.is_file() or pooch.file_hash(str(path)) != entry["sha256"]:
            raise ValueError(f"{path} is missing, or is not the file that {LOCK} names; {remedy}")
    return lock


def install(folder: Path, target: Path) -> None:
    """Copy what the course uses, and nothing else."""
    lock = checked(folder)
    target.mkdir()
    for name in (*CORE, *(entry["file_name"] for entry in lock["packages"].values())):
        shutil.copyfile(folder / name, target / name)
    (target / LOCK).write_text(json.dumps(lock), encoding="utf-8")


def measure(folder: Path) -> dict[str, Any]:
    """The catalogue of a copy."""
    packages = checked(folder)["packages"]
    return {
        "version": VERSION,
        "core": sum((folder / name).stat().st_size for name in CORE),
        "packages": {
            name: {
                "bytes": (folder / packages[name]["file_name"]).stat().st_size,
                "depends": packages[name]["depends"],
                "imports": packages[name]["imports"],
            }
            for name in with_dependencies(STACK, packages)
        },
    }
