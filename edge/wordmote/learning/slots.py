"""From rows with marked values to a tagger: a new one, or one that goes on from an earlier."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from .. import limits
from ..arrays import Floats
from ..commands import values
from ..commands.slots import MOST_FIXED, MOST_SLOTS, TEXT, Lists, Schema, Slot, key
from ..encoder import Encoder, unit
from ..errors import InputError
from ..heads.chain import Weights
from ..heads.slots import LONGEST, Tagger
from ..heads.token_features import (
    BUCKETS,
    Features,
    Featuriser,
    Sentence,
    affixes,
    states_of,
    width,
)
from ..prediction import Entity
from ..text import language, lexicon
from ..text.batches import batches
from ..text.masking import fully_masked, masked
from . import crf
from .examples import Examples, as_text, label_key
from .swapping import Row, Swapper, scrambled
from .training_set import TrainingSet

MOST_ROWS = 8000  # that the tagger learns from
COPIES, FEWEST_COPIES, MOST_COPIES = 4, 400, 1200  # with other values: of a row, and in all
INTENT_COPIES, MOST_INTENT_COPIES = 10, 400  # likewise, for the head that gives the label
FEW_ROWS = 150  # with free text or lists; more get fewer of those copies
MOST_FRAMES = 60
NOVELTY = 0.6  # the share of copies with a made-up value, if a label has just one open slot
HINTS = 3.0, 1.5  # the prior weight of a slot's name: in a token's vector, and in its neighbours'
PENALTY = 0.05
SCALES = 1.5, 1.0, 2.0, 1.5  # the lengths of the four parts of a token's dense features
OWN, BY_PLACE = 0.5, 0.5  # beside the weights that a slot's two tags share
OUTSIDE = 0.6  # taken from the score of "no value": few rows make a tagger miss more than it adds


def declared(lists: Mapping[str, Any], examples: Examples, is_correction: bool) -> Lists:
    """From a caller's lists of values, or dictionaries from each value to its synonyms."""
    marked = {e.name.partition(".")[0] for row in examples.entities or () for e in row}
    found: Lists = {}
    for name, listed in lists.items():
        if name.partition(".")[0] not in marked and not is_correction:
            raise InputError(f'No row marks the slot "{name}", as in "[some words]({name})".')
        if isinstance(listed, str) or not isinstance(listed, Iterable):
            raise InputError(f'Give the values of "{name}" as a list or a dictionary.')
        pairs: Iterable[tuple[Any, Any]] = (
            listed.items() if isinstance(listed, Mapping) else ((x, []) for x in listed)
        )
        found[name] = {
            str(said): value
            for value, synonyms in pairs
            for said in [value, *([synonyms] if isinstance(synonyms, str) else synonyms)]
        }
    return found


