"""Chapter 6: shattering and VC dimension."""

from itertools import combinations, combinations_with_replacement, product
from math import comb, prod

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


def all_labelings(n):
    """A row of zeros and ones for each labeling of n points."""
    return np.arange(2**n)[:, None] >> np.arange(n) & 1


def shatters_some(masks, n, size):
    """Whether labelings, written as binary numbers, shatter any set of this size."""
    sets = (sum(1 << i for i in chosen) for chosen in combinations(range(n), size))
    return any(len({mask & points for mask in masks}) == 2**size for points in sets)


@question
def intervals_fit_coin_flips(rng):
    k, n = rng.choice([2, 3]), rng.integer(8, 13)
    terms = [comb(n + 1, 2 * i) for i in range(k + 1)]
    working = " + ".join(map(str, terms))
    answer = sum(terms) / 2**n

    def check(sim):
        starts = np.diff(all_labelings(n), prepend=0) == 1
        return np.mean(starts.sum(axis=1) <= k)

    return Calculation(
        text=r"""
        A classifier on the real line may say $+1$ on at most <<k>> intervals, and says $-1$
        elsewhere. You label <<n>> distinct points by independent fair coins. What is the
        probability that some such classifier fits them without error?
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        A labeling can be fitted when it has at most <<k>> runs of positive points. The points leave
        <<n + 1>> spaces, counting both ends. A labeling with exactly $i$ runs is fixed by the $2i$
        different spaces in which they start and stop. So the class gives
        $\sum_{i=0}^{<<k>>} \binom{<<n + 1>>}{2i} = <<working>> = <<sum(terms)>>$ labelings. All
        <<2**n:,>> labelings are equally likely, and the ratio is <<answer:.3f>>.
        """,
        wrong=[
            (terms[-1] / 2**n, "Labelings with fewer runs can be fitted too."),
            (2 ** (2 * k - n), "The count goes on growing past $2^d$ when $n$ passes $d$."),
            (sum(comb(n, 2 * i) for i in range(k + 1)) / 2**n, "There are $n + 1$ spaces."),
        ],
        check=check,
        values=locals(),
    )


