"""Notebooks that start processes, or rely on files beside them."""

import sys

import psutil
import pytest

from tests.staff.support import FULL, by_student, edit, insert, key, run, zipped

FIRST = "def error_rate"
IN_PARALLEL = """
from joblib import Parallel, delayed
shared = np.ones(12_000_000)
def error_rate(a, b):
    def part(data, i):
        import time
        time.sleep(0.3)
        return data.min() * np.sum(a[i::4] != b[i::4])
    return sum(Parallel(4, backend={!r})(delayed(part)(shared, i) for i in range(4))) / len(a)
"""
POOL = """
import multiprocessing, time
shared = np.ones(20_000_000)
def differs(pair):
    time.sleep(0.1)
    return pair[0] != pair[1]
def error_rate(a, b):
    with multiprocessing.Pool(4) as pool:
        return np.mean(pool.map(differs, list(zip(a, b))))
"""
DETACH = """
import os, time
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        open({!r}, 'a').write(f'{{os.getpid()}} ')
        time.sleep(300)
    os._exit(0)
time.sleep(0.3)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="detached processes are followed on Linux")
def test_workers_share_their_memory_and_none_outlives_the_run(tmp_path):
    detach = DETACH.format(str(tmp_path / "started"))
    files = {
        "joblib.ipynb": edit(key(), FIRST, IN_PARALLEL.format("loky")),
        "pool.ipynb": edit(key(), FIRST, POOL),
        "detaches.ipynb": insert(key(), FIRST, detach),
        "dies.ipynb": insert(key(), FIRST, detach, "os._exit(1)"),
    }
    options = "--out", tmp_path / "g.csv", "--memory", 600
    run("grade", zipped(tmp_path / "in.zip", files), *options)
    scores = {name: row["score"] for name, row in by_student(tmp_path / "g.csv").items()}
    assert scores == {"joblib": FULL, "pool": FULL, "detaches": FULL, "dies": ""}
    started = (tmp_path / "started").read_text().split()
    assert len(started) == 2 and not any(psutil.pid_exists(int(pid)) for pid in started)


def test_a_notebook_finds_its_own_files_and_is_graded_again_when_they_change(tmp_path):
    notebook = edit(key(), FIRST, "from helpers import error_rate")
    helper = b"def error_rate(a, b):\n    return (a != b).mean() * int(open('data/x.txt').read())"
    (tmp_path / "roster.csv").write_text("id\nann\nbob\n")
    for factor, score in [(b"1", FULL), (b"2", "4")]:
        files = {"ann/demo.ipynb": notebook, "ann/helpers.py": helper, "ann/data/x.txt": factor}
        files |= {"ann/../../out.txt": b"", "bob/demo.ipynb": notebook}
        options = "--roster", tmp_path / "roster.csv", "--out", tmp_path / "g.csv"
        printed = run("grade", zipped(tmp_path / "in.zip", files), *options)[1]
        assert [row["score"] for row in by_student(tmp_path / "g.csv").values()] == [score, "4"]
        assert "Other files beside the notebooks: 2" in printed and "x.txt" not in printed
