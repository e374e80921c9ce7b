"""The exported autograder, run by Otter itself."""

import json
import subprocess
import sys
import zipfile

import pytest

from labstaff.assignments.otter import grade_task
from tests.staff.support import TWO_CLASSES_ONLY, edit, key, run, save, with_parts


def test_otter_gives_the_same_marks_and_hints(tmp_path):
    pytest.importorskip("otter")
    autograder = tmp_path / "autograder.zip"
    masters = with_parts(tmp_path / "masters")
    status, printed = run(
        "export-otter", "--out", autograder, "--secret", "spring", masters=masters
    )
    assert status == 0, printed
    with zipfile.ZipFile(autograder) as archive:
        assert {"setup.sh", "run_autograder", "files/labsupport/__init__.py"} <= {
            *archive.namelist()
        }
        assert "assignment_name" not in json.loads(archive.read("otter_config.json"))

    notebook = key("0042", "spring", whole_class=True) | {"metadata": {}}
    edit(notebook, "def error_rate", TWO_CLASSES_ONLY)
    save(tmp_path, {"demo.ipynb": notebook})
    command = [sys.executable, "-m", "otter", "run", "-a", autograder, "demo.ipynb"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr
    results = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))
    tests = {test["name"]: test for test in results["tests"] if "score" in test}
    marks = {name: (test["score"], test["max_score"]) for name, test in tests.items()}
    assert marks == {"error_rate": (1, 2), "shrunken_mean": (3, 3), "half_width": (1, 1)}
    assert "Labels need not be" in tests["error_rate"]["output"]


@pytest.mark.parametrize("student", ["", "0042"])
def test_the_numbers_printed_in_a_notebook_count_whatever_the_master_now_says(
    tmp_path, monkeypatch, student
):
    masters = with_parts(tmp_path / "labsupport_masters")
    (masters / "secret.txt").write_text("spring")
    path = masters / "demo/assignment.md"
    path.write_text(path.read_text("utf-8").replace("range(20, 2000)", "[5000]"), "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    for cell in key(student, "spring" if student else "")["cells"]:
        exec(cell["source"] if cell["cell_type"] == "code" else "", names)
    grade_task(names, "demo", "half_width")
    with pytest.raises(AssertionError, match="Not the value"):
        grade_task(names | {"half_width": 0.5}, "demo", "half_width")
