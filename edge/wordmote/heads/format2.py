"""What a head from format 2 reads of a text: it masks the text, and adds its character n-grams."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..encoder import known_share, unit
from ..text import ngrams
from ..text.masking import shape
from ..text.terms import Terms
from .features import Featuriser
from .graphs import apply, at_length

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ..graphs import Graph, Value

SKETCH = 128  # numbers of a point that stand for its spelling
_LINK = re.compile(r"(?i)(?:https?://|www\.|\b[\w.-]{1,64}\.[a-z]{2,6}/)\S+")
_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]{1,64}\.[\w.-]*\w")
_MENTION = re.compile(r"(?<!\w)@\w+")
_NUMBER = re.compile(r"\d(?:[ ().,/-]{0,2}\d){4,}")


class Format2Featuriser(Featuriser):
    extra_dimensions, weights_name = SKETCH, "spellings"

    def as_read(self, texts: list[str]) -> list[str]:
        return list(map(_masked, texts))

    def terms(self, texts: list[str]) -> Terms:
        return Terms.of(ngrams.grams(texts, self.config.buckets))

    def sketch(self, texts: list[str]) -> Floats:
        """A text's spelling in few numbers, in which the words that the model lacks count most."""
        grams = ngrams.grams(texts, self.config.buckets).reshape(len(texts), -1, SKETCH)
        unknown = [" ".join(self.encoder.tokeniser.unknown(text)) for text in texts]
        return grams.sum(1) + 2 * ngrams.grams(unknown, SKETCH)

    def points(self, texts: list[str], counts: NDArray[np.intp], embeddings: Floats) -> Floats:
        share = known_share(counts) * np.float32(self._meaning)
        spelling = unit(self.sketch(texts))
        return np.hstack([unit(embeddings) * np.sqrt(share), spelling * np.sqrt(1 - share)])

    def directions(self, anchors: Floats) -> Floats:
        return unit(anchors)

    def familiarity(self, cosines: Floats, term_scores: Floats) -> Floats:
        return cosines.max(1, initial=-1)

    def graph(self, graph: Graph, embeddings: Value) -> tuple[Value, Value]:
        share = apply(graph, "mul", graph.input("known", ["texts", 1]), self._meaning)
        sketch, rest = graph.input("sketch", ["texts", SKETCH]), apply(graph, "sub", 1.0, share)
        points = graph.join([at_length(graph, embeddings, share), at_length(graph, sketch, rest)])
        return points, graph.input("grams", ["texts", self.config.buckets])

    @property
    def _meaning(self) -> float:
        return 1.0 - (self.config.spelling or 0)


def _masked(text: str) -> str:
    if "@" in text:
        text = _MENTION.sub("@a", _EMAIL.sub("a@a.aa", text))
    if "/" in text or "www." in text.lower():
        text = _LINK.sub("http://a", text)
    return _NUMBER.sub(lambda number: shape(number[0]), text)
