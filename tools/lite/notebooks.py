"""The notebooks as JupyterLite serves them."""

import hashlib
from dataclasses import dataclass
from functools import cache

import nbformat
from nbformat.v4 import new_markdown_cell

from tools.pages import ROOT, left_out
from tools.runtime.needs import needs_torch

KEEPING = """\
> **Your work is kept in this browser, on this device, and nowhere else.** Clearing the browser's
> data, or closing a private window, erases it. To keep it or hand it in, choose
> **File → Save Notebook**, and then **File → Download**.
>
> **Shift+Enter** runs a cell; the first waits while Python downloads. To use a file of your own,
> drag it into the list on the left. It does not leave your device."""
QUIET = """

# In a browser, scikit-learn's thread count sets off a harmless warning.
import warnings

warnings.filterwarnings("ignore", message="JsProxy.as_object_map")"""
ELSEWHERE = "Colab, Binder or a local install"
PARTLY = f"> **Some cells need PyTorch, which browsers lack.** To run them, use {ELSEWHERE}."
WHOLLY = f"> **This assignment needs PyTorch, so it cannot be finished here.** Use {ELSEWHERE}."


@dataclass(frozen=True)
class Copy:
    """One revision of a notebook."""

    name: str
    text: str
    blocked: bool  # it needs PyTorch, and not only in cells that the rest can do without

    @property
    def file(self) -> str:
        """JupyterLite prefers the browser's copy of a file, so each revision has its own name.

        The mark is made of consonants, which no grader takes for a student's number or name.
        """
        digest = hashlib.sha256(self.text.encode()).digest()[:6]
        return f"{self.name}-{''.join('bcdfghjklmnpqrst'[byte % 16] for byte in digest)}.ipynb"


def adapt(name: str, text: str) -> Copy:
    """Say where work is kept, and turn the cells that need PyTorch into listings."""
    notebook, notes = nbformat.reads(text, 4), [KEEPING]
    for place, cell in enumerate(notebook.cells):
        if cell.source.startswith("# Installs the course's package"):
            cell.source += QUIET
            cell.metadata.jupyter = {"source_hidden": True}
        if "needs-torch" in cell.metadata.get("tags", []):
            code = f"```python\n{cell.source}\n```"
            if "solution" in cell.metadata.tags:
                code = f"<details><summary>The solution's code</summary>\n\n{code}\n\n</details>"
            listing = f"*This cell needs PyTorch: use {ELSEWHERE}.*\n\n{code}"
            notebook.cells[place] = new_markdown_cell(listing, id=cell.id)
            notes = [KEEPING, PARTLY]
    blocked = needs_torch([cell.source for cell in notebook.cells if cell.cell_type == "code"])
    note = "\n\n".join([WHOLLY, KEEPING] if blocked else notes)
    notebook.cells.insert(0, new_markdown_cell(note, id="in-the-browser"))
    notebook.metadata.kernelspec.update(name="python", display_name="Python (Pyodide)")
    return Copy(name, nbformat.writes(notebook) + "\n", blocked)


@cache
def copies() -> dict[str, Copy]:
    """Every notebook of the course, by name."""
    paths = [path for path in sorted(ROOT.glob("notebooks/*.ipynb")) if path.stem not in left_out()]
    return {path.stem: adapt(path.stem, path.read_text(encoding="utf-8")) for path in paths}
