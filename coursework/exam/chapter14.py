"""Chapter 14: random labels."""

from itertools import product
from math import exp, log, sqrt

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


def cross_entropy(scores, label):
    scores = np.asarray(scores, float)
    return np.log(np.exp(scores).sum(axis=-1)) - scores[..., label]


@question
def step_through_one_relu(rng):
    x, w = rng.choice([2, 3, 4]), rng.choice([0.2, 0.3, 0.4])
    a, b, rate = rng.choice([2, 3]), rng.choice([0.5, 1, 1.5]), rng.choice([0.02, 0.05])
    u = w * x
    q = 1 / (1 + exp((b - a) * u))
    slope = q * (a - b) * x
    answer = w - rate * slope
    rng.require(abs(answer) > 0.05 and rate * (1 - q) * (a - b) * x > 0.005)

    def check(sim):
        def loss(weight):
            return cross_entropy(np.array([a, b]) * max(weight * x, 0), 1)

        return w - rate * (loss(w + 1e-6) - loss(w - 1e-6)) / 2e-6

    return Calculation(
        text=r"""
        A network has one input $x$, one hidden unit $u = \max(wx, 0)$, and the scores
        $s_0 = <<a>>\,u$ and $s_1 = <<b>>\,u$ for the classes 0 and 1. The loss is the cross-entropy
        of the softmax of the scores, with natural logarithms. From $w = <<w>>$, take one step of
        gradient descent with learning rate <<rate>> on the example $x = <<x>>$, whose class is 1.
        What is the new $w$?
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        The unit is on, with $u = <<u>>$. The scores are $<<a * u>>$ and $<<b * u>>$, so
        $q_0 = <<q:.4f>>$. The derivatives of the loss for the two scores are $q_0$ and
        $q_1 - 1 = -q_0$. That for $u$ is therefore $q_0 (<<a>> - <<b>>)$, and multiplying by $x$
        gives <<slope:.4f>> for $w$. The new weight is
        $<<w>> - <<rate>> \times <<slope:.4f>> = <<answer:.3f>>$.
        """,
        wrong=[
            (w + rate * slope, "The step goes against the gradient."),
            (w - rate * slope / x, "The derivative for a weight includes the input it multiplies."),
            (w + rate * q * b * x, "The unit feeds both scores, and both derivatives count."),
        ],
        check=check,
        values=locals(),
    )


@question
def last_weight_of_a_memorizer(rng):
    z = sorted(rng.sample(range(1, 9), 4))
    y = [rng.integer(-4, 6) for _ in z]
    slopes = [(y[i] - y[i - 1]) / (z[i] - z[i - 1]) for i in (2, 3)]
    answer = slopes[1] - slopes[0]
    rng.require(abs(answer) >= 0.5 and all(slopes) and z[3] - z[2] > 1)

    def check(sim):
        outputs = np.maximum(np.subtract.outer(z, [0, *z[:3]]), 0)
        return np.linalg.solve(outputs, y)[-1]

    return Calculation(
        text=r"""
        The network $g(z) = \sum_{j=1}^4 v_j \max(z - b_j, 0)$ has $b = (0, <<z[:3]>>)$. Its
        weights $v$ are chosen so that at the inputs $<<z>>$ it outputs $<<y>>$, in that order.
        Find $v_4$.
        """,
        answer=answer,
        decimals=2,
        solution=r"""
        The network is a broken line that bends only at the $b_j$, and $v_4$ is the change in its
        slope at $b_4 = <<z[2]>>$. From the second point to the third the slope is
        $<<slopes[0]:.3f>>$, and from the third to the fourth it is $<<slopes[1]:.3f>>$. So
        $v_4 = <<answer:.2f>>$. Solving the triangular system from the top gives the same value.
        """,
        wrong=[
            (slopes[1], "This is the last slope, to which the earlier units also contribute."),
            (
                answer * (z[3] - z[2]),
                "This is what the last unit must supply. Divide by its output at the last point.",
            ),
        ],
        check=check,
        values=locals(),
    )


