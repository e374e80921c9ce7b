"""The ``labsupport`` command.

A subcommand is a module with ``add_arguments(parser)`` and ``main(args)``. The staff's are found
through the entry points of the group ``labsupport.commands``, and their docstrings describe them.
"""

import argparse
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import entry_points
from types import ModuleType

from labsupport import __version__

__all__ = ["main"]

_FLAG = "--traceback"
_EPILOG = f"Add {_FLAG} to any command to see where in the code an error arose."


def _staff_commands() -> dict[str, ModuleType]:
    found = {point.name: point.load() for point in entry_points(group="labsupport.commands")}
    # A clone that has not been installed has no entry points.
    return found or import_module("labsupport.coursework.command").modules()


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status: 2 for bad input, 130 if interrupted."""
    argv = list(sys.argv[1:] if argv is None else argv)
    # Taken out by hand: it must act while a command is still loading, and as an argument of
    # the parser it would make a short form of another flag, such as --t, ambiguous.
    trace = _FLAG in argv
    argv = [word for word in argv if word != _FLAG]
    parser = argparse.ArgumentParser(
        prog="labsupport", description="Tools of the course Why Models Generalize.", epilog=_EPILOG
    )
    parser.add_argument("--version", action="version", version=f"labsupport {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    name = argv[0] if argv else ""
    try:
        texts = {"random-labels": "Train networks on true, corrupted or random labels."}
        if name in texts:
            modules = {name: import_module("labsupport.deep.command")}
        else:
            modules = _staff_commands()
            texts |= {command: module.__doc__ or "" for command, module in modules.items()}
        for command, text in texts.items():
            own = commands.add_parser(command, help=text, description=text)
            if command == name:
                modules[name].add_arguments(own)
                own.epilog = f"{own.epilog or ''}\n\n{_EPILOG}".lstrip()
        args = parser.parse_args(argv)  # exits unless a subcommand was named
        return int(modules[name].main(args) or 0)
    except (ValueError, TypeError, OSError, ImportError, FloatingPointError) as error:
        return _fail(f"labsupport {name}: {error}", 2, trace)
    except KeyboardInterrupt:
        return _fail(f"labsupport {name}: interrupted", 130, trace)


def _fail(message: str, status: int, trace: bool) -> int:
    if trace:
        traceback.print_exc()
    print(message, file=sys.stderr)
    return status
