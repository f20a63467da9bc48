"""From a batch of texts to its tokens' rows, with a count of each text's known and unknown words.

`text` has the rules. They run once for each distinct chunk between spaces, and the result is
cached. In a large batch, `index` finds the plain words first, and leaves only the other chunks.
"""

from __future__ import annotations

import re
from functools import cached_property
from itertools import chain, islice, repeat, starmap
from struct import Struct
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Cache
from . import rules
from .vocabulary import Vocabulary

if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import ModuleType

    from numpy.typing import NDArray

    from .index import Index

    Rows = NDArray[np.int32]

# A token's record. An excused token is one that the bundle lacks, but no sign of a text that it
# can't read: a name, an emoji, or a misspelling, which has the row of the word that was meant.
_FIELDS = 4
ROW, KNOWN, UNKNOWN, EXCUSED = range(_FIELDS)
RECORD = np.dtype((np.int32, _FIELDS))
_record, _RECORD_BYTES = Struct("=4i").pack, RECORD.itemsize
CACHED_CHUNKS = 50_000
LARGE_BATCH = 6000  # characters
_PLAIN = r"(?<![\w@])[a-z]{1,15}+(?!\w)"  # words that the index can look up


class Tokens(NamedTuple):
    """A batch's tokens end to end. A text with none gets an unknown one, as a model needs a row."""

    rows: Rows
    starts: NDArray[np.intp]
    lengths: NDArray[np.intp]
    counts: NDArray[np.int32]  # for each text, the sums of KNOWN, UNKNOWN and EXCUSED


class _Lacking(bytes):
    """A piece's records with its unknown words, so that listing those repairs nothing again."""

    words: list[str]


def _lacks(fields: list[tuple[int, int, int, int]]) -> bool:
    return any(unknown or excused for _, _, unknown, excused in fields)


