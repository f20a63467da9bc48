"""Rows' scores as if they were new. A near copy would give a row's label away, so it goes too."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices
from ..encoder import unit
from ..text.terms import Terms
from .anchors import Members, kinds_of, sums
from .regression import Regression
from .ridge import ROWS_AT_ONCE, times_transposed

SAME_WORDS, SAME_MEANING = 0.72, 0.93  # cosines, from which two rows are near copies
MOST_HELD_OUT = 1000  # rows of a large set


class Validation(NamedTuple):
    """What a classifier makes of each text of a training set that it has not learned."""

    probabilities: Floats  # [texts, columns]
    threshold: float  # that a label's probability must reach
    has_peers: NDArray[np.bool_]  # whether it has learned other texts with that text's labels
    is_fair: NDArray[np.bool_]  # and none of those is a near copy
    has_rivals: NDArray[np.bool_]  # whether its scores can show that its label is wrong


class LeftOut(NamedTuple):
    scores: Floats  # [texts, columns]
    as_new_topics: Floats  # some texts' scores without their whole label
    copies: Indices  # for each text, a number that its near copies share
    has_peers: NDArray[np.bool_]  # for each text, as in `Validation`
    is_fair: NDArray[np.bool_]
    has_rivals: NDArray[np.bool_]


def answers(probabilities: Floats, threshold: float, multi_label: bool) -> NDArray[np.bool_]:
    """Marks the columns that each text gets."""
    if multi_label:
        return probabilities >= threshold
    best = np.where(
        probabilities.max(1) < threshold, probabilities.shape[1] - 1, probabilities.argmax(1)
    )
    return best[:, None] == np.arange(probabilities.shape[1], dtype=np.intp)


def leave_one_out(
    regression: Regression, points: Floats, terms: Terms, scores: Floats, sources: Indices, at: int
) -> LeftOut:
    """For texts that are the first anchors. Those from `at` on were made from their `sources`.

    Near copies that make up a whole label, as a template's can, are left out one at a time.
    """
    count = len(points)
    alone, targets = np.arange(count, dtype=np.intp), regression.targets[:count]
    together = _near_copies(unit(points), regression.overlaps[:count, :count], kinds_of(targets))
    has_peers, shares = _share_left(alone, targets) > 0, _share_left(together, targets)
    folds = np.full(len(regression.targets), -1, np.intp)
    folds[:count] = np.where(shares > 0, together, count + alone)
    folds[at : at + len(sources)] = folds[sources]
    lost = regression.lost_without([folds, kinds_of(regression.targets)], points, terms, alone)
    # Without half of its rows, a label does far worse than it will.
    is_fair = np.where(np.bincount(together)[together] > 1, shares > 0.5, has_peers)
    return LeftOut(scores - lost[0], scores - lost[1], together, has_peers, is_fair, has_peers)


def hold_out(
    regression: Regression, points: Floats, terms: Terms, scores: Floats, members: Members
) -> LeftOut:
    """For texts whose anchors are groups, and so too much to leave out: solve without a sample."""
    count, buckets = len(points), regression.buckets
    every, targets = np.arange(count, dtype=np.intp), members.targets[:count]
    sample = np.random.default_rng(0).permutation(every)[: min(-(-count // 10), MOST_HELD_OUT)]
    is_sampled = np.isin(every, sample)
    is_near = is_sampled | _are_near(sample, unit(points), terms, kinds_of(targets), buckets)
    is_fair = _share_left(is_near.astype(np.intp), targets) > 0.5
    is_held = is_sampled | is_near & is_fair
    has_peers = is_sampled & (_share_left(is_held.astype(np.intp), targets) > 0)
    texts, left_out = (points[sample], terms.take(sample)), scores.copy()
    lost = regression.lost_without([kinds_of(regression.targets)], *texts, members.groups[sample])
    held, groups = np.flatnonzero(is_held).tolist(), members.groups.max() + 1
    trial = regression.replaced(groups, members.anchors(buckets, without=held)).head()
    left_out[sample] = trial.scores(*texts)[0]
    everywhere = np.ones(count, np.bool_)  # a group is too large to make its odd row look right
    return LeftOut(
        left_out, scores[sample] - lost[0], every, has_peers, has_peers & is_fair, everywhere
    )


def _are_near(
    sample: Indices, points: Floats, terms: Terms, kinds: Indices, buckets: int
) -> NDArray[np.bool_]:
    """Whether each text is a near copy of one in the sample."""
    by_term = np.ascontiguousarray(unit(terms.take(sample).sums(buckets)).T)
    lengths = np.sqrt(np.add.reduceat(np.square(terms.values), terms.bounds[:-1]))
    found = np.empty(len(points), np.bool_)
    for part in np.array_split(
        np.arange(len(found), dtype=np.intp), len(found) // ROWS_AT_ONCE + 1
    ):
        by_words = terms.take(part).dot(by_term), lengths[part, None]
        cosines = times_transposed(points[part], points[sample])
        found[part] = _are_copies(*by_words, cosines, kinds[part, None] == kinds[sample]).any(1)
    return found


def _near_copies(points: Floats, overlaps: Floats, kinds: Indices) -> Indices:
    """Numbers the sets of rows that have the same labels, and are linked by near copies."""
    lengths = np.sqrt(overlaps.diagonal())
    by_words, cosines = (overlaps, lengths * lengths[:, None]), times_transposed(points, points)
    these, those = _are_copies(*by_words, cosines, kinds[:, None] == kinds).nonzero()
    firsts = np.arange(len(points), dtype=np.intp)
    while (firsts[these] > firsts[those]).any():
        np.minimum.at(firsts, these, firsts[those])
        firsts = firsts[firsts]
    return np.unique(firsts, return_inverse=True)[1]


def _are_copies(
    overlaps: Floats, lengths: Floats, cosines: Floats, agree: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """For pairs of rows. `lengths` are the products of their terms' lengths."""
    return agree & ((overlaps > np.float32(SAME_WORDS) * lengths) | (cosines > SAME_MEANING))


def _share_left(groups: Indices, targets: Floats) -> Floats:
    """For each row, how much of its label is left without its group. Of several, the most."""
    marks = (targets > 0).astype(np.float32)
    shares = 1 - sums(marks, groups)[groups] / marks.sum(0).clip(1)
    return np.where(marks.any(1), (shares * marks).max(1), 1)
