"""The sorted word list of a bundle. A lookup inflates one small block of it."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

from . import limits
from .bundle import Bundle
from .cache import Cache

BLOCK = 128


class Vocabulary:
    """Maps a word to its row, which is its place in the order of UTF-8 bytes."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._count = bundle.number("vocabulary", "words", 1, limits.WORDS)
        blocks = -(-self._count // BLOCK)
        self._firsts = bundle.read("vocabulary.firsts").split(b"\n", blocks)
        if len(self._firsts) != blocks:
            raise bundle.damaged("its vocabulary's index has the wrong length")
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

    def word(self, row: int) -> str:
        return self._words(self._blocks[row // BLOCK])[row % BLOCK]

    def rows_by_frequency(self) -> list[int]:
        """Every row, the commonest words first, as far as the bundle records that."""
        if "vocabulary.tiers" not in self._bundle:
            return list(range(self._count))
        tiers = np.frombuffer(self._bundle.inflate("vocabulary.tiers", self._count), np.uint8)
        if len(tiers) != self._count:
            raise self._bundle.damaged("its vocabulary's tiers have the wrong length")
        return np.argsort(tiers, kind="stable").tolist()

    def _inflate(self, block: int) -> bytes:
        """A block's words, each with a line feed on both sides."""
        offsets = self._bundle.read("vocabulary.offsets", 4 * block, 4 * block + 8)
        start, stop = int.from_bytes(offsets[:4], "little"), int.from_bytes(offsets[4:], "little")
        lines = self._bundle.inflate(
            "vocabulary.blocks", BLOCK * (limits.WORD_BYTES + 1), start, stop
        )
        if lines.count(b"\n") + 1 != min(BLOCK, self._count - block * BLOCK):
            raise self._bundle.damaged("a block of its vocabulary has the wrong length")
        if lines.partition(b"\n")[0] != self._firsts[block]:
            raise self._bundle.damaged("a block of its vocabulary does not match the index")
        return b"\n%b\n" % lines

    @staticmethod
    def _words(lines: bytes) -> list[str]:
        return lines[1:-1].decode("utf-8", "replace").split("\n")
