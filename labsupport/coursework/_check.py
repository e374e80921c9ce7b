"""What a student calls.

An assignment's public checks travel in its notebook, in the variable CHECKS. Those of the book's
exercises are in the package.
"""

import sys
from collections.abc import Callable, Iterator
from typing import Any

from labsupport.coursework._exercises import EXERCISES, judge_exercise
from labsupport.coursework._judge import Task, Verdict, judge, require_format

_NEEDS_CHECKS = (
    "check needs CHECKS and HANDOUT, which the first cells of an assignment notebook "
    "define. Run those cells, or copy them from a fresh download if they are gone."
)


def check(task: str | Callable[..., Any] | None = None) -> None:
    """Test an answer to an exercise or an assignment, and print what is probably wrong with it.

    Each call tests on fresh random inputs. In an assignment, grading runs these checks and
    further ones. A number gets ○ and never ✓, because only grading can tell whether it is right.

    Parameters
    ----------
    task
        The name of the function that one of the book's exercises asks for, the name of a task
        of an assignment, or the function itself. In an assignment, by default, every task,
        followed by a list to go through before handing in.

    Examples
    --------
    >>> check("nearest")
    … nearest: not answered yet (or its cell has not been run).
    """
    names = sys._getframe(1).f_globals
    checks, handout = names.get("CHECKS"), names.get("HANDOUT")
    if task is not None and checks is None and handout is None:
        _check_exercise(task, names)
        return
    if not (isinstance(checks, dict) and isinstance(handout, dict)):
        raise ValueError(_NEEDS_CHECKS)
    require_format(checks.get("format"), "this notebook")
    tasks = {entry["name"]: Task(**entry) for entry in checks["tasks"]}
    if task is None:
        chosen = list(tasks)
    elif isinstance(task, str):
        chosen = [task] if task in tasks else []
    else:
        chosen = [name for name in tasks if callable(task) and names.get(name) is task]
    if not chosen:
        raise ValueError(
            f"unknown task {getattr(task, '__name__', task)!r}; give one of these names, in "
            f"quotes: {', '.join(map(repr, tasks))}"
        )
    if "choices" in handout and not handout["student"]:
        raise ValueError("you have no numbers yet: set STUDENT_ID, and run the cell below it")
    verdicts = {}
    for name in chosen:
        verdicts[name] = judge(tasks[name], names.get(name), [checks["source"]], handout["numbers"])
        print(_sentence(tasks[name], verdicts[name]))
    if task is None:
        print("\nBefore you hand in:")
        for item in _before_handing_in(tasks, verdicts, names):
            print(f"  ☐ {item}")


def _before_handing_in(
    tasks: dict[str, Task], verdicts: dict[str, Verdict], names: dict[str, Any]
) -> Iterator[str]:
    handout = names["HANDOUT"]
    passed = [name for name, verdict in verdicts.items() if verdict.outcome == "passed"]
    blank = [name for name, verdict in verdicts.items() if verdict.outcome == "blank"]
    wrong = [name for name, v in verdicts.items() if v.outcome in ("failed", "unusable")]
    altered = [k for k, v in handout["numbers"].items() if repr(names.get(k)) != repr(v)]
    lists = {
        "Answer {}.": blank,
        "Correct {}.": wrong,
        "You have changed {}. Make sure that your answers use the numbers that you got.": altered,
        "Test {} yourself, by a simulation or a second derivation.": [
            name for name in passed if tasks[name].kind == "number"
        ],
        "Reread your written answers, which check cannot see: {}.": names["CHECKS"].get("written"),
    }
    for sentence, items in lists.items():
        if items:
            yield sentence.format(", ".join(items))
    if handout.get("student"):
        yield f"These are the numbers for the id {handout['student']}. Is that yours?"
    yield "Restart the kernel, run every cell, and read this list again."
    yield "Save the notebook, download it as an .ipynb file, and hand that in."


def _check_exercise(task: str | Callable[..., Any], names: dict[str, Any]) -> None:
    name = task if isinstance(task, str) else getattr(task, "__name__", repr(task))
    if callable(task):
        name = next((known for known in EXERCISES if names.get(known) is task), name)
    if name not in EXERCISES:
        raise ValueError(
            f"{name!r} is not one of the book's exercises, which are "
            f"{', '.join(map(repr, EXERCISES))}. For a task of an assignment, {_NEEDS_CHECKS}"
        )
    verdict = judge_exercise(name, task if callable(task) else names.get(name))
    if verdict.outcome == "passed":
        print(f"✓ {name}: right on every input tried.")
    elif verdict.outcome == "broken":
        print(f"? {name}: {verdict.hint} This is a fault in the book, and not your mistake.")
    else:
        print(_sentence(Task(name, "function", 0), verdict))


def _sentence(task: Task, verdict: Verdict) -> str:
    if verdict.outcome == "blank":
        return f"… {task.name}: not answered yet (or its cell has not been run)."
    if verdict.outcome == "broken":
        return f"? {task.name}: {verdict.hint} This is not your mistake; tell your instructor."
    if verdict.outcome != "passed":
        return f"✗ {task.name}: {verdict.hint}\n    {verdict.where}".rstrip()
    if task.kind == "number":
        return f"○ {task.name}: not ruled out, but it may be wrong. Only grading tests its value."
    return f"✓ {task.name}: passed the public checks. Grading tries further cases."
