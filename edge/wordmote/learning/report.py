"""What to expect of a classifier, from the answers that it gives rows that it has not learned."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from math import sqrt
from typing import NamedTuple

import numpy as np

from .examples import Examples, Place
from .training_set import TrainingSet
from .validation import Validation, answers

FEWEST_ROWS = 10  # for an accuracy that means anything
WEAK = 0.8  # a label's accuracy


class LabelReport(NamedTuple):
    label: str
    rows: int
    accuracy: float | None  # None if no text of it can be left out fairly
    confused_with: str | None


class Suspect(NamedTuple):
    row: int  # its index in the texts that were given to `learn`, or among a file's examples
    label: str
    likely: str


@dataclass(frozen=True)
class Report:
    """With several labels a row, an accuracy is an F1 score."""

    rows: int
    accuracy: float | None
    labels: list[LabelReport]  # the weakest first
    suspects: list[Suspect]  # the likeliest first
    contradictions: list[list[int]]
    multi_label: bool
    turns_away: bool  # whether off-topic text gets no label
    notes: list[str]
    places: dict[int, Place]  # of the rows that are named
    validated: int  # how many rows the accuracy is measured on
    is_too_alike: bool = False  # whether near copies make up whole labels
    corrects: bool = False

    @property
    def no_estimate(self) -> str:
        """Why there is no accuracy."""
        if self.corrects:
            return "Corrections are no fair sample, so they can't show how well it will do."
        if self.is_too_alike:
            return "The rows are too alike to say how well it will do on other wordings."
        return "That is too few rows to say how well it will do."

    @property
    def weak(self) -> list[LabelReport]:
        return [x for x in self.labels if x.accuracy is not None and x.accuracy < WEAK]

    @property
    def interval(self) -> str:
        """Where the accuracy lies, 19 times in 20: Wilson's interval."""
        share, pull = self.accuracy or 0, 1.96**2 / max(self.validated, 1)
        centre, reach = share + pull / 2, sqrt(pull * share * (1 - share) + pull**2 / 4)
        return f"{abs(centre - reach) / (1 + pull):.0%} to {(centre + reach) / (1 + pull):.0%}"

    @property
    def shortfall(self) -> str:
        """Names the weakest label, if large labels hide how badly small ones do."""
        each = [x.accuracy for x in self.labels if x.accuracy is not None]
        if self.accuracy is None or sum(each) / len(each) > self.accuracy - 0.05:
            return ""
        return f", but only {each[0]:.0%} for {self.labels[0].label}"

    def lines(self) -> list[str]:
        lines = [f"Learned {_count(len(self.labels), 'label')} from {_count(self.rows, 'row')}."]
        if self.accuracy is None:
            lines.append(self.no_estimate)
        else:
            figure = f"about {self.accuracy:.0%}"
            figure = f"an F1 score of {figure}" if self.multi_label else f"{figure} right"
            lines.append(
                f"Expect {figure} on new texts like these ({self.interval}){self.shortfall}."
            )
            if self.weak:
                lines.append(
                    f"Weakest, so add rows here first: {_some(map(_weakness, self.weak))}."
                )
        if self.contradictions:
            groups = (self._named(group) for group in self.contradictions)
            lines.append(
                f"The same text has different labels: {_some(groups, len(self.contradictions))}."
            )
        if self.suspects:
            rows = (
                f"{self._named([s.row])} ({s.label}, but reads like {s.likely})"
                for s in self.suspects
            )
            lines.append(f"Check these labels: {_some(rows, len(self.suspects))}.")
        return lines + self.notes

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def _named(self, rows: list[int]) -> str:
        first, *others = (self.places[row] for row in rows[:5])
        names = [str(place.row if place.file == first.file else place) for place in others]
        *most, last = str(first), *names, *["others"] * (len(rows) > 5)
        return f"{', '.join(most)} and {last}" if most else last


