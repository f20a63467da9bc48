"""What a person has taught one classifier. Each change gives a new value, which makes undo easy."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from wordmote.commands.slots import Lists
from wordmote.learning.examples import label_key
from wordmote_app.state.values import Entities, moved

Labels = tuple[str, ...]


class Example(NamedTuple):
    text: str
    labels: Labels  # None at all means that the text fits none of the labels.


@dataclass(frozen=True)
class TrainingSet:
    name: str
    # The classifier that the examples correct, or None if they make one of their own.
    start: str | None = None
    labels: Labels = ()
    examples: tuple[Example, ...] = ()
    confirmed: frozenset[str] = frozenset()  # Texts that looked wrong, and that the person checked.
    # The values that are marked in each text. They stay with it when its label changes.
    entities: Mapping[str, Entities] = field(default_factory=dict)
    lists: Lists = field(default_factory=dict)  # Slots' values and synonyms, from a file.

    @cached_property
    def taught(self) -> dict[str, Labels]:
        """The labels of each text, unless two examples disagree over it."""
        found = dict(self.examples)
        for text in {text for text, labels in self.examples if found[text] != labels}:
            del found[text]
        return found

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(label for example in self.examples for label in example.labels)

    @cached_property
    def slots(self) -> dict[str, set[str]]:
        """The labels whose examples mark each slot."""
        found: dict[str, set[str]] = {}
        for text, labels in self.examples if self.entities else ():
            for entity in self.entities.get(text, ()):
                if entity.text:
                    found.setdefault(entity.name, set()).update(labels)
        return found

    def teaches_as(self, other: "TrainingSet") -> bool:
        """Whether the same classifier is learned from both."""
        return replace(self, name=other.name, confirmed=other.confirmed) == other

    def under(self, label: str | None) -> list[Example]:
        """A label's examples, newest first. None stands for those that fit no label."""
        return [e for e in reversed(self.examples) if label in (e.labels or (None,))]

    def with_label(self, *labels: str) -> "TrainingSet":
        return replace(self, labels=_distinct([*self.labels, *labels]))

    def with_label_renamed(self, old: str, new: str) -> "TrainingSet":
        """Giving a label the name of another joins the two."""

        def renamed(labels: Labels) -> Labels:
            return _distinct(new if label == old else label for label in labels)

        examples = (Example(text, renamed(labels)) for text, labels in self.examples)
        return replace(self, labels=renamed(self.labels), examples=()).adding(examples)

    def without_label(self, gone: str) -> "TrainingSet":
        def rest(labels: Labels) -> Labels:
            return tuple(label for label in labels if label != gone)

        kept = (Example(text, rest(labels)) for text, labels in self.examples if labels != (gone,))
        return replace(self, labels=rest(self.labels), examples=()).adding(kept)

    def adding(self, examples: Iterable[Example]) -> "TrainingSet":
        """Examples that disagree are all kept, so that the person can settle it."""
        new = [Example(text.strip(), labels) for text, labels in examples if text.strip()]
        return replace(
            self,
            labels=_distinct([*self.labels, *(label for e in new for label in e.labels)]),
            examples=tuple(dict.fromkeys([*self.examples, *new])),
        )

    def teaching(self, *examples: Example) -> "TrainingSet":
        """Each example takes the place of whatever was said of its text before."""
        texts = {example.text.strip() for example in examples}
        others = tuple(e for e in self.examples if e.text not in texts)
        return replace(self, examples=others).adding(examples)

    def marking(self, entities: Mapping[str, Entities]) -> "TrainingSet":
        """These texts' values take the place of those that they had."""
        new = {
            text.strip(): marks if text == text.strip() else moved(marks, text.strip())
            for text, marks in entities.items()
        }
        return replace(self, entities={x: y for x, y in {**self.entities, **new}.items() if y})

    def confirming(self, example: Example) -> "TrainingSet":
        is_settled = self.taught.get(example.text) == example.labels
        settled = self if is_settled else self.teaching(example)
        return replace(settled, confirmed=self.confirmed | {example.text})

    def without(self, *examples: Example) -> "TrainingSet":
        gone = set(examples)
        return replace(self, examples=tuple(e for e in self.examples if e not in gone))

    def only(self, label: str) -> "TrainingSet":
        """What `without_label` takes away."""
        return replace(self, labels=(label,), examples=tuple(reversed(self.under(label))))

    def joining(self, other: "TrainingSet") -> "TrainingSet":
        """With another's examples. One that had several labels gets back those that it lost."""
        fuller = {text: set(labels) for text, labels in other.examples if len(labels) > 1}
        lesser = (
            e for e in self.examples if e.labels and set(e.labels) < fuller.get(e.text, set())
        )
        lists = {slot: self.lists.get(slot, {}) | listed for slot, listed in other.lists.items()}
        return replace(
            self.without(*lesser),
            labels=_distinct([*self.labels, *other.labels]),
            confirmed=self.confirmed | other.confirmed,
            entities={**self.entities, **other.entities},
            lists=self.lists | lists,
        ).adding(other.examples)


def spelling(typed: str, known: Iterable[str]) -> str:
    """A label as it is already written, so that "Billing " does not become a second "billing"."""
    typed = " ".join(typed.split())
    return next((label for label in known if label_key(label) == label_key(typed)), typed)


def _distinct(labels: Iterable[str]) -> Labels:
    return tuple(dict.fromkeys(labels))
