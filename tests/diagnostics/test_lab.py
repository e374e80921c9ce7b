"""Lab B: the inspection, the report, the lab on other tables, and what its text claims."""

import io
from contextlib import redirect_stdout

import matplotlib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge

from labsupport import diagnostics as D
from tools.myst import blocks
from tools.pages import find

CELLS = [block.body for block in blocks(find("lab-b").text) if block.name == "code-cell"]
(MARKED,) = [i for i, cell in enumerate(CELLS) if "EDIT THIS CELL" in cell]
(LAST,) = [i for i, cell in enumerate(CELLS) if "diagnostics.report(" in cell]
RNG = np.random.default_rng(0)
DAYS = pd.Series(pd.date_range("2024-01-01", periods=60)[RNG.permutation(60)])
NUMBERS = RNG.normal(2000, 500, 60)


def run(cells, space):
    matplotlib.use("agg")
    from matplotlib import pyplot

    with redirect_stdout(io.StringIO()) as printed, matplotlib.rc_context():
        for cell in cells:
            exec(cell, space)
            pyplot.close("all")
    return " ".join(printed.getvalue().split())


@pytest.fixture(scope="module")
def lab():
    space = {}
    space["printed"] = run(CELLS, space)
    return space


@pytest.mark.parametrize(
    "frame", [pd.DataFrame, lambda c: pd.DataFrame(c).convert_dtypes(), pl.DataFrame]
)
@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (DAYS.dt.date.tolist(), "Dates"),
        (DAYS.astype(str).tolist(), "Dates"),
        (DAYS.dt.strftime("%d/%m/%Y").tolist(), "Dates"),
        (DAYS.dt.strftime("%d.%m.%y").tolist(), "Dates"),
        (DAYS.dt.strftime("%d %b %Y").tolist(), "Dates"),
        (sorted(DAYS.dt.date), "time order"),
        ([f"{v:,.2f}" for v in NUMBERS], "Numbers stored as text"),
        (["n/a", None, *(f"${v:.0f}" for v in NUMBERS[2:])], "Numbers stored as text"),
        ([f"P{v:.0f}" for v in NUMBERS], "belongs in groups"),
        ([np.inf, *NUMBERS[1:].tolist()], "Infinite"),
        ([None, *sorted(DAYS.dt.date)[1:]], "time order"),
        ([None, *sorted(DAYS.astype(str))[1:]], "time order"),
        (sorted(DAYS.astype(str))[:30] * 2, "time order"),
        (list(range(60)), "running count"),
        (["same"] * 60, "same value"),
        ([None, *NUMBERS[1:].tolist()], "Missing values in column 'it' (1)"),
        (NUMBERS.tolist(), "Nothing was found"),
        (list("abc") * 20, "Nothing was found"),
    ],
)
def test_the_inspection_names_what_is_in_a_column(frame, cells, said):
    assert said in D.inspect_table(frame({"fine": NUMBERS[::-1].copy(), "it": cells})).sentence


def test_the_inspection_notices_a_drifting_target_and_a_rare_class():
    rows, walk = RNG.normal(size=(200, 2)), RNG.normal(size=200).cumsum()
    assert "Neighbouring rows" in D.inspect_table(rows, walk).sentence
    assert not D.inspect_table(rows, walk, times=range(200)).warnings
    assert not D.inspect_table(rows, RNG.permutation(walk)).warnings
    assert "True has only 4 rows" in D.inspect_table(rows, np.arange(200) % 50 == 0).sentence


def test_only_the_certificate_and_the_comparison_touch_the_test_rows():
    lines = [line for cell in CELLS for line in cell.splitlines() if "test.X" in line]
    assert [line.split("(")[0].split(".")[-1] for line in lines] == ["certify", "compare"]


def test_what_the_lab_says_of_the_penguins_is_so(lab):
    curve, learning, split = lab["curve"], lab["learning"], lab["split"]
    assert lab["nests"].value_counts().eq(2).all()
    assert [text[:14] for text in lab["inspection"].warnings] == ["Missing values"]
    assert curve.train_error[-1] < 0.005 and not curve.at_edge
    assert curve.validation_error.argmax() == 0
    assert learning.validation_error[-1] - learning.train_error[-1] == pytest.approx(
        0.02, abs=0.005
    )
    assert 0.4 < split.variance / split.loss < 0.5
    assert 0.4 < lab["noise"].noise_fitted.value < 0.6
    assert lab["certificate"].n_groups == pytest.approx(50, abs=3)
    assert lab["comparison"].better == "A"
    assert "no better than always answering 'Yes'" in lab["printed"]
    assert "more than 3 on 0 of 180" in lab["printed"]
    assert np.mean(abs(lab["fit"].predict(lab["new"].X) - lab["new"].y) > 3) > 0.5
    assert "by row error 0.00" in lab["printed"]
    assert lab["certificate"].by_class["FEMALE"].errors == lab["certificate"].errors > 0
    assert repr(lab["page"]).count("No warning") == 6


@pytest.mark.parametrize("timed", [False, True])
def test_editing_the_marked_cell_alone_runs_the_lab_on_a_table_with_nullable_gaps(timed):
    towns = pd.Series(["a", "b", None] * 20, dtype="string")
    flags = pd.Series([True, None, False, False] * 15, dtype="boolean")
    table = pd.DataFrame({"dose": pd.Series([None, *NUMBERS[1:]], dtype="Float64")})
    space = {}
    run(CELLS[: MARKED + 1], space)
    space |= {"X": table.assign(town=towns, flag=flags), "y": NUMBERS / 500, "tolerance": 2}
    space |= {"groups": None, "times": DAYS if timed else None, "rival": DummyRegressor()}
    space |= {"model": space["make_pipeline"](space["columns"], Ridge())}
    space |= {"parameter": "ridge__alpha", "values": [0.1, 1000]}
    printed = run(CELLS[MARKED + 1 : LAST + 1], space)
    assert "misses by more than 2" in printed and ("no certificate" in printed) == timed
    assert len(space["page"].findings) == 7 - timed


def test_every_plot_draws_on_the_axes_that_it_is_given(lab, pyplot):
    figure, axes = pyplot.subplots(6)
    for finding, ax in zip(lab["findings"][1:], axes, strict=True):
        assert finding.plot(ax=ax) is ax and ax.has_data() and ax.get_xlabel()
    assert pyplot.get_fignums() == [figure.number]


def test_the_report_holds_every_sentence_and_prints_on_one_page(lab, tmp_path, chromium):
    lab["page"].save(tmp_path / "check-up.html")
    page = chromium.new_page()
    page.goto((tmp_path / "check-up.html").as_uri())
    assert page.locator("section p").all_inner_texts() == [f.sentence for f in lab["findings"]]
    assert page.evaluate("[...document.images].filter((i) => i.naturalWidth).length") == 6
    for paper in "A4", "Letter":
        assert b"/Count 1\n" in page.pdf(format=paper)


def test_users_text_stays_text_in_the_report(tmp_path):
    nasty = "<b>{x}</b> $\\nope{$ é"
    table = pd.DataFrame({nasty: ["same"] * 60})
    curve = D.ValidationCurve(nasty, (nasty, "b"), np.zeros(2), np.arange(2.0), nasty)
    report = D.report(nasty, D.inspect_table(table), curve, notes=nasty)
    assert "<b>" not in report.html + report._repr_html_() and "&lt;b&gt;{x}" in report.html
    with pytest.raises(ValueError, match=r"end in \.html"):
        report.save(tmp_path / "table.csv")
    with pytest.raises(TypeError, match="title first"):
        D.report(curve)
