"""Caches whose hits cost no Python call: one by key, and one of rows by number."""

from __future__ import annotations

from _thread import allocate_lock
from collections.abc import Callable, Iterable
from itertools import compress, repeat
from operator import is_
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Floats = np.ndarray[Any, np.dtype[np.float32]]
Indices = np.ndarray[Any, np.dtype[np.intp]]
Key = TypeVar("Key")
Value = TypeVar("Value")
LONGEST_KEY = 48
_NEW = object()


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

    def many(
        self: Cache[str, Value], keys: list[str], compute: Callable[[list[str]], Iterable[Value]]
    ) -> list[Value]:
        """The keys' values. Those that are new come from one call of `compute`."""
        found: list[Any] = list(map(self.get, keys, repeat(_NEW)))
        if _NEW not in found:
            return found
        new = list(dict.fromkeys(compress(keys, map(is_, found, repeat(_NEW)))))
        made = dict(zip(new, compute(new), strict=True))
        if len(self) >= self._capacity:
            self.clear()
        self.update(compress(made.items(), map(LONGEST_KEY.__ge__, map(len, new))))
        return list(map(made.get, keys, found))


class RowCache:
    """A matrix of `count` rows, each worked out by `compute(numbers)` when it is first taken."""

    def __init__(self, compute: Callable[[NDArray[np.intp]], NDArray[Any]], count: int) -> None:
        self._compute = compute
        self._slots = np.zeros(count, np.intp)  # slot 0 stands for "not yet"
        self._store: NDArray[Any] = np.empty((0, 0), np.uint8)
        self._used = 1
        self._lock = allocate_lock()

    def take(self, numbers: NDArray[Any], axis: Literal[0] = 0) -> NDArray[Any]:
        slots = self._slots.take(numbers)
        if np.count_nonzero(slots) == slots.size:
            return self._store.take(slots, axis)
        # Nobody waits for the lock, so a process that was forked while it was held goes on.
        if not self._lock.acquire(False):
            return self._compute(numbers.astype(np.intp).ravel()).reshape(*numbers.shape, -1)
        try:
            self._fill(numbers[np.logical_not(slots)])
        finally:
            self._lock.release()
        return self._store.take(self._slots.take(numbers), axis)

    def _fill(self, missing: NDArray[Any]) -> None:
        if len(missing) > 64:
            is_missing = np.zeros(len(self._slots), np.bool_)
            is_missing[missing] = True
            missing = is_missing.nonzero()[0]
        rows = self._compute(missing.astype(np.intp))
        start, stop = self._used, self._used + len(rows)
        if stop > len(self._store):
            store = np.empty((2 * stop, rows.shape[1]), rows.dtype)
            store[:start] = self._store[:start] if start > 1 else 0
            self._store = store
        self._store[start:stop], self._used = rows, stop
        self._slots[missing] = np.arange(start, stop, dtype=np.intp)


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-logits.clip(-80, 80)))  # float32 overflows a little further out


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)
