"""Teaching a classifier that already answers: solve for what its scores lack.

The anchors that it has are rows too, whose scores must not move. That keeps earlier corrections.
A classifier with no head yet is given unrelated sentences as such anchors.
"""

import re
from dataclasses import replace

import numpy as np

from .. import limits
from ..arrays import Floats
from ..bundle.manifest import MOST_ANCHORS
from ..classifier import Classifier
from ..encoder import Encoder
from ..heads.correction import CorrectionHead, with_mean_word
from ..heads.features import Featuriser
from ..heads.kernel import Head
from ..heads.learned import NEVER
from ..heads.packing import rounded
from ..text.batches import batches
from .anchors import Anchors, orderless
from .fit import HEAD
from .regression import Regression
from .rejection import negative_sentences
from .ridge import ROWS_AT_ONCE, times_transposed
from .training_set import TrainingSet

CORRECTION = HEAD._replace(kernel=[[1.0, 7.0]], bias=0.0, term_scales=[0.3, 1.0])
FINE_STEP = 1 / 2048  # of the weights: a correction moves most of them by very little
CORRECTION_WEIGHT = 2.0  # beside an earlier row's
MARGIN = 1.3  # a trained classifier is sure even when wrong, so aim past the target
NEW_LABEL = 4.0  # the target of a label that a trained classifier lacks

_NEGATION = re.compile(r"\b(?:(?:do(?:es)? )?not|\w+n't|dont|never) ")


def correct(start: Classifier, rows: TrainingSet, always_answer: bool) -> Head:
    head = _widened(start.head or _first_head(start), len(start.labels), rows, always_answer)
    count = len(head.anchors) + len(rows.texts) + len(_unnegated(head, rows.texts))
    limits.check("rows that one bundle is corrected with", count, MOST_ANCHORS)
    turns = -(-len(rows.texts) // ROWS_AT_ONCE)
    for turn in range(turns):
        head = _with_rows(head, rows.texts[turn::turns], rows.targets[turn::turns])
    return head


def _with_rows(head: Head, texts: list[str], targets: Floats) -> Head:
    texts = texts + _unnegated(head, texts)
    points = orderless(head, texts)
    terms = head.featuriser.terms(texts)
    # The base reads the words in order, so its scores are rounded: they must not give that away.
    base = rounded(head.base(head.embed(texts).outputs), 1 / 8)
    scores = base + head.scores(points, terms)[0]
    residuals = np.zeros_like(scores)
    residuals[: len(targets)] = targets * _emphasis(head) - scores[: len(targets)]
    residuals *= np.float32(MARGIN if head.config.base else 1)
    own_terms = terms.sums(head.config.buckets) * (head.config.spelling is None)
    new = Anchors(points, own_terms, residuals, np.full(len(texts), CORRECTION_WEIGHT, np.float32))

    nearness = times_transposed(head.featuriser.directions(head.anchors), points).max(1)
    held = np.argsort(-nearness, kind="stable")[: ROWS_AT_ONCE // 2 + len(texts)]
    old = Anchors.of(
        head.anchors[held],
        np.zeros((len(held), head.config.buckets), np.float32),
        np.zeros_like(head.weights[held]),
    )
    changes, term_changes = Regression(head, Anchors.joined([new, old])).weights()
    weights = np.concatenate([head.weights, changes[: len(texts)]])
    weights[held] += changes[len(texts) :]
    anchors = np.concatenate([head.anchors, points])
    return head.holding(anchors, weights, head.term_weights + term_changes)


def _unnegated(head: Head, texts: list[str]) -> list[str]:
    """A trained classifier may not read "don't", so the text without it must keep its scores."""
    plain = {_NEGATION.sub("", text) for text in texts} if head.config.base else set()
    return sorted(plain.difference(texts))


def _first_head(start: Classifier) -> Head:
    """A head that changes nothing. Its points weigh each feature by how little it varies."""
    encoder, short = start.encoder, negative_sentences()
    texts = short + [" ".join(short[i : i + 2 + i % 2]) for i in range(len(short) - 2)]
    features = np.concatenate([_features(encoder, batch) for batch in batches(texts)])
    pooled, mean_word = np.split(features.std(0), [-encoder.model.encoder.inputs])
    base = "sigmoid" if start.multi_label else "softmax"
    config = CORRECTION._replace(base=base, inherited=len(start.labels))
    columns = len(start.labels) + (not start.multi_label)
    head = CorrectionHead(
        config=config,
        featuriser=Featuriser(encoder, config),
        multi_label=start.multi_label,
        anchors=features[:0],
        weights=np.zeros((len(texts), columns), np.float32),
        term_weights=np.zeros((config.buckets, columns), np.float32),
        centre=features.mean(0),
        # The pooled features mostly hold the base's own answer, so the words count for more.
        scale=np.concatenate([_evened(pooled), 2 * _evened(mean_word)]),
    )
    return head.holding(head.embed(texts).points, head.weights, head.term_weights)


def _features(encoder: Encoder, batch: list[str]) -> Floats:
    return with_mean_word(encoder, *encoder.run(batch)[:2])


def _evened(spreads: Floats) -> Floats:
    scale = 1 / (spreads + spreads.mean() / 2 + np.float32(1e-6))
    return scale / (np.linalg.norm(scale * spreads) + np.float32(1e-2))


def _widened(head: Head, earlier: int, rows: TrainingSet, always_answer: bool) -> Head:
    """With a column for each new label, and finer weights."""
    columns = rows.targets.shape[1]

    def widened(matrix: Floats) -> Floats:
        found = np.zeros((len(matrix), columns), np.float32)
        found[:, :earlier] = matrix[:, :earlier]
        if not rows.multi_label:
            found[:, -1] = matrix[:, -1]
        return found

    threshold = head.config.rejection_threshold
    if rows.multi_label:
        threshold = threshold if head.multi_label else 0.4
    elif rows.has_negatives or head.weights[:, -1].any():
        threshold = 0.0 if always_answer else max(threshold, 0.0)
    elif always_answer:
        threshold = NEVER
    steps = [head.config.steps[0], FINE_STEP, FINE_STEP]
    none = [] if rows.multi_label else [columns - 1]
    return replace(
        head,
        config=head.config._replace(rejection_threshold=threshold, steps=steps),
        multi_label=rows.multi_label,
        weights=widened(head.weights),
        term_weights=widened(head.term_weights),
        matches={key: none if earlier in own else own for key, own in head.matches.items()},
    )


def _emphasis(head: Head) -> Floats:
    """A label that the base lacks must outscore the base's own answer, which is seldom unsure."""
    emphasis = np.ones(head.weights.shape[1], np.float32)
    if head.config.base == "softmax" and not head.multi_label:
        emphasis[head.config.inherited : -1] = NEW_LABEL
    return emphasis
