"""Make the students' copies of an assignment."""

import argparse
from pathlib import Path

from labstaff.commands._shared import add_assignment, add_secret, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_assignment(parser)
    add("--out", type=Path, metavar="DIR", help="where to write the notebooks")
    text = "write one notebook, in which each student types their id to get their own numbers"
    add("--whole-class", action="store_true", help=text)
    add("--roster", type=Path, metavar="FILE", help="write a notebook for each student listed")
    add_secret(parser)
    add("--solved", action="store_true", help="write the answer key as a submission")
    text = "try the checks on the master's right and wrong answers, for N students (default: 5)"
    add("--verify", type=int, nargs="?", const=5, metavar="N", help=text)


def main(args: argparse.Namespace) -> int:
    from labstaff.assignments import handout, verify
    from labstaff.assignments.master import load
    from labstaff.submissions.roster import read_roster
    from labstaff.tables import file_name
    from labsupport import _checks
    from labsupport._files import write_file

    master = load(args.assignment, args.masters)
    if args.out is None and args.verify is None:
        raise ValueError("give --out DIR to write the notebooks, or --verify to test the master")
    if args.whole_class and args.roster:
        raise ValueError("--whole-class writes one notebook for all, so it takes no --roster")
    if bool(args.roster) != bool(args.secret) and not args.whole_class:
        raise ValueError(
            "--roster and --secret go together: they set each student's numbers. For one notebook "
            "in which students type their id, add --whole-class"
        )
    if args.verify is not None:
        faults = verify.faults(master, _checks.count(args.verify, "--verify"))
        say("\n".join(faults) or f"{master.name}: no faults in {len(master.tasks)} tasks.")
        if faults or args.out is None:
            return int(bool(faults))
    students = [student.id for student in read_roster(args.roster)] if args.roster else [""]
    kind = {"solved": args.solved, "whole_class": args.whole_class}
    replaced = False
    for student in students:
        stem = f"{master.name}-{file_name(student)}" if student else master.name
        path = args.out / f"{stem}.ipynb"
        replaced |= path.exists()
        write_file(path, handout.notebook_text(master, student, args.secret, **kind))
    what = f"{len(students)} notebooks to {args.out}" if len(students) > 1 else path
    say(f"Wrote {what}" + (", with the solutions." if args.solved else "."))
    if args.solved and replaced:
        say(f"This replaced what had the same name: do not hand out {args.out} as it is now.")
    return 0
