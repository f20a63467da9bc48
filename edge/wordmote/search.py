"""Finding the texts that have a query's rare words, and then those that mean what it means."""

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats
from .encoder import encode, english, known_share
from .errors import InputError
from .heads.kernel import TEXTS_AT_ONCE
from .models.product import products
from .text import ngrams
from .text.keywords import Finder, keywords
from .text.messages import own_words

MEANING = 0.8  # its share of a score, if the encoder knows every word of the query
BUCKETS = 4096
EXACT = 0.9  # only a text that has exact words scores more
# A word that is unusual in English is rare if only so many of the texts have it, or this share.
RARE_TEXTS, RARE_SHARE = 3, 0.005
Item = TypeVar("Item")


class Queries:
    """Exact words count most, then meaning. Spelling counts too, for typos and other scripts."""

    def __init__(self, queries: list[str]) -> None:
        if not all(query.strip() for query in queries):
            raise InputError("The query is empty.")
        meanings, tokeniser = encode(queries), english().tokeniser
        share = MEANING * known_share(tokeniser(queries).counts)
        share *= meanings.any(1, keepdims=True)
        self._meanings = np.ascontiguousarray((meanings * share).T)
        self._ngrams = np.ascontiguousarray((ngrams.grams(queries, BUCKETS) * (1 - share)).T)
        self.keywords = list(map(keywords, queries))

    def scores(self, texts: list[str]) -> Floats:
        """[texts, queries], each at most 1."""
        found, finder = self.similarities(texts), Finder(texts)
        for column, words in zip(found.T, self.keywords, strict=True):
            has = finder.find(words)
            column[:] = _scores(column, has, words, has.sum(0), len(texts))
        return found

    def similarities(self, texts: list[str]) -> Floats:
        """The same, by meaning and spelling alone."""
        dot, own = products()[0], own_words(texts)
        found = dot(english().encode(own), self._meanings)
        for at in range(0, len(texts), TEXTS_AT_ONCE):
            part = slice(at, at + TEXTS_AT_ONCE)
            found[part] += dot(ngrams.grams(own[part], BUCKETS), self._ngrams)
        return found


def best_matches(
    query: str, batches: Iterable[tuple[list[str], list[Item]]], top: int
) -> list[tuple[float, Item]]:
    """The items of the `top` best texts with their scores, holding only one batch at a time.

    Which words are rare is known only at the end, so the best are kept for each set of words.
    """
    queries, best = Queries([query]), dict[bytes, list[tuple[float, int, Any, Item]]]()
    (words,), total = queries.keywords, 0
    counts = np.zeros(len(words), np.intp)
    unusual = np.array(list(words.values()), np.bool_)
    for texts, items in batches:
        similarities, has = queries.similarities(texts)[:, 0], Finder(texts).find(words)
        kinds = np.column_stack([has[:, unusual], has.all(1)])
        for i, similarity in enumerate(similarities.tolist()):
            best.setdefault(kinds[i].tobytes(), []).append(
                (-similarity, total + i, has[i], items[i])
            )
        best = {kind: sorted(matches)[:top] for kind, matches in best.items()}
        counts, total = counts + has.sum(0), total + len(texts)
    if not best:
        return []
    negated, _, rows, found = zip(*sorted(sum(best.values(), [])), strict=True)
    scores = _scores(-np.array(negated, np.float32), np.array(rows), words, counts, total)
    order = np.argsort(-scores, kind="stable")[:top].tolist()
    return [(scores.item(i), found[i]) for i in order if scores[i] > 0]


def _scores(
    similarities: Floats, has: NDArray[np.bool_], words: dict[str, bool], counts: Any, total: int
) -> Floats:
    """A text goes up a step if it has every word, and by steps for each rare one, the last most."""
    is_rare = np.array(list(words.values()), np.bool_)
    is_rare &= counts <= max(RARE_TEXTS, RARE_SHARE * total)
    heights = np.arange(1, is_rare.sum() + 1)
    steps = has[:, is_rare].dot(heights) + has.all(1) * bool(words)
    raised = (steps - 1 + similarities.clip(0.001, 1)) / (heights.sum() + 1)
    return np.where(steps, EXACT + (1 - EXACT) * raised, EXACT * similarities).astype(np.float32)
