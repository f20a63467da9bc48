"""What ONNX Runtime and TFLite share: both run blocks of texts of one length, with no masks."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..layers import Floats, Layer
from .numpy import NumpyBackend, equal_lengths

# A runtime keeps every token's features until it pools them, so its blocks are bounded.
BLOCK_TOKENS = 2048
BLOCK_NUMBERS = 1 << 21


class Runtime(ABC):
    def __init__(self, layers: list[Layer]) -> None:
        self._layers = layers
        widest = max(
            max(layer.outputs, layer.inputs * max(layer.widths, default=1)) for layer in layers
        )
        self._tokens = max(1, min(BLOCK_TOKENS, BLOCK_NUMBERS // widest))

    @abstractmethod
    def _run(self, block: Floats) -> Floats:
        """Logits for a block of [text, token, dimension]."""

    @cached_property
    def _long_texts(self) -> NumpyBackend:
        return NumpyBackend(self._layers)

    def logits(self, rows: Floats, lengths: Sequence[int]) -> Floats:
        if len(lengths) == 1:
            if len(rows) > self._tokens:
                return self._long_texts.logits(rows, lengths)
            return self._run(rows[None])
        logits = np.empty((len(lengths), self._layers[-1].outputs), np.float32)
        for group, starts, length in equal_lengths(np.array(lengths, np.intp), self._tokens):
            if len(group) == 1:
                logits[group] = self.logits(rows[starts[0] : starts[0] + length], [length])
            else:
                at = starts[:, None] + np.arange(length, dtype=np.intp)
                logits[group] = self._run(rows.take(at, 0))
        return logits
