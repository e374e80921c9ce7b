"""Run one task's checks on one answer. Students, the grader and Otter all come through here."""

import inspect
import linecache
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import FrameType, FunctionType, SimpleNamespace
from typing import Any, Literal

import numpy as np

FORMAT = 2  # the latest of masters, handouts and the grader's records
LIBRARIES = ("labsupport", "sklearn")
CHECK_ARGUMENTS = ("answer", "rng", "numbers", "key")
_CHECKS_MODULE = "<checks>"
_DECORATORS = ("wrapper", "wrapped", "inner_f")  # scikit-learn's; the call inside them counts
_HARMLESS = ("sklearn.base.clone", "sklearn.__getattr__", "labsupport.__getattr__")


def require_format(version: Any, what: str) -> None:
    """Refuse something written by a later release."""
    if not isinstance(version, int) or version > FORMAT:
        raise ValueError(
            f"{what} has format {version!r}, but this labsupport reads formats up to {FORMAT}; "
            "install a newer labsupport"
        )


@dataclass(frozen=True)
class Task:
    """An automatic task: the name that the student binds, and what the answer may call."""

    name: str
    kind: Literal["function", "number"]
    points: float
    allow: Sequence[str] = ()
    forbid: Sequence[str] = ()


@dataclass(frozen=True)
class Verdict:
    """What the checks made of an answer.

    ``"unusable"``: a check crashed on what the answer returned. ``"broken"``: the fault lies
    with the check or the key. ``where`` quotes the student's line that raised an exception.
    """

    outcome: Literal["passed", "blank", "failed", "unusable", "broken"]
    hint: str = ""
    where: str = ""


BLANK = Verdict("blank", "Not answered yet.")


class _Decided(BaseException):
    """Carries a verdict out of a check, past any ``except Exception`` in it."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


def describe(error: BaseException) -> str:
    """An exception in one short line."""
    return f"{type(error).__name__}: {error}".removesuffix(": ")[:300]


def failing_line(error: BaseException, names: Mapping[str, Any]) -> str:
    """The innermost line that raised ``error`` in code whose globals are ``names``."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        code = frame.f_code
        if frame.f_globals is names and (line := linecache.getline(code.co_filename, number)):
            inside = "" if code.co_name.startswith("<") else f", in {code.co_name}"
            return f"Line {number} of its cell{inside}: {line.strip()[:200]}"
    return ""


class Key:
    """The solutions' variables, for hidden checks. Cells run only as far as is needed."""

    def __init__(self, cells: Sequence[str]) -> None:
        self._cells = list(cells)
        self._names: dict[str, Any] = {"__name__": "<key>"}

    def __getitem__(self, name: str) -> Any:
        while name not in self._names and self._cells:
            exec(self._cells[0], self._names)
            del self._cells[0]
        return self._names[name]

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except Exception as error:
            hint = f"The answer key failed to give {name}: {describe(error)}"
            raise _Decided(Verdict("broken", hint)) from error


def _within(name: str, prefixes: Sequence[str]) -> bool:
    names = name, name.replace("labsupport.networks.", "labsupport.deep.")  # its other address
    return any(f"{each}.".startswith(f"{prefix}.") for each in names for prefix in prefixes)


def _module(frame: FrameType) -> str:
    return frame.f_globals.get("__name__") or ""


def _decorates(outer: FrameType, inner: FrameType) -> bool:
    """Whether ``outer`` is a decorator that is calling the very function that it wraps."""
    return outer.f_code.co_name in _DECORATORS and any(
        isinstance(value, FunctionType) and value.__code__ is inner.f_code
        for value in outer.f_locals.values()
    )


