"""What every lecture must hold. The decks made from them are tested in ``test_slides.py``."""

import re

import pytest

from tools import executed, typesetting
from tools.myst import blocks
from tools.pages import ROOT, pages
from tools.slides import LECTURES, _outline
from tools.slides._chapter import Chapter
from tools.slides._pieces import Live, Picture, Text

NUMBER = re.compile(r"(?<![\d.])(?:\d+\.\d+|\d+(?=\\?%))")


@pytest.fixture(scope="module", autouse=True)
def engine():
    yield
    typesetting.close()


@pytest.fixture(scope="module", params=[p for p in pages() if p.number], ids=lambda p: p.name)
def chapter(request, site):
    return Chapter(request.param, executed.cells(ROOT / "_build" / "executed", request.param))


def test_a_lecture_fills_75_minutes_with_figures_a_statement_the_explorer_and_a_question(chapter):
    slides = _outline.read(LECTURES / chapter.page.path.name, chapter).slides
    assert len(slides) >= 15
    assert sum(slide.minutes for slide in slides) == 75
    assert [slide.title for slide in slides if not (slide.minutes and slide.notes[0])] == []
    assert "?" in "".join(piece.source for piece in slides[0].pieces)
    pieces = [piece for slide in slides for piece in slide.pieces]
    assert sum(isinstance(piece, Picture) for piece in pieces) >= 4
    assert sum(isinstance(piece, Live) and bool(piece.still) for piece in pieces) == 1
    assert {"statement", "answer"} <= {piece.kind for piece in pieces if isinstance(piece, Text)}
    assert any(s.title.startswith(("Proof", "Derivation")) and len(s.steps) > 1 for s in slides)


def test_a_lecture_quotes_only_numbers_that_its_chapter_states_or_prints(chapter):
    # PyTorch's last digits depend on the processor, so a lecture shows them only as an {output}.
    steady = [cell for cell in chapter.cells if "needs-torch" not in cell.metadata.get("tags", [])]
    outputs = [output for cell in steady for output in cell.outputs]
    printed = [output.get("text") or str(output.get("metadata")) for output in outputs]
    known = set(NUMBER.findall(" ".join([chapter.page.text, *printed])))
    text = (LECTURES / chapter.page.path.name).read_text(encoding="utf-8")
    assert set(NUMBER.findall(" ".join(block.body for block in blocks(text)))) - known == set()
