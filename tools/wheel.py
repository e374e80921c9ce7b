"""Wheels for the site: the package's own, and installed pure-Python ones for the browser."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

import labsupport
from tools.pages import ROOT

NAME = f"labsupport-{labsupport.__version__}-py3-none-any.whl"
EPOCH = 315_619_200  # a fixed date in 1980 gives the same bytes from the same source


def build(folder: Path) -> Path:
    """Write the package's wheel. Working on a copy leaves no litter, and needs no network."""
    with tempfile.TemporaryDirectory() as scratch:
        litter = shutil.ignore_patterns("__pycache__")
        for package in ("labsupport", "labstaff"):
            shutil.copytree(ROOT / package, Path(scratch, package), ignore=litter)
        for name in ("pyproject.toml", "LICENSE"):
            shutil.copy(ROOT / name, scratch)
        script = "from setuptools import build_meta; build_meta.build_wheel('dist')"
        settings = os.environ | {"SOURCE_DATE_EPOCH": str(EPOCH)}
        command = [sys.executable, "-c", script]
        done = subprocess.run(command, cwd=scratch, env=settings, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"the wheel did not build:\n{done.stderr}")
        return Path(shutil.copyfile(Path(scratch, "dist", NAME), folder / NAME))


def file_name(name: str) -> str:
    """The name of the wheel of an installed pure-Python distribution."""
    return f"{name}-{metadata.version(name)}-py3-none-any.whl"


def repack(name: str, folder: Path) -> Path:
    """Write an installed pure-Python distribution as a wheel again."""
    installed, path = metadata.distribution(name), folder / file_name(name)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        for file in installed.files or []:
            if file.suffix != ".pyc" and not {"..", "tests"} & set(file.parts):
                wheel.write(file.locate(), file.as_posix())
    return path
