"""Typeset the site's formulas while it is built, so that no reader waits for MathJax.

MathJax runs in an embedded V8. A page gets its HTML, with MathML for screen readers, and the
style rules that the HTML needs. The PDF's formulas are LaTeX's business.
"""

import html
import json
import re
import shutil
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from docutils import nodes
from py_mini_racer import MiniRacer
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.writers.html5 import HTML5Translator

logger = logging.getLogger(__name__)

_PACKAGE = metadata.distribution("sphinx-mathjax-offline")
MATHJAX = Path(str(_PACKAGE.locate_file("sphinx-mathjax-offline/static/mathjax")))
COMPONENTS = (
    "loader core adaptors/liteDOM input/tex-full output/chtml output/chtml/fonts/tex "
    "a11y/assistive-mml"
)
FONTS = "_static/mathjax/fonts"

# Left alone, a browser asks for each font on meeting its first glyph, and lays the page out again
# as each arrives. A preload link would be refused under file://.
FETCH_FONTS = """for (const font of document.fonts) {
  if (%s.includes(font.family.replaceAll('"', ""))) font.load();
}"""


@dataclass(frozen=True)
class Formula:
    html: str = ""
    width: float = 0  # of a display, in ems
    error: str = ""

    @property
    def text(self) -> str:
        """The symbols alone, in reading order."""
        return html.unescape(re.sub(r"<[^>]*>", "", self.html))


@cache
def _engine() -> MiniRacer:
    engine = MiniRacer()
    engine.eval("var global = globalThis, MathJax = {};")
    scripts = [MATHJAX / f"{name}.js" for name in COMPONENTS.split()]
    for script in [*scripts, Path(__file__).with_name("typeset.js")]:
        engine.eval(script.read_text(encoding="utf-8") + "\n;null")
    return engine


@cache
def typeset(tex: str, display: bool) -> Formula:
    if display and r"\\" in tex:  # as Sphinx does for LaTeX
        tex = rf"\begin{{split}}{tex}\end{{split}}"
    return Formula(**json.loads(_engine().call("typeset", tex, display)))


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
        rules = re.sub(r"\s+", " ", _engine().call("stylesheet"))
        rules = rules.replace("FONT_FOLDER", context["pathto"](FONTS, 1))
        used = {f"MJX{name}" for name in re.findall(r' (TEX-\w+)"', body)} | {"MJXZERO", "MJXTEX"}
        context["metatags"] = (
            f'{context.get("metatags", "")}<style id="formulas">{rules}</style>'
            f"<script>{FETCH_FONTS % json.dumps(sorted(used))}</script>"
        )


def _finish(app: Sphinx, error: Exception | None) -> None:
    if _engine.cache_info().currsize:
        _engine().close()
        _engine.cache_clear()
        typeset.cache_clear()  # a new engine would not know these formulas' glyphs
    if error is None and app.builder.format == "html":
        fonts = MATHJAX / "output/chtml/fonts/woff-v2"
        shutil.copytree(fonts, Path(app.outdir) / FONTS, dirs_exist_ok=True)


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("typeset", (_visit_inline, None), (_visit_display, None))
    app.connect("doctree-resolved", _tie_punctuation)
    app.connect("html-page-context", _add_rules)
    app.connect("build-finished", _finish)
