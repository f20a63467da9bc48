"""Answers: a classifier's, except for a text that the person has taught."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from wordmote import Classifier, Reason
from wordmote.heads.token_features import width
from wordmote.tables import Fault
from wordmote_app.state import values
from wordmote_app.state.training_set import Labels, TrainingSet
from wordmote_app.state.values import Entities
from wordmote_app.wording import NO_ANSWER, brief, named, percent, plain_message

SENTIMENT_EXAMPLES = [
    "a warm, funny and moving film",
    "not bad at all",
    "never again 😡",
    "slow, but worth it",
]
SHOWN_LABELS = 3
# The label comes from the whole text. Effects cost a run for each word, so they stop here.
EXPLAINED_CHARACTERS = 1000
# With this share of actions among its labels, a classifier is for commands, and not for messages.
ACTIONS = 0.5
SHORT_VALUE = 20  # characters


class Answer(NamedTuple):
    labels: Labels
    confidence: float
    likely: Labels = ()  # The likeliest few labels, best first.
    reason: Reason | Fault | None = None
    taught: bool = False
    entities: Entities = ()

    @property
    def name(self) -> str:
        if self.labels or self.taught or self.reason == Reason.OUT_OF_SCOPE:
            return named(self.labels)
        return NO_ANSWER

    @property
    def sentence(self) -> str:
        """Why there is no answer."""
        subject = "This row " * isinstance(self.reason, Fault)
        return plain_message(subject + self.reason.message) if self.reason else ""

    def as_text(self, text: str) -> str:
        """What is copied or shared."""
        verdict = ", ".join(self.labels) or self.name
        if self.reason:
            verdict += f". {self.sentence}"
        elif self.labels and not self.taught:
            verdict += f" ({percent(self.confidence)} sure)"
        if self.entities:
            verdict += f"\n{values.described(self.entities)}"
        return f"{verdict}\n“{brief(text, 500)}”"


class Command(NamedTuple):
    """A text, or one of its several commands."""

    text: str
    answer: Answer
    scores: dict[str, float]  # Of every label.


class Mark(NamedTuple):
    word: str
    strength: float = 0.0  # From -1, against the label, to 1, for it.
    known: bool = True
    slot: str = ""  # Of a word in a value.
    is_last: bool = True  # Of its value's words.


@dataclass(frozen=True, eq=False)
class Predictor:
    """An example counts at once for its own text, and for others once it has been learned."""

    training_set: TrainingSet
    classifier: Classifier | None = None
    start: Classifier | None = None  # The one that the examples correct.

    @cached_property
    def labels(self) -> Labels:
        given = self.start.labels if self.start else []
        return tuple(dict.fromkeys([*given, *self.training_set.labels]))

    def owns(self, label: str) -> bool:
        """Whether the person made this label, and so can rename it."""
        return not self.start or label not in self.start.labels

    @property
    def has_slots(self) -> bool:
        return bool(self.classifier and self.classifier.tagger or self.training_set.slots)

    @property
    def can_learn_slots(self) -> bool:
        return self.start is None or bool(self.start.head and width(self.start.encoder))

    @property
    def takes_commands(self) -> bool:
        head = self.classifier and self.classifier.head
        actions = sum(map(bool, head.config.refusals)) if head else 0
        return self.has_slots or actions >= ACTIONS * len(self.labels)

    def slots(self, labels: Labels) -> list[str]:
        """Their names, with those that these labels have first."""
        found = {slot: set(used) for slot, used in self.training_set.slots.items()}
        if self.start and self.start.tagger:
            schema = self.start.tagger.schema
            for label, (slots, _) in schema.labels.items():
                for slot in slots:
                    found.setdefault(schema.slots[slot].name, set()).add(label)
        return sorted(found, key=lambda slot: found[slot].isdisjoint(labels))

    def answer(self, text: str) -> tuple[Answer, dict[str, float]]:
        """The answer, and every label's score."""
        assert self.classifier
        found = self.classifier.classify(text)
        likely = tuple(label for label, _ in found.top(SHOWN_LABELS))
        answer = Answer(
            tuple(found.labels), found.confidence, likely, found.reason, False, (*found.entities,)
        )
        return self.as_taught(text, answer), found.scores

    def as_taught(self, text: str, answer: Answer) -> Answer:
        """The classifier's answer, unless the person has given their own for this text."""
        if (labels := self.training_set.taught.get(text.strip())) is None:
            return answer
        entities = answer.entities if labels == answer.labels else ()
        marks = self.training_set.entities.get(text.strip(), ())
        if labels and (marks or self.start is None):
            entities = marks and values.resolved(self.classifier, values.moved(marks, text))
        return Answer(labels, 1.0, (*dict.fromkeys(labels + answer.likely),), None, True, entities)

    def commands(self, text: str) -> list[Command]:
        """At least one. A message, and a text that was taught whole, are not cut."""
        assert self.classifier
        parts = [text]
        if self.takes_commands and text.strip() not in self.training_set.taught:
            found = self.classifier.split(text)
            parts = [part.strip() for part in found] if found[1:] else parts
        return [Command(part, *self.answer(part)) for part in parts]

    def marks(self, text: str) -> tuple[str, list[Mark]]:
        """The likeliest label, and each word's pull on it."""
        assert self.classifier
        found = self.classifier.classify(text)
        if not found.scores:
            return "", [Mark(word, known=False) for word in found.unknown]
        effects = self.classifier.explain(text, found)
        if not found.labels:  # A pull towards a label that was not given explains nothing.
            unknown = [Mark(word.word, known=word.known) for word in effects]
            return "", [] if all(mark.known for mark in unknown) else unknown
        strongest = max([1.0, *(abs(word.effect) for word in effects)])
        marks = []
        for word in effects:
            shown = f"{word.word} → {word.read_as}" if word.read_as else word.word
            marks.append(Mark(shown, word.effect / strongest, word.known))
        return found.top(1)[0][0], marks

    def after_tap(self, labels: Labels, tapped: str | None) -> Labels:
        """What a tap on a label means. Where several can apply, it adds or removes one."""
        if tapped is None:
            return ()
        if not (self.classifier and self.classifier.multi_label):
            return (tapped,)
        return tuple(x for x in labels if x != tapped) if tapped in labels else (*labels, tapped)


