"""A new classifier on the sentence encoder.

Besides the user's rows it learns each label's name as one more row of that label, and off-topic
texts as rows with no label, which hold down the scores of others like them.
"""

from dataclasses import replace

import numpy as np

from ..bundle.manifest import TaughtFacts
from ..encoder import CUES, unit
from ..heads.kernel import SKETCH, Head
from ..models.encoder import Floats, Indices
from ..pipeline import Pipeline
from ..text import ngrams
from . import calibration, ridge
from .lesson import Lesson, as_text
from .off_topic import KEPT, decoys, everyday, near_misses, requests
from .rows import ANCHORS, MOST_EXACT, NEVER, Taught, added, as_stored, kernel_of, see_all, spread

KERNEL = [[1.0, 2.5], [0.05, 16.0]]  # the steep part lets a later correction single out one text
SPELLING = 0.02
MIXTURES = (0.3, 1.0, 4.0)  # the weight of the grams' cosine beside the kernel: the first is usual
TRIAL_ROWS, CLEAR_GAIN = 500, 0.07
BUCKETS, BUCKETS_FOR_MANY_ROWS = 4096, 2048
# In another language spelling is all that there is, so it gets more room if memory and size allow.
FOREIGN_BUCKETS, FEW_ROWS, FEW_LABELS = 16_384, 1000, 40
FAMILIAR, FOREIGN_ROWS = 0.5, 0.2
RARE, MOST_BOOST = 0.15, 2.0
RIDGE = 0.05
MOVES = 2
LABELS_FOR_REQUESTS = 6  # with fewer, they cost more right answers than they are worth
REQUESTS_STEP = 4  # to read them all would take longer than to learn a few hundred rows
OVERSHOOT = 1.3  # a decoy is taught a score below 0, so that texts only a little like it follow
COVERS_ALL = "These labels seem to cover any text, so no text is turned away as off-topic."


def learn(pipeline: Pipeline, lesson: Lesson, always_answer: bool) -> Taught:
    own, columns = lesson.targets.shape
    names = {
        i: name for i, label in enumerate(lesson.labels) if _says_something(name := as_text(label))
    }
    texts = [*lesson.texts, *names.values()]
    targets = np.zeros((len(texts), columns), np.float32)
    targets[:own] = lesson.targets
    targets[np.arange(own, own + len(names), dtype=np.intp), np.array([*names], np.intp)] = 1
    seen = see_all(pipeline, texts, False)
    foreign = bool((seen.known[:own] < 0.5).mean() >= FOREIGN_ROWS)
    head = _blank(seen.features.shape[1], lesson, len(texts) + KEPT, foreign)
    points = head.scores(texts, seen)[0]

    sizes = (lesson.targets > 0).sum(0)
    judged = (lesson.targets[:, sizes == 1].sum(1) == 0) | lesson.multi_label
    has_none = not lesson.multi_label and bool(sizes[-1])
    asked = not (always_answer or lesson.multi_label)
    topical = 1.0 if has_none or not asked else _topicality(points[:own], lesson.targets, foreign)
    if turns_away := asked and topical > 0:
        others, their_points = _off_topic(pipeline, head, points, targets)
        texts, points = texts + others, np.concatenate([points, their_points])
        targets = np.pad(targets, ((0, len(others)), (0, 0)))
    mixture = _mixture(head, texts[:own], points[:own], lesson.targets)
    boost = np.ones(1, np.float32) if lesson.multi_label else _boost(sizes)
    head, scores = _solve(head, texts, points, targets * boost, mixture)

    fair, truth = scores[:own][judged], lesson.targets[judged]
    if lesson.multi_label:
        sharpness, floor, _ = calibration.sharpness_and_floor(fair, truth)
    else:
        inside = truth[:, -1] == 0
        sharpness, floor = calibration.sharpness(fair[inside, :-1], truth[inside, :-1])[0], 0.0
        if turns_away:
            best = scores[:, :-1].max(1) - scores[:, -1]
            right = inside & (fair[:, :-1].argmax(1) == truth.argmax(1))
            floor = topical * calibration.floor(best[:own][judged][right], best[own + len(names) :])
        elif not has_none:
            floor = NEVER
    # If many rows are in words that the encoder lacks, such words are never a reason to abstain.
    familiar = -1.0 if foreign else FAMILIAR
    facts = head.facts._replace(sharpness=sharpness, floor=floor, familiar=familiar)
    head = replace(head, facts=facts)
    if turns_away:
        head = _undeceived(pipeline, head, decoys(lesson.texts, lesson.targets.argmax(1).tolist()))
    return Taught(
        head, head.logits(scores[:own], seen.outputs), judged, [COVERS_ALL] * (not topical)
    )


def _off_topic(
    pipeline: Pipeline, head: Head, points: Floats, targets: Floats
) -> tuple[list[str], Floats]:
    """The off-topic texts that suit these rows, and their points."""
    texts, some = everyday(), spread(targets, ANCHORS)
    if targets[:, :-1].any(0).sum() >= LABELS_FOR_REQUESTS:
        texts = texts + requests()[::REQUESTS_STEP]
    others = head.scores(texts, see_all(pipeline, texts, False))[0]
    kept = near_misses(others, points[some], targets[some, :-1])
    return [texts[i] for i in kept.tolist()], others[kept]