@question
def complexity_from_one_training_run(rng):
    n, delta = rng.choice([400, 500, 800, 2000]), rng.choice([0.01, 0.02, 0.1])
    mistakes = rng.choice([24, 36, 48, 60])
    correlation, t = 1 - 2 * mistakes / n, sqrt(2 * log(1 / delta) / n)
    answer = correlation - t

    def check(sim):
        signs = sim.choice([-1, 1], n)
        fitted = np.r_[-signs[:mistakes], signs[mistakes:]]
        changes = abs(signs * fitted - (-signs) * fitted) / n
        grid = np.linspace(0, 0.2, 20001)
        tails = np.exp(-2 * grid**2 / np.sum(changes**2))
        return np.mean(signs * fitted) - grid[np.argmax(tails <= delta)]

    return Calculation(
        text=r"""
        You give <<n:,>> fixed images independent random signs, once, and train a classifier with
        values $\pm 1$ from a class $\mathcal H$. It gets <<mistakes>> of the signs wrong. Find the
        lower limit on $\widehat{\mathrm{Rad}}_S(\mathcal H)$ that McDiarmid's inequality gives with
        confidence <<1 - delta:.0%>>. (If changing argument $i$ moves $F$ by at most $c_i$, then
        $F$ exceeds its mean by $t$ with probability at most $\exp(-2t^2 / \sum_i c_i^2)$.)
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        The best correlation $F$ is at least the trained one,
        $1 - 2 \times <<mistakes>>/<<n>> = <<correlation:.4f>>$. One sign moves $F$ by at most
        $2/n$, so the tail is $\exp(-nt^2/2)$. This equals <<delta>> at $t = <<t:.4f>>$. The
        complexity is the mean of $F$, and so is at least
        $<<correlation:.4f>> - <<t:.4f>> = <<answer:.3f>>$.
        """,
        wrong=[
            (1 - mistakes / n - t, "A mistake counts $-1$ in a correlation, and not 0."),
            (correlation - t / 2, "A changed sign moves a correlation by $2/n$, and not $1/n$."),
            (correlation + t, "The throw may have been lucky, so subtract the allowance."),
        ],
        check=check,
        values=locals(),
    )


