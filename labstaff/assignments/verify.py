"""Try a master's checks on its own right and wrong answers."""

from collections.abc import Iterator
from typing import Any

from labstaff.assignments.handout import numbers_for
from labstaff.assignments.master import Exercise, Master
from labstaff.assignments.scoring import parts_earned
from labsupport.coursework.staff import Key, Verdict, describe, judge


def _faults(master: Master, variant: int) -> Iterator[str]:
    numbers = numbers_for(master, f"student {variant}" if variant else "")
    key = Key(master.program(numbers, solved=True))
    names: dict[str, Any] = {"__name__": "__main__"}
    exec(f"import labsupport\n{master.numbers_code(numbers)}", names)

    def attempt(exercise: Exercise, code: str, scope: dict[str, Any]) -> Verdict:
        try:
            exec(code, scope)
        except Exception as error:
            return Verdict("broken", f"its cell raised {describe(error)}")
        value, sources = scope.get(exercise.task.name), [master.public, master.hidden]
        return judge(exercise.task, value, sources, numbers, master.seed + variant, key)

    def credit(exercise: Exercise, scope: dict[str, Any]) -> float:
        task, seed = exercise.task, master.seed + variant
        value = scope.get(task.name)
        earned = parts_earned(task, exercise.parts, value, master.hidden, numbers, seed, key)
        return round(sum(exercise.parts[part] for part in earned), 9)

    for role, text in master.cells:
        if role == "given":
            exec(text, names)
        if role != "task":
            continue
        exercise, where = master.exercises[text], f"{text}, variant {variant}"
        in_parts = round(sum(exercise.parts.values()), 9)
        if attempt(exercise, exercise.stub, dict(names)).outcome != "blank":
            yield f"{where}: the stub does not count as unanswered"
        for i, code in enumerate(exercise.alternatives, 1):
            if (verdict := attempt(exercise, code, scope := dict(names))).outcome != "passed":
                yield f"{where}: alternative {i} fails: {verdict.hint}"
            elif credit(exercise, scope) != in_parts:
                yield f"{where}: alternative {i} fails the check of a part"
        for i, (code, hint) in enumerate(exercise.wrong, 1):
            verdict = attempt(exercise, code, scope := dict(names))
            if verdict.outcome != "failed" or hint not in verdict.hint:
                got = verdict.hint or "full marks"
                yield f"{where}: wrong answer {i} should get {hint!r}, but gets: {got}"
            if (points := credit(exercise, scope)) != (due := exercise.earns[code]):
                yield f"{where}: wrong answer {i} should earn {due:g}, but earns {points:g}"
        if (verdict := attempt(exercise, exercise.solution, names)).outcome != "passed":
            yield f"{where}: the solution fails: {verdict.hint}"
        elif credit(exercise, names) != in_parts:
            yield f"{where}: the solution fails the check of a part"


def faults(master: Master, variants: int) -> list[str]:
    """All that is amiss with a master, over several students' numbers and check inputs."""
    found = []
    for name, exercise in master.exercises.items():
        if not exercise.alternatives:
            found.append(f"{name}: add an alternative solution")
        if len(exercise.wrong) < 2:
            found.append(f"{name}: add wrong answers; two are needed")
    for name, question in master.questions.items():
        if not (question.rubric and question.solution):
            found.append(f"{name}: a written task needs a rubric and a solution")
    for variant in range(variants):
        found += _faults(master, variant)
    return found
