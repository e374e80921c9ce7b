"""What a lecture can take from its chapter. Each method adds one thing to a slide."""

import base64
import re
from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import Any

from tools import quiz, things_to_try
from tools.myst import EQUATION, Block, blocks, targets
from tools.pages import Page
from tools.plain import PLAYGROUND, Unlinked
from tools.slides._pieces import Live, Picture, Slide, Text, Try
from tools.typesetting import typeset

BROKEN = re.compile(r"\\begin\{(aligned|gathered)\}(.*)\\end\{\1\}", re.DOTALL)
GOES_ON = re.compile(r"\s*(?:[=<>+-]|\\(?:le|ge|approx|times)\b)")
WIDEST = 27  # ems


def _printed(cell: Any) -> str:
    return "".join(output.get("text", "") for output in cell.outputs).rstrip()


def _picture(output: Any, alt: str) -> Picture:
    return Picture(base64.b64decode(output.data["image/png"]), " ".join(alt.split()))


def _in_one_line(display: re.Match[str]) -> str:
    """Undo the line breaks that a formula has only for the sake of phones."""
    if not (broken := BROKEN.search(display[0])) or r"\begin" in broken[2]:
        return display[0]
    rows = re.sub(r"&|\\q?quad\b|\{\}", " ", broken[2]).split(r"\\")
    line = " ".join(" ".join(rows).split())
    if all(map(GOES_ON.match, rows[1:])) and 0 < typeset(line, True).width <= WIDEST:
        return display[0].replace(broken[0], line)
    return display[0]


def _listing(text: str) -> Text:
    return Text(f"~~~~\n{text}\n~~~~")


class Chapter:
    def __init__(self, page: Page, cells: Sequence[Any]) -> None:
        self.page, self.cells, self.words = page, cells, Unlinked(page)

    def _cell(self, block: Block, searched: Callable[[Any], str], what: str) -> Any:
        """The one cell in which the directive's phrase occurs."""
        phrase = " ".join(block.argument.split())
        found = [cell for cell in self.cells if phrase in " ".join(searched(cell).split())]
        if len(found) != 1:
            raise ValueError(
                f"{phrase!r} must occur in the {what} of exactly one cell of "
                f"{self.page.docname}.md, and occurs in {len(found)}"
            )
        return found[0]

    def _all(self, name: str) -> list[Block]:
        return [block for block in blocks(self.page.text) if block.name == name]

    def figure(self, block: Block, slide: Slide) -> None:
        cell = self._cell(block, lambda cell: cell.metadata.get("alt", ""), "alt text")
        drawn = [output for output in cell.outputs if "image/png" in output.get("data", {})]
        slide.steps[-1] += [_picture(output, cell.metadata["alt"]) for output in drawn]

    def output(self, block: Block, slide: Slide) -> None:
        slide.steps[-1].append(_listing(_printed(self._cell(block, _printed, "printed output"))))

    def code(self, block: Block, slide: Slide) -> None:
        slide.steps[-1].append(_listing(self._cell(block, lambda cell: cell.source, "code").source))

    def statement(self, block: Block, slide: Slide) -> None:
        """A definition, a theorem, an exercise or an equation, from any page."""
        label = block.argument
        target = targets()[label]
        for equation in EQUATION.finditer(target.page.text):
            if equation[2] == label:
                slide.steps[-1].append(Text(self.words.prose(equation[0])))
                return
        for stated in blocks(target.page.text):
            if stated.options.get("label") == label:
                name = f" ({self.words.prose(stated.argument)})" if stated.argument else ""
                body = EQUATION.sub(_in_one_line, self.words.nested(blocks(stated.body)))
                slide.steps[-1].append(Text(f"**{target.text}{name}.** {body}", "statement"))
                return
        raise ValueError(f"{label!r} labels a section, and not a statement or an equation")

    def explorer(self, block: Block, slide: Slide) -> None:
        """The explorer, and then a step for each thing to try, whose answer goes in the notes."""
        for output in (output for cell in self.cells for output in cell.outputs):
            if about := output.get("metadata", {}).get("explorer"):
                still = _picture(output, about["alt"])
                slide.steps[-1].append(Live(output.data["text/html"], about["caption"], still))
                break
        else:
            raise ValueError(f"{self.page.docname}.md has no explorer")
        for number, source in enumerate(self._all("try"), 1):
            thing = things_to_try.parse(self.page.text, source.options, source.body)
            question = f"**Try {number}.** {self.words.prose(thing.question)}"
            slide.steps.append([Try(question, thing.shown, thing.settings)])
            slide.notes.append(f"**Answer {number}.** {self.words.prose(thing.answer)}")

    def playground(self, block: Block, slide: Slide) -> None:
        caption = "Open the playground in the HTML version of these slides, or on the website."
        slide.steps[-1].append(Live(PLAYGROUND, caption))

    def quiz(self, block: Block, slide: Slide) -> None:
        """The chapter's question of this number, or the directive's own. Its answer is a step."""
        known = {str(number): found.body for number, found in enumerate(self._all("quiz"), 1)}
        if not block.body and block.argument not in known:
            raise ValueError(f"a quiz needs its own text, or a number from 1 to {len(known)}")
        question, options = quiz.parse(block.body or known[block.argument])
        lettered, prose = list(zip(ascii_uppercase, options, strict=False)), self.words.prose
        slide.steps[-1].append(Text(self.words.nested(blocks(question))))
        slide.steps[-1] += [
            Text(f"**{name}.** {prose(o.answer)}", "option") for name, o in lettered
        ]
        for name, option in lettered:
            reason = self.words.nested(blocks(option.explanation))
            if option.correct:
                slide.steps.append([Text(f"**{name} is right.** {reason}", "answer")])
            else:
                slide.notes.append(f"**Not {name}.** {reason}")
