"""Turn a reference to a page that the course leaves out into plain words.

This works on the source, so the site, the PDF and the notebooks all read alike. A reference that
leads nowhere in the whole book is left alone, for the build to refuse.
"""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from tools.myst import targets, title
from tools.pages import Page, course, left_out, whole_book

FULL = "of the full book"
REFERENCE = re.compile(
    r"(?:\{(?P<role>doc|ref|prf:ref|eq|numref|download)\}`(?P<content>[^`]+)`"
    r"|\[(?P<text>[^\[\]]*)\]\((?P<address>[\w./#-]+)\))"
    r"(?:\s\(ch\.\s\d+\)|\sof\sChapter\s\d+)?"  # the new words name the chapter themselves
)


class _Lost(NamedTuple):
    page: Page | None  # an assignment has none
    words: str


def _lost(match: re.Match[str]) -> _Lost | None:
    """What a reference leads to and how it reads, if that is left out."""
    text, to = match["text"], match["address"]
    if match["role"]:
        to = " ".join(match["content"].split())
        if named := re.fullmatch(r"(.*?) ?<(.+)>", to):
            text, to = named.groups()
    file, _, anchor = to.partition("#")
    path, named_pages = PurePosixPath(file), {page.name: page for page in whole_book()}
    if match["role"] == "doc" or path.suffix in (".md", ".ipynb"):
        if path.stem not in left_out():
            return None
        page = named_pages.get(path.stem)
        return _Lost(page, text or (f"“{title(page)}”" if page else path.name))
    target = targets().get(file or anchor)
    if target is None or target.page.included:
        return None
    if match["role"] == "eq":
        return _Lost(target.page, f"({target.text})")
    numbered = re.fullmatch(r"\w+ [\d.]+", target.text)
    return _Lost(target.page, text or (target.text if numbered else f"“{target.text}”"))


def _point_away(words: str, page: Page | None) -> str:
    """These words, which name something on a page that is left out, and where to find it."""
    if words.isdigit():  # one of a list of chapters
        return words
    if page is None or page.number is None:
        return f"{words} {FULL}"
    if re.search(rf"\b{page.number}(\.\d+\)?)?$", words):
        return f"{words} {FULL}"
    return f"{words} (ch. {page.number} {FULL})"


def _reword(match: re.Match[str]) -> str:
    if (lost := _lost(match)) is None:
        return match[0]
    return _point_away(lost.words, lost.page)


def reword(text: str) -> str:
    """MyST text in which no reference leads to a page that is left out."""
    return text if course().whole else REFERENCE.sub(_reword, text)


def prune(text: str) -> str:
    """Drop each table row that starts with such a reference, and a section whose table empties."""

    def kept(line: str) -> bool:
        subject = REFERENCE.match(line, 2) if line.startswith("| ") else None
        return not (subject and _lost(subject))

    text = "".join(filter(kept, text.splitlines(keepends=True)))
    empty = re.compile(r"^\|[-|]+\|\n(?!\|)", re.MULTILINE)
    first, *sections = re.split(r"^(?=## )", text, flags=re.MULTILINE)
    return first + "".join(section for section in sections if not empty.search(section))
