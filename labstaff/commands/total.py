"""Work out the term's weighted total from a course file."""

import argparse
from pathlib import Path

from labstaff.commands._shared import add_masters, require_tools, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("course", type=Path, help="the course file, such as course.toml")
    parser.add_argument("--out", type=Path, required=True, metavar="CSV", help="the totals")
    add_masters(parser)


def main(args: argparse.Namespace) -> int:
    require_tools()
    from labstaff.assignments.master import load
    from labstaff.marks import term
    from labstaff.marks.course import read_course
    from labstaff.marks.gradebook import opened
    from labstaff.marks.ledger import Outputs
    from labstaff.pages.summary import as_lines, open_matters
    from labstaff.pages.write import write_pages
    from labstaff.tables import write_table

    course, marks = read_course(args.course), {}
    term.refuse_to_overwrite(args.out)
    for name, work in course.work.items():
        if not work.gradebook.is_file():
            raise ValueError(
                f"{work.gradebook} does not exist; grade {name}, or leave it out of {args.course}"
            )
        if work.out_of:
            marks[name] = term.from_list(work.gradebook, work.out_of)
            continue
        with opened(load(name, args.masters), Outputs(work.gradebook), args.course) as book:
            book.save(lambda text: say(f"{book.master.name}. {text}"))
            write_pages(book)
            marks[name] = term.from_gradebook(book)
            for lines in as_lines(open_matters(book)):
                say(f"{name}. {lines}")
    notes: list[str] = []
    rows = term.totals(course, marks, notes)
    write_table(args.out, rows)
    waiting = [f"{row[1]}: {row[-1]}" for row in rows[1:] if row[-1]]
    for lines in as_lines({"Check these matches": notes, "No total yet": waiting}):
        say(lines)
    say(f"Wrote {args.out}: totals for {sum(bool(r[-2]) for r in rows[1:])} of {len(rows) - 1}.")
    return 0
