"""Finds slots' values: a linear-chain conditional random field on the encoder's token states."""

from __future__ import annotations

from datetime import datetime
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .. import limits
from ..arrays import Cache, Floats
from ..bundle.reader import Bundle
from ..commands import values
from ..commands.numbers import whole
from ..commands.slots import MULTIPLIER, TEXT, Schema, Slot
from ..models.product import products
from ..prediction import Entity
from . import packing
from .token_features import BUCKETS, Features, Featuriser, Sentence, Word, width

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ..bundle.writer import Tensors
    from ..encoder import Encoder, States

SCHEMA = "slots.schema"
STEPS = 1 / 1024, 1 / 64, 1 / 64  # of the dense weights, the hashed ones and the transitions
LONGEST = 10_000  # characters of a text that can have values
REACH = 5  # tokens that a built-in value may gain on each side
SCHEMA_BYTES = 16_000_000


class Weights(NamedTuple):
    dense: Floats  # [width, tags]
    hashed: Floats  # [buckets, tags]
    transitions: Floats  # [tags + 1, tags + 1]: from, to. The last is a text's edge.


class _Chain(NamedTuple):
    """The weights of one label's tags."""

    tags: list[int]
    dense: Floats
    hashed: Floats
    moves: Floats  # [to, from]
    sources: Floats  # [from, to]
    starts: Floats
    ends: Floats

    def scores(self, features: Features) -> Floats:
        by_hash = np.add.reduce(self.hashed.take(features.hashed.T, 0))
        return products()[0](features.dense, self.dense) + by_hash

    def best(self, features: Features) -> list[int]:
        """Viterbi's algorithm."""
        scores, moves = self.scores(features), self.moves
        scores[0] += self.starts
        scores[-1] += self.ends
        rows, sources, greatest = list(scores), self.sources, np.maximum.reduce
        for before, row in zip(scores[:, :, None], rows[1:], strict=False):
            row += greatest(sources + before)
        path = [rows.pop().argmax()]
        while rows:
            path.append((rows.pop() + moves[path[-1]]).argmax())
        return [self.tags[i] for i in reversed(path)]


class Tagger:
    def __init__(self, encoder: Encoder, schema: Schema, weights: Weights) -> None:
        self._labels = encoder.bundle.manifest.labels
        self._unknown_row = encoder.bundle.manifest.vocabulary.words
        self.schema, self.weights = schema, Weights(*map(packing.rounded, weights, STEPS))
        self.featuriser = Featuriser(schema.slots)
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
                found.append([])
                continue
            sentence = Sentence.at(i, texts[i], states)
            found.append(entities := self.entities(sentence, names[0], now))
            for name in names[1:]:
                more = self.entities(sentence, name, now)
                entities += [
                    a for a in more if all(a.end <= b.start or b.end <= a.start for b in entities)
                ]
                entities.sort(key=lambda entity: entity.start)
            if entities and not familiar[i]:
                rows = states.tokens.rows[states.tokens.starts[i] :][: len(sentence.spans)].tolist()
                outside = [
                    row
                    for row, (start, _) in zip(rows, sentence.spans, strict=True)
                    if not any(entity.start <= start < entity.end for entity in entities)
                ]
                familiar[i] = bool(outside) and self._unknown_row not in outside
        return found

    def entities(self, sentence: Sentence, label: str, now: datetime | None) -> list[Entity]:
        """In text order, and then the fixed values."""
        words, (tokens, whole_text) = self.featuriser.words(sentence), self._chains[label]
        features, runs = self.featuriser(sentence, words, label), list[list[int]]()
        spans = sentence.spans
        for i, tag in enumerate(tokens.best(features) if len(tokens.tags) > 1 else ()):
            is_same_word, slot = i and spans[i] == spans[i - 1], (tag - 1) // 2
            if runs and runs[-1][2] == i and (is_same_word or runs[-1][0] == slot):
                runs[-1][2] += 1
            elif runs and runs[-1][::2] == [slot, i - 1] and self._joins(slot, words[i - 1]):
                runs[-1][2] += 2
            elif tag and not is_same_word:
                runs.append([slot, i, i + 1])
        found = self._valued(sentence, words, runs, now)
        if not whole_text.tags:
            return found
        tag = whole_text.tags[whole_text.scores(self.featuriser.of_text(features)).argmax()]
        return _with_fixed(found, self.schema.fixed[tag - 1 - 2 * len(self.schema.slots)], sentence)

    def _joins(self, number: int, word: Word) -> bool:
        slot = self.schema.slots[number]
        return word.key in ("and", "&") and slot.kind == TEXT and not slot.repeats

    def _valued(
        self, sentence: Sentence, words: list[Word], runs: list[list[int]], now: datetime | None
    ) -> list[Entity]:
        """A run is a slot, its first token and the one after its last."""
        found, free = [], 0
        for at, (number, first, stop) in enumerate(runs):
            slot = self.schema.slots[number]
            if first < free:
                continue
            if slot.kind == TEXT:
                entity, free = _entity(slot, sentence, first, stop, now), stop
            else:
                others = (run[1] for run in runs[at + 1 : at + 1 + REACH] if run[0] != number)
                room = max(free, first - REACH), min(next(others, len(words)), stop + REACH)
                entity, free = _built_in(slot, sentence, words, (first, stop), room, now)
            if entity.text:
                found.append(entity._replace(value=entity.text) if entity.value is None else entity)
        return found

    def _chain(self, label: str) -> tuple[_Chain, _Chain]:
        def of(tags: list[int]) -> _Chain:
            dense, hashed, transitions = self.weights
            moves, starts = transitions[np.ix_(tags, tags)].T.copy(), transitions[-1, tags]
            for i in range(2, len(tags), 2):  # a value goes on only where it has begun
                moves[i, : i - 1] = moves[i, i + 1 :] = starts[i] = -1e6
            own = (np.ascontiguousarray(matrix[:, tags]) for matrix in (dense, hashed))
            return _Chain(
                tags, next(own), next(own), moves, moves.T.copy(), starts, transitions[tags, -1]
            )

        return of(self.schema.token_tags(label)), of(self.schema.text_tags(label))


