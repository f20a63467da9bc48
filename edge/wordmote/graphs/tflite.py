"""Writes TFLite without TensorFlow, by the names of its schema, which the `tflite` package has."""

from collections.abc import Callable
from typing import Any

import flatbuffers
import numpy as np
import tflite
from numpy.typing import NDArray

from . import Graph, Shape

_OPS = {"max": "MAXIMUM", "sigmoid": "LOGISTIC"}
_REDUCERS = {"max": "REDUCE_MAX", "mean": "MEAN", "sum": "SUM"}
# An operator's options are named after it, but for these.
_OPTIONS = {"CONV_2D": "Conv2D", **dict.fromkeys(_REDUCERS.values(), "Reducer")}


class _Subgraph:
    def __init__(self) -> None:
        self.tensors: list[dict[str, Any]] = []
        self.types: list[str] = []
        self.operators: list[int] = []
        self.inputs: list[int] = []
        self.outputs: list[int] = []


class TfliteGraph(Graph):
    """Only inputs and outputs declare shapes: a runtime works out the rest."""

    runtime = "tflite"
    RELU: dict[str, Any] = {"FusedActivationFunction": tflite.ActivationFunctionType.RELU}

    def __init__(self, compact: bool = False) -> None:
        super().__init__(compact)
        self._builder = flatbuffers.Builder()
        self._buffers = [self._table("Buffer")]  # buffer 0 stands for "no data"
        self._codes: list[str] = []
        self._current = _Subgraph()
        self._subgraphs = [self._current]

    def input(self, name: str, shape: Shape, integer: bool = False) -> int:
        return self._declare(self._tensor("int32" if integer else "float32"), name, shape, True)

    def output(self, x: int, name: str, shape: Shape) -> None:
        self._declare(x, name, shape, False)

    def constant(self, value: NDArray[Any]) -> int:
        self._builder.Prep(16, value.nbytes)  # runtimes read buffers in place, and need this
        data = self._builder.CreateByteVector(value.tobytes())
        self._buffers.append(self._table("Buffer", Data=data))
        shape = np.array(value.shape, np.int32)
        return self._tensor(value.dtype.name, Shape=shape, Buffer=len(self._buffers) - 1)

    def integers(self, values: Any) -> int:
        return self.constant(np.array(values, np.int32))

    def floats(self, x: int) -> int:
        return self.node("CAST", x)

    def whole(self, x: int) -> int:
        return self.node("CAST", x, dtype="int32")

    def take(self, x: int, places: int, axis: int = 0) -> int:
        return self.node("GATHER", x, places, dtype=self._current.types[x], Axis=axis)

    def apply(self, op: str, *inputs: int) -> int:
        options: dict[str, Any] = {"Beta": 1.0} if op == "softmax" else {}
        return self.node(_OPS.get(op, op.upper()), *inputs, **options)

    def dense(self, x: int, weight: int, bias: int, relu: bool = False) -> int:
        return self.node("FULLY_CONNECTED", x, weight, bias, **self.RELU if relu else {})

    def reduce(self, how: str, x: int, *axes: int, keep: bool = False) -> int:
        return self.node(_REDUCERS[how], x, self.integers(axes), KeepDims=keep)

    def join(self, parts: list[int]) -> int:
        return self.node("CONCATENATION", *parts, Axis=-1)

    def split(self, x: int, count: int) -> list[int]:
        """Equal parts of the last axis."""
        return self._operator("SPLIT", [self.integers(-1), x], ["float32"] * count, NumSplits=count)

    def size(self, x: int, axis: int) -> int:
        shape = self.node("SHAPE", x, dtype="int32", OutType=tflite.TensorType.INT32)
        return self.take(shape, self.integers(axis))

    def node(self, op: str, *inputs: int, dtype: str = "float32", **options: Any) -> int:
        return self._operator(op, list(inputs), [dtype], **options)[0]

    def loop(
        self, count: int, state: list[int], step: Callable[[int, list[int]], list[int]]
    ) -> list[int]:
        """The state after `state = step(i, state)` for each i below `count`."""
        outer, types = self._current, ["int32", "int32", *["float32"] * len(state)]
        first = len(self._subgraphs)
        for is_body in (False, True):
            self._current = inner = _Subgraph()
            self._subgraphs.append(inner)
            at, end, *values = inner.inputs = list(map(self._tensor, types))
            if is_body:
                onward = self.node("ADD", at, self.integers(1), dtype="int32")
                inner.outputs = [onward, end, *step(at, values)]
            else:
                inner.outputs = [self.node("LESS", at, end, dtype="bool")]
        self._current = outer
        parts = {"CondSubgraphIndex": first, "BodySubgraphIndex": first + 1}
        return self._operator("WHILE", [self.integers(0), count, *state], types, **parts)[2:]

    def finish(self, note: str = "") -> bytes:
        table, main = self._table, self._current
        inputs, outputs = (
            [table("TensorMap", Name=main.tensors[i]["Name"], TensorIndex=i) for i in side]
            for side in (main.inputs, main.outputs)
        )
        signature = table(
            "SignatureDef", Inputs=inputs, Outputs=outputs, SignatureKey="serving_default"
        )
        codes = [getattr(tflite.BuiltinOperator, op) for op in self._codes]
        subgraphs = [
            table(
                "SubGraph",
                Tensors=[table("Tensor", **fields) for fields in graph.tensors],
                Inputs=np.array(graph.inputs, np.int32),
                Outputs=np.array(graph.outputs, np.int32),
                Operators=graph.operators,
            )
            for graph in self._subgraphs
        ]
        model = table(
            "Model",
            Version=3,
            OperatorCodes=[
                table("OperatorCode", DeprecatedBuiltinCode=c, BuiltinCode=c) for c in codes
            ],
            Subgraphs=subgraphs,
            Description=note,
            Buffers=self._buffers,
            SignatureDefs=[signature],
        )
        self._builder.Finish(model, b"TFL3")
        return bytes(self._builder.Output())

    def _tensor(self, dtype: str, **fields: Any) -> int:
        tensors, kind = self._current.tensors, getattr(tflite.TensorType, dtype.upper())
        tensors.append({"Type": kind, "Shape": np.zeros(0, np.int32)} | fields)
        self._current.types.append(dtype)
        return len(tensors) - 1

    def _declare(self, x: int, name: str, shape: Shape, is_input: bool) -> int:
        sizes = np.array([-1 if isinstance(n, str) else n for n in shape], np.int32)
        self._current.tensors[x] |= {"Name": name, "Shape": abs(sizes), "ShapeSignature": sizes}
        (self._current.inputs if is_input else self._current.outputs).append(x)
        return x

    def _operator(self, op: str, inputs: list[int], types: list[str], **options: Any) -> list[int]:
        if op not in self._codes:
            self._codes.append(op)
        outputs, fields = list(map(self._tensor, types)), {}
        if hasattr(tflite, name := _OPTIONS.get(op, op.title().replace("_", "")) + "Options"):
            fields["BuiltinOptionsType"] = getattr(tflite.BuiltinOptions, name)
            fields["BuiltinOptions"] = self._table(name, **options)
        fields |= {"Inputs": np.array(inputs, np.int32), "Outputs": np.array(outputs, np.int32)}
        self._current.operators.append(
            self._table("Operator", OpcodeIndex=self._codes.index(op), **fields)
        )
        return outputs

    def _table(self, kind: str, **fields: Any) -> int:
        """A list holds tables, and an array holds numbers."""
        builder = self._builder
        for name, value in fields.items():
            if isinstance(value, str):
                fields[name] = builder.CreateString(value)
            elif isinstance(value, np.ndarray):
                fields[name] = builder.CreateNumpyVector(value)
            elif isinstance(value, list):
                builder.StartVector(4, len(value), 4)
                for table in reversed(value):
                    builder.PrependUOffsetTRelative(table)
                fields[name] = builder.EndVector()
        getattr(tflite, f"{kind}Start")(builder)
        for name, value in fields.items():
            getattr(tflite, f"{kind}Add{name}")(builder, value)
        return builder.EndObject()
