"""Fit the contents and the pages to the chapters that ``_config.yml`` includes.

A page that has no notebook may hold Jinja statements, on lines that start with ``%``, and
expressions between ``<<`` and ``>>``. ``_facts`` lists what they can use.
"""

import re
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, StrictUndefined
from sphinx.application import Sphinx
from sphinx.config import Config

from tools import absent
from tools.course import LICENCE_ADDRESS, in_words
from tools.pages import assignments, contents, course, pages, parts

PRUNED = ("book/bounds-table", "book/api")
_jinja = Environment(
    block_start_string="<%",
    block_end_string="%>",
    variable_start_string="<<",
    variable_end_string=">>",
    comment_start_string="<#",
    comment_end_string="#>",
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=StrictUndefined,
)


def _facts() -> dict[str, Any]:
    return {
        "course": course(),
        "licence": LICENCE_ADDRESS,
        "in_words": in_words,
        "pages": [page.name for page in pages()],
        "offered": [name for name, offered in assignments().items() if offered],
        "starts": {
            number: f"{{doc}}`Chapter {chapters[0].number} <{chapters[0].name}>`"
            for number, (_, chapters) in parts().items()
        },
    }


def _write_contents(app: Sphinx, config: Config) -> None:
    path = Path(app.doctreedir) / "contents.yml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump(contents()), encoding="utf-8")
    config.external_toc_path = path.as_posix()


def _fit(app: Sphinx, docname: str, source: list[str]) -> None:
    if re.search(r"^% if ", source[0], re.MULTILINE):
        # Jinja's own line statements would swallow the blank line that ends a paragraph.
        template = re.sub(r"^% (.*)", r"<% \1 %>", source[0], flags=re.MULTILINE)
        source[0] = _jinja.from_string(template).render(_facts())
    if not course().whole:
        source[0] = absent.reword(absent.prune(source[0]) if docname in PRUNED else source[0])


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _write_contents)
    app.connect("source-read", _fit, priority=400)
