"""The points that a head stores, made so that no text can be read back from them.

A search can turn an embedding back into its sentence. So an anchor comes from a text with its
words shuffled. What word order adds is kept only as a few numbers for many rows together.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices
from ..encoder import unit
from ..heads.features import Featuriser
from ..heads.kernel import Head
from ..models.layers import totals
from ..text.masking import STAND_INS
from ..text.terms import Terms, words
from .rejection import negative_sentences, requests
from .ridge import ROWS_AT_ONCE, times_transposed

MOST_SHUFFLES = 8  # of each text; a large set gets one
CROWD = 5  # rows: no mean is taken over fewer
NUMBERS_A_ROW = 4  # of what order adds to a crowd: far too few to find its rows' orders by
QUOTE = 6  # words in a run that two rows share

_WORD = re.compile(rf"({'|'.join(map(re.escape, STAND_INS.values()))}|\w[\w']*)")
_AXES = WeakKeyDictionary[Featuriser, Floats]()


class Anchors(NamedTuple):
    """The rows of a kernel ridge regression. Each is the mean of `sizes` texts."""

    points: Floats
    terms: Floats
    targets: Floats
    sizes: Floats

    @classmethod
    def of(cls, points: Floats, terms: Floats, targets: Floats) -> "Anchors":
        return cls(points, terms, targets, np.ones(len(points), np.float32))

    @classmethod
    def joined(cls, parts: Iterable["Anchors"]) -> "Anchors":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Members(NamedTuple):
    """The texts that anchors are the means of."""

    points: Floats
    terms: Terms
    targets: Floats
    groups: Indices

    def anchors(self, buckets: int, without: Sequence[int] = ()) -> Anchors:
        kept = np.delete(np.arange(len(self.groups), dtype=np.intp), list(without))
        _, groups, counts = np.unique(self.groups[kept], return_inverse=True, return_counts=True)
        sizes = counts.astype(np.float32)
        terms = self.terms.take(kept).sums(buckets, groups) / sizes[:, None]
        return Anchors(
            centres(self.points[kept], groups), terms, means(self.targets[kept], groups), sizes
        )


def shuffled(text: str, turn: int) -> str:
    """Marks stay in place. Texts that differ only in the order of their words give one result."""
    parts = _WORD.split(text)
    bag = sorted(parts[1::2])
    Random(f"{turn} {ascii(bag)}").shuffle(bag)
    parts[1::2] = bag
    return "".join(parts)


def orderless(head: Head, texts: list[str]) -> Floats:
    """Each text's point, whatever the order of its words."""
    turns = min(2 * ROWS_AT_ONCE // len(texts) + 1, MOST_SHUFFLES)
    found = head.embed([shuffled(text, turn) for turn in range(turns) for text in texts]).points
    return _as_long_as(found.reshape(turns, len(texts), -1).sum(0), found[: len(texts)])


def private_points(
    head: Head, texts: list[str], points: Floats, pools: Iterable[Indices]
) -> Floats:
    """Orderless points, each moved by what order adds to the texts of its pool, on average.

    `pools` are groupings of the texts. A text takes the first in which its group is a crowd.
    """
    found, original = orderless(head, texts), _quote_nothing(texts)
    if original.sum() < CROWD:
        return found
    axes, shifts = _axes_of_order(head), np.zeros_like(found)
    gains = times_transposed(points - found, axes) * original[:, None]
    waiting = np.ones(len(texts), np.bool_)
    for pool in pools:
        sizes = np.bincount(pool, original)
        ready = waiting & (sizes >= CROWD)[pool]
        kept = np.arange(len(axes), dtype=np.intp) < NUMBERS_A_ROW * sizes[:, None]
        shifts[ready] = (sums(gains, pool) * kept / (sizes[:, None] + 1))[pool[ready]]
        waiting &= ~ready
    return _as_long_as(found + times_transposed(shifts, axes.T), found)


def cluster(points: Floats, terms: Terms, kinds: Indices, count: int) -> Indices:
    """Up to `count` groups by k-means, each of one kind of text if there are groups enough."""
    if len(points) <= count:
        return np.arange(len(points), dtype=np.intp)
    points = unit(np.hstack([points, terms.sums(128)]))
    seeds, by_kind = _from_each_kind(kinds, count), np.argsort(kinds, kind="stable")
    middles, middle_kinds = points[seeds], kinds[seeds]
    for _ in range(2):
        groups = np.empty(len(points), np.intp)
        for part in np.array_split(by_kind, len(points) // ROWS_AT_ONCE + 1):
            are_served = np.isin(kinds[part], middle_kinds).all()  # then other kinds' can't win
            near = np.flatnonzero(np.isin(middle_kinds, kinds[part]) | ~are_served)
            cosines = times_transposed(points[part], middles[near])
            cosines += kinds[part, None] == middle_kinds[near]
            groups[part] = near[cosines.argmax(1)]
        used, groups = np.unique(groups, return_inverse=True)
        middles, middle_kinds = unit(sums(points, groups)), middle_kinds[used]
    return groups


def sums(values: Floats, groups: Indices) -> Floats:
    """Groups are numbered from 0, and none is empty."""
    sizes = np.bincount(groups)
    return totals(values[np.argsort(groups, kind="stable")], sizes[sizes > 0])


def means(values: Floats, groups: Indices) -> Floats:
    return np.divide(sums(values, groups), np.bincount(groups)[:, None], dtype=np.float32)


def centres(points: Floats, groups: Indices) -> Floats:
    """Each group's mean, as long as its points are."""
    return _as_long_as(sums(points, groups), means(_lengths(points), groups))


def kinds_of(targets: Floats) -> Indices:
    """One number for all the rows that have the same labels."""
    numbers: dict[bytes, int] = {}
    marks = map(bytes, np.packbits(targets > 0, axis=1))
    return np.array([numbers.setdefault(mark, len(numbers)) for mark in marks], np.intp)


def _axes_of_order(head: Head) -> Floats:
    """The principal axes of what order adds to a text that is no user's, the longest first."""
    if head.featuriser not in _AXES:
        texts = requests()[::6] + negative_sentences()[::3]
        gains = head.embed(texts).points - head.embed([shuffled(text, 0) for text in texts]).points
        axes = np.linalg.eigh(times_transposed(gains.T, gains.T))[1]
        _AXES[head.featuriser] = axes.T[::-1].copy()
    return _AXES[head.featuriser]


def _from_each_kind(kinds: Indices, count: int) -> Indices:
    """`count` rows at random, taken from each kind in turn."""
    order = np.random.default_rng(0).permutation(len(kinds)).astype(np.intp)
    order = order[np.argsort(kinds[order], kind="stable")]
    turns = np.arange(len(kinds), dtype=np.intp) - kinds[order].searchsorted(kinds[order])
    return order[np.argsort(turns, kind="stable")[:count]]


def _quote_nothing(texts: list[str]) -> NDArray[np.bool_]:
    """A passage that many rows share would stand out in their mean."""
    runs = [
        set(map(hash, zip(*(found[i:] for i in range(QUOTE)), strict=False)))
        for found in map(words, texts)
    ]
    uses = Counter(run for own in runs for run in own)
    return np.array([all(uses[run] == 1 for run in own) for own in runs], np.bool_)


def _as_long_as(points: Floats, others: Floats) -> Floats:
    return unit(points) * _lengths(others)


def _lengths(points: Floats) -> Floats:
    return np.linalg.norm(points, axis=1, keepdims=True)
