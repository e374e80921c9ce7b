"""Paragraphs, displayed formulas and tables for PowerPoint: how tall each is, and its shape.

Lengths are in points. A paragraph's height is an estimate, since the viewer breaks its lines.
"""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby, takewhile
from typing import Any, NamedTuple

from lxml import etree
from matplotlib.font_manager import findfont
from PIL import ImageFont
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE
from pptx.oxml.ns import qn
from pptx.util import Pt
from resvg_py import svg_to_bytes

from tools import typesetting
from tools.slides import _runs
from tools.slides._pieces import markdown, numbered
from tools.slides._runs import Run

LINE, GAP, INDENT, MATH = 1.3, 0.5, 1.1, 1.12  # in ems
READER = markdown()


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def units(self) -> list[int]:
        return [Pt(length) for length in self]


@cache
def _advance(character: str) -> float:
    """In ems. Matplotlib's own font is everywhere, and about a tenth wider than Arial."""
    return 0.93 * float(_font().getlength(character)) / 100


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(findfont("DejaVu Sans"), 100)


def _widths(runs: Iterable[Run]) -> list[float]:
    """The width of each word with its space, in ems."""
    words = [0.0]
    for run in runs:
        scale = (0.75 if run.shift else 1) * (1.08 if run.bold else 1)
        for character in run.text:
            words[-1] += 0.6 if run.font == _runs.CODE else scale * _advance(character)
            words += [0.0] * (character == " ")
    return words


def _lines(runs: Iterable[Run], room: float) -> int:
    lines, used = 1, 0.0
    for width in _widths(runs):
        lines, used = (lines + 1, width) if used and used + width > room else (lines, used + width)
    return lines


def write(paragraph: Any, runs: Iterable[Run], size: float | None = None) -> None:
    for run in runs:
        made = paragraph.add_run()
        made.text, font = run.text, made.font
        font.name, font.bold, font.italic = run.font, run.bold or None, run.italic
        if size:
            font.size = Pt(round(size * (1.08 if run.font == _runs.FORMULAS else 1)))
        if run.shift:
            font._element.set("baseline", "30000" if run.shift > 0 else "-25000")
        if run.link:
            made.hyperlink.address = run.link


def place(shape: Any, box: Box) -> None:
    shape.left, shape.top, shape.width, shape.height = box.units


def add_picture(slide: Any, data: bytes, alt: str, box: Box) -> None:
    picture = slide.shapes.add_picture(io.BytesIO(data), *box.units)
    picture._element.nvPicPr.cNvPr.set("descr", alt)


@dataclass(frozen=True)
class Paragraph:
    runs: list[Run]
    depth: int = 0
    marker: str = ""
    is_code: bool = False

    def height(self, size: float, width: float) -> float:
        if self.is_code:
            lines = self.runs[0].text.split("\n")
            fits = 0.8 * size * 0.6 * max(map(len, lines)) <= width
            return size * (0.8 * LINE * len(lines) + GAP) if fits else float("inf")
        return size * (LINE * _lines(self.runs, width / size - INDENT * self.depth) + GAP)

    def fill(self, paragraph: Any, size: float) -> None:
        paragraph.space_before, paragraph.space_after = Pt(0), Pt(GAP * size)
        paragraph.line_spacing = Pt(LINE * size * (0.8 if self.is_code else 1))  # in any font
        properties, step = paragraph._p.get_or_add_pPr(), Pt(INDENT * size)
        properties.set("marL", str(step * self.depth))
        properties.set("indent", str(-step if self.marker else 0))
        if self.marker.isdigit():
            etree.SubElement(
                properties, qn("a:buAutoNum"), type="arabicPeriod", startAt=self.marker
            )
        elif self.marker:
            etree.SubElement(properties, qn("a:buChar"), char=self.marker)
        else:
            etree.SubElement(properties, qn("a:buNone"))
        if not self.is_code:
            return write(paragraph, self.runs, size)
        for number, text in enumerate(self.runs[0].text.split("\n")):
            if number:
                paragraph.add_line_break()
                paragraph._p[-1].get_or_add_rPr().set("sz", str(round(80 * size)))
            write(paragraph, [Run(text, _runs.CODE)], 0.8 * size)


@cache
def _drawn(tex: str) -> tuple[bytes, float, float]:
    """A formula's picture, and its width and height in ems."""
    svg = typesetting.drawing(tex).replace("currentColor", "#1B1F24")
    frame = re.search(r'viewBox="\S+ \S+ (\S+) (\S+)"', svg)
    assert frame is not None
    width, height = float(frame[1]) / 1000, float(frame[2]) / 1000
    size = f'width="{round(72 * width)}" height="{round(72 * height)}"'
    svg = re.sub(r'width="\S+" height="\S+"', size, svg, count=1)
    # A character that MathJax's own fonts lack comes as text.
    return svg_to_bytes(svg_string=svg, skip_system_fonts="<text" not in svg), width, height


