"""Measure what each precision costs in error and in bytes, and recommend one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordmote import limits
from wordmote.bundle import writer
from wordmote.bundle.reader import PAGE
from wordmote_export import relatedness, rounding

SAMPLED_VALUES = 1_000_000
CORRELATION_TOLERANCE = 0.005
OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "values": lambda a, _: a,
    "sums": np.add,
    "products": np.multiply,
}
Table = NDArray[np.float32]


@dataclass
class Level:
    """The figures for one way to store a table. Errors are by operation."""

    precision: int
    truncate: bool
    size: int
    distortion: float
    absolute: dict[str, float] = field(default_factory=dict)
    relative: dict[str, float] = field(default_factory=dict)
    correlations: dict[str, float] = field(default_factory=dict)


@dataclass
class Study:
    rounded: list[Level]
    truncated: list[Level]
    sampled_pairs: int
    correlations: dict[str, float]  # of the vectors as they were read

    @property
    def recommended(self) -> Level:
        """The lowest rounded level that is good enough, with every level above it."""
        chosen = self.rounded[-1]
        for level in reversed(self.rounded):
            if not self._is_enough(level):
                break
            chosen = level
        return chosen

    def _is_enough(self, level: Level) -> bool:
        return level.distortion <= rounding.TOLERANCE and all(
            abs(level.correlations[name] - original) <= CORRELATION_TOLERANCE
            for name, original in self.correlations.items()
            if not np.isnan(original)
        )


class Sizes:
    """The size of a table's bundle at any precision, to within a few bytes, without encoding it."""

    def __init__(self, words: Sequence[str], table: Table) -> None:
        self._words = len(words)
        self._extremes = np.stack([table.min(axis=0), table.max(axis=0)])
        parts = writer.integer_parts(words, np.zeros((len(words), 1), np.float32), 0)
        self._empty = len(writer.serialise(parts))  # with one byte a word, and one dimension

    def width(self, precision: int, truncate: bool = False) -> int:
        """The bytes of one word's integer."""
        return writer.storage_basis(writer.to_fixed(self._extremes, precision, truncate)).width

    def file(self, precision: int, truncate: bool = False) -> int:
        more = self._words * (self.width(precision, truncate) - 1) + self._extremes[:, 1:].size * 8
        return self._empty + more + more // PAGE * 4


def study(words: Sequence[str], table: Table, pairs: Sequence[relatedness.Pair] = ()) -> Study:
    count = min(SAMPLED_VALUES // table.shape[1], len(table) ** 2)
    if count == len(table) ** 2:
        rows = np.divmod(np.arange(count), len(table))
    else:
        rows = tuple(np.random.default_rng(0).integers(len(table), size=(2, count)))
    a, b = table[rows[0]], table[rows[1]]
    exact = {name: combine(a.astype(np.float64), b) for name, combine in OPERATIONS.items()}
    needed = {word for pair in pairs for word in pair.a + pair.b}
    scored = {word: table[row] for row, word in enumerate(words) if word in needed}
    sizes = Sizes(words, table)

    def measure(precision: int, truncate: bool) -> Level:
        distortion = rounding.rounding_distortion(table, precision, truncate)
        level = Level(precision, truncate, sizes.file(precision, truncate), distortion)
        x, y = (rounding.stored(side, precision, truncate) for side in (a, b))
        for name, combine in OPERATIONS.items():
            errors, defined = np.abs(combine(x, y) - exact[name]), exact[name] != 0
            shares = errors[defined] / np.abs(exact[name][defined])
            level.absolute[name] = float(errors.mean())
            level.relative[name] = float(shares.sum() / max(shares.size, 1))
        vectors = {word: rounding.stored(row, precision, truncate) for word, row in scored.items()}
        level.correlations = _correlations(pairs, vectors)
        return level

    return Study(
        [measure(precision, truncate=False) for precision in limits.PRECISIONS],
        [measure(precision, truncate=True) for precision in limits.PRECISIONS],
        count,
        _correlations(pairs, {word: row.astype(np.float64) for word, row in scored.items()}),
    )


def _correlations(
    pairs: Sequence[relatedness.Pair], vectors: dict[str, NDArray[np.float64]]
) -> dict[str, float]:
    if not pairs:
        return {}
    scores = [pair.score for pair in pairs]
    added = relatedness.cosines(pairs, vectors)
    found = {
        "Pearson": relatedness.pearson(added, scores),
        "Spearman": relatedness.spearman(added, scores),
    }
    if any(len(pair.a + pair.b) > 2 for pair in pairs):
        multiplied = relatedness.cosines(pairs, vectors, np.multiply)
        found["Pearson, words multiplied"] = relatedness.pearson(multiplied, scores)
    return found
