# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Reads a word that a bundle lacks as the English that was most likely meant.

A reading scores its words' levels in the lexicon, less the cost of the typo: both are in bits. It
must beat the chance that the word is just a rare one or a name, which is higher for short words.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from . import lexicon
from .rules import RUN_TOGETHER

if TYPE_CHECKING:
    from .vocabulary import Vocabulary, WordList

SHORTEST, SHORTEST_FOR_TWO, LONGEST = 4, 6, lexicon.LONGEST - 1
# The costs.
DOUBLED = 0.0  # a letter typed twice for once, or once for twice
SWAPPED = 1.0
LEFT_OUT = 2.0
NEAR = 3.0  # the key beside, or a letter that sounds alike
OTHER = 6.5
SECOND_TYPO, FIRST_LETTER = 1.0, 2.0  # on top of the typo's own cost
SPACE = 18.0  # also makes up for the level of one more word
CAPITAL = 7.0  # it may be a name or an acronym
IMPOSSIBLE = 99.0

NEEDED, NEEDED_LESS_A_LETTER = 4.0, 1.5
LIKELY = 0.0  # few of the readings that match a hash by chance score this much
LEAST_FOR_A_TYPO = -5.0
FOREIGN_LOOK = 3.5  # log-odds. Two edits would make English of many a foreign word.
LEAST_LEVELS = bytes([0, 11, 9, 6, 3, 2, 1])  # of a word of so many letters, to be cut from another
_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SOUND_ALIKE = ("aeiouy", "csz", "ckq", "gj", "dt", "fv", "bp")

_LEXICON = lexicon.LEXICON
_FACTOR, _INVERSE, _ALL_BITS = lexicon.FACTOR, pow(lexicon.FACTOR, -1, 2**64), 2**64 - 1
_FOREIGN, _SHORTER, _ONE = lexicon.FOREIGN, 0xFFFFFFFF << 32, 1
_BIT_LETTERS = bytes(96 + [2**n % 37 for n in range(36)].index(i or 1) for i in range(37))

Scored = tuple[float, str]


class Speller:
    """The lexicon finds words one edit away. The vocabulary's own list gives those two away."""

    def __init__(self, vocabulary: Vocabulary | WordList, knows: Callable[[list[str]], bool]):
        self._vocabulary, self._knows = vocabulary, knows
        self._groups: dict[str, _Group] = {}

    def meant(self, word: str, has_capital: bool) -> list[str] | None:
        """The tokens that a lower-case word most likely stands for, if the bundle `knows` them."""
        if not _is_checked(word):
            return None
        needed = _needed(word, has_capital)
        score, tokens = self._best(_near_readings(word, needed))
        # Two edits would make another word of many a name, as "terrible" of "Terrie".
        if score < LIKELY and not has_capital and _may_have_two_typos(word):
            group = self._groups.get(word[:2])
            if group is None:
                group = self._groups[word[:2]] = _Group(self._vocabulary.lines(word[:2]))
            further, others = self._best(group.two_edits(word, max(needed, LEAST_FOR_A_TYPO)))
            return others if further > score else tokens
        return tokens

    def _best(self, readings: list[Scored]) -> tuple[float, list[str] | None]:
        """The lexicon holds only hashes, so a few readings are no words at all."""
        readings.sort()
        for score, meant in reversed(readings):
            tokens = [token for word in meant.split() for token in RUN_TOGETHER.get(word, [word])]
            if self._knows(tokens):
                return score, tokens
        return -IMPOSSIBLE, None


