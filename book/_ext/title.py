"""Put the course's title and author on the site and the PDF, as text, and credit the book."""

import html
import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import texescape

from tools.pages import course

UNESCAPED = ("author", "pagetitle", "root_title")  # the theme writes these into a page as they are


def _configure(app: Sphinx, config: Config) -> None:
    config.html_title, config.author = course().title, course().author
    options = config.html_theme_options
    options["logo"] = {**options.get("logo", {}), "text": html.escape(course().title)}
    if course().adapted:
        origin = re.sub(r"\*(.*)\*", r"<em>\1</em>", course().origin)
        options["extra_footer"] = f"This course is {origin}. {options['extra_footer']}"


def _head_front_page(app: Sphinx, doctree: nodes.document) -> None:
    if app.env.docname == app.config.root_doc:
        next(doctree.findall(nodes.title))[:] = [nodes.Text(course().title)]


def _escape_for_html(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any
) -> None:
    context.update({key: html.escape(context[key]) for key in UNESCAPED if key in context})


def _escape_for_latex(app: Sphinx, *_: Any) -> None:
    """Jupyter Book hands LaTeX the title as it was typed, once Sphinx has started."""
    if app.builder.format == "latex":
        start, file, _typed, *rest = app.config.latex_documents[0]
        title = texescape.escape(course().title, app.config.latex_engine)
        app.config.latex_documents = [(start, file, title, *rest)]


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _configure)
    app.connect("env-before-read-docs", _escape_for_latex)
    app.connect("doctree-read", _head_front_page, priority=400)  # before titles are collected
    app.connect("html-page-context", _escape_for_html, priority=900)
