"""Python is fetched only when asked for, from where the build says, and a failure does no harm."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tools import runtime
from tools.reader import reader as new_reader
from tools.serving import serve
from tools.site import use_pyodide

BLOCKED = """for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("no", "SecurityError"); } });
}"""
FAILURES = {
    "worker.js": lambda route: route.abort(),
    "pyodide.mjs": lambda route: route.abort(),
    "pyodide-lock.json": lambda route: route.fulfill(body="<html>Sign in to the network</html>"),
    "pyodide.asm.wasm": lambda route: route.fulfill(body="not a module"),
    "python_stdlib.zip": lambda route: route.fulfill(body="not an archive"),
    "page_session.py": lambda route: route.fulfill(status=503),
    "labsupport-": lambda route: route.fulfill(status=404),
    "scipy-": lambda route: route.abort(),
    "numpy-": lambda route: route.fulfill(body="not the wheel"),
}


def test_a_failed_download_says_so_changes_nothing_and_can_be_retried(reader):
    cell, context = reader.open("01-risk")[2], reader.page.context
    outputs = "boxes => boxes.map((box) => box.innerHTML)"
    before = reader.page.locator(".cell_output").evaluate_all(outputs)
    for name, fail in FAILURES.items():
        context.route(re.compile(re.escape(name)), fail)
        cell.run()
        assert re.match("The download of Python failed .* try again", cell.wait()), name
        assert reader.page.locator(".cell_output").evaluate_all(outputs) == before
        context.unroute(re.compile(re.escape(name)))
    assert cell.run().startswith("Bayes risk 0.090") and cell.wait() == "Done."


def test_the_usual_site_asks_its_makers_for_pyodide_after_one_tap_on_a_phone(
    chromium, site, pyodide, tmp_path
):
    use_pyodide(shutil.copytree(site, tmp_path / "site"), None)
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    held, sizes = [], []

    def answer(route):
        path = pyodide / route.request.url.removeprefix(runtime.ADDRESS)
        sizes.append(path.stat().st_size)
        route.fulfill(path=path, headers={"Access-Control-Allow-Origin": "*"})

    with serve(tmp_path / "site") as address, new_reader(chromium, address, **phone) as reader:
        reader.page.context.route(f"{runtime.ADDRESS}*", answer)
        reader.page.context.route(f"{runtime.ADDRESS}scipy*", lambda route: held.append(route))
        cell = reader.open("01-risk")[1]
        stated = int(re.search(r"(\d+) MB", cell.root.locator(".cell-size").inner_text())[1])
        cell.button("Edit").tap()
        assert not [url for url in reader.requests if re.search(r"pyodide|\.whl|worker", url)]

        cell.button("Run").tap()
        progress = cell.root.locator(".cell-progress")
        expect(progress).to_have_text(re.compile(rf"2\d of {stated} MB"), timeout=120_000)
        assert 0.5 < cell.root.get_by_role("progressbar").evaluate("bar => bar.value") < 0.75
        answer(*held)
        assert cell.wait() == "Done." and reader.faults == []
        assert sum(sizes) / 1e6 == pytest.approx(stated, abs=0.6)
        assert not [url for url in reader.requests if "scikit" in url]
        assert reader.page.evaluate("document.documentElement.scrollWidth") == 360
        assert cell.output.locator("img").bounding_box()["width"] < 360


def test_with_storage_blocked_a_cell_runs_and_the_reader_is_told(chromium, address):
    with new_reader(chromium, address) as reader:
        reader.page.add_init_script(BLOCKED)
        cell = reader.open("lab-a-gpu")[0]
        cell.edit("6 * 7")
        assert "not keeping your changes" in cell.status.inner_text()
        assert cell.run() == "42\n"
        assert reader.faults == []
