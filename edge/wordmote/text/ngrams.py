"""A text as hashed character n-grams, so that words outside any word list count."""

import unicodedata
from string import punctuation
from typing import Any

import numpy as np

from ..arrays import Floats

SIZES = (3, 4, 5)  # bytes of UTF-8: a few Latin letters, two Cyrillic ones or a Chinese character
_STIR, _SPREAD = np.uint32(0x9E3779B1), np.uint32(0x85EBCA6B)
_MARKS = frozenset(punctuation)


def plain(text: str) -> str:
    """In lower case, with one space between words and around each ASCII mark."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    for mark in _MARKS.intersection(text):
        text = text.replace(mark, f" {mark} ")
    return " ".join(text.split())


def grams(texts: list[str], buckets: int) -> Floats:
    """[texts, buckets], each of length 1: the square roots of signed counts of the n-grams."""
    encoded = [f" {plain(text)} ".encode(errors="replace") for text in texts]
    data = np.frombuffer(b"".join(encoded), np.uint8)
    kind: Any = np.uint32 if len(texts) * buckets < 2**31 else np.uint64
    firsts = np.arange(len(texts), dtype=kind) * kind(buckets)
    owners = firsts.repeat(np.array(list(map(len, encoded)), np.intp))
    hashes, keys = np.zeros(len(data), np.uint32), []
    for size in range(1, max(SIZES) + 1):
        ends = data[size - 1 :]
        hashes = (hashes[: len(ends)] ^ ends) * _STIR
        hashes ^= hashes >> np.uint32(15)
        if size in SIZES:
            within = owners[: len(ends)] == owners[size - 1 :]
            spread = hashes * _SPREAD
            place = owners[size - 1 :] + (spread >> np.uint32(8)) % np.uint32(buckets)
            keys.append((place + place + (spread >> np.uint32(31)))[within])  # the sign comes last
    ordered = np.sort(np.concatenate(keys))
    places, signs = ordered >> kind(1), (ordered & kind(1)).astype(np.int32) * 2 - 1
    lasts = np.append(places[1:] != places[:-1], True)[: len(places)].nonzero()[0]
    filled = places.take(lasts).astype(np.intp)
    counts, text = np.diff(signs.cumsum(dtype=np.int32).take(lasts), prepend=0), filled // buckets
    totals = np.bincount(text, np.abs(counts)).clip(1)
    found = np.zeros(len(texts) * buckets, np.float32)
    found[filled] = np.copysign(np.sqrt(np.abs(counts) / totals.take(text)), counts)
    return found.reshape(len(texts), buckets)
