"""A trained model as the parts of a bundle: its layer list, 8-bit weights and ONNX graph."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordmote.backends.onnx_graph import onnx_model
from wordmote.layers import Floats, check_layers, scale_shape


def model_parts(
    layers: list[dict[str, Any]], weights: dict[str, Floats], dimensions: int
) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The manifest's "model" entry, and its tensors. Matrices are stored once, in 8 bits."""
    floats = {f"model.{name}": np.ascontiguousarray(w, np.float32) for name, w in weights.items()}
    checked = check_layers(layers, floats.__getitem__, dimensions)
    tensors: dict[str, NDArray[Any]] = {
        "model.onnx": np.frombuffer(onnx_model(checked, weights=False), np.uint8)
    }
    for name, weight in floats.items():
        if ".bias" in name:
            tensors[name] = weight
            continue
        shape = scale_shape(name, weight.shape)
        peak = np.abs(weight).reshape(np.prod(shape), -1).max(axis=1).reshape(shape)
        scale = np.maximum(peak, np.float32(1e-12)) / np.float32(127)
        tensors[name] = np.rint(weight / scale).astype(np.int8)
        tensors[f"{name}.scale"] = scale
    return {"layers": layers}, tensors
