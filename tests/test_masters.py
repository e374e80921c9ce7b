"""Every tool that reads the masters can be told where they are."""

import argparse
import shutil
import subprocess
import sys
from importlib import import_module

import pytest

from labstaff.assignments import handout
from labstaff.assignments.master import load
from labstaff.commands import NAMES
from labsupport.coursework.command import modules
from tools import handouts, notebooks
from tools.pages import ROOT

DEMO = ROOT / "tests/staff/masters"


@pytest.mark.parametrize("name", NAMES)
def test_every_staff_command_takes_masters(name):
    parser = argparse.ArgumentParser()
    modules()[name].add_arguments(parser)
    assert "--masters DIR" in parser.format_help()


@pytest.mark.parametrize(
    "tool",
    ["tools.notebooks", "tools.repository", "tools.solutions.__main__", "benchmarks.__main__"],
)
@pytest.mark.parametrize(("place", "cause"), [("absent", "no folder"), ("", "holds no masters")])
def test_a_wrong_folder_stops_a_tool(tool, place, cause, tmp_path, monkeypatch, capsys):
    words = ["--masters", str(tmp_path / place)]
    monkeypatch.setattr(sys, "argv", [tool, *words])
    with pytest.raises(SystemExit, match="2"):
        import_module(tool).main(*([words] if tool.endswith("__main__") else []))
    assert cause in capsys.readouterr().err


def test_notebooks_are_handed_out_from_masters_kept_elsewhere(tmp_path, monkeypatch):
    for module in (notebooks, handouts):
        monkeypatch.setattr(module, "ROOT", tmp_path)
    monkeypatch.setattr(notebooks, "pages", list)
    monkeypatch.setattr(sys, "argv", ["notebooks", "--masters", str(DEMO)])
    notebooks.main()
    written = (tmp_path / "notebooks/demo.ipynb").read_text(encoding="utf-8")
    assert written == handout.notebook_text(load("demo", DEMO))
    assert not list(tmp_path.glob("notebooks/hw*"))


def test_pytest_tries_the_masters_that_it_is_given():
    words = ["--collect-only", "-q", f"--masters={DEMO}", "tests/staff/test_assignments.py"]
    command = [sys.executable, "-m", "pytest", *words]
    listed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert "[demo]" in listed and "[hw1]" not in listed


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
@pytest.mark.parametrize(
    "target", ["test", "test-cells", "notebooks", "solutions", "bench", "repository"]
)
def test_make_passes_the_folder_on(target):
    # The dry run of test-cells would execute the line that calls make again.
    command = ["make", "--dry-run", target, "MASTERS=../my masters", "MAKE=true"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert '--masters="../my masters"' in printed
