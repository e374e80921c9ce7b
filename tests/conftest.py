import json
from pathlib import Path

import pytest

from tools import runtime
from tools.pages import course, left_out

ROOT = Path(__file__).parents[1]
SLOWEST = ("test_lite", "test_runner", "test_cells", "test_download")
FOR_ANY_SITE = ("test_files", "test_no_solutions")


@pytest.fixture(scope="session")
def reference():
    """``reference(kind)`` lists the independently computed cases of that kind."""
    cases = json.loads((ROOT / "tests" / "reference.json").read_text(encoding="utf-8"))["cases"]

    def of_kind(kind):
        found = [case for case in cases if case["kind"] == kind]
        assert found, f"no reference cases of kind {kind}"
        return found

    return of_kind


@pytest.fixture(scope="session")
def site():
    """The built site. ``make test`` builds it first."""
    folder = ROOT / "_build" / "html"
    if not (folder / "index.html").exists():
        pytest.skip("there is no site yet: run `make book` or `python -m tools.book`")
    return folder


@pytest.fixture(scope="session")
def pyodide():
    if (folder := runtime.local_copy()) is None:
        pytest.skip("PYODIDE_DIR names no copy of Pyodide: `make pyodide` fetches one")
    return folder


@pytest.fixture(scope="module")
def chromium():
    from tools import browser

    with browser.chromium() as started:
        yield started


def needs_what_is_left_out(item):
    """Browser tests name pages of the whole book, except those that open every page in turn."""
    values = item.callspec.params.values() if hasattr(item, "callspec") else ()
    used = getattr(item, "fixturenames", ())
    return ("site" in used and "opened" not in used and item.path.stem not in FOR_ANY_SITE) or (
        item.path.stem == "test_handouts" and not left_out().isdisjoint(map(str, values))
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In a parallel run, tests that share a costly fixture go to the same worker.

    The slowest files start first, so that no worker waits for another at the end.
    """
    items.sort(key=lambda item: item.path.stem not in SLOWEST)
    for item in items:
        page = getattr(item, "callspec", None) and item.callspec.params.get("opened")
        item.add_marker(pytest.mark.xdist_group(page or item.path.stem))
        if not course().whole and needs_what_is_left_out(item):
            item.add_marker(pytest.mark.skip("it needs chapters that _config.yml leaves out"))


def pytest_addoption(parser):
    from tools.masters import HELP, folder

    parser.addoption("--masters", type=folder, metavar="DIR", help=HELP)


def pytest_configure(config):
    from tests import masters

    masters.MASTERS = config.getoption("masters") or masters.MASTERS
