"""The findings of a check-up, gathered on one page that can be saved, sent and printed."""

import base64
import io
import os
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from labsupport import __version__, plots
from labsupport.diagnostics._report import Finding, wrapped

HEADINGS = {
    "Inspection": "What is in the table?",
    "ValidationCurve": "Which setting?",
    "LearningCurve": "Would more data help?",
    "ErrorSplit": "How much of the error is variance?",
    "Randomization": "How much noise can it fit?",
    "HoldoutCertificate": "What can be promised?",
    "Comparison": "Is model A better than model B?",
}
_TEMPLATE = Path(__file__).with_name("report.html")


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """Some findings under a title. It prints their warnings, and a notebook offers the file.

    Attributes
    ----------
    title, notes, findings
        As they were given to `report`.
    """

    title: str
    notes: str
    findings: tuple[Finding, ...]

    @cached_property
    def html(self) -> str:
        """The page, which holds its own pictures and asks for nothing from elsewhere."""
        sections = "\n".join(map(_section, self.findings))
        texts = {"title": escape(self.title), "notes": escape(self.notes)}
        template = _TEMPLATE.read_text(encoding="utf-8")
        return template.format(**texts, sections=sections, version=__version__)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to an HTML file. A browser prints it, or makes a PDF of it."""
        if (path := Path(path).expanduser()).suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"the report is a web page, so {path.name!r} should end in .html")
        path.write_text(self.html, encoding="utf-8")

    def __repr__(self) -> str:
        lines = [
            f"- {_heading(finding)} {'See its warning.' if _warns(finding) else 'No warning.'}"
            for finding in self.findings
        ]
        return "\n".join([wrapped(self.title), *lines])

    def _repr_download_(self) -> tuple[str, str]:
        """The name and the text of the file that a cell run in the book's page offers."""
        return "check-up.html", self.html

    def _repr_html_(self) -> str:
        name, text = self._repr_download_()
        address = f"data:text/html;base64,{base64.b64encode(text.encode()).decode()}"
        link = f'<a download="{name}" href="{address}">Download {name}</a>'
        return f"<pre>{escape(repr(self))}</pre><p>{link}</p>"


def report(title: str, *findings: Finding, notes: str = "") -> Report:
    """Gather results on one page, each with its sentences and its picture.

    Parameters
    ----------
    title
        The page's heading.
    *findings
        Results of the other functions of this module. One of each fits on a printed page.
    notes
        What the results do not say: where the data come from, and what the models are.

    Returns
    -------
    Report
        Call its ``save("check-up.html")``.
    """
    if not isinstance(title, str):
        raise TypeError("report takes a title first, and then the results")
    for finding in findings:
        if not isinstance(finding, Finding):
            kind = type(finding).__name__
            raise TypeError(f"report takes the results of labsupport.diagnostics, not a {kind}")
    return Report(title, str(notes), findings)


def _heading(finding: Finding) -> str:
    return HEADINGS[type(finding).__name__]


def _warns(finding: Finding) -> bool:
    return bool(finding.warnings) or "Warning:" in finding.sentence


def _section(finding: Finding) -> str:
    text = escape(finding.sentence).replace("Warning:", "<strong>Warning:</strong>")
    picture = ""
    if hasattr(finding, "plot"):
        file = io.BytesIO()
        with mpl.rc_context(plots.SETTINGS | {"font.size": 10, "legend.fontsize": 9}):
            figure = Figure(figsize=(4.6, 2.1))
            finding.plot(figure.subplots())
            figure.savefig(file, format="png", dpi=150, facecolor="white")
        source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
        picture = f'<img src="{source}" alt="A chart of the numbers in this section.">'
    return f"<section><div><h2>{_heading(finding)}</h2><p>{text}</p></div>{picture}</section>"
