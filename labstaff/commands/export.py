"""Write marks and feedback as a learning platform imports them."""

import argparse
from pathlib import Path

from labstaff.commands._shared import add_gradebook, require_tools, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_gradebook(parser)
    add("--to", required=True, choices=["canvas", "moodle", "blackboard", "brightspace"])
    add("--roster", type=Path, required=True, metavar="FILE", help="the platform's own export")
    add("--out", type=Path, required=True, metavar="DIR", help="for grades.csv and feedback.zip")
    add("--column", metavar="TITLE", help="the assignment's title there, if that is not its name")
    add("--scale", action="store_true", help="scale the marks to the platform's maximum")


def main(args: argparse.Namespace) -> int:
    require_tools()
    from labstaff.assignments.master import load
    from labstaff.marks.gradebook import opened
    from labstaff.marks.ledger import Outputs
    from labstaff.pages.summary import as_lines, open_matters
    from labstaff.pages.write import write_pages
    from labstaff.platforms.bundle import bundle
    from labstaff.platforms.marks import fill
    from labstaff.tables import write_table
    from labsupport._files import write_file

    master, marks = load(args.assignment, args.masters), args.out / "grades.csv"
    inputs = args.gradebook.resolve(), args.roster.resolve()
    if marks.resolve() in inputs or Outputs(marks).ledger.exists():
        raise ValueError(f"exporting would overwrite {marks}; choose another --out")
    with opened(master, Outputs(args.gradebook), args.course) as book:
        filled = fill(book, args.to, args.roster, args.column or master.name, scale=args.scale)
        book.save(say)
        write_pages(book)
        write_table(marks, filled.rows, for_excel=False, quoted=args.to == "blackboard")
        write_file(args.out / "feedback.zip", bundle(book, args.to, filled))
        for lines in (*as_lines(filled.notes), *as_lines(open_matters(book))):
            say(lines)
    say(f"Wrote {marks} (marks: {filled.marked}) and {args.out / 'feedback.zip'}.")
    return 0
