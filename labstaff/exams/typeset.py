"""Markdown as HTML with MathML, spaced as TeX would space it where the meaning is at stake."""

import re

from markupsafe import Markup

from labstaff.pages.prose import prose

_SPACINGS = [
    # A browser would set E|T| like a condition, 1{,}200 like a pair, and ln M like one name.
    (r"<mo( [^>]*)?>([|‖/])</mo>", r'<mo\1 lspace="0" rspace="0">\2</mo>'),
    (r"<mrow><mo>,</mo></mrow>", '<mo lspace="0" rspace="0">,</mo>'),
    (
        r"<mi>(ln|log|exp|sin|cos|tanh?)</mi>(?=<mo[^>]*>\()",
        r'<mo lspace=".17em" rspace="0">\1</mo>',
    ),
    (r"<mi>(ln|log|exp|sin|cos|tanh?)</mi>", r'<mo lspace=".17em" rspace=".17em">\1</mo>'),
]


def typeset(text: str) -> Markup:
    page = str(prose(text))
    for pattern, replacement in _SPACINGS:
        page = re.sub(pattern, replacement, page)
    return Markup(page)
