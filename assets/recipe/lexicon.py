"""Builds lexicon.bin: how common English words are, and weights that tell foreign words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import corpus
import numpy as np
import wordfreq
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from wordmote.text.lexicon import (
    BUCKETS,
    FOREIGN,
    SLOTS,
    TRIGRAMS,
    UNIT,
    WEIGHTS,
    features,
    hash_of,
    place,
)

LANGUAGES = "ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi"
LISTED = 50_000
CASUAL = ("tweeteval/train", "goemotions/train", "cebab/train", "amazon-electronics/all")

Frequencies = dict[str, float]


def build(words: Sequence[str], data: Path, languages: Iterable[str] = LANGUAGES.split()) -> bytes:
    """`words` are GloVe's, by falling frequency."""
    english, foreign = _english(data), _foreign(languages)
    misspelt = {wrong for wrong, _ in corpus.pairs(data, "misspellings/all")}
    foreigners = [word for word in words if _is_foreign(word, english, foreign)]
    natives = [
        word
        for word in words
        if re.fullmatch(r"(?!.*(.)\1\1)[a-z]+", word)
        and (word not in misspelt or english.get(word, 0) > 2e-6)
        and not _is_foreign(word, english, foreign)
    ]
    entries = dict.fromkeys(foreigners, FOREIGN)
    for rank, word in enumerate(natives[:LISTED], 1):
        entries[word] = min(int(np.log2(LISTED / rank)) + 1, FOREIGN - 1)
    slots, kept = _slots({word: entries[word] for word in words if word in entries})
    trigrams = _trigrams(word for word, entry in kept.items() if entry != FOREIGN)
    parts = slots.astype("<u2"), _weights(english, foreign, kept), trigrams.astype("<u4")
    return b"".join(part.tobytes() for part in parts)


def _trigrams(words: Iterable[str]) -> NDArray[np.uint32]:
    table = np.zeros(TRIGRAMS, np.uint32)
    padded = (f"  {word}  " for word in words)
    for trigram in {word[at : at + 3] for word in padded for at in range(len(word) - 2)}:
        a, b, c = (ord(letter) & 31 for letter in trigram)
        table[0, b, c] |= 1 << a
        table[1, a, c] |= 1 << b
        table[2, a, b] |= 1 << c
    return table


def _is_foreign(word: str, english: Frequencies, foreign: Frequencies) -> bool:
    here = english.get(word, 0)
    odds = 20 if here < 4e-6 else 100  # "bra" and "hay" are English, though commoner elsewhere
    return len(word) > 1 and here < 2e-5 and foreign.get(word, 0) > max(odds * here, 3e-6)


def _slots(entries: dict[str, int]) -> tuple[NDArray[np.uint16], dict[str, int]]:
    """The table, and the entries that it has room for: a full bucket turns later words away."""
    slots, filled, kept = np.zeros((BUCKETS, SLOTS), np.uint16), Counter[int](), {}
    for word, entry in entries.items():
        bucket, mark = place(hash_of(word.encode()))
        if filled[bucket] < SLOTS:
            slots[bucket, filled[bucket]] = mark | entry
            filled[bucket] += 1
            kept[word] = entry
    return slots, kept


def _english(data: Path) -> Frequencies:
    """Edited and casual English in equal parts."""
    texts = (text for name in CASUAL for _, text in corpus.pairs(data, name))
    typed = Counter(
        word for text in texts for word in re.findall(r"(?<![@#\w])[a-z]+\b", text.lower())
    )
    total = typed.total()
    found = {word: share / 2 for word, share in _frequencies("en", 80_000).items()}
    for word, count in typed.items():
        found[word] = found.get(word, 0) + count / total / 2
    return found


def _foreign(languages: Iterable[str]) -> Frequencies:
    """The languages in equal parts, a third of each typed without its accents."""
    found: Frequencies = {}
    languages = list(languages)
    for language in languages:
        for word, share in _frequencies(language, 15_000).items():
            bare = "".join(filter(str.isalpha, unicodedata.normalize("NFD", word)))
            for form, part in ((word, 2 / 3), (bare, 1 / 3)):
                found[form] = found.get(form, 0) + share * part / len(languages)
    return found


def _frequencies(language: str, count: int) -> Frequencies:
    shares = wordfreq.get_frequency_dict(language, "small" if count < 20_000 else "large")
    return {word: shares[word] for word in list(shares)[:count] if word.isalpha()}


def _weights(
    english: Frequencies, foreign: Frequencies, entries: dict[str, int]
) -> NDArray[np.int8]:
    words = sorted(english.keys() | foreign.keys())
    found = [features(word.encode(), entries.get(word, 0)) for word in words]
    ends = np.cumsum([0, *map(len, found)])
    table = csr_matrix((np.ones(ends[-1]), np.concatenate(found), ends), (len(words), WEIGHTS))
    shares = np.array([[side.get(word, 0) for word in words] for side in (english, foreign)])
    # Any short run of letters may be a common word in a language that is not among these.
    shares[1] += 0.1 * 11.0 ** -np.array([max(len(word), 2) for word in words], float)
    # Rare words count for more than their share, since they are what is like unseen words.
    weights = shares * shares.sum(axis=0) ** -0.4
    sides, rows = weights.nonzero()
    model = LogisticRegression(C=3.0, fit_intercept=False, max_iter=150)
    model.fit(table[rows], sides, weights[sides, rows] / weights[sides, rows].mean())
    return np.clip(np.round(model.coef_[0] / UNIT), -127, 127).astype(np.int8)
