"""Take in what was typed into a gradebook, and list or end its conflicts."""

import argparse

from labstaff.commands._shared import add_gradebook, require_tools, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_gradebook(parser)
    text = "confirm these students' typed values for the work as it is now"
    parser.add_argument("--keep", nargs="+", default=[], metavar="ID", help=text)
    text = "remove these students' questioned values, so that the grader's count"
    parser.add_argument("--drop", nargs="+", default=[], metavar="ID", help=text)
    text = "take these students' files off their rows, if the files were not theirs"
    parser.add_argument("--withdraw", nargs="+", default=[], metavar="ID", help=text)
    parser.epilog = (
        "The CSV file can do the same: type keep into a row's 'to settle', or empty the typed "
        "cell, or type a new value. Then run this without --keep or --drop."
    )


def main(args: argparse.Namespace) -> int:
    require_tools()
    from labstaff.assignments.master import load
    from labstaff.marks.findings import withdraw
    from labstaff.marks.gradebook import opened
    from labstaff.marks.ledger import Outputs
    from labstaff.pages.write import write_pages
    from labsupport.coursework.staff import plain_id

    if both := set(map(plain_id, args.keep)) & set(map(plain_id, args.drop)):
        raise ValueError(f"{min(both)} is under both --keep and --drop")
    with opened(load(args.assignment, args.masters), Outputs(args.gradebook), args.course) as book:
        for student in dict.fromkeys(book.find(student).student.id for student in args.withdraw):
            record = book.find(student)
            book.tell(record, withdraw(record, book.due_for(record)))
        for student in (*args.keep, *args.drop):
            book.settle(book.find(student), keep_typed=student in args.keep)
        book.save(say)
        say(str(write_pages(book)))
    return 0
