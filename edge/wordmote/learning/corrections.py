"""Teaching a classifier that already answers: solve for what its scores lack.

The anchors that it has are rows too, whose scores must not move. That keeps earlier lessons. A
classifier with no head yet is given everyday sentences as such anchors.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .. import limits
from ..bundle.manifest import MOST_ANCHORS, TaughtFacts
from ..classifier import Classifier
from ..encoder import CUES, unit
from ..heads.kernel import SKETCH, Head
from ..models.encoder import Floats
from . import ridge
from .lesson import Lesson
from .off_topic import everyday
from .rows import NEVER, Taught, added, as_stored, see_all

KERNEL = [[1.0, 5.0]]
SPELLING = 0.3
BUCKETS = 16 * SKETCH
FAMILIAR = 0.5
SHRINK = 0.5  # of the mean spread, added to that of each feature
WORDS = 2.0  # the weight of the mean word beside the pooled features, which mostly hold the answer
NEW_LABEL, NO_LABEL = 5.0, 2.0
SLACK = 0.2
ROWS_AT_ONCE = 1000
NEGATED, OF_THE_LABEL = 0.25, 0.4  # the least cue, and the least score
NEIGHBOURS, MOST_TWINNED = 64, 8
TWINS_GAIN = 0.6  # enough to win once the old label is gone; more would draw in any negated text
MULTI_LABEL_FLOOR = 0.45


def correct(start: Classifier, lesson: Lesson, threshold: float, always_answer: bool) -> Taught:
    head = _widened(start.head or _first_head(start), len(start.labels), lesson, always_answer)
    wanted, count = lesson.targets, len(lesson.texts)
    limits.check("rows that one bundle is corrected with", len(head.anchors) + count, MOST_ANCHORS)
    held_out, turns = np.zeros_like(wanted), -(-count // ROWS_AT_ONCE)
    for turn in range(turns):
        part = slice(turn, None, turns)
        seen = see_all(start.pipeline, lesson.texts[part], bool(head.facts.base))
        points, before, _ = head.scores(lesson.texts[part], seen)
        lacking = wanted[part] * _emphasis(head) - before
        twins = list(_negated_twins(head, points, lacking))
        points = np.concatenate([points, *(copies for _, copies, _ in twins)])
        lacking = np.concatenate([lacking, *(lacks for _, _, lacks in twins)])
        head, gains = added(head, as_stored(points), lacking, min(SLACK, (1 - threshold) / 2))
        gains[[row for row, _, _ in twins]] = 0  # a row's twins would give its answer away
        held_out[part] = head.logits(before + gains[: len(before)], seen.outputs)
    alone = np.flatnonzero((wanted > 0).sum(0)[: len(lesson.labels)] == 1)
    judged = wanted[:, alone[alone >= len(start.labels)]].sum(1) == 0
    return Taught(head, held_out, judged, [])


def _negated_twins(
    head: Head, points: Floats, lacking: Floats
) -> Iterator[tuple[int, Floats, Floats]]:
    """Lets "don't turn it on" speak for every negated way of saying "turn it on".

    If a negated row is taken from a label that has no negated rows, that label's nearby rows are
    copied with its cues. So are other rows, to stay as they are: negation alone must do nothing.
    Yields the row, the copies, and what their scores lack.
    """
    if head.facts.base or head.multi_label:
        return
    cues, anchors = slice(-SKETCH - CUES, -SKETCH), unit(head.anchors)
    rows = np.flatnonzero((points[:, cues.start] > NEGATED) & (lacking.min(1) < -OF_THE_LABEL))
    room = (MOST_ANCHORS - len(anchors) - len(points)) // NEIGHBOURS
    for row in rows[: min(MOST_TWINNED, room)].tolist():
        near = anchors[np.argsort(-(anchors @ points[row]), kind="stable")[:NEIGHBOURS]]
        kernel = head.kernel(ridge.times_transposed(near, anchors))
        own = kernel @ head.weights[:, lacking[row].argmin()] > OF_THE_LABEL
        if own.any() and not (near[own, cues.start] > NEGATED).any():
            near[:, cues] = points[row, cues]
            yield row, unit(near), own[:, None] * np.minimum(lacking[row], TWINS_GAIN)


def _first_head(start: Classifier) -> Head:
    """A head that changes nothing. Its points weigh each feature by how little it varies."""
    short = everyday()
    texts = short + [" ".join(short[i : i + 2 + i % 2]) for i in range(len(short) - 2)]
    seen = see_all(start.pipeline, texts, True)
    spreads = seen.features.std(0)
    words = start.pipeline.model.encoder.inputs
    scale = np.concatenate([_evened(spreads[:-words]), WORDS * _evened(spreads[-words:])])
    base = "sigmoid" if start.multi_label else "softmax"
    facts = TaughtFacts(
        0, BUCKETS, KERNEL, SPELLING, FAMILIAR, base=base, inherited=len(start.labels)
    )
    columns = len(start.labels) + (not start.multi_label)
    head = Head.blank(facts, start.multi_label, seen.features.mean(0), scale, columns)
    anchors = as_stored(
        head.scores(texts, seen)[0][seen.known[:, 0] >= min(seen.known.mean(), 0.5)]
    )
    return head.holding(anchors, np.zeros((len(anchors), columns), np.float32), head.spellings)


def _evened(spreads: Floats) -> Floats:
    scale = 1 / (spreads + SHRINK * spreads.mean() + np.float32(1e-6))
    return scale / (np.linalg.norm(scale * spreads) + np.float32(1e-2))


def _widened(head: Head, earlier: int, lesson: Lesson, always_answer: bool) -> Head:
    """With a column for each new label."""

    def widened(matrix: Floats) -> Floats:
        found = np.zeros((len(matrix), lesson.targets.shape[1]), np.float32)
        found[:, :earlier] = matrix[:, :earlier]
        if not lesson.multi_label:
            found[:, -1] = matrix[:, -1]
        return found

    floor = head.facts.floor
    if lesson.multi_label:
        floor = floor if head.multi_label else MULTI_LABEL_FLOOR
    elif lesson.targets[:, -1].any() or head.weights[:, -1].any():
        floor = 0.0 if always_answer else max(floor, 0.0)
    elif always_answer:
        floor = NEVER
    return replace(
        head,
        facts=head.facts._replace(floor=floor),
        multi_label=lesson.multi_label,
        weights=widened(head.weights),
        spellings=widened(head.spellings),
    )


def _emphasis(head: Head) -> Floats:
    """A label that the base lacks must outscore the base's own answer, which is seldom unsure."""
    emphasis = np.ones(head.weights.shape[1], np.float32)
    if head.facts.base == "softmax" and not head.multi_label:
        emphasis[head.facts.inherited :] = NEW_LABEL
        emphasis[-1] = NO_LABEL  # spread as far, it would silence the label's own rows
    return emphasis
