"""The templates. Everything that reaches an HTML page is escaped, unless ``prose`` made it."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from labstaff.pages.prose import prose
from labstaff.tables import shown

TEMPLATES = Environment(
    loader=PackageLoader("labstaff.pages"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(prose=prose, mark=shown)


def render(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(values)
