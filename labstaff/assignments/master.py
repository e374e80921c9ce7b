"""Read an assignment's master: assignment.md, public.py and hidden.py."""

import ast
import hashlib
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from labsupport.coursework.staff import CHECK_ARGUMENTS, Task, require_format

_FENCE = re.compile(r"(`{3,})\s*(.*?)\s*")
_FRONT = re.compile(r"---\nformat: *(\d+) *\n---\n")
_OPTIONS = {
    "task": {"points", "allow", "forbid", "parts", "reread"},
    "written": {"points", "reread"},
}
_POINTS = r"\d+(?:\.\d+)?"
_RESERVED = {"name", "student", "status", "score", "max_score", "written", "max_written"}
_RESERVED |= {"total", "max_total", "late", "file", "remarks", "format", "CHECKS", "HANDOUT"}


@dataclass
class Exercise:
    """An automatic task with everything that the staff know about it."""

    task: Task
    stub: str
    solution: str = ""
    alternatives: list[str] = field(default_factory=list)
    wrong: list[tuple[str, str]] = field(default_factory=list)  # code, part of its hint
    earns: dict[str, float] = field(default_factory=dict)  # by a wrong answer's code
    parts: dict[str, float] = field(default_factory=dict)  # what each is worth if the whole fails


@dataclass
class Question:
    """A written task."""

    name: str
    points: float
    prompt: str
    rubric: str
    solution: str = ""

    @property
    def items(self) -> list[tuple[float, str]]:
        """The rubric's lines of the form ``- 2 points: text``."""
        found = re.findall(rf"^[-*] +({_POINTS}) points?: *(.*(?:\n +\S.*)*)", self.rubric, re.M)
        return [(float(points), text) for points, text in found]


@dataclass
class Master:
    """One assignment. ``cells`` holds (role, text or task name) in the notebook's order."""

    name: str
    public: str
    hidden: str
    cells: list[tuple[str, str]] = field(default_factory=list)
    exercises: dict[str, Exercise] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    choices: dict[str, Sequence[Any]] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    reread: dict[str, str] = field(default_factory=dict)  # by task or question

    @property
    def tasks(self) -> list[Task]:
        return [exercise.task for exercise in self.exercises.values()]

    @property
    def points(self) -> float:
        return sum(t.points for t in self.tasks) + sum(q.points for q in self.questions.values())

    @property
    def seed(self) -> int:
        """Every student's functions meet the same inputs, which students cannot foresee."""
        return int.from_bytes(hashlib.sha256(self.hidden.encode()).digest()[:4])

    @property
    def edition(self) -> str:
        """Changes with anything that can change an automatic task's points."""
        tasks = [(e.task, e.parts) for e in self.exercises.values()]
        text = repr([self.public, self.hidden, self.program({}, solved=True), tasks])
        return hashlib.sha256(text.encode()).hexdigest()[:12]

    def numbers_code(self, numbers: Mapping[str, Any]) -> str:
        """One student's numbers as assignments."""
        return "\n".join(f"{k} = {v!r}{self.comments.get(k, '')}" for k, v in numbers.items())

    def program(self, numbers: Mapping[str, Any], *, solved: bool) -> list[str]:
        """The numbers and the given code, with the solutions in their places if ``solved``."""
        cells = ["import labsupport", self.numbers_code(numbers)]
        for role, text in self.cells:
            if role == "given":
                cells.append(text)
            elif role == "task" and solved:
                cells.append(self.exercises[text].solution)
        return cells


WHERE = (
    "They are not part of the installed package: run this in a clone of the course, or pass "
    "--masters DIR, where DIR is the folder that holds hw1, exam and the others"
)


def roots(masters: Path | None) -> list[Path]:
    """Where to look for masters: ``masters``, or else ./coursework and then the checkout's."""
    return [masters] if masters else [Path("coursework"), Path(__file__).parents[2] / "coursework"]


def find(name: str, masters: Path | None) -> Path:
    """The folder of an assignment."""
    places = roots(masters)
    for root in places:
        if (root / name / "assignment.md").is_file():
            return root / name
    known = sorted({p.parent.name for root in places for p in root.glob("*/assignment.md")})
    if known:
        raise ValueError(f"unknown assignment {name!r}; choose from {', '.join(known)}")
    raise ValueError(f"found no assignment masters in {places[0]}. {WHERE}")


