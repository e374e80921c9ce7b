"""Keep the assignments in ``notebooks/`` in step with their masters."""

import nbformat

from labsupport import cli
from labsupport._install import install_cell
from tools.pages import ROOT


def refresh() -> None:
    """Hand out each assignment again or, if its master has moved away, renew its first cell."""
    masters = {path.parent.name for path in ROOT.glob("coursework/*/assignment.md")}
    for name in sorted(masters):
        options = ["--masters", str(ROOT / "coursework"), "--out", str(ROOT / "notebooks")]
        if cli.main(["assign", name, *options]):
            raise SystemExit(f"could not write notebooks/{name}.ipynb")
    for path in ROOT.glob("notebooks/hw*.ipynb"):
        if path.stem not in masters:
            notebook = nbformat.read(path, 4)
            next(c for c in notebook.cells if c.cell_type == "code").source = install_cell()
            nbformat.write(notebook, path)
