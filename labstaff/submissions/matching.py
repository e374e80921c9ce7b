"""Work out whose each file is, and which of a student's files counts."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import PurePosixPath

from labstaff.assignments.master import Master
from labstaff.submissions.entries import Entry, entry_for
from labstaff.submissions.files import DOCUMENTS, File
from labstaff.submissions.index import Index
from labstaff.submissions.labels import read_label
from labstaff.submissions.notebook import Cell, Ungradable, is_for, read_stamp
from labstaff.submissions.roster import Student

_DOCUMENTS = DOCUMENTS | {".json", ".txt"}  # a notebook may have been saved as one of these
_ROOT = PurePosixPath()
COULD_BE = " (could be "


def _peek(file: File, megabytes: float, look: Callable[[list[Cell]], object]) -> object:
    try:
        return look(file.cells(megabytes))
    except Ungradable:
        return None


def _other_files(
    files: Iterable[File], index: Index, owners: dict[File, Student | None]
) -> dict[File, set[Student]]:
    """A file in or below a folder of one student's notebooks is theirs, whatever it is called."""
    homes: dict[PurePosixPath, set[Student | None]] = defaultdict(set)
    for notebook, owner in owners.items():
        for folder in notebook.name.parents:
            homes[folder].add(owner)

    @cache
    def of_folder(folder: PurePosixPath) -> set[Student] | None:
        """None if the folder does not say, and nobody if its notebook has no owner."""
        if folder == folder.parent:
            return None
        if (outer := of_folder(folder.parent)) is not None:
            return outer
        if (label := read_label(folder.name)) and label.platform != "canvas":
            return index.labelled(label) or {s for s in homes[folder] if s}
        if len(homes[folder]) == 1 and len(homes[folder.parent]) > 1:
            return {s for s in homes[folder] if s}
        return index.exactly(folder.name) or None

    provided = {student for students in homes.values() for student in students}
    folders = {notebook.name.parent for notebook in owners}
    found_for = {}
    for file in files:
        found = of_folder(file.name.parent)
        if not file.label and file.name.parent in folders and file.name.suffix in _DOCUMENTS:
            # As with late/bob.pdf beside late/ann.ipynb.
            found = index.exactly(file.name.stem) - provided or found
        if found is None:
            only = homes[_ROOT] if len(homes[_ROOT]) == 1 and not file.label else set()
            found = index.in_path(file.name) or {s for s in only if s} or index.hinted(file.name)
        found_for[file] = found
    return found_for


def _describe(unowned: dict[File, set[Student]]) -> list[str]:
    """Notebooks are named, and other files are counted by folder."""
    lines, folders = [], defaultdict(list)
    for file, found in unowned.items():
        if file.is_notebook:
            could_be = " or ".join(sorted(student.id for student in found))
            lines.append(f"{file.name}{COULD_BE}{could_be})" if found else str(file.name))
        elif str(file.name) != "index.html":  # Brightspace's table of contents
            folders[file.name.parts[0]].append(file)
    return lines + [
        str(inside[0].name) if len(inside) == 1 else f"{len(inside)} other files in {folder}/"
        for folder, inside in folders.items()
    ]


def _notebooks(
    files: list[File], index: Index, taken: Collection[Student], megabytes: float
) -> tuple[dict[File, Student], set[File], dict[File, set[Student]]]:
    """The owners, the files whose owner was guessed, and the candidates for the other files.

    A guess, from the id inside or from words in the name, never displaces a student's own file.
    """

    @cache
    def holders(file: File) -> set[Student]:
        stamped = _peek(file, megabytes, lambda cells: read_stamp(cells).get("student"))
        return index.with_id(str(stamped)) if stamped else set()

    found = {file: index.in_path(file.name) for file in files}
    for file in files:
        if not (found[file] or file.label) and index.hinted(file.name) == holders(file):
            found[file] = holders(file)  # two weak signs that agree
    named = {student for students in found.values() if len(students) == 1 for student in students}
    claims, guessed = defaultdict(list), set()
    for file, candidates in found.items():
        if len(candidates) != 1:
            guess = holders(file) or index.hinted(file.name)
            found[file] = candidates or guess
            candidates = (guess & candidates if candidates else guess) - named - set(taken)
            guessed.add(file)
        if len(candidates) == 1:
            claims[next(iter(candidates))].append(file)

    def account(file: File) -> str:
        return file.label.account if file.label else ""

    owners: dict[File, Student] = {}
    for student, own in claims.items():
        accounts = set(map(account, own)) - {""}
        if len(accounts) > 1:  # two people's uploads: a namesake's, or a copy
            sure = [f for f in own if f.label and index.confirms(f.label, student)]
            sure = sure or [f for f in own if student in holders(f)]
            accounts = set(map(account, sure)) - {""}
        allowed = {"", *accounts} if len(accounts) == 1 else {""}
        owners |= {file: student for file in own if account(file) in allowed}
    return owners, guessed, {file: found[file] for file in files if file not in owners}


def _choose(
    student: Student, own: list[File], master: Master, megabytes: float, withdrawn: Collection[str]
) -> Entry:
    """The latest attempt; but of attempts that are all the same, the first that has a time."""

    def rank(file: File) -> tuple[object, ...]:
        if not file.is_notebook:
            return False, file.name.suffix in _DOCUMENTS, file.recency()
        other_work = _peek(file, megabytes, lambda cells: not is_for(master, cells))
        return True, str(file.name) not in withdrawn, not other_work, file.recency()

    def with_file(file: File | None) -> Entry:
        return entry_for(student, file, [other for other in own if other is not file])

    def content(file: File) -> object:
        beside = {name: other.checksum() for name, other in with_file(file).beside.items()}
        return [cell.source for cell in file.cells(megabytes)], beside

    attempts = [file for file in own if file.is_notebook] or own
    if len(attempts) < 2:
        return with_file(next(iter(attempts), None))
    *earlier, best = sorted(attempts, key=rank)
    with contextlib.suppress(Ungradable):
        while best.is_notebook and earlier and (label := earlier[-1].label) and label.time:
            if content(earlier[-1]) != content(best):
                break
            best = earlier.pop()
    return with_file(best)


def by_student(
    files: list[File],
    students: list[Student],
    master: Master,
    megabytes: float,
    taken: Collection[Student] = (),
    withdrawn: Collection[str] = (),
) -> tuple[list[Entry], list[str]]:
    """A row for each student, and a description of the files that have no owner.

    ``taken`` are those who had a file under their own name in an earlier run. A student's other
    notebooks come before one with a ``withdrawn`` name.
    """
    index = Index(students, master.name)
    notebooks = [file for file in files if file.is_notebook]
    owners, guessed, unowned = _notebooks(notebooks, index, taken, megabytes)
    owned: dict[Student, list[File]] = defaultdict(list)
    for file, student in owners.items():
        owned[student].append(file)
    settled = {file: owners.get(file) for file in notebooks}
    others = _other_files((file for file in files if not file.is_notebook), index, settled)
    for file, found in others.items():
        if len(found) == 1:
            owned[next(iter(found))].append(file)
        else:
            unowned[file] = found
    entries = [
        _choose(student, owned[student], master, megabytes, withdrawn) for student in students
    ]
    for entry in entries:
        if entry.file and entry.file in guessed:
            entry.guessed = True
            entry.remarks.append(
                f"Matched by the id in the notebook or in its name, {entry.file.name}."
            )
    return entries, _describe(unowned)
