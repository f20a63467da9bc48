"""Each word's effect on a label, found by leaving the word out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import text as tokeniser
from .backends import Backend
from .query import Query

PASSAGE = 48  # words; a longer text is explained a passage at a time, so time stays linear


class WordEffect(NamedTuple):
    """`word` is `text[start:end]`. A positive effect means that it speaks for the label."""

    word: str
    start: int
    end: int
    effect: float
    known: bool


def explain(text: str, label: int, query: Query, backend: Backend) -> list[WordEffect]:
    words = list(tokeniser.words(text, query))
    passages = -(-len(words) // PASSAGE)
    effects: list[float] = []
    for i in range(passages):
        passage = words[i * len(words) // passages : (i + 1) * len(words) // passages]
        lengths = [len(found) for _, _, found in passage]
        tokens = [token for _, _, found in passage for token in found]
        odds = _log_odds(backend.logits(*query.leaving_out(tokens, lengths)), label)
        effects += (odds[0] - odds[1:]).tolist()
    return [
        WordEffect(text[start:end], start, end, effect, not any(map(query.is_unknown, tokens)))
        for (start, end, tokens), effect in zip(words, effects, strict=True)
    ]


def _log_odds(logits: NDArray[np.float32], label: int) -> NDArray[np.float32]:
    return logits[:, label] - np.logaddexp.reduce(np.delete(logits, label, axis=1), axis=1)
