"""What the Words page shows of a word, a sum of words, or two sentences."""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

import wordmote
from wordmote import InputError, Vectors
from wordmote_app.wording import quoted, size

NEIGHBOURS = 5
# The least cosine of the sentence encoder for each verdict.
LIKENESS = {0.8: "Very close", 0.5: "On the same subject", 0.25: "Loosely related", -2: "Unrelated"}


@dataclass(frozen=True)
class Finding:
    """What a question comes to without a scan of the vocabulary."""

    codes: str = ""
    integer: str = ""
    integer_note: str = ""
    reading: str = ""
    share_read: float = 0.0


def find(path: str, question: str) -> Finding:
    # Opened afresh, so that the count of bytes is this question's own.
    vectors = wordmote.load_vectors(path)
    vector = vectors.evaluate(question)
    codes = (vectors.codes(question) if question in vectors else None) or []
    digits = str(Decimal(int(vector)))  # str(int) refuses more than 4,300 digits.
    bundle = vectors.bundle
    return Finding(
        codes=" ".join(f"{code:0{len(str(max(codes)))}}" for code in codes),
        integer=digits if len(digits) < 70 else f"{digits[:40]}…{digits[-20:]}",
        integer_note=f"It has {len(digits):,} digits. Adding words' numbers adds their meanings.",
        reading=f"Read {size(bundle.bytes_read)} of a {size(bundle.size)} file",
        share_read=bundle.bytes_read / bundle.size,
    )


def nearest(path: str, question: str) -> list[tuple[str, float]]:
    return _kept_open(path).nearest(question, NEIGHBOURS)


def compare(first: str, second: str) -> tuple[str, float]:
    """A verdict, and the cosine behind it."""
    vectors = wordmote.encode([first, second])
    for text, vector in zip((first, second), vectors, strict=True):
        if not vector.any():
            raise InputError(f"{quoted(text)} has no words that it knows.")
    cosine = float((vectors[0] * vectors[1]).sum())
    return next(verdict for least, verdict in LIKENESS.items() if cosine >= least), cosine


@lru_cache(maxsize=1)
def _kept_open(path: str) -> Vectors:
    return wordmote.load_vectors(path)
