"""Chapter 3: regularization as a constraint."""

from itertools import product

import numpy as np

from labstaff.exams import Calculation, Concept, Proof, question

FORMAT = 1


def ridge_weights(Z, y, lam):
    """Solves the normal equations of centred features, with no use of the SVD."""
    return np.linalg.solve(Z.T @ Z + len(Z) * lam * np.eye(Z.shape[1]), Z.T @ y)


def lasso_weights(gram, c, lam):
    """Minimizes w·gram·w - 2c·w + lam‖w‖₁ over two weights, by trying every pattern of signs."""
    candidates = [np.zeros(2), *np.diag((c - lam / 2) / gram.diagonal())]
    candidates += list(np.diag((c + lam / 2) / gram.diagonal()))
    signs = np.array(list(product([-1, 1], repeat=2)))
    w = np.vstack([candidates, np.linalg.solve(gram, (c - lam / 2 * signs).T).T])
    return w[(np.sum(w @ gram * w, axis=1) - 2 * w @ c + lam * abs(w).sum(axis=1)).argmin()]


def features_with(singular_values, n, sim):
    columns = sim.normal(size=(n, len(singular_values)))
    return np.linalg.qr(columns - columns.mean(axis=0))[0] * singular_values


def turning_point(is_below, high):
    low = 0
    for _ in range(24):
        middle = (low + high) / 2
        low, high = (middle, high) if is_below(middle) else (low, middle)
    return low


@question
def penalty_for_a_disc(rng):
    a, b, length = rng.choice([(3, 4, 5), (6, 8, 10), (5, 12, 13), (8, 15, 17)])
    q, c = rng.choice([2, 3, 5]), rng.choice([2, 2.5, 4])
    answer = q * (length / c - 1)

    def check(sim):
        Z = np.sqrt(2 * q) * np.eye(2)
        return turning_point(lambda lam: np.hypot(*ridge_weights(Z, Z @ [a, -b], lam)) > c, 64)

    return Calculation(
        text=r"""
        The training error of two weights is
        $\hat R(w) = 1 + <<q>>\,(w_1 - <<a>>)^2 + <<q>>\,(w_2 + <<b>>)^2$. For which $\lambda$ does
        minimizing $\hat R(w) + \lambda \lVert w \rVert_2^2$ give the same weights as minimizing
        $\hat R(w)$ subject to $\lVert w \rVert_2 \le <<c>>$?
        """,
        answer=answer,
        decimals=2,
        solution=r"""
        Setting the gradient to zero gives the penalized fit
        $(<<a>>, -<<b>>) \times <<q>>/(<<q>> + \lambda)$, whose length is
        $<<q * length>>/(<<q>> + \lambda)$. A penalized fit is the best fit of its own length, so
        we set this length equal to <<c>>. Then $\lambda = <<answer:.2f>>$.
        """,
        wrong=[
            (length / c - 1, "The factor <<q>> in the error changes the price that is needed."),
            (q * (length**2 / c**2 - 1), "The budget limits the length, and not its square."),
            (q * length / c, "This is the penalty plus <<q>>, the denominator of the factor."),
        ],
        check=check,
        values=locals(),
    )


@question
def ridge_variance_from_singular_values(rng):
    n, alpha, noise = rng.choice([10, 20, 25]), rng.choice([2, 4, 5]), rng.choice([4, 5, 9])
    s = [rng.choice([4, 5, 6]), rng.choice([2, 3]), rng.choice([0.5, 1])]
    a = np.square(s) / (np.square(s) + alpha)
    answer = noise * (1 + a @ a) / n

    def check(sim):
        Z = features_with(s, n, sim)
        hat = 1 / n + Z @ ridge_weights(Z, np.eye(n), alpha / n)
        return np.mean(np.diag(hat @ (noise * np.eye(n)) @ hat.T))

    return Calculation(
        text=r"""
        Ridge minimizes the mean squared error plus $<<alpha / n>>\, \lVert w \rVert_2^2$, with a
        free intercept. There are <<n>> fixed inputs and three features. The matrix of centred
        features has the singular values <<s>>. The noise is independent, with variance <<noise>>.
        Find the variance of the fitted values, averaged over the <<n>> inputs.
        """,
        answer=answer,
        decimals=3,
        solution=r"""
        Here $n\lambda = <<alpha>>$, so the shrinkage factors $a_k = s_k^2/(s_k^2 + n\lambda)$ are
        <<a[0]:.4f>>, <<a[1]:.4f>> and <<a[2]:.4f>>. The intercept is not shrunk. The variance is
        $(1 + \sum_k a_k^2)\, \tau^2/n = <<1 + a @ a:.4f>> \times <<noise / n>>$, or
        <<answer:.3f>>.
        """,
        wrong=[
            (noise * (1 + a.sum()) / n, "Shrinking by a factor shrinks a variance by its square."),
            (noise * (a @ a) / n, "The intercept has a variance too."),
            (4 * noise / n, "This is the variance of least squares."),
        ],
        check=check,
        values=locals(),
    )


