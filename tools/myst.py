"""Split a MyST page into prose and directives, and find the number of everything labelled."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin

from tools.pages import Page, whole_book

EQUATION = re.compile(r"\$\$((?:(?!\$\$).)*)\$\$(?: *\(([\w:-]+)\))?", re.DOTALL)
TARGET = re.compile(r"^\(([\w:-]+)\)=\n+(?:#+ (.*)\n)?", re.MULTILINE)
_FENCES = MarkdownIt().use(colon_fence_plugin).disable("inline")


@dataclass(frozen=True)
class Block:
    """A directive, a fence of plain code (``"verbatim"``), or the prose between (``"prose"``)."""

    name: str
    body: str
    argument: str = ""
    options: dict[str, Any] = field(default_factory=dict)


def _directive(name: str, argument: str, content: str) -> Block:
    fenced = re.match(r"---\n(.*?\n)---\n", content, re.DOTALL)
    listed = re.match(r"(?::[\w-]+:.*\n)*", content)
    assert listed is not None
    header = fenced[1] if fenced else re.sub(r"^:", "", listed[0], flags=re.MULTILINE)
    body = content[(fenced or listed).end() :].strip("\n")
    return Block(name, body, argument.strip(), yaml.safe_load(header) or {})


def blocks(text: str) -> Iterator[Block]:
    """The top-level blocks of a page or of a directive's body."""
    text = re.sub(r"\A---\n.*?\n---\n", "", text, flags=re.DOTALL) + "\n"
    lines, done = text.splitlines(keepends=True), 0
    for token in _FENCES.parse(text):
        if token.type in ("fence", "colon_fence") and token.level == 0 and token.map:
            start, end = token.map
            yield Block("prose", "".join(lines[done:start]))
            if head := re.match(r"\{([\w:-]+)\}(.*)", token.info.strip()):
                yield _directive(head[1], head[2], token.content)
            else:
                yield Block("verbatim", "".join(lines[start:end]))
            done = end
    yield Block("prose", "".join(lines[done:]))


@dataclass(frozen=True)
class Target:
    """Where a label is, and what a reference to it reads: "Theorem 7.2", "1.3" or a heading."""

    page: Page
    text: str


def title(page: Page) -> str:
    heading = re.search(r"^# (.*)", page.text, re.MULTILINE)
    if heading is None:
        raise ValueError(f"{page.docname}.md has no title")
    return heading[1]


def _labels(text: str) -> Iterator[tuple[str, str, str]]:
    """(label, counter, wording) in reading order. A heading has no counter."""
    for block in blocks(text):
        if block.name == "prose":
            yield from ((m[1], "", m[2] or "") for m in TARGET.finditer(block.body))
            yield from ((m[2], "equation", "") for m in EQUATION.finditer(block.body) if m[2])
        elif block.name not in ("code-cell", "verbatim"):
            kind = block.name.removeprefix("prf:").removesuffix("-start")
            if block.name.startswith("prf:") or kind == "exercise":
                if "label" not in block.options:
                    raise ValueError(f"the {kind} {block.argument!r} needs a :label:")
                counter = kind if kind == "exercise" else "theorem"
                yield block.options["label"], counter, kind.title() + " "
            yield from _labels(block.body)


@cache
def targets() -> dict[str, Target]:
    """Every label of the whole book, numbered as the site numbers it."""
    found, counts = {}, Counter[tuple[Page, str]]()
    for page in whole_book():
        prefix = "" if page.number is None else f"{page.number}."
        for label, counter, wording in _labels(page.text):
            counts[page, counter] += 1
            number = f"{prefix}{counts[page, counter]}" if counter else ""
            found[label] = Target(page, wording + number)
    return found
