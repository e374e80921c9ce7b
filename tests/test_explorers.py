import io
import itertools
import json
import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from labsupport import plots
from labsupport.explorers import (
    Axis,
    Control,
    Explorer,
    Panel,
    View,
    bars,
    hline,
    line,
    points,
    show,
    vline,
)
from labsupport.explorers._figure import png
from labsupport.explorers._static import html, payload
from labsupport.explorers._widgets import widget
from tools.pages import ROOT

X = np.linspace(0, 1, 11)


def view(height, shape):
    marks = [hline(height, "risk", "level"), line(X, X ** len(shape), "fit")]
    panel = Panel("Title", Axis("x", 0, 1), Axis("y", 0.01, 1, log=True), marks)
    return View([panel], f"{shape} at {height} </script>")


def example(function=view):
    controls = [
        Control("height", "Height", [0.02, 0.1, 0.5], 0.1),
        Control("shape", "S", ["a", "bb"]),
    ]
    return Explorer("Example", controls, function, "A level line crosses a rising curve.")


def test_every_state_is_stored_and_every_array_once():
    data = payload(example())
    states = itertools.product([0.02, 0.1, 0.5], ["a", "bb"])
    assert [data["texts"][s[0]] for s in data["states"]] == [view(*s).sentence for s in states]
    assert len(data["arrays"]) == 1 + 3 + 1 + 2  # the level's x and y, then the curve's
    level = data["marks"][data["panels"][data["states"][2][1]][4]]
    assert np.cumsum(data["arrays"][level[5]]).tolist() == [data["steps"] / 2] * 2


def test_text_cannot_end_the_data_early():
    stored = re.search(r"<script[^>]*>(.*?)</script>", html(example(), b""))[1]
    assert "a at 0.1 </script>" in json.loads(stored)["texts"]


def test_the_picture_puts_a_mark_at_its_height_and_keeps_nothing_of_the_last_view():
    def row_of_level(height):
        pixels = np.asarray(Image.open(io.BytesIO(png(view(height, "a")))))
        red = np.all(pixels == tuple(bytes.fromhex(plots.colour("risk")[1:])), axis=2)
        (rows,) = np.nonzero(red.sum(axis=1) > 200)
        assert np.ptp(rows) <= 3
        return rows.mean()

    low, middle, high = map(row_of_level, [0.02, 0.1, 0.5])
    assert low - middle == pytest.approx(middle - high, abs=2)  # equal ratios, on a log axis
    assert low > high + 100


@pytest.mark.parametrize(
    ("mark", "expected"),
    [
        (line(X, 0.5 + 0 * X, "fit"), []),
        (line([0, 0.2, 0.4, 0.6, 1], [2, 2, 0.5, -1, 0.5], "fit"), ["top 0.1 1", "bottom 0.6 0"]),
        (line([0, 0.5, 1], [[0, 9, 0], [1, 1, np.inf]], "fit"), ["top 0.5 1", "top 1 1"]),
        (line([-3, 0, 1, 4], [7, 0, 1, 7], "fit"), []),
        (hline(3, "risk"), ["top 0.5 1"]),
        (vline(0.3, "guide"), []),
        (vline(1.3, "guide"), ["right 1 0.5"]),
        (points([0.2, -1, 0.5], [5, 0.4, 0.5], "data"), ["top 0.2 1", "left 0 0.4"]),
        (bars([0.3, 0.7], [0.5, 2], "a", width=0.2), ["top 0.7 1"]),
    ],
)
def test_a_value_beyond_the_chart_is_marked_on_the_edge(mark, expected):
    panel = Panel("", Axis("x", 0, 1), Axis("y", 0, 1), [mark])
    sides = mark._departures(panel)
    found = [f"{s} {x:.3g} {y:.3g}" for s, xs, ys in sides for x, y in zip(xs, ys, strict=True)]
    assert found == expected


def test_the_picture_shows_a_level_that_is_above_the_chart():
    pixels = np.asarray(Image.open(io.BytesIO(png(view(5, "a")))))
    rows, columns = np.nonzero(np.all(pixels == (0xC8, 0x40, 0x1A), axis=2)[:100])
    assert 5 < np.ptp(rows) < 15 and 5 < np.ptp(columns) < 15


def test_a_figures_edges_are_marked_on_a_logarithmic_axis_too():
    ax = Figure().add_subplot(xlim=(0, 4), ylim=(0.1, 10), yscale="log")
    ax.plot([0, 1, 2, 3, 4], [1, 100, 1, 0, 1])
    plots.mark_edges(ax)
    marks = {mark.get_marker(): mark.get_xydata().round(9).tolist() for mark in ax.lines[1:]}
    assert marks == {"^": [[0.25, 1]], "v": [[0.75, 0]]}


def test_moving_a_widget_shows_that_state():
    _, controls, picture, readout = widget(example()).children
    controls.children[0].index, controls.children[1].index = 2, 1
    assert bytes(picture.value) == png(view(0.5, "bb"))
    assert "bb at 0.5" in readout.value


def test_a_failing_view_says_so_in_the_readout():
    _, controls, _, readout = widget(
        example(lambda height, shape: view(height, shape) if height < 0.5 else 1 / 0)
    ).children
    controls.children[0].index = 2
    assert "ZeroDivisionError" in readout.value


def test_ticks_are_typeset():
    assert [text for _, text in Axis("λ", 1e-6, 1, log=True)._labelled_ticks()] == [
        "10⁻⁶",
        "10⁻⁴",
        "0.01",
        "1",
    ]
    assert [text for _, text in Axis("x", -1, 1)._labelled_ticks()] == [
        "−1",
        "−0.5",
        "0",
        "0.5",
        "1",
    ]


def test_typeset_numbers_read_back_to_three_figures():
    plain = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
    rng = np.random.default_rng(0)
    for value in rng.normal(size=300) * 10.0 ** rng.integers(-12, 12, 300):
        text = re.sub(r"(^−?)10(?=[⁻¹²³⁴-⁹])", r"\g<1>1×10", plots.typeset(value))
        assert float(text.replace("×10", "e").translate(plain)) == pytest.approx(value, rel=5e-3)


def test_a_bar_is_a_closed_rectangle():
    bar = bars([2], [3], "a", width=1, bottom=1)
    assert np.c_[bar.x, bar.y][:4].tolist() == [[1.5, 1], [2.5, 1], [2.5, 4], [1.5, 4]]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Control("n", "n", [1, 2], default=3), "not one of its values"),
        (lambda: Control("n", "n", [1]), "at least two"),
        (lambda: Axis("λ", 0, 1, log=True), "low end of axis 'λ'"),
        (lambda: line([1, 2], [1, 2, 3], "fit"), "shape"),
        (lambda: line(X, X, "mauve"), "unknown role 'mauve'"),
        (lambda: show("rsik"), "unknown explorer 'rsik'.*'risk'"),
        (
            lambda: payload(Explorer("", [Control(c, c, range(99)) for c in "abc"], view, "")),
            "fewer",
        ),
    ],
)
def test_a_mistake_in_a_definition_is_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


def test_the_guides_example_runs():
    guide = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"## Explorers\n.*?```python\n(.*?)```", guide, re.DOTALL)[1], names)
    assert names["view"](300, 1).sentence.startswith("With 300 points the largest gap is 0.0")
