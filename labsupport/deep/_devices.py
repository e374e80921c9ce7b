"""Choosing a device, and a precision that suits it."""

import platform
import re
import warnings
from functools import cache
from pathlib import Path
from typing import Any

import torch

PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def choose_device(device: str = "auto") -> torch.device:
    """The device asked for, or with ``"auto"`` the best one that this PyTorch can train on.

    Returns
    -------
    torch.device
        With ``"auto"``, a CUDA card, else Apple's MPS, else the CPU. A warning says why a card
        was passed over: its driver is too old, or PyTorch was built without it.

    Raises
    ------
    ValueError
        If the device asked for is absent or unusable.

    Examples
    --------
    >>> choose_device("cpu").type
    'cpu'
    """
    cards, complaint = _cuda()  # for the CPU too, or the first gradient sets off the complaint
    present = {"cuda": cards, "mps": torch.backends.mps.is_available(), "cpu": True}
    if device == "auto":
        for card in [None, *range(cards)] if cards else []:  # the current card first
            if not (complaint := _unsupported(card)):
                return torch.device("cuda" if card is None else f"cuda:{card}")
        if complaint:
            warnings.warn(f"the CUDA card is not used: {complaint}", stacklevel=2)
        return torch.device("mps" if present["mps"] else "cpu")
    kind, _, index = str(device).partition(":")
    if kind not in present or (index and not index.isdigit()):
        raise ValueError(f"unknown device {device!r}: choose from auto, cuda, cuda:N, mps, cpu")
    if not present[kind] or (kind == "cuda" and int(index or 0) >= cards):
        why = f": {complaint}" if kind == "cuda" and complaint else ""
        raise ValueError(
            f"device {device!r} is not available to PyTorch {torch.__version__} here{why}"
        )
    if kind == "cuda" and (complaint := _unsupported(int(index) if index else None)):
        raise ValueError(f"device {device!r} cannot be used: {complaint}")
    return torch.device(device)


@cache
def _cuda() -> tuple[int, str]:
    """The number of cards, and any complaint about the driver, which PyTorch makes only once."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        cards = torch.cuda.device_count() if torch.cuda.is_available() else 0
    return cards, " ".join(str(warning.message) for warning in caught)


def _unsupported(card: int | None) -> str:
    """Why this build of PyTorch has no code for a card, or nothing if it has.

    Machine code (``sm_75``) runs on later cards of the same generation, and portable code
    (``compute_75``) on all later cards. A build for AMD cards lists neither.
    """
    major, minor = torch.cuda.get_device_capability(card)
    built = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    if not built or any(
        (int(first), int(last)) <= (major, minor) and (kind == "compute" or int(first) == major)
        for kind, first, last in built
    ):
        return ""
    return (
        f"{torch.cuda.get_device_name(card)} has compute capability {major}.{minor}, and PyTorch "
        f"{torch.__version__} was built for {', '.join(torch.cuda.get_arch_list())}. "
        "Install a build that supports it"
    )


def choose_precision(device: torch.device, precision: str = "auto") -> str:
    """bf16 on cards that have it in hardware, fp16 on older ones such as the T4, else fp32."""
    if precision in PRECISIONS:
        return precision
    if precision != "auto":
        raise ValueError(f"unknown precision {precision!r}: choose from auto, fp32, bf16, fp16")
    if device.type != "cuda":
        return "fp32"
    major, _ = torch.cuda.get_device_capability(device)  # is_bf16_supported() counts emulation
    return "bf16" if major >= 8 else "fp16" if major == 7 else "fp32"


def describe_hardware(device: torch.device, precision: str) -> dict[str, Any]:
    """What a record says of the machine: no host name, user name or path."""
    name = platform.processor() or platform.machine()
    if device.type == "cuda":
        name = torch.cuda.get_device_name(device)
    elif device.type == "mps":
        name = "Apple GPU"
    elif (info := Path("/proc/cpuinfo")).exists():
        for line in info.read_text(encoding="utf-8").splitlines():
            if line.startswith("model name"):
                name = line.partition(":")[2].strip()
    threads = torch.get_num_threads()
    return {"device": device.type, "name": name, "threads": threads, "precision": precision}
