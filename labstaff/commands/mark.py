"""Mark the written answers on a page in your browser."""

import argparse
import contextlib
import threading
import webbrowser

from labstaff.commands._shared import add_gradebook, require_tools, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_gradebook(parser)
    text = "on this computer's loopback address (default: any free one)"
    parser.add_argument("--port", type=int, default=0, metavar="N", help=text)
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")


def main(args: argparse.Namespace) -> int:
    require_tools()
    from labstaff.assignments.master import load
    from labstaff.marking.desk import Desk
    from labstaff.marking.server import Server
    from labstaff.marks.gradebook import opened
    from labstaff.marks.ledger import Outputs
    from labstaff.pages.write import write_pages

    master, outputs = load(args.assignment, args.masters), Outputs(args.gradebook)
    if not master.questions:
        raise ValueError(f"{master.name} has no written tasks")
    if not 0 <= args.port < 2**16:
        raise ValueError(f"--port must be from 0 to 65535, not {args.port}")
    with opened(master, outputs, args.course) as book:
        if not any(record.finding.file for record in book.ledger.records.values()):
            raise ValueError(f"{args.gradebook} has no submissions to mark")
        book.save(say)
    server = Server(Desk(master, outputs, say), args.port)
    with server, contextlib.suppress(KeyboardInterrupt):
        say(f"Mark at {server.address}\nMarks are saved as you go. Stop with Ctrl-C.")
        if not args.no_browser:
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
    with opened(master, outputs) as book:
        book.save(say)
        say(str(write_pages(book)))
    return 0
