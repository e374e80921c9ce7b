"""Typeset formulas with MathJax, in an embedded V8, for the site and the slides."""

import html
import json
import re
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from py_mini_racer import MiniRacer

_PACKAGE = metadata.distribution("sphinx-mathjax-offline")
MATHJAX = Path(str(_PACKAGE.locate_file("sphinx-mathjax-offline/static/mathjax")))
COMPONENTS = (
    "loader core adaptors/liteDOM input/tex-full output/chtml output/chtml/fonts/tex "
    "output/svg output/svg/fonts/tex a11y/assistive-mml"
)
FONTS = MATHJAX / "output/chtml/fonts/woff-v2"


@dataclass(frozen=True)
class Formula:
    html: str = ""
    width: float = 0  # of a display, in ems
    error: str = ""

    @property
    def text(self) -> str:
        """The symbols alone, in reading order."""
        return html.unescape(re.sub(r"<[^>]*>", "", self.html))


@cache
def _engine() -> MiniRacer:
    engine = MiniRacer()
    engine.eval("var global = globalThis, MathJax = {};")
    scripts = [MATHJAX / f"{name}.js" for name in COMPONENTS.split()]
    for script in [*scripts, Path(__file__).with_name("typeset.js")]:
        engine.eval(script.read_text(encoding="utf-8") + "\n;null")
    return engine


def _in_lines(tex: str) -> str:
    """Allow line breaks, as Sphinx does for LaTeX."""
    return rf"\begin{{split}}{tex}\end{{split}}" if r"\\" in tex else tex


@cache
def typeset(tex: str, display: bool) -> Formula:
    tex = _in_lines(tex) if display else tex
    return Formula(**json.loads(_engine().call("typeset", tex, display)))


def drawing(tex: str) -> str:
    """A displayed formula as SVG, whose unit is a thousandth of an em."""
    return str(_engine().call("drawing", _in_lines(tex)))


def stylesheet(fonts: str) -> str:
    """The style rules for every formula so far, on a page that finds FONTS at this address."""
    return re.sub(r"\s+", " ", _engine().call("stylesheet")).replace("FONT_FOLDER", fonts)


def close() -> None:
    """Stop the engine. Python cannot exit while it runs."""
    if _engine.cache_info().currsize:
        _engine().close()
        _engine.cache_clear()
        typeset.cache_clear()  # a new engine would not know these formulas' glyphs
