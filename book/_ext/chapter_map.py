"""The ``chapter-map`` directive: the chapters in a column, with arcs to those that each needs."""

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from tools import prerequisites
from tools.pages import pages

LIT = (
    "stroke: var(--pst-color-primary); stroke-width: 3; stroke-opacity: 1; "
    "background: var(--pst-color-primary); color: var(--pst-color-background)"
)


def _arcs(direct: dict[int, list[int]]) -> str:
    """One unit down for each row, and a longer arc swings wider."""
    links = [(to, number) for number, needed in direct.items() for to in needed]
    longest = max((number - to for to, number in links), default=1)
    paths = []
    for to, number in links:
        swing = 1.3 * ((number - to) / longest) ** 0.7
        curve = f"M0 {to}C{-swing:.2f} {to} {-swing:.2f} {number} 0 {number}"
        paths.append(f'<path class="from-{number}" d="{curve}"/>')
    frame = f'viewBox="-1 0.5 1 {len(direct)}" preserveAspectRatio="none" aria-hidden="true"'
    return f"<div><svg {frame}>{''.join(paths)}</svg></div>"


def _highlights(direct: dict[int, list[int]]) -> str:
    """Style rules that light up all that the chapter under the pointer or the focus builds on."""
    selectors = []
    for number, earlier in prerequisites.behind(direct).items():
        lit = ", ".join(f".from-{n}, li:nth-child({n}) strong" for n in sorted({number, *earlier}))
        active = f"li:nth-child({number}):is(:hover, :has(:focus-visible))"
        selectors.append(f".chapter-map:has({active}) :is({lit})")
    return f"<style>{', '.join(selectors)} {{ {LIT} }}</style>"


class ChapterMap(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        chapters = {page.number: page for page in pages() if page.number}
        try:
            direct = {number: prerequisites.needs(page) for number, page in chapters.items()}
        except ValueError as error:
            raise self.error(str(error)) from None
        place = {number: row for row, number in enumerate(chapters, 1)}
        by_row = {place[n]: [place[to] for to in direct[n] if to in place] for n in chapters}
        rows = []
        for number, needed in direct.items():
            listed = ", ".join(str(to) if to in place else f"({to})" for to in needed)
            link = f"- **{number}** {{doc}}`{chapters[number].name}`"
            rows.append(f"{link} *needs {listed}*" if needed else link)
        holder = nodes.container(classes=["chapter-map"])
        holder += nodes.raw("", _arcs(by_row) + _highlights(by_row), format="html")
        self.state.nested_parse(StringList(rows), self.content_offset, holder)
        return [holder]


def setup(app: Sphinx) -> None:
    app.add_directive("chapter-map", ChapterMap)
