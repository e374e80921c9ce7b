"""One experiment, from settings to record, with checkpoints on the way."""

import platform
import time
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm.auto import tqdm

from labsupport import __version__
from labsupport._files import remove_drafts
from labsupport.deep._checkpoints import Checkpoint, load_checkpoint
from labsupport.deep._devices import choose_device, choose_precision, describe_hardware
from labsupport.deep._folder import run_name
from labsupport.deep._records import Record, load_record
from labsupport.deep._samples import Sample, load_sample
from labsupport.deep._settings import Settings, make_settings
from labsupport.deep._training import Trainer

CHECKPOINT_SECONDS = 120.0  # a synchronized folder, such as Google Drive, uploads each one


@dataclass(frozen=True, repr=False)
class Run(Record):
    """A `Record`, with the trained ``network`` (on the CPU, in evaluation mode) and ``sample``."""

    network: torch.nn.Sequential = field(compare=False)
    sample: Sample = field(compare=False)


def run(
    *,
    model: str,
    data: str,
    variant: str,
    n: int | None = None,
    seed: int = 0,
    data_dir: str | PathLike[str] | None = None,
    out: str | PathLike[str] | None = None,
    name: str | None = None,
    device: str = "auto",
    precision: str = "auto",
    progress: bool | None = None,
    **options: Any,
) -> Run:
    """Train one network by SGD with momentum until it fits its sample, and test it.

    Parameters
    ----------
    model
        A name that `build_model` knows, such as ``"mlp-1x512"`` or ``"alexnet"``.
    data
        ``"digits"`` (no download), ``"fashion-mnist"`` or ``"cifar10"``.
    variant
        ``"true-labels"``; ``"random-labels"``, drawn once; ``"shuffled-pixels"``, one
        permutation for all images; ``"random-pixels"``, a new one for each; or ``"gaussian"``,
        noise in place of each image. Changes of pixels apply to the test images too.
    n
        Training images. By default all of them, or 1,000 of the digits.
    seed
        Fixes the sample, its corruption, the initial weights and the batches.
    data_dir
        Holds the data, or receives the download. By default the user's cache folder.
    out, name
        A folder for ``name.json`` (the record) and ``name.pt`` (the checkpoint). Calling again
        resumes, also with a higher ``epochs``. With no ``name``, earlier work is found by its
        stored settings, and a new run is named after its own.
    device, precision
        ``"cuda"``, ``"mps"`` or ``"cpu"``; ``"fp32"``, ``"bf16"`` or ``"fp16"``.
    progress
        Whether to show progress bars. By default, for all data but the digits.

    Returns
    -------
    Run
        Accuracies and curves, with the trained network and its sample.

    Other Parameters
    ----------------
    corruption : float
        Probability that a training label is redrawn from all the classes, its own included.
    binary : bool
        Labels −1 (classes 0 to 4) and +1 (5 to 9), one score, and the logistic loss.
    high_pass : bool
        Subtract from each pixel the mean of its four neighbours, before whitening. On by default
        for Fashion-MNIST alone, whose images are otherwise too alike to fit random labels.
    weight_decay : float
        The objective is mean loss + (``weight_decay`` / 2)·‖w‖², biases unpenalized.
    dropout : float
        Rate of dropout after each hidden dense layer.
    augment : bool
        Train on random crops, shifted by up to two pixels (digits: one).
    early_stopping : bool
        Hold out the last fifth of the sample, stop when its accuracy has not risen for
        ``patience`` (10) epochs, and keep the best weights.
    track : bool
        Also measure loss and accuracy on the training and test sets after every epoch.
    learning_rate, rate_decay, momentum, batch_size
        The rate in epoch t = 0, 1, … is ``learning_rate * rate_decay**t``.
    epochs, stop_at
        Stop after this many epochs, or at this training accuracy (None: never).

    Raises
    ------
    FloatingPointError
        If the loss diverges. The last checkpoint is kept.

    See Also
    --------
    sweep : Many runs at once.
    load_sample : The data alone.

    Examples
    --------
    >>> result = run(model="mlp-1x256", data="digits", variant="random-labels", n=200, device="cpu")
    >>> result.train_accuracy, result.test_accuracy < 0.2
    (1.0, True)
    """
    settings = make_settings(model=model, data=data, variant=variant, n=n, seed=seed, **options)
    where = choose_device(device)
    precision = choose_precision(where, precision)
    progress = data != "digits" if progress is None else progress
    checkpoint = record = saved = None
    if out is not None:
        out = Path(out).expanduser()
        name = name or run_name(out, settings)
        checkpoint, record = out / f"{name}.pt", out / f"{name}.json"
        saved = _earlier_work(checkpoint, record, settings)
        out.mkdir(parents=True, exist_ok=True)
        remove_drafts(checkpoint)
        remove_drafts(record)

    sample = _sample_for(settings, data_dir, progress)
    trainer = Trainer(settings, sample, where, precision)
    log: dict[str, Any] = {"wall_seconds": 0.0, "cpu_seconds": 0.0, "hardware": []}
    if saved:
        trainer.restore(saved.trainer)
        log = saved.log
    if not trainer.stopped and trainer.epochs < settings.epochs:
        if (hardware := describe_hardware(where, precision)) not in log["hardware"]:
            log["hardware"].append(hardware)
        _train(trainer, log, checkpoint, progress)

    if trainer.best is not None:
        trainer.network.load_state_dict(trainer.best)
    result = Run(
        settings=settings,
        train_accuracy=trainer.accuracy("train"),
        test_accuracy=trainer.accuracy("test"),
        parameters=sum(p.numel() for p in trainer.network.parameters()),
        stopped=trainer.stopped or "epochs",
        curves={k: [float(f"{v:.6g}") for v in values] for k, values in trainer.curves.items()},
        wall_seconds=round(log["wall_seconds"], 2),
        cpu_seconds=round(log["cpu_seconds"], 2),
        hardware=log["hardware"],
        versions={
            "python": platform.python_version(),
            "labsupport": __version__,
            "torch": str(torch.__version__),
            "numpy": np.__version__,
        },
        network=trainer.network.cpu(),
        sample=sample,
    )
    result.network.zero_grad()
    if record is not None:
        result.save(record)
    return result


