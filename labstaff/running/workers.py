"""Run one job in a process of its own, within limits on time and memory.

The worker announces each step (a statement or a check) in a journal. A step that breaks a limit
cannot be relied on to stop politely, so the worker is killed, and the job is run again without it.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import psutil

from labstaff.running import launcher
from labstaff.submissions.files import File
from labstaff.submissions.notebook import Ungradable

_START_SECONDS = 300
_POLL_SECONDS = 0.05
_PATIENCE = 100  # a worker that is never given a core still stops, after this many time limits
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "LOKY_MAX_CPU_COUNT": "2",  # what n_jobs=-1 means, whatever the machine
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PIP_NO_INDEX": "1",
}


@dataclass(frozen=True)
class Limits:
    """For one step, in seconds; for one notebook and for one file, in megabytes."""

    seconds: float
    memory: float
    file_size: float

    @property
    def total_seconds(self) -> float:
        return 10 * self.seconds + 60

    def __str__(self) -> str:
        return (
            f"{self.seconds:g} s a statement or check, {self.total_seconds:g} s and "
            f"{self.memory:g} MB a notebook, {self.file_size:g} MB a file"
        )


class _Overrun(Exception):
    """Its arguments are a step, and "time" or "memory"."""


def _own_memory(process: psutil.Process) -> int:
    """Memory that a process shares with no other, so that none is counted twice."""
    try:
        return int(process.memory_full_info().uss)
    except psutil.Error:
        return 0


class _Watch:
    """Follows a worker's journal and its use of time and memory."""

    def __init__(self, process: psutil.Process, journal: Path, limits: Limits) -> None:
        self.process, self.journal, self.limits = process, journal, limits
        self.offset = 0
        self.step = ""
        self.step_seconds = self.seconds = 0.0
        self.memory_at_step = 0
        self.greediest = (0, "")  # the finished step that grew most
        self.clocks = (time.monotonic(), 0.0)
        self.polls = 0
        self.children: list[psutil.Process] = []
        self.children_clocks: dict[int, float] = {}
        self.children_memory = 0
        self.result: dict[str, Any] | None = None

    def read(self) -> None:
        with self.journal.open("rb") as file:
            file.seek(self.offset)
            lines = [line for line in file if line.endswith(b"\n")]
        for line in lines:
            self.offset += len(line)
            entry = json.loads(line)
            if "step" in entry:
                if self.step:
                    growth = entry["memory"] - self.memory_at_step
                    self.greediest = max(self.greediest, (growth, self.step))
                self.step, self.memory_at_step = entry["step"], entry["memory"]
                self.step_seconds = 0.0
            elif "out_of_memory" in entry:
                raise _Overrun(self.step, "memory")
            else:
                self.result = entry

    def poll(self) -> None:
        try:
            with self.process.oneshot():
                status = self.process.status()
                clocks = (time.monotonic(), sum(self.process.cpu_times()[:2]))
                memory = self.process.memory_info().rss
            alive = status != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            alive = False
        before = self.step
        self.read()
        if not alive:
            if self.result is None:
                raise self.death()
            return
        self.polls += 1
        if self.polls % 10 == 0:
            with contextlib.suppress(psutil.Error):
                self.children = self.process.children(recursive=True)
            self.children_memory = sum(map(_own_memory, self.children))
        # Waiting for a core or the disk is the machine's doing, and must not cost marks.
        # A poll that comes late, after the laptop slept, counts as one second.
        busy = sys.platform == "linux" and status != psutil.STATUS_SLEEPING
        waited = min(clocks[0] - self.clocks[0], 1)
        spent = max(clocks[1] - self.clocks[1], waited / _PATIENCE) if busy else waited
        if not busy and sys.platform == "linux":
            spent = self.waiting_for_children(waited)
        self.clocks = clocks
        if not before:
            return
        self.seconds += spent
        if before != self.step or self.result is not None:
            return
        self.step_seconds += spent
        memory += self.children_memory
        if memory > self.limits.memory * 1e6:
            raise _Overrun(
                max(self.greediest, (memory - self.memory_at_step, self.step))[1], "memory"
            )
        if self.step_seconds > self.limits.seconds:
            raise _Overrun(self.step, "time")

    def waiting_for_children(self, waited: float) -> float:
        """The time to charge a sleeping worker: the most that one of its busy children has used."""
        used = []
        for child in self.children:
            with contextlib.suppress(psutil.Error):
                before = self.children_clocks.get(child.pid)
                now = self.children_clocks[child.pid] = sum(child.cpu_times()[:2])
                if before is not None and child.status() == psutil.STATUS_RUNNING:
                    used.append(now - before)
        return min(waited, max(waited / _PATIENCE, *used)) if used else waited

    def follow(self, seconds: float) -> dict[str, Any]:
        """Wait for the result, for so many seconds of the notebook's own time."""
        started = time.monotonic()
        while self.result is None:
            time.sleep(_POLL_SECONDS)
            self.poll()
            if not self.step and time.monotonic() - started > _START_SECONDS:
                raise self.death()
            if self.seconds > seconds:
                total = self.limits.total_seconds
                raise Ungradable("timeout", f"The notebook needs more than {total:g} s in all.")
        return self.result

    def death(self) -> Exception:
        if self.step:
            return Ungradable("dead-kernel", f"The kernel died in {self.step.partition('#')[0]}.")
        log = self.journal.with_name("log").read_text(encoding="utf-8", errors="replace")
        return RuntimeError(f"Python did not start: {log[-300:].strip()}")


