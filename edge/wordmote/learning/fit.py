"""A new classifier on the sentence encoder.

Besides the user's rows it learns each label's name as one more row of that label, and negatives:
texts with no label, which hold down the scores of others like them.
"""

from dataclasses import replace
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices, sigmoid, softmax
from ..bundle.manifest import HeadConfig
from ..encoder import Encoder
from ..heads.features import Featuriser
from ..heads.kernel import Head
from ..heads.learned import NEVER, LearnedHead, flattened
from ..text.masking import masked
from . import actions, calibration, near_misses, rejection, self_training
from .anchors import CROWD, Anchors, Members, cluster, kinds_of, private_points
from .examples import as_text
from .regression import Regression
from .slots import SlotRows
from .training_set import TrainingSet
from .validation import Validation, answers, hold_out, leave_one_out

HEAD = HeadConfig(
    anchors=0,
    buckets=2048,
    kernel=[[1.0, 3.0]],
    familiar=0.1,
    bias=0.1,
    term_scales=[0.45, 0.75],
    steps=[1 / 32, 1 / 256, 1 / 64],
)
MOST_ANCHORS = 2000  # for the rows: the solve is cubic, so more rows are grouped
# Rejection thresholds: for a label of one row and of many, and the bounds on a highest one.
USUAL_THRESHOLDS, HIGHEST_THRESHOLDS = (0.02, 0.25), (0.2, 0.35)
NEGATIVE_WEIGHT = 0.25  # of a text, beside a row's
SWAPPED_WEIGHT = 0.7  # likewise, of a row with other values in its slots
RARE = 0.15  # the power of its rarity by which a label's targets are raised


class Fit(NamedTuple):
    head: Head
    validation: Validation
    missed: NDArray[np.bool_]  # the texts that it does not answer as they were taught
    covers_all: bool
    copies: Indices  # for each text, a number that its near copies share


def fit(
    encoder: Encoder,
    rows: TrainingSet,
    unlabelled: list[str],
    always_answer: bool,
    slots: SlotRows | None,
) -> Fit:
    head = _blank(encoder, rows.targets.shape[1], rows.multi_label)
    texts, targets = _with_names(rows)
    (_, outputs, points), terms = head.embed(texts), head.featuriser.terms(texts)
    members = cluster(points, terms, kinds := kinds_of(targets), MOST_ANCHORS)
    boosted = targets * (1 if rows.multi_label else _boost(rows.targets))
    grouped = Members(
        private_points(head, texts, points, [members, kinds]), terms, boosted, members
    )
    anchors = grouped.anchors(HEAD.buckets)
    own = np.arange(len(rows.texts), dtype=np.intp)  # the names are not validated
    outputs, points, terms, members = outputs[own], points[own], terms.take(own), members[own]
    is_known = np.square(points).sum(1).mean() >= 0.8

    swapped, sources = slots.swapped_texts() if slots else ([], [])
    if swapped:
        made_up = _made_up(head, swapped, anchors.targets[members[sources]], SWAPPED_WEIGHT)
        anchors = Anchors.joined([anchors, made_up])

    asked = not (always_answer or rows.multi_label)
    covers_all = asked and not rows.has_negatives
    covers_all = covers_all and rejection.cover_all_text(encoder, points, terms, rows.targets)
    if rejects := asked and not covers_all:
        anchors = Anchors.joined([anchors, _negatives(head, rows)])
    refusals = actions.refusals(head, outputs, rows.targets) if rejects and is_known else []
    strictness = actions.strictness(refusals, rows)
    if refusals and (misses := near_misses.hard_negatives(head, rows, points, refusals)):
        nothing = np.zeros((len(misses), targets.shape[1]), np.float32)
        anchors = Anchors.joined([anchors, _made_up(head, misses, nothing, strictness)])
    regression = Regression(head, anchors)
    if rejects and len(unlabelled) >= CROWD:
        usual = self_training.usual_score(regression, points, terms, members, rows.targets)
        regression = self_training.with_unlabelled(head, anchors, unlabelled, regression, usual)
    head = regression.head()

    scores = head.scores(points, terms)[0]
    if len(texts) <= MOST_ANCHORS:
        found = leave_one_out(
            regression, points, terms, scores, np.array(sources, np.intp), len(texts)
        )
    else:
        found = hold_out(regression, points, terms, scores, grouped)
    left_out = found.scores
    validated = left_out[found.has_peers], rows.targets[found.has_peers]
    config = _calibrated(head.config, *validated, rows)
    if rejects:
        least = _threshold(*validated, found.as_new_topics, rows)
        least = max(least, actions.threshold(*validated) * strictness)
        config = config._replace(rejection_threshold=least, refusals=refusals)
    if not is_known:  # unknown words are then no reason to abstain
        config = config._replace(familiar=-1.0)
    head = replace(head, config=config)

    as_probabilities = sigmoid if rows.multi_label else softmax
    learned, unseen = (
        as_probabilities(head.logits(head.admitted(x, outputs), x)) for x in (scores, left_out)
    )
    threshold = actions.LIKELY * (strictness > 0.5)
    if rows.multi_label:
        threshold = calibration.label_threshold(unseen[found.has_peers], validated[1])
    missed = (answers(learned, threshold, rows.multi_label) != (rows.targets > 0)).any(1)
    missed &= len(texts) <= MOST_ANCHORS  # a large set has its share of wrong labels
    validation = Validation(unseen, threshold, found.has_peers, found.is_fair, found.has_rivals)
    return Fit(head, validation, missed, covers_all, found.copies)


