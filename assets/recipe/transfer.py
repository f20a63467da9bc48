"""Texts for the teacher to label, all from training splits or made from them."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import corpus
import numpy as np
import written
from corpus import Row
from numpy.typing import NDArray

from wordmote import Classifier

LONGEST = 140  # characters: short texts teach the most for the teacher's time
# For each set: how many sentences the teacher is asked about, and how many the screen may label.
SENTENCES_FROM = {
    "cebab/train": (14_000, 0),
    "app-reviews/all": (12_000, 3_000),
    "amazon-kitchen/all": (15_000, 4_000),
    "amazon-electronics/all": (13_000, 3_000),
    "goemotions/train": (14_000, 4_000),
    "imdb/train": (22_000, 22_000),
    "amazon-books/all": (3_000, 4_000),
    "amazon-dvd/all": (4_000, 5_000),
    "banking77/train": (2_500, 0),
}
LINES_FROM = {"multidogo": 2_500, "sgd": 3_500, "wordnet-examples": 14_000}
SURE = 0.93
TWEETS = 14_000
FLIPPED = 6_000
LONE_WORDS = 14_000
VARIANTS = 9
MOST = 130_000  # of all those texts: twenty minutes of the teacher's time
_NEGATION = re.compile(r"\b(is|was|are|were|would|will|did|do|does)(n't| not)?\b(?!')")


def screened(data: Path, screen: Classifier) -> tuple[list[str], list[Row]]:
    """The sentences that an earlier model is least sure of, and rows for some that it is sure of.

    The teacher is a few hundred times slower than `screen`, so its time goes on the former.
    """
    chance, asked, sure = random.Random(0), [], []
    for name, (doubted, trusted) in SENTENCES_FROM.items():
        parts = (part for _, text in corpus.pairs(data, name) for part in corpus.sentences(text))
        short = list(dict.fromkeys(part for part in parts if 8 <= len(part) <= LONGEST))
        pool = chance.sample(short, min(2 * (doubted + trusted), len(short)))
        answers = zip(pool, screen.classify_many(pool), strict=True)
        rows = [
            Row(text, tuple(answer.scores.values())) for text, answer in answers if answer.label
        ]
        # With some chance in the order, since the screen is also wrong where it is sure.
        rows.sort(key=lambda row: max(row.target) + chance.uniform(0, 0.3))
        asked += [row.text for row in rows[:doubted]]
        sure += [row for row in rows[doubted:] if max(row.target[::2]) > SURE][:trusted]
    return asked, sure


def texts(data: Path, asked: list[str], words: list[str], table: NDArray[np.float32]) -> list[str]:
    """`words` are by falling frequency. Asking about each alone passes on the teacher's lexicon."""
    chance = random.Random(0)
    flippable = [text for text in asked if len(text) < 70 and _NEGATION.search(text)]
    found = [*asked, *map(_flipped, chance.sample(flippable, FLIPPED))]
    for name, count in LINES_FROM.items():
        lines = [line for line in corpus.lines(data, name) if 15 <= len(line) <= LONGEST]
        found += chance.sample(lines, count)
    restaurants = [row.text for row in corpus.restaurants(data)[0]]
    found += restaurants
    found += [part for text in restaurants for part in re.split(r",? but |, and | - ", text)]
    seeds = [row.text for row in written.texts()] * VARIANTS
    found += _variants(seeds + [text for text in restaurants if len(text) < 90] * 3, words, table)
    found += [word for word in words if word.isalpha() and word.islower()][:LONE_WORDS]
    # The last tweets keep their labels too, which gives two opinions of each.
    found += [text for _, text in corpus.pairs(data, "tweeteval/train")[-TWEETS:]]
    found = list(dict.fromkeys(found))
    random.Random(0).shuffle(found)
    return found[:MOST]


def _flipped(text: str) -> str:
    """With its first negation removed, or with one put in."""
    return _NEGATION.sub(lambda verb: verb[1] if verb[2] else f"{verb[1]} not", text, count=1)


def _variants(seeds: list[str], words: list[str], table: NDArray[np.float32]) -> Iterator[str]:
    """Each text with some of its words changed for their neighbours, opposites included."""
    chance, common = random.Random(0), words[:25_000]
    units = table[: len(common)] / np.linalg.norm(table[: len(common)], axis=1, keepdims=True)
    used = set(re.findall(r"[a-z]{3,}", " ".join(seeds)))
    near = {}
    for row, word in enumerate(common):
        if row > 120 and word in used:
            found = (common[i] for i in np.argsort(-(units @ units[row]))[1:16])
            near[word] = [w for w in found if w.isalpha() and _ending(w) == _ending(word)][:7]

    def changed(word: re.Match[str]) -> str:
        return chance.choice(near.get(word[0]) or [word[0]]) if chance.random() < 0.45 else word[0]

    return (re.sub(r"\b[a-z]+\b(?!')", changed, text) for text in seeds)


def _ending(word: str) -> str | None:
    return next(filter(word.endswith, ("ing", "ed", "ly", "s")), None)
