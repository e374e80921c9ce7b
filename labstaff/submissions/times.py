"""Read the times that platforms print. They are clock times, without a zone."""

import re
from datetime import datetime
from functools import cache

from dateutil import parser


@cache
def read_time(text: str) -> datetime | None:
    """None unless the text gives day, hour and minute in one way only: 01/10/2026 does not."""
    try:
        first = parser.parse(text, default=datetime(2000, 1, 1, 0, 0))
        day_first = not re.match(r"\s*\d{4}", text)
        second = parser.parse(text, default=datetime(2004, 3, 3, 1, 1), dayfirst=day_first)
    except (ValueError, OverflowError):
        return None
    return first if first == second and first.tzinfo is None else None
