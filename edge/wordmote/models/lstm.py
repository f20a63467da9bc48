"""A bidirectional LSTM, pooled: its outputs' maximum, their mean, and maybe the words' mean."""

from __future__ import annotations

from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Cache, Floats, Indices, RowCache
from .layers import WORKING_SIZE, Ids, Pooler, means
from .product import aligned, products

if TYPE_CHECKING:
    from ..graphs import Value
    from ..graphs.onnx import OnnxGraph
    from ..graphs.tflite import TfliteGraph

WIDE = 128  # units; from here on, what the cache of words saves is more than a runtime would
MOST_UNITS_A_RANK = 8  # ONNX multiplies the factors out, so a small file could take much memory
CACHED_NUMBERS = 1 << 23  # of words' shares of the gates
MOST_TEXTS = 320  # in one step; more make no product quicker, and leave the processor's cache
WINDOW = 64  # steps, at most, whose outputs are held before they are pooled
_HALF, _ONE = np.array(0.5, np.float32), np.array(1, np.float32)
_HALVES = np.array([0.5, 0.5, 0.5, 1], np.float32).reshape(4, 1, 1, 1)
_DIRECTIONS, _ONWARD = np.array([[0], [1]], np.intp), np.array([[1], [-1]], np.intp)
_PARTS = np.arange(8, dtype=np.intp).reshape(4, 2, 1)  # of a word's gates and directions
# [step, direction, 1]: the token that each step reads, in a text of so many.
_BOTH_WAYS = Cache[int, Indices](
    lambda count: np.array([[[i], [count - 1 - i]] for i in range(count)], np.intp), WINDOW
)


