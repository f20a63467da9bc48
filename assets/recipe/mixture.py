"""The rows that the shipped sentiment model learns from, and those that it is calibrated on."""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import corpus
import written
from corpus import TARGETS, Row

MILD = {"negative": (0.88, 0.12, 0.0), "positive": (0.0, 0.12, 0.88)}
REVIEWS_FROM = {**dict.fromkeys(corpus.AMAZON, 2500), "app-reviews/all": 7000, "imdb/train": 2500}
LONGEST_REVIEW = 1100  # characters
BURIED = 1200


def training(data: Path, taught: list[Row]) -> list[Row]:
    """`taught` are the rows that the teacher labelled."""
    graded = TARGETS | MILD
    phrases = [Row(text, graded[label]) for label, text in corpus.pairs(data, "sst5/phrases-train")]
    tweets = corpus.rows(data, "tweeteval/train")
    rows = [
        *taught,
        *(row for i, row in enumerate(phrases) if i % 2 or row.target != TARGETS["neutral"]),
        *corpus.rows(data, "sst5/train") * 2,
        *tweets,
        # Only a sixth of these tweets are negative, which says more of their day than of language.
        *[row for row in tweets if row.target == TARGETS["negative"]],
        *corpus.rows(data, "cebab/train"),
        *corpus.questions(data),
        *written.rows(),
    ]
    for name, count in REVIEWS_FROM.items():
        rows += [row for row in corpus.rows(data, name) if len(row.text) < LONGEST_REVIEW][:count]
    return [*rows, *_buried_verdicts([*taught, *written.rows()])]


def calibration(data: Path) -> list[Row]:
    names = ("sst5/dev", "tweeteval/dev", "cebab/dev", "goemotions/dev")
    return [row for name in names for row in corpus.rows(data, name)[:1100]]


def without(rows: Iterable[Row], texts: Iterable[str]) -> list[Row]:
    """The rows that are none of `texts`, whatever their case, spacing and final stop."""

    def key(text: str) -> str:
        return "".join(text.casefold().replace(",", "").split()).rstrip(".!")

    barred = set(map(key, texts))
    return [row for row in rows if key(row.text) not in barred]


def _buried_verdicts(rows: list[Row]) -> Iterator[Row]:
    """Long plain texts with one opinion or none, so that length alone does not drown a verdict."""
    chance = random.Random(0)
    sentences = [row for row in rows if 20 < len(row.text) < 120]
    plain = [row.text.rstrip(".") + "." for row in sentences if row.target[1] > 0.85]
    verdicts = [row for row in sentences if max(row.target[0], row.target[2]) > 0.97]
    for i in range(BURIED):
        # Few distinct sentences in some, since real filler often repeats itself.
        pool = chance.sample(plain, chance.choice([1, 3, 60, 60]))
        parts = chance.choices(pool, k=chance.choice([2, 4, 8, 20, 55]))
        if i % 5 == 0:
            yield Row(" ".join(parts), TARGETS["neutral"])
        else:
            verdict = chance.choice(verdicts)
            parts.insert(chance.choice([0, len(parts), len(parts)]), verdict.text)
            yield Row(" ".join(parts), verdict.target)
