"""Sphinx glue for the course."""

from typing import Any

from sphinx.application import Sphinx

PARTS = (
    "api api_layout chapter_map citations execution figures folds launch mathematics numbering "
    "playground printing quiz runner search selection theme things_to_try title"
)


def setup(app: Sphinx) -> dict[str, Any]:
    for part in PARTS.split():
        app.setup_extension(f"{__name__}.{part}")
    return {"parallel_read_safe": False}
