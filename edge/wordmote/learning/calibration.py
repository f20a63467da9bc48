"""Turning validation scores into probabilities, for `learn` and `train` alike."""

import numpy as np

from ..arrays import Floats

MOST_ROWS = 3000  # more would change nothing


def inverse_temperature(
    logits: Floats, targets: Floats, usual: float, multi_label: bool
) -> tuple[float, float]:
    """The factor on the logits that best fits the targets, and the mean log loss with it.

    Where the rows say little, it stays near the `usual` one.
    """
    step = len(logits) // MOST_ROWS + 1
    logits, targets = logits[::step], targets[::step]
    if not multi_label:
        logits = logits - logits.max(1, keepdims=True)
    right = float((logits * targets).sum())

    def log_loss(factor: float) -> float:
        scaled = logits * np.float32(factor)
        totals = np.logaddexp(0, scaled) if multi_label else np.log(np.exp(scaled).sum(1))
        return float(totals.sum() - factor * right)

    low, high = usual / 16, usual * 8
    for _ in range(12):  # the loss has one dip, so a third of the range can go each time
        tried = np.geomspace(low, high, 4)[1:3].tolist()
        first, second = (log_loss(x) + 4 * np.log(x / usual) ** 2 for x in tried)
        low, high = (low, tried[1]) if first < second else (tried[0], high)
    best = float(np.sqrt(low * high))
    return best, log_loss(best) / max(len(logits), 1)


def label_threshold(probabilities: Floats, targets: Floats) -> float:
    """With several labels a row: the probability that gives common and rare ones the best F1."""
    marks, tried, merits = targets > 0, np.linspace(0.1, 0.6, 26), []
    for threshold in tried:
        given = probabilities >= threshold
        hits, sizes = (given & marks).sum(0), given.sum(0) + marks.sum(0)
        merits.append(hits.sum() / max(sizes.sum(), 1) + (hits / sizes.clip(1)).mean())
    doubt = np.square(tried - 0.4) * 20 / (len(marks) + 1)  # few rows leave the usual choice
    return round(float(tried[np.argmax(merits - doubt)]), 4)
