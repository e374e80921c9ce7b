"""Which chapters each chapter needs, read from the "You need" paragraph of its goals."""

import re
from collections.abc import Iterable, Mapping

from tools.myst import blocks, targets
from tools.pages import Page, course, pages, whole_book

NEEDS = "**You need:**"
LINK = re.compile(r"\{(doc|ref|prf:ref|eq|numref)\}`(?:[^`<]*<)?([^`>]+)>?`")


def needs(page: Page) -> list[int]:
    """The numbers of the chapters that this one links to there, in order."""
    goals = [block.body for block in blocks(page.text) if block.options.get("class") == "goals"]
    if not goals or NEEDS not in goals[0]:
        raise ValueError(f"the goals of {page.docname}.md need a paragraph that starts {NEEDS}")
    links = LINK.findall(goals[0].partition(NEEDS)[2])
    names = {to if role == "doc" else targets()[to].page.name for role, to in links}
    return [other.number for other in whole_book() if other.number and other.name in names]


def unmet() -> dict[int, list[int]]:
    """For each chapter of the course that needs any, the chapters that are left out."""
    return {
        page.number: lacking
        for page in pages()
        if page.number and (lacking := sorted(set(needs(page)) - course().chapters))
    }


def behind(direct: Mapping[int, Iterable[int]]) -> dict[int, set[int]]:
    """For each chapter, all that it builds on, however indirectly. Needs point backwards."""
    found: dict[int, set[int]] = {}
    for number in sorted(direct):
        found[number] = set(direct[number]).union(*(found[other] for other in direct[number]))
    return found
