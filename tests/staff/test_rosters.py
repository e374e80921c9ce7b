"""Rosters and file names as spreadsheets and learning platforms write them."""

import os
import random
import sys
import zipfile

import pytest

from labstaff.assignments.handout import numbers_for
from labstaff.submissions.entries import by_file
from labstaff.submissions.files import open_files
from labstaff.submissions.matching import by_student
from labstaff.submissions.roster import read_roster
from labstaff.tables import file_name
from tests.staff.support import DEMO, as_bytes, code, insert, key, run, save

CLEAN = "id,name\n012345,Jane Doe\n00777,José Müller\n"
STUDENTS = [("012345", "Jane Doe"), ("00777", "José Müller")]
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,hw1 (901)\n"
    ",,,,,Manual Posting\n"
    "    Points Possible,,,,,20.00\n"
    '"Doe, Jane",012345,S1,jdoe,A,\n'
    '"Müller, José",00777,,jmuller,A,\n'
    '"Student, Test",99,,0a1b2c,A,\n'
)
MOODLE = (
    '"First name","Last name","ID number",Institution,Department,"Email address"\n'
    "Jane,Doe,012345,,,jdoe@example.edu\n"
    "José,Müller,00777,,,jmuller@example.edu\n"
)
BRIGHTSPACE = (
    "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
    "#012345,#jdoe,Doe,Jane,#\n#00777,#j_muller,Müller,José,#\n"
)
BLACKBOARD = (
    '"Last Name","First Name","Username","Student ID","Last Access"\n'
    '"Doe","Jane","jdoe","012345",""\n"Müller","José","j_muller","00777",""\n'
)
SAME_AS_CLEAN = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "semicolons": CLEAN.replace(",", ";").encode(),
    "separator line": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "Windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "carriage returns": CLEAN.replace("\n", "\r").encode(),
    "header case": CLEAN.replace("id,name", " Student ID , NAME").encode(),
    "student column": CLEAN.replace("id,name", "student,name").encode(),
    "title and blank rows": f"Students\nSpring term, all sections\n\n{CLEAN},\n\n".encode(),
    "empty columns": CLEAN.replace("\n", ",,\n").encode(),
    "total row": f"{CLEAN}Total,2\n".encode(),
    "ruled off": f"{CLEAN}-----,-----\n".encode(),
    "two sections": f"{CLEAN}{CLEAN}".encode(),
    "ids as formulas": CLEAN.replace("012345", '="012345"').encode(),
    "decomposed accents": CLEAN.replace("é", "e\u0301").encode(),
    "Unicode text without a mark": CLEAN.encode("utf-16-le"),
    "big-endian": CLEAN.encode("utf-16-be"),
    "Brightspace": BRIGHTSPACE.encode("utf-8-sig"),
    "Blackboard": BLACKBOARD.replace(",", "\t").encode("utf-16"),
    "Moodle": MOODLE.encode(),
    "older Moodle": MOODLE.replace('"Last name"', "Surname").encode(),
    "Canvas with split names": (
        "LastName,FirstName,ID,Section\n    Points Possible,,,\n"
        "Doe,Jane,012345,A\nMüller,José,00777,A\nStudent,Test,99,A\n"
    ).encode(),
}


def roster(tmp_path, content):
    path = tmp_path / "roster.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_roster(path)


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, variant):
    assert [(s.id, s.name) for s in roster(tmp_path, SAME_AS_CLEAN[variant])] == STUDENTS


