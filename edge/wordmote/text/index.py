"""Finds the plain words of a large batch with no Python work for each: a hash table in numpy.

A plain word is ASCII letters that the vocabulary has, bare or before one stop. Its key is its first
16 bytes in lower case, read as two integers. Every other chunk goes to the tokeniser's rules.
"""

import numpy as np
from numpy.typing import NDArray

from . import rules
from .tokens import KNOWN, RECORD, ROW, Tokeniser

Indices = NDArray[np.intp]
Keys = NDArray[np.uint64]  # [words, 2]

KEY = 16
PADDING = " " * KEY
# Spaces become 0. A listed word with anything but a-z in it gets a byte that no text has.
_FOLD_TEXT = bytes(0 if c < 128 and chr(c).isspace() else c or 254 for c in range(255)).lower()
_FOLD_TEXT += b"\xfe"
_FOLD_WORDS = bytes(c if 97 <= c <= 122 else 0 if c == 10 else 255 for c in range(256))
_MASKS = (np.tri(KEY + 1, KEY, -1, np.uint8) * np.uint8(255)).view(np.uint64)
_MIXERS = [np.uint64(pow(0x9E3779B97F4A7C15, i + 1, 2**64)) for i in range(16)]
_WHOLE = np.dtype((np.void, RECORD.itemsize))  # numpy moves these faster than rows of a matrix
_STOPS = ",.!?"
_COMMON = [*_STOPS, "'s", "n't", "-", "--", "...", ":", '"', "``", "''"]  # one token in any case


class Index:
    def __init__(self, tokeniser: Tokeniser) -> None:
        self._many, self._nothing = tokeniser.many, np.frombuffer(tokeniser.nothing, _WHOLE)
        count = len(tokeniser.vocabulary)
        # An entry is a listed word, then a common mark, and last "not found".
        listed = tokeniser.vocabulary.lines().translate(_FOLD_WORDS)
        data = listed + "\0".join([*_COMMON, "\xff", ""]).encode("latin-1") + bytes(KEY)
        ends = np.flatnonzero(np.frombuffer(data, np.uint8)[:-KEY] == 0)
        starts = np.append(np.intp(0), ends[:-1] + 1)
        self._keys = _keys(data, starts, ends - starts)
        self._missing = len(ends) - 1
        self._records = np.zeros(len(ends), RECORD)
        self._records[:, ROW], self._records[:, KNOWN] = np.arange(len(ends), dtype=np.int32), 1
        self._records[count:-1] = np.frombuffer(
            b"".join(map(tokeniser.chunks.__getitem__, _COMMON)), RECORD
        )
        self._stops = np.zeros(256, np.intp)
        self._stops[list(_STOPS.encode())] = range(count, count + len(_STOPS))
        usable = (ends > starts) & (ends - starts < KEY)
        apart = map(tokeniser.vocabulary.row, rules.RUN_TOGETHER)
        usable[[self._missing, *(row for row in apart if row is not None)]] = False
        # Entries that lose their slot, one in ten, go on to a further table.
        waiting, self._tables = np.flatnonzero(usable), list[NDArray[np.int32]]()
        while len(waiting) and (level := len(self._tables)) + 1 < len(_MIXERS):
            table = np.full(4 << len(waiting).bit_length(), self._missing, np.int32)
            self._tables.append(table)
            slots = self._slots(self._keys.take(waiting, 0), level)
            table[slots] = waiting
            waiting = waiting[table.take(slots) != waiting]

    def rows(self, words: list[str]) -> list[int | None]:
        """Of plain words in lower case, each shorter than a key."""
        keys = np.array(words, f"S{KEY}").view(np.uint64).reshape(-1, 2)
        entries = self._find(keys)
        return np.where(entries == self._missing, np.array(None), entries).tolist()

    def records(self, texts: list[str]) -> tuple[NDArray[np.int32], Indices]:
        """Every token's record, and where each text's tokens start and the last one's end."""
        joined = " ".join(["", *texts, PADDING])
        data = _one_byte_each(joined).translate(_FOLD_TEXT)
        letters = np.frombuffer(data, np.uint8)
        inside = letters != 0
        edges = np.flatnonzero(inside[1:] != inside[:-1])
        starts, lasts = edges[::2] + 1, edges[1::2].copy()
        stops = self._stops.take(letters.take(lasts))
        stopped = (stops != 0) & (letters.take(lasts - 1) >= ord("a"))
        entries = self._find(_keys(data, starts, lasts - starts + ~stopped))
        others = np.flatnonzero(entries == self._missing)
        spans = map(slice, starts.take(others).tolist(), (lasts.take(others) + 1).tolist())
        parts = self._many(list(map(joined.__getitem__, spans)))
        sizes = stopped + np.ones(1, np.intp)
        sizes[others] = np.fromiter(map(len, parts), np.intp, len(parts)) // RECORD.itemsize
        places = np.zeros(len(sizes) + 1, np.intp)
        sizes.cumsum(out=places[1:])
        stopped[others] = False
        at = np.flatnonzero(stopped)
        entries = entries.repeat(sizes)
        entries[places.take(at) + 1] = stops.take(at)
        records = self._records.take(entries, 0).view(_WHOLE)[:, 0]
        records[entries == self._missing] = np.frombuffer(b"".join(parts), _WHOLE)
        offsets = np.zeros(len(texts) + 1, np.intp)
        (np.fromiter(map(len, texts), np.intp, len(texts)) + 1).cumsum(out=offsets[1:])
        bounds = places.take(starts.searchsorted(offsets))
        if (empty := bounds[1:] == bounds[:-1]).any():
            records = np.insert(records, bounds[1:][empty], self._nothing)
            bounds[1:] += empty.cumsum(dtype=np.intp)
        return records.view(np.int32).reshape(-1, *RECORD.shape), bounds

    def _find(self, keys: Keys, level: int = 0) -> NDArray[np.int32]:
        entries = self._tables[level].take(self._slots(keys, level))
        same = (self._keys.take(entries, 0) == keys).view(np.uint16)[:, 0]
        if len(taken := np.flatnonzero((same != 0x101) & (entries != self._missing))):
            goes_on = level + 1 < len(self._tables)
            entries[taken] = (
                self._find(keys.take(taken, 0), level + 1) if goes_on else self._missing
            )
        return entries

    def _slots(self, keys: Keys, level: int) -> Indices:
        mixed = keys[:, 1] * _MIXERS[level]
        mixed += keys[:, 0]
        mixed *= _MIXERS[level + 1]
        mixed >>= np.uint64(65 - len(self._tables[level]).bit_length())
        return mixed.view(np.int64).astype(np.intp, copy=False)


def _one_byte_each(text: str) -> bytes:
    """So that a byte's place is its character's."""
    if text.isascii():
        return text.encode()
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    return points.clip(np.uint32(0), np.uint32(255)).astype(np.uint8).tobytes()


def _keys(data: bytes, starts: Indices, lengths: Indices) -> Keys:
    windows = np.ndarray(len(data) - KEY + 1, (np.void, KEY), data, 0, (1,))
    keys = windows[starts].view(np.uint64).reshape(-1, 2)
    keys &= _MASKS.take(lengths, 0, mode="clip")
    return keys
