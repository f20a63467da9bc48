"""Several commands in one text."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ..prediction import Prediction

_JOINT = re.compile(
    r"(?i)(?:\s*(?:[,;]|[.!?](?=\s+\w)|\b(?:and|then|also|but|plus|after that)\b))+(?:\s+|(?<=;))"
)
MOST_JOINTS, LONGEST = 12, 1000  # past either, a text is no list of commands
SENTENCE = 3  # words, from which a part with no label is reported by itself


class Command(NamedTuple):
    text: str
    start: int
    prediction: Prediction


def split(text: str, classify: Callable[[str], Prediction]) -> list[Command]:
    """Cuts at "and", "then" and the like, where a command ends and no value goes on."""
    joints = [] if len(text) > LONGEST else [found.span() for found in _JOINT.finditer(text)]
    joints = [(start, end) for start, end in joints if start and end < len(text)]
    if not 0 < len(joints) <= MOST_JOINTS:
        return [Command(text, 0, classify(text))]
    starts, ends = [0, *(end for _, end in joints)], [*(start for start, _ in joints), len(text)]

    @cache
    def read(first: int, stop: int) -> Prediction:
        """The parts from `first` to before `stop`, as one command."""
        return classify(text[starts[first] : ends[stop - 1]])

    def begins_another(first: int, at: int) -> bool:
        before, after = (text[starts[i] : ends[i]].split() for i in (at - 1, at))
        is_comma = not any(map(str.isalpha, text[ends[at - 1] : starts[at]]))
        # "No, turn it off" is one command. After "don't", the next may be forbidden too.
        if not read(first, at).label or (is_comma and min(len(before), len(after)) < 2):
            return False
        joined = read(first, at + 1)
        left, right = (
            [e for e in joined.entities if e.start <= place - starts[first] < e.end]
            for place in (ends[at - 1] - 1, starts[at])
        )
        if left and left == right and left[0].value != left[0].text:  # listed, or built in
            return False
        # Within free text, or between two values of one slot, only other words begin a command.
        is_in_value = bool(left and right and left[0].name == right[0].name)
        rests = (read(at, stop) for stop in range(at + 1, len(ends) + 1))
        if rest := next((rest for rest in rests if rest.label), None):
            said = [entity for entity in rest.entities if entity.text]
            is_its_end = said[0].start == 0 if said else rest.label == joined.label
            return not (is_in_value and is_its_end)
        return not is_in_value and (len(after) >= SENTENCE or joined.label != read(first, at).label)

    cuts = [0]
    for at in range(1, len(ends)):
        if begins_another(cuts[-1], at):
            cuts.append(at)
    parts = zip(cuts, [*cuts[1:], len(ends)], strict=True)
    return [Command(text[starts[a] : ends[b - 1]], starts[a], read(a, b)) for a, b in parts]
