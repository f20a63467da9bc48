"""Turning held-out logits into a temperature and an out-of-scope threshold."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .dataset import OUT_OF_SCOPE, Dataset

USUAL_TEMPERATURE = 0.7  # for smoothed labels; it stands where held-out rows say little
OUT_OF_SCOPE_SHARE = 0.07  # of users' texts, as the threshold assumes


def temperature(logits: Tensor, data: Dataset) -> tuple[float, float]:
    """The temperature that best fits the in-scope rows, and their mean loss with it."""
    rows = np.flatnonzero(data.labels != OUT_OF_SCOPE)
    if not len(rows):
        return USUAL_TEMPERATURE, 0.0
    # As if one more row had been a surprise: a few right answers are no ground for certainty.
    targets = data.targets(rows, smoothing=1 / (len(rows) + 2))
    tried = np.geomspace(0.2, 10, 160)
    losses = np.array([functional.cross_entropy(logits[rows] / t, targets).item() for t in tried])
    best = np.argmin(losses * len(rows) + 2 * np.log(tried / USUAL_TEMPERATURE) ** 2)
    return float(tried[best]), float(losses[best])


def threshold(logits: Tensor, data: Dataset) -> float:
    """The confidence below which "none of these" is the better answer."""
    confidence, answers = (part.numpy() for part in torch.softmax(logits, 1).max(1))
    outside, right = data.labels == OUT_OF_SCOPE, answers == data.labels
    even = 1 / data.label_count
    if outside.all() or not outside.any():
        return even + (1 - even) / 3
    tried = np.linspace(even, 1, 101)[:-1]
    # A soft step, so that the choice does not hang on single rows.
    refused = 1 / (1 + np.exp((confidence - tried[:, None]) / 0.05))
    gained = OUT_OF_SCOPE_SHARE * refused[:, outside].mean(axis=1)
    lost = (1 - OUT_OF_SCOPE_SHARE) * (refused * right)[:, ~outside].mean(axis=1)
    return round(float(tried[np.argmax(gained - lost)]), 4)
