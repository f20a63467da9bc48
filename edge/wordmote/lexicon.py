"""What wordmote knows of English whatever the bundle: how common a word is, and how foreign.

Both come from `lexicon.bin`, which holds hashes and no words, and is used as it lies on disk.
"""

from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from .bundle import shipped

BUCKETS, SLOTS = 2**14, 4  # a slot has 12 bits of a word's hash, and then its level in 4 bits
LEVELS = 16
FOREIGN = LEVELS - 1  # in place of a level: common on the web, but only in other languages
WEIGHTS = 2**15
UNIT = 1 / 16  # of a weight, in nats


def level(word: bytes) -> int:
    """0 unless the word is listed as English, and one more each time that it is twice as common."""
    return entry(word) % FOREIGN


def entry(word: bytes) -> int:
    """A listed word's level or FOREIGN, and 0 for any other."""
    code = crc32(word)
    start, mark = code % BUCKETS * SLOTS, code >> 20
    for slot in _tables()[1][start : start + SLOTS]:
        if slot >> 4 == mark:
            return slot & 15
    return 0


def listed(codes: NDArray[np.uint32]) -> list[int]:
    """The places of those CRC-32s that seem to be a listed word's. One in 1,500 is so by chance."""
    slots = _tables()[0].take((codes & np.uint32(BUCKETS - 1)).astype(np.intp), axis=0)
    marks = (codes >> np.uint32(20)).astype(np.uint16).repeat(SLOTS)
    found = (slots.ravel() >> np.uint16(4) == marks).nonzero()[0]
    return [place // SLOTS for place in found.tolist()]


def foreignness(word: str) -> float:
    """The log-odds that a lower-case word is from a text in another language than English."""
    typed = word.encode("utf-8", "replace")
    return UNIT * sum(map(_tables()[2].__getitem__, features(typed, entry(typed))))


def features(word: bytes, entry: int) -> list[int]:
    """The weights that a word adds up: for its entry, itself and its runs of three and four."""
    padded = b" %b " % word
    runs = [padded[i : i + n] for n in (3, 4) for i in range(len(padded) - n + 1)]
    return [entry, *(LEVELS + crc32(run) % (WEIGHTS - LEVELS) for run in (*runs, b"=" + word))]


@cache
def _tables() -> tuple[NDArray[np.uint16], memoryview, memoryview]:
    with open(shipped("lexicon.bin"), "rb") as file:
        data = file.read()
    slots = np.frombuffer(data, "<u2", BUCKETS * SLOTS).astype(np.uint16, copy=False)
    return slots.reshape(BUCKETS, SLOTS), slots.data, memoryview(data)[slots.nbytes :].cast("b")