def _blocks(text: str) -> Iterator[tuple[int, list[str], str]]:
    """(line, words after the fence, body). Prose, plain code fences included, has no words."""
    prose: list[str] = []
    lines = enumerate(text.split("\n"), 1)
    for number, line in lines:
        opening = _FENCE.fullmatch(line.strip())
        if not opening:
            prose.append(line)
            continue
        body = []
        for _, inner in lines:
            if inner.strip() == opening[1]:
                break
            if inner.startswith(opening[1]):
                raise ValueError(f"line {number}: this block is not closed before the next")
            body.append(inner)
        else:
            raise ValueError(f"line {number}: this block is never closed")
        if opening[2] in ("solution", "alternative", "wrong"):  # or it would be handed out as text
            raise ValueError(f"line {number}: write {opening[2]} after the language")
        if len(opening[2].split()) < 2:
            prose += [line, *body, opening[1]]
            continue
        yield number, [], "\n".join(prose).strip()
        prose = []
        try:
            words = shlex.split(opening[2])[1:]
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
        yield number, words, "\n".join(body).strip("\n")
    yield 0, [], "\n".join(prose).strip()


def _read_numbers(master: Master, body: str) -> None:
    lines = body.split("\n")
    for node in ast.parse(body).body:
        if not (isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)):
            raise ValueError("each line of a numbers block is `name = choices`")
        name = node.targets[0].id
        choices = eval(ast.unparse(node.value), {})
        if not isinstance(choices, range | list | tuple) or not choices:
            raise ValueError(f"the choices for {name} must be a list or a range, and not empty")
        if not isinstance(choices, range) and {type(c) for c in choices} - {int, float, str}:
            raise ValueError(f"the choices for {name} must be plain numbers or strings")
        master.choices[name] = choices
        master.comments[name] = (
            lines[(node.end_lineno or 1) - 1].encode()[node.end_col_offset :].decode()
        )


def _parts(text: str, points: float) -> dict[str, float]:
    parts = {}
    for part in filter(None, text.split(",")):
        found = re.fullmatch(rf"(\w+):({_POINTS})", part)
        if not found or found[1] in parts:
            raise ValueError("write parts=NAME:POINTS,NAME:POINTS, with each name once")
        parts[found[1]] = float(found[2])
    if round(sum(parts.values()), 9) > points:
        raise ValueError(f"the parts are worth more than the task's {points:g} points")
    return parts


def _new_task(master: Master, role: str, words: list[str], body: str) -> Exercise | Question:
    if not words or not words[0].isidentifier():
        raise ValueError(f"write `{role} NAME points=N`")
    name = words[0]
    if name in {*master.exercises, *master.questions, *master.choices, *_RESERVED}:
        raise ValueError(f"the name {name} is taken")
    options = {k: v for k, _, v in (word.partition("=") for word in words[1:])}
    if unknown := set(options) - _OPTIONS[role]:
        raise ValueError(f"unknown option {min(unknown)!r}")
    if not re.fullmatch(_POINTS, options.get("points", "")):
        raise ValueError(f"{name} needs points=N")
    points = float(options["points"])
    prompt = next((text for kind, text in reversed(master.cells) if kind == "text"), "")
    master.cells.append((role, name))
    master.reread[name] = options.get("reread", "")
    if role == "written":
        master.questions[name] = Question(name, points, prompt, body)
        return master.questions[name]
    defines = any(getattr(node, "name", None) == name for node in ast.parse(body).body)
    allow, forbid = (
        tuple(filter(None, options.get(k, "").split(","))) for k in ("allow", "forbid")
    )
    task = Task(name, "function" if defines else "number", points, allow, forbid)
    master.exercises[name] = Exercise(task, body, parts=_parts(options.get("parts", ""), points))
    return master.exercises[name]


