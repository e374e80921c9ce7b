"""The ``playground`` directive: chapter 6's points, to be dragged and labelled."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from tools.plain import NO_PLAYGROUND, PLAYGROUND


class Playground(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        without = "<noscript><p>The playground needs JavaScript.</p></noscript>"
        return [
            nodes.raw("", PLAYGROUND + without, format="html"),
            nodes.raw("", rf"\par\emph{{{NO_PLAYGROUND}}}\par", format="latex"),
        ]


def _add_assets(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """The scripts come first, so that the playground has its height before the text is laid out."""
    if PLAYGROUND in context.get("body", ""):
        app.add_css_file("playground.css", priority=910)
        app.add_js_file("shattering.js")
        app.add_js_file("playground.js")


def setup(app: Sphinx) -> None:
    app.add_directive("playground", Playground)
    app.connect("html-page-context", _add_assets)
