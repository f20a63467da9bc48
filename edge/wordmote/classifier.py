"""Text in, calibrated label out, or an abstention with its reason."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice, repeat
from math import exp
from typing import TYPE_CHECKING, Any

import numpy as np

from . import limits
from . import text as tokeniser
from .backends import open_backend
from .bundle import Bundle, StrPath, shipped
from .errors import BundleError, InputError
from .lookup import Lookup
from .prediction import Prediction, Reason
from .query import EXCUSED, KNOWN, UNKNOWN, SequenceQuery, SumQuery
from .vectors import Vectors
from .vocabulary import Vocabulary

if TYPE_CHECKING:
    from .explanation import WordEffect

BATCH_TEXTS = 2048
BATCH_CHARACTERS = 250_000
FEW_LABELS = 24  # up to here, plain Python takes one softmax faster than numpy


def load(
    path: StrPath | None = None, backend: str = "auto", min_confidence: float = 0.0
) -> "Classifier":
    """Open a classifier: by default, the shipped one for sentiment."""
    bundle = Bundle(shipped("sentiment.mote") if path is None else path)
    return Classifier(bundle, backend, min_confidence)


class Classifier:
    """Safe to share between threads. It pickles as its path and options."""

    def __init__(self, bundle: Bundle, backend: str = "auto", min_confidence: float = 0.0) -> None:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"The minimum confidence must be from 0 to 1, not {min_confidence}.")
        if "model" not in bundle.manifest:
            raise BundleError(
                f"{bundle.path} holds word vectors but no classifier. "
                "Make one with: wordmote-export train"
            )
        if bundle.number("vocabulary", "tokeniser", 1, 2**31) > tokeniser.RULES:
            raise BundleError(f"{bundle.path} needs a newer tokeniser. Upgrade wordmote.")
        self.bundle = bundle
        self.min_confidence = min_confidence
        kind, self._labels, self.out_of_scope, self._threshold = _model_fields(bundle)
        query = SumQuery if kind == "sum" else SequenceQuery
        self._query = query(Vocabulary(bundle), Lookup(bundle))
        self._backend = open_backend(bundle, backend)
        self._backend_asked = backend

    @property
    def labels(self) -> list[str]:
        return list(self._labels)

    @property
    def backend(self) -> str:
        return self._backend.name

    @property
    def vectors(self) -> Vectors:
        """The word vectors that this classifier reads."""
        return Vectors(self.bundle)

    def classify(self, text: str) -> Prediction:
        if type(text) is not str or len(text) > limits.TEXT_CHARACTERS:
            _check_text(text)
        rows, counts = self._query.one(text)
        logits = self._backend.logits(rows, (len(rows),))[0]
        if len(logits) <= FEW_LABELS:
            values = logits.tolist()
            top = max(values)
            best = values.index(top)
            powers = [exp(value - top) for value in values]
            confidence = 1 / sum(powers)
            scores: Any = [power * confidence for power in powers]
        else:
            best = logits.argmax()
            scores = np.exp(logits - logits[best])
            scores /= np.add.reduce(scores)
            confidence = scores.item(best)
        prediction = Prediction(self._labels[best], confidence, self._labels, scores)
        if counts[UNKNOWN] or counts[EXCUSED]:
            prediction._unknown = partial(self._query.unknown, text)
        if _is_unreadable(counts):
            return _unreadable(prediction.unknown)
        if confidence < self._threshold or confidence < self.min_confidence:
            self._withhold(prediction)
        return prediction

    def classify_many(self, texts: Iterable[str]) -> list[Prediction]:
        """One prediction for each text, in order."""
        predictions = []
        for batch in _batches(texts):
            if len(batch[0]) > limits.TEXT_CHARACTERS:
                predictions.append(Prediction(None, 0.0, reason=Reason.TOO_LONG))
            else:
                predictions += self._classify_batch(batch)
        return predictions

    def explain(self, text: str) -> "list[WordEffect]":
        """Each word's signed effect on the log-odds of the likeliest label, in text order."""
        from .explanation import explain

        scores = list(self.classify(text).scores.values())
        if not scores:
            return []
        return explain(text, scores.index(max(scores)), self._query, self._backend)

    def coverage(self, texts: Iterable[str]) -> float:
        """The share of the texts' words that the bundle knows."""
        totals = np.zeros(4, np.int64)
        for batch in _batches(texts):
            if len(batch[0]) <= limits.TEXT_CHARACTERS:
                totals += self._query.inputs(batch)[2].sum(axis=0, dtype=np.int64)
        return float(totals[KNOWN] / max(totals[KNOWN:].sum(), 1))

    def __reduce__(self) -> tuple[Any, ...]:
        bundle = self.bundle
        is_default = bundle.path == shipped("sentiment.mote")  # workers have their own copy
        path = None if is_default else bundle.path
        return _reload, (path, bundle.id, self._backend_asked, self.min_confidence)

    def __repr__(self) -> str:
        return f"<Classifier {self.bundle.path}: {len(self._labels)} labels, {self.backend}>"

    def _classify_batch(self, texts: list[str]) -> list[Prediction]:
        rows, lengths, counts = self._query.inputs(texts)
        logits = self._backend.logits(rows, lengths)
        best = logits.argmax(axis=1)
        scores = logits - np.take_along_axis(logits, best[:, None], 1)
        np.exp(scores, out=scores)
        confidences = 1 / scores.sum(axis=1)
        scores *= confidences[:, None]
        labels = map(self._labels.__getitem__, best.tolist())
        predictions = list(
            map(Prediction, labels, confidences.tolist(), repeat(self._labels), scores)
        )
        for i in np.flatnonzero(counts[:, UNKNOWN] | counts[:, EXCUSED]).tolist():
            predictions[i]._unknown = partial(self._query.unknown, texts[i])
        least = max(self._threshold, self.min_confidence)
        for i in np.flatnonzero(confidences.astype(np.float64) < least).tolist():
            self._withhold(predictions[i])
        for i in np.flatnonzero(_is_unreadable(counts.T)).tolist():
            predictions[i] = _unreadable(predictions[i].unknown)
        return predictions

    def _withhold(self, prediction: Prediction) -> None:
        is_outside = prediction.confidence < self._threshold
        prediction.label = None
        prediction.reason = Reason.OUT_OF_SCOPE if is_outside else Reason.LOW_CONFIDENCE


