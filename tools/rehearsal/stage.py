"""What every rehearsal needs: a copy of the repository, an environment, a notebook run."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from tools.pages import ROOT

# Runs before the notebook, to note every box of widgets that is made.
WATCH = """
import ipywidgets as _widgets
_boxes, _make_box = [], _widgets.VBox.__init__
def _noted(self, *args, **kwargs):
    _make_box(self, *args, **kwargs)
    _boxes.append(self)
_widgets.VBox.__init__ = _noted
"""

# Runs after it: every control of every explorer must change the picture.
PROBE = """
import json as _json, resource as _resource, sys as _sys
_moved = 0
for _box in _boxes:
    if len(_box.children) == 4 and isinstance(_box.children[2], _widgets.Image):
        for _control in _box.children[1].children:
            _before, _start = bytes(_box.children[2].value), _control.index
            _control.index = 0 if _start else len(_control.options) - 1
            assert bytes(_box.children[2].value) != _before, _box.children[3].value
            _control.index, _moved = _start, _moved + 1
_peak = _resource.getrusage(_resource.RUSAGE_SELF).ru_maxrss
print(_json.dumps([_moved, _peak / (1e9 if _sys.platform == "darwin" else 1e6)]))
"""


def call(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    """Run a command and return what it printed, or stop with its complaint."""
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def clone(folder: Path) -> Path:
    """A clone of what is committed, which is what a stranger gets."""
    call("git", "clone", "--quiet", ROOT, folder / "course")
    return folder / "course"


@dataclass(frozen=True)
class Environment:
    """A virtual environment that owes nothing to the one that builds the book."""

    folder: Path

    @classmethod
    def create(cls, folder: Path, version: str) -> "Environment":
        found = shutil.which(os.environ.get("REHEARSAL_PYTHON", f"python{version}"))
        if found is None:
            raise SystemExit(f"python{version} is not on the PATH; name it in REHEARSAL_PYTHON")
        call(found, "-m", "venv", folder)
        return cls(folder)

    @property
    def python(self) -> Path:
        return self.folder / "bin" / "python"

    def pip(self, *arguments: str | Path) -> str:
        return call(self.python, "-m", "pip", *arguments, cwd=self.folder)

    def run(self, path: Path, *, gigabytes: float, home: Path | None = None) -> None:
        """Execute a notebook in ``home``, or alone in an empty folder, and report on it."""
        notebook = nbformat.read(path, 4)
        explorers = sum("explorers.show(" in cell.source for cell in notebook.cells)
        cell = nbformat.v4.new_code_cell
        notebook.cells = [cell(WATCH), *notebook.cells, cell(PROBE)]
        with tempfile.TemporaryDirectory() as specs, tempfile.TemporaryDirectory() as empty:
            command = [str(self.python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
            spec = {"argv": command, "display_name": "rehearsal", "language": "python"}
            Path(specs, "rehearsal").mkdir()
            Path(specs, "rehearsal", "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
            manager = AsyncKernelManager(
                kernel_name="rehearsal", kernel_spec_manager=KernelSpecManager(kernel_dirs=[specs])
            )
            start = time.perf_counter()
            client = NotebookClient(notebook, km=manager, timeout=900)
            client.execute(cwd=str(home or empty), cleanup_kc=True)
            seconds = time.perf_counter() - start
        printed = [out.text for out in notebook.cells[-1].outputs if out.get("name") == "stdout"]
        moved, peak = json.loads("".join(printed))  # a kernel may send a line in pieces
        print(f"{path.name:34}{seconds:5.0f} s{peak:6.2f} GB  {moved} controls moved", flush=True)
        if peak > gigabytes:
            raise SystemExit(f"{path.name} needs more than {gigabytes} GB")
        if explorers and not moved:
            raise SystemExit(f"the explorer of {path.name} made no widgets")
