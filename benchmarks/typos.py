"""Texts as a careless typist would leave them: a third of the longer words go wrong."""

import random
import re
from collections.abc import Callable
from pathlib import Path

from benchmarks.datasets import cells

SHARE = 1 / 3
KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_LONGER_WORD = re.compile(r"\b([A-Za-z]{5,})\b(?!')( ?)")

# Takes a word and the space after it, if there is one.
Typo = Callable[[random.Random, str, str], str]


def typos(data: Path) -> dict[str, Typo]:
    wrong: dict[str, list[str]] = {}
    for misspelling, word in cells(data, "misspellings/all"):
        wrong.setdefault(word, []).append(misspelling)

    def misspelt(chance: random.Random, word: str, space: str) -> str:
        typed = chance.choice(wrong.get(word.lower(), [word]))
        return (typed.capitalize() if word.istitle() else typed) + space

    return {
        "real misspellings": misspelt,
        "keyboard typos": _mistyped,
        "doubled letters": _doubled,
        "missing spaces": lambda chance, word, space: word,
    }


def spoilt(texts: list[str], typo: Typo, share: float = SHARE) -> list[str]:
    chance = random.Random(0)

    def typed(found: re.Match[str]) -> str:
        return typo(chance, found[1], found[2]) if chance.random() < share else found[0]

    return [_LONGER_WORD.sub(typed, text) for text in texts]


def _mistyped(chance: random.Random, word: str, space: str) -> str:
    """The key beside one letter, in its place or before it; or the letter lost, or swapped."""
    at = chance.randrange(len(word) - 1)
    a, b = word[at], word[at + 1]
    row = next(row for row in KEYS if a.lower() in row)
    beside = chance.choice([key for key in row if abs(row.index(key) - row.index(a.lower())) == 1])
    return (
        word[:at] + chance.choice([beside + b, beside + a + b, b, b + a]) + word[at + 2 :] + space
    )


def _doubled(chance: random.Random, word: str, space: str) -> str:
    at = chance.randrange(len(word))
    return word[: at + 1] + word[at:].lower() + space
