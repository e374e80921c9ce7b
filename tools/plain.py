"""Turn MyST into plain Markdown, with the site's numbers in place of references."""

import html
import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from string import ascii_uppercase

from labsupport._install import repository
from tools import absent, plain_citations, quiz, things_to_try
from tools.myst import EQUATION, TARGET, Block, blocks, targets, title
from tools.pages import Page, pages

ROLE = re.compile(r"\{([\w:]+)\}`([^`]+)`")
PAGE_LINK = re.compile(r"\[([^\]]+)\]\(([\w-]+)\.md\)")
FORMULA = re.compile(r"(\$\$?).+?\1", re.DOTALL)
PLAYGROUND = "<shattering-playground></shattering-playground>"
NO_PLAYGROUND = "The playground is on the website. Away from it, edit the points in the code."


def fold(summary: str, body: str) -> str:
    return f"<details><summary>{html.escape(summary)}</summary>\n\n{body}\n\n</details>"


def literal(text: str) -> str:
    """Markdown that shows this text as it is. A dollar alone in its tag opens no formula."""
    return re.sub(r"[\\`*_<>\[\]&#$~|{}]", r"\\\g<0>", text).replace("\\$", "<span>\\$</span>")


def _quote(text: str) -> str:
    """Set text off with a rule. A formula goes on one line, or the quote marks would enter it."""
    text = FORMULA.sub(lambda match: " ".join(match[0].split()), text)
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


class Converter:
    """Turns one page's blocks into plain Markdown, and remembers what it cites."""

    def __init__(self, page: Page) -> None:
        self.page, self.cited, self.tries = page, set[str](), count(1)

    def link(self, text: str, page: Page, anchor: str = "") -> str:
        """A notebook may travel alone, so it links to the site, or else says where to look."""
        if page == self.page:
            return text
        if home := repository():
            return f"[{text}]({home.site}/{page.docname}.html{anchor})"
        if not anchor or re.search(rf"\b{page.number}\.\d", text):
            return text
        return f"{text} [{f'ch. {page.number}' if page.number else title(page)}]"

    def _page_link(self, name: str, text: str | None) -> str:
        page = {page.name: page for page in pages()}[Path(name).name]
        return self.link(text or title(page), page)

    def _role(self, match: re.Match[str]) -> str:
        role, content = match[1], " ".join(match[2].split())
        if role in ("cite", "cite:p", "cite:t"):
            citation, keys = plain_citations.cite(content, textual=role == "cite:t")
            self.cited.update(keys)
            return citation
        named = re.fullmatch(r"(.*?) ?<(.+)>", content)
        text, label = named.groups() if named else (None, content)
        if role == "doc":
            return self._page_link(label, text)
        if role not in ("eq", "ref", "numref", "prf:ref"):
            raise ValueError(f"a notebook cannot show the role {match[0]}")
        target = targets()[label]
        if role == "eq":
            return self.link(f"({target.text})", target.page, f"#equation-{label}")
        return self.link(text or target.text, target.page, f"#{label}")

    def prose(self, text: str) -> str:
        def tag(match: re.Match[str]) -> str:
            if not match[2]:
                return match[0]
            formula = match[1].rstrip()
            return f"$${formula} \\tag{{{targets()[match[2]].text}}}{match[1][len(formula) :]}$$"

        text = TARGET.sub(lambda match: match[0].partition("\n")[2], absent.reword(text))
        text = PAGE_LINK.sub(lambda match: self._page_link(match[2], match[1]), text)
        return ROLE.sub(self._role, EQUATION.sub(tag, text)).strip()

    def _quiz(self, text: str) -> str:
        question, options = quiz.parse(text)
        lettered = list(zip(ascii_uppercase, options, strict=False))
        answers = "\n".join(f"- **{letter}.** {self.prose(o.answer)}" for letter, o in lettered)
        checks = "\n".join(
            fold(f"Check {letter}", f"**{o.verdict}** {self.nested(blocks(o.explanation))}")
            for letter, o in lettered
        )
        return f"**Question.** {self.nested(blocks(question))}\n\n{answers}\n\n{checks}"

    def _try(self, block: Block) -> str:
        thing = things_to_try.parse(self.page.text, block.options, block.body)
        question = f"**Try {next(self.tries)}.** {self.nested(blocks(thing.question))}"
        answer = fold("Answer", self.nested(blocks(thing.answer)))
        return f"{question}\n\nSet the explorer to: *{thing.settings}*\n\n{answer}"

    def nested(self, inner: Iterable[Block]) -> str:
        return "\n\n".join(filter(None, map(self.markdown, inner)))

    def markdown(self, block: Block) -> str:
        if block.name == "prose":
            return self.prose(block.body)
        if block.name == "verbatim":
            return block.body.strip()
        if block.name == "code-cell":
            return f"```python\n{block.body}\n```"
        if block.name == "quiz":
            return self._quiz(block.body)
        if block.name == "playground":
            return f"*{NO_PLAYGROUND}*"
        if block.name == "try":
            return self._try(block)
        body, heading = self.nested(blocks(block.body)), self.prose(block.argument)
        if block.name == "solution":
            return fold("Solution", body)
        if block.name.startswith("prf:") or block.name == "exercise":
            number = targets()[block.options["label"]].text
            heading = f"{number} ({heading})" if heading else number
        elif block.name in ("note", "tip", "warning"):
            heading, body = block.name.title(), f"{heading} {body}".strip()
        elif block.name != "admonition":
            raise ValueError(f"a notebook cannot show the directive {block.name!r}")
        if "dropdown" in block.options.get("class", ""):
            return fold(heading, body)
        text = f"**{heading}**\n\n{body}"
        return text if block.name == "exercise" else _quote(text)


class Unlinked(Converter):
    """For slides and paper, which stand alone: references are words and not links."""

    def link(self, text: str, page: Page, anchor: str = "") -> str:
        return text
