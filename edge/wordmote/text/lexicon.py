# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""What wordmote knows of English whatever the bundle: how common a word is, and how foreign.

It all comes from `lexicon.bin`, which holds hashes and no words, and is used as it lies on disk.
It has three parts: buckets of words' levels, found by the top bits of a word's hash; the signed
byte weights of a logistic regression for foreignness; and the trigrams of the listed words.
"""

from math import prod
from zlib import crc32

import numpy as np

from ..bundle.reader import shipped

BUCKETS, SLOTS = 2**14, 4  # a slot has 12 bits of a word's hash, and then its level in 4 bits
LEVELS = 16
FOREIGN = LEVELS - 1  # in place of a level: common on the web, but only in other languages
LONGEST = 25  # bytes of a word that count
# A word's hash adds up its bytes, each times the next power of this. So the hash of an edited word
# follows from the word's own in one step.
FACTOR = 0x9E3779B97F4A7C15
WEIGHTS = 2**15
UNIT = 1 / 16  # of a weight, in nats
# For each gap in a trigram and each two letters beside it, the letters that can fill it, as bits.
TRIGRAMS = (3, 32, 32)

_FACTOR, _ALL_BITS, _LONGEST, _HASHED = FACTOR, 2**64 - 1, LONGEST, WEIGHTS - LEVELS
_EACH_SLOT, _MARKS = 0x0001_0001_0001_0001, 0xFFF0_FFF0_FFF0_FFF0


class Lexicon:
    def __init__(self, data: bytes) -> None:
        def part(start: int, dtype: str, count: int) -> memoryview:
            return np.frombuffer(data, f"<{dtype}", count, start).astype(dtype, copy=False).data

        self._buckets = part(0, "u8", BUCKETS)
        self._weights = part(2 * BUCKETS * SLOTS, "i1", WEIGHTS)
        self._trigrams = part(2 * BUCKETS * SLOTS + WEIGHTS, "u4", prod(TRIGRAMS))

    def entry(self, word: bytes) -> int:
        """A listed word's level or FOREIGN, and 0 for any other."""
        return self.find(hash_of(word))

    def find(self, code: int) -> int:
        """The entry for a hash. One in 1,300 seems to have one by chance."""
        bucket, mark = place(code)
        slots = self._buckets[bucket] ^ mark * _EACH_SLOT
        if ((slots & _MARKS) - _EACH_SLOT) & ~slots & _EACH_SLOT << 15:  # some mark has become 0
            for shift in range(0, 64, 16):
                if slots >> shift & 0xFFFF < 16:
                    return slots >> shift & 15
        return 0

    def fillings(self, gap: int, first: int, second: int) -> int:
        """The letters that make a trigram of some listed word with these two: bit 1 for "a"."""
        return self._trigrams[gap << 10 | (first & 31) << 5 | second & 31]

    def foreignness(self, word: bytes, entry: int) -> float:
        """The log-odds that a lower-case word is from a text in another language than English."""
        total, marked = 0, _marked(word)
        for number in range(_count(word)):
            total += self._weights[_feature(marked, entry, number)]
        return UNIT * total


def level(entry: int) -> int:
    """0 unless its word is listed as English, and one more each time that it is twice as common."""
    return entry % FOREIGN


def hash_of(word: bytes) -> int:
    code = 0
    for at in range(min(len(word), _LONGEST) - 1, -1, -1):
        code = (code + word[at]) * _FACTOR & _ALL_BITS
    return code


def place(code: int) -> tuple[int, int]:
    """A hash's bucket, and the upper bits of its slot."""
    return code >> 50, code >> 32 & 0xFFF0


def features(word: bytes, entry: int) -> list[int]:
    """The weights that a word adds up: for its entry, itself, and its 3-grams and 4-grams."""
    marked = _marked(word)
    return [_feature(marked, entry, number) for number in range(_count(word))]


def _marked(word: bytes) -> bytes:
    return b" " + word + b" "


def _count(word: bytes) -> int:
    return max(2 * len(word) + 1, 2)


def _feature(marked: bytes, entry: int, number: int) -> int:
    size = len(marked) - 2
    if number < 2:
        return _hashed(61, marked, 1, size + 1) if number else entry  # the word, after "="
    start = number - 2 if number - 2 < size else number - 2 - size
    return _hashed(marked[start], marked, start + 1, start + 3 + (number - 2 >= size))


def _hashed(first: int, data: bytes, start: int, end: int) -> int:
    """The CRC-32 of a byte and some more. Compiled, a call to zlib would cost ten times as much."""
    crc = _CRC_STEPS[first ^ 255] ^ _ALL_BITS >> 40
    for at in range(start, end):
        crc = _CRC_STEPS[(crc ^ data[at]) & 255] ^ crc >> 8
    return 16 + (crc ^ _ALL_BITS >> 32) % _HASHED


_CRC_STEPS = np.array([crc32(bytes([n]), ~0) ^ 0xFFFFFFFF for n in range(256)], np.uint32).data
with open(shipped("lexicon.bin"), "rb") as _file:
    LEXICON = Lexicon(_file.read())
entry = LEXICON.entry
