"""Submissions to the small assignment in masters/demo, and a way to run the commands."""

import contextlib
import csv
import io
import json
import shutil
import zipfile
from pathlib import Path

from labstaff.assignments import handout
from labstaff.assignments.master import load
from labsupport import cli

MASTERS = Path(__file__).with_name("masters")
DEMO = load("demo", MASTERS)
FULL = "6"
ROSTER = "id,name,email\n101,Ann Lee,ann@a.edu\n102,Bob Roe,bob@a.edu\n"
COURSE = '[late]\npercent_per_day = 10\n[assignments.demo]\ngradebook = "g.csv"\nweight = 1\n'
COURSE += "due = 2027-03-01\n"


def code(source):
    return {
        "cell_type": "code",
        "metadata": {},
        "source": source,
        "outputs": [],
        "execution_count": None,
    }


def text(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def key(student="", secret="", *, solved=True, whole_class=False, master=DEMO):
    """The demo's notebook, with each cell's source as one string."""
    notebook = handout.notebook(master, student, secret, solved=solved, whole_class=whole_class)
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


def position(notebook, start):
    return next(i for i, c in enumerate(notebook["cells"]) if c["source"].startswith(start))


def edit(notebook, start, source):
    """Give new source to the cell that starts with ``start``."""
    notebook["cells"][position(notebook, start)]["source"] = source
    return notebook


def insert(notebook, start, *sources):
    """Add code cells above the cell that starts with ``start``, or at the end."""
    where = position(notebook, start) if start else len(notebook["cells"])
    notebook["cells"][where:where] = map(code, sources)
    return notebook


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def run(command, *arguments, assignment="demo", masters=MASTERS):
    """The exit status, and all that was printed."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        status = cli.main([command, *map(str, [assignment, *arguments, "--masters", masters])])
    return status, printed.getvalue()


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def by_student(path):
    return {row["student"]: row for row in read_csv(path)}


def type_in(path, changes, rows=None):
    """Save the file, or the earlier copy ``rows`` of it, with changes for some students."""
    rows = [row | changes.get(row["student"], {}) for row in rows or read_csv(path)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(c for row in rows for c in row)))
        writer.writeheader()
        writer.writerows(rows)


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return path


def with_parts(folder):
    """Masters in which error_rate has a part: a point for labels that are −1 and +1."""
    demo = shutil.copytree(MASTERS / "demo", folder / "demo")
    text = (demo / "assignment.md").read_text(encoding="utf-8").replace("format: 1", "format: 2")
    options = 'parts=two_classes:1 reread="Chapter 1, Risk"'
    text = text.replace("error_rate points=2", f"error_rate points=2 {options}")
    text = text.replace("hold_out points=4", 'hold_out points=4 reread="Chapter 5, Hoeffding"')
    (demo / "assignment.md").write_text(text, encoding="utf-8")
    with (demo / "hidden.py").open("a", encoding="utf-8") as file:
        file.write(
            "\n\ndef part_error_rate_two_classes(answer):\n"
            "    assert answer(np.array([1, 1, 1, -1]), np.ones(4)) == 0.25\n"
        )
    return folder


TWO_CLASSES_ONLY = "def error_rate(a, b):\n    return np.mean(a * b < 0)"