def _is_unreadable(counts: Any) -> Any:
    """For the counters of one text, or for arrays of them."""
    return (counts[KNOWN] == 0) | (counts[UNKNOWN] > counts[KNOWN])


def _unreadable(unknown: list[str]) -> Prediction:
    foreign = sum(len(word) for word in unknown if not tokeniser.is_latin(word))
    reason = Reason.OTHER_SCRIPT if 2 * foreign > sum(map(len, unknown)) else Reason.UNKNOWN_WORDS
    return Prediction(None, 0.0, unknown=unknown.copy, reason=reason if unknown else Reason.EMPTY)


def _model_fields(bundle: Bundle) -> tuple[str, tuple[str, ...], str | None, float]:
    match bundle.manifest["model"]:
        case {
            "kind": "sum" | "cnn" | "lstm" as kind,
            "labels": [_, _, *_] as labels,
            "out_of_scope": str() | None as out_of_scope,
            "threshold": float(threshold),
        } if (
            len(labels) <= limits.LABELS
            and all(type(label) is str for label in labels)
            and len(set(labels)) == len(labels)
            and 0 <= threshold <= 1
        ):
            return kind, tuple(labels), out_of_scope, threshold
    raise bundle.damaged("its model's kind, labels or threshold can't be read")


def _check_text(text: object, name: str = "The text") -> None:
    if not isinstance(text, str):
        raise InputError(f"{name} is {text!r:.40}, not a string.")
    limits.check("characters in a text", len(text), limits.TEXT_CHARACTERS)


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Runs of texts of a bounded size. A text that is large by itself comes alone."""
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise InputError("Give a list of texts here; for one text, use classify.")
    remaining, position = iter(texts), 0
    while batch := list(islice(remaining, BATCH_TEXTS)):
        if set(map(type, batch)) != {str}:
            for i, text in enumerate(batch, position):
                if not isinstance(text, str):
                    _check_text(text, f"The text at position {i}")
        position += len(batch)
        yield from _halved(batch)


def _halved(batch: list[str]) -> Iterator[list[str]]:
    if len(batch) == 1 or sum(map(len, batch)) <= BATCH_CHARACTERS:
        yield batch
    else:
        yield from _halved(batch[: len(batch) // 2])
        yield from _halved(batch[len(batch) // 2 :])


def _reload(path: str | None, bundle_id: str, backend: str, min_confidence: float) -> Classifier:
    classifier = load(path, backend, min_confidence)
    classifier.bundle.check_id(bundle_id)
    return classifier
