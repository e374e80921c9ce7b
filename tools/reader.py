"""Run a served page's cells as a reader does, through its buttons. For tests and benchmarks."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from playwright.sync_api import Browser, Locator, Page, Route

OUTSIDE = re.compile(r"^https?://(?!127\.0\.0\.1:)")

# Resolves as soon as a cell's Stop button goes. Polling for that takes time from Python.
ENDED = """(cell, timeout) => new Promise((resolve, reject) => {
  const stop = cell.querySelector(".cell-stop");
  const look = () => {
    if (!stop.hidden) return;
    observer.disconnect();
    if (stop.checkVisibility()) reject(new Error("Stop still shows"));
    resolve(cell.querySelector(".cell-status").innerText);
  };
  const observer = new MutationObserver(look);
  observer.observe(stop, { attributes: true });
  setTimeout(() => reject(new Error("the cell has not ended")), timeout);
  look();
})"""
TIMEOUT = 180_000  # milliseconds


@dataclass(frozen=True)
class Cell:
    """One code cell of a page."""

    root: Locator

    def button(self, name: str) -> Locator:
        return self.root.get_by_role("button", name=name, exact=True)

    @property
    def editor(self) -> Locator:
        return self.root.get_by_role("textbox")

    @property
    def output(self) -> Locator:
        return self.root.locator(".cell_output")

    @property
    def status(self) -> Locator:
        return self.root.locator(".cell-status")

    def edit(self, source: str) -> None:
        self.button("Edit").click()
        self.editor.fill(source)

    def wait(self) -> str:
        """The status line, once the cell has ended."""
        return str(self.root.evaluate(ENDED, TIMEOUT))

    def run(self, source: str | None = None) -> str:
        """Run the cell, after changing it if there is a ``source``, and return what it printed."""
        if source is not None:
            self.edit(source)
        self.button("Run").click()
        self.wait()
        return self.output.text_content() or ""


@dataclass(frozen=True)
class Reader:
    """A browser profile, with its script errors, its requests and its workers."""

    page: Page
    address: str
    faults: list[str] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)
    workers: list[Any] = field(default_factory=list)

    def open(self, name: str) -> list[Cell]:
        """Go to a page of the book, and list its cells."""
        self.page.goto(f"{self.address}/book/{name}.html")
        self.page.wait_for_selector("html[data-ready]")
        return [Cell(root) for root in self.page.locator("div.cell").all()]


@contextmanager
def reader(browser: Browser, address: str, **options: Any) -> Iterator[Reader]:
    """A new reader of the site at ``address``, whose outside requests are refused and noted."""
    context = browser.new_context(**options)
    context.set_default_timeout(TIMEOUT)
    visitor = Reader(context.new_page(), address)

    def refuse(route: Route) -> None:
        visitor.faults.append(f"outside request: {route.request.url}")
        route.abort()

    context.route(OUTSIDE, refuse)
    context.on("request", lambda request: visitor.requests.append(request.url))
    visitor.page.on("pageerror", lambda error: visitor.faults.append(str(error)))
    visitor.page.on("worker", lambda worker: visitor.workers.append(worker))
    try:
        yield visitor
    finally:
        context.close()
