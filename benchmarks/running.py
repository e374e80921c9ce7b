"""Run in the page, beside a bare Pyodide worker that does the same work. Times are wall-clock."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Request

from benchmarks.harness import Comparison
from tools import browser, runtime
from tools.pages import ROOT, find, pages
from tools.reader import Cell, reader
from tools.runtime import needs
from tools.serving import serve
from tools.site import use_pyodide

REPEATS = 3
ALLOWANCE = 0.05  # seconds that a later run may take beyond its share

# From the click until the cell has ended and its figures are decoded.
CLICK = """async (cell) => {
  const start = performance.now(), stop = cell.querySelector(".cell-stop");
  cell.querySelector(".cell-run").click();
  await new Promise((done) => new MutationObserver(done).observe(stop, { attributes: true }));
  await Promise.all([...cell.querySelectorAll(".cell_output img")].map((image) => image.decode()));
  return (performance.now() - start) / 1000;
}"""

BARE = """import { loadPyodide } from "./pyodide/pyodide.mjs";
let pyodide;
onmessage = async ({ data }) => {
  pyodide ??= await loadPyodide({ packages: data.packages });
  if (data.wheel) await pyodide.loadPackage(data.wheel);
  const start = performance.now();
  pyodide.runPython(data.source);
  postMessage((performance.now() - start) / 1000);
};"""

# The time inside the worker, and the time as its page sees it.
ASK = """(request) => new Promise((done) => {
  const start = performance.now();
  window.bare ??= new Worker("bare.js", { type: "module" });
  bare.onmessage = ({ data }) => done([data, (performance.now() - start) / 1000]);
  bare.postMessage(request);
})"""

IMPORTS = "import matplotlib; matplotlib.use('agg'); import numpy, scipy.special, matplotlib.pyplot"
DRAW = """
for _number in matplotlib.pyplot.get_fignums():
    matplotlib.pyplot.figure(_number).savefig(__import__("io").BytesIO(), bbox_inches="tight")
matplotlib.pyplot.close("all")"""
LATER = {"a figure": 1, "a million new points": 2, "a few imports": 0}  # chapter 1's cells


def _click(cell: Cell) -> float:
    seconds = cell.root.evaluate(CLICK)
    assert cell.wait() == "Done."
    return float(seconds)


def _ours(chromium: Browser, address: str) -> list[float]:
    with reader(chromium, address) as visitor:
        cells = visitor.open("01-risk")
        first = _click(cells[1])
        return [first, *(min(_click(cells[i]) for _ in range(5)) for i in LATER.values())]


def _bare(chromium: Browser, address: str, wheel: str) -> list[float]:
    page = find("01")
    sources = [cell.body + DRAW for cell in needs.code_cells(page)]
    with reader(chromium, address) as visitor:
        visitor.page.goto(f"{address}/bare.html")

        def ask(source: str, **more: object) -> list[float]:
            return list(visitor.page.evaluate(ASK, {"source": source, **more}))

        _, imports = ask(IMPORTS, packages=needs.packages(page))
        _, figure = ask("\n".join(sources[:2]), wheel=f"{address}/{wheel}")
        later = (min(ask(sources[i])[0] for _ in range(5)) for i in LATER.values())
        return [imports, imports + figure, *later]


def _megabytes(chromium: Browser, address: str, site: Path, name: str) -> float:
    """What the first click on a page fetches, before any compression in transit."""
    with reader(chromium, address) as visitor:
        cell, files = visitor.open(name)[0], set()

        def note(request: Request) -> None:
            if request.url.startswith(address):
                files.add(site / request.url.removeprefix(f"{address}/").partition("?")[0])

        visitor.page.context.on("request", note)
        cell.button("Run").click()
        cell.status.get_by_text("Starting Python").wait_for()
        return sum(path.stat().st_size for path in files) / 1e6


def comparisons() -> Iterator[Comparison]:
    built, pyodide = ROOT / "_build" / "html", runtime.local_copy()
    if not (built.exists() and pyodide):
        raise SystemExit("the benchmark of running needs `make book` and `make pyodide` first")
    with tempfile.TemporaryDirectory() as scratch, browser.chromium() as chromium:
        site = shutil.copytree(built, Path(scratch, "site"))
        use_pyodide(site, pyodide)
        (site / "bare.js").write_text(BARE, encoding="utf-8")
        (site / "bare.html").write_text("<title>Bare</title>", encoding="utf-8")
        wheel = next(site.glob("labsupport-*.whl")).name
        with serve(site) as address:
            rounds = [
                (_ours(chromium, address), _bare(chromium, address, wheel)) for _ in range(REPEATS)
            ]
            fetched: dict[str, list[str]] = {}
            for page in (page for page in pages() if page.has_notebook):
                size = f"{_megabytes(chromium, address, site, page.name):.1f} MB"
                fetched.setdefault(size, []).append(str(page.number or page.name))
    (first, *ours), (imports, drawn, *own) = (
        [min(times) for times in zip(*side, strict=True)] for side in zip(*rounds, strict=True)
    )
    work = "First Run of chapter 1's first figure"
    sizes = "; ".join(f"{size} for {', '.join(names)}" for size, names in sorted(fetched.items()))
    peer = "a bare worker that imports the same packages"
    yield Comparison(work, peer, first, imports, round(1 / 1.3, 3), f"a first Run fetches {sizes}")
    yield Comparison(work, "the same worker, once it has drawn the figure too", first, drawn)
    for name, ours_seconds, own_seconds in zip(LATER, ours, own, strict=True):
        target = round(own_seconds / (1.2 * own_seconds + ALLOWANCE), 3)
        peer, note = "the cell's own time in a bare worker", "allows 1.2× the peer, plus 50 ms"
        yield Comparison(f"A later Run: {name}", peer, ours_seconds, own_seconds, target, note)
