"""Work out a student's rows from the grader's finding and the staff's decisions."""

import re
from dataclasses import dataclass, field

from labstaff.assignments.master import Master
from labstaff.marks.course import Work
from labstaff.marks.ledger import GRADES, Decision, Finding, Line, Record, Row
from labstaff.submissions.times import read_time
from labstaff.tables import plain_cell, shown, to_number

LONGEST_CELL = 30_000  # Excel splits a row at a cell of more than 32,767 characters
# These names hold spaces, so that no task can have one of them.
DAYS, PENALTY, FINAL = "days late", "late penalty", "final mark"
FOUND, TYPED, SETTLE = "found by grader", "typed by staff", "to settle"
SUBMISSION, VERSION = "submission id", "row version"
WRITTEN_COLUMNS = ["question", "student", "answer", "mark", "max_mark", "comment", "note", VERSION]
NOTHING = "nothing"  # what a mark is for, if it was typed while no work had come
ANSWER_CHANGED = "The answer changed after it was marked."


def grade_columns(master: Master) -> list[str]:
    columns = ["name", "student", "status", "score", "max_score", "written", "max_written", "total"]
    columns += [*master.exercises, "late", "file", "remarks", DAYS, PENALTY, FINAL]
    return [*columns, FOUND, TYPED, SETTLE, SUBMISSION, VERSION]


def is_excused(cell: str) -> bool:
    return cell.casefold() in ("excused", "ex")


def same(cell: str, written: str) -> bool:
    """Whether a cell is what was written, but for spacing or the spelling of a number."""
    if cell == written or (to_number(cell) is not None and to_number(cell) == to_number(written)):
        return True
    return plain_cell(cell).split() == plain_cell(written).split()


def garbles(cell: str, written: str) -> bool:
    """The same, if saving as Windows-1252 has replaced the characters that it lacks."""
    cell, written = (" ".join(plain_cell(text).split()) for text in (cell, written))
    written = re.sub("[\U00010000-\U0010ffff]", "??" if "??" in cell else r"\g<0>", written)
    return len(cell) == len(written) and all(
        a == b or (a.isascii() and not b.encode("cp1252", "ignore"))
        for a, b in zip(cell, written, strict=True)
    )


def _sum(cells: list[str]) -> str:
    """Empty unless every part is a number: a missing mark is not a zero."""
    values = [to_number(cell) for cell in cells]
    return "" if None in values else shown(sum(value for value in values if value))


@dataclass
class View:
    """One row. ``basis`` is its submission or answer, and ``found`` its cells with none typed."""

    line: Line
    basis: str
    due: str = ""
    cells: Row = field(default_factory=dict)
    found: Row = field(default_factory=dict)
    doubts: dict[str, list[str]] = field(default_factory=dict)  # by column
    marks: list[str] = field(default_factory=list)  # the columns that bear on the mark

    def __post_init__(self) -> None:
        for column, decision in self.line.decisions.items():
            self.cells[column] = decision.value
            if decision.rivals:
                values = " and ".join(v[:80] for v in (*decision.rivals, decision.value))
                self.doubt(
                    column, f"{column} was typed as {values} in different copies; the last counts."
                )

    def doubt(self, column: str, text: str) -> None:
        self.doubts.setdefault(column, []).append(text)

    @property
    def to_settle(self) -> list[str]:
        return [text for texts in self.doubts.values() for text in texts]

    def put(self, column: str, found: str) -> str:
        self.found[column] = found
        return self.cells.setdefault(column, found)

    def is_outdated(self, decision: Decision) -> bool:
        return decision.basis not in ("", self.basis)

    def question_range(self, column: str, most: float) -> None:
        decision = self.line.decisions.get(column)
        if decision is None or (column == FINAL and is_excused(decision.value)):
            return
        if (value := to_number(decision.value)) is None:
            self.doubt(
                column, f"the {column} {decision.value[:80]!r} is not a number, and is not counted."
            )
        elif not 0 <= value <= most and not decision.confirmed:
            self.doubt(column, f"the {column} {value:g} is outside 0 to {most:g}, but counts.")

    def put_mark(self, column: str, found: str, most: float | None) -> str:
        """A typed mark counts, and is questioned once what it was typed for has changed."""
        self.marks.append(column)
        decision = self.line.decisions.get(column)
        if decision and not same(decision.value, found):
            typed, now = (
                f"{column} {decision.value[:80]} was typed",
                f"the grader now has {found or 'none'}.",
            )
            if self.is_outdated(decision):
                when = (
                    "before the work came"
                    if decision.basis == NOTHING
                    else "for an earlier submission"
                )
                self.doubt(column, f"{typed} {when}; {now}")
            elif not same(decision.found, found):
                self.doubt(column, f"{typed} when the grader had {decision.found or 'none'}; {now}")
            elif column in ("late", DAYS, PENALTY) and decision.due not in ("", self.due):
                self.doubt(column, f"{typed} for the due date {decision.due}, which has changed.")
        if most is not None:
            self.question_range(column, most)
        return self.put(column, found)


