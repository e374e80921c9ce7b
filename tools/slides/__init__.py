"""The lectures of ``lectures/`` as a deck for each part, for reveal.js and for PowerPoint.

Figures, statements, explorers and quizzes come from ``book/``. Run ``python -m tools.slides``.
"""

from collections.abc import Sequence
from pathlib import Path

from tools import executed, typesetting
from tools.pages import ROOT, Page, course, parts
from tools.slides import _outline, _powerpoint, _reveal
from tools.slides._chapter import Chapter
from tools.slides._pieces import Deck

__all__ = ["PARTS", "build"]

PARTS = tuple(parts())
LECTURES = ROOT / "lectures"
TIMEOUT = 900  # seconds for a cell
SOURCES = (
    "The book's Parts I to IV follow P. Lemberger, "
    "On Generalization and Regularization in Deep Learning (2017), and F. Rossi, "
    "Regularization and Capacity Control (2018)."
)


def _deck(title: str, chapters: Sequence[Page]) -> Deck:
    sources = {page: LECTURES / page.path.name for page in chapters}
    if missing := [str(path) for path in sources.values() if not path.is_file()]:
        raise ValueError(f"every chapter needs a lecture, and there is no {', '.join(missing)}")
    cache = executed.folder(ROOT / "_build")
    executed.fill(cache, chapters, TIMEOUT, print)
    lectures = [
        _outline.read(path, Chapter(page, executed.cells(cache, page)))
        for page, path in sources.items()
    ]
    origin = f", {course().origin.replace('*', '')}" * course().adapted
    credit = f"By {course().author}{origin}, under CC BY-SA 4.0. {SOURCES}"
    return Deck(course().title, title, credit, lectures)


def _write(title: str, chapters: Sequence[Page], stem: Path) -> Path:
    try:
        deck = _deck(title, chapters)
        stem.parent.mkdir(parents=True, exist_ok=True)
        _reveal.save(deck, stem.with_suffix(".html"))
        _powerpoint.save(deck, stem.with_suffix(".pptx"))
    finally:
        typesetting.close()
    return stem.with_suffix(".pptx")


def build(part: int, folder: Path) -> Path:
    """Write ``partN.html`` and ``partN.pptx`` into ``folder``, and return the latter's path."""
    if part not in PARTS:
        raise ValueError(f"this course has no part {part}, only {', '.join(map(str, PARTS))}")
    caption, chapters = parts()[part]
    return _write(f"Part {caption}", chapters, folder / f"part{part}")


def build_chapter(page: Page, folder: Path) -> Path:
    """The same for one chapter alone, under its page's name."""
    for caption, chapters in parts().values():
        if page in chapters:
            return _write(f"Part {caption}", [page], folder / page.name)
    raise ValueError(f"{page.name} is not among the chapters that _config.yml includes")
