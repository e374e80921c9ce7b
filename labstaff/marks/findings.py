"""Enter the results of a run into the ledger. Students who are not in the run stay as they are."""

from dataclasses import asdict
from operator import attrgetter
from pathlib import Path

from labstaff.assignments.master import Master
from labstaff.marks import arrivals
from labstaff.marks.ledger import GRADES, Finding, Record
from labstaff.marks.views import LONGEST_CELL, NOTHING, garbles
from labstaff.running.grader import Result
from labstaff.submissions.answers import stored
from labstaff.tables import shown


def finding_of(master: Master, result: Result, records: Path) -> Finding:
    finding = Finding(
        result.status,
        result.submission,
        edition=master.edition,
        verdicts={name: asdict(verdict) for name, verdict in result.verdicts.items()},
        answers=result.answers,
        texts={q: stored(d, records).text[:LONGEST_CELL] for q, d in result.answers.items()},
        remarks=result.remarks,
        for_student=result.for_student,
        stranger=result.stranger,
        guessed=result.entry.guessed,
    )
    if file := result.entry.file:
        finding.file, finding.sources = str(file.name), [file.source]
        if label := file.label:
            finding.upload, finding.time, finding.late = label.upload, label.time, label.late
    for name, verdict in result.verdicts.items():
        exercise = master.exercises[name]
        if verdict.outcome == "passed":
            finding.points[name] = shown(exercise.task.points)
        else:
            finding.parts[name] = result.parts.get(name, [])
            finding.points[name] = shown(sum(exercise.parts[part] for part in finding.parts[name]))
    return finding


def _set_aside(record: Record, finding: Finding) -> None:
    """Each arrival is kept once, as it was last graded."""
    arrival = attrgetter("submission", "file", "time", "withdrawn")
    for copy in [f for f in record.earlier if arrival(f) == arrival(finding)]:
        finding.sources = sorted({*finding.sources, *copy.sources})
        finding.overruled |= copy.overruled
        record.earlier.remove(copy)
    record.earlier.append(finding)


def _replace(record: Record, new: Finding) -> None:
    old = record.finding
    for name, line in record.lines.items():  # decisions from format 1 learn what they are for
        if name == GRADES and not old.submission:
            basis = new.submission if old.file else NOTHING * (old.status == "missing")
        elif name in new.answers and not old.answers.get(name):
            text = old.texts.get(name)
            is_same = text is not None and garbles(text, new.texts[name])
            basis = new.answers[name] if is_same else "earlier"
        else:
            continue
        for decision in line.decisions.values():
            decision.basis = decision.basis or basis
    if old.file and (not arrivals.is_same_work(new, old) or (old.label and not new.label)):
        _set_aside(record, old)
    record.finding = new


def _objection(record: Record, new: Finding, due: arrivals.Due) -> str:
    """Why other work than the student's latest does not take its place."""
    old = record.finding
    counts = f"the submission that counts ({old.file})"
    repeats = [gone for gone in record.earlier if arrivals.is_repeat(new, gone, old)]
    if any(gone.withdrawn for gone in repeats):
        return "was withdrawn"
    if not old.file:
        return ""
    if arrivals.is_from_another_account(new, old):
        return f"came from another account than {counts}"
    if why := arrivals.ranks_below(new, old, due):
        _set_aside(record, new)
        return f"{why} {counts}"
    return f"was set aside for {counts}" if repeats else ""


def enter(record: Record, new: Finding, arrival: arrivals.Arrival) -> str:
    """Make a finding the student's latest, if it is. Returns what the staff should be told."""
    old, news = record.finding, ""
    if not new.file:
        record.finding = old if old.file else new
        return ""
    new.time = arrivals.time_of(new, record, arrival)
    if arrival.force:
        new.time_is_fixed = bool(new.time) and new.time == arrival.handed_in
        old.overruled = not arrivals.is_same_work(new, old)
    elif arrivals.is_same_work(new, old):
        file, time = new.file, new.time
        arrivals.carry_over(new, old, arrival)
        if time and time == arrival.handed_in != new.time:
            news = f"{file} is unchanged, and keeps its time; --replace gives it {time}."
    elif why := _objection(record, new, arrival.due):
        return f"{new.file} {why}; --replace uses it."
    elif old.file and arrivals.is_unordered(new, old, arrival.due):
        news = f"{new.file} counts now, but nothing shows that it is later than {old.file}."
    _replace(record, new)
    return news


def withdraw(record: Record, due: arrivals.Due) -> str:
    """Take a submission off a row, and put back the best of the others. Typed marks stay."""
    gone, best = record.finding, Finding("missing", remarks=["The staff have withdrawn the file."])
    if not gone.file:
        raise ValueError(f"{record.student} has no file to withdraw")
    for finding in (gone, *record.earlier):
        finding.withdrawn |= arrivals.is_same_work(gone, finding)
        if not (finding.withdrawn or (best.file and arrivals.ranks_below(finding, best, due))):
            best = finding
    record.earlier = [finding for finding in record.earlier if finding is not best]
    _replace(record, best)
    return f"{gone.file} is withdrawn" + (f", and {best.file} counts again." if best.file else ".")
