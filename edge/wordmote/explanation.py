"""Each word's effect on a label, found by leaving the word out."""

from collections.abc import Callable
from typing import NamedTuple

from .arrays import Floats
from .text.tokens import Tokeniser

PASSAGE = 48  # words; a longer text is explained a passage at a time, so time stays linear


class WordEffect(NamedTuple):
    """`word` is `text[start:end]`. A positive effect means that it speaks for the label."""

    word: str
    start: int
    end: int
    effect: float
    known: bool
    read_as: str | None  # what a misspelt word was repaired to


def explain(
    text: str, tokeniser: Tokeniser, log_odds: Callable[[list[str]], Floats]
) -> list[WordEffect]:
    words = tokeniser.words(text)
    passages = -(-len(words) // PASSAGE)
    effects: list[float] = []
    for i in range(passages):
        passage = words[i * len(words) // passages : (i + 1) * len(words) // passages]
        first, last = passage[0][0], passage[-1][1]
        without = [f"{text[first:start]} {text[end:last]}" for start, end, *_ in passage]
        odds = log_odds([text[first:last], *without])
        effects += (odds[0] - odds[1:]).tolist()
    return [
        WordEffect(text[start:end], start, end, effect, known, read_as)
        for (start, end, known, read_as), effect in zip(words, effects, strict=True)
    ]
