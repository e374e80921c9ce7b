"""Go through a deck in a browser. ``python -m tools.slides.inspection FILE`` photographs it."""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from tools import browser, contact_sheets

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
    pictures = []
    for number in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate("number => Reveal.slide(number, 0, 99)", number)
        browser.settle(page)
        pictures.append(Image.open(io.BytesIO(page.screenshot())).resize((640, 360)))
    contact_sheets.save(pictures, ACROSS, DOWN, stem)


def main() -> int:
    deck = Path(sys.argv[1]).resolve()
    with browser.chromium() as started, browser.visit(started, deck, height=720) as (page, errors):
        found = faults(page)
        _photograph(page, deck.with_suffix(""))
    print("\n".join(found + errors) or "Every slide fits.")
    return int(bool(found + errors))


if __name__ == "__main__":
    sys.exit(main())