class Lstm(Pooler):
    kind, ops = "lstm", ("lstm", "pool")
    _cache: RowCache | None = None

    def read(self, spec: dict[str, Any]) -> None:
        size = rank = self.take("hidden", 2, None, None)[2]
        if spec.get("projection"):  # the recurrent matrix is then `hidden` times this
            size = self.take("projection", 2, rank, None)[2]
            if not rank <= size <= MOST_UNITS_A_RANK * rank:
                raise ValueError(f"{self.prefix}projection does not suit its {size} units")
        self.units = size
        self.take("input", 2, 4 * size, self.inputs)
        if self.take("bias", 2, 4 * size) != self.weights["hidden"].shape[:2]:
            raise ValueError(f"{self.prefix}hidden does not have four gates")
        self.numpy_from = 32 if size < WIDE else 1
        self._matmul = products()[1]
        self._words = bool(spec.get("words"))
        self.outputs = 4 * size + self._words * self.inputs

    def cache_words(self, vectors: RowCache) -> None:
        """Half of the products depend on the word alone."""
        capacity = CACHED_NUMBERS // (8 * self.units) + 1
        self._cache = RowCache(lambda ids: self._inputs(vectors.take(ids)), vectors.count, capacity)

    def states(self, rows: Floats, lengths: Indices, ids: Ids = None) -> tuple[Floats, Floats]:
        states = np.empty((len(rows), 2, self.units), np.float32)
        return self.run(rows, lengths, ids, states), states.reshape(len(rows), -1)

    def run(
        self, rows: Floats, lengths: Indices, ids: Ids = None, states: Floats | None = None
    ) -> Floats:
        """Both directions and many texts in one step, pooling as it goes.

        No step's output need be kept: a text of any length is read exactly, in constant memory.
        """
        if len(lengths) == 1 and len(rows) <= WINDOW:
            return self._read_one(rows, ids, states)
        ends, order = lengths.cumsum(dtype=np.intp), (-lengths).argsort()
        pooled = np.empty((len(lengths), self.outputs), np.float32)
        texts = min(WORKING_SIZE // max(4 * self.units, self.inputs) + 1, MOST_TEXTS)
        for first in range(0, len(order), texts):
            group = order[first : first + texts]
            found = self._read(rows, ids, ends[group], lengths[group], states)
            pooled[group, : 4 * self.units] = found
        if self._words:
            pooled[:, 4 * self.units :] = means(rows, lengths)
        return pooled

    def onnx(self, graph: OnnxGraph, rows: Value) -> Value:
        node, size = graph.node, self.units
        gates = graph.integers([0, 3, 1, 2])  # ONNX orders them input, output, forget, cell

        def weight(name: str) -> Value:
            return graph.weight(self.weights[name], self.prefix + name)

        def reordered(name: str) -> Value:
            split = node("Reshape", weight(name), graph.integers([2, 4, -1]))
            shape = graph.integers(self.weights[name].shape)
            return node("Reshape", graph.take(split, gates, 1), shape)

        bias = node("Pad", reordered("bias"), graph.integers([0, 0, 0, 4 * size]))
        x = node("Transpose", rows, perm=[1, 0, 2])
        inputs, hidden = map(reordered, ("input", "hidden"))
        if "projection" in self.weights:
            hidden = node("MatMul", hidden, weight("projection"))
        x = node("LSTM", x, inputs, hidden, bias, hidden_size=size, direction="bidirectional")
        pools = [
            node("Transpose", graph.reduce(how, x, 0), perm=[1, 0, 2]) for how in ("max", "mean")
        ]
        pools = [node("Flatten", pool) for pool in pools]
        return graph.join(pools + [graph.reduce("mean", rows, 1)] if self._words else pools)

    def tflite(self, graph: TfliteGraph, rows: Value) -> Value:
        """A loop, because TFLite's own LSTM keeps variables, which LiteRT's compiler refuses."""
        apply = graph.apply
        count = graph.size(rows, 1)
        column = graph.reduce("max", graph.reduce("max", rows, 1), 1, keep=True)
        zeros = apply("mul", column, graph.constant(np.zeros((1, self.units), np.float32)))
        lowest = apply("add", zeros, graph.constant(np.full(1, -1, np.float32)))
        peaks, totals = [], []
        for way, source in enumerate((rows, graph.node("REVERSE_V2", rows, graph.integers([1])))):

            def step(at: Value, state: list[Value], way: int = way) -> list[Value]:
                source, hidden, cell, peak, total = state
                if (projection := self.weights.get("projection")) is not None:
                    nothing = graph.constant(np.zeros(projection.shape[1], np.float32))
                    hidden = graph.dense(hidden, graph.weight(projection[way]), nothing)
                inputs = {"input": graph.take(source, at, 1), "hidden": hidden}
                bias = graph.constant(self.weights["bias"][way] / 2)
                halves = (
                    graph.dense(x, graph.weight(self.weights[n][way]), bias)
                    for n, x in inputs.items()
                )
                admit, keep, new, show = graph.split(apply("add", *halves), 4)
                new = apply("mul", apply("sigmoid", admit), apply("tanh", new))
                cell = apply("add", apply("mul", apply("sigmoid", keep), cell), new)
                hidden = apply("mul", apply("sigmoid", show), apply("tanh", cell))
                return [
                    source,
                    hidden,
                    cell,
                    apply("max", peak, hidden),
                    apply("add", total, hidden),
                ]

            *_, peak, total = graph.loop(count, [source, zeros, zeros, lowest, zeros], step)
            peaks.append(peak)
            totals.append(apply("div", total, graph.floats(count)))
        return graph.join(peaks + totals + ([graph.reduce("mean", rows, 1)] if self._words else []))

    def _laid_out(self, name: str) -> Floats:
        """A weight as [gate, direction, input, unit], with the gates in the order of `_steps`."""
        gates = self.weights[name].reshape(2, 4, self.units, -1).transpose(1, 0, 3, 2)
        return np.multiply(gates[[3, 0, 1, 2]], _HALVES, order="C")

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats, Floats, Floats | None]:
        inputs, bias, hidden = map(self._laid_out, ("input", "bias", "hidden"))
        if (projection := self.weights.get("projection")) is not None:
            projection = aligned(projection.swapaxes(1, 2))
        return aligned(inputs), bias[:, :, 0], aligned(hidden * _HALF), projection

    def _inputs(self, rows: Floats) -> Floats:
        """[row, gate, direction, unit]: what each row adds to the gates."""
        weight, bias = self._arrays[:2]
        gates = np.empty((len(rows), 4, 2, self.units), np.float32)
        self._matmul(rows, weight, gates.transpose(1, 2, 0, 3))
        gates += bias
        return gates

    def _found(self, rows: Floats, ids: Ids, at: Indices) -> tuple[Floats, Indices]:
        """A store of `_inputs`, and the places in it of the tokens `at`."""
        if ids is not None and self._cache is not None:
            return self._cache.find(ids.take(at))
        slots = np.arange(at.size, dtype=np.intp).reshape(at.shape)
        return self._inputs(rows.take(at.ravel(), 0)), slots

    def _read_one(self, rows: Floats, ids: Ids, states: Floats | None) -> Floats:
        """One short text needs no windows, whose upkeep would cost as much as three steps."""
        at = _BOTH_WAYS[len(rows)]
        outputs = self._steps(*self._found(rows, ids, at), None, 0)[0]
        outputs *= _HALF
        if states is not None:
            states[at, _DIRECTIONS] = outputs
        pools = [np.maximum.reduce(outputs), np.add.reduce(outputs), np.add.reduce(rows)]
        pooled = np.concatenate(pools[: 2 + self._words], None)
        pooled[2 * self.units :] /= len(rows)
        return pooled[None]

    def _read(
        self, rows: Floats, ids: Ids, ends: Indices, lengths: Indices, states: Floats | None
    ) -> Floats:
        """Texts come longest first, so those still being read are always the first few."""
        count, size, left = len(lengths), self.units, lengths.tolist()
        firsts = np.array([ends - lengths, ends - 1], np.intp)
        # A long text's sum would drift in float32.
        pooled = np.zeros((2, 2, count, size), np.float32 if left[0] < 256 else np.float64)
        peak, total = pooled
        peak -= 2
        hidden, cell, done = None, np.zeros((2, count, size), np.float32), 0
        while left:
            active = len(left)
            stop = min(left[-1], done + min(WINDOW, WORKING_SIZE // (active * size) + 1))
            at: Any = (
                firsts[:, :active] + np.arange(done, stop, dtype=np.intp)[:, None, None] * _ONWARD
            )
            outputs, cell = self._steps(*self._found(rows, ids, at), hidden, cell[:, :active])
            np.maximum(peak[:, :active], np.maximum.reduce(outputs), out=peak[:, :active])
            total[:, :active] += np.add.reduce(outputs)
            if states is not None:
                states[at, _DIRECTIONS] = outputs * _HALF
            while left and left[-1] == stop:
                left.pop()
            hidden, done = outputs[-1, :, : len(left)], stop
        total /= lengths[:, None]
        return (pooled.transpose(2, 0, 1, 3) * _HALF).reshape(count, -1)

    def _steps(
        self, store: Floats, slots: Indices, hidden: Floats | None, start: Floats | float
    ) -> tuple[Floats, Floats]:
        """Twice the outputs at some tokens [step, direction, text], and the cell after the last.

        2 sigmoid(x) = 1 + tanh(x / 2), so one tanh does all four gates.
        """
        matmul, (weight, projection) = self._matmul, self._arrays[2:]
        steps, _, texts = slots.shape
        inputs, places = store.reshape(-1, self.units), slots[:, None] * 8 + _PARTS
        outputs = np.empty((steps, 2, texts, self.units), np.float32)
        work = np.empty((5, 2, texts, self.units), np.float32)
        gates, sigmoids, factors, terms = work[:4], work[:3], work[1:3], work[3:]
        show, _, _, new, cell = work
        cell[...] = start
        # Many texts' shares are taken a step at a time, so that they stay in the processor's cache.
        shares = inputs.take(places, 0) if texts < 4 else map(inputs.take, places, repeat(0))
        for share, output in zip(shares, outputs, strict=True):
            if hidden is not None:
                hidden = hidden if projection is None else matmul(hidden, projection)
                share += matmul(hidden, weight, gates)
            np.tanh(share, gates)
            sigmoids += _ONE
            terms *= factors  # the new value by the input gate, and the cell by the forget gate
            cell += new
            cell *= _HALF
            hidden = np.tanh(cell, output)
            hidden *= show
        return outputs, cell
