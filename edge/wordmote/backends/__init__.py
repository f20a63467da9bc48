"""The runtimes that turn decoded word vectors into logits."""

import sys
from collections.abc import Sequence
from typing import Protocol

from ..bundle import Bundle
from ..errors import InputError, MissingExtraError, extra
from ..layers import Floats, Layer, read_layers
from .numpy import NumpyBackend
from .product import has_blas

NAMES = ("auto", "numpy", "onnx", "tflite")


class Backend(Protocol):
    name: str

    def logits(self, rows: Floats, lengths: Sequence[int]) -> Floats:
        """A row of logits for each text. `rows` holds the texts' rows end to end; none is empty."""


def open_backend(bundle: Bundle, name: str = "auto") -> Backend:
    if name not in NAMES:
        raise InputError(f'There is no back end "{name}". Choose from: {", ".join(NAMES)}.')
    layers = read_layers(bundle)
    if name != "auto":
        return start(name, layers)
    for faster in _faster_than_numpy(layers):
        try:
            return start(faster, layers)
        except MissingExtraError:
            continue
    return NumpyBackend(layers)


def _faster_than_numpy(layers: list[Layer]) -> tuple[str, ...]:
    """The runtimes worth trying, fastest first."""
    if layers[0].op == "dense":
        return ()  # so little arithmetic that calling a runtime costs more than it saves
    # TFLite loses to a numpy that has BLAS and a vectorised tanh; 32-bit ARM lacks the second.
    return ("onnx",) if has_blas() and sys.maxsize > 2**32 else ("onnx", "tflite")


def start(name: str, layers: list[Layer]) -> Backend:
    if name == "numpy":
        return NumpyBackend(layers)
    with extra(name):
        if name == "onnx":
            from .onnx import OnnxBackend

            return OnnxBackend(layers)
        from .tflite import TfliteBackend

        return TfliteBackend(layers)
