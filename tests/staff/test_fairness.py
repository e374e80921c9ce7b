"""The four assignments give the marks and the hints that their text promises."""

import ast
import decimal
import math
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from labstaff.assignments.handout import numbers_for
from labstaff.assignments.master import load
from labstaff.assignments.scoring import parts_earned
from labsupport.coursework._judge import Key, judge
from tests.masters import MASTERS

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(
    not (MASTERS / "hw1").exists(), reason="the masters are kept elsewhere"
)
each_assignment = pytest.mark.parametrize("name", [f"hw{number}" for number in range(1, 7)])


class Student:
    """One set of numbers, and one seed for the inputs of the checks."""

    def __init__(self, master, seed):
        self.master, self.seed = master, seed
        self.numbers = numbers_for(master, f"student {seed}", "fairness")
        self.key = Key(master.program(self.numbers, solved=True))
        self.names = {"__name__": "__main__"}
        for cell in master.program(self.numbers, solved=False):
            exec(cell, self.names)

    def value(self, exercise, code):
        exec(code, scope := dict(self.names))
        return scope[exercise.task.name]

    def verdict(self, exercise, value):
        sources = [self.master.public, self.master.hidden]
        return judge(exercise.task, value, sources, self.numbers, self.seed, self.key)

    def parts(self, exercise, value):
        rest = self.master.hidden, self.numbers, self.seed, self.key
        return parts_earned(exercise.task, exercise.parts, value, *rest)


def students(name, count):
    master = load(name, MASTERS)
    return (Student(master, seed) for seed in range(count))


def of_kind(master, kind):
    return [exercise for exercise in master.exercises.values() if exercise.task.kind == kind]


def five_digits(value):
    """The value rounded down, up and to the nearest, at five significant digits."""
    ways = decimal.ROUND_DOWN, decimal.ROUND_UP, decimal.ROUND_HALF_EVEN
    return [float(decimal.Context(5, way).create_decimal(float(value))) for way in ways]


@each_assignment
def test_every_task_names_sections_of_the_book_to_reread(name):
    master = load(name, MASTERS)
    for task in (*master.exercises, *master.questions):
        for place in master.reread[task].split("; "):
            found = re.fullmatch(r"Chapter (\d+), ([^$`]+)", place)
            assert found, task
            (chapter,) = ROOT.glob(f"book/{int(found[1]):02}-*.md")
            headings = re.findall(r"^#{2,3} (.*)$", chapter.read_text(encoding="utf-8"), re.M)
            assert found[2] in headings, place


@each_assignment
def test_parts_are_announced_and_never_add_up_to_full_marks(name):
    master = load(name, MASTERS)
    for (_, text), (role, task) in zip(master.cells, master.cells[1:], strict=False):
        if role == "task" and (parts := master.exercises[task].parts):
            assert sum(parts.values()) < master.exercises[task].task.points
            stated = re.findall(r"\b(\d) point|\b(\d)(?: for|\.$)", text.split("\n\n")[-1])
            assert {float(a or b) for a, b in stated} == set(parts.values()), task


@each_assignment
def test_constants_and_echoes_of_the_input_earn_nothing(name):
    constants = [0, 1, 2, 0.5, (0, 0), (0, 1), (0.5, 1), (0, 0, 0), (1, 1, 1)]
    trivial = [lambda *_, c=c: c for c in constants]
    trivial += [lambda *a, i=i: a[i] for i in range(4)]
    trivial += [lambda *a, i=i: 0 * a[i] for i in range(4)]
    trivial += [lambda *a: a[:2], lambda *a: (0 * a[0], 0 * a[1]), lambda *a: np.mean(a[0])]
    trivial += [lambda *a: np.ones(len(a[0])) / len(a[0]), lambda *a: len(a[0])]
    for student in students(name, 2):
        for exercise in of_kind(student.master, "function"):
            for answer in trivial:
                assert student.verdict(exercise, answer).outcome in ("failed", "unusable")
                assert student.parts(exercise, answer) == [], exercise.task.name


@each_assignment
def test_an_answer_that_calls_the_library_earns_no_part(name):
    from labsupport.bounds import hoeffding_radius

    (student,) = students(name, 1)
    for exercise in of_kind(student.master, "function"):

        def borrows(*arguments, solution=student.key[exercise.task.name]):
            hoeffding_radius(10, 0.1)
            return solution(*arguments)

        assert "write this step yourself" in student.verdict(exercise, borrows).hint
        assert student.parts(exercise, borrows) == []


