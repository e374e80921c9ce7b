import subprocess
import sys
from dataclasses import asdict, replace

import joblib
import pytest

from labsupport.cli import main
from labsupport.deep import (
    SweepError,
    _sweep,
    compare_with_paper,
    estimate_seconds,
    load_record,
    paper_table,
    preset,
    recorded_runs,
    sweep,
)
from labsupport.deep._paper import _condition
from labsupport.deep._settings import VARIANTS, make_settings

BASE = {"model": "mlp-1x32", "data": "digits", "n": 60, "dropout": 0.1}
LEVELS = [BASE | {"corruption": q} for q in (0.0, 0.5, 1.0)]
COMMAND = ["random-labels", "--model", "mlp-1x32", "--n", "60", "--device", "cpu"]


def outcomes(records):
    return [(r.settings, r.curves, r.test_accuracy) for r in records]


def test_a_sweep_on_a_dask_cluster_equals_one_in_this_process(tmp_path):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
        distributed.get_task_stream(client) as stream,
        joblib.parallel_config("dask"),
    ):
        remote = sweep(LEVELS, out=tmp_path, device="cpu")
    assert len(stream.data) >= len(LEVELS)
    assert outcomes(remote) == outcomes(sweep(LEVELS, device="cpu"))
    assert len(list(tmp_path.glob("*.json"))) == 3


def test_a_failed_run_loses_no_other_and_finished_runs_are_not_repeated(tmp_path, monkeypatch):
    with pytest.raises(SweepError, match=r"(?s)1 of 4 runs failed.*diverged") as caught:
        sweep([LEVELS[0], BASE | {"learning_rate": 1e20}, *LEVELS[1:]], out=tmp_path)
    assert [r.settings.corruption for r in caught.value.records] == [0, 0.5, 1]
    monkeypatch.setattr(_sweep, "run", None)
    assert sweep(LEVELS, out=tmp_path) == caught.value.records
    assert estimate_seconds(LEVELS, out=tmp_path) == 0 < estimate_seconds(LEVELS)


def test_a_sweep_checks_everything_before_it_trains_anything(tmp_path):
    with pytest.raises(ValueError, match="unknown model"):
        sweep([BASE, BASE | {"model": "vgg"}], out=tmp_path)
    with pytest.raises(ValueError, match="differ only in epochs"):
        sweep([BASE, BASE | {"epochs": 2}], out=tmp_path)
    with pytest.raises(TypeError, match="list of settings"):
        sweep(BASE, out=tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_paper_preset_covers_table_1_and_figure_1():
    template = recorded_runs()[0]
    settings = [make_settings(**experiment) for experiment in preset("paper")]
    runs = [type(template)(**vars(template) | {"settings": s}) for s in settings]
    rows = [(r.settings.model, _condition(r)) for r in runs if _condition(r)]
    assert sorted(rows) == sorted(row[:2] for row in paper_table())
    assert len(compare_with_paper(runs).rows) == 19
    assert {s.variant for s in settings if s.model == "inception"} == set(VARIANTS)
    assert sum(s.corruption > 0 for s in settings) == 3 * 9


@pytest.mark.parametrize("name", ["small", "quick", "paper", "recorded"])
def test_the_runs_of_a_preset_have_distinct_files(name):
    names = [make_settings(**experiment).name for experiment in preset(name)]
    assert len(set(names)) == len(names) > 5


def test_the_command_sweeps_all_combinations_and_prints_what_it_records(tmp_path, capsys):
    options = ["--corruption", "0", "1", "--seed", "0", "1", "--track", "--out", str(tmp_path)]
    assert main([*COMMAND, *options, "--dry-run"]) == 0
    assert "Runs: 4" in capsys.readouterr().out
    assert not list(tmp_path.iterdir())
    assert main([*COMMAND, *options]) == 0
    printed = capsys.readouterr().out
    records = [load_record(path) for path in tmp_path.glob("*.json")]
    combinations = {(r.settings.corruption, r.settings.seed) for r in records}
    assert combinations == {(0, 0), (0, 1), (1, 0), (1, 1)}
    assert all(repr(record) in printed for record in records)
    assert outcomes(sweep([asdict(records[0].settings)], device="cpu")) == outcomes(records[:1])


@pytest.mark.parametrize(
    ("options", "ending"),
    [
        (["--data", "fashion-mnist"], "seed0_high-pass"),
        (["--data", "fashion-mnist", "--no-high-pass"], "seed0"),
        (["--data", "cifar10"], "seed0"),
        (["--data", "cifar10", "--high-pass"], "seed0_high-pass"),
    ],
)
def test_filtered_and_unfiltered_runs_have_their_own_files(capsys, options, ending):
    assert main([*COMMAND, *options, "--dry-run"]) == 0
    assert capsys.readouterr().out.splitlines()[0].endswith(ending)


def test_a_run_on_filtered_images_is_marked_and_gets_no_gap_from_the_paper():
    plain = next(r for r in recorded_runs() if r.settings.model == "alexnet")
    filtered = replace(plain, settings=replace(plain.settings, high_pass=True))
    first, second = compare_with_paper([plain, filtered]).rows
    assert first[4] and second[4:] == ("", "cifar10 (high pass), 50,000")
    assert "high pass" in repr(filtered) and "high pass" not in repr(plain)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "vgg"], "unknown model"),
        (["--preset", "all"], "unknown preset"),
        (["--corruption", "2"], "corruption must be in [0, 1]"),
        (["--variant", "gaussian", "--learning-rate", "1e20"], "diverged"),
        (["--learning-rate", "0.1", "1e20"], "2 of 4 runs failed"),
        (["--data", "cifar10", "--quiet"], "save it as"),
    ],
)
def test_the_command_explains_a_failure_and_exits_with_2(tmp_path, capsys, options, message):
    assert main([*COMMAND, *options, "--out", str(tmp_path), "--data-dir", str(tmp_path)]) == 2
    assert message in capsys.readouterr().err


def test_the_gpu_check_does_not_pass_without_a_gpu(capsys):
    assert main(["random-labels", "--check-device"]) == 2
    assert "no GPU" in capsys.readouterr().err


def test_without_torch_records_and_help_work_and_training_says_what_to_install():
    script = """
import sys
sys.modules["torch"] = None
from labsupport.cli import main
from labsupport.deep import recorded_runs
print(recorded_runs()[0].settings.data, main(["random-labels"]))
main(["random-labels", "--help"])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("cifar10 2") and "--preset" in done.stdout
    assert "pip install torch" in done.stderr and "Traceback" not in done.stderr
