"""Texts for the teacher to label, all from training splits or made from them."""

import random
import re
from pathlib import Path

import corpus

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
TWEETS = 22_000
FLIPPED = 9_000
LONE_WORDS = 20_000
_NEGATION = re.compile(r"\b(is|was|are|were|would|will|did|do|does)(n't| not)?\b(?!')")


def texts(data: Path, words: list[str]) -> list[str]:
    """`words` are by falling frequency. Asking about each alone passes on the teacher's lexicon."""
    chance, found = random.Random(0), []
    for name, count in SENTENCES_FROM.items():
        parts = (part for _, text in corpus.pairs(data, name) for part in corpus.sentences(text))
        short = list(dict.fromkeys(part for part in parts if 8 <= len(part) <= LONGEST))
        found += chance.sample(short, min(count, len(short)))
    flippable = [text for text in found if len(text) < 70 and _NEGATION.search(text)]
    found += map(_flipped, chance.sample(flippable, FLIPPED))
    found += [word for word in words if word.isalpha() and word.islower()][:LONE_WORDS]
    # The last tweets, which the teacher has not seen, keep their labels too: two opinions of each.
    found += [text for _, text in corpus.pairs(data, "tweeteval/train")[-TWEETS:]]
    return list(dict.fromkeys(found))


def _flipped(text: str) -> str:
    """With its first negation removed, or with one put in."""
    return _NEGATION.sub(lambda verb: verb[1] if verb[2] else f"{verb[1]} not", text, count=1)
