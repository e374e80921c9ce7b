import numpy as np


def close(got, wanted):
    return abs(got - wanted) <= 1e-8 + 1e-5 * abs(wanted)


def check_best_order(answer, rng):
    # The gaps widen, which keeps the mean well away from the median.
    rising = 20 + np.cumsum(2 + np.arange(41) // 3 + rng.integers(0, 3, 41))
    demand = rng.permutation(rising)

    def is_best(a, short, spare):
        excess = demand - np.array([[a], [a - 0.001], [a + 0.001]])
        risks = np.maximum(short * excess, -spare * excess).sum(axis=1)
        return risks[0] <= risks.min() + 41e-9

    for under, over in [(7, 2), (5, 1)]:
        a = answer(demand, under, over)
        assert np.ndim(a) == 0, "Return a single number."
        if is_best(a, under, over):
            continue
        assert np.isfinite(a), f"Your result is {a}, not a finite number."
        assert all(close(answer(days, under, over), a) for days in (rising, rising[::-1])), (
            "Your result depends on the order of the days, but the risk does not. Did you sort?"
        )
        assert abs(a - demand.mean()) >= 1, "The mean is best for square loss, not this one."
        assert close(answer(demand + 100 * (demand == rising[-1]), under, over), a), (
            "Your result moves when the largest demand grows. Here the best order stays put."
        )
        assert not is_best(a, 1, 1), "That is the median, which is best if the two costs are equal."
        beside = [*rising[rising < a][-1:], *rising[rising == a], *rising[rising > a][:1]]
        assert not any(is_best(b, over, under) for b in beside), (
            "You seem to have exchanged the two costs. A dear shortage calls for a large order."
        )
        if any(is_best(b, under, over) for b in beside):
            assert a in demand, "Close, but between two demands. Is something interpolating?"
            raise AssertionError("You are off by one place among the sorted demands.")
        raise AssertionError(f"With under = {under} and over = {over}, another order costs less.")


def check_pooling_weight(answer):
    assert 0 < answer < 1, "The best blend uses both samples, so t lies between 0 and 1."


def check_smoother_terms(answer, rng):
    n = int(rng.integers(5, 9))
    f, root = rng.normal(size=n), rng.uniform(0.2, 1, (n, n))
    cov = root @ root.T
    H = np.zeros((n, n))
    H[:, 0] = 1
    got = answer(H, f, cov)
    assert np.shape(got) == (3,), "Return three numbers: squared bias, variance and optimism."
    bias, variance, optimism = got
    case = "Try the smoother that predicts the first label everywhere."
    miss = np.mean((f - f[0]) ** 2)
    if not close(bias, miss):
        assert not close(bias, n * miss), "Your squared bias is n times too large: average it."
        raise AssertionError(f"The squared bias is wrong. {case}")
    if not close(variance, cov[0, 0]):
        assert not close(variance, n * cov[0, 0]), "Your variance is n times too large: average it."
        assert not close(variance, cov.sum() / n), "In the variance, a matrix is transposed."
        raise AssertionError(f"The variance is wrong. {case}")
    if not close(optimism, 2 * cov[0].mean()):
        assert not close(optimism, 2 * cov[0, 0] / n), "You ignore covariances off the diagonal."
        assert not close(optimism, cov[0].mean()), "Your optimism is half of what it should be."
        raise AssertionError(f"The optimism is wrong. {case}")


def check_smooth(answer, rng):
    n, lam = int(rng.integers(8, 15)), rng.uniform(0.1, 1)
    y, line = rng.normal(size=n), rng.uniform(1, 2) * np.arange(n)
    w = np.asarray(answer(y, lam))
    assert w.shape == (n,), f"Return an array of shape ({n},), not {w.shape}."
    assert np.allclose(answer(line, lam), line, atol=1e-6), (
        "A straight line does not bend, so it should come back unchanged."
    )

    def is_minimum(penalty):
        tries = w + 1e-4 * np.vstack([np.zeros(n), np.eye(n), -np.eye(n)])
        values = np.mean((y - tries) ** 2, axis=1) + penalty * np.sum(np.diff(tries, 2) ** 2, 1)
        return np.argmin(values) == 0

    if not is_minimum(lam):
        assert not is_minimum(lam / n), "Your penalty is n times too small: the error is a mean."
        raise AssertionError("Moving one of your values a little lowers the objective.")


def check_group_residuals(answer, rng):
    X, y = rng.normal(size=(12, 4)), rng.normal(size=12)
    groups = np.array([7, 2, 7, 40, 2, 2, 7, 40, 2, 11, 7, 2])

    def weights(rows):
        return np.linalg.solve(X[rows].T @ X[rows] + np.eye(4), X[rows].T)

    H = X @ weights(slice(None))
    got = np.asarray(answer(H, y, groups))
    assert got.shape == (12,), f"Return one residual for each row, not shape {got.shape}."

    def refitted(by):
        return y - [X[i] @ weights(by != by[i]) @ y[by != by[i]] for i in range(12)]

    wanted = refitted(groups)
    if np.allclose(got, wanted):
        return
    assert not np.allclose(got, y - H @ y), "Those are the training residuals."
    assert not np.allclose(got, refitted(np.arange(12))), "You leave out one row at a time."
    assert not np.allclose(got, y - wanted), "Those are the predictions. Return the residuals."
    assert not np.allclose(np.sort(got), np.sort(wanted)), (
        "Right values, but not in the order of the rows."
    )
    raise AssertionError("Your residuals differ from those of refitted ridge models.")


def check_patient_cv_error(answer):
    assert 0 < answer < 100, "A mean squared error is positive, and here it is below 100."


def check_clinic_cv_error(answer):
    assert 0 < answer < 100, "A mean squared error is positive, and here it is below 100."
