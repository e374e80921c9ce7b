"""Courses other than the one that ``_config.yml`` sets."""

from tools import absent, pages
from tools.course import read


def settings(chapters="all", title="A title"):
    count = sum(page.number is not None for page in pages.whole_book())
    return read(f"title: {title}\nauthor: Staff\nchapters: {chapters}\n", count)


def choose(monkeypatch, chapters):
    course = settings(chapters)
    for module in (pages, absent):
        monkeypatch.setattr(module, "course", lambda: course)
