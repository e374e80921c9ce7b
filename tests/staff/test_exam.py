"""``labsupport exam``, on a small public bank: choosing, drawing, writing and verifying."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from labstaff import chapters
from labstaff.exams import bank, exam
from labstaff.exams.chance import Chance
from labstaff.exams.text import fill
from labstaff.pages.prose import prose
from labsupport import cli

MASTERS = Path(__file__).parent / "masters"
ROOT = Path(__file__).parents[2]


@pytest.fixture
def masters(tmp_path):
    shutil.copytree(MASTERS / "exam", tmp_path / "masters/exam")
    return tmp_path / "masters"


@pytest.fixture
def run(capsys, masters):
    def once(*words):
        status = cli.main(["exam", "--masters", str(masters), *map(str, words)])
        return status, "".join(capsys.readouterr())

    return once


def edit(masters, old, new, chapter=1):
    path = masters / f"exam/chapter{chapter:02}.py"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("text", ["1-3,12", "1–3, 12", " 12 3 1 - 2,2,", "01—03\n12"])
def test_chapters_are_read_as_people_type_them(text):
    assert chapters.parse(text) == [1, 2, 3, 12]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" , ", "no chapters"),
        ("8-1", "backwards"),
        ("0", "from 1"),
        ("1-" + "9" * 5000, "at most"),
        ("1..8", "neither"),
        ("1-", "neither"),
    ],
    ids=range(6),
)
def test_a_bad_list_of_chapters_names_its_fault(text, cause):
    with pytest.raises(ValueError, match=cause):
        chapters.parse(text)


@pytest.mark.parametrize(
    ("text", "x", "shown"),
    [
        (r"$\frac{<<x>>}{2} < <<x>>$", 0.1 + 0.2, r"$\frac{0.3}{2} < 0.3$"),
        ("$a<<<x>>$", 3, "$a<3$"),
        ("<<x:.2f>>", 0.125 - 1e-16, "0.13"),
        ("<<x:.2f>>", -0.001, "0.00"),
        ("<<x>> $<<x>>$", Fraction(-2, 3), r"−2/3 $-\frac{2}{3}$"),
        ("<<x:,>> $<<x:,>>$", np.int64(12000), "12,000 $12{,}000$"),
        ("<<x:.0%>> $<<x:.0%>>$", 0.05, r"5% $5\%$"),
        ("It is\n<<x>>. So", 1, "It is 1. So"),
        ("$<<x:.1e>>$ <<x>>", 0.000012, r"$1.2 \times 10^{-5}$ 0.000012"),
        ("<<x[1:]>>; <<x[:2]:+.1f>>", [1, 2, 3], "2, 3; +1.0, +2.0"),
    ],
)
def test_marks_are_filled(text, x, shown):
    assert fill(text, {"x": x}) == shown


def test_chance_is_uniform():
    rng = Chance("seed")
    orders = Counter(tuple(rng.sample("abc", 3)) for _ in range(6000))
    faces = Counter(rng.integer(1, 6) for _ in range(6000))
    assert len(orders) == 6 and set(faces) == {1, 2, 3, 4, 5, 6}
    for count in (*orders.values(), *faces.values()):
        assert abs(count - 1000) < 5 * (6000 * 5 / 36) ** 0.5


def test_a_secret_gives_the_same_bytes_in_another_process_and_from_a_rearranged_bank(
    run, masters, tmp_path
):
    words = ["--secret", "tiger-lily é", "--versions", "2", "--questions", "4", "--out"]
    assert run(*words, tmp_path / "a")[0] == 0
    path = masters / "exam/chapter01.py"
    head, *functions = path.read_text().split("@question")
    text = "@question".join([head, *reversed(functions)])
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    words[1] = "tiger-lily e\u0301 "
    command = [sys.executable, "-m", "labsupport", "exam", "--masters", masters, *words]
    environment = os.environ | {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    subprocess.run([*command, tmp_path / "b"], check=True, env=environment, cwd=ROOT)
    first = contents(tmp_path / "a")
    assert first == contents(tmp_path / "b")
    assert not any(b"tiger" in content for content in first.values())
    run("--secret", "other", *words[2:], tmp_path / "c")
    assert all(content != first[name] for name, content in contents(tmp_path / "c").items())


@pytest.mark.skipif(os.name != "posix", reason="a closed pipe is reported otherwise")
def test_the_exam_is_written_though_nobody_reads_the_list(masters, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    words = ["exam", "--masters", masters, "--list", "--secret", "s", "--out", tmp_path / "a"]
    with open(writing, "wb") as pipe:
        command = [sys.executable, "-m", "labsupport", *words]
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, cwd=ROOT)
    assert (done.returncode, done.stderr) == (0, b"")
    assert {"paper.html", "key.html", "moodle.xml"} <= set(contents(tmp_path / "a"))


def test_a_stored_secret_keeps_its_paper():
    assert exam.draw(bank.load(None, MASTERS), "spring", title="T").papers[0].code == "C528AC"


def test_a_question_s_numbers_depend_on_neither_the_other_chapters_nor_the_versions():
    alone = exam.draw(bank.load([2], MASTERS), "s", title="T").papers[0]
    papers = exam.draw(bank.load(None, MASTERS), "s", title="T", versions=8).papers
    for name, drawn in alone.questions.items():
        assert drawn.text == papers[0].questions[name].text
    for name in papers[0].questions:
        assert len({paper.questions[name].text for paper in papers}) == 8
    concepts = [paper.questions["01-larger"] for paper in papers]
    assert len({list(drawn.choices).index(drawn.answer) for drawn in concepts}) > 1


def test_a_short_paper_is_spread_over_chapters_and_kinds(masters):
    for number in range(2, 9):
        shutil.copy(masters / "exam/chapter01.py", masters / f"exam/chapter0{number}.py")
    questions, selections = bank.load(None, masters), set()
    assert len(exam.draw(questions, "a", title="T").papers[0].questions) == len(questions)
    for secret in "abcde":
        paper = exam.draw(questions, secret, title="T", size=10).papers[0].questions
        assert sorted(Counter(name[:2] for name in paper).values()) == [1] * 6 + [2] * 2
        kinds = Counter(drawn.kind for drawn in paper.values())
        assert kinds == {"concept": 4, "calculation": 4, "proof": 2}
        selections.add(tuple(paper))
    assert len(selections) > 1


def test_listed_questions_can_be_picked_and_the_rest_filled(run, tmp_path):
    names = [line.split()[0] for line in run("--list")[1].splitlines()]
    assert names == ["01-larger", "01-share", "01-square", "02-debt", "02-pairs"]
    words = ["--secret", "s", "--out", tmp_path / "o", "--pick", "01-square,", "01-share"]
    printed = run(*words)[1]
    assert "for 7 points: 01-share 01-square\n" in printed
    assert "These hold the answers: moodle.xml, canvas-qti.zip, key.html" in printed
    assert re.search(r"01-share 02-\w+ 01-square\n", run(*words, "--questions", 3)[1])
    assert "01-square, which gave only 8 versions" in run(*words, "--versions", 9)[1]


def test_a_paper_has_its_key_s_code_and_none_of_its_answers(run, tmp_path):
    title = "<i>A</i> & {{ 1 }} $x$"
    run("--secret", "s", "--out", tmp_path / "o", "--versions", 2, "--title", title)
    pages = {path.stem: path.read_text("utf-8") for path in tmp_path.glob("o/*.html")}
    codes = {name: re.search(r"code (\w{6})\.", page)[1] for name, page in pages.items()}
    assert codes["paper-A"] == codes["key-A"] != codes["paper-B"] == codes["key-B"]
    assert "<h1>&lt;i&gt;A&lt;/i&gt; &amp; {{ 1 }} $x$</h1>" in pages["paper-A"]
    for text in ("Division", "upside down", "They differ", "Completes", "Right", "01-share"):
        assert text in pages["key-A"] and text not in pages["paper-A"]
    for letter in "AB":
        paper = pages[f"paper-{letter}"]
        a, b = map(int, re.findall(r"<mn>(\d+)", paper)[:2])
        choices = re.findall(r"<li>(.*?)</li>", paper, re.S)
        right = [("&lt;" if a < b else "&gt;") in choice for choice in choices].index(True)
        assert re.search(r"<td>1<td>\((\w)\)", pages[f"key-{letter}"])[1] == "abc"[right]


def test_only_its_own_unedited_output_is_replaced(run, tmp_path):
    out = tmp_path / "o"
    run("--secret", "s", "--out", out, "--versions", 3)
    (out / "notes.txt").write_text("mine")
    assert run("--secret", "t", "--out", out)[0] == 0
    assert {path.name for path in out.glob("*.html")} == {"paper.html", "key.html"}
    (out / "paper.html").write_text("my edits")
    before = contents(out)
    for versions in (1, 2):
        status, printed = run("--secret", "u", "--out", out, "--versions", versions)
        assert status == 2 and "paper.html was edited" in printed and contents(out) == before
    assert before["notes.txt"] == b"mine"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--secret", " "], "give --secret"),
        (["--chapters", "1-3"], "no chapter 3"),
        (["--questions", 6], "from 1 to 5"),
        (["--questions", 0], "from 1 to 5"),
        (["--versions", 10**9], "from 1 to 26"),
        (["--verify", 0], "from 1 to"),
        (["--chapters", 2, "--pick", "01-share"], "no question '01-share'"),
        (["--title", "a\x07"], "printable"),
        (["--masters", "nowhere"], "found no exam questions"),
    ],
)
def test_bad_arguments_name_the_cause_and_write_nothing(run, tmp_path, words, cause):
    status, printed = run("--secret", "s", "--out", tmp_path / "o", *words)
    assert status == 2 and cause in printed and not (tmp_path / "o").exists()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("FORMAT = 1", "FORMAT = 2", "newer labsupport"),
        ("def larger", "def share", "defines share twice"),
        ("def larger(rng):", "def larger(rng)", "chapter01.py, line"),
        ("import product", "import nothing", "chapter01.py, line 3"),
    ],
)
def test_a_broken_file_of_the_bank_is_named(run, masters, old, new, cause):
    edit(masters, old, new)
    status, printed = run("--list")
    assert status == 2 and cause in printed


def test_the_sound_bank_and_the_manual_s_example_pass_verification(run, masters):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/exams.md").read_text("utf-8"), re.S)
    (masters / "exam/chapter03.py").write_text(example[1], encoding="utf-8")
    assert run("--verify", 30) == (0, "No faults. Questions: 6; seeds: 30.\n")


@pytest.mark.parametrize(
    ("old", "new", "name", "fault"),
    [
        ("answer=part / whole", "answer=part / whole + 0.0005", "share", "the check gives"),
        ("sum(1 / whole for _ in range(part))", "(part / whole, 0.5)", "share", "standard error"),
        ("sum(1 / whole for _ in range(part))", "float('nan')", "share", "the check gives nan"),
        ("sum(1 / whole for _ in range(part))", "1 / 0", "share", "ZeroDivisionError"),
        ("(whole / part,", "(part / whole + 0.001,", "share", "too near the key"),
        ("decimals=3", "decimals=1", "share", "10% out"),
        ("decimals=3", "decimals=3, tolerance=0", "share", "exact or rounded"),
        ("rng.integer(1, 5), rng.choice([7, 11, 13, 16])", "1, 7", "share", "fewer than 4"),
        (r"\frac", r"\fract", "share", "left as typed"),
        (r'r"Write', '"Write', "share", "control character"),
        ("$0 < 1$", "$0^1^2$", "share", "cannot typeset"),
        ("$0 < 1$", r"\(0\)", "share", "between dollars"),
        ("They are equal.", r"Their ratio is\n1. Indeed.", "larger", "become a list"),
        ("<<whole>>", "<<hole>>", "share", "<<hole>>"),
        ("if a < b else", "if a > b else", "larger", "finds these true"),
        ('"equal": a == b', '"equal": True', "larger", "finds these true"),
        ("They are equal.", "$a<b$.", "larger", "read the same"),
        ("points=4", "points=5", "square", "adds up to 4"),
        (">= 2 * k", ">= 3 * k", "square", "gives False"),
        ("k = rng.integer(2, 9)", "rng.require(False)", "square", "refused 200 draws"),
    ],
)
def test_verification_finds_a_planted_fault(run, masters, tmp_path, old, new, name, fault):
    edit(masters, old, new)
    status, printed = run("--chapters", 1, "--verify", 5, "--secret", "s", "--out", tmp_path / "o")
    assert status == 1 and printed.startswith(f"01-{name}, seed") and fault in printed
    assert not (tmp_path / "o").exists()


def test_an_exam_runs_no_check_and_draws_again_after_a_clash(masters):
    edit(masters, "(n * (n - 1),", "(n * (n - 1) // 2 + n % 2,", chapter=2)
    edit(masters, "len(list(combinations(range(n), 2)))", "1 / 0", chapter=2)
    for paper in exam.draw(bank.load([2], masters), "s", title="T", versions=10).papers:
        assert int(re.search(r"\d+", paper.questions["02-pairs"].text)[0]) % 2 == 1


def test_the_secret_texts_are_the_long_stretches_between_marks(masters):
    stretch = " ".join(["a long solution"] * 6)
    edit(masters, "Division gives", f"{stretch} <<part>> short")
    assert bank.secret_texts(masters) == [stretch]


def test_bars_and_thousands_are_set_close():
    page = prose(r"$E|T| = 1{,}200, (3, 4)$ and a|b")
    assert re.findall(r'rspace="0">(.)', page) == ["|", "|", ","] and "a|b" in page


def test_enlarged_brackets_are_brackets():
    page = prose(r"$\Bigl\{ \bigl\lvert \big\| \bigl\langle x$")
    assert re.sub(r"<[^>]*>|\s", "", page) == "{|‖⟨x"
