"""A student's own numbers. A keyed hash picks them, so no library's version can move them."""

import hmac
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from labsupport.coursework._judge import require_format


def plain_id(student: str) -> str:
    """An id as it compares: spreadsheets drop leading zeros, and people change case."""
    text = unicodedata.normalize("NFC", student).strip().casefold()
    whole = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", text)
    return whole[1] if whole else text


def digest(key: str, *parts: Any) -> bytes:
    return hmac.digest(key.encode(), json.dumps(parts, sort_keys=True).encode(), "sha256")


def draw(
    choices: Mapping[str, Sequence[Any]], assignment: str, student: str, key: str
) -> dict[str, Any]:
    """One value from each list of choices."""
    return {
        name: values[int.from_bytes(digest(key, assignment, plain_id(student), name)) % len(values)]
        for name, values in choices.items()
    }


def numbers_in(handout: Mapping[str, Any], student: str) -> dict[str, Any]:
    """The numbers that the whole class's notebook gives to one id."""
    choices = {
        name: range(*values["range"]) if isinstance(values, dict) else values
        for name, values in handout["choices"].items()
    }
    return draw(choices, handout["assignment"], student, handout["salt"])


def own_numbers(handout: dict[str, Any], student: str | int) -> None:
    """Put a student's id and numbers into an assignment's ``HANDOUT``, and print them."""
    require_format(handout.get("format"), "this notebook")
    if not isinstance(student, str | int) or not str(student).strip():
        raise ValueError(
            "type your id between the quotes after STUDENT_ID, run that cell, and then this one"
        )
    student = str(student).strip()
    handout.update(student=student, numbers=numbers_in(handout, student))
    print(f"Numbers for the id {student}:")
    for name, value in handout["numbers"].items():
        print(f"  {name} = {value!r}")
