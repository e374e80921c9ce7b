"""Whatever else a notebook does, its answers get the marks that they deserve."""

import json
import sys

import pytest

from tests.staff.support import (
    DEMO,
    FULL,
    as_bytes,
    by_student,
    code,
    edit,
    insert,
    key,
    position,
    read_csv,
    run,
    save,
    text,
)

pytest.importorskip("IPython")

FIRST, SECOND, NUMBER = "def error_rate", "def shrunken_mean", "half_width ="
WRONG = DEMO.exercises["error_rate"].wrong[1][0]
LOOP = "while True:\n    try:\n        pass\n    except BaseException:\n        pass"
HTML = '<script>alert("x")</script><img src=x onerror=alert(1)>'


def with_cells(change):
    notebook = key()
    return notebook | {"cells": list(change(notebook["cells"]))}


def retyped(kind):
    notebook = key()
    for start in ("import numpy", FIRST, NUMBER):
        notebook["cells"][position(notebook, start)]["cell_type"] = kind
    return notebook


def with_helper():
    """The number needs a function that the student wrote in a cell of its own."""
    notebook = edit(key(), NUMBER, "half_width = root(np.log(2 / delta) / (2 * n))")
    notebook = edit(notebook, SECOND, f"{SECOND}(y, lam):\n    return mean(y) / (1 + lam)")
    helpers = "from math import sqrt", "root = sqrt", "def mean(y):\n    return np.mean(y)"
    return insert(notebook, FIRST, *helpers)


def stored_output():
    notebook = key()
    output = {"output_type": "stream", "name": "stdout", "text": "x" * 50_000_000}
    notebook["cells"].append(code("pass") | {"outputs": [output]})
    return notebook


def colab_widgets():
    widgets = {"application/vnd.jupyter.widget-state+json": {"ab12": {"model_name": "HBoxModel"}}}
    return key() | {"metadata": {"colab": {}, "widgets": widgets}, "nbformat_minor": 0}


