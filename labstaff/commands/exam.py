"""Draw an exam from the bank, for Moodle, for Canvas and on paper."""

import argparse
from pathlib import Path

from labstaff.commands._shared import add_masters, add_secret, require_tools, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--chapters", nargs="+", metavar="LIST", help="such as 1-8,12 (default: the whole bank)")
    add_secret(parser)
    add("--out", type=Path, metavar="DIR", help="where to write the exam")
    text = "check each question against its second computation, on N seeds (default: 100)"
    add("--verify", type=int, nargs="?", const=100, metavar="N", help=text)
    add_masters(parser)


def main(args: argparse.Namespace) -> int:
    require_tools()
    from labstaff import chapters
    from labstaff.exams import bank, verify

    questions = bank.load(args.chapters and chapters.parse(" ".join(args.chapters)), args.masters)
    faults = [fault for question in questions for fault in verify.faults(question, args.verify)]
    say("\n".join(faults) or f"No faults in {len(questions)} questions, on {args.verify} seeds.")
    return int(bool(faults))
