"""Without scikit-learn, as in a page that has not fetched it, the course's models act the same."""

import subprocess
import sys

SCRIPT = """
import numpy as np
from labsupport._estimator import NotFittedError, clone, is_classifier, is_regressor
from labsupport.hypotheses import HalfPlanes, Intervals, Stumps, Thresholds, Trigonometric
from labsupport.polynomials import polynomial
from labsupport.problems import NoisyArcs, NoisyCurve
from labsupport.selection import holdout, srm

for seed in range(5):
    for problem, models in [
        (NoisyCurve(), [polynomial(1), polynomial(3, lam=0.1), polynomial(9)]),
        (NoisyArcs(), [Thresholds(), Intervals(2), Stumps(), Trigonometric(3)]),
    ]:
        X, y = problem.sample(60, rng=seed)
        chosen = holdout(models, X[:40], y[:40], X[40:], y[40:])
        print(chosen.model, chosen.loss.round(12), round(chosen.model.score(X, y), 12))
        for model in map(clone, [chosen.model, *models]):
            print(model, model.get_params(), is_classifier(model), is_regressor(model))
            try:
                model.predict(X)
            except NotFittedError as error:
                print(error, isinstance(error, ValueError))
    print(srm([Intervals(k) for k in (1, 2, 3)], X, y).model, HalfPlanes())
print(polynomial(2).set_params(degree=4))
try:
    polynomial(2).set_params(order=4)
except ValueError as error:
    print(str(error).split(".")[0])
"""


def test_the_stand_ins_agree_with_scikit_learn():
    def output(prelude):
        done = subprocess.run([sys.executable, "-c", prelude + SCRIPT], capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().splitlines()

    assert output("import sys; sys.modules['sklearn'] = None") == output("")
