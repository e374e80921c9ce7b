"""Draw an exam from the bank, for Moodle, for Canvas and on paper."""

import argparse
import textwrap
from pathlib import Path

from labstaff.commands._shared import add_masters, add_secret, require_tools, say

_MOST_SEEDS = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    text = "such as 1-8,12 (default: the whole bank)"
    add("--chapters", nargs="+", action="extend", metavar="LIST", help=text)
    add_secret(parser)
    add("--out", type=Path, metavar="DIR", help="where to write the exam")
    add("--title", default="Examination", metavar="TEXT", help="its heading (default: %(default)s)")
    text = "how many, spread over chapters and kinds (default: all, or just those picked)"
    add("--questions", type=int, metavar="N", help=text)
    text = "questions to include, by the names that --list shows"
    add("--pick", nargs="+", action="extend", default=[], metavar="NAME", help=text)
    text = "how many papers, with the same questions and other numbers (default: 1)"
    add("--versions", type=int, default=1, metavar="N", help=text)
    add("--list", action="store_true", help="show the questions of these chapters")
    text = "check each question against its second computation, on N seeds (default: 100)"
    add("--verify", type=int, nargs="?", const=100, metavar="N", help=text)
    add_masters(parser)


def main(args: argparse.Namespace) -> int:
    require_tools()
    from labstaff import chapters
    from labstaff.exams import bank, exam, folder, verify

    if args.out is None and args.verify is None and not args.list:
        raise ValueError("give --out DIR to write an exam, --list to see the bank, or --verify")
    if args.verify is not None and not 1 <= args.verify <= _MOST_SEEDS:
        raise ValueError(f"--verify takes from 1 to {_MOST_SEEDS} seeds")
    questions = bank.load(args.chapters and chapters.parse(" ".join(args.chapters)), args.masters)
    if args.list:
        width = max(len(question.name) for question in questions)
        for question in questions:
            drawn = question.example
            start = textwrap.shorten(drawn.text, 70, placeholder=" ...")
            say(f"{question.name:{width}}  {drawn.kind:11} {drawn.points:2g} points  {start}")
    if args.verify is not None:
        faults = [fault for question in questions for fault in verify.faults(question, args.verify)]
        say("\n".join(faults) or f"No faults. Questions: {len(questions)}; seeds: {args.verify}.")
        if faults:
            return 1
    if args.out is None:
        return 0
    made = exam.draw(
        questions,
        args.secret,
        title=args.title,
        size=args.questions,
        names=" ".join(args.pick).replace(",", " ").split(),
        versions=args.versions,
    )
    names = folder.write(made, args.out)
    papers, first = [name for name in names if name.startswith("paper")], made.papers[0]
    say(f"Wrote to {args.out}, for {first.points:g} points: {' '.join(first.questions)}")
    if args.questions is None and not args.pick:
        say(f"These are all {len(questions)} questions. For a shorter exam, add --questions N.")
    if args.chapters is None and not args.pick:
        say("They come from the whole bank. To keep to your own chapters, add --chapters.")
    say(f"For students: {', '.join(papers)}")
    say(f"These hold the answers: {', '.join(name for name in names if name not in papers)}")
    for name in first.questions:
        if (count := len({p.questions[name].identity for p in made.papers})) < args.versions:
            say(f"Some papers share the numbers of {name}, which gave only {count} versions.")
    return 0
