"""What every stage needs of numpy: types, caches, sums of rows, and the two activations."""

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
NUMBERS_AT_ONCE = 1 << 16  # so that working arrays stay in the processor's cache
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
    """A matrix of `count` rows, each worked out by `compute(numbers)` when it is first taken.

    Past `capacity` rows, it starts afresh with only those that are being asked for.
    """

    def __init__(
        self, compute: Callable[[Indices], NDArray[Any]], count: int, capacity: int = 0
    ) -> None:
        self._compute, self.count, self._capacity = compute, count, capacity or count
        # Each number's slot, or 0 for "not yet", and the slots' rows. They are replaced as one.
        self._kept: tuple[Indices, NDArray[Any]] = np.zeros(count, np.intp), np.empty((0, 0))
        self._used = 1
        self._lock = allocate_lock()

    def take(self, numbers: NDArray[Any], axis: Literal[0] = 0) -> NDArray[Any]:
        store, slots = self.find(numbers)
        return store.take(slots, axis)

    def find(self, numbers: NDArray[Any]) -> tuple[NDArray[Any], Indices]:
        """A matrix that has these numbers' rows, and their places in it."""
        table, store = self._kept
        slots = table.take(numbers)
        if np.count_nonzero(slots) == slots.size:
            return store, slots
        # Nobody waits for the lock, so a process that was forked while it was held goes on.
        if not self._lock.acquire(False):
            distinct, places = np.unique(numbers, return_inverse=True)
            return self._compute(distinct.astype(np.intp)), places.reshape(numbers.shape)
        try:
            if self._kept[0] is not table:
                slots = self._kept[0].take(numbers)
            self._fill(numbers, slots)
            return self._kept[1], self._kept[0].take(numbers)
        finally:
            self._lock.release()

    def _fill(self, numbers: NDArray[Any], slots: Indices) -> None:
        if not len(missing := self._distinct(numbers[slots == 0])):
            return
        rows, (table, store), start = self._compute(missing), self._kept, self._used
        if start + len(rows) > len(store):  # other threads may still be reading the old store
            is_full = start == 1 or start + len(rows) > self._capacity + 1
            kept = self._distinct(numbers[slots != 0]) if is_full else table.nonzero()[0]
            start, moved = 1 + len(kept), table.take(kept)
            size = max(start + len(rows), min(16 * (start + len(rows)), self._capacity + 1))
            old, store = store, np.empty((size, *rows.shape[1:]), rows.dtype)
            table = np.zeros(self.count, np.intp)
            if len(kept):
                old.take(moved, 0, store[1:start], "clip")
                table[kept] = np.arange(1, start, dtype=np.intp)
        store[start : start + len(rows)] = rows
        self._kept, self._used = (table, store), start + len(rows)
        table[missing] = np.arange(start, self._used, dtype=np.intp)

    def _distinct(self, numbers: NDArray[Any]) -> Indices:
        if len(numbers) < 64:
            return np.array([*{*numbers.tolist()}], np.intp)
        seen = np.zeros(self.count, np.bool_)
        seen[numbers] = True
        return seen.nonzero()[0]


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-logits.clip(-80, 80)))  # float32 overflows a little further out


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def sum_rows(table: NDArray[Any] | RowCache, numbers: NDArray[Any]) -> NDArray[Any]:
    """For each row of `numbers` [sums, addends], the sum of those rows of `table`."""
    picked = table.take(numbers.T, 0)
    return np.add.reduce(picked, 0, picked.dtype)


def runs(count: int, size: int) -> list[slice]:
    """Short runs of `count` items that each need `size` numbers of working memory."""
    step = max(NUMBERS_AT_ONCE // size, 16)
    return [slice(start, start + step) for start in range(0, count, step)]
