"""What each platform's importer reads. docs/platforms.md gives the sources."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from labstaff.submissions.labels import Label


@dataclass(frozen=True)
class Platform:
    """``column`` matches the header of a column of marks, with its ``title`` and perhaps ``most``.

    The import keeps the export's ``identity`` columns, and needs one from each set in ``needs``.
    """

    export: str
    needs: list[set[str]]
    identity: list[str]
    column: re.Pattern[str]
    feedback_prefix: Callable[[Label], str] = lambda label: label.text
    excused: str = ""


_CANVAS_IDS = ["SIS User ID", "SIS Login ID", "Integration ID", "Root Account"]
MODIFIED, END_OF_LINE = "Last modified (grade)", "End-of-Line Indicator"
PLATFORMS = {
    "canvas": Platform(
        "the gradebook's export",
        [{"Student", "LastName"}, {"ID"}, {"Section"}],
        ["Student", "LastName", "FirstName", "ID", *_CANVAS_IDS, "Section"],
        re.compile(r"(?P<title>.*) \(\d+\)"),
        excused="EX",
    ),
    "moodle": Platform(
        "the assignment's grading worksheet",
        [{"Identifier"}, {"Grade"}, {MODIFIED}],
        ["Identifier", "Full name", "ID number", "Email address"],
        re.compile(r"(?P<title>Grade)"),
        lambda label: f"{label.who.replace('_', ' ')}_{label.number}_assignsubmission_file/",
    ),
    "brightspace": Platform(
        "the export of grades",
        [{"OrgDefinedId", "Username"}],
        ["OrgDefinedId", "Username"],
        re.compile(r"(?P<title>.*) Points Grade(?: <.*?(?:MaxPoints:(?P<most>[\d.]+).*)?>)?"),
        lambda label: f"{label.text.removesuffix(' - ')}/",
    ),
    "blackboard": Platform(
        "the Grade Center's download",
        [{"Username"}],
        ["Last Name", "First Name", "Username"],
        re.compile(r"(?P<title>.*?)(?: \[Total Pts: \D*(?P<most>[\d.]+)[^\]]*\])? ?\|\d+"),
        lambda label: f"{label.text.removesuffix('_')}_",
    ),
}
