"""Read a thing to try: a question, the state of the page's explorer that it is about, an answer."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from labsupport.explorers import Control, Explorer
from labsupport.explorers.tooling import load

SHOWN = re.compile(r'explorers\.show\("(\w+)"\)')
State = tuple[int, ...]  # the position of each control


class ThingToTry(NamedTuple):
    explorer: Explorer
    question: str
    answer: str
    shown: State
    compared: list[State]  # the other states that the answer quotes

    @property
    def settings(self) -> str:
        """The state in words, for where there is no button."""
        return self.explorer._describe(self.shown)


def _position(control: Control, wanted: str) -> int:
    if wanted in control.texts:
        return control.texts.index(wanted)
    try:
        value = control._find(wanted if control._is_menu else float(wanted))
    except ValueError:
        raise ValueError(f"{control.name} has no value {wanted!r}: {control.values}") from None
    return int(control.values.index(value))


def _changed(explorer: Explorer, state: State, changes: str) -> State:
    """A state after changes such as ``"degree=3, n=15"``."""
    names, positions = [control.name for control in explorer.controls], list(state)
    for change in filter(str.strip, changes.split(",")):
        name, _, wanted = map(str.strip, change.partition("="))
        if name not in names:
            raise ValueError(f"the explorer has no control {name!r}, only {', '.join(names)}")
        positions[names.index(name)] = _position(explorer.controls[names.index(name)], wanted)
    return tuple(positions)


def parse(page_text: str, options: Mapping[str, str], body: str) -> ThingToTry:
    """A ``try`` directive with these options and this body, on a page with this text."""
    name, parts = SHOWN.search(page_text), re.split(r"^Answer: ", body, flags=re.MULTILINE)
    if name is None:
        raise ValueError("a thing to try needs an explorer on its page")
    if "set" not in options or len(parts) != 2 or not all(map(str.strip, parts)):
        raise ValueError("a thing to try needs :set:, a question, and a paragraph 'Answer: ...'")
    explorer = load(name[1])
    shown = _changed(explorer, explorer._start, options["set"])
    others = filter(str.strip, options.get("compare", "").split(";"))
    compared = [_changed(explorer, shown, changes) for changes in others]
    return ThingToTry(explorer, parts[0].strip(), parts[1].strip(), shown, compared)
