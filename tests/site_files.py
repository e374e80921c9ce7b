"""Read a built site, and find its dead links."""

import re
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

FORMULA = re.compile(r"<mjx-container.*?</mjx-container>", re.DOTALL)


def read_pages(site):
    """Each page without its typeset formulas, which are most of the tags and hold no link."""
    paths = [*site.glob("*.html"), *site.glob("book/*.html")]
    texts = {path.resolve(): FORMULA.sub("", path.read_text(encoding="utf-8")) for path in paths}
    return {path: BeautifulSoup(text, "html.parser") for path, text in texts.items()}


def by_id(soups):
    """Each page's elements by their id. Searching a page for each label takes a minute."""
    return {path: {t["id"]: t for t in soup.find_all(id=True)} for path, soup in soups.items()}


def dead_links(soups, ids):
    broken = []
    for path, soup in soups.items():
        for tag in soup.select("a[href], link[href], img[src], script[src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            lost = link.fragment and unquote(link.fragment) not in ids.get(target, ())
            if not link.scheme and (lost or not target.exists()):
                broken.append((path.name, link.geturl()))
    return broken
