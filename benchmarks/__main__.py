"""Run every benchmark, or those named: ``python -m benchmarks ridge exact``."""

import importlib
import os
import pkgutil
import sys
from pathlib import Path


def main(names: list[str]) -> int:
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"  # before NumPy loads, and inherited by child processes
    found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    areas = [name for name in found if name not in ("accuracy", "harness", "__main__")]
    if unknown := set(names) - set(areas):
        sys.exit(f"unknown benchmark {', '.join(sorted(unknown))}; choose from {', '.join(areas)}")
    print("| Work | Peer | Ours | Peer's | Ratio | Target | Note |\n" + "|---" * 7 + "|")
    missed = False
    for name in names or areas:
        for comparison in importlib.import_module(f"benchmarks.{name}").comparisons():
            print(comparison.row(), flush=True)
            missed |= comparison.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
