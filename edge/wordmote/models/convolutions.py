"""Convolutions of several widths, pooled: the maximum over the tokens, and then the mean."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Floats, Indices
from .layers import WORKING_SIZE, Ids, Pooler, equal_lengths
from .product import products

if TYPE_CHECKING:
    from ..graphs import Graph, Value
    from ..graphs.onnx import OnnxGraph
    from ..graphs.tflite import TfliteGraph

WIDEST_KERNEL = 31


class Convolutions(Pooler):
    kind, ops = "cnn", ("conv", "pool")

    def read(self, spec: dict[str, Any]) -> None:
        self._widths = widths = tuple(spec["widths"])
        if len(set(widths)) < len(widths) or not all(
            type(width) is int and 0 < width <= WIDEST_KERNEL for width in widths
        ):
            raise ValueError(f"convolution widths must differ, and be 1 to {WIDEST_KERNEL}")
        self._kernels = []
        for w in widths:
            (filters,) = self.take(f"bias{w}", self.take(f"weight{w}", None, w, self.inputs)[0])
            self._kernels.append((w, self.weights[f"weight{w}"].reshape(filters, -1).T.copy()))
        self._bias = np.concatenate([self.weights[f"bias{width}"] for width in widths])
        self._widest = max(widths)
        self.outputs, self.reach = 2 * len(self._bias), self._widest * self.inputs
        self._tokens = max(1, WORKING_SIZE // max(len(self._bias), self.reach))

    def run(self, rows: Floats, lengths: Indices, ids: Ids = None) -> Floats:
        """Texts of one length together, a window of tokens at a time."""
        pooled = np.empty((len(lengths), 2, len(self._bias)), np.float32)
        for group, starts, length in equal_lengths(lengths, self._tokens):
            peak = np.zeros((len(group), len(self._bias)), np.float32)
            total = np.zeros(peak.shape, np.float64)
            for first in range(0, length, self._tokens):
                features = self._window(rows, starts, length, first)
                np.maximum(peak, features.max(0), out=peak)
                total += features.sum(0)
            pooled[group, 0], pooled[group, 1] = peak, total / length
        return pooled.reshape(len(lengths), self.outputs)

    def onnx(self, graph: OnnxGraph, rows: Value) -> Value:
        x, outputs = graph.node("Transpose", rows, perm=[0, 2, 1]), []
        for w in self._widths:
            kernel, bias = (graph.weight(self.weights[n], self.prefix + n) for n in _names(w))
            kernel = graph.node("Transpose", kernel, perm=[0, 2, 1])
            outputs.append(graph.node("Conv", x, kernel, bias, pads=[(w - 1) // 2, w // 2]))
        x = graph.node("Relu", graph.node("Concat", *outputs, axis=1))
        # The runtime pools fastest over the first axis.
        return _pooled(graph, graph.node("Transpose", x, perm=[2, 0, 1]), 0)

    def tflite(self, graph: TfliteGraph, rows: Value) -> Value:
        x, outputs = graph.node("EXPAND_DIMS", rows, graph.integers(2)), []
        for kernel, bias in (map(self.weights.__getitem__, _names(w)) for w in self._widths):
            inputs = x, graph.weight(kernel[:, :, None]), graph.weight(bias)
            outputs.append(graph.node("CONV_2D", *inputs, StrideW=1, StrideH=1, **graph.RELU))
        return _pooled(graph, graph.join(outputs), 1, 2)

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
            outputs.append(products()[0](patch.reshape(-1, len(kernel)), kernel))
        features = np.concatenate(outputs, axis=1)
        features += self._bias
        return np.maximum(features, 0, out=features).reshape(tokens, len(starts), -1)


def _names(width: int) -> tuple[str, str]:
    return f"weight{width}", f"bias{width}"


def _pooled(graph: Graph, x: Value, *axes: int) -> Value:
    return graph.join([graph.reduce(how, x, *axes) for how in ("max", "mean")])
