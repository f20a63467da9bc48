"""Off-topic rows made from nothing, so that a bundle learns to be unsure of what it wasn't taught.

Most are training rows whose telling words are swapped for others at random. They keep the rows'
phrasing, as the off-topic texts that users send do. The rest are everyday sentences.
"""

import numpy as np
from numpy.typing import NDArray

from .dataset import OUT_OF_SCOPE, Dataset, Indices
from .words import UNKNOWN

SWAPPED = 0.25  # of a batch's size
LEAST_EVERYDAY, MOST_EVERYDAY = 0.05, 0.25
SMALL_WORDS = 150  # the commonest words, which tell nothing unless one label has most of their uses
POOL = 100_000


class Strangers:
    def __init__(
        self,
        data: Dataset,
        everyday: list[NDArray[np.int32]],
        listed: int,
        random: np.random.Generator,
    ) -> None:
        """`listed` is how many table rows, the commonest first, random words may come from."""
        self._everyday, self._random = everyday, random
        self._share = np.clip(len(everyday) / len(data), LEAST_EVERYDAY, MOST_EVERYDAY)
        small = min(SMALL_WORDS, listed // 4)
        ranks = np.arange(small + 1, listed + 1)
        self._pool = random.choice(ranks, POOL, p=(chances := ranks**-0.8) / chances.sum())
        uses = np.zeros((small + 1, data.label_count))
        for rows, label in zip(data.sequences, data.labels, strict=True):
            if label != OUT_OF_SCOPE:
                np.add.at(uses[:, label], rows[rows <= small], 1)
        share = np.clip(3 / data.label_count, 0.25, 0.8)
        is_telling = uses.max(axis=1) > share * uses.sum(axis=1)
        self._is_telling = np.append(is_telling, True)  # the last stands for all the rarer words
        self._is_telling[UNKNOWN] = True

    def beside(self, data: Dataset, batch: Indices) -> list[NDArray[np.int32]]:
        """Off-topic rows to learn with a batch, cut to about its length."""
        random, found = self._random, []
        for i in random.choice(batch, round(SWAPPED * len(batch))):
            rows = data.sequences[i]
            if (swapped := self._is_telling.take(rows, mode="clip")).any():
                found.append(
                    np.where(swapped, self._pool[random.integers(POOL, size=len(rows))], rows)
                )
        longest = max(len(data.sequences[i]) for i in batch)
        picks = random.integers(len(self._everyday), size=round(self._share * len(batch)))
        return found + [self._everyday[i][: max(longest, 6)] for i in picks]
