"""Decide which numbers a submission is graded on."""

from dataclasses import dataclass
from typing import Any

from labstaff.assignments.handout import numbers_for
from labstaff.assignments.master import Master
from labstaff.assignments.stamps import is_sealed, is_unaltered, issued
from labstaff.submissions.index import Index
from labstaff.submissions.notebook import Ungradable
from labstaff.submissions.roster import Student
from labsupport.coursework.staff import plain_id

_NOT_OWN = "This notebook has another student's numbers. It was graded on your own."


@dataclass
class Choice:
    """``for_staff`` may name a classmate. ``stranger`` is an id that no roster vouches for."""

    numbers: dict[str, Any]
    for_staff: str = ""
    for_student: str = ""
    stranger: str = ""


def choose(
    master: Master, student: Student, stamp: dict[str, Any], secret: str, roster: Index | None
) -> Choice:
    """The numbers in the notebook, unless they are known to be a classmate's."""
    if not stamp:
        which = f"the personal numbers of {student.id}" if secret else "the common numbers"
        remark = f"The notebook has lost its HANDOUT, so it was graded on {which}."
        remark = remark if master.choices else ""
        return Choice(numbers_for(master, student.id if secret else "", secret), remark, remark)
    if secret and not is_sealed(master, stamp, secret):
        reason = "The notebook was made with another secret, or its HANDOUT was edited."
        raise Ungradable("wrong-secret", reason)
    holder, typed = stamp["student"], "choices" in stamp
    choice = Choice(issued(master, stamp))
    if not typed and not holder:
        if not is_unaltered(master, stamp):
            choice.for_staff = "Graded with the notebook's numbers, which are not the master's."
        elif secret:
            choice.for_staff = "Used the common notebook, not a personal one."
        return choice
    if not secret and not is_unaltered(master, stamp):
        choice.for_staff = f"Graded with the numbers in the notebook of {holder}, unverified."
    if roster is None:
        choice.stranger = holder
    if roster is None or not (typed or secret) or plain_id(holder) in student.ids:
        return choice
    own = issued(master, stamp, student.id) if typed else numbers_for(master, student.id, secret)
    if not holder:
        remark = f"No id is typed in the notebook. It was graded on the numbers of {student.id}."
        return Choice(own, remark, remark)
    if roster.with_id(holder):
        whose = "has the id of" if typed else "was handed to"
        remark = f"This notebook {whose} {holder}; graded with this student's numbers."
        return Choice(own, remark, _NOT_OWN)
    remark = f"The notebook's id, {holder}, is not on the roster; graded on that id's numbers."
    return Choice(choice.numbers, remark, stranger=holder)
