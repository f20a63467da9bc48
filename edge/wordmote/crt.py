"""A vector of integers as one integer, by the Chinese Remainder Theorem.

Residues are centred: modulus m holds the values from -(m // 2) to m // 2. Sums, differences and
products of encoded integers then encode the element-wise results, as long as each one stays in
that range. Keeping it there is the caller's job.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import zip_longest
from math import gcd, prod
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

SPARE_BYTES = 4  # a sum of up to 2**32 integers decodes without being reduced first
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
        self.padded_width = self.width + -self.width % 4 + SPARE_BYTES

    @classmethod
    def smallest(cls, bounds: Sequence[int], centres: Iterable[int] = ()) -> "Basis":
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
    def holding(bound: int, dimensions: int) -> "Basis":
        """A basis, from a short shared ladder, whose every dimension holds `bound`."""
        bits = bound.bit_length()
        return _rung(bits + bits % 2, dimensions)

    def encode(self, values: Iterable[int]) -> int:
        return int(sum(map(mul, values, self._units))) % self.product

    def decode(self, integer: int) -> list[int]:
        """The exact values, however wide the moduli are."""
        if self._limb_table is None:
            ranges = zip_longest(self.moduli, self.centres, fillvalue=0)
            return [(integer - c + m // 2) % m - m // 2 + c for m, c in ranges]
        return self.decode_floats(integer).astype(np.int64).tolist()

    def decode_floats(self, integer: int) -> NDArray[np.float64]:
        data = (integer % self.product).to_bytes(self.padded_width, "little")
        return self.decode_rows(np.frombuffer(data, np.uint8))

    def decode_rows(self, rows: NDArray[np.uint8]) -> NDArray[np.float64]:
        """Decode little-endian integers of `padded_width` bytes, which lie along the last axis."""
        if self._limb_table is None:
            flat = rows.reshape(-1, self.padded_width)
            values = [self.decode(int.from_bytes(row.tobytes(), "little")) for row in flat]
            return np.array(values, np.float64).reshape(*rows.shape[:-1], len(self.moduli))
        limb, table, moduli = self._limb_table
        sums = rows.view(limb).astype(np.float64).dot(table)
        multiples = np.rint((sums - self._centres if self.centres else sums) / moduli)
        multiples *= moduli
        sums -= multiples
        return sums

    @cached_property
    def _centres(self) -> NDArray[np.float64]:
        return np.array(self.centres, np.float64)

    @cached_property
    def _units(self) -> list[int]:
        """Unit i is 1 modulo modulus i, and 0 modulo the others."""
        cofactors = (self.product // m for m in self.moduli)
        return [c * pow(c % m, -1, m) for c, m in zip(cofactors, self.moduli, strict=True)]

    @cached_property
    def _limb_table(self) -> tuple[np.dtype[Any], NDArray[np.float64], NDArray[np.float64]] | None:
        """Each limb's place value modulo each modulus, or None if the moduli are too large.

        An integer's limbs times this table are congruent to the integer. Below 2**52 that product
        is exact in float64, and so is the choice of the nearest multiple of an odd modulus. The
        widest limbs that stay below it give the smallest table, and so the fastest product.
        """
        if max(self.moduli) >= 2**31:  # squares would pass int64
            return None
        moduli = np.array(self.moduli, np.int64)
        for size in (4, 2, 1):
            count, radix = self.padded_width // size, 256**size
            if count * len(moduli) > LARGEST_TABLE:
                break
            table, step = np.ones((1, len(moduli)), np.int64), np.int64(radix) % moduli
            while len(table) < count:
                table = np.vstack([table, table[: count - len(table)] * step % moduli])
                step = step * step % moduli
            table -= moduli * (table > moduli // 2)
            # No limb is negative, so a column's positive or negative entries bound any partial sum.
            reach = (np.abs(table).sum(axis=0) + np.abs(table.sum(axis=0))).max() // 2
            if int(reach) * radix + max(map(abs, self.centres), default=0) < 2**52:
                return np.dtype(f"<u{size}"), table.astype(np.float64), moduli.astype(np.float64)
        return None


@lru_cache(maxsize=12)
def _rung(bits: int, dimensions: int) -> Basis:
    return Basis.smallest([1 << bits] * dimensions)
