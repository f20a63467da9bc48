"""From texts to their tokens' rows in a vocabulary, with counts of known and unknown words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .rules import PLACEHOLDERS, RUN_TOGETHER, is_emoji, is_latin, is_word, of_piece, own_words
from .scanner import COMPILED, Index, Reading, Scanner, pieces

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .vocabulary import Vocabulary, WordList

    Rows = NDArray[np.int32]

REPAIRED, KNOWN, UNKNOWN, EXCUSED = range(4)  # `Reading` says what they mean


class Tokens(NamedTuple):
    """A batch's tokens end to end. A text with none gets an unknown one, as a model needs a row."""

    rows: Rows
    starts: NDArray[np.intp]
    lengths: NDArray[np.intp]
    counts: NDArray[np.intp]  # [texts, 4]


class Tokeniser:
    """With `repairs`, a word that the vocabulary lacks is read as the one that it misspells."""

    def __init__(self, vocabulary: Vocabulary | WordList, repairs: bool = True) -> None:
        self.vocabulary, self._repairs = vocabulary, repairs
        self._unknown_row, self._has_hashes = len(vocabulary), vocabulary.hashed > 0
        self._scanner = Scanner(self._read, len(vocabulary))
        self._speller: Any = None
        # Characters to read before an index pays for itself. Uncompiled, it never does.
        self._unpaid = len(vocabulary) // 4

    def __contains__(self, word: str) -> bool:
        return self._row(word) >= 0

    def __call__(self, texts: list[str]) -> Tokens:
        if COMPILED and self._scanner.index is None:
            self._unpaid -= sum(map(len, texts))
            if self._unpaid < 0:
                self.build_index()
        rows, table = self._scanner.scan(texts)
        return Tokens(rows, table[:, 0], table[:, 1], table[:, 2:])

    def build_index(self) -> None:
        apart = [row for row in map(self.vocabulary.row, RUN_TOGETHER) if row is not None]
        self._scanner.index = Index(self.vocabulary.lines().decode(errors="replace"), apart)

    def with_spans(self, texts: list[str]) -> tuple[Tokens, NDArray[np.int32]]:
        """Also where each token's word starts and ends in its text, as [tokens, 2]."""
        spans = []
        for text in texts:
            found = []
            for kind, start, end, typed in pieces(text):
                found += [start, end] * len(self._scanner.piece(kind, typed).rows)
            spans += found or [0, 0]
        return self(texts), np.array(spans, np.int32).reshape(-1, 2)

    def rows(self, text: str) -> list[int]:
        return [row for chunk in text.split() for row in self._scanner.chunk(chunk).rows]

    def unknown(self, text: str) -> list[str]:
        """The words of a text that the bundle lacks and can't repair, each once."""
        lacked = [word for chunk in text.split() for word in self._scanner.chunk(chunk).lacked]
        return list(dict.fromkeys(lacked))

    def repaired(self, text: str) -> int:
        """How many of a text's tokens come from repairs."""
        return sum([self._scanner.chunk(chunk).repaired for chunk in text.split()])

    def words(self, text: str) -> list[tuple[int, int, bool, str | None]]:
        """Each word's or mark's start and end, whether it is known, and what it was repaired to."""
        found = []
        for kind, start, end, typed in pieces(text):
            tokens = list(of_piece(kind, typed, self))
            read: list[str] = []
            for token in tokens:
                read += (None if self._knows([token]) else self._meant(typed, token)) or [token]
            if tokens:
                meant = " ".join(read).replace(" n't", "n't").replace(" '", "'")
                found.append((start, end, self._knows(read), meant if read != tokens else None))
        return found

    def _read(self, kind: str, typed: str) -> Reading:
        reading = Reading()
        if self._scanner.index is None and typed.isalpha() and typed.isascii():
            word = typed.lower()  # most are just listed, and then need no second look-up
            if word not in RUN_TOGETHER and (row := self.vocabulary.row(word)) is not None:
                reading.add(row, 1, 0, 0)
                return reading
        for token in of_piece(kind, typed, self):
            before = reading.unknown + reading.excused
            if not self._look_up(token, reading):
                if meant := self._meant(typed, token):
                    self._add_repair(meant, reading)
                    continue
                self._add_unknown(typed, token, reading)
            if reading.unknown + reading.excused > before:
                reading.lacked.append(token)
        return reading

    def _row(self, word: str) -> int:
        if self._scanner.index is not None:
            row = self._scanner.index.row(word)
            if row >= 0 or word not in RUN_TOGETHER:
                return row
        found = self.vocabulary.row(word)
        return -1 if found is None else found

    def _look_up(self, token: str, reading: Reading) -> bool:
        """Add a listed token's row, or those of the training rows' own words that it is made of."""
        row = self._row(token)
        if row >= 0:
            reading.add(row, token.isalpha() or is_word(token), 0, 0)
            return True
        if not self._has_hashes:
            return False
        rows = [self.vocabulary.hashed_row(word) for word in own_words(token)]
        if not any(rows):
            return False
        for own in rows:
            reading.add(own or self._unknown_row, own is not None, own is None, 0)
        return True

    def _add_unknown(self, typed: str, token: str, reading: Reading) -> None:
        unknown = excused = 0
        if not token.isalpha() and (is_emoji(token) or not is_word(token)):
            excused = is_word(token)
        elif not token.isalpha() and any(map(str.isdigit, token)):
            excused = any(map(str.isalpha, token))  # a size or a model's name, but no bare number
        elif not is_latin(token):
            unknown = 1 + len(token) // 3  # such a script may put no spaces between words
        elif typed[:2].istitle():  # a name
            excused = 1
        else:
            unknown = 1
        reading.add(self._unknown_row, 0, unknown, excused)

    def _add_repair(self, tokens: list[str], reading: Reading) -> None:
        meant = Reading()
        for token in tokens:
            if not self._look_up(token, meant):
                meant.add(self._unknown_row, 0, 0, 0)
        for row in meant.rows:
            reading.add(row, 0, 0, 1)
            reading.repaired += row != self._unknown_row

    def _knows(self, tokens: list[str]) -> bool:
        reading = Reading()
        for token in tokens:
            if not self._look_up(token, reading):
                self._add_unknown("", token, reading)
        return reading.unknown + reading.excused == 0

    def _meant(self, typed: str, token: str) -> list[str] | None:
        """The known tokens that an unknown one is a misspelling of, if any."""
        if not self._repairs:
            return None
        if self._speller is None:
            from .spelling import Speller

            self._speller = Speller(self.vocabulary, self._knows)
        return self._speller.meant(token, typed[0].isupper())


def addresses(text: str) -> list[tuple[int, int, str]]:
    """The start, end and kind of each "url", "email" and "mention" in a text, in order."""
    return [(start, end, kind) for kind, start, end, _ in pieces(text) if kind in PLACEHOLDERS]
