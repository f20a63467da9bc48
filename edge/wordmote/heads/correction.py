"""The head that corrects a trained classifier, by adding to that classifier's probabilities."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, sigmoid, softmax
from ..models.layers import means
from ..models.product import products
from .graphs import apply, times
from .kernel import Head

if TYPE_CHECKING:
    from ..bundle.writer import Tensors
    from ..encoder import Encoder
    from ..graphs import Graph, Value
    from ..text.tokens import Tokens

# A correction leaves this share of the base's probability, so that its order of labels survives.
LEAST_SHARE, LEAST_SCORE = 0.02, 1e-7


def with_mean_word(encoder: Encoder, tokens: Tokens, pooled: Floats) -> Floats:
    """A classifier's outputs say too little of a text, so its features and words are used."""
    rows, lengths = encoder.features(tokens)
    return np.hstack([pooled, rows if lengths is None else means(rows, lengths)])


@dataclass(frozen=True, kw_only=True)
class CorrectionHead(Head):
    centre: Floats
    scale: Floats

    def embeddings(self, tokens: Tokens, pooled: Floats, outputs: Floats) -> Floats:
        return (with_mean_word(self.featuriser.encoder, tokens, pooled) - self.centre) * self.scale

    def base(self, outputs: Floats) -> Floats:
        probabilities = sigmoid(outputs) if self.config.base == "sigmoid" else softmax(outputs)
        return products()[0](probabilities, self._columns)

    def logits(self, scores: Floats, outputs: Floats) -> Floats:
        def log(score: Floats, base: Floats) -> Floats:
            least = base * np.float32(LEAST_SHARE) + np.float32(LEAST_SCORE)
            return np.log(np.maximum(score, least))

        logits = log(scores, base := self.base(outputs))
        return logits - log(1 - scores, 1 - base) if self.multi_label else logits

    def graph(self, graph: Graph, rows: Value) -> Value:
        def log(score: Value, base: Value) -> Value:
            least = apply(graph, "add", apply(graph, "mul", base, LEAST_SHARE), LEAST_SCORE)
            return graph.apply("log", graph.apply("max", score, least))

        pooled, outputs = self.featuriser.encoder.model.graph(graph, rows)
        joined = graph.join([pooled, graph.reduce("mean", rows, 1)])
        embeddings = apply(graph, "mul", apply(graph, "sub", joined, self.centre), self.scale)
        base = times(graph, graph.apply(self.config.base, outputs), self._columns)
        scores = graph.apply("add", self._scores_graph(graph, embeddings), base)
        if not self.multi_label:
            return log(scores, base)
        against = log(apply(graph, "sub", 1.0, scores), apply(graph, "sub", 1.0, base))
        return graph.apply("sub", log(scores, base), against)

    def tensors(self) -> Tensors:
        return super().tensors() | {"taught.centre": self.centre, "taught.scale": self.scale}

    @cached_property
    def _columns(self) -> Floats:
        """Moves the base's outputs to their columns. One past its labels is "none of these"."""
        outputs, inherited = self.featuriser.encoder.model.outputs, self.config.inherited
        columns = np.eye(outputs, self.weights.shape[1], dtype=np.float32)
        columns[inherited:] = 0
        columns[inherited:, -1] = not self.multi_label
        return columns
