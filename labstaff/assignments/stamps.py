"""Which numbers a notebook was given, by its HANDOUT, and whether that can be verified."""

from collections.abc import Mapping
from typing import Any

from labstaff.assignments.handout import class_seal, class_stamp, numbers_for, seal
from labstaff.assignments.master import Master
from labsupport.coursework.staff import numbers_in


def is_sealed(master: Master, stamp: Mapping[str, Any], secret: str) -> bool:
    """Whether this very stamp was issued under the secret. The common notebook needs no seal."""
    if "choices" in stamp:
        return bool(stamp.get("seal") == class_seal(secret, stamp))
    holder = stamp.get("student")
    return not holder or stamp.get("seal") == seal(secret, master.name, holder, stamp["numbers"])


def is_unaltered(master: Master, stamp: Mapping[str, Any]) -> bool:
    """Whether a stamp is what the master gives when there is no secret."""
    if "choices" in stamp:
        return all(stamp.get(k) == class_stamp(master, "")[k] for k in ("choices", "salt"))
    return not stamp.get("student") and issued(master, stamp) == numbers_for(master)


def issued(master: Master, stamp: Mapping[str, Any], student: str = "") -> dict[str, Any]:
    """The numbers in a notebook. In the class's, they are those of ``student`` or the typed id."""
    if "choices" in stamp:
        numbers = numbers_in(stamp, student or stamp["student"])
    else:
        numbers = stamp["numbers"]
    return {name: numbers.get(name, value) for name, value in numbers_for(master).items()}
