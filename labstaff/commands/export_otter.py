"""Convert an assignment for Otter-Grader."""

import argparse
from pathlib import Path

from labstaff.commands._shared import add_assignment, add_secret, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_assignment(parser)
    text = "the autograder to write"
    parser.add_argument("--out", type=Path, required=True, metavar="ZIP", help=text)
    add_secret(parser)


def main(args: argparse.Namespace) -> int:
    from labstaff.assignments import master, otter

    if args.out.suffix.lower() != ".zip":
        raise ValueError(f"--out must name a zip file, such as autograder.zip, not {args.out}")
    otter.export(master.find(args.assignment, args.masters), args.out, args.secret)
    say(f"Wrote {args.out}. It holds the solutions: keep it from students.")
    return 0
