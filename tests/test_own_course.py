"""A course of an instructor's own: another title, fewer chapters, and an address on GitLab."""

import json
import shutil

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from labsupport import _install
from tests.copying import configure, copy_project, python
from tests.courses import choose, settings
from tests.site_files import by_id, dead_links, read_pages
from tools import absent, book, notebooks, pages, repository
from tools.course import in_words
from tools.myst import targets
from tools.plain import Converter, literal

TITLE = """Théorie & <b>Risk</b>: 100% "sure" #1, $5 or $6 *a_b* \\x"""
AUTHOR = "Statistics & <i>ML</i> staff"
# The modules' docstrings are the same in every course, and would take a third of the time.
BUILD = """
import book._ext.api, tools.book, tools.notebooks
book._ext.api.public_modules = lambda: ["labsupport"]
tools.notebooks.main()
raise SystemExit(tools.book.main())
"""


@pytest.mark.parametrize(
    ("typed", "chapters"),
    [
        ("All", range(1, 25)),
        ("1-3, 12,22 – 24  # autumn", [1, 2, 3, 12, 22, 23, 24]),
        ("[7, 1-2]", [1, 2, 7]),
        ("\n  - 2\n  - 5—6", [2, 5, 6]),
        ("010", [10]),
    ],
)
def test_chapters_are_read_as_people_type_them(typed, chapters):
    assert settings(typed).chapters == set(chapters)
    assert settings(typed).whole == (len(chapters) == 24)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"chapters": "20-25"}, "no chapter 25"),
        ({"chapters": "1 to 8"}, "'to' is neither"),
        ({"chapters": ""}, "no chapters"),
        ({"chapters": "{1: 8}"}, "must be all, or numbers"),
        ({"title": "Course #1"}, "title in quotes"),
        ({"title": "Learning: a course"}, "title in quotes"),
        ({"title": ""}, "title must be some text"),
    ],
)
def test_a_setting_that_cannot_be_read_is_named(typed, message):
    with pytest.raises(ValueError, match=message):
        settings(**typed)


def test_chapters_are_listed_in_words():
    assert in_words([3]) == "chapter 3"
    assert in_words([12, 1, 2, 5, 6, 7, 8]) == "chapters 1, 2, 5–8 and 12"


def test_a_title_stays_text_in_markdown():
    shown = BeautifulSoup(MarkdownIt().render(f"*{literal(TITLE)}*"), "html.parser")
    assert shown.em.text == TITLE


@pytest.fixture
def gaps(monkeypatch):
    choose(monkeypatch, "1-2, 5-8, 22")


def test_chapters_and_parts_keep_their_numbers(gaps):
    numbers = {part: [page.number for page in found] for part, (_, found) in pages.parts().items()}
    assert numbers == {1: [1, 2], 2: [5, 6, 7, 8], 6: [22]}
    assert [name for name, offered in pages.assignments().items() if offered] == ["hw2"]
    assert "lab-a-gpu" in pages.left_out() and "lab-b-your-model" not in pages.left_out()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("{doc}`Chapter\n10 <10-srm>`", "Chapter 10 of the full book"),
        ("{doc}`Lab A <lab-a-gpu>`", "Lab A of the full book"),
        ("[SRM](10-srm.md#sec-srm-rule)", "SRM (ch. 10 of the full book)"),
        ("{ref}`a leak <sec-leakage>` (ch. 4)", "a leak (ch. 4 of the full book)"),
        ("{download}`Assignment 3 <../notebooks/hw3.ipynb>`", "Assignment 3 of the full book"),
        ("{prf:ref}`thm-srm`", f"{targets()['thm-srm'].text} of the full book"),
    ],
)
def test_a_reference_to_what_is_left_out_becomes_words(gaps, source, words):
    assert Converter(pages.find("01")).prose(f"See {source}.") == f"See {words}."


def test_other_references_are_left_for_the_build_to_link_or_refuse(gaps):
    text = "{prf:ref}`thm-sauer` {ref}`sec-nowhere` {doc}`10-nowhere` [it](nowhere.md) $[a](b)$"
    assert absent.reword(text) == text


def test_a_course_of_one_chapter_keeps_no_reference_to_another(monkeypatch):
    choose(monkeypatch, "21")
    for page in pages.pages():
        for found in absent.REFERENCE.finditer(absent.reword(page.text)):
            label = (found["content"] or "").rpartition("<")[2].rstrip(">")
            assert label not in pages.left_out()
            assert label not in targets() or targets()[label].page.included


