"""From the tokens that the tagger chose to whole values."""

from datetime import datetime
from itertools import product

from ..commands import values
from ..commands.numbers import whole
from ..commands.slots import MULTIPLIER, TEXT, VARIANT, Slot
from ..prediction import Entity
from .chain import Run
from .token_features import Sentence, Word

REACH = 5  # tokens that a built-in value may gain on each side
AND = "and", "&"
LISTING = {*AND, "or", ","}
STOPS = set(".,;:!?")


def entities(
    slots: list[Slot], sentence: Sentence, words: list[Word], runs: list[Run], now: datetime | None
) -> list[Entity]:
    found, free, runs = [], 0, _whole(slots, sentence, words, runs)
    for at, (number, first, stop) in enumerate(runs):
        slot = slots[number]
        if first < free:
            continue
        if slot.kind == TEXT:
            entity, free = _entity(slot, sentence, first, stop, now), stop
        else:
            others = (run.first for run in runs[at + 1 : at + 1 + REACH] if run.slot != number)
            room = max(free, first - REACH), min(next(others, len(words)), stop + REACH)
            entity, free = _built_in(slot, sentence, words, (first, stop), room, now)
        if entity.text:
            found.append(entity._replace(value=entity.text) if entity.value is None else entity)
    return found


def with_fixed(found: list[Entity], fixed: dict[str, object], end: int) -> list[Entity]:
    """`end` is that of the text, where values that no words gave are placed."""
    for i, entity in enumerate(found):
        factor = fixed.get(MULTIPLIER + entity.name)
        if isinstance(factor, float) and isinstance(entity.value, int | float):
            found[i] = entity._replace(value=whole(entity.value * factor))
    said = {entity.name for entity in found}
    names = (name for name in fixed if name not in said and not name.startswith(MULTIPLIER))
    return found + [Entity(name, fixed[name], "", end, end) for name in names]


def _whole(slots: list[Slot], sentence: Sentence, words: list[Word], runs: list[Run]) -> list[Run]:
    """A value has all the tokens of its words, and no final stop. "Mac and cheese" is one value of
    free text, unless a comma has begun a list.
    """
    found, spans, listed = list[Run](), sentence.spans, -1
    for number, first, stop in runs:
        while 0 < first < stop and spans[first] == spans[first - 1]:
            first += 1
        while first < stop and words[stop - 1].key in STOPS:
            stop -= 1
        if first == stop:
            continue
        while stop < len(spans) and spans[stop] == spans[stop - 1]:
            stop += 1
        if found and found[-1].slot == number and first <= found[-1].stop + 1:
            slot, between = slots[number], words[first - 1].key
            if between == ",":
                listed = number
            is_one = slot.is_open and not slot.repeats and listed != number
            if first <= found[-1].stop or (is_one and between in AND):
                first = found.pop().first
        joints = [i for i in range(first + 1, stop - 1) if words[i].key in AND]
        if joints and listed == number:
            found.append(Run(number, first, joints[-1]))
            first = joints[-1] + 1
        found.append(Run(number, first, stop))
    return found


def _entity(slot: Slot, sentence: Sentence, first: int, stop: int, now: datetime | None) -> Entity:
    start, end = sentence.spans[first][0], sentence.spans[stop - 1][1]
    said = sentence.text[start:end]
    return Entity(slot.name.partition(VARIANT)[0], slot.value(said, now), said, start, end)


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
    firsts = _reach(slot, words, first, room[0] - 1, -1)
    lasts = _reach(slot, words, stop - 1, room[1], 1)
    for a, b in sorted(product(firsts, lasts), key=lambda ends: ends[1] - ends[0])[1:]:
        if (wider := _entity(slot, sentence, a, b + 1, now)).value not in (None, best.value):
            best, first, stop = wider, a, b + 1
    # A number left over shows that this is only part of a value, as "six" is of "half six".
    if first > room[0] and words[first - 1].part == "number":
        best = _entity(slot, sentence, first - 1, stop, now)
    return best, stop


def _reach(slot: Slot, words: list[Word], at: int, stop: int, step: int) -> list[int]:
    """`at`, and the places from there on at which a built-in value could end."""
    found = [at]
    for i in range(at + step, stop, step):
        if not words[i].part or (slot.kind, words[i].part) == ("number", "unit"):  # "90 second"
            break
        if words[i].part != values.LINK:
            found.append(i)
    return found
