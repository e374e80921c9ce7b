"""The live rendering: stock ipywidgets (7 or 8), with each view computed on demand."""

import html
from typing import Any

import ipywidgets

from labsupport.explorers._definition import Control, Explorer
from labsupport.explorers._figure import png


def _width(control: Control) -> str:
    """Room for the label and the longest value, and for the slider or the menu's arrow."""
    letters = len(control.label) + max(map(len, control.texts))
    return f"{0.6 * letters + (5 if control._is_menu else 16):.0f}em"


def widget(explorer: Explorer) -> ipywidgets.VBox:
    """A box that holds the title, the controls, the picture and the readout, in that order."""
    controls = [
        (ipywidgets.Dropdown if control._is_menu else ipywidgets.SelectionSlider)(
            options=control.texts,
            index=control._start,
            description=control.label,
            style={"description_width": "initial"},
            layout={"width": _width(control), "max_width": "100%"},
        )
        for control in explorer.controls
    ]
    picture = ipywidgets.Image(format="png", layout={"max_width": "100%", "width": "800px"})
    readout = ipywidgets.HTML()

    def redraw() -> None:
        view = explorer._at([control.index for control in controls])
        picture.value = png(view)
        readout.value = f'<p role="status" style="line-height:1.5">{html.escape(view.sentence)}</p>'

    def on_move(_: Any) -> None:
        try:
            redraw()
        except Exception as error:  # Jupyter would hide it, and the slider would look dead
            readout.value = f'<p role="alert">This view failed: {html.escape(repr(error))}</p>'

    redraw()
    for control in controls:
        control.observe(on_move, names="index")
    title = ipywidgets.HTML(f"<b>{html.escape(explorer.title)}</b>")
    row = ipywidgets.Box(controls, layout={"flex_flow": "row wrap"})
    return ipywidgets.VBox([title, row, picture, readout])
