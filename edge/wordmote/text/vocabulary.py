"""The words of a bundle: a sorted list that inflates a block at a time, and some short hashes."""

import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from .. import limits
from ..arrays import Cache
from ..bundle.manifest import BLOCK
from ..bundle.reader import Bundle


def short_hash(word: str) -> int:
    """Sixteen bits: so few that any large dictionary has many words for each."""
    return zlib.crc32(word.encode("utf-8", "surrogatepass")) & 0xFFFF


class Vocabulary:
    """A listed word's row is its place in the order of UTF-8 bytes."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._count, self.hashed, _ = bundle.manifest.vocabulary
        blocks = -(-self._count // BLOCK)
        self._firsts = bundle.read("vocabulary.firsts").split(b"\n", blocks)
        if len(self._firsts) != blocks:
            raise bundle.damaged("its vocabulary's index has the wrong length")
        self._offsets = bundle.array("vocabulary.offsets", "<u4", blocks + 1).data
        self._blocks = Cache(self._inflate, capacity=1024)

    def __len__(self) -> int:
        return self._count

    def __contains__(self, word: str) -> bool:
        return self.row(word) is not None

    def __iter__(self) -> Iterator[str]:
        for block in range(len(self._firsts)):
            yield from self._words(self._inflate(block))

    def row(self, word: str) -> int | None:
        key = word.encode("utf-8", "surrogatepass")
        block = bisect_right(self._firsts, key) - 1
        if block < 0 or "\n" in word:
            return None
        lines = self._blocks[block]
        at = lines.find(b"\n%b\n" % key)
        return None if at < 0 else block * BLOCK + lines.count(b"\n", 0, at)

    def hashed_row(self, word: str) -> int | None:
        """The row of a word from the training rows, or of any other that has the same hash."""
        return self._hashed_rows.get(short_hash(word))

    def word(self, row: int) -> str:
        return self._words(self._blocks[row // BLOCK])[row % BLOCK]

    def lines(self, prefix: str = "") -> bytes:
        """The listed words that start with an ASCII `prefix`, in order, each before a line feed."""
        key = prefix.encode()
        first, last = (bisect_right(self._firsts, bound) for bound in (key, key + b"\xff"))
        lines = b"\n".join([self._blocks[i][1:-1] for i in range(max(first - 1, 0), last)])
        lines = b"\n%b\n" % lines
        start, end = lines.find(b"\n" + key), lines.rfind(b"\n" + key, 0, -1)
        return lines[start + 1 : lines.find(b"\n", end + 1) + 1] if end >= 0 else b""

    def rows_by_frequency(self) -> list[int]:
        """Every listed word's row, the commonest first, as far as the bundle records that."""
        if "vocabulary.tiers" not in self._bundle:
            return list(range(self._count))
        tiers = self._bundle.inflated("vocabulary.tiers", "u1", self._count)
        return np.argsort(tiers, kind="stable").tolist()

    @cached_property
    def _hashed_rows(self) -> dict[int, int]:
        hashes = self._bundle.array("vocabulary.hashes", "<u2", self.hashed).tolist()
        return dict(zip(hashes, range(self._count + 1, self._bundle.manifest.rows), strict=True))

    def _inflate(self, block: int) -> bytes:
        """A block's words, each with a line feed on both sides."""
        most, start, stop = BLOCK * (limits.WORD_BYTES + 1), *self._offsets[block : block + 2]
        lines = b"\n%b\n" % self._bundle.inflate("vocabulary.blocks", most, start, stop)
        if lines.count(b"\n") - 1 != min(BLOCK, self._count - block * BLOCK):
            raise self._bundle.damaged("a block of its vocabulary has the wrong length")
        if not lines.startswith(b"\n%b\n" % self._firsts[block]):
            raise self._bundle.damaged("a block of its vocabulary does not match the index")
        return lines

    @staticmethod
    def _words(lines: bytes) -> list[str]:
        return lines[1:-1].decode("utf-8", "replace").split("\n")


class WordList:
    """Words and hashes in memory, for a `Tokeniser` that has no bundle yet."""

    def __init__(self, words: Iterable[str], hashes: Iterable[int] = ()) -> None:
        self._rows = {word: row for row, word in enumerate(words)}
        self._hashed_rows = {key: row for row, key in enumerate(hashes, len(self._rows) + 1)}
        self.hashed = len(self._hashed_rows)

    def __len__(self) -> int:
        return len(self._rows)

    def row(self, word: str) -> int | None:
        return self._rows.get(word)

    def hashed_row(self, word: str) -> int | None:
        return self._hashed_rows.get(short_hash(word))

    def lines(self, prefix: str = "") -> bytes:
        return "".join([f"{word}\n" for word in self._rows if word.startswith(prefix)]).encode()
