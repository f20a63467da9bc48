"""The tasks that `learn` is measured on: test rows to report, and dev rows to choose by."""

import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.datasets import labelled
from wordmote.bundle.reader import shipped
from wordmote.tables.labelled import read_examples

OFF_TOPIC = "oos"
FOLDS, DRAWS, MOST_DEV_ROWS = 5, 5, 1500


class Rows(NamedTuple):
    texts: list[str]
    labels: list[str]

    def take(self, places: Iterable[int]) -> "Rows":
        places = list(places)
        return Rows([self.texts[i] for i in places], [self.labels[i] for i in places])

    def where(self, keep: Callable[[str, str], bool]) -> "Rows":
        return self.take(i for i, row in enumerate(zip(*self, strict=True)) if keep(*row))

    def only(self, labels: Iterable[str]) -> "Rows":
        wanted = set(labels)
        return self.where(lambda _, label: label in wanted)

    def without(self, other: "Rows") -> "Rows":
        seen = {text.lower() for text in other.texts}
        return self.where(lambda text, _: text.lower() not in seen)

    def sample(self, count: int, seed: int = 0) -> "Rows":
        size = len(self.texts)
        return self.take(random.Random(seed).sample(range(size), min(count, size)))

    def each_label(self, count: int, seed: int) -> "Rows":
        some = [self.only([label]).sample(count, seed) for label in sorted(set(self.labels))]
        return Rows([x for rows in some for x in rows.texts], [y for r in some for y in r.labels])


class Trial(NamedTuple):
    """A task's figure is the mean over its trials."""

    train: Rows
    test: Rows  # in scope
    off_topic: list[str]
    unlabelled: list[str] | None = None


class Tasks:
    """With `dev`, no test split is read."""

    def __init__(self, data: Path, dev: bool) -> None:
        self.data, self.dev = data, dev

    def rows(self, name: str) -> Rows:
        return Rows(*labelled(self.data, name))

    def held_out(self, name: str) -> Rows:
        """The rows to score for a split that is learned, such as "clinc150/train-10"."""
        folder = name.partition("/")[0]
        if not self.dev:
            rows = self.rows(f"{folder}/test")
        elif (self.data / folder / "dev.tsv.gz").exists():
            rows = self.rows(f"{folder}/dev").sample(MOST_DEV_ROWS)
        else:
            rows = self.rows(f"{folder}/train").without(self.rows(name)).sample(2 * MOST_DEV_ROWS)
        return rows.where(lambda _, label: label != OFF_TOPIC)

    def off_topic(self, folder: str = "clinc150") -> list[str]:
        splits = ["train", "dev"] if self.dev else ["test"]
        return [x for s in splits for x in self.rows(f"{folder}/{s}").only([OFF_TOPIC]).texts]

    def whole(self, name: str) -> Iterator[Trial]:
        yield Trial(self.rows(name), self.held_out(name), self.off_topic())

    def hint3(self, folder: str) -> Iterator[Trial]:
        """It has no dev split, so each fold also leaves some labels out, to be off-topic."""
        rows = self.rows(name := f"{folder}/train")
        if not self.dev:
            yield Trial(rows, self.held_out(name), self.off_topic(folder))
            return
        names = sorted(set(rows.labels))
        for fold, (train, test) in enumerate(_folds(rows)):
            kept = set(train.labels).difference(names[fold :: 2 * FOLDS])
            outside = rows.only(set(names) - kept).texts
            yield Trial(train.only(kept), test.only(kept), outside)

    def sample(self) -> Iterator[Trial]:
        """The shipped sample, by cross-validation."""
        examples, off_topic = read_examples(shipped("queries.csv")), self.off_topic()
        for train, test in _folds(Rows(examples.texts, examples.labels), seed=int(self.dev)):
            yield Trial(train, test, off_topic)

    def some_labels(self, name: str, count: int) -> Iterator[Trial]:
        rows, test, off_topic = self.rows(name), self.held_out(name), self.off_topic()
        for names in self._draws(rows, count):
            yield Trial(rows.only(names), test.only(names), off_topic)

    def against_the_rest(self, name: str, count: int, unlabelled: int = 0) -> Iterator[Trial]:
        """Some labels are learned, and the rows of the others are off-topic."""
        rows, test = self.rows(name), self.held_out(name)
        inbox = self.rows(f"{name.partition('/')[0]}/train").without(rows).without(test)
        for names in self._draws(rows, count):
            others = test.only(set(test.labels).difference(names)).texts
            extra = inbox.sample(unlabelled).texts or None
            yield Trial(rows.only(names), test.only(names), others, extra)

    def five_a_label(self, folder: str) -> Iterator[Trial]:
        rows = self.rows(name := f"{folder}/train")
        for seed in range(DRAWS):
            train = rows.each_label(5, seed)
            yield Trial(train, rows.without(train) if self.dev else self.held_out(name), [])

    def folds_or_test(self, name: str) -> Iterator[Trial]:
        rows = self.rows(name)
        splits = _folds(rows) if self.dev else [(rows, self.held_out(name))]
        return (Trial(train, test, []) for train, test in splits)

    def _draws(self, rows: Rows, count: int) -> Iterator[list[str]]:
        names = sorted(set(rows.labels))
        return (random.Random(DRAWS * self.dev + i).sample(names, count) for i in range(DRAWS))


def _folds(rows: Rows, seed: int = 0) -> Iterator[tuple[Rows, Rows]]:
    rows = rows.sample(size := len(rows.texts), seed)
    for fold in range(FOLDS):
        yield (
            rows.take(i for i in range(size) if i % FOLDS != fold),
            rows.take(range(fold, size, FOLDS)),
        )
