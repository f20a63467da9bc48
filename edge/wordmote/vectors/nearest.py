"""The rows closest to a vector, found exactly and without holding the decoded table.

With codes, a row's dot product is the sum of its codewords' dot products, so one table lookup
covers 16 bits of codes. Those sums and the rows' rough lengths put a ceiling on every cosine.
Rows are then decoded from the highest ceiling down, until no other can beat the ones found.
"""

from collections.abc import Iterator
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import runs, sum_rows
from ..errors import InputError
from .table import Table

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

LENGTHS = "lengths"  # an optional part of a bundle: `length_levels` of every word, deflated
LEVELS_AN_OCTAVE = 16


def length_levels(rows: NDArray[Any]) -> NDArray[np.uint16]:
    """The lengths of fixed-point rows, rounded down on a logarithmic scale."""
    lengths = np.maximum(np.linalg.norm(rows, axis=1), 1)
    return (LEVELS_AN_OCTAVE * np.log2(lengths)).astype("<u2")


class Neighbours:
    def __init__(self, table: Table, words: int) -> None:
        self._table = table
        self._words = words

    def nearest(self, query: Floats, k: int, skip: set[int]) -> list[tuple[int, float]]:
        """The k best rows outside `skip`, with their cosines. Of equals, the first row wins."""
        if not query.any():
            raise InputError("The vector is zero, so no word is nearer to it than another.")
        query = query / np.abs(query).max()  # or its square could leave the range of a float
        query /= np.linalg.norm(query)
        wanted = min(k + len(skip), self._words)
        rows, cosines = self._by_codes(query, wanted) if self._table.books else self._all(query)
        close = np.flatnonzero(cosines >= np.partition(cosines, -wanted)[-wanted])
        best = close[np.lexsort((rows[close], -cosines[close]))[:wanted]]
        found = zip(rows[best].tolist(), cosines[best].tolist(), strict=True)
        return [(row, cosine) for row, cosine in found if row not in skip][:k]

    def _all(self, query: Floats) -> tuple[Rows, Floats]:
        cosines = [_cosines(self._table.values(run), query) for run in self._runs()]
        return np.arange(self._words, dtype=np.intp), np.concatenate(cosines)

    def _by_codes(self, query: Floats, wanted: int) -> tuple[Rows, Floats]:
        """Rows that include the best `wanted`, and their cosines."""
        ceilings = self._ceilings(query)
        count = min(2 * wanted, self._words)
        first = np.flatnonzero(ceilings >= np.partition(ceilings, -count)[-count])
        cosines = self._exact(first, query)
        ceilings[first] = -np.inf
        rest = np.flatnonzero(ceilings >= np.partition(cosines, -wanted)[-wanted])
        return np.concatenate([first, rest]), np.concatenate([cosines, self._exact(rest, query)])

    def _ceilings(self, query: Floats) -> NDArray[np.float32]:
        """For each row, a number that its cosine does not pass."""
        dots = (self._codewords @ query).reshape(self._table.books, -1)
        # Rounded up to a step at which no sum can leave 16 bits, they halve the tables' size.
        step = max(np.abs(dots).max(axis=1).sum(), 1.0) / (2**15 - 1 - 2 * len(dots))
        steps = (np.floor(dots / step) + 1).astype(np.int16)
        totals = np.zeros(self._words, np.int16)
        for books, keys in zip(self._groups, self._keys, strict=True):
            table = reduce(lambda low, high: np.add.outer(high, low).ravel(), steps[books])
            totals += table.take(keys, mode="wrap")  # the fastest mode; no key is out of range
        return np.maximum(totals, 0) * np.float32(step * 1.00001) * self._inverse_lengths

    def _exact(self, rows: Rows, query: Floats) -> Floats:
        numbers = self._table.codes(rows) + self._table.firsts
        cosines = np.empty(len(rows), np.float64)
        for run in runs(len(rows), self._table.books * self._table.dimensions):
            values = sum_rows(self._small_codewords, numbers[run])
            cosines[run] = _cosines(values.astype(np.float64), query)
        return cosines

    @cached_property
    def _codewords(self) -> Floats:
        return self._table.codewords()

    @cached_property
    def _small_codewords(self) -> NDArray[Any]:
        """In the narrowest type that holds them and any word, which is the fastest to add."""
        largest = max(int(np.abs(self._codewords).max()), self._table.bound)
        return self._codewords.astype(np.min_scalar_type(-min(largest, 2**62) - 1))

    def _runs(self) -> Iterator[Rows]:
        rows = np.arange(self._words, dtype=np.intp)
        return (rows[run] for run in runs(self._words, self._table.dimensions))

    @cached_property
    def _groups(self) -> list[slice]:
        """The books that share a key."""
        count = 16 // self._table.bits
        return [slice(first, first + count) for first in range(0, self._table.books, count)]

    @cached_property
    def _keys(self) -> NDArray[np.uint16]:
        """The codes of each group of books as one number, the first book lowest: [groups, rows]."""
        bits, count = self._table.bits, 16 // self._table.bits
        keys = np.zeros((len(self._groups), self._words), np.uint16)
        for run in self._runs():
            codes = self._table.codes(run).T
            for place in range(count):
                part = codes[place::count]
                keys[: len(part), run[0] : run[-1] + 1] |= part << place * bits
        return keys

    @cached_property
    def _inverse_lengths(self) -> NDArray[np.float32]:
        """No less than one over each row's length."""
        bundle = self._table.bundle
        if LENGTHS in bundle:
            levels = bundle.inflated(LENGTHS, "<u2", self._words)
        else:
            levels = np.concatenate([length_levels(self._table.values(r)) for r in self._runs()])
        return np.exp2(levels.astype(np.float32) / np.float32(-LEVELS_AN_OCTAVE))


def _cosines(rows: Floats, unit: Floats) -> Floats:
    """Rows hold whole numbers, so only a row of zeros is shorter than 1."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return np.clip(np.einsum("ij,j->i", rows, unit) / np.maximum(lengths, 1), -1, 1)
