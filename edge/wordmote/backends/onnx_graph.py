"""Layers as an ONNX model.

The device writes the graph that it runs, so no graph from a stranger's file reaches a runtime.
The `onnx` package is far too heavy for that; the field numbers here are those of its onnx.proto.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..layers import Layer

IR_VERSION, OPSET = 8, 13
_FLOAT, _INT64 = 1, 7


def onnx_model(
    layers: list[Layer], *, probabilities: bool = True, weights: bool = True, note: str = ""
) -> bytes:
    """`rows` [texts, tokens, dimensions] to `logits` and `probabilities` [texts, labels].

    Without `weights`, they are further inputs, named as a bundle names them.
    """
    graph = _Graph()
    graph.declare(11, "rows", ["texts", "tokens", layers[0].inputs])
    x = "rows"
    if layers[0].op == "dense":
        x = graph.node("ReduceMean", x, axes=[1], keepdims=0)
    for layer in layers:
        for name, weight in layer.weights.items():
            if weights:
                graph.constant(weight, layer.prefix + name)
            else:
                graph.declare(11, layer.prefix + name, weight.shape)
        x = _WRITERS[layer.op](graph, layer, x)
    graph.declare(12, graph.node("Identity", x, output="logits"), ["texts", layers[-1].outputs])
    if probabilities:
        x = graph.node("Softmax", x, output="probabilities", axis=1)
        graph.declare(12, x, ["texts", layers[-1].outputs])
    body = b"".join(graph.fields) + _field(2, "wordmote")
    return _message((1, IR_VERSION), (2, "wordmote"), (6, note), (7, body), (8, _field(2, OPSET)))


class _Graph:
    def __init__(self) -> None:
        self.fields: list[bytes] = []

    def declare(self, field: int, name: str, shape: Sequence[int | str]) -> None:
        """A float input (field 11) or output (field 12)."""
        sizes = b"".join(_field(1, _field(2 if isinstance(n, str) else 1, n)) for n in shape)
        kind = _field(1, _message((1, _FLOAT), (2, sizes)))
        self.fields.append(_field(field, _message((1, name), (2, kind))))

    def constant(self, value: NDArray[Any], name: str = "") -> str:
        name = name or str(len(self.fields))
        kind = _FLOAT if value.dtype == np.float32 else _INT64
        shape = ((1, size) for size in value.shape)
        self.fields.append(_field(5, _message(*shape, (2, kind), (8, name), (9, value.tobytes()))))
        return name

    def integers(self, values: Any) -> str:
        return self.constant(np.array(values, np.int64))

    def node(self, op: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or str(len(self.fields))
        node = _message(*((1, name) for name in inputs), (2, output), (4, op))
        for name, value in attributes.items():
            if isinstance(value, list):
                body = _message(*((8, item) for item in value), (20, 7))
            elif isinstance(value, str):
                body = _message((4, value), (20, 3))
            else:
                body = _message((3, value), (20, 2))
            node += _field(5, _field(1, name) + body)
        self.fields.append(_field(1, node))
        return output


# Encoders give [tokens, texts, features]: the runtime pools fastest over the first axis.


def _conv(graph: _Graph, layer: Layer, x: str) -> str:
    x = graph.node("Transpose", x, perm=[0, 2, 1])
    outputs = []
    for width in layer.widths:
        kernel = graph.node("Transpose", f"{layer.prefix}weight{width}", perm=[0, 2, 1])
        pads = [(width - 1) // 2, width // 2]
        outputs.append(graph.node("Conv", x, kernel, f"{layer.prefix}bias{width}", pads=pads))
    x = graph.node("Relu", graph.node("Concat", *outputs, axis=1))
    return graph.node("Transpose", x, perm=[2, 0, 1])


def _lstm(graph: _Graph, layer: Layer, x: str) -> str:
    size = layer.outputs // 2
    gates = graph.integers([0, 3, 1, 2])  # ONNX orders them input, output, forget, cell

    def reordered(name: str) -> str:
        split = graph.node("Reshape", layer.prefix + name, graph.integers([2, 4, -1]))
        shape = graph.integers(layer.weights[name].shape)
        return graph.node("Reshape", graph.node("Gather", split, gates, axis=1), shape)

    bias = graph.node("Pad", reordered("bias"), graph.integers([0, 0, 0, 4 * size]))
    x = graph.node("Transpose", x, perm=[1, 0, 2])
    matrices = reordered("input"), reordered("hidden")
    x = graph.node("LSTM", x, *matrices, bias, hidden_size=size, direction="bidirectional")
    x = graph.node("Transpose", x, perm=[0, 2, 1, 3])
    return graph.node("Reshape", x, graph.integers([0, 0, 2 * size]))


def _pool(graph: _Graph, layer: Layer, x: str) -> str:
    pools = [graph.node(op, x, axes=[0], keepdims=0) for op in ("ReduceMax", "ReduceMean")]
    return graph.node("Concat", *pools, axis=1)


def _dense(graph: _Graph, layer: Layer, x: str) -> str:
    x = graph.node("Gemm", x, layer.prefix + "weight", layer.prefix + "bias", transB=1)
    return graph.node("Relu", x) if layer.relu else x


_WRITERS = {"conv": _conv, "lstm": _lstm, "pool": _pool, "dense": _dense}


def _message(*fields: tuple[int, int | str | bytes]) -> bytes:
    return b"".join(_field(*field) for field in fields)


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(n: int) -> bytes:
    return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + _varint(n >> 7)
