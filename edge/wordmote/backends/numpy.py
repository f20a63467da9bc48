"""The back end that runs everywhere, and that reads long texts for the others."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..layers import Floats, Layer
from .product import Product, has_blas, products

Indices = NDArray[np.intp]

# Numbers in the largest working array: few enough to stay in cache, however long the input.
WORKING_SIZE = 1 << 17


class NumpyBackend:
    name = "numpy"

    def __init__(self, layers: list[Layer], blas: bool | None = None) -> None:
        self._dot, matmul = products(has_blas() if blas is None else blas)
        self._encoder: _Lstm | _Convolutions | None = None
        if layers[0].op == "lstm":
            self._encoder = _Lstm(layers[0], matmul)
        elif layers[0].op == "conv":
            self._encoder = _Convolutions(layers[0], self._dot)
        # Biases and floors are whole rows, because numpy is quickest when it need not broadcast.
        self._dense = [
            (
                np.ascontiguousarray(layer.weights["weight"].T),
                layer.weights["bias"][None].copy(),
                np.zeros((1, layer.outputs), np.float32) if layer.relu else None,
            )
            for layer in layers
            if layer.op == "dense"
        ]
        self._texts = max(1, 4 * WORKING_SIZE // max(layer.outputs for layer in layers))

    def logits(self, rows: Floats, lengths: Sequence[int]) -> Floats:
        if len(lengths) > self._texts:
            return np.concatenate([self.logits(*part) for part in self._parts(rows, lengths)])
        if self._encoder:
            rows = self._encoder.pooled(rows, np.array(lengths, np.intp))
        dot = self._dot
        for weight, bias, floor in self._dense:
            rows = dot(rows, weight)
            rows += bias
            if floor is not None:
                np.maximum(rows, floor, out=rows)
        return rows

    def _parts(
        self, rows: Floats, lengths: Sequence[int]
    ) -> Iterator[tuple[Floats, Sequence[int]]]:
        stop = 0
        for first in range(0, len(lengths), self._texts):
            part = lengths[first : first + self._texts]
            start, stop = stop, stop + int(sum(part))
            yield rows[start:stop], part


class _Lstm:
    """Both directions and every text in one step, pooling as it goes.

    Each direction is pooled alone, so no step's output need be kept: a text of any length is
    read exactly, in constant memory.
    """

    def __init__(self, layer: Layer, matmul: Product) -> None:
        self._matmul, self._inputs = matmul, layer.inputs
        self._size = size = layer.outputs // 2
        # [gate, direction, (row, hidden state, 1), unit], with the three sigmoid gates first.
        self._weight = np.empty((4, 2, layer.inputs + size + 1, size), np.float32)
        for place, gate in enumerate((0, 1, 3, 2)):
            units, weight = slice(gate * size, (gate + 1) * size), self._weight[place]
            weight[:, : layer.inputs] = layer.weights["input"][:, units].transpose(0, 2, 1)
            weight[:, layer.inputs : -1] = layer.weights["hidden"][:, units].transpose(0, 2, 1)
            weight[:, -1] = layer.weights["bias"][:, units]
        self._weight[:3] *= 0.5  # sigmoid(x) = tanh(x / 2) / 2 + 1 / 2, so one tanh does all gates

    def pooled(self, rows: Floats, lengths: Indices) -> Floats:
        ends = lengths.cumsum(dtype=np.intp)
        order = np.argsort(-lengths)
        pooled = np.empty((len(lengths), 4 * self._size), np.float32)
        texts = max(1, WORKING_SIZE // max(8 * self._size, 2 * self._inputs))
        for first in range(0, len(order), texts):
            group = order[first : first + texts]
            pooled[group] = self._read(rows, ends[group], lengths[group])
        return pooled

    def _read(self, rows: Floats, ends: Indices, lengths: Indices) -> Floats:
        """Texts come longest first, so those still being read are always the first few."""
        count, size, inputs = len(lengths), self._size, self._inputs
        matmul, weight, half = self._matmul, self._weight, np.array(0.5, np.float32)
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
                at += onward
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
            done = length
            ended = slice(int(np.count_nonzero(lengths > length)), active)
            pooled[ended, 0] = peak[:, ended].transpose(1, 0, 2)
            pooled[ended, 1] = total[:, ended].transpose(1, 0, 2) / length
        return pooled.reshape(count, -1)


class _Convolutions:
    """Texts of one length together, a window of tokens at a time."""

    def __init__(self, layer: Layer, dot: Product) -> None:
        self._dot, self._outputs, self._widest = dot, layer.outputs, max(layer.widths)
        self._kernels = [
            (width, layer.weights[f"weight{width}"].reshape(-1, width * layer.inputs).T.copy())
            for width in layer.widths
        ]
        self._bias = np.concatenate([layer.weights[f"bias{width}"] for width in layer.widths])
        self._tokens = max(1, WORKING_SIZE // max(layer.outputs, self._widest * layer.inputs))

    def pooled(self, rows: Floats, lengths: Indices) -> Floats:
        pooled = np.empty((len(lengths), 2, self._outputs), np.float32)
        for group, starts, length in equal_lengths(lengths, self._tokens):
            peak = np.zeros((len(group), self._outputs), np.float32)
            total = np.zeros(peak.shape, np.float64)
            for first in range(0, length, self._tokens):
                features = self._window(rows, starts, length, first)
                np.maximum(peak, features.max(0), out=peak)
                total += features.sum(0)
            pooled[group, 0], pooled[group, 1] = peak, total / length
        return pooled.reshape(len(lengths), 2 * self._outputs)

    def _window(self, rows: Floats, starts: Indices, length: int, first: int) -> Floats:
        """[token, text, feature] for the tokens from `first` on."""
        tokens, before = min(self._tokens, length - first), (self._widest - 1) // 2
        at = np.arange(first - before, first + tokens + self._widest // 2, dtype=np.intp)
        padded = rows.take(starts[:, None] + at, 0, mode="clip")
        padded[:, : max(0, before - first)] = padded[:, length - first + before :] = 0
        # A token's neighbours lie next to it in memory, so each patch is one run of numbers.
        text, token, number = padded.strides
        shape = (tokens, len(starts), self._widest * rows.shape[1])
        patches: Floats = np.ndarray(shape, np.float32, padded, 0, (token, text, number))
        outputs = []
        for width, kernel in self._kernels:
            skip = (before - (width - 1) // 2) * rows.shape[1]
            patch = np.ascontiguousarray(patches[..., skip : skip + len(kernel)])
            outputs.append(self._dot(patch.reshape(-1, len(kernel)), kernel))
        features = np.concatenate(outputs, axis=1)
        features += self._bias
        return np.maximum(features, 0, out=features).reshape(tokens, len(starts), -1)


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
