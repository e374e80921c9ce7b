"""Write a printable page of the staff's solutions for each chapter."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from labstaff import chapters
from tools import masters
from tools.pages import ROOT, Page, pages
from tools.solutions.reading import unsolved
from tools.solutions.sheet import sheet

PUBLISHED = (ROOT / "_build" / "html", ROOT / "book", ROOT / "notebooks")


def _chosen(text: str | None) -> list[Page]:
    numbered = {page.number: page for page in pages() if page.number}
    numbers = list(numbered) if text is None else chapters.parse(text)
    if unknown := [number for number in numbers if number not in numbered]:
        raise ValueError(f"the course has no chapter {unknown[0]}")
    return [numbered[number] for number in numbers]


def _write(chosen: list[Page], folder: Path, out: Path) -> None:
    if any(out.resolve().is_relative_to(place.resolve()) for place in PUBLISHED):
        raise ValueError(f"students would see {out}: choose another folder for --out")
    if not folder.is_dir():
        raise ValueError(f"there is no {folder}: name the masters' folder with --masters DIR")
    for path in folder.glob("[0-9]*.md"):
        if not (ROOT / "book" / path.name).exists():
            raise ValueError(f"{path} belongs to no chapter: there is no book/{path.name}")
    paths = {page: folder / f"{page.name}.md" for page in chosen}
    sheets = {
        page.name: sheet(page, path)
        for page, path in paths.items()
        if path.exists() or unsolved(page)
    }
    if not sheets:
        raise ValueError("these chapters have no exercises without solutions")
    out.mkdir(parents=True, exist_ok=True)
    for name, text in sheets.items():
        (out / f"{name}.html").write_text(text, encoding="utf-8", newline="\n")
        print(out / f"{name}.html")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.solutions", description=__doc__)
    parser.add_argument("--chapters", metavar="LIST", help="such as 1-8,12 (default: all)")
    masters.add_argument(parser)
    default = ROOT / "_build" / "solutions"
    text = "default: _build/solutions"
    parser.add_argument("--out", type=Path, default=default, metavar="DIR", help=text)
    options = parser.parse_args(argv)
    folder = (options.masters or masters.DEFAULT) / "solutions"
    try:
        _write(_chosen(options.chapters), folder, options.out.expanduser())
    except (ValueError, OSError) as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
