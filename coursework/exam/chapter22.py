"""Chapter 22: PAC learning and no free lunch."""

from fractions import Fraction
from itertools import product
from math import ceil, log, sqrt

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


def sequences(chances, m):
    """The probability of every sequence of m independent draws."""
    return np.prod(list(product(chances, repeat=m)), axis=1)


def best_test(first, second):
    """The least error at equal odds, by a visit to every test."""
    says_first = np.array(list(product([0, 1], repeat=len(first))))
    return (says_first @ second + (1 - says_first) @ first).min() / 2


@question
def no_free_lunch_many_labels(rng):
    k, n, labels = rng.integer(4, 6), rng.integer(2, 4), rng.integer(3, 5)
    rng.require(n < k)
    unseen = (1 - 1 / k) ** n
    answer = unseen * (1 - 1 / labels)

    def check(sim):
        truths = np.indices([labels] * k).reshape(k, -1)
        risk_of_guess = (truths != sim.integers(labels, size=(k, 1))).mean(axis=1) / k
        samples = product(range(k), repeat=n)
        return np.mean([sum(risk_of_guess[x] for x in range(k) if x not in s) for s in samples])

    return Calculation(
        text=r"""
        Each of <<k>> points gets one of <<labels>> labels, independently and uniformly. A learner
        sees <<n>> points, drawn independently and uniformly (so a point may recur), with their
        true labels. It must then label a new point, drawn in the same way. What is the least
        probability of a mistake that any learner can have?
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        The best learner repeats the labels that it has seen. The new point is unseen with
        probability $(1 - 1/<<k>>)^{<<n>>} = <<unseen:.4f>>$. Its label is then independent of the
        sample, so any guess is wrong with probability $<<labels - 1>>/<<labels>>$. The product is
        <<answer:.3f>>.
        """,
        wrong=[
            (unseen / 2, "A guess is wrong half of the time only if there are two labels."),
            ((1 - n / k) * (1 - 1 / labels), "The sample may hold a point more than once."),
            (1 - 1 / labels, "This is the error on unseen points. The new point may be seen."),
        ],
        check=check,
        values=locals(),
    )


@question
def two_suppliers_overlap(rng):
    tenths = [(a, b, 10 - a - b) for a in range(1, 8) for b in range(1, 10 - a)]
    first, second = (np.array(row) / 10 for row in rng.sample(tenths, 2))
    single = np.minimum(first, second).sum()
    minima = np.minimum(np.outer(first, first), np.outer(second, second))
    overlap = minima.sum()
    rng.require(0.3 < overlap < single - 0.01 and overlap > single**2 + 0.01)

    def check(sim):
        return best_test(sequences(first, 2), sequences(second, 2))

    return Calculation(
        text=r"""
        A crate comes from one of two suppliers, with equal chances. Given the supplier, its items
        have independent grades, with these probabilities.

        | Supplier | Grade A | Grade B | Grade C |
        |---|---|---|---|
        | First | <<first[0]>> | <<first[1]>> | <<first[2]>> |
        | Second | <<second[0]>> | <<second[1]>> | <<second[2]>> |

        You see the grades of two items, and must name the supplier. What is the least probability
        of error that any rule can have?
        """,
        answer=overlap / 2,
        decimals=3,
        solution=r"""
        On each of the nine ordered pairs of grades, name the supplier who makes that pair likelier.
        The error is then half of the overlap, the sum of the smaller probabilities. For AA, AB and
        AC these are <<minima[0]>>; for BA, BB and BC, <<minima[1]>>; and for CA, CB and CC,
        <<minima[2]>>. They add up to <<overlap:.2f>>, so the least error is <<overlap / 2:.3f>>.
        """,
        wrong=[
            (overlap, "This is the overlap. Each supplier is picked only half of the time."),
            (single / 2, "This is the least error from one item."),
            (single**2 / 2, "Overlaps do not multiply. Take the minimum for each pair of grades."),
        ],
        check=check,
        values=locals(),
    )


