"""How alike two texts are in subject: mostly by meaning, and partly by the words they share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..encoder import english, unit
from ..models.product import products
from .words import OPINIONS, stem, words

WORDS_SHARE = 0.2
BAG = 0.6  # the weight of the words' mean embedding, beside the whole text's
TERMS, WORDS = 3000, 10_000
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
    """It is fitted to some texts and their encodings, which are `fitted`, and then places any."""

    def __init__(self, texts: list[str], encodings: Floats) -> None:
        self._meaning, said = english().meaning, list(map(words, texts))
        opinions = sum(not OPINIONS.isdisjoint(text) for text in said)
        self._is_opinionated = opinions >= OPINIONATED * len(texts)
        said = list(map(_subjects, said))
        counts = Counter(chain.from_iterable(map(_stems, said)))
        self._terms = _Weights([x for x in counts.most_common(TERMS) if x[1] > 1], len(texts))
        self._words = _Weights(Counter(chain(*said)).most_common(WORDS), len(texts))
        self._word_meanings = english().encode(list(self._words.columns))[:, self._meaning].copy()
        bags = self._bags(said)
        # One text is its own mean, and would have no direction left.
        self._mean, self._mean_bag = (
            rows.sum(0) / np.float32(len(texts) + 1) for rows in (encodings[:, self._meaning], bags)
        )
        self.width = len(self._terms.columns)
        self.fitted = self._points(said, encodings, bags)

    def meanings(self, encodings: Floats) -> Floats:
        """At length 1, without what all the texts share, and without praise or complaint."""
        return self._without_opinions(encodings[:, self._meaning] - self._mean)

    def points(self, texts: list[str], encodings: Floats) -> Points:
        said = [_subjects(words(text)) for text in texts]
        return self._points(said, encodings, self._bags(said))

    def _points(self, said: list[list[str]], encodings: Floats, bags: Floats) -> Points:
        terms, share = [], np.float32(WORDS_SHARE)
        for text in said:
            found, weights = self._terms.of(_stems(text))
            terms.append((found, weights * np.sqrt(share / max(weights.dot(weights), share))))
        bags = self._without_opinions(bags - self._mean_bag) * bags.any(1, keepdims=True)
        meanings = unit(self.meanings(encodings) + np.float32(BAG) * bags)
        return Points(meanings * np.sqrt(1 - share), terms)

    def _bags(self, said: list[list[str]]) -> Floats:
        """The mean of the words' own embeddings, in which a rare word counts for more."""
        found = np.empty((len(said), self._word_meanings.shape[1]), np.float32)
        for row, (columns, weights) in zip(found, map(self._words.of, said), strict=True):
            row[:] = weights.dot(self._word_meanings.take(columns, 0))
        return unit(found)

    def _without_opinions(self, vectors: Floats) -> Floats:
        if self._is_opinionated:
            dot, opinions = products()[0], _opinions()
            vectors = vectors - dot(dot(vectors, opinions), opinions.T)
        return unit(vectors)


class _Weights:
    """Inverse document frequencies, from each word's count of texts. The commonest is column 0."""

    def __init__(self, counts: list[tuple[str, int]], texts: int) -> None:
        self.columns = {word: i for i, (word, _) in enumerate(counts)}
        self._weights = 1 + np.log(texts / np.array([count for _, count in counts], np.float32))

    def of(self, text: Iterable[str]) -> tuple[Indices, Floats]:
        found = np.array([self.columns[word] for word in text if word in self.columns], np.intp)
        return found, self._weights[found]


def _subjects(text: list[str]) -> list[str]:
    return [word for word in dict.fromkeys(text) if word not in OPINIONS]


def _stems(text: list[str]) -> list[str]:
    return list(dict.fromkeys(map(stem, text)))


@cache
def _opinions() -> Floats:
    """[dimensions, directions], at right angles: those in which an opinion moves a subject."""
    encoder = english()
    ways = ["{}", *_VERDICTS, *(f"{{}} is {word}" for word in sorted(OPINIONS))]
    encodings = encoder.encode([way.format(subject) for way in ways for subject in _SUBJECTS])
    means = encodings[:, encoder.meaning].reshape(len(ways), len(_SUBJECTS), -1).mean(1)
    return np.linalg.svd(means[1:] - means[0], full_matrices=False)[2][:OPINION_DIRECTIONS].T
