"""Run every benchmark, or those named: ``python -m benchmarks ridge exact``."""

import argparse
import importlib
import os
import pkgutil
import sys
from pathlib import Path

from tools import masters


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="AREA")
    masters.add_argument(parser)
    options = parser.parse_intermixed_args(argv)
    names = options.names
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"  # before NumPy loads, and inherited by child processes
    found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    areas = [name for name in found if name not in ("accuracy", "harness", "__main__")]
    if unknown := set(names) - set(areas):
        sys.exit(f"unknown benchmark {', '.join(sorted(unknown))}; choose from {', '.join(areas)}")
    folder = options.masters or masters.DEFAULT
    if "grading" in (names or areas) and not (folder / "hw1").is_dir():
        sys.exit(f"the grading benchmark needs hw1, which is not in {folder}: pass --masters DIR")
    print("| Work | Peer | Ours | Peer's | Ratio | Target | Note |\n" + "|---" * 7 + "|")
    missed = False
    for name in names or areas:
        needed = [folder] if name == "grading" else []
        for comparison in importlib.import_module(f"benchmarks.{name}").comparisons(*needed):
            print(comparison.row(), flush=True)
            missed |= comparison.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
