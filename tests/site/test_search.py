import re
from urllib.parse import quote, urlsplit

import pytest

from tools import browser
from tools.pages import find


@pytest.fixture(scope="module")
def tab(chromium, site):
    with browser.visit(chromium, site / "search.html") as (page, faults):
        yield page
        assert faults == []


@pytest.fixture
def search(tab, site):
    """Type a query on the search page, and get the links to the results."""

    def results(query):
        tab.goto((site / "search.html").as_uri())
        tab.locator(".bd-search-container input").fill(query)
        tab.keyboard.press("Enter")
        tab.wait_for_selector("html[data-ready] .search-summary:not(:empty)")
        return tab.locator("ul.search a")

    return results


def follow(page, link):
    """Click a result, and return the element that its address names."""
    anchor = urlsplit(link.get_attribute("href")).fragment
    link.click()
    page.wait_for_url(f"**#{anchor}")
    page.wait_for_selector("html[data-ready]")
    return page.locator(f"[id='{anchor}']")


def marked(page):
    return page.evaluate("""[...CSS.highlights.get("match")].map(
      (range) => range.startContainer.data.slice(range.startOffset, range.endOffset).toLowerCase()
    )""")


def test_a_result_leads_to_the_section_that_matched(tab, search):
    section = follow(tab, search("leakage").and_(tab.locator("[href*='04-cross']")).first)
    assert "leakage" in section.locator("h2").first.inner_text().lower()
    assert 40 < section.bounding_box()["y"] < 100 < tab.evaluate("scrollY")
    assert set(marked(tab)) == {"leakage"}
    tab.keyboard.press("Escape")
    assert marked(tab) == []


def test_marking_the_matches_leaves_formulas_code_and_explorers_untouched(tab, search, site):
    delicate = tab.locator(".math, .cell_input pre, .explorer script")
    markup = "nodes => nodes.map((node) => node.innerHTML)"
    tab.goto((site / "book/04-cross-validation.html").as_uri())
    tab.wait_for_selector("html[data-ready]")
    before = delicate.evaluate_all(markup)
    follow(tab, search("cross validation n").and_(tab.locator("[href*='04-cross']")).first)
    assert {"cross", "validation"} <= set(marked(tab))
    assert delicate.evaluate_all(markup) == before


def test_a_match_in_a_solution_leads_into_the_open_solution(tab, search):
    fold = follow(tab, search("solution to exercise 1.2").first)
    assert fold.locator("summary").first.inner_text().startswith("Solution to Exercise 1.2")
    assert fold.locator("p").first.is_visible() and 40 < fold.bounding_box()["y"] < 800


@pytest.mark.parametrize(
    ("query", "entry"),
    [
        ("weight decay", "Ridge regression"),
        ("l2 penalty", "Ridge regression"),
        ("Tikhonov regularisation", "Ridge regression"),
        ("out of sample error", "Risk"),
        ("test error", "Risk"),
        ("bias-variance tradeoff", "Bias-variance trade-off"),
        ("what is overfitting", "Overfitting and underfitting"),
        ("pacbayes", "PAC-Bayes bound"),
        ("hyper-parameter", "Hyperparameter"),
        ("iid", "Sample"),
        ("over-fitting", "Overfitting and underfitting"),
        ("Vapnik-Chervonenkis", "VC dimension"),
        ("structural risk minimisation", "Structural risk minimization (SRM)"),
    ],
)
def test_another_name_or_spelling_finds_the_glossarys_entry_first(search, query, entry):
    assert search(query).first.inner_text() == entry


@pytest.mark.parametrize(
    ("one", "other"), [("neighbor", "neighbour"), ("jupyter-lite", "JupyterLite")]
)
def test_two_spellings_find_the_same_places(search, one, other):
    assert search(one).all_inner_texts() == search(other).all_inner_texts() != []


def test_a_glossary_result_leads_to_its_entry(tab, search):
    term = follow(tab, search("relative entropy").first)
    assert term.inner_text() == "Kullback–Leibler divergence"
    assert 40 < term.bounding_box()["y"] < 100


def test_every_other_name_in_the_glossary_is_indexed_with_its_entry(tab, search):
    search("risk")
    indexed = tab.evaluate("PAGES.flatMap((page) => page.passages).filter((p) => p.names.length)")
    lines = re.findall(r"\*Also:\* ([^,;.(]+)", find("glossary").text)
    firsts = [line.strip().replace("'", "’") for line in lines]
    assert len(firsts) > 30 and [entry["names"][0] for entry in indexed] == firsts


def test_a_functions_name_finds_its_entry_first_and_a_words_start_is_enough(search):
    assert search("ridge_cv").first.get_attribute("href").endswith("#labsupport.ridge.ridge_cv")
    assert "Rademacher" in search("radem").first.inner_text()


def test_the_explorers_data_is_not_searched(site):
    assert '\\"arrays\\"' not in (site / "passages.js").read_text(encoding="utf-8")


@pytest.mark.parametrize("query", ["zzzqqq", "the", "((", "<img src=x>"])
def test_a_query_that_matches_nothing_is_told_so_in_plain_text(tab, site, query):
    tab.goto(f"{(site / 'search.html').as_uri()}?q={quote(query)}")
    assert tab.locator(".search-summary").inner_text().startswith(f"Nothing matches “{query}”")
    assert tab.locator("ul.search li").count() == 0
