"""Run a chapter's solutions, and set them on one printable page."""

import contextlib
import io
import traceback
from dataclasses import replace
from pathlib import Path

from labstaff.pages.render import TEMPLATES
from tools import plain_citations
from tools.myst import Block, blocks, targets, title
from tools.pages import Page
from tools.plain import Unlinked
from tools.solutions.reading import Solution, paired

_TEMPLATE = Path(__file__).with_name("sheet.html")


class _Paper(Unlinked):
    """Paper has no folds."""

    def markdown(self, block: Block) -> str:
        return super().markdown(replace(block, options=block.options | {"class": ""}))


def _run(solution: Solution, path: Path) -> str:
    """What the code prints. It starts with no names, and its lines are numbered as in the file."""
    source = "\n" * (solution.line - 1) + solution.code
    try:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile(source, str(path), "exec", optimize=0), {"__name__": "__main__"})
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [f", at line {f.lineno} ({f.line})" for f in frames if f.filename == str(path)]
        cause = traceback.format_exception_only(error)[-1].strip()
        raise ValueError(
            f"{path}: the code of {solution.label} fails{''.join(places[-1:])}: {cause}"
        ) from error
    return printed.getvalue().rstrip()


def sheet(page: Page, path: Path) -> str:
    """The HTML page for a chapter, from its file of solutions."""
    paper, entries = _Paper(page), []
    for exercise, solution in paired(page, path):
        texts = {
            "title": f"{targets()[solution.label].text}. {exercise.argument}",
            "statement": exercise.body,
            "working": solution.working,
            "marking": solution.marking,
        }
        try:
            texts = {name: paper.nested(blocks(text)) for name, text in texts.items()}
        except KeyError as error:
            raise ValueError(
                f"{path}: {solution.label} refers to {error}, which does not exist"
            ) from None
        except ValueError as error:
            raise ValueError(f"{path}: {solution.label}: {error}") from None
        entries.append(texts | {"code": solution.code, "printed": _run(solution, path)})
    return TEMPLATES.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(
        title=f"Chapter {page.number}. {title(page)}: solutions",
        entries=entries,
        references=sorted(map(plain_citations.reference, paper.cited)),
    )
