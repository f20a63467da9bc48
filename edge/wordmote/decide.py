"""From logits to answers. Every rule for abstaining is here."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import limits
from .manifest import ModelFacts
from .prediction import Answers, Reason
from .text import is_latin
from .tokens import EXCUSED, UNKNOWN, Tokeniser

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .models.encoder import Floats


# Times a text's counts, this is below 0 if the bundle knows over six in seven of its words. Only
# the other texts are looked at one by one.
_DOUBT = np.array([0, -1, 6, 6], np.int32)


class Decider:
    """A model may give one logit more than it has labels: that of "none of these"."""

    def __init__(self, facts: ModelFacts, min_confidence: float, tokeniser: Tokeniser) -> None:
        self._names, self._threshold = tuple(facts.labels), facts.threshold
        self._choices, self._ones = np.array(self._names, object), np.ones(len(facts.labels), "f4")
        self._least = np.array([max(facts.threshold, min_confidence)], np.float64)
        self._floor = self._least.item() if facts.multi_label else None
        self._has_least = bool(self._least)
        self._tokeniser, self._language = tokeniser, facts.language

    def __call__(
        self, texts: list[str], counts: NDArray[np.int32], logits: Floats, familiar: Any = None
    ) -> Answers:
        """`counts` are those of the texts' `Tokens`. `familiar` marks texts like taught ones."""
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
        abstains = counts.dot(_DOUBT) >= 0
        if familiar is not None:
            abstains &= ~familiar
        unreadable = {}
        for i in abstains.nonzero()[0].tolist():
            if reason := self._why_unreadable(texts[i], *counts[i, 1:].tolist()):
                unreadable[i] = reason
            else:
                abstains[i] = False
        if self._has_least:
            abstains = abstains | (highest < self._least)
        if none is not None:
            abstains = abstains | (none > top)
        for i in abstains.nonzero()[0].tolist():
            labels[i] = None
            if i in unreadable:
                reasons[i], confidences[i] = unreadable[i], 0.0
            elif confidences[i] < self._threshold or (none is not None and none[i] > top[i]):
                reasons[i] = Reason.OUT_OF_SCOPE
            else:
                reasons[i] = Reason.LOW_CONFIDENCE

        def unknown(i: int) -> list[str]:
            lacks_words = counts.item(i, UNKNOWN) or counts.item(i, EXCUSED)
            return self._tokeniser.unknown(texts[i]) if lacks_words else []

        return Answers(
            labels, confidences, reasons, self._names, odds, self._floor, counts, unknown
        )

    def _why_unreadable(self, text: str, known: int, unknown: int, excused: int) -> Reason | None:
        is_read = known >= max(unknown, 1)
        if is_read and not (self._language == "english" and _is_foreign(text)):
            return None
        if len(text) > limits.TEXT_CHARACTERS:
            return Reason.TOO_LONG
        lacked = self._tokeniser.unknown(text)
        if 2 * sum(len(word) for word in lacked if not is_latin(word)) > sum(map(len, lacked)):
            return Reason.OTHER_SCRIPT
        # Repairs are no ground for an answer in a foreign text, whatever the bundle's language.
        if is_read or ((unknown or excused) and _is_foreign(text)):
            return Reason.OTHER_LANGUAGE if self._language == "english" else Reason.UNKNOWN_WORDS
        if excused and known + self._tokeniser.repaired(text) >= max(unknown, 1):
            return None
        return Reason.UNKNOWN_WORDS if lacked else Reason.EMPTY


def _is_foreign(text: str) -> bool:
    from .language import is_foreign

    return is_foreign(text)
