"""A classifier's answer."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import limits


class Reason(StrEnum):
    """Why a classifier abstained."""

    EMPTY = "empty"
    UNKNOWN_WORDS = "unknown words"
    OTHER_SCRIPT = "other script"
    LOW_CONFIDENCE = "low confidence"
    OUT_OF_SCOPE = "out of scope"
    TOO_LONG = "too long"

    @property
    def message(self) -> str:
        return _MESSAGES[self]


_MESSAGES = {
    Reason.EMPTY: "The text has no words.",
    Reason.UNKNOWN_WORDS: "Most of the words are unknown to this bundle.",
    Reason.OTHER_SCRIPT: "The text is in a script that this bundle does not read.",
    Reason.LOW_CONFIDENCE: "No label reaches the minimum confidence.",
    Reason.OUT_OF_SCOPE: "The text fits none of the labels.",
    Reason.TOO_LONG: f"The text is over the limit of {limits.TEXT_CHARACTERS:,} characters.",
}


class Prediction:
    """`label` is None when the classifier abstains, and `reason` then says why.

    `confidence` is the highest of `scores`. A text that can't be read at all has no scores, and a
    confidence of 0. `scores` and `unknown` are worked out only when they are asked for.
    """

    __slots__ = ("label", "confidence", "reason", "_labels", "_probabilities", "_unknown")

    def __init__(
        self,
        label: str | None,
        confidence: float,
        labels: Sequence[str] = (),
        probabilities: NDArray[np.floating[Any]] | Sequence[float] = (),
        unknown: Callable[[], list[str]] = list,
        reason: Reason | None = None,
    ) -> None:
        self.label = label
        self.confidence = confidence
        self.reason = reason
        self._labels = labels
        self._probabilities = probabilities
        self._unknown = unknown

    @property
    def scores(self) -> dict[str, float]:
        """Each label's probability."""
        return dict(zip(self._labels, map(float, self._probabilities), strict=True))

    @property
    def unknown(self) -> list[str]:
        """The words that the bundle lacks."""
        return self._unknown()

    def top(self, k: int) -> list[tuple[str, float]]:
        """The k likeliest labels with their probabilities, likeliest first."""
        return sorted(self.scores.items(), key=lambda item: -item[1])[:k]

    def as_dict(self) -> dict[str, Any]:
        fields = ("label", "confidence", "scores", "unknown", "reason")
        return {field: getattr(self, field) for field in fields}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Prediction) and self.as_dict() == other.as_dict()

    def __reduce__(self) -> tuple[Any, ...]:
        scores = self._labels, list(self.scores.values())
        return Prediction, (self.label, self.confidence, *scores, self.unknown.copy, self.reason)

    def __repr__(self) -> str:
        why = f", reason={self.reason.value!r}" if self.reason else ""
        return f"Prediction(label={self.label!r}, confidence={self.confidence:.2f}{why})"
