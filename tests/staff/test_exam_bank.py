"""The course's own bank of exam questions. Run one chapter with ``-k chapter07``."""

import pytest

from labstaff.exams import bank, verify
from tests.masters import MASTERS

PATHS = sorted(MASTERS.glob("exam/chapter*.py"))

pytestmark = pytest.mark.skipif(not PATHS, reason="the masters are kept elsewhere")


@pytest.mark.parametrize("name", [path.stem for path in PATHS])
def test_five_questions_of_three_kinds_agree_with_their_second_computations(name):
    questions = bank.load([int(name.removeprefix("chapter"))], MASTERS)
    assert [fault for question in questions for fault in verify.faults(question, 30)] == []
    assert len(questions) >= 5
    assert {question.example.kind for question in questions} == {"calculation", "concept", "proof"}
