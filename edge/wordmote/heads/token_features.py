"""What the slots' tagger reads of each token.

A token's hashed features name no word but its own and the `LINKS`, so no row can be chained.
"""

from __future__ import annotations

import re
from collections.abc import Container
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

import numpy as np

from ..arrays import Cache, Floats, Indices
from ..commands import numbers, values
from ..commands.slots import Slot, key
from ..models.lstm import Lstm
from ..text import lexicon
from ..text.masking import masked

if TYPE_CHECKING:
    from ..encoder import Encoder, States

BUCKETS, UNUSED = 4096, 0  # that one bucket has no weights
TEXT_WORDS = 24  # the different words of a text that choose its fixed values
LONGEST_LISTED = 8  # tokens
# The nearest of these on each side of a token says much about its slot.
LINKS = "to in on at by for from of with called named near and the a my"


class Features(NamedTuple):
    dense: Floats  # [tokens, width]
    hashed: Indices  # [tokens, features]: buckets


class Sentence(NamedTuple):
    """One text's part of `States`."""

    text: str
    spans: list[list[int]]
    vectors: Floats
    states: Floats

    @classmethod
    def at(cls, position: int, text: str, states: States) -> Sentence:
        start = states.tokens.starts.item(position)
        part = slice(start, start + states.tokens.lengths.item(position))
        spans = states.spans[part].tolist()
        for word, ending in pairwise(spans) if "'" in text or "’" in text else ():
            if word == ending and text[word[0] : word[1]].lower().endswith(("'s", "’s")):
                word[1] = ending[0] = word[1] - 2  # the value in "Adele's latest" is "Adele"
        return cls(text, spans, states.vectors[part], states.states[part])


class Word(NamedTuple):
    buckets: tuple[int, ...]
    shape: str
    part: str  # of a built-in value
    key: str
    link: tuple[int, int] | None  # its buckets for the tokens after it, and for those before


class Featuriser:
    def __init__(self, slots: list[Slot], shared: Container[str] | None = None) -> None:
        """While learning, only the `shared` affixes count: one word's own would spell it out."""
        self._words = Cache(partial(_word, shared=shared), 20_000)
        self._contexts = Cache(_context, 20_000)
        self._lists: dict[str, str] = {}  # for each listed phrase, the slots that list it
        for slot in slots:
            self._lists |= {
                said: f"{self._lists.get(said, '')} {slot.name}" for said in slot.listed
            }
        self._firsts = {said.partition(" ")[0] for said in self._lists}

    def words(self, sentence: Sentence) -> list[Word]:
        return [self._words[sentence.text[start:end]] for start, end in sentence.spans]

    def __call__(self, sentence: Sentence, words: list[Word], label: str) -> Features:
        """A token's vector and state, its neighbours' vectors summed, and their nearer states."""
        vectors, states = sentence.vectors, sentence.states
        count, size, units = len(words), vectors.shape[1], states.shape[1] // 2
        dense = np.zeros((count, 2 * size + 4 * units), np.float32)
        dense[:, :size], dense[1:, size : 2 * size] = vectors, vectors[:-1]
        dense[:-1, size : 2 * size] += vectors[1:]
        dense[:, 2 * size : -2 * units] = states
        dense[1:, -2 * units : -units] = states[:-1, :units]
        dense[:-1, -units:] = states[1:, units:]
        padded, intent = [_EDGE, *words, _EDGE], _bucket(f"label {label}")
        listed, contexts = self._listed(sentence, words), self._contexts
        hashed, links, (behind, ahead) = list[int](), list[int](), _NO_LINK
        for word in reversed(words):
            links.append(ahead)
            ahead = word.link[1] if word.link else ahead
        for i, (a, word, b) in enumerate(zip(padded, words, padded[2:], strict=False)):
            hashed += word.buckets
            hashed += contexts[a.shape, word.shape, b.shape, a.part, word.part, b.part]
            hashed += _FROM_START[i if i < 4 else 4], _FROM_END[count - i if count - i < 4 else 4]
            hashed += behind, links.pop(), intent, *listed[i]
            behind = word.link[0] if word.link else behind
        return Features(dense, np.fromiter(hashed, np.intp, len(hashed)).reshape(count, -1))

    def of_text(self, tokens: Features) -> Features:
        """A whole text as one token."""
        buckets = list(dict.fromkeys(tokens.hashed[:, 0].tolist()))[:TEXT_WORDS]
        lists = sorted(set(tokens.hashed[:, -1].tolist()))[:4]
        buckets = (buckets + lists + [UNUSED] * (TEXT_WORDS + 4))[: TEXT_WORDS + 4]
        return Features(tokens.dense.mean(0, keepdims=True), np.array([buckets], np.intp))

    def _listed(self, sentence: Sentence, words: list[Word]) -> list[tuple[int, int]]:
        """For each token, its place in the longest listed phrase that it is part of."""
        found, at, spans = [_UNLISTED] * len(words), 0, sentence.spans
        while self._lists and at < len(words):
            is_first = words[at].key.partition(" ")[0] in self._firsts
            ends = range(min(at + LONGEST_LISTED, len(words)), at, -1) if is_first else ()
            for end in (end for end in ends if words[end - 1].shape[:1].isalnum()):
                if slots := self._lists.get(key(sentence.text[spans[at][0] : spans[end - 1][1]])):
                    first, rest = ((_bucket(x), _bucket(x + slots)) for x in ("first", "later"))
                    found[at:end], at = [first] + [rest] * (end - at - 1), end - 1
                    break
            at += 1
        return found


