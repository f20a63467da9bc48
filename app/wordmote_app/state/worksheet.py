"""A sheet's answers: making them, counting them, picking rows by them, and writing them out."""

import copy
import json
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import BinaryIO, NamedTuple

import numpy as np

import wordmote
from wordmote import Classifier
from wordmote.learning.examples import label_key
from wordmote.prediction import by_slot
from wordmote.tables.columns import ADDED_COLUMNS
from wordmote.tables.faults import ERRORS
from wordmote.tables.labelled import TAUGHT
from wordmote.tables.labels import LabelColumns, split_labels
from wordmote.tables.spreadsheet import write_table
from wordmote_app.state.grouping import Group
from wordmote_app.state.predictor import Answer, Predictor, answers
from wordmote_app.state.sheet import Sheet
from wordmote_app.state.training_set import Labels

RUN = 512  # Rows that are answered, or read for their meaning, in one step.
MATCHES = 200
SEARCHED_CHARACTERS = 1000


@dataclass(frozen=True)
class Summary:
    counts: Counter[str | None] = field(default_factory=Counter)  # None is for no label.
    answered: int = 0
    # Of the rows that have a right answer in the file, and were not taught.
    scored: int = 0
    mistakes: int = 0
    taught: int = 0


class Filter(NamedTuple):
    label: str | None = None
    unlabelled: bool = False
    mistakes: bool = False
    least_sure: bool = False
    query: str = ""
    topic: Group | None = None

    @property
    def uses_answers(self) -> bool:
        return self.label is not None or self.unlabelled or self.mistakes or self.least_sure


