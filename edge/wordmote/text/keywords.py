"""A query's exact words, and the texts that have them."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..arrays import Cache, Indices
from ..bundle.reader import Bundle, shipped
from .vocabulary import Vocabulary

COMMON_WORDS = 5_000  # of English; any other word is unusual
LONGEST_KEYWORDS = 3  # words; a longer query is a sentence, where only names and codes are unusual
_PART = re.compile(r"\d+|[^\W\d_]+")


def keywords(query: str) -> dict[str, bool]:
    """Each word, the commonest in English first, and whether it is unusual.

    A code such as KX-4471 is one word, `kx 4471`.
    A sentence's usual words count only together, as one phrase.
    """
    chunks, found = re.sub(r"['’]s\b", "", query).split(), {}
    for place, chunk in enumerate(chunks):
        if not (parts := _PART.findall(_folded(chunk))):
            continue
        whole = "".join(parts)
        if not whole.isalpha() or "@" in chunk:
            is_code = len(whole) > 4 or sum(map(str.isdigit, whole)) > 2  # not "22nd" or "11am"
            is_unusual = is_code and _rank(whole) > COMMON_WORDS
        else:
            is_keyword = len(chunks) <= LONGEST_KEYWORDS or (place and chunk.istitle())
            common = COMMON_WORDS if is_keyword else len(_ranks()[1]) - 1
            is_unusual = _rank(whole) > common and len(parts[-1]) > 2  # not "I've"
        found[" ".join(parts)] = is_unusual
    found = dict(sorted(found.items(), key=lambda item: _rank(item[0].replace(" ", ""))))
    if len(chunks) <= LONGEST_KEYWORDS:
        return found
    phrase = " ".join(_PART.findall(_folded(query)))
    return {word: True for word in found if found[word]} | ({phrase: False} if phrase else {})


class Finder:
    """It reads whole texts, as a name or a code may be in a signature or a quoted reply."""

    def __init__(self, texts: list[str]) -> None:
        self._texts = list(map(_folded, texts))
        self._places = Cache(self._having, 100_000)

    def find(self, words: Collection[str]) -> NDArray[np.bool_]:
        """[texts, words]: whether the text has the word, in any case, or its plural."""
        found = np.zeros((len(self._texts), len(words)), np.bool_)
        for column, word in enumerate(words):
            found[self._places[word], column] = True
        return found

    def _having(self, word: str) -> list[int]:
        parts = word.split()
        # Some scripts put no spaces between words, so only Latin letters and digits need an edge.
        before, after = (
            r"\d" if end.isdigit() else "[a-zß-ɏ]" if end <= "ɏ" else "(?!)"
            for end in (word[0], word[-1])
        )
        plural = "s?" * word[-1].isalpha()
        pattern = re.compile(f"(?<!{before})" + r"[\W_]{0,2}".join(parts) + f"{plural}(?!{after})")
        part = max(parts, key=len)
        return [i for i, text in enumerate(self._texts) if part in text and pattern.search(text)]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _rank(word: str) -> int:
    """A word's place in English, the commonest first."""
    vocabulary, ranks = _ranks()
    row = vocabulary.row(word)
    return len(ranks) if row is None else ranks.item(row)


@cache
def _ranks() -> tuple[Vocabulary, Indices]:
    vocabulary = Vocabulary(Bundle(shipped("glove.mote")))
    return vocabulary, np.argsort(vocabulary.rows_by_frequency())
