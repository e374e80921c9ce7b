"""Find each student's record, although rosters change and may have other kinds of id."""

from dataclasses import replace
from pathlib import PurePosixPath

from labstaff.marks.gradebook import Gradebook
from labstaff.marks.ledger import Record
from labstaff.submissions import people
from labstaff.submissions.index import Index
from labstaff.submissions.roster import Student
from labsupport.coursework.staff import plain_id


def by_file(book: Gradebook, students: list[Student]) -> people.Way:
    """A way to pair students with the rows that were named after their files."""
    index = Index(students, book.master.name)
    files = {r.student: r.finding.file for r in book.ledger.records.values() if not r.listed}
    return lambda s: index.in_path(PurePosixPath(files[s])) if s in files else {s}


def known_as(book: Gradebook, students: list[Student]) -> dict[Student, Record]:
    """The records that these students already have."""
    records = book.ledger.records
    found = {s: records[plain_id(s.id)] for s in students if plain_id(s.id) in records}
    names = {name for record in records.values() for name in people.by_name(record.student)}
    for student, record in found.items():
        if people.names_differ(student, record.student) and people.by_name(student) & names:
            raise ValueError(
                f"the roster's {student} is the gradebook's {record.student}. If the roster has "
                "another kind of id, use the earlier one or choose another --out"
            )
    taken = {record.student for record in found.values()}
    left = {r.student: r for r in records.values() if r.student not in taken}
    ways = people.by_participant, people.by_id_and_name, people.by_id, by_file(book, students)
    pairs = people.same_people([s for s in students if s not in found], left, *ways)
    found |= {student: left.pop(other) for student, other in pairs.items()}
    named = people.same_people(students, [r.student for r in records.values()], people.by_name)
    return found | {
        student: left[other]
        for student, other in named.items()
        if student not in found and other in left and (student.id_is_name or other.id_is_name)
    }


def enrol(book: Gradebook, students: list[Student], *, listed: bool) -> dict[Student, Record]:
    """A row keeps its id, unless that was only a name or a participant's number."""
    records = known_as(book, students)
    for student in students:
        if student not in records:
            records[student] = book.ledger.record(student.id)
        record = records[student]
        old, is_other_id = record.student, plain_id(student.id) != plain_id(record.student.id)
        is_stand_in = not record.listed or old.id_is_name or not people.by_id(old)
        if is_other_id and is_stand_in and listed:
            book.tell(record, f"the row is now that of {student}.")
            record.former_ids.append(old.id)
            record.student = replace(student, submitted="")
        else:
            if people.names_differ(student, old):
                book.tell(record, f"the roster now has the name {student.name}.")
            record.student = Student(
                old.id if is_other_id else student.id,
                student.name if people.by_name(student) else old.name,
                old.aliases | student.aliases,
                student.participant or old.participant,
                id_is_name=student.id_is_name and not is_other_id,
            )
        record.listed |= listed
    book.ledger.records = {plain_id(r.student.id): r for r in book.ledger.records.values()}
    return records