def test_a_canvas_export_gives_the_same_notebooks_as_a_clean_roster(tmp_path):
    for name, content in {"clean": CLEAN, "canvas": CANVAS}.items():
        (tmp_path / f"{name}.csv").write_text(content, encoding="utf-8")
        run(
            "assign",
            "--out",
            tmp_path / name,
            "--roster",
            tmp_path / f"{name}.csv",
            "--secret",
            "s",
        )
    clean, canvas = (
        {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}
        for name in ("clean", "canvas")
    )
    assert clean == canvas
    assert set(clean) == {"demo-012345.ipynb", "demo-00777.ipynb"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_unusual_names_are_never_read_in_another_encoding(tmp_path, encoding):
    rng = random.Random(0)
    pool = ["Zoë Ångström", "Søren Ødegård", "Núñez Peña", "Šárka Žižková", "O’Neil", "Þór", "Ann"]
    pool += [] if encoding == "cp1252" else ["李雷", "Łukasz Wałęsa", "Nguyễn Văn", "Иван", "محمد"]
    for _ in range(150):
        names = rng.choices(pool, k=rng.choice([1, 1, 2, 3, 30]))
        content = "id,name\r\n" + "".join(f"{i + 1},{name}\r\n" for i, name in enumerate(names))
        assert [s.name for s in roster(tmp_path, content.encode(encoding))] == names


def test_an_id_column_that_a_platform_leaves_blank_is_passed_over(tmp_path):
    for content in (BLACKBOARD, BRIGHTSPACE):
        for blanked in (
            content.replace("00777", ""),
            content.replace("00777", "").replace("012345", ""),
        ):
            assert [s.id for s in roster(tmp_path, blanked)] == ["jdoe", "j_muller"]
    assert [s.id for s in roster(tmp_path, "OrgDefinedId,End-of-Line Indicator\n#7,#\n")] == ["7"]


def test_numbers_survive_a_spreadsheet_that_drops_leading_zeros():
    assert numbers_for(DEMO, "00777", "s") == numbers_for(DEMO, "777", "s")


def test_moodle_without_id_numbers_falls_back_on_email(tmp_path):
    students = roster(tmp_path, MOODLE.replace("00777", ""))
    assert [s.id for s in students] == ["jdoe@example.edu", "jmuller@example.edu"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("id,name\n", "no students"),
        ("12,Jane Doe\n", "no header line"),
        (b"PK\x03\x04rest", "CSV UTF-8"),
        ("id,name\n7,Ann\n007,Bob\n", "lines 2 and 3"),
        ("name\nAnn Lee\nAnn Lee\n", "lines 2 and 3"),
        ("id,name\n1,Ann\n,Bob\n", "line 3: Bob has no id"),
        ("id,name\n1.23457E+11,Ann\n", "rounded"),
        ("id,name\n1,Doe, Jane\n", "line 2: 3 cells"),
        ('id,name\n1,"Ann\n2,Bob\n', "quote"),
        ("id,name,ID\n1,Ann,2\n", "two columns"),
    ],
)
def test_a_roster_that_cannot_be_trusted_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        roster(tmp_path, content)


def match(tmp_path, roster_text, files):
    """Who gets which file when the files come as a zip, and which files nobody gets."""
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    with open_files(tmp_path / "all.zip") as found:
        entries, unmatched = by_student(found, roster(tmp_path, roster_text), DEMO, 1)
    return {e.student.id: str(e.file.name) for e in entries if e.file}, unmatched


@pytest.mark.parametrize("roster_text", [CLEAN, CANVAS, MOODLE], ids=["clean", "Canvas", "Moodle"])
@pytest.mark.parametrize(
    ("name", "owner"),
    [
        ("doejane_LATE_12345_678901_demo-1.ipynb", "012345"),
        ("doejane_55555_678901_demo.ipynb", "012345"),
        ("newname_12345_678901_demo.ipynb", "012345"),
        ("müllerjosé_55555_678901_my_2_3_work.ipynb", "00777"),
        ("Jane Doe_123456_assignsubmission_file_demo (1).ipynb", "012345"),
        ("Jane Doe_777_assignsubmission_file/demo.ipynb", "012345"),
        ("Course/Jose\u0301 Mu\u0308ller_9_assignsubmission_file_/demo.ipynb", "00777"),
        ("demo-00777.ipynb", "00777"),
        ("demo-00777 (2).ipynb", "00777"),
        ("777.ipynb", "00777"),
        ("Doe, Jane - demo.ipynb", "012345"),
        ("012345/demo.ipynb", "012345"),
        ("A Stranger_777_assignsubmission_file_demo.ipynb", None),
        ("doejane_777_678901_demo.ipynb", None),
        ("Untitled.ipynb", None),
        ("123456-78901 - Jane Doe - Oct 1, 2026 1159 PM/demo-00777.ipynb", "012345"),
        ("777-78901 - jd01 Jane Doe - Oct 1, 2026 120 AM - demo.ipynb", "012345"),
        ("777-78901 - Mary Jane Doe - Oct 1, 2026 120 AM/demo.ipynb", None),
        ("Mary Jane Doe_13_assignsubmission_file/demo.ipynb", None),
        ("Pepe Müller_13_assignsubmission_file/demo-00777.ipynb", "00777"),
        ("777/012345/demo.ipynb", "012345"),
        ("Homework 777_012345_attempt_2026-10-01-12-00-00_demo.ipynb", "012345"),
        ("Participant_5_assignsubmission_file/demo-00777.ipynb", "00777"),
        ("LATE_anon_x7Kq2_678901_demo-00777.ipynb", "00777"),
        ("final version by jane doe, really.ipynb", "012345"),
        ("ML_2026-10-01_00777_final.ipynb", "00777"),
        ("Jane Doe and José Müller.ipynb", None),
    ],
)
def test_file_names_are_matched_to_the_roster(tmp_path, roster_text, name, owner):
    matched, unmatched = match(tmp_path, roster_text, {name: key()})
    assert list(matched) == ([owner] if owner else [])
    assert len(unmatched) == (owner is None)


