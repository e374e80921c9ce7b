"""Read a list of chapters as people type it."""

import re

_LAST = 999
_DASH = re.compile(r"\s*[-\u2010-\u2015\u2212]\s*")


def parse(text: str) -> list[int]:
    """The chapters that a text names, sorted and distinct.

    >>> parse("1–3, 12 22-24")
    [1, 2, 3, 12, 22, 23, 24]
    """
    chapters: set[int] = set()
    for word in _DASH.sub("-", " ".join(text.split())).replace(",", " ").split():
        if not (found := re.fullmatch(r"([0-9]+)(?:-([0-9]+))?", word)):
            raise ValueError(f"{word[:40]!r} is neither a chapter, like 3, nor a range, like 1-8")
        ends = found[1], found[2] or found[1]
        if any(len(end) > 20 or not 1 <= int(end) <= _LAST for end in ends):
            raise ValueError(f"chapters are numbered from 1 to at most {_LAST}, not {word[:40]}")
        first, last = map(int, ends)
        if first > last:
            raise ValueError(f"the range {word} runs backwards: write {last}-{first}")
        chapters.update(range(first, last + 1))
    if not chapters:
        raise ValueError("no chapters were named: write, for example, 1-8, 12")
    return sorted(chapters)
