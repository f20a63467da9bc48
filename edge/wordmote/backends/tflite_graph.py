"""Layers as a TFLite model, without TensorFlow. Slots and codes are those of its schema.fbs."""

from collections.abc import Sequence
from typing import Any

import flatbuffers
import numpy as np
from numpy.typing import NDArray

from ..layers import Layer

STATE = "state"  # how the names of the LSTM's variables, [texts, units], begin

# Each operator's BuiltinOperator code and BuiltinOptions type.
_OPERATORS = {
    "CONCATENATION": (2, 10),
    "CONV_2D": (3, 1),
    "FULLY_CONNECTED": (9, 8),
    "SOFTMAX": (25, 9),
    "MEAN": (40, 27),
    "UNIDIRECTIONAL_SEQUENCE_LSTM": (44, 71),
    "EXPAND_DIMS": (70, 0),
    "REDUCE_MAX": (82, 27),
    "REVERSE_V2": (105, 0),
}
_FLOAT32, _INT32 = 0, 2
_SAME, _RELU, _TANH = 0, 1, 4
_ANY, _ABSENT = -1, -1

# A table's fields by slot: the type that flatbuffers' Builder calls it, and the value.
_Fields = dict[int, tuple[str, float]]
_OFFSET = "UOffsetTRelative"


def tflite_model(layers: list[Layer], note: str = "") -> bytes:
    """`rows` [texts, tokens, dimensions] to `logits` and `probabilities` [texts, labels]."""
    graph = _Graph()
    x = rows = graph.tensor("rows", [_ANY, _ANY, layers[0].inputs])
    if layers[0].op == "dense":
        x = graph.operator("MEAN", [x, graph.integers(1)], [_ANY, layers[0].inputs])
    for layer in layers:
        shape = [_ANY, layer.outputs]
        if layer.op == "conv":
            x = _conv(graph, layer, x)
        elif layer.op == "lstm":
            x = _lstm(graph, layer, x)
        elif layer.op == "pool":
            inputs = [x, graph.integers(*range(1, len(graph.shapes[x]) - 1))]
            pools = [
                graph.operator(op, inputs, [_ANY, layer.inputs]) for op in ("REDUCE_MAX", "MEAN")
            ]
            x = graph.concatenate(pools, shape)
        else:
            inputs = [x, *(graph.constant(layer.weights[name]) for name in ("weight", "bias"))]
            name = "logits" if layer is layers[-1] else ""
            x = graph.operator("FULLY_CONNECTED", inputs, shape, {0: ("Int8", layer.relu)}, name)
    softmax = graph.operator("SOFTMAX", [x], shape, {0: ("Float32", 1.0)}, "probabilities")
    return graph.finish([rows], [x, softmax], note)


