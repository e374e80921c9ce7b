"""The book's pages, in reading order."""

from dataclasses import dataclass
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Page:
    """One page. Only chapters have a number."""

    name: str
    number: int | None

    @property
    def docname(self) -> str:
        return f"book/{self.name}"

    @property
    def path(self) -> Path:
        return ROOT / f"{self.docname}.md"

    @property
    def text(self) -> str:
        return self.path.read_text(encoding="utf-8")

    @property
    def has_code(self) -> bool:
        return self.text.startswith("---\n") and "{code-cell}" in self.text

    @property
    def has_notebook(self) -> bool:
        return self.has_code and self.name != "index"


def pages() -> list[Page]:
    """Every page of ``_toc.yml``."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    found, number = [Page(Path(toc["root"]).name, None)], 0
    for part in toc["parts"]:
        for entry in part["chapters"]:
            number += "numbered" in part
            found.append(Page(Path(entry["file"]).name, number if "numbered" in part else None))
    return found


def parts() -> dict[int, tuple[str, list[Page]]]:
    """The caption and the chapters of each part, by its number."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    numbered = [part for part in toc["parts"] if "numbered" in part]
    found = {}
    for number, part in enumerate(numbered, 1):
        files = {entry["file"] for entry in part["chapters"]}
        if chapters := [page for page in pages() if page.docname in files]:
            found[number] = part["caption"], chapters
    return found


def course_title() -> str:
    return str(yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))["title"])


def find(prefix: str) -> Page:
    """The one page whose name starts with ``prefix``, such as ``07`` or ``lab-a``."""
    matches = [page for page in pages() if page.name.startswith(prefix)]
    if len(matches) != 1:
        names = ", ".join(page.name for page in matches or pages())
        raise SystemExit(f"{prefix!r} must be the start of exactly one of: {names}")
    return matches[0]
