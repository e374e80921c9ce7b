"""Every cell that needs no PyTorch runs in the page, and shows what the built page shows.

`make test` takes one page. `make test-cells` takes them all, and runs each twice.
"""

import os

import pytest

from tools import browser
from tools.pages import pages
from tools.runtime import needs

EVERY_PAGE = bool(os.environ.get("EVERY_PAGE"))
SAMPLE = "14"  # it fetches scikit-learn, and has cells that need PyTorch
PAGES = [p for p in pages() if p.has_notebook and (EVERY_PAGE or p.name.startswith(SAMPLE))]

# The printed words and the figures' descriptions. A table is HTML in the book, and text in a run.
SHOWN = """box => ({
  words: [...box.children].filter((child) => !child.querySelector(".explorer"))
    .flatMap((child) => child.innerText.split(/\\s+/)).filter(Boolean),
  figures: [...box.querySelectorAll(":scope > img")].map((image) => image.alt),
  explorers: box.querySelectorAll(".explorer.live svg").length,
})"""


@pytest.mark.parametrize("source", PAGES, ids=lambda page: page.name)
def test_each_cell_prints_what_the_built_page_shows(reader, source):
    cells, written = reader.open(source.name), needs.code_cells(source)
    browser.unfold(reader.page)
    runnable = [
        (number, cell, cell.output.evaluate(SHOWN))
        for number, (cell, block) in enumerate(zip(cells, written, strict=True), 1)
        if "torch" not in needs.declared([block])
    ]
    assert runnable
    found = []
    for number, cell, built in runnable:
        for _ in range(2 if EVERY_PAGE else 1):
            cell.run()
            shown = cell.output.evaluate(SHOWN)
            if cell.status.inner_text() != "Done." or shown != built:
                found.append(f"cell {number}: {cell.status.inner_text()}\n{built}\n{shown}")
        assert cell.output.locator(":scope > .output, :scope > img:not([src^=blob])").count() == (
            1 if built["explorers"] else 0
        )
    assert not found, "\n\n".join(found)
    assert len(reader.workers) == 1, "a cell imports a package that the page did not foresee"
    fetched = any("scikit_learn" in url for url in reader.requests)
    assert fetched == ("scikit-learn" in needs.packages(source))
