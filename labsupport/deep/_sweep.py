"""Many runs, through joblib, and a guess at how long they will take."""

import math
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

import torch
from joblib import Parallel, delayed, effective_n_jobs
from tqdm.auto import tqdm

from labsupport.deep._datasets import read_images
from labsupport.deep._devices import choose_device, choose_precision
from labsupport.deep._folder import finished_record, run_name
from labsupport.deep._records import Record
from labsupport.deep._run import run
from labsupport.deep._samples import noise_sample
from labsupport.deep._settings import Settings, make_settings
from labsupport.deep._training import Trainer


class SweepError(RuntimeError):
    """Some runs of a sweep failed. The others were completed, and are in ``records``."""

    def __init__(self, message: str, records: Iterable[Record] = ()) -> None:
        super().__init__(message)
        self.records = list(records)


def sweep(
    experiments: Iterable[Mapping[str, Any]],
    *,
    data_dir: str | PathLike[str] | None = None,
    out: str | PathLike[str] | None = None,
    device: str = "auto",
    precision: str = "auto",
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> list[Record]:
    """Train one network for each experiment, and return their records in the same order.

    Parameters
    ----------
    experiments
        Settings of `run`, one mapping for each network. All are checked before any is trained.
    data_dir, out, device, precision, progress
        As in `run`. Runs already finished in ``out`` are read, and unfinished ones resumed.
    n_jobs
        Runs at a time, as in joblib: −1 uses every core. Each run keeps to one CPU thread, so
        that results do not depend on ``n_jobs``. Inside ``joblib.parallel_config("dask")`` the
        runs go to a Dask cluster.

    Returns
    -------
    list of Record
        Without the networks: `run` with the same ``out`` loads one from its checkpoint.

    Raises
    ------
    SweepError
        At the end, if some runs failed (by diverging, say). It holds the other records.

    See Also
    --------
    preset : Ready-made lists of experiments.
    estimate_seconds : How long a sweep will take.

    Examples
    --------
    >>> base = {"model": "mlp-1x64", "data": "digits", "n": 100}
    >>> levels = [base | {"corruption": q} for q in (0, 1)]
    >>> [record.train_accuracy for record in sweep(levels, device="cpu")]
    [1.0, 1.0]
    """
    wanted = _checked(experiments)
    if progress is None:
        progress = any(settings.data != "digits" for settings in wanted)
    done = {s: record for s in wanted if (record := finished_record(out, s))}
    waiting = [settings for settings in dict.fromkeys(wanted) if settings not in done]
    alone = effective_n_jobs(n_jobs) == 1
    if alone:  # otherwise the workers' devices are what matters
        choose_precision(choose_device(device), precision)
    for data in {settings.data for settings in waiting}:
        read_images(data, data_dir, progress)  # download once, before the workers start

    where = {"data_dir": data_dir, "out": out, "device": device, "precision": precision}
    for key in "data_dir", "out":  # a worker may have another working directory
        if (folder := where[key]) is not None:
            where[key] = Path(folder).expanduser().resolve()
    names = {s: s.name if out is None else run_name(out, s) for s in waiting}
    results = Parallel(n_jobs, return_as="generator_unordered", batch_size=1)(
        delayed(_attempt)(settings, where | {"name": name, "progress": progress and alone})
        for settings, name in names.items()
    )
    failures = []
    for result in tqdm(results, "runs", total=len(waiting), unit="run", disable=not progress):
        if isinstance(result, str):
            failures.append(result)
            continue
        done[result.settings] = result
        if out is not None:  # a cluster's workers may not share this disk
            result.save(Path(out, names[result.settings] + ".json").expanduser())
    records = [done[settings] for settings in wanted if settings in done]
    if failures:
        summary = f"{len(failures)} of {len(wanted)} runs failed, and the others were completed:"
        raise SweepError("\n  ".join([summary, *failures]), records)
    return records


def _checked(experiments: Iterable[Mapping[str, Any]]) -> list[Settings]:
    wanted = []
    for experiment in experiments:
        if not isinstance(experiment, Mapping) or not {"model", "data"} <= set(experiment):
            raise TypeError(
                'experiments must be a list of settings, such as preset("small") or '
                f'[{{"model": "mlp-1x512", "data": "digits"}}]; one of them is {experiment!r}'
            )
        wanted.append(make_settings(**experiment))
    if len({settings.name for settings in wanted}) < len(set(wanted)):
        raise ValueError(
            "two experiments differ only in epochs: run the longer one, with track=True"
        )
    return wanted


@contextmanager
def _one_thread() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _attempt(settings: Settings, where: dict[str, Any]) -> Record | str:
    try:
        with _one_thread():
            result = run(**asdict(settings), **where)
    except (FloatingPointError, ValueError, OSError, MemoryError, RuntimeError) as error:
        return f"{settings.name}: {error}"
    return Record(**{field.name: getattr(result, field.name) for field in fields(Record)})


def estimate_seconds(
    experiments: Iterable[Mapping[str, Any]],
    *,
    out: str | PathLike[str] | None = None,
    device: str = "auto",
    precision: str = "auto",
) -> float:
    """Roughly how long `sweep` will train for, one run at a time, downloads apart.

    A few steps of each network are timed on this device, on noise. The number of epochs that a
    run will need is a guess from the recorded runs, so the answer can be out by a factor of two.
    Runs already finished in ``out`` count for nothing.
    """
    where = choose_device(device)
    precision = choose_precision(where, precision)
    step_seconds: dict[tuple[Any, ...], float] = {}
    total = 0.0
    for s in dict.fromkeys(_checked(experiments)):
        if finished_record(out, s):
            continue
        kind = (s.model, s.data, min(s.batch_size, s.n), s.augment)
        if kind not in step_seconds:
            with _one_thread():
                step_seconds[kind] = _time_a_step(s, where, precision)
        total += step_seconds[kind] * math.ceil(s.n / s.batch_size) * _likely_epochs(s)
    return total


def _time_a_step(settings: Settings, device: torch.device, precision: str) -> float:
    steps = 2 if device.type == "cpu" else 30
    trial = replace(settings, n=steps * min(settings.batch_size, settings.n), early_stopping=False)
    trainer = Trainer(trial, noise_sample(trial), device, precision)
    times = []
    for _ in range(2):  # the first pass also loads and chooses kernels
        start = time.perf_counter()
        trainer.train_epoch().tolist()
        times.append(time.perf_counter() - start)
    return min(times) / steps


def _likely_epochs(s: Settings) -> float:
    if s.stop_at is None and not s.early_stopping:
        return s.epochs
    noise = s.corruption if s.variant == "true-labels" else 1.0
    epochs = 20 * (1 + 1.5 * noise)
    if s.augment or s.dropout or s.weight_decay:
        epochs *= 3 if s.augment else 1.5
    return min(epochs, s.epochs)
