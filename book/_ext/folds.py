"""On the site, proofs and solutions are ``<details>`` elements, which need no script to open."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator


class fold(nodes.General, nodes.Element):
    """A ``summary``, and then what it hides."""


class summary(nodes.General, nodes.TextElement):
    """The line that a reader clicks."""


def _visit_fold(self: HTML5Translator, node: fold) -> None:
    self.body.append(self.starttag(node, "details"))


def _depart_fold(self: HTML5Translator, node: fold) -> None:
    self.body.append("</details>\n")


def _visit_summary(self: HTML5Translator, node: summary) -> None:
    self.body.append(self.starttag(node, "summary", ""))


def _depart_summary(self: HTML5Translator, node: summary) -> None:
    self.body.append("</summary>\n")


def unlink(node: nodes.Element) -> None:
    """Keep only the text of links. In a summary, one would take the click that opens the fold."""
    for link in list(node.findall(nodes.reference)):
        link.parent.replace(link, link.children)


def _is_dropdown(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Admonition) and "dropdown" in node["classes"]


def _fold_dropdowns(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "html":
        return
    for count, box in enumerate(list(doctree.findall(_is_dropdown)), 1):
        titled = isinstance(box[0], nodes.title)
        words = box.pop(0).children if titled else [nodes.Text(box.tagname.title())]
        title = summary("", "", *words, classes=["admonition-title"])
        unlink(title)
        ids, classes = box["ids"] or [f"fold-{count}"], ["admonition", *box["classes"]]
        box.parent.replace(box, fold("", title, *box.children, ids=ids, classes=classes))


def setup(app: Sphinx) -> None:
    app.add_node(fold, html=(_visit_fold, _depart_fold))
    app.add_node(summary, html=(_visit_summary, _depart_summary))
    app.add_js_file("folds.js", defer="defer")
    app.connect("doctree-resolved", _fold_dropdowns, priority=920)
