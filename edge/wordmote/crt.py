"""A vector of integers as one integer, by the Chinese Remainder Theorem.

Residues are centred: modulus m holds the values from -(m // 2) to m // 2. Sums, differences and
products of encoded integers then encode the element-wise results, as long as each one stays in
that range. Keeping it there is the caller's job.

In arrays, an integer is a row of limbs: its digits in base 2**16, the lowest first, each held in 32
bits. Adding rows adds the integers with no carry to pass on, and such a sum decodes as it is.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import zip_longest
from math import gcd, prod
from operator import mul
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Limbs = NDArray[np.uint32]
    Values = NDArray[np.float64]

RADIX = 2**16  # also the most integers whose limbs can be added
EXACT = 2**52  # below this, float64 adds and multiplies whole numbers exactly
LARGEST_TABLE = 4_000_000  # numbers; a small file must not be able to ask for much memory


class Basis:
    """Odd, pairwise coprime moduli, one for each dimension.

    With `centres`, each dimension's range lies around its centre instead of around zero. That
    changes how a residue is read, not the integer, and lets lopsided values have smaller moduli.
    """

    def __init__(self, moduli: Iterable[int], centres: Iterable[int] = ()) -> None:
        self.moduli = tuple(moduli)
        self.product = prod(self.moduli)
        self.centres = tuple(centres)
        # The magnitude that every dimension can hold.
        self.capacity = min(self.moduli) // 2 - max(map(abs, self.centres), default=0)
        self.width = (self.product.bit_length() + 7) // 8  # bytes of a reduced integer
        self._padded = self.width + -self.width % 8

    @classmethod
    def smallest(cls, bounds: Sequence[int], centres: Iterable[int] = ()) -> Basis:
        """Small moduli such that dimension i holds values up to bounds[i] from its centre."""
        moduli = [0] * len(bounds)
        product, modulus = 1, 3
        for i in sorted(range(len(bounds)), key=bounds.__getitem__):
            modulus = max(modulus, 2 * bounds[i] + 1)
            while gcd(modulus, product) != 1:
                modulus += 2
            moduli[i] = modulus
            product *= modulus
        return cls(moduli, centres)

    @staticmethod
    def holding(bound: int, dimensions: int) -> Basis:
        """A basis, from a short shared ladder, whose every dimension holds `bound`."""
        bits = bound.bit_length()
        return _rung(bits + bits % 2, dimensions)

    def encode(self, values: Iterable[int]) -> int:
        return int(sum(map(mul, values, self._units))) % self.product

    def encode_rows(self, values: NDArray[Any]) -> NDArray[np.uint8]:
        """The integer of each row of whole numbers, as `width` little-endian bytes."""
        count = len(self.moduli)
        if max(self.moduli) * count * RADIX < EXACT and count * self.width < LARGEST_TABLE:
            residues = values.astype(np.int64) % np.array(self.moduli, np.int64)
            sums = residues.astype(np.float64).dot(self._unit_limbs).astype(np.uint64)
            return self._bytes([joined(limbs) % self.product for limbs in sums])
        return self._bytes([self.encode(map(int, row)) for row in values.tolist()])

    def limbs(self, integers: NDArray[np.uint8]) -> Limbs:
        """Rows of little-endian bytes as rows of limbs."""
        padded = np.zeros((len(integers), self._padded), np.uint8)
        padded[:, : self.width] = integers
        return padded.view("<u2").astype(np.uint32)

    def decode(self, integer: int) -> list[int]:
        """The exact values, however wide the moduli are."""
        if not self.addends:
            ranges = zip_longest(self.moduli, self.centres, fillvalue=0)
            return [(integer - c + m // 2) % m - m // 2 + c for m, c in ranges]
        return self.decode_floats(integer).astype(np.int64).tolist()

    def decode_floats(self, integer: int) -> Values:
        data = (integer % self.product).to_bytes(self._padded, "little")
        if self._wide_places is not None:
            return self._reduced(np.frombuffer(data, "<u4"), self._wide_places)[0]
        return self.decode_rows(np.frombuffer(data, "<u2")[None], 1)[0]

    def decode_rows(self, limbs: NDArray[Any], addends: int) -> Values:
        """Decode rows of limbs, each the sum of at most `addends` reduced integers."""
        if addends <= self.addends:
            return self._reduced(limbs, self._places)
        return np.array([self.decode(joined(row)) for row in limbs], np.float64)

    @cached_property
    def addends(self) -> int:
        """How many integers can be added and still decode in one product: none if it is too big."""
        if max(self.moduli) >= 2**31 or self._padded * len(self.moduli) > 2 * LARGEST_TABLE:
            return 0
        return min(self._largest_limb(self._places) // RADIX, RADIX)

    def _reduced(self, limbs: NDArray[Any], places: Values) -> Values:
        """Limbs times their places are congruent to the integer, and below EXACT.

        So the product is exact, and so is the choice of the nearest multiple of an odd modulus.
        """
        moduli, centres = self._ranges
        sums = limbs.astype(np.float64).dot(places)
        multiples = (sums - centres if self.centres else sums) / moduli
        np.rint(multiples, multiples)
        multiples *= moduli
        return np.subtract(sums, multiples, multiples)

    def _largest_limb(self, places: Values) -> int:
        # No limb is negative, so a column's positive or negative entries bound any partial sum.
        reach = (np.abs(places).sum(axis=0) + np.abs(places.sum(axis=0))).max() // 2
        return (EXACT - max(map(abs, self.centres), default=0)) // int(reach)

    def _bytes(self, integers: list[int]) -> NDArray[np.uint8]:
        data = b"".join([integer.to_bytes(self.width, "little") for integer in integers])
        return np.frombuffer(data, np.uint8).reshape(-1, self.width)

    @cached_property
    def _ranges(self) -> tuple[Values, Values]:
        return np.array([self.moduli], np.float64), np.array([self.centres], np.float64)

    @cached_property
    def _units(self) -> list[int]:
        """Unit i is 1 modulo modulus i, and 0 modulo the others."""
        cofactors = (self.product // m for m in self.moduli)
        return [c * pow(c % m, -1, m) for c, m in zip(cofactors, self.moduli, strict=True)]

    @cached_property
    def _unit_limbs(self) -> Values:
        return self.limbs(self._bytes(self._units)).astype(np.float64)

    @cached_property
    def _places(self) -> Values:
        """Each limb's place value modulo each modulus, centred."""
        moduli, count = np.array(self.moduli, np.int64), self._padded // 2
        places, step = np.ones((1, len(moduli)), np.int64), np.int64(RADIX) % moduli
        while len(places) < count:
            places = np.concatenate([places, places[: count - len(places)] * step % moduli])
            step = step * step % moduli
        return ((places + moduli // 2) % moduli - moduli // 2).astype(np.float64)

    @cached_property
    def _wide_places(self) -> Values | None:
        """Half the table, for a reduced integer's limbs in pairs, if that stays exact."""
        if self.addends and self._largest_limb(self._places[::2]) >= RADIX**2:
            return self._places[::2].copy()
        return None


def joined(limbs: NDArray[Any]) -> int:
    """The integer that a row of limbs stands for, however far each has grown."""
    step = limbs.itemsize // 2  # limbs this far apart do not overlap
    return sum([int.from_bytes(limbs[i::step].tobytes(), "little") << 16 * i for i in range(step)])


@lru_cache(maxsize=12)
def _rung(bits: int, dimensions: int) -> Basis:
    return Basis.smallest([1 << bits] * dimensions)
