"""What a lecture is made of, whether it is shown in a browser or in PowerPoint."""

import io
import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from PIL import Image

from tools.pages import Page

WIDE = 1.9  # a picture of this shape goes above the text, and any narrower one beside it


def markdown() -> MarkdownIt:
    """The reader of a slide's text. HTML stays text, and pictures are pieces of their own."""
    reader = MarkdownIt("js-default").disable("image")
    return reader.use(dollarmath_plugin, double_inline=True, allow_space=False, allow_labels=False)


def numbered(tex: str) -> tuple[str, str]:
    """A displayed formula, and apart from it the number that the book gives it, if any."""
    tag = re.search(r"\\tag\{(.*?)\}", tex)
    return (tex.replace(tag[0], ""), f"({tag[1]})") if tag else (tex, "")


@dataclass(frozen=True)
class Text:
    """Plain Markdown. Other kinds: ``"statement"``, and a quiz's ``"option"`` or ``"answer"``."""

    source: str
    kind: str = "words"


@dataclass(frozen=True)
class Picture:
    data: bytes
    alt: str

    @property
    def shape(self) -> float:
        """Width over height."""
        width, height = Image.open(io.BytesIO(self.data)).size
        return width / height


@dataclass(frozen=True)
class Live:
    """Something to play with, the words that stand in for it, and an explorer's picture."""

    html: str
    caption: str
    still: Picture | None = None


@dataclass(frozen=True)
class Try:
    """A question about the slide's explorer, and the position of each of its controls."""

    source: str
    state: tuple[int, ...]
    settings: str


Piece = Text | Picture | Live | Try


@dataclass
class Slide:
    """The pieces of the first step show at once, and each later step takes a key press."""

    title: str
    steps: list[list[Piece]] = field(default_factory=lambda: [[]])
    notes: list[str] = field(default_factory=list)
    minutes: float = 0

    @property
    def pieces(self) -> list[Piece]:
        return [piece for step in self.steps for piece in step]

    @property
    def layout(self) -> str:
        """Where the pictures go, if there are any: ``"beside"`` the text or ``"above"`` it."""
        shapes = [piece.shape for piece in self.pieces if isinstance(piece, Picture)]
        if not shapes:
            return ""
        alone = len(shapes) == len(self.pieces)
        return "above" if alone or sum(shapes) >= WIDE else "beside"

    @property
    def speech(self) -> str:
        """The speaker's notes, in Markdown."""
        time = f"({self.minutes:g} min) " if self.minutes else ""
        return time + "\n\n".join(self.notes)


@dataclass(frozen=True)
class Lecture:
    """One chapter's slides. The first bears its title."""

    page: Page
    slides: list[Slide]


@dataclass(frozen=True)
class Deck:
    course: str
    title: str
    credit: str
    lectures: list[Lecture]
