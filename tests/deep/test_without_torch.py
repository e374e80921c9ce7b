"""Part IV where there is no PyTorch, as in the browser."""

import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest

from labsupport.deep import load_sample
from labsupport.networks import digits
from tools.pages import ROOT, find
from tools.runtime import needs

BLOCKED = """
import sys

class Absent:
    def find_spec(self, name, path=None, target=None):
        if name in ("torch", "pooch", "tqdm"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

sys.meta_path.insert(0, Absent())
"""


def run_blocked(program):
    command = [sys.executable, "-c", BLOCKED + program]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def torch_free_cells(name):
    return [cell.body for cell in needs.runnable_cells(find(name))]


@pytest.mark.parametrize(
    ("n", "corruption", "seed"), [(1000, 0.0, 0), (300, 0.4, 3), (1000, 1.0, 0), (1797, 0.3, 1)]
)
def test_the_digits_are_those_of_load_sample(n, corruption, seed):
    X, y, X_test, y_test = digits(n, corruption=corruption, seed=seed)
    sample = load_sample("digits", n=n, corruption=corruption, seed=seed)
    np.testing.assert_allclose(X, sample.x_train.flatten(1), atol=1e-5)
    np.testing.assert_allclose(X_test, sample.x_test.flatten(1), atol=1e-5)
    assert y.tolist() == sample.y_train.tolist() and y_test.tolist() == sample.y_test.tolist()


def test_full_corruption_gives_the_random_labels_of_load_sample():
    wanted = load_sample("digits", "random-labels").y_train
    assert digits(corruption=1)[1].tolist() == wanted.tolist()


@pytest.mark.parametrize(
    ("options", "cause"), [({"n": 1798}, "beyond the data"), ({"corruption": 2}, "corruption")]
)
def test_the_digits_refuse_what_they_cannot_give(options, cause):
    with pytest.raises(ValueError, match=cause):
        digits(**options)


@pytest.mark.parametrize("module", ["", ".certificate", ".interpolation", ".margins"])
def test_the_older_addresses_give_the_same_objects(module):
    old, new = (import_module(f"labsupport.{home}{module}") for home in ("deep", "networks"))
    shared = old.__all__ if module else ["digits"]
    assert shared and all(getattr(old, name) is getattr(new, name) for name in shared)


def test_scikit_learn_is_imported_only_when_the_digits_are_read():
    run_blocked(
        "from labsupport.networks import certificate, digits, interpolation, margins\n"
        "assert not {'sklearn', 'labsupport.deep'} & set(sys.modules)\n"
        "assert len(digits()[0]) == 1000"
    )


@pytest.mark.parametrize("name", ["14", "15", "16", "lab-a"])
def test_every_untagged_cell_runs_without_torch(name):
    """An explorer is drawn in its default state."""
    run_blocked(
        "import importlib, matplotlib\n"
        "from labsupport import explorers\n"
        "matplotlib.use('agg')\n"
        "def show(name):\n"
        "    explorer = importlib.import_module('labsupport.explorers.chapters.' + name).explorer\n"
        "    explorer.view(**{control.name: control.default for control in explorer.controls})\n"
        "explorers.show, names = show, {}\n"
        f"for cell in {torch_free_cells(name)!r}:\n"
        "    exec(cell, names)"
    )
