"""A text as hashed character n-grams, so that words outside any word list count."""

import re
import unicodedata

import numpy as np

from ..arrays import Floats

SIZES = (3, 4, 5)  # bytes of UTF-8: a few Latin letters, two Cyrillic ones or a Chinese character
_STIR, _SPREAD = np.uint32(0x9E3779B1), np.uint32(0x85EBCA6B)
_MARK = re.compile(r"([!-/:-@\[-`{-~])")


def plain(text: str) -> str:
    """In lower case, with one space between words and around each ASCII mark."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    return " ".join(" ".join(_MARK.split(text)).split())


def grams(texts: list[str], buckets: int) -> Floats:
    """[texts, buckets], each of length 1: the square roots of signed counts of the n-grams."""
    encoded = [f" {plain(text)} ".encode(errors="replace") for text in texts]
    data = np.frombuffer(b"".join(encoded), np.uint8)
    firsts = np.arange(len(texts), dtype=np.intp) * buckets
    owners = firsts.repeat(np.array(list(map(len, encoded)), np.intp))
    hashes, places, signs = np.zeros(len(data), np.uint32), [], []
    for size in range(1, max(SIZES) + 1):
        ends = data[size - 1 :]
        hashes = (hashes[: len(ends)] ^ ends) * _STIR
        hashes ^= hashes >> np.uint32(15)
        if size in SIZES:
            within = owners[: len(ends)] == owners[size - 1 :]
            spread = hashes[within] * _SPREAD
            bucket = (spread >> np.uint32(8)) % np.uint32(buckets)
            places.append(owners[size - 1 :][within] + bucket.astype(np.intp))
            signs.append(np.where(spread >> np.uint32(31), 1.0, -1.0))
    filled, which = np.unique(np.concatenate(places), return_inverse=True)
    counts, text = np.bincount(which, np.concatenate(signs)), filled // buckets
    totals = np.bincount(text, np.abs(counts)).clip(1)
    found = np.zeros(len(texts) * buckets, np.float32)
    found[filled] = np.sign(counts) * np.sqrt(np.abs(counts) / totals[text])
    return found.reshape(len(texts), buckets)
