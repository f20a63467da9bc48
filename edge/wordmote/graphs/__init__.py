"""The operations that ONNX and TFLite share, so that most of a model is written once for both.

The device writes the graph that it runs, so no graph from a stranger's file reaches a runtime.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..bundle.manifest import scale_shape

Value = Any  # a tensor, as its graph names it
Shape = Sequence[int | str]  # a size that can change has a name


class Graph(ABC):
    """A graph under construction. If it is `compact`, its matrices are stored in 8 bits."""

    runtime: str

    def __init__(self, compact: bool = False) -> None:
        self._compact = compact

    def weight(self, value: Floats, name: str = "") -> Value:
        """A layer's weight, under the name that a bundle gives it."""
        if not self._compact or value.ndim == 1 or ".bias" in name:
            return self.constant(value)
        stored, scale = in_8_bits(value, scale_shape(name, value.shape))
        return self.apply("mul", self.floats(self.constant(stored)), self.constant(scale))

    def stepped(self, value: Floats, step: float) -> Value:
        """A matrix whose numbers are whole multiples of `step`."""
        if not self._compact:
            return self.constant(value)
        whole = self.floats(self.small_integers(value / step))
        return self.apply("mul", whole, self.constant(np.full(1, step, np.float32)))

    def small_integers(self, value: NDArray[Any]) -> Value:
        """Whole numbers, in the narrowest type that holds them."""
        value = np.rint(value)
        return self.constant(
            value.astype(np.min_scalar_type(-int(np.abs(value).max(initial=0)) - 1))
        )

    @abstractmethod
    def input(self, name: str, shape: Shape, integer: bool = False) -> Value:
        """Of float32, or of int32."""

    @abstractmethod
    def output(self, x: Value, name: str, shape: Shape) -> None: ...

    @abstractmethod
    def constant(self, value: NDArray[Any]) -> Value: ...

    @abstractmethod
    def floats(self, x: Value) -> Value:
        """Whole numbers as float32."""

    @abstractmethod
    def whole(self, x: Value) -> Value:
        """Whole numbers as int32."""

    @abstractmethod
    def take(self, x: Value, places: Value, axis: int = 0) -> Value: ...

    @abstractmethod
    def apply(self, op: str, *inputs: Value) -> Value:
        """Two: add, sub, mul, div, max. One: exp, log, sqrt, floor, tanh, sigmoid, softmax."""

    @abstractmethod
    def dense(self, x: Value, weight: Value, bias: Value, relu: bool = False) -> Value:
        """`x @ weight.T + bias`."""

    @abstractmethod
    def reduce(self, how: str, x: Value, *axes: int, keep: bool = False) -> Value:
        """max, mean or sum."""

    @abstractmethod
    def join(self, parts: list[Value]) -> Value:
        """Along the last axis."""

    @abstractmethod
    def finish(self, note: str = "") -> bytes: ...


def in_8_bits(weight: Floats, shape: tuple[int, ...]) -> tuple[NDArray[np.int8], Floats]:
    """A weight as small integers, and the scales of that `shape` that they are multiplied by."""
    peak = np.abs(weight).reshape(np.prod(shape), -1).max(axis=1).reshape(shape)
    scale = np.maximum(peak, np.float32(1e-12)) / np.float32(127)
    return np.rint(weight / scale).astype(np.int8), scale