class Tokeniser:
    def __init__(self, vocabulary: Vocabulary, repairs: bool = True) -> None:
        self.vocabulary = vocabulary
        self._repairs = repairs
        self.chunks = Cache(self._chunk_records, CACHED_CHUNKS)
        self._pieces = Cache(self._piece_records, CACHED_CHUNKS)  # they recur more than chunks do
        self._rows = Cache(vocabulary.row, CACHED_CHUNKS)
        self._lacked = Cache(self._chunk_lacked, CACHED_CHUNKS)
        self._unknown_row = len(vocabulary)
        self.nothing = _record(self._unknown_row, 0, 0, 0)
        self._unpaid = len(vocabulary) // 4  # characters to read before the index pays for itself

    def __contains__(self, word: str) -> bool:
        return self._rows[word] is not None

    def __call__(self, texts: list[str]) -> Tokens:
        size = sum(map(len, texts))
        if size >= LARGE_BATCH and self._pays(size):
            records, bounds = self._index.records(texts)
            starts, lengths = bounds[:-1], bounds[1:] - bounds[:-1]
        else:
            data, places, sizes = bytearray(), [], []
            for text in texts:
                part = b"".join(map(self.chunks.__getitem__, text.split())) or self.nothing
                places.append(len(data) // _RECORD_BYTES)
                sizes.append(len(part) // _RECORD_BYTES)
                data += part
            records = np.frombuffer(data, RECORD)
            starts, lengths = np.array(places, np.intp), np.array(sizes, np.intp)
        counts = np.add.reduceat(records, starts, 0, np.int32)
        return Tokens(records[:, ROW], starts, lengths, counts)

    def with_spans(self, texts: list[str]) -> tuple[Tokens, NDArray[np.int32]]:
        """Also where each token's word starts and ends in its text, as [tokens, 2]."""
        spans = []
        for text in texts:
            pieces = rules.spans(text)
            found = [at for piece, at in pieces for _ in self._pieces[piece][::_RECORD_BYTES]]
            spans += found or [(0, 0)]
        return self(texts), np.array(spans, np.int32)

    def many(self, chunks: list[str]) -> list[bytes]:
        """The records of each chunk. The new ones' words are found, and checked, together."""
        return self.chunks.many(chunks, self._chunks_records)

    def rows(self, chunk: str) -> list[int]:
        return memoryview(self.chunks[chunk]).cast("i")[ROW::_FIELDS].tolist()

    def unknown(self, text: str) -> list[str]:
        """The words of a text that the bundle lacks and can't repair, each once."""
        lacked = filter(None, map(self._lacked.__getitem__, text.split()))
        return list(dict.fromkeys(chain(*lacked)))

    def repaired(self, text: str) -> int:
        """How many of a text's tokens come from repairs."""
        records = np.frombuffer(b"".join(map(self.chunks.__getitem__, text.split())), RECORD)
        return int(records[records[:, ROW] != self._unknown_row, EXCUSED].sum())

    def read_as(self, typed: str, tokens: tuple[str, ...]) -> tuple[str, ...]:
        """The tokens of the word `typed`, with any misspelt one repaired."""
        repairs = (self.is_unknown(token) and self._meant(typed, token) for token in tokens)
        return tuple(
            t for token, meant in zip(tokens, repairs, strict=True) for t in meant or [token]
        )

    def is_unknown(self, token: str) -> bool:
        return token not in self and _lacks(self._fields(token))

    def _pays(self, size: int) -> bool:
        self._unpaid -= size
        return self._unpaid <= 0

    @cached_property
    def _spelling(self) -> ModuleType:
        from . import spelling

        return spelling

    @cached_property
    def _index(self) -> Index:
        from .index import Index

        return Index(self)

    def _chunk_records(self, chunk: str) -> bytes:
        if rules.is_plain(chunk) and (row := self.vocabulary.row(chunk.lower())) is not None:
            return _record(row, 1, 0, 0)
        return b"".join(map(self._pieces.__getitem__, rules.pieces(chunk)))

    def _chunks_records(self, chunks: list[str]) -> list[bytes]:
        split = list(map(rules.pieces, chunks))
        records = iter(self._pieces.many(list(chain.from_iterable(split)), self._pieces_records))
        return [b"".join(islice(records, len(pieces))) for pieces in split]

    def _chunk_lacked(self, chunk: str) -> list[str]:
        if self._unknown_row not in self.rows(chunk):
            return []
        parts = map(self._pieces.__getitem__, rules.pieces(chunk))
        return [word for part in parts if type(part) is _Lacking for word in part.words]

    def _piece_records(self, piece: str) -> bytes:
        return self._records(piece, rules.piece_tokens(piece, self))

    def _pieces_records(self, pieces: list[str]) -> Iterable[bytes]:
        plain = set(re.findall(_PLAIN, " ".join(pieces).lower())).difference(rules.RUN_TOGETHER)
        self._rows.many(list(plain), self._index.rows)
        tokens = list(map(rules.piece_tokens, pieces, repeat(self)))
        if self._repairs:
            self._spelling.prepare(t for t in chain(*tokens) if self._rows[t] is None)
        return map(self._records, pieces, tokens)

    def _records(self, typed: str, tokens: tuple[str, ...]) -> bytes:
        """Those of the word `typed`."""
        parts, lacked = [], []
        for token in tokens:
            if (row := self._rows[token]) is not None:
                parts.append(_record(row, token.isalpha() or rules.is_word(token), 0, 0))
                continue
            fields = self._fields(token)
            if fields[0][UNKNOWN] and (meant := self._meant(typed, token)):
                fields = [(f[ROW], 0, 0, 1) for t in meant for f in self._fields(t)]
            elif fields[0][UNKNOWN] and typed[:2].istitle() and rules.is_latin(token):  # a name
                fields = [(self._unknown_row, 0, 0, 1)]
                lacked.append(token)
            elif fields[0][UNKNOWN] or _lacks(fields):
                lacked.append(token)
            parts += starmap(_record, fields)
        if not lacked:
            return b"".join(parts)
        records = _Lacking(b"".join(parts))
        records.words = lacked
        return records

    def _meant(self, typed: str, token: str) -> list[str]:
        """The known tokens that an unknown one is a misspelling of, if any."""
        if self._repairs:
            for reading in self._spelling.readings(token.title() if typed[0].isupper() else token):
                tokens = [
                    t for word in reading.split() for t in rules.RUN_TOGETHER.get(word, [word])
                ]
                if not any(map(self.is_unknown, tokens)):
                    return tokens
        return []

    def _fields(self, token: str) -> list[tuple[int, int, int, int]]:
        """A token's records: one, unless it is read as several of the training rows' own words."""
        if (row := self._rows[token]) is not None:
            return [(row, rules.is_word(token), 0, 0)]
        if self.vocabulary.hashed:
            rows = list(map(self.vocabulary.hashed_row, rules.own_words(token)))
            if any(rows):
                return [(row, 1, 0, 0) if row else (self._unknown_row, 0, 1, 0) for row in rows]
        return [(self._unknown_row, 0, *_unknown_counts(token))]


def _unknown_counts(token: str) -> tuple[int, int]:
    """What a token that the bundle lacks adds to UNKNOWN and to EXCUSED."""
    if token.isascii() and token.isalpha():
        return 1, 0
    if not rules.is_word(token):
        return 0, 0
    if rules.is_emoji(token):
        return 0, 1
    if any(map(str.isdigit, token)):  # a number is no word, nor quite is a size or a model's name
        return 0, any(map(str.isalpha, token))
    # Some scripts put no spaces between words, so a long token there stands for several.
    return 1 if rules.is_latin(token) else 1 + len(token) // 3, 0


def addresses(text: str) -> list[tuple[int, int, str]]:
    """The start, end and kind of each "url", "email" and "mention" in a text, in order."""
    pieces = re.finditer(rules._PIECE, text)
    return [(*p.span(), str(p.lastgroup)) for p in pieces if p.lastgroup in rules.PLACEHOLDERS]
