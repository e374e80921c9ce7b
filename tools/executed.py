"""Execute the pages in parallel, into a cache that any change to the package empties.

MyST-NB's own cache looks only at a page's code, so it would serve stale output after a
change to ``labsupport``, and it runs one page at a time.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from jupyter_cache.executors.utils import single_nb_execution
from myst_nb.core.read import read_myst_markdown_notebook

from tools.pages import ROOT, Page

# One thread each keeps the numbers the same from build to build.
KERNEL_SETTINGS = dict.fromkeys(
    ["LABSUPPORT_STATIC", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"
)


def fingerprint(package: Path = ROOT / "labsupport") -> str:
    """A hash of the package's files and of the versions of what it computes with."""
    digest = hashlib.sha256()
    for path in sorted(package.rglob("*")):
        if path.suffix in (".py", ".json"):
            digest.update(path.relative_to(package).as_posix().encode() + path.read_bytes())
    for name in ("numpy", "scipy", "scikit-learn", "matplotlib", "torch"):
        digest.update(metadata.version(name).encode())
    return digest.hexdigest()[:16]


def folder(build: Path) -> Path:
    """The cache of this build folder, emptied if the package has changed."""
    cache, current = build / "executed", fingerprint()
    if not (cache / current).exists():
        shutil.rmtree(cache, ignore_errors=True)
        cache.mkdir(parents=True)
        (cache / current).touch()
    return cache


def _execute(page: Page, notebook: Any, timeout: int) -> tuple[Page, Any]:
    # The kernel may send a line in pieces, and MyST-NB's own merging would break it there.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        return page, single_nb_execution(
            notebook, folder, timeout, allow_errors=False, coalesce_streams=True
        )


def fill(path: Path, wanted: Sequence[Page], timeout: int, say: Callable[[str], None]) -> None:
    """Execute those pages that the cache lacks. A failing cell raises ValueError."""
    cache, waiting = get_cache(path), []
    for page in reversed(wanted):  # the slowest pages come last in the book
        notebook = read_myst_markdown_notebook(page.text)
        try:
            cache.match_cache_notebook(notebook)
        except KeyError:
            waiting.append(delayed(_execute)(page, notebook, timeout))
    os.environ.update(KERNEL_SETTINGS)
    jobs = max(1, min(len(waiting), os.cpu_count() or 1, 8))
    failures = []
    for page, result in Parallel(jobs, prefer="threads", return_as="generator_unordered")(waiting):
        if result.err is not None:
            failures.append(f"{page.docname}.md failed:\n{result.exc_string}")
            continue
        say(f"executed {page.name} in {result.time:.1f} s")
        bundle = CacheBundleIn(result.nb, str(page.path), data={"execution_seconds": result.time})
        cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
    if failures:
        raise ValueError("\n".join(failures))


def cells(path: Path, page: Page) -> list[Any]:
    """The code cells of a page that the cache holds, with their outputs."""
    _, notebook = get_cache(path).merge_match_into_notebook(read_myst_markdown_notebook(page.text))
    return [cell for cell in notebook.cells if cell.cell_type == "code"]