@each_assignment
def test_a_right_number_passes_however_it_is_cut_to_five_digits(name):
    for student in students(name, 200):
        for exercise in of_kind(student.master, "number"):
            right = float(student.key[exercise.task.name])
            for answer in (right, round(right, 5), *five_digits(right)):
                verdict = student.verdict(exercise, answer)
                assert verdict.outcome == "passed", (student.numbers, answer, verdict)


@each_assignment
def test_a_wrong_number_keeps_its_hint_when_it_is_cut_to_five_digits(name):
    for student in students(name, 40):
        for exercise in of_kind(student.master, "number"):
            for code, hint in exercise.wrong:
                value = float(student.value(exercise, code))
                for answer in five_digits(value):
                    if answer.is_integer() == value.is_integer():
                        assert hint in student.verdict(exercise, answer).hint, student.numbers


def test_a_number_with_too_few_digits_is_told_so():
    (student,) = students("hw2", 1)
    answer = float(f"{student.key['auc_radius']:.2g}")
    verdict = student.verdict(student.master.exercises["auc_radius"], answer)
    assert "five significant digits" in verdict.hint


def test_the_number_of_bins_may_be_rounded_either_way_and_no_further():
    for student in students("hw3", 200):
        exercise = student.master.exercises["best_bins"]
        (unrounded,) = [code for code, hint in exercise.wrong if hint == "whole number"]
        real = student.value(exercise, unrounded)
        for value in five_digits(real):
            for answer in (math.floor(value), math.ceil(value)):
                assert student.verdict(exercise, answer).outcome == "passed"
        for answer in (math.floor(real - 1.1), math.ceil(real + 1.1)):
            assert student.verdict(exercise, answer).outcome == "failed"


def test_the_width_is_the_least_whose_exact_probability_is_enough():
    for student in students("hw4", 8):
        exercise, n = student.master.exercises["enough_units"], student.numbers["n_images"]
        p = student.key["enough_units"]
        short = sum(math.comb(n - 1, i) for i in range(p - 1))
        assert 100 * short < 99 * 2 ** (n - 1) <= 100 * (short + math.comb(n - 1, p - 1))
        outcomes = [student.verdict(exercise, p + step).outcome for step in (-1, 0, 1)]
        assert outcomes == ["failed", "passed", "failed"]


@each_assignment
def test_a_mistake_gets_its_own_hint_whatever_the_inputs(name):
    for student in students(name, 10):
        for exercise in of_kind(student.master, "function"):
            for code, hint in exercise.wrong:
                if hint != "too slow":
                    assert hint in student.verdict(exercise, student.value(exercise, code)).hint


@pytest.mark.parametrize(
    "method",
    ["interpolated_inverted_cdf", "hazen", "weibull", "linear", "median_unbiased", "midpoint",
     "normal_unbiased", "lower", "higher", "nearest", "closest_observation", "inverted_cdf",
     "averaged_inverted_cdf"],
)  # fmt: skip
def test_each_kind_of_quantile_gets_the_hint_for_its_own_fault(method):
    if method in ("inverted_cdf", "averaged_inverted_cdf"):
        hint = "^$"
    elif method in ("lower", "higher", "nearest", "closest_observation"):
        hint = "off by one"
    else:
        hint = "interpolating"
    for student in students("hw1", 10):
        exercise = student.master.exercises["best_order"]
        (code,) = [c for c, h in exercise.wrong if h == "interpolat" and "method" not in c]
        chosen = student.value(exercise, code.removesuffix(")") + f", method={method!r})")
        assert re.search(hint, student.verdict(exercise, chosen).hint)
        exchanged = student.verdict(exercise, lambda y, a, b, f=chosen: f(y, b, a))
        assert "exchanged" in exchanged.hint


@pytest.mark.parametrize("name, task", [("hw2", "expected_least_error"), ("hw4", "descent_limit")])
def test_a_slow_answer_is_stopped_and_leaves_no_hook_behind(name, task):
    (student,) = students(name, 1)
    exercise, hooks = student.master.exercises[task], (sys.gettrace(), sys.getprofile())
    slow = next(code for code, hint in exercise.wrong if hint == "too slow")
    assert "too slow" in student.verdict(exercise, student.value(exercise, slow)).hint
    assert (sys.gettrace(), sys.getprofile()) == hooks


@each_assignment
def test_no_check_reads_a_clock_or_needs_what_a_browser_lacks(name):
    master = load(name, MASTERS)
    imported = set()
    for node in ast.walk(ast.parse(master.public + master.hidden)):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported.add(node.module)
    assert not imported & {"time", "timeit", "signal", "threading", "multiprocessing", "subprocess"}
