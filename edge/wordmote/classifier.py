"""Text in, calibrated label out, or an abstention with its reason."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from . import limits
from .bundle.reader import Bundle, StrPath, shipped
from .decide import Decider
from .encoder import Encoder
from .errors import BundleError, InputError
from .prediction import Answers, Entity, Prediction
from .text.batches import batches
from .text.messages import own_words

if TYPE_CHECKING:
    from datetime import datetime

    from numpy.typing import NDArray

    from .arrays import Floats
    from .commands.splitting import Splitter
    from .explanation import WordEffect
    from .heads.kernel import Head
    from .heads.slots import Tagger
    from .vectors.words import Vectors


def load(
    path: StrPath | None = None,
    backend: str = "auto",
    min_confidence: float = 0.0,
    whole_texts: bool = False,
) -> Classifier:
    """Open a classifier: by default, the shipped one for sentiment.

    It reads an email's own words, unless it is loaded or learned with `whole_texts`.
    """
    bundle = Bundle(shipped("sentiment.mote") if path is None else path)
    return Classifier(bundle, backend, min_confidence, whole_texts)


class Classifier:
    """Safe to share between threads. It pickles as its bundle and options."""

    def __init__(
        self,
        bundle: Bundle,
        backend: str = "auto",
        min_confidence: float = 0.0,
        whole_texts: bool = False,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"The minimum confidence must be from 0 to 1, not {min_confidence}.")
        if not (config := bundle.manifest.model) or not config.labels:
            raise BundleError(
                f"{bundle.name} holds word vectors but no classifier. Make one with: wordmote learn"
            )
        self.bundle, self.min_confidence = bundle, min_confidence
        self.out_of_scope, self.multi_label = config.out_of_scope, config.multi_label
        self.whole_texts = whole_texts or config.whole_texts
        self.encoder = Encoder(bundle, backend)
        self.head: Head | None = None
        if bundle.manifest.taught:
            from .heads.reader import read_head

            self.head = read_head(self.encoder)
        self._backend_asked, self._counts_none = backend, config.counts_none
        self.tagger: Tagger | None = None
        if self.head and "slots.schema" in bundle:
            from .heads import rereading, slots

            self.tagger = slots.Tagger.read(self.encoder)
            self._reread = rereading.Rereader(self.head, self.tagger, self.labels)
        self._decide = Decider(config, min_confidence, self.encoder.tokeniser)

    @property
    def labels(self) -> list[str]:
        return list(self.bundle.manifest.labels)

    @property
    def backend(self) -> str:
        """The back end in use now. `auto` starts on numpy, and moves once that pays."""
        return self.encoder.backend.name

    @property
    def vectors(self) -> Vectors:
        """The word vectors that this classifier reads."""
        from .vectors.words import Vectors

        return Vectors(self.bundle)

    def as_read(self, texts: list[str]) -> list[str]:
        """The texts, with spaces for what is not read: an email's quotes, signature, courtesies."""
        own = texts if self.whole_texts else own_words(texts)
        if own is texts or not (self.head and self.head.matches):
            return own
        from .text.terms import fingerprint

        taught = self.head.matches  # a text that was taught whole keeps its answer
        pairs = zip(texts, own, strict=True)
        return [text if cut is text or fingerprint(text) in taught else cut for text, cut in pairs]

    def classify(
        self, text: str, labels: Iterable[str] | None = None, now: datetime | None = None
    ) -> Prediction:
        """With `labels`, it chooses among only those. Dates count from `now`."""
        if type(text) is not str or len(text) > limits.TEXT_CHARACTERS:
            _check_text(text)
        answers = self._answers(self.as_read([text]), labels, now)
        return Prediction(answers.labels[0], answers.confidences[0], answers.reasons[0], answers, 0)

    def parse(
        self, text: str, labels: Iterable[str] | None = None, now: datetime | None = None
    ) -> list[Prediction]:
        """A prediction for each command in the text, in order: always at least one."""
        among = None if labels is None else self._among(labels)
        splitter = self._splitter(text, lambda part: self.classify(part, among, now))
        return [splitter.classify(part).placed_at(start) for part, start in splitter.commands()]

    def split(self, text: str) -> list[str]:
        """The texts of the commands that `parse` answers."""
        return [part for part, _ in self._splitter(text, self.classify).commands()]

    def classify_many(self, texts: Iterable[Any], now: datetime | None = None) -> list[Prediction]:
        """One prediction for each text, in order. A missing value counts as an empty text."""
        answers = (self._answers(self.as_read(batch), None, now) for batch in batches(texts))
        return list(chain.from_iterable(answers))

    def answer(self, texts: Iterable[Any], now: datetime | None = None) -> Answers:
        """The same answers as `classify_many` gives, as columns."""
        parts = list(map(self.as_read, batches(texts)))
        every = list(chain.from_iterable(parts))
        read = (self._read(part, None, now) for part in parts or [[""]])
        found, entities = zip(*read, strict=True)
        arrays = (np.concatenate(column)[: len(every)] for column in zip(*found, strict=True))
        answers = self._decide(every, *arrays)
        return answers.with_entities(chain(*entities)) if self.tagger else answers

    def explain(self, text: str, prediction: Prediction | None = None) -> list[WordEffect]:
        """Each word's signed effect on the log-odds of the likeliest label, in text order.

        Give the text's `prediction`, if you have it, and the text is not classified again.
        """
        from .explanation import explain

        prediction = prediction or self.classify(text)
        scores = list(prediction.scores.values())
        if not scores:
            return []
        label = scores.index(max(scores))

        # A sentence less one word has no form to go by, so only a refusal is explained by its form.
        read = partial(self.head.run, by_form=not prediction.label) if self.head else self._logits

        def log_odds(texts: list[str]) -> Floats:
            logits = np.concatenate([read(batch)[1] for batch in batches(texts)])
            others = np.delete(logits if self._counts_none else logits[:, : len(scores)], label, 1)
            return logits[:, label] - (0 if self.multi_label else np.logaddexp.reduce(others, 1))

        return explain(self.as_read([text])[0], self.encoder.tokeniser, log_odds)

    def coverage(self, texts: Iterable[Any]) -> float:
        """The share of the texts' words that the bundle knows."""
        return self.answer(texts).coverage

    def save(self, path: StrPath) -> None:
        """Write the bundle, whole or not at all."""
        from .output import replacing

        with replacing(os.fspath(path)) as file:
            file.write(self.bundle.verify())

    def __reduce__(self) -> tuple[Any, ...]:
        return Classifier, (self.bundle, self._backend_asked, self.min_confidence, self.whole_texts)

    def __repr__(self) -> str:
        return f"<Classifier {self.bundle.path}: {len(self.labels)} labels, {self.backend}>"

    def _answers(
        self, batch: list[str], labels: Iterable[str] | None, now: datetime | None
    ) -> Answers:
        if not self.tagger and labels is None:
            return self._decide(batch, *self._logits(batch))
        found, entities = self._read(batch, labels, now)
        answers = self._decide(batch, *found)
        return answers.with_entities(entities) if self.tagger else answers

    def _read(
        self, batch: list[str], labels: Iterable[str] | None, now: datetime | None
    ) -> tuple[tuple[NDArray[Any], ...], list[list[Entity]]]:
        """What `Decider` needs besides the texts, and the entities of each text's best label."""
        if self.head and self.tagger:
            states = self.tagger.states(batch)
            found = self.head.run(batch, states[:3])
            self._reread(batch, states, found[1])
        else:
            found = self._logits(batch)
        if labels is not None:
            among = self._among(labels)
            found[1][:, [i for i, label in enumerate(self.labels) if label not in among]] = -1e4
        return found, self.tagger.run(batch, states, found[1], found[2], now) if self.tagger else []

    def _splitter(self, text: str, classify: Callable[[str], Prediction]) -> Splitter:
        from .commands.forms import form_of
        from .commands.splitting import Splitter

        _check_text(text)
        return Splitter(self.as_read([text])[0], classify, partial(form_of, self.encoder))

    def _among(self, labels: Iterable[str]) -> list[str]:
        among = [labels] if isinstance(labels, str) else list(labels)
        if not among:
            raise InputError("There are no labels to choose among.")
        for label in among:
            if label not in self.bundle.manifest.labels:
                raise InputError(f"{self.bundle.name} has no label {label!r:.40}.")
        return among

    def _logits(self, batch: list[str]) -> tuple[NDArray[Any], ...]:
        """What `Decider` needs besides the texts."""
        if self.head:
            return self.head.run(batch)
        tokens, _, logits = self.encoder.run(batch)
        return tokens.counts, logits


def _check_text(text: object) -> None:
    if not isinstance(text, str):
        raise InputError(f"The text is {text!r:.40}, not a string.")
    limits.check("characters in a text", len(text), limits.TEXT_CHARACTERS)