class Workers:
    """Runs jobs, from any number of threads. ``modules`` are imported once for all of them."""

    def __init__(self, limits: Limits, modules: Sequence[str]) -> None:
        self.limits, self._modules = limits, modules
        self._lock = threading.Lock()
        self._closed = False
        self._launcher: subprocess.Popen[bytes] | None = None

    def close(self) -> None:
        """End every worker. Jobs that are still running fail."""
        self._closed = True
        if self._launcher and self._launcher.stdin and self._launcher.stdout:
            with contextlib.suppress(OSError):
                self._launcher.stdin.close()
            self._launcher.wait()
            self._launcher.stdout.close()

    def _start(self, folder: Path) -> psutil.Process:
        with self._lock:
            if self._closed:
                raise RuntimeError("grading was interrupted")
            if self._launcher is None or self._launcher.poll() is not None:
                self._launcher = subprocess.Popen(
                    launcher.command("serve", *self._modules),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    bufsize=0,
                    env=os.environ | _ENVIRONMENT,
                    start_new_session=True,
                )
            assert self._launcher.stdin and self._launcher.stdout
            self._launcher.stdin.write(f"{folder}\n".encode())
            if not (reply := self._launcher.stdout.readline()):
                raise RuntimeError("the process that starts workers has stopped")
            return psutil.Process(int(reply))

    def run(self, job: dict[str, Any], beside: Mapping[str, File]) -> dict[str, Any]:
        """The verdicts and remarks of a session on this job, with these files in its folder."""
        stopped: dict[str, str] = {}
        left = self.limits.total_seconds
        while True:
            with tempfile.TemporaryDirectory(prefix="grade-", ignore_cleanup_errors=True) as name:
                folder = Path(name)
                (work := folder / "work").mkdir()
                for place, file in beside.items():
                    with contextlib.suppress(OSError, ValueError, Ungradable):
                        if (path := work / place).resolve().is_relative_to(work.resolve()):
                            path.parent.mkdir(parents=True, exist_ok=True)
                            path.write_bytes(file.read())
                (folder / "journal").touch()
                request = job | {"stopped": stopped, "limits": asdict(self.limits)}
                (folder / "job.json").write_text(json.dumps(request), encoding="utf-8")
                watch = _Watch(self._start(folder), folder / "journal", self.limits)
                try:
                    return watch.follow(left)
                except _Overrun as overrun:
                    step, limit = overrun.args
                    stopped[step] = limit
                    left -= watch.seconds + 1
                finally:
                    launcher.end(watch.process)
