"""Reads a word that a bundle lacks as the English that was most likely meant.

A reading scores its words' levels in the lexicon, less the cost of the slip: both are in bits. It
must beat the chance that the word is just a rare one or a name, which is higher for short words.
"""

import re
from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from . import lexicon
from .cache import Cache

SHORTEST, SHORTEST_FOR_TWO, LONGEST = 4, 7, 24
COSTS = {
    "doubled": 0.0,  # a letter typed twice for once, or once for twice
    "swapped": 1.0,
    "left out": 2.0,
    "near": 3.0,  # the key beside, or a letter that sounds alike
    "other": 7.5,
    "second slip": 2.0,  # one of the two must be a doubled letter
    "first letter": 2.0,  # on top of the slip's own cost
    "space": 16.0,  # also makes up for the level of one more word
    "capital": 5.0,  # it may be a name or an acronym
}
NEEDED, NEEDED_LESS_A_LETTER = 8.0, 1.5
LIKELY = 0.0  # few of the readings that match a hash by chance score this much
_DOUBLED = re.compile(rb"(.)\1+")
_ALPHABET = b"abcdefghijklmnopqrstuvwxyz"
_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SOUND_ALIKE = ("aeiouy", "csz", "ckq", "gj", "dt", "fv", "bp")
_SHORT_WORDS = set(
    b"a i am an as at be by do go he if in is it me my no of ok on or so to up us we".split()
)

Reading = tuple[float, bytes]


def readings(typed: str) -> list[str]:
    """What a word may stand for, the likeliest first. A reading may be several words.

    The lexicon holds only hashes, so a few readings are no words at all: check them in a bundle.
    """
    return [meant.decode().strip() for _, meant in _RANKED[typed]]


def is_likely_slip(typed: str) -> bool:
    return any(score >= LIKELY for score, _ in _RANKED[typed])


def _ranked(typed: str) -> list[Reading]:
    if not (SHORTEST <= len(typed) <= LONGEST and typed.isascii() and typed.isalpha()):
        return []
    word = typed.lower().encode()
    if lexicon.entry(word):
        return []  # a real word, though the bundle has no room for it
    found = _slips(word) + _splits(word)
    if all(score < LIKELY for score, _ in found):
        found += _two_slips(word)
    needed = NEEDED - NEEDED_LESS_A_LETTER * len(word) + COSTS["capital"] * (not typed.islower())
    return sorted((reading for reading in found if reading[0] >= needed), reverse=True)


_RANKED = Cache(_ranked, capacity=20_000)


def _two_slips(word: bytes) -> list[Reading]:
    """The listed words that are one edit away once a doubled letter is made single."""
    singles = [word[: run.start() + 1] + word[run.end() :] for run in _DOUBLED.finditer(word)]
    found = (_slips(single) for single in singles[:3] if len(single) >= SHORTEST_FOR_TWO)
    return [(score - COSTS["second slip"], meant) for slips in found for score, meant in slips]


def _slips(word: bytes) -> list[Reading]:
    """The listed words that are one edit away."""
    n = len(word)
    cuts = [(word[:i], word[i:]) for i in range(n + 1)]
    # A CRC is linear, so that of a word with a gap gives those of all 26 ways to fill the gap.
    gapped = [a + b"\0" + b for a, b in cuts] + [a + b"\0" + b[1:] for a, b in cuts[:-1]]
    whole = [a + b[1:] for a, b in cuts[:-1]] + [a + b[1::-1] + b[2:] for a, b in cuts[:-2]]
    repeats, letters = _fillings(n)
    codes = np.array([*map(crc32, gapped + whole)], np.uint32).take(repeats) ^ letters
    found = []
    for place in lexicon.listed(codes):
        edit, letter = divmod(place, 26)
        if edit < len(gapped):
            meant = gapped[edit].replace(b"\0", _ALPHABET[letter : letter + 1])
        else:
            meant = whole[place - 26 * len(gapped)]
        if meant != word and (level := lexicon.level(meant)):
            found.append((level - _cost(word.decode(), meant.decode()), meant))
    return found


@cache
def _fillings(n: int) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
    """For each edit of a word of n letters: which pattern it fills, and what that does to a CRC."""
    to_end = [*range(n, -1, -1), *range(n - 1, -1, -1)]
    letters = np.concatenate([*map(_letter_codes, to_end), np.zeros(2 * n - 1, np.uint32)])
    return np.arange(4 * n, dtype=np.intp).repeat([26] * len(to_end) + [1] * (2 * n - 1)), letters


@cache
def _letter_codes(to_end: int) -> NDArray[np.uint32]:
    codes = [crc32(bytes([letter, *bytes(to_end)])) for letter in _ALPHABET]
    return np.array(codes, np.uint32) ^ np.uint32(crc32(bytes(to_end + 1)))


def _cost(typed: str, meant: str) -> float:
    at = next(i for i, (a, b) in enumerate(zip(typed + " ", meant + " ", strict=False)) if a != b)
    longer = max(typed, meant, key=len)
    if len(typed) == len(meant):
        slip = "near" if typed[at] + meant[at] in _near() else "other"
        slip = slip if typed[at + 1 :] == meant[at + 1 :] else "swapped"
    elif longer[at] == longer[at - 1 : at]:
        slip = "doubled"
    elif longer is meant:
        slip = "left out"
    else:
        beside = typed[at - 1 : at] + typed[at + 1 : at + 2]
        is_near = typed[at] in "aeiou" or any(typed[at] + other in _near() for other in beside)
        slip = "near" if is_near else "other"
    return COSTS[slip] + COSTS["first letter"] * (at == 0)


@cache
def _near() -> set[str]:
    places = {key: (x + y / 2, y) for y, row in enumerate(_KEYS) for x, key in enumerate(row)}
    return {a + b for group in _SOUND_ALIKE for a in group for b in group} | {
        a + b
        for a, (ax, ay) in places.items()
        for b, (bx, by) in places.items()
        if abs(ax - bx) <= 1 and abs(ay - by) <= 1
    }


def _splits(word: bytes) -> list[Reading]:
    """The best reading as several common words with their spaces left out, if there is one."""
    best: dict[int, Reading] = {0: (COSTS["space"], b"")}
    for start in range(len(word)):
        if start in best:
            score, before = best[start]
            for end in range(start + 1, len(word) + 1):
                part = word[start:end]
                level = lexicon.level(part) if len(part) > 2 or part in _SHORT_WORDS else 0
                if level > (5 if len(part) < 4 else 2):
                    reading = score + level - COSTS["space"], b"%b %b" % (before, part)
                    best[end] = max(reading, best.get(end, reading))
    return [best[len(word)]] if len(word) in best else []
