"""Sentences that many messages share whatever their subject, such as a form's or a firm's own."""

from __future__ import annotations

import re
from collections import Counter
from itertools import chain, islice

import numpy as np

from ..arrays import Floats
from ..encoder import english, unit

LEAST_TEXTS, LEAST_SHARE = 10, 0.01
MOST_TESTED = 60
TESTED_ON = 50  # texts that have the sentence
ALIKE = 0.1  # the mean cosine from which those texts have a subject in common
_END = re.compile(r"(?<=[.!?:])\s+(?![\sa-z])|\n\s*(?![\sa-z])")  # a wrapped line goes on


def sentences(text: str) -> list[str]:
    return [" ".join(part.split()) for part in _END.split(text) if part and not part.isspace()]


def boilerplate(texts: list[list[str]]) -> set[str]:
    """Of different texts, given as their sentences.

    "Where is my order?" may be common too, but then what comes with it is about orders.
    """
    counts = Counter(chain.from_iterable(dict.fromkeys(text) for text in texts if text[1:]))
    least = max(LEAST_TEXTS, LEAST_SHARE * len(texts))
    common = {sentence for sentence, count in counts.most_common(MOST_TESTED) if count >= least}
    if not common:
        return common
    rests = [(text, rest) for text in texts if (rest := [x for x in text if x not in common])]
    if len(rests) < len(texts) / 2:  # stock sentences are what these texts say
        return set()

    def meanings(having: str | None, most: int) -> Floats:
        some = (" ".join(rest) for text, rest in rests if having is None or having in text)
        found = english().encode(islice(some, most))
        return found[found.any(1), english().meaning]

    usual = meanings(None, 10 * TESTED_ON)
    mean = usual.sum(0) / np.float32(max(len(usual), 1))
    return {x for x in common if _likeness(unit(meanings(x, TESTED_ON) - mean)) < ALIKE}


def _likeness(vectors: Floats) -> float:
    """The mean cosine of two of them: 1 if they are too few to tell."""
    if (count := len(vectors)) < LEAST_TEXTS:
        return 1.0
    return float((np.square(vectors.sum(0)).sum() - count) / (count * (count - 1)))
