"""What every chapter offers a learner, and the addresses that must go on working."""

import json
import re

import pytest
from docutils.nodes import make_id

from labsupport.explorers._display import load
from tools import prerequisites
from tools.myst import blocks, targets
from tools.pages import ROOT, whole_book
from tools.solutions.reading import unsolved
from tools.things_to_try import SHOWN

CHAPTERS = [page for page in whole_book() if page.number]
RELEASED = json.loads((ROOT / "tests" / "released-anchors.json").read_text(encoding="utf-8"))
each_chapter = pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.name)


def main_line(page):
    """The blocks before the summary."""
    return list(blocks(page.text.partition("\n## Summary\n")[0]))


@each_chapter
def test_a_chapter_has_four_pictures_before_its_summary(page):
    assert sum("alt" in block.options for block in main_line(page)) >= 4


@each_chapter
def test_a_chapter_says_what_it_needs_and_that_comes_before_it(page):
    needed = prerequisites.needs(page)
    assert max(needed, default=0) < page.number and (needed or page.number == 1)


@each_chapter
def test_only_the_chapters_after_the_first_sixteen_are_marked_as_beyond_the_sources(page):
    marked = "This chapter goes beyond the course's two sources." in page.text
    assert marked == (page.number > 16)


def test_part_six_needs_nothing_after_part_two():
    behind = prerequisites.behind({page.number: prerequisites.needs(page) for page in CHAPTERS})
    assert not set(range(9, 22)) & (behind[22] | behind[23] | behind[24])


@each_chapter
def test_remarks_on_the_two_sources_are_out_of_the_main_line(page):
    for block in blocks(page.text.partition("\n## Further reading\n")[0]):
        if (block.argument, block.options.get("class")) != ("In the sources", "dropdown"):
            assert not re.findall(r"(?i).*(?:lemberger|rossi(?![a-z])).*", block.body)


@each_chapter
def test_the_explorer_is_brief_enough_for_a_phone(page):
    explorer = load(SHOWN.search(page.text)[1])
    ends = [[0] * len(explorer.controls), [-1] * len(explorer.controls)]
    assert len(explorer.controls) <= 4
    assert max(len(explorer._at(state).sentence) for state in [None, *ends]) <= 240


@pytest.mark.parametrize(
    "page", [p for p in whole_book() if p.name in RELEASED], ids=lambda p: p.name
)
def test_released_anchors_are_still_in_the_source(page):
    prose = "".join(block.body for block in blocks(page.text) if block.name == "prose")
    anchors = {make_id(heading) for heading in re.findall(r"^#+ (.*)", prose, re.MULTILINE)}
    anchors |= {label for label, target in targets().items() if target.page == page}
    assert {anchor.removeprefix("equation-") for anchor in RELEASED[page.name].split()} <= anchors


@each_chapter
def test_a_chapter_sets_three_graded_exercises_without_solutions(page):
    headings = re.findall(r"^## (.*)", page.text, re.MULTILINE)
    assert headings[-3:] == ["Exercises", "Exercises without solutions", "Further reading"]
    section = page.text.partition("\n## Exercises without solutions\n")[2]
    found = [block for block in blocks(section) if block.name != "prose"]
    exercises = [block for block in found if block.name == "exercise"]
    grades = [block.argument.partition(": ")[0] for block in exercises]
    assert grades == ["Routine", "Harder", "Challenge"] and "{solution" not in section
    labels = [block.options["label"] for block in exercises]
    assert labels == list(unsolved(page)) and all(label.startswith("ex-") for label in labels)
    numbers = [targets()[label].text for label in labels]
    assert numbers == [f"Exercise {page.number}.{i}" for i in (5, 6, 7)]
