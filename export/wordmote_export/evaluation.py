"""How well a classifier does on labelled texts, measured through the device's own code."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from wordmote import Classifier, Prediction
from wordmote.errors import InputError
from wordmote.examples import label_key

BINS = 10
SHOWN = 25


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
    """Shares run from 0 to 1. A prediction of None is an abstention."""

    rows: int
    accuracy: float
    macro_f1: float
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

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def headline(self) -> dict[str, str]:
        """The main figures by name, ready to show."""
        figures = [
            ("rows", self.rows, ","),
            ("accuracy", self.accuracy, ".1%"),
            ("in-scope accuracy", self.in_scope_accuracy, ".1%"),
            ("out-of-scope recall", self.out_of_scope_recall, ".1%"),
            ("macro F1", self.macro_f1, ".1%"),
            ("calibration error", self.calibration_error, ".3f"),
            ("vocabulary coverage", self.coverage, ".1%"),
            ("abstentions", self.abstentions, ","),
        ]
        return {name: format(value, form) for name, value, form in figures if value is not None}


def evaluate(classifier: Classifier, texts: Sequence[str], labels: Sequence[str]) -> Evaluation:
    """Score `classifier`. An abstention is wrong, except on a row of its out-of-scope label."""
    if len(texts) != len(labels) or not len(texts):
        raise InputError(f"Got {len(texts)} texts and {len(labels)} labels. Give one for each.")
    outside = classifier.out_of_scope
    known = [*classifier.labels, *([] if outside is None else [outside])]
    by_key = {label_key(label): label for label in known}
    spelling = {label: by_key.get(label_key(label), label) for label in set(labels) - set(known)}
    truth = [spelling.get(label, label) for label in labels]
    answered = classifier.answer(texts)
    predictions = list(answered)
    # Abstaining is how a bundle answers "out of scope".
    abstention = outside if outside in truth else None
    answers = [abstention if p.label is None else p.label for p in predictions]
    pairs = Counter(zip(truth, answers, strict=True))
    per_label = _per_label(pairs)
    inside = [a == t for t, a in zip(truth, answers, strict=True) if t != abstention]
    calibration = _calibration(
        [(t, p) for t, p in zip(truth, predictions, strict=True) if t != abstention and p.scores]
    )
    judged = sum(group.rows for group in calibration)
    mistakes = [
        Mistake(text, label, p.label, p.confidence)
        for text, label, answer, p in zip(texts, truth, answers, predictions, strict=True)
        if answer != label
    ]
    mistakes.sort(key=lambda mistake: (mistake.prediction is None, -mistake.confidence))
    confusions = Counter((mistake.label, mistake.prediction) for mistake in mistakes)
    return Evaluation(
        rows=len(texts),
        accuracy=1 - len(mistakes) / len(texts),
        macro_f1=fmean(figures.f1 for figures in per_label.values()),
        calibration_error=sum(
            abs(b.confidence - b.accuracy) * b.rows / judged for b in calibration
        ),
        coverage=answered.coverage,
        abstentions=sum(p.label is None for p in predictions),
        in_scope_accuracy=fmean(inside) if abstention is not None and inside else None,
        out_of_scope_recall=None if abstention is None else per_label[abstention].recall,
        missing_labels={k: v.rows for k, v in per_label.items() if k not in known},
        per_label=per_label,
        confusions=[Confusion(*pair, rows) for pair, rows in confusions.most_common(SHOWN)],
        calibration=calibration,
        mistakes=mistakes[:SHOWN],
    )


def _per_label(pairs: Counter[tuple[str, str | None]]) -> dict[str, LabelFigures]:
    """Figures for each label that the rows have."""
    rows: Counter[str] = Counter()
    given: Counter[str | None] = Counter()
    for (label, answer), count in pairs.items():
        rows[label] += count
        given[answer] += count
    return {
        label: LabelFigures(
            precision=pairs[label, label] / max(given[label], 1),
            recall=pairs[label, label] / rows[label],
            f1=2 * pairs[label, label] / (rows[label] + given[label]),
            rows=rows[label],
        )
        for label in sorted(rows)
    }


def _calibration(rows: Sequence[tuple[str, Prediction]]) -> list[Bin]:
    """Equal-width bins over the top label's probability, whether or not it was answered."""
    bins: list[list[tuple[float, bool]]] = [[] for _ in range(BINS)]
    for label, prediction in rows:
        top, p = prediction.top(1)[0]
        bins[min(int(p * BINS), BINS - 1)].append((p, top == label))
    return [
        Bin(fmean(p for p, _ in group), fmean(right for _, right in group), len(group))
        for group in bins
        if group
    ]
