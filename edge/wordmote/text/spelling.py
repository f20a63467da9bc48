"""Reads a word that a bundle lacks as the English that was most likely meant.

A reading scores its words' levels in the lexicon, less the cost of the slip: both are in bits. It
must beat the chance that the word is just a rare one or a name, which is higher for short words.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Cache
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
SIZES = (5, 7, 9, 12, 16, LONGEST)  # words are padded to these lengths, which changes no hash
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_DOUBLED = re.compile(r"(.)\1+")
_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SOUND_ALIKE = ("aeiouy", "csz", "ckq", "gj", "dt", "fv", "bp")

Reading = tuple[float, str]


def readings(typed: str) -> list[str]:
    """What a word may stand for, the likeliest first. A reading may be several words.

    The lexicon holds only hashes, so a few readings are no words at all: check them in a bundle.
    """
    return [meant.strip() for _, meant in _ranked(typed)]


def is_likely_slip(typed: str) -> bool:
    return any(score >= LIKELY for score, _ in _ranked(typed))


def prepare(words: Iterable[str]) -> None:
    """Work out and remember lower-case words' readings, which is far quicker for many at once."""
    _known.many(list(filter(_is_checked, words)), _readings)


def _is_checked(word: str) -> bool:
    return SHORTEST <= len(word) <= LONGEST and word.isascii() and word.isalpha()


def _ranked(typed: str) -> list[Reading]:
    if not (_is_checked(typed) and (found := _known[word := typed.lower()])):
        return []
    needed = NEEDED - NEEDED_LESS_A_LETTER * len(word) + COSTS["capital"] * (word != typed)
    return sorted([reading for reading in found if reading[0] >= needed], reverse=True)


def _readings(words: list[str]) -> list[list[Reading]]:
    found: list[list[Reading]] = [[] for _ in words]
    by_size: dict[int, list[tuple[str, list[Reading], float]]] = {}
    for word, readings in zip(words, found, strict=True):
        # A listed word is a real one, even if the bundle has no room for it.
        if not lexicon.entry(word.encode()):
            forms = by_size.setdefault(SIZES[bisect_left(SIZES, len(word))], [])
            forms.append((word, readings, 0.0))
            forms += [(form, readings, COSTS["second slip"]) for form in _undoubled(word)]
    for size, forms in by_size.items():
        for start in range(0, len(forms), AT_ONCE):
            some, lists, costs = zip(*forms[start : start + AT_ONCE], strict=True)
            for i, score, meant in _search(some, size):
                lists[i].append((score - costs[i], meant))
    return found


_known = Cache[str, list[Reading]](lambda word: _readings([word])[0], REMEMBERED)


def _undoubled(word: str) -> list[str]:
    if len(word) <= SHORTEST_FOR_TWO or not _DOUBLED.search(word):
        return []
    return [word[: run.start() + 1] + word[run.end() :] for run in _DOUBLED.finditer(word)][:3]


def _search(words: Sequence[str], size: int) -> Iterator[tuple[int, float, str]]:
    """The readings of some words of up to `size` letters, each after its word's place."""
    plan = _plan(size)
    letters = np.array(words, f"S{size}").view(np.uint8).reshape(-1, size)
    codes = letters.dot(plan.factors).take(plan.patterns, 1)
    codes += plan.fillings
    places, levels = lexicon.levels(codes.ravel())
    rows, columns = np.divmod(places, len(plan.patterns))
    last, splits, space = -1, dict[int, Reading](), COSTS["space"]
    for i, level, column in zip(rows.tolist(), levels.tolist(), columns.tolist(), strict=True):
        least, kind, start, stop, letter = plan.edits[column]
        if level < least or stop > len(word := words[i]):
            continue
        if kind == _PART:  # these come in the order of their starts
            if i != last:
                last, splits = i, {0: (space, "")}
            if start in splits and stop - start < len(word):
                score, before = splits[start]
                split = score + level - space, f"{before} {word[start:stop]}"
                if stop == len(word):
                    yield i, *split  # its leading space ranks it after one word of the same score
                elif stop not in splits or split > splits[stop]:
                    splits[stop] = split
            continue
        meant = word[:start] + (word[start:stop][::-1] if kind == _SWAP else letter) + word[stop:]
        if meant != word and (score := level - _cost(word, meant, start)) >= LEAST_FOR_A_SLIP:
            yield i, score, meant


_CHANGE, _SWAP, _PART = range(3)


class _Plan(NamedTuple):
    """Every edit and every part of a word of some size. A hash is linear in the letters."""

    edits: list[tuple[int, int, int, int, str]]  # least level, kind, start, stop, letter put in
    patterns: NDArray[np.intp]  # for each edit: its column of `factors`
    factors: NDArray[np.uint64]  # what each of the word's letters adds to a hash
    fillings: NDArray[np.uint64]  # what the letter that is put in adds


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
    edits = [
        (LEAST_LEVELS[min(j - i, len(LEAST_LEVELS) - 1)] if how == _PART else 1, how, i, j, letter)
        for how, i, j, adds in gaps + others
        for letter in (_ALPHABET if adds else [""])
    ]
    fillings = np.array([ord(edit[-1] or "\0") for edit in edits], np.uint64)
    return _Plan(edits, patterns, factors.take(moved), fillings * factors.take(start[patterns]))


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
