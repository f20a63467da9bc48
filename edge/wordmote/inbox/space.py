"""How alike two texts are in subject: mostly by meaning, and partly by the words they share."""

from __future__ import annotations

from collections import Counter
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..encoder import english, unit
from ..models.product import products
from .words import OPINIONS, stem, words

WORDS_SHARE = 0.25
TERMS = 3000
OPINION_DIRECTIONS = 32  # with only a few, reviews still fall into praise and complaint
# Those directions also carry some meaning. They stay if fewer of the texts have an opinion word.
OPINIONATED = 0.05
_SUBJECTS = ("it", "the app", "the food", "this book", "your service", "the room", "the price")
_VERDICTS = (
    "I love {}",
    "I hate {}",
    "very happy with {}",
    "very disappointed with {}",
    "I recommend {}",
    "I would not recommend {}",
    "five stars for {}",
    "one star for {}",
)


class Points(NamedTuple):
    """Texts as vectors in two parts: a dense one, and the weights of a few terms each."""

    meanings: Floats
    terms: list[tuple[Indices, Floats]]

    def dense(self, width: int) -> Floats:
        found = np.zeros((len(self.terms), self.meanings.shape[1] + width), np.float32)
        found[:, width:] = self.meanings
        for row, (terms, weights) in zip(found, self.terms, strict=True):
            row[terms] = weights
        return found

    def similarities(self, columns: Floats) -> Floats:
        """[texts, others], where `columns` are the others' dense vectors, transposed."""
        found = products()[0](self.meanings, columns[-self.meanings.shape[1] :])
        for row, (terms, weights) in zip(found, self.terms, strict=True):
            row += weights.dot(columns.take(terms, 0))
        return found


class Space:
    """It is fitted to some texts and their encodings, and then places any."""

    def __init__(self, texts: list[str], encodings: Floats) -> None:
        self._meaning = english().meaning
        meanings = encodings[:, self._meaning]
        # One text is its own mean, and would have no direction left.
        self._mean = meanings.sum(0) / np.float32(len(meanings) + 1)
        opinions = sum(not OPINIONS.isdisjoint(words(text)) for text in texts)
        self._is_opinionated = opinions >= OPINIONATED * len(texts)
        counts = Counter(chain.from_iterable(map(_terms, texts)))
        common = [(term, count) for term, count in counts.most_common(TERMS) if count > 1]
        self._columns = {term: i for i, (term, _) in enumerate(common)}
        self._weights = np.array([1 + np.log(len(texts) / n) for _, n in common], np.float32)
        self.width = len(common)

    def meanings(self, encodings: Floats) -> Floats:
        """At length 1, without what all the texts share, and without praise or complaint."""
        centred = encodings[:, self._meaning] - self._mean
        if self._is_opinionated:
            dot, opinions = products()[0], _opinions()
            centred -= dot(dot(centred, opinions), opinions.T)
        return unit(centred)

    def points(self, texts: list[str], encodings: Floats) -> Points:
        terms, share = [], np.float32(WORDS_SHARE)
        for text in texts:
            found = np.array(
                [self._columns[t] for t in _terms(text) if t in self._columns], np.intp
            )
            weights = self._weights[found]
            terms.append((found, weights * np.sqrt(share / max(weights.dot(weights), share))))
        return Points(self.meanings(encodings) * np.sqrt(1 - share), terms)


def _terms(text: str) -> dict[str, None]:
    return dict.fromkeys([stem(word) for word in words(text) if word not in OPINIONS])


@cache
def _opinions() -> Floats:
    """[dimensions, directions], at right angles: those in which an opinion moves a subject."""
    encoder = english()
    ways = ["{}", *_VERDICTS, *(f"{{}} is {word}" for word in sorted(OPINIONS))]
    encodings = encoder.encode([way.format(subject) for way in ways for subject in _SUBJECTS])
    means = encodings[:, encoder.meaning].reshape(len(ways), len(_SUBJECTS), -1).mean(1)
    return np.linalg.svd(means[1:] - means[0], full_matrices=False)[2][:OPINION_DIRECTIONS].T
