"""Read a class list, as written by hand or exported from a learning platform."""

import re
from dataclasses import dataclass
from pathlib import Path

from labstaff.tables import Table, fold, read_table
from labsupport.coursework.staff import plain_id

# Folded column names. The first of _IDS that the file fills in identifies the students.
_PROPER_IDS = ["id", "studentid", "studentnumber", "sid", "userid", "idnumber", "sisuserid"]
_PROPER_IDS += ["orgdefinedid", "username", "login", "sisloginid"]
_IDS = [*_PROPER_IDS, "email", "emailaddress", "identifier"]
_OPTIONAL_IDS = {"idnumber", "sisuserid", "orgdefinedid"}  # platforms leave these empty for some
_NAMES = ["name", "fullname", "studentname"]
_FIRST, _LAST = ["firstname", "givenname"], ["lastname", "surname", "familyname"]
_TIMES = ["lastmodifiedsubmission", "submitted", "submittedat"]
_KNOWN = {"student", *_IDS, *_NAMES, *_FIRST, *_LAST, *_TIMES}
_NOT_STUDENTS = {"pointspossible", "studenttest", "teststudent", "total", "totals"}


@dataclass(frozen=True)
class Student:
    """``aliases`` are all the student's ids in plain form.

    ``participant`` is Moodle's number, and ``submitted`` the time that the roster gives. Both
    hold for one assignment only.
    """

    id: str
    name: str
    aliases: frozenset[str] = frozenset()
    participant: str = ""
    submitted: str = ""
    id_is_name: bool = False  # the roster had only names

    @property
    def ids(self) -> set[str]:
        """The aliases, and the logins in those that are addresses."""
        aliases = {plain_id(self.id), *self.aliases}
        return aliases | {alias.partition("@")[0] for alias in aliases}

    @property
    def spellings(self) -> set[str]:
        """The folded name, with the family name first or last."""
        words = re.split(r"[\s,]+", self.name)
        return {fold("".join(words[i:] + words[:i])) for i in range(len(words))} - {""}

    def __str__(self) -> str:
        return self.id if self.name in (self.id, "") else f"{self.id} ({self.name})"


def _first(row: dict[str, str], columns: list[str]) -> str:
    return next((row[column] for column in columns if row.get(column)), "")


def _name(row: dict[str, str]) -> str:
    name = _first(row, _NAMES) or f"{_first(row, _FIRST)} {_first(row, _LAST)}"
    return " ".join(name.split())


def _is_brightspace(table: Table) -> bool:
    """Brightspace puts # before every id."""
    return bool({"orgdefinedid", "endoflineindicator"} & set(map(fold, table.header)))


def _rows(path: Path, table: Table) -> list[tuple[int, dict[str, str]]]:
    """The rows that describe students, by folded column name."""
    header = [fold(column) for column in table.header]
    if repeated := [c for c in table.header if fold(c) in _KNOWN and header.count(fold(c)) > 1]:
        raise ValueError(f"{path} has two columns named {repeated[0]!r}; remove or rename one")
    if "student" in header and set(header) & set(_PROPER_IDS) and not set(header) & set(_NAMES):
        header[header.index("student")] = "name"  # as in Canvas
    rows = []
    for line, cells in table.rows:
        row = {column: cell for column, cell in zip(header, cells, strict=True) if column in _KNOWN}
        filled = [cell for cell in row.values() if cell]
        comment = len(filled) == 1 and filled[0].startswith("#") and not _is_brightspace(table)
        if comment or not fold("".join(filled)):
            continue  # a row about marks, a rule or a comment
        if {fold(filled[0]), fold(_name(row))} & _NOT_STUDENTS:
            continue
        if any("\n" in cell for cell in filled):
            raise ValueError(f"{path}, line {line}: a value spans lines; is a quote left open?")
        rows.append((line, row))
    if not rows:
        raise ValueError(f"{path} lists no students")
    return rows


def read_roster_rows(path: Path) -> tuple[Table, dict[int, Student]]:
    """A CSV file, and the student on each of its lines that has one."""
    if not path.is_file():
        raise ValueError(f"the roster {path} does not exist")
    table = read_table(path, _KNOWN, "a column named id, student, username, email or name")
    rows = _rows(path, table)
    prefix = "#" if _is_brightspace(table) else ""

    def cell(row: dict[str, str], column: str) -> str:
        return row.get(column, "").removeprefix(prefix)

    columns = [c for c in ("student", *_IDS) if any(cell(row, c) for _, row in rows)]
    optional = _OPTIONAL_IDS | ({"studentid"} if "username" in columns else set())  # Blackboard
    usable = [c for c in columns if c not in optional or all(cell(row, c) for _, row in rows)]
    primary = next(iter(usable or columns), None)
    students: dict[str, tuple[int, Student]] = {}
    by_line = {}
    for line, row in rows:
        name = _name(row)
        identity = cell(row, primary) if primary else name
        if not identity:
            raise ValueError(f"{path}, line {line}: {name or 'this row'} has no {primary}")
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", identity, re.I):
            raise ValueError(
                f"{path}, line {line}: a spreadsheet has rounded the id to {identity}; export the "
                "roster again, or format that column as text"
            )
        identity = re.sub(r"^'(?=\d+$)|(?<=\d)[.,]0+$", "", identity)
        others = [text for c in columns if cell(row, c) for text in (row[c], cell(row, c))]
        participant = re.search(r"\d+$", row.get("identifier", ""))
        student = Student(
            identity,
            name or identity,
            frozenset(map(plain_id, [identity, *others])),
            participant[0] if participant else "",
            _first(row, _TIMES).strip("-"),
            id_is_name=not primary,
        )
        first_line, first = students.setdefault(plain_id(identity), (line, student))
        if first.name != student.name or (not primary and first_line != line):
            raise ValueError(
                f"{path}, lines {first_line} and {line}: two students have the id {identity!r} "
                "(case and leading zeros do not count); give each an id of their own"
            )
        by_line[line] = first
    return table, by_line


def read_roster(path: Path) -> list[Student]:
    """The students in a CSV file, in its order."""
    return list(dict.fromkeys(read_roster_rows(path)[1].values()))