def test_the_build_refuses_the_notebooks_of_another_course(monkeypatch, tmp_path):
    assert notebooks.of_another_course() == []
    monkeypatch.setattr(notebooks, "course", lambda: settings(title="Yet another title"))
    with pytest.raises(SystemExit, match="make notebooks"):
        book.build(out=tmp_path)


def test_chapters_one_to_eight_build_under_another_title(site, tmp_path):
    copy = copy_project(tmp_path)
    shutil.copytree(site.parent / "executed", copy / "_build" / "executed")
    built = copy / "_build" / "html"
    (built / "book").mkdir(parents=True)
    shutil.copy(site / "book" / "10-srm.html", built / "book")  # as an earlier build left it
    configure(copy, TITLE, AUTHOR, "1–8")

    result = python("-c", BUILD, cwd=copy)
    assert result.returncode == 0 and "WARNING" not in result.stdout + result.stderr, result.stderr
    assert "\nexecuted " not in result.stdout
    soups = read_pages(built)
    assert dead_links(soups, by_id(soups)) == []

    chapters = [page.name for page in pages.pages() if page.number and page.number <= 8]
    assert sorted(path.stem for path in built.glob("book/[0-9]*.html")) == chapters
    offered = [*chapters, "hw1", "hw2", "lab-b-your-model", "primer"]
    for folder in (copy / "notebooks", built / "notebooks"):
        assert sorted(path.stem for path in folder.glob("*.ipynb")) == offered
    assert len(list(built.glob("lite/files/*.ipynb"))) == len(offered)
    assert "10-srm.html" not in (built / "passages.js").read_text(encoding="utf-8")

    front = soups[(built / "book" / "index.html").resolve()]
    assert front.select_one("article h1").text.rstrip("#") == TITLE
    assert "adapted from chapters 1–8 of Why Models Generalize" in front.article.text
    assert [len(row.select("a")) for row in front.select("article tbody tr")] == [1, 1]
    for path in built.glob("book/*.html"):
        soup = soups[path.resolve()]
        assert soup.title.text.endswith(TITLE) and soup.select_one(".logo__title").text == TITLE
        assert AUTHOR in soup.select_one(".component-author").text
        assert not soup.find("b", string="Risk") and "\n% " not in soup.article.text
    assert python("-m", "tools.slides", "--part", "3", cwd=copy).returncode == 2
    assert python("-m", "tools.slides", "--only", "07", cwd=copy).returncode == 0
    deck = BeautifulSoup((copy / "_build/slides/07-rademacher.html").read_bytes(), "lxml")
    assert deck.select_one(".course").text == TITLE and AUTHOR in deck.select_one(".cover").text
    assert "Chapter 24 of the full book" in deck.text
    lite = json.loads((built / "lite" / "jupyter-lite.json").read_text(encoding="utf-8"))
    assert lite["jupyter-config-data"]["appName"] == TITLE


@pytest.mark.parametrize(
    "url",
    [
        "https://gitlab.com/Uni/stats/Course/",
        "https://gitlab.com/Uni/stats/Course.git",
        "git@gitlab.com:Uni/stats/Course.git",
        "ssh://git@gitlab.com:22/Uni/stats/Course.git",
    ],
)
def test_gitlab_has_its_own_addresses_and_no_colab(url):
    home = repository.parse(url, "trunk")
    assert home.archive == "https://gitlab.com/Uni/stats/Course/-/archive/trunk/Course-trunk.zip"
    assert home.site == "https://uni.gitlab.io/stats/course"
    assert home.binder("a").startswith("https://mybinder.org/v2/gl/Uni%2Fstats%2FCourse/trunk?")
    assert home.colab("a") is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["https://git.example.edu/a/b"], "PAGES="),
        (["https://gitlab.com/a/b/-/tree/main"], "not of the form"),
        (["https://github.com/a/b/tree/main"], "not of the form"),
        (["https://gitlab.com/a/b", "main", "a.gitlab.io"], "site's address"),
    ],
)
def test_an_address_that_would_give_dead_links_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        repository.parse(*arguments)


def test_an_address_stored_by_an_earlier_release_still_works(tmp_path, monkeypatch):
    monkeypatch.setattr(_install, "SETTING", tmp_path / "repository.json")
    _install.SETTING.write_text('{"url": "https://github.com/A/b", "branch": "main"}', "utf-8")
    assert _install.repository().site == "https://a.github.io/b"
