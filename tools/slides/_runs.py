"""A line of Markdown as runs of formatted text, its formulas included.

PowerPoint cannot put a picture within a line, and its own equations can blank a slide in
LibreOffice and Google Slides. So a formula within a line is written with italics, raised and
lowered text, and a slash for a fraction.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from lxml import html

from tools.typesetting import typeset

WORDS, FORMULAS, CODE = "Arial", "Times New Roman", "Courier New"
ACCENTED = "Calibri"  # it and its stand-ins lift a hat clear of a capital or a Greek letter
SPACED = set("=≠<>≤≥≈∼≍≪≫∈∉⊂⊆→↦⇒⇔⟹⟺∝+−±×⋅∪∩∖∣∘≡")
ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0304", "―": "\u0304", "˙": "\u0307"}
ALPHABETS = {"script": "SCRIPT", "double-struck": "DOUBLE-STRUCK"}
THIN, FIXED = "\u202f", "\xa0"  # spaces at which no line breaks


@dataclass(frozen=True)
class Run:
    text: str
    font: str = WORDS
    bold: bool = False
    italic: bool = False
    shift: int = 0  # 1 if raised, -1 if lowered
    link: str = ""


PLAIN = Run("")


def _letter(letter: str, alphabet: str) -> str:
    """Unicode has a few such letters among its older symbols, and the rest in one block."""
    name = f"{alphabet} {'CAPITAL' if letter.isupper() else 'SMALL'} {letter.upper()}"
    for candidate in (f"MATHEMATICAL {name}", name):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return letter


def _text(runs: Iterable[Run]) -> str:
    return "".join(run.text for run in runs)


def _is_unary(sign: Any) -> bool:
    return _text_of(sign.itersiblings(preceding=True))[-1:] in SPACED | {"", *",;([{/"}


def _symbol(node: Any, style: Run) -> Run:
    text, variant = re.sub("[\u2061-\u2064]", "", node.text or ""), node.get("mathvariant", "")
    if variant in ALPHABETS:
        text = "".join(_letter(letter, ALPHABETS[variant]) for letter in text)
    if node.tag == "mo" and not style.shift:
        after = node.getnext()
        if text in SPACED and node.get("stretchy") != "true" and not _is_unary(node):
            text = f"{FIXED}{text}{FIXED}" if after is not None else FIXED + text
        elif text in (",", ";", ":") and after is not None:
            text += FIXED
        elif not text and after is not None and not after.text_content().startswith(("(", "[")):
            text = FIXED  # after the name of a function
    if len(text) > 1 and text.isalpha() and node.tag != "mtext" and not variant:
        text = text if _is_unary(node) else THIN + text
        text += THIN * (_text_of(node.itersiblings())[:1].isalnum() and node.tag == "mi")
    italic = node.tag == "mi" and len(text) == 1 and text.isalpha() and not variant
    return replace(style, text=text, italic=italic, bold=style.bold or "bold" in variant)


def _bracketed(node: Any, style: Run, whole: str) -> list[Run]:
    """The runs of a node, in brackets unless their text on the line matches ``whole``."""
    runs = _math(node, style)
    if re.fullmatch(whole, _text(run for run in runs if run.shift == style.shift).strip()):
        return runs
    return [replace(style, text="("), *runs, replace(style, text=")")]


ATOM = r"√?(\d+(\.\d+)?|.[\u0300-\u036f*]?|\([^()]*\)|\|[^|]*\||‖[^‖]*‖)"
PRODUCT = r"−?([^+−±/()]|\([^()]*\))*"


def _script(node: Any, style: Run, shift: int) -> list[Run]:
    if node.text_content() in ("′", "″"):
        return _math(node, style)
    if node.text_content() == "∗" and shift > 0:
        return [replace(style, text="*")]  # raised already
    if not style.shift:
        return _math(node, replace(style, shift=shift))
    plain = _text(_math(node, style))  # there is no second level, but Unicode has small digits
    if plain.isdigit():
        digits = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹" if shift > 0 else "₀₁₂₃₄₅₆₇₈₉")
        return [replace(style, text=plain.translate(digits))]
    return [replace(style, text="^" if shift > 0 else "_"), *_bracketed(node, style, ATOM)]


def _stands_alone(fraction: Any) -> bool:
    """Whether its neighbours leave no doubt about what a slash divides."""
    while len(fraction.getparent()) == 1 and fraction.getparent().tag in ("mrow", "mstyle"):
        fraction = fraction.getparent()
    if fraction.getparent().tag not in ("math", "mrow", "mstyle"):
        return fraction.getparent().tag != "msup" or fraction.getprevious() is not None
    before = _text_of(fraction.itersiblings(preceding=True))[-1:]
    after = _text_of(fraction.itersiblings())[:1]
    return before in SPACED | {"", *",;(["} and after in SPACED | {"", *",;)]"}


def _text_of(nodes: Iterable[Any]) -> str:
    """The text of the first that has any."""
    return next(filter(None, (node.text_content() for node in nodes)), "")


def _math(node: Any, style: Run) -> list[Run]:
    parts, sign = list(node), lambda text: [replace(style, text=text)]
    if node.tag in ("mi", "mn", "mo", "mtext"):
        return [_symbol(node, style)]
    if node.tag == "mspace":
        return [] if node.get("width", "").startswith("-") else sign(THIN)
    if node.tag == "mfrac" and node.get("linethickness") == "0":
        return [*_math(parts[0], style), *sign(f"{FIXED}choose{FIXED}"), *_math(parts[1], style)]
    if node.tag == "mfrac":
        runs = [*_bracketed(parts[0], style, PRODUCT), *sign("/")]
        runs += _bracketed(parts[1], style, ATOM)
        return runs if _stands_alone(node) else [*sign("("), *runs, *sign(")")]
    if node.tag in ("msqrt", "mroot"):
        order = _script(parts.pop(), style, 1) if node.tag == "mroot" else []
        inner = [run for part in parts for run in _math(part, style)]
        bare = re.fullmatch(ATOM, _text(inner))
        return order + sign("√") + (inner if bare else [*sign("("), *inner, *sign(")")])
    if node.tag == "mover" and (accent := ACCENTS.get(parts[1].text_content())):
        first, *rest = _math(parts[0], style)
        middle = (len(first.text) + 1) // 2
        text = unicodedata.normalize("NFC", first.text[:middle] + accent + first.text[middle:])
        return [replace(first, text=text, font=ACCENTED if accent in text else first.font), *rest]
    shifts = {"msub": [-1], "msup": [1], "msubsup": [-1, 1]}
    shifts |= {"munder": [-1], "mover": [1], "munderover": [-1, 1]}
    if node.tag in shifts:
        runs = _math(parts[0], style)
        pairs = zip(parts[1:], shifts[node.tag], strict=True)
        scripts = [_script(part, style, shift) for part, shift in pairs]
        scripts.sort(key=lambda script: _text(script) not in ("*", "′"))  # these come first
        runs += [run for script in scripts for run in script]
        return runs + (sign(THIN) if parts[0].tag == "mo" and parts[0].text not in ")]|‖" else [])
    between = sign({"mtable": "; ", "mtr": " "}.get(node.tag, ""))
    return [run for part in parts for run in (*between, *_math(part, style))][1:]


def formula(tex: str, style: Run) -> list[Run]:
    tree = html.fromstring(typeset(tex, False).html).find(".//math")
    return [run for run in _math(tree, replace(style, font=FORMULAS)) if run.text]


def line(tokens: Iterable[Any], style: Run = PLAIN) -> Iterator[Run]:
    """The runs of markdown-it's inline tokens."""
    for token in tokens:
        name, _, end = token.type.rpartition("_")
        if name == "strong":
            style = replace(style, bold=end == "open")
        elif name == "em":
            style = replace(style, italic=end == "open")
        elif name == "link":
            style = replace(style, link=token.attrs.get("href", ""))
        elif token.type.startswith("math"):
            yield from formula(token.content, replace(style, italic=False))
        elif token.type == "code_inline":
            yield replace(style, text=token.content, font=CODE)
        elif token.type.endswith("break"):
            yield replace(style, text=" ")
        elif token.content:
            yield replace(style, text=token.content)
