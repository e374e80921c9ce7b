"""Lab A's own cells, in the cases that its built page does not show."""

from dataclasses import replace

import pytest
from matplotlib import pyplot
from matplotlib.text import Text

from labsupport import deep
from tests.chapters.support import cell_names
from tools.pages import find
from tools.runtime import needs

TINY = {"model": "mlp-1x32", "data": "digits", "n": 20, "epochs": 3}


def cell(text):
    (body,) = [c.body for c in needs.code_cells(find("lab-a")) if text in c.body]
    return body


@pytest.fixture
def page():
    yield cell_names("lab-a", "recorded_runs", "def by_network", "def show_variants")
    pyplot.close("all")


def test_the_first_table_has_every_row_of_the_paper(page):
    table = eval(cell("recorded_runs").splitlines()[-1], page)
    assert [row[:2] for row in table.rows] == [row[:2] for row in deep.paper_table()]


@pytest.mark.parametrize("building", [True, False])
def test_a_failed_run_loses_no_other_and_only_a_notebook_shows_progress(page, capsys, building):
    variants = [TINY | {"variant": variant} for variant in page["VARIANTS"]]
    variants[2] |= {"learning_rate": 1e25}
    page |= {"experiments": variants, "building_the_book": building}
    page |= {"data_dir": None, "out": None, "device": "cpu"}
    exec(cell("deep.sweep("), page)
    printed = capsys.readouterr()
    assert "1 of 5 runs failed" in printed.out and "diverged" in printed.out
    assert printed.err == "" if building else "5/5" in printed.err
    page["learning_curves"](page["records"])
    assert len(pyplot.gca().lines) == len(page["records"]) == 4


@pytest.mark.parametrize("plot", ["learning_curves", "corruption_panels"])
def test_a_plot_of_filtered_runs_says_so(page, plot):
    plain = [record for record in page["recorded"] if record.settings.model == "small-cnn"]
    filtered = [replace(r, settings=replace(r.settings, high_pass=True)) for r in plain]
    for records, said in (plain, False), (filtered, True), (plain + filtered, True):
        page[plot](records)
        assert any("high pass" in text.get_text() for text in pyplot.gcf().findobj(Text)) == said
