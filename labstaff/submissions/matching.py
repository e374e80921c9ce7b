"""Work out whose each file is, and which of a student's files counts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath

from labstaff.assignments.master import Master
from labstaff.submissions.files import File
from labstaff.submissions.index import Index
from labstaff.submissions.labels import read_label
from labstaff.submissions.notebook import Cell, Ungradable, is_for, read_stamp
from labstaff.submissions.roster import Student
from labsupport.coursework._numbers import plain_id

_DOCUMENTS = {".pdf", ".docx", ".py", ".html", ".zip"}  # handed in by mistake for a notebook
_MOST_NAMED = 3
_ROOT = PurePosixPath()


@dataclass
class Entry:
    """A student, the file that counts, and the files beside it by the names that it would use."""

    student: Student
    file: File | None
    remarks: list[str] = field(default_factory=list)
    beside: dict[str, File] = field(default_factory=dict)


def _entry(student: Student, file: File | None, others: list[File]) -> Entry:
    entry = Entry(student, file)
    notebooks = [str(other.name) for other in others if other.is_notebook]
    if notebooks:
        more = f" and {len(notebooks) - _MOST_NAMED} more" if len(notebooks) > _MOST_NAMED else ""
        entry.remarks.append(f"Not graded: {', '.join(notebooks[:_MOST_NAMED])}{more}.")
    for other in sorted(others, key=File.recency):
        if file and not other.is_notebook and other.name.is_relative_to(file.name.parent):
            name = other.name.parent.relative_to(file.name.parent) / other.own_name
            if other.own_name and not name.is_absolute() and ".." not in name.parts:
                entry.beside[str(name)] = other
    return entry


def by_file(files: list[File]) -> list[Entry]:
    """Without a roster: a row for each file, named by its stem, or by its path if need be."""
    stems = {file.name.with_suffix("") for file in files if file.is_notebook}
    folders = Counter(file.name.parent for file in files if file.is_notebook)
    rows, beside = [], defaultdict(list)
    for file in files:
        home = next((folder for folder in file.name.parents if folder in folders), None)
        alone = home == _ROOT and (file.name.parent == home or file.name.suffix in _DOCUMENTS)
        if file.is_notebook:
            rows.append(file)
        elif home is not None and not alone:
            beside[home].append(file)
        elif file.name.with_suffix("") not in stems:
            rows.append(file)
    counts = Counter(plain_id(file.name.stem) for file in rows)
    entries, taken = [], set()
    for file in rows:
        name = file.name.stem
        if counts[plain_id(name)] > 1:
            name = str(file.name.with_suffix(""))
        while plain_id(name) in taken:
            name += "+"
        taken.add(plain_id(name))
        own = beside[file.name.parent] if folders[file.name.parent] == 1 else []
        entries.append(_entry(Student(name, name), file, own if file.is_notebook else []))
    return entries


def _peek(file: File, megabytes: float, look: Callable[[list[Cell]], object]) -> object:
    try:
        return look(file.cells(megabytes))
    except Ungradable:
        return None


def _other_files(
    files: Iterable[File], index: Index, owners: dict[File, set[Student]]
) -> dict[File, set[Student]]:
    """A file in or below a folder of one student's notebooks is theirs, whatever it is called."""
    homes: dict[PurePosixPath, set[Student | None]] = defaultdict(set)
    for notebook, found in owners.items():
        for folder in notebook.name.parents:
            homes[folder].add(next(iter(found)) if len(found) == 1 else None)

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

    found_for = {}
    for file in files:
        found_for[file] = of_folder(file.name.parent) or set()
        if of_folder(file.name.parent) is None:
            only = homes[_ROOT] if len(homes[_ROOT]) == 1 and not file.label else set()
            found_for[file] = index.in_path(file.name) or {s for s in only if s}
    return found_for


def _describe(unowned: dict[File, set[Student]]) -> list[str]:
    """Notebooks are named, and other files are counted by folder."""
    lines, folders = [], defaultdict(list)
    for file, found in unowned.items():
        if file.is_notebook:
            could_be = " or ".join(sorted(student.id for student in found))
            lines.append(f"{file.name} (could be {could_be})" if found else str(file.name))
        elif str(file.name) != "index.html":  # Brightspace's table of contents
            folders[file.name.parts[0]].append(file)
    return lines + [
        str(inside[0].name) if len(inside) == 1 else f"{len(inside)} other files in {folder}/"
        for folder, inside in folders.items()
    ]


def by_student(
    files: list[File], students: list[Student], master: Master, megabytes: float
) -> tuple[list[Entry], list[str]]:
    """A row for each student of the roster, and a description of the files that have no owner."""
    index = Index(students, master.name)
    owners = {file: index.in_path(file.name) for file in files if file.is_notebook}
    named = {student for found in owners.values() if len(found) == 1 for student in found}
    by_stamp = set()
    for file, found in owners.items():
        if len(found) != 1:  # the stamp decides, but never displaces a student's own file
            stamped = _peek(file, megabytes, lambda cells: read_stamp(cells).get("student"))
            holders = index.with_id(str(stamped)) - named if stamped else set()
            if len(holders) == 1 and (not found or holders <= found):
                owners[file] = holders
                by_stamp.add(file)
    owners |= _other_files((file for file in files if not file.is_notebook), index, owners)
    owned: dict[Student, list[File]] = defaultdict(list)
    for file, found in owners.items():
        if len(found) == 1:
            owned[next(iter(found))].append(file)

    def rank(file: File) -> tuple[object, ...]:
        if not file.is_notebook:
            return False, file.name.suffix in _DOCUMENTS, file.recency()
        other_work = _peek(file, megabytes, lambda cells: not is_for(master, cells))
        return True, not other_work, file.recency()

    entries = []
    for student in students:
        own = owned[student]
        contenders = [file for file in own if file.is_notebook] or own
        best = max(contenders, key=rank) if len(contenders) > 1 else next(iter(contenders), None)
        entries.append(_entry(student, best, [file for file in own if file is not best]))
        if best in by_stamp:
            entries[-1].remarks.append("Matched by the id in the notebook, not by the file's name.")
    return entries, _describe({file: found for file, found in owners.items() if len(found) != 1})
