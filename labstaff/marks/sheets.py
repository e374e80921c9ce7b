"""Read a CSV file that people edit, and turn their edits into decisions."""

import codecs
from dataclasses import dataclass, field
from pathlib import Path

from labstaff.marks.ledger import GRADES, Decision, Line, Row, Version
from labstaff.marks.views import (
    DAYS,
    FINAL,
    FOUND,
    PENALTY,
    SETTLE,
    SUBMISSION,
    TYPED,
    VERSION,
    garbles,
    same,
)
from labstaff.tables import fold, read_table
from labsupport.coursework.staff import plain_id

_REPORTS = {FOUND, TYPED, SETTLE, SUBMISSION}
NEVER_TYPED = {"student", "question", "answer", "max_mark", VERSION, *_REPORTS}


@dataclass
class Sheet:
    """``rows`` are by plain id and line. ``loose`` rows name no student, and stay as they are."""

    path: Path
    columns: list[str]
    header: list[str] = field(default_factory=list)
    rows: dict[tuple[str, str], Row] = field(default_factory=dict)
    loose: list[Row] = field(default_factory=list)
    is_unicode: bool = True

    @property
    def reserved(self) -> set[str]:
        return NEVER_TYPED & set(self.columns)


def read_sheet(path: Path, columns: list[str]) -> Sheet:
    sheet = Sheet(path, columns)
    if not path.exists() or not path.stat().st_size:
        return sheet
    table = read_table(path, set(map(fold, columns)), f"the columns {', '.join(columns[:4])}")
    spelling = {fold(column): column for column in columns if column not in table.header}
    header = [
        name if name in columns else spelling.get(fold(name), name or f"column {i + 1}")
        for i, name in enumerate(table.header)
    ]
    if "max_written" in header and not {VERSION, FOUND} & set(header):  # of format 1
        later = {DAYS, PENALTY, FINAL, *_REPORTS}
        header = [f"{name} (own)" if name in later else name for name in header]
    sheet.is_unicode = path.read_bytes().startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE))
    by_question = columns[0] == "question"
    if lacking := {"student", columns[3], *columns[:by_question]} - set(header):
        raise ValueError(
            f"{path} exists but has no column {min(lacking)!r}, so it is left alone; restore "
            "the column, or choose another --out"
        )
    if repeated := [name for name in header if header.count(name) > 1]:
        raise ValueError(f"{path} has two columns named {repeated[0]!r}; rename one")
    for line, cells in table.rows:
        row = dict(zip(header, cells, strict=True))
        key = plain_id(row["student"]), row["question"] if by_question else GRADES
        if not key[0] or (by_question and not key[1]):
            sheet.loose.append(row)
        elif sheet.rows.setdefault(key, row) is not row:
            raise ValueError(f"{path}, line {line}: a second row for {row['student']}")
    sheet.header = [
        name
        for i, name in enumerate(header)
        if table.header[i] or any(cells[i] for _, cells in table.rows)
    ]
    return sheet


def _quoted(cell: str) -> str:
    return cell[:80] or "none"


def _decide(line: Line, column: str, cell: str, seen: Version) -> None:
    """Keep as a rival whatever else was typed there since the person's copy was written."""
    before = seen.cells.get(column, "")
    decision = Decision(cell, seen.basis, seen.found.get(column, before), seen.due)
    old = line.decisions.get(column)
    if old and not same(before, old.value):
        decision.rivals = [value for value in (*old.rivals, old.value) if not same(cell, value)]
    line.decisions[column] = decision


def merge(line: Line, row: Row, sheet: Sheet, marks: list[str]) -> list[str]:
    """Take in what was typed into one row, and say what was not taken in or was removed.

    An edit is a cell that differs from the version that the row itself names.
    """
    latest = line.versions[line.latest]
    named = line.versions.get(row.get(VERSION, "").lower())
    base, news, older = named or latest, [], []
    deleted = {c: "" for c in line.decisions if c not in row and c not in sheet.columns}
    for column, cell in (row | deleted).items():
        before, now = base.cells.get(column, ""), latest.cells.get(column, "")
        decision = line.decisions.get(column)
        if cell != before and not sheet.is_unicode and garbles(cell, before):
            cell = before
        if column in sheet.reserved:
            asks = column == SETTLE and cell.casefold() == "keep"
            if column in _REPORTS and named and cell and not asks and not same(cell, before):
                news.append(f"{column} is the grader's own column, so {cell[:80]!r} is not kept.")
        elif same(cell, before) or (named is not latest and cell == base.merged.get(column)):
            if not same(cell, now) and (column in marks or decision):
                older.append(f"{column} {_quoted(cell)} (now {_quoted(now)})")
        elif cell:
            # Without its version, an old value may be a stale copy's. Then it will be questioned.
            showed = (v for v in line.versions.values() if same(cell, v.cells.get(column, "")))
            _decide(line, column, cell, named or next(showed, latest))
            if not named and decision and not same(cell, decision.value):
                line.decisions[column].rivals = [decision.value]
            base.merged[column] = cell
        elif decision and named and same(before, decision.value):
            del line.decisions[column]
            base.merged[column] = cell
            news.append(f"the typed {column} {_quoted(decision.value)} was emptied.")
        elif decision:
            older.append(f"{column} none (now {_quoted(now)})")
    if older:
        copy = "an older copy" if named else f"a copy without its {VERSION}"
        news.append(
            f"{sheet.path.name} is {copy}, with {', '.join(older)}. The newer values stand; to "
            "change them, open the file again and type there."
        )
    return news


def adopt(line: Line, row: Row, sheet: Sheet) -> None:
    """A row without a record: any cell may have been typed, until the grader finds the same."""
    for column, cell in row.items():
        if cell and column not in {*sheet.reserved, "name", "status", "file", "remarks"}:
            line.decisions[column] = Decision(cell, adopted=True)
