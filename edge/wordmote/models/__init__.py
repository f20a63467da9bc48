"""A model is an encoder and dense layers. Each knows its weights and all three of its forms."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..bundle.manifest import scale_shape
from ..bundle.reader import Bundle
from .layers import WORKING_SIZE, Layer, Pooler
from .product import aligned, products

if TYPE_CHECKING:
    from ..arrays import Floats, Indices
    from ..graphs import Graph, Value
    from .layers import Ids

# Each kind's module and class. A bundle imports only its own.
ENCODERS = {"sum": "layers.Mean", "cnn": "convolutions.Convolutions", "lstm": "lstm.Lstm"}
MOST_DENSE_LAYERS = 8
# How far the layers together may magnify their input: no value that a bundle can hold then
# overflows float32, so outputs are always numbers.
GAIN = 1e15


class Dense(Layer):
    def read(self, spec: dict[str, Any]) -> None:
        (self.outputs,) = self.take("bias", self.take("weight", None, self.inputs)[0])
        self.relu = bool(spec.get("relu"))

    def add_output(self, constant: float) -> int:
        self.weights["weight"] = np.pad(self.weights["weight"], ((0, 1), (0, 0)))
        self.weights["bias"] = np.append(self.weights["bias"], np.float32(constant))
        self.outputs += 1
        return self.outputs

    def run(self, rows: Floats) -> Floats:
        dot, weight, bias, zeros = self._arrays
        rows = dot(rows, weight)
        rows += bias
        return np.maximum(rows, zeros, out=rows) if self.relu else rows

    def graph(self, graph: Graph, x: Value) -> Value:
        weight, bias = (graph.weight(self.weights[n], self.prefix + n) for n in ("weight", "bias"))
        return graph.dense(x, weight, bias, self.relu)

    @cached_property
    def _arrays(self) -> tuple[Callable[..., Floats], Floats, Floats, Floats]:
        """The bias and the zeros are whole rows: numpy is quickest when it need not broadcast."""
        weight, bias = aligned(self.weights["weight"].T), self.weights["bias"][None].copy()
        return products()[0], weight, bias, np.zeros_like(bias)


class Model:
    """`layers` and `weight` come from a bundle or a trainer. A misfit raises ValueError."""

    name = "numpy"  # a model is its own numpy back end

    def __init__(
        self, kind: str, layers: list[dict[str, Any]], weight: Callable[[str], Floats], inputs: int
    ) -> None:
        module, name = ENCODERS[kind].split(".")
        encoder: type[Pooler] = getattr(import_module(f".{module}", __name__), name)
        first, ops = len(encoder.ops), [layer["op"] for layer in layers]
        if not 0 < len(ops) - first <= MOST_DENSE_LAYERS or ops != [
            *encoder.ops,
            *["dense"] * (len(ops) - first),
        ]:
            raise ValueError(f"its layers are not those of a {kind} model")
        spec = {key: value for layer in layers[:first] for key, value in layer.items()}
        self.layers, self.encoder = layers, encoder(spec, "model.0.", weight, inputs)
        self.dense: list[Dense] = []
        self.outputs = self.encoder.outputs
        for i in range(first, len(layers)):
            self.dense.append(Dense(layers[i], f"model.{i}.", weight, self.outputs))
            self.outputs = self.dense[-1].outputs
        self.parts: list[Layer] = [self.encoder, *self.dense]
        gain = 1.0
        for part in self.parts:
            if not (gain := gain * part.gain()) < GAIN:  # also true of NaN
                raise ValueError("its model holds impossible numbers")
        self.widest = max(part.widest() for part in self.parts)
        self._texts = max(1, 4 * WORKING_SIZE // self.widest)

    def run(self, rows: Floats, lengths: Indices | None, ids: Ids = None) -> tuple[Floats, Floats]:
        """Each text's features and outputs. With no `lengths`, each text is one row."""
        features = rows = rows if lengths is None else self.encoder.run(rows, lengths, ids)
        if len(rows) > self._texts:
            parts = (rows[i : i + self._texts] for i in range(0, len(rows), self._texts))
            return features, np.concatenate([self.run(part, None)[1] for part in parts])
        for layer in self.dense:
            rows = layer.run(rows)
        return features, rows

    def graph(self, graph: Graph, rows: Value) -> tuple[Value, Value]:
        """The same in a runtime's graph, from `rows` [texts, tokens, dimensions]."""
        features = x = self.encoder.graph(graph, rows)
        for layer in self.dense:
            x = layer.graph(graph, x)
        return features, x


def read_model(bundle: Bundle, none: bool = True) -> Model:
    """The bundle's model, with its 8-bit matrices as floats.

    With `none`, a least logit becomes one more output: that of "none of these".
    """

    def weight(name: str) -> Floats:
        if not bundle.tensor(name).size:
            raise ValueError(f"{name} is empty")
        if ".bias" in name:
            return bundle.array(name, "<f4")
        stored = bundle.array(name, "i1")
        scale = bundle.array(f"{name}.scale", "<f4", *scale_shape(name, stored.shape))
        if not abs(scale).max() < GAIN:
            raise ValueError(f"{name} holds impossible numbers")
        return np.multiply(stored, scale, dtype=np.float32)

    if not (config := bundle.manifest.model):
        raise bundle.damaged("it has no model")
    try:
        if bundle.parts().get("model", 0) > limits.MODEL_BYTES:
            raise ValueError(f"its model is over the limit of {limits.MODEL_BYTES:,} bytes")
        model = Model(config.kind, config.layers, weight, bundle.manifest.vectors.dimensions)
        if config.labels and not bundle.manifest.taught and model.outputs != len(config.labels):
            raise ValueError("its layers do not fit its labels")
    except (KeyError, TypeError) as error:
        raise bundle.damaged("its list of layers is malformed") from error
    except ValueError as error:
        raise bundle.damaged(str(error)) from error
    if none and config.least_logit is not None:
        model.outputs = model.dense[-1].add_output(config.least_logit)
    return model
