"""Finds the labels that are actions, which take fewer forms of text and need a higher score."""

import random
import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..commands import forms
from ..heads.kernel import Head
from ..text.masking import masked
from . import rejection, ridge
from .training_set import TrainingSet

ACTION = 0.6  # the share of commands among its rows from which a label is an action
PRIOR_ROWS = 8  # that share is drawn towards the one of all labels, as by this many more rows
ROWS = 1, 4  # a label: from names or descriptions, which show no form, to enough for all the rules
MISSES, MOST_MISSES = 12, 200  # of each kind: for a row, and in all
SYNONYM = 0.7  # the cosine with a row from which a hard negative may mean the same
THRESHOLDS = 0.2, 0.3  # the bounds on the least score, if all labels are actions
COST = 0.2  # the most validation rows that it may turn away; they score lower than new texts do
LIKELY = 0.5  # the probability that a label must reach then: a near tie may be with its opposite

# What is likeliest to be said to an assistant that has not been taught it.
CONTROLS = "start|stop|cancel|delete|turn on|turn off|turn up|turn down|open|close|lock|unlock"
DEVICES = "tv|radio|oven|fan|car|phone|computer|window|engine|camera|fridge|heater|speaker|wifi|tap"
_VERB = r"(?!(?:is|are|wh\w+|how|do|does|did|can|has) )[a-z]+(?: (?:on|off|up|down))?"
_SIMPLE = re.compile(rf"(?P<verb>{_VERB}) (?P<thing>(?:the|my|an?|some) [a-z]+(?: [a-z]+)?)")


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


def hard_negatives(head: Head, rows: TrainingSet, points: Floats, refused: list[int]) -> list[str]:
    """An action's verb with other things, and its thing with other verbs, or with none."""
    chance, (verbs, things) = random.Random(0), _verbs_and_things(rows, refused)
    requests = "\n".join(rejection.requests())
    any_things = re.findall(r"(?m)\b(?:the|my) [a-z]+$", requests)
    any_verbs = re.findall(rf"(?m)^{_VERB}(?= (?:the|my|an?) )", requests)
    nouns = [thing.partition(" ")[2] for thing in things]
    kinds = (
        [f"{verb} {chance.choice(any_things)}" for verb in verbs * MISSES],
        [f"{chance.choice(any_verbs)} {thing}" for thing in things * MISSES],
        sorted({f"{verb} the {device}" for verb in verbs for device in DEVICES.split("|")}),
        sorted({f"{control} the {noun}" for control in CONTROLS.split("|") for noun in nouns}),
    )
    if not (
        texts := [x for kind in kinds for x in chance.sample(kind, min(len(kind), MOST_MISSES))]
    ):
        return []
    nearest = ridge.times_transposed(head.embed(texts).points, points).max(1)
    # One label's verb with its own thing from another row, as "lock" with "the garage", is its own.
    own = defaultdict[int, set[str]](lambda: {"the", "my", "a", "an", "some"})
    for text, column in zip(rows.texts, rows.targets.argmax(1).tolist(), strict=True):
        own[column].update(text.split())
    apart = [
        text
        for text, cosine in zip(texts, nearest.tolist(), strict=True)
        if cosine < SYNONYM and not any(words.issuperset(text.split()) for words in own.values())
    ]
    return apart + sorted(set(things).difference(rows.texts))[:MOST_MISSES]


def _verbs_and_things(rows: TrainingSet, refused: list[int]) -> tuple[list[str], list[str]]:
    """Of the actions' rows that are as simple as "turn on the light", once their values are out.

    A verb whose thing is a value, as in "turn on the [kettle](name)", may take any thing.
    """
    found, free, examples = [], set(), rows.examples
    for column, (row, *_) in zip(rows.targets.argmax(1).tolist(), rows.rows, strict=True):
        text = examples.texts[row]
        for entity in reversed(examples.entities[row] if examples.entities else []):
            text = text[: entity.start] + "_" * bool(entity.text) + text[entity.end :]
        free.update(re.findall(rf"^({_VERB})(?: the| my| an?)? _$", text := masked(text)))
        text = re.sub(r" (?:in|for|at|on|to|by)(?: the)? _.*|(?<=the )_ ", "", text)
        if any(refused[column : column + 1]) and (simple := _SIMPLE.fullmatch(text)):
            found.append(simple)
    return [x["verb"] for x in found if x["verb"] not in free], [x["thing"] for x in found]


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
