"""What wordmote knows of English whatever the bundle: how common a word is, and how foreign.

Both come from `lexicon.bin`, which holds hashes and no words, and is used as it lies on disk.
"""

from functools import cache, lru_cache
from operator import mul
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ..bundle.reader import shipped

BUCKETS, SLOTS = 2**14, 4  # a slot has 12 bits of a word's hash, and then its level in 4 bits
LEVELS = 16
FOREIGN = LEVELS - 1  # in place of a level: common on the web, but only in other languages
LONGEST = 25  # bytes of a word that count
# A word's hash is the sum of its bytes times these, so the hashes of its edits are quick to find.
FACTORS = [pow(0x9E3779B97F4A7C15, i + 1, 2**64) for i in range(LONGEST)]
_MARK = 0xFFF0
WEIGHTS = 2**15
UNIT = 1 / 16  # of a weight, in nats


def level(entry: int) -> int:
    """0 unless its word is listed as English, and one more each time that it is twice as common."""
    return entry % FOREIGN


def entry(word: bytes) -> int:
    """A listed word's level or FOREIGN, and 0 for any other."""
    bucket, mark = place(word)
    for slot in _tables()[1][bucket * SLOTS : (bucket + 1) * SLOTS]:
        if slot ^ mark < LEVELS:
            return slot ^ mark
    return 0


def place(word: bytes) -> tuple[int, int]:
    """A word's bucket, and the upper bits of its slot."""
    code = sum(map(mul, word, FACTORS))
    return code >> 50 & BUCKETS - 1, code >> 32 & _MARK


def levels(codes: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.uint16]]:
    """Which hashes seem to be listed words', and those levels. One in 1,300 seems so by chance."""
    slots = _tables()[0].take((codes >> np.uint64(50)).view(np.int64).astype(np.intp, copy=False))
    marks = codes >> np.uint64(32)
    marks &= np.uint64(_MARK)
    marks *= np.uint64(0x0001_0001_0001_0001)  # once for each of a bucket's slots
    slots ^= marks
    entries = slots.view(np.uint16)
    found = (entries < FOREIGN).nonzero()[0]
    return found // SLOTS, entries.take(found)


def foreignness(word: bytes, entry: int) -> float:
    """The log-odds that a lower-case word is from a text in another language than English."""
    return UNIT * sum(map(_tables()[2].__getitem__, features(word, entry)))


def features(word: bytes, entry: int) -> list[int]:
    """The weights that a word adds up: for its entry, itself and its runs of three and four."""
    padded, hashed = b"=%b %b " % (word, word), WEIGHTS - LEVELS
    return [entry] + [LEVELS + crc32(padded[run]) % hashed for run in _runs(len(word))]


@lru_cache(maxsize=64)
def _runs(length: int) -> list[slice]:
    starts = range(length + 1, 2 * length + 3)
    return [slice(i, i + n) for n in (3, 4) for i in starts[: 1 - n]] + [slice(length + 1)]


@cache
def _tables() -> tuple[NDArray[np.uint64], memoryview, memoryview]:
    with open(shipped("lexicon.bin"), "rb") as file:
        data = file.read()
    slots = np.frombuffer(data, "<u2", BUCKETS * SLOTS).astype(np.uint16, copy=False)
    return slots.view(np.uint64), slots.data, memoryview(data)[slots.nbytes :].cast("b")
