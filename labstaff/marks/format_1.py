"""Open a gradebook of format 1, whose record holds only what the grader last wrote in each cell."""

import html
import re
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from labstaff.marks.ledger import GRADES, Decision, Finding, Ledger, Outputs, Row, Version
from labstaff.marks.sheets import Sheet
from labstaff.marks.views import ANSWER_CHANGED, VERSION, same
from labstaff.submissions.labels import label_of
from labstaff.submissions.roster import Student
from labstaff.tables import file_name

_FIRST = "v0"
_NOT_TASKS = {"name", "student", "status", "score", "max_score", "written", "max_written", "total"}
_NOT_TASKS |= {"late", "file", "remarks"}
_HINT = re.compile(r"<tr><td>(\w+)</td><td>[^<]*</td><td>([^<]*)</td></tr>")


def _verdicts(outputs: Outputs, student: str) -> dict[str, Row]:
    """Only the feedback page says which hints were this student's."""
    page = outputs.beside("feedback") / f"{file_name(student)}.html"
    rows = (
        _HINT.findall(page.read_text(encoding="utf-8", errors="replace")) if page.exists() else []
    )
    outcomes = {"Correct.": "passed", "Not answered yet.": "blank"}
    return {
        task: {"outcome": outcomes.get(hint, "failed"), "hint": html.unescape(hint), "where": ""}
        for task, hint in rows
    }


def _as_written(versions: list[Row], row: Row) -> Row:
    """After an interruption there are several versions, and each cell may be from any."""
    cells = dict(versions[-1])
    for version in versions:
        cells |= {k: value for k, value in version.items() if k in row and same(row[k], value)}
    return cells


def migrate(data: dict[str, Any], outputs: Outputs, grades: Sheet, written: Sheet) -> Ledger:
    """The ledger as it was before anything was typed. Merging the sheets then does the rest."""
    ledger = Ledger(data["assignment"])
    past: dict[tuple[str, str], list[Row]] = {}
    for version in data["versions"]:
        for key, cells in version["grades"].items():
            past.setdefault((key, GRADES), []).append(cells)
        for key, cells in version["written"].items():
            if "question" in cells:
                past.setdefault((key.partition(" ")[2], cells["question"]), []).append(cells)
    for (key, name), versions in past.items():
        row = (written if name else grades).rows.get((key, name), {})
        cells = _as_written(versions, row)
        if "student" not in cells:
            continue
        record = ledger.record(cells["student"])
        if name == GRADES:
            record.student = Student(cells["student"], cells["name"])
            remarks = re.sub(r" ?Typed \w+ kept; the grader has \S+\.", "", cells["remarks"])
            record.finding = Finding(
                cells["status"],
                file=cells["file"],
                late=bool(cells["late"]),
                guessed="Matched by the id" in remarks,
                points={k: value for k, value in cells.items() if k not in _NOT_TASKS and value},
                verdicts=_verdicts(outputs, cells["student"]),
                remarks=[remarks.strip()] if remarks.strip() else [],
            )
            file = PurePosixPath(cells["file"])
            if label := label_of(file):
                record.finding.upload, record.finding.time = label.upload, label.time
            after_file = (file.stem, cells["file"].removesuffix(file.suffix))
            record.listed = cells["name"] != cells["student"] or cells["name"] not in after_file
            if record.listed and cells["name"] == cells["student"] and " " in cells["name"]:
                record.student = replace(record.student, id_is_name=True)
            ledger.columns = list({*ledger.columns, *cells})
        else:
            record.finding.texts[name] = row.get("answer", "")
            del cells["answer"]
            if ANSWER_CHANGED in row.get("note", "") and row.get("mark"):
                row["note"] = row["note"].replace(ANSWER_CHANGED, "").strip()
                record.line(name).decisions["mark"] = Decision(row["mark"], "earlier")
                cells["mark"] = row["mark"]
        record.line(name).versions[_FIRST] = Version(cells, {}, "")
        row[VERSION] = _FIRST
    return ledger
