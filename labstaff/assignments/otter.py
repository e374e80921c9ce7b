"""Export an assignment's checks as an Otter autograder zip, which Gradescope accepts."""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from labstaff.assignments.handout import numbers_for
from labstaff.assignments.master import Exercise, load
from labstaff.assignments.scoring import parts_earned
from labstaff.assignments.stamps import is_sealed, issued
from labsupport.coursework.staff import Key, judge

_REQUIREMENTS = ["numpy", "scipy", "scikit-learn", "matplotlib", "ipywidgets", "joblib", "tqdm"]
_REQUIREMENTS += ["pooch"]
_PACKAGES = ("labsupport", "labstaff")
_MASTERS = "labsupport_masters"
# Otter gives this file's failing line to the student, so the test is a single call.
_TEST = """\
from pathlib import Path

from otter.test_files import test_case

from labstaff.assignments.otter import grade_task

OK_FORMAT = False
name = {task!r}
points = {points!r}
"""
_CASE = """

@test_case(name={title!r}, points={points!r}, hidden=True)
def test_{number}(env):
    grade_task(env, {assignment!r}, {task!r}, {part!r})
"""


def grade_task(names: dict[str, Any], assignment: str, task: str, part: str = "") -> None:
    """Run one task's checks inside Otter, on the variables that the notebook left."""
    # The zip's own copy of the package lies beside the masters, and so does the working folder.
    places = [Path(__file__).parents[2] / _MASTERS, *(Path(p, _MASTERS) for p in sys.path)]
    masters = next(place for place in places if place.is_dir())
    master = load(assignment, masters)
    secret = (masters / "secret.txt").read_text(encoding="utf-8")
    numbers = numbers_for(master)
    stamp = names.get("HANDOUT")
    if isinstance(stamp, dict) and stamp.get("assignment") == assignment:
        if secret and not is_sealed(master, stamp, secret):
            raise AssertionError("HANDOUT was edited or made with another secret; tell the staff.")
        numbers = issued(master, stamp)
    key = Key(master.program(numbers, solved=True))
    checks, value = [master.public, master.hidden], names.get(task)
    asked = master.exercises[task].task
    if part and parts_earned(asked, [part], value, master.hidden, numbers, master.seed, key):
        return
    verdict = judge(asked, value, checks, numbers, master.seed, key)
    if verdict.outcome == "broken":
        raise AssertionError(f"The autograder is at fault; tell the staff. {verdict.hint}")
    if verdict.outcome != "passed":
        raise AssertionError(verdict.hint)


def _test_file(assignment: str, exercise: Exercise) -> str:
    """A case for each part, and one for the rest of the points."""
    task, points = exercise.task.name, exercise.task.points
    shares = exercise.parts | {"": round(points - sum(exercise.parts.values()), 9)}
    return _TEST.format(task=task, points=points) + "".join(
        _CASE.format(
            title=part or task, points=share, number=i, assignment=assignment, task=task, part=part
        )
        for i, (part, share) in enumerate(shares.items())
    )


def export(folder: Path, out: Path, secret: str) -> None:
    """Write the zip for the master in ``folder``. It holds a copy of both packages."""
    if find_spec("otter") is None:
        raise ImportError("this command needs Otter: pip install otter-grader")
    master = load(folder.name, folder.parent)
    with tempfile.TemporaryDirectory() as name:
        stage = Path(name)
        litter = shutil.ignore_patterns("__pycache__")
        for package in _PACKAGES:
            shutil.copytree(Path(__file__).parents[2] / package, stage / package, ignore=litter)
        shutil.copytree(folder, stage / _MASTERS / master.name, ignore=litter)
        (stage / "tests").mkdir()
        files = {
            f"{_MASTERS}/secret.txt": secret,
            "requirements.txt": "\n".join(f"{p}=={version(p)}" for p in _REQUIREMENTS),
            # No assignment name: Otter would reject every notebook whose metadata was stripped.
            "otter_config.json": json.dumps({"show_hidden": True}),
        }
        for task, exercise in master.exercises.items():
            files[f"tests/{task}.py"] = _test_file(master.name, exercise)
        for path, text in files.items():
            (stage / path).write_text(text, encoding="utf-8")
        python = f"{sys.version_info.major}.{sys.version_info.minor}"
        command = [sys.executable, "-P", "-m", "otter", "generate", "--python-version", python]
        run = subprocess.run([*command, *_PACKAGES, _MASTERS], cwd=stage, capture_output=True)
        if run.returncode:
            raise OSError(f"otter generate failed: {run.stderr.decode(errors='replace')[-500:]}")
        out.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(stage / "autograder.zip", out)
