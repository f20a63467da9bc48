"""A kernel machine on top of a bundle's model: label scores from a text's likeness to anchors.

    scores = kernel(point · anchors) @ weights + terms @ term_weights

There is a column for each label and, unless several labels may apply, a last for "none of these".
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import exp
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .. import limits
from ..arrays import Floats
from ..bundle.manifest import HeadConfig
from ..models.product import aligned, products
from ..text.batches import batches
from ..text.terms import Terms, fingerprint
from . import packing
from .features import Embedded, Featuriser
from .graphs import apply, times

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ..bundle.writer import Tensors
    from ..graphs import Graph, Value
    from ..text.tokens import Tokens

    Encoded = tuple[Tokens, Floats, Floats]

TEXTS_AT_ONCE = 256
CERTAIN = 10  # a logit


@dataclass(frozen=True, kw_only=True)
class Head(ABC):
    config: HeadConfig
    featuriser: Featuriser
    multi_label: bool
    anchors: Floats  # [anchors, dimensions]
    weights: Floats  # [anchors, columns]
    term_weights: Floats  # [buckets, columns]
    # Texts that are answered as they were taught: the columns of each fingerprint.
    matches: dict[int, list[int]] = field(default_factory=dict)

    @abstractmethod
    def embeddings(self, tokens: Tokens, pooled: Floats, outputs: Floats) -> Floats:
        """What stands for each text's meaning, of all that the model gives."""

    @abstractmethod
    def logits(self, scores: Floats, outputs: Floats) -> Floats: ...

    @abstractmethod
    def graph(self, graph: Graph, rows: Value) -> Value:
        """The logits in a runtime's graph, from the tokens' `rows`."""

    def base(self, outputs: Floats) -> Floats:
        """What the model's own outputs add to the scores."""
        return np.zeros((len(outputs), 1), np.float32)

    def admitted(self, scores: Floats, outputs: Floats) -> Floats:
        """The scores, less those of labels that do not take a text's form."""
        return scores

    def run(
        self, batch: list[str], encoded: Encoded | None = None, by_form: bool = True
    ) -> tuple[NDArray[Any], ...]:
        """Each text's counts of words, its logits, and whether it is like a taught text.

        `encoded` is what the encoder gives for the batch, if the caller has that.
        """
        texts = self.featuriser.as_read([""] if len(batch[0]) > limits.TEXT_CHARACTERS else batch)
        counts, outputs, points = self._embedded(texts, encoded if texts == batch else None)
        scores, familiarity = self.scores(points, self.featuriser.terms(texts))
        scores = scores + self.base(outputs)
        scores = self.admitted(scores, outputs) if by_form else scores
        familiar = (familiarity >= self.config.familiar) & [bool(text.strip()) for text in texts]
        logits = self.logits(scores, outputs)
        for i, text in enumerate(batch if self.matches and texts != [""] else ()):
            if (columns := self.matches.get(fingerprint(text))) is not None:
                logits[i], familiar[i] = logits[i] / CERTAIN - CERTAIN, True  # in the same order
                logits[i, columns] = CERTAIN
        return counts, logits, familiar

    def embed(self, texts: list[str]) -> Embedded:
        """Any number of texts."""
        parts = map(self._embedded, batches(self.featuriser.as_read(texts)))
        return Embedded(*map(np.concatenate, zip(*parts, strict=True)))

    def scores(self, points: Floats, terms: Terms) -> tuple[Floats, Floats]:
        """Without the base. Also gives each text's familiarity."""
        dot, scores = products()[0], terms.dot(self.term_weights)
        familiarity = np.empty(len(points), np.float32)
        for at in range(0, len(points), TEXTS_AT_ONCE):
            part = slice(at, at + TEXTS_AT_ONCE)
            cosines = dot(points[part], self._directions)
            familiarity[part] = self.featuriser.familiarity(cosines, scores[part])
            scores[part] += dot(self.kernel(cosines), self.weights)
        return scores, familiarity

    def kernel(self, cosines: Floats) -> Floats:
        """The bias, plus a sum of exponentials that are each 0 for unrelated texts."""
        found: Any = np.float32(self._constant)
        for weight, steepness in self.config.kernel:
            term = cosines * np.float32(steepness)
            np.exp(term, term)
            term *= np.float32(weight * exp(-steepness))
            term += found
            found = term
        return found

    def holding(self, anchors: Floats, weights: Floats, term_weights: Floats) -> Self:
        """As they are stored. The anchors are sorted, as their order would tell how rows came."""
        order = np.lexsort(anchors.T)
        matrices = anchors[order], weights[order], term_weights
        anchors, weights, term_weights = map(packing.rounded, matrices, self.config.steps)
        return replace(
            self,
            config=self.config._replace(anchors=len(anchors)),
            anchors=anchors,
            weights=weights,
            term_weights=term_weights,
        )

    def matching(self, matches: dict[int, list[int]]) -> Self:
        return replace(self, config=self.config._replace(matches=len(matches)), matches=matches)

    def tensors(self) -> Tensors:
        names = "anchors", "weights", self.featuriser.weights_name
        matrices = self.anchors, self.weights, self.term_weights
        found: Tensors = dict(
            zip(names, map(packing.packed, matrices, self.config.steps), strict=True)
        )
        marks = np.zeros((len(self.matches), self.weights.shape[1]), np.float32)
        for row, key in zip(marks, keys := sorted(self.matches), strict=True):
            row[self.matches[key]] = 1
        found |= {"fingerprints": np.array(keys, "<u4"), "matches": packing.packed(marks, 1)}
        return {f"taught.{name}": tensor for name, tensor in found.items()}

    def _embedded(self, texts: list[str], encoded: Encoded | None = None) -> Embedded:
        tokens, pooled, outputs = encoded or self.featuriser.encoder.run(texts)
        embeddings = self.embeddings(tokens, pooled, outputs)
        points = self.featuriser.points(texts, tokens.counts, embeddings)
        return Embedded(tokens.counts, outputs, points)

    def _scores_graph(self, graph: Graph, embeddings: Value) -> Value:
        points, terms = self.featuriser.graph(graph, embeddings)
        anchor_step, weight_step, term_step = self.config.steps
        wanted, stored = (np.linalg.norm(x, axis=1) for x in (self._directions.T, self.anchors))
        cosines = times(graph, points, self.anchors.T, anchor_step)
        cosines = apply(graph, "mul", cosines, wanted / stored.clip(1e-12))
        kernel: Value = self._constant
        for weight, steepness in self.config.kernel:
            term = graph.apply("exp", apply(graph, "mul", cosines, steepness))
            term = apply(graph, "mul", term, weight * exp(-steepness))
            kernel = apply(graph, "add", term, kernel)
        by_meaning = times(graph, kernel, self.weights, weight_step)
        return graph.apply("add", by_meaning, times(graph, terms, self.term_weights, term_step))

    @cached_property
    def _constant(self) -> float:
        return self.config.bias - sum(w * exp(-steepness) for w, steepness in self.config.kernel)

    @cached_property
    def _directions(self) -> Floats:
        return aligned(self.featuriser.directions(self.anchors).T)
