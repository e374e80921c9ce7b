"""A public bank for the tests. It is no part of the course."""

from itertools import product

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


@question
def share(rng):
    part, whole = rng.integer(1, 5), rng.choice([7, 11, 13, 16])
    return Calculation(
        text=r"Write $\frac{<<part>>}{<<whole>>}$ as a decimal. Note that $0 < 1$ & $1 > 0$.",
        answer=part / whole,
        decimals=3,
        solution="Division gives <<part / whole:.3f>>.",
        wrong=[(whole / part, "That is upside down.")],
        check=lambda sim: sum(1 / whole for _ in range(part)),
        values=locals(),
    )


@question
def larger(rng):
    a, b = rng.sample(range(2, 30), 2)
    return Concept(
        text="Let $a = <<a>>$ and $b = <<b>>$. Which is true?",
        choices={
            "less": ("$a < b$", "The difference is <<a - b>>."),
            "more": ("$a > b$", "The difference is <<a - b:+>>."),
            "equal": ("They are equal.", "They differ."),
        },
        answer="less" if a < b else "more",
        check=lambda sim: {"less": a in range(b), "more": b in range(a), "equal": a == b},
        values=locals(),
    )


@question
def square(rng):
    k = rng.integer(2, 9)
    return Proof(
        text=r"""
        Prove that

        $$
        x^2 + <<k * k>> y^2 \ge <<2 * k>> xy.
        $$
        """,
        solution="The difference is the square of $x - <<k>> y$.",
        points=4,
        scheme=[(3, "Completes the square."), (1, "Concludes.")],
        check=lambda sim: all(
            x * x + k * k * y * y >= 2 * k * x * y for x, y in product(range(-9, 10), repeat=2)
        ),
        values=locals(),
    )