@question
def a_threshold_for_each_shop(rng):
    shops, n = rng.choice([3, 4]), rng.integer(7, 15)
    rng.require(n % shops)
    sizes = [(n + i) // shops for i in range(shops)]
    working = r" \times ".join(str(size + 1) for size in sizes)
    answer = prod(size + 1 for size in sizes)

    def check(sim):
        counts = [len({tuple(np.arange(m) >= t) for t in range(-1, n + 1)}) for m in range(n + 1)]
        splits = combinations_with_replacement(range(n + 1), shops)
        return max(prod(counts[m] for m in split) for split in splits if sum(split) == n)

    return Calculation(
        text=r"""
        An input is a pair $(s, x)$, where $s$ is one of <<shops>> shops and $x$ is a real number. A
        classifier has its own threshold $t_s$ for each shop, and says $+1$ exactly when
        $x \ge t_s$. Find the growth function of this class at $n = <<n>>$: the largest number of
        labelings that it gives any <<n>> inputs.
        """,
        answer=answer,
        decimals=0,
        solution=r"""
        A shop with $m$ distinct values of $x$ has $m + 1$ labelings, and the shops are labelled
        separately, so the counts multiply. If two shops differ by two or more inputs, moving one to
        the smaller raises the product. So the best sizes are as equal as possible, $<<sizes>>$,
        which gives $<<working>> = <<answer>>$.
        """,
        wrong=[
            (n + shops, "The thresholds are chosen separately, so the counts multiply."),
            ((n + 1) ** shops, "Each input belongs to just one shop."),
            (
                sum(comb(n, i) for i in range(shops + 1)),
                "This is Sauer's upper bound, which this class does not attain.",
            ),
        ],
        check=check,
        values=locals(),
    )


@question
def reported_count_of_labelings(rng):
    d, n = rng.choice([2, 3]), rng.integer(6, 8)
    ceiling = sum(comb(n, i) for i in range(d + 1))
    count = ceiling + rng.choice([-6, -4, -3, -2, 2, 3, 4, 6])

    def check(sim):
        # The labelings with the fewest positive points have the least dimension for their number.
        masks = sorted(range(2**n), key=int.bit_count)[:count]
        possible = shatters_some(masks, n, d) and not shatters_some(masks, n, d + 1)
        moved = [int(f"{mask:0{n}b}"[::-1], 2) for mask in masks]  # to other points
        return {
            "possible": possible,
            "many": not possible,
            "few": not possible and count < 2**d,
            "geometry": shatters_some(moved, n, d + 1) == possible,
        }

    return Concept(
        text=r"""
        A colleague says that a class has VC dimension <<d>>, and that it gives a certain set of
        <<n>> points exactly <<count>> different labelings. Can both statements be true? Calculate
        before you answer.
        """,
        choices={
            "possible": (
                "Yes: some class does both.",
                r"""Take the labelings with at most <<d>> positive points, or only some of them.
                Every count from <<2**d>> to <<ceiling>> can occur, and by Sauer's lemma no
                larger one.""",
            ),
            "many": (
                "No: that is too many labelings.",
                r"""Sauer's lemma allows at most
                $\sum_{i=0}^{<<d>>} \binom{<<n>>}{i} = <<ceiling>>$ labelings, and that number is
                attained. The limit is not $2^{<<d>>}$.""",
            ),
            "few": (
                "No: that is too few labelings.",
                "Sauer's lemma is only an upper bound. A class may give a set just one labeling.",
            ),
            "geometry": (
                "It depends on how many features the points have.",
                "Both statements are about a table of signs. Any distinct points can carry it.",
            ),
        },
        answer="possible" if count <= ceiling else "many",
        check=check,
        values=locals(),
    )


@question
def engineered_features_dimension(rng):
    p, sums, squares = rng.integer(5, 9), rng.integer(2, 4), rng.integer(2, 4)
    claims = {"span": p + squares + 1, "weights": p + sums + squares + 1}
    claims |= {"original": p + 1, "no_intercept": p + squares}

    def check(sim):
        X = sim.normal(size=(40, p))
        design = np.c_[np.ones(40), X, X[:, :sums] + X[:, 1 : sums + 1], X[:, :squares] ** 2]

        def fits(m):  # any scores at all, on m points in general position
            scores = sim.normal(size=m)
            return np.allclose(design[:m] @ np.linalg.lstsq(design[:m], scores)[0], scores)

        return {name: fits(claim) and not fits(claim + 1) for name, claim in claims.items()}

    return Concept(
        text=r"""
        An input is any vector of <<p>> real features. An engineer appends <<sums>> new columns,
        each the sum of two original features, and <<squares>> more, which are the squares of
        different original features. What is the VC dimension of the linear classifiers, with an
        intercept, on all these columns?
        """,
        choices={
            "span": (
                "<<claims['span']>>",
                """The scores are spanned by a constant, the <<p>> features and the <<squares>>
                squares. These functions are linearly independent, so on some <<claims['span']>>
                points they can take any values. A linear classifier on <<p + squares>> columns
                shatters no more.""",
            ),
            "weights": (
                "<<claims['weights']>>",
                "This counts the weights. A weight on a sum can be moved to its two terms.",
            ),
            "original": (
                "<<claims['original']>>",
                "The squares hold no new information, but they do allow new classifiers.",
            ),
            "no_intercept": ("<<claims['no_intercept']>>", "The intercept adds one."),
        },
        answer="span",
        check=check,
        values=locals(),
    )


@question
def checklists_dimension(rng):
    p = rng.integer(4, 9)

    def check(sim):
        rules = all_labelings(p)
        accepted = rules @ (1 - np.eye(p, dtype=int)) == rules.sum(axis=1, keepdims=True)
        return len(set(map(tuple, accepted.tolist()))) == 2**p == len(rules)

    return Proof(
        text=r"""
        An input is a vector $x$ in $\{0, 1\}^{<<p>>}$. For each subset $A$ of
        $\{1, \dots, <<p>>\}$, the *checklist* $h_A$ says $+1$ if $x_i = 1$ for every $i$ in $A$,
        and $-1$ otherwise. (The empty checklist always says $+1$.) Prove that the checklists have
        VC dimension exactly <<p>>.
        """,
        solution=r"""
        *At least <<p>>.* Let $z_i$ have a 0 in place $i$, and 1 in every other place. Then
        $h_A(z_i) = -1$ exactly when $i$ is in $A$. Given any labels for $z_1, \dots, z_{<<p>>}$,
        let $A$ be the set of the $i$ whose label is $-1$. Then $h_A$ gives those labels, so these
        <<p>> points are shattered.

        *At most <<p>>.* There are $2^{<<p>>}$ checklists, and each gives a set of points just one
        labeling. To shatter <<p + 1>> points, wherever they are, would take $2^{<<p + 1>>}$.
        """,
        points=4,
        scheme=[
            (1, "Names <<p>> points that are shattered."),
            (1, "Gives a checklist for an arbitrary labeling of them."),
            (2, "Rules out every set of <<p + 1>> points. Give 0 if only one set is tried."),
        ],
        check=check,
        values=locals(),
    )


@question
def divisibility_shatters(rng):
    primes = sorted(rng.sample([2, 3, 5, 7, 11], 3))
    points = [prod(primes) // prime for prime in primes]

    def check(sim):
        five = [2310 // prime for prime in (2, 3, 5, 7, 11)]
        seen = [(np.array(x) % np.arange(1, 2312)[:, None] == 0).tolist() for x in (points, five)]
        return all(
            set(map(tuple, rows)) == set(product([False, True], repeat=len(rows[0])))
            for rows in seen
        )

    return Proof(
        text=r"""
        The inputs are the positive integers. For each positive integer $m$, the classifier $h_m$
        says $+1$ exactly on the multiples of $m$. Show that this class shatters the three points
        $<<points>>$. Then prove that its VC dimension is infinite, although it has only one
        parameter.
        """,
        solution=r"""
        Take $n$ different primes $p_1, \dots, p_n$, and let $x_i$ be the product of all but $p_i$.
        The three given points are of this form, for the primes $<<primes>>$.

        Given any labels, let $m$ be the product of the $p_i$ whose label is $-1$, or 1 if there are
        none. If $x_i$ has the label $-1$, then $p_i$ divides $m$ but not $x_i$, so $h_m(x_i) = -1$.
        If it has the label $+1$, then $m$ is a product of different primes that all divide $x_i$,
        so $h_m(x_i) = +1$. The $n$ points are shattered. There are infinitely many primes, so this
        works for every $n$.
        """,
        points=5,
        scheme=[
            (1, "Shatters the three points, by a table or as a case of the general argument."),
            (1, "Constructs $n$ points for every $n$."),
            (1, "Gives $m$ for an arbitrary labeling."),
            (2, "Checks the negative points (1 point) and the positive ones (1)."),
        ],
        check=check,
        values=locals(),
    )
