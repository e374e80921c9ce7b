"""Read a file of solutions, and pair them with a chapter's exercises. See docs/authoring.md."""

import re
from dataclasses import dataclass
from pathlib import Path

from tools.myst import Block, blocks
from tools.pages import Page

FORMAT = 1
_VERSION = re.compile(r"\A\s*---\s*\nformat: *(\d+)\s*\n---\s*\n")
_CODE = re.compile(r"^```python *\n(.*?)^``` *$", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"^## +(.*)$", re.MULTILINE)
_MARKING = re.compile(r"^### +Marking *$", re.MULTILINE)


@dataclass(frozen=True)
class Solution:
    label: str
    working: str
    marking: str
    code: str
    line: int  # of the file, on which the code starts


def unsolved(page: Page) -> dict[str, Block]:
    """The exercises that have no solution on the page, by label."""
    found = list(blocks(page.text))
    solved = {block.argument for block in found if block.name.startswith("solution")}
    exercises = {block.options["label"]: block for block in found if block.name == "exercise"}
    return {label: block for label, block in exercises.items() if label not in solved}


def _solution(label: str, text: str, line: int) -> Solution:
    listings = list(_CODE.finditer(text))
    if len(listings) != 1:
        raise ValueError(f"{label} needs one ```python block, and has {len(listings)}")
    (listing,) = listings
    if not re.search(r"^\s*assert\b", listing[1], re.MULTILINE):
        raise ValueError(f"the code of {label} checks nothing: it needs an assert")
    parts = [part.strip() for part in _MARKING.split(_CODE.sub("", text))]
    if len(parts) != 2 or not all(parts):
        raise ValueError(f"{label} needs a worked solution, and then a guide under '### Marking'")
    start = line + text.count("\n", 0, listing.start(1))
    return Solution(label, parts[0], parts[1], listing[1].rstrip(), start)


def _parse(text: str) -> dict[str, Solution]:
    if not (version := _VERSION.match(text)):
        raise ValueError(f"it must start with the three lines ---, format: {FORMAT} and ---")
    if int(version[1]) != FORMAT:
        raise ValueError(f"it has format {version[1]}, and this release reads format {FORMAT}")
    # Code is blanked out, since a comment may look like a heading.
    headings = list(_HEADING.finditer(_CODE.sub(lambda code: " " * len(code[0]), text)))
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    found = {}
    for heading, end in zip(headings, ends, strict=False):
        if not (named := re.search(r"(?<![\w-])ex-[\w-]+", heading[1])):
            raise ValueError(f"the heading {heading[1]!r} names no label, such as ex-name")
        if (label := named[0]) in found:
            raise ValueError(f"{label} has two solutions")
        line = text.count("\n", 0, heading.end()) + 1
        found[label] = _solution(label, text[heading.end() : end], line)
    return found


def read(path: Path) -> dict[str, Solution]:
    """The solutions of a file, by label."""
    try:
        return _parse(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def paired(page: Page, path: Path) -> list[tuple[Block, Solution]]:
    """Each unsolved exercise of a chapter, in the book's order, with its solution."""
    exercises, solutions = unsolved(page), read(path) if path.exists() else {}
    faults = [f"{label} has no solution" for label in exercises if label not in solutions]
    faults += [
        f"{label} is not an unsolved exercise of {page.docname}.md"
        for label in solutions
        if label not in exercises
    ]
    if faults:
        raise ValueError(f"{path}: {'; '.join(faults) if path.exists() else 'no such file'}")
    return [(block, solutions[label]) for label, block in exercises.items()]
