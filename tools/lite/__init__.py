"""Build JupyterLite, with the course's notebooks, from what is installed."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pooch

from tools import runtime, wheel
from tools.lite.notebooks import Copy
from tools.pages import course

KERNEL = "@jupyterlite/pyodide-kernel-extension"
EXTENSIONS = (KERNEL, "@jupyter-widgets/jupyterlab-manager")
# The browser's database of readers' files. Under another name, their work would be out of reach.
STORAGE = "wmg-lite:1"
SETTINGS = {
    "contentsStorageName": STORAGE,
    "exposeAppInBrowser": True,
    # Restoring the last visit's tabs would start a Python for each of them.
    "enableMemoryStorage": True,
    "workspacesStorageDrivers": ["memoryStorageDriver"],
    "settingsOverrides": {
        "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 10},
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    },
}


def _write(path: Path, settings: dict[str, Any]) -> None:
    path.write_text(json.dumps(settings, indent=1), encoding="utf-8")


def build(target: Path, notebooks: Iterable[Copy], package: Path) -> None:
    """Write the application to ``target``, with ``package`` loaded in every kernel."""
    shutil.rmtree(target, ignore_errors=True)
    installed = Path(sys.prefix, "share", "jupyter", "labextensions")
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "files").mkdir()
        for copy in notebooks:
            Path(scratch, "files", copy.file).write_text(copy.text, "utf-8", newline="\n")
        options = {
            "apps": ["lab"],
            "output_dir": str(target),
            "ignore_sys_prefix": True,
            "federated_extensions": [str(installed / name) for name in EXTENSIONS],
            "no_sourcemaps": True,
            "no_unused_shared_packages": True,
        }
        _write(Path(scratch, "jupyter_lite_config.json"), {"LiteBuildConfig": options})
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"JupyterLite did not build:\n{done.stdout}{done.stderr}")

    wheels = target / "wheels" / pooch.file_hash(str(package))[:8]  # no cache has an older one
    wheels.mkdir(parents=True)
    shutil.copy(package, wheels)
    for name in ("comm", "ipywidgets", *runtime.DATA):
        wheel.repack(name, wheels)
    # These addresses are read by the kernel's worker, in extensions/<the kernel>/static/.
    ours = [f"../../../../{path.relative_to(target).as_posix()}" for path in wheels.iterdir()]
    preloaded = {"packages": [*runtime.STACK, *runtime.KERNEL, *sorted(ours)]}
    configure(target, {"appName": course().title, **SETTINGS}, loadPyodideOptions=preloaded)


def configure(target: Path, settings: dict[str, Any], **kernel: Any) -> None:
    """Change the settings of a built application, and of its kernel."""
    path = target / "jupyter-lite.json"
    whole = json.loads(path.read_text(encoding="utf-8"))
    data = whole["jupyter-config-data"]
    data.update(settings)
    data.setdefault("litePluginSettings", {}).setdefault(f"{KERNEL}:kernel", {}).update(kernel)
    _write(path, whole)