class _Watched:
    """A student's function as a check sees it.

    Arrays are copied on the way in, errors become verdicts, and a trace function notes any
    call from the student's code into a library that the task rules out. Tracing sees the call
    however it was spelt: through an alias, a helper or an import inside the function.
    """

    def __init__(self, task: Task, function: Callable[..., Any]) -> None:
        self.task, self.function = task, function
        self.ruled_out = (*LIBRARIES, *task.forbid)
        self.roots = {prefix.partition(".")[0] for prefix in self.ruled_out}
        self.called = False
        self.borrowed = ""
        self.given: set[type] = set()  # methods of what the check handed in are fair to call

    def _trace(self, frame: FrameType, event: str, argument: Any) -> None:
        code = frame.f_code
        if _module(frame).partition(".")[0] not in self.roots or code.co_name in _DECORATORS:
            return
        if self.borrowed or not self._is_students_call(frame):
            return
        name = f"{_module(frame)}.{code.co_qualname}"
        if code.co_argcount and code.co_varnames[0] == "self":
            owner = type(frame.f_locals.get("self"))
            if owner in self.given:
                return
            if owner.__module__.partition(".")[0] in self.roots:
                name = f"{owner.__module__}.{owner.__qualname__}"
        if _within(name, self.ruled_out) and not _within(name, (*self.task.allow, *_HARMLESS)):
            self.borrowed = ".".join(part for part in name.split(".") if not part.startswith("_"))

    def _is_students_call(self, frame: FrameType) -> bool:
        """False within an import, a check's callback, or a library call that was let through."""
        if frame.f_code.co_name == "<module>":
            return False
        while (caller := frame.f_back) and caller.f_code is not _Watched.__call__.__code__:
            if caller.f_code.co_name == "<module>" or _module(caller) == _CHECKS_MODULE:
                return False
            if _module(caller).partition(".")[0] in self.roots and not _decorates(caller, frame):
                return False
            frame = caller
        return True

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        def fresh(value: Any) -> Any:
            return value.copy() if isinstance(value, np.ndarray | list) else value

        name = self.task.name
        self.called = True
        self.given = {type(value) for value in (*args, *kwargs.values())}
        args, kwargs = tuple(map(fresh, args)), {k: fresh(v) for k, v in kwargs.items()}
        before = sys.gettrace()
        sys.settrace(self._trace)
        try:
            result = self.function(*args, **kwargs)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            if isinstance(error, NotImplementedError) and not str(error):
                raise _Decided(BLANK) from error
            own = getattr(inspect.unwrap(self.function), "__globals__", None)
            where = failing_line(error, own or vars(sys.modules["__main__"]))
            raise _Decided(Verdict("failed", f"{name} raised {describe(error)}", where)) from error
        finally:
            sys.settrace(before)
        if self.borrowed:
            hint = f"{name} calls {self.borrowed}. The task is to write this step yourself."
            raise _Decided(Verdict("failed", hint))
        if result is None or result is Ellipsis:
            raise _Decided(Verdict("failed", f"{name} returns nothing. Is a return missing?"))
        return result


def has_right_type(task: Task, value: Any) -> bool:
    """Whether ``value`` could be an answer to ``task`` at all."""
    if task.kind == "function":
        return callable(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.size == 1 and value.dtype.kind in "iuf"
    try:  # a Fraction, a Decimal or a SymPy expression without free symbols will do
        value.__float__()
    except (AttributeError, TypeError, ValueError, OverflowError):
        return False
    return True


@lru_cache(maxsize=16)
def checks_in(source: str) -> dict[str, Any]:
    """The names that a file of checks defines. Assertions survive ``python -O``."""
    names: dict[str, Any] = {"__name__": _CHECKS_MODULE}
    exec(compile(source, _CHECKS_MODULE, "exec", optimize=0), names)
    return names


def judge(
    task: Task,
    value: Any,
    sources: Sequence[str],
    numbers: Mapping[str, Any],
    seed: int | None = None,
    key: Key | None = None,
    check: str = "",
) -> Verdict:
    """Run ``check``, or ``check_<task>``, from each of ``sources``, up to the first complaint."""
    if value is None or value is Ellipsis:
        return BLANK
    if not has_right_type(task, value):
        wanted = "a function" if task.kind == "function" else "a single number"
        return Verdict("failed", f"{task.name} should be {wanted}, not {type(value).__name__}.")
    answer: Any
    if task.kind == "function":
        answer = _Watched(task, value)
    else:
        answer = value.item() if isinstance(value, np.ndarray | np.generic) else value
        answer = answer if isinstance(answer, int) else float(answer)
        if answer != answer or abs(answer) == float("inf"):
            return Verdict("failed", f"{task.name} is {answer}, not a finite number.")
    offered = {
        "answer": answer,
        "rng": np.random.default_rng(seed),
        "numbers": SimpleNamespace(**numbers),
        "key": key,
    }
    try:
        for source in sources:
            if run := checks_in(source).get(check or f"check_{task.name}"):
                with np.errstate(all="ignore"):
                    run(**{name: offered[name] for name in inspect.signature(run).parameters})
    except _Decided as decided:
        return decided.verdict
    except AssertionError as error:
        return Verdict("failed", str(error).strip() or "The result is not right.")
    except MemoryError:
        raise
    except Exception as error:
        if task.kind == "function" and not answer.called:
            return Verdict("broken", f"The check itself failed: {describe(error)}")
        hint = f"The check could not use your result ({describe(error)})."
        return Verdict("unusable", f"{hint} Compare its type and shape with what the task asks.")
    return Verdict("passed")
