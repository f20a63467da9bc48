"""Finds slots' values: a linear-chain conditional random field on the encoder's token states."""

from __future__ import annotations

from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from .. import limits
from ..arrays import Cache, Floats
from ..bundle.reader import Bundle
from ..commands.slots import Schema
from ..prediction import Entity
from . import packing
from .chain import BARRED, Chain, Run, Weights
from .entities import LISTING, entities, with_fixed
from .token_features import BUCKETS, Featuriser, Sentence, states_of, width

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ..bundle.writer import Tensors
    from ..encoder import Encoder, States

SCHEMA = "slots.schema"
STEPS = 1 / 1024, 1 / 64, 1 / 64  # of the dense weights, the hashed ones and the transitions
LONGEST = 10_000  # characters of a text that can have values
LIST_GAP = 4  # tokens between two values of a list, as in "the hall light and the den light"
SCHEMA_BYTES = 16_000_000


class Tagger:
    def __init__(self, encoder: Encoder, schema: Schema, weights: Weights) -> None:
        self._labels = encoder.bundle.manifest.labels
        self._unknown_row = encoder.bundle.manifest.vocabulary.words
        self.schema, self.weights = schema, Weights(*map(packing.rounded, weights, STEPS))
        self.featuriser = Featuriser(schema.slots)
        self.states = partial(states_of, encoder)
        self._chains = Cache(self._chain, 1000)

    @classmethod
    def read(cls, encoder: Encoder) -> Tagger:
        bundle, tags = encoder.bundle, (schema := read_schema(encoder.bundle)).tags
        if not (size := width(encoder)):
            raise bundle.damaged("it has slots, but no LSTM")
        if size * tags > limits.MODEL_BYTES:
            raise bundle.damaged("its slots are too large")
        shapes = (size, tags), (BUCKETS, tags), (tags + 1, tags + 1)
        names = (f"slots.{name}" for name in Weights._fields)
        return cls(
            encoder, schema, Weights(*map(partial(packing.read, bundle), names, shapes, STEPS))
        )

    def tensors(self) -> Tensors:
        from ..bundle.writer import deflated

        limits.check("bytes of lists", len(schema := self.schema.as_json()), SCHEMA_BYTES)
        parts = zip(Weights._fields, self.weights, STEPS, strict=True)
        found: Tensors = {f"slots.{name}": packing.packed(x, step) for name, x, step in parts}
        return found | {SCHEMA: deflated(schema)}

    def run(
        self,
        texts: list[str],
        states: States,
        logits: Floats,
        familiar: NDArray[np.bool_],
        now: datetime | None,
    ) -> list[list[Entity]]:
        """The entities of each text's best label. It is `familiar` if all else is known."""
        found, labels = list[list[Entity]](), self._labels
        is_several = logits.shape[1] == len(labels)
        for i, best in enumerate(logits.argmax(1).tolist()):
            chosen = np.argsort(-logits[i])[: (logits[i] > 0).sum() or 1] if is_several else [best]
            names = [
                labels[c] for c in chosen if c < len(labels) and labels[c] in self.schema.labels
            ]
            if not names or len(texts[i]) > LONGEST:
                if names:  # without its values, the label could do the wrong thing
                    logits[i, : len(labels)] = BARRED
                found.append([])
                continue
            sentence = Sentence.at(i, texts[i], states)
            found.append(own := self.entities(sentence, names[0], now))
            for name in names[1:]:
                more = self.entities(sentence, name, now)
                own += [a for a in more if all(a.end <= b.start or b.end <= a.start for b in own)]
                own.sort(key=lambda entity: entity.start)
            if own and not familiar[i]:
                rows = states.tokens.rows[states.tokens.starts[i] :][: len(sentence.spans)].tolist()
                outside = [
                    row
                    for row, (start, _) in zip(rows, sentence.spans, strict=True)
                    if not any(entity.start <= start < entity.end for entity in own)
                ]
                familiar[i] = bool(outside) and self._unknown_row not in outside
        return found

    def entities(self, sentence: Sentence, label: str, now: datetime | None) -> list[Entity]:
        """In text order, and then the fixed values."""
        words, (tokens, whole_text) = self.featuriser.words(sentence), self._chains[label]
        features, slots = self.featuriser(sentence, words, label), self.schema.slots

        def may_repeat(one: Run, other: Run) -> bool:
            between = words[one.stop : other.first]
            is_list = len(between) <= LIST_GAP and any(word.key in LISTING for word in between)
            return is_list or slots[one.slot].repeats

        runs = tokens.runs(features, may_repeat) if len(tokens.tags) > 1 else []
        found = entities(slots, sentence, words, runs, now)
        if not whole_text.tags:
            return found
        tag = whole_text.tags[whole_text.scores(self.featuriser.of_text(features)).argmax()]
        return with_fixed(found, self.schema.fixed[tag - 1 - 2 * len(slots)], len(sentence.text))

    def _chain(self, label: str) -> tuple[Chain, Chain]:
        tags = self.schema.token_tags(label), self.schema.text_tags(label)
        return Chain(self.weights, tags[0]), Chain(self.weights, tags[1])


def read_schema(bundle: Bundle) -> Schema:
    try:
        return Schema.from_json(bundle.inflate(SCHEMA, SCHEMA_BYTES))
    except ValueError:
        raise bundle.damaged("its list of slots is malformed") from None
