"""Any two label values, to signs and back."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _checks


@dataclass(frozen=True)
class Labels:
    """``classes`` are the labels seen, sorted; ``pair`` is what −1 and +1 stand for."""

    classes: NDArray[Any]
    pair: NDArray[Any]


def encode(y: ArrayLike) -> tuple[Labels, NDArray[np.int8]]:
    """The labels, and one sign per row: +1 for the larger of two labels."""
    if y is None:
        raise ValueError("fitting requires y to be passed, but the target y is None")
    values = _checks.labels(y, "y")
    if values.dtype.kind in "fc":
        _checks.floats(values, "y")
    differs = values != values[0]
    other = int(differs.argmax())
    if (differs & (values != values[other])).any():
        found = list(dict.fromkeys(values.tolist()))
        shown = ", ".join(map(repr, found[:4])) + (", …" if len(found) > 4 else "")
        fractional = values.dtype.kind == "f" and (values % 1).any()
        raise ValueError(
            f"y has {len(found)} different labels ({shown}). Only binary classification is "
            f"supported.{' This target looks continuous.' if fractional else ''}"
        )
    if other == 0:
        labels = Labels(values[:1].copy(), _pair_around(values[:1]))
    else:
        try:
            classes = np.sort(values[[0, other]])
        except TypeError:
            raise TypeError(
                f"y mixes labels that cannot be ordered: {values[0]!r} and {values[other]!r}"
            ) from None
        labels = Labels(classes, classes)
    positive = ~differs if values[0] == labels.pair[1] else differs
    return labels, 2 * positive.view(np.int8) - 1


def _pair_around(only: NDArray[Any]) -> NDArray[Any]:
    """A sample with one label: −1, 0, 1, False and True keep their usual side."""
    if only.dtype.kind in "biuf" and only[0] in (-1, 0, 1):
        signed = only.dtype.kind in "if" and only[0] != 0
        return np.array([-1 if signed else 0, 1], dtype=only.dtype)
    return only.repeat(2)
