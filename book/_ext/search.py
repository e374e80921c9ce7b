"""Cut the pages into passages for the search page, so that a result leads to the place itself.

Sphinx's own index knows only which page holds a word. A passage is a section, a fold or an entry
of the glossary. ``search.js`` ranks them, and they come as a script, which ``file://`` allows.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from book._ext.folds import fold
from book._ext.mathematics import formula_of

GLOSSARY = "book/glossary"
UNSEARCHED = {"quiz-feedback", "above-input", "toctree-wrapper", "api-index", "api-gist"}


@dataclass
class Passage:
    anchor: str
    kind: str  # "section", "fold", "term" or "api"
    title: str
    pieces: list[str] = field(default_factory=list)

    def record(self) -> dict[str, Any]:
        text = " ".join("".join(self.pieces).split())
        also = text.partition("Also: ")[2] if self.kind == "term" else ""
        names = [name.strip() for name in re.split(r"[,;.:()]", also) if name.strip()]
        return {
            "anchor": self.anchor,
            "kind": self.kind,
            "title": self.title,
            "names": names,
            "text": text,
        }


def _pieces(node: nodes.Node, found: list[Passage], within: Passage | None) -> Iterator[str]:
    """A node's text, without that of the passages in it, which are added to ``found``."""
    if isinstance(node, nodes.Text):
        yield node.astext()
    elif isinstance(node, nodes.math | nodes.math_block):
        yield formula_of(node).text + node.get("punctuation", "")
    elif isinstance(node, nodes.raw | nodes.comment) or UNSEARCHED & set(node["classes"]):
        return
    elif passage := _opened_by(node, within):
        found.append(passage)
        for child in node.children[1:]:
            passage.pieces += _pieces(child, found, passage)
    else:
        for child in node.children:
            yield from _pieces(child, found, within)
    if not isinstance(node, nodes.Text | nodes.Inline):
        yield " "


def _title(node: nodes.Element) -> str:
    return " ".join("".join(_pieces(node[0], [], None)).split())


def _opened_by(node: nodes.Element, within: Passage | None) -> Passage | None:
    if isinstance(node, nodes.section) and node["ids"] and isinstance(node[0], nodes.title):
        return Passage(node["ids"][0], "section", _title(node))
    if isinstance(node, nodes.definition_list_item) and node[0]["ids"]:
        return Passage(node[0]["ids"][0], "term", _title(node))
    if isinstance(node, fold) and "api-entry" in node["classes"]:
        return Passage(node["ids"][0], "api", node["ids"][0].removeprefix("labsupport."))
    if isinstance(node, fold) and within:
        place = "" if "solution" in node["classes"] else f", in {within.title}"
        return Passage(node["ids"][0], "fold", _title(node) + place)
    return None


class Index:
    """Gathers the passages of each page as it is written."""

    def __init__(self) -> None:
        self.pages: dict[str, dict[str, Any]] = {}

    def add(self, app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
        if doctree is not None:
            found: list[Passage] = []
            list(_pieces(doctree, found, None))
            number = app.env.toc_secnumbers.get(page, {}).get("")
            self.pages[page] = {
                "address": f"{page}.html",
                "title": f"{number[0]}. {found[0].title}" if number else found[0].title,
                "passages": [passage.record() for passage in found],
            }

    def write(self, app: Sphinx, error: Exception | None) -> None:
        if error is None and app.builder.format == "html":
            data = json.dumps(list(self.pages.values()), separators=(",", ":"))
            (Path(app.outdir) / "passages.js").write_text(f"const PAGES = {data};\n", "utf-8")


def _anchor_terms(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if docname == GLOSSARY and app.builder.format == "html":
        for term in doctree.findall(nodes.term):
            term["ids"].append(nodes.make_id(f"term-{term.astext()}"))


def _add_template(app: Sphinx, config: Config) -> None:
    config.templates_path = [*config.templates_path, str(Path(__file__).with_name("templates"))]


def setup(app: Sphinx) -> None:
    index = Index()
    app.add_js_file("matches.js", defer="defer")
    app.connect("config-inited", _add_template)
    app.connect("doctree-resolved", _anchor_terms)
    app.connect("html-page-context", index.add)
    app.connect("build-finished", index.write)