def _blank(encoder: Encoder, columns: int, multi_label: bool) -> Head:
    # One label of several often hangs on a single word, of which the embedding says little.
    config = HEAD._replace(term_scales=[1.0, 1.0]) if multi_label else HEAD
    return LearnedHead(
        config=config,
        featuriser=Featuriser(encoder, config),
        multi_label=multi_label,
        anchors=np.zeros((0, encoder.model.outputs), np.float32),
        weights=np.zeros((0, columns), np.float32),
        term_weights=np.zeros((HEAD.buckets, columns), np.float32),
    )


def _with_names(rows: TrainingSet) -> tuple[list[str], Floats]:
    """The rows, and then a row for each name that says something."""
    given, names = set(rows.texts), dict(enumerate(map(masked, map(as_text, rows.labels))))
    names = {i: x for i, x in names.items() if sum(map(str.isalpha, x)) > 1 and x not in given}
    targets = np.zeros((len(names), rows.targets.shape[1]), np.float32)
    targets[np.arange(len(names), dtype=np.intp), np.array([*names], np.intp)] = 1
    return [*rows.texts, *names.values()], np.concatenate([rows.targets, targets])


def _boost(targets: Floats) -> Floats:
    """A label with few rows scores low for want of them, so its targets are raised."""
    sizes = (targets > 0).sum(0, np.float32)
    usual = sizes @ sizes / sizes.sum()  # the size of the usual row's label
    return ((usual / sizes.clip(1)) ** np.float32(RARE)).clip(1, 2)


def _made_up(head: Head, texts: list[str], targets: Floats, weight: float) -> Anchors:
    """Texts that hold the words of real rows, and so are kept as private."""
    points = private_points(head, texts, head.embed(texts).points, [kinds_of(targets)])
    sizes = np.full(len(texts), weight, np.float32)
    return Anchors(points, head.featuriser.terms(texts).sums(HEAD.buckets), targets, sizes)


def _negatives(head: Head, rows: TrainingSet) -> Anchors:
    texts = rejection.negative_sentences() + rejection.requests()[::4]  # all would take too long
    texts += rejection.hard_negatives(rows.texts, rows.targets.argmax(1).tolist())
    return Anchors(
        head.embed(texts).points,
        head.featuriser.terms(texts).sums(HEAD.buckets),
        np.zeros((len(texts), head.weights.shape[1]), np.float32),
        np.full(len(texts), NEGATIVE_WEIGHT, np.float32),
    )


def _calibrated(
    config: HeadConfig, scores: Floats, targets: Floats, rows: TrainingSet
) -> HeadConfig:
    """With the inverse temperature that suits these validation scores."""
    if rows.multi_label:  # the threshold is the score at which a label is as likely as not
        fits = {
            middle: calibration.inverse_temperature(scores - np.float32(middle), targets, 9, True)
            for middle in (0.4, 0.35, 0.45, 0.3, 0.5)
        }
        middle = min(fits, key=lambda middle: fits[middle][1])
        return config._replace(inverse_temperature=fits[middle][0], rejection_threshold=middle)
    inside, usual = targets[:, -1] == 0, 2 + 0.75 * log(len(rows.labels))
    logits, targets = flattened(scores[inside, :-1]), targets[inside, :-1]
    return config._replace(
        inverse_temperature=calibration.inverse_temperature(logits, targets, usual, False)[0],
        rejection_threshold=0.0 if rows.has_negatives else NEVER,
    )


def _threshold(scores: Floats, targets: Floats, new_topics: Floats, rows: TrainingSet) -> float:
    """`new_topics` are the rows' scores without their whole label. It need only turn those away."""

    def best(scores: Floats) -> Floats:
        return scores[:, :-1].max(1) - scores[:, -1]

    inside = targets[:, -1] == 0
    right = scores[inside, :-1].argmax(1) == targets[inside].argmax(1)
    # The fewer rows a label has, the less like them its other texts are.
    usual = np.interp((1 - len(rows.labels) / len(rows.texts)) ** 2, (0, 1), USUAL_THRESHOLDS)
    typical, high = np.quantile(best(new_topics), (0.5, 0.9))
    # Where labels lie close together, off-topic text will too. Lone rows say nothing of that.
    usual = max(usual, typical * len(scores) / len(rows.texts))
    enough = np.clip(high, *HIGHEST_THRESHOLDS)
    return min(rejection.threshold(best(scores[inside]), right, float(usual)), float(enough))
