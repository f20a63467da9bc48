"""Hard negatives for actions: commands that are much like a label's rows, but were not taught.

The words here only make texts to learn from. The encoder decides which of those texts are kept, and
no word is looked for in a text that is classified.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from random import Random

import numpy as np

from ..arrays import Floats
from ..heads.kernel import Head
from ..prediction import Entity
from ..text.masking import fully_masked, masked
from . import rejection, ridge
from .training_set import TrainingSet

MISSES, MOST_MISSES = 12, 200  # of each kind: for a row, and in all
SYNONYM = 0.7  # the cosine with a row from which another verb or thing may mean the same
UNCHANGED = 0.95  # likewise for an opposite word, as in "wake me down"
TAUGHT = 0.3  # a label's opposite is taught if more of its reversed rows lie nearest another label

# What is likeliest to be said to an assistant that has not been taught it.
CONTROLS = "start|stop|cancel|delete|turn on|turn off|turn up|turn down|open|close|lock|unlock"
DEVICES = "tv|radio|oven|fan|car|phone|computer|window|engine|camera|fridge|heater|speaker|wifi|tap"
OPPOSITES = """on/off up/down open/close,shut start,begin,run,set/stop,end,cancel lock/unlock
more/less increase,raise/decrease,lower,reduce add/remove,delete enable,activate/disable,deactivate
arm/disarm connect/disconnect mute/unmute show/hide play,resume/pause,stop forward/back left/right
next/previous faster,quicker/slower warmer,hotter/cooler,colder louder/quieter brighter/dimmer
higher/lower accept/reject"""
_VERB = r"(?!(?:is|are|wh\w+|how|do|does|did|can|has) )[a-z]+(?: (?:on|off|up|down))?"
_SIMPLE = re.compile(rf"(?P<verb>{_VERB}) (?P<thing>(?:the|my|an?|some) [a-z]+(?: [a-z]+)?)")
_WORD = re.compile(r"[\w']+")

Words = dict[int, set[str]]  # of each label's rows


def hard_negatives(head: Head, rows: TrainingSet, points: Floats, refused: list[int]) -> list[str]:
    """`points` are those of the rows. A label is an action if it has `refused` forms."""
    own: Words = defaultdict(lambda: {"the", "my", "a", "an", "some"})
    for text, column in zip(rows.texts, rows.targets.argmax(1).tolist(), strict=True):
        own[column].update(_WORD.findall(text))
    given = head, rows, points, refused, own
    return _recombined(*given) + _untaught_opposites(*given)


def _recombined(
    head: Head, rows: TrainingSet, points: Floats, refused: list[int], own: Words
) -> list[str]:
    """An action's verb with other things, and its thing with other verbs, or with none."""
    chance, (verbs, things) = Random(0), _verbs_and_things(rows, refused)
    requests = "\n".join(rejection.requests())
    any_things = re.findall(r"(?m)\b(?:the|my) [a-z]+$", requests)
    any_verbs = re.findall(rf"(?m)^{_VERB}(?= (?:the|my|an?) )", requests)
    nouns = [thing.partition(" ")[2] for thing in things]
    kinds = (
        [f"{verb} {chance.choice(any_things)}" for verb in verbs * MISSES],
        [f"{chance.choice(any_verbs)} {thing}" for thing in things * MISSES],
        sorted({f"{verb} the {device}" for verb in verbs for device in DEVICES.split("|")}),
        sorted({f"{control} the {noun}" for control in CONTROLS.split("|") for noun in nouns}),
    )
    if not (texts := [text for kind in kinds for text in _some(kind, chance)]):
        return []
    nearest = ridge.times_transposed(head.embed(texts).points, points).max(1)
    # One label's verb with its own thing from another row, as "lock" with "the garage", is its own.
    apart = [
        text
        for text, cosine in zip(texts, nearest.tolist(), strict=True)
        if cosine < SYNONYM and not any(words.issuperset(text.split()) for words in own.values())
    ]
    return apart + sorted(set(things).difference(rows.texts))[:MOST_MISSES]


def _untaught_opposites(
    head: Head, rows: TrainingSet, points: Floats, refused: list[int], own: Words
) -> list[str]:
    """Rows with one word reversed. A label that has both of two opposite words takes both."""
    opposites, labels = _opposites(), dict[str, int]()
    for column, text, entities in _rows(rows):
        for word in _WORD.finditer(text) if any(refused[column : column + 1]) else ():
            others, (start, end) = opposites.get(word[0].lower(), []), word.span()
            if own[column].isdisjoint(others) and all(
                end <= value.start or value.end <= start for value in entities
            ):
                for other in others:
                    labels[fully_masked(text[:start] + other + text[end:])] = column
    if not (texts := _some(sorted(labels), Random(0))):
        return []
    cosines = ridge.times_transposed(head.embed(texts).points, points)
    sources = np.array([labels[text] for text in texts], np.intp)
    claimed = rows.targets.argmax(1)[cosines.argmax(1)] != sources
    are_taught = np.bincount(sources, claimed) > TAUGHT * np.bincount(sources)
    kept = ~claimed & ~are_taught[sources] & (cosines.max(1) < UNCHANGED)
    return [texts[i] for i in np.flatnonzero(kept)]


def _opposites() -> dict[str, list[str]]:
    found = defaultdict[str, list[str]](list)
    for pair in OPPOSITES.split():
        sides = [side.split(",") for side in pair.split("/")]
        for these, those in sides, sides[::-1]:
            for word in these:
                found[word] += those
    return found


def _verbs_and_things(rows: TrainingSet, refused: list[int]) -> tuple[list[str], list[str]]:
    """Of the actions' rows that are as simple as "turn on the light", once their values are out.

    A verb whose thing is a value, as in "turn on the [kettle](name)", may take any thing.
    """
    found, free = [], set()
    for column, text, entities in _rows(rows):
        if not (is_action := any(refused[column : column + 1])) and not entities:
            continue
        for entity in reversed(entities):
            text = text[: entity.start] + "_" * bool(entity.text) + text[entity.end :]
        free.update(re.findall(rf"^({_VERB})(?: the| my| an?)? _$", text := masked(text)))
        text = re.sub(r" (?:in|for|at|on|to|by)(?: the)? _.*|(?<=the )_ ", "", text)
        if is_action and (simple := _SIMPLE.fullmatch(text)):
            found.append(simple)
    return [x["verb"] for x in found if x["verb"] not in free], [x["thing"] for x in found]


def _rows(rows: TrainingSet) -> Iterator[tuple[int, str, list[Entity]]]:
    """Each row's label, its text as it was given, and its values."""
    examples = rows.examples
    for column, (row, *_) in zip(rows.targets.argmax(1).tolist(), rows.rows, strict=True):
        yield column, examples.texts[row], examples.entities[row] if examples.entities else []


def _some(texts: list[str], chance: Random) -> list[str]:
    return chance.sample(texts, min(len(texts), MOST_MISSES))
