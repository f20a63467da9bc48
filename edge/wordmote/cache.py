"""A bounded cache whose hits cost one dictionary lookup and no Python call."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")
LONGEST_KEY = 48


class Cache(dict[Key, Value]):
    """`cache[key]` is `compute(key)`. When full it starts afresh, which needs no lock."""

    def __init__(self, compute: Callable[[Key], Value], capacity: int) -> None:
        self._compute = compute
        self._capacity = capacity

    def __missing__(self, key: Key) -> Value:
        value = self._compute(key)
        if not isinstance(key, str) or len(key) <= LONGEST_KEY:
            if len(self) >= self._capacity:
                self.clear()
            self[key] = value
        return value
