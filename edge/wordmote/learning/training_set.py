"""The user's rows as they are learned: masked, each distinct text once, with its targets."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .. import limits
from ..arrays import Floats
from ..text import masking
from ..text.messages import own_words
from ..text.terms import words
from .examples import Examples, label_key, label_set


class TrainingSet(NamedTuple):
    examples: Examples
    labels: list[str]
    out_of_scope: str | None
    multi_label: bool
    texts: list[str]
    rows: list[list[int]]  # for each text, its places among the examples
    targets: Floats  # [texts, columns]: the share of its rows that give each label

    @property
    def columns(self) -> list[str]:
        return self.labels + [self.out_of_scope or "none of these"] * (not self.multi_label)

    @property
    def has_negatives(self) -> bool:
        """Whether some rows are examples of "none of these"."""
        return not self.multi_label and bool(self.targets[:, -1].any())


def prepare(
    examples: Examples, out_of_scope: object, earlier: Sequence[str], multi_label: bool
) -> TrainingSet:
    """`earlier` labels keep their places and their spelling."""
    least = 0 if earlier else 1 if multi_label else 2
    named, outside = label_set(examples, out_of_scope, least=least, known=earlier)
    keys = {label_key(label): i for i, label in enumerate(earlier)}
    labels = [*earlier, *(label for label in named if label_key(label) not in keys)]
    limits.check("labels", len(labels), limits.LABELS)
    keys = {label_key(label): i for i, label in enumerate(labels)}
    columns = {label: keys[label_key(label)] for label in named}
    if not multi_label and outside is not None:
        columns[outside] = len(labels)

    for text, place in zip(examples.texts, examples.places, strict=True):
        limits.check(f"characters in {place}", len(text), limits.TEXT_CHARACTERS)
    texts = list(map(masking.masked, examples.texts))
    kept = _telling_codes(texts, examples.labels)
    texts = [masking.without_codes(text, kept) for text in texts]
    groups, given = _same_texts(texts), examples.label_lists
    targets = np.zeros((len(groups), len(labels) + (not multi_label)), np.float32)
    for target, group in zip(targets, groups, strict=True):
        for label in (label for i in group for label in given[i] if label in columns):
            target[columns[label]] += 1 / len(group)
    firsts = [texts[group[0]] for group in groups]
    return TrainingSet(examples, labels, outside, multi_label, firsts, groups, targets)


def with_own_words(examples: Examples) -> Examples:
    """Each email as a classifier will read it. A value that is marked elsewhere in it is lost."""
    texts = own_words(examples.texts)
    if texts is examples.texts or examples.entities is None:
        return replace(examples, texts=texts)
    entities = [
        [entity for entity in row if text[entity.start : entity.end] == entity.text]
        for text, row in zip(texts, examples.entities, strict=True)
    ]
    notes = list(examples.notes)
    if lost := [i for i, row in enumerate(entities) if row != examples.entities[i]]:
        notes.append(
            f"{len(lost):,} of the rows mark a value in a quote, signature or greeting, which is "
            f"read only with --whole-texts: the first is {examples.places[lost[0]]}."
        )
    return replace(examples, texts=texts, entities=entities, notes=notes)


def relabelled(examples: Examples) -> Examples:
    """Where two files give a text different labels, the later file wins, and a note says so."""
    places, labels = examples.places, examples.labels
    if len({place.file for place in places}) < 2:
        return examples
    overruled: dict[int, int] = {}
    for group in _same_texts(examples.texts):
        last = [i for i in group if places[i].file == places[group[-1]].file]
        settled = {labels[i] for i in last}
        overruled |= {i: last[0] for i in group if labels[i] not in settled}
    if not overruled:
        return examples
    old, new = min(overruled.items())
    note = (
        f"A later file relabels {len(overruled):,} of the rows, and wins: {places[old]} "
        f"({labels[old]}) gives way to {places[new]} ({labels[new]})."
    )
    kept = subset(examples, [i for i in range(len(places)) if i not in overruled])
    return replace(kept, notes=[*examples.notes, note])


def subset(examples: Examples, rows: Sequence[int]) -> Examples:
    names = "texts", "labels", "scores", "places", "tags", "entities"
    columns = ((name, getattr(examples, name)) for name in names)
    taken: dict[str, Any] = {name: cells and [cells[i] for i in rows] for name, cells in columns}
    return replace(examples, **taken)


def _same_texts(texts: Iterable[str]) -> list[list[int]]:
    groups = defaultdict[str, list[int]](list)
    for i, text in enumerate(texts):
        groups[" ".join(words(text))].append(i)
    return list(groups.values())


def _telling_codes(texts: list[str], labels: list[str]) -> set[str]:
    """Codes that name something: used in several wordings, or all that tells two labels apart.

    Any other may be a PIN or an order number, and is masked.
    """
    uses, alike = defaultdict[str, set[str]](set), defaultdict[str, list[int]](list)
    for i, text in enumerate(texts):
        if found := masking.codes(text):
            alike[shape := masking.without_codes(text)].append(i)
            for code in found:
                before, after = shape[: code.start()].split(), shape[code.end() :].split()
                uses[code[0]].add(" ".join(before[-2:] + after[:2]))
    disputed = (rows for rows in alike.values() if len({labels[i] for i in rows}) > 1)
    deciding = {code[0] for rows in disputed for i in rows for code in masking.codes(texts[i])}
    return deciding | {code for code, contexts in uses.items() if len(contexts) > 1}
