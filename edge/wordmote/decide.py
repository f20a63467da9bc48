"""From logits to answers. Every rule for abstaining is here."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from . import limits
from .arrays import Floats, sigmoid
from .bundle.manifest import ModelConfig
from .prediction import Answers, Reason
from .text.rules import is_latin
from .text.tokens import EXCUSED, UNKNOWN, Tokeniser

if TYPE_CHECKING:
    from numpy.typing import NDArray


# Times a text's counts, this is below 0 if the bundle knows over six in seven of its words. Only
# the other texts are looked at one by one.
_DOUBT = np.array([0, -1, 6, 6], np.intp)


class Decider:
    """A model may give one logit more than it has labels: that of "none of these"."""

    def __init__(self, config: ModelConfig, min_confidence: float, tokeniser: Tokeniser) -> None:
        self._names, self._threshold = tuple(config.labels), config.threshold
        self._choices = np.array([*self._names, None], object)
        self._ones = np.ones(len(self._names), np.float32)
        self._least = max(config.threshold, min_confidence)
        self._label_threshold = self._least if config.multi_label else None
        self._tokeniser, self._language = tokeniser, config.language
        self._counts_none = config.counts_none

    def __call__(
        self, texts: list[str], counts: NDArray[np.intp], logits: Floats, familiar: Any = None
    ) -> Answers:
        """`counts` are those of the texts' `Tokens`. `familiar` marks texts like taught ones."""
        outputs, logits = logits, logits[:, :-1] if logits.shape[1] > len(self._names) else logits
        labels = self._choices.take(outputs.argmax(1)).tolist()
        if self._label_threshold is None:
            best = np.maximum.reduce(logits, 1, keepdims=True)
            totals = (odds := np.exp(logits - best)).dot(self._ones)
            if self._counts_none and logits is not outputs:
                totals += np.exp(np.minimum(outputs[:, -1] - best[:, 0], 30))
            confidences = np.reciprocal(totals).tolist()
        else:
            odds = sigmoid(logits)
            confidences = odds.max(1).tolist()
        reasons: list[Reason | None] = [None] * len(labels)
        if self._least or logits is not outputs:
            for i, confidence in enumerate(confidences):
                if confidence < self._threshold or labels[i] is None:
                    labels[i], reasons[i] = None, Reason.OUT_OF_SCOPE
                elif confidence < self._least:
                    labels[i], reasons[i] = None, Reason.LOW_CONFIDENCE
        doubts = counts.dot(_DOUBT) >= 0
        for i in (doubts if familiar is None else doubts & ~familiar).nonzero()[0].tolist():
            if reason := self._why_unreadable(texts[i], *counts[i].tolist()):
                labels[i], confidences[i], reasons[i] = None, 0.0, reason

        def unknown(i: int) -> list[str]:
            lacks_words = counts.item(i, UNKNOWN) or counts.item(i, EXCUSED)
            return self._tokeniser.unknown(texts[i]) if lacks_words else []

        return Answers(
            labels, confidences, reasons, self._names, odds, self._label_threshold, counts, unknown
        )

    def _why_unreadable(
        self, text: str, repaired: int, known: int, unknown: int, excused: int
    ) -> Reason | None:
        is_read = known >= max(unknown, 1)
        if is_read and not (self._language == "english" and self._is_foreign(text)):
            return None
        if len(text) > limits.TEXT_CHARACTERS:
            return Reason.TOO_LONG
        if not is_latin(text):
            lacked = self._tokeniser.unknown(text)
            if 2 * sum(len(word) for word in lacked if not is_latin(word)) > len("".join(lacked)):
                return Reason.OTHER_SCRIPT
        # Repairs are no ground for an answer in a foreign text, whatever the bundle's language.
        if is_read or ((unknown or excused) and self._is_foreign(text)):
            return Reason.OTHER_LANGUAGE if self._language == "english" else Reason.UNKNOWN_WORDS
        if known + repaired >= max(unknown, 1):
            return None
        return Reason.UNKNOWN_WORDS if self._tokeniser.unknown(text) else Reason.EMPTY

    @cached_property
    def _is_foreign(self) -> Callable[[str], bool]:
        """Imported late, so that a text of known words reads no lexicon."""
        from .text.language import is_foreign

        return is_foreign
