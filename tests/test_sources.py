"""The notes on the sources leave nothing out, and they and the glossary link to real places."""

import re

import pytest

from tools.myst import targets
from tools.pages import find, whole_book

SECTIONS = ["1", "2.1", "2.2", "2.3", "2.4", "3", "3.1", "3.2", "3.3", "4"]  # §2 is its four parts
ROLE = re.compile(r"\{(ref|prf:ref|numref|eq|doc)\}`(?:[^`<]*<)?([^`>]+)>?`")


def table(label):
    """(place, subject, links) for each row of the table under a heading's label."""
    section = find("sources").text.partition(f"({label})=")[2].partition("\n(sources-")[0]
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line[:2] == "| "]
    return rows[1:]


def placed(pattern):
    return [
        found for place, _, _ in table("sources-lemberger") for found in re.findall(pattern, place)
    ]


def test_each_of_lembergers_equations_and_figures_is_placed_once_and_in_order():
    assert placed(r"eq\. \((\d+)\)") == [str(number) for number in range(1, 15)]
    assert placed(r"Fig\. (\d+)") == ["1", "2", "3"]


def test_each_of_lembergers_sections_is_placed_in_order():
    sections = placed(r"§([\d.]*\d)")
    assert sections == sorted(sections) and sorted(set(sections)) == SECTIONS


@pytest.mark.parametrize(("label", "count"), [("sources-lemberger", 32), ("sources-rossi", 27)])
def test_every_subject_leads_to_a_section_of_a_chapter(label, count):
    rows = table(label)
    assert len(rows) == count
    for _, subject, links in rows:
        sections = [targets()[name] for role, name in ROLE.findall(links) if role == "ref"]
        assert sections and all(target.page.number and target.text for target in sections), subject


@pytest.mark.parametrize("name", ["sources", "glossary", "lab-b"])
def test_every_link_has_a_target(name):
    links = ROLE.findall(find(name).text)
    documents = {page.name for page in whole_book()}
    missing = [to for role, to in links if to not in (documents if role == "doc" else targets())]
    assert links and not missing


@pytest.mark.parametrize("name", ["sources", "glossary"])
def test_the_chapter_named_beside_a_link_is_the_one_that_holds_it(name):
    groups = re.findall(r"((?:\{ref\}`[\w-]+`,?\s+)+)\(ch\.\s+(\d+)\)", find(name).text)
    assert len(groups) == find(name).text.count("(ch.") > 0
    for links, number in groups:
        assert {targets()[to].page.number for _, to in ROLE.findall(links)} == {int(number)}, links


def test_the_glossary_is_alphabetical_and_every_entry_has_a_link():
    entries = re.findall(r"^(.+)\n: (.+(?:\n  .+)*)", find("glossary").text, re.MULTILINE)
    terms = [term.replace("ψ", "psi").lower() for term, _ in entries]
    assert terms and terms == sorted(set(terms))
    assert all(ROLE.search(definition) for _, definition in entries)


def test_no_other_name_in_the_glossary_is_given_to_two_entries():
    lines = re.findall(r"\*Also:\* ([^.]+)", find("glossary").text)
    names = [re.split("[,;]", re.sub(r"\(.*?\)", "", line, flags=re.DOTALL)) for line in lines]
    names = [" ".join(name.lower().split()) for line in names for name in line]
    assert "weight decay" in names and len(set(names)) == len(names)
