"""How a comparison is timed and reported."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Comparison:
    """One piece of work done twice. ``target`` is the least acceptable peer / ours."""

    work: str
    peer: str
    ours_seconds: float
    peer_seconds: float
    target: float | None = None
    note: str = ""
    over_limit: bool = False  # a limit that the note states, such as one on memory, was passed

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.ours_seconds

    @property
    def missed(self) -> bool:
        return self.over_limit or self.ratio < (self.target or 0)

    def row(self) -> str:
        """One row of the Markdown table."""
        target = "none" if self.target is None else f"{self.target:g}×"
        target += ", **missed**" if self.missed else ""
        ratio = f"{self.ratio:,.0f}" if self.ratio >= 20 else f"{self.ratio:.2f}"
        times = [_duration(self.ours_seconds), _duration(self.peer_seconds)]
        return f"| {' | '.join([self.work, self.peer, *times, ratio + '×', target, self.note])} |"


def _duration(seconds: float) -> str:
    if seconds >= 100:
        return f"{seconds:,.0f} s"
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def cpu_seconds(work: Callable[[], Any], repeats: int = 5) -> tuple[float, Any]:
    """The least CPU time of ``repeats`` calls, and the answer, for checking against the peer's."""
    best, answer = float("inf"), None
    for _ in range(repeats):
        start = time.process_time()
        answer = work()
        best = min(best, time.process_time() - start)
    return best, answer
