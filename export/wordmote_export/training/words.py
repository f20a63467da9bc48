"""Which words a bundle gets, most useful first, and the table row of each."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordmote import text as tokeniser
from wordmote.cache import Cache

UNKNOWN = 0  # the table row of every unknown token
# Privacy: a token's place in the bundle depends on the training rows only if this many distinct
# rows have it. A token that the pretrained vectors lack needs more, and is never a long number.
COMMON_ROWS = 3
NEW_WORD_ROWS = 5
_PRIVATE = re.compile(r"(?:\d\D*){5}|.{30}")
_SELDOM_NEEDED = re.compile(r".[-.,:/].|\d|(.)\1\1")  # these fall back to their parts, or are noise


@dataclass(frozen=True)
class Words:
    words: list[str]
    rows: dict[str, int]  # words that must be treated alike share a row
    pretrained: NDArray[np.float32]  # by row; zero for a word that the vectors lack
    adapts: NDArray[np.bool_]  # by row: whether training may move it
    importance: NDArray[np.float64]  # by row: its expected share of users' tokens


def chunk_tokens(known: Container[str]) -> Callable[[str], list[str]]:
    """The device's tokeniser, with a cache."""
    chunks = Cache[str, list[str]](lambda chunk: tokeniser.tokens(chunk, known), 500_000)
    return lambda text: [token for chunk in text.split() for token in chunks[chunk]]


def ranked(texts: Iterable[str], source_words: Sequence[str]) -> dict[str, tuple[float, bool]]:
    """Candidate words by falling expected frequency, each with that and whether it is common."""
    ranks: dict[str, int] = {}
    for place, word in enumerate(source_words):
        ranks.setdefault(word.lower(), place)
    tokens_of = chunk_tokens(ranks)
    counts: Counter[str] = Counter()
    for distinct in {" ".join(tokens_of(text)) for text in texts}:
        counts.update(set(distinct.split()))
    total = counts.total() or 1
    found = {}
    for word in ranks.keys() | counts.keys():
        rank, count = ranks.get(word), counts[word]
        fallback = rank is None or (rank > 3000 and bool(_SELDOM_NEEDED.search(word)))
        common = count >= (NEW_WORD_ROWS if fallback else COMMON_ROWS)
        if fallback and (not common or _PRIVATE.search(word)):
            continue
        if not common and not word.isalpha() and tokeniser.tokens(word, {word}) != [word]:
            continue  # the tokeniser never gives this one
        zipf = 0.0 if rank is None else 0.1 / (rank + 10)
        found[word] = zipf + common * count / total, common
    return dict(sorted(found.items(), key=lambda item: (-item[1][0], item[0])))


def choose(
    candidates: dict[str, tuple[float, bool]],
    count: int,
    source_words: Sequence[str],
    source_table: NDArray[np.float32],
    same_words: Sequence[Sequence[str]] = (),
) -> Words:
    """The first `count` candidates. The words of each group in `same_words` share one row."""
    words = list(candidates)[:count]
    source = {word.lower(): i for i, word in reversed(list(enumerate(source_words)))}
    source |= {word: i for i, word in enumerate(source_words) if word.islower()}
    leader = {word: group[0] for group in same_words for word in group}
    places = {"@unknown": UNKNOWN}
    rows = {word: places.setdefault(leader.get(word, word), len(places)) for word in words}
    pretrained = np.zeros((len(places), source_table.shape[1]), np.float32)
    for word, row in places.items():
        if word in source:
            pretrained[row] = source_table[source[word]]
    pretrained *= 0.4 / (source_table[:10_000].std() or 1)  # GloVe's scale, which the rates suit
    adapts, importance = np.zeros(len(places), np.bool_), np.zeros(len(places))
    for word, row in rows.items():
        importance[row] += candidates[word][0]
        adapts[row] |= candidates[word][1]
    adapts[UNKNOWN], importance[UNKNOWN] = True, importance.max()
    return Words(words, rows, pretrained, adapts, importance)
