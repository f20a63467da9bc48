"""What ONNX Runtime and TFLite share: both run blocks of texts of one length, with no masks."""

from abc import ABC, abstractmethod

import numpy as np

from ..arrays import Floats, Indices
from ..graphs import Graph
from ..models import Model
from ..models.layers import Ids, equal_lengths

# A runtime keeps every token's features until it pools them, so its blocks are bounded.
BLOCK_TOKENS = 2048
BLOCK_NUMBERS = 1 << 21
OUTPUTS = ["features", "logits"]


class Runtime(ABC):
    def __init__(self, model: Model) -> None:
        self._model = model
        self._tokens = max(1, min(BLOCK_TOKENS, BLOCK_NUMBERS // model.widest))

    def run(self, rows: Floats, lengths: Indices | None, ids: Ids = None) -> tuple[Floats, Floats]:
        model, lengths = self._model, np.ones(len(rows), np.intp) if lengths is None else lengths
        if len(lengths) == 1:  # numpy reads a long text in constant memory
            return model.run(rows, lengths) if len(rows) > self._tokens else self._run(rows[None])
        features = np.empty((len(lengths), model.encoder.outputs), np.float32)
        logits = np.empty((len(lengths), model.outputs), np.float32)
        for group, starts, length in equal_lengths(lengths, self._tokens):
            block = rows.take(starts[:, None] + np.arange(length, dtype=np.intp), 0)
            found = self.run(block[0], lengths[group]) if len(group) == 1 else self._run(block)
            features[group], logits[group] = found
        return features, logits

    @abstractmethod
    def _run(self, block: Floats) -> tuple[Floats, Floats]:
        """The OUTPUTS for a block of [text, token, dimension]."""

    def _written(self, graph: Graph) -> bytes:
        encoder = self._model.encoder
        found = self._model.graph(graph, graph.input("rows", ["texts", "tokens", encoder.inputs]))
        for x, name, size in zip(
            found, OUTPUTS, (encoder.outputs, self._model.outputs), strict=True
        ):
            graph.output(x, name, ["texts", size])
        return graph.finish()
