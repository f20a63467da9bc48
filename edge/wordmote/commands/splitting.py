"""Several commands in one text. A cut is made where the readings on both sides bear it out."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

from ..prediction import Entity, Prediction
from . import values

_JOINT = re.compile(
    r"(?i)(?:\s*(?:, so\b|[,;]|[.!?](?=\s+\w)|\b(?:and|then|also|but|plus|after that)\b))+"
    r"(?:\s+|(?<=;))"
)
_ADDS = re.compile(r"(?i)and|then|also|plus|after")
_SETS_APART = re.compile(r"(?i)[.!?;]|but|\bso")
_NOT = re.compile(r"(?i)(?:please )?(?:do ?n['’o]?t|never) ")
_ARTICLE = re.compile(r"(?i)(?:in )?(?:the|my|our) ")
_REPORTS = re.compile(r"(?i)\b(?:sa(?:y|id)|tell|told|ask|shout|yell)")
_EMBEDS = re.compile(r"(?i)\b(?:to|that|if|when)\b")  # as in "tell Sam to come in and lock up"
MOST_PARTS = 6  # that are read together, on either side of a joint
SENTENCE = 3  # words, from which a part with no label is reported by itself
SURE, HINTED = 0.9, 0.3  # confidences
RUN_ON = 16  # the most words of two commands with no joint between them


class Command(NamedTuple):
    text: str
    start: int


class Splitter:
    """For one text. `form` gives one of `forms.FORMS`, or "command" if it can't tell."""

    def __init__(
        self, text: str, classify: Callable[[str], Prediction], form: Callable[[str], str]
    ) -> None:
        self.text, self.classify, self.form = text, cache(classify), cache(form)
        joints = [x.span() for x in _JOINT.finditer(text) if x.start() > 0 and x.end() < len(text)]
        joints = [joint for joint in joints if not _is_in_duration(text, *joint)]
        self._starts = [0, *(end for _, end in joints)]
        self._ends = [*(start for start, _ in joints), len(text)]

    def commands(self) -> list[Command]:
        cuts = [0]
        for at in range(1, len(self._ends)):
            if self._cuts(max(cuts[-1], at - MOST_PARTS), at):
                cuts.append(at)
        spans = pairwise([*cuts, len(self._ends)])
        return [x for a, b in spans for x in self._run_on(self._parts(a, b), self._starts[a])]

    def _parts(self, first: int, stop: int) -> str:
        return self.text[self._starts[first] : self._ends[stop - 1]]

    def _cuts(self, first: int, at: int) -> bool:
        """Whether part `at` begins a command, where the one before began with part `first`."""
        left, right = self._parts(first, at), self._parts(at, at + 1)
        joint, rest = self.text[self._ends[at - 1] : self._starts[at]], self._rest(at)
        shortest = min(len(self._parts(at - 1, at).split()), len(right.split()))
        if joint.strip() == "," and shortest < 2:  # "no, turn it off"
            return False
        joined, label = self.classify(both := self._parts(first, at + 1)), self.classify(left).label
        before = [x for x in _said(joined) if x.start < len(left)][-1:]
        after = [x for x in _said(joined) if x.end > len(both) - len(right)][:1]
        is_at_value = bool(before) and before[0].end >= len(left)
        if not label:
            return bool(rest) and self._ends_aside(left, joint, rest, joined, is_at_value)
        opens_with_value = bool(before and after) and after[0].start <= len(both) - len(right)
        goes_on = bool(before and after) and before[0].name == after[0].name
        if opens_with_value and after[0].value != after[0].text:  # listed, or built in
            is_alike = {joined.label, self.classify(rest).label or label} == {label}
            if before == after or (is_alike and not goes_on):  # one value, or one more for it
                return False
        if not rest:
            if self.form(both) == "prohibition" and not _ADDS.search(joint):
                # "But not the hall" takes a part of the command back, unless it is about another.
                return self.classify(_NOT.sub("", right)).label not in (None, label)
            return not goes_on and (len(right.split()) >= SENTENCE or joined.label != label)
        found = self.classify(rest)
        if self.form(left) == "complaint" and not _ADDS.search(joint):  # "I'm cold, heating on"
            return joined.label != found.label
        if goes_on and joined.label == label and self._is_fragment(rest):  # "and the den light"
            return False
        is_open = any(x.end == len(left) for x in _said(self.classify(left)))
        if not (goes_on and is_open and opens_with_value):
            return True
        # Within free text, or between two values of one slot, the opening words must show it.
        said = _said(found)
        if found.label != joined.label:
            return not said or said[0].start > 0
        opening = self.classify(rest[: said[0].start].strip() if said else "")
        return opening.confidence >= HINTED and opening.top(1)[0][0] == found.label

    def _ends_aside(
        self, left: str, joint: str, rest: str, joined: Prediction, is_at_value: bool
    ) -> bool:
        """Whether a command stands free of what has no label. "Don't" or "did you" may cover it."""
        found, is_request = self.classify(rest), self.form(left) == "command"
        if self.form(rest) == "phrase" or (is_request and is_at_value):
            return False
        if is_request and len(left.split()) >= SENTENCE and not _EMBEDS.search(left):
            return True
        if joined.label == found.label:
            return joined.slots != found.slots
        is_reason = self.form(left) in ("statement", "complaint") and not _REPORTS.search(left)
        is_apart = is_reason and "," in joint and not _ADDS.search(joint) and self._is_sure(rest)
        return is_apart or bool(_SETS_APART.search(joint))

    def _rest(self, at: int) -> str:
        """The shortest command that begins with part `at`, if any."""
        first = self._parts(at, at + 1)
        for stop in range(at + 1, min(at + MOST_PARTS, len(self._ends)) + 1):
            found = self.classify(rest := self._parts(at, stop))
            if not found.label or (found.confidence < SURE and self.form(rest) == "phrase"):
                continue
            has_value = any(entity.start < len(first) for entity in _said(found))
            is_later = rest != first and self.classify(self._parts(at + 1, stop)).label
            return rest if has_value or not is_later else ""
        return ""

    def _run_on(self, text: str, start: int) -> Iterator[Command]:
        """A recogniser may write no joint. Both halves must then be surer than the whole."""
        gaps, whole = list(re.finditer(r"(?<=\S)\s+(?=\S)", text[:500])), self.classify(text)
        is_doubtful = whole.confidence < SURE and 2 < len(gaps) < RUN_ON
        for gap in gaps[1:-1] if is_doubtful and self.form(text) == "command" else ():
            halves = text[: gap.start()], text[gap.end() :]
            if (
                not any(x.start <= gap.end() < x.end for x in _said(whole))
                and all(self._is_sure(half) for half in halves)
                and not _ends_in_free_text(halves[0], self.classify(halves[0]))
                and self.classify(halves[0]).label != self.classify(halves[1]).label
            ):
                yield from map(Command, halves, (start, start + gap.end()))
                return
        yield Command(text, start)

    def _is_fragment(self, text: str) -> bool:
        is_doubtful = self.classify(text).confidence < SURE
        return self.form(text) == "phrase" or (is_doubtful and bool(_ARTICLE.match(text)))

    def _is_sure(self, text: str) -> bool:
        found = self.classify(text)
        return bool(found.label) and found.confidence >= SURE and self.form(text) == "command"


def _is_in_duration(text: str, start: int, end: int) -> bool:
    """As in "two hours and ten minutes", even if the hours and the minutes fill two slots."""
    before = text[max(start - values.LONGEST, 0) : start].split()
    after = text[end : end + values.LONGEST].split()
    return any(
        values.resolve("duration", " ".join([*before[-back:], text[start:end], *after[:on]]))
        for back, on in product((1, 2), (1, 2, 3))
    )


def _said(prediction: Prediction) -> list[Entity]:
    return [entity for entity in prediction.entities if entity.text]


def _ends_in_free_text(text: str, prediction: Prediction) -> bool:
    return any(x.end == len(text) and x.value == x.text for x in _said(prediction))