def answers(classifier: Classifier, texts: list[str]) -> list[Answer]:
    """Many texts' answers, with one copy of each tuple of labels."""
    found, names = classifier.answer(texts), classifier.labels
    ranks = np.argsort(-found.scores, axis=1)[:, :SHOWN_LABELS].tolist()
    likely = cache(lambda *best: tuple(names[i] for i in best))
    labels = cache(lambda *applying: applying)
    entities = map(tuple, found.entities or [[]] * len(texts))
    rows = zip(ranks, found.confidences, found.reasons, entities, strict=True)
    return [
        Answer(labels(*found.applying(i)), sure, likely(*best) if sure else (), reason, False, own)
        for i, (best, sure, reason, own) in enumerate(rows)
    ]


def marked_words(text: str, entities: Entities) -> list[Mark]:
    """The words of a text's opening, with those of each value marked."""
    text, marks, at = opening(text), list[Mark](), 0
    for entity in entities:
        # A short value stays on one line, and a right-to-left one so keeps its order.
        said = [entity.text] if len(entity.text) <= SHORT_VALUE else entity.text.split()
        if entity.text.strip() and entity.end <= len(text):
            marks += map(Mark, text[at : entity.start].split())
            marks += (Mark(word, 1, slot=entity.name, is_last=False) for word in said)
            marks[-1], at = marks[-1]._replace(is_last=True), entity.end
    return marks + list(map(Mark, text[at:].split()))


def offered(answer: Answer, labels: Labels, most: int, before: Labels = ()) -> Labels:
    """The labels to show with an answer. Those shown `before` stay put, for a finger to rely on."""
    if len(labels) <= SHOWN_LABELS:
        return labels
    ranked = dict.fromkeys(before + answer.labels + answer.likely + labels[:most])
    shown = [label for label in ranked if label in labels][:most]
    spare = [i for i, label in enumerate(shown) if label not in answer.labels]
    for label in answer.labels:
        if label not in shown and spare:
            shown[spare.pop()] = label
    return tuple(shown)


def opening(text: str) -> str:
    """As much of a text as is explained."""
    if len(text) <= EXPLAINED_CHARACTERS:
        return text
    return text[:EXPLAINED_CHARACTERS].rsplit(" ", 1)[0]


def suggestions(predictor: Predictor) -> list[str]:
    """Texts to try. A bundle keeps none of its own, so its labels' names stand in for them."""
    if predictor.classifier is None:
        return []
    labels = predictor.classifier.labels
    if {"negative", "positive"} <= {label.lower() for label in labels}:
        return SENTIMENT_EXAMPLES
    if predictor.start is None:
        short = {e.labels: e.text for e in predictor.training_set.examples if len(e.text) < 35}
        return list(short.values())[:4]
    names = [label.replace("_", " ") for label in labels[:: max(len(labels) // 40, 1)]]
    found = predictor.classifier.classify_many(names)
    ranked = sorted(zip(names, found, strict=True), key=lambda pair: -pair[1].confidence)
    return [name for name, answer in ranked if answer.label][:4]
