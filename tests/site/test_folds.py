"""Proofs, solutions and hidden cells. test_pages.py clicks the title of every one."""

from tools import browser

CHAPTER = "book/01-risk.html"
OPEN = "folds => folds.map((fold) => fold.open)"


def test_a_solution_opens_alone_by_title_arrow_or_keyboard(chromium, site):
    with browser.visit(chromium, site / CHAPTER) as (page, faults):
        folds, solution = page.locator("details.dropdown"), page.locator(".solution").nth(1)
        title, address = solution.locator("summary").first, page.url
        arrow = {"x": title.bounding_box()["width"] - 18, "y": 18}
        for toggle in (
            lambda: title.click(position={"x": 160, "y": 18}),  # on the exercise's name
            lambda: title.click(position=arrow),
            lambda: title.press("Enter"),
            lambda: title.press("Space"),
        ):
            toggle()
            assert solution.locator("p").first.is_visible() and sum(folds.evaluate_all(OPEN)) == 1
            toggle()
            assert not any(folds.evaluate_all(OPEN))
        assert page.url == address and faults == []


def test_folds_and_formulas_need_no_script(chromium, site):
    with chromium.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((site / CHAPTER).as_uri())
        page.locator("details.dropdown > summary").first.click()
        assert page.locator("details.dropdown mjx-math").first.is_visible()


def test_hidden_code_opens_on_a_click(chromium, site):
    with browser.visit(chromium, site / "book/04-cross-validation.html") as (page, _):
        cell = page.locator(".cell.tag_hide-input").first
        assert cell.locator(".cell_input").is_hidden()
        cell.locator("details.hide > summary").click()
        assert cell.locator(".cell_input").is_visible()


def test_a_link_to_a_fold_or_into_one_opens_it(chromium, site):
    with browser.visit(chromium, site / CHAPTER) as (page, _):
        fold = page.locator(".solution").first
        code = page.locator(".solution pre[id]").last
        for target in (fold, code):
            page.goto(f"{(site / CHAPTER).as_uri()}#{target.get_attribute('id')}")
            browser.settle(page)
            assert target.is_visible() and 40 < target.bounding_box()["y"] < 800
        assert fold.locator("p").first.is_visible()


def test_folds_are_open_on_paper_and_as_they_were_afterwards(chromium, site):
    with browser.visit(chromium, site / CHAPTER) as (page, _):
        folds = page.locator(".bd-article details")
        page.locator("details.dropdown > summary").first.click()
        before = folds.evaluate_all(OPEN)
        folds.evaluate_all("""folds => addEventListener("beforeprint", () => {
          window.printedOpen = folds.every((fold) => fold.open);
        })""")
        page.pdf(page_ranges="1")
        assert page.evaluate("window.printedOpen")
        assert folds.evaluate_all(OPEN) == before and not all(before)
