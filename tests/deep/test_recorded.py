"""What Lab A and docs/deep.md say of the recorded runs."""

from pathlib import Path

import pytest

from labsupport.deep import paper_table, recorded_runs
from labsupport.deep._paper import _condition
from labsupport.deep._settings import MODELS, VARIANTS

RECORDS = recorded_runs()
FULL = [record for record in RECORDS if record.settings.n == 50_000]
PAPER = {row[:2]: row for row in paper_table()}


@pytest.mark.parametrize("record", FULL, ids=lambda record: record.settings.name)
def test_runs_on_all_of_cifar_10_come_within_two_points_of_the_paper(record):
    row = PAPER[record.settings.model, _condition(record)]
    assert record.parameters == row.parameters
    assert record.test_accuracy == pytest.approx(row.test_accuracy, abs=0.02)


def test_every_network_fits_random_labels_and_then_tests_at_chance():
    random = [record for record in RECORDS if record.settings.variant == "random-labels"]
    assert {record.settings.model for record in random} == set(MODELS)
    for record in random:
        assert record.train_accuracy >= 0.99
        assert record.test_accuracy == pytest.approx(0.1, abs=0.02)


def test_the_small_network_fits_every_variant_and_corruption_costs_only_test_accuracy():
    small = [record for record in RECORDS if record.settings.model == "small-cnn"]
    assert {record.settings.variant for record in small} == set(VARIANTS)
    assert all(record.interpolated for record in small)
    levels = [record for record in small if record.settings.variant == "true-labels"]
    levels.sort(key=lambda record: record.settings.corruption)
    accuracies = [record.test_accuracy for record in levels]
    assert len(levels) == 5 and accuracies == sorted(accuracies, reverse=True)
    assert max(record.epochs for record in levels) < 1.5 * levels[0].epochs


def test_the_manual_lists_every_record_and_its_hardware():
    manual = (Path(__file__).parents[2] / "docs" / "deep.md").read_text(encoding="utf-8")
    for r in RECORDS:
        result = f"{100 * r.train_accuracy:.2f} / {100 * r.test_accuracy:.2f}"
        assert f"| {r.settings.n:,} | {r.settings.rate_decay:g} | {r.epochs} | {result} |" in manual
        assert r.machine == "AMD EPYC CPU, 1 thread, fp32"
