"""The texts that are clustered: a bounded sample, so that the rest cost only linear time."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import Any
from unicodedata import normalize
from zlib import crc32

import numpy as np

from ..encoder import english
from ..errors import InputError
from ..models.product import products
from ..text.batches import batches
from ..text.messages import own_words
from .boilerplate import boilerplate, sentences
from .clustering import Graph, Tree, predicted
from .space import Space

SIZE = 5000
CHARACTERS = 1000  # a message has named its subject by then
AT_ONCE = 1000
COMMON_TERMS = 500  # that the links are learned from
_NUMBER = re.compile(r"\d+")

# It is told the share of the work that is done, and may raise an exception to stop it.
Progress = Callable[[float], object]


def listed(texts: Iterable[Any]) -> list[str]:
    return list(chain.from_iterable(batches(texts)))


def check_count(count: object) -> None:
    if isinstance(count, bool) or not isinstance(count, int | np.integer) or count < 1:
        raise InputError(f"The count must be a whole number above 0, not {count!r}.")


def distinct(texts: list[str], positions: Iterable[int]) -> dict[str, list[int]]:
    """What each text says, with its copies' positions, in an order that the rows' does not affect.

    Copies may differ in case, spacing and numbers, as automatic messages do, and in boilerplate.
    """
    positions = list(positions)
    read = own_words([texts[i] for i in positions])
    own = (normalize("NFC", text.strip()[: 4 * CHARACTERS]) for text in read)
    copies = _merged(("\n".join(sentences(x)), [at]) for x, at in zip(own, positions, strict=True))
    stock = boilerplate([text.split("\n") for text in islice(copies, SIZE)])

    def said(text: str) -> str:
        parts = text.split("\n")
        return " ".join([part for part in parts if part not in stock] or parts)[:CHARACTERS]

    return _merged((said(text), same) for text, same in copies.items())


def _merged(texts: Iterable[tuple[str, list[int]]]) -> dict[str, list[int]]:
    copies: dict[str, list[int]] = {}
    forms: dict[str, str] = {}
    for text, positions in texts:
        key = _NUMBER.sub("0", text.casefold())
        copies.setdefault(key, []).extend(positions)
        forms[key] = min(forms.get(key, text), text)
    order = sorted(copies, key=lambda key: (crc32(key.encode(errors="replace")), key))
    return {forms[key]: copies[key] for key in order}


class Sample:
    """The first `size` texts that can be read, and their tree. `rest` has those after them."""

    def __init__(self, texts: list[str], size: int, progress: Progress) -> None:
        self.texts, found, at = list[str](), [english().encode([])], 0
        while at < len(texts) and len(self.texts) < size:
            part = texts[at : at + min(AT_ONCE, size - len(self.texts))]
            encodings = english().encode(part)
            is_read = encodings.any(1)
            self.texts += [part[i] for i in np.flatnonzero(is_read)]
            found.append(encodings[is_read])
            at += len(part)
            progress(0.5 * max(len(self.texts) / size, at / len(texts)))
        self.rest = texts[at:]
        if not self.texts:
            return
        self.encodings = np.concatenate(found)
        self.space = Space(self.texts, self.encodings)
        self.points, width = self.space.fitted, self.space.width
        self.vectors = self.points.dense(width)
        similarities = self.points.similarities(np.ascontiguousarray(self.vectors.T))
        progress(0.6)
        features = np.delete(self.vectors, np.s_[COMMON_TERMS:width], 1)
        expected = predicted(features, Graph.of(similarities).smooth(self.points.meanings))
        similarities += products()[0](expected, expected.T)
        self.graph = Graph.of(similarities)
        del similarities  # the tree needs as much memory again
        progress(0.8)
        self.smoothed = self.graph.smooth(self.points.meanings)
        self.tree = Tree(self.smoothed)
        progress(1.0)