def test_namesakes_are_told_apart_by_moodles_worksheet_and_never_guessed(tmp_path):
    worksheet = (
        'Identifier,"Full name","Email address"\n'
        "Participant 11,Li Wei,a@example.edu\nParticipant 12,Li Wei,b@example.edu\n"
    )
    name = "Li Wei_12_assignsubmission_file_demo.ipynb"
    assert match(tmp_path, worksheet, {name: key()}) == ({"b@example.edu": name}, [])
    plain = "id,name\na,Li Wei\nb,Li Wei\n"
    assert match(tmp_path, plain, {name: key()}) == ({}, [f"{name} (could be a or b)"])
    assert match(tmp_path, plain, {name: key("a", "s")}) == ({"a": name}, [])


def test_a_copy_of_a_students_notebook_does_not_displace_their_own(tmp_path):
    files = {"777.ipynb": key("00777", "s"), "Untitled (9).ipynb": key("00777", "s")}
    unmatched = ["Untitled (9).ipynb (could be 00777)"]
    assert match(tmp_path, CLEAN, files) == ({"00777": "777.ipynb"}, unmatched)


@pytest.mark.parametrize(
    "names",
    [
        ["doejane_12345_1000_demo.ipynb", "doejane_12345_999_demo-1.ipynb"],
        [f"Jane Doe_1_assignsubmission_file_demo{end}.ipynb" for end in (" (10)", " (2)", "")],
        ["doejane_12345_1_demo.ipynb", "doejane_12345_2_demo.pdf"],
        ["doejane_12345_1_demo.ipynb", "doejane_12345_2_demo.ipynb - Colab.pdf"],
        [
            f"HW_012345_attempt_2026-10-{t}-00-00_{n}.ipynb"
            for t, n in [("10-08", "a"), ("09-23", "b (2)")]
        ],
        [
            f"9-1 - Jane Doe - {when}/demo.ipynb"
            for when in ("Oct 1, 2026 120 AM", "Oct 1, 2026 1205 AM", "Sep 30, 2026 1159 PM")
        ],
    ],
)
def test_the_latest_notebook_counts(tmp_path, names):
    files = {name: insert(key(), "", f"x = {i}") for i, name in enumerate(names)}
    assert match(tmp_path, CLEAN, files) == ({"012345": names[0]}, [])


def test_an_attempt_that_changes_nothing_leaves_the_first_in_place(tmp_path):
    first, second = (f"9-1 - Jane Doe - Oct {day}, 2026 120 AM/" for day in (1, 5))
    files = {f"{first}demo.ipynb": key(), f"{second}demo.ipynb": key(), f"{first}x.py": b"1"}
    for helper, counts in [(b"1", first), (b"2", second)]:
        matched = match(tmp_path, CLEAN, files | {f"{second}x.py": helper})[0]
        assert matched == {"012345": f"{counts}demo.ipynb"}


@pytest.mark.parametrize(
    ("own", "other", "holders", "matched"),
    [
        ("doejane_12345_1_a.ipynb", "doejane_555_2_a.ipynb", ("", "12345"), True),
        (
            "Jane Doe_1_assignsubmission_file/a.ipynb",
            "Jane Doe_2_assignsubmission_file/a (2).ipynb",
            ("12345", "9"),
            True,
        ),
        (
            "1-9 - Jane Doe - Oct 1, 2026 120 AM/a.ipynb",
            "2-9 - Jane Doe - Oct 2, 2026 120 AM/a.ipynb",
            ("", ""),
            False,
        ),
        ("anon_aaaaa_1_a.ipynb", "anon_bbbbb_2_a.ipynb", ("12345", "12345"), False),
    ],
)
def test_two_peoples_uploads_are_never_taken_for_one_students_attempts(
    tmp_path, own, other, holders, matched
):
    files = {name: key(holder, "s") for name, holder in zip((own, other), holders, strict=True)}
    owners, unmatched = match(tmp_path, CLEAN, files)
    assert owners == ({"012345": own} if matched else {})
    assert unmatched[-1] == f"{other} (could be 012345)"


def test_the_id_in_a_notebook_outranks_a_word_in_its_name(tmp_path):
    name = "STAT 777 homework.ipynb"
    assert match(tmp_path, CLEAN, {name: key("012345", "s")}) == ({"012345": name}, [])


