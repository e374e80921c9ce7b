"""Each answer under an explorer is held against what that explorer's readout says."""

import re

import pytest

from tools import things_to_try
from tools.myst import blocks
from tools.pages import pages
from tools.plain import FORMULA, ROLE

NUMBER = re.compile(r"(?<![\w.])−?\d+(?:[,.]\d+)*(?:×10)?[⁻⁰¹²³⁴-⁹]*%?")
PAGE = 'explorers.show("risk")'


def numbers(text):
    return set(NUMBER.findall(text))


def unsupported(thing):
    """The answer's numbers that no readout, control or question gives, and those read out."""
    states = [thing.shown, *thing.compared]
    read = set().union(*(numbers(thing.explorer._at(state).sentence) for state in states))
    given = numbers(" ".join(text for c in thing.explorer.controls for text in c.texts))
    quoted = numbers(ROLE.sub(" ", FORMULA.sub(" ", thing.answer)))
    return quoted - read - given - numbers(thing.question), quoted & read


@pytest.mark.parametrize("page", [p for p in pages() if p.number], ids=lambda page: page.name)
def test_every_answer_quotes_the_explorers_own_numbers(page):
    found = [block for block in blocks(page.text) if block.name == "try"]
    assert 2 <= len(found) <= 3
    for number, block in enumerate(found, 1):
        thing = things_to_try.parse(page.text, block.options, block.body)
        wrong, read = unsupported(thing)
        readouts = [thing.explorer._at(state).sentence for state in [thing.shown, *thing.compared]]
        assert read and not wrong, f"Try {number} quotes {wrong or 'nothing'}, from {readouts}"


def test_a_number_that_the_explorer_does_not_show_is_noticed():
    thing = things_to_try.parse(PAGE, {"set": "degree=3"}, "What?\n\nAnswer: 0.4321, not $0.77$.")
    assert unsupported(thing)[0] == {"0.4321"}


def test_controls_left_out_keep_their_values():
    options = {"set": "degree=3", "compare": "degree=4; degree=0"}
    thing = things_to_try.parse(PAGE, options, "What?\n\nAnswer: That.")
    rest = thing.explorer._start[1:]
    assert [thing.shown, *thing.compared] == [(3, *rest), (4, *rest), (0, *rest)]


@pytest.mark.parametrize(
    ("options", "body", "message"),
    [
        ({"set": "degree=99"}, "What?\n\nAnswer: That.", "degree has no value '99'"),
        ({"set": "order=3"}, "What?\n\nAnswer: That.", "no control 'order'"),
        ({"set": "degree=3"}, "What?", "Answer"),
        ({}, "What?\n\nAnswer: That.", ":set:"),
    ],
)
def test_a_malformed_thing_to_try_is_refused(options, body, message):
    with pytest.raises(ValueError, match=message):
        things_to_try.parse(PAGE, options, body)