class Worksheet:
    """Workers call its slow methods, while the UI thread asks for single rows."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._runs = range(0, len(sheet.texts), RUN)
        self._meanings: dict[int, np.ndarray[tuple[int, ...], np.dtype[np.int8]]] = {}
        self.label_columns: LabelColumns | None = sheet.label_columns
        self._truths: tuple[LabelColumns | None, list[str]] = None, []
        self.forget_answers()

    def forget_answers(self) -> None:
        # The answers, and the classifier that gave each run of them.
        self._found: tuple[list[Answer | None], dict[int, Classifier]]
        self._found = [None] * len(self.sheet.texts), {}

    def snapshot(self) -> "Worksheet":
        """A copy whose answers no other worker changes."""
        other, (found, givers) = copy.copy(self), self._found
        givers = givers.copy()  # First, so that it claims no run that `found` lacks.
        other._found = found.copy(), givers
        return other

    def progress(self, classifier: Classifier | None) -> float:
        """The share of the rows that this classifier has answered."""
        done = sum(given is classifier for given in list(self._found[1].values()))
        return done / len(self._runs) if self._runs else 1.0

    def catch_up(
        self, classifier: Classifier, only_old: bool = False
    ) -> Generator[None, None, None]:
        """Answers, a run at a time, the rows with no answer, and then those with an old one."""
        found, givers = self._found
        for start in list(givers) if only_old else sorted(self._runs, key=givers.__contains__):
            if givers.get(start) is not classifier:
                run = answers(classifier, self.sheet.texts[start : start + RUN])
                for i in self.sheet.faults.keys() & range(start, start + RUN):
                    run[i - start] = Answer((), 0.0, reason=self.sheet.faults[i])
                found[start : start + RUN], givers[start] = run, classifier
                yield

    def answer(self, row: int, predictor: Predictor) -> Answer | None:
        found = self._found[0][row]
        return found and predictor.as_taught(self.sheet.texts[row], found)

    def truth(self, row: int) -> str:
        """What the file says that the answer is."""
        cells = self.label_columns.cells(self.sheet.rows[row]) if self.label_columns else ()
        return "|".join(cell.strip() for cell in cells if cell not in ERRORS)

    def summary(self, predictor: Predictor) -> Summary:
        found = self._all(predictor)
        tuples = Counter(answer.labels for answer in found if answer)
        counts = Counter[str | None]()
        for labels, count in tuples.items():
            counts.update(dict.fromkeys(labels or [None], count))
        marks = self._marks(found, predictor)
        fair = [right for row, right in marks.items() if not found[row].taught]  # type: ignore[union-attr]
        return Summary(counts, tuples.total(), len(fair), fair.count(False), len(marks) - len(fair))

    def select(
        self, wanted: Filter, predictor: Predictor
    ) -> Generator[tuple[Sequence[int], float], None, None]:
        """Yields the rows that are wanted, and for a search, the share that has been searched."""
        rows: Sequence[int] = wanted.topic.rows if wanted.topic else range(len(self.sheet.texts))
        found = self._all(predictor) if wanted.uses_answers else []
        if wanted.mistakes:
            marks = self._marks(found, predictor)
            rows = [i for i in rows if not (marks.get(i, True) or (a := found[i]) and a.taught)]
        if wanted.label is not None:
            rows = [i for i in rows if (a := found[i]) and wanted.label in a.labels]
        if wanted.unlabelled:
            rows = [i for i in rows if (a := found[i]) and not a.labels]
        searches = self._search(wanted.query, rows) if wanted.query else [(rows, 1.0)]
        for matches, share in searches:
            if wanted.least_sure:
                # A row that can't be read has no confidence, and nothing in it to judge.
                sure = np.array(
                    [(a := found[i]) and a.confidence or 2 for i in matches], np.float32
                )
                matches = np.array(matches, np.intp)[sure.argsort(kind="stable")].tolist()
            yield matches, share

    def write(
        self, file: BinaryIO, form: str, predictor: Predictor, rows: Sequence[int] | None = None
    ) -> None:
        """The `rows`, or else every row, each with its own cells and then its answer."""
        sheet, found = self.sheet, self._all(predictor)
        chosen = range(len(found)) if rows is None else rows
        runs = (chosen[start : start + RUN] for start in range(0, len(chosen), RUN))
        added = [*ADDED_COLUMNS, *["slots"] * predictor.has_slots]

        def columns(run: Sequence[int]) -> list[Sequence[str]]:
            cells: list[Sequence[str]] = [*zip(*(_cells(found[i]) for i in run), strict=True)]
            return cells + [[_slots(found[i]) for i in run]] if predictor.has_slots else cells

        batches = ((list(map(sheet.as_read, run)), columns(run)) for run in runs)
        write_table(file, form, sheet.columns, added, batches, delimiter=sheet.delimiter)

    def labels(self, predictor: Predictor) -> list[Labels]:
        """Of every row."""
        return [answer.labels if answer else () for answer in self._all(predictor)]

    def truths(self) -> list[Labels]:
        """The labels that the file gives every row, each spelled one way."""
        names: dict[str, str] = {}
        cells = (self.truth(row).split("|") for row in range(len(self.sheet.rows)))
        return [tuple(names.setdefault(label_key(x), x) for x in row if x) for row in cells]

    def _all(self, predictor: Predictor) -> list[Answer | None]:
        found, taught = self._found[0].copy(), predictor.training_set.taught
        for row, text in enumerate(self.sheet.texts if taught else ()):
            if text in taught and (answer := found[row]):
                found[row] = predictor.as_taught(text, answer)
        return found

    def _marks(self, found: list[Answer | None], predictor: Predictor) -> dict[int, bool]:
        """Whether each row is right. A column of other things than these labels scores nothing."""
        if self.label_columns is None:
            return {}
        columns, cells = self._truths
        if columns is not self.label_columns:
            columns, cells = self.label_columns, list(map(self.truth, range(len(found))))
            self._truths = columns, cells
        known = set(map(label_key, predictor.labels))
        if not any(_keys(cell, known) & known for cell in set(cells)):
            return {}
        right = cache(lambda cell, labels: is_right(cell, labels, known))
        pairs = enumerate(zip(cells, found, strict=True))
        return {
            i: right(cell, a.labels)
            for i, (cell, a) in pairs
            if a and cell and i not in self.sheet.faults
        }

    def _search(self, query: str, rows: Sequence[int]) -> Iterator[tuple[list[int], float]]:
        """The best matches so far. Rows that hold the very words come first, and at once."""
        texts, words = self.sheet.texts, query.casefold()
        among = np.array(rows, np.intp)
        scores = np.array([2.0 * (words in text.casefold()) for text in texts], np.float32)
        meaning = wordmote.encode([query])[0] / np.float32(127)

        def best() -> list[int]:
            found = among[scores[among] > 0]
            kept = max(MATCHES, int((scores[found] > 1).sum()))
            if len(found) > kept:
                found = found[np.argpartition(-scores[found], kept)[:kept]]
            return found[np.argsort(-scores[found], kind="stable")].tolist()

        for done, start in enumerate(self._runs if meaning.any() else ()):
            if start not in self._meanings:
                yield best(), done / len(self._runs)
                run = [text[:SEARCHED_CHARACTERS] for text in texts[start : start + RUN]]
                self._meanings[start] = np.rint(wordmote.encode(run) * 127).astype(np.int8)
            vectors = self._meanings[start].astype(np.float32)
            scores[start : start + RUN] += np.einsum("ij,j->i", vectors, meaning)
        yield best(), 1.0


def _cells(answer: Answer | None) -> tuple[str, str, str]:
    if answer is None:
        return "", "", "not classified"
    if answer.taught:
        return "|".join(answer.labels), "", TAUGHT
    sure = f"{answer.confidence:.4f}" if answer.confidence else ""
    return "|".join(answer.labels), sure, answer.reason or ""


def _slots(answer: Answer | None) -> str:
    slots = by_slot(answer.entities if answer else ())
    return json.dumps(slots, ensure_ascii=False, default=str) if slots else ""


def is_right(cell: str, labels: Labels, known: set[str]) -> bool:
    """No answer is right for a row whose label is "none of these"."""
    return _keys(cell, known) == set(map(label_key, labels))


def _keys(cell: str, known: set[str]) -> set[str]:
    return set(map(label_key, [cell] if label_key(cell) in known else split_labels(cell, known)))
