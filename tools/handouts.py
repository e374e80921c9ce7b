"""Keep the assignments in ``notebooks/`` in step with their masters."""

from pathlib import Path

import nbformat

from labsupport import cli
from labsupport._install import install_cell
from tools.masters import DEFAULT
from tools.pages import ROOT


def refresh(masters: Path | None = None) -> None:
    """Hand out each assignment again or, if its master has moved away, renew its first cell."""
    folder = masters or DEFAULT
    names = {path.parent.name for path in folder.glob("*/assignment.md")}
    for name in sorted(names):
        options = ["--masters", str(folder), "--out", str(ROOT / "notebooks")]
        if cli.main(["assign", name, *options]):
            raise SystemExit(f"could not write notebooks/{name}.ipynb")
    for path in ROOT.glob("notebooks/hw*.ipynb"):
        if path.stem not in names:
            notebook = nbformat.read(path, 4)
            next(c for c in notebook.cells if c.cell_type == "code").source = install_cell()
            nbformat.write(notebook, path)
