"""Choose the questions of an exam, and draw its papers."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from labstaff.exams.bank import Question
from labstaff.exams.chance import digest
from labstaff.exams.questions import Concept, Drawn

_SHARES = {"concept": 2, "calculation": 2, "proof": 1}  # also their order on the paper
_LONGEST_TITLE = 150


@dataclass(frozen=True)
class Paper:
    letter: str  # empty when there is only one paper
    questions: dict[str, Drawn]

    @property
    def points(self) -> float:
        return sum(drawn.points for drawn in self.questions.values())

    @property
    def code(self) -> str:
        """Made only from what the students see, so it tells them nothing."""
        seen = [
            [d.prompt, *(text for text, _ in d.choices.values())]
            if isinstance(d, Concept)
            else [d.prompt]
            for d in self.questions.values()
        ]
        return digest(seen)[:6].upper()


@dataclass(frozen=True)
class Exam:
    title: str
    papers: list[Paper]

    @property
    def code(self) -> str:
        return digest([paper.code for paper in self.papers])[:6].upper()

    def groups(self) -> dict[str, dict[str, Drawn]]:
        """Each question's label, and under it each version's. Labels sort in the paper's order."""
        groups = {}
        for number, name in enumerate(self.papers[0].questions, 1):
            label = f"Q{number:0{max(2, len(str(len(self.papers[0].questions))))}} {name}"
            groups[label] = {f"{label} {p.letter}".strip(): p.questions[name] for p in self.papers}
        return groups


def _choose(
    questions: Sequence[Question], secret: str, size: int | None, names: Sequence[str]
) -> list[Question]:
    """Those named, and then each time one from a chapter, and of a kind, that is short."""
    left = {question.name: question for question in questions}
    if unknown := [name for name in names if name not in left]:
        raise ValueError(f"these chapters have no question {unknown[0]!r}; see --list")
    kinds = {name: question.example.kind for name, question in left.items()}
    chosen = [left.pop(name) for name in dict.fromkeys(names)]
    if size is None:
        size = len(chosen) or len(questions)
    if not max(1, len(chosen)) <= size <= len(questions):
        raise ValueError(f"--questions must be from {max(1, len(chosen))} to {len(questions)} here")
    while len(chosen) < size:
        by_chapter = Counter(question.chapter for question in chosen)
        by_kind = Counter(kinds[question.name] for question in chosen)
        *_, name = min(
            (by_chapter[q.chapter], by_kind[kinds[n]] / _SHARES[kinds[n]], digest(secret, n), n)
            for n, q in left.items()
        )
        chosen.append(left.pop(name))
    return sorted(chosen, key=lambda q: (list(_SHARES).index(kinds[q.name]), q.chapter, q.name))


def draw(
    questions: Sequence[Question],
    secret: str,
    *,
    title: str,
    size: int | None = None,
    names: Sequence[str] = (),
    versions: int = 1,
) -> Exam:
    secret, title = unicodedata.normalize("NFC", secret.strip()), " ".join(title.split())
    if not secret:
        raise ValueError("give --secret TEXT: it sets the questions and their numbers")
    if not 0 < len(title) <= _LONGEST_TITLE:
        raise ValueError(f"--title must have from 1 to {_LONGEST_TITLE} characters")
    if odd := [c for c in title if unicodedata.category(c) in ("Cc", "Cs") or c in "\ufffe\uffff"]:
        raise ValueError(f"--title holds {odd[0]!a}, which is not a printable character")
    if not 1 <= versions <= len(ascii_uppercase):
        raise ValueError(f"--versions must be from 1 to {len(ascii_uppercase)}")
    drawn = {q.name: q.versions(secret, versions) for q in _choose(questions, secret, size, names)}
    papers = [
        Paper(letter if versions > 1 else "", {name: draws[i] for name, draws in drawn.items()})
        for i, letter in enumerate(ascii_uppercase[:versions])
    ]
    return Exam(title, papers)
