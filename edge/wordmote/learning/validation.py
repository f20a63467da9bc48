"""Which rows to leave out together, so that a near copy of a row can't give its label away."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices
from ..encoder import unit
from .anchors import kinds_of, means, sums
from .regression import Regression
from .ridge import times_transposed

SAME_WORDS, SAME_MEANING = 0.72, 0.93  # cosines, from which two rows are near copies


class Validation(NamedTuple):
    """What a classifier makes of each text of a training set that it has not learned."""

    probabilities: Floats  # [texts, columns]
    threshold: float  # that a label's probability must reach
    has_peers: NDArray[np.bool_]  # whether it has learned other texts with that text's labels
    is_fair: NDArray[np.bool_]  # and none of those is a near copy


class Folds(NamedTuple):
    of_anchors: Indices  # those with one number are left out together
    copies: Indices  # for each text, a number that its near copies share
    has_peers: NDArray[np.bool_]  # for each text, as in `Validation`
    is_fair: NDArray[np.bool_]


def answers(probabilities: Floats, threshold: float, multi_label: bool) -> NDArray[np.bool_]:
    """Marks the columns that each text gets."""
    if multi_label:
        return probabilities >= threshold
    best = np.where(
        probabilities.max(1) < threshold, probabilities.shape[1] - 1, probabilities.argmax(1)
    )
    return best[:, None] == np.arange(probabilities.shape[1], dtype=np.intp)


def folds(regression: Regression, points: Floats, targets: Floats, members: Indices) -> Folds:
    """`members` has each text's anchor.

    Near copies that make up a whole label, as a template's can, are left out one at a time.
    """
    used, members = np.unique(members, return_inverse=True)
    points, targets = unit(means(points, members)), means(targets, members)
    alone = np.arange(len(used), dtype=np.intp)
    together = _near_copies(points, regression.overlaps[used][:, used], kinds_of(targets))
    has_peers, shares = _share_left(alone, targets) > 0, _share_left(together, targets)
    numbers = np.full(len(regression.targets), -1, np.intp)
    numbers[used] = np.where(shares > 0, together, len(used) + alone)
    # Without half of its rows, a label does far worse than it will.
    is_fair = np.where(np.bincount(together)[together] > 1, shares > 0.5, has_peers)
    return Folds(numbers, together[members], has_peers[members], is_fair[members])


def _near_copies(points: Floats, overlaps: Floats, kinds: Indices) -> Indices:
    """Numbers the sets of rows that have the same labels, and are linked by near copies."""
    lengths = np.sqrt(overlaps.diagonal())
    linked = overlaps > np.float32(SAME_WORDS) * lengths * lengths[:, None]
    linked |= times_transposed(points, points) > SAME_MEANING
    these, those = (linked & (kinds[:, None] == kinds)).nonzero()
    firsts = np.arange(len(points), dtype=np.intp)
    while (firsts[these] > firsts[those]).any():
        np.minimum.at(firsts, these, firsts[those])
        firsts = firsts[firsts]
    return np.unique(firsts, return_inverse=True)[1]


def _share_left(groups: Indices, targets: Floats) -> Floats:
    """For each row, how much of its label is left without its group. Of several, the most."""
    marks = (targets > 0).astype(np.float32)
    shares = 1 - sums(marks, groups)[groups] / marks.sum(0).clip(1)
    return np.where(marks.any(1), (shares * marks).max(1), 1)
