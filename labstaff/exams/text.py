"""Put numbers into a question's text, at marks like ``<<n>>`` that mean nothing to LaTeX."""

import re
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from functools import cache
from inspect import cleandoc
from numbers import Integral, Real
from types import CodeType
from typing import Any

import numpy as np

MARK = re.compile(r"<<(?!<)(.+?)(?::([+,]*(?:\.\d+)?[fge%d]?))?>>(?!>)")


def written(number: Any, spec: str = "f") -> str:
    """Halves round away from zero, and a float's last bits, which vary by platform, never count."""
    if isinstance(number, Integral):
        exact = Decimal(int(number))
    else:
        exact = Decimal(f"{float(number):.11g}")
    if not exact.is_finite():
        raise ValueError(f"{number} is not a finite number")
    sign = "+" if "+" in spec else ""
    spec = spec.replace("+", "").replace("d", ".0f")
    with localcontext(rounding=ROUND_HALF_UP):
        return format(exact, f"{sign}z{spec}{'' if spec[-1:].isalpha() or '%' in spec else 'f'}")


def _shown(value: Any, spec: str, in_formula: bool) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | range | np.ndarray):
        return ", ".join(_shown(item, spec, in_formula) for item in value)
    if not isinstance(value, Real):
        raise ValueError(f"cannot show a {type(value).__name__}: give a number, text or list")
    if isinstance(value, Fraction) and not spec:
        if value.denominator == 1 or not in_formula:
            return str(value) if in_formula else str(value).replace("-", "−")
        return rf"{'-' * (value < 0)}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
    text = written(value, spec)
    if not in_formula:
        return text.replace("-", "−")
    text = re.sub(r"e\+?(-?\d+)", r" \\times 10^{\1}", text)
    return text.replace(",", "{,}").replace("%", r"\%")


@cache
def _compiled(expression: str) -> CodeType:
    return compile(expression.strip(), "<<mark>>", "eval")


def fill(text: str, values: Mapping[str, Any]) -> str:
    r"""Remove the indentation, and replace each mark by its value.

    >>> print(fill(r"$\sqrt{<<2 * n:,>>}$ is not <<x:.2f>>", {"n": 600, "x": 0.125}))
    $\sqrt{1{,}200}$ is not 0.13
    """
    # A value that began a line and ended a sentence would be read as the number of a list.
    text = re.sub(r"(?<=\S)\n *(?=<<(?:(?!>>).)*>>[.)])", " ", cleandoc(text))
    names = dict(values)

    def value(mark: re.Match[str]) -> str:
        in_formula = len(re.findall(r"(?<!\\)\$\$?", text[: mark.start()])) % 2 == 1
        try:
            return _shown(eval(_compiled(mark[1]), names), mark[2] or "", in_formula)
        except Exception as error:
            raise ValueError(f"{mark[0]}: {error}") from error

    return MARK.sub(value, text)