def _sample_for(s: Settings, data_dir: str | PathLike[str] | None, progress: bool) -> Sample:
    return load_sample(
        s.data,
        s.variant,
        n=s.n,
        seed=s.seed,
        corruption=s.corruption,
        binary=s.binary,
        augment=s.augment,
        high_pass=s.high_pass,
        data_dir=data_dir,
        progress=progress,
    )


def _train(trainer: Trainer, log: dict[str, Any], checkpoint: Path | None, progress: bool) -> None:
    settings, last_saved = trainer.settings, time.perf_counter()
    with tqdm(
        desc=f"{settings.model}, {settings.variant}",
        initial=trainer.epochs,
        total=settings.epochs,
        unit="epoch",
        leave=False,
        disable=not progress,
    ) as bar:
        finished = False
        while not finished:
            wall, cpu = time.perf_counter(), time.process_time()
            trainer.advance()
            log["wall_seconds"] += time.perf_counter() - wall
            log["cpu_seconds"] += time.process_time() - cpu
            finished = bool(trainer.stopped) or trainer.epochs >= settings.epochs
            if checkpoint and (finished or time.perf_counter() - last_saved >= CHECKPOINT_SECONDS):
                Checkpoint(settings, log, trainer.state()).save(checkpoint)
                last_saved = time.perf_counter()
            loss, accuracy = trainer.curves["loss"][-1], trainer.curves["running_accuracy"][-1]
            bar.set_postfix_str(f"loss {loss:.4f}, accuracy {accuracy:.2%}", refresh=False)
            bar.update()


def _earlier_work(checkpoint: Path, record: Path, settings: Settings) -> Checkpoint | None:
    """The checkpoint to resume from, if any. Work done under other settings is refused."""
    if record.exists():
        finished = load_record(record)
        _check_same(record, finished.settings, finished.epochs, settings)
    if not checkpoint.exists():
        return None
    saved = load_checkpoint(checkpoint)
    _check_same(checkpoint, saved.settings, saved.epochs, settings)
    return saved


def _check_same(path: Path, theirs: Settings, epochs: int, settings: Settings) -> None:
    differences = [
        f"{key} is {getattr(theirs, key)} there and {value} here"
        for key, value in asdict(settings).items()
        if key != "epochs" and getattr(theirs, key) != value
    ]
    if epochs > settings.epochs:
        differences.append(f"it has had {epochs} epochs, and the limit here is {settings.epochs}")
    if differences:
        raise ValueError(
            f"{path} comes from other settings ({'; '.join(differences)}). It was left as it is: "
            "use those settings, or another folder or name"
        )
