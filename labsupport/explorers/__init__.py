"""Figures with controls. One definition serves the static site, notebooks and print.

>>> import numpy as np
>>> x = np.linspace(0, 1, 50)
>>> def view(power):
...     curve = line(x, x**power, "fit", "x to the power")
...     panel = Panel("Powers", Axis("x", 0, 1), Axis("y", 0, 1), [curve])
...     return View([panel], f"At x = 0.5 the curve is at {0.5**power}.")
>>> powers = Explorer("Powers", [Control("power", "Power", [1, 2, 3])], view, "A straight line.")
>>> powers.view(power=2).sentence
'At x = 0.5 the curve is at 0.25.'

In a notebook, ``show(powers)`` displays it.
"""

from labsupport.explorers._definition import Control, Explorer
from labsupport.explorers._display import show
from labsupport.explorers._marks import (
    Axis,
    Mark,
    Panel,
    View,
    area,
    band,
    bars,
    hline,
    line,
    points,
    vline,
)

__all__ = [
    "Axis",
    "Control",
    "Explorer",
    "Mark",
    "Panel",
    "View",
    "area",
    "band",
    "bars",
    "hline",
    "line",
    "points",
    "show",
    "vline",
]