@question
def assouad_opponent_with_a_limit(rng):
    d, root = rng.choice([6, 8, 12, 20]), rng.choice([2, 3, 4, 5])
    n, q = d * root**2, rng.choice([0.3, 0.325, 0.35, 0.375, 0.4, 0.425])
    mu, peak = 1 - 2 * q, 1 / (2 * root)
    rng.require(0.59 < mu * root < 0.91)
    answer = mu / 2 * (1 - mu * root)

    def check(sim):
        right = 1 - np.linspace(0, q, 2001)  # the chance of the likelier label
        cost = right - (1 - right)
        return np.max(d * (cost / d) * (1 - cost * sqrt(n / d)) / 2)

    return Calculation(
        text=r"""
        An opponent spreads the inputs uniformly over $d = <<d>>$ shattered points, and puts on each
        a coin that gives its likelier label with probability $(1 + \mu)/2$. By Assouad's method,
        for every learner with $n = <<n>>$ examples, some choice of the likelier labels forces a
        mean estimation error of at least

        $$
        \frac\mu2 \Big(1 - \mu \sqrt{n/d}\Big).
        $$

        The opponent chooses $\mu$, but the less likely label may have a probability of at most
        <<q>>. What is the largest lower bound that this formula then gives?
        """,
        answer=answer,
        decimals=4,
        solution=r"""
        The limit says that $(1 - \mu)/2 \le <<q>>$, or $\mu \ge <<mu>>$. Since
        $\sqrt{n/d} = <<root>>$, the formula is a parabola with its peak at $\mu = <<peak:.3f>>$,
        which is not allowed. It falls to the right of the peak, so the best choice is
        $\mu = <<mu>>$. This gives $<<mu / 2>> \times (1 - <<mu * root>>) = <<answer:.4f>>$.
        """,
        wrong=[
            (peak / 4, "This is the peak, whose coins are noisier than the limit allows."),
            (2 * answer, "The factor in front is half of the margin."),
        ],
        check=check,
        values=locals(),
    )


