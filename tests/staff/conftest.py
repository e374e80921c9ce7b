import shutil

import pytest

from tests.staff.support import COURSE, ROSTER, by_student, run, save


@pytest.fixture
def grade(tmp_path):
    """Grades these files alone, and returns what was printed. Rows are then in ``grade.rows``."""
    (tmp_path / "c.toml").write_text(COURSE)

    def once(files, *more, roster=ROSTER):
        shutil.rmtree(tmp_path / "in", ignore_errors=True)
        options = ["--out", tmp_path / "g.csv", "--course", tmp_path / "c.toml", *more]
        if roster:
            (tmp_path / "roster.csv").write_text(roster, encoding="utf-8")
            options += ["--roster", tmp_path / "roster.csv"]
        printed = run("grade", save(tmp_path / "in", files), *options)[1]
        once.rows = by_student(tmp_path / "g.csv")
        return printed

    return once
