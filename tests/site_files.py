"""Read a built site, and find its dead links."""

from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup


def read_pages(site):
    paths = [*site.glob("*.html"), *site.glob("book/*.html")]
    return {p.resolve(): BeautifulSoup(p.read_text(encoding="utf-8"), "html.parser") for p in paths}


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