class SlotRows:
    """The rows of a training set with their entities, which go on from an `earlier` tagger."""

    def __init__(self, rows: TrainingSet, earlier: Tagger | None) -> None:
        examples, spelled = rows.examples, {label_key(label): label for label in rows.labels}
        entities = examples.entities or [[] for _ in examples.texts]
        # Each is a row for one of its labels, and has its place among the distinct texts.
        self._rows, self._fixed, self._places = list[Row](), list[str](), list[int]()
        for place, i in ((place, i) for place, same in enumerate(rows.rows) for i in same):
            given = examples.tags[i] if examples.tags else [examples.labels[i]]
            # A correction with no marks is about its label, and says nothing of its values.
            for label in (
                given if (entities[i] or not earlier) and len(examples.texts[i]) <= LONGEST else ()
            ):
                if label_key(label) in spelled:
                    said = [entity for entity in entities[i] if entity.text]
                    self._rows.append(Row(examples.texts[i], spelled[label_key(label)], said))
                    self._fixed.append(
                        _canonical({e.name: e.value for e in entities[i] if not e.text})
                    )
                    self._places.append(place)
        self._earlier = earlier
        is_english = not language.is_foreign(" ".join(row.text for row in self._rows[:200]))
        self.schema = _schema(
            self._rows, self._fixed, examples.lists, earlier.schema if earlier else None
        )
        self._rows = scrambled(self._rows, self.schema.slots)
        self._swapper = Swapper(self._rows, self.schema.slots, is_english)

    @classmethod
    def of(cls, rows: TrainingSet, earlier: Tagger | None = None) -> "SlotRows | None":
        """None if the rows teach nothing about slots."""
        teaches = rows.examples.entities or (earlier and rows.examples.lists)
        return found if teaches and (found := cls(rows, earlier)).schema.labels else None

    def summary(self) -> str:
        counts = Counter(entity.name for row in self._rows for entity in row.entities)
        slots = [
            f"{slot.name} ({slot.description}, marked {_times(counts[slot.name])})"
            for slot in self.schema.slots
            if counts[slot.name]
        ]
        return f"Slots: {'; '.join(slots) or 'none is marked'}."

    def swapped_texts(self) -> tuple[list[str], list[int]]:
        """Texts that show that a value does not decide the label, and their rows' places."""
        swapper = self._swapper
        kinds = {slot.name: slot.kind for slot in self.schema.slots}
        sources = [
            i
            for i, row in enumerate(self._rows)
            if (names := {entity.name for entity in row.entities if kinds[entity.name] == TEXT})
            for _ in range(INTENT_COPIES if names & swapper.open else 1)
        ]
        # Many rows show it by themselves, and each copy makes every answer slower.
        most = MOST_INTENT_COPIES * min(FEW_ROWS / max(len(set(sources)), 1), 1) ** 2
        sources = random.Random(0).sample(sources, min(len(sources), int(most)))
        texts = [swapper.misleading(self._rows[i]).text for i in sources]
        frames = self.frames()
        places = [self._places[i] for i in sources] + list(frames.values())
        return [fully_masked(text) for text in texts] + list(frames), places

    def frames(self) -> dict[str, int]:
        """Some rows as a second reading has them, with no free text, and their places."""
        found = [
            (fully_masked(frame), place)
            for row, place in zip(self._rows, self._places, strict=True)
            if (frame := self._swapper.frame(row)) != row.text
        ]
        found = list(dict(found).items())
        return dict(random.Random(0).sample(found, min(len(found), MOST_FRAMES)))

    def with_frames(self, rows: TrainingSet) -> TrainingSet:
        """For corrections: with the frames of the rows that bring a new slot."""
        known = self._earlier.schema.slots if self._earlier else []
        is_new = {
            place
            for row, place in zip(self._rows, self._places, strict=True)
            if {x.name for x in row.entities} - {slot.name for slot in known}
        }
        frames = {x: at for x, at in self.frames().items() if at in is_new and x not in rows.texts}
        targets = rows.targets[np.array([*frames.values()], np.intp)]
        return rows._replace(
            texts=[*rows.texts, *frames], targets=np.vstack([rows.targets, targets])
        )

    def tagger(self, encoder: Encoder) -> Tagger:
        if not (size := width(encoder)):
            raise InputError(
                f"{encoder.bundle.name} can't learn slots, as its model is no LSTM. "
                "Learn a new classifier from all the rows."
            )
        schema, prior = self.schema, _prior(size, self.schema, self._earlier)
        if not (groups := list(self._groups(encoder))):
            return Tagger(encoder, schema, prior)
        scale = _scale(groups, encoder.model.encoder.inputs)
        for group in groups:
            group.features.dense[:] *= scale
        prior = prior._replace(dense=prior.dense / scale[:, None])
        known = len(self._earlier.schema.slots) if self._earlier else 0
        for i, slot in enumerate(schema.slots[known:], known):
            hint = _hint(encoder, slot.name)
            prior.dense[: len(hint), 1 + 2 * i : 3 + 2 * i] = hint[:, None]
        weights = crf.fit(groups, prior, _sharing(schema), PENALTY)
        if not self._earlier:
            weights.transitions[:, 0] -= OUTSIDE
        return Tagger(encoder, schema, weights._replace(dense=weights.dense * scale[:, None]))

    def _groups(self, encoder: Encoder) -> Iterator[crf.Group]:
        schema, rows = self.schema, self._rows
        known = {word for row in rows for word in re.findall(r"[^\W\d_]+", masked(row.text))}
        # An affix is safe to keep if two words have it, or one that anyone knows.
        uses = Counter(x for word in known for x in affixes(word) * (1 + _is_common(word)))
        featuriser = Featuriser(schema.slots, {affix for affix, n in uses.items() if n > 1})
        usable = [i for i, row in enumerate(rows) if row.label in schema.labels]
        usable = random.Random(0).sample(usable, min(len(usable), MOST_ROWS))
        marked = [i for i in usable if rows[i].entities]
        sources = (marked * min(max(COPIES, FEWEST_COPIES // max(len(marked), 1)), 30))[
            :MOST_COPIES
        ]
        share = min(len(marked) / max(len(sources), 1), 1)  # copies count as much as the rows
        by_label = defaultdict[str, list[tuple[Row, str, float]]](list)
        for i in usable:
            by_label[rows[i].label].append((rows[i], self._fixed[i], 1.0))
        for i in sources:
            # Made-up words would blur what tells one open slot from another.
            names = {schema.slots[slot].name for slot in schema.labels[rows[i].label][0]}
            if len(names & self._swapper.open) == 1:
                row = self._swapper.dressed(self._swapper.swapped(rows[i], NOVELTY))
            else:
                row = self._swapper.swapped(rows[i], 0)
            by_label[row.label].append((row, self._fixed[i], share))
        fixed_tags = {
            _canonical(x): i for i, x in enumerate(schema.fixed, 1 + 2 * len(schema.slots))
        }
        for label, some in sorted(by_label.items()):
            features, truth = _tagged(encoder, featuriser, schema, [row for row, _, _ in some])
            importance = np.array([weight for _, _, weight in some], np.float32)
            if len(tags := schema.token_tags(label)) > 1:
                yield _group(features, truth, tags, importance)
            given = [[fixed_tags.get(fixed, 0)] for _, fixed, _ in some]
            if len(tags := schema.text_tags(label)) > 1 and all(tag in tags for (tag,) in given):
                yield _group(list(map(featuriser.of_text, features)), given, tags, importance)


def _schema(rows: list[Row], given: list[str], lists: Lists, earlier: Schema | None) -> Schema:
    """An `earlier` schema's slots and fixed values keep their places."""
    earlier = earlier or Schema([], [], {})
    slots, said = {slot.name: slot for slot in earlier.slots}, defaultdict[str, list[Entity]](list)
    for entity in (entity for row in rows for entity in row.entities):
        said[entity.name].append(entity)
    for name in dict.fromkeys([*slots, *sorted(said)]):
        listed = {
            key(x): v for x, v in lists.get(name, lists.get(name.partition(".")[0], {})).items()
        }
        listed |= {key(e.text): e.value for e in said[name] if e.value is not None}
        # A declared value may itself be said.
        listed = {key(x): x for x in listed.values() if isinstance(x, str)} | listed
        if name in slots:
            slots[name] = slots[name]._replace(listed=slots[name].listed | listed)
        else:
            texts = [entity.text for entity in said[name]]
            kind = values.kind_of(name, [text for text in texts if key(text) not in listed])
            kind = kind or values.kind_of(name, texts) or TEXT
            is_closed = len(listed) > 2 or 2 < len(set(texts)) <= len(texts) * 2 // 3
            is_twice = any(sum(e.name == name for e in row.entities) > 1 for row in rows)
            slots[name] = Slot(name, kind, listed, is_closed, is_twice)
    numbers = {name: i for i, name in enumerate(slots)}
    fixed = {_canonical(x): i for i, x in enumerate(earlier.fixed)}
    used = defaultdict[str, tuple[set[int], set[int]]](lambda: (set(), set()))
    used |= {label: (set(a), set(b)) for label, (a, b) in earlier.labels.items()}
    has_fixed = {row.label for row, own in zip(rows, given, strict=True) if own != "{}"}
    for row, own in zip(rows, given, strict=True):
        for entity in row.entities:
            used[row.label][0].add(numbers[entity.name])
        if row.label in has_fixed:
            used[row.label][1].add(fixed.setdefault(own, len(fixed)))
    limits.check("slots", len(slots), MOST_SLOTS)
    limits.check("sets of fixed values", len(fixed), MOST_FIXED)
    by_label = {label: list(map(sorted, both)) for label, both in sorted(used.items())}
    return Schema(list(slots.values()), list(map(json.loads, fixed)), by_label)


def _tagged(
    encoder: Encoder, featuriser: Featuriser, schema: Schema, rows: list[Row]
) -> tuple[list[Features], list[list[int]]]:
    """Each row's features, and its tokens' tags."""
    numbers = {slot.name: i for i, slot in enumerate(schema.slots)}
    sentences = [
        Sentence.at(i, text, states)
        for batch in batches([row.text for row in rows])
        for states in [states_of(encoder, batch)]
        for i, text in enumerate(batch)
    ]
    features, truth = [], []
    for row, sentence in zip(rows, sentences, strict=True):
        features.append(featuriser(sentence, featuriser.words(sentence), row.label))
        truth.append(tags := [0] * len(sentence.spans))
        for entity in row.entities:
            spans = enumerate(sentence.spans)
            inside = [
                i for i, (a, b) in spans if a < entity.end and b > entity.start and not tags[i]
            ]
            for i in inside:
                tags[i] = 2 * numbers[entity.name] + 1 + (i > inside[0])
    return features, truth


def _group(
    features: list[Features], truth: list[list[int]], tags: list[int], importance: Floats
) -> crf.Group:
    return crf.Group(
        Features(*map(np.concatenate, zip(*features, strict=True))),
        np.array(list(map(len, truth)), np.intp),
        np.array([tag for row in truth for tag in row], np.intp),
        np.array(tags, np.intp),
        importance,
    )


def _is_common(word: str) -> bool:
    return lexicon.entry(word.encode(errors="replace")) > 0


def _hint(encoder: Encoder, name: str) -> Floats:
    """A value of the slot `city` is likelier if it, or the word beside it, is like "city"."""
    vector = unit(encoder.states([as_text(name)]).vectors.mean(0, keepdims=True))[0]
    return np.concatenate([np.float32(weight) * vector for weight in HINTS])


def _scale(groups: list[crf.Group], dimensions: int) -> Floats:
    """For each dense feature: what brings the usual vector and state to their `SCALES`."""
    squares = np.sum([np.square(group.features.dense).sum(0) for group in groups], 0)
    squares /= sum(len(group.truth) for group in groups)
    states = len(squares) // 2 - dimensions
    lengths = np.sqrt([squares[:dimensions].sum(), squares[-2 * states : -states].sum()]).clip(1e-3)
    scales = np.array(SCALES) / lengths.repeat(2)
    return scales.repeat([dimensions, dimensions, states, states]).astype(np.float32)


def _sharing(schema: Schema) -> Floats:
    """Each tag has its own weights, those of its slot, and those of all first or later tags."""
    own, end = np.eye(schema.tags, dtype=np.float32), 1 + 2 * len(schema.slots)
    firsts, later = own[1:end:2], own[2:end:2]
    by_place = BY_PLACE * np.stack([firsts.sum(0), later.sum(0)])
    return np.vstack([OWN * own[:end], own[end:], firsts + later, by_place])


def _prior(size: int, schema: Schema, earlier: Tagger | None) -> Weights:
    tags = schema.tags
    shapes = (size, tags), (BUCKETS, tags), (tags + 1, tags + 1)
    prior = Weights(*(np.zeros(shape, np.float32) for shape in shapes))
    if earlier:
        old, first_fixed = earlier.schema, 1 + 2 * len(schema.slots)
        places = [*range(1 + 2 * len(old.slots)), *range(first_fixed, first_fixed + len(old.fixed))]
        prior.dense[:, places], prior.hashed[:, places] = earlier.weights[:2]
        prior.transitions[np.ix_([*places, -1], [*places, -1])] = earlier.weights.transitions
    return prior


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _canonical(fixed: dict[str, Any]) -> str:
    return json.dumps(fixed, sort_keys=True, default=str)
