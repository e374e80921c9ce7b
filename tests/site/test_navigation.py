import pytest

from tools import browser


def test_search_finds_a_chapter(chromium, site):
    with browser.visit(chromium, site / "book" / "01-risk.html") as (page, faults):
        page.keyboard.press("Control+k")
        page.keyboard.type("lasso")
        page.keyboard.press("Enter")
        page.locator("ul.search a[href*='03-regularization']").first.click()
        page.wait_for_url("**/03-regularization.html*")
        page.wait_for_selector("html[data-ready]")
        assert faults == []


def test_the_menu_opens_on_a_phone_and_leads_to_a_chapter(chromium, site):
    with browser.visit(chromium, site / "book" / "index.html", width=360) as (page, faults):
        link = page.locator(".bd-sidebar-primary a[href='01-risk.html']")
        assert not link.is_visible() or link.bounding_box()["x"] < 0
        page.locator(".bd-header-article .primary-toggle").click()
        link.click()
        page.wait_for_url("**/01-risk.html")
        assert faults == []


def test_the_site_follows_the_readers_theme(chromium, site):
    with browser.visit(chromium, site / "book" / "index.html", theme="dark") as (page, _):
        assert page.evaluate("document.documentElement.dataset.theme") == "dark"


def test_an_explorer_is_a_still_picture_in_print(chromium, site):
    with browser.visit(chromium, site / "book" / "01-risk.html") as (page, _):
        assert page.locator(".explorer img").is_hidden()
        page.emulate_media(media="print")
        assert page.locator(".explorer img").is_visible()
        assert page.locator(".explorer input").first.is_hidden()


def test_an_explorer_is_a_still_picture_without_scripts(chromium, site):
    context = chromium.new_context(java_script_enabled=False)
    page = context.new_page()
    page.goto((site / "book" / "01-risk.html").as_uri())
    assert page.locator(".explorer img").is_visible()
    assert page.locator(".explorer input").first.is_hidden()


@pytest.mark.parametrize("drawer", ["primary", "secondary"])
def test_a_drawer_leaves_the_page_where_it_is(chromium, site, drawer):
    with browser.visit(chromium, site / "book/01-risk.html", width=360, height=740) as (page, _):
        sidebar = page.locator(f".bd-sidebar-{drawer}")
        page.mouse.wheel(0, 3000)
        page.wait_for_function("scrollY === 3000")
        # By the mouse, since a locator's click may scroll by itself.
        button = page.locator(f".bd-header-article .{drawer}-toggle").bounding_box()
        beside = 355 if drawer == "primary" else 5
        for close in (lambda: page.mouse.click(beside, 400), lambda: page.keyboard.press("Escape")):
            page.mouse.click(button["x"] + 15, button["y"] + 15)
            sidebar.wait_for()
            page.wait_for_timeout(300)  # the theme moves the focus in after a delay
            sidebar.locator("a:visible").first.focus()
            close()
            sidebar.wait_for(state="hidden")
            assert page.evaluate("scrollY") == 3000


def test_tab_passes_over_formulas_which_a_screen_reader_still_gets(chromium, site):
    with browser.visit(chromium, site / "book/primer.html") as (page, _):
        page.locator(".bd-article a:not(.headerlink)").first.focus()
        stops = []
        while page.locator(".bd-article :focus").count():
            stops.append(page.evaluate("document.activeElement.localName"))
            page.keyboard.press("Tab")
        assert "a" in stops and not [name for name in stops if name.startswith(("mjx", "math"))]
        tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
        spoken = [node for node in tree if node["role"]["value"] in ("math", "MathMLMath")]
        assert len(spoken) == page.locator(".math:visible").count() > 0


def test_output_that_comes_later_wraps_or_shows_which_way_it_scrolls(chromium, site):
    with browser.visit(chromium, site / "book/01-risk.html", width=360) as (page, _):
        output = page.locator(".cell_output:has(pre)").first
        output.evaluate("""output => {
          output.innerHTML = "<pre></pre>";
          output.firstChild.append("A long sentence. ".repeat(20));
        }""")
        printed = output.locator("pre")
        browser.settle(page)
        assert printed.evaluate("pre => pre.scrollWidth === pre.clientWidth")
        assert printed.get_attribute("data-more") is None
        printed.evaluate("pre => pre.firstChild.appendData('\\n' + 'a column   '.repeat(9))")
        browser.settle(page)
        assert printed.get_attribute("data-more") == "right"
        assert page.evaluate(browser.UNMARKED_SCROLLERS) == []
        printed.press("ArrowRight")
        output.locator("[data-more='left right']").wait_for()


def test_an_explorer_has_its_final_height_before_the_text_below_it_arrives(chromium, site):
    with chromium.new_context() as context:
        page = context.new_page()
        page.add_init_script("""new MutationObserver((_, observer) => {
          const cell = document.querySelector(".cell:has(.explorer):not(:last-child)");
          if (!cell) return;
          window.early = [document.readyState, cell.querySelector(".explorer").offsetHeight];
          observer.disconnect();
        }).observe(document, { subtree: true, childList: true })""")
        page.goto((site / "book/01-risk.html").as_uri())
        page.wait_for_selector("html[data-ready]")
        height = page.locator(".explorer").first.evaluate("root => root.offsetHeight")
        assert page.evaluate("window.early") == ["loading", height]
