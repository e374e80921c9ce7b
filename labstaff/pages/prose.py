"""Show Markdown with its mathematics typeset. HTML, links and remote pictures stay text."""

import html
import re
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_LONGEST = 50_000  # characters; a longer text is shown as it was typed
_BRACKETED = re.compile(r"\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]", re.S)
_LAYOUT = re.compile(
    r"display(style)?|mathvariant|stretchy|fence|form|accent(under)?|linethickness|scriptlevel"
    r"|(min|max)size|[lr]space|width|movablelimits|(column|row)(align|spacing)"
)
_SPELLINGS = [  # LaTeX that notebooks show, in the form that the converter reads
    (r"\\(begin|end)\{(aligned|align|split|eqnarray\*?|gather\*?|gathered)\}", r"\\\1{align*}"),
    (r"\\(begin|end)\{equation\*?\}", ""),
    (r"\\(math(?:bb|bf|cal|frak|rm|sf))\s+(\w)", r"\\\1{\2}"),
]
_SPACINGS = [
    # A browser would set E|T| like a condition, 1{,}200 like a pair, and ln M like one name.
    (r"<mo( [^>]*)?>([|‖/])</mo>", r'<mo\1 lspace="0" rspace="0">\2</mo>'),
    (r"(<mo[^>]*>[({\[,=≤≥≈]</mo>)<mo>([−+±])</mo>", r'\1<mo form="prefix">\2</mo>'),
    (r"<mrow><mo>,</mo></mrow>", '<mo lspace="0" rspace="0">,</mo>'),
    (
        r"<mi>(ln|log|exp|sin|cos|tanh?)</mi>(?=<mo[^>]*>\()",
        r'<mo lspace=".17em" rspace="0">\1</mo>',
    ),
    (r"<mi>(ln|log|exp|sin|cos|tanh?)</mi>", r'<mo lspace=".17em" rspace=".17em">\1</mo>'),
]


def _mathml(latex: str, display: str) -> str:
    source = latex
    for pattern, replacement in _SPELLINGS:
        source = re.sub(pattern, replacement, source)
    try:
        if re.search(r"\\((re)?newcommand|def|newenvironment)\b", source):
            raise ValueError("a macro may expand without end")
        root = convert_to_element(source, display=display)
        for element in root.iter():
            element.attrib = {k: v for k, v in element.attrib.items() if _LAYOUT.fullmatch(k)}
            text = element.text or ""  # the converter leaves character references unresolved
            if text.startswith("\\") and (code := convert_symbol(text)):  # a bracket after \big
                text = f"&#x{code};"
            element.text = re.sub(r"&#x\w+;", lambda found: html.unescape(found[0]), text)
        markup = tostring(root, encoding="unicode", method="html")
    except Exception:  # the converter has errors of its own for each kind of bad formula
        return f"<code>{escape(latex)}</code>"
    for pattern, replacement in _SPACINGS:
        markup = re.sub(pattern, replacement, markup)
    return markup


def _bracketed(state: StateInline, silent: bool) -> bool:
    r"""LaTeX's own delimiters, \( \) and \[ \]."""
    if not (found := _BRACKETED.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        kind = "math_inline" if found[1] else "math_inline_double"
        state.push(kind, "math", 0).content = found[1] or found[2]
    state.pos = found.end()
    return True


def reader() -> MarkdownIt:
    """Markdown with formulas between dollars, and without links, pictures or HTML."""
    markdown = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
    return markdown.use(
        dollarmath_plugin, double_inline=True, allow_labels=False, allow_digits=False
    )


def _renderer() -> MarkdownIt:
    def rule(display: str) -> Any:
        return lambda _, tokens, i, *rest: _mathml(tokens[i].content, display)

    markdown = reader().use(amsmath_plugin)
    markdown.inline.ruler.before("escape", "bracketed", _bracketed)
    markdown.add_render_rule("math_inline", rule("inline"))
    for name in ("math_inline_double", "math_block", "amsmath"):
        markdown.add_render_rule(name, rule("block"))
    for name, tag in {"heading_open": "<p><strong>", "heading_close": "</strong></p>"}.items():
        markdown.add_render_rule(name, lambda *_, tag=tag: tag)
    return markdown


_MARKDOWN = _renderer()


@lru_cache(maxsize=4096)
def prose(text: str) -> Markup:
    if len(text) > _LONGEST:
        return Markup("<pre>{}</pre>").format(text)
    return Markup(_MARKDOWN.render(text))
