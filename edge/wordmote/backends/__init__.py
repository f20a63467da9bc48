"""The runtimes that turn decoded word vectors into logits."""

from collections.abc import Sequence
from typing import Protocol

from ..bundle import Bundle
from ..errors import InputError, MissingExtraError, extra
from ..layers import Floats, Layer, read_layers
from .numpy import NumpyBackend

NAMES = ("auto", "numpy", "onnx", "tflite")

# By a model's first layer: the runtimes that beat numpy at it, fastest first.
_FASTER = {"dense": (), "conv": ("onnx",), "lstm": ("onnx",)}


class Backend(Protocol):
    name: str

    def logits(self, rows: Floats, lengths: Sequence[int]) -> Floats:
        """A row of logits for each text. `rows` holds the texts' rows end to end; none is empty."""


def open_backend(bundle: Bundle, name: str = "auto") -> Backend:
    if name not in NAMES:
        raise InputError(f'There is no back end "{name}". Choose from: {", ".join(NAMES)}.')
    layers = read_layers(bundle)
    if name != "auto":
        return _open(name, layers)
    for faster in _FASTER[layers[0].op]:
        try:
            return _open(faster, layers)
        except MissingExtraError:
            continue
    return NumpyBackend(layers)


def _open(name: str, layers: list[Layer]) -> Backend:
    if name == "numpy":
        return NumpyBackend(layers)
    with extra(name):
        if name == "onnx":
            from .onnx import OnnxBackend

            return OnnxBackend(layers)
        from .tflite import TfliteBackend

        return TfliteBackend(layers)
