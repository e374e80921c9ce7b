import importlib
import json
from pathlib import Path

import pytest

from book._ext.api import public_modules
from tools import browser


@pytest.fixture
def page(chromium, site):
    with browser.visit(chromium, site / "book/api.html") as (opened, faults):
        yield opened
        assert faults == []


def test_the_index_lists_every_public_function_and_class_and_each_is_folded(page):
    listed = page.locator(".api-index dd a").evaluate_all("links => links.map((a) => a.hash)")
    public = {
        f"#{module.__name__}.{name}"
        for module in map(importlib.import_module, public_modules())
        for name in module.__all__
        if type(getattr(module, name)).__name__ in ("function", "type", "ABCMeta")
    }
    assert "#labsupport.check" in public and public <= set(listed)
    assert page.locator("details.api-entry:not([open])").count() == len(listed)
    assert page.evaluate("document.documentElement.scrollHeight") < 110 * len(listed)


def test_the_index_opens_an_entry_whose_result_leads_to_its_class(page):
    page.locator(".api-index").get_by_role("link", name="decompose", exact=True).click()
    page.locator(":target").get_by_role("link", name="Decomposition", exact=True).first.click()
    entry = page.locator("[id='labsupport.bias_variance.Decomposition']")
    browser.settle(page)
    assert entry.locator("dt.sig").first.is_visible() and 40 < entry.bounding_box()["y"] < 100


def test_the_address_of_a_method_opens_its_class(page):
    method, address = page.locator("dl.method > dt[id]").first, page.url
    anchor = method.get_attribute("id")
    page.goto("about:blank")
    page.goto(f"{address}#{anchor}")
    page.wait_for_selector("html[data-ready]")
    assert method.is_visible() and 40 < method.bounding_box()["y"] < 100


def test_the_released_functions_of_the_labs_keep_their_addresses(site):
    html = (site / "book/api.html").read_text(encoding="utf-8")
    released = json.loads((Path(__file__).parents[1] / "released-names.json").read_bytes())
    addresses = {
        f"{module}.{name}"
        for module, names in released.items()
        for name in names
        if module.startswith(("labsupport.deep", "labsupport.diagnostics"))
        and module != "labsupport.deep.command"
        and callable(getattr(importlib.import_module(module), name))
    }
    assert "labsupport.deep.certificate.certify" in addresses
    assert [address for address in addresses if f'id="{address}"' not in html] == []
