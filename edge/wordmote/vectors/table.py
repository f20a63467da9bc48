"""From rows to their CRT integers: each is stored whole, or is the sum of its codewords'."""

from __future__ import annotations

from math import lcm
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import NUMBERS_AT_ONCE, RowCache, runs, sum_rows
from ..bundle.reader import Bundle
from ..crt import RADIX, Basis

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ..crt import Limbs, Values

    Rows = NDArray[np.intp]


class Table:
    """A bundle's rows. With `room`, they come under moduli that hold a sum of that many."""

    def __init__(self, bundle: Bundle, room: int = 0) -> None:
        self.bundle, self.rows = bundle, bundle.manifest.rows
        self.dimensions, self.precision, self.bound, self.books, self.bits = bundle.manifest.vectors
        self.basis = self._storage = self._stored_basis()
        if room and self.basis.capacity < self.bound * room:
            self.basis = Basis.holding(self.bound * room, self.dimensions)
        self.addends = self.books or 1  # the stored integers in one row
        # How many rows can be added, with no residue wrapping and no limb overflowing.
        self.room = max(min(self.basis.capacity // self.bound, RADIX // self.addends), 1)
        bundle.tensor("integers", "u1", self.books << self.bits or self.rows, self._storage.width)
        if self.books:
            code_bytes = (self.books * self.bits + 7) // 8
            bundle.tensor("codes", "u1", self.rows, code_bytes)
            self._codewords = RowCache(self._integers, self.books << self.bits)
            places = [book * self.bits for book in range(self.books)]
            pairs = [min(place // 8 + i, code_bytes - 1) for place in places for i in (0, 1)]
            self._pairs = np.array(pairs, np.intp)  # the two bytes that each code lies in
            self._shifts = np.array([[place % 8 for place in places]], np.uint16)
            self._mask = np.array((1 << self.bits) - 1, np.uint16)
            self.firsts = np.arange(0, self.books << self.bits, 1 << self.bits, dtype=np.intp)[None]

    def codes(self, rows: Rows) -> NDArray[np.uint16]:
        """[rows, books]. Adding `firsts` numbers the codewords of all the books in one run."""
        pairs = self.bundle.take("codes", rows).take(self._pairs, 1).view("<u2")
        return pairs >> self._shifts & self._mask

    def take(self, rows: Rows) -> Limbs:
        """The rows' integers. A sum of codewords is not reduced."""
        if not self.books:
            return self._integers(rows)
        numbers, size = self.codes(rows) + self.firsts, self.books * self.basis.width // 2
        if len(rows) * size <= NUMBERS_AT_ONCE:
            return sum_rows(self._codewords, numbers)
        parts = (numbers[run] for run in runs(len(rows), size))
        return np.concatenate([sum_rows(self._codewords, part) for part in parts])

    def values(self, rows: Rows) -> Values:
        """The rows' exact fixed-point values."""
        values = np.empty((len(rows), self.dimensions), np.float64)
        for part in runs(len(rows), self.dimensions):
            values[part] = self.basis.decode_rows(self.take(rows[part]), self.addends)
        return values

    def codewords(self) -> Values:
        """The fixed-point values of every codeword."""
        numbers = np.arange(self.books << self.bits, dtype=np.intp)
        return self.basis.decode_rows(self._integers(numbers), 1)

    def _integers(self, numbers: Rows) -> Limbs:
        limbs = self._storage.limbs(self.bundle.take("integers", numbers))
        if self.basis is self._storage:
            return limbs
        return self.basis.limbs(self.basis.encode_rows(self._storage.decode_rows(limbs, 1)))

    def _stored_basis(self) -> Basis:
        bundle, count = self.bundle, self.dimensions
        moduli = bundle.array("moduli", "<u8", count).tolist()
        centres = bundle.array("centres", "<i8", count).tolist() if "centres" in bundle else []
        basis, offset = Basis(moduli, centres), max(map(abs, centres), default=0)
        if min(moduli) < 3 or basis.product % 2 == 0 or lcm(*moduli) != basis.product:
            raise bundle.damaged("its moduli are not odd and coprime")
        if offset > 2**50 or self.bound > max(moduli) // 2 + offset:
            raise bundle.damaged("its moduli do not fit its values")
        return basis
