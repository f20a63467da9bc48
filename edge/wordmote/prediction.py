"""A classifier's answers: a batch as columns, and one text's as an object."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import limits
from .text.tokens import KNOWN

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Reason(StrEnum):
    """Why a classifier abstained."""

    EMPTY = "empty"
    UNKNOWN_WORDS = "unknown words"
    OTHER_SCRIPT = "other script"
    OTHER_LANGUAGE = "other language"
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
    Reason.OTHER_LANGUAGE: "The text seems to be in another language than English.",
    Reason.LOW_CONFIDENCE: "No label reaches the minimum confidence.",
    Reason.OUT_OF_SCOPE: "The text fits none of the labels.",
    Reason.TOO_LONG: f"The text is over the limit of {limits.TEXT_CHARACTERS:,} characters.",
}


class Entity(NamedTuple):
    """One slot's value, and where it was said. A value that no words gave has an empty `text`."""

    name: str
    value: Any
    text: str
    start: int
    end: int


class Answers:
    """The answers to some texts, as a list for each field. Iterating gives their `Prediction`s."""

    entities: list[list[Entity]] | None = None  # of each text, if the bundle has slots

    def __init__(
        self,
        labels: list[str | None],
        confidences: list[float],
        reasons: list[Reason | None],
        names: Sequence[str],
        odds: NDArray[np.float32],
        label_threshold: float | None,
        counts: NDArray[np.intp],
        unknown: Callable[[int], list[str]],
    ) -> None:
        self.labels, self.confidences, self.reasons = labels, confidences, reasons
        self.names = names  # of the columns of `scores`
        self.unknown = unknown  # of the text at a position, worked out only when asked for
        self._odds = odds  # in proportion to each text's probabilities
        self._label_threshold = label_threshold  # for each label, if several may apply
        self._counts = counts

    @cached_property
    def scores(self) -> NDArray[np.float32]:
        """The probabilities, [texts, names]. A text that can't be read has zeros."""
        return self._odds * (np.array(self.confidences, np.float32) / self._odds.max(1))[:, None]

    @property
    def coverage(self) -> float:
        """The share of the texts' words that the bundle knows."""
        totals = self._counts[:, KNOWN:].sum(0, np.int64).tolist()
        return totals[0] / max(sum(totals), 1)

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[Prediction]:
        columns = self.labels, self.confidences, self.reasons
        return map(Prediction, *columns, repeat(self), range(len(self.labels)))

    def applying(self, position: int) -> list[str]:
        """All the labels of one text, the likeliest first."""
        label = self.labels[position]
        if label is None or self._label_threshold is None:
            return [] if label is None else [label]
        scores = self.scores[position].tolist()
        found = [i for i, score in enumerate(scores) if score >= self._label_threshold]
        return [self.names[i] for i in sorted(found, key=scores.__getitem__, reverse=True)]

    def columns(self) -> dict[str, list[Any]]:
        """For a data frame: `pandas.DataFrame(answers.columns())`."""
        found: dict[str, list[Any]] = {"label": self.labels, "confidence": self.confidences}
        found["reason"] = [reason and reason.value for reason in self.reasons]
        if self._label_threshold is not None:
            found["labels"] = list(map(self.applying, range(len(self))))
        if self.entities is not None:
            found["slots"] = [prediction.slots for prediction in self]
        return found

    def with_entities(self, entities: Iterable[list[Entity]]) -> Answers:
        """A text that has no label has no values."""
        self.entities = [
            x if label else [] for label, x in zip(self.labels, entities, strict=False)
        ]
        return self

    def only(self, at: int) -> Answers:
        """One text's answer, with no tie to the batch or the classifier."""
        alone = Answers(
            [self.labels[at]],
            [self.confidences[at]],
            [self.reasons[at]],
            self.names,
            self._odds[[at]],
            self._label_threshold,
            self._counts[[at]],
            [self.unknown(at)].__getitem__,
        )
        alone.entities = self.entities and [self.entities[at]]
        return alone


class Prediction:
    """`label` is None when the classifier abstains, and `reason` then says why.

    `confidence` is the highest of `scores`. A text that can't be read at all has no scores, and a
    confidence of 0.
    """

    __slots__ = ("label", "confidence", "reason", "_answers", "_position")

    def __init__(
        self, label: str | None, confidence: float, reason: Reason | None, answers: Answers, at: int
    ) -> None:
        self.label = label
        self.confidence = confidence
        self.reason = reason
        self._answers = answers
        self._position = at

    @property
    def labels(self) -> list[str]:
        """All the labels that apply: at most one, unless the bundle is multi-label."""
        return self._answers.applying(self._position)

    @property
    def scores(self) -> dict[str, float]:
        """Each label's probability."""
        scores = self._answers.scores[self._position].tolist()
        return dict(zip(self._answers.names, scores, strict=True)) if self.confidence else {}

    @property
    def unknown(self) -> list[str]:
        """The words that the bundle lacks."""
        return self._answers.unknown(self._position)

    @property
    def entities(self) -> list[Entity]:
        """The slots' values with their places, in text order."""
        return list(self._answers.entities[self._position]) if self._answers.entities else []

    @property
    def slots(self) -> dict[str, Any]:
        """Each slot's value, or a list of them if it was given several."""
        return by_slot(self.entities)

    def top(self, k: int) -> list[tuple[str, float]]:
        """The k likeliest labels with their probabilities, likeliest first."""
        return sorted(self.scores.items(), key=lambda item: -item[1])[:k]

    def placed_at(self, start: int) -> Prediction:
        """With its entities' places in a longer text, in which its own begins at `start`."""
        alone = self._answers.only(self._position)
        moved = [e._replace(start=start + e.start, end=start + e.end) for e in self.entities]
        alone.entities = alone.entities and [moved]
        return Prediction(self.label, self.confidence, self.reason, alone, 0)

    def as_dict(self) -> dict[str, Any]:
        fields = ["label", "confidence", "scores", "unknown", "reason"]
        fields[1:1] = [] if self._answers._label_threshold is None else ["labels"]
        found = {field: getattr(self, field) for field in fields}
        if self._answers.entities is not None:
            found |= {"slots": self.slots, "entities": [e._asdict() for e in self.entities]}
        return found

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Prediction) and self.as_dict() == other.as_dict()

    def __reduce__(self) -> tuple[Any, ...]:
        alone = self._answers.only(self._position)
        return Prediction, (self.label, self.confidence, self.reason, alone, 0)

    def __repr__(self) -> str:
        why = f", reason={self.reason.value!r}" if self.reason else ""
        why += f", slots={self.slots!r}" if self.entities else ""
        return f"Prediction(label={self.label!r}, confidence={self.confidence:.2f}{why})"


def by_slot(entities: Iterable[Entity]) -> dict[str, Any]:
    found: dict[str, list[Any]] = {}
    for entity in entities:
        found.setdefault(entity.name, []).append(entity.value)
    return {name: values if values[1:] else values[0] for name, values in found.items()}
