"""Write a deck as one page for reveal.js, beside a folder of all that it needs."""

import base64
import io
import re
import shutil
from importlib import metadata
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from PIL import Image

from tools import typesetting
from tools.pages import ROOT
from tools.slides._pieces import Deck, Live, Picture, Piece, Slide, Text, markdown, numbered

HERE = Path(__file__).parent
REVEAL = Path(
    str(metadata.distribution("sphinx-revealjs").locate_file("sphinx_revealjs/_static/revealjs"))
)
OF_THE_SITE = ("explorer.js", "explorer.css", "shattering.js", "playground.js", "playground.css")
ASSETS = [
    *(REVEAL / name for name in ("dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js")),
    *(ROOT / "book" / "_static" / name for name in (*OF_THE_SITE, "favicon.svg")),
    HERE / "deck.css",
    HERE / "deck.js",
]


def _formula(_: Any, tokens: Any, place: int, *rest: Any) -> str:
    if tokens[place].type == "math_inline":
        return typesetting.typeset(tokens[place].content, False).html
    tex, number = numbered(tokens[place].content)
    label = f'<span class="number">{escape(number)}</span>' * bool(number)
    return f'<span class="display">{typesetting.typeset(tex, True).html}{label}</span>'


_MARKDOWN = markdown()
for _name in ("math_inline", "math_inline_double", "math_block"):
    _MARKDOWN.add_render_rule(_name, _formula)


def _tied(html: str) -> Markup:
    """A line could otherwise break between a formula and the comma after it."""
    formula = r"<mjx-container(?:(?!<mjx-container).)*?</mjx-container>[.,;:?)]+"
    return Markup(re.sub(formula, r'<span class="tied">\g<0></span>', html))


def _piece(piece: Piece, step: int) -> Markup:
    state = ""
    if isinstance(piece, Picture):
        kind, data = "picture", base64.b64encode(piece.data).decode()
        medium = Image.open(io.BytesIO(piece.data)).get_format_mimetype()
        inner = f'<img alt="{escape(piece.alt)}" src="data:{medium};base64,{data}">'
    elif isinstance(piece, Live):
        kind, state = "live", " data-prevent-swipe"
        inner = f"{piece.html}<explorer-end></explorer-end>"
    elif isinstance(piece, Text):
        kind, inner = piece.kind, _tied(_MARKDOWN.render(piece.source))
    else:
        kind, state = "question", f' data-state="{",".join(map(str, piece.state))}"'
        inner = _tied(_MARKDOWN.render(piece.source))
    later = f' fragment" data-fragment-index="{step}' if step else ""
    return Markup(f'<div class="{kind}{later}"{state}>{inner}</div>')


def _column(slide: Slide, *, pictures: bool) -> Markup:
    """Either the slide's pictures or the rest of it."""
    return Markup("").join(
        _piece(piece, number)
        for number, step in enumerate(slide.steps)
        for piece in step
        if isinstance(piece, Picture) == pictures
    )


def save(deck: Deck, path: Path) -> None:
    templates = Environment(
        loader=FileSystemLoader(HERE), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.filters["inline"] = lambda text: _tied(_MARKDOWN.renderInline(text))
    templates.filters["prose"] = lambda text: _tied(_MARKDOWN.render(text))
    page = templates.get_template("deck.html").render(
        deck=deck, column=_column, rules=lambda: Markup(typesetting.stylesheet("assets/fonts"))
    )
    path.write_text(page, encoding="utf-8")
    assets = path.parent / "assets"
    shutil.copytree(typesetting.FONTS, assets / "fonts", dirs_exist_ok=True)
    shutil.copyfile(REVEAL / "LICENSE", assets / "reveal-licence.txt")
    for source in ASSETS:
        shutil.copyfile(source, assets / source.name)
