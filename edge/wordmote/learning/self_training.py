"""Learning from a user's unlabelled texts, which show what is off-topic."""

import numpy as np

from ..arrays import Floats, Indices
from ..heads.kernel import Head
from ..text.terms import Terms
from .anchors import CROWD, Anchors, centres, cluster, means, private_points
from .regression import Regression

WEIGHT = 0.05  # of a text, beside a row's
ROUNDS = 2
GUESSED = 0.3  # the score from which a text is taken to have a label


def usual_score(
    regression: Regression, points: Floats, terms: Terms, members: Indices, targets: Floats
) -> float:
    """The median best score of a new text in scope, by leaving out rows whose label has others."""
    (lost,) = regression.lost_without([np.arange(len(regression.targets))], points, terms, members)
    best = (regression.head().scores(points, terms)[0] - lost)[:, :-1].max(1)
    has_peers = targets[:, :-1].dot(targets[:, :-1].sum(0)) > 1
    return float(np.median(best[has_peers])) if has_peers.any() else np.inf


def with_unlabelled(
    head: Head, anchors: Anchors, texts: list[str], without: Regression, usual: float
) -> Regression:
    """Each text is a negative, until it scores high for some label.

    Only the centres of crowds of them are anchors, and their terms are left out. If they score
    as high as is `usual` in scope, few are off-topic, and it does better `without` them.
    """
    points, terms = head.embed(texts).points, head.featuriser.terms(texts)
    if np.median(without.head().scores(points, terms)[0][:, :-1].max(1)) >= usual:
        return without
    groups = cluster(points, terms, np.zeros(len(texts), np.intp), len(texts) // (2 * CROWD) + 1)
    sizes = np.bincount(groups).astype(np.float32)
    kept, columns = sizes >= CROWD, np.eye(head.weights.shape[1], dtype=np.float32)
    crowds = Anchors(
        centres(private_points(head, texts, points, [groups]), groups)[kept],
        np.zeros((kept.sum(), head.config.buckets), np.float32),
        np.zeros((kept.sum(), len(columns)), np.float32),
        np.float32(WEIGHT) * sizes[kept],
    )
    regression = Regression(head, Anchors.joined([anchors, crowds]))
    for _ in range(ROUNDS):
        scores = regression.head().scores(points, terms)[0]
        guesses = columns[scores.argmax(1)] * (scores.max(1, keepdims=True) > GUESSED)
        regression.targets[len(anchors.targets) :] = means(guesses, groups)[kept]
    return regression
