"""Buttons that open or download the notebooks of ``notebooks/``, and the package's wheel."""

import json
import shutil
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.docutils import SphinxDirective

from labsupport._install import Repository, repository
from tools import lite, wheel
from tools.lite.notebooks import Copy, copies
from tools.pages import ROOT, pages


def buttons(notebook: Copy, home: Repository | None) -> str:
    """The buttons for one notebook. Colab and Binder need the repository's address."""
    path, lab = f"notebooks/{notebook.name}.ipynb", f"../lite/lab/index.html?path={notebook.file}"
    links = [f'<a href="../{path}" download>Download the notebook</a>']
    if home:
        if colab := home.colab(path):
            links.append(f'<a href="{colab}">Open in Colab</a>')
        links.append(f'<a href="{home.binder(path)}">Open in Binder</a>')
    links.append('<a href="running.html">How to run it</a>')
    if notebook.blocked:
        links.append('<span class="launch-note">It needs PyTorch, which JupyterLite lacks.</span>')
    else:
        links.insert(0, f'<a href="{lab}" data-storage="{lite.STORAGE}">Open in JupyterLite</a>')
    return f'<p class="launch">{"".join(links)}</p>'


class Launch(SphinxDirective):
    """The buttons for a notebook that is not a page of the book."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        name = self.arguments[0]
        if name not in copies():
            raise self.error(f"there is no notebooks/{name}.ipynb")
        return [nodes.raw("", buttons(copies()[name], repository()), format="html")]


class Wheel(SphinxDirective):
    """The button that downloads the package."""

    def run(self) -> list[nodes.Node]:
        link = f'<a href="../{wheel.NAME}" download>Download {wheel.NAME}</a>'
        return [nodes.raw("", f'<p class="launch">{link}</p>', format="html")]


def _add_to_page(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for page in pages():
        if page.docname == docname and page.name in copies() and app.builder.format == "html":
            title = next(doctree.findall(nodes.title))
            row = nodes.raw("", buttons(copies()[page.name], repository()), format="html")
            title.parent.insert(title.parent.index(title) + 1, row)


def _link_repository(app: Sphinx, config: Config) -> None:
    if home := repository():
        config.html_theme_options.update(
            repository_url=home.url,
            repository_provider="github" if home.on_github else "gitlab",
            repository_branch=home.branch,
            use_repository_button=True,
            use_issues_button=True,
        )


def _copy_notebooks(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        target = Path(app.outdir) / "notebooks"
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir()
        for notebook in (ROOT / "notebooks" / f"{name}.ipynb" for name in copies()):
            shutil.copy(notebook, target)
            text = json.dumps(notebook.read_text(encoding="utf-8"))  # for launch.js, under file://
            (target / f"{notebook.name}.js").write_text(f"courseNotebook = {text};", "utf-8")


def setup(app: Sphinx) -> None:
    app.add_directive("launch", Launch)
    app.add_directive("wheel", Wheel)
    app.add_css_file("launch.css", priority=910)
    app.add_js_file("launch.js", loading_method="defer")
    app.connect("config-inited", _link_repository)
    app.connect("doctree-resolved", _add_to_page)
    app.connect("build-finished", _copy_notebooks)
