"""A zip of feedback files, named so that the platform gives each to its student."""

import io
import json
import re
import textwrap
import zipfile
from pathlib import PurePosixPath

from labstaff.marks.gradebook import Gradebook
from labstaff.marks.ledger import Record
from labstaff.pages.feedback import feedback
from labstaff.platforms.formats import PLATFORMS
from labstaff.platforms.marks import Filled
from labstaff.submissions.labels import Label, label_of
from labstaff.submissions.roster import Student
from labstaff.tables import file_name


def _as_notebook(text: str) -> str:
    """Indented lines are shown as they are, so nothing in them is taken for markup."""
    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, 90) or [""]]
    source = "# Feedback\n\n" + "".join(f"    {line}\n" for line in lines)
    cell = {"cell_type": "markdown", "metadata": {}, "source": source}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def _entry(book: Gradebook, to: str, student: Student, record: Record) -> tuple[str, str] | None:
    """A name and its content, or None if the platform could not tell whose it is."""
    # Late work may have come by e-mail, while the platform still holds an earlier upload.
    findings = (record.finding, *record.earlier[::-1])
    files = [PurePosixPath(finding.file) for finding in findings if not finding.withdrawn]
    uploads = [(f, label) for f in files if (label := label_of(f)) and label.platform == to]
    if to == "moodle":
        who = re.sub(r"[/\\]", " ", student.name)
        uploads = [(files[0], Label(to, "", who, student.participant, 0, "", False))]
    if to == "blackboard" and not uploads:
        return f"{file_name(student.id)}_feedback.html", feedback(book, record)
    if not uploads:
        return None
    file, label = uploads[0]
    if to != "canvas":
        return f"{PLATFORMS[to].feedback_prefix(label)}feedback.html", feedback(book, record)
    # Canvas gives the feedback the name of the student's own file, so it must be of that kind.
    text = feedback(book, record, "txt")
    return (file.name, _as_notebook(text)) if file.suffix.lower() == ".ipynb" else None


def bundle(book: Gradebook, to: str, filled: Filled) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, record in filled.records.items():
            if not record.finding.file:
                continue
            if entry := _entry(book, to, student, record):
                archive.writestr(entry[0], entry[1].encode(errors="replace"))
            else:
                page = book.outputs.beside("feedback") / f"{file_name(record.student.id)}.html"
                filled.note("No notebook from the platform, so send this yourself", page)
    return data.getvalue()
