"""Reads a word that a bundle lacks as the English that was most likely meant.

A reading scores its words' levels in the lexicon, less the cost of the slip: both are in bits. It
must beat the chance that the word is just a rare one or a name, which is higher for short words.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import lexicon

SHORTEST, SHORTEST_FOR_TWO, LONGEST = 4, 7, lexicon.LONGEST - 1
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
LEAST_FOR_A_SLIP = -5.0
LEAST_LEVELS = (0, 11, 9, 6, 3, 2, 1)  # of a word of so many letters, to be cut out of another
REMEMBERED = 50_000
AT_ONCE = 64  # words: the arrays for these stay in the processor's cache
_DOUBLED = re.compile(rb"(.)\1+")
_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SOUND_ALIKE = ("aeiouy", "csz", "ckq", "gj", "dt", "fv", "bp")

Reading = tuple[float, bytes]
_known: dict[str, list[Reading]] = {}


def readings(typed: str) -> list[str]:
    """What a word may stand for, the likeliest first. A reading may be several words.

    The lexicon holds only hashes, so a few readings are no words at all: check them in a bundle.
    """
    return [meant.decode().strip() for _, meant in _ranked(typed)]


def is_likely_slip(typed: str) -> bool:
    return any(score >= LIKELY for score, _ in _ranked(typed))


def prepare(words: Iterable[str]) -> None:
    """Work out and remember lower-case words' readings, which is far quicker for many at once."""
    found: dict[str, list[Reading]] = {word: [] for word in words if word not in _known}
    by_length: dict[int, list[tuple[bytes, str]]] = {}
    for word in found:
        # A listed word is a real one, even if the bundle has no room for it.
        if SHORTEST <= len(word) <= LONGEST and not lexicon.entry(typed := word.encode()):
            for form in (typed, *_undoubled(typed)):
                by_length.setdefault(len(form), []).append((form, word))
    for forms in by_length.values():
        for start in range(0, len(forms), AT_ONCE):
            some = forms[start : start + AT_ONCE]
            for i, score, meant in _search([form for form, _ in some]):
                form, word = some[i]
                found[word].append((score - COSTS["second slip"] * (len(form) < len(word)), meant))
    if len(_known) > REMEMBERED:
        _known.clear()
    _known.update(found)


def _ranked(typed: str) -> list[Reading]:
    if not (typed.isascii() and typed.isalpha() and len(typed) <= LONGEST):
        return []
    word = typed.lower()
    if word not in _known and lexicon.entry(word.encode()):
        return []
    while (found := _known.get(word)) is None:  # once, unless another thread empties it
        prepare([word])
    if not found:
        return []
    needed = NEEDED - NEEDED_LESS_A_LETTER * len(word) + COSTS["capital"] * (word != typed)
    return sorted((reading for reading in found if reading[0] >= needed), reverse=True)


def _undoubled(word: bytes) -> list[bytes]:
    if len(word) <= SHORTEST_FOR_TWO:
        return []
    return [word[: run.start() + 1] + word[run.end() :] for run in _DOUBLED.finditer(word)][:3]


def _search(words: list[bytes]) -> list[tuple[int, float, bytes]]:
    """The readings of some words of one length, each after its word's place."""
    n = len(words[0])
    plan, found = _plan(n), []
    letters = np.frombuffer(b"".join(words), np.uint8).reshape(-1, n).astype(np.uint64)
    codes = letters.dot(plan.factors).take(plan.patterns, 1)
    codes += plan.fillings
    places, levels = lexicon.levels(codes.ravel())
    rows, columns = np.divmod(places, len(plan.patterns))
    kept = (levels >= plan.least_levels.take(columns)).nonzero()[0]
    edits = plan.edits.take(columns.take(kept), 0).tolist()
    hits = zip(rows.take(kept).tolist(), levels.take(kept).tolist(), edits, strict=True)
    last, splits = -1, dict[int, Reading]()
    for i, level, (kind, start, stop, letter) in hits:
        word = words[i]
        if kind == _PART:  # these come in the order of their starts
            if i != last:
                last, splits = i, {0: (COSTS["space"], b"")}
            if start in splits:
                score, before = splits[start]
                split = score + level - COSTS["space"], before + b" " + word[start:stop]
                splits[stop] = max(split, splits.get(stop, split))
                if stop == n:
                    found.append((i, *split))
            continue
        middle = word[start:stop][::-1] if kind == _SWAP else bytes([letter] if letter else [])
        meant = word[:start] + middle + word[stop:]
        if meant != word:
            score = level - _cost(word.decode(), meant.decode(), start)
            if score >= LEAST_FOR_A_SLIP:
                found.append((i, score, meant))
    return found


_CHANGE, _SWAP, _PART = range(3)


class _Plan(NamedTuple):
    """Every edit and every part of a word of some length. A hash is linear in the letters."""

    edits: NDArray[np.intp]  # kind, start, stop, and the letter put in there or 0
    patterns: NDArray[np.intp]  # for each edit: its column of `factors`
    factors: NDArray[np.uint64]  # what each of the word's letters adds to a hash
    fillings: NDArray[np.uint64]  # what the letter that is put in adds
    least_levels: NDArray[np.intp]


@cache
def _plan(n: int) -> _Plan:
    gaps = [(_CHANGE, i, stop, 1) for i in range(n + 1) for stop in (i, i + 1) if stop <= n]
    others = [(_CHANGE, i, i + 1, 0) for i in range(n)]
    others += [(_SWAP, i, i + 2, 0) for i in range(n - 1)]
    others += [(_PART, i, j, 0) for i in range(n) for j in range(i + 1, n + 1) if j - i < n]
    shapes = np.array(gaps + others, np.intp)
    kind, start, stop, added = shapes.T
    at = np.arange(n, dtype=np.intp)[:, None]
    inside = (start <= at) & (at < stop)
    moved = np.select(  # where each letter goes; the place -1 counts for nothing
        [kind == _PART, kind == _SWAP, inside, at >= stop],
        [
            np.where(inside, at - start, -1),
            np.where(inside, 2 * start + 1 - at, at),
            -1,
            at + start - stop + added,
        ],
        at,
    )
    factors = np.array([*lexicon.FACTORS, 0], np.uint64)
    patterns = np.arange(len(shapes), dtype=np.intp).repeat(1 + 25 * added)
    edits = shapes.take(patterns, 0)
    edits[: 26 * len(gaps), 3] = np.tile(np.arange(ord("a"), ord("z") + 1), len(gaps))
    fillings = edits[:, 3].astype(np.uint64) * factors.take(edits[:, 1])
    least = np.where(kind == _PART, np.take(LEAST_LEVELS, stop - start, mode="clip"), 1)
    return _Plan(edits, patterns, factors.take(moved), fillings, least.take(patterns))


def _cost(typed: str, meant: str, at: int) -> float:
    """The words differ by one edit, which is not before `at`."""
    while typed[at : at + 1] == meant[at : at + 1]:
        at += 1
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
