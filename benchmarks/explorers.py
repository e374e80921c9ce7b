"""A slider move: on the site against one frame, and with a kernel against ``interact``."""

import io
from collections.abc import Iterator

import matplotlib
import numpy as np
from matplotlib import pyplot

from benchmarks.harness import Comparison, cpu_seconds
from labsupport import plots
from labsupport.explorers import View
from labsupport.explorers.tooling import load, widget
from tools import browser
from tools.pages import ROOT, pages

# Sweeps every control to both ends, three times over. Each state keeps its quickest time.
MOVES = """root => {
  const times = [];
  for (const control of root.querySelectorAll("input, select")) {
    const start = control.value, count = control.options?.length ?? Number(control.max) + 1;
    const best = Array(count).fill(Infinity);
    for (let i = 0; i < 3 * count; i++) {
      control.value = i % count;
      const before = performance.now();
      control.dispatchEvent(new Event("input", {bubbles: true}));
      best[i % count] = Math.min(best[i % count], performance.now() - before);
    }
    control.value = start;
    times.push(...best);
  }
  return times;
}"""


def _on_the_site() -> Comparison:
    site, times = ROOT / "_build" / "html", []
    if not site.exists():
        raise SystemExit("the explorer benchmark needs the site: run `make book` first")
    with browser.chromium() as chromium:
        for source in (page for page in pages() if page.number):
            with browser.visit(chromium, site / f"{source.docname}.html") as (page, _):
                times += page.locator(".explorer").evaluate(MOVES)
    note = f"slowest of {len(times)} moves in all explorers; median {np.median(times):.1f} ms"
    return Comparison("A slider move on the site", "one frame", max(times) / 1000, 0.016, 1, note)


def _new_figure(view: View) -> None:
    """What a function under ``interact`` does, and then the inline backend."""
    figure, axes = pyplot.subplots(1, len(view.panels), figsize=(8, 3.6), dpi=100)
    for ax, panel in zip(axes, view.panels, strict=True):
        ax.set(title=panel.title, xlabel=panel.x.label, ylabel=panel.y.label)
        ax.set(yscale="log" if panel.y.log else "linear", ylim=(panel.y.low, panel.y.high))
        for mark in panel.marks:
            style = plots.line if mark.kind == "line" else plots.dots
            x = np.clip(mark.x, panel.x.low, panel.x.high)
            ax.plot(x, mark.y, **style(mark.role), label=mark.label)
        ax.legend(loc="upper right")
    figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")
    pyplot.close(figure)


def _with_a_kernel() -> Comparison:
    import ipywidgets

    matplotlib.use("agg")
    explorer = load("risk")
    degrees, others = (
        explorer.controls[0].values,
        {c.name: c.default for c in explorer.controls[1:]},
    )
    _, controls, _, readout = widget(explorer).children
    theirs, peer_sentence = ipywidgets.SelectionSlider(options=degrees), [""]

    def redraw(change: dict[str, int]) -> None:
        view = explorer.view(degree=change["new"], **others)
        _new_figure(view)
        peer_sentence[0] = view.sentence

    def sweep(slider: ipywidgets.SelectionSlider) -> None:
        for index in reversed(range(len(degrees))):
            slider.index = index

    theirs.observe(redraw, names="value")
    ours, _ = cpu_seconds(lambda: sweep(controls.children[0]), 3)
    peer, _ = cpu_seconds(lambda: sweep(theirs), 2)
    assert peer_sentence[0] in readout.value
    work, name = "A slider move with a kernel", "a new matplotlib figure, as under `interact`"
    return Comparison(work, name, ours / len(degrees), peer / len(degrees), 3, "chapter 1")


def comparisons() -> Iterator[Comparison]:
    yield _with_a_kernel()
    yield _on_the_site()
