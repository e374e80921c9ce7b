"""Grade submissions in parallel, keeping each result so that a later run can go on from there."""

import ast
import base64
import contextlib
import hashlib
import json
import mimetypes
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from tqdm import tqdm

from labstaff.assignments.handout import class_stamp, notebook_text, numbers_for
from labstaff.assignments.master import Master
from labstaff.running.numbers import choose
from labstaff.running.workers import Limits, Workers
from labstaff.submissions.answers import store, written_answers
from labstaff.submissions.entries import Entry
from labstaff.submissions.files import File
from labstaff.submissions.index import Index
from labstaff.submissions.notebook import Cell, Ungradable, is_for, read_cells, read_stamp, typed_id
from labstaff.submissions.roster import Student
from labsupport import __version__
from labsupport._files import write_file
from labsupport.coursework.staff import FORMAT, Verdict, describe, require_format


@dataclass
class Result:
    """What became of one row. Only the status "graded" comes with verdicts."""

    entry: Entry
    status: str = "graded"
    submission: str = ""  # the same for the same cells, whatever the file's name
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    parts: dict[str, list[str]] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)  # the digests of stored answers
    remarks: list[str] = field(default_factory=list)
    for_student: list[str] = field(default_factory=list)
    stranger: str = ""
    reused: bool = False


