"""Arguments and messages that several commands have."""

import argparse
import os
import sys
from importlib.util import find_spec
from pathlib import Path

_TEACH = [
    "IPython",
    "psutil",
    "filelock",
    "jinja2",
    "markdown_it",
    "mdit_py_plugins",
    "latex2mathml",
]


def add_assignment(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", help="the name of an assignment, such as hw1")
    add_masters(parser)


def add_masters(parser: argparse.ArgumentParser) -> None:
    text = "the masters' folder (default: coursework)"
    parser.add_argument("--masters", type=Path, metavar="DIR", help=text)


def add_secret(parser: argparse.ArgumentParser) -> None:
    text = "the term's secret, which sets the numbers"
    parser.add_argument("--secret", default="", metavar="TEXT", help=text)


def add_course(parser: argparse.ArgumentParser) -> None:
    text = "due dates, extensions and the late rule; the gradebook remembers this file"
    parser.add_argument("--course", type=Path, metavar="TOML", help=text)


def add_gradebook(parser: argparse.ArgumentParser) -> None:
    add_assignment(parser)
    parser.add_argument("gradebook", type=Path, help="the CSV file that `grade` wrote")
    add_course(parser)


def require_tools() -> None:
    if lacking := [name for name in _TEACH if find_spec(name) is None]:
        raise ImportError(
            f'this needs {", ".join(lacking)}; in the course\'s folder, run pip install ".[teach]"'
        )


def say(text: str) -> None:
    """Print, even where the console cannot show a student's name.

    If the reader has left, as ``head`` does, the rest is dropped and the command finishes its work.
    """
    encoding = sys.stdout.encoding or "utf-8"
    text = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
