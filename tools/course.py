"""What an instructor sets at the top of ``_config.yml``: a title, an author and the chapters."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import yaml

from labstaff.chapters import parse

BOOK = "Why Models Generalize"
AUTHORS = f"the authors of {BOOK}"
LICENCE_ADDRESS = "https://creativecommons.org/licenses/by-sa/4.0/"


def in_words(chapters: Iterable[int]) -> str:
    """Such as "chapter 3", or "chapters 1, 2, 5–8 and 12"."""
    numbers, pieces = sorted(chapters), list[str]()
    for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in group]
        pieces += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
    listed = " and ".join(filter(None, [", ".join(pieces[:-1]), pieces[-1]]))
    return f"chapter{'s' * (len(numbers) > 1)} {listed}"


@dataclass(frozen=True)
class Course:
    """The settings. ``whole`` says that no chapter is left out."""

    title: str
    author: str
    chapters: frozenset[int]
    whole: bool

    @property
    def adapted(self) -> bool:
        return not self.whole or (self.title, self.author) != (BOOK, AUTHORS)

    @property
    def origin(self) -> str:
        """The credit that the licence asks of an adaptation, with the book's title in stars."""
        part = "" if self.whole else f"{in_words(self.chapters)} of "
        return f"adapted from {part}*{BOOK}*, by {AUTHORS}"


def _line(settings: dict[str, object], key: str, text: str) -> str:
    value = settings.get(key)
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f'{key} must be some text in quotes, like {key}: "Learning Theory"')
    if re.search(rf"""^{key}: +(?:[&!]|[^"'>|\s].* #)""", text, re.MULTILINE):
        raise ValueError(f"put the {key} in quotes, or YAML drops what follows a #, & or !")
    return " ".join(value.split())


def _chapters(value: object, count: int) -> frozenset[int]:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise ValueError("chapters must be all, or numbers and ranges, like 1-8, 12")
    if (text := ", ".join(map(str, items))).strip().lower() == "all":
        return frozenset(range(1, count + 1))
    try:
        chosen = parse(text)
    except ValueError as error:
        raise ValueError(f"chapters: {error}") from None
    if chosen[-1] > count:
        raise ValueError(f"chapters: there is no chapter {chosen[-1]}; the last is {count}")
    return frozenset(chosen)


def read(text: str, count: int) -> Course:
    """The course that this text of ``_config.yml`` makes of a book of ``count`` chapters."""
    try:
        settings = yaml.load(text, yaml.BaseLoader)  # all is text: 010 is not 8, nor "No" false
    except yaml.YAMLError as error:
        raise ValueError(f"this is not YAML. Is the title in quotes?\n{error}") from None
    chapters = _chapters(settings.get("chapters", "all"), count)
    title, author = (_line(settings, key, text) for key in ("title", "author"))
    return Course(title, author, chapters, whole=len(chapters) == count)
