"""What an explorer draws: panels with axes, and the marks on them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from labsupport import _checks, _edges
from labsupport._checks import Floats
from labsupport.plots import STYLES, typeset


@dataclass(frozen=True)
class Axis:
    """A labelled axis from ``low`` to ``high``.

    ``ticks`` is a list of positions, or a mapping from position to text. Without it, round
    numbers are chosen.
    """

    label: str
    low: float
    high: float
    log: bool = False
    ticks: Sequence[float] | Mapping[float, str] | None = None

    def __post_init__(self) -> None:
        floor = 0 if self.log else -math.inf
        _checks.number(self.low, f"the low end of axis {self.label!r}", floor, strict=True)
        _checks.number(self.high, f"the high end of axis {self.label!r}", self.low, strict=True)
        if self.ticks is not None and not isinstance(self.ticks, Mapping):
            object.__setattr__(self, "ticks", tuple(self.ticks))

    def __hash__(self) -> int:
        return hash((self.label, self.low, self.high))

    def _fraction(self, values: ArrayLike) -> Floats:
        """How far along the axis each value lies. Values far outside are pulled in."""
        at, low, high = np.asarray(values, dtype=float), self.low, self.high
        if self.log:
            at, low, high = np.log(np.maximum(at, 1e-300)), math.log(low), math.log(high)
        return np.clip((at - low) / (high - low), -10, 11)

    def _labelled_ticks(self) -> list[tuple[float, str]]:
        """The ticks that fall on the axis, as (fraction, text)."""
        ticks = self._round_ticks() if self.ticks is None else self.ticks
        texts = ticks if isinstance(ticks, Mapping) else {at: typeset(at, 6) for at in ticks}
        placed = [(float(self._fraction(at)), text) for at, text in texts.items()]
        return [(at, text) for at, text in placed if -1e-9 <= at <= 1 + 1e-9]

    def _round_ticks(self) -> list[float]:
        if not self.log:
            ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(self.low, self.high)
            return [0.0 if abs(at) < 1e-9 * (self.high - self.low) else at for at in ticks]
        first, last = math.ceil(math.log10(self.low)), math.floor(math.log10(self.high))
        if last - first < 2:
            return [step * 10.0**power for power in range(first - 1, last + 1) for step in (1, 3)]
        stride = math.ceil((last - first + 1) / 6)
        return [10.0**power for power in range(first, last + 1) if power % stride == 0]


@dataclass(frozen=True, eq=False)
class Mark:
    """Lines, points or filled polygons. NaN separates one line or polygon from the next.

    Make one with :func:`line`, :func:`points`, :func:`area` or their like.
    """

    kind: Literal["line", "points", "area"]
    x: Floats
    y: Floats
    role: str
    label: str
    faint: bool

    def __post_init__(self) -> None:
        _checks.choice(self.role, "role", STYLES)

    def _departures(self, panel: "Panel") -> list[tuple[str, Floats, Floats]]:
        """Where it leaves the panel. In a picture of the plane, only points count as leaving."""
        if self.kind != "points" and (panel.square or (self.kind == "area" and self.faint)):
            return []
        x, y = panel.x._fraction(self.x), panel.y._fraction(self.y)
        return _edges.departures(x, y, joined=self.kind != "points")


def _rows(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Flatten x and y, with a NaN after each row if there are several."""
    xs, ys = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    xs, ys = (a[:, 0] if a.ndim == 2 and a.shape[1] == 1 else a for a in (xs, ys))
    try:
        xs, ys = np.broadcast_arrays(xs, ys)
    except ValueError:
        raise ValueError(f"x has shape {xs.shape} but y has shape {ys.shape}") from None
    if xs.ndim == 2:
        gap = np.full((len(xs), 1), np.nan)
        xs, ys = np.hstack([xs, gap]), np.hstack([ys, gap])
    return xs.ravel(), ys.ravel()


def line(x: ArrayLike, y: ArrayLike, role: str, label: str = "", *, faint: bool = False) -> Mark:
    """A curve, or one curve per row if ``y`` has several. A label puts it in the legend."""
    return Mark("line", *_rows(x, y), role, label, faint)


def points(x: ArrayLike, y: ArrayLike, role: str, label: str = "", *, faint: bool = False) -> Mark:
    """Points, with the role's marker. Faint points are also smaller."""
    return Mark("points", *_rows(x, y), role, label, faint)


def area(x: ArrayLike, y: ArrayLike, role: str, label: str = "", *, faint: bool = True) -> Mark:
    """A filled polygon with these corners, or one polygon per row."""
    return Mark("area", *_rows(x, y), role, label, faint)


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, role: str, label: str = "") -> Mark:
    """The region between two curves."""
    xs, lows, highs = np.broadcast_arrays(np.ravel(x), np.ravel(low), np.ravel(high))
    return area(np.r_[xs, xs[::-1]], np.r_[lows, highs[::-1]], role, label)


def bars(
    x: ArrayLike,
    height: ArrayLike,
    role: str,
    label: str = "",
    *,
    width: ArrayLike = 0.8,
    bottom: ArrayLike = 0.0,
    faint: bool = False,
) -> Mark:
    """Rectangles centred on ``x`` that rise by ``height`` from ``bottom``."""
    mid, rise, span, base = np.broadcast_arrays(*(np.ravel(a) for a in (x, height, width, bottom)))
    left, right, top = mid - span / 2, mid + span / 2, base + rise
    xs, ys = np.c_[left, right, right, left], np.c_[base, base, top, top]
    return area(xs, ys, role, label, faint=faint)


def hline(y: float, role: str, label: str = "") -> Mark:
    """A horizontal line across the panel."""
    return line([-np.inf, np.inf], y, role, label)


def vline(x: float, role: str, label: str = "") -> Mark:
    """A vertical line across the panel."""
    return line(x, [-np.inf, np.inf], role, label)


@dataclass(frozen=True)
class Panel:
    """One plot. Marks are drawn in order; ``square`` gives both axes the same length."""

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    square: bool = False


@dataclass(frozen=True)
class View:
    """One state of an explorer: its panels, and a sentence that reads them."""

    panels: Sequence[Panel]
    sentence: str
