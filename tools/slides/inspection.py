"""Go through a deck in a browser. ``python -m tools.slides.inspection FILE`` photographs it."""

import io
import sys
from itertools import count
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from tools import browser

SMALLEST = 22  # pixels of 720, for the back of the room
ACROSS, DOWN = 3, 5  # slides on a contact sheet

# What is wrong with each slide, when all of its steps are shown.
FAULTS = """async (smallest) => {
  const found = [];
  for (const [number, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(number, 0, 99);
    if (slide.querySelector(".live")) {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    }
    const name = `slide ${number + 1} (${slide.querySelector("h1, h2").textContent})`;
    const sheet = slide.querySelector(".sheet"), room = sheet.getBoundingClientRect();
    const beyond = ({ height, top, bottom, left, right }) => height
      && (top < room.top || bottom > room.bottom - 12 || left < room.left || right > room.right);
    const parts = sheet.querySelectorAll("h1, h2, p, li, pre, table, img, svg, output, mjx-math");
    const boxes = [...sheet.querySelectorAll(".text > *")];
    const heading = sheet.querySelector("h2")?.getBoundingClientRect();
    const covers = (box) => {
      const { top } = box.getBoundingClientRect();
      if (!box.matches(".question")) return top < heading.bottom;
      Reveal.slide(number, 0, Number(box.dataset.fragmentIndex));
      return top < sheet.querySelector("output").getBoundingClientRect().bottom;
    };
    if ([...parts].some((part) => beyond(part.getBoundingClientRect()))
        || boxes.some((box) => box.scrollWidth > box.clientWidth + 2 || covers(box))) {
      found.push(`${name} overflows`);
    }
    const size = parseFloat(getComputedStyle(sheet.querySelector(".content") ?? sheet).fontSize);
    if (size < smallest) found.push(`${name} needs text of ${size} px: split it`);
  }
  return found;
}"""


def faults(page: Page) -> list[str]:
    return list(page.evaluate(FAULTS, SMALLEST))


def _photograph(page: Page, stem: Path) -> None:
    total, size = page.evaluate("Reveal.getTotalSlides()"), (640, 360)
    for first in range(0, total, ACROSS * DOWN):
        sheet = Image.new("RGB", (ACROSS * (size[0] + 6), DOWN * (size[1] + 6)), "grey")
        for place, number in zip(count(), range(first, min(first + ACROSS * DOWN, total))):
            page.evaluate("number => Reveal.slide(number, 0, 99)", number)
            browser.settle(page)
            corner = (place % ACROSS * (size[0] + 6) + 3, place // ACROSS * (size[1] + 6) + 3)
            sheet.paste(Image.open(io.BytesIO(page.screenshot())).resize(size), corner)
        sheet.save(path := f"{stem}-{first + 1:03}.png")
        print(path)


def main() -> int:
    deck = Path(sys.argv[1]).resolve()
    with browser.chromium() as started, browser.visit(started, deck, height=720) as (page, errors):
        found = faults(page)
        _photograph(page, deck.with_suffix(""))
    print("\n".join(found + errors) or "Every slide fits.")
    return int(bool(found + errors))


if __name__ == "__main__":
    sys.exit(main())
