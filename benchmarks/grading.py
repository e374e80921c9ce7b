"""Grading against ``otter run`` with the same checks, and memory over a class of 200.

Times are CPU seconds of whole commands and all their child processes, so running notebooks in
parallel earns nothing here. This needs Linux or macOS.
"""

import contextlib
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil

from benchmarks.harness import Comparison
from labstaff.assignments import handout
from labstaff.assignments.master import load

ASSIGNMENT, SECRET = "hw1", "benchmark"
BATCH, CLASS = 8, 200
FLAT = 1.1  # the most that peak memory may grow from the first quarter of the class to the last


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _command(*words: str | Path) -> list[str]:
    return [sys.executable, "-m", *map(str, words)]


def _timed(command: list[str]) -> float:
    start = _children_cpu()
    subprocess.run(command, check=True, capture_output=True)
    return _children_cpu() - start


def _write_class(root: Path, size: int, masters: Path) -> dict[str, float]:
    """Personal notebooks in which about one answer in five is a typical mistake; their scores."""
    master, rng = load(ASSIGNMENT, masters), np.random.default_rng(0)
    (root / "in").mkdir(parents=True)
    scores = {}
    for student in (f"s{i:03}" for i in range(size)):
        notebook = handout.notebook(master, student, SECRET, solved=True)
        cells = {"".join(cell["source"]): cell for cell in notebook["cells"]}
        scores[student] = sum(task.points for task in master.tasks)
        for exercise in master.exercises.values():
            others = [e.solution for e in master.exercises.values() if e is not exercise]
            if rng.random() < 0.2 and not any(exercise.task.name in other for other in others):
                cells[exercise.solution]["source"] = exercise.wrong[0][0]
                scores[student] -= exercise.task.points - exercise.earns[exercise.wrong[0][0]]
        (root / f"in/{student}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    (root / "roster.csv").write_text("\n".join(["id", *scores]), encoding="utf-8")
    return scores


def _grade(root: Path, jobs: int, masters: Path) -> list[str]:
    options = ["--roster", str(root / "roster.csv"), "--secret", SECRET, "--jobs", str(jobs)]
    options += ["--masters", str(masters)]
    return _command(
        "labsupport", "grade", ASSIGNMENT, root / "in", "--out", root / "g.csv", *options
    )


def _scores(root: Path) -> dict[str, float]:
    with (root / "g.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: float(row["score"]) for row in csv.DictReader(file)}


def _against_otter(root: Path, masters: Path) -> Comparison:
    deserved = _write_class(root, BATCH, masters)
    ours = _timed(_grade(root, jobs=1, masters=masters))
    assert _scores(root) == deserved
    autograder = root / "autograder.zip"
    options = ["--out", str(autograder), "--secret", SECRET, "--masters", str(masters)]
    _timed(_command("labsupport", "export-otter", ASSIGNMENT, *options))
    peer = 0.0
    for student, score in deserved.items():
        notebook = root / f"in/{student}.ipynb"
        peer += _timed(_command("otter", "run", "-a", autograder, "-o", root, notebook))
        results = json.loads((root / "results.json").read_text(encoding="utf-8"))
        assert sum(test.get("score", 0) for test in results["tests"]) == score
    work = f"Grade {BATCH} submissions of {ASSIGNMENT}"
    return Comparison(work, "`otter run` on each", ours, peer, 2, "same scores; start-up included")


def _megabytes(process: psutil.Process) -> float:
    """Resident memory of a process and its descendants; pages that they share count twice."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += member.memory_info().rss
    return total / 1e6


def _whole_class(root: Path, otter_each: float, masters: Path) -> Comparison:
    deserved = _write_class(root, CLASS, masters)
    peaks = [0.0] * 4
    start = _children_cpu()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        _grade(root, jobs=2, masters=masters), stdout=quiet, stderr=quiet
    ) as grader:
        process = psutil.Process(grader.pid)
        while grader.poll() is None:
            quarter = min(3, 4 * len(list(root.glob(f"g-records/{'?' * 32}.json"))) // CLASS)
            peaks[quarter] = max(peaks[quarter], _megabytes(process))
            time.sleep(0.25)
    ours = _children_cpu() - start
    assert grader.returncode == 0 and _scores(root) == deserved
    by_quarter = ", ".join(f"{peak:.0f}" for peak in peaks)
    assert peaks[-1] <= FLAT * peaks[0], f"memory is not flat: {by_quarter} MB"
    note = f"two jobs; peak memory in each quarter of the run: {by_quarter} MB"
    peer = f"`otter run`, extrapolated from {BATCH}"
    work = f"Grade {CLASS} submissions of {ASSIGNMENT}"
    return Comparison(work, peer, ours, CLASS * otter_each, None, note)


def comparisons(masters: Path) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        batch = _against_otter(Path(folder, "batch"), masters)
        yield batch
        yield _whole_class(Path(folder, "class"), batch.peer_seconds / BATCH, masters)
