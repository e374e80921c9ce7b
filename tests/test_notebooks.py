import re
import subprocess
import sys

import nbformat
import pytest

from tools import myst, notebooks, plain_citations, quiz
from tools.pages import ROOT, Page, pages
from tools.plain import FORMULA
from tools.runtime import needs
from tools.solutions.reading import unsolved

WITH_NOTEBOOK = [page for page in pages() if page.has_notebook]
MYST = r"\{[\w:-]+\}`|^ *:::|```\{|^\([\w-]+\)=|\$\$ *\([\w-]+\)|^:[\w-]+:|\.md\)|\\newcommand"
each_notebook = pytest.mark.parametrize("page", WITH_NOTEBOOK, ids=lambda page: page.name)


def committed(page):
    return (ROOT / "notebooks" / f"{page.name}.ipynb").read_text(encoding="utf-8")


@each_notebook
def test_the_notebook_is_current(page):
    assert committed(page) == notebooks.notebook_text(page), "run `make notebooks`"


@each_notebook
def test_no_myst_is_left(page):
    notebook = nbformat.reads(committed(page), 4)
    nbformat.validate(notebook)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert re.findall(MYST, prose, re.MULTILINE) == []
    assert prose.count("<details>") == prose.count("</details>")
    assert prose.count("<summary>Solution") == page.text.count("{exercise}") - len(unsolved(page))


@each_notebook
def test_a_notebook_alone_has_no_dead_link_and_runs_all_the_pages_code(page):
    cells = nbformat.reads(committed(page), 4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert re.findall(r"\]\((?!https?://)[^)]*\)", myst.EQUATION.sub("", prose)) == []
    theorems = re.findall(r"^(> )?\*\*(?:Theorem|Lemma|Definition) \d", prose, re.MULTILINE)
    assert theorems == ["> "] * len(re.findall(r"\{prf:(theorem|lemma|definition)\}", page.text))
    assert not [m[0] for m in FORMULA.finditer(prose) if "\n>" in m[0]]
    code = [cell for cell in cells if cell.cell_type == "code"][1:]
    for cell, block in zip(code, needs.code_cells(page), strict=True):
        assert cell.source.endswith(block.body)
        assert ("jupyter" in cell.metadata) == ("solution" in cell.metadata.get("tags", []))


def test_no_cell_needs_a_name_from_a_folded_solution(tmp_path):
    for page in WITH_NOTEBOOK:
        notebook = nbformat.reads(committed(page), 4)
        notebook.cells = [c for c in notebook.cells if "solution" not in c.metadata.get("tags", [])]
        nbformat.write(notebook, tmp_path / f"{page.name}.ipynb")
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("page", [p for p in pages() if p.number], ids=lambda page: page.name)
def test_a_chapter_has_its_explorer_quiz_and_solved_exercises(page):
    names = [block.name for block in myst.blocks(page.text)]
    assert page.text.count("explorers.show(") == 1
    assert names.count("quiz") == 3
    assert names.count("solution") + names.count("solution-start") == 4
    assert names.count("exercise") == 4 + len(unsolved(page))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("```{raw} html\n<b>\n```", "directive 'raw'"),
        ("{kbd}`Ctrl`", "role {kbd}"),
        ("{eq}`eq-nowhere`", "eq-nowhere"),
        ("{cite:t}`nobody1999`", "nobody1999"),
    ],
)
def test_what_a_notebook_cannot_show_stops_the_generator(text, message):
    class Draft(Page):
        @property
        def text(self):
            return f"# Title\n\n{text}\n"

    with pytest.raises(ValueError, match=re.escape(message)):
        notebooks.notebook_text(Draft("draft", None))


def test_citations_read_as_author_and_year():
    assert plain_citations.cite("rossi2018", textual=True)[0] == "Rossi (2018)"
    text, keys = plain_citations.cite("mohri2018{Theorem 3.3},shalev2014", textual=False)
    assert text == "(Mohri et al., 2018, Theorem 3.3; Shalev-Shwartz and Ben-David, 2014)"
    assert keys == ["mohri2018", "shalev2014"]
    assert "Györfi" in plain_citations.reference("devroye1996")


@pytest.mark.parametrize(
    ("options", "message"),
    [("- [ ] a\n\n  why\n- [ ] b\n\n  why", "exactly one"), ("- [x] a\n- [ ] b", "no explanation")],
)
def test_a_malformed_quiz_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        quiz.parse(f"Which?\n\n{options}")