class _Group:
    """The listed words that start with the same two letters, which people seldom get wrong."""

    def __init__(self, lines: bytes) -> None:
        self._sign(lines)

    def _sign(self, lines: bytes) -> None:
        count = lines.count(b"\n")
        self._lines, self._starts = lines, np.zeros(count + 1, np.intp).data
        self._signatures = np.empty(count, np.uint64).data
        i = letters = 0
        for at in range(len(lines)):
            if lines[at] != 10:
                letters |= _ONE << (lines[at] & 31)
            else:
                shorter = _SHORTER << min(at - self._starts[i], 31) & _ALL_BITS
                self._signatures[i], self._starts[i + 1] = shorter | letters, at + 1
                i, letters = i + 1, 0

    def two_edits(self, word: str, least: float) -> list[Scored]:
        """A signature has a bit for each letter in a word, and for each length that it is below.

        An edit sets at most one of those bits and clears at most one, so few words need a look.
        """
        found, own = [], _SHORTER << len(word) & _ALL_BITS
        for c in word:
            own |= _ONE << (ord(c) & 31)
        for i in range(len(self._signatures)):
            gained = self._signatures[i] & ~own
            gained &= gained - 1  # this takes one bit away
            if gained & gained - 1:
                continue
            lost = own & ~self._signatures[i]
            lost &= lost - 1
            if lost & lost - 1:
                continue
            line = self._lines[self._starts[i] : self._starts[i + 1] - 1]
            if level := _LEXICON.entry(line) % _FOREIGN:
                meant = line.decode(errors="replace")
                if (score := level - _cost(word, meant, 0, 0, 2)) >= least:
                    found.append((score, meant))
        return found


def is_likely_typo(typed: str) -> bool:
    word = typed.lower()
    if not (typed.isascii() and _is_checked(word)):
        return False
    return len(_near_readings(word, max(_needed(word, word != typed), LIKELY))) > 0


def _is_checked(word: str) -> bool:
    """A listed word is a real one, even if the bundle has no room for it."""
    if not (SHORTEST <= len(word) <= LONGEST and word.isascii() and word.isalpha()):
        return False
    return _LEXICON.entry(word.encode()) == 0


def _may_have_two_typos(word: str) -> bool:
    return len(word) >= SHORTEST_FOR_TWO and _LEXICON.foreignness(word.encode(), 0) < FOREIGN_LOOK


def _needed(word: str, has_capital: bool) -> float:
    return NEEDED - NEEDED_LESS_A_LETTER * len(word) + CAPITAL * has_capital


def _near_readings(word: str, needed: float) -> list[Scored]:
    found: list[Scored] = []
    _one_edit(word, max(needed, LEAST_FOR_A_TYPO), found)
    _splits(word, needed, found)
    return found


def _one_edit(word: str, least: float, found: list[Scored]) -> None:
    """Tries only the edits that leave every trigram one that English has."""
    size, padded = len(word), b"  " + word.encode() + b"    "
    first, last, rest, power = size, 0, 0, 1
    for at in range(size + 2):
        if not _LEXICON.fillings(2, padded[at], padded[at + 1]) >> (padded[at + 2] & 31) & 1:
            first, last = min(first, at), at
    for at in range(size + 1, 1, -1):
        rest = (rest + padded[at]) * _FACTOR & _ALL_BITS
    done = 0  # with `rest`, the hashes of the letters before `at` and from there on
    for at in range(first + 1):
        power = power * _FACTOR & _ALL_BITS
        here, following = padded[at + 2], padded[at + 3]
        after = rest - here * power & _ALL_BITS
        if at + 3 >= last:
            fits = _LEXICON.fillings(2, padded[at], padded[at + 1])
            letters = fits & _leading(padded, at + 1, at + 2)
            _fill(word, at, at, done + rest * _FACTOR, power, letters, least, found)
            if at < size:
                letters = fits & _leading(padded, at + 1, at + 3) & ~(1 << (here & 31))
                _fill(word, at, at + 1, done + after, power, letters, least, found)
                if level := _LEXICON.find(done + after * _INVERSE & _ALL_BITS) % _FOREIGN:
                    _offer(word, word[:at] + word[at + 1 :], level, least, found)
            if at + 1 < size and here != following:
                code = done + rest + (following - here) * power * (1 - _FACTOR) & _ALL_BITS
                if level := _LEXICON.find(code) % _FOREIGN:
                    meant = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
                    _offer(word, meant, level, least, found)
        done, rest = done + here * power, after


def _leading(padded: bytes, before: int, after: int) -> int:
    """The letters that fit between these two places, and before the second."""
    between = _LEXICON.fillings(1, padded[before], padded[after])
    return between & _LEXICON.fillings(0, padded[after], padded[after + 1]) & ~1