@question
def second_feature_enters_the_lasso(rng):
    first, rho = rng.integer(6, 10), rng.choice([0.2, 0.25, 0.4, 0.6])
    second = first - rng.integer(1, 3)
    rng.require(second - rho * first >= 0.5)
    answer = 2 * (second - rho * first) / (1 - rho)

    def check(sim):
        gram, c = np.array([[1, rho], [rho, 1]]), np.array([first, second])
        return turning_point(lambda lam: lasso_weights(gram, c, lam)[1] != 0, 32)

    return Calculation(
        text=r"""
        Two standardized features have correlation <<rho>>. Up to a constant, the training error is

        $$
        \hat R(w) = w_1^2 + w_2^2 + <<2 * rho>>\, w_1 w_2 - <<2 * first>> w_1 - <<2 * second>> w_2.
        $$

        The lasso minimizes $\hat R(w) + \lambda (|w_1| + |w_2|)$. As $\lambda$ falls from a large
        value, $w_1$ is the first weight to leave zero. At which $\lambda$ does $w_2$ leave zero?
        """,
        answer=answer,
        decimals=2,
        solution=r"""
        While $w_2 = 0$ and $w_1 > 0$, the derivative in $w_1$ vanishes at
        $w_1 = <<first>> - \lambda/2$. Raising $w_2$ from zero then lowers the error at the rate
        $<<2 * second>> - <<2 * rho>>\, w_1 = <<2 * (second - rho * first)>> + <<rho>>\, \lambda$.
        The step pays once this exceeds $\lambda$, that is, below
        $\lambda = <<2 * (second - rho * first)>>/<<1 - rho>>$, which is <<answer:.2f>>.
        """,
        wrong=[
            (2 * second, "By then the first feature is doing part of the second's work."),
            (2 * (second - rho * first), "The first weight is shrunk too, and depends on λ."),
            (answer / 2, "Differentiating the squares gives a factor 2."),
        ],
        points=4,
        check=check,
        values=locals(),
    )


@question
def penalty_after_a_change_of_units(rng):
    k, lam = rng.choice([2, 4, 5, 10]), rng.choice([0.2, 0.4, 2])
    method = rng.choice(["Ridge", "The lasso"])
    changed = rng.choice(["target", "target", "feature and every target"])
    powers = {"smaller": -1, "same": 0, "linear": 1, "square": 2}
    ridge = method == "Ridge"
    answer = "square" if changed != "target" else "same" if ridge else "linear"
    size = r"\lVert w \rVert_2^2" if ridge else r"\lVert w \rVert_1"
    if changed != "target":
        working = f"The error is multiplied by {k**2}, and the weights are unchanged."
    else:
        working = f"The error is multiplied by {k**2}, and the size by {k**2 if ridge else k}."

    def check(sim):
        Z = features_with([4, 3], 10, sim) @ [[1, 0.3], [0, 1]]
        y = Z @ [5, -4] + sim.normal(size=10)

        def fitted(Z, y, lam):
            if ridge:
                return Z @ ridge_weights(Z, y, lam)
            return Z @ lasso_weights(Z.T @ Z / 10, Z.T @ y / 10, lam)

        a, b = (1, k) if changed == "target" else (k, k)
        return {
            name: np.allclose(fitted(a * Z, b * y, lam * k**power), b * fitted(Z, y, lam))
            for name, power in powers.items()
        }

    return Concept(
        text=r"""
        <<method>> minimizes the mean squared error plus $\lambda <<size>>$, with
        $\lambda = <<lam>>$. A change of units multiplies every <<changed>> by <<k>>, and nothing is
        standardized. Which penalty now gives the same predictor, expressed in the new units?
        """,
        choices={
            name: (
                rf"$\lambda = <<lam * k**{power}>>$.",
                f"""This multiplies the penalty by <<k**{power}>>. Write the old predictor in the
                new units. <<working>> The two terms must keep their ratio.""",
            )
            for name, power in powers.items()
        },
        answer=answer,
        check=check,
        values=locals(),
    )