@dataclass(frozen=True)
class Display:
    source: str

    def height(self, size: float, width: float) -> float:
        tex, number = numbered(self.source)
        _, across, down = _drawn(tex)
        fits = size * (MATH * across + 6 * bool(number)) <= width
        return size * (MATH * down + GAP) if fits else float("inf")

    def draw(self, slide: Any, size: float, box: Box) -> None:
        tex, number = numbered(self.source)
        data, across, down = _drawn(tex)
        width, height = MATH * size * across, MATH * size * down
        where = Box(box.left + (box.width - width) / 2, box.top, width, height)
        add_picture(slide, data, " ".join(tex.split()), where)
        if number:
            edge, middle = box.left + box.width, box.top + height / 2
            label = Box(edge - 3 * size, middle - size / 2, 3 * size, size)
            text_box(slide, [Paragraph([Run(number)])], 0.8 * size, label)


@dataclass(frozen=True)
class Table:
    rows: list[list[list[Run]]]

    def _columns(self, size: float, width: float) -> list[float]:
        """Narrow columns get what they need, and wide ones share the rest."""
        needs = [
            size * (1.4 + max(sum(_widths(cell)) for cell in column))
            for column in zip(*self.rows, strict=True)
        ]
        room, limit = width, width
        for left, need in zip(range(len(needs), 0, -1), sorted(needs), strict=True):
            if need > (limit := room / left):
                break
            room, limit = room - need, width
        return [min(need, limit) for need in needs]

    def _heights(self, size: float, width: float) -> list[float]:
        rooms = [column / size - 1 for column in self._columns(size, width)]
        return [size * (1.3 * max(map(_lines, row, rooms)) + 0.45) for row in self.rows]

    def height(self, size: float, width: float) -> float:
        return sum(self._heights(0.9 * size, width)) + 1.5 * GAP * size

    def draw(self, slide: Any, size: float, box: Box) -> None:
        size *= 0.9
        widths, heights = self._columns(size, box.width), self._heights(size, box.width)
        where = Box(box.left + (box.width - sum(widths)) / 2, box.top, sum(widths), sum(heights))
        table = slide.shapes.add_table(len(heights), len(widths), *where.units).table
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Pt(width)
        for row, height, texts in zip(table.rows, heights, self.rows, strict=True):
            row.height = Pt(height)
            for cell, runs in zip(row.cells, texts, strict=True):
                cell.vertical_anchor = MSO_ANCHOR.MIDDLE
                write(cell.text_frame.paragraphs[0], runs or [Run(" ")], size)


Item = Paragraph | Display | Table


def _inline(tokens: Iterable[Any], depth: int, marker: str) -> Iterator[Item]:
    """A paragraph, or its parts around the formulas that are displayed within it."""
    for displayed, group in groupby(tokens, lambda token: token.type == "math_inline_double"):
        if displayed:
            yield from (Display(token.content) for token in group)
        elif (runs := list(_runs.line(group))) and any(run.text.strip() for run in runs):
            yield Paragraph(runs, depth, marker)
            marker = ""


def items(source: str) -> Iterator[Item]:
    tokens, markers, marker = iter(READER.parse(source)), list[str](), ""
    for token in tokens:
        if token.type.endswith("list_open"):
            ordered = token.type.startswith("ordered")
            markers.append(str(token.attrs.get("start", 1)) if ordered else "•")
        elif token.type.endswith("list_close"):
            markers.pop()
        elif token.type == "list_item_open":
            marker = markers[-1]
            markers[-1] = str(int(marker) + 1) if marker.isdigit() else marker
        elif token.type == "inline":
            yield from _inline(token.children or [], len(markers), marker)
            marker = ""
        elif token.type == "math_block":
            yield Display(token.content)
        elif token.type in ("fence", "code_block"):
            yield Paragraph([Run(token.content.rstrip())], is_code=True)
        elif token.type == "table_open":
            rows: list[list[list[Run]]] = []
            for part in takewhile(lambda part: part.type != "table_close", tokens):
                if part.type == "tr_open":
                    rows.append([])
                elif part.type == "inline":
                    rows[-1].append(list(_runs.line(part.children or [])))
            yield Table(rows)


def text_box(
    slide: Any, paragraphs: list[Any], size: float, box: Box, shape: Any | None = None
) -> None:
    if shape is None:
        shape = slide.shapes.add_textbox(*box.units)
    place(shape, box)
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    for number, paragraph in enumerate(paragraphs):
        paragraph.fill(frame.add_paragraph() if number else frame.paragraphs[0], size)
