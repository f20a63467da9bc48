"""Texts for the teacher to label, all from training splits or made from them."""

import random
import re
from pathlib import Path

import corpus
import numpy as np
from numpy.typing import NDArray

LONGEST = 150  # characters: short texts teach the most for the teacher's time
SENTENCES_FROM = {
    "cebab/train": 12_000,
    "amazon-kitchen/all": 11_000,
    "imdb/train": 30_000,
    "goemotions/train": 18_000,
    "amazon-electronics/all": 7_000,
    "app-reviews/all": 6_000,
    "amazon-books/all": 6_000,
    "amazon-dvd/all": 6_000,
}
REWORDED_FROM = {"sst5/train": 24_000, "cebab/train": 8_000, "tweeteval/train": 4_000}
FLIPPED = 9_000
LONE_WORDS = 20_000
_NEGATION = re.compile(r"\b(is|was|are|were|would|will|did|do|does)(n't| not)?\b(?!')")


def texts(data: Path, words: list[str], table: NDArray[np.float32]) -> list[str]:
    """`words` are by falling frequency. Asking about each alone passes on the teacher's lexicon."""
    chance, found = random.Random(0), []
    for name, count in SENTENCES_FROM.items():
        parts = (part for _, text in corpus.pairs(data, name) for part in corpus.sentences(text))
        short = list(dict.fromkeys(part for part in parts if 8 <= len(part) <= LONGEST))
        found += chance.sample(short, min(count, len(short)))
    flippable = [text for text in found if len(text) < 70 and _NEGATION.search(text)]
    found += map(_flipped, chance.sample(flippable, FLIPPED))
    found += [word for word in words if word.isalpha() and word.islower()][:LONE_WORDS]
    neighbours = _neighbours(words, table)
    for name, count in REWORDED_FROM.items():
        short = [text for _, text in corpus.pairs(data, name) if 20 <= len(text) <= LONGEST]
        found += (_reworded(short[i % len(short)], neighbours, chance) for i in range(count))
    return list(dict.fromkeys(found))


def _neighbours(words: list[str], table: NDArray[np.float32]) -> dict[str, list[str]]:
    """The nearest words to each common word. Opposites are among them, as the teacher will see."""
    rows = [i for i in range(100, 40_000) if words[i].isalpha()]
    units = table[rows] / np.linalg.norm(table[rows], axis=1, keepdims=True)
    found = {}
    for start in range(0, 20_000, 1000):
        nearest = np.argpartition(-units[start : start + 1000] @ units.T, 16)[:, :16]
        for i, near in enumerate(np.sort(nearest).tolist(), start):
            found[words[rows[i]]] = [words[rows[j]] for j in near]
    return found


def _reworded(text: str, neighbours: dict[str, list[str]], chance: random.Random) -> str:
    """With some words changed for neighbours, which puts rarer words into real sentences."""

    def swapped(word: re.Match[str]) -> str:
        is_swapped = word[0] in neighbours and chance.random() < 0.45
        return chance.choice(neighbours[word[0]]) if is_swapped else word[0]

    return re.sub(r"\b[a-z]{3,}\b(?!')", swapped, text)


def _flipped(text: str) -> str:
    """With its first negation removed, or with one put in."""
    return _NEGATION.sub(lambda verb: verb[1] if verb[2] else f"{verb[1]} not", text, count=1)
