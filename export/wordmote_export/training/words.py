"""Which words a bundle gets, and the table row of each.

The listed words, which anyone can read back, are the first of the pretrained vectors' whatever the
training rows hold. Any other word of the rows is stored only as a short hash.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from wordmote import load_vectors
from wordmote.arrays import Cache
from wordmote.bundle.reader import shipped
from wordmote.encoder import ENGLISH
from wordmote.text import language, lexicon, rules
from wordmote.text.tokens import Tokeniser
from wordmote.text.vocabulary import WordList, short_hash

UNKNOWN = 0  # the table row of every unknown token
COMMON_ROWS = 3  # a listed word moves from its pretrained place only if this many rows have it
SPREAD = 0.4  # of pretrained values: GloVe's, which the rates suit
# These fall back to their parts, or are noise, as is one key struck again.
_SELDOM_NEEDED = re.compile(r".[-.,:/].|\d|(.)\1\1|^(.)\2$")


@dataclass(frozen=True)
class Words:
    rows: dict[str, int]  # the listed words, commonest first; those treated alike share a row
    hashed: dict[int, int]  # the same for the rows' own words, by hash
    pretrained: NDArray[np.float32]  # by row; zero for a listed word that the vectors lack
    adapts: NDArray[np.bool_]  # by row: whether training may move it
    importance: NDArray[np.float64]  # by row: its expected share of users' tokens

    def reader(self) -> Callable[[str], list[int]]:
        """A text's table rows, as the device will find them."""
        tokeniser = Tokeniser(WordList(self.rows, self.hashed), repairs=False)
        places = [*self.rows.values(), UNKNOWN, *self.hashed.values()]
        return lambda text: [places[row] for row in tokeniser.rows(text)]


def chunk_tokens(known: Container[str]) -> Callable[[str], list[str]]:
    """The device's rules, with a cache."""
    chunks = Cache[str, list[str]](lambda chunk: rules.tokens(chunk, known), 500_000)
    return lambda text: [token for chunk in text.split() for token in chunks[chunk]]


def listable(source_words: Sequence[str]) -> list[str]:
    """The words that a bundle may list, the most useful first."""
    # English vectors have other languages' commonest words, which would make such text seem known.
    is_english = not language.is_foreign(" ".join(source_words[:300]))

    def is_useful(word: str, rank: int) -> bool:
        if is_english and lexicon.entry(word.encode("utf-8", "replace")) == lexicon.FOREIGN:
            return False
        if re.search(r"\d{3}", word) or (rank > 3000 and _SELDOM_NEEDED.search(word)):
            return False
        return (word.isalpha() and word not in rules.RUN_TOGETHER) or rules.tokens(
            word, {word}
        ) == [word]

    words = (
        word for rank, word in enumerate(map(str.lower, source_words)) if is_useful(word, rank)
    )
    return list(dict.fromkeys([*rules.PLACEHOLDERS.values(), *words]))


def choose(
    texts: Sequence[str],
    listed: list[str],
    most_hashed: int,
    source_words: Sequence[str],
    source_table: NDArray[np.float32],
    same_words: Sequence[Sequence[str]] = (),
) -> Words:
    """The words of each group in `same_words` share one row."""
    leader = {word: group[0] for group in same_words for word in group}
    places = {"@unknown": UNKNOWN}
    rows = {word: places.setdefault(leader.get(word, word), len(places)) for word in listed}
    counts, own = _row_counts(texts, rows)
    hashed, count = {}, len(places)
    alike = {
        short_hash(word): places[first]
        for word, first in leader.items()
        if first in places and word not in rows
    }
    for key in sorted(own, key=lambda key: (-own[key], key))[:most_hashed]:
        if key not in alike:
            hashed[key], count = count, count + 1
        elif alike[key] != UNKNOWN:
            hashed[key] = alike[key]
    source = {word.lower(): i for i, word in reversed(list(enumerate(source_words)))}
    source |= {word: i for i, word in enumerate(source_words) if word.islower()}
    pretrained = np.zeros((count, source_table.shape[1]), np.float32)
    for word, row in places.items():
        if word in source:
            pretrained[row] = source_table[source[word]]
    pretrained *= _scale(source_table)
    # A hashed word starts from noise: its pretrained vector would tell which word it is.
    own_rows = pretrained[len(places) :]
    own_rows[:] = np.random.default_rng(0).normal(0, 0.3, own_rows.shape)
    adapts, importance = np.zeros(count, np.bool_), np.zeros(count)
    total = counts.total() + own.total() or 1
    for rank, (word, row) in enumerate(rows.items()):
        is_common = counts[word] >= (COMMON_ROWS if word in source else 1)
        importance[row] += 0.1 / (rank + 10) + is_common * counts[word] / total
        adapts[row] |= is_common
    for key, row in hashed.items():
        importance[row] += own[key] / total
        adapts[row] = True
    adapts[UNKNOWN], importance[UNKNOWN] = True, importance.max()
    return Words(rows, hashed, pretrained, adapts, importance)


def with_encoders_vectors(words: Words) -> Words:
    """Beside each listed word's vector, the one that the sentence encoder learned for it."""
    names, table = load_vectors(shipped(ENGLISH)).table()
    more = np.zeros((len(words.pretrained), table.shape[1]), np.float32)
    for name, vector in zip(names, table * _scale(table), strict=True):
        if (row := words.rows.get(name, UNKNOWN)) != UNKNOWN:
            more[row] = vector
    return replace(words, pretrained=np.hstack([words.pretrained, more]))


def _scale(table: NDArray[np.float32]) -> float:
    return SPREAD / float(table[:10_000].std() or 1)


def _row_counts(texts: Sequence[str], listed: Container[str]) -> tuple[Counter[str], Counter[int]]:
    """How many distinct rows have each listed word, and each hash of another word."""
    tokens_of, counts, own = chunk_tokens(listed), Counter[str](), Counter[int]()
    for distinct in {" ".join(tokens_of(text)) for text in texts}:
        counts.update(set(distinct.split()))
    for token in [token for token in counts if token not in listed]:
        own.update(dict.fromkeys(map(short_hash, rules.own_words(token)), counts.pop(token)))
    return counts, own
