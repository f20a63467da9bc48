"""Texts that stand for all that was not taught."""

import os
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache

import numpy as np

from ..models.encoder import Floats, Indices
from ..text import lexicon
from .ridge import times_transposed

_PARTICLE_OR_NUMBER = re.compile(r"\b(?:(on|off|up|down|in|out|over|back|away)|\d{1,3})\b")
TELLING_SHARE = 0.3  # of a label's rows, which must have such a word
DECOYS_EACH = 48
KEPT = 400
LOOSE_ROWS = 0.3  # the share of rows that are less like their label than an off-topic text may be
SMALL_LEVEL = 9  # in the lexicon: commoner words give a text no subject


def everyday() -> list[str]:
    """Model-written sentences on no one subject."""
    return _lines("everyday.txt")


def requests() -> list[str]:
    """Model-written questions and requests on many subjects, so a label may cover some of them."""
    return _lines("requests.txt")


def near_misses(others: Floats, points: Floats, targets: Floats) -> Indices:
    """The `KEPT` of `others` that are most like the rows, without being as like them as rows are.

    Those further off score nothing anyway, and those nearer may well have one of the labels.
    """
    cosines = times_transposed(points, points)
    np.fill_diagonal(cosines, -1)
    fellows = np.where(times_transposed(targets, targets) > 0, cosines, -1).max(1)
    fellows = fellows[fellows > -1]
    nearness = times_transposed(others, points).max(1)
    inside = np.count_nonzero(nearness >= np.quantile(fellows, LOOSE_ROWS)) if len(fellows) else 0
    return np.sort(np.argsort(nearness, kind="stable")[: max(len(others) - inside, KEPT)][-KEPT:])


def decoys(texts: Sequence[str], labels: Sequence[Hashable]) -> list[str]:
    """The starts of everyday sentences, each with a particle or a number that marks some label.

    If "off" tells one label from another, then nothing in the rows shows that "off" is not enough.
    """
    rows, uses = Counter(labels), Counter[tuple[str, Hashable]]()
    for text, label in zip(texts, labels, strict=True):
        uses.update({(particle, label) for particle in _PARTICLE_OR_NUMBER.findall(text.lower())})
    telling = {word for (word, y), n in uses.items() if n >= max(2, TELLING_SHARE * rows[y])}
    starts, found = _starts(), []
    step = len(starts) // DECOYS_EACH
    for turn, particle in enumerate(sorted(telling)):
        for number, (*words, last) in enumerate(starts[turn % step :: step], 1):
            ending = [last, particle] if particle else [str(number), last]
            found.append(" ".join(words + ending))
    return found


@cache
def _lines(name: str) -> list[str]:
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        return file.read().splitlines()


@cache
def _starts() -> list[list[str]]:
    starts = (re.findall(r"[a-z']+", s.lower())[: 2 + i % 4] for i, s in enumerate(everyday()))
    return [words for words in starts if words and min(map(_level, words)) < SMALL_LEVEL]


def _level(word: str) -> int:
    return lexicon.level(lexicon.entry(word.encode()))
