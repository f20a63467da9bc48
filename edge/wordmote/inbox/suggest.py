"""Choose the texts that are most worth labelling."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..arrays import Floats
from .clustering import refine
from .sample import AT_ONCE, SIZE, Progress, Sample, check_count, distinct, listed
from .topics import typical_members

if TYPE_CHECKING:
    from ..classifier import Classifier

MOST = SIZE
POOL = 10  # with a classifier, so many of its least sure texts are looked at for each one chosen


def suggest(
    texts: Iterable[Any],
    count: int,
    classifier: Classifier | None = None,
    *,
    progress: Progress | None = None,
) -> list[int]:
    """The positions of `count` texts, each typical of a different group, the largest group first.

    With a classifier, the groups are among the texts that it is least sure of. A copy, or a text
    that can't be read, is never chosen, so there may be fewer.
    """
    check_count(count)
    limits.check("texts to suggest", count, MOST)
    every, tell = listed(texts), progress or (lambda _: None)
    copies = distinct(every, range(len(every)))
    pool, size, start = list(copies), SIZE, 0.0
    if classifier is not None and pool:
        size, start = min(POOL * count, SIZE), 0.8
        typed = [every[positions[0]] for positions in copies.values()]
        margins = _margins(typed, classifier, lambda done: tell(start * done))
        pool = [pool[i] for i in np.argsort(margins, kind="stable")]
    sample = Sample(pool, size, lambda done: tell(start + (1 - start) * done))
    if not sample.texts:
        return []
    groups = refine(sample.points.meanings, sample.tree.cut(count))
    rows = np.array([len(copies[text]) for text in sample.texts])
    ranked = sorted(typical_members(sample, groups), key=lambda each: -rows[each].sum())
    return [copies[sample.texts[each[0]]][0] for each in ranked]


def _margins(texts: list[str], classifier: Classifier, progress: Progress) -> Floats:
    """How far each text is from another answer: 0 if it got no label."""
    found = []
    for at in range(0, len(texts), AT_ONCE):
        answers = classifier.answer(texts[at : at + AT_ONCE])
        if classifier.multi_label:
            margins = np.abs(2 * answers.scores - 1).min(1)
        else:
            top = np.sort(answers.scores, 1)[:, -2:]
            margins = top[:, -1] - top[:, :-1].sum(1)
        found.append(margins * np.array([label is not None for label in answers.labels]))
        progress((at + len(answers)) / len(texts))
    return np.concatenate(found)