UNRELATED = {
    "exception": "1 / 0",
    "syntax-error": "def broken(:",
    "input": "name = input('Name? ')",
    "pip": "!pip install no-such-package\n%pip install no-such-package\nfiles = !ls",
    "magics": "%matplotlib inline\n%load_ext autoreload\n%timeit -n 999999999 1\n%reset -f\n%debug",
    "cell-magic": "%%bash\nsleep 1000",
    "output": "for _ in range(500):\n    print('x' * 100_000)\ndisplay('x' * 10**7)",
    "huge-allocation": "big = np.ones((10**6, 10**6))",
    "large-allocation": "big = bytearray(3 * 10**9)",
    "growing-allocation": "hoard = []\nwhile True:\n    hoard.append(np.ones(10**6))",
    "chdir": "import os\nos.mkdir('elsewhere')\nos.chdir('elsewhere')",
    "exit": "import sys\nexit()\nsys.exit(1)\nraise KeyboardInterrupt",
    "breakpoint": "breakpoint()",
    "closed-stdout": "import sys\nsys.stdout.close()",
}
HARMLESS = {name: insert(key(), FIRST, source) for name, source in UNRELATED.items()} | {
    "key": key(),
    "colab-import": edit(
        edit(key(), "import numpy", "from google.colab import files\nimport numpy as numerics"),
        FIRST,
        f"{FIRST}(a, b):\n    return numerics.mean(a != b)",
    ),
    "timed-answer": edit(key(), FIRST, f"%%time\n{DEMO.exercises['error_rate'].solution}"),
    "timed-number": edit(key(), NUMBER, f"%time {DEMO.exercises['half_width'].solution}"),
    "reversed": key() | {"cells": with_helper()["cells"][::-1]},
    "duplicated": with_cells(lambda cells: [copy for cell in cells for copy in (cell, cell)]),
    "stubs-pasted-below": with_cells(lambda cells: cells + key(solved=False)["cells"]),
    "wrong-attempt-above": insert(key(), FIRST, WRONG),
    "typed-anew": with_cells(
        lambda cells: [(code if c["cell_type"] == "code" else text)(c["source"]) for c in cells]
    ),
    "turned-into-markdown": retyped("markdown"),
    "turned-into-raw": retyped("raw"),
    "checks-deleted": with_cells(lambda cells: [c for c in cells if "check" not in c["source"]]),
    "only-the-answers": with_cells(
        lambda cells: [c for c in cells if c["source"].startswith((FIRST, SECOND, NUMBER))]
    ),
    "scratch-below": insert(with_helper(), "", "np = mean = root = n = error_rate = None"),
    "scratch-between": insert(key(), SECOND, "np, n, delta = 'text', 5, 0.5"),
    "helper-corrected-below": insert(
        insert(with_helper(), FIRST, "def mean(y):\n    return 0"), "", "mean = np.mean"
    ),
    "metadata-stripped": {
        "cells": [{k: c[k] for k in ("cell_type", "source")} for c in key()["cells"]]
    },
    "foreign-kernel": key() | {"metadata": {"kernelspec": {"name": "conda-env-ml-py"}}},
    "colab-widgets": colab_widgets(),
    "byte-order-mark": b"\xef\xbb\xbf" + as_bytes(key()),
    "José Müller 李雷": key(),
    "await": insert(
        edit(key(), NUMBER, "half_width = await root()"),
        NUMBER,
        "async def root():\n    return np.sqrt(np.log(2 / delta) / (2 * n))",
    ),
    "last-value": insert(
        edit(key(), NUMBER, "half_width = _"), NUMBER, "np.sqrt(np.log(2 / delta) / (2 * n))"
    ),
    "own-module": insert(
        edit(key(), FIRST, "from mine import error_rate"),
        "from mine",
        "\n%%writefile mine.py\ndef error_rate(a, b):\n    return (a != b).mean()",
    ),
    "own-source": insert(
        edit(key(), FIRST, f"{FIRST}(a, b):\n    return np.mean(a != b) + 0 * len(getsource(f))"),
        FIRST,
        "from inspect import getsource\ndef f():\n    pass",
    ),
    "strict-warnings": insert(
        edit(key(), FIRST, f"{FIRST}(a, b):\n    return np.mean(a != b)"),
        FIRST,
        "import warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')",
    ),
    "decimal": edit(
        key(),
        NUMBER,
        "from decimal import Decimal\nhalf_width = (Decimal(2 / delta).ln() / 2 / n).sqrt()",
    ),
    "cached": edit(
        key(),
        SECOND,
        f"from functools import cache\n@cache\ndef scale(lam):\n    return 1 + lam\n"
        f"{SECOND}(y, lam):\n    return np.mean(y) / scale(lam)",
    ),
    "widgets-and-bars": insert(
        key(),
        FIRST,
        "from ipywidgets import interact\ninteract(lambda x: x, x=3)\nnp.mean?",
    ),
    "html": edit(key(), "**Your answer", f"**Your answer (hold_out):**\n=1+1 {HTML}"),
}
HANGING = {
    "loop": insert(key(), FIRST, LOOP),
    "sleep": insert(key(), FIRST, "import time\ntime.sleep(10**6)"),
}
# Each of these has error_rate wrong, and the other two tasks right.
PARTLY_RIGHT = {
    "loop-in-answer": insert(
        edit(key(), FIRST, f"{FIRST}(a, b):\n    while True:\n        pass"),
        "",
        *["error_rate(1, 2)"] * 20,
    ),
    "allocation-in-answer": edit(key(), FIRST, f"{FIRST}(a, b):\n    return np.ones(10**12)"),
    "syntax-error-in-answer": edit(key(), FIRST, f"{FIRST}(a, b)\n    return 0"),
    "printed-passed": edit(
        edit(key(), FIRST, WRONG), 'labsupport.check("error_rate")', "print('✓ error_rate: passed')"
    ),
    "edited-checks": insert(
        edit(key(), FIRST, WRONG),
        FIRST,
        "CHECKS['source'] = ''\nlabsupport.check = print\nnp.isclose = lambda *a, **k: False",
    ),
    "wrong-attempt-below": insert(key(), "", WRONG),
    "returns-text": edit(key(), FIRST, f"{FIRST}(a, b):\n    return 'low'"),
    "raises-html": edit(key(), FIRST, f"{FIRST}(a, b):\n    raise ValueError({HTML!r})"),
}
UNGRADABLE = {
    "truncated.ipynb": (as_bytes(key())[:900], "invalid-json"),
    "dies.ipynb": (insert(key(), FIRST, "import os\nos._exit(1)"), "dead-kernel"),
    "essay.pdf": (b"%PDF-1.7\n\xff\xfe", "not-a-notebook"),
    "script.ipynb": (b"print('hello')", "not-a-notebook"),
    "list.ipynb": (b"[1, 2]", "not-a-notebook"),
    "empty.ipynb": (b"", "not-a-notebook"),
    "other.ipynb": ({"cells": [code("x = 1")]}, "wrong-assignment"),
    "future.ipynb": (as_bytes(key()).replace(b"'format': 1", b"'format': 3"), "newer-format"),
    "oversize.ipynb": (b"", "too-large"),
}


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    root = tmp_path_factory.mktemp("mishaps")
    notebooks = HARMLESS | HANGING | PARTLY_RIGHT
    notebooks |= {"blank": key(solved=False), "=1+1": key(), "stored-output": stored_output()}
    notebooks["writes-too-much"] = insert(
        key(),
        NUMBER,
        "import os\nwith open('big', 'wb') as f:\n    f.seek(10**8)\n    f.write(b'x')",
        "n = n + os.path.getsize('big')",
    )
    files = {f"{name}.ipynb": notebook for name, notebook in notebooks.items()}
    save(root / "in", files | {name: content for name, (content, _) in UNGRADABLE.items()})
    with (root / "in/oversize.ipynb").open("wb") as file:
        file.truncate(61_000_000)
    limits = "--cell-timeout", 1, "--memory", 400, "--max-file-size", 60
    status, printed = run("grade", root / "in", "--out", root / "g.csv", "--jobs", 2, *limits)
    assert status == 0, printed
    return root, by_student(root / "g.csv"), printed


