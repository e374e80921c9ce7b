"""The course's own assignments give right and wrong answers what they deserve."""

from pathlib import Path

import pytest

from labstaff.assignments import verify
from labstaff.assignments.master import load
from labsupport import cli
from tests.masters import MASTERS
from tests.staff.support import by_student, run

NAMES = sorted(path.parent.name for path in MASTERS.glob("*/assignment.md"))

pytestmark = pytest.mark.skipif(not NAMES, reason="the masters are kept elsewhere")


@pytest.mark.parametrize("name", NAMES)
def test_right_answers_pass_and_typical_mistakes_get_their_hints(name):
    assert verify.faults(load(name, MASTERS), 1) == []


@pytest.mark.parametrize("name", NAMES)
def test_a_personal_key_gets_full_marks_and_the_blank_gets_none(name, tmp_path):
    pytest.importorskip("IPython")
    for student, options in {"key": ["--solved"], "blank": []}.items():
        (tmp_path / "roster.csv").write_text(f"id\n{student}\n")
        shared = "--roster", tmp_path / "roster.csv", "--secret", "s"
        run("assign", "--out", tmp_path / "in", *shared, *options, assignment=name, masters=MASTERS)
    (tmp_path / "roster.csv").write_text("id\nkey\nblank\n")
    options = tmp_path / "in", "--out", tmp_path / "g.csv", *shared
    status, printed = run("grade", *options, assignment=name, masters=MASTERS)
    assert status == 0, printed
    rows = by_student(tmp_path / "g.csv")
    assert (rows["key"]["score"], rows["blank"]["score"]) == (rows["key"]["max_score"], "0")
    assert rows["key"]["remarks"] == rows["blank"]["remarks"] == ""


def test_a_key_that_replaces_a_handout_says_so(tmp_path, capsys):
    demo = ["assign", "demo", "--masters", str(Path(__file__).with_name("masters")), "--out"]
    for folder, solved in [("key", ["--solved"]), ("handout", []), ("handout", ["--solved"])]:
        assert "do not hand out" not in capsys.readouterr().out
        assert cli.main([*demo, str(tmp_path / folder), *solved]) == 0
    assert "do not hand out" in capsys.readouterr().out