def read_schema(bundle: Bundle) -> Schema:
    try:
        return Schema.from_json(bundle.inflate(SCHEMA, SCHEMA_BYTES))
    except ValueError:
        raise bundle.damaged("its list of slots is malformed") from None


def _entity(slot: Slot, sentence: Sentence, first: int, stop: int, now: datetime | None) -> Entity:
    start, end = sentence.spans[first][0], sentence.spans[stop - 1][1]
    said = sentence.text[start:end]
    return Entity(slot.name, slot.value(said, now), said, start, end)


def _built_in(
    slot: Slot,
    sentence: Sentence,
    words: list[Word],
    tagged: tuple[int, int],
    room: tuple[int, int],
    now: datetime | None,
) -> tuple[Entity, int]:
    """With the words beside it that change its value, such as "and a half"; and where it stops."""
    first, stop = tagged
    best = _entity(slot, sentence, first, stop, now)
    firsts, lasts = _reach(words, first, room[0] - 1, -1), _reach(words, stop - 1, room[1], 1)
    for a, b in sorted(product(firsts, lasts), key=lambda ends: ends[1] - ends[0])[1:]:
        if (wider := _entity(slot, sentence, a, b + 1, now)).value not in (None, best.value):
            best, first, stop = wider, a, b + 1
    # A number left over shows that this is only part of a value, as "six" is of "half six".
    if first > room[0] and words[first - 1].part == "number":
        best = _entity(slot, sentence, first - 1, stop, now)
    return best, stop


def _reach(words: list[Word], at: int, stop: int, step: int) -> list[int]:
    """`at`, and the places from there on at which a built-in value could end."""
    found = [at]
    for i in range(at + step, stop, step):
        if not words[i].part:
            break
        if words[i].part != values.LINK:
            found.append(i)
    return found


def _with_fixed(found: list[Entity], fixed: dict[str, object], sentence: Sentence) -> list[Entity]:
    for i, entity in enumerate(found):
        factor = fixed.get(MULTIPLIER + entity.name)
        if isinstance(factor, float) and isinstance(entity.value, int | float):
            found[i] = entity._replace(value=whole(entity.value * factor))
    end, said = len(sentence.text), {entity.name for entity in found}
    names = (name for name in fixed if name not in said and not name.startswith(MULTIPLIER))
    return found + [Entity(name, fixed[name], "", end, end) for name in names]
