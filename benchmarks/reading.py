"""Opening a chapter on a slow processor, against the same page typeset in the browser."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bs4 import BeautifulSoup
from playwright.sync_api import Browser

from benchmarks.harness import Comparison
from tools import browser
from tools.pages import ROOT, find
from tools.typesetting import MATHJAX

CHAPTERS = ("01", "04", "08", "13")  # the first, a large explorer, and the most formulas
SLOWDOWN = 4
REPEATS = 3
ONLY_FORMULAS = 'window.MathJax = {options: {processHtmlClass: "math"}}'

# The first screen is typeset once a frame has been drawn with the article reaching past the
# window, with every formula up to there set (or the first one, if it lies lower), fonts included.
WATCH = """
window.shift = 0;
new PerformanceObserver((list) => {
  for (const entry of list.getEntries()) window.shift += entry.value;
}).observe({ type: "layout-shift" });

function isTypeset() {
  const article = document.querySelector(".bd-article");
  if (!article || article.getBoundingClientRect().bottom < innerHeight) return false;
  let count = 0;
  for (const formula of article.querySelectorAll(".math")) {
    if (count && formula.getBoundingClientRect().top > innerHeight) break;
    if (!formula.querySelector("mjx-container")) return false;
    count++;
  }
  const fonts = [...document.fonts].filter((font) => font.family.includes("MJX"));
  return count > 0 && fonts.every((font) => font.status !== "loading");
}

requestAnimationFrame(function look() {
  if (isTypeset()) setTimeout(() => (window.typesetAt = performance.now()));
  else requestAnimationFrame(look);
});
"""


class Opening(NamedTuple):
    seconds: float
    shift: float  # the sum of all layout shifts; under 0.1 is commonly called good


def open_slowly(chromium: Browser, path: Path, width: int = 1280) -> Opening:
    """Open a page in a fresh profile, so that nothing is cached."""
    with chromium.new_context(viewport={"width": width, "height": 800}) as context:
        context.set_default_timeout(90_000)
        page = context.new_page()
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        page.add_init_script(WATCH)
        page.goto(path.as_uri())
        page.wait_for_function("window.typesetAt && document.documentElement.dataset.ready")
        browser.settle(page)
        return Opening(*page.evaluate("[window.typesetAt / 1000, window.shift]"))


def _left_to_mathjax(path: Path) -> str:
    """The page with its formulas as TeX, and MathJax loaded as Sphinx would load it."""
    soup = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    for formula in soup.select(".math"):
        tex, container = formula["data-tex"], formula.select("mjx-container")[0]
        container.replace_with(rf"\[{tex}\]" if formula.name == "div" else rf"\({tex}\)")
    head, script = soup.select("head")[0], (MATHJAX / "tex-chtml.js").as_uri()
    head.select("#formulas")[0].replace_with(soup.new_tag("script", src=script, defer=""))
    head.insert(0, soup.new_tag("script", string=ONLY_FORMULAS))
    head.insert(0, soup.new_tag("base", href=path.as_uri()))
    return str(soup)


def comparisons() -> Iterator[Comparison]:
    site = ROOT / "_build" / "html"
    if not site.exists():
        raise SystemExit("the reading benchmark needs the site: run `make book` first")
    with browser.chromium() as chromium, tempfile.TemporaryDirectory() as folder:
        for chapter in map(find, CHAPTERS):
            path, copy = site / f"{chapter.docname}.html", Path(folder) / "peer.html"
            copy.write_text(_left_to_mathjax(path), encoding="utf-8")
            ours = [open_slowly(chromium, path) for _ in range(REPEATS)]
            peer = [open_slowly(chromium, copy) for _ in range(REPEATS)]
            phone = open_slowly(chromium, path, width=360)
            shifts = [max(opening.shift for opening in side) for side in (ours, [phone], peer)]
            yield Comparison(
                f"Chapter {chapter.number}'s first screen typeset, CPU slowed {SLOWDOWN}-fold",
                "MathJax in the browser",
                min(ours).seconds,
                min(peer).seconds,
                2,
                "layout shift {:.3f} ({:.3f} on a phone); the peer's {:.3f}".format(*shifts),
            )
