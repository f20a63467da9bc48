"""Finds the labels that are actions, which take fewer forms of text and need a higher score."""

import random
import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..commands import forms
from ..heads.kernel import Head
from . import rejection, ridge
from .training_set import TrainingSet

ACTION = 0.6  # the share of commands among its rows from which a label is an action
PRIOR_ROWS = 8  # that share is drawn towards the one of all labels, as by this many more rows
MISSES, MOST_MISSES = 12, 400  # of each kind for a row, and in all
SYNONYM = 0.8  # the cosine with a row from which a hard negative may mean the same
THRESHOLD = 0.3  # the least, if all labels are actions
LIKELY = 0.5  # the probability that a label must reach then: a near tie may be with its opposite

_VERB = r"(?!(?:is|are|wh\w+|how|do|does|did|can|has) )[a-z]+(?: (?:on|off|up|down))?"
_SIMPLE = re.compile(rf"(?P<verb>{_VERB}) (?P<thing>(?:the|my|an?) [a-z]+(?: [a-z]+)?)")


def refusals(head: Head, outputs: Floats, targets: Floats) -> list[int]:
    """An action takes requests, and any other form that one of its rows has. [] if none is one."""
    if (counts := _counts(head, outputs, targets)) is None:
        return []
    sizes, commands = counts.sum(1), counts[:, 0]
    usual = commands.sum() / sizes.sum()
    are_actions = commands + PRIOR_ROWS * usual >= ACTION * (sizes + PRIOR_ROWS)
    return (_absent(counts) * are_actions).tolist() if are_actions.any() else []


def hard_negatives(head: Head, rows: TrainingSet, points: Floats, refused: list[int]) -> list[str]:
    """Hard negatives: an action's verb with another thing, and its thing with no such verb."""
    chance, columns = random.Random(0), rows.targets.argmax(1).tolist()
    marked = rows.examples.entities
    own = [
        found
        for text, column, same in zip(rows.texts, columns, rows.rows, strict=True)
        if any(refused[column : column + 1]) and (found := _SIMPLE.fullmatch(text.lower()))
        if not (marked and marked[same[0]])
    ]
    requests = "\n".join(rejection.requests())
    things = re.findall(r"(?m)\b(?:the|my) [a-z]+$", requests)
    verbs = re.findall(rf"(?m)^{_VERB}(?= (?:the|my|an?) )", requests)
    texts = [f"{x['verb']} {chance.choice(things)}" for x in own for _ in range(MISSES)]
    texts += [f"{chance.choice(verbs)} {x['thing']}" for x in own for _ in range(MISSES)]
    if not (texts := chance.sample(texts, min(len(texts), MOST_MISSES))):
        return []
    nearest = ridge.times_transposed(head.embed(texts).points, points).max(1)
    apart = [text for text, cosine in zip(texts, nearest.tolist(), strict=True) if cosine < SYNONYM]
    return apart + sorted({x["thing"] for x in own}.difference(rows.texts))[:MOST_MISSES]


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
