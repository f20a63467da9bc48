"""The model as a checked list of layers: the one description that every back end runs."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import limits
from .bundle import Bundle

Floats = NDArray[np.float32]

KINDS = {"dense": "sum", "conv": "cnn", "lstm": "lstm"}  # by the first layer
FEATURES = 16384  # of any layer's output
KERNEL_WIDTH = 31
# How far the layers together may magnify their input: no value that a bundle can hold then
# overflows float32, so logits are always numbers.
GAIN = 1e15


class Layer(NamedTuple):
    op: str
    prefix: str  # of its tensors' names in a bundle
    inputs: int
    outputs: int
    weights: dict[str, Floats]
    widths: tuple[int, ...] = ()
    relu: bool = False


def read_layers(bundle: Bundle) -> list[Layer]:
    """The bundle's model, with its 8-bit matrices as floats."""

    def array(name: str, dtype: str) -> NDArray[Any]:
        if bundle.tensor(name).dtype != dtype or not bundle.tensor(name).size:
            raise ValueError(f"{name} is empty or has the wrong type")
        return bundle.array(name)

    def weight(name: str) -> Floats:
        if ".bias" in name:
            return array(name, "<f4")
        stored, scale = array(name, "i1"), array(f"{name}.scale", "<f4")
        if scale.shape != scale_shape(name, stored.shape):
            raise ValueError(f"{name} does not have one scale for each row")
        if not abs(scale).max() < GAIN:
            raise ValueError(f"{name} holds impossible numbers")
        matrix = stored.astype(np.float32)
        matrix *= scale
        return matrix

    try:
        model = bundle.manifest["model"]
        if bundle.parts().get("model", 0) > limits.MODEL_BYTES:
            raise ValueError(f"its model is over the limit of {limits.MODEL_BYTES:,} bytes")
        layers = check_layers(model["layers"], weight, bundle.manifest["vectors"]["dimensions"])
        if KINDS[layers[0].op] != model["kind"] or layers[-1].outputs != len(model["labels"]):
            raise ValueError("its layers do not fit its kind or its labels")
    except (KeyError, TypeError) as error:
        raise bundle.damaged("its list of layers is malformed") from error
    except ValueError as error:
        raise bundle.damaged(str(error)) from error
    return layers


def scale_shape(name: str, shape: tuple[int, ...]) -> tuple[int, ...]:
    """One scale for each output: an LSTM's matrices have an axis for direction before that."""
    axes = 2 if name.endswith((".input", ".hidden")) else 1
    return shape[:axes] + (1,) * (len(shape) - axes)


def check_layers(specs: Any, weight: Callable[[str], Floats], dimensions: int) -> list[Layer]:
    """Join a manifest's layer list to its weights, or raise ValueError if they don't fit."""
    ops = [spec["op"] for spec in specs]
    encoder = ops[:2] if ops[:2] in (["conv", "pool"], ["lstm", "pool"]) else []
    if ops[len(encoder) :] not in (["dense"] * count for count in range(1, 9)):
        raise ValueError("its layers are not those of a sum, cnn or lstm model")
    layers: list[Layer] = []
    gain = 1.0
    for index, spec in enumerate(specs):
        layer = _layer(spec, f"model.{index}.", weight, dimensions)
        if not 0 < layer.outputs <= FEATURES:
            raise ValueError(f"layer {index} has {layer.outputs} outputs, not 1 to {FEATURES}")
        peak = sum(float(max(w.max(), -w.min())) for w in layer.weights.values())
        gain *= 1 + peak * (layer.inputs * max(layer.widths, default=1) + 1)
        if not gain < GAIN:  # also true of NaN
            raise ValueError(f"layer {index} holds impossible numbers")
        layers.append(layer)
        dimensions = layer.outputs
    return layers


def _layer(spec: Any, prefix: str, weight: Callable[[str], Floats], inputs: int) -> Layer:
    weights: dict[str, Floats] = {}

    def take(name: str, *shape: int | None) -> tuple[int, ...]:
        found = weights[name] = weight(prefix + name)
        if (
            found.size == 0
            or found.ndim != len(shape)
            or any(want not in (None, got) for want, got in zip(shape, found.shape, strict=True))
        ):
            raise ValueError(f"{prefix}{name} has the wrong shape, {list(found.shape)}")
        return found.shape

    op = spec["op"]
    if op == "pool":
        return Layer(op, prefix, inputs, 2 * inputs, weights)
    if op == "lstm":
        size = take("hidden", 2, None, None)[2]
        take("input", 2, 4 * size, inputs)
        if take("bias", 2, 4 * size) != weights["hidden"].shape[:2]:
            raise ValueError(f"{prefix}hidden does not have four gates")
        return Layer(op, prefix, inputs, 2 * size, weights)
    if op == "conv":
        widths = tuple(spec["widths"])
        if len(set(widths)) < len(widths) or not all(
            type(width) is int and 0 < width <= KERNEL_WIDTH for width in widths
        ):
            raise ValueError(f"convolution widths must differ, and be 1 to {KERNEL_WIDTH}")
        outputs = sum(take(f"bias{w}", take(f"weight{w}", None, w, inputs)[0])[0] for w in widths)
        return Layer(op, prefix, inputs, outputs, weights, widths)
    (outputs,) = take("bias", take("weight", None, inputs)[0])
    return Layer(op, prefix, inputs, outputs, weights, relu=bool(spec.get("relu")))
