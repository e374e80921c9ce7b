"""The random-label experiment of Zhang et al. (2017), on a CPU or a GPU.

`run` trains one network and `sweep` many. Training needs PyTorch (the extra ``deep``), which is
imported on first use; reading records and the paper's table does not.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from labsupport.deep._paper import PaperRow, Table, compare_with_paper, paper_table
from labsupport.deep._presets import preset
from labsupport.deep._records import Record, load_record, recorded_runs
from labsupport.deep._settings import Settings
from labsupport.networks import digits

if TYPE_CHECKING:
    from labsupport.deep._devices import choose_device
    from labsupport.deep._models import build_model
    from labsupport.deep._run import Run, run
    from labsupport.deep._samples import Sample, load_sample
    from labsupport.deep._sweep import SweepError, estimate_seconds, sweep

__all__ = [
    "PaperRow",
    "Record",
    "Run",
    "Sample",
    "Settings",
    "SweepError",
    "Table",
    "build_model",
    "choose_device",
    "compare_with_paper",
    "digits",
    "estimate_seconds",
    "load_record",
    "load_sample",
    "paper_table",
    "preset",
    "recorded_runs",
    "run",
    "sweep",
]

_NEED_TORCH = {
    "build_model": "_models",
    "choose_device": "_devices",
    "Run": "_run",
    "run": "_run",
    "Sample": "_samples",
    "load_sample": "_samples",
    "SweepError": "_sweep",
    "estimate_seconds": "_sweep",
    "sweep": "_sweep",
}


def _require_torch() -> None:
    if find_spec("torch") is None:
        raise ModuleNotFoundError(
            "training networks needs PyTorch, which is not installed: run `pip install torch`, "
            'or `pip install ".[deep]"` in a copy of the course',
            name="torch",
        )


def __getattr__(name: str) -> Any:
    if name not in _NEED_TORCH:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    _require_torch()
    return getattr(import_module(f"{__name__}.{_NEED_TORCH[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
