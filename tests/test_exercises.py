"""The book's "Implement" exercises, read from the chapters, and what ``check`` says of answers."""

import ast
import subprocess
import sys
from functools import cache
from itertools import takewhile
from typing import NamedTuple

import pytest

from labsupport.coursework._exercises import EXERCISES, judge_exercise
from tools.myst import Block, blocks
from tools.pages import ROOT, pages


class Exercise(NamedTuple):
    text: str
    starter: Block
    solution: str  # its first cell
    above: list[str]  # the chapter's own cells


def read_exercises():
    found = {}
    for page in pages():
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

# For each exercise, another right method.
OTHERS = {
    "nearest": """
def nearest(X, y, X_query):
    from scipy.spatial import KDTree
    return list(y[KDTree(X).query(X_query)[1]])""",
    "knn_terms": """
def knn_terms(truth, x, x_query, k, noise):
    from sklearn.neighbors import KNeighborsRegressor
    H = KNeighborsRegressor(k).fit(x[:, None], np.eye(len(x))).predict(x_query[:, None])
    return np.mean((H @ truth(x) - truth(x_query)) ** 2), noise**2 * np.mean(np.sum(H**2, 1))""",
    "lasso_weights": """
def lasso_weights(Z, y, lam):
    w = np.zeros(Z.shape[1])
    for _ in range(300):
        w += 0.2 * Z.T @ (y - y.mean() - Z @ w) / len(y)
        w -= w.clip(-0.1 * lam, 0.1 * lam)
    return w""",
    "nested_cv": """
def nested_cv(X, y, lams):
    from sklearn.linear_model import Ridge
    total = 0
    for held in np.split(np.arange(len(y)), 5):
        rest = np.delete(X, held, 0), np.delete(y, held)
        lam = lams[ridge_cv(*rest, lams, cv=len(rest[1])).mean_error.argmin()]
        total += np.sum((Ridge(lam * len(rest[1])).fit(*rest).predict(X[held]) - y[held]) ** 2)
    return total / len(y)""",
    "binomial_bound": """
def binomial_bound(k, n, delta, size):
    low, high = 0, 1
    for _ in range(20):
        r = (low + high) / 2
        tail = sum(comb(n, i) * r**i * (1 - r) ** (n - i) for i in range(k + 1))
        low, high = (r, high) if tail >= delta / size else (low, r)
    return high""",
    "quadrant_corners": """
def quadrant_corners(X):
    yield X.max(axis=0) + 1
    for a, b in product(X, X):
        yield np.minimum(a, b) - 1e-9""",
    "threshold_supremum": """
def threshold_supremum(signs):
    score = best = -sum(signs)
    for sign in signs[::-1]:
        score += 2 * sign
        best = max(best, score)
    return best / len(signs)""",
    "honest_bounds": """
def honest_bounds(errors, complexities, n, delta):
    return errors + complexities + 3 * np.sqrt(np.log(2 * len(errors) / delta) / (2 * n))""",
    "growing_fit": """
def growing_fit(X, y, X_new):
    curve = np.polyfit(X[:, 0], y, int(len(y) ** (1 / 3) + 1e-9))
    return np.polyval(curve, X_new[:, 0]).clip(-np.log(len(y)), np.log(len(y)))""",
    "switch_size": """
def switch_size(least, degree):
    from bisect import bisect_left
    def winner(n):
        return np.argmin([v + bounds.srm_penalty(2 * j + 1, n) for j, v in enumerate(least)])
    from labsupport import bounds
    return bisect_left(range(100_000), degree, lo=1, key=winner)""",
    "change_points": """
def change_points(complexity, loss):
    changes = []
    for k in range(1, len(loss)):
        high = min((loss[:k] - loss[k]) / (complexity[k] - complexity[:k]))
        later = (loss[k] - loss[k + 1 :]) / (complexity[k + 1 :] - complexity[k])
        changes += [high] * bool(high > later.max(initial=0))
    return sorted(changes)""",
    "psi_tilde": """
def psi_tilde(phi, theta):
    def least(low, high):
        scores = np.linspace(low, high, 200)
        return min((1 + theta) * phi(a) + (1 - theta) * phi(-a) for a in scores) / 2
    return least(-3, 0) - min(least(-3, 0), least(0, 3))""",
    "ball_suprema": """
def ball_suprema(X, signs):
    return [np.linalg.norm(row @ X / len(X)) for row in signs]""",
    "join_the_dots": """
def join_the_dots(z, y):
    b = z - np.diff(np.sort(z)).min() / 1.1
    return b, np.linalg.solve(np.maximum(z[:, None] - b, 0), y)""",
    "least_norm_risk": """
def least_norm_risk(X, y, p, beta, noise):
    beta[:p] -= LeastSquares(X[:, :p], y).weights()
    return beta @ beta + noise**2""",
    "audit": """
def audit(error, draws, divergence, n, delta, candidates):
    def inverse(a, b):
        r = np.linspace(a, 1, 400_000, endpoint=False)
        return r[a * np.log(a / r) + (1 - a) * np.log((1 - a) / (1 - r)) <= b].max()
    price = np.log(2 * candidates / delta)
    budget = divergence + 2 * np.log(512) + np.log(2 * n**0.5) + price
    return inverse(inverse(error, price / draws), budget / n)""",
}

