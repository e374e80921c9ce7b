"""What the marking page may ask for and change. Each request opens the gradebook afresh."""

import hashlib
from collections.abc import Callable
from typing import Any

from labstaff.assignments.master import Master, Question
from labstaff.marks.gradebook import Gradebook, opened
from labstaff.marks.ledger import Decision, Outputs, Record
from labstaff.marks.views import LONGEST_CELL, View
from labstaff.pages.feedback import answer_of
from labstaff.pages.prose import prose
from labstaff.pages.render import render
from labstaff.tables import shown, to_number

Json = dict[str, Any]
MOST_COMMENTS = 9  # one for each key from Q to O


class Outdated(ValueError):
    """The page shows something that has changed since."""


def _state(view: View) -> Json:
    return {"mark": view.cells["mark"], "comment": view.cells["comment"], "basis": view.basis}


class Desk:
    def __init__(self, master: Master, outputs: Outputs, say: Callable[[str], None]) -> None:
        self.master, self.outputs, self.say = master, outputs, say
        self._last: dict[str, tuple[str, int, Json]] = {}  # by answer: page, serial, what it saved

    def _question(self, name: str) -> Question:
        if name not in self.master.questions:
            raise ValueError(f"There is no question {name!r}.")
        return self.master.questions[name]

    def _pile(self, book: Gradebook, name: str) -> dict[str, Record]:
        """Answers under keys that hide their authors, in another order for each question."""
        pile = {
            hashlib.sha256(f"{self.master.name} {name} {key}".encode()).hexdigest()[:12]: record
            for key, record in book.ledger.records.items()
            if record.finding.file
        }
        return dict(sorted(pile.items()))

    def _record(self, book: Gradebook, request: Json) -> Record:
        record = self._pile(book, self._question(request["question"]).name).get(request["key"])
        if record is None:
            raise ValueError("That answer is no longer in the gradebook. Reload the page.")
        return record

    def questions(self, request: Json) -> Json:
        with opened(self.master, self.outputs) as book:
            listed = [
                {
                    "name": name,
                    "points": question.points,
                    "prompt": prose(question.prompt),
                    "rubric": prose(question.rubric),
                    "solution": prose(question.solution),
                    "items": [{"points": p, "html": prose(text)} for p, text in question.items],
                    "comments": book.ledger.comments.get(name, []),
                    "answers": [
                        {"key": key, "done": self._is_done(book.views(record)[name])}
                        for key, record in self._pile(book, name).items()
                    ],
                }
                for name, question in self.master.questions.items()
            ]
        return {"assignment": self.master.name, "questions": listed}

    @staticmethod
    def _is_done(view: View) -> bool:
        return bool(view.cells["mark"]) and not view.doubts

    def answer(self, request: Json) -> Json:
        with opened(self.master, self.outputs) as book:
            record, name = self._record(book, request), request["question"]
            view = book.views(record)[name]
            mark, answer = view.line.decisions.get("mark"), answer_of(book, record, name)
            return {
                "html": render("answer.html", answer=answer),
                "typed": answer.text,
                "author": str(record.student) if request.get("names") else "",
                "items": mark.items if mark else [],
                "doubts": view.to_settle,
                "seen": _state(view),
            }

    def save(self, request: Json) -> Json:
        """Store the ``mark`` and the ``comment``, or whichever of them the request has."""
        question = self._question(request["question"])
        if mark := request.get("mark", "").strip():
            if (number := to_number(mark)) is None or not 0 <= number <= question.points:
                raise ValueError(f"A mark is a number from 0 to {question.points:g}.")
            mark = shown(number)
        if len(comment := request.get("comment", "").strip()) > LONGEST_CELL:
            raise ValueError(f"A comment has at most {LONGEST_CELL:,} characters.")
        with opened(self.master, self.outputs) as book:
            record = self._record(book, request)
            view = book.views(record)[question.name]
            for row in book.views(record).values():  # what has changed besides this edit
                book.announce(record, row)
            # A page that is closing cannot wait for its last save before it sends the next.
            page, serial, saved = self._last.get(request["key"], ("", 0, {}))
            follows = page == request["page"] and saved == _state(view)
            if not (follows and serial > request["serial"]):
                if request["seen"] != _state(view) and not follows:
                    raise Outdated("This answer, its mark or its comment was changed elsewhere.")
                items = [int(item) for item in request.get("items", [])]
                decided = {
                    "mark": Decision(mark, view.basis, items=items),
                    "comment": Decision(comment, view.basis),
                }
                for column in decided.keys() & request.keys():
                    view.line.decisions[column] = decided[column]
                    if not decided[column].value:
                        del view.line.decisions[column]
                view = book.views(record)[question.name]
                self._last[request["key"]] = request["page"], request["serial"], _state(view)
            warning = self._store(book, record)
        return {"seen": _state(view), "doubts": view.to_settle, "warning": warning}

    def _store(self, book: Gradebook, own: Record | None) -> str:
        """A spreadsheet may be holding a CSV file. The mark is in the ledger all the same."""
        book.save_ledger(self.say, own)
        try:
            book.write_sheets()
        except PermissionError:
            return "The CSV files cannot be updated now; close them before you stop."
        return ""

    def comments(self, request: Json) -> Json:
        """Add a reusable comment, or remove one."""
        name, text = self._question(request["question"]).name, request["text"].strip()
        with opened(self.master, self.outputs) as book:
            comments = book.ledger.comments.setdefault(name, [])
            if request.get("remove"):
                comments[:] = [comment for comment in comments if comment != text]
            elif not text or len(text) > LONGEST_CELL:
                raise ValueError("Write a comment first.")
            elif text not in comments:
                if len(comments) == MOST_COMMENTS:
                    raise ValueError(f"There are {MOST_COMMENTS} reusable comments; remove one.")
                comments.append(text)
            self._store(book, None)
        return {"comments": comments}
