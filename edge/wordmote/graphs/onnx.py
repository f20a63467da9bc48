"""Writes ONNX. The `onnx` package is too heavy for a device; field numbers are its onnx.proto's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from . import Graph, Shape

IR_VERSION, OPSET = 8, 13
_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int16": 5, "int32": 6, "int64": 7}
_INPUT, _OUTPUT = 11, 12


class OnnxGraph(Graph):
    """Without `weights`, those are further inputs."""

    runtime = "onnx"

    def __init__(self, compact: bool = False, weights: bool = True) -> None:
        super().__init__(compact)
        self._fields: list[bytes] = []
        self._has_weights = weights

    def weight(self, value: Floats, name: str = "") -> str:
        return super().weight(value, name) if self._has_weights else self.input(name, value.shape)

    def input(self, name: str, shape: Shape, integer: bool = False) -> str:
        return self._declare(_INPUT, name, shape, "int32" if integer else "float32")

    def output(self, x: str, name: str, shape: Shape) -> None:
        self._declare(_OUTPUT, self.node("Identity", x, output=name), shape, "float32")

    def constant(self, value: NDArray[Any]) -> str:
        name, shape = str(len(self._fields)), ((1, size) for size in value.shape)
        tensor = _message(*shape, (2, _TYPES[value.dtype.name]), (8, name), (9, value.tobytes()))
        self._fields.append(_field(5, tensor))
        return name

    def integers(self, values: Any) -> str:
        return self.constant(np.array(values, np.int64))

    def floats(self, x: str) -> str:
        return self.node("Cast", x, to=_TYPES["float32"])

    def whole(self, x: str) -> str:
        return self.node("Cast", x, to=_TYPES["int32"])

    def take(self, x: str, places: str, axis: int = 0) -> str:
        return self.node("Gather", x, places, axis=axis)

    def apply(self, op: str, *inputs: str) -> str:
        return self.node(op.title(), *inputs)

    def dense(self, x: str, weight: str, bias: str, relu: bool = False) -> str:
        x = self.node("Gemm", x, weight, bias, transB=1)
        return self.node("Relu", x) if relu else x

    def reduce(self, how: str, x: str, *axes: int, keep: bool = False) -> str:
        if how == "sum":
            return self.node("ReduceSum", x, self.integers(axes), keepdims=keep)
        return self.node(f"Reduce{how.title()}", x, axes=list(axes), keepdims=keep)

    def join(self, parts: list[str]) -> str:
        return self.node("Concat", *parts, axis=-1)

    def node(self, op: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or str(len(self._fields))
        node = _message(*((1, name) for name in inputs), (2, output), (4, op))
        for name, value in attributes.items():
            if isinstance(value, list):
                body = _message(*((8, item) for item in value), (20, 7))
            elif isinstance(value, str):
                body = _message((4, value), (20, 3))
            else:
                body = _message((3, value), (20, 2))
            node += _field(5, _field(1, name) + body)
        self._fields.append(_field(1, node))
        return output

    def finish(self, note: str = "") -> bytes:
        body, opset = b"".join(self._fields) + _field(2, "wordmote"), _field(2, OPSET)
        return _message((1, IR_VERSION), (2, "wordmote"), (6, note), (7, body), (8, opset))

    def _declare(self, field: int, name: str, shape: Shape, dtype: str) -> str:
        sizes = b"".join(_field(1, _field(2 if isinstance(n, str) else 1, n)) for n in shape)
        kind = _field(1, _message((1, _TYPES[dtype]), (2, sizes)))
        self._fields.append(_field(field, _message((1, name), (2, kind))))
        return name


def _message(*fields: tuple[int, int | str | bytes]) -> bytes:
    return b"".join(_field(*field) for field in fields)


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value % 2**64)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(n: int) -> bytes:
    return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + _varint(n >> 7)
