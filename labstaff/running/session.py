"""Inside a worker: run a submission's cells, and judge each answer as it appears.

Cells run one statement at a time, so an error costs only its own statement. An answer is judged
as soon as its cell ends, so later cells cannot spoil it. Tasks that are still unsolved at the end
get second chances, which make up for cells that stand in another order than they were run in.
"""

import ast
import asyncio
import builtins
import contextlib
import inspect
import json
import linecache
import re
import sys
import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import psutil

from labstaff.assignments.scoring import parts_earned
from labstaff.running.unattended import quiet_shell, set_limit
from labsupport.coursework.staff import (
    BLANK,
    Key,
    Task,
    Verdict,
    describe,
    failing_line,
    has_right_type,
    judge,
)

_WRAPPING_MAGIC = re.compile(r"^%%(time|capture|prun)\b.*", re.M)
_ABSENT = object()


class _OutOfMemory(BaseException):
    """What filled the memory may still hold it, so the grader must start afresh."""


class _Broken(Exception):
    """The assignment's own code failed."""


@dataclass
class _Answer:
    value: Any
    cell: int
    verdict: Verdict
    context: list[Any]  # the globals that it relied on when it was judged
    disturbed: bool  # whether a given name had been rebound by then
    parts: list[str] = field(default_factory=list)  # earned, if it is wrong


def _binds(node: ast.stmt, name: str) -> bool:
    targets = [getattr(target, "id", None) for target in getattr(node, "targets", [])]
    return name in (getattr(node, "name", None), *targets)


def _shape(node: ast.stmt) -> str:
    """A statement without its layout, comments and docstring."""
    if isinstance(node, ast.FunctionDef):
        body = node.body[ast.get_docstring(node) is not None :]
        return node.name + "".join(map(ast.dump, [node.args, *body]))
    return ast.dump(node)


def _globals_used(value: Any, names: dict[str, Any]) -> list[Any]:
    """The present values of the globals that a function reads, itself or through helpers."""
    used: dict[str, Any] = {}
    queue = [value]
    while queue:
        item = queue.pop()
        if isinstance(item, FunctionType) and item.__globals__ is names:
            queue.append(item.__code__)
        elif isinstance(item, type) and item.__module__ == "__main__":
            queue += [member for member in vars(item).values() if isinstance(member, FunctionType)]
        elif isinstance(item, CodeType):
            fresh = {name: names.get(name, _ABSENT) for name in item.co_names if name not in used}
            used |= fresh
            queue += [*item.co_consts, *fresh.values()]
    return list(used.values())


