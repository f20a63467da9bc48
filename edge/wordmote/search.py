"""Finding the texts that mean what a query means."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from .arrays import Floats
from .encoder import encode, english, known_share
from .errors import InputError
from .heads.kernel import TEXTS_AT_ONCE
from .models.product import products
from .text import ngrams

MEANING = 0.8  # its share of a score, if the encoder knows every word of the query
BUCKETS = 4096
Item = TypeVar("Item")


class Queries:
    """Meaning counts most. Spelling counts too, to find names, codes and other scripts."""

    def __init__(self, queries: list[str]) -> None:
        if not all(query.strip() for query in queries):
            raise InputError("The query is empty.")
        meanings, tokeniser = encode(queries), english().tokeniser
        share = MEANING * known_share(tokeniser(queries).counts)
        share *= meanings.any(1, keepdims=True)
        self._meanings = np.ascontiguousarray((meanings * share).T)
        self._spellings = np.ascontiguousarray((ngrams.grams(queries, BUCKETS) * (1 - share)).T)

    def scores(self, texts: list[str]) -> Floats:
        """[texts, queries], each at most 1."""
        dot = products()[0]
        found = dot(encode(texts), self._meanings)
        for at in range(0, len(texts), TEXTS_AT_ONCE):
            part = slice(at, at + TEXTS_AT_ONCE)
            found[part] += dot(ngrams.grams(texts[part], BUCKETS), self._spellings)
        return found


def best_matches(
    query: str, batches: Iterable[tuple[list[str], list[Item]]], top: int
) -> list[tuple[float, Item]]:
    """The items of the `top` best texts with their scores, holding only one batch at a time."""
    queries, best = Queries([query]), list[tuple[float, Item]]()
    for texts, items in batches:
        scores = queries.scores(texts)[:, 0]
        order = np.argsort(-scores, kind="stable")[:top].tolist()
        best += [(scores.item(i), items[i]) for i in order if scores[i] > 0]
        best = sorted(best, key=lambda match: -match[0])[:top]
    return best
