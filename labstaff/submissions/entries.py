"""A student's file with those beside it, and the rows of a class that has no roster."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from labstaff.submissions.files import DOCUMENTS, File
from labstaff.submissions.roster import Student
from labstaff.tables import some
from labsupport.coursework.staff import plain_id


@dataclass
class Entry:
    """A student, the file that counts, and the files beside it by the names that it would use."""

    student: Student
    file: File | None
    remarks: list[str] = field(default_factory=list)
    beside: dict[str, File] = field(default_factory=dict)
    guessed: bool = False  # the file's name alone does not say whose it is


def entry_for(student: Student, file: File | None, others: list[File]) -> Entry:
    entry = Entry(student, file)
    notebooks = [str(other.name) for other in others if other.is_notebook]
    if notebooks:
        entry.remarks.append(f"Not graded: {some(notebooks, 3)}.")
    for other in sorted(others, key=File.recency):
        if file and not other.is_notebook and other.name.is_relative_to(file.name.parent):
            name = other.name.parent.relative_to(file.name.parent) / other.own_name
            is_safe = not name.is_absolute() and not any(p.startswith(".") for p in name.parts)
            if other.own_name and is_safe and other.named_time <= file.named_time:
                entry.beside[str(name)] = other
    return entry


def by_file(files: list[File]) -> list[Entry]:
    """Without a roster: a row for each file, named by its stem, or by its path if need be."""
    stems = {file.name.with_suffix("") for file in files if file.is_notebook}
    folders = Counter(file.name.parent for file in files if file.is_notebook)
    rows, beside = [], defaultdict(list)
    for file in files:
        home = next((folder for folder in file.name.parents if folder in folders), None)
        is_shared = home is not None and (home == PurePosixPath() or folders[home] > 1)
        alone = is_shared and (file.name.parent == home or file.name.suffix in DOCUMENTS)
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
        entries.append(entry_for(Student(name, name), file, own if file.is_notebook else []))
    return entries
