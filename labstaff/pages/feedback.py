"""What a student is told. Remarks for the staff, and the rubric, stay out of it."""

from typing import Any

from labstaff.marks.gradebook import Gradebook
from labstaff.marks.ledger import GRADES, Record
from labstaff.marks.views import DAYS, FINAL, PENALTY, View, is_excused, same
from labstaff.pages.render import render
from labstaff.submissions.answers import Answer, stored
from labstaff.tables import to_number


def answer_of(book: Gradebook, record: Record, question: str) -> Answer:
    """A gradebook of format 1 has only the text."""
    if digest := record.finding.answers.get(question):
        return stored(digest, book.outputs.records)
    answer = Answer()
    answer.add("text", record.finding.texts.get(question, ""))
    return answer


def _lost(cell: str, points: float) -> bool:
    return (mark := to_number(cell)) is not None and mark < points


def _totals(view: View, most: float) -> list[str]:
    row, sums = view.cells, ("score", "written", "total", FINAL)
    text = render(
        "totals.txt",
        row=row,
        most=most,
        final=row[FINAL] if to_number(row[FINAL]) is not None else "",
        excused=is_excused(row[FINAL]),
        adjusted=any(not same(row[column], view.found[column]) for column in sums),
        penalty=row[PENALTY] if to_number(row[PENALTY]) else "",
        days=row[DAYS],
    )
    return text.splitlines()


def feedback(book: Gradebook, record: Record, kind: str = "html") -> str:
    """As a page, or with the kind "txt" as plain text."""
    master, finding, views = book.master, record.finding, book.views(record)
    row = views[GRADES].cells
    tasks: list[dict[str, Any]] = [
        {
            "name": task.name,
            "earned": row[task.name],
            "points": task.points,
            "by_staff": not same(row[task.name], finding.points.get(task.name, "")),
            "right": [part.replace("_", " ") for part in finding.parts.get(task.name, [])],
            "outcome": "",
            "hint": "",
            "where": "",
            **finding.verdicts.get(task.name, {}),
        }
        for task in master.tasks
        if row[task.name]
    ]
    questions: list[dict[str, Any]] = [
        {
            "name": name,
            "earned": views[name].cells["mark"],
            "points": question.points,
            "comment": views[name].cells["comment"],
            "answer": answer_of(book, record, name),
        }
        for name, question in master.questions.items()
        if name in views
    ]
    reread: dict[str, list[str]] = {}
    for item in (*tasks, *questions):
        if _lost(item["earned"], item["points"]):
            for place in filter(None, map(str.strip, master.reread[item["name"]].split(";"))):
                reread.setdefault(place, []).append(item["name"])
    totals = _totals(views[GRADES], master.points)
    return render(
        f"feedback.{kind}",
        title=f"{master.name}: {row['name']}",
        totals=totals,
        tasks=tasks,
        questions=questions,
        reread=reread,
        remarks=finding.for_student,
    )
