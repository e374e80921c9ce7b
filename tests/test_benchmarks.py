import sys
from types import SimpleNamespace

import pytest

from benchmarks.__main__ import main
from benchmarks.harness import Comparison


@pytest.mark.parametrize(
    ("settings", "cell", "status"),
    [
        ({}, "none", 0),
        ({"target": 2}, "2×", 0),
        ({"target": 4}, "4×, **missed**", 1),
        ({"target": 2, "over_limit": True}, "2×, **missed**", 1),
    ],
)
def test_a_missed_target_is_marked_and_fails_the_run(settings, cell, status, monkeypatch, capsys):
    area = SimpleNamespace(comparisons=lambda: [Comparison("work", "peer", 1, 3, **settings)])
    monkeypatch.setitem(sys.modules, "benchmarks.exact", area)
    monkeypatch.setattr("benchmarks.__main__.os", SimpleNamespace(environ={}))
    assert main(["exact"]) == status
    assert f"| 3.00× | {cell} |" in capsys.readouterr().out
