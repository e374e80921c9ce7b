"""Photograph one page in light, dark and at phone width, and its explorer at the extremes.

``python -m tools.screenshots 07`` uses the page's draft; add ``--site`` for the full build.
"""

import argparse
import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from tools import browser, contact_sheets
from tools.book import draft_folder
from tools.pages import ROOT, find

HEIGHT = 1900
STILL = """* { transition: none !important }
.bd-header-article, #pst-back-to-top, #pst-skip-link { display: none !important }"""


def _shot(page: Page, selector: str) -> Image.Image:
    return Image.open(io.BytesIO(page.locator(selector).first.screenshot()))


def _article(page: Page, columns: int, stem: Path) -> None:
    whole = _shot(page, ".bd-article")
    tops = range(0, whole.height, HEIGHT)
    strips = [whole.crop((0, top, whole.width, min(top + HEIGHT, whole.height))) for top in tops]
    contact_sheets.save(strips, columns, 1, stem)


def _extremes(page: Page, stem: Path) -> None:
    pictures = []
    for control in page.locator(".explorer").first.locator("input, select").all():
        start, options = int(control.input_value()), control.locator("option").count()
        for position in range(options) if options else (0, int(control.get_attribute("max") or 0)):
            browser.move(control, position)
            pictures.append(_shot(page, ".explorer"))
        browser.move(control, start)
    if pictures:
        contact_sheets.save(pictures, 2, 3, stem)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page")
    parser.add_argument("--site", action="store_true")
    parser.add_argument("--views", default="light,explorer,dark,phone")
    options = parser.parse_args()
    wanted, views = find(options.page), options.views.split(",")
    site = (ROOT / "_build" if options.site else draft_folder(wanted)) / "html"
    out = ROOT / "_build" / "screenshots" / wanted.name
    out.mkdir(parents=True, exist_ok=True)
    with (
        browser.chromium() as chromium,
        browser.visit(chromium, site / f"{wanted.docname}.html") as (page, faults),
    ):
        page.add_style_tag(content=STILL)
        browser.unfold(page)
        for view in views:
            theme = "dark" if view == "dark" else "light"
            page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
            page.set_viewport_size({"width": 360 if view == "phone" else 1280, "height": 900})
            browser.settle(page)
            if view == "explorer":
                _extremes(page, out / view)
            else:
                faults += [f"too wide ({view}): {x}" for x in page.evaluate(browser.OVERFLOWS)]
                _article(page, 5 if view == "phone" else 2, out / view)
    print("\n".join(faults) or "no script errors or overflow")


if __name__ == "__main__":
    main()
