"""A second reading of a doubtful text with its free text left out, so that no value sways it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, softmax
from ..commands.slots import STAND_IN
from .kernel import CERTAIN, Head
from .slots import LONGEST, Tagger
from .token_features import Sentence

if TYPE_CHECKING:
    from ..encoder import States

DOUBT, SURE = 0.8, 0.9  # probabilities: of a first reading, and of a second that replaces it
CLAIM = 0.1  # the score from its words alone, from which a label has a claim on a text
TRIES = 2  # labels


class Rereader:
    """For example, "order a gate lock" is read again as "order something"."""

    def __init__(self, head: Head, tagger: Tagger, labels: list[str]) -> None:
        self._head, self._tagger, self._labels, schema = head, tagger, labels, tagger.schema
        self._open = {slot.name for slot in schema.slots if slot.is_open}
        self._columns = [
            column
            for column, label in enumerate(labels)
            if label in schema.labels and not head.multi_label
            if any(schema.slots[slot].is_open for slot in schema.labels[label][0])
        ]

    def __call__(self, texts: list[str], states: States, logits: Floats) -> None:
        """Changes the `logits`."""
        if not self._columns:
            return
        shares = softmax(logits)
        tries = [
            (i, *found)
            for i in np.flatnonzero(shares[:, :-1].max(1) < DOUBT).tolist()
            if len(texts[i]) <= LONGEST and logits[i, -1] < CERTAIN  # as it is if it was taught
            for found in self._frames(Sentence.at(i, texts[i], states))
        ]
        if not tries:
            return
        frames = [frame for _, _, frame in tries]
        again, claims = self._head.run(frames)[1], self._claims(frames)
        least = dict.fromkeys([i for i, _, _ in tries], SURE)
        for (i, column, _), row, share, claim in zip(
            tries, again, softmax(again), claims, strict=True
        ):
            # A rival that has the same words around the value, as "play the radio" has, stands.
            rival = shares[i, :-1].argmax()
            if share[column] > least[i] and (rival == column or claim[rival] < CLAIM):
                logits[i], least[i] = row, share[column]

    def _claims(self, texts: list[str]) -> Floats:
        return self._head.featuriser.terms(texts).dot(self._head.term_weights)

    def _frames(self, sentence: Sentence) -> list[tuple[int, str]]:
        """For each label with a claim, its column and the text without its free text."""
        claims, found = self._claims([sentence.text])[0].tolist(), []
        for column in sorted(self._columns, key=claims.__getitem__)[-TRIES:]:
            if claims[column] >= CLAIM:
                frame = sentence.text
                for x in reversed(self._tagger.entities(sentence, self._labels[column], None)):
                    if x.text and x.name in self._open:
                        frame = frame[: x.start] + STAND_IN + frame[x.end :]
                # The claim must come before any value, or a "don't" could pass for one.
                opening = frame.partition(STAND_IN)[0]
                if frame != sentence.text and self._claims([opening])[0, column] >= CLAIM:
                    found.append((column, frame))
        return found
