"""Where the masters are: in ``coursework/``, or in the folder that ``--masters`` names."""

import argparse
from pathlib import Path

DEFAULT = Path(__file__).resolve().parents[1] / "coursework"
HELP = "the masters' folder (default: coursework)"
_CONTENTS = ("*/assignment.md", "solutions/*.md", "exam/*")


def folder(text: str) -> Path:
    """The ``type`` of a ``--masters`` argument, so that a wrong one stops a tool at once."""
    path = Path(text).expanduser().resolve()
    if not text or not path.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {text!r}")
    if not any(any(path.glob(pattern)) for pattern in _CONTENTS):
        raise argparse.ArgumentTypeError(
            f"{path} holds no masters: name the folder that holds hw1/, solutions/ and exam/"
        )
    return path


def add_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--masters", type=folder, metavar="DIR", help=HELP)