@question
def scaled_scores_and_cross_entropy(rng):
    scores, factor = rng.sample(range(-2, 5), 3), rng.choice([0.2, 0.5, 2, 3])
    top = rng.choice([True, False])
    label = scores.index(max(scores) if top else min(scores))
    answer = "falls" if top == (factor > 1) else "rises"
    before, after = (cross_entropy(np.multiply(c, scores), label) for c in (1, factor))
    working = f"Here the loss goes from {before:.3g} to {after:.3g}."
    rng.require(min(before, after) > 0.001)

    def check(sim):
        old, new = (np.exp(c * np.array(scores)) for c in (1.0, factor))
        kept = old.argmax() == new.argmax()
        gain = new[label] / new.sum() - old[label] / old.sum()
        return {
            "falls": kept and gain > 1e-9,
            "rises": kept and gain < -1e-9,
            "same": kept and abs(gain) <= 1e-9,
            "changes": not kept,
        }

    return Concept(
        text=r"""
        On one image, a network gives the classes 0, 1 and 2 the scores $<<scores>>$. The true class
        is <<label>>. Every weight and bias of the last layer is now multiplied by <<factor>>. What
        happens to the predicted class, and to the cross-entropy loss on this image?
        """,
        choices={
            "falls": (
                "The prediction stays, and the loss falls.",
                """That happens if a true class with the top score is made more confident, or one
                with the bottom score is brought nearer to the others. <<working>>""",
            ),
            "rises": (
                "The prediction stays, and the loss rises.",
                """That happens if a true class with the top score loses some of its lead, or one
                with the bottom score falls further behind. <<working>>""",
            ),
            "same": (
                "The prediction stays, and so does the loss.",
                "The softmax ignores a constant added to the scores, but not a factor.",
            ),
            "changes": (
                "The prediction changes, and so does the loss.",
                "A positive factor keeps the order of the scores.",
            ),
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def label_blind_bound_for_k_classes(rng):
    K, percent = rng.choice([3, 4, 5]), rng.choice([2, 4, 6, 8])
    guessing = 1 - 1 / K

    def check(sim):
        # Two equally likely inputs, and every classifier on them.
        rules = list(product(range(K), repeat=2))
        noise = [np.mean([h[x] != y for x in (0, 1) for y in range(K)]) for h in rules]
        real = [np.mean([h[x] != x for x in (0, 1)]) for h in rules]
        floor = min(noise)  # a bound that ignores the labels is valid only from here up
        return {
            "guessing": np.isclose(floor, guessing),
            "test": floor <= percent / 100,
            "chance": np.isclose(floor, 1 / K),
            "shrinks": floor <= min(real),
        }

    return Concept(
        text=r"""
        A method for <<K>> classes fits every labeling of your $n$ images without error. On the true
        labels its risk is <<percent>>%. A bound on its risk holds for every distribution, with high
        probability, and is computed from the images and the training error alone. What is the best
        that you can hope to get from such a bound, on the true labels?
        """,
        choices={
            "guessing": (
                "About <<guessing:.0%>>.",
                r"""With uniformly random labels it gets the same information, and every predictor
                then has risk $1 - 1/<<K>>$. So it cannot go lower on the true labels either.""",
            ),
            "test": (
                "About <<percent>>%, if its constants are sharp.",
                "It would give that number for random labels too, where it is false.",
            ),
            "chance": (
                "About <<1 / K:.0%>>.",
                "This is the accuracy of guessing. The bound is on the error rate.",
            ),
            "shrinks": (
                "Close to 0%, if the images lie near a surface of low dimension.",
                "The same images can carry random labels, and the method fits those as well.",
            ),
        },
        answer="guessing",
        check=check,
        values=locals(),
    )


@question
def cross_entropy_limits_mistakes(rng):
    n, loss = rng.choice([200, 500, 1000]), rng.choice([0.004, 0.01, 0.015, 0.02])
    limit = n * loss / log(2)
    most = int(limit)

    def check(sim):
        scores = sim.normal(size=(2000, 3)) * [2, 2, 5]
        cheapest = cross_entropy(scores, 0)[scores.argmax(axis=1) != 0].min()
        # A tie between two classes attains the limit.
        tied = cross_entropy([0, 0, -50], 0)
        return cheapest >= tied - 1e-12 and most * tied <= n * loss < (most + 1) * tied

    return Proof(
        text=r"""
        A network predicts a class with the largest score. Its loss on an example of class $y$ is
        $-\ln q_y$, where $q$ is the softmax of the scores. On <<n:,>> training examples its mean
        loss is <<loss>>. Prove that it misclassifies at most <<most>> of them, whatever the number
        of classes. Does that limit its risk, if it can reach the same loss on random labels?
        """,
        solution=r"""
        If an example is misclassified, some other class $k$ has $s_k \ge s_y$, and so
        $q_k \ge q_y$. As $q_k + q_y \le 1$, we get $q_y \le 1/2$, and the loss is at least $\ln 2$.
        No loss is negative, since $q_y \le 1$. So $m$ mistakes give a total loss of at least
        $m \ln 2$, and $m \le <<n * loss>>/\ln 2 = <<limit:.2f>>$. Hence
        $m \le <<most>>$.

        It does not limit the risk. The argument holds equally for random labels, where the risk is
        that of guessing.
        """,
        points=5,
        scheme=[
            (2, r"Shows that a mistake has $q_y \le 1/2$, by comparing it with one rival class."),
            (1, "Notes that the other losses are not negative."),
            (1, r"Adds up, divides by $\ln 2$ and rounds down."),
            (1, "Says no, because the same holds for random labels."),
        ],
        check=check,
        values=locals(),
    )
