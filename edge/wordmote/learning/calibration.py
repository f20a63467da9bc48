"""What the held-out scores decide: how sure to be, and how low a score means "none of these"."""

from collections.abc import Callable

import numpy as np

from ..heads.kernel import flattened
from ..models.encoder import Floats
from ..models.product import products

MOST_ROWS = 3000  # more would change nothing
# The floor turns away no more than this share of the rows that are answered right, is at most this
# share of their usual score, and need be no higher than this share of off-topic texts score.
MOST_LOST, SHARE_OF_USUAL, TURNED_AWAY = 0.015, 0.33, 0.9
STRAY_SCORE = 0.17  # one off-topic request in five gets this much, however few the labels
HIGHEST_FLOOR = 0.28  # many rows raise their own scores, and not those of texts less like them
USUAL_SCORE, USUAL_ROWS = 0.6, 5  # what is assumed, and how many rows it is worth
UNRELATED, ONE_TOPIC = 0.1, 0.6  # cosines of rows with nothing in common, and on one narrow topic
# The share of the rows' variety that labels explain if they may be topics, and if they surely are.
# Label sets that cover all text are mostly small, so a small one must show more.
FEW_LABELS, EXPLAINED_BY_FEW, EXPLAINED_BY_MORE = 3, (0.14, 0.22), (0.07, 0.15)
LEANING, EXPLAINED_BY_SIDES = 0.1, 0.25  # and more still if one label is for and another against


def sharpness(scores: Floats, targets: Floats) -> tuple[float, float]:
    """The factor that best turns scores into logits, and the mean log loss with it."""
    step = len(scores) // MOST_ROWS + 1
    scores, targets = flattened(scores[::step]), targets[::step]
    scores -= scores.max(1, keepdims=True)
    usual, right = 2 + 0.75 * np.log(scores.shape[1]), float((scores * targets).sum())

    def loss(factor: float) -> float:
        total = np.log(np.exp(scores * np.float32(factor)).sum(1)).sum() - factor * right
        return float(total + 4 * np.log(factor / usual) ** 2)

    best = _least(loss, 0.3, 40)
    return best, loss(best) / max(len(scores), 1)


def sharpness_and_floor(scores: Floats, targets: Floats) -> tuple[float, float, float]:
    """For several labels a row: a logit is `sharpness (score - floor)`. Also gives the loss."""
    step = len(scores) // MOST_ROWS + 1
    inputs = np.stack([scores[::step].ravel(), -np.ones(scores[::step].size)]).astype(np.float64)
    wanted, usual, pull = targets[::step].ravel(), np.array([9.0, 3.6]), np.diag([0.05, 1.0])
    line = np.array([2.0, 1.0])
    for _ in range(12):  # Newton's method, drawn towards the usual line when rows are few
        chances = 1 / (1 + np.exp(-(logits := (line @ inputs).clip(-30, 30))))
        slope = inputs @ (chances - wanted) + pull @ (line - usual)
        line -= np.linalg.solve((inputs * chances * (1 - chances)) @ inputs.T + pull, slope)
    factor = float(np.clip(line[0], 1, 100))
    loss = (np.logaddexp(0, logits) - logits * wanted).sum() / max(len(scores[::step]), 1)
    return factor, float(np.clip(line[1] / factor, 0.1, 0.9)), float(loss)


def floor(right: Floats, off_topic: Floats) -> float:
    """From the best scores of the rows that are answered right, and of the off-topic texts."""
    usual = np.median(np.append(right, [USUAL_SCORE] * USUAL_ROWS))
    enough = max(np.quantile(off_topic, TURNED_AWAY), usual / 4, STRAY_SCORE)
    bounds = [HIGHEST_FLOOR, SHARE_OF_USUAL * usual, enough]
    if len(right) * MOST_LOST >= 1.5:
        bounds.append(np.quantile(right, MOST_LOST))
    return max(float(min(bounds)), 0.0)


def topicality(points: Floats, opinions: Floats, targets: Floats) -> float:
    """From 0, if the labels cover all text, to 1, if they are topics that a text can be off.

    Sentiments are no topics, and nor is a label that takes whatever is left, as "not spam" does.
    Both show in the mean cosine of two rows with the same label. `opinions` are the encoder's cues.
    """
    counts, sums = targets.sum(0), products()[0](targets.T, points)
    selves = products()[0](np.square(targets.T), np.square(points)).sum(1)
    squares, tested = np.square(sums).sum(1), counts > 1
    if tested.sum() < 2:
        return 1.0
    alike = ((squares - selves) / np.maximum(counts * (counts - 1), 1))[tested]
    within = np.average(alike, weights=counts[tested])
    between = (np.square(sums.sum(0)).sum() - squares.sum()) / (counts.sum() ** 2 - counts @ counts)
    are_few = np.count_nonzero(counts) <= FEW_LABELS
    if are_few and ((alike < UNRELATED) & (counts[tested] >= max(counts.sum() / 3, 5))).any():
        return 0.0
    if within >= ONE_TOPIC:
        return 1.0
    leanings = (opinions @ targets)[tested] / counts[tested]
    take_sides = leanings.min() < -LEANING and leanings.max() > LEANING
    least, enough = EXPLAINED_BY_FEW if are_few else EXPLAINED_BY_MORE
    if take_sides and len(leanings) <= 2 * FEW_LABELS:
        least = enough = EXPLAINED_BY_SIDES
    explained = float((within - between) / max(1 - between, 1e-6))
    return float(np.interp(explained, [least, enough], [0.5, 1], left=0))


def _least(loss: Callable[[float], float], low: float, high: float) -> float:
    """Where a function with one dip is least, by trisection of the logarithm's range."""
    for _ in range(12):
        third = (high / low) ** (1 / 3)
        low, high = (
            (low, high / third) if loss(low * third) < loss(high / third) else (low * third, high)
        )
    return float(np.sqrt(low * high))
