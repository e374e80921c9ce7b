"""Write ``notebooks/`` from the chapters: ``python -m tools.notebooks``.

Colab shows MyST as raw text, so everything becomes plain Markdown, with the site's numbers.
"""

import argparse
from collections.abc import Iterable, Iterator
from itertools import groupby

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from labsupport._install import install_cell
from tools import handouts, masters, plain_citations
from tools.course import BOOK
from tools.myst import Block, blocks
from tools.pages import ROOT, Page, course, left_out, pages
from tools.plain import Converter, fold, literal
from tools.runtime import needs

FOLDER = ROOT / "notebooks"
ASIDE = FOLDER / ".left-out"  # kept, because an assignment's master may have moved away


def credit() -> str:
    """A notebook's last line. It differs for every title and choice of chapters."""
    source = f"*{literal(course().title)}*, {course().origin}" if course().adapted else f"*{BOOK}*"
    return f"From {source}. Text under CC BY-SA 4.0, code under the MIT licence."


def _code(block: Block, *tags: str) -> nbformat.NotebookNode:
    kept = [*tags, *({"needs-torch"} & set(block.options.get("tags", [])))]
    return new_code_cell(block.body, metadata={"tags": kept} if kept else {})


class _Cells(Converter):
    """Turns one page's blocks into a notebook's cells."""

    def _solution(self, inner: Iterable[Block]) -> Iterator[nbformat.NotebookNode]:
        """Folded prose, and between it cells whose code is hidden but runs."""
        summary = "Solution"
        for is_code, group in groupby(inner, lambda block: block.name == "code-cell"):
            text = "" if is_code else self.nested(group)
            if text or summary == "Solution":
                yield new_markdown_cell(fold(summary, text or "It starts with the cell below."))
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
        yield new_markdown_cell(listing + credit())


def notebook_text(page: Page) -> str:
    """The page as the text of an ``.ipynb`` file."""
    try:
        deep = "torch" in needs.declared(needs.code_cells(page))
        pandas = ["pandas"] if "pandas" in needs.packages(page) else []
        first = install_cell(deep=deep, also=[*pandas, *needs.data_packages(page)])
        cells = [new_code_cell(first), *_Cells(page).cells()]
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


def of_another_course() -> list[str]:
    """The notebooks that were written for another title or choice of chapters."""
    paths = [FOLDER / f"{page.name}.ipynb" for page in pages() if page.has_notebook]
    return [
        path.name
        for path in paths
        if path.exists()
        and not any(cell.source.endswith(credit()) for cell in nbformat.read(path, 4).cells)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    masters.add_argument(parser)
    options = parser.parse_args()
    unwanted = left_out()
    FOLDER.mkdir(exist_ok=True)
    for path in sorted(ASIDE.glob("*.ipynb")):
        if path.stem not in unwanted and not (FOLDER / path.name).exists():
            path.rename(FOLDER / path.name)
    for page in pages():
        if page.has_notebook:
            path = FOLDER / f"{page.name}.ipynb"
            path.write_text(notebook_text(page), encoding="utf-8", newline="\n")
    handouts.refresh(options.masters)
    if moving := [path for path in FOLDER.glob("*.ipynb") if path.stem in unwanted]:
        ASIDE.mkdir(exist_ok=True)
        for path in moving:
            path.replace(ASIDE / path.name)
        print(f"The notebooks that the course leaves out are now in {ASIDE}.")
    if ASIDE.exists() and not any(ASIDE.iterdir()):
        ASIDE.rmdir()


if __name__ == "__main__":
    main()
