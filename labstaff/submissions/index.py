"""Find students by the ids and names that a file's path contains."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from labstaff.submissions.files import COPY
from labstaff.submissions.labels import Label, label_of
from labstaff.submissions.roster import Student
from labstaff.tables import file_name, fold
from labsupport.coursework.staff import plain_id

_WORD = re.compile(r"[^\W_]+")
_DATE = re.compile(r"(?<!\d)(19|20)\d\d([-_.]\d\d){2,5}(?!\d)")
_MOST_WORDS = 8  # in one name or id
_SHORTEST = 3  # an id of fewer characters counts only if it stands alone


class Index:
    """Each search gives every student that fits, and never chooses among them."""

    def __init__(self, students: Iterable[Student], assignment: str) -> None:
        self._ids: dict[str, set[Student]] = defaultdict(set)
        self._names: dict[str, set[Student]] = defaultdict(set)
        self._participants: dict[str, set[Student]] = {}
        self._title = re.compile(rf"(^|[-_ ]+){re.escape(assignment)}([-_ ]+|$)", re.I)
        first = {}
        for student in students:
            for alias in (*student.ids, plain_id(file_name(student.id))):
                self._ids[alias].add(student)
            for spelling in student.spellings:
                self._names[spelling].add(student)
            if student.participant:
                self._participants[student.participant] = {student}
            first[plain_id(student.id)] = {student}
        self._ids.update(first)

    def with_id(self, text: str) -> set[Student]:
        return self._ids.get(plain_id(text), set())

    def named(self, text: str) -> set[Student]:
        return self._names.get(fold(text), set())

    def exactly(self, part: str) -> set[Student]:
        """For names such as 0042, hw1-jdoe and Jane Doe (2)."""
        for text in (part, COPY.sub("", part)):
            for rest in (text, self._title.sub(" ", text).strip()):
                if found := self.with_id(rest) or self.named(rest):
                    return found
        return set()

    def within(self, text: str) -> set[Student]:
        """Those whose id or name is a run of whole words, and is not inside a longer one."""
        text = _DATE.sub(" ", self._title.sub(" ", text))
        words, hits, reach = list(_WORD.finditer(text)), [], 0
        for i, word in enumerate(words):
            for last in reversed(words[i : i + _MOST_WORDS]):
                run = text[word.start() : last.end()]
                found = len(run) >= _SHORTEST and (self.with_id(run) or self.named(run))
                if found and last.end() > reach:
                    hits.append(found)
                    reach = last.end()
        return (set.intersection(*hits) or set.union(*hits)) if hits else set()

    def confirms(self, label: Label, student: Student) -> bool:
        """Whether the label's own number is this student's, and not only the name."""
        if label.platform == "moodle":
            return student.participant == label.number
        return label.platform == "canvas" and student in self.with_id(label.number)

    def labelled(self, label: Label) -> set[Student]:
        named, numbered = self.named(label.who), self.with_id(label.number)
        if label.platform == "canvas":  # if id and name disagree, both are candidates
            return named & numbered or named | numbered
        if label.platform == "blackboard":  # the longest login with which it ends
            endings = (label.who[found.end() :] for found in re.finditer("_", label.who))
            return next(filter(None, map(self.with_id, endings)), set())
        if label.platform == "moodle" and label.number in self._participants:
            return self._participants[label.number]
        login, _, rest = label.who.partition(" ")
        if label.platform == "brightspace" and not named and not login.istitle():
            named = self.with_id(login) or self.named(rest)  # some sites put the login first
        # The number is no student id: alone, it counts only if the roster has no names.
        return named & numbered or named or {s for s in numbered if s.name == s.id}

    def in_path(self, name: PurePosixPath) -> set[Student]:
        """By a platform's label, or else by a folder or file that is named after the student."""
        label = label_of(name)
        if label and ((found := self.labelled(label)) or label.platform != "canvas"):
            return found
        return next(filter(None, map(self.exactly, _parts(name))), set())

    def hinted(self, name: PurePosixPath) -> set[Student]:
        """Weaker signs: words within a name, or the student's own name for a labelled file."""
        if label := label_of(name):
            own = (part.removeprefix(label.text) for part in _parts(name))
            return next(filter(None, map(self.exactly, own)), set())
        return next(filter(None, map(self.within, _parts(name))), set())


def _parts(name: PurePosixPath) -> list[str]:
    return [*reversed(name.parent.parts), re.sub(r"(?i)\.ipynb$", "", name.stem)]
