"""Find an explorer by name, and show it in the way that suits the place."""

import base64
import importlib
import os
import pkgutil
from collections.abc import Callable

from labsupport import _checks
from labsupport.explorers import _static, chapters
from labsupport.explorers._definition import Explorer
from labsupport.explorers._figure import png

STATIC_SETTING = "LABSUPPORT_STATIC"
# Python in a page of the website has no widgets, and puts its own way of showing here.
presenter: Callable[[Explorer | str], None] | None = None


def names() -> list[str]:
    """The names of the book's explorers."""
    modules = pkgutil.iter_modules(chapters.__path__)
    return [module.name for module in modules if not module.name.startswith("_")]


def load(name: str) -> Explorer:
    """One of the book's explorers."""
    name = _checks.choice(name, "explorer", names())
    return importlib.import_module(f"{chapters.__name__}.{name}").explorer


def show(explorer: Explorer | str) -> None:
    """Display an explorer, or the book's explorer of that name, below a notebook cell.

    In a notebook it is made of widgets. When the environment variable ``LABSUPPORT_STATIC``
    is ``1``, as it is while the book builds, every state is computed and stored instead.
    """
    if presenter:
        presenter(explorer)
        return
    from IPython.display import display

    if not isinstance(explorer, Explorer):
        explorer = load(explorer)
    if os.environ.get(STATIC_SETTING) != "1":
        from labsupport.explorers._widgets import widget

        display(widget(explorer))
        return
    view = explorer._at()
    picture = png(view, dpi=150, compression=6)
    title = explorer.title if explorer.title.endswith("?") else f"{explorer.title}."
    caption = f"{title} {_static.default_state(explorer)} {view.sentence}"
    bundle = {
        "text/html": _static.html(explorer, picture),
        "image/png": base64.b64encode(picture).decode(),
    }
    display(bundle, raw=True, metadata={"explorer": {"caption": caption, "alt": explorer.alt}})
