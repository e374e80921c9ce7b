import argparse
import sys
from pathlib import Path

from tools.pages import find
from tools.slides import PARTS, build, build_chapter

parser = argparse.ArgumentParser(
    prog="python -m tools.slides", description="Build the lectures, for a browser and PowerPoint."
)
choice = parser.add_mutually_exclusive_group()
choice.add_argument("--part", type=int, choices=PARTS, help="build only this part's deck")
choice.add_argument("--only", metavar="CHAPTER", help="build one chapter alone, such as 07")
parser.add_argument("--out", type=Path, default=Path("_build/slides"), metavar="DIR")
arguments = parser.parse_args()
try:
    if arguments.only:
        written = [build_chapter(find(arguments.only), arguments.out)]
    else:
        written = [build(n, arguments.out) for n in ([arguments.part] if arguments.part else PARTS)]
    for old in arguments.out.glob("part[1-9].html"):
        if int(old.stem[-1]) not in PARTS:
            print(f"{old} is left from an earlier build: this course no longer has that part.")
except (ValueError, OSError) as error:
    sys.exit(str(error))
for path in written:
    print(path.with_suffix(".html"), path, sep="\n")
