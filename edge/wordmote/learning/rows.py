"""Rows to solve for, and the steps that learning afresh and correcting have in common."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..encoder import unit
from ..heads import packing
from ..heads.kernel import STEPS, Head, Seen, see
from ..models.encoder import Floats, Indices
from ..pipeline import Pipeline
from ..text.batches import batches
from . import ridge

MOST_EXACT = 2400  # rows: an exact solve is cubic
ANCHORS = 1536  # that stand for more rows than that
NEVER = -1.0  # a floor that no score falls under
ADDED_RIDGE, ROUNDS = 0.03, 40
SAME_TEXT = 0.985  # a cosine: an earlier row so like a new one gives way to it


class Taught(NamedTuple):
    head: Head
    held_out: Floats  # the logits of each of the lesson's texts, had it been left out
    judged: NDArray[np.bool_]  # whether that is a fair test of the text
    notes: list[str]


def see_all(pipeline: Pipeline, texts: list[str], is_classifier: bool) -> Seen:
    parts = (see(pipeline, batch, is_classifier) for batch in batches(texts))
    return Seen(*map(np.concatenate, zip(*parts, strict=True)))


def as_stored(points: Floats) -> Floats:
    return packing.rounded(points, STEPS["anchors"])


def kernel_of(head: Head, anchors: Floats) -> Floats:
    directions = unit(anchors)
    return head.kernel(ridge.times_transposed(directions, directions))


def spread(targets: Floats, count: int) -> Indices:
    """Up to `count` rows, taken from each label in turn."""
    order = np.random.default_rng(0).permutation(len(targets)).astype(np.intp)
    labels = np.where(targets.any(1), targets.argmax(1), -1)[order]
    order, labels = order[np.argsort(labels, kind="stable")], np.sort(labels)
    turns = np.arange(len(labels), dtype=np.intp) - labels.searchsorted(labels)
    return np.sort(order[np.argsort(turns, kind="stable")[:count]])


def added(head: Head, points: Floats, lacking: Floats, slack: float) -> tuple[Head, Floats]:
    """The head with these anchors too, and what each one's scores gain from the others alone."""
    held, new = _nearest_anchors(head, points), len(points)
    root = ridge.inverse_root(
        kernel_of(head, np.concatenate([points, head.anchors[held]])), ADDED_RIDGE
    )
    aims = np.concatenate([lacking, np.zeros_like(head.weights[held])])
    weights, _, gains = ridge.exact(root, aims[:, :0], aims)
    for _ in range(ROUNDS):  # aim further for any row that the ridge keeps well short
        short = lacking - aims[:new] + np.float32(ADDED_RIDGE) * weights[:new]
        short[np.abs(short).max(1) <= slack] = 0
        if not short.any():
            break
        aims[:new] += short
        weights = ridge.solved(root, aims)
    merged = np.concatenate([head.weights, weights[:new]])
    merged[held] += weights[new:]
    return head.holding(np.concatenate([head.anchors, points]), merged, head.spellings), gains[:new]


def _nearest_anchors(head: Head, points: Floats) -> Indices:
    """Those that the new rows would disturb most, without any that a new row replaces."""
    nearness = ridge.times_transposed(unit(head.anchors), unit(points)).max(1)
    order = np.argsort(-nearness, kind="stable")
    return np.sort(order[nearness[order] < SAME_TEXT][:MOST_EXACT])
