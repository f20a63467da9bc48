"""From a row to its CRT integer: stored whole, or as the sum of its codewords' integers."""

from functools import cached_property
from math import lcm

import numpy as np
from numpy.typing import NDArray

from . import limits
from .bundle import Bundle
from .cache import Cache
from .crt import Basis
from .fixed import ROOM

CODE_BLOCK = 64  # rows whose codes are read together


class Lookup:
    """The table of a bundle. `books` is 0 when each word has an integer of its own."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.dimensions = bundle.number("vectors", "dimensions", 1, limits.DIMENSIONS)
        least, *_, most = limits.PRECISIONS
        self.precision = bundle.number("vectors", "precision", least, most)
        self.bound = bundle.number("vectors", "bound", 1, 2**50)  # of any value of any word
        self.books = bundle.number("vectors", "books", 0, limits.CODEBOOKS)
        self.bits = bundle.number("vectors", "bits", 1, 8) if self.books else 0
        self.storage = self._storage_basis()
        if self.bound > max(self.storage.moduli) // 2 + max(map(abs, (0, *self.storage.centres))):
            raise bundle.damaged("its moduli are too small for its values")
        # A classifier's table has one more row, which stands for every unknown token.
        words = bundle.number("vocabulary", "words", 1, limits.WORDS)
        self.rows = words + ("model" in bundle.manifest)
        self.code_bytes = (self.books * self.bits + 7) // 8
        self._expect("integers", self.books << self.bits or self.rows, self.storage.width)
        if self.books:
            self._expect("codes", self.rows, self.code_bytes)
        self._codewords = Cache(self._read_integer, capacity=8192)
        self._code_blocks = Cache(self._read_codes, capacity=2048)
        self._places = [(book << self.bits, book * self.bits) for book in range(self.books)]

    @cached_property
    def basis(self) -> Basis:
        """Moduli with room to add words up: the stored ones if they have it."""
        if self.storage.capacity >= self.bound * ROOM:
            return self.storage
        return Basis.holding(self.bound * ROOM, self.dimensions)

    def integer(self, row: int) -> int:
        """A row's integer under `basis`."""
        stored = self.stored_integer(row)
        if self.basis is self.storage:
            return stored
        return self.basis.encode(self.storage.decode(stored))

    def stored_integer(self, row: int) -> int:
        """A row's integer under `storage`. A sum of codewords is not reduced."""
        if not self.books:
            return self._read_integer(row)
        packed, mask, codewords = self._packed_codes(row), (1 << self.bits) - 1, self._codewords
        return sum([codewords[first | packed >> shift & mask] for first, shift in self._places])

    def codes(self, row: int) -> list[int]:
        packed = self._packed_codes(row)
        return [packed >> shift & (1 << self.bits) - 1 for _, shift in self._places]

    def code_rows(self, start: int, stop: int) -> NDArray[np.uint8]:
        """The codes of a run of rows, as [rows, books]."""
        packed = self._byte_rows("codes", start, stop, self.code_bytes)
        bits = np.unpackbits(packed, axis=1, count=self.books * self.bits, bitorder="little")
        return np.packbits(bits.reshape(-1, self.books, self.bits), 2, bitorder="little")[..., 0]

    @cached_property
    def codebooks(self) -> NDArray[np.float64]:
        """The decoded fixed-point codewords, as [books, codewords, dimensions]."""
        values = self._decode_integers(0, self.books << self.bits)
        return values.reshape(self.books, -1, self.dimensions)

    def fixed_rows(self, start: int, stop: int) -> NDArray[np.float64]:
        """The exact fixed-point values of a run of rows."""
        if not self.books:
            return self._decode_integers(start, stop)
        values = np.zeros((stop - start, self.dimensions), np.float64)
        for book, codes in zip(self.codebooks, self.code_rows(start, stop).T, strict=True):
            values += book[codes]
        return values

    def _decode_integers(self, start: int, stop: int) -> NDArray[np.float64]:
        padded = np.zeros((stop - start, self.storage.padded_width), np.uint8)
        width = self.storage.width
        padded[:, :width] = self._byte_rows("integers", start, stop, width)
        return self.storage.decode_rows(padded)

    def _byte_rows(self, name: str, start: int, stop: int, width: int) -> NDArray[np.uint8]:
        data = self.bundle.read(name, start * width, stop * width)
        return np.frombuffer(data, np.uint8).reshape(-1, width)

    def _read_integer(self, index: int) -> int:
        width = self.storage.width
        data = self.bundle.read("integers", index * width, index * width + width)
        return int.from_bytes(data, "little")

    def _packed_codes(self, row: int) -> int:
        at = row % CODE_BLOCK * self.code_bytes
        block = self._code_blocks[row // CODE_BLOCK]
        return int.from_bytes(block[at : at + self.code_bytes], "little")

    def _read_codes(self, block: int) -> bytes:
        start, stop = block * CODE_BLOCK, min(block * CODE_BLOCK + CODE_BLOCK, self.rows)
        return self.bundle.read("codes", start * self.code_bytes, stop * self.code_bytes)

    def _storage_basis(self) -> Basis:
        moduli = self._each_dimension("moduli", "<u8")
        centres = self._each_dimension("centres", "<i8") if "centres" in self.bundle else []
        basis = Basis(moduli, centres)
        if min(moduli) < 3 or basis.product % 2 == 0 or lcm(*moduli) != basis.product:
            raise self.bundle.damaged("its moduli are not odd and coprime")
        if any(abs(centre) > 2**50 for centre in centres):
            raise self.bundle.damaged("its centres are too large")
        return basis

    def _each_dimension(self, name: str, dtype: str) -> list[int]:
        self._expect(name, self.dimensions, dtype=dtype)
        return self.bundle.array(name).tolist()

    def _expect(self, name: str, *shape: int, dtype: str = "u1") -> None:
        tensor = self.bundle.tensor(name)
        if tensor.shape != shape or tensor.dtype != dtype:
            raise self.bundle.damaged(f"its {name} have the wrong shape")
