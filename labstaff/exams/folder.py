"""Write an exam's files, replacing nothing but an earlier exam's that nobody has edited."""

import hashlib
import json
from pathlib import Path

from labstaff.exams import moodle, qti
from labstaff.exams.exam import Exam
from labstaff.pages.render import render
from labsupport._files import write_file

_RECORD = ".exam.json"
_FORMAT = 1


def _contents(exam: Exam) -> dict[str, bytes]:
    contents = {"moodle.xml": moodle.export(exam), "canvas-qti.zip": qti.export(exam)}
    for paper in exam.papers:
        for kind, title in {"paper": exam.title, "key": f"{exam.title}: key"}.items():
            page = render(f"exam-{kind}.html", title=title, paper=paper)
            contents[f"{kind}{'-' * bool(paper.letter)}{paper.letter}.html"] = page.encode()
    return contents


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _recorded(path: Path) -> set[str]:
    if not path.exists():
        return set()
    try:
        record = json.loads(path.read_bytes())
        if record["format"] == _FORMAT:
            return set(record["written"])
    except (ValueError, KeyError, TypeError):
        pass
    raise ValueError(f"{path} is damaged, or from a later labsupport; choose another --out")


def _record(path: Path, hashes: set[str]) -> None:
    write_file(path, json.dumps({"format": _FORMAT, "written": sorted(hashes)}))


def write(exam: Exam, folder: Path) -> list[str]:
    """The names written. An earlier exam's other papers go, so that none is printed by mistake."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"--out must be a folder, and {folder} is a file")
    contents = _contents(exam)
    new = set(map(_hash, contents.values()))
    ours = _recorded(folder / _RECORD) | new
    patterns = [*contents, "paper.html", "key.html", "paper-[A-Z].html", "key-[A-Z].html"]
    present = sorted({path for pattern in patterns for path in folder.glob(pattern)})
    for path in present:
        if not path.is_file() or _hash(path.read_bytes()) not in ours:
            raise ValueError(
                f"{path} was edited, or is not this command's; move it, or choose another --out"
            )
    _record(folder / _RECORD, ours)  # an interruption may leave files of both exams
    for name, content in contents.items():
        write_file(folder / name, content)
    for path in present:
        if path.name not in contents:
            path.unlink()
    _record(folder / _RECORD, new)
    return list(contents)
