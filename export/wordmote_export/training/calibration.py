"""What a network's validation logits decide. `learn` decides the same things in the same way."""

from math import log
from typing import NamedTuple

import numpy as np
from torch import Tensor

from wordmote.arrays import sigmoid
from wordmote.learning import calibration, rejection
from wordmote.learning.validation import answers

from .dataset import OUT_OF_SCOPE, Dataset

USUAL_TEMPERATURE = 0.7  # for smoothed labels; it stands where validation rows say little
HIGHEST_LOGIT = -0.5  # that a label is asked for: users' texts are harder than validation rows


class Calibration(NamedTuple):
    temperature: float
    threshold: float  # with several labels a row, the probability that each must reach
    least_logit: float | None  # with one, what it must reach after the temperature
    loss: float  # summed over the rows
    accuracy: float  # with several labels a row, the F1 score of all of them together


def temperature(logits: Tensor, data: Dataset) -> tuple[float, float]:
    """The temperature that best fits the in-scope rows, and their mean loss with it."""
    rows = np.flatnonzero((data.labels != OUT_OF_SCOPE) | data.multi_label)
    usual = 1.0 if data.multi_label else USUAL_TEMPERATURE
    # As if one more row had been a surprise: a few right answers are no ground for certainty.
    targets = data.targets(rows, smoothing=1 / (len(rows) + 2))[:, : data.label_count]
    factor, loss = calibration.inverse_temperature(
        logits[rows].numpy(), targets.numpy(), 1 / usual, data.multi_label
    )
    return 1 / factor, loss


def calibrate(logits: Tensor, data: Dataset) -> Calibration:
    heat, loss = temperature(logits, data)
    scores, marks = logits.numpy(), data.labels[:, None] == np.arange(data.label_count)
    threshold, least = 0.0, None
    if data.multi_label:
        scores, marks = sigmoid(scores / heat), data.targets(np.arange(len(data))).numpy() > 0
        threshold = calibration.label_threshold(scores, marks.astype(np.float32))
    elif data.has_none:
        inside = marks.any(1)
        right = (scores.argmax(1) == data.labels)[inside]
        # Below this, "none of these" is several times as likely, whatever validation rows say.
        lowest = max(-0.3 - 0.6 * log(data.label_count), -2.0)
        found = rejection.threshold(scores[inside].max(1), right, lowest)
        least = min(max(found, lowest), HIGHEST_LOGIT)
        scores = np.pad(scores, ((0, 0), (0, 1)), constant_values=least)
        marks, least = np.column_stack([marks, ~inside]), round(least / heat, 4)
    given = answers(scores, threshold, data.multi_label)
    accuracy = 2 * int((given & marks).sum()) / max(int(given.sum() + marks.sum()), 1)
    return Calibration(heat, threshold, least, loss * len(data), accuracy)
