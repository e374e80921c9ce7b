"""Add what runs code to the pages that Sphinx wrote: the wheel, JupyterLite and Pyodide."""

import json
import shutil
from pathlib import Path

from tools import lite, runtime, wheel
from tools.lite.notebooks import copies as notebooks
from tools.runtime import copies


def use_pyodide(site: Path, copy: Path | None) -> None:
    """Have the site serve this copy of Pyodide, or with None, fetch it from its makers."""
    shutil.rmtree(site / "pyodide", ignore_errors=True)
    if copy:
        copies.install(copy, site / "pyodide")
    setting = {"address": "../../pyodide/" if copy else runtime.ADDRESS}
    (site / "_static" / "runner" / "runtime.json").write_text(json.dumps(setting), "utf-8")
    if (site / "lite").exists():
        address = ("./../pyodide/" if copy else runtime.ADDRESS) + "pyodide.mjs"
        lite.configure(site / "lite", {}, pyodideUrl=address, disablePyPIFallback=bool(copy))


def finish(site: Path, pyodide: Path | None = None, *, draft: bool = False) -> None:
    """Complete a built site. A draft of one page does without JupyterLite."""
    for old in site.glob("labsupport-*.whl"):
        old.unlink()
    package = wheel.build(site)
    for name in runtime.DATA:
        wheel.repack(name, site)
    if not draft:
        lite.build(site / "lite", notebooks().values(), package)
    use_pyodide(site, pyodide)
