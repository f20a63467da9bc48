"""Group texts by subject, and name the groups."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import limits
from ..arrays import Indices
from ..encoder import english
from .clustering import centres, members, refine
from .naming import name_groups
from .sample import AT_ONCE, SIZE, Progress, Sample, check_count, distinct, listed

if TYPE_CHECKING:
    from ..classifier import Classifier

EXAMPLES = 5
MOST = 1000
SURE = 0.8  # a classifier has placed a text if it is at least this confident
PARTS = 400  # a text outside the sample joins the topic of the nearest of about so many centres
NAMED_FROM = 60  # of a topic's most typical texts


class Topic(NamedTuple):
    name: str
    keywords: list[str]
    size: int
    examples: list[str]  # the most typical first


class Topics:
    """The topics, the largest first. `ids` has each text's place among them, or -1."""

    def __init__(self, found: list[Topic], ids: list[int]) -> None:
        self._found, self.ids = found, ids

    @property
    def labels(self) -> list[str | None]:
        """The name of each text's topic."""
        return [self._found[i].name if i >= 0 else None for i in self.ids]

    def __len__(self) -> int:
        return len(self._found)

    def __iter__(self) -> Iterator[Topic]:
        return iter(self._found)

    def __getitem__(self, at: int) -> Topic:
        return self._found[at]

    def __repr__(self) -> str:
        return f"<Topics: {len(self):,} in {len(self.ids):,} texts>"


def topics(
    texts: Iterable[Any],
    count: int | None = None,
    classifier: Classifier | None = None,
    *,
    progress: Progress | None = None,
) -> Topics:
    """Group the texts, or only those that `classifier` can't place or is unsure of.

    There are fewer than `count` topics only if there are fewer different texts.
    """
    if count is not None:
        check_count(count)
        limits.check("topics", count, MOST)
    every, tell = listed(texts), progress or (lambda _: None)
    start = 0.5 if classifier else 0.0
    wanted = _unplaced(every, classifier, lambda done: tell(start * done))
    copies = distinct(every, wanted)
    end = start + (1 - start) * min(3 * SIZE / (len(copies) + 2 * SIZE), 1)  # of the sample's work
    sample = Sample(list(copies), SIZE, lambda done: tell(start + (end - start) * done))
    ids = np.full(len(every), -1, np.intp)
    if not sample.texts:
        return Topics([], ids.tolist())
    if count is None:
        # Stray texts of each known label would hide a new subject, unless they have room.
        count, guessed = sample.tree.best_count(sample.graph), set(wanted.values()) - {None}
        count = max(count, min(2 * count, len(guessed)))
    groups = refine(sample.smoothed, sample.tree.cut(count))
    placed = [groups.tolist(), *_place(sample, groups, lambda done: tell(end + (1 - end) * done))]
    for text, group in zip(sample.texts + sample.rest, chain(*placed), strict=True):
        ids[copies[text]] = group
    sizes = np.bincount(ids[ids >= 0])
    order = np.argsort(-sizes, kind="stable")
    places = np.append(np.argsort(order), -1)
    typical = typical_members(sample, places[groups])
    named = name_groups(
        [[sample.texts[i] for i in each[:NAMED_FROM]] for each in typical],
        centres(sample.points.meanings, places[groups]),
        sample.space,
    )
    found = [
        Topic(name, keywords, size, [every[copies[sample.texts[i]][0]] for i in each[:EXAMPLES]])
        for (name, keywords), size, each in zip(named, sizes[order].tolist(), typical, strict=True)
    ]
    return Topics(found, places[ids].tolist())


def typical_members(sample: Sample, groups: Indices) -> list[Indices]:
    """Each group's members, the nearest to its centre first."""
    found = []
    for each in members(groups):
        vectors = np.hstack([sample.points.meanings[each], sample.smoothed[each]])
        found.append(each[np.argsort(-vectors.dot(vectors.sum(0)), kind="stable")])
    return found


def _unplaced(
    texts: list[str], classifier: Classifier | None, progress: Progress
) -> dict[int, str | None]:
    """Their positions, each with the classifier's guess."""
    if classifier is None:
        return dict.fromkeys(range(len(texts)))
    found: dict[int, str | None] = {}
    for at in range(0, len(texts), AT_ONCE):
        answers = classifier.answer(texts[at : at + AT_ONCE])
        pairs = enumerate(zip(answers.labels, answers.confidences, strict=True), at)
        found |= {i: label for i, (label, chance) in pairs if label is None or chance < SURE}
        progress((at + len(answers)) / len(texts))
    return found


def _place(sample: Sample, groups: Indices, progress: Progress) -> Iterator[list[int]]:
    """The groups of the texts outside the sample. A group is cut in parts, as it may be long."""
    if not sample.rest:
        return
    kinds, parts = np.unique(sample.tree.cut(PARTS) * SIZE + groups, return_inverse=True)
    columns = np.ascontiguousarray(centres(sample.vectors, parts).T)
    for at in range(0, len(sample.rest), AT_ONCE):
        texts = sample.rest[at : at + AT_ONCE]
        encodings = english().encode(texts)
        nearest = sample.space.points(texts, encodings).similarities(columns).argmax(1)
        yield np.where(encodings.any(1), kinds[nearest] % SIZE, -1).tolist()
        progress((at + len(texts)) / len(sample.rest))