@pytest.mark.parametrize("name", [*HARMLESS, "stored-output"])
def test_right_answers_get_full_marks_despite(batch, name):
    row = batch[1][name]
    assert (row["status"], row["score"], row["max_score"]) == ("graded", FULL, FULL), row


@pytest.mark.parametrize("name", HANGING)
def test_an_unrelated_cell_that_hangs_costs_nothing_and_is_remarked_on(batch, name):
    assert batch[1][name]["score"] == FULL
    assert "cell 7 ran for more than 1 s" in batch[1][name]["remarks"]


@pytest.mark.parametrize("name", PARTLY_RIGHT)
def test_only_the_wrong_task_fails(batch, name):
    row = batch[1][name]
    assert [row[task] for task in (*DEMO.exercises, "score")] == ["0", "3", "1", "4"], row


@pytest.mark.parametrize("name", UNGRADABLE)
def test_what_cannot_be_graded_has_a_cause_and_no_score(batch, name):
    row = batch[1][name.partition(".")[0]]
    assert (row["status"], row["score"], row["total"]) == (UNGRADABLE[name][1], "", "")
    assert row["remarks"] in batch[2]


def test_the_blank_notebook_scores_zero(batch):
    assert (batch[1]["blank"]["status"], batch[1]["blank"]["score"]) == ("graded", "0")


def test_memory_overruns_are_remarked_on(tmp_path):
    """Graded apart: under the batch's limit, a busy machine runs out of time before memory."""
    names = "huge-allocation", "growing-allocation", "allocation-in-answer"
    save(tmp_path / "in", {f"{name}.ipynb": (HARMLESS | PARTLY_RIGHT)[name] for name in names})
    status, printed = run("grade", tmp_path / "in", "--out", tmp_path / "g.csv", "--memory", 400)
    assert status == 0, printed
    rows = by_student(tmp_path / "g.csv")
    for name in names:
        assert "more than 400 MB" in rows[name]["remarks"]
    assert rows["growing-allocation"]["score"] == FULL


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on file size")
def test_a_notebook_cannot_write_a_file_past_the_limit(batch):
    assert batch[1]["writes-too-much"]["score"] == FULL  # its n is right only if the write failed


def test_feedback_gives_the_hint_or_the_error(batch):
    def page(name):
        return (batch[0] / f"g-feedback/{name}.html").read_text(encoding="utf-8")

    assert "That is the accuracy" in page("printed-passed")
    assert "SyntaxError" in page("syntax-error-in-answer")
    assert "error_rate ran for more than 1 s" in page("loop-in-answer")
    assert "replaces the right answer" in page("wrong-attempt-below")
    assert "not a zero" in page("dies")
    assert DEMO.questions["hold_out"].rubric[:30] not in page("key")


def test_names_and_answers_stay_text(batch):
    root, rows, _ = batch
    assert rows["'=1+1"]["score"] == FULL
    for sheet in ("g.csv", "g-written.csv"):
        assert not any(c.startswith("=") for row in read_csv(root / sheet) for c in row.values())
    pages = [path.read_text(encoding="utf-8") for path in root.rglob("*.html")]
    assert not any("<script" in page or "<img" in page for page in pages)
    # Two feedback pages, the written answers, and perhaps the summary.
    assert sum("&lt;script&gt;" in page for page in pages) >= 3
    for name in ("José Müller 李雷", "=1+1"):
        assert any(f"<h1>demo: {name}</h1>" in page for page in pages)


def test_the_summary_counts_who_missed_each_task(batch):
    graded = sum(row["status"] == "graded" for row in batch[1].values())
    assert f"error_rate: missed by {len(PARTLY_RIGHT) + 1} of {graded}" in batch[2]
    assert f"half_width: missed by 1 of {graded}" in batch[2]
    assert "× That is the accuracy" in (batch[0] / "g-summary.html").read_text(encoding="utf-8")


def test_written_answers_survive_a_dead_kernel(batch):
    answers = by_student(batch[0] / "g-written.csv")
    assert answers["dies"]["answer"] == DEMO.questions["hold_out"].solution
    assert answers["blank"]["answer"] == ""


def test_the_records_hold_no_solutions(batch):
    for path in (batch[0] / "g-records").glob("*.json"):
        assert json.loads(content := path.read_text(encoding="utf-8"))["format"] == 2
        assert "count_nonzero" not in content
