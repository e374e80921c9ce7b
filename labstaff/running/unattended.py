"""Set IPython up to run a stranger's notebook with nobody watching."""

import contextlib
import os
import random
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import labsupport.coursework

_LINE_MAGICS = {"time", "run", "cd", "env", "pwd"}  # others are skipped, as are shell commands


def quiet_shell(file_size: int) -> Any:
    """Drop all output, and disarm what would change the grader's machine or wait for a person."""

    def nothing(*args: Any, **kwargs: Any) -> None:
        return None

    def only(method: Callable[..., Any], names: set[str], **extra: Any) -> Callable[..., Any]:
        return lambda name, *rest, **_: method(name, *rest, **extra) if name in names else None

    shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    sys.path.insert(0, "")  # for modules beside the notebook
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    os.dup2(sys.stdout.fileno(), 2)
    warnings.simplefilter("ignore")
    shell.display_formatter.format = lambda *args, **kwargs: ({}, {})
    shell.display_pub.publish = shell.system = shell.getoutput = sys.breakpointhook = nothing
    shell.run_line_magic = only(shell.run_line_magic, _LINE_MAGICS, _stack_depth=2)
    shell.run_cell_magic = only(shell.run_cell_magic, {"writefile", "file"})
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    vars(labsupport)["check"] = vars(labsupport.coursework)["check"] = nothing
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002  (students' code may use the global generator)
    set_limit("RLIMIT_FSIZE", file_size)
    set_limit("RLIMIT_CORE", 0)
    return shell


def set_limit(name: str, value: int) -> None:
    """Lower one of the system's limits on this process, where there are such limits."""
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError):  # the system's own limit is lower
            kind = getattr(resource, name)
            resource.setrlimit(kind, (value, resource.getrlimit(kind)[1]))
