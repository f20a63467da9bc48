"""What a head reads of a text: a point for its meaning, and its hashed terms."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Floats
from ..bundle.manifest import HeadConfig
from ..encoder import Encoder, known_share, unit
from ..text.terms import TermHasher, Terms
from .graphs import at_length

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ..graphs import Graph, Value


class Embedded(NamedTuple):
    counts: NDArray[np.intp]  # of each text's words, as in `Tokens`
    outputs: Floats  # of the bundle's model
    points: Floats


class Featuriser:
    """A point is an embedding, shorter the fewer of the text's words the encoder knows."""

    extra_dimensions = 0
    weights_name = "terms"  # of the tensor that its terms are multiplied by

    def __init__(self, encoder: Encoder, config: HeadConfig) -> None:
        self.encoder, self.config = encoder, config
        self._hasher = TermHasher(
            encoder.tokeniser.__contains__, config.buckets, config.term_scales
        )

    def as_read(self, texts: list[str]) -> list[str]:
        return texts

    def terms(self, texts: list[str]) -> Terms:
        return self._hasher(texts)

    def points(self, texts: list[str], counts: NDArray[np.intp], embeddings: Floats) -> Floats:
        return unit(embeddings) * np.sqrt(known_share(counts))

    def directions(self, anchors: Floats) -> Floats:
        """Stored anchors, as points are compared with them."""
        return anchors

    def familiarity(self, cosines: Floats, term_scores: Floats) -> Floats:
        """How much reason there is to answer each text, though its words are unknown."""
        return term_scores.max(1)

    def graph(self, graph: Graph, embeddings: Value) -> tuple[Value, Value]:
        """The points and the terms. The graph gains inputs for what the caller works out."""
        points = at_length(graph, embeddings, graph.input("known", ["texts", 1]))
        return points, graph.input("terms", ["texts", self.config.buckets])
