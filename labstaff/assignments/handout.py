"""Make a student's notebook from a master.

The notebook carries all that it needs in the source of its cells, because Colab and learning
platforms drop metadata: HANDOUT says whose it is, and CHECKS holds the public checks.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from labstaff.assignments.master import Master
from labsupport._install import install_cell
from labsupport.coursework.staff import digest, draw, plain_id

# A notebook gets the earliest format that can hold it, so that students need not upgrade.
_PRINTED_NUMBERS, _TYPED_ID = 1, 2
LAST_CELL = "# Before you hand in: this checks every task again.\nlabsupport.check()"
PLACEHOLDER = "*Replace this line with your answer, and keep the line above.*"


def answer_marker(question: str) -> str:
    """The first line of the cell for a written answer."""
    return f"**Your answer ({question}):**"


def numbers_for(master: Master, student: str = "", secret: str = "") -> dict[str, Any]:
    """The numbers in one student's personal notebook, or else in the common one."""
    return draw(master.choices, master.name, student, secret)


def seal(secret: str, assignment: str, student: str, numbers: Mapping[str, Any]) -> str:
    """Lets the grader tell that these numbers were issued to this student under this secret."""
    return digest(secret, assignment, plain_id(student), dict(numbers)).hex()[:16]


def class_seal(secret: str, stamp: Mapping[str, Any]) -> str:
    """The same for the choices and the salt in the whole class's notebook."""
    return digest(secret, *(stamp.get(k) for k in ("assignment", "salt", "choices"))).hex()[:16]


def class_stamp(master: Master, secret: str) -> dict[str, Any]:
    """HANDOUT for the whole class. Its salt is a keyed hash, from which no seal can be made."""
    stamp = {
        "format": _TYPED_ID,
        "assignment": master.name,
        "student": "",
        "numbers": {},
        "choices": {
            name: {"range": [c.start, c.stop, c.step]} if isinstance(c, range) else list(c)
            for name, c in master.choices.items()
        },
        "salt": digest(secret, master.name, "salt").hex()[:16],
    }
    return stamp | {"seal": class_seal(secret, stamp)}


def _stamp_code(stamp: Mapping[str, Any]) -> str:
    return "HANDOUT = {\n" + "".join(f"    {k!r}: {v!r},\n" for k, v in stamp.items()) + "}"


def _numbers_cell(master: Master, student: str, secret: str) -> str:
    numbers = numbers_for(master, student, secret)
    stamp = {
        "format": _PRINTED_NUMBERS,
        "assignment": master.name,
        "student": student,
        "numbers": numbers,
    }
    if student:
        stamp["seal"] = seal(secret, master.name, student, numbers)
    return (
        "# Your numbers. Run this cell and leave it as it is.\n"
        f"{master.numbers_code(numbers)}\n\n{_stamp_code(stamp)}"
    )


def _id_cells(master: Master, student: str, secret: str) -> list[str]:
    lines = [
        "# Your numbers. Run this cell and leave it as it is.",
        "from labsupport.coursework import own_numbers\n",
        _stamp_code(class_stamp(master, secret)),
        "own_numbers(HANDOUT, STUDENT_ID)",
        *(f"{k} = HANDOUT['numbers'][{k!r}]{master.comments[k]}" for k in master.choices),
    ]
    ask = "# Type your id between the quotes, as it stands in the class list. It sets your numbers."
    return [f"{ask}\nSTUDENT_ID = {json.dumps(student, ensure_ascii=False)}", "\n".join(lines)]


def _checks_cell(master: Master) -> str:
    tasks = "".join(f"    {asdict(task)!r},\n" for task in master.tasks)
    return (
        "# @title Public checks: run this cell; there is no need to read it\n"
        "import labsupport\n\n"
        f"CHECKS = {{'format': {_PRINTED_NUMBERS}, 'written': {list(master.questions)}, "
        f"'tasks': [\n{tasks}], 'source': r'''\n{master.public}'''}}"
    )


def notebook(
    master: Master,
    student: str = "",
    secret: str = "",
    *,
    solved: bool = False,
    whole_class: bool = False,
) -> dict[str, Any]:
    """The notebook as JSON data; with ``solved``, the answer key."""
    cells: list[dict[str, Any]] = []

    def add(kind: str, source: str, **metadata: Any) -> None:
        cell = {"cell_type": kind, "id": f"cell-{len(cells)}", "metadata": metadata}
        run: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
        cells.append({**cell, **run, "source": source.splitlines(keepends=True)})

    body = list(master.cells)
    if body and body[0][0] == "text":
        add("markdown", body.pop(0)[1])
    add("code", install_cell())
    add("code", _checks_cell(master), cellView="form", jupyter={"source_hidden": True})
    if whole_class:
        for source in _id_cells(master, student, secret):
            add("code", source)
    else:
        add("code", _numbers_cell(master, student, secret))
    for role, text in body:
        if role == "task":
            exercise = master.exercises[text]
            add("code", exercise.solution if solved else exercise.stub)
            add("code", f'labsupport.check("{text}")')
        elif role == "written":
            answer = master.questions[text].solution if solved else PLACEHOLDER
            add("markdown", f"{answer_marker(text)}\n\n{answer}")
        else:
            add("markdown" if role == "text" else "code", text)
    add("code", LAST_CELL)
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def notebook_text(master: Master, student: str = "", secret: str = "", **kind: bool) -> str:
    """The content of the .ipynb file. The same arguments give the same bytes."""
    data = notebook(master, student, secret, **kind)
    return json.dumps(data, indent=1, ensure_ascii=False, sort_keys=True) + "\n"
