"""Read the exports back, work each question afresh from its text, and mark by the XML's rules."""

import html
import re
import zipfile
from decimal import Decimal
from math import comb
from pathlib import Path
from xml.etree import ElementTree

import pytest

from labsupport import cli

MASTERS = Path(__file__).parent / "masters"
DTD = Path(__file__).parents[3] / "shared/qti/ims_qtiasiv1p2p1.dtd"
TITLE = '/Mid-term <b> & "1/2" ]]> é/'
VERSIONS = 6


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    words = ["--masters", MASTERS, "--secret", "s", "--title", TITLE, "--versions", VERSIONS]
    assert cli.main(["exam", *map(str, words), "--out", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def package(out):
    """The zip's documents, without their namespaces."""
    with zipfile.ZipFile(out / "canvas-qti.zip") as archive:
        return {n: re.sub(rb' xmlns="[^"]*"', b"", archive.read(n)) for n in archive.namelist()}


@pytest.fixture(scope="module")
def qti(package):
    manifest = ElementTree.fromstring(package["imsmanifest.xml"])
    name = manifest.find("resources/resource[@type='imsqti_xmlv1p2']/file").get("href")
    return ElementTree.fromstring(package[name])


@pytest.fixture(scope="module")
def moodle(out):
    return ElementTree.parse(out / "moodle.xml").getroot()


def plain(page):
    return html.unescape(re.sub(r"<[^>]*>", " ", page))


def trials(page):
    """Pairs of a typed answer and the mark, in per cent, that it deserves."""
    text = plain(page)
    a, b, *_ = *map(int, re.findall(r"\d+", text)), None
    if "as a decimal" in text:
        right, wrong = [a / b, f"{a / b:.3f}"], [b / a, a / b + 0.002, a / b - 0.002]
    elif "pairs" in text:
        right, wrong = [comb(a, 2)], [comb(a, 2) + 1, comb(a, 2) - 1, a * (a - 1)]
    else:
        mean = -sum(range(a + 1)) / a
        right, wrong = [mean, f"{mean + 0.05:.2f}"], [-mean, mean + 0.06, mean - 0.06]
    return [(str(value), 100) for value in right] + [(str(value), 0) for value in wrong]


def deserved(page, choice):
    a, b = map(int, re.findall(r"\d+", plain(page)))
    return 100 * (("<" if a < b else ">") in plain(choice))


def moodle_mark(question, typed):
    for answer in question.findall("answer"):
        distance = abs(Decimal(typed) - Decimal(answer.findtext("text")))
        if distance <= Decimal(answer.findtext("tolerance")):
            return int(answer.get("fraction"))
    return 0


def holds(test, typed):
    if test.tag in ("and", "or"):
        return (all if test.tag == "and" else any)(holds(part, typed) for part in test)
    if test.tag == "other":
        return True
    given, value = Decimal(typed), Decimal(test.text)
    return {"varequal": given == value, "vargte": given >= value, "varlte": given <= value}[
        test.tag
    ]


def qti_mark(item, typed):
    score = 0
    for condition in item.iter("respcondition"):
        if all(holds(test, typed) for test in condition.find("conditionvar")):
            score = int(condition.findtext("setvar", score))
            if condition.get("continue") == "No":
                break
    return score


def items(qti, kind):
    return [item for item in qti.iter("item") if item.findtext(".//fieldentry") == kind]


def test_moodle_marks_numbers(moodle):
    questions = moodle.findall("question[@type='numerical']")
    assert len(questions) == 3 * VERSIONS
    for question in questions:
        for typed, mark in trials(question.findtext("questiontext/text")):
            assert moodle_mark(question, typed) == mark
        assert question.findtext("answer[@fraction='0']/feedback/text")


def test_qti_marks_numbers_and_has_no_rule_that_canvas_would_take_for_a_second_key(qti):
    assert len(items(qti, "numerical_question")) == 3 * VERSIONS
    for item in items(qti, "numerical_question"):
        for typed, mark in trials(item.findtext("presentation/material/mattext")):
            assert qti_mark(item, typed) == mark
        assert len(item.findall(".//varequal")) == len(item.findall(".//vargte")) == 1


def test_both_mark_choices_and_give_each_its_reason(moodle, qti):
    questions = moodle.findall("question[@type='multichoice']")
    assert len(questions) == VERSIONS
    for question, item in zip(questions, items(qti, "multiple_choice_question"), strict=True):
        for answer, label in zip(question.iter("answer"), item.iter("response_label"), strict=True):
            mark = deserved(question.findtext("questiontext/text"), answer.findtext("text"))
            assert int(answer.get("fraction")) == mark
            mark = deserved(item.findtext(".//mattext"), label.findtext(".//mattext"))
            assert qti_mark(item, label.get("ident")) == mark
            reason = item.findtext(f"itemfeedback[@ident='{label.get('ident')}_fb']//mattext")
            assert plain(reason).strip() == plain(answer.findtext("feedback/text")).strip() != ""


def test_a_proof_is_an_essay_with_its_scheme_and_each_system_s_mathematics(moodle, qti):
    essay, item = moodle.find("question[@type='essay']"), items(qti, "essay_question")[0]
    assert re.search(r"\\\[x\^2 .* xy\.\\\]", essay.findtext("questiontext/text"))
    assert '<math display="block">' in item.findtext("presentation/material/mattext")
    for scheme in (essay.findtext("graderinfo/text"), item.findtext("itemfeedback//mattext")):
        assert "<strong>3 points.</strong> Completes the square." in scheme
    assert essay.findtext("defaultgrade") == "4" and item.find(".//setvar") is None
    assert r"\(0 &lt; 1\) &amp; \(" in moodle.findtext("question[@type='numerical']/questiontext/")


def test_versions_share_a_moodle_category_under_the_title(moodle):
    filed = {}
    for question in moodle:
        if question.get("type") == "category":
            parts = re.split(r"(?<!/)/(?!/)", question.findtext("category/text"))
            context, top, title, *rest = (part.replace("//", "/").strip() for part in parts)
            assert (context, top, title[: -len(" (123456)")]) == ("$course$", "top", TITLE)
        else:
            filed.setdefault(tuple(rest), set()).add(question.findtext("questiontext/text"))
    assert [len(texts) for texts in filed.values()] == [VERSIONS] * 5


def test_versions_share_a_canvas_group_in_a_quiz_that_hides_its_key(package, qti):
    groups, quiz = qti.findall("assessment/section/section"), qti.find("assessment")
    assert [len(group.findall("item")) for group in groups] == [VERSIONS] * 5
    assert {group.findtext(".//selection_number") for group in groups} == {"1"}
    assert [group.findtext(".//points_per_item") for group in groups] == list("23334")
    idents = [part.get("ident") for part in (quiz, *groups, *qti.iter("item"))]
    assert len(set(idents)) == len(idents)
    settings = ElementTree.fromstring(package[f"{quiz.get('ident')}/assessment_meta.xml"])
    assert quiz.get("title") == settings.findtext("title") == TITLE
    assert settings.findtext("hide_results") == "always"
    assert settings.findtext("points_possible") == "15"


@pytest.mark.skipif(not DTD.exists(), reason="needs IMS's DTD for QTI 1.2.1")
def test_the_qti_is_valid(qti):
    etree = pytest.importorskip("lxml.etree")
    root, dtd = etree.fromstring(ElementTree.tostring(qti)), etree.DTD(str(DTD))
    etree.strip_elements(root, "selection_extension")  # a vendor's, which the DTD leaves out
    assert dtd.validate(root), dtd.error_log