@question
def a_possible_fit_at_a_higher_price(rng):
    low, saved = rng.choice([2, 3, 4]), rng.sample([2, 3, 4], 3)
    high, error, size = low + rng.choice([2, 4]), rng.integer(10, 20), rng.integer(6, 9)
    fits = {
        "between": (error + saved[0] * (low + high) // 2, size - saved[0]),
        "cheap": (error + saved[1] * (low - 1), size - saved[1]),
        "dear": (error + saved[2] * (high + 1), size - saved[2]),
        "larger": (error - 1, size + 1),
    }

    def check(sim):
        def winner(rival, lam):
            return min([(error, size), rival], key=lambda fit: fit[0] + lam * fit[1])

        return {k: winner(f, low) != f and winner(f, high) == f for k, f in fits.items()}

    reasons = {
        "between": "Each unit of size shed adds between <<low>> and <<high>> of error, as it must.",
        "cheap": "This fit would already have had the lower total at the old penalty.",
        "dear": "The old fit would still have the lower total at the new penalty.",
        "larger": "Raising the penalty never makes the minimizer larger.",
    }
    return Concept(
        text=r"""
        A method finds an exact minimizer of $\hat R(w) + \lambda C(w)$. At $\lambda = <<low>>$ its
        fit has training error $\hat R = <<error>>$ and size $C = <<size>>$. Which could be its fit
        to the same sample at $\lambda = <<high>>$?
        """,
        choices={
            name: (f"Training error {fit[0]} and size {fit[1]}.", reasons[name])
            for name, fit in fits.items()
        },
        answer="between",
        check=check,
        values=locals(),
    )


@question
def a_safe_range_of_ridge_penalties(rng):
    noise, bound = rng.choice([1, 2, 4, 8]), rng.choice([2, 4, 5])
    limit = 2 * noise / bound**2

    def check(sim):
        x = sim.normal(size=(6, 1)) * sim.uniform(0.05, 2)
        beta, alpha = sim.uniform(-bound, bound), sim.uniform(0.01, 1) * limit
        y = beta * x + noise**0.5 * np.array(list(product([-1, 1], repeat=6))).T
        ridge, plain = (np.mean((ridge_weights(x, y, a / 6) - beta) ** 2) for a in (alpha, 0))
        return ridge < plain

    return Proof(
        text=r"""
        At fixed inputs $x_1, \dots, x_n$, not all zero, we observe $y_i = \beta x_i + e_i$. The
        noises are independent, with mean 0 and variance <<noise>>, and $|\beta| \le <<bound>>$. Let
        $w_\alpha$ minimize $\sum_i (y_i - w x_i)^2 + \alpha w^2$. Prove that, whatever the inputs
        are, every $\alpha$ with $0 < \alpha \le <<limit>>$ gives

        $$
        \mathbb E\,(w_\alpha - \beta)^2 < \mathbb E\,(w_0 - \beta)^2 .
        $$
        """,
        solution=r"""
        Write $q = \sum_i x_i^2 > 0$ and $\tau^2 = <<noise>>$. Setting the derivative to zero gives
        $w_\alpha = \sum_i x_i y_i/(q + \alpha)$. Its bias is $-\alpha\beta/(q + \alpha)$, and its
        variance is $\tau^2 q/(q + \alpha)^2$. So the claim is that

        $$
        \frac{\alpha^2 \beta^2 + \tau^2 q}{(q + \alpha)^2} < \frac{\tau^2}{q} .
        $$

        Clear the denominators, cancel $\tau^2 q^2$, and divide by $\alpha > 0$. The claim becomes
        $\alpha \beta^2 q < 2\tau^2 q + \alpha \tau^2$. This holds, because
        $\alpha \beta^2 \le <<limit>> \times <<bound**2>> = 2\tau^2$ and $\alpha \tau^2 > 0$.
        """,
        points=5,
        scheme=[
            (1, "Finds the minimizer."),
            (2, "Finds its bias (1) and its variance (1)."),
            (2, "Reduces the comparison to a linear inequality (1), and proves it strictly (1)."),
        ],
        check=check,
        values=locals(),
    )