def _basis(finding: Finding) -> str:
    return NOTHING if finding.status == "missing" else finding.submission


def _written(master: Master, record: Record, name: str) -> View:
    view = View(record.line(name), record.finding.answers.get(name) or _basis(record.finding))
    question, mark = master.questions.get(name), view.line.decisions.get("mark")
    changed = mark is not None and view.is_outdated(mark)
    view.marks.append("mark")
    view.put("question", name)
    view.put("student", record.student.id)
    view.put("answer", record.finding.texts.get(name, ""))
    view.put("max_mark", shown(question.points) if question else "")
    view.put("note", ANSWER_CHANGED if changed else "")
    view.put("mark", "")
    view.put("comment", "")
    if changed:
        view.doubt("mark", "the answer changed after it was marked.")
    if question:
        view.question_range("mark", question.points)
    return view


def _put_lateness(view: View, record: Record, work: Work | None, most: float) -> str:
    """The points that lateness costs; nothing if that cannot be told."""
    finding = record.finding
    due = work.due_for(record.student) if work else None
    view.due = f"{due:%Y-%m-%d %H:%M}" if due else ""
    days: int | None = None
    if work and due and finding.file:
        if finding.time and (handed_in := read_time(finding.time)):
            days = work.late.days(handed_in, due)
        elif not finding.time and not finding.late:
            days = 0
    late = view.put_mark("late", "yes" if (finding.late if days is None else days) else "", None)
    if late.casefold() in ("no", "n", "0", "false") and due:
        days = 0
    elif late and not days:
        days = None
    counted = to_number(view.put_mark(DAYS, shown(days), 366))
    share = None if counted is None or not (work and due) else work.late.share(counted)
    penalty = view.put_mark(PENALTY, "" if share is None else shown(share * most), most)
    if penalty or not (work and due and work.late.costs and (finding.file or late)):
        return penalty or "0"
    if FINAL not in view.line.decisions:
        why = f"its time cannot be told ({finding.time})" if finding.time else "it is late"
        view.doubt("", f"{why}; type the {DAYS} (it was due {view.due}).")
    return ""


def short(submission: str) -> str:
    """With a letter in front, so that a spreadsheet does not take it for a number."""
    return submission if submission in ("", NOTHING) else f"s-{submission[:6]}"


def _grades(master: Master, record: Record, written: dict[str, View], work: Work | None) -> View:
    finding, view = record.finding, View(record.line(GRADES), _basis(record.finding))
    automatic = sum(task.points for task in master.tasks)
    by_hand = sum(question.points for question in master.questions.values())
    view.put("name", record.student.name)
    view.put("student", record.student.id)
    status = view.put("status", finding.status)
    view.put("file", finding.file)
    view.put("max_score", shown(automatic))
    view.put("max_written", shown(by_hand))
    tasks = [view.put_mark(t.name, finding.points.get(t.name, ""), t.points) for t in master.tasks]
    marks = [written[name].cells["mark"] if name in written else "" for name in master.questions]
    score = view.put_mark("score", _sum(tasks), automatic)
    prose = view.put_mark("written", _sum(marks), by_hand)
    total = to_number(view.put_mark("total", _sum([score, prose]), master.points))
    penalty = to_number(_put_lateness(view, record, work, master.points))
    if is_excused(status):
        view.put_mark(FINAL, "excused", master.points)
    elif total is None or penalty is None:
        view.put_mark(FINAL, "", master.points)
    else:
        view.put_mark(FINAL, shown(max(total - penalty, min(total, 0))), master.points)
    for name, row in written.items():
        for text in row.to_settle:
            view.doubt("", f"{name}: {text}")
    typed = [
        f"{column} {d.value} (grader: {view.found[column] or 'none'}"
        + (f"; for {short(d.basis)})" if d.basis else ")")
        for column, d in view.line.decisions.items()
        if column in view.marks
    ]
    view.put("remarks", " ".join(finding.remarks)[:LONGEST_CELL])
    view.put(FOUND, _sum([finding.points.get(name, "") for name in master.exercises]))
    view.put(TYPED, "; ".join(typed))
    view.put(SETTLE, " ".join(view.to_settle))
    view.put(SUBMISSION, short(finding.submission))
    return view


def views(master: Master, record: Record, work: Work | None) -> dict[str, View]:
    """A student's rows in the marking sheet, by question, and in the gradebook."""
    asked = list(master.questions) if record.finding.file else []
    asked += [name for name, line in record.lines.items() if name != GRADES and line.decisions]
    written = {name: _written(master, record, name) for name in dict.fromkeys(asked)}
    return written | {GRADES: _grades(master, record, written, work)}
