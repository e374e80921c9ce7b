"""Read a lecture: Markdown in which each ``##`` heading starts a slide. See docs/lectures.md."""

import re
from pathlib import Path

from tools.myst import Block, blocks, title
from tools.slides._chapter import Chapter
from tools.slides._pieces import Lecture, Picture, Slide, Text, markdown, numbered
from tools.typesetting import typeset

FORMAT = 1
FROM_THE_BOOK = ("figure", "output", "code", "statement", "explorer", "playground", "quiz")
# A slide's title, a pause, or a picture on a line of its own.
MARKS = re.compile(r"^(## .*|\. \. \. *|!\[.*\]\(.+\) *)$", re.MULTILINE)


def _check_formulas(slide: Slide) -> None:
    sources = [piece.source for piece in slide.pieces if isinstance(piece, Text)]
    for token in markdown().parse("\n\n".join([slide.title, *sources, *slide.notes])):
        for part in token.children or [token]:
            if part.type.startswith("math"):
                formula = typeset(numbered(part.content)[0], part.type != "math_inline")
                if formula.error:
                    raise ValueError(f"cannot typeset {part.content.strip()}: {formula.error}")


def _prose(text: str, slides: list[Slide], chapter: Chapter, folder: Path) -> None:
    for place, part in enumerate(map(str.strip, MARKS.split(text))):
        if place % 2 == 0:
            slides[-1].steps[-1] += [Text(chapter.words.prose(part))] if part else []
        elif part.startswith("## "):
            _check_formulas(slides[-1])
            slides.append(Slide(chapter.words.prose(part[3:])))
        elif part.startswith("!["):
            alt, _, name = part[2:-1].rpartition("](")
            if Path(name).suffix.lower() not in (".png", ".jpg", ".jpeg"):
                raise ValueError(f"the picture {name} must be a PNG or JPEG file")
            slides[-1].steps[-1].append(Picture((folder / name).read_bytes(), alt))
        else:
            slides[-1].steps.append([])


def _directive(block: Block, slide: Slide, chapter: Chapter) -> None:
    if block.name == "verbatim":
        slide.steps[-1].append(Text(block.body))
    elif re.search(r"^## ", block.body, re.MULTILINE):
        raise ValueError(f"{{{block.name}}} runs on into the next slide: close it with :::")
    elif block.name == "notes":
        if not re.fullmatch(r"(\d+(\.\d+)?)?", block.argument):
            raise ValueError(f"{{notes}} takes a number of minutes, and not {block.argument!r}")
        slide.minutes += float(block.argument or 0)
        slide.notes.insert(0, chapter.words.nested(blocks(block.body)))
    elif block.name not in FROM_THE_BOOK:
        raise ValueError(f"{{{block.name}}} is not one of notes, {', '.join(FROM_THE_BOOK)}")
    elif block.body and block.name != "quiz":
        raise ValueError(f"{{{block.name}}} takes no text: close it with ::: on the next line")
    else:
        getattr(chapter, block.name)(block, slide)


def read(path: Path, chapter: Chapter) -> Lecture:
    """The lecture in this file. What stands before its first heading goes on the title slide."""
    text = path.read_text(encoding="utf-8-sig")
    stated = re.match(r"---\nformat: *(\d+)", text)
    if stated and int(stated[1]) > FORMAT:
        raise ValueError(f"{path.name} has format {stated[1]}, and this release reads {FORMAT}")
    slides = [Slide(f"{chapter.page.number}. {title(chapter.page)}")]
    try:
        for block in blocks(text):
            if block.name == "prose":
                _prose(block.body, slides, chapter, path.parent)
            else:
                _directive(block, slides[-1], chapter)
        _check_formulas(slides[-1])
    except (KeyError, ValueError, OSError) as error:
        cause = f"the book has no {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{path.name}, slide {slides[-1].title!r}: {cause}") from None
    return Lecture(chapter.page, slides)
