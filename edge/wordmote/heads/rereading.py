"""A second reading of a doubtful text with its free text left out, so that no value sways it."""

from __future__ import annotations

from collections.abc import Iterator
from math import exp
from typing import TYPE_CHECKING

from ..arrays import Floats, softmax
from ..commands.slots import STAND_IN
from .kernel import CERTAIN, Head
from .slots import LONGEST, Tagger
from .token_features import Sentence

if TYPE_CHECKING:
    from ..encoder import States

DOUBT, SURE = 0.8, 0.9  # probabilities: of a first reading, and of a second that replaces it
ANSWERED = 0.5  # from which a first reading needs no second of its own label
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
        tries, rivals = list[tuple[int, int, str]](), dict[int, int]()
        for i, row in enumerate(logits.tolist()):
            best = max(row[:-1])
            share = 1 / sum([exp(min(logit - best, CERTAIN)) for logit in row])
            if share < DOUBT and row[-1] < CERTAIN and len(texts[i]) <= LONGEST:  # nor was taught
                rivals[i] = row.index(best)
                columns = [x for x in self._columns if x != rivals[i] or share < ANSWERED]
                tries += ((i, *x) for x in self._frames(i, texts[i], states, columns))
        if not tries:
            return
        frames = [frame for _, _, frame in tries]
        again, claims = self._head.run(frames)[1], self._claims(frames)
        least = dict.fromkeys(rivals, SURE)
        for (i, column, _), row, share, claim in zip(
            tries, again, softmax(again), claims, strict=True
        ):
            # A rival that has the same words around the value, as "play the radio" has, stands.
            if share[column] > least[i] and (rivals[i] == column or claim[rivals[i]] < CLAIM):
                logits[i], least[i] = row, share[column]

    def _claims(self, texts: list[str]) -> Floats:
        return self._head.featuriser.terms(texts).dot(self._head.term_weights)

    def _frames(
        self, at: int, text: str, states: States, columns: list[int]
    ) -> Iterator[tuple[int, str]]:
        """For each label with a claim, its column and the text without its free text."""
        claims = self._claims([text])[0].tolist()
        for column in sorted(columns, key=claims.__getitem__)[-TRIES:]:
            if claims[column] < CLAIM:
                continue
            frame, sentence = text, Sentence.at(at, text, states)
            for x in reversed(self._tagger.entities(sentence, self._labels[column], None)):
                if x.text and x.name in self._open:
                    frame = frame[: x.start] + STAND_IN + frame[x.end :]
            # The claim must come before any value, or a "don't" could pass for one.
            if frame != text and self._claims([frame.partition(STAND_IN)[0]])[0, column] >= CLAIM:
                yield column, frame
