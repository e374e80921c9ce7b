"""Grade a folder or zip of submissions, or one late file, into a gradebook."""

import argparse
import sys
from pathlib import Path

from labstaff.commands._shared import add_assignment, add_course, add_secret, require_tools, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    parser.epilog = "Grading runs the students' code with your rights. It is not a sandbox."
    add_assignment(parser)
    add("submissions", type=Path, help="a folder of notebooks, a platform's zip, or one notebook")
    add("--out", type=Path, required=True, metavar="CSV", help="the gradebook")
    add("--roster", type=Path, metavar="FILE", help="the class list, as a CSV file")
    add_secret(parser)
    add_course(parser)
    text = "when these files came, if no platform says: '2027-03-02 09:30'"
    add("--handed-in", default="", metavar="TIME", help=text)
    add("--replace", action="store_true", help="use these files and times over those recorded")
    add("--jobs", type=int, metavar="N", help="notebooks at a time (default: cores, up to 4)")
    for option, default, unit, text in [
        ("--cell-timeout", 30, "SECONDS", "time for one statement of a cell, or one check"),
        ("--memory", 2000, "MB", "memory for one notebook"),
        ("--max-file-size", 200, "MB", "size of a submission, and of any file that it writes"),
    ]:
        add(option, type=float, default=default, metavar=unit, help=f"{text} (default: {default})")


def main(args: argparse.Namespace) -> int:
    require_tools()
    from joblib import cpu_count

    from labstaff.assignments.master import load
    from labstaff.marks.batch import Batch, grade_batch
    from labstaff.pages.write import write_pages
    from labstaff.running.workers import Limits
    from labstaff.submissions.times import read_time
    from labsupport import _checks

    master = load(args.assignment, args.masters)
    if args.out.is_dir() or args.out.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise ValueError(f"--out must name a CSV file, such as grades.csv, not {args.out}")
    if args.handed_in and not read_time(args.handed_in):
        raise ValueError(f"write --handed-in like '2027-03-02 09:30', not {args.handed_in!r}")
    jobs = min(cpu_count(), 4) if args.jobs is None else _checks.count(args.jobs, "--jobs")
    limits = Limits(
        _checks.number(args.cell_timeout, "--cell-timeout", 0, strict=True),
        _checks.number(args.memory, "--memory", 200),
        _checks.number(args.max_file_size, "--max-file-size", 1),
    )
    batch = Batch(args.submissions, args.roster, args.secret, args.handed_in, args.replace)
    try:
        with grade_batch(master, batch, args.out, args.course, limits, jobs) as (book, results):
            book.save(say)
            say(str(write_pages(book, sum(result.reused for result in results))))
    except KeyboardInterrupt:
        print("\nFinished work is saved; the same command goes on from here.", file=sys.stderr)
        raise
    if beside := sum(len(result.entry.beside) for result in results):
        say(f"Other files beside the notebooks: {beside}.")
    say(f"Wrote {', '.join(map(str, book.outputs.all()[:-1]))}.")
    return int(any(result.status == "grader-error" for result in results))
