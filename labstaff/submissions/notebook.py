"""Read a submitted notebook: its cells and its stamp.

Only the type, source and pictures of cells are read. The rest is what editors damage, and
what a validator would reject a good answer for.
"""

import ast
import json
import re
from dataclasses import dataclass, field
from typing import Any

from labstaff.assignments.master import Master

_STAMP = re.compile(r"^HANDOUT\s*=\s*(\{.*?^\})", re.M | re.S)
_TYPED_ID = re.compile(r"""^STUDENT_ID *= *(?:"(.*?)"|'(.*?)'|(\d+))""", re.M)
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")


class Ungradable(Exception):
    """A submission gets this status and an empty score."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True)
class Cell:
    is_code: bool
    source: str
    pictures: dict[str, str] = field(default_factory=dict)  # data URLs: attached, or saved output


def _joined(text: Any) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text)


def _pictures(cell: dict[str, Any]) -> dict[str, str]:
    attached, outputs = cell.get("attachments"), cell.get("outputs")
    bundles = dict(attached) if isinstance(attached, dict) else {}
    for i, output in enumerate(outputs if isinstance(outputs, list) else []):
        bundles[f"output {i}"] = output.get("data") if isinstance(output, dict) else None
    return {
        name: f"data:{kind};base64,{''.join(_joined(bundle[kind]).split())}"
        for name, bundle in bundles.items()
        for kind in PICTURE_TYPES
        if isinstance(bundle, dict) and kind in bundle
    }


def read_cells(data: bytes) -> list[Cell]:
    """The cells of an .ipynb file."""
    try:
        text = data.decode(json.detect_encoding(data), errors="replace")
        content = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if not data.strip():
            raise Ungradable("not-a-notebook", "The file is empty.") from None
        if text.lstrip().startswith("{"):
            reason = f"The notebook's JSON is cut short or damaged ({error})."
            raise Ungradable("invalid-json", reason) from None
        kinds = {b"%PDF": "a PDF", b"PK\x03\x04": "a zip or Office file", b"<": "a web page"}
        kind = next((k for start, k in kinds.items() if data.startswith(start)), "something else")
        raise Ungradable("not-a-notebook", f"The file is not a notebook but {kind}.") from None
    if not isinstance(content, dict) or not isinstance(content.get("cells"), list):
        raise Ungradable("not-a-notebook", "The file is JSON, but has no list of cells.")
    cells = []
    for cell in content["cells"]:
        if not isinstance(cell, dict):
            raise Ungradable("not-a-notebook", "The file's list of cells holds other things.")
        source = _joined(cell.get("source") or "")
        source = source.replace("\r\n", "\n").encode(errors="replace").decode()
        cells.append(Cell(cell.get("cell_type", "code") == "code", source, _pictures(cell)))
    return cells


def typed_id(cells: list[Cell]) -> str:
    """The last id that is assigned to STUDENT_ID."""
    found = ["".join(match).strip() for cell in cells for match in _TYPED_ID.findall(cell.source)]
    return next(filter(None, reversed(found)), "")


def read_stamp(cells: list[Cell]) -> dict[str, Any]:
    """The notebook's HANDOUT, with any typed id as its student; nothing if it is unreadable."""
    for cell in cells:
        if found := _STAMP.search(cell.source):
            try:
                stamp = json.loads(json.dumps(ast.literal_eval(found[1])))
            except (ValueError, SyntaxError, TypeError, RecursionError):
                continue
            if isinstance(stamp, dict) and isinstance(stamp.get("numbers"), dict):
                student = typed_id(cells) if "choices" in stamp else stamp.get("student", "")
                return stamp | {"student": str(student)}
    return {}


def is_for(master: Master, cells: list[Cell]) -> bool:
    """Whether this is an attempt at the assignment, by its stamp or else by the names in it."""
    if read_stamp(cells).get("assignment") == master.name:
        return True
    names = re.compile(rf"^\s*(def\s+)?({'|'.join(master.exercises)})\s*[(=:]", re.M)
    return any(names.search(cell.source) for cell in cells)
