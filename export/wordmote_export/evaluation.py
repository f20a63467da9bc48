"""How well a classifier does on labelled texts, measured through the device's own code."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from statistics import fmean
from typing import Any

from wordmote import Classifier
from wordmote.commands.markup import unmarked
from wordmote.commands.slots import VARIANT
from wordmote.errors import InputError
from wordmote.learning.examples import label_key
from wordmote.prediction import Entity
from wordmote.tables.labels import split_labels

BINS = 10
SHOWN = 25
NO_LABEL = "none"


@dataclass(frozen=True)
class LabelFigures:
    precision: float
    recall: float
    f1: float
    rows: int


@dataclass(frozen=True)
class Confusion:
    label: str
    prediction: str | None
    rows: int


@dataclass(frozen=True)
class Bin:
    """Rows of like confidence, and how often their top label was right."""

    confidence: float
    accuracy: float
    rows: int


@dataclass(frozen=True)
class Mistake:
    text: str
    label: str
    prediction: str | None
    confidence: float


@dataclass(frozen=True)
class Evaluation:
    """Shares run from 0 to 1. A prediction of None is an abstention.

    Several labels are joined by "|", and such a row is right only if all of them are.
    """

    rows: int
    accuracy: float
    macro_f1: float
    micro_f1: float | None  # only where a row may have several labels
    calibration_error: float
    coverage: float
    abstentions: int
    in_scope_accuracy: float | None
    out_of_scope_recall: float | None
    missing_labels: dict[str, int]  # labels that the bundle lacks, with their rows
    per_label: dict[str, LabelFigures]
    confusions: list[Confusion]
    calibration: list[Bin]
    mistakes: list[Mistake]
    slot_f1: float | None = None  # a value is right if its slot and its span are
    commands_right: float | None = None  # rows with the right label and just the right values
    per_slot: dict[str, LabelFigures] = field(default_factory=dict)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def headline(self) -> dict[str, str]:
        """The main figures by name, ready to show."""
        figures = [
            ("rows", self.rows, ","),
            ("accuracy", self.accuracy, ".1%"),
            ("in-scope accuracy", self.in_scope_accuracy, ".1%"),
            ("out-of-scope recall", self.out_of_scope_recall, ".1%"),
            ("micro F1", self.micro_f1, ".1%"),
            ("macro F1", self.macro_f1, ".1%"),
            ("slot F1", self.slot_f1, ".1%"),
            ("right with all slots", self.commands_right, ".1%"),
            ("calibration error", self.calibration_error, ".3f"),
            ("vocabulary coverage", self.coverage, ".1%"),
            ("abstentions", self.abstentions, ","),
        ]
        return {name: format(value, form) for name, value, form in figures if value is not None}


def evaluate(
    classifier: Classifier,
    texts: Sequence[str],
    labels: Sequence[str],
    out_of_scope: str | None = None,
    entities: Sequence[Sequence[Entity]] | None = None,
) -> Evaluation:
    """Score `classifier`. An abstention is wrong, except on a row that is out of scope.

    Those rows have the label `out_of_scope`, or by default the one that the bundle names.
    Slots are scored against `entities`, or else against the marks in the texts.
    """
    if len(texts) != len(labels) or not len(texts):
        raise InputError(f"Got {len(texts)} texts and {len(labels)} labels. Give one for each.")
    if classifier.tagger and entities is None:
        texts, entities = zip(*map(unmarked, texts), strict=True)
    outside = out_of_scope or classifier.out_of_scope
    known = [*classifier.labels, *([] if outside is None else [outside])]
    by_key = {label_key(label): label for label in known}

    def spelled(cell: str) -> frozenset[str]:
        found = split_labels(cell, by_key) if classifier.multi_label else [cell]
        return frozenset(x if x in known else by_key.get(label_key(x), x) for x in found)

    truth = list(map({cell: spelled(cell) for cell in set(labels)}.__getitem__, labels))
    answered = classifier.answer(texts)
    predictions = list(answered)
    # Abstaining is how a bundle answers "out of scope".
    has_outside = outside is not None and {outside} in truth
    abstention = frozenset([str(outside)] * has_outside)
    answers = [frozenset(p.labels) or abstention for p in predictions]
    per_label = _per_label(truth, answers)
    inside = [a == t for t, a in zip(truth, answers, strict=True) if t != abstention]
    best = [answered.names[i] for i in answered.scores.argmax(1).tolist()]
    calibration = _calibration(
        (p.confidence, top in right)
        for right, top, p in zip(truth, best, predictions, strict=True)
        if (p.confidence if classifier.multi_label else p.labels)
        and not (has_outside and right == abstention)
    )
    calibrated = sum(group.rows for group in calibration)
    mistakes = [
        Mistake(text, _joined(right) or NO_LABEL, _joined(p.labels), p.confidence)
        for text, right, answer, p in zip(texts, truth, answers, predictions, strict=True)
        if answer != right
    ]
    agreed = sum(len(t & a) for t, a in zip(truth, answers, strict=True))
    mistakes.sort(key=lambda mistake: (mistake.prediction is None, -mistake.confidence))
    confusions = Counter((mistake.label, mistake.prediction) for mistake in mistakes)
    found = Evaluation(
        rows=len(texts),
        accuracy=1 - len(mistakes) / len(texts),
        macro_f1=fmean([figures.f1 for figures in per_label.values()] or [0]),
        micro_f1=2 * agreed / max(sum(map(len, truth + answers)), 1)
        if classifier.multi_label
        else None,
        calibration_error=sum(
            abs(b.confidence - b.accuracy) * b.rows / calibrated for b in calibration
        ),
        coverage=answered.coverage,
        abstentions=sum(p.label is None for p in predictions),
        in_scope_accuracy=fmean(inside) if has_outside and inside else None,
        out_of_scope_recall=per_label[str(outside)].recall if has_outside else None,
        missing_labels={k: v.rows for k, v in per_label.items() if k not in known},
        per_label=per_label,
        confusions=[Confusion(*pair, rows) for pair, rows in confusions.most_common(SHOWN)],
        calibration=calibration,
        mistakes=mistakes[:SHOWN],
    )
    if not (entities and any(entities)):
        return found
    are_right = [a == t for t, a in zip(truth, answers, strict=True)]
    return _with_slots(found, entities, [p.entities for p in predictions], are_right)


def _with_slots(
    found: Evaluation,
    true: Sequence[Sequence[Entity]],
    given: Sequence[Sequence[Entity]],
    are_right: list[bool],
) -> Evaluation:
    truth, answers = (
        [{(e.name.partition(VARIANT)[0], e.start, e.end) for e in row if e.text} for row in rows]
        for rows in (true, given)
    )
    rows, offered, hits = (
        Counter(name for row in spans for name, _, _ in row)
        for spans in (truth, answers, map(set.intersection, truth, answers))
    )
    return replace(
        found,
        slot_f1=2 * hits.total() / max(rows.total() + offered.total(), 1),
        commands_right=fmean(
            ok and a == t for ok, a, t in zip(are_right, answers, truth, strict=True)
        ),
        per_slot=_figures(rows, offered, hits),
    )


def _joined(labels: Iterable[str]) -> str | None:
    return "|".join(sorted(labels)) or None


def _per_label(
    truth: list[frozenset[str]], answers: list[frozenset[str]]
) -> dict[str, LabelFigures]:
    """Figures for each label that the rows have."""
    rows, given = Counter(chain.from_iterable(truth)), Counter(chain.from_iterable(answers))
    right = Counter(chain.from_iterable(map(frozenset.intersection, truth, answers)))
    return _figures(rows, given, right)


def _figures(
    rows: Counter[str], given: Counter[str], right: Counter[str]
) -> dict[str, LabelFigures]:
    return {
        label: LabelFigures(
            precision=right[label] / max(given[label], 1),
            recall=right[label] / rows[label],
            f1=2 * right[label] / (rows[label] + given[label]),
            rows=rows[label],
        )
        for label in sorted(rows)
    }


def _calibration(rows: Iterable[tuple[float, bool]]) -> list[Bin]:
    """Equal-width bins over the top label's probability."""
    bins: list[list[tuple[float, bool]]] = [[] for _ in range(BINS)]
    for p, is_right in rows:
        bins[min(int(p * BINS), BINS - 1)].append((p, is_right))
    return [
        Bin(fmean(p for p, _ in group), fmean(right for _, right in group), len(group))
        for group in bins
        if group
    ]