class _Session:
    def __init__(self, job: dict[str, Any], shell: Any, note: Callable[..., None]) -> None:
        self.job, self.shell, self.note = job, shell, note
        self.names: dict[str, Any] = shell.user_ns
        self.tasks = [Task(**entry) for entry in job["tasks"]]
        self.stubs = {
            _shape(node)
            for task, stub in zip(self.tasks, job["stubs"], strict=True)
            for node in ast.parse(stub).body
            if _binds(node, task.name)
        }
        self.key = Key(job["key"])
        self.answers: dict[str, _Answer] = {}
        self.given: dict[str, Any] = {}  # what the handout's cells and the answers bound
        self.waiting: dict[int, set[str | None]] = {}  # cells, and the names that they lacked
        self.errors: dict[int, str] = {}
        self.remarks: dict[str, None] = {}
        self.modules = [(vars(module), dict(vars(module))) for module in (np, builtins)]
        self.process = psutil.Process()

    def begin(self, step: str) -> str:
        """Announce a step. If it broke a limit in an earlier run, say which instead."""
        limits = self.job["limits"]
        if self.job["stopped"].get(step) == "time":
            return f"ran for more than {limits['seconds']:g} s and was stopped"
        if step in self.job["stopped"]:
            return f"needed more than {limits['memory']:g} MB of memory and was stopped"
        memory = self.process.memory_info()
        if sys.platform == "linux":  # refuse one huge request before it is filled
            set_limit("RLIMIT_DATA", memory.data + int(limits["memory"] * 1e6))
        self.note(step=step, memory=memory.rss)
        return ""

    def parse(self, cell: int) -> list[ast.stmt]:
        source = _WRAPPING_MAGIC.sub("", self.job["cells"][cell][1])
        name = f"<cell {cell + 1}>"
        blank = source[: len(source) - len(source.lstrip())].count("\n")  # IPython drops these
        try:
            source = "\n" * blank + self.shell.transform_cell(source)
            linecache.cache[name] = (len(source), None, source.splitlines(True), name)
            return ast.parse(source, name).body
        except Exception as error:
            self.errors[cell] = describe(error)
            return []

    def execute(self, node: ast.stmt, cell: int, *, last: bool) -> None:
        """As in Jupyter, a statement may await, and the value of a cell's last is kept as ``_``."""
        name, compiler = f"<cell {cell + 1}>", self.shell.compile
        with compiler.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            if last and isinstance(node, ast.Expr):
                code = compiler(ast.Expression(node.value), name, "eval")
            else:
                code = compiler(ast.Module([node], []), name, "exec")
        value = eval(code, self.names)
        if code.co_flags & inspect.CO_COROUTINE:
            value = asyncio.run(value)
        if value is not None:
            self.names["_"] = value

    def run_cell(self, cell: int) -> None:
        before = dict(self.names)
        disturbed = any(before.get(name) is not value for name, value in self.given.items())
        self.waiting.pop(cell, None)
        self.errors.pop(cell, None)
        nodes = self.parse(cell)
        for index, node in enumerate(nodes):
            if any(_binds(node, task.name) for task in self.tasks) and _shape(node) in self.stubs:
                continue
            if overrun := self.begin(f"cell {cell + 1}#{index}"):
                self.errors[cell] = f"a statement {overrun}"
                self.remarks[f"A statement in cell {cell + 1} {overrun}."] = None
                continue
            try:
                self.execute(node, cell, last=node is nodes[-1])
            except MemoryError:
                raise _OutOfMemory from None
            except BaseException as error:
                where = failing_line(error, self.names)
                self.errors.setdefault(cell, f"{describe(error)}\n{where}".strip())
                if isinstance(error, NameError):
                    self.waiting.setdefault(cell, set()).add(error.name)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            with contextlib.suppress(Exception):
                pyplot.close("all")
        bound = {k: v for k, v in self.names.items() if before.get(k, _ABSENT) is not v}
        if self.job["cells"][cell][0] == "given":
            self.given |= bound
        for task in self.tasks:
            self.consider(task, bound.get(task.name, _ABSENT), cell, disturbed)

    def consider(self, task: Task, value: Any, cell: int, disturbed: bool) -> None:
        """Judge a new answer, or an old wrong one whose helpers have changed."""
        old = self.answers.get(task.name)
        is_new = value is not _ABSENT
        if is_new and old and (cell < old.cell or not has_right_type(task, value)):
            is_new = False
        if is_new:
            verdict = self.judge(task, value, cell)
            if old and old.verdict.outcome == "passed" and verdict.outcome != "passed":
                self.remarks[
                    f"Cell {cell + 1} replaces the right answer to {task.name} in cell "
                    f"{old.cell + 1}; the later one counts."
                ] = None
            context = _globals_used(value, self.names)
            parts = self.earned(task, value, cell, verdict)
            self.answers[task.name] = _Answer(value, cell, verdict, context, disturbed, parts)
            self.given[task.name] = self.names.get(task.name)
        elif old and old.verdict.outcome != "passed":
            context = _globals_used(old.value, self.names)
            if list(map(id, context)) != list(map(id, old.context)):
                old.context = context
                if (verdict := self.judge(task, old.value, old.cell)).outcome == "passed":
                    old.verdict = verdict
                old.parts = max(old.parts, self.earned(task, old.value, old.cell, verdict), key=len)

    def judge(self, task: Task, value: Any, cell: int) -> Verdict:
        if overrun := self.begin(f"the check of {task.name}#{cell}"):
            self.remarks[f"{task.name} {overrun}."] = None
            if task.kind == "function" and any(s.startswith("cell") for s in self.job["stopped"]):
                self.names[task.name] = None  # or every cell that calls it would hang in turn
            return Verdict("failed", f"{task.name} {overrun}.")
        return self.run_checks(task, value)

    def restore_modules(self) -> None:
        """Undo the likes of np.mean = 0.3, and keep warnings from becoming errors."""
        for contents, original in self.modules:
            contents.update(original)
        warnings.simplefilter("ignore")

    def earned(self, task: Task, value: Any, cell: int, verdict: Verdict) -> list[str]:
        """The parts that a wrong answer gets right. Each has its own limit on time."""
        job, earned = self.job, []
        for part in job["parts"][task.name] if verdict.outcome in ("failed", "unusable") else ():
            if not self.begin(f"the check of {task.name}#{cell} {part}"):
                self.restore_modules()
                inputs = job["checks"][1], job["numbers"], job["seed"], self.key
                try:
                    earned += parts_earned(task, [part], value, *inputs)
                except MemoryError:
                    raise _OutOfMemory from None
        return earned

    def run_checks(self, task: Task, value: Any) -> Verdict:
        self.restore_modules()
        job = self.job
        try:
            return judge(task, value, job["checks"], job["numbers"], job["seed"], self.key)
        except MemoryError:
            raise _OutOfMemory from None
        except KeyboardInterrupt as error:
            return Verdict("failed", f"{task.name} raised {describe(error)}")

    def unsolved(self) -> list[Task]:
        passed = {name for name, a in self.answers.items() if a.verdict.outcome == "passed"}
        return [task for task in self.tasks if task.name not in passed]

    def cell_of(self, task: Task, kinds: tuple[str, ...]) -> int | None:
        """The last cell of these kinds that looks like an answer to the task."""
        pattern = re.compile(rf"^(def\s+{task.name}\b|{task.name}\s*=(?!\s*\.\.\.))", re.M)
        cells = enumerate(self.job["cells"])
        found = [i for i, (kind, source) in cells if kind in kinds and pattern.search(source)]
        return found[-1] if found else None

    def second_chances(self) -> None:
        self.names.update(self.given)
        for task in self.unsolved():
            answer = self.answers.get(task.name)
            if answer:
                self.consider(task, _ABSENT, answer.cell, False)
            cell = answer.cell if answer else self.cell_of(task, ("code",))
            if cell is not None and (answer is None or answer.disturbed):
                self.run_cell(cell)  # a scratch cell above it may have taken a given name
            if (
                task.name not in self.answers
                and (cell := self.cell_of(task, ("text",))) is not None
            ):
                self.run_cell(cell)  # a code cell that was turned into text
        for _ in range(3 * len(self.job["cells"])):  # cells above the ones that they need
            ready = [cell for cell, lacked in self.waiting.items() if lacked & self.names.keys()]
            if not (ready and self.unsolved()):
                break
            self.run_cell(ready[0])

    def final_verdict(self, task: Task) -> Verdict:
        answer = self.answers.get(task.name)
        if answer is None:
            cell = self.cell_of(task, ("code",))
            if cell is None or cell not in self.errors:
                return BLANK
            error, _, where = self.errors[cell].partition("\nLine ")
            return Verdict(
                "failed", f"Its cell ({cell + 1}) failed: {error}", where and f"Line {where}"
            )
        verdict = answer.verdict
        if verdict.outcome in ("failed", "unusable"):  # would the key have passed here?
            overrun = self.begin(f"the key to {task.name}")
            control = Verdict("failed", overrun) if overrun else self.try_key(task)
            if control.outcome != "passed":
                raise _Broken(f"The answer key fails {task.name} too: {control.hint}")
        if verdict.outcome == "broken":
            raise _Broken(f"{task.name}: {verdict.hint}")
        if verdict.outcome == "unusable":
            self.remarks[f"The check of {task.name} could not use the result."] = None
        return verdict

    def try_key(self, task: Task) -> Verdict:
        try:
            return self.run_checks(task, self.key[task.name])
        except Exception as error:
            return Verdict("broken", describe(error))

    def run(self) -> dict[str, Any]:
        before = dict(self.names)
        for source in self.job["given"]:
            if overrun := self.begin("the given code"):
                raise _Broken(f"The given code {overrun}.")
            try:
                exec(source, self.names)
            except Exception as error:
                raise _Broken(f"The given code raised {describe(error)}") from error
        self.given = {k: v for k, v in self.names.items() if before.get(k, _ABSENT) is not v}
        for cell, (kind, _) in enumerate(self.job["cells"]):
            if kind != "text":
                self.run_cell(cell)
        self.second_chances()
        verdicts = {task.name: asdict(self.final_verdict(task)) for task in self.tasks}
        parts = {name: answer.parts for name, answer in self.answers.items()}
        return {"verdicts": verdicts, "parts": parts, "remarks": list(self.remarks)}


def main(folder: str) -> None:
    """Do the job in ``folder``, and write its steps and its result to the journal there."""
    job = json.loads(Path(folder, "job.json").read_text(encoding="utf-8"))
    Path(folder, "job.json").unlink()  # it holds the solutions
    shell = quiet_shell(int(job["limits"]["file_size"] * 1e6))
    with open(Path(folder, "journal"), "ab", buffering=0) as journal:

        def note(**entry: Any) -> None:
            journal.write(json.dumps(entry).encode() + b"\n")

        try:
            note(**_Session(job, shell, note).run())
        except _OutOfMemory:
            note(out_of_memory=True)
        except _Broken as error:
            note(broken=str(error))
