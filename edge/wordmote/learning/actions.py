"""Finds the labels that are actions, which take fewer forms of text and need a higher score."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..commands import forms
from ..heads.kernel import Head
from .training_set import TrainingSet

ACTION = 0.6  # the share of commands among its rows from which a label is an action
PRIOR_ROWS = 8  # that share is drawn towards the one of all labels, as by this many more rows
ROWS = 1, 4  # a label: from names or descriptions, which show no form, to enough for all the rules
THRESHOLDS = 0.15, 0.3  # the bounds on the least score, if all labels are actions
COST = 0.2  # the most validation rows that it may turn away; they score lower than new texts do
LIKELY = 0.5  # the probability that a label must reach then: a near tie may be with its opposite


def refusals(head: Head, outputs: Floats, targets: Floats) -> list[int]:
    """An action takes requests, and any other form that one of its rows has. [] if none is one."""
    if (counts := _counts(head, outputs, targets)) is None:
        return []
    sizes, commands = counts.sum(1), counts[:, 0]
    usual = commands.sum() / sizes.sum()
    are_actions = commands + PRIOR_ROWS * usual >= ACTION * (sizes + PRIOR_ROWS)
    are_actions &= (commands > 0) & (2 * (sizes > ROWS[0]).sum() >= len(sizes))
    return (_absent(counts) * are_actions).tolist() if are_actions.any() else []


def strictness(refused: list[int], rows: TrainingSet) -> float:
    """From 0 to 1: the share of labels that are actions, or less if the rows are few.

    New wordings score low beside few rows, so a high threshold would turn most of them away.
    """
    share = sum(map(bool, refused)) / len(rows.labels)
    return share * float(np.interp(len(rows.texts) / len(rows.labels), ROWS, (0, 1)))


def threshold(scores: Floats, targets: Floats) -> float:
    """The score that an action must reach, from validation rows. Varied rows can bear less."""
    right = scores.argmax(1) == targets.argmax(1)
    best = scores[right & (targets[:, -1] == 0)].max(1)
    return float(np.clip(np.quantile(best, COST) if len(best) else 1, *THRESHOLDS))


def with_forms_of(head: Head, rows: TrainingSet, always_answer: bool) -> Head:
    """After corrections: a label also takes the forms of its new rows.

    A new label is an action if most others are, and its rows are all requests.
    """
    earlier = list(head.config.refusals)
    if always_answer or rows.multi_label or not any(earlier):
        return replace(head, config=head.config._replace(refusals=[]))
    if (counts := _counts(head, head.embed(rows.texts).outputs, rows.targets)) is None:
        return head
    absent, are_actions = _absent(counts).tolist(), 2 * sum(map(bool, earlier)) > len(earlier)
    masks = [a & b for a, b in zip(earlier, absent, strict=False)]
    masks += [
        mask * (are_actions and not counts[i, forms.REQUESTS :].any())
        for i, mask in enumerate(absent[len(earlier) :], len(earlier))
    ]
    return replace(head, config=head.config._replace(refusals=masks))


def _counts(head: Head, outputs: Floats, targets: Floats) -> Floats | None:
    """[labels, forms]: how many rows. None if the encoder tells no forms."""
    if not (columns := forms.columns(head.featuriser.encoder)):
        return None
    found = np.eye(len(forms.FORMS), dtype=np.float32)[outputs[:, columns].argmax(1)]
    return (targets[:, :-1].T > 0).astype(np.float32) @ found


def _absent(counts: Floats) -> NDArray[np.uint8]:
    is_refused = counts == 0
    is_refused[:, : forms.REQUESTS] = False
    return np.packbits(is_refused, 1, "little")[:, 0]
