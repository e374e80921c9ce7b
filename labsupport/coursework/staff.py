"""All that ``labstaff`` may import from here, so that it judges and draws as a notebook does.

Students and other packages need none of it, and it is not part of the released interface.
"""

from labsupport.coursework._judge import (
    BLANK,
    CHECK_ARGUMENTS,
    FORMAT,
    Key,
    Task,
    Verdict,
    describe,
    failing_line,
    has_right_type,
    judge,
    require_format,
)
from labsupport.coursework._numbers import digest, draw, numbers_in, plain_id

__all__ = [
    "BLANK",
    "CHECK_ARGUMENTS",
    "FORMAT",
    "Key",
    "Task",
    "Verdict",
    "describe",
    "digest",
    "draw",
    "failing_line",
    "has_right_type",
    "judge",
    "numbers_in",
    "plain_id",
    "require_format",
]
