"""What the results share: they print as prose, and draw in the book's style."""

import math
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from labsupport import plots

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Finding(ABC):
    warnings: tuple[str, ...]

    @property
    @abstractmethod
    def sentence(self) -> str: ...

    def __repr__(self) -> str:
        return wrapped(self.sentence)


def wrapped(text: str, **options: Any) -> str:
    return textwrap.fill(text, 60, break_long_words=False, break_on_hyphens=False, **options)


def prose(finding: str, warnings: Iterable[str], *rest: str) -> str:
    """What was found, then the warnings, then whatever else there is to say."""
    warned = " Also, ".join(warnings)
    return " ".join(filter(None, [finding, warned and f"Warning: {warned}", *rest]))


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (int(count) != 1)}"


def classes_named(labels: list[Any]) -> str:
    more = f" and {len(labels) - 3} more" * (len(labels) > 3)
    return f"class{'es' * (len(labels) > 1)} {', '.join(map(repr, labels[:3]))}{more}"


def confidence(delta: float) -> str:
    if delta < 1e-9:
        return f"confidence 1 − {plots.typeset(delta)}"
    return f"{100 * (1 - delta):.12g}% confidence"


def rounded_up(value: float) -> float:
    """To three significant figures, so that a printed limit is never tighter than the true one."""
    if value == 0:
        return 0.0
    step = 10.0 ** (math.floor(math.log10(abs(value))) - 2)
    return math.ceil(value / step) * step


def labelled(ax: "Axes | None", xlabel: str, ylabel: str) -> "Axes":
    """The caller's axes, or those of a new figure. A dollar sign in a label is no formula."""
    ax = plots.axes("", "") if ax is None else ax
    ax.set_xlabel(xlabel, parse_math=False)
    ax.set_ylabel(ylabel, parse_math=False)
    return ax


def legend_above(ax: "Axes") -> None:
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, columnspacing=1)


def bars(ax: "Axes | None", loss_name: str, rows: list[tuple[str, float, str]]) -> "Axes":
    """One horizontal bar for each (name, length, role)."""
    names, lengths, roles = zip(*rows, strict=True)
    own, ax = ax is None, labelled(ax, loss_name, "")
    drawn = ax.barh(names, lengths, height=0.6, color=[plots.colour(role) for role in roles])
    ax.bar_label(drawn, [plots.typeset(length) for length in lengths], padding=4)
    ax.yaxis.set_inverted(True)
    ax.margins(x=0.18)
    ax.locator_params(axis="x", nbins=5)
    if own:
        ax.set_box_aspect(0.45)
    return ax


def error_curves(ax: "Axes", x: Any, train_error: Any, validation_error: Any) -> None:
    for error, role, name in [
        (train_error, "train", "training"),
        (validation_error, "validation", "cross-validation"),
    ]:
        ax.plot(x, error, **(plots.dots(role) | plots.line(role)), label=name)
