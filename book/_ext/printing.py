"""Rearrange the pages as a printed book. Only the LaTeX builder is affected.

``preamble.tex`` defines the commands used here, and the look of the whole.
"""

import re
from pathlib import Path

from docutils import nodes
from PIL import Image
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx_exercise.nodes import solution_node

from tools.pages import ROOT, pages

SMALL_PAGES = ("book/bounds-table", "book/glossary", "book/api")
LINE_CHARACTERS = 100  # about how many fit across a table
FIGURE_SCALE = 0.74  # their lettering is then a little smaller than the text


def _latex(markup: str) -> nodes.raw:
    return nodes.raw("", markup, format="latex")


def _surround(node: nodes.Element, before: str, after: str = "") -> None:
    place = node.parent.index(node)
    node.parent.insert(place + 1, _latex(after))
    node.parent.insert(place, _latex(before))


def _arrange(app: Sphinx, book: nodes.document) -> None:
    """Make the home page a preface, start each part, and number chapters as the site does."""
    home = next(book.findall(nodes.section))
    parts = [node for node in home.findall(nodes.compound) if "toctree-wrapper" in node["classes"]]
    for part in parts:
        part.parent.remove(part)
    preface = nodes.section("", nodes.title("", "Preface"), *home[1:])
    home[1:] = [preface]
    contents = app.env.get_doctree(app.config.root_doc).findall(addnodes.toctree)
    for part, toctree in zip(parts, contents, strict=True):
        command = "bookpart" if toctree["numbered"] else "bookgroup"
        home += [_latex(rf"\{command}{{{toctree['caption']}}}"), *part.children]
    numbers = {page.docname: page.number for page in pages()}
    for page in list(book.findall(addnodes.start_of_file)):
        number = numbers[page["docname"]]
        _surround(page, rf"\numberedpage{{{number}}}" if number else r"\unnumberedpage")
        if page["docname"] in SMALL_PAGES:
            _surround(page, r"\begin{reference}", r"\end{reference}")


def _unfold(book: nodes.document) -> None:
    """Set proofs and solutions as running text, and keep every box on one page."""
    for node in list(book.findall(lambda node: isinstance(node, nodes.Admonition))):
        if isinstance(node, addnodes.desc):
            continue
        if isinstance(node, solution_node):
            node[0] = nodes.title("", "Solution")
        elif not (isinstance(node[0], nodes.title) and node[0].astext().startswith("Proof")):
            _surround(node, r"\begin{wholebox}", r"\end{wholebox}")
            continue
        elif isinstance(node[-1], nodes.paragraph):
            node[-1] += _latex(r"\proofend")
        else:
            node += _latex(r"\proofend")
        _surround(node, r"\begin{unboxed}", r"\end{unboxed}")


def _link_exercises(book: nodes.document) -> None:
    """sphinx-exercise leaves a reference to another chapter's exercise without a target."""
    for link in list(book.findall(addnodes.number_reference)):
        label = link.get("refuri", "").partition("#")[2]
        if label.startswith("ex-"):
            link.parent.replace(link, _latex(rf"\hyperref[exercise:{label}]{{{link.astext()}}}"))


def _point_to_notebooks(book: nodes.document) -> None:
    """Paper cannot run an explorer, unfold code or download a file."""
    for cell in list(book.findall(nodes.container)):
        if "cell_input" not in cell["classes"]:
            continue
        if re.fullmatch(r'explorers\.show\("\w+"\)', cell.astext().strip()):
            cell.parent.remove(cell)
        elif "tag_starter" in cell.parent["classes"]:  # its output only says that it is blank
            cell.parent[:] = [cell]
        elif "tag_hide-input" in cell.parent["classes"]:
            cell.parent.replace(cell, _latex(r"\hiddencode"))
    for link in list(book.findall(addnodes.download_reference)):
        link.parent.replace(link, nodes.literal("", link["reftarget"].removeprefix("../")))


def _size_figures(book: nodes.document) -> None:
    for image in book.findall(nodes.image):
        with Image.open(ROOT / image["uri"]) as picture:
            inches = picture.width / picture.info.get("dpi", (96, 96))[0]
        image.attributes.pop("height", None)
        image.attributes.update(width=f"{FIGURE_SCALE * inches:.2f}in", align="center")


def _pieces(cell: nodes.Element) -> list[float]:
    """The rough width, in characters, of each thing in a cell that cannot be broken."""
    widths: list[float] = []
    for text in cell.findall(nodes.Text):
        if isinstance(text.parent, nodes.math):
            for term in re.split(r"[=+]|\\le\b|\\ge\b", text):
                term = re.sub(r"\\(math\w+|hat|widehat|bar|text)|[{}_^ ]", "", term)
                widths.append(1.2 * len(re.sub(r"\\[a-zA-Z]+", "xx", term)) + 1)
        elif re.fullmatch(r"Chapter \d+", text):
            widths.append(len(text) + 2)
        else:
            stretch = 1.2 if isinstance(text.parent, nodes.literal) else 1
            widths += [stretch * len(word) + 1 for word in text.split()]
    return widths


def _size_tables(book: nodes.document) -> None:
    """Share the line among the columns, as a browser does. LaTeX would not wrap them."""
    for table in list(book.findall(nodes.table)):
        rows = [[_pieces(cell) for cell in row] for row in table.findall(nodes.row)]
        columns = list(zip(*rows, strict=True))
        least = [2 + max(max(cell, default=1) for cell in column) for column in columns]
        most = [max(sum(cell) for cell in column) for column in columns]
        room = LINE_CHARACTERS - len(columns)
        if sum(most) <= 0.85 * room:
            spec = "l" * len(columns)
        else:
            extra = [max(high - low, 0) ** 0.8 for low, high in zip(least, most, strict=True)]
            spare = max(room - sum(least), 0) / (sum(extra) or 1)
            widths = [low + spare * more for low, more in zip(least, extra, strict=True)]
            shares = [int(1000 * width / sum(widths)) for width in widths]
            spec = "".join(rf">{{\raggedright\arraybackslash}}\X{{{n}}}{{1000}}" for n in shares)
        table.parent.insert(table.parent.index(table), addnodes.tabular_col_spec(spec=spec))
        if len(rows) > 16 and isinstance(table.parent, nodes.section):
            table["classes"].append("longtable")


def _prepare(app: Sphinx, book: nodes.document, docname: str) -> None:
    if app.builder.format == "latex":
        _arrange(app, book)
        _unfold(book)
        _link_exercises(book)
        _point_to_notebooks(book)
        _size_figures(book)
        _size_tables(book)


def _add_preamble(app: Sphinx, config: Config) -> None:
    preamble = Path(__file__).with_name("preamble.tex").read_text(encoding="utf-8")
    config.latex_elements = {**config.latex_elements, "preamble": preamble}


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _add_preamble)
    app.connect("doctree-resolved", _prepare, priority=950)
