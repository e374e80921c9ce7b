"""Build the book: ``python -m tools.book``, or one page alone with ``--only 07``."""

import argparse
import contextlib
import io
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from jupyter_book.sphinx import build_sphinx

from tools import notebooks, prerequisites, site
from tools.course import in_words
from tools.pages import ROOT, Page, course, find
from tools.runtime import copies

FROM_PAGES = ("book", "_images", "_downloads")  # Sphinx adds to these folders, and never removes


def _sphinx(out: Path, builder: str, settings: dict[str, Any], **options: Any) -> bool:
    result = build_sphinx(
        ROOT,
        out / builder,
        noconfig=True,
        path_config=str(ROOT / "_config.yml"),
        confoverrides={"external_toc_path": (ROOT / "_toc.yml").as_posix(), **settings},
        builder=builder,
        doctreedir=str(out / "doctrees"),
        **options,
    )
    return not result


def build(builder: str = "html", out: Path = ROOT / "_build") -> bool:
    """Build every page into ``out / builder``. Any warning or failing cell is a failure."""
    if stale := notebooks.of_another_course():
        raise SystemExit(
            f"notebooks/{stale[0]} was written for another title or other chapters than "
            "_config.yml gives. Run `make notebooks`, and commit what changes."
        )
    for name in FROM_PAGES:
        shutil.rmtree(out / builder / name, ignore_errors=True)
    settings = {"nitpicky": True, "latex_individualpages": False}
    built = _sphinx(out, builder, settings, freshenv=True, warningiserror=True, keep_going=True)
    for number, lacking in prerequisites.unmet().items() if built else ():
        print(f"Note: chapter {number} builds on {in_words(lacking)}, which the course leaves out.")
    return built


def draft_folder(page: Page) -> Path:
    return ROOT / "_build" / "draft" / page.name


def draft(page: Page) -> bool:
    """Execute and write one page, and report its own warnings only."""
    if not page.included:
        raise SystemExit(f"{page.name} is left out: _config.yml has {in_words(course().chapters)}")
    settings = {"course_only": page.name, "nitpicky": True, "latex_individualpages": False}
    log = io.StringIO()
    with contextlib.redirect_stdout(log), contextlib.redirect_stderr(log):
        built = _sphinx(draft_folder(page), "html", settings, filenames=[str(page.path)])
    lines = re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", log.getvalue()).splitlines()
    own = [line for line in lines if page.name in line and re.search("WARNING|ERROR|CRIT", line)]
    print("\n".join([line for line in lines if line.startswith("executed")] + own))
    print(draft_folder(page) / "html" / f"{page.docname}.html" if built else "\n".join(lines[-60:]))
    if built:
        site.finish(draft_folder(page) / "html", draft=True)
    return built and not own


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", metavar="PAGE", help="the start of one page's name")
    parser.add_argument(
        "--self-contained", type=Path, metavar="DIR", help="put the Pyodide in DIR into the site"
    )
    options = parser.parse_args()
    if options.only:
        return 0 if draft(find(options.only)) else 1
    if options.self_contained:
        try:
            copies.checked(options.self_contained)
        except ValueError as error:
            parser.error(str(error))
    if not build():
        return 1
    site.finish(ROOT / "_build" / "html", options.self_contained)
    return 0


if __name__ == "__main__":
    sys.exit(main())
