"""Read CSV files as spreadsheets save them, and write ones that spreadsheets open safely."""

import csv
import hashlib
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from labsupport._files import write_file

_FORMULA = ("=", "+", "-", "@", "\t", "\r")
# In order of preference. Latin-1 takes the five bytes that Windows-1252 leaves undefined.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1", "utf_16_le", "utf_16_be"]
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)")


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[tuple[int, list[str]]]  # a line number, and one cell for each column


def fold(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())


def to_number(text: str) -> float | None:
    """A mark as typed, with a decimal point or comma."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text.strip()) else None


def shown(number: float | None) -> str:
    """A mark as it is written: at most four decimals, and nothing for no mark."""
    return "" if number is None else f"{round(number, 4) + 0.0:.12g}"


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few of a list, and a count of the rest."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def read_text(path: Path) -> str:
    """A file in UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(f'{path} is a spreadsheet workbook; save it as "CSV UTF-8"')
    # The library's own ranking goes by how usual the text looks, and so garbles unusual names.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    for text in map(str, sorted(readings, key=lambda match: _ENCODINGS.index(match.encoding))):
        if "\0" not in text and re.search(r"[\r\n]|\A[ -~]*\Z", text):
            return text.replace("\ufeff", "").rstrip("\x1a")
    raise ValueError(f"{path} is not text in a known encoding; save it as UTF-8")


def plain_cell(cell: str) -> str:
    """A cell without the wrapping that stops a spreadsheet from taking it for a formula."""
    cell = unicodedata.normalize("NFC", cell).strip()
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA) else cell


def read_table(path: Path, known: Collection[str], wanted: str) -> Table:
    """Read a table whose header is the line with the most ``known`` names, once folded."""
    text = read_text(path)

    def lines_by(delimiter: str) -> Iterator[tuple[int, list[str]]]:
        file = io.StringIO(text, newline=None)
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
        try:
            yield from ((reader.line_num, list(map(plain_cell, row))) for row in reader)
        except csv.Error as error:
            raise ValueError(f"{path}, line {reader.line_num}: {error}") from None

    best = (0, "", 0)
    for delimiter in ",;\t|":
        for start, (_, cells) in enumerate(islice(lines_by(delimiter), 50)):
            found = sum(not re.search("[,;\t|]|.{60}", c) and fold(c) in known for c in cells)
            if found > best[0]:
                best = (found, delimiter, start)
    if not best[0]:
        first = next((line for line in text.splitlines() if line.strip()), "")
        seen = f"it begins {first[:60]!r}" if first else "it is empty"
        raise ValueError(f"{path} has no header line with {wanted}; {seen}")
    (_, header), *lines = islice(lines_by(best[1]), best[2], None)
    rows = []
    for line, cells in lines:
        if any(cells[len(header) :]):
            raise ValueError(
                f"{path}, line {line}: {len(cells)} cells under {len(header)} column names; "
                "name every column, and put quotes round a value that contains the separator"
            )
        if any(cells) and cells != header:
            rows.append((line, (cells + [""] * len(header))[: len(header)]))
    return Table(header, rows)


def write_table(
    path: Path, rows: Iterable[Sequence[str]], *, for_excel: bool = True, quoted: bool = False
) -> None:
    """UTF-8, with a byte-order mark ``for_excel``. No cell can start a formula."""

    def as_text(cell: str) -> str:
        is_formula = cell.startswith(_FORMULA) and cell != "-" and to_number(cell) is None
        return f"'{cell}" if is_formula else cell.replace("\0", "")

    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL)
    writer.writerows([as_text(cell) for cell in row] for row in rows)
    write_file(path, "\ufeff" * for_excel + text.getvalue())


def file_name(student: str) -> str:
    """A name that every file system takes, and that differs between students."""
    safe = re.sub(r"[^\w@.-]+", "_", student).strip("._-").encode()[:100].decode(errors="ignore")
    if safe == student and not re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", safe):
        return safe
    return f"{safe}-{hashlib.sha256(student.encode(errors='replace')).hexdigest()[:6]}".lstrip("-")
