"""The staff's solutions to the unsolved exercises, and the tool that prints them."""

import re

import pytest

from tests.courses import choose
from tests.masters import MASTERS
from tools.myst import targets
from tools.pages import ROOT, find, pages
from tools.solutions.__main__ import main
from tools.solutions.reading import unsolved
from tools.solutions.sheet import sheet

CHAPTER = find("07")
LABELS = list(unsolved(CHAPTER))
MADE_UP = "---\nformat: 1\n---\n" + "".join(
    f"""
## {label}

By {{prf:ref}}`thm-massart`, $x^{i}$ is <b>small</b>.

### Marking

- {i} points.

```python
## a comment
assert "earlier" not in globals()
earlier = {i} * 111
print("<i>", earlier)
```
"""
    for i, label in enumerate(LABELS, 1)
)


@pytest.mark.skipif(not (MASTERS / "solutions").exists(), reason="the masters are kept elsewhere")
@pytest.mark.parametrize("page", [p for p in pages() if p.number], ids=lambda page: page.name)
def test_a_chapters_solutions_pass_their_checks_and_are_typeset(page):
    text = sheet(page, MASTERS / "solutions" / f"{page.name}.md")
    assert re.findall(r"<h2><p>Exercise \d+\.(\d+)", text) == ["5", "6", "7"]
    shown = re.sub(r"<(pre|style)\b.*?</\1>", "", text, flags=re.DOTALL)
    assert re.findall(r".{0,30}(?:\\[a-zA-Z]|\$|:::|\{[a-z:]+\}<code>).{0,30}", shown) == []


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Runs the tool on a file of solutions, and returns the page."""
    choose(monkeypatch, "all")
    (tmp_path / "my masters/solutions").mkdir(parents=True)

    def once(text, *options, name=CHAPTER.name):
        (tmp_path / f"my masters/solutions/{name}.md").write_bytes(text.encode())
        places = ["--masters", str(tmp_path / "my masters"), "--out", str(tmp_path / "out")]
        main(["--chapters", str(CHAPTER.number), *places, *options])
        return (tmp_path / f"out/{CHAPTER.name}.html").read_text(encoding="utf-8")

    return once


def test_a_page_has_numbers_statements_solutions_and_what_the_code_printed(write):
    text = write(MADE_UP)
    assert "Exercise 7.5. Routine: two classifiers" in text
    assert "A class has just two classifiers" in text
    assert text.count(f"By {targets()['thm-massart'].text}, <math") == 3
    assert re.findall(r'"printed">&lt;i&gt; (\d+)', text) == ["111", "222", "333"]
    assert not re.search(r"<(b|i|a|script|link|img)\b", text)


def test_neither_the_order_of_solutions_nor_a_windows_editor_changes_the_page(write):
    head, *sections = re.split(r"(?m)^(?=## ex-)", MADE_UP)
    saved = "\ufeff" + "".join([head, *reversed(sections)]).replace("\n", "\r\n")
    assert write(saved) == write(MADE_UP)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (MADE_UP[MADE_UP.rindex("## ex-") :], "", f"{LABELS[2]} has no solution"),
        (LABELS[1], "ex-convex-hull", "ex-convex-hull is not an unsolved exercise"),
        (LABELS[1], LABELS[0], f"{LABELS[0]} has two solutions"),
        (LABELS[1], "Second", "'Second' names no label"),
        ("not in", "in", f'{LABELS[0]} fails, at line 15 (assert "earlier" in globals())'),
        ("2 * 111", "2 *", f"{LABELS[1]} fails: SyntaxError"),
        ("assert ", "", "it needs an assert"),
        ("```python", "```", "needs one ```python block"),
        ("### Marking", "", "'### Marking'"),
        ("thm-massart", "thm-absent", "refers to 'thm-absent', which does not exist"),
        ("format: 1", "format: 2", "it has format 2"),
        ("format: 1", "", "it must start with"),
    ],
    ids=range(12),
)
def test_a_faulty_file_is_named_and_nothing_is_written(old, new, cause, write, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        write(MADE_UP.replace(old, new))
    message = capsys.readouterr().err
    assert cause in message and f"{CHAPTER.name}.md" in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("07-misspelt", [], "belongs to no chapter"),
        ("01-risk", [], f"{CHAPTER.name}.md: no such file"),
        (CHAPTER.name, ["--chapters", "7,99"], "no chapter 99"),
        (CHAPTER.name, ["--chapters", "seven"], "'seven' is neither"),
        (CHAPTER.name, ["--out", str(ROOT / "_build/html/staff")], "students would see"),
    ],
)
def test_a_wrong_request_is_refused(name, options, cause, write, capsys):
    with pytest.raises(SystemExit, match="2"):
        write(MADE_UP, *options, name=name)
    assert cause in capsys.readouterr().err
