"""A second chapter of the public bank for the tests."""

from itertools import combinations

from labstaff.exams import Calculation, question

FORMAT = 1


@question
def pairs(rng):
    n = rng.integer(4, 40)
    return Calculation(
        text="How many pairs can be chosen from <<n>> things?",
        answer=n * (n - 1) // 2,
        decimals=0,
        solution="Halve the <<n * (n - 1)>> ordered pairs.",
        wrong=[(n * (n - 1), "Order does not matter.")],
        check=lambda sim: len(list(combinations(range(n), 2))),
        values=locals(),
    )


@question
def debt(rng):
    sides = rng.integer(4, 20)

    def check(sim):
        gains = -sim.integers(1, sides + 1, 4000)
        return gains.mean(), gains.std() / 4000**0.5

    return Calculation(
        text="You pay the score of a fair die with <<sides>> sides. What is your mean gain?",
        answer=-(sides + 1) / 2,
        decimals=2,
        tolerance=0.05,
        solution="Pair the scores from both ends.",
        wrong=[((sides + 1) / 2, "You pay.")],
        check=check,
        values=locals(),
    )
