"""A text as a bag of hashed terms, so that words outside any word list count.

A word gives two terms: itself and its stem. No term spans two words, so they can't be chained.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from struct import Struct
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ..arrays import Cache, Floats, Indices
from .masking import masked, shape

STEM = 4  # letters
# Each mark, emoji, and character of a script without spaces is a word.
_WORD = re.compile(r"[^\s!-/:-@\[-`{-¿\u0e00-\u0eff\u2000-\u9fff\U0001f000-\U0001ffff]+|\S")
_TERM = np.dtype([("bucket", "=i4"), ("value", "=f4")])
_two_terms = Struct("=ifif").pack


class Terms(NamedTuple):
    """A sparse matrix with a row for each text, and at least one entry in each row."""

    buckets: Indices
    values: Floats
    bounds: Indices  # text i has the entries from bounds[i] to bounds[i + 1]

    @classmethod
    def of(cls, matrix: Floats) -> Terms:
        filled = matrix != 0
        filled[:, 0] = True
        bounds = np.append(np.intp(0), filled.sum(1).cumsum(dtype=np.intp))
        return cls(filled.nonzero()[1], matrix[filled], bounds)

    def take(self, rows: Indices) -> Terms:
        starts, sizes = self.bounds[rows], np.diff(self.bounds)[rows]
        bounds = np.append(np.intp(0), sizes.cumsum(dtype=np.intp))
        entries = (starts - bounds[:-1]).repeat(sizes) + np.arange(bounds[-1], dtype=np.intp)
        return Terms(self.buckets[entries], self.values[entries], bounds)

    def dot(self, matrix: Floats) -> Floats:
        """[texts, buckets] times [buckets, columns]."""
        found = np.empty((len(self.bounds) - 1, matrix.shape[1]), np.float32)
        bounds = self.bounds.tolist()
        for row, start, stop in zip(found, bounds, bounds[1:], strict=False):
            self.values[start:stop].dot(matrix.take(self.buckets[start:stop], 0), row)
        return found

    def sums(self, width: int, groups: Indices | None = None) -> Floats:
        """A dense row for each text, or for each group of them. Buckets past `width` wrap round."""
        groups = np.arange(len(self.bounds) - 1, dtype=np.intp) if groups is None else groups
        found = np.zeros((groups.max() + 1, width), np.float32)
        np.add.at(found, (groups.repeat(np.diff(self.bounds)), self.buckets % width), self.values)
        return found


class TermHasher:
    """`weights` are those of a word that is known, and of one that is not."""

    def __init__(self, is_known: Callable[[str], bool], buckets: int, weights: list[float]) -> None:
        def terms(word: str) -> bytes:
            weight, whole, stem = weights[not is_known(word)], _hash(word), _stem_hash(word)
            return _two_terms(
                whole % buckets,
                -weight if whole >> 31 else weight,
                stem % buckets,
                -weight if stem >> 31 else weight,
            )

        self._terms = Cache(terms, capacity=50_000).__getitem__

    def __call__(self, texts: list[str]) -> Terms:
        rows = [b"".join(map(self._terms, dict.fromkeys(words(text)))) for text in texts]
        rows = [row or bytes(_TERM.itemsize) for row in rows]
        entries = np.frombuffer(b"".join(rows), _TERM)
        sizes = np.array([0, *map(len, rows)], np.intp) // _TERM.itemsize
        values = entries["value"] / np.sqrt(sizes, dtype=np.float32).repeat(sizes)
        return Terms(entries["bucket"].astype(np.intp), values, sizes.cumsum())


def words(text: str) -> list[str]:
    return _WORD.findall(masked(text))


def fingerprint(text: str) -> int:
    """24 bits that depend only on the short hashes of a text's stems, and 8 on all the rest.

    So it tells a text from its reverse, but is too short to show which order of words is right.
    """
    found = words(text)
    stems = sorted(map(_SHORT_STEMS.__getitem__, found))
    return crc32(b"".join(stems)) << 8 & 0xFFFFFF00 | _hash(" ".join(found)) & 0xFF


def _hash(word: str) -> int:
    return crc32(word.encode("utf-8", "replace"))


def _stem_hash(word: str) -> int:
    """A word with digits has its shape for a stem."""
    return _hash(" " + (shape(word) if any(map(str.isdecimal, word)) else word[:STEM]))


_SHORT_STEMS = Cache[str, bytes](lambda word: b"%03x" % (_stem_hash(word) & 0xFFF), capacity=50_000)