def _add(master: Master, words: list[str], body: str) -> None:
    role, *rest = words
    last = next((text for kind, text in reversed(master.cells) if kind in _OPTIONS), "")
    if role in _OPTIONS:
        _new_task(master, role, rest, body)
    elif role == "numbers":
        _read_numbers(master, body)
    elif role in ("given", "cell"):
        ast.parse(body)
        master.cells.append((role, body))
    elif role == "solution" and last in master.questions:
        master.questions[last].solution = body
    elif role in ("solution", "alternative", "wrong"):
        if last not in master.exercises:
            raise ValueError(f"this {role} block follows no automatic task")
        ast.parse(body)
        if role == "solution":
            master.exercises[last].solution = body
        elif role == "alternative":
            master.exercises[last].alternatives.append(body)
        elif rest and (earns := re.fullmatch(rf"(?:earns=({_POINTS}))?", " ".join(rest[1:]))):
            master.exercises[last].wrong.append((body, rest[0]))
            master.exercises[last].earns[body] = float(earns[1] or 0)
        else:
            raise ValueError('write `wrong "part of the expected hint"`, then perhaps earns=N')
    else:
        raise ValueError(
            f"unknown block {role!r}; choose from numbers, given, cell, task, written, solution, "
            "alternative, wrong"
        )


def part_check(task: str, part: str) -> str:
    """The name of the function in hidden.py that tests one part of a task."""
    return f"part_{task}_{part}"


def _checked_tasks(master: Master, path: Path, source: str) -> set[str]:
    """The tasks that a file has checks for, and the names of its checks of parts."""
    allowed = CHECK_ARGUMENTS if path.name == "hidden.py" else CHECK_ARGUMENTS[:-1]
    try:
        nodes = ast.parse(source).body
    except SyntaxError as error:
        raise ValueError(f"{path}, line {error.lineno}: {error.msg}") from None
    found = set()
    parts = {part_check(task, part) for task, e in master.exercises.items() for part in e.parts}
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and (
            node.name.startswith("check_") or node.name in parts
        ):
            found.add(name := node.name.removeprefix("check_"))
            if name not in {*master.exercises, *parts}:
                raise ValueError(f"{path}, line {node.lineno}: there is no task {name}")
            if {argument.arg for argument in node.args.args} - set(allowed):
                raise ValueError(f"{path}: {node.name} may only take {', '.join(allowed)}")
    return found


def load(name: str, masters: Path | None = None) -> Master:
    """Read and validate one assignment."""
    folder = find(name, masters)
    paths = [folder / file for file in ("assignment.md", "public.py", "hidden.py")]
    text, public, hidden = (path.read_text(encoding="utf-8-sig") for path in paths)
    front = _FRONT.match(text)
    if not front:
        raise ValueError(f"{paths[0]} must begin with the three lines ---, format: 2, ---")
    require_format(int(front[1]), str(paths[0]))
    master = Master(folder.name, public, hidden)
    try:
        blocks = list(_blocks("\n" * 3 + text[front.end() :]))
    except ValueError as error:
        raise ValueError(f"{paths[0]}, {error}") from None
    for line, words, body in blocks:
        try:
            if words:
                _add(master, words, body)
            elif body:  # a heading starts a new cell
                parts = [body] if "```" in body else re.split(r"\n+(?=#{2,3} )", body)
                master.cells += [("text", part) for part in parts]
        except (ValueError, SyntaxError, NameError) as error:
            raise ValueError(f"{paths[0]}, block at line {line}: {error}") from None
    if "'''" in public:
        raise ValueError(f"{paths[1]} is quoted in the notebook, so it cannot contain '''")
    in_public = _checked_tasks(master, paths[1], public)
    in_hidden = _checked_tasks(master, paths[2], hidden)
    for task, exercise in master.exercises.items():
        if not exercise.solution:
            raise ValueError(f"{paths[0]}: {task} has no solution block")
        is_number = exercise.task.kind == "number"
        if task not in (in_hidden if is_number else in_public):
            raise ValueError(f"{paths[2 if is_number else 1]} lacks check_{task}")
        if lacking := {part_check(task, part) for part in exercise.parts} - in_hidden:
            raise ValueError(f"{paths[2]} lacks {min(lacking)}")
    return master
