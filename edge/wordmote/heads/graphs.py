"""Steps that the heads share when they write themselves into a runtime's graph."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats

if TYPE_CHECKING:
    from ..graphs import Graph, Value


def apply(graph: Graph, op: str, *inputs: Value | Floats | float) -> Value:
    """As `graph.apply`, but numbers and arrays become constants."""
    values = (
        graph.constant(np.array(x, np.float32)) if isinstance(x, float | np.ndarray) else x
        for x in inputs
    )
    return graph.apply(op, *values)


def times(graph: Graph, x: Value, matrix: Floats, step: float = 1.0) -> Value:
    """`x @ matrix`, whose numbers are whole multiples of `step`."""
    bias = graph.constant(np.zeros(matrix.shape[1], np.float32))
    return graph.dense(x, graph.stepped(np.ascontiguousarray(matrix.T), step), bias)


def at_length(graph: Graph, x: Value, square: Value) -> Value:
    """Each row of `x`, at the length that has this `square`."""
    own = apply(graph, "max", graph.reduce("sum", graph.apply("mul", x, x), 1, keep=True), 1e-24)
    return graph.apply("mul", x, graph.apply("sqrt", graph.apply("div", square, own)))
