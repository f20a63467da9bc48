"""Each word's effect on a label, found by leaving the word out."""

from collections.abc import Callable
from typing import NamedTuple

from .models.encoder import Floats
from .text import rules
from .text.tokens import Tokeniser

PASSAGE = 48  # words; a longer text is explained a passage at a time, so time stays linear


class _Fields(NamedTuple):
    word: str
    start: int
    end: int
    effect: float
    known: bool


class WordEffect(_Fields):
    """`word` is `text[start:end]`. A positive effect means that it speaks for the label.

    `read_as` is what a misspelt word was repaired to. It is an attribute, not a sixth item.
    """

    read_as: str | None = None

    def __repr__(self) -> str:
        shown = super().__repr__()
        return f"{shown[:-1]}, read_as={self.read_as!r})" if self.read_as else shown


def explain(
    text: str, tokeniser: Tokeniser, log_odds: Callable[[list[str]], Floats]
) -> list[WordEffect]:
    words = list(rules.words(text, tokeniser))
    passages = -(-len(words) // PASSAGE)
    effects: list[float] = []
    for i in range(passages):
        passage = words[i * len(words) // passages : (i + 1) * len(words) // passages]
        first, last = passage[0][0], passage[-1][1]
        without = [f"{text[first:start]} {text[end:last]}" for start, end, _ in passage]
        odds = log_odds([text[first:last], *without])
        effects += (odds[0] - odds[1:]).tolist()
    found = []
    for (start, end, tokens), effect in zip(words, effects, strict=True):
        typed = text[start:end]
        read = tokeniser.read_as(typed, tokens)
        found.append(
            WordEffect(typed, start, end, effect, not any(map(tokeniser.is_unknown, read)))
        )
        if read != tokens:
            found[-1].read_as = " ".join(read).replace(" n't", "n't").replace(" '", "'")
    return found
