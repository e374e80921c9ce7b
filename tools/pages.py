"""The book's pages in reading order, and those of them that this course includes."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from tools.course import Course, read

ROOT = Path(__file__).resolve().parents[1]
BELONGS_TO = {"lab-a-gpu": 14}  # a page that is left out with this chapter


@dataclass(frozen=True)
class Page:
    """One page. Only chapters have a number."""

    name: str
    number: int | None

    @property
    def docname(self) -> str:
        return f"book/{self.name}"

    @property
    def path(self) -> Path:
        return ROOT / f"{self.docname}.md"

    @property
    def text(self) -> str:
        return self.path.read_text(encoding="utf-8")

    @property
    def has_code(self) -> bool:
        return self.text.startswith("---\n") and "{code-cell}" in self.text

    @property
    def has_notebook(self) -> bool:
        return self.has_code and self.name != "index"

    @property
    def included(self) -> bool:
        chapter = self.number or BELONGS_TO.get(self.name)
        return chapter is None or course().whole or chapter in course().chapters


@cache
def _toc() -> Any:
    return yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))


def whole_book() -> list[Page]:
    """Every page of ``_toc.yml``, whether or not the course includes it."""
    found, number = [Page(Path(_toc()["root"]).name, None)], 0
    for part in _toc()["parts"]:
        for entry in part["chapters"]:
            number += "numbered" in part
            found.append(Page(Path(entry["file"]).name, number if "numbered" in part else None))
    return found


@cache
def course() -> Course:
    count = sum(page.number is not None for page in whole_book())
    try:
        return read((ROOT / "_config.yml").read_text(encoding="utf-8"), count)
    except ValueError as error:
        raise SystemExit(f"_config.yml: {error}") from None


def pages() -> list[Page]:
    """The pages of this course. A chapter keeps its number when others are left out."""
    return [page for page in whole_book() if page.included]


def _whole_parts() -> dict[int, tuple[str, list[Page]]]:
    named = {page.docname: page for page in whole_book()}
    numbered = [part for part in _toc()["parts"] if "numbered" in part]
    return {
        number: (part["caption"], [named[entry["file"]] for entry in part["chapters"]])
        for number, part in enumerate(numbered, 1)
    }


def parts() -> dict[int, tuple[str, list[Page]]]:
    """The caption and the included chapters of each part that has any, by its number."""
    return {
        number: (caption, included)
        for number, (caption, chapters) in _whole_parts().items()
        if (included := [page for page in chapters if page.included])
    }


def contents() -> dict[str, Any]:
    """``_toc.yml``, without the pages that are left out."""
    files, kept = {page.docname for page in pages()}, []
    for part in _toc()["parts"]:
        if entries := [entry for entry in part["chapters"] if entry["file"] in files]:
            kept.append(part | {"chapters": entries})
    return {**_toc(), "parts": kept}


def assignments() -> dict[str, bool]:
    """Whether each part's assignment is offered, which takes all of the part's chapters."""
    return {
        f"hw{number}": all(page.included for page in chapters)
        for number, (_, chapters) in _whole_parts().items()
    }


def left_out() -> set[str]:
    """The names of the pages and assignments that this course does without."""
    names = {page.name for page in whole_book() if not page.included}
    return names | {name for name, offered in assignments().items() if not offered}


def find(prefix: str) -> Page:
    """The one page of the whole book whose name starts with ``prefix``, such as ``07``."""
    prefix = prefix.zfill(2) if prefix.isdigit() else prefix
    matches = [page for page in whole_book() if page.name.startswith(prefix)]
    if len(matches) != 1:
        names = ", ".join(page.name for page in matches or whole_book())
        raise SystemExit(f"{prefix!r} must be the start of exactly one of: {names}")
    return matches[0]
