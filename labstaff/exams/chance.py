"""Random choices that are the same on every platform and in every release of Python."""

import hashlib
import json
import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Unsuitable(Exception):
    """These parameters make a poor question, so others are drawn."""


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


class Chance:
    """A question's ``rng``. It rests on ``random()``, the one method whose stream is promised."""

    def __init__(self, *seed: object) -> None:
        self._random = random.Random(int(digest(*seed), 16)).random

    def integer(self, low: int, high: int) -> int:
        """Both ends are included."""
        if low > high:
            raise ValueError(f"there is no integer from {low} to {high}")
        return low + int(self._random() * (high - low + 1))

    def choice(self, items: Sequence[T]) -> T:
        return items[self.integer(0, len(items) - 1)]

    def sample(self, items: Sequence[T], k: int) -> list[T]:
        """``k`` of the items, without replacement and in random order."""
        if not 0 <= k <= len(items):
            raise ValueError(f"cannot take {k} of {len(items)} items")
        return [items[i] for i in sorted(range(len(items)), key=lambda _: self._random())[:k]]

    def require(self, condition: object) -> None:
        """Start the question again, with new parameters, unless this holds."""
        if not condition:
            raise Unsuitable
