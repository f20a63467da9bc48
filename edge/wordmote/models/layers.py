"""What all layers share, and the simplest encoder."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Floats, Indices, RowCache, sum_rows

if TYPE_CHECKING:
    from ..graphs import Graph, Value

Ids = np.ndarray[Any, np.dtype[np.int32]] | None  # the rows' numbers in a table, if that is known
FEATURES = 16384  # of any layer's output
# Numbers in the largest working array: few enough to stay in cache, however long the input.
WORKING_SIZE = 1 << 17


class Layer:
    outputs: int

    def __init__(
        self, spec: dict[str, Any], prefix: str, weight: Callable[[str], Floats], inputs: int
    ) -> None:
        self.prefix, self.inputs, self._weight = prefix, inputs, weight
        self.reach = inputs  # how many numbers one output looks at
        self.weights: dict[str, Floats] = {}
        self.read(spec)
        if not 0 < self.outputs <= FEATURES:
            raise ValueError(f"{prefix[:-1]} has {self.outputs} outputs, not 1 to {FEATURES}")

    def read(self, spec: dict[str, Any]) -> None:
        """Take the weights, and set `outputs`."""
        self.outputs = self.inputs

    def take(self, name: str, *shape: int | None) -> tuple[int, ...]:
        """Keep a weight, which must have this shape, and return the shape. None is any size."""
        found = self.weights[name] = self._weight(self.prefix + name)
        sizes = zip(shape, found.shape, strict=False)
        if found.ndim != len(shape) or any(want not in (None, got) for want, got in sizes):
            raise ValueError(f"{self.prefix}{name} has the wrong shape, {list(found.shape)}")
        return found.shape

    def gain(self) -> float:
        """No less than how far this layer can magnify its input."""
        peak = sum(float(max(w.max(), -w.min())) for w in self.weights.values())
        return 1 + peak * (self.reach + 1)

    def widest(self) -> int:
        return max(self.outputs, self.reach)


class Pooler(Layer):
    """Turns a text's rows into one row of features."""

    kind: str
    ops: tuple[str, ...]  # its entries in the manifest's list of layers
    numpy_from = 1 << 30  # texts in a batch, from which a good numpy is as quick as a runtime
    reads_order = True  # or else it is given the mean of a text's rows

    def cache_words(self, vectors: RowCache) -> None:
        """Lets it remember its work on each word, when it is given `ids` into these vectors."""

    def run(self, rows: Floats, lengths: Indices, ids: Ids = None) -> Floats:
        """`rows` holds the texts' rows end to end, and no text is empty."""
        raise NotImplementedError

    def states(self, rows: Floats, lengths: Indices, ids: Ids = None) -> tuple[Floats, Floats]:
        """What `run` gives, and the state at each token."""
        raise NotImplementedError(f"A {self.kind} model has no state for each token.")

    def graph(self, graph: Graph, rows: Value) -> Value:
        """`rows` is [texts, tokens, dimensions]. By default, the method named as the runtime."""
        return getattr(self, graph.runtime)(graph, rows)


class Mean(Pooler):
    kind, ops, reads_order = "sum", (), False

    def run(self, rows: Floats, lengths: Indices, ids: Ids = None) -> Floats:
        return means(rows, lengths)

    def graph(self, graph: Graph, rows: Value) -> Value:
        return graph.reduce("mean", rows, 1)


def means(rows: Floats, lengths: Indices) -> Floats:
    return np.divide(totals(rows, lengths), lengths[:, None], dtype=np.float32)


def totals(rows: Floats, lengths: Indices) -> Floats:
    """The sums of groups of rows that lie end to end. No group is empty."""
    if len(lengths) < 64:
        return np.add.reduceat(rows, lengths.cumsum(dtype=np.intp) - lengths)
    found = np.empty((len(lengths), rows.shape[1]), rows.dtype)
    # reduceat adds up one column at a time, which is five times slower.
    for group, starts, length in equal_lengths(lengths, WORKING_SIZE // rows.shape[1]):
        found[group] = sum_rows(rows, starts[:, None] + np.arange(length, dtype=np.intp))
    return found


def equal_lengths(lengths: Indices, tokens: int) -> Iterator[tuple[Indices, Indices, int]]:
    """Groups of (texts, their first rows, their length): one text, or up to `tokens` rows."""
    starts = lengths.cumsum(dtype=np.intp) - lengths
    order = lengths.argsort()
    ordered = lengths[order]
    first = 0
    while first < len(order):
        length = int(ordered[first])
        stop = min(int(ordered.searchsorted(length, "right")), first + max(1, tokens // length))
        yield order[first:stop], starts[order[first:stop]], length
        first = stop