class _Graph:
    def __init__(self) -> None:
        self._builder = flatbuffers.Builder()
        self._buffers = [self._table({})]  # buffer 0 stands for "no data"
        self._tensors: list[int] = []
        self._operators: list[int] = []
        self._used: list[str] = []
        self.shapes: list[Sequence[int]] = []

    def tensor(self, name: str, shape: Sequence[int], fields: _Fields | None = None) -> int:
        index = len(self._tensors)
        table: _Fields = {
            0: self._numbers([abs(size) for size in shape]),
            3: (_OFFSET, self._builder.CreateString(name or str(index))),
            7: self._numbers(shape),
        }
        self._tensors.append(self._table(table | (fields or {})))
        self.shapes.append(shape)
        return index

    def constant(self, value: NDArray[Any]) -> int:
        self._builder.Prep(16, value.nbytes)  # runtimes read buffers in place, and need this
        data = self._builder.CreateByteVector(value.tobytes())
        self._buffers.append(self._table({0: (_OFFSET, data)}))
        kind = _FLOAT32 if value.dtype == np.float32 else _INT32
        fields: _Fields = {1: ("Int8", kind), 2: ("Uint32", len(self._buffers) - 1)}
        return self.tensor("", value.shape, fields)

    def integers(self, *values: int) -> int:
        return self.constant(np.array(values, np.int32))

    def operator(
        self,
        op: str,
        inputs: list[int],
        shape: list[int],
        options: _Fields | None = None,
        name: str = "",
    ) -> int:
        if op not in self._used:
            self._used.append(op)
        output = self.tensor(name, shape)
        table: _Fields = {
            0: ("Uint32", self._used.index(op)),
            1: self._numbers(inputs),
            2: self._numbers([output]),
        }
        if kind := _OPERATORS[op][1]:
            table |= {3: ("Uint8", kind), 4: (_OFFSET, self._table(options or {}))}
        self._operators.append(self._table(table))
        return output

    def concatenate(self, inputs: list[int], shape: list[int]) -> int:
        return self.operator("CONCATENATION", inputs, shape, {0: ("Int32", len(shape) - 1)})

    def finish(self, inputs: list[int], outputs: list[int], note: str) -> bytes:
        codes = [
            self._table({0: ("Int8", _OPERATORS[op][0]), 3: ("Int32", _OPERATORS[op][0])})
            for op in self._used
        ]
        graph: _Fields = {
            0: self._tables(self._tensors),
            1: self._numbers(inputs),
            2: self._numbers(outputs),
            3: self._tables(self._operators),
        }
        model: _Fields = {
            0: ("Uint32", 3),
            1: self._tables(codes),
            2: self._tables([self._table(graph)]),
            3: (_OFFSET, self._builder.CreateString(note)),
            4: self._tables(self._buffers),
        }
        self._builder.Finish(self._table(model), b"TFL3")
        return bytes(self._builder.Output())

    def _table(self, fields: _Fields) -> int:
        self._builder.StartObject(max(fields, default=-1) + 1)
        for slot, (kind, value) in fields.items():
            getattr(self._builder, f"Prepend{kind}Slot")(slot, value, 0)
        return self._builder.EndObject()

    def _numbers(self, values: Sequence[int]) -> tuple[str, int]:
        return _OFFSET, self._builder.CreateNumpyVector(np.array(values, np.int32))

    def _tables(self, tables: list[int]) -> tuple[str, int]:
        self._builder.StartVector(4, len(tables), 4)
        for table in reversed(tables):
            self._builder.PrependUOffsetTRelative(table)
        return _OFFSET, self._builder.EndVector()


def _conv(graph: _Graph, layer: Layer, x: int) -> int:
    x = graph.operator("EXPAND_DIMS", [x, graph.integers(1)], [_ANY, 1, _ANY, layer.inputs])
    options: _Fields = {0: ("Int8", _SAME), 1: ("Int32", 1), 2: ("Int32", 1), 3: ("Int8", _RELU)}
    outputs = []
    for width in layer.widths:
        kernel, bias = layer.weights[f"weight{width}"], layer.weights[f"bias{width}"]
        inputs = [x, graph.constant(kernel[:, None]), graph.constant(bias)]
        outputs.append(graph.operator("CONV_2D", inputs, [_ANY, 1, _ANY, len(bias)], options))
    return graph.concatenate(outputs, [_ANY, 1, _ANY, layer.outputs])


def _lstm(graph: _Graph, layer: Layer, x: int) -> int:
    """The backward outputs stay in reverse order, which pooling does not notice."""
    size = layer.outputs // 2
    backward = graph.operator("REVERSE_V2", [x, graph.integers(1)], [_ANY, _ANY, layer.inputs])
    outputs = []
    for direction, rows in enumerate((x, backward)):
        matrices, recurrent, biases = (
            [graph.constant(gate) for gate in np.split(layer.weights[name][direction], 4)]
            for name in ("input", "hidden", "bias")
        )
        state = [
            graph.tensor(f"{STATE}{direction}.{name}", [_ANY, size], {5: ("Bool", True)})
            for name in ("hidden", "cell")
        ]
        # It has no peepholes, projection or layer normalisation.
        inputs = [rows, *matrices, *recurrent, *[_ABSENT] * 3, *biases, *[_ABSENT] * 2, *state]
        op, shape = "UNIDIRECTIONAL_SEQUENCE_LSTM", [_ANY, _ANY, size]
        outputs.append(graph.operator(op, inputs + [_ABSENT] * 4, shape, {0: ("Int8", _TANH)}))
    return graph.concatenate(outputs, [_ANY, _ANY, layer.outputs])