def _undeceived(pipeline: Pipeline, head: Head, texts: list[str]) -> Head:
    """Corrected so that those of these off-topic texts that it gives a label lose it."""
    if not texts:
        return head
    points, scores, _ = head.scores(texts, see_all(pipeline, texts, False))
    labelled = scores[:, :-1].max(1) - scores[:, -1] > head.facts.floor
    if not labelled.any():
        return head
    lacking = np.float32(-OVERSHOOT) * scores[labelled].clip(0)
    lacking[:, -1] = 0
    return added(head, as_stored(points[labelled]), lacking, slack=1.0)[0]


def _says_something(name: str) -> bool:
    return sum(map(str.isalpha, name)) > 1 and ngrams.masked(name) == name


def _topicality(points: Floats, targets: Floats, foreign: bool) -> float:
    if foreign:  # spelling does not show what a label is about, so go by their number
        return 1.0 if targets.any(0).sum() > calibration.FEW_LABELS else 0.4
    subjects = unit(np.delete(points, np.s_[-SKETCH - CUES : -SKETCH], 1))
    return calibration.topicality(subjects, points[:, -SKETCH - 1], targets)


def _blank(size: int, lesson: Lesson, rows: int, foreign: bool) -> Head:
    buckets = BUCKETS if rows <= MOST_EXACT else BUCKETS_FOR_MANY_ROWS
    if foreign and rows <= FEW_ROWS and len(lesson.labels) <= FEW_LABELS:
        buckets = FOREIGN_BUCKETS
    facts = TaughtFacts(0, buckets, KERNEL, SPELLING, FAMILIAR)
    return Head.blank(
        facts,
        lesson.multi_label,
        np.zeros(size, "f4"),
        np.ones(size, "f4"),
        lesson.targets.shape[1],
    )


def _boost(sizes: Indices) -> Floats:
    """A label with few rows scores low for want of them, so its targets are raised."""
    usual = np.square(sizes, dtype=np.float64).sum() / sizes.sum()  # the usual row's label has
    boost = (usual / np.maximum(sizes, 1)) ** RARE
    return boost.clip(1, MOST_BOOST).astype(np.float32)


def _ridge(mixture: float) -> float:
    return RIDGE * (1 + mixture)


def _mixture(head: Head, texts: list[str], points: Floats, targets: Floats) -> float:
    """How much spelling should count beside meaning, by a trial on some of the rows."""
    trial = spread(targets, TRIAL_ROWS)
    grams = ngrams.grams([texts[i] for i in trial.tolist()], head.facts.buckets)
    kernel, overlap = kernel_of(head, points[trial]), ridge.times_transposed(grams, grams)
    losses = []
    for mixture in MIXTURES:
        root = ridge.inverse_root(kernel + np.float32(mixture) * overlap, _ridge(mixture))
        scores = ridge.exact(root, grams[:, :0], targets[trial]).held_out
        judge = calibration.sharpness_and_floor if head.multi_label else calibration.sharpness
        losses.append(judge(scores, targets[trial])[-1])
    losses[0] *= 1 - CLEAR_GAIN
    return MIXTURES[losses.index(min(losses))]


def _solve(
    head: Head, texts: list[str], points: Floats, targets: Floats, mixture: float
) -> tuple[Head, Floats]:
    """The head with its weights, and each row's scores when it is left out."""
    weight = np.float32(mixture**0.5)

    def grams(rows: Indices) -> Floats:
        found = ngrams.grams([texts[i] for i in rows.tolist()], head.facts.buckets)
        return np.multiply(found, weight, out=found)

    if len(texts) <= MOST_EXACT:
        anchors = as_stored(points)
        kernel, every = kernel_of(head, anchors), grams(np.arange(len(texts), dtype=np.intp))
        kernel += ridge.times_transposed(every, every)
        fit = ridge.exact(ridge.inverse_root(kernel, _ridge(mixture)), every, targets)
    else:
        anchors = as_stored(_centres(points, points[spread(targets, ANCHORS)]))
        directions = unit(anchors)

        def features(rows: Indices) -> tuple[Floats, Floats]:
            return head.kernel(ridge.times_transposed(points[rows], directions)), grams(rows)

        fit = ridge.approximate(features, kernel_of(head, anchors), targets, _ridge(mixture))
    return head.holding(anchors, fit.weights, fit.grams * weight), fit.held_out


def _centres(points: Floats, centres: Floats) -> Floats:
    """Each moved to the middle of the points nearest to it, where it stands for them better."""
    for _ in range(MOVES):
        parts = np.array_split(points, len(points) // ridge.ROWS_AT_ONCE + 1)
        nearest = np.concatenate([ridge.times_transposed(p, centres).argmax(1) for p in parts])
        sums = centres * np.float32(1e-3)  # so that one with no points stays
        np.add.at(sums, nearest, points)
        centres = unit(sums)
    return centres