def _fill(
    word: str,
    start: int,
    end: int,
    code: int,
    power: int,
    letters: int,
    least: float,
    found: list[Scored],
) -> None:
    """Try each of `letters` in place of word[start:end]. `code` is the hash of all the others."""
    while letters:
        others = letters & letters - 1
        letter = _BIT_LETTERS[(letters - others) % 37]
        if level := _LEXICON.find(code + letter * power & _ALL_BITS) % _FOREIGN:
            _offer(word, word[:start] + chr(letter) + word[end:], level, least, found)
        letters = others


def _offer(word: str, meant: str, level: int, least: float, found: list[Scored]) -> None:
    score = level - _cost(word, meant, 0, 0, 1)
    if score >= least:
        found.append((score, meant))


def _splits(word: str, least: float, found: list[Scored]) -> None:
    """Into several words. Its leading space ranks such a reading after a word of the same score."""
    size = len(word)
    best: list[Scored | None] = [None] * size  # of the letters before each place
    best[0] = SPACE, ""
    for start in range(size):
        if (before := best[start]) is None:
            continue
        code, power = 0, 1
        for end in range(start + 1, size + (start > 0)):
            power = power * _FACTOR & _ALL_BITS
            code = code + ord(word[end - 1]) * power & _ALL_BITS
            level = _LEXICON.find(code) % _FOREIGN
            if level >= LEAST_LEVELS[min(end - start, len(LEAST_LEVELS) - 1)]:
                split = before[0] + level - SPACE, before[1] + " " + word[start:end]
                if end == size:
                    if split[0] >= least:
                        found.append(split)
                elif (rival := best[end]) is None or split > rival:
                    best[end] = split


def _cost(typed: str, meant: str, i: int, j: int, edits: int) -> float:
    """The least cost of typing typed[i:] for meant[j:], with no more than so many edits."""
    while i < len(typed) and j < len(meant) and typed[i] == meant[j]:
        i, j = i + 1, j + 1
    typed_left, meant_left = len(typed) - i, len(meant) - j
    if typed_left == meant_left == 0:
        return -SECOND_TYPO  # which every edit below pays, but the first need not
    if edits == 0:
        return IMPOSSIBLE
    best, spare = IMPOSSIBLE, edits - 1
    if meant_left and abs(typed_left - meant_left + 1) <= spare:
        cost = DOUBLED if j and meant[j] == meant[j - 1] else LEFT_OUT
        best = cost + _cost(typed, meant, i, j + 1, spare)
    if typed_left and abs(typed_left - meant_left - 1) <= spare:
        best = min(best, _cost_of_extra(typed, i) + _cost(typed, meant, i + 1, j, spare))
    if typed_left and meant_left and abs(typed_left - meant_left) <= spare:
        cost = NEAR if _is_near(typed[i], meant[j]) else OTHER
        best = min(best, cost + _cost(typed, meant, i + 1, j + 1, spare))
    if min(typed_left, meant_left) > 1 and typed[i] == meant[j + 1] and typed[i + 1] == meant[j]:
        best = min(best, SWAPPED + _cost(typed, meant, i + 2, j + 2, spare))
    return best + SECOND_TYPO + FIRST_LETTER * (i == j == 0)


def _cost_of_extra(typed: str, at: int) -> float:
    c = typed[at]
    if at and c == typed[at - 1]:
        return DOUBLED
    if c in "aeiou" or (at and _is_near(c, typed[at - 1])):
        return NEAR
    return NEAR if at + 1 < len(typed) and _is_near(c, typed[at + 1]) else OTHER


def _is_near(first: str, second: str) -> bool:
    return _NEAR[(ord(first) & 31) << 5 | ord(second) & 31] == 1


def _near_pairs() -> bytes:
    places = {key: (x + y / 2, y) for y, row in enumerate(_KEYS) for x, key in enumerate(row)}
    pairs = [(a, b) for group in _SOUND_ALIKE for a in group for b in group]
    for a, (ax, ay) in places.items():
        pairs += [(a, b) for b, (bx, by) in places.items() if abs(ax - bx) <= 1 >= abs(ay - by)]
    table = bytearray(32 * 32)
    for a, b in pairs:
        table[(ord(a) & 31) << 5 | ord(b) & 31] = 1
    return bytes(table)


_NEAR = _near_pairs()
