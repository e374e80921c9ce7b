"""Sphinx glue for the course."""

from typing import Any

from sphinx.application import Sphinx

PARTS = "api citations execution figures launch numbering printing quiz runner theme"


def setup(app: Sphinx) -> dict[str, Any]:
    for part in PARTS.split():
        app.setup_extension(f"{__name__}.{part}")
    return {"parallel_read_safe": False}
