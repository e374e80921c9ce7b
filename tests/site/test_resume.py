"""Back and reload return a reader to the page as they left it."""

import pytest

from tools import browser

CHAPTER = "book/01-risk.html"
STATE = """() => ({
  folds: [...document.querySelectorAll(".bd-article details")].map((fold) => fold.open),
  answers: [...document.querySelectorAll(".quiz input")].map((answer) => answer.checked),
  controls: [...document.querySelectorAll(".explorer :is(input, select)")].map((c) => c.value),
  sentence: document.querySelector(".explorer output").textContent,
})"""


def use(page):
    """Do some of everything, and return what the page was like before."""
    fresh = page.evaluate(STATE)
    page.locator(".explorer input").first.press("End")
    page.locator("details.dropdown > summary").first.click()
    page.locator(".quiz label").nth(1).click()
    page.locator(".solution > summary").first.click()
    page.locator(".solution > summary").nth(1).click()
    assert all(value != fresh[key] for key, value in page.evaluate(STATE).items())
    return fresh


def leave(page):
    page.locator(".bd-sidebar-primary a[href='notation.html']").click()
    page.wait_for_url("**/notation.html")


def ready(page):
    page.wait_for_selector("html[data-ready]")
    browser.settle(page)


@pytest.mark.parametrize("way", ["back", "reload", "back, after a link within the page"])
def test_folds_answers_sliders_and_the_place_come_back(chromium, site, way):
    with browser.visit(chromium, site / CHAPTER) as (page, faults):
        if "within" in way:
            page.locator(".bd-toc-nav a").nth(1).click()
        use(page)
        left, place = page.evaluate(STATE), page.evaluate("scrollY")
        if way == "reload":
            page.reload()
        else:
            leave(page)
            page.go_back()
        ready(page)
        assert page.evaluate(STATE) == left
        assert page.evaluate("scrollY") == pytest.approx(place, abs=2)
        assert faults == []


def test_a_new_visit_starts_afresh_and_does_not_spoil_the_earlier_one(chromium, site):
    with browser.visit(chromium, site / CHAPTER) as (page, _):
        fresh, left = use(page), page.evaluate(STATE)
        leave(page)
        page.locator(".bd-sidebar-primary a[href='01-risk.html']").click()
        page.wait_for_url("**/01-risk.html")
        ready(page)
        assert page.evaluate(STATE) == fresh
        page.go_back()
        page.go_back()
        ready(page)
        assert page.evaluate(STATE) == left


@pytest.mark.parametrize(
    "spoil",
    [
        "JSON.stringify({...JSON.parse(record), version: 0})",
        "JSON.stringify({...JSON.parse(record), shape: 'that of another build'})",
        "record.slice(0, 20)",
    ],
)
def test_a_record_of_another_version_or_build_or_a_damaged_one_is_ignored(chromium, site, spoil):
    with browser.visit(chromium, site / CHAPTER) as (page, faults):
        fresh = use(page)
        # Spoilt as it is saved: a script that reads it as a page starts may find no storage.
        page.evaluate(f"""() => {{
          const store = Storage.prototype.setItem;
          Storage.prototype.setItem = function (key, record) {{
            store.call(this, key, key === history.state.visit ? {spoil} : record);
          }};
        }}""")
        page.reload()
        ready(page)
        assert page.evaluate(STATE) == fresh and faults == []


def test_the_page_works_with_storage_blocked(chromium, site):
    with chromium.new_context(color_scheme="dark") as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.add_init_script("""for (const name of ["localStorage", "sessionStorage"]) {
          Object.defineProperty(window, name, { get() { throw new Error("blocked"); } });
        }""")
        page.goto((site / CHAPTER).as_uri())
        ready(page)
        fresh = use(page)
        page.reload()
        ready(page)
        assert page.evaluate(STATE) == fresh
        assert page.evaluate("document.documentElement.dataset.theme") == "dark"
        assert [stack for stack in errors if "resume.js" in stack] == []
