"""The process that starts workers: one line in (a folder), one line out (a process id).

Importing IPython, NumPy and scikit-learn takes longer than grading a notebook. So on Linux this
process imports them once and forks. It never runs a student's code, so every worker starts
clean. When its input closes, even because the grader was killed, it ends the workers.
"""

import contextlib
import ctypes
import gc
import importlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

FORKS = sys.platform == "linux"  # elsewhere, system libraries do not survive a fork
_WORKER_MODULES = [
    "IPython.core.debugger",
    "IPython.core.completerlib",
    "labstaff.running.session",
]
_PR_SET_CHILD_SUBREAPER = 36


def command(function: str, *arguments: str) -> list[str]:
    """A command line that calls a function of this module, from this very copy of the package."""
    code = (
        f"import sys; sys.path.append({str(Path(__file__).parents[2])!r}); "
        f"from {__name__} import {function}; {function}(*sys.argv[1:])"
    )
    return [sys.executable, "-P", "-c", code, *arguments]


def _adopt_orphans() -> None:
    """Keep descendants whose parents have ended within reach, even those that detach."""
    if FORKS:
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _tidies_up(process: psutil.Process) -> bool:
    """The tracker of multiprocessing or joblib frees shared memory once the others are gone."""
    with contextlib.suppress(psutil.Error):
        return "resource_tracker" in " ".join(process.cmdline())
    return False


def end(process: psutil.Process) -> None:
    """Kill a process and all that it started."""
    family = [process]
    with contextlib.suppress(psutil.Error):
        process.suspend()
        family += process.children(recursive=True)
    for member in sorted(family, key=_tidies_up):
        for _ in range(50):
            if not _tidies_up(member):
                break
            time.sleep(0.02)
        with contextlib.suppress(psutil.Error):
            member.kill()


def work(folder: str) -> None:
    """Do the job in ``folder``, and wait to be ended with all that the notebook has started."""
    from labstaff.running.session import main

    _adopt_orphans()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(os.open(Path(folder, "log"), os.O_WRONLY | os.O_CREAT), 2)
    os.chdir(Path(folder, "work"))
    # Not the grader's own start-up files, and no temporary files left behind.
    os.environ.update(IPYTHONDIR=folder, JOBLIB_TEMP_FOLDER=folder, TMPDIR=folder)
    tempfile.tempdir = None
    sys.argv[1:] = []
    main(folder)
    time.sleep(60)


def _start(folder: str) -> int:
    if not FORKS:
        null = subprocess.DEVNULL
        return subprocess.Popen(command("work", folder), stdin=null, stdout=null).pid
    if pid := os.fork():
        return pid
    try:
        os.setsid()
        work(folder)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    os._exit(1)


def serve(*modules: str) -> None:
    """Import ``modules``, then start a worker for each line of input."""
    _adopt_orphans()
    with contextlib.redirect_stdout(sys.stderr):
        for module in (*_WORKER_MODULES, *modules) if FORKS else ():
            with contextlib.suppress(Exception):  # the worker will meet and report it
                importlib.import_module(module)
    gc.freeze()  # a collection in a worker would copy the shared pages
    try:
        while line := sys.stdin.buffer.readline():
            with contextlib.suppress(ChildProcessError):
                while FORKS and os.waitpid(-1, os.WNOHANG)[0]:
                    pass
            print(_start(line.decode().rstrip("\n")), flush=True)
    finally:
        for _ in range(3):  # those that end leave their children to this process
            for child in (children := psutil.Process().children()):
                end(child)
            psutil.wait_procs(children, timeout=5)
    os._exit(0)  # unloading all those modules would only keep the grader waiting
