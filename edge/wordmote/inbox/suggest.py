"""Choose the texts that are most worth labelling."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..arrays import Floats, Indices
from ..models.product import products
from .sample import AT_ONCE, SIZE, Progress, Sample, check_count, distinct, listed
from .topics import typical_members

if TYPE_CHECKING:
    from ..classifier import Classifier

MOST = SIZE
POOL = 10  # with a classifier, so many of its least sure texts are looked at for each one chosen
CANDIDATES = 10  # of a group's most typical texts
MOST_COMPARED = 1000  # with more groups, each has too few texts for the choice to matter
ROUNDS, REFITS = 2, 10
STEEPNESS, RIDGE = 3, 0.1  # about those of the kernel that `learn` uses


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
    groups = sample.tree.cut(count)
    rows = np.array([len(copies[text]) for text in sample.texts])
    ranked = sorted(typical_members(sample, groups), key=lambda each: -rows[each].sum())
    return [copies[sample.texts[i]][0] for i in _most_telling(sample, ranked).tolist()]


def _most_telling(sample: Sample, groups: list[Indices]) -> Indices:
    """Of each group's first members, the one that a classifier would gain most from.

    The labels are not known, so the smoothed vectors stand in for them. A member is tried in place
    of its group's choice, and kept if kernel ridge then predicts all the texts' vectors better.
    """
    dot, points, targets = products()[0], sample.encodings, sample.smoothed
    chosen = np.array([each[0] for each in groups], np.intp)
    if len(groups) > MOST_COMPARED:
        return chosen

    def kernel(rows: Indices) -> Floats:
        return np.exp(STEEPNESS * (dot(points[rows], points.T) - 1))

    for some in np.array_split(np.arange(len(groups)), min(REFITS, len(groups))) * ROUNDS:
        basis = kernel(chosen)
        inverse = np.linalg.inv(basis[:, chosen] + RIDGE * np.eye(len(chosen), dtype=np.float32))
        weights = dot(inverse, targets[chosen])
        errors = targets - dot(basis.T, weights)
        for group in some.tolist():
            tried, own = groups[group][:CANDIDATES], inverse[group]
            # Without the group's choice, the errors grow by the product of `reach` and `lost`.
            reach, lost = own.dot(basis) / own[group], weights[group]
            effects = kernel(tried) - dot(dot(basis[:, tried].T, inverse), basis)
            effects += np.outer(reach[tried] * own[group], reach)
            steps = errors[tried] + np.outer(reach[tried], lost)
            steps /= effects[:, tried].diagonal()[:, None] + RIDGE
            mended = dot(effects, errors) + np.outer(effects.dot(reach), lost)
            gains = 2 * (mended * steps).sum(1) - (effects**2).sum(1) * (steps**2).sum(1)
            chosen[group] = tried[gains.argmax()]
    return chosen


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