def _hash(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def _picture(beside: Mapping[str, File], name: str) -> str:
    file = beside.get(name.removeprefix("./"))
    kind = mimetypes.guess_type(name)[0]
    return f"data:{kind};base64,{base64.b64encode(file.read()).decode()}" if file else ""


def _imported_modules(master: Master) -> list[str]:
    """What the solved assignment imports, and so what most submissions will."""
    sources = [master.public, master.hidden, *master.program({}, solved=True)]
    sources += [text for role, text in master.cells if role == "cell"]
    modules: list[str] = []
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return ["numpy.random", *dict.fromkeys(modules)]


class Grader:
    """Grades one assignment. ``records`` is the folder where finished results are kept."""

    def __init__(
        self, master: Master, secret: str, roster: list[Student], limits: Limits, records: Path
    ) -> None:
        self.master, self.secret, self.limits, self.records = master, secret, limits, records
        self.roster = Index(roster, master.name) if roster else None
        self.workers = Workers(limits, _imported_modules(master))

    def _job(self, cells: list[Cell], numbers: Mapping[str, Any]) -> dict[str, Any]:
        master = self.master
        given = master.program(numbers, solved=False)

        def kind(cell: Cell) -> str:
            if not cell.is_code:
                return "text"
            return "given" if cell.source.strip() in given or read_stamp([cell]) else "code"

        return {
            "cells": [(kind(cell), cell.source) for cell in cells],
            "tasks": [asdict(task) for task in master.tasks],
            "stubs": [exercise.stub for exercise in master.exercises.values()],
            "parts": {name: list(exercise.parts) for name, exercise in master.exercises.items()},
            "checks": [master.public, master.hidden],
            "given": given,
            "key": master.program(numbers, solved=True),
            "numbers": numbers,
            "seed": master.seed,
        }

    def _run(self, job: dict[str, Any], result: Result, beside: Mapping[str, File]) -> None:
        """Fill in the verdicts, from the records if this very job has been done before."""
        files = [(name, file.size, file.checksum()) for name, file in beside.items()]
        inputs = __version__, result.entry.student.id, job, files, asdict(self.limits)
        record = self.records / f"{_hash(*inputs)}.json"
        try:
            outcome = json.loads(record.read_text(encoding="utf-8"))
            result.reused = outcome["format"] == FORMAT
        except (OSError, ValueError, KeyError):
            result.reused = False
        if not result.reused:
            outcome = self.workers.run(job, beside)
            if "broken" in outcome:
                raise Ungradable("grader-error", outcome["broken"])
            write_file(record, json.dumps({"format": FORMAT, **outcome}))
        result.verdicts = {name: Verdict(**v) for name, v in outcome["verdicts"].items()}
        result.parts = outcome["parts"]
        result.remarks += outcome["remarks"]
        result.for_student += outcome["remarks"]

    def _fill(self, result: Result) -> None:
        master, entry = self.master, result.entry
        if entry.file is None:
            raise Ungradable("missing", "No file was found for this student.")
        result.submission = _hash(entry.file.size)
        cells = entry.file.cells(self.limits.file_size)
        pictures = [list(cell.pictures.values()) for cell in cells if not cell.is_code]
        result.submission = _hash([cell.source for cell in cells], pictures)
        stamp = read_stamp(cells)
        try:
            require_format(stamp.get("format", FORMAT), "The notebook")
        except ValueError as error:
            raise Ungradable("newer-format", f"{error}.") from None
        if not is_for(master, cells):
            other = f"; it is {stamp['assignment']}" if stamp.get("assignment") else ""
            reason = f"The notebook has none of the tasks of {master.name}{other}."
            raise Ungradable("wrong-assignment", reason)
        beside = entry.beside
        if sum(file.size for file in beside.values()) > self.limits.file_size * 1e6:
            beside = {}
            remark = f"Its other files exceed {self.limits.file_size:g} MB, so it ran without them."
            result.remarks.append(remark)
            result.for_student.append(remark)
        if beside:
            files = sorted((name, file.checksum()) for name, file in beside.items())
            result.submission = _hash(result.submission, files)
        answers = written_answers(master, cells, lambda name: _picture(beside, name))
        result.answers = {name: store(answer, self.records) for name, answer in answers.items()}
        ours = stamp if stamp.get("assignment") == master.name else {}
        if not ours and (typed := typed_id(cells)):  # the cell with HANDOUT was deleted
            ours = class_stamp(master, self.secret) | {"student": typed}
        choice = choose(master, entry.student, ours, self.secret, self.roster)
        result.remarks += filter(None, [choice.for_staff])
        result.for_student += filter(None, [choice.for_student])
        result.stranger = choice.stranger
        self._run(self._job(cells, choice.numbers), result, beside)

    def _grade(self, entry: Entry) -> Result:
        result = Result(entry, remarks=list(entry.remarks))
        try:
            self._fill(result)
        except Ungradable as error:
            result.status = error.status
            result.remarks.insert(0, str(error))
            result.for_student += [] if error.status == "grader-error" else [str(error)]
        except Exception as error:  # one submission must not stop the batch, nor get a zero
            result.status = "grader-error"
            result.remarks.insert(0, f"The grader failed: {describe(error)}")
        return result

    def _try_the_key(self) -> None:
        """If the key loses marks on this machine and under these limits, so would students."""
        cells = read_cells(notebook_text(self.master, solved=True).encode())
        job = self._job(cells, numbers_for(self.master))
        result = Result(Entry(Student("", ""), None))
        try:
            self._run(job, result, {})
            hints = [f"{n}: {v.hint}" for n, v in result.verdicts.items() if v.outcome != "passed"]
        except (Ungradable, RuntimeError) as error:
            hints = [str(error)]
        if hints:
            raise ValueError(
                "nothing was graded, because the answer key itself fails here; correct the master "
                f"or raise --cell-timeout or --memory. {hints[0]}"
            )

    def grade(self, entries: list[Entry], jobs: int) -> list[Result]:
        """One result for each entry, in order. Threads suffice: the workers do the work."""
        with contextlib.closing(self.workers):
            self._try_the_key()
            parallel = Parallel(n_jobs=jobs, backend="threading", return_as="generator_unordered")
            finished = parallel(delayed(self._grade)(entry) for entry in entries)
            progress = tqdm(finished, "Grading", len(entries), unit="file", mininterval=1)
            results = {id(result.entry): result for result in progress}
        return [results[id(entry)] for entry in entries]
