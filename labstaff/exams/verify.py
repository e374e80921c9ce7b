"""Try a question on many seeds, against its own second computation."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from labstaff.exams.bank import Question, explain
from labstaff.exams.chance import Chance
from labstaff.exams.questions import Calculation, Concept, Drawn
from labstaff.pages.prose import prose

_ERRORS = 5  # standard errors that a simulation may be out by
_VARIETY = 20  # draws in which the parameters must be seen to vary


def _calculation(drawn: Calculation, found: Any) -> Iterator[str]:
    answer, unit = float(drawn.answer), 10.0**-drawn.decimals
    value, stderr = map(float, found if isinstance(found, tuple) else (found, 0))
    if not abs(value - answer) <= unit / 10 + _ERRORS * stderr:
        yield f"the answer is {answer:.8g}, but the check gives {value:.8g} ± {stderr:.2g}"
    if _ERRORS * stderr > max(abs(answer) / 5, unit):
        yield f"a standard error of {stderr:.2g} is too large to test the answer {answer:.8g}"
    if not (drawn.accepts(round(answer, drawn.decimals)) and drawn.accepts(answer)):
        yield f"{drawn.key} ± {drawn.margin} refuses {answer:.8g}, exact or rounded: see decimals"
    if abs(answer) > 1e-9 and (drawn.accepts(1.1 * answer) or drawn.accepts(0.9 * answer)):
        yield f"{drawn.key} ± {drawn.margin} accepts an answer 10% out: ask for more decimals"


def _concept(drawn: Concept, found: Any) -> Iterator[str]:
    if not isinstance(found, Mapping) or set(found) != set(drawn.choices):
        yield "the check must return a dict that says of each choice whether it is true"
    elif (true := [name for name in found if found[name]]) != [drawn.answer]:
        yield f"the answer is {drawn.answer!r}, but the check finds these true: {true}"


def _typesetting(text: str) -> Iterator[str]:
    if not text.strip():
        yield "a text is empty"
    if re.search(r"[\x00-\x09\x0b-\x1f]", text):
        yield f"a control character: put r before the string {text[:50]!r}"
    # Digits make no difference, and without them most draws share one conversion.
    plain = re.sub(r"`[^`]*`|\\\$", "code", re.sub(r"\d+", "1", text))
    if found := re.search(r"\\[(\[]|\\begin", re.sub(r"(\$\$?).+?\1", "", plain, flags=re.S)):
        yield f"put formulas between dollars, which every form reads, and not after {found[0]}"
    page = prose(plain)
    if failed := re.search(r"<code>(.*?)</code>", page, re.S):
        yield f"cannot typeset (or is indented as code): {html.unescape(failed[1])}"
    elif left := re.search(r"\\[^<\s]*|\$|&lt;&lt;|&gt;&gt;", page):
        yield f"{html.unescape(left[0])} is left as typed in {text[:50]!r}"
    if re.search(r"<ol>\s*<li>(?:(?!<li>).)*</ol>", page, re.S):
        yield f"a line that starts with a number and a stop may become a list in {text[:50]!r}"
    if len(re.findall(r"(?<!\\)\{", plain)) != len(re.findall(r"(?<!\\)\}", plain)):
        yield f"the braces do not match in {text[:50]!r}"


def _faults(drawn: Drawn, seed: int) -> Iterator[str]:
    yield from drawn.clashes()
    for text in drawn.texts():
        yield from _typesetting(text)
    found = drawn.check(np.random.default_rng(seed))
    if isinstance(drawn, Calculation):
        yield from _calculation(drawn, found)
    elif isinstance(drawn, Concept):
        yield from _concept(drawn, found)
    elif not (isinstance(found, bool | np.bool_) and found):
        yield f"the check of the claim gives {found!r}, not True"


def faults(question: Question, seeds: int) -> list[str]:
    """The faults of the first seed that has any."""
    draws: list[Drawn] = []
    seen = set()
    for seed in range(max(seeds, _VARIETY)):
        where = f"{question.name}, seed {seed}"
        try:
            draws.append(drawn := question.draw(Chance("verify", question.name, seed)))
        except ValueError as error:
            return [where + str(error).removeprefix(question.name)]
        same = (drawn.identity, getattr(drawn, "answer", None))
        try:
            found = list(_faults(drawn, seed)) if seed < seeds and same not in seen else []
        except Exception as error:
            found = [explain(error, question.path)]
        if (drawn.kind, drawn.points) != (draws[0].kind, draws[0].points):
            found.append("the kind and the points must be the same in every draw")
        if found:
            return [f"{where}: {fault}" for fault in found]
        seen.add(same)
    where, first = f"{question.name}, seeds 0 to {_VARIETY - 1}", draws[:_VARIETY]
    if len({drawn.identity for drawn in first}) < 4:
        return [f"{where}: the parameters give fewer than 4 different questions"]
    if 0 < len({drawn.key for drawn in first if isinstance(drawn, Calculation)}) < 3:
        return [f"{where}: the parameters give fewer than 3 different answers"]
    return []
