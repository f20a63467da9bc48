"""The user's rows as they are learned: masked, each distinct text once, with its targets."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import limits
from ..models.encoder import Floats
from ..text import ngrams
from .examples import Examples, label_key, label_set


class Lesson(NamedTuple):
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


def prepare(
    examples: Examples, out_of_scope: str | None, earlier: Sequence[str], multi_label: bool
) -> Lesson:
    """`earlier` labels keep their places and their spelling."""
    least = 0 if earlier else 1 if multi_label else 2
    named, out_of_scope = label_set(examples, out_of_scope, least=least, known=earlier)
    keys = {label_key(label): i for i, label in enumerate(earlier)}
    labels = [*earlier, *(label for label in named if label_key(label) not in keys)]
    limits.check("labels", len(labels), limits.LABELS)
    keys = {label_key(label): i for i, label in enumerate(labels)}
    columns = {label: keys[label_key(label)] for label in named}
    if not multi_label and out_of_scope is not None:
        columns[out_of_scope] = len(labels)

    groups, texts = defaultdict[str, list[int]](list), []
    for i, text in enumerate(examples.texts):
        limits.check(f"characters in {examples.places[i]}", len(text), limits.TEXT_CHARACTERS)
        group = groups[ngrams.plain(text := ngrams.masked(text))]
        texts += [] if group else [text]
        group.append(i)
    targets, given = (
        np.zeros((len(texts), len(labels) + (not multi_label)), "f4"),
        examples.label_lists,
    )
    for target, group in zip(targets, groups.values(), strict=True):
        for label in (label for i in group for label in given[i] if label in columns):
            target[columns[label]] += 1 / len(group)
    return Lesson(examples, labels, out_of_scope, multi_label, texts, [*groups.values()], targets)


def as_text(label: str) -> str:
    """A label's name as words: `lights_on` and `LightsOn` are both "lights on"."""
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)).lower().strip()
