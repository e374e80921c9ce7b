"""Write a deck for PowerPoint. Words stay text; figures and displayed formulas are pictures."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from lxml import etree
from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml.ns import qn
from pptx.util import Pt

from tools.slides import _runs
from tools.slides._flow import Flow
from tools.slides._items import READER, Box, add_picture, place, write
from tools.slides._pieces import Deck, Live, Picture, Slide, Text, Try

ACCENT = "0B62A4"
WIDTH = 960  # points, for a height of 540
# Layouts of python-pptx's own template, which we widen from 4:3 to 16:9.
COVER, BODY, OPENING = 0, 1, 2
BOXES = {
    COVER: [Box(82, 60, 796, 90), Box(82, 165, 796, 340)],
    BODY: [Box(42, 18, 876, 56), Box(42, 82, 876, 426)],
    OPENING: [Box(82, 80, 796, 100), Box(82, 195, 796, 300)],
}
SIZES = {COVER: [40, 22], BODY: [28, 25], OPENING: [38, 26]}
PICTURES_BESIDE, PICTURES_ABOVE, GUTTER = 0.58, 0.55, 18  # least shares of the box; points


def _template() -> tuple[Any, list[Any]]:
    """Set sizes and colours on the layouts, so that slides added by hand match the rest."""
    presentation: Any = Presentation()
    stretch = Pt(WIDTH) / presentation.slide_width
    presentation.slide_width = Pt(WIDTH)
    presentation.element.find(qn("p:sldSz")).attrib.pop("type", None)
    layouts = list(presentation.slide_layouts)
    for unused in layouts[len(BOXES) :]:
        presentation.slide_layouts.remove(unused)
    for shape in presentation.slide_master.placeholders:
        shape.left, shape.width = round(shape.left * stretch), round(shape.width * stretch)
    for index, boxes in BOXES.items():
        shapes = list(layouts[index].placeholders)[: len(boxes)]  # then date, footer, number
        for shape, box, size in zip(shapes, boxes, SIZES[index], strict=True):
            place(shape, box)
            is_title = shape is shapes[0]
            shape.text_frame._bodyPr.attrib.update(
                {"anchor": "ctr" if is_title else "t", "lIns": "0"}
            )
            level = etree.fromstring(
                '<lvl1pPr xmlns="http://schemas.openxmlformats.org/drawingml/2006/main" algn="l"'
                + (' marL="0" indent="0"><buNone/>' if index == COVER else ">")
                + f'<defRPr sz="{100 * size}" b="{int(is_title)}" cap="none"><solidFill>'
                f'<srgbClr val="{ACCENT if is_title else "1B1F24"}"/></solidFill>'
                f'<latin typeface="{_runs.WORDS}"/></defRPr></lvl1pPr>'
            )
            shape.text_frame._txBody.find(qn("a:lstStyle"))[:] = [level]
    return presentation, layouts


def _still(slide: Slide) -> Iterator[Slide]:
    """The slide without steps. A question that a later step answers gets a slide to itself."""
    pieces = slide.pieces
    if live := next((piece for piece in pieces if isinstance(piece, Live)), None):
        words = [piece for piece in pieces if isinstance(piece, Text | Picture)]
        shown = [live.still] if live.still else []
        yield replace(slide, steps=[[*shown, *words, Text(live.caption)]])
        tries = [Text(f"{p.source} *{p.settings}*") for p in pieces if isinstance(p, Try)]
        if tries:
            yield replace(slide, title="Things to try in the explorer", steps=[[*tries]], minutes=0)
        return
    for number, step in enumerate(slide.steps[:-1], 1):
        texts = [Text(slide.title)] * (number == 1) + [p for p in step if isinstance(p, Text)]
        if any(text.kind == "option" or "?" in text.source for text in texts):
            yield replace(slide, steps=slide.steps[:number], minutes=0)
    yield slide


def _add_pictures(made: Any, pictures: list[Picture], box: Box, *, across: bool) -> None:
    for number, picture in enumerate(pictures):
        width = box.width / (len(pictures) if across else 1)
        height = box.height / (1 if across else len(pictures))
        left, top = box.left + number * width * across, box.top + number * height * (not across)
        wide = min(width, height * picture.shape)
        where = Box(left + (width - wide) / 2, top, wide, wide / picture.shape)
        add_picture(made, picture.data, picture.alt, where)


def _fill(made: Any, slide: Slide, layout: int) -> None:
    title, holder = made.placeholders
    heading = READER.parseInline(slide.title)[0].children or []
    write(title.text_frame.paragraphs[0], _runs.line(heading))
    box, largest = BOXES[layout][1], SIZES[layout][1]
    flow = Flow(piece for piece in slide.pieces if isinstance(piece, Text))
    pictures = [piece for piece in slide.pieces if isinstance(piece, Picture)]
    if slide.layout == "beside":
        width = PICTURES_BESIDE * box.width
        room = box._replace(left=box.left + box.width - width, width=width)
        _add_pictures(made, pictures, room, across=False)
        box, largest = box._replace(width=box.width - width - GUTTER), largest - 3
    elif slide.layout == "above":
        largest = flow.size_for(box._replace(height=(1 - PICTURES_ABOVE) * box.height), largest - 4)
        needed = min(flow.height(largest, box.width), (1 - PICTURES_ABOVE) * box.height)
        _add_pictures(made, pictures, box._replace(height=box.height - needed - 6), across=True)
        box = box._replace(top=box.top + box.height - needed, height=needed + 0.1)
    flow.draw(made, flow.size_for(box, largest), box, holder)


def _add_notes(made: Any, speech: str) -> None:
    frame = made.notes_slide.notes_text_frame
    lines = [
        _runs.line(token.children) if token.children else _runs.formula(token.content, _runs.PLAIN)
        for token in READER.parse(speech)
        if token.children or token.type == "math_block"
    ]
    for number, runs in enumerate(lines):
        write(frame.add_paragraph() if number else frame.paragraphs[0], runs)


def _number(slide: Any) -> None:
    """Show the slide's number, as a field that stays right when slides are moved."""
    for shape in slide.slide_layout.placeholders:
        if shape.placeholder_format.type == PP_PLACEHOLDER.SLIDE_NUMBER:
            slide.shapes.clone_placeholder(shape)
            number = slide.placeholders[shape.placeholder_format.idx]
            field = shape.text_frame._txBody.find(f".//{qn('a:fld')}")
            number.text_frame.paragraphs[0]._p.append(etree.fromstring(etree.tostring(field)))


def save(deck: Deck, path: Path) -> None:
    presentation, layouts = _template()
    about = presentation.core_properties
    about.title, about.comments = f"{deck.course}: {deck.title}"[:255], deck.credit[:255]
    about.author = about.last_modified_by = deck.course[:255]
    cover = presentation.slides.add_slide(layouts[COVER])
    cover.shapes.title.text = deck.title
    body = cover.placeholders[1].text_frame
    write(body.paragraphs[0], [_runs.Run(deck.course, bold=True)])
    for lecture in deck.lectures:
        write(body.add_paragraph(), [_runs.Run(lecture.slides[0].title)])
    write(credit := body.add_paragraph(), [_runs.Run(deck.credit)], 14)
    credit.space_before = Pt(18)
    for lecture in deck.lectures:
        for source in lecture.slides:
            layout = OPENING if source is lecture.slides[0] else BODY
            for slide in _still(source):
                made = presentation.slides.add_slide(layouts[layout])
                _fill(made, slide, layout)
                _add_notes(made, slide.speech)
                _number(made)
    presentation.save(str(path))
