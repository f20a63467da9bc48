"""Turning held-out logits into a temperature and what a label must reach."""

from math import log

import numpy as np
import torch
from torch import Tensor

from .dataset import OUT_OF_SCOPE, Dataset

USUAL_TEMPERATURE = 0.7  # for smoothed labels; it stands where held-out rows say little
OUT_OF_SCOPE_SHARE = 0.07  # of users' texts, as the threshold assumes
OFF_TOPIC_COST = 0.007  # of the accuracy in scope, which turning off-topic text away may cost
HIGHEST_LOGIT = -0.5  # that a label is asked for: users' texts are harder than held-out rows


def temperature(logits: Tensor, data: Dataset) -> tuple[float, float]:
    """The temperature that best fits the in-scope rows, and their mean loss with it."""
    rows = np.flatnonzero((data.labels != OUT_OF_SCOPE) | data.multi_label)
    usual = 1.0 if data.multi_label else USUAL_TEMPERATURE
    if not len(rows):
        return usual, 0.0
    # As if one more row had been a surprise: a few right answers are no ground for certainty.
    targets = data.targets(rows, smoothing=1 / (len(rows) + 2))
    tried = np.geomspace(0.2, 10, 160)
    losses = np.array([data.loss(logits[rows] / t, targets).item() for t in tried])
    best = np.argmin(losses * len(rows) + 2 * np.log(tried / usual) ** 2)
    return float(tried[best]), float(losses[best])


def taught_threshold(logits: Tensor, data: Dataset, temperature: float) -> float:
    """The confidence below which "none of these" is the better answer, given rows of it."""
    confidence, answers = (part.numpy() for part in torch.softmax(logits, 1).max(1))
    outside, right = data.labels == OUT_OF_SCOPE, answers == data.labels
    even = 1 / data.label_count
    if outside.all() or not outside.any():  # a tenth of the way from an even guess to certainty
        odds = (1 + data.label_count / 9) ** (1 / temperature)
        return round(odds / (odds + data.label_count - 1), 4)
    tried = np.linspace(even, 1, 101)[:-1]
    # A soft step, so that the choice does not hang on single rows.
    refused = 1 / (1 + np.exp((confidence - tried[:, None]) / 0.05))
    gained = OUT_OF_SCOPE_SHARE * refused[:, outside].mean(axis=1)
    lost = (1 - OUT_OF_SCOPE_SHARE) * (refused * right)[:, ~outside].mean(axis=1)
    return round(float(tried[np.argmax(gained - lost)]), 4)


def least_logit(logits: Tensor, data: Dataset) -> float:
    """The highest that costs few right answers. The logits are those before the temperature."""
    tops, answers = (part.numpy() for part in logits.max(1))
    right, spared = np.sort(tops[answers == data.labels]), OFF_TOPIC_COST * (len(data) + 1)
    if spared < 1 or not len(right):  # too few rows to show such a cost
        return max(-0.3 - 0.6 * log(data.label_count), -2.0)
    return min(float(np.interp(spared, np.arange(1, len(right) + 1), right)), HIGHEST_LOGIT)


def label_threshold(logits: Tensor, data: Dataset) -> float:
    """With several labels a row: the probability that gives common and rare ones the best F1."""
    marks, tried = data.targets(np.arange(len(data))).numpy() > 0, np.linspace(0.1, 0.6, 26)
    given = torch.sigmoid(logits).numpy() >= tried[:, None, None]
    hits, sizes = (given & marks).sum(axis=1), given.sum(axis=1) + marks.sum(axis=0)
    micro, macro = hits.sum(axis=1) / sizes.sum(axis=1).clip(1), (hits / sizes.clip(1)).mean(axis=1)
    # Where few rows leave it open, the usual choice stands.
    doubt = np.square(tried - 0.35) * 20 / (len(data) + 1)
    return round(float(tried[np.argmax(micro + macro - doubt)]), 4)


def accuracy(logits: Tensor, data: Dataset, threshold: float, least: float | None) -> float:
    """With several labels a row, the F1 score of all of them together."""
    if data.multi_label:
        given, marks = torch.sigmoid(logits) >= threshold, data.targets(np.arange(len(data))) > 0
        return 2 * int((given & marks).sum()) / max(int(given.sum() + marks.sum()), 1)
    confidence, answers = torch.softmax(logits, 1).max(1)
    answers[confidence < threshold] = OUT_OF_SCOPE
    if least is not None:
        answers[logits.max(1).values < least] = OUT_OF_SCOPE
    return float(np.sum(answers.numpy() == data.labels)) / max(len(data), 1)
