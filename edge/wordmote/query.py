"""From raw text to a model's input, by way of the words' integers.

A token's record is its integer shifted above four counters. Adding records therefore adds the
words and counts them in one step, and a chunk of text needs one cached record, however many
tokens it has.
"""

import struct
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from . import text as tokeniser
from .cache import Cache
from .crt import Basis
from .lookup import Lookup
from .vocabulary import Vocabulary

# The counters. An excused token is unknown, but is no sign of a foreign text: a name or an emoji.
TOKENS, KNOWN, UNKNOWN, EXCUSED = range(4)
COUNTER_BYTES = 16
_ONE_KNOWN, _ONE_UNKNOWN, _ONE_EXCUSED = (1 << 32 * i for i in (KNOWN, UNKNOWN, EXCUSED))
_UNKNOWN_OR_EXCUSED = (1 << 8 * COUNTER_BYTES) - _ONE_UNKNOWN
CACHED_CHUNKS = 50_000
DECODED_AT_ONCE = 256  # rows, so that the float64 temporaries stay in the processor's cache

Counts = NDArray[np.uint32]  # [texts, counters]
Rows = NDArray[np.float32]


class Query:
    """What both kinds of model input share: tokens, their records, and decoding."""

    def __init__(self, vocabulary: Vocabulary, lookup: Lookup, basis: Basis) -> None:
        self._vocabulary = vocabulary
        self._lookup = lookup
        self._basis = basis
        self._integer = lookup.stored_integer if basis is lookup.storage else lookup.integer
        self._scale = 10.0**-lookup.precision
        self._record_bytes = COUNTER_BYTES + basis.padded_width
        self._tokens = Cache(self._token_record, CACHED_CHUNKS)
        self._unknown = Cache(self._chunk_unknown, CACHED_CHUNKS // 2)

    def inputs(self, texts: Sequence[str]) -> tuple[Rows, list[int], Counts]:
        """The model's rows for all the texts, how many each text has, and each text's counts."""
        raise NotImplementedError

    def one(self, text: str) -> tuple[Rows, Sequence[int]]:
        """The model's rows and the counts for a single text."""
        raise NotImplementedError

    def leaving_out(self, tokens: list[str], lengths: list[int]) -> tuple[Rows, list[int]]:
        """The model's input for all the tokens, then without each run of `lengths` in turn."""
        rows = self._decode(self._table(self._bytes(self._tokens[t] for t in [*tokens, ""])))
        owners = np.repeat(np.arange(len(lengths)), np.array(lengths, np.intp))
        kept = np.append(owners, -1) != np.arange(-1, len(lengths))[:, None]
        kept[:, -1] = ~kept[:, :-1].any(axis=1)  # an unknown token stands in for no tokens at all
        return self._select(rows, kept)

    def _select(self, rows: Rows, kept: NDArray[np.bool_]) -> tuple[Rows, list[int]]:
        raise NotImplementedError

    def __contains__(self, token: str) -> bool:
        return bool(self._tokens[token] & _ONE_KNOWN) or token in self._vocabulary

    def unknown(self, text: str) -> list[str]:
        """The words of a text that the vocabulary lacks, each once."""
        found = map(self._unknown.__getitem__, text.split())
        return list(dict.fromkeys(chain.from_iterable(found)))

    def is_unknown(self, token: str) -> bool:
        return bool(self._tokens[token] & _UNKNOWN_OR_EXCUSED)

    def _chunk_unknown(self, chunk: str) -> list[str]:
        words = tokeniser.chunk_words(chunk, self)
        return [token for _, _, found in words for token in found if self.is_unknown(token)]

    def _chunk_records(self, chunk: str) -> list[int]:
        records = []
        for start, _, tokens in tokeniser.chunk_words(chunk, self):
            for token in tokens:
                record = self._tokens[token]
                if record & _ONE_UNKNOWN and _looks_like_a_name(chunk, start, token):
                    record += _ONE_EXCUSED - _ONE_UNKNOWN
                records.append(record)
        return records

    def _token_record(self, token: str) -> int:
        row = self._vocabulary.row(token)
        if row is None:
            return self._unknown_integer << 8 * COUNTER_BYTES | _unknown_counters(token)
        is_word = token.isalpha() or _is_word(token)
        return self._integer(row) << 8 * COUNTER_BYTES | is_word * _ONE_KNOWN | 1

    @cached_property
    def _unknown_integer(self) -> int:
        return self._integer(len(self._vocabulary))

    def _table(self, records: bytes) -> NDArray[np.uint8]:
        return np.frombuffer(records, np.uint8).reshape(-1, self._record_bytes)

    def _bytes(self, records: Iterable[int]) -> bytes:
        width = self._record_bytes
        return b"".join([record.to_bytes(width, "little") for record in records])

    def _decode(self, table: NDArray[np.uint8]) -> Rows:
        rows = np.empty((len(table), self._lookup.dimensions), np.float32)
        for start in range(0, len(table), DECODED_AT_ONCE):
            part = slice(start, start + DECODED_AT_ONCE)
            rows[part] = self._basis.decode_rows(table[part, COUNTER_BYTES:])
        rows *= np.float32(self._scale)
        return rows


class SequenceQuery(Query):
    """One row for each token."""

    def __init__(self, vocabulary: Vocabulary, lookup: Lookup) -> None:
        super().__init__(vocabulary, lookup, lookup.storage)
        self._chunks = Cache[str, bytes](
            lambda chunk: self._bytes(self._chunk_records(chunk)), CACHED_CHUNKS
        )
        self._nothing = bytes(self._record_bytes)  # no model takes an empty sequence

    def inputs(self, texts: Sequence[str]) -> tuple[Rows, list[int], Counts]:
        records = list(map(self._records, texts))
        lengths = [len(data) // self._record_bytes for data in records]
        table = self._table(b"".join(records))
        starts = np.cumsum([0, *lengths[:-1]], dtype=np.intp)
        counts = np.add.reduceat(_counts(table), starts, dtype=np.uint32)
        return self._decode(table), lengths, counts

    def one(self, text: str) -> tuple[Rows, Sequence[int]]:
        table = self._table(self._records(text))
        return self._decode(table), np.add.reduce(_counts(table), dtype=np.uint32).tolist()

    def _select(self, rows: Rows, kept: NDArray[np.bool_]) -> tuple[Rows, list[int]]:
        return rows[kept.nonzero()[1]], kept.sum(axis=1).tolist()

    def _records(self, text: str) -> bytes:
        return b"".join(map(self._chunks.__getitem__, text.split())) or self._nothing


class SumQuery(Query):
    """One row for each text: the mean of its words, added as integers and decoded once."""

    def __init__(self, vocabulary: Vocabulary, lookup: Lookup) -> None:
        super().__init__(vocabulary, lookup, lookup.basis)
        self._chunks = Cache[str, int](lambda chunk: sum(self._chunk_records(chunk)), CACHED_CHUNKS)
        self._room = lookup.basis.capacity // lookup.bound  # the tokens that one integer can hold

    def inputs(self, texts: Sequence[str]) -> tuple[Rows, list[int], Counts]:
        record = self._chunks.__getitem__
        table = self._table(self._bytes([sum(map(record, text.split())) for text in texts]))
        rows, counts = self._decode(table), _counts(table)
        rows /= np.maximum(counts[:, :1], 1).astype(np.float32)
        for i in np.flatnonzero(counts[:, TOKENS] > self._room).tolist():
            rows[i] = self._long_mean(texts[i])
        return rows, [1] * len(texts), counts

    def one(self, text: str) -> tuple[Rows, Sequence[int]]:
        total = sum(map(self._chunks.__getitem__, text.split()))
        data = total.to_bytes(self._record_bytes, "little")
        counts = _unpack_counters(data)
        if counts[TOKENS] > self._room:
            return self._long_mean(text)[None], counts
        values = self._basis.decode_rows(np.frombuffer(data, np.uint8, -1, COUNTER_BYTES))
        values *= self._scale / (counts[TOKENS] or 1)
        return values.astype(np.float32)[None], counts

    def _select(self, rows: Rows, kept: NDArray[np.bool_]) -> tuple[Rows, list[int]]:
        shares = (kept / kept.sum(axis=1, keepdims=True)).astype(np.float32)
        return shares @ rows, [1] * len(kept)

    def _long_mean(self, text: str) -> Rows:
        """Exact at any length: each partial sum is decoded before it can pass a modulus."""
        chunks = Cache(self._chunk_records, CACHED_CHUNKS)
        records = [record for chunk in text.split() for record in chunks[chunk]]
        sums = (sum(records[i : i + self._room]) for i in range(0, len(records), self._room))
        values = self._basis.decode_rows(self._table(self._bytes(sums))[:, COUNTER_BYTES:])
        return (values.sum(axis=0) * (self._scale / len(records))).astype(np.float32)


_unpack_counters = struct.Struct("<4I").unpack_from


def _counts(table: NDArray[np.uint8]) -> Counts:
    return table[:, :COUNTER_BYTES].view("<u4")


def _is_word(token: str) -> bool:
    """Whether a known token is ground for an answer, as punctuation and an address are not."""
    return token[0] != "@" and (any(map(str.isalnum, token)) or tokeniser.is_emoji(token))


def _unknown_counters(token: str) -> int:
    if not token or not _is_word(token):
        return 1
    if tokeniser.is_emoji(token):
        return 1 | _ONE_EXCUSED
    if any(map(str.isdigit, token)):  # a number is no word, nor quite is a size or a model's name
        return 1 | any(map(str.isalpha, token)) * _ONE_EXCUSED
    # Some scripts put no spaces between words, so a long token there stands for several.
    return 1 | (1 if tokeniser.is_latin(token) else 1 + len(token) // 3) * _ONE_UNKNOWN


def _looks_like_a_name(chunk: str, start: int, token: str) -> bool:
    return chunk[start : start + 2].istitle() and tokeniser.is_latin(token)
