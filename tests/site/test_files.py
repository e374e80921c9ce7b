"""What can be checked in the built site without a browser."""

import gzip

import pytest

from labsupport._install import repository
from tests.site_files import by_id, dead_links, read_pages
from tools.myst import targets
from tools.pages import ROOT, course, left_out, pages

LABELS = {label: target for label, target in targets().items() if target.page.included}


@pytest.fixture(scope="module")
def soups(site):
    return read_pages(site)


@pytest.fixture(scope="module")
def ids(soups):
    return by_id(soups)


def test_no_internal_link_is_broken(soups, ids):
    assert dead_links(soups, ids) == []


def test_every_figure_has_descriptive_alt_text(soups):
    alts = [image.get("alt", "") for soup in soups.values() for image in soup.select("article img")]
    assert len(alts) > 4 * len(course().chapters)
    assert [alt for alt in alts if len(alt.split()) < 6] == []
    assert len(set(alts)) >= len(alts) - 1  # the front page borrows a chapter's explorer


def test_no_explorer_stores_more_than_600_kb(soups):
    scripts = [script for soup in soups.values() for script in soup.select(".explorer script")]
    assert len(scripts) > sum(page.number is not None for page in pages())
    assert max(len(gzip.compress(script.string.encode(), 6)) for script in scripts) <= 600_000


def test_the_site_holds_no_widgets_and_no_sources(site, soups):
    assert not list(site.glob("_sources/**/*.*"))
    assert not [path for path, soup in soups.items() if soup.select("script[type*='widget']")]


def test_buttons_lead_to_every_notebook(site, soups):
    found = set()
    for row in (
        row for soup in soups.values() for row in soup.select(".launch:has([data-storage])")
    ):
        lite, download, *services, _ = (link["href"] for link in row.select("a"))
        served = site / "book" / download
        assert served.read_bytes() == (ROOT / "notebooks" / served.name).read_bytes()
        assert len(services) == (1 + home.on_github if (home := repository()) else 0)
        assert all(link.endswith(f"/notebooks/{served.name}") for link in services)
        file = lite.partition("?path=")[2]
        assert file.startswith(served.stem) and (site / "lite" / "files" / file).exists()
        found.add(served.name)
    assert found == {p.name for p in ROOT.glob("notebooks/*.ipynb") if p.stem not in left_out()}


def test_every_code_cell_has_its_buttons(site, soups):
    for page in filter(lambda page: page.has_notebook, pages()):
        cells = soups[site.resolve() / f"{page.docname}.html"].select("div.cell")
        assert len(cells) == page.text.count("{code-cell}")
        for cell in cells:
            shown = [button.text for button in cell.select(".cell-tools button:not([hidden])")]
            assert shown == ["Edit", "Run", "Reset"]


def test_the_anchors_that_notebooks_link_to_exist(site, ids):
    for label, target in LABELS.items():
        found = ids[site.resolve() / f"{target.page.docname}.html"]
        assert label in found or f"equation-{label}" in found, label


def test_notebooks_number_everything_as_the_site_does(site, ids):
    compared = 0
    for label, target in LABELS.items():
        found = ids[site.resolve() / f"{target.page.docname}.html"]
        holder = found.get(f"equation-{label}") or found[label]
        if number := holder.select_one(":scope > .eqno"):
            assert number.text.rstrip("#") == f"({target.text})"
        elif number := holder.select_one(":scope > .admonition-title > .caption-number"):
            assert number.text.strip() == target.text
        compared += number is not None
    assert compared > 5 * len(course().chapters)
