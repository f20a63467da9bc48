"""The encoder's words: those that it learns, and those that the bundle keeps."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordmote import lexicon
from wordmote import text as rules
from wordmote_export.sources import read_vectors

LEARNED, KEPT = 60_000, 42_500


def read(glove: Path) -> tuple[list[str], NDArray[np.float32]]:
    """By falling frequency, without the words that the tokeniser can make from their parts."""
    words, vectors = read_vectors(glove, 90_000)
    ranks = [
        rank
        for rank, word in enumerate(words)
        if (word.isalpha() or rank < 5000) and rules.tokens(word, {word}) == [word]
    ][:LEARNED]
    return [words[rank] for rank in ranks], vectors[ranks]


def most_useful(words: list[str], counts: NDArray[np.int64]) -> list[int]:
    """By GloVe's order and our texts' counts together. Foreign words would pass for English."""
    shares = 0.1 / (np.arange(len(words)) + 10) + 0.3 * counts / counts.sum()
    order = np.argsort(-shares, kind="stable").tolist()
    return [i for i in order if lexicon.entry(words[i].encode()) != lexicon.FOREIGN][:KEPT]
