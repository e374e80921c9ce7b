"""Stack a slide's texts down a box, in type small enough to fit. PowerPoint would not."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.oxml.ns import qn

from tools.slides._items import GAP, Box, Item, Paragraph, items, text_box
from tools.slides._pieces import Text

SMALLEST = 12
TINTS = {"statement": "F1F5F9", "answer": "EEF7F1"}


class Flow:
    """The texts of one slide."""

    def __init__(self, texts: Iterable[Text]) -> None:
        self.groups = [
            (tint, [item for text in group for item in items(text.source)])
            for tint, group in groupby(texts, lambda text: TINTS.get(text.kind, ""))
        ]

    @staticmethod
    def _height(tint: str, group: list[Item], size: float, width: float) -> float:
        margin = GAP * size * bool(tint)
        return sum(item.height(size, width - 3 * margin) for item in group) + 2 * margin

    def height(self, size: float, width: float) -> float:
        return sum(self._height(tint, group, size, width) for tint, group in self.groups)

    def size_for(self, box: Box, largest: int) -> int:
        sizes = range(largest, SMALLEST, -1)
        return next((s for s in sizes if self.height(s, box.width) <= box.height), SMALLEST)

    def draw(self, slide: Any, size: float, box: Box, holder: Any) -> None:
        """The first paragraphs go in the placeholder, which is removed if there are none."""
        top = box.top
        for tint, group in self.groups:
            margin = GAP * size * bool(tint)
            left, width = box.left + 1.5 * margin, box.width - 3 * margin
            if tint:
                height = min(self._height(tint, group, size, box.width) - margin, box.height)
                _backdrop(slide, tint, Box(box.left, top, box.width, height))
            top += margin
            for is_text, run in groupby(group, lambda item: isinstance(item, Paragraph)):
                for stack in [list(run)] if is_text else [[item] for item in run]:
                    height = min(sum(item.height(size, width) for item in stack), box.height)
                    if isinstance(stack[0], Paragraph):
                        text_box(slide, stack, size, Box(left, top, width, height), holder)
                        holder = None
                    else:
                        stack[0].draw(slide, size, Box(left, top, width, height))
                    top += height
            top += margin
        if holder is not None:
            holder.element.getparent().remove(holder.element)


def _backdrop(slide: Any, tint: str, box: Box) -> None:
    shape = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *box.units)
    shape.element.remove(shape.element.find(qn("p:style")))  # with its outline and its shadow
    shape.fill.solid()
    shape.fill.fore_color.rgb = RGBColor.from_string(tint)
    slide.shapes.element.insert(2, shape.element)  # behind all the others
