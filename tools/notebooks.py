"""Write ``notebooks/`` from the chapters: ``python -m tools.notebooks``.

Colab shows MyST as raw text, so everything becomes plain Markdown, with the site's numbers.
"""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from pathlib import Path
from string import ascii_uppercase

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from labsupport import cli
from labsupport._install import install_cell, repository
from tools import plain_citations, quiz, things_to_try
from tools.myst import EQUATION, TARGET, Block, blocks, targets, title
from tools.pages import ROOT, Page, pages
from tools.runtime import needs

ROLE = re.compile(r"\{([\w:]+)\}`([^`]+)`")
PAGE_LINK = re.compile(r"\[([^\]]+)\]\(([\w-]+)\.md\)")
FORMULA = re.compile(r"(\$\$?).+?\1", re.DOTALL)
NO_PLAYGROUND = "The playground is on the website. Away from it, edit the points in the code."
LICENCE = "From *Why Models Generalize*. Text under CC BY-SA 4.0, code under the MIT licence."


def _fold(summary: str, body: str) -> str:
    return f"<details><summary>{html.escape(summary)}</summary>\n\n{body}\n\n</details>"


def _quote(text: str) -> str:
    """Set text off with a rule. A formula goes on one line, or the quote marks would enter it."""
    text = FORMULA.sub(lambda match: " ".join(match[0].split()), text)
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def _code(block: Block, *tags: str) -> nbformat.NotebookNode:
    kept = [*tags, *({"needs-torch"} & set(block.options.get("tags", [])))]
    return new_code_cell(block.body, metadata={"tags": kept} if kept else {})


class _Converter:
    """Turns one page's blocks into plain Markdown, and remembers what it cites."""

    def __init__(self, page: Page) -> None:
        self.page, self.cited, self.tries = page, set[str](), count(1)

    def _link(self, text: str, page: Page, anchor: str = "") -> str:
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
        return self._link(text or title(page), page)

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
            return self._link(f"({target.text})", target.page, f"#equation-{label}")
        return self._link(text or target.text, target.page, f"#{label}")

    def prose(self, text: str) -> str:
        def tag(match: re.Match[str]) -> str:
            if not match[2]:
                return match[0]
            formula = match[1].rstrip()
            return f"$${formula} \\tag{{{targets()[match[2]].text}}}{match[1][len(formula) :]}$$"

        text = TARGET.sub(lambda match: match[0].partition("\n")[2], text)
        text = PAGE_LINK.sub(lambda match: self._page_link(match[2], match[1]), text)
        return ROLE.sub(self._role, EQUATION.sub(tag, text)).strip()

    def _quiz(self, text: str) -> str:
        question, options = quiz.parse(text)
        lettered = list(zip(ascii_uppercase, options, strict=False))
        answers = "\n".join(f"- **{letter}.** {self.prose(o.answer)}" for letter, o in lettered)
        checks = "\n".join(
            _fold(f"Check {letter}", f"**{o.verdict}** {self.nested(blocks(o.explanation))}")
            for letter, o in lettered
        )
        return f"**Question.** {self.nested(blocks(question))}\n\n{answers}\n\n{checks}"

    def _try(self, block: Block) -> str:
        thing = things_to_try.parse(self.page.text, block.options, block.body)
        question = f"**Try {next(self.tries)}.** {self.nested(blocks(thing.question))}"
        answer = _fold("Answer", self.nested(blocks(thing.answer)))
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
            return _fold("Solution", body)
        if block.name.startswith("prf:") or block.name == "exercise":
            number = targets()[block.options["label"]].text
            heading = f"{number} ({heading})" if heading else number
        elif block.name in ("note", "tip", "warning"):
            heading, body = block.name.title(), f"{heading} {body}".strip()
        elif block.name != "admonition":
            raise ValueError(f"a notebook cannot show the directive {block.name!r}")
        if "dropdown" in block.options.get("class", ""):
            return _fold(heading, body)
        text = f"**{heading}**\n\n{body}"
        return text if block.name == "exercise" else _quote(text)

    def _solution(self, inner: Iterable[Block]) -> Iterator[nbformat.NotebookNode]:
        """Folded prose, and between it cells whose code is hidden but runs."""
        summary = "Solution"
        for is_code, group in groupby(inner, lambda block: block.name == "code-cell"):
            text = "" if is_code else self.nested(group)
            if text or summary == "Solution":
                yield new_markdown_cell(_fold(summary, text or "It starts with the cell below."))
                summary = "The solution, continued"
            for block in group if is_code else ():
                cell = _code(block, "solution")
                cell.source = f"# @title The solution's code\n{cell.source}"
                cell.metadata.update(cellView="form", jupyter={"source_hidden": True})
                yield cell

    def cells(self) -> Iterator[nbformat.NotebookNode]:
        remaining = blocks(self.page.text)
        for block in remaining:
            if block.name == "code-cell":
                yield _code(block)
            elif block.name == "solution-start":
                yield from self._solution(iter(remaining.__next__, Block("solution-end", "")))
            elif text := self.markdown(block):
                yield new_markdown_cell(text)
        works = sorted(f"- {plain_citations.reference(key)}" for key in self.cited)
        listing = "## References\n\n" + "\n".join(works) + "\n\n" if works else ""
        yield new_markdown_cell(listing + LICENCE)


def notebook_text(page: Page) -> str:
    """The page as the text of an ``.ipynb`` file."""
    try:
        deep = "torch" in needs.declared(needs.code_cells(page))
        pandas = ["pandas"] if "pandas" in needs.packages(page) else []
        first = install_cell(deep=deep, also=[*pandas, *needs.data_packages(page)])
        cells = [new_code_cell(first), *_Converter(page).cells()]
    except KeyError as error:
        raise ValueError(f"{page.docname}.md refers to {error}, which does not exist") from None
    except ValueError as error:
        raise ValueError(f"{page.docname}.md: {error}") from None
    if page.number:
        cells[1].source = cells[1].source.replace("# ", f"# {page.number}. ", 1)
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    metadata: dict[str, object] = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    if page.name == "lab-a-gpu":  # Colab then offers a GPU runtime
        metadata |= {"accelerator": "GPU", "colab": {"gpuType": "T4"}}
    return str(nbformat.writes(new_notebook(cells=cells, metadata=metadata))) + "\n"


def _refresh_assignments() -> None:
    """Hand out each assignment again or, if its master has moved away, renew its first cell."""
    masters = {path.parent.name for path in ROOT.glob("coursework/*/assignment.md")}
    for name in sorted(masters):
        options = ["--masters", str(ROOT / "coursework"), "--out", str(ROOT / "notebooks")]
        if cli.main(["assign", name, *options]):
            raise SystemExit(f"could not write notebooks/{name}.ipynb")
    for path in ROOT.glob("notebooks/hw*.ipynb"):
        if path.stem not in masters:
            notebook = nbformat.read(path, 4)
            next(c for c in notebook.cells if c.cell_type == "code").source = install_cell()
            nbformat.write(notebook, path)


def main() -> None:
    (ROOT / "notebooks").mkdir(exist_ok=True)
    for page in pages():
        if page.has_notebook:
            path = ROOT / "notebooks" / f"{page.name}.ipynb"
            path.write_text(notebook_text(page), encoding="utf-8", newline="\n")
    _refresh_assignments()


if __name__ == "__main__":
    main()