@question
def enough_needed_or_open(rng):
    k = rng.choice([40, 60, 80, 120, 200])
    n = rng.choice([k // 4, 2 * k // 5, 2 * k, 3 * k, 7 * k, 9 * k])
    enough = ceil(8 * (k * log(2) + log(10)))
    answer = "impossible" if 2 * n <= k else "erm" if n >= enough else "open"
    working = (
        f"The first fact applies from n = {enough} on, and the second up to n = {k // 2}. "
        f"Here n = {n}."
    )

    def check(sim):
        union_bound = 2.0**k * (7 / 8) ** n
        unseen = 1 - np.mean([len(set(row)) for row in sim.integers(k, size=(20, n))]) / k
        refuted = (unseen / 2 - 1 / 8) / (7 / 8) > 1 / 10
        granted = union_bound <= 1 / 10
        return {
            "erm": granted,
            "impossible": refuted,
            "open": not (granted or refuted),
            "never": union_bound * (7 / 8) ** (10 * k) > 1 / 10,
        }

    return Concept(
        text=r"""
        A class holds every labeling of <<k>> inputs, and one of them gives the true labels. You
        want a risk of at most $1/8$ with probability at least $9/10$, whatever the true labeling
        and the distribution of the inputs. You know two facts.

        - For a class of $M$ members, ERM has risk at most $\varepsilon$ with probability at least
          $1 - \delta$ if $n \ge \ln(M/\delta)/\varepsilon$.
        - If $2n$ points are shattered, every learner has, on some such problem, a risk above $1/8$
          with probability at least $1/7$.

        What do these facts say about $n = <<n>>$ examples?
        """,
        choices={
            "erm": ("They are enough for ERM.", "The class has $2^{<<k>>}$ members. <<working>>"),
            "impossible": (
                "They are too few for any learner, but a larger sample would do.",
                "The class shatters <<k>> points, and $1/7$ exceeds $1/10$. <<working>>",
            ),
            "open": (
                "The two facts do not settle whether they are enough.",
                "A gap lies between what is known to be needed and to be enough. <<working>>",
            ),
            "never": (
                "No sample size is enough, since the class rules out no labeling.",
                "The inputs are finitely many, so the class is finite and the first fact applies.",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def who_pays_for_the_easy_problems(rng):
    problems, share = rng.choice([8, 16, 32, 64]), rng.choice([2, 4])
    easy, bound = problems // share, rng.choice([0.03, 0.06, 0.09])
    low = rng.choice([0.003, 0.006, 0.012])
    rest = (problems * bound - easy * low) / (problems - easy)

    def check(sim):
        from scipy.optimize import linprog

        # The unknowns are every problem's error, and last a ceiling on the errors of the others.
        others = problems - easy
        under_ceiling = np.c_[np.eye(problems)[easy:], -np.ones(others)]
        rows = np.vstack([under_ceiling, np.r_[np.full(problems, -1 / problems), 0]])
        limits = np.r_[np.zeros(others), -bound]
        ranges = [(low, low)] * easy + [(0, 1)] * (others + 1)
        aims = np.eye(problems + 1)[[-1, -2]]
        ceiling, single = (linprog(aim, rows, limits, bounds=ranges) for aim in aims)
        return {
            "some": np.isclose(ceiling.fun, rest),
            "every": single.fun >= bound,
            "double": ceiling.fun >= 2 * bound,
            "impossible": not ceiling.success,
        }

    return Concept(
        text=r"""
        A theorem says that, for every learner, the mean estimation error averaged over a family of
        <<problems>> problems is at least <<bound>>. On <<easy>> of these problems, your learner has
        a mean estimation error of exactly <<low>>. What follows from these facts alone?
        """,
        choices={
            "some": (
                "On some other problem its mean error is at least <<rest:.3f>>.",
                r"""The other <<problems - easy>> errors add up to at least
                $<<problems>> \times <<bound>> - <<easy>> \times <<low>>$. So their average is at
                least <<rest:.3f>>, and the largest is at least the average.""",
            ),
            "every": (
                "On every other problem its mean error is at least <<bound>>.",
                "An average does not bound each term. Another of the errors could be zero.",
            ),
            "double": (
                "On some other problem its mean error is at least <<2 * bound:.3f>>.",
                "All the other errors could equal <<rest:.3f>>, which is less.",
            ),
            "impossible": (
                "There is a mistake, since no learner can go below <<bound>> on these problems.",
                "The theorem bounds the average. A learner may lean towards some of the problems.",
            ),
        },
        answer="some",
        check=check,
        values=locals(),
    )


@question
def overlap_of_repeated_draws(rng):
    V = rng.choice([Fraction(1, 2), Fraction(2, 3), Fraction(3, 4), Fraction(4, 5)])
    m = rng.integer(2, 3)
    least = V**m / 2

    def check(sim):
        shared = float(V) * sim.dirichlet(np.ones(2))
        first, second = shared + np.eye(2) * float(1 - V)
        extreme = sequences([float(V), float(1 - V)], m), sequences([1.0, 0.0], m)
        holds = best_test(sequences(first, m), sequences(second, m)) >= float(least) - 1e-12
        return holds and np.isclose(best_test(*extreme), float(least))

    return Proof(
        text=r"""
        Two distributions $Q$ and $Q'$ on a finite set have
        $\sum_s \min\{Q(s), Q'(s)\} = <<V>>$. One of them is picked with equal chances, and you see
        <<m>> independent draws from it. Prove that every deterministic rule for naming the
        distribution errs with probability at least $<<least>>$. Do not quote Le Cam's lemma. Then
        give two such distributions for which some rule attains this bound.
        """,
        solution=r"""
        Write $t = (s_1, \dots, s_m)$ for the draws, with $m = <<m>>$. On seeing $t$, one answer
        adds $\frac12 \prod_i Q(s_i)$ to the probability of error, and the other adds
        $\frac12 \prod_i Q'(s_i)$. Put $a(s) = \min\{Q(s), Q'(s)\}$. Both products are at least
        $\prod_i a(s_i)$, so the error is at least

        $$
        \frac12 \sum_t \prod_i a(s_i) = \frac12 \Big(\sum_s a(s)\Big)^m = <<least>>.
        $$

        For equality, let $Q$ always give heads, and let $Q'$ give heads with probability $<<V>>$.
        Name $Q$ if every draw is heads, and $Q'$ otherwise. This errs only if $Q'$ is picked and
        gives <<m>> heads, which has probability $<<least>>$.
        """,
        points=5,
        scheme=[
            (1, "Writes the error as a sum over sequences, with the factor $1/2$."),
            (1, "Bounds either product below by the product of the minima."),
            (1, "Factorizes the sum over sequences."),
            (2, "Gives a pair with the right overlap (1 point), and a rule with this error (1)."),
        ],
        check=check,
        values=locals(),
    )