def states_of(encoder: Encoder, texts: list[str]) -> States:
    """The number in "a 10-minute timer" may be a value, so it is made a word of its own."""
    return encoder.states([numbers.set_apart(text) if "-" in text else text for text in texts])


def width(encoder: Encoder) -> int:
    """Of a token's dense features, or 0 if the model has no states."""
    lstm = encoder.model.encoder
    return 2 * lstm.inputs + 4 * lstm.units if isinstance(lstm, Lstm) else 0


def affixes(word: str) -> tuple[str, ...]:
    return f"<{word[:3]}", f"{word[-3:]}>", f"<<{word[:5]}", f"{word[-5:]}>>"


def _word(typed: str, shared: Container[str] | None) -> Word:
    """Digits and addresses are masked, so that no code can be confirmed from the weights."""
    if typed.isalpha() and typed.isascii() and (typed.islower() or typed.istitle()):
        word = plain = typed.lower()
        shape = "x" if typed == word else "Xx"[: len(typed)]
    else:
        word, plain = re.sub(r"\d", "0", masked(typed)), key(typed)
        shape = "".join(
            "X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c
            for c in typed[:40]
        )
        shape = re.sub(r"(.)\1+", r"\1", shape)[:4]
    part, level = values.part(typed), lexicon.level(lexicon.entry(word.encode(errors="replace")))
    names = f"word {word}", f"part {part}", f"frequency {level // 2} {shape[:1]}"
    buckets = [*map(_bucket, names)]
    buckets += (_bucket(x) if shared is None or x in shared else UNUSED for x in affixes(word))
    return Word(tuple(buckets), shape, part, plain, _LINKS.get(word))


def _context(kinds: tuple[str, ...]) -> tuple[int, ...]:
    """From the shapes of a token and its neighbours, and their parts in built-in values."""
    before, shape, after, part_before, part, part_after = kinds
    names = f"{shape} {bool(before)}", f"{before} <", f"> {after}", f"{before} {shape} {after}"
    return tuple(map(_bucket, (*names, f"{part_before} < {part}", f"{part} > {part_after}")))


def _bucket(feature: str) -> int:
    return crc32(feature.encode("utf-8", "replace")) % (BUCKETS - 1) + 1


_EDGE = Word((), "", "edge", "", None)
_FROM_START, _FROM_END = ([_bucket(f"{edge} {i}") for i in range(5)] for edge in ("start", "end"))
_LINKS = {word: (_bucket(f"after {word}"), _bucket(f"before {word}")) for word in LINKS.split()}
_NO_LINK = _bucket("after"), _bucket("before")
_UNLISTED = _bucket("unlisted"), _bucket("in no list")
