"""The staff's commands, at the address that they had before they moved to ``labstaff``."""

import argparse
from importlib import import_module
from types import ModuleType

from labstaff.commands import NAMES

__all__ = ["add_arguments", "main"]


def modules() -> dict[str, ModuleType]:
    return {name: import_module(f"labstaff.commands.{name.replace('-', '_')}") for name in NAMES}


def add_arguments(name: str, parser: argparse.ArgumentParser) -> None:
    """Add the arguments of the command ``name`` to its parser."""
    module = modules()[name]
    parser.set_defaults(run=module.main)
    module.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    """Run the command, and return its exit status. Bad input raises ValueError."""
    return int(args.run(args))
