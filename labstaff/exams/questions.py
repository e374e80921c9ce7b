"""The three kinds of question, as a file of the bank writes them. See docs/exams.md."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import InitVar, dataclass
from decimal import Decimal
from itertools import combinations
from typing import Any, ClassVar

import numpy as np

from labstaff.exams.chance import Chance
from labstaff.exams.text import fill, written


@dataclass(kw_only=True)
class Drawn:
    """A question with its parameters drawn. Only verification calls ``check``."""

    kind: ClassVar[str]
    text: str
    values: InitVar[Mapping[str, Any]]
    check: Callable[[np.random.Generator], Any]
    points: float

    def __post_init__(self, values: Mapping[str, Any]) -> None:
        self.text = fill(self.text, values)
        if not self.points > 0:
            raise ValueError("points must be positive")

    @property
    def prompt(self) -> str:
        """All that the student reads, apart from any choices."""
        return self.text

    @property
    def identity(self) -> tuple[str, ...]:
        """Equal for two draws that ask the same thing."""
        return (self.text,)

    def texts(self) -> list[str]:
        return [self.text]

    def clashes(self) -> Iterator[str]:
        """Ways in which these parameters make two answers indistinguishable."""
        yield from ()


@dataclass(kw_only=True)
class Calculation(Drawn):
    """The answer is a number. ``wrong`` holds typical wrong values, each with its feedback."""

    kind = "calculation"
    answer: Any
    decimals: int
    solution: str
    wrong: Sequence[tuple[Any, str]]
    tolerance: float | None = None
    points: float = 3

    def __post_init__(self, values: Mapping[str, Any]) -> None:
        super().__post_init__(values)
        if self.decimals not in range(7):
            raise ValueError("decimals must be from 0 to 6")
        if self.tolerance is not None and not self.tolerance >= 0:
            raise ValueError("tolerance cannot be negative")
        self.solution = fill(self.solution, values)
        self.wrong = [(value, fill(feedback, values)) for value, feedback in self.wrong]

    def rounded(self, value: Any) -> Decimal:
        return Decimal(written(value, f".{self.decimals}f"))

    @property
    def key(self) -> Decimal:
        return self.rounded(self.answer)

    @property
    def margin(self) -> Decimal:
        """By default one unit in the last place, and nothing for a whole number."""
        if self.tolerance is not None:
            return Decimal(written(self.tolerance))
        return Decimal(1 if self.decimals else 0).scaleb(-self.decimals)

    def accepts(self, value: Any) -> bool:
        return abs(Decimal(written(value)) - self.key) <= self.margin

    @property
    def prompt(self) -> str:
        places = f"to {self.decimals} decimal place{'s' * (self.decimals > 1)}"
        return f"{self.text}\n\nGive your answer {places if self.decimals else 'as an integer'}."

    def texts(self) -> list[str]:
        return [self.text, self.solution, *(feedback for _, feedback in self.wrong)]

    def mistakes(self) -> list[tuple[Decimal, str]]:
        """The wrong values, rounded. Two that coincide share one entry."""
        found: dict[Decimal, list[str]] = {}
        for value, feedback in self.wrong:
            found.setdefault(self.rounded(value), []).append(feedback)
        return [(value, " Or: ".join(texts)) for value, texts in found.items()]

    def clashes(self) -> Iterator[str]:
        for value, _ in self.mistakes():
            if abs(value - self.key) <= 2 * self.margin:
                yield f"the wrong value {value} is too near the key, {self.key} ± {self.margin}"


@dataclass(kw_only=True)
class Concept(Drawn):
    """Multiple choice. ``choices`` maps a name to a text and a reason; ``answer`` is a name."""

    kind = "concept"
    choices: Mapping[Any, tuple[str, str]]
    answer: Any
    points: float = 2

    def __post_init__(self, values: Mapping[str, Any]) -> None:
        super().__post_init__(values)
        if not 2 <= len(self.choices) <= 8:
            raise ValueError("give from 2 to 8 choices")
        if self.answer not in self.choices:
            raise ValueError(f"the answer {self.answer!r} is not the name of a choice")
        self.choices = {
            name: (fill(text, values), fill(reason, values))
            for name, (text, reason) in self.choices.items()
        }

    @property
    def identity(self) -> tuple[str, ...]:
        return (self.text, *sorted(text for text, _ in self.choices.values()))

    def texts(self) -> list[str]:
        return [self.text, *(text for pair in self.choices.values() for text in pair)]

    def clashes(self) -> Iterator[str]:
        for (a, (first, _)), (b, (second, _)) in combinations(self.choices.items(), 2):
            if _reading(first) == _reading(second):
                yield f"the choices {a!r} and {b!r} read the same: {first}"


def _reading(text: str) -> str:
    """Without spacing, dollars, a full stop or trailing zeros."""
    text = re.sub(r"\d+\.\d+", lambda number: written(float(number[0])), text)
    return re.sub(r"\s|\$|\\[,;! ]", "", text).replace("−", "-").rstrip(".")


@dataclass(kw_only=True)
class Proof(Drawn):
    """Marked by a person. ``scheme`` holds pairs of points and what earns them."""

    kind = "proof"
    solution: str
    scheme: Sequence[tuple[float, str]]

    def __post_init__(self, values: Mapping[str, Any]) -> None:
        super().__post_init__(values)
        self.solution = fill(self.solution, values)
        self.scheme = [(points, fill(step, values)) for points, step in self.scheme]
        if abs((total := sum(points for points, _ in self.scheme)) - self.points) > 1e-9:
            raise ValueError(f"the scheme adds up to {total:g} points, not {self.points:g}")

    def texts(self) -> list[str]:
        return [self.text, self.solution, *(step for _, step in self.scheme)]


@dataclass(frozen=True)
class Marked:
    function: Callable[[Chance], Drawn]


def question(function: Callable[[Chance], Drawn]) -> Marked:
    """Put a function of ``rng`` into the bank, under its own name."""
    return Marked(function)
