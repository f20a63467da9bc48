"""The labelled rows that the teacher is fine-tuned on."""

import random
from pathlib import Path

import corpus
import written
from corpus import TARGETS, Row

LONGEST = 200  # characters
ROWS_FROM = {
    "sst5/train": 4500,
    "sst5/phrases-train": 4000,
    "goemotions/train": 2000,
    "cebab/train": 3500,
    "app-reviews/all": 1200,
    **dict.fromkeys(corpus.AMAZON, 200),
}
TWEETS = {"negative": 3000, "neutral": 3600, "positive": 2900}


def public(data: Path) -> list[Row]:
    rows = [*corpus.questions(data)[:500], *corpus.restaurants(data)[0]]
    for name, count in ROWS_FROM.items():
        rows += [row for row in corpus.rows(data, name) if len(row.text) < LONGEST][:count]
    tweets = corpus.rows(data, "tweeteval/train")
    for label, count in TWEETS.items():
        rows += [row for row in tweets if row.target == TARGETS[label]][:count]
    return rows


def services(data: Path) -> list[Row]:
    """The model-written texts, among enough of the public rows to keep those in mind."""
    chance = random.Random(0)
    built = [row for row in written.rows() if len(row.text) < 100]
    return [*written.texts(), *chance.sample(built, 700), *chance.sample(public(data), 1500)]
