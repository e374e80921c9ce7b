"""The book's "Implement" exercises, read from the chapters, and what ``check`` says of answers."""

import ast
import subprocess
import sys
from functools import cache
from itertools import takewhile
from typing import NamedTuple

import pytest

from labsupport.coursework._exercises import EXERCISES, judge_exercise
from tests.exercise_answers import MISTAKES, OTHERS
from tools.myst import Block, blocks
from tools.pages import ROOT, whole_book


class Exercise(NamedTuple):
    text: str
    starter: Block
    solution: str  # its first cell
    above: list[str]  # the chapter's own cells


def read_exercises():
    found = {}
    for page in whole_book():
        parts = [block for block in blocks(page.text) if block.body.strip() or block.argument]
        for i, block in enumerate(parts):
            if block.name == "exercise" and block.argument.startswith("Implement"):
                starter, opening, *rest = parts[i + 1 :]
                assert opening.name == "solution-start", block.argument
                name = ast.parse(starter.body).body[1].name
                solution = next(b.body for b in rest if b.name == "code-cell")
                main = takewhile(lambda b: b.name != "solution-start", parts)
                above = [b.body for b in main if b.name == "code-cell" and b is not starter]
                found[name] = Exercise(block.body, starter, solution, above)
    return found


BOOK = read_exercises()


@cache
def chapter(name):
    """The imports of an exercise's chapter and the functions that it defines, with nothing run."""
    names = {"__name__": "__main__"}
    for cell in BOOK[name].above:
        for node in ast.parse(cell).body:
            wanted = isinstance(node, ast.FunctionDef) and not node.args.defaults
            imports = isinstance(node, ast.Import | ast.ImportFrom) and cell == BOOK[name].above[0]
            if wanted or imports:
                exec(ast.unparse(node), names)
    return names


def defined(name, source):
    names = dict(chapter(name))
    exec(source.replace(f'check("{name}")', ""), names)
    return names[name]


def test_every_exercise_has_a_check_and_every_check_an_exercise():
    assert list(BOOK) == list(EXERCISES) == list(OTHERS) == list(MISTAKES)


@pytest.mark.parametrize("name", BOOK)
def test_the_starter_is_blank_and_the_solution_is_ticked(name, capsys):
    exercise = BOOK[name]
    assert exercise.starter.options == {"tags": ["starter"]} and f"`{name}`" in exercise.text
    assert name not in chapter(name)
    exec(exercise.starter.body, {})
    exec(exercise.solution, dict(chapter(name)))
    printed = capsys.readouterr()
    blank, ticked = printed.out.splitlines()
    assert "not answered yet" in blank and ticked.startswith(f"✓ {name}") and not printed.err
    heading = next(line for line in exercise.starter.body.splitlines() if line.startswith("def "))
    assert heading in exercise.solution


@pytest.mark.parametrize("name", BOOK)
def test_the_solution_and_another_method_pass_on_any_inputs(name):
    for source, seeds in (BOOK[name].solution, 20), (OTHERS[name], 5):
        answer = defined(name, source)
        for seed in range(seeds):
            verdict = judge_exercise(name, answer, seed)
            assert verdict.outcome == "passed", (seed, verdict.hint)


@pytest.mark.parametrize(
    ("name", "old", "new", "hint"), [(name, *row) for name in MISTAKES for row in MISTAKES[name]]
)
def test_a_typical_mistake_is_named(name, old, new, hint):
    assert old in BOOK[name].solution
    answer = defined(name, BOOK[name].solution.replace(old, new))
    for seed in range(3):
        verdict = judge_exercise(name, answer, seed)
        assert verdict.outcome == "failed" and hint in verdict.hint, (seed, verdict.hint)


@pytest.mark.parametrize("name", BOOK)
@pytest.mark.parametrize("result", [0.123, [0.5, 0.25], "text", float("nan")])
def test_nonsense_fails_without_blaming_the_book(name, result):
    assert judge_exercise(name, lambda *_: result, 0).outcome in ("failed", "unusable")


def test_an_unfamiliar_mistake_is_shown_on_a_small_input():
    hint = judge_exercise("threshold_supremum", lambda signs: 7, 0).hint
    assert hint.startswith("threshold_supremum(signs=[") and "gave 7, and should give" in hint
    hint = judge_exercise("threshold_supremum", lambda signs: signs[9], 0).hint
    assert hint.startswith("threshold_supremum(signs=[") and "raised IndexError" in hint


def test_a_complex_result_passes_only_if_it_is_real():
    right = defined("fourier_share", BOOK["fourier_share"].solution)
    assert judge_exercise("fourier_share", lambda table: right(table) + 0j, 0).outcome == "passed"
    assert "complex" in judge_exercise("fourier_share", lambda table: right(table) + 1j, 0).hint


def test_the_package_may_not_do_the_step_that_the_exercise_sets():
    source = "def binomial_bound(k, n, delta, size): return bounds.holdout_bound(k, n, delta).total"
    assert "yourself" in judge_exercise("binomial_bound", defined("binomial_bound", source)).hint


def test_check_takes_the_function_itself(capsys):
    exec(BOOK["nearest"].solution.replace('"nearest"', "nearest"), dict(chapter("nearest")))
    assert capsys.readouterr().out.startswith("✓ nearest")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("check('neerest')", "'neerest' is not one of the book's exercises, which are 'nearest'"),
        ("check(len)", "'len' is not one of"),
        ("check('best_order')", "Run those cells"),
        ("check()", "Run those cells"),
        ("HANDOUT = {}; check('nearest')", "Run those cells"),
    ],
)
def test_a_misused_check_says_what_to_do(call, cause):
    with pytest.raises(ValueError, match=cause):
        exec(f"from labsupport import check; {call}", {})


def test_the_checks_load_late_and_need_neither_scikit_learn_nor_torch():
    program = f"""
import sys
from labsupport import check
assert "scipy" not in sys.modules
for name in {list(BOOK)}:
    globals()[name] = lambda *arguments: 0
    check(name)
assert not {{"sklearn", "torch", "matplotlib"}} & set(sys.modules)
"""
    command = [sys.executable, "-X", "utf8", "-c", program]
    result = subprocess.run(command, cwd=ROOT, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
