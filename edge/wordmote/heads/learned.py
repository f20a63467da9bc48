"""The head of a classifier that was learned on a sentence encoder."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..commands import forms
from .graphs import apply, times
from .kernel import Head

if TYPE_CHECKING:
    from ..graphs import Graph, Value
    from ..text.tokens import Tokens

KNEE = 0.1
NEVER = -1.0  # a rejection threshold that no score falls under


def flattened(scores: Floats) -> Floats:
    """A lead means less between high scores than between low ones, as calibration shows."""
    return np.log(np.maximum(scores + np.float32(KNEE), np.float32(KNEE / 100)))


@dataclass(frozen=True, kw_only=True)
class LearnedHead(Head):
    def embeddings(self, tokens: Tokens, pooled: Floats, outputs: Floats) -> Floats:
        return outputs

    def admitted(self, scores: Floats, outputs: Floats) -> Floats:
        if not self._forms:
            return scores
        return scores * self._taken.take(outputs[:, self._forms].argmax(1), 0)

    def logits(self, scores: Floats, outputs: Floats) -> Floats:
        scores = scores + self._offsets
        scores = scores if self.multi_label else flattened(scores)
        return scores * np.float32(self.config.inverse_temperature)

    def graph(self, graph: Graph, rows: Value) -> Value:
        outputs = self.featuriser.encoder.model.graph(graph, rows)[1]
        scores = self._scores_graph(graph, outputs)
        if self._forms:
            size = self.anchors.shape[1]
            cues = times(graph, outputs, np.eye(size, dtype=np.float32)[:, self._forms])
            behind = graph.apply("sub", cues, graph.reduce("max", cues, 1, keep=True))
            is_form = apply(
                graph, "max", apply(graph, "add", apply(graph, "mul", behind, 1e9), 1.0), 0.0
            )
            scores = graph.apply("mul", scores, times(graph, is_form, self._taken))
        scores = apply(graph, "add", scores, self._offsets)
        if not self.multi_label:
            raised = apply(graph, "max", apply(graph, "add", scores, KNEE), KNEE / 100)
            scores = graph.apply("log", raised)
        return apply(graph, "mul", scores, self.config.inverse_temperature)

    @cached_property
    def _forms(self) -> slice | None:
        return forms.columns(self.featuriser.encoder) if any(self.config.refusals) else None

    @cached_property
    def _taken(self) -> Floats:
        return forms.taken(list(self.config.refusals), self.weights.shape[1])

    @cached_property
    def _offsets(self) -> Floats:
        """A label must pass the threshold: as a rival in the last column, or each by itself."""
        offsets = np.zeros(self.weights.shape[1], np.float32)
        if self.multi_label:
            offsets[:] = -self.config.rejection_threshold
        else:
            offsets[-1] = self.config.rejection_threshold
        return offsets