def test_a_document_in_a_shared_folder_is_a_submission(tmp_path):
    files = dict.fromkeys(["late/777.ipynb", "late/012345.json"], key())
    assert match(tmp_path, CLEAN, files)[0] == {
        "00777": "late/777.ipynb",
        "012345": "late/012345.json",
    }
    with open_files(save(tmp_path / "in", files | {"late/b.ipynb": b""})) as found:
        assert [entry.student.id for entry in by_file(found)] == ["012345", "777", "b"]


def test_an_unknown_encoding_costs_only_the_accents(tmp_path):
    students = roster(tmp_path, "id,name\n1,François Hélène\n".encode("mac_roman"))
    assert [(s.id, s.name[:4]) for s in students] == [("1", "Fran")]


def test_a_scratch_notebook_does_not_displace_the_assignment(tmp_path):
    files = {"doejane_12345_1_a.ipynb": key(), "doejane_12345_2_b.ipynb": {"cells": [code("1")]}}
    assert match(tmp_path, CLEAN, files)[0] == {"012345": "doejane_12345_1_a.ipynb"}


def test_blackboards_logins_may_hold_underscores(tmp_path):
    name = "Home_work_j_muller_attempt_2026-10-01-12-00-00_demo.ipynb"
    assert match(tmp_path, BLACKBOARD + "Muller,Al,muller,5,\n", {name: key()})[0] == {
        "00777": name
    }


def test_anonymous_names_are_matched_by_the_worksheet_or_the_notebook(tmp_path):
    name = "Participant_12_assignsubmission_file/demo.ipynb"
    hidden = "Identifier,Status\nParticipant 11,\nParticipant 12,\n"
    assert match(tmp_path, hidden, {name: key()}) == ({"Participant 12": name}, [])
    name = "anon_x7Kq2_678901_demo.ipynb"
    assert match(tmp_path, CLEAN, {name: key("777", "s")}) == ({"00777": name}, [])


def class_with_data(folder, size, each):
    """Data files are named like ids and like Canvas's uploads, and must still stay at home."""
    folder.mkdir()
    (folder / "roster.csv").write_text(
        "id,name\n" + "".join(f"{i},Name{i} X\n" for i in range(1, size + 1))
    )
    with zipfile.ZipFile(folder / "all.zip", "w") as archive:
        for i in [*range(1, size + 1), "stranger"]:
            home = (
                f"Name{i} X_9{size}_assignsubmission_file" if str(i)[-1] in "13579" else f"in/{i}"
            )
            archive.writestr(f"{home}/demo.ipynb", "{}")
            for j in range(each):
                archive.writestr(f"{home}/data/{j + 1}/run_{j + 1}_2_x.csv", "")
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    students, before = read_roster(folder / "roster.csv"), sys.getprofile()
    sys.setprofile(count)
    try:
        with open_files(folder / "all.zip") as files:
            return *by_student(files, students, DEMO, 1), calls
    finally:
        sys.setprofile(before)


def test_data_folders_are_counted_and_matched_in_work_linear_in_the_entries(tmp_path):
    entries, unmatched, work = class_with_data(tmp_path / "large", 200, 12)
    assert all(len(entry.beside) == 12 and not entry.remarks for entry in entries)
    assert all(entry.file.name.name == "demo.ipynb" for entry in entries)
    assert unmatched == ["in/stranger/demo.ipynb", "12 other files in in/"]
    assert work < 4.4 * class_with_data(tmp_path / "fewer students", 50, 12)[2]
    assert work < 4.4 * class_with_data(tmp_path / "fewer files", 200, 3)[2]


def test_without_a_roster_every_notebook_has_a_row_of_its_own(tmp_path):
    litter = [".DS_Store", "__MACOSX/x.ipynb", ".ipynb_checkpoints/c.ipynb", "c.pdf", "out/g.csv"]
    save(tmp_path, dict.fromkeys(["a/demo.ipynb", "b/demo.ipynb", "c.ipynb", *litter], b""))
    save(tmp_path, dict.fromkeys(["a/data/x.csv", "a/notes.pdf", "data/y.csv"], b""))
    with open_files(tmp_path, [tmp_path / "out"]) as files:
        entries = by_file(files)
    assert set(entries[0].beside) == {"data/x.csv", "notes.pdf"}
    assert [entry.student.id for entry in entries] == ["a/demo", "b/demo", "c"]


def test_any_id_gives_a_distinct_file_name_inside_the_folder():
    ids = ["../up", "..\\up", "a/b", "a_b", "CON", "=1+1", "李" * 200, "..", "a:b"]
    names = [file_name(student) for student in ids]
    assert len(set(names)) == len(ids)
    assert all(os.path.basename(n) == n and n[0] != "." and len(n.encode()) < 120 for n in names)
