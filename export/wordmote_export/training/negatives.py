"""Off-topic rows made from nothing, so that a bundle learns to be unsure of what it wasn't taught.

Some are training rows whose telling words are swapped for others at random. They keep the rows'
phrasing, as the off-topic texts that users send do. The rest are unrelated sentences and requests,
half of them with some words swapped too, so that they are not learned by heart.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from wordmote import Classifier
from wordmote.learning.examples import Examples
from wordmote.learning.rejection import hard_negatives, negative_sentences, requests

from .dataset import OUT_OF_SCOPE, Dataset, Indices, clipped
from .words import UNKNOWN, Words

SWAPPED, WRITTEN = 0.25, 0.5  # of a batch's size
LEAST_BATCH = 64  # a smaller one gets as many at less weight, or a short run would see too few
VARIED = 0.4  # of the rarer words, in a written text that is varied
SMALL_WORDS = 150  # the commonest words, which tell nothing unless one label has most of their uses
HARD_TURNS = 4
POOL = 100_000
# A bundle that lists fewer meets the rest as unknown words, so up to half the swapped ones are.
WORDS_IN_USE = 20_000

Rows = NDArray[np.int32]


def off_topic(examples: Examples, learned: Classifier) -> list[str]:
    """Model-written texts, less any that `learned` takes for one of the labels."""
    texts = negative_sentences() + requests()
    labels = learned.answer(texts).labels
    kept = [text for text, label in zip(texts, labels, strict=True) if label is None]
    return kept + HARD_TURNS * hard_negatives(examples.texts, examples.labels)


class Negatives:
    def __init__(
        self, data: Dataset, written: Sequence[str], words: Words, random: np.random.Generator
    ) -> None:
        self._written = [clipped(rows or [UNKNOWN]) for rows in map(words.reader(), written)]
        self._random, listed = random, max(words.rows.values())
        self._small = small = min(SMALL_WORDS, listed // 4)
        ranks = np.arange(small + 1, np.clip(WORDS_IN_USE, listed, 4 * listed) + 1)
        self._pool = random.choice(ranks, POOL, p=(chances := ranks**-0.8) / chances.sum())
        self._pool[self._pool > listed] = UNKNOWN
        uses = np.zeros((small + 1, data.label_count))
        for rows, label in zip(data.sequences, data.labels, strict=True):
            if label != OUT_OF_SCOPE:
                np.add.at(uses[:, label], rows[rows <= small], 1)
        share = np.clip(3 / data.label_count, 0.25, 0.8)
        is_telling = uses.max(axis=1) > share * uses.sum(axis=1)
        self._is_telling = np.append(is_telling, True)  # the last stands for all the rarer words
        self._is_telling[UNKNOWN] = True

    def beside(self, data: Dataset, batch: Indices) -> list[Rows]:
        """Off-topic rows to learn with a batch, cut to about its length."""
        random, found, size = self._random, [], max(len(batch), LEAST_BATCH)
        for i in random.choice(batch, round(SWAPPED * size)):
            rows = data.sequences[i]
            if (telling := self._is_telling.take(rows, mode="clip")).any():
                found.append(self._swapped(rows, telling))
        longest = max(6, *(len(data.sequences[i]) for i in batch))
        picks = random.integers(len(self._written), size=round(WRITTEN * size))
        for turn, rows in enumerate(self._written[i][:longest] for i in picks):
            varied = random.random(len(rows)) < VARIED * (turn % 2)
            found.append(self._swapped(rows, varied & (rows > self._small)))
        return found

    def weighted(self, targets: Tensor, own: int) -> Tensor:
        """The targets of a batch's `own` rows and then of these, which count for a fixed share."""
        targets[own:] *= (SWAPPED + WRITTEN) * own / (len(targets) - own)
        return targets

    def _swapped(self, rows: Rows, which: NDArray[np.bool_]) -> Rows:
        return np.where(which, self._pool[self._random.integers(POOL, size=len(rows))], rows)
