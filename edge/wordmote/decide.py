"""From logits to answers. Every rule for abstaining is here."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from . import limits
from .manifest import ModelFacts
from .prediction import Answers, Reason
from .text import is_latin
from .tokens import EXCUSED, KNOWN, UNKNOWN

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .models.encoder import Floats


_ONE = np.ones((), np.int32)


class Decider:
    """A model may give one logit more than it has labels: that of "none of these"."""

    def __init__(
        self, facts: ModelFacts, min_confidence: float, unknown: Callable[[str], list[str]]
    ) -> None:
        self._names, self._threshold = tuple(facts.labels), facts.threshold
        self._choices, self._ones = np.array(self._names, object), np.ones(len(facts.labels), "f4")
        self._least = np.array([max(facts.threshold, min_confidence)], np.float64)
        self._floor = self._least.item() if facts.multi_label else None
        self._has_least, self._unknown = bool(self._least), unknown

    def __call__(self, texts: list[str], counts: NDArray[np.int32], logits: Floats) -> Answers:
        """`counts` are those of the texts' `Tokens`."""
        none = None
        if logits.shape[1] > len(self._names):
            none, logits = logits[:, -1], logits[:, :-1]
        best = logits.argmax(1)
        top: Floats = logits.take(best + np.arange(0, logits.size, len(self._names), dtype=np.intp))
        if self._floor is None:
            odds = np.exp(logits - top[:, None])
            highest = np.reciprocal(odds.dot(self._ones))
        else:
            odds = 1 / (1 + np.exp(-logits.clip(-80, 80)))
            highest = odds.max(1)
        labels, confidences = self._choices.take(best).tolist(), highest.tolist()
        reasons: list[Reason | None] = [None] * len(labels)
        abstains = unreadable = counts[:, KNOWN] < np.maximum(counts[:, UNKNOWN], _ONE)
        if self._has_least:
            abstains = abstains | (highest < self._least)
        if none is not None:
            abstains = abstains | (none > top)
        for i in abstains.nonzero()[0].tolist():
            labels[i] = None
            if unreadable[i]:
                reasons[i], confidences[i] = self._why_unreadable(texts[i]), 0.0
            elif confidences[i] < self._threshold or (none is not None and none[i] > top[i]):
                reasons[i] = Reason.OUT_OF_SCOPE
            else:
                reasons[i] = Reason.LOW_CONFIDENCE

        def unknown(i: int) -> list[str]:
            lacks_words = counts.item(i, UNKNOWN) or counts.item(i, EXCUSED)
            return self._unknown(texts[i]) if lacks_words else []

        return Answers(
            labels, confidences, reasons, self._names, odds, self._floor, counts, unknown
        )

    def _why_unreadable(self, text: str) -> Reason:
        if len(text) > limits.TEXT_CHARACTERS:
            return Reason.TOO_LONG
        if not (unknown := self._unknown(text)):
            return Reason.EMPTY
        foreign = sum(len(word) for word in unknown if not is_latin(word))
        return Reason.OTHER_SCRIPT if 2 * foreign > sum(map(len, unknown)) else Reason.UNKNOWN_WORDS
