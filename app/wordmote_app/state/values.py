"""The values in a command: the words that can be marked, and what a classifier makes of them."""

import re
from collections.abc import Iterable, Sequence

from wordmote import Classifier, Entity
from wordmote.commands.numbers import whole
from wordmote.commands.slots import MULTIPLIER
from wordmote.heads.slots import LONGEST
from wordmote.heads.token_features import Sentence
from wordmote_app.wording import brief

Entities = tuple[Entity, ...]  # In text order. Fixed values, which no words say, come last.
Span = tuple[int, int]

_WORD = re.compile(r"""[^\s,;!?"“”()\[\]]*[^\s,;!?"“”()\[\].:]""")


def words(text: str) -> list[Span]:
    return [word.span() for word in _WORD.finditer(text)]


def value_at(entities: Entities, span: Span) -> Entity | None:
    return next((e for e in entities if _overlaps(e, span)), None)


def with_value(entities: Entities, text: str, span: Span, slot: str | None) -> Entities:
    """The words in `span` become one value of the slot, or with None, no value."""
    kept = [entity for entity in entities if not _overlaps(entity, span)]
    if slot is not None:
        kept.append(Entity(slot, None, text[slice(*span)], *span))
    return _in_order(kept)


def moved(entities: Entities, text: str) -> Entities:
    """To their places in a text that has been edited. One whose words are gone is dropped."""
    found: list[Entity] = []
    for entity in entities:
        if not entity.text:
            found.append(entity._replace(start=len(text), end=len(text)))
            continue
        spans = [x.span() for x in re.finditer(rf"(?<!\w){re.escape(entity.text)}(?!\w)", text)]
        if not spans and text[entity.start : entity.end] == entity.text:  # Part of a word.
            spans = [(entity.start, entity.end)]
        if free := [span for span in spans if not any(_overlaps(e, span) for e in found)]:
            start, end = min(free, key=lambda span: abs(span[0] - entity.start))
            found.append(entity._replace(start=start, end=end))
    return _in_order(found)


def slot_name(typed: str, known: Iterable[str]) -> str:
    """As it is already written, or else as a program can use it."""
    name = re.sub(r"[^\w.-]+", "_", typed[:60]).strip("_.") or "value"
    return next((slot for slot in known if slot.casefold() == name.casefold()), name)


def guessed(classifier: Classifier | None, text: str, labels: Sequence[str]) -> Entities:
    """The marks that the text would get under the first of these labels that has slots."""
    if not (classifier and (tagger := classifier.tagger)) or len(text) > LONGEST:
        return ()
    for label in labels:
        if label in tagger.schema.labels:
            sentence = Sentence.at(0, text, classifier.encoder.states([text]))
            return as_marks(classifier, text, labels, tagger.entities(sentence, label, None))
    return ()


def as_marks(
    classifier: Classifier | None, text: str, labels: Sequence[str], entities: Sequence[Entity]
) -> Entities:
    """An answer's values as an example's: "tomorrow" must not be taught as one date."""
    marks = tuple(e._replace(value=None) if e.text else e for e in entities)
    if not (classifier and classifier.tagger):
        return marks
    # An answer does not say what multiplied its numbers, so each of the label's factors is tried.
    schema, end = classifier.tagger.schema, len(text)
    sets = (schema.fixed[i] for x in labels if x in schema.labels for i in schema.labels[x][1])
    for fixed in {}, *sets:
        names = {MULTIPLIER + mark.name for mark in marks if mark.text} & fixed.keys()
        tried = marks + tuple(Entity(name, fixed[name], "", end, end) for name in sorted(names))
        if [e.value for e in resolved(classifier, tried)] == [e.value for e in entities]:
            return tried
    return marks


def resolved(classifier: Classifier | None, marks: Entities) -> Entities:
    """Marks with the values that a program would get."""
    tagger = classifier and classifier.tagger
    slots = {slot.name: slot for slot in tagger.schema.slots} if tagger else {}
    factors = {mark.name: mark.value for mark in marks if isinstance(mark.value, float)}

    def value(mark: Entity) -> object:
        found = slots[mark.name].value(mark.text, None) if mark.name in slots else None
        if isinstance(found, int | float) and MULTIPLIER + mark.name in factors:
            return whole(found * factors[MULTIPLIER + mark.name])
        return next(x for x in (mark.value, found, mark.text) if x is not None)

    return tuple(e._replace(value=value(e)) for e in marks if not e.name.startswith(MULTIPLIER))


def described(entities: Entities, classifier: Classifier | None = None) -> str:
    """Such as "room: kitchen, hall · duration: 1800 seconds"."""
    tagger = classifier and classifier.tagger
    kinds = {slot.name: slot.kind for slot in tagger.schema.slots} if tagger else {}

    def shown(entity: Entity) -> str:
        value = entity.text if entity.value is None else entity.value
        is_seconds = kinds.get(entity.name) == "duration" and not isinstance(value, str)
        return brief(f"{value}") + " seconds" * is_seconds

    found: dict[str, list[str]] = {}
    for entity in entities[:20]:
        if not entity.name.startswith(MULTIPLIER):
            found.setdefault(brief(entity.name, 30), []).append(shown(entity))
    return " · ".join(f"{name}: {', '.join(values)}" for name, values in found.items())


def _overlaps(entity: Entity, span: Span) -> bool:
    return entity.start < span[1] and span[0] < entity.end


def _in_order(entities: Iterable[Entity]) -> Entities:
    return tuple(sorted(entities, key=lambda entity: entity.start))
