"""Typeset the site's formulas while it is built, so that no reader waits for MathJax.

A page gets its HTML, with MathML for screen readers, and the style rules that the HTML needs.
The PDF's formulas are LaTeX's business.
"""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.writers.html5 import HTML5Translator

from tools import typesetting
from tools.typesetting import Formula, typeset

logger = logging.getLogger(__name__)

FONTS = "_static/mathjax/fonts"

# Left alone, a browser asks for each font on meeting its first glyph, and lays the page out again
# as each arrives. A preload link would be refused under file://.
FETCH_FONTS = """for (const font of document.fonts) {
  if (%s.includes(font.family.replaceAll('"', ""))) font.load();
}"""


def formula_of(node: nodes.Element) -> Formula:
    return typeset(node.astext(), isinstance(node, nodes.math_block))


def _checked(node: nodes.Element) -> Formula:
    formula = formula_of(node)
    if formula.error:
        logger.warning(f"cannot typeset {node.astext()}: {formula.error}", location=node)
    return formula


def _visit_inline(self: HTML5Translator, node: nodes.math) -> None:
    marks = node.get("punctuation", "")
    classes = "math notranslate" + " unbroken" * bool(marks)
    attributes: dict[str, Any] = {"data-tex": node.astext()}
    start = self.starttag(node, "span", "", CLASS=classes, **attributes)
    self.body += [start, _checked(node).html, marks, "</span>"]
    raise nodes.SkipNode


def _visit_display(self: HTML5Translator, node: nodes.math_block) -> None:
    formula = _checked(node)
    # course.css shrinks a wide formula to fit, knowing its width.
    attributes: dict[str, Any] = {"style": f"--ems: {formula.width:.2f}", "data-tex": node.astext()}
    self.body.append(self.starttag(node, "div", "", CLASS="math notranslate", **attributes))
    if node.get("number"):
        self.body.append(f'<span class="eqno">({get_node_equation_number(self, node)})</span>')
    self.body += [formula.html, "</div>\n"]
    raise nodes.SkipNode


def _tie_punctuation(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """A line could otherwise break between a formula and the comma after it."""
    for node in list(doctree.findall(nodes.math)) if app.builder.format == "html" else ():
        after = node.next_node(descend=False, siblings=True)
        if isinstance(after, nodes.Text) and (marks := re.match(r"[.,;:?)]+", after)):
            node["punctuation"] = marks[0]
            place = node.parent.index(node) + 1
            node.parent[place] = nodes.Text(after[marks.end() :])


def _add_rules(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """In the page itself, the rules cost no request, and no cache can hold an outdated set."""
    if "<mjx-container" in (body := context.get("body", "")):
        rules = typesetting.stylesheet(context["pathto"](FONTS, 1))
        used = {f"MJX{name}" for name in re.findall(r' (TEX-\w+)"', body)} | {"MJXZERO", "MJXTEX"}
        context["metatags"] = (
            f'{context.get("metatags", "")}<style id="formulas">{rules}</style>'
            f"<script>{FETCH_FONTS % json.dumps(sorted(used))}</script>"
        )


def _finish(app: Sphinx, error: Exception | None) -> None:
    typesetting.close()
    if error is None and app.builder.format == "html":
        shutil.copytree(typesetting.FONTS, Path(app.outdir) / FONTS, dirs_exist_ok=True)


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("typeset", (_visit_inline, None), (_visit_display, None))
    app.connect("doctree-resolved", _tie_punctuation)
    app.connect("html-page-context", _add_rules)
    app.connect("build-finished", _finish)
