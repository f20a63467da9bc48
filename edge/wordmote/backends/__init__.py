"""The runtimes that a model can run on. On numpy, the model runs by itself.

`auto` starts on numpy. It moves to ONNX Runtime, if that is installed, after about 100,000 tokens.
It stays on numpy for a `sum` model, for a learned classifier, and for an LSTM that is given 32
texts or more at a time, since numpy caches its work on each word, in up to 17 MB. On a 32-bit
system, or without BLAS, any model but `sum` may move, to ONNX Runtime or to TFLite.

Whatever the back end, numpy reads a text of over 2,048 tokens, whole and with the same result.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Protocol

from ..errors import InputError, MissingExtraError, extra
from ..models.product import has_blas

if TYPE_CHECKING:
    from ..arrays import Floats, Indices
    from ..models import Model
    from ..models.layers import Ids

NAMES = ("auto", "numpy", "onnx", "tflite")
# Importing a runtime takes as long as it saves on about this many tokens. In a small batch, each
# step along the longest text costs numpy as much as a few tokens more.
PAYS_AFTER = 100_000
STEP = 4


class Backend(Protocol):
    name: str

    def run(self, rows: Floats, lengths: Indices | None, ids: Ids = None) -> tuple[Floats, Floats]:
        """As `Model.run`."""


def open_backend(model: Model, name: str = "auto") -> Backend:
    if name not in NAMES:
        raise InputError(f'There is no back end "{name}". Choose from: {", ".join(NAMES)}.')
    # A mean needs so little arithmetic that calling a runtime costs more than it saves.
    if name == "numpy" or (name == "auto" and not model.encoder.reads_order):
        return model
    if name == "auto":
        return Auto(model)
    with extra(name):
        if name == "onnx":
            from .onnx import OnnxBackend

            return OnnxBackend(model)
        from .tflite import TfliteBackend

        return TfliteBackend(model)


class Auto:
    """numpy, until there has been enough work to pay for starting a faster runtime."""

    def __init__(self, model: Model) -> None:
        self.name, self._model, self._work = model.name, model, 0
        self._backend: Backend = model
        # TFLite loses to a numpy that has BLAS and a vectorised tanh; 32-bit ARM lacks the second.
        is_good = has_blas() and sys.maxsize > 2**32
        self._faster = ["onnx"] if is_good else ["onnx", "tflite"]
        self._numpy_from = model.encoder.numpy_from if is_good else sys.maxsize

    def run(self, rows: Floats, lengths: Indices | None, ids: Ids = None) -> tuple[Floats, Floats]:
        if self._faster and lengths is not None and len(lengths) < self._numpy_from:
            self._work += len(rows) + STEP * int(lengths.max())
            if self._work >= PAYS_AFTER:
                self._move()
        return self._backend.run(rows, lengths, ids)

    def _move(self) -> None:
        names, self._faster = self._faster, []
        for name in names:
            try:
                self._backend, self.name = open_backend(self._model, name), name
                return
            except MissingExtraError:
                continue
