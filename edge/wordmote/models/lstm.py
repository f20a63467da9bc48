"""A bidirectional LSTM, pooled: its outputs' maximum, their mean, and maybe the words' mean."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .encoder import WORKING_SIZE, Encoder, Floats, Indices, means
from .product import products

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ..backends.graph import Value
    from ..backends.onnx_graph import OnnxGraph
    from ..backends.tflite_graph import TfliteGraph


class Lstm(Encoder):
    kind, ops = "lstm", ("lstm", "pool")

    def read(self, spec: dict[str, Any]) -> None:
        self._size = size = self.take("hidden", 2, None, None)[2]
        self.take("input", 2, 4 * size, self.inputs)
        if self.take("bias", 2, 4 * size) != self.weights["hidden"].shape[:2]:
            raise ValueError(f"{self.prefix}hidden does not have four gates")
        self._words = bool(spec.get("words"))
        self.outputs = 4 * size + self._words * self.inputs

    def states(self, rows: Floats, lengths: Indices) -> tuple[Floats, Floats]:
        states = np.empty((len(rows), 2, self._size), np.float32)
        return self.run(rows, lengths, states), states.reshape(len(rows), -1)

    def run(self, rows: Floats, lengths: Indices, states: Floats | None = None) -> Floats:
        """Both directions and every text in one step, pooling as it goes.

        No step's output need be kept: a text of any length is read exactly, in constant memory.
        """
        ends, order = lengths.cumsum(dtype=np.intp), np.argsort(-lengths)
        pooled = np.empty((len(lengths), self.outputs), np.float32)
        texts = max(1, WORKING_SIZE // max(8 * self._size, 2 * self.inputs))
        for first in range(0, len(order), texts):
            group = order[first : first + texts]
            pooled[group, : 4 * self._size] = self._read(rows, ends[group], lengths[group], states)
        if self._words:
            pooled[:, 4 * self._size :] = means(rows, lengths)
        return pooled

    def onnx(self, graph: OnnxGraph, rows: Value) -> Value:
        node, size = graph.node, self._size
        gates = graph.integers([0, 3, 1, 2])  # ONNX orders them input, output, forget, cell

        def reordered(name: str) -> Value:
            weight = graph.weight(self.weights[name], self.prefix + name)
            split = node("Reshape", weight, graph.integers([2, 4, -1]))
            shape = graph.integers(self.weights[name].shape)
            return node("Reshape", graph.take(split, gates, 1), shape)

        bias = node("Pad", reordered("bias"), graph.integers([0, 0, 0, 4 * size]))
        x, matrices = node("Transpose", rows, perm=[1, 0, 2]), map(reordered, ("input", "hidden"))
        x = node("LSTM", x, *matrices, bias, hidden_size=size, direction="bidirectional")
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
        zeros = apply("mul", column, graph.constant(np.zeros((1, self._size), np.float32)))
        lowest = apply("add", zeros, graph.constant(np.full(1, -1, np.float32)))
        peaks, totals = [], []
        for way, source in enumerate((rows, graph.node("REVERSE_V2", rows, graph.integers([1])))):

            def step(at: Value, state: list[Value], way: int = way) -> list[Value]:
                source, hidden, cell, peak, total = state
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

    @cached_property
    def _gates(self) -> Floats:
        """[gate, direction, (row, hidden state, 1), unit], with the three sigmoid gates first."""
        size, inputs, weights = self._size, self.inputs, self.weights
        gates = np.empty((4, 2, inputs + size + 1, size), np.float32)
        for weight, gate in zip(gates, (0, 1, 3, 2), strict=True):
            units = slice(gate * size, (gate + 1) * size)
            weight[:, :inputs] = weights["input"][:, units].transpose(0, 2, 1)
            weight[:, inputs:-1] = weights["hidden"][:, units].transpose(0, 2, 1)
            weight[:, -1] = weights["bias"][:, units]
        gates[:3] *= 0.5  # sigmoid(x) = tanh(x / 2) / 2 + 1 / 2, so one tanh does all gates
        return gates

    def _read(self, rows: Floats, ends: Indices, lengths: Indices, states: Floats | None) -> Floats:
        """Texts come longest first, so those still being read are always the first few."""
        count, size, inputs = len(lengths), self._size, self.inputs
        matmul, weight, half = products()[1], self._gates, np.array(0.5, np.float32)
        at = np.array([ends - lengths, ends - 1], np.intp)
        onward = np.array([[1], [-1]], np.intp)
        state = np.zeros((2, count, inputs + size + 1), np.float32)
        state[..., -1] = 1
        pooled = np.empty((count, 2, 2, size), np.float32)  # [text, max or mean, direction, unit]
        cell: Floats = np.zeros((2, count, size), np.float32)
        peak = np.full_like(cell, -1)
        # A long text's sum would drift in float32.
        total: NDArray[Any] = np.zeros_like(cell, np.float32 if lengths[0] < 256 else np.float64)
        done = 0
        for active in range(count, 0, -1):
            length = int(lengths[active - 1])
            if length == done:
                continue
            at, state = at[:, :active], state[:, :active]
            cell, peak, total = (x[:, :active].copy() for x in (cell, peak, total))
            row, hidden = state[..., :inputs], state[..., inputs:-1]
            gates = np.empty((4, 2, active, size), np.float32)
            sigmoids, (admit, keep, show, new) = gates[:3], gates
            for _ in range(done, length):
                row[...] = rows.take(at, 0)
                matmul(state, weight, gates)
                np.tanh(gates, gates)
                sigmoids *= half
                sigmoids += half
                cell *= keep
                new *= admit
                cell += new
                np.tanh(cell, new)
                new *= show
                hidden[...] = new
                np.maximum(peak, new, out=peak)
                total += new
                if states is not None:
                    states[at, [[0], [1]]] = new
                at += onward
            done = length
            ended = slice(int(np.count_nonzero(lengths > length)), active)
            pooled[ended, 0] = peak[:, ended].transpose(1, 0, 2)
            pooled[ended, 1] = total[:, ended].transpose(1, 0, 2) / length
        return pooled.reshape(count, -1)
