"""Recognize the same students in two lists whose ids may be of different kinds."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from labstaff.submissions.roster import Student
from labstaff.tables import fold
from labsupport.coursework.staff import plain_id

Way = Callable[[Student], Iterable[object]]


def by_participant(student: Student) -> set[str]:
    """Good within one assignment only."""
    return {student.participant} - {""}


def by_id(student: Student) -> set[str]:
    """Any id or login, but not "participant 7", who is another in the next assignment."""
    return {alias for alias in student.ids if not (student.participant and " " in alias)}


def by_name(student: Student) -> set[str]:
    return student.spellings if student.name != student.id or student.id_is_name else set()


def by_id_and_name(student: Student) -> set[tuple[str, str]]:
    return {(alias, name) for alias in by_id(student) for name in by_name(student)}


def names_differ(a: Student, b: Student) -> bool:
    return bool(by_name(a) and by_name(b) and not by_name(a) & by_name(b))


def _could_be_one(a: Student, b: Student, a_names: set[str], b_names: set[str]) -> bool:
    """An id of one kind may equal a classmate's of another kind, so different names need more."""
    if not names_differ(a, b):
        return True
    if by_name(a) & b_names or by_name(b) & a_names:
        return False
    if not (a.aliases & b.ids or a.ids & b.aliases or plain_id(a.id) == plain_id(b.id)):
        return False  # as with ann@a.edu and ann@b.edu
    words = [set(map(fold, re.findall(r"[^\s,-]+", s.name))) for s in (a, b)]
    shared = a.aliases & b.aliases
    return bool(words[0] & words[1]) or len(shared) > 1 or any("@" in alias for alias in shared)


def same_people(
    these: Collection[Student], those: Collection[Student], *ways: Way
) -> dict[Student, Student]:
    """Try each way in turn on those who are left. Two pair off if only they share one of its keys.

    A name alone counts only if nobody else in either list has it.
    """
    names = [{name for s in side for name in by_name(s)} for side in (these, those)]
    pairs: dict[Student, Student] = {}
    for keys in ways:
        taken, holders, claims = set(pairs.values()), defaultdict(set), defaultdict(list)
        for other in those:
            for key in keys(other) if keys is by_name or other not in taken else ():
                holders[key].add(other)
        for student in these:
            found = {other for key in keys(student) for other in holders[key]}
            if len(found) == 1 and (keys is by_name or student not in pairs):
                claims[found.pop()].append(student)
        for other, (student, *rivals) in claims.items():
            is_free = not rivals and student not in pairs and other not in taken
            if is_free and _could_be_one(student, other, names[0], names[1]):
                pairs[student] = other
    return pairs


def doubtful(pairs: dict[Student, Student]) -> list[str]:
    """The pairs that a person should look at."""
    return [
        f"{a} is taken to be {b}, {'by an id' if names_differ(a, b) else 'by name alone'}."
        for a, b in pairs.items()
        if names_differ(a, b) or (by_name(a) & by_name(b) and not a.ids & b.ids)
    ]
