"""Read the bank, ``exam/chapterNN.py`` among the masters, and draw its questions."""

import ast
import re
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from labstaff.assignments.master import WHERE, roots
from labstaff.exams.chance import Chance, Unsuitable
from labstaff.exams.questions import Calculation, Concept, Drawn, Marked, Proof
from labstaff.exams.text import MARK

FORMAT = 1
_ATTEMPTS = 200


def explain(error: Exception, path: Path) -> str:
    """An error in a file of the bank, with its line."""
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    return f"{type(error).__name__}: {error} ({path}{f', line {lines[-1]}' if lines else ''})"


@dataclass(frozen=True)
class Question:
    chapter: int
    name: str
    path: Path
    function: Callable[[Chance], Drawn]

    def draw(self, rng: Chance) -> Drawn:
        for _ in range(_ATTEMPTS):
            try:
                drawn = self.function(rng)
                if not isinstance(drawn, Calculation | Concept | Proof):
                    raise TypeError("return a Calculation, a Concept or a Proof")
            except Unsuitable:
                continue
            except Exception as error:
                raise ValueError(f"{self.name}: {explain(error, self.path)}") from error
            if isinstance(drawn, Concept):
                drawn.choices = dict(rng.sample(list(drawn.choices.items()), len(drawn.choices)))
            return drawn
        raise ValueError(f"{self.name}: rng.require refused {_ATTEMPTS} draws in a row")

    def versions(self, secret: str, count: int) -> list[Drawn]:
        """Draws without clashes, all different if that can be. More leave the first unchanged."""
        found: list[Drawn] = []
        for version in range(count):
            rng, usable = Chance(secret, self.name, version), None
            for _ in range(50):
                if not any((drawn := self.draw(rng)).clashes()):
                    usable = drawn
                    if all(drawn.identity != earlier.identity for earlier in found):
                        break
            if usable is None:
                raise ValueError(f"{self.name}: {next(drawn.clashes())}")
            found.append(usable)
        return found

    @property
    def example(self) -> Drawn:
        """One draw, for the kind and the points, which are the same in all."""
        return self.draw(Chance(self.name))


def files(masters: Path | None = None) -> dict[int, Path]:
    for root in roots(masters):
        found = {}
        for path in sorted((root / "exam").glob("chapter*.py")):
            if not (number := re.fullmatch(r"chapter(0[1-9]|[1-9][0-9]+)", path.stem)):
                raise ValueError(f"{path} should have a name like chapter07.py")
            found[int(number[1])] = path
        if found:
            return dict(sorted(found.items()))
    raise ValueError(f"found no exam questions in {roots(masters)[0] / 'exam'}. {WHERE}")


def _read(chapter: int, path: Path) -> list[Question]:
    names: dict[str, Any] = {"__name__": path.stem, "__file__": str(path)}
    try:
        tree = ast.parse(path.read_bytes(), str(path))
    except SyntaxError as error:
        raise ValueError(f"{path}, line {error.lineno}: {error.msg}") from None
    if (line := f"FORMAT = {FORMAT}") not in (
        ast.unparse(node) for node in tree.body if isinstance(node, ast.Assign)
    ):
        raise ValueError(f"{path} lacks the line {line}; a later format needs a newer labsupport")
    defined = Counter(node.name for node in tree.body if isinstance(node, ast.FunctionDef))
    if twice := [name for name, times in defined.items() if times > 1]:
        raise ValueError(f"{path} defines {twice[0]} twice")
    try:
        exec(compile(tree, str(path), "exec"), names)
    except Exception as error:
        raise ValueError(explain(error, path)) from error
    questions = [
        Question(chapter, f"{chapter:02}-{name}", path, marked.function)
        for name, marked in sorted(names.items())
        if isinstance(marked, Marked)
    ]
    if not questions:
        raise ValueError(f"{path} has no function marked @question")
    return questions


def load(chapters: Sequence[int] | None = None, masters: Path | None = None) -> list[Question]:
    """The questions of these chapters, or of all, in order of chapter and name."""
    paths = files(masters)
    if lacking := [chapter for chapter in chapters or () if chapter not in paths]:
        raise ValueError(
            f"the bank has no chapter {lacking[0]}; it has {', '.join(map(str, paths))}"
        )
    return [q for chapter in chapters or paths for q in _read(chapter, paths[chapter])]


def secret_texts(masters: Path | None = None) -> list[str]:
    """The bank's longer stretches of fixed text, none of which may be published."""
    return [
        piece
        for path in files(masters).values()
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for stretch in MARK.sub("\n\n", node.value).split("\n\n")
        if sum(map(str.isalnum, piece := " ".join(stretch.split()))) >= 70
    ]
