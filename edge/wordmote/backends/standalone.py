"""A bundle's model as a graph for other programs to run."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..bundle.manifest import ModelConfig, scale_shape
from ..bundle.writer import Parts
from ..graphs import Graph, Value, in_8_bits
from ..graphs.onnx import OnnxGraph
from ..models import Model


class Head(Protocol):
    """What answers on top of the model, with a column of `weights` for each logit."""

    @property
    def weights(self) -> NDArray[Any]: ...

    def graph(self, graph: Graph, rows: Value) -> Value: ...


def add_model(
    graph: Graph, model: Model, config: ModelConfig, rows: Value = None, head: Head | None = None
) -> Graph:
    """From `rows`, or else an input of that name, to `logits` and `probabilities`.

    A sentence encoder gives an `embedding` instead.
    """
    if rows is None:
        rows = graph.input("rows", ["texts", "tokens", model.encoder.inputs])
    outputs = head.graph(graph, rows) if head else model.graph(graph, rows)[1]
    shape = "texts", head.weights.shape[1] if head else model.outputs
    graph.output(outputs, "logits" if config.labels else "embedding", shape)
    if config.labels:
        probabilities = graph.apply("sigmoid" if config.multi_label else "softmax", outputs)
        graph.output(probabilities, "probabilities", shape)
    return graph


def store_model(parts: Parts, config: ModelConfig, weights: Mapping[str, NDArray[Any]]) -> None:
    """`weights` are named as in "0.bias". Matrices are stored once, in 8 bits."""
    floats = {f"model.{n}": np.ascontiguousarray(w, np.float32) for n, w in weights.items()}
    model = Model(config.kind, config.layers, floats.__getitem__, parts.manifest.vectors.dimensions)
    graph = add_model(OnnxGraph(weights=False), model, config).finish()
    parts.tensors["model.onnx"] = np.frombuffer(graph, np.uint8)
    for name, weight in floats.items():
        if ".bias" in name:
            parts.tensors[name] = weight
        else:
            stored, scale = in_8_bits(weight, scale_shape(name, weight.shape))
            parts.tensors |= {name: stored, f"{name}.scale": scale}
    parts.declare(model=config)
