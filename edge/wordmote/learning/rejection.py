"""Turning off-topic text away, for `learn` and `train` alike: whether to, and from what score."""

import os
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..encoder import Encoder, unit
from ..models.product import products
from ..text.terms import Terms

COST = 0.05  # the share of rows in scope that may be turned away though they would be right
PRIOR_ROWS = 10  # what the usual threshold is worth beside validation rows
_PARTICLE_OR_NUMBER = re.compile(r"\b(?:(on|off|up|down|in|out|over|back|away)|\d{1,3})\b")


def threshold(scores: Floats, right: NDArray[np.bool_], usual: float) -> float:
    """What a text's best score must reach, from the best `scores` of validation rows in scope.

    It is the score that costs `COST` of them, drawn towards the `usual` one if they are few.
    """
    if not right.any():
        return usual
    found = np.quantile(scores[right], min(COST / right.mean(), 1))
    return float(np.average([found, usual], weights=[len(scores), PRIOR_ROWS]))


@cache
def negative_sentences() -> list[str]:
    """Model-written sentences on no one subject."""
    return _lines("negative_sentences.txt")


@cache
def requests() -> list[str]:
    """Model-written questions and requests on many subjects, so a label may cover some of them."""
    return _lines("requests.txt")


def hard_negatives(texts: Sequence[str], labels: Sequence[Hashable]) -> list[str]:
    """The starts of unrelated sentences, each with a particle or a number that marks some label.

    If "off" tells one label from another, then nothing in the rows shows that "off" is not enough.
    """
    rows, uses = Counter(labels), Counter[tuple[str, Hashable]]()
    for text, label in zip(texts, labels, strict=True):
        uses.update({(word, label) for word in _PARTICLE_OR_NUMBER.findall(text.lower())})
    telling = {word for (word, label), count in uses.items() if count >= max(2, rows[label] / 2)}
    starts = [
        sentence.lower().split()[: 2 + i % 3] for i, sentence in enumerate(negative_sentences())
    ]
    return [
        " ".join([*words, last, particle] if particle else [*words, str(number), last])
        for turn, particle in enumerate(sorted(telling))
        for number, (*words, last) in enumerate(starts[turn::8], 1)
    ]


def cover_all_text(encoder: Encoder, points: Floats, terms: Terms, targets: Floats) -> bool:
    """Whether the labels are no topics that a text could be off.

    That shows in how alike two rows of one label are, beside two rows of different labels.
    """
    sizes = targets.sum(0)
    if np.count_nonzero(sizes > 1) < 2:
        return False
    if np.square(points).sum(1).mean() < 0.5:  # the encoder can't read them, so go by their words
        within, between, _ = _likeness(unit(terms.sums(512)), targets)
        return within < 1.5 * between
    within, between, each = _likeness(unit(points[:, encoder.meaning]), targets)
    explained = (within - between) / max(1 - between, 1e-6)
    opinions = (points[:, encoder.cues["opinion"]] @ targets / sizes.clip(1))[sizes > 1]
    are_opinions = min(opinions.max(), -opinions.min()) > 0.1 and explained < 0.2
    are_unrelated = explained < 0.12 and within < 0.4
    has_catch_all = ((each < 0.1) & (sizes >= max(sizes.sum() / 3, 5))).any()  # as "not spam" is
    return bool(are_opinions or are_unrelated or has_catch_all)


def _likeness(points: Floats, targets: Floats) -> tuple[float, float, Floats]:
    """The mean cosine within labels, between labels, and within each."""
    dot, sizes = products()[0], targets.sum(0)
    sums = dot(targets.T, points)
    squares, pairs = np.square(sums).sum(1), sizes * (sizes - 1)
    each = (squares - np.square(targets.T) @ np.square(points).sum(1)) / pairs.clip(1)
    between = (np.square(sums.sum(0)).sum() - squares.sum()) / (sizes.sum() ** 2 - sizes @ sizes)
    return float(np.average(each, weights=sizes * (sizes > 1))), float(between), each


def _lines(name: str) -> list[str]:
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        return file.read().splitlines()
