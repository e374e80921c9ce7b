"""Runs a page's cells, in Pyodide. ``worker.js`` loads this file and carries its output.

The module is also matplotlib's backend, which makes ``pyplot.show()`` work.
"""

import ast
import builtins
import io
import linecache
import os
import sys
import traceback
import types
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, NoReturn

import numpy as np

os.environ["MPLBACKEND"] = f"module://{__name__}"

from matplotlib import rcParams
from matplotlib._pylab_helpers import Gcf
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from labsupport.explorers import Explorer, _display, _figure, _static

MAX_CHARACTERS = 50_000  # of printed text, in one run of one cell
MAX_FIGURES = 40
MAX_ERROR = 8_000

FigureCanvas = FigureCanvasAgg
# scikit-learn's thread count uses a part of Pyodide that is to be renamed. A reader cannot mend it.
warnings.filterwarnings("ignore", message=r"JsProxy\.as_object_map")


class Output:
    """What one run of one cell shows: ``send(kind, text or PNG)``, up to the limits."""

    def __init__(self, send: Callable[[str, str | bytes], None], explorer: str) -> None:
        self.send, self.own_explorer = send, explorer
        self.characters = self.figures = 0

    def text(self, text: str, kind: str = "text") -> None:
        room = MAX_CHARACTERS - self.characters
        if text and room >= 0:
            self.characters += len(text)
            self.send(kind, text[:room].encode(errors="replace").decode())
            if len(text) > room:
                self.send("note", f"Only the first {MAX_CHARACTERS:,} characters are shown.")

    def picture(self, draw: Callable[[], bytes]) -> None:
        self.figures += 1
        if self.figures <= MAX_FIGURES:
            self.send("image", draw())
        elif self.figures == MAX_FIGURES + 1:
            self.send("note", f"Only the first {MAX_FIGURES} figures are shown.")

    def display(self, *values: Any) -> None:
        for value in values:
            if isinstance(value, Figure):
                self.figure(value)
            else:
                self.text(f"{value!r}\n")
            if hasattr(type(value), "_repr_download_"):  # a report, which the reader may keep
                self.send("file", "\n".join(value._repr_download_()))

    def figure(self, figure: Figure) -> None:
        def draw() -> bytes:
            file = io.BytesIO()
            figure.savefig(file, format="png", bbox_inches="tight")
            return file.getvalue()

        Gcf.destroy_fig(figure)
        if figure.axes or figure.artists or figure.texts or figure.images:
            self.picture(draw)

    def explorer(self, explorer: Explorer | str) -> None:
        """The page already holds every state of the cell's own explorer. Others are stills."""
        if explorer == self.own_explorer:
            self.send("explorer", "")
            return
        explorer = explorer if isinstance(explorer, Explorer) else _display.load(explorer)
        view = explorer._at()
        self.picture(lambda: _figure.png(view))
        self.text(f"{_static.default_state(explorer)} {view.sentence}\n")
        self.send("note", "To move this explorer's controls, open the notebook in JupyterLite.")


class _Stream(io.TextIOBase):
    """Writes to the running cell, so that a logger may hold on to it."""

    encoding = "utf-8"

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def write(self, text: str) -> int:
        _output.text(text, self.kind)
        return len(text)


_output: Output
_streams: Any = (_Stream("text"), _Stream("warning"))
_main = types.ModuleType("__main__")


class Snapshot:
    """The names, the random generators and the plotting style, as a cell left them.

    A cell starts from its predecessor's, so it gives the same result however often it runs, and
    whatever else has run since.
    """

    def __init__(self) -> None:
        self.names = dict(vars(_main))
        found = (v.bit_generator for v in self.names.values() if isinstance(v, np.random.Generator))
        self.generators = [(generator, generator.state) for generator in found]
        self.style = dict(dict.items(rcParams))

    def restore(self) -> None:
        vars(_main).clear()  # the same dictionary, which functions hold as their globals
        vars(_main).update(self.names)
        for generator, state in self.generators:
            generator.state = state
        dict.update(rcParams, self.style)


_left = {"": Snapshot()}  # by the number of the cell


def show(**_: Any) -> None:
    """Send the open figures, and close them."""
    for manager in sorted(Gcf.get_all_fig_managers(), key=lambda manager: manager.num):
        _output.figure(manager.canvas.figure)


def _no_input(*_: Any) -> NoReturn:
    raise RuntimeError("input() cannot ask for text in this page. Put the value in the code.")


def _execute(source: str, file: str) -> None:
    """Run the code, and show its last expression unless a semicolon follows it."""
    tree = ast.parse(source, file)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, file, "exec"), vars(_main))
    if isinstance(last, ast.Expr):
        value = eval(compile(ast.Expression(last.value), file, "eval"), vars(_main))
        rest = source.split("\n")[(last.end_lineno or 0) - 1].encode()[last.end_col_offset :]
        if value is not None and not rest.lstrip().startswith(b";"):
            _output.display(value)


def _chain(error: Any) -> Iterator[Any]:
    """An exception, or its description, and those that led to it."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _explain(error: BaseException) -> str:
    """The traceback through the reader's own lines, and no library's."""
    report = traceback.TracebackException.from_exception(error)
    for link in _chain(report):
        link.stack[:] = [frame for frame in link.stack if frame.filename.startswith("<cell ")]
    text = "".join(report.format()).replace('File "<cell ', "Cell ").replace('>", line', ", line")
    if isinstance(error, SyntaxError) and (error.text or "").lstrip()[:1] in ("%", "!"):
        text += "Lines that start with % or ! work in a notebook, such as JupyterLite's.\n"
    if len(text) > MAX_ERROR:
        text = text[:MAX_ERROR] + "…"
    return text.encode(errors="replace").decode()


def run(
    cell: str, after: str, source: str, explorer: str, send: Callable[[str, str | bytes], None]
) -> dict[str, Any]:
    """Run cell number ``cell`` from where cell ``after`` left off, and say how it ended."""
    global _output
    _output = Output(send, explorer)
    sys.modules["__main__"] = _main
    vars(builtins).update(input=_no_input, display=_output.display)
    _display.presenter = _output.explorer

    _left[after].restore()
    file = f"<cell {cell}>"
    linecache.cache[file] = (len(source), None, (source + "\n").splitlines(True), file)
    try:
        with redirect_stdout(_streams[0]), redirect_stderr(_streams[1]):
            try:
                _execute(source, file)
            finally:
                show()
        _left[cell] = Snapshot()
    except MemoryError as error:
        vars(_main).clear()  # make room to say so
        _left.clear()
        traceback.clear_frames(error.__traceback__)
        return {"error": _explain(error), "exhausted": True}
    except BaseException as error:
        Gcf.destroy_all()
        missing = [link.name for link in _chain(error) if isinstance(link, ModuleNotFoundError)]
        return {"error": _explain(error), "missing": next(filter(None, missing), "")}
    return {}
