"""What a learning platform adds to the name of a file or folder when it is downloaded."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

_PATTERNS = {
    # The number holds for this one assignment only.
    "moodle": r"(?P<who>.*)_(?P<number>\d+)_assignsubmission_(?:[a-z]+_?)?",
    # The assignment's title and a login, then the time.
    "blackboard": r"(?P<who>.*?)_attempt_(?P<time>\d{4}(?:-\d\d){5})_?",
    # The first number is internal to Brightspace, and the second is the assignment's.
    "brightspace": r"(?P<number>\d+)-\d+ - (?P<who>.+?) ?- (?P<time>[^-]*\d{4}[^-]*?)(?: - |$)",
    # A user id, or a code for anonymous marking; then the number of the upload.
    "canvas": r"(?:(?P<early>LATE_)?anon_(?P<code>[^\W_]+)"
    r"|(?P<who>.*?)(?P<late>_(?i:late))?_(?P<number>\d+))"
    r"_(?P<upload>\d+|text|link)[_.]",
}
_COMPILED = {platform: re.compile(pattern) for platform, pattern in _PATTERNS.items()}


@dataclass(frozen=True)
class Label:
    """``text`` is the whole label, and ``who`` the part of it that holds a name or a login."""

    platform: str
    text: str
    who: str
    number: str
    upload: int
    time: str
    late: bool
    account: str = ""  # the same for one person's uploads, and different for another's


def read_label(part: str) -> Label | None:
    """The label at the start of one file's or folder's name."""
    for platform, pattern in _COMPILED.items():
        if match := pattern.match(part):
            found = match.groupdict("")
            upload, time = found.get("upload", ""), found.get("time", "")
            time = re.sub(r"-(\d\d)-(\d\d)-(\d\d)$", r" \1:\2:\3", time)  # 2026-10-01-12-00-00
            time = re.sub(r" (\d\d?)(\d\d)(\s*[AP]M)?$", r" \1:\2\3", time)  # Oct 1, 2026 120 AM
            return Label(
                platform,
                match[0],
                found["who"],
                found.get("number", ""),
                int(upload) if upload.isdigit() else 0,
                time,
                bool(found.get("late") or found.get("early")),
                found.get("number") or found.get("code", ""),
            )
    return None


def label_of(name: PurePosixPath) -> Label | None:
    """The outermost label in a path. Canvas labels only files."""
    for part in name.parent.parts:
        if (label := read_label(part)) and label.platform != "canvas":
            return label
    return read_label(name.name)