# Typical mistakes: text of the book's solution, what replaces it, and words of the hint.
MISTAKES = {
    "nearest": [
        ("np.abs(", "(", "absolute value"),
        ("np.abs(X_query - X[:, 0])", "(X[:, 0] - X_query)", "absolute value"),
        ("argmin", "argmax", "farthest"),
        ("y[np", "np.arange(len(y))[np", "row numbers"),
        ("y[np", "X[:, 0][np", "nearest inputs"),
        ("y[np", "y[:, None][np", "shape (2,), not an array of shape (2, 1)"),
    ],
    "knn_terms": [
        ("noise**2", "noise", "standard deviation"),
        ("/ k", "/ k**2", "not by k²"),
        ("/ k", "/ len(x)", "not all n"),
        ("(x_query)) ** 2)", "(x_query))) ** 2", "before you average"),
    ],
    "lasso_weights": [
        ("lam / 2", "lam", "twice the penalty"),
        ("lam / 2", "lam / 2 / len(y)", "a mean, not a sum"),
        ("range(200)", "range(1)", "keep sweeping"),
        ("np.sign(z) * max(abs(z) - lam / 2, 0)", "z * (abs(z) > lam / 2)", "not shrunk"),
        ("np.sign(z) * max(abs(z)", "max((z)", "its sign"),
    ],
    "nested_cv": [
        ('ridge_cv(X[train], y[train], lams, cv="loo")', "ridge_cv(X, y, lams)", "one λ for all"),
        (
            "np.mean((guesses - y[held]) ** 2)",
            'ridge_cv(X[train], y[train], lams, cv="loo").mean_error.min()',
            "inner winning scores",
        ),
        ('X[train], y[train], lams, cv="loo"', "X, y, lams, cv=[(train, held)]", "no part in"),
    ],
    "binomial_bound": [
        ("delta / size", "delta", "union bound"),
        ("cdf(k,", "cdf(k - 1,", "stops at k − 1"),
        ("delta / size", "delta / size / 2", "one side"),
        ("binom.cdf", "binom.sf", "wrong tail"),
        ("k == n", "False", "no root to find"),
    ],
    "quadrant_corners": [
        ("[*X[:, 0], np.inf]", "X[:, 0]", "−1 everywhere"),
        ("list(product([*X[:, 0], np.inf], X[:, 1]))", "X", "at the points themselves"),
        ("[*X[:, 0], np.inf], X[:, 1]", "X[:, 1], [*X[:, 0], np.inf]", "(t, s)"),
    ],
    "threshold_supremum": [
        (" / len(signs)", "", "Divide by n"),
        ("min(running.min(), 0)", "running.min()", "+1 everywhere"),
        ("running.min()", "running[:-1].min()", "−1 everywhere"),
        ("cumsum(signs)", "cumsum(-signs)", "wrong way"),
    ],
    "honest_bounds": [
        ("delta / len(errors)", "delta", "δ/M"),
        ("(error, complexity,", "(error, 2 * complexity,", "double the complexity"),
        ("delta / len", "2 * delta / len", "2M/δ"),
    ],
    "growing_fit": [
        (".clip(-np.log(n), np.log(n))", "", "not clipped"),
        ("1 / 3)", "1 / 3) - 1", "one too low"),
        ("growing_degree(n, 1 / 3)", "round(n ** (1 / 3))", "Round the cube root down"),
        ("growing_degree(n, 1 / 3)", "int(n ** (1 / 3))", "3.9999"),
    ],
    "switch_size": [
        ("sizes[winners == degree][0]", "np.argmax(winners == degree)", "one more"),
        ("np.arange(len(least))", "np.arange(len(least)) / 2", "2j + 1"),
        ("least + r", "np.where(np.arange(len(least)) < degree - 1, 9, least) + r", "further down"),
    ],
    "change_points": [
        ("return changes", "return -np.diff(loss) / np.diff(complexity)", "convex hull"),
        ("return changes", "return changes[::-1]", "increasing order"),
        ("- 1, []", "- 1, [0]", "Leave out λ = 0"),
        ("return changes", "return sorted(1 / np.array(changes))", "upside down"),
    ],
    "psi_tilde": [
        ("(1 + theta) / 2", "theta", "η = (1 + θ)/2"),
        ("a <= 0", "a >= 0", "always get 0"),
        ("a <= 0", "a == 0", "risk of the score 0"),
    ],
    "ball_suprema": [
        (" / len(X)", "", "Those are sums"),
        ("np.sqrt(", "(", "square root is missing"),
        ("/ len(X)", "/ len(X) ** 0.5", "not by √n"),
        ("X @ X.T", "np.diag(np.diag(X @ X.T))", "That is the bound"),
    ],
    "join_the_dots": [
        ("y[order]", "y", "not the targets"),
        ("np.append(z.min() - 1, z[order][:-1])", "z[order]", "strictly below"),
        ("solve(A,", "solve(A.T,", "transposed"),
    ],
    "least_norm_risk": [
        ("noise**2 + ", "", "leave out the noise"),
        ("noise**2", "noise", "standard deviation"),
        ("beta[p:] @ beta[p:] + ", "", "beyond p"),
        ("lstsq(X[:, :p], y)[0]", "solve(X.T[:p] @ X[:, :p], X.T[:p] @ y)", "Take the shortest"),
    ],
    "audit": [
        ("inverse(limit,", "inverse(error,", "Monte Carlo"),
        ("delta / 2 /", "delta /", "spend δ twice"),
        (" / candidates", "", "pay for the candidates"),
        ("np.log(1 / share)", "np.log(2 / delta)", "once for each candidate"),
        ("np.log(1 / share)", "np.log(512**2 / share)", "does not involve the prior"),
        (" / 512**2", "", "tuning the prior"),
        ("512**2", "512", "two layers"),
    ],
}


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
