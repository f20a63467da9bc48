"""The labelled rows that the sentiment model learns from, and those that it is calibrated on."""

import random
from collections.abc import Iterator
from pathlib import Path

import corpus
import written
from corpus import TARGETS, Row

MILD = {"negative": (0.92, 0.08, 0.0), "positive": (0.0, 0.08, 0.92)}
LONGEST_REVIEW = {**dict.fromkeys(corpus.AMAZON, 1200), "app-reviews/all": 900, "imdb/train": 2200}
LONGEST_NEUTRAL_PHRASE = 20  # a longer piece of a review that is rated neutral is mostly mixed
BURIED = 8000
APOSTROPHES_LOST = 25_000
LETTERS = (60_000, 40_000, 30_000)  # of each label


def sentences(data: Path) -> list[Row]:
    tweets = corpus.rows(data, "tweeteval/train")
    return [
        *corpus.rows(data, "sst5/train") * 2,
        *tweets,
        # Only a sixth of these tweets are negative, which says more of their day than of language.
        *[row for row in tweets if row.target == TARGETS["negative"]],
        *corpus.rows(data, "cebab/train"),
        *corpus.restaurants(data)[0] * 2,
    ]


def phrases(data: Path) -> list[Row]:
    graded = TARGETS | MILD
    return [
        Row(text, graded[label])
        for i, (label, text) in enumerate(corpus.pairs(data, "sst5/phrases-train"))
        if label != "neutral" or (i % 2 and len(text) <= LONGEST_NEUTRAL_PHRASE)
    ]


def labelled(data: Path) -> list[Row]:
    """The public sets' rows and the written ones."""
    rows = [*phrases(data), *sentences(data), *corpus.questions(data), *written.texts() * 4]
    rows += [Row(text, TARGETS["neutral"]) for text in corpus.lines(data, "questions")[::5]]
    for name, longest in LONGEST_REVIEW.items():
        rows += [row for row in corpus.rows(data, name) if len(row.text) < longest]
    return rows + [*written.rows()] * 2


def reshaped(rows: list[Row]) -> list[Row]:
    """Some of `rows` in other shapes, which change nothing of their targets."""
    return [*_letters(rows), *_buried_verdicts(rows), *_apostrophes_lost(rows)]


def calibration(data: Path) -> list[Row]:
    names = ("sst5/dev", "tweeteval/dev", "cebab/dev", "goemotions/dev")
    public = [row for name in names for row in corpus.rows(data, name)[:1100]]
    return [*public, *corpus.restaurants(data)[1], *written.read(written.DEV)]


def _letters(rows: list[Row]) -> Iterator[Row]:
    """Sentences of every kind inside a letter's courtesies."""
    chance, bodies = random.Random(0), []
    short = [row for row in rows if 25 < len(row.text) < 110 and "thank" not in row.text.lower()]
    for label, count in enumerate(LETTERS):
        bodies += chance.choices([row for row in short if row.target[label] > 0.8], k=count)
    return written.letters(bodies)


def _apostrophes_lost(rows: list[Row]) -> list[Row]:
    """Some programs turn "wasn't" into two words, which the tokeniser never joins."""
    negated = [row for row in rows if "n't" in row.text and len(row.text) < 200]
    chosen = random.Random(0).choices(negated, k=APOSTROPHES_LOST)
    return [row._replace(text=row.text.replace("'", " ")) for row in chosen]


def _buried_verdicts(rows: list[Row]) -> Iterator[Row]:
    """Long plain texts with one opinion or none, so that length alone does not drown a verdict."""
    chance = random.Random(0)
    short = [row for row in rows if 20 < len(row.text) < 120]
    plain = [row.text.rstrip(".") + "." for row in short if row.target[1] > 0.85]
    verdicts = [row for row in short if max(row.target[0], row.target[2]) > 0.97]
    for i in range(BURIED):
        # Few distinct sentences in some, since real filler often repeats itself.
        pool = chance.sample(plain, chance.choice([1, 3, 60, 60]))
        parts = chance.choices(pool, k=chance.choice([2, 2, 4, 4, 8, 8, 20, 40]))
        if i % 5 == 0:
            yield Row(" ".join(parts), TARGETS["neutral"])
        else:
            verdict = chance.choice(verdicts)
            parts.insert(chance.choice([0, len(parts), len(parts)]), verdict.text)
            yield Row(" ".join(parts), verdict.target)
