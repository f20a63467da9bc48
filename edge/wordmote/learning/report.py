"""What to expect of a learned classifier, from the answers that its rows get when left out."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..models.encoder import Floats
from .examples import Examples, Place
from .lesson import Lesson

FEWEST_ROWS = 10  # for an accuracy that means anything
WEAK, SHOWN = 0.8, 3
# A suspect's likeliest label is this probable, and its own under this share of an even chance.
SURE, UNLIKELY = 0.5, 0.2


class LabelReport(NamedTuple):
    label: str
    rows: int
    accuracy: float | None  # None for a label with one text, which can't be left out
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

    def lines(self) -> list[str]:
        lines = [f"Learned {_count(len(self.labels), 'label')} from {_count(self.rows, 'row')}."]
        if self.accuracy is None:
            lines.append("That is too few rows to say how well it will do.")
        elif self.multi_label:
            lines.append(
                f"Expect an F1 score of about {self.accuracy:.0%} on new texts like these."
            )
        else:
            lines.append(f"Expect about {self.accuracy:.0%} right on new texts like these.")
        weak = [x for x in self.labels if x.accuracy is not None and x.accuracy < WEAK]
        if weak and self.accuracy is not None:
            lines.append(f"Weakest, so add rows here first: {_some(map(_weakness, weak), 0)}.")
        return lines + self.doubts() + self.notes

    def doubts(self) -> list[str]:
        """The lines about rows that contradict each other or look mislabelled."""
        lines = []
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
        return lines

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def _named(self, rows: list[int]) -> str:
        first, *others = (self.places[row] for row in rows[:5])
        names = [str(place.row if place.file == first.file else place) for place in others]
        *most, last = str(first), *names, *["others"] * (len(rows) > 5)
        return f"{', '.join(most)} and {last}" if most else last


def report(
    lesson: Lesson,
    logits: Floats,
    least: float,
    judged: NDArray[np.bool_],
    turns_away: bool,
    notes: list[str],
) -> Report:
    """`logits` are each text's when it is left out, and `least` is the probability to reach.

    Only the texts that are `judged` had others of their label to learn from.
    """
    examples, names, targets = lesson.examples, lesson.columns, lesson.targets
    if lesson.multi_label:
        chances = 1 / (1 + np.exp(-logits.clip(-80, 80)))
        answers = chances >= least
    else:
        chances = np.exp(logits - logits.max(1, keepdims=True))
        chances /= chances.sum(1, keepdims=True)
        best = np.where(
            chances[:, :-1].max(1) < least * (1 - chances[:, -1]), -1, chances.argmax(1)
        )
        answers = np.zeros(chances.shape, np.bool_)
        answers[np.arange(len(best), dtype=np.intp), best] = True
    answers &= judged[:, None]
    hits, totals = (answers * targets).sum(0), targets[judged].sum(0)
    if lesson.multi_label:
        totals = (totals + answers.sum(0)) / 2
    sizes = np.array(list(map(len, lesson.rows)), np.float32)
    labels = []
    for i in np.flatnonzero(targets.any(0)).tolist():
        own = targets[:, i] > 0
        mistakes = (answers[own] & (targets[own] == 0))[:, : len(lesson.labels)].sum(0)
        labels.append(
            LabelReport(
                names[i],
                round(float(targets[:, i] @ sizes)),
                float(hits[i] / totals[i]) if (own & judged).any() else None,
                names[mistakes.argmax()] if mistakes.any() else None,
            )
        )
    labels.sort(key=lambda x: (x.accuracy is None, x.accuracy))
    given = examples.labels
    clashes = [rows for rows in lesson.rows if len({given[row] for row in rows}) > 1]
    suspects = _suspects(lesson, chances, judged)
    named = [*(row for rows in clashes for row in rows), *(suspect.row for suspect in suspects)]
    enough = judged.sum() >= FEWEST_ROWS and totals.any()
    return Report(
        len(given),
        float(hits.sum() / totals.sum()) if enough else None,
        labels,
        [suspect._replace(row=_index(examples, suspect.row)) for suspect in suspects],
        [[_index(examples, row) for row in rows] for rows in clashes],
        lesson.multi_label,
        turns_away,
        [*notes, *examples.notes],
        {_index(examples, row): examples.places[row] for row in named},
    )


def _suspects(lesson: Lesson, chances: Floats, judged: NDArray[np.bool_]) -> list[Suspect]:
    """Rows whose own label is unlikely while another is likely, unless a contradiction says so."""
    targets, count = lesson.targets, len(lesson.labels)
    rivals = np.where(targets == 0, chances, 0)[:, :count]
    own = np.where(targets > 0, chances, 1).min(1)
    agreed = ((targets == 0) | (targets > 0.999)).all(1)
    found = np.flatnonzero(judged & agreed & (rivals.max(1) > SURE) & (own < UNLIKELY / count))
    return [
        Suspect(row, lesson.examples.labels[row], lesson.labels[rivals[i].argmax()])
        for i in found[np.argsort(own[found], kind="stable")].tolist()
        for row in lesson.rows[i]
    ]


def _index(examples: Examples, row: int) -> int:
    """Skipped rows count in a list, so that an index points into the caller's own."""
    place = examples.places[row]
    return row if place.file else place.row


def _weakness(label: LabelReport) -> str:
    taken = f", confused with {label.confused_with}" if label.confused_with else ""
    return f"{label.label} ({label.accuracy:.0%}{taken})"


def _some(items: Iterable[str], count: int) -> str:
    return "; ".join(islice(items, SHOWN)) + f"; and {count - SHOWN:,} more" * (count > SHOWN)


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
