"""The rows that the shipped sentiment model learns from, and those that it is calibrated on."""

import random
from collections.abc import Iterator
from pathlib import Path

import corpus
import written
from corpus import TARGETS, Row

from wordmote import Classifier

MILD = {"negative": (0.92, 0.08, 0.0), "positive": (0.0, 0.08, 0.92)}
REVIEWS_FROM = {**dict.fromkeys(corpus.AMAZON, 1200), "app-reviews/all": 5000, "imdb/train": 1500}
LONGEST_REVIEW = 900  # characters
LONGEST_NEUTRAL_PHRASE = 20  # a longer piece of a review that is rated neutral is mostly mixed
BURIED = 700
APOSTROPHES_LOST = 2500
LETTERS = (18_000, 12_000, 9_000)  # of each label
FURTHER_SENTENCES = {"imdb/train": 45_000, "amazon-dvd/all": 10_000}


def training(data: Path, taught: list[Row]) -> list[Row]:
    """`taught` are the rows that the teacher or the screen labelled."""
    graded = TARGETS | MILD
    phrases = [
        Row(text, graded[label])
        for i, (label, text) in enumerate(corpus.pairs(data, "sst5/phrases-train"))
        if label != "neutral" or (i % 2 and len(text) <= LONGEST_NEUTRAL_PHRASE)
    ]
    tweets, built = corpus.rows(data, "tweeteval/train"), list(written.rows())
    rows = [
        *taught,
        *phrases,
        *corpus.rows(data, "sst5/train") * 2,
        *tweets,
        # Only a sixth of these tweets are negative, which says more of their day than of language.
        *[row for row in tweets if row.target == TARGETS["negative"]],
        *corpus.rows(data, "cebab/train"),
        *corpus.restaurants(data)[0] * 3,
        *corpus.questions(data),
        *(Row(text, TARGETS["neutral"]) for text in corpus.lines(data, "questions")[::5]),
        *built,
    ]
    for name, count in REVIEWS_FROM.items():
        rows += [row for row in corpus.rows(data, name) if len(row.text) < LONGEST_REVIEW][:count]
    return [*rows, *_buried_verdicts([*taught, *built]), *_apostrophes_lost([*taught, *built])]


def revision(data: Path, rows: list[Row], screen: Classifier) -> list[Row]:
    """For the last passes: `rows` and more, with an earlier model's opinion on films and posts.

    People's labels there are noisy, and a student that has learned them by heart is too sure.
    """
    names = ("sst5/train", "sst5/phrases-train", "tweeteval/train")
    noisy = {text for name in names for _, text in corpus.pairs(data, name)}
    labelled = [row for row in rows if row.text in noisy] + corpus.rows(data, "goemotions/train")
    found = [row for row in rows if row.text not in noisy]
    for row, answer in zip(
        labelled, screen.classify_many(row.text for row in labelled), strict=True
    ):
        second = answer.scores.values() or row.target
        found.append(
            Row(row.text, tuple((a + b) / 2 for a, b in zip(row.target, second, strict=True)))
        )
    for name, count in FURTHER_SENTENCES.items():
        parts = [part for _, text in corpus.pairs(data, name) for part in corpus.sentences(text)]
        texts = random.Random(1).sample([part for part in parts if 20 < len(part) < 160], count)
        answers = zip(texts, screen.classify_many(texts), strict=True)
        found += [
            Row(text, tuple(answer.scores.values())) for text, answer in answers if answer.label
        ]
    return found


def letters(rows: list[Row]) -> list[Row]:
    """Sentences of every kind inside a letter's courtesies."""
    chance, bodies = random.Random(0), []
    sentences = [
        row for row in rows if 25 < len(row.text) < 110 and "thank" not in row.text.lower()
    ]
    for label, count in enumerate(LETTERS):
        bodies += chance.sample([row for row in sentences if row.target[label] > 0.8], count)
    return list(written.letters(bodies))


def calibration(data: Path) -> list[Row]:
    names = ("sst5/dev", "tweeteval/dev", "cebab/dev", "goemotions/dev")
    public = [row for name in names for row in corpus.rows(data, name)[:1100]]
    return [*public, *corpus.restaurants(data)[1], *written.read(written.DEV)]


def _apostrophes_lost(rows: list[Row]) -> list[Row]:
    """Some programs turn "wasn't" into two words, which the tokeniser never joins."""
    negated = [row for row in rows if "n't" in row.text]
    chosen = random.Random(0).sample(negated, APOSTROPHES_LOST)
    return [row._replace(text=row.text.replace("'", " ")) for row in chosen]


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
