"""``labsupport random-labels``. PyTorch is imported only once there is something to train."""

import argparse
import itertools
import sys
from dataclasses import asdict
from typing import Any

from labsupport import deep
from labsupport.deep._presets import PRESETS
from labsupport.deep._settings import MODELS, SIZES, VARIANTS, Settings, make_settings

__all__ = ["add_arguments", "main"]

_VALUES: dict[str, tuple[type, str]] = {
    "model": (str, f"{', '.join(MODELS)} or mlp-<layers>x<width> (default: mlp-1x512)"),
    "data": (str, f"{', '.join(SIZES)} (default: digits)"),
    "variant": (str, f"{', '.join(VARIANTS)} (default: the first two)"),
    "n": (int, "training images (default: all, or 1000 of the digits)"),
    "seed": (int, "fixes the sample, the labels, the weights and the batches (default: 0)"),
    "corruption": (float, "probability that a label is redrawn at random (default: 0)"),
    "weight_decay": (float, "adds this times half the squared weights to the loss (default: 0)"),
    "dropout": (float, "rate of dropout (default: 0)"),
    "learning_rate": (float, "of the first epoch (default: 0.003 to 0.1, by model and data)"),
    "rate_decay": (float, "factor on the rate each epoch (default: 0.98 per 50,000 images)"),
    "momentum": (float, "of SGD (default: 0.9)"),
    "batch_size": (int, "images in a step (default: 32 to 128, by model and data)"),
    "epochs": (int, "the most to train for; raise it later to carry on"),
    "stop_at": (float, "training accuracy at which to stop (default: 0.999, or 1 on digits)"),
    "patience": (int, "epochs that early stopping waits for an improvement (default: 10)"),
}
_SWITCHES = {
    "binary": "labels -1 (classes 0 to 4) and +1 (classes 5 to 9)",
    "augment": "train on random crops",
    "early_stopping": "hold out a fifth of the sample and keep the epoch that does best on it",
    "track": "measure training and test accuracy after every epoch",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.epilog = (
        "Example: labsupport random-labels --model small-cnn --corruption 0 0.5 1. "
        "Repeat a command to resume it."
    )
    what = parser.add_argument_group("settings (several values make a sweep of all combinations)")
    what.add_argument("--preset", help=f"{', '.join(PRESETS)}; other settings override its own")
    for name, (kind, text) in _VALUES.items():
        what.add_argument(_flag(name), type=kind, nargs="+", metavar="X", help=text)
    for name, text in _SWITCHES.items():
        what.add_argument(_flag(name), action="store_const", const=[True], help=text)
    what.add_argument(
        "--high-pass",
        action=argparse.BooleanOptionalAction,
        help="subtract from each pixel the mean of its neighbours (default: on fashion-mnist only)",
    )
    how = parser.add_argument_group("where and how")
    how.add_argument("--out", default="runs", help="for records and checkpoints (default: runs)")
    how.add_argument("--data-dir", help="holds or receives the data (default: your cache folder)")
    how.add_argument("--device", default="auto", help="cuda, cuda:N, mps or cpu (default: auto)")
    how.add_argument("--precision", default="auto", help="fp32, bf16 or fp16 (default: auto)")
    how.add_argument("--jobs", type=int, help="runs at a time in a sweep; -1 uses every core")
    how.add_argument("--quiet", action="store_true", help="no progress bars or time estimate")
    how.add_argument("--dry-run", action="store_true", help="list the runs and estimate the time")
    how.add_argument("--check-device", action="store_true", help="test this machine's GPU")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _experiments(args: argparse.Namespace) -> list[Settings]:
    given = {name: values for name in [*_VALUES, *_SWITCHES] if (values := getattr(args, name))}
    if args.high_pass is not None:
        given["high_pass"] = [args.high_pass]
    if args.preset:
        bases = deep.preset(args.preset)
    else:
        variants = VARIANTS[:1] if "corruption" in given else VARIANTS[:2]
        bases = [{"model": "mlp-1x512", "data": "digits", "variant": v} for v in variants]
    changes = [dict(zip(given, row, strict=True)) for row in itertools.product(*given.values())]
    return list(dict.fromkeys(make_settings(**b | c) for b in bases for c in changes))


def main(args: argparse.Namespace) -> int:
    """Train, print a line for each run, and return the exit status."""
    wanted = _experiments(args)
    deep._require_torch()
    from labsupport.deep._device_check import check_device
    from labsupport.deep._folder import finished_record

    if args.check_device:
        return 0 if check_device(args.device, args.precision) else 1

    experiments = [asdict(settings) for settings in wanted]
    where: dict[str, Any] = {"out": args.out, "device": args.device, "precision": args.precision}
    if args.dry_run:
        print(*(settings.name for settings in wanted), sep="\n")
    if args.dry_run or (len(wanted) > 1 and not args.quiet):
        seconds = deep.estimate_seconds(experiments, **where)
        time = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
        print(f"Runs: {len(wanted)}. Training left, one at a time: roughly {time}.", flush=True)
    if args.dry_run:
        return 0

    where |= {"data_dir": args.data_dir, "progress": not args.quiet}
    failure = None
    if len(wanted) == 1:  # with all the threads that PyTorch has
        records = [finished_record(args.out, wanted[0]) or deep.run(**experiments[0], **where)]
    else:
        try:
            records = deep.sweep(experiments, n_jobs=args.jobs, **where)
        except deep.SweepError as error:
            records, failure = error.records, error
    for record in records:
        print(record)
    if any((r.settings.data, r.settings.n) == ("cifar10", 50_000) for r in records):
        table = deep.compare_with_paper(records)
        if table.rows:
            print(f"\n{table}".replace("−", "-"))  # a Windows pipe may not have the minus sign
    print(f"Records and checkpoints are in {args.out}")
    if failure:
        print(f"labsupport random-labels: {failure}", file=sys.stderr)
    return 2 if failure else 0
