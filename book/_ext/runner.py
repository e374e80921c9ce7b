"""Put Edit, Run and Reset under each code cell. The scripts are in ``_static/runner/``."""

import hashlib
import math
from collections import Counter
from pathlib import Path

from docutils import nodes
from jinja2 import Environment, FileSystemLoader
from sphinx.application import Sphinx

from labsupport._install import repository
from tools import runtime, wheel
from tools.executed import fingerprint
from tools.pages import ROOT, Page, pages
from tools.runtime import needs
from tools.things_to_try import SHOWN

SCRIPTS = ("edits", "output", "cell", "python", "runner")
_markup = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _html(macro: str, **values: object) -> nodes.raw:
    made = getattr(_markup.get_template("runner.html").module, macro)(**values)
    return nodes.raw("", str(made), format="html")


def _page(app: Sphinx, docname: str) -> Page | None:
    if app.builder.format != "html":
        return None
    return next((page for page in pages() if page.docname == docname and page.has_notebook), None)


def _add_buttons(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if not (page := _page(app, docname)):
        return
    packages, seen = needs.packages(page), Counter[str]()
    size = runtime.download_size(packages)
    inputs = [node for node in doctree.findall(nodes.container) if "cell_input" in node["classes"]]
    for number, code in enumerate(inputs, 1):
        cell = code.parent if "cell" in code.parent["classes"] else code.parent.parent
        source = code.astext()
        seen[source] += 1  # twins are told apart by their order
        explorer = SHOWN.search(source)
        toolbar = _html(
            "toolbar",
            number=number,
            hash=f"{_hash(source.encode())}-{seen[source]}",
            explorer=explorer[1] if explorer else "",
            megabytes=math.ceil(size / 1e6),
            torch="tag_needs-torch" in cell["classes"],
            home=repository(),
            notebook=f"notebooks/{page.name}.ipynb",
        )
        cell.insert(cell.index(code if code.parent is cell else code.parent) + 1, toolbar)
    worker = sorted((ROOT / "book" / "_static" / "runner").iterdir())
    settings = _html(
        "settings",
        packages=packages,
        size=size,
        wheels=[
            f"../{wheel.NAME}?v={fingerprint()}",
            *(f"../{wheel.file_name(name)}" for name in needs.data_packages(page)),
        ],
        version=_hash(b"".join(path.read_bytes() for path in worker if path.is_file())),
    )
    title = next(doctree.findall(nodes.title))
    title.parent.insert(title.parent.index(title) + 1, settings)


def _add_scripts(app: Sphinx, docname: str, *_: object) -> None:
    if _page(app, docname):
        app.add_css_file("runner/runner.css", priority=910)
        for name in SCRIPTS:
            app.add_js_file(f"runner/{name}.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", _add_buttons, priority=400)
    app.connect("html-page-context", _add_scripts)
