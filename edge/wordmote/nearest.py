"""The rows closest to a vector, found without holding the decoded table."""

import numpy as np
from numpy.typing import NDArray

from .lookup import Lookup

BLOCK = 256


class Scanner:
    def __init__(self, lookup: Lookup, words: int) -> None:
        self._lookup = lookup
        self._words = words

    def nearest(
        self, query: NDArray[np.float64], k: int, skip: set[int]
    ) -> list[tuple[int, float]]:
        """The k best rows outside `skip`, with their cosines."""
        cosines = np.empty(self._words, np.float64)
        for start in range(0, self._words, BLOCK):
            rows = self._lookup.fixed_rows(start, min(start + BLOCK, self._words))
            lengths = np.linalg.norm(rows, axis=1) * np.linalg.norm(query)
            cosines[start : start + BLOCK] = rows @ query / np.where(lengths, lengths, 1)
        best = np.argsort(-cosines, kind="stable")[: k + len(skip)].tolist()
        return [(row, float(cosines[row])) for row in best if row not in skip][:k]
