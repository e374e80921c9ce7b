"""A copy of the project, for tests that change its settings."""

import shutil
import subprocess
import sys

import yaml

from tools.course import AUTHORS, BOOK
from tools.pages import ROOT


def python(*arguments, cwd=ROOT):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)


def configure(folder, title=BOOK, author=AUTHORS, chapters="all"):
    settings = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
    settings |= {"title": title, "author": author, "chapters": chapters}
    (folder / "_config.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")


def copy_project(folder):
    """The whole book under its own title, without the masters."""
    for name in ("labsupport", "labstaff", "tools", "book", "lectures", "notebooks"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("_toc.yml", "README.md", "CITATION.cff", "pyproject.toml", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    configure(folder)
    return folder
