"""Rows to solve for, and the steps that learning afresh and correcting have in common."""

import os
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..batches import batches
from ..models.encoder import Floats, Indices
from ..pipeline import Pipeline
from ..sentences import unit
from . import packing, ridge
from .head import STEPS, Head, Seen, see

MOST_EXACT = 2400  # rows: an exact solve is cubic
ANCHORS = 1536  # that stand for more rows than that
NEVER = -1.0  # a floor that no score falls under


class Taught(NamedTuple):
    head: Head
    held_out: Floats  # the logits of each of the lesson's texts, had it been left out
    judged: NDArray[np.bool_]  # whether that is a fair test of the text
    notes: list[str]


@cache
def everyday() -> list[str]:
    """Model-written sentences on no one subject, which stand for all that was not taught."""
    with open(os.path.join(os.path.dirname(__file__), "everyday.txt"), encoding="utf-8") as file:
        return file.read().splitlines()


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