def report(
    rows: TrainingSet, validation: Validation | None, turns_away: bool, notes: list[str]
) -> Report:
    """Corrections have no `validation`."""
    examples, given = rows.examples, rows.examples.labels
    corrects, nowhere = validation is None, np.zeros(len(rows.texts), np.bool_)
    validation = validation or Validation(rows.targets, 1.0, nowhere, nowhere, nowhere)
    labels, accuracy = _accuracies(rows, validation)
    fair, possible = int(validation.is_fair.sum()), int(validation.has_peers.sum())
    is_too_alike = possible >= FEWEST_ROWS and fair < 0.75 * possible
    if fair < FEWEST_ROWS or is_too_alike:
        accuracy = None
    clashes = [same for same in rows.rows if len({given[row] for row in same}) > 1]
    suspects = _suspects(rows, validation)
    named = [*(row for same in clashes for row in same), *(suspect.row for suspect in suspects)]
    return Report(
        len(given),
        accuracy,
        labels,
        [suspect._replace(row=_index(examples, suspect.row)) for suspect in suspects],
        [[_index(examples, row) for row in same] for same in clashes],
        rows.multi_label,
        turns_away,
        [*notes, *examples.notes],
        {_index(examples, row): examples.places[row] for row in named},
        fair,
        is_too_alike,
        corrects,
    )


def _accuracies(
    rows: TrainingSet, validation: Validation
) -> tuple[list[LabelReport], float | None]:
    """Each label's, the weakest first, and that of them all."""
    names, targets, fair = rows.columns, rows.targets, validation.is_fair
    given = answers(validation.probabilities, validation.threshold, rows.multi_label)
    given &= fair[:, None]
    hits, totals = (given * targets).sum(0), targets[fair].sum(0)
    if rows.multi_label:
        totals = (totals + given.sum(0)) / 2
    sizes = np.array(list(map(len, rows.rows)), np.float32)
    labels = []
    for i in np.flatnonzero(targets.any(0)).tolist():
        own = targets[:, i] > 0
        mistakes = (given[own] & (targets[own] == 0))[:, : len(rows.labels)].sum(0)
        labels.append(
            LabelReport(
                names[i],
                round(float(targets[:, i] @ sizes)),
                float(hits[i] / totals[i]) if (own & fair).any() else None,
                names[mistakes.argmax()] if mistakes.any() else None,
            )
        )
    labels.sort(key=lambda x: (x.accuracy is None, x.accuracy))
    return labels, float(hits.sum() / totals.sum()) if targets[fair].any() else None


def _suspects(rows: TrainingSet, validation: Validation) -> list[Suspect]:
    """Rows whose own label has under a fifth of an even chance, while another is likely."""
    targets, count = rows.targets, len(rows.labels)
    chances = validation.probabilities
    rivals = np.where(targets == 0, chances, 0)[:, :count]
    own = np.where(targets > 0, chances, 1).min(1)
    agreed = ((targets == 0) | (targets > 0.999)).all(1)  # or else it is named as a contradiction
    are_doubted = validation.has_rivals & agreed & (rivals.max(1) > 0.5) & (own < 0.2 / count)
    found = np.flatnonzero(are_doubted)
    return [
        Suspect(row, rows.examples.labels[row], rows.labels[rivals[i].argmax()])
        for i in found[np.argsort(own[found], kind="stable")].tolist()
        for row in rows.rows[i]
    ]


def _index(examples: Examples, row: int) -> int:
    """Skipped rows count in a list, so that an index points into the caller's own."""
    place = examples.places[row]
    return row if place.file else place.row


def _weakness(label: LabelReport) -> str:
    taken = f", confused with {label.confused_with}" if label.confused_with else ""
    return f"{label.label} ({label.accuracy:.0%}{taken})"


def _some(items: Iterable[str], count: int = 0) -> str:
    return "; ".join(islice(items, 3)) + f"; and {count - 3:,} more" * (count > 3)


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
