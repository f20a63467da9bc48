"""The taught head of a learned bundle: label scores from a text's likeness to stored points.

    scores = base + kernel(point · anchors) @ weights + grams @ spellings

`base` is the probabilities of the classifier that was taught, if one was. There is a column for
each label and, unless several labels may apply, a last one for "none of these".
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import limits
from ..bundle.manifest import TaughtFacts
from ..bundle.reader import Bundle
from ..encoder import known_share, unit
from ..models import Model
from ..models.encoder import Floats, means
from ..models.product import products
from ..pipeline import Pipeline
from ..text import ngrams
from . import packing

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ..backends.graph import Graph, Value
    from ..bundle.writer import Tensors

SKETCH = 128  # numbers of a point that stand for its spelling
TEXTS_AT_ONCE = 256
# A correction leaves this share of the base's probability, so that its order of labels survives.
LEAST_SHARE, LEAST_SCORE = 0.02, 1e-7
KNEE = 0.1
STEPS = {"anchors": 1 / 64, "weights": 1 / 256, "spellings": 1 / 64}


class Seen(NamedTuple):
    """What a bundle's model makes of some texts."""

    counts: NDArray[np.int32]
    known: Floats
    lacked: Floats  # the grams of the words that the model lacks
    features: Floats
    outputs: Floats


def see(pipeline: Pipeline, batch: list[str], is_classifier: bool) -> Seen:
    """A classifier's outputs say too little of a text, so its features and words are used."""
    tokens, features, outputs = pipeline.run(batch)
    known = known_share(pipeline.tokeniser, batch, tokens.counts)
    lacked = np.zeros((len(batch), SKETCH), np.float32)
    if some := np.flatnonzero(known < 1).tolist():
        words = [" ".join(pipeline.tokeniser.unknown(batch[i])) for i in some]
        lacked[some] = ngrams.grams(words, SKETCH)
    if not is_classifier:
        return Seen(tokens.counts, known, lacked, outputs, outputs)
    rows, lengths = pipeline.features(tokens)
    mean = rows if lengths is None else means(rows, lengths)
    return Seen(tokens.counts, known, lacked, np.hstack([features, mean]), outputs)


def flattened(scores: Floats) -> Floats:
    """A lead means less between high scores than between low ones, as calibration shows."""
    return np.log(np.maximum(scores + np.float32(KNEE), np.float32(KNEE / 100)))


def sketch(grams: Floats, lacked: Floats) -> Floats:
    """A text's spelling in few numbers, in which the words that the model lacks count most."""
    return grams.reshape(len(grams), -1, SKETCH).sum(1) + 2 * lacked


@dataclass(frozen=True)
class Head:
    facts: TaughtFacts
    multi_label: bool
    centre: Floats  # of the features
    scale: Floats
    anchors: Floats  # [anchors, features + SKETCH], as stored: of about length 1
    weights: Floats  # [anchors, columns]
    spellings: Floats  # [buckets, columns]

    @classmethod
    def blank(
        cls, facts: TaughtFacts, multi_label: bool, centre: Floats, scale: Floats, columns: int
    ) -> Head:
        shapes = (0, len(centre) + SKETCH), (0, columns), (facts.buckets, columns)
        return cls(facts, multi_label, centre, scale, *(np.zeros(s, np.float32) for s in shapes))

    def holding(self, anchors: Floats, weights: Floats, spellings: Floats) -> Head:
        """The anchors are sorted, as their order would tell how the rows came."""
        order = np.lexsort(anchors[:, :8].T)
        facts = self.facts._replace(anchors=len(anchors))
        return replace(
            self, facts=facts, anchors=anchors[order], weights=weights[order], spellings=spellings
        )

    @classmethod
    def read(cls, bundle: Bundle, model: Model) -> Head:
        facts, labels = bundle.manifest.taught, len(bundle.manifest.labels)
        assert facts and bundle.manifest.model
        multi_label = bundle.manifest.model.multi_label
        size = model.encoder.outputs + model.encoder.inputs if facts.base else model.outputs
        columns = labels + (not multi_label)
        shapes = {
            "anchors": (facts.anchors, size + SKETCH),
            "weights": (facts.anchors, columns),
            "spellings": (facts.buckets, columns),
        }
        if sum(rows * width for rows, width in shapes.values()) > limits.MODEL_BYTES:
            raise bundle.damaged("its taught head is too large")
        if facts.base and not facts.inherited <= min(labels, model.outputs):
            raise bundle.damaged("its taught head does not fit its labels")
        centre, scale = (bundle.array(f"taught.{n}", "<f4", size) for n in ("centre", "scale"))
        if not np.abs([centre, scale]).max() < 1e9:
            raise bundle.damaged("its taught head holds impossible numbers")
        found = (packing.read(bundle, f"taught.{n}", shapes[n], STEPS[n]) for n in shapes)
        return cls(facts, multi_label, centre, scale, *found)

    def tensors(self) -> Tensors:
        packed = {name: packing.packed(getattr(self, name), step) for name, step in STEPS.items()}
        found: Tensors = {"centre": self.centre, "scale": self.scale, **packed}
        return {f"taught.{name}": tensor for name, tensor in found.items()}

    def run(self, pipeline: Pipeline, batch: list[str]) -> tuple[NDArray[Any], ...]:
        """Each text's counts of words, its logits, and whether it is like a taught text."""
        texts = [ngrams.masked(t) if len(t) <= limits.TEXT_CHARACTERS else "" for t in batch]
        seen = see(pipeline, texts, bool(self.facts.base))
        _, scores, nearest = self.scores(texts, seen)
        familiar = (nearest >= self.facts.familiar) & [bool(text.strip()) for text in texts]
        return seen.counts, self.logits(scores, seen.outputs), familiar

    def scores(self, texts: list[str], seen: Seen) -> tuple[Floats, Floats, Floats]:
        """Each masked text's point, its scores, and its cosine with the nearest anchor."""
        dot, found = products()[0], []
        for at in range(0, len(texts), TEXTS_AT_ONCE):
            part = slice(at, at + TEXTS_AT_ONCE)
            grams = ngrams.grams(texts[part], self.facts.buckets)
            points = self._points(
                seen.features[part], seen.known[part], sketch(grams, seen.lacked[part])
            )
            cosines = dot(points, self._directions)
            nearest = cosines.max(1, initial=-1)
            scores = dot(self.kernel(cosines), self.weights) + dot(grams, self.spellings)
            found.append((points, scores + self.base(seen.outputs[part]), nearest))
        points, scores, nearest = map(np.concatenate, zip(*found, strict=True))
        return points, scores, nearest

    def _points(self, features: Floats, known: Floats, spelled: Floats) -> Floats:
        """Meaning beside spelling. The fewer words are known, the more spelling counts."""
        share = known * np.float32(1 - self.facts.spelling)
        meaning = unit((features - self.centre) * self.scale)
        return np.hstack([meaning * np.sqrt(share), unit(spelled) * np.sqrt(1 - share)])

    def kernel(self, cosines: Floats) -> Floats:
        """A sum of exponentials, each 0 for unrelated texts: such a text then has no score."""
        found = np.zeros_like(cosines)
        for weight, steepness in self.facts.kernel:
            term = cosines * np.float32(steepness)
            np.exp(term, out=term)
            term -= 1
            term *= np.float32(weight * np.exp(-steepness))
            found += term
        return found

    def base(self, outputs: Floats) -> Floats:
        """The taught classifier's own probabilities, in the head's columns."""
        if not self.facts.base:
            return np.zeros((), np.float32)
        if self.facts.base == "sigmoid":
            odds = 1 / (1 + np.exp(-outputs.clip(-80, 80)))
        else:
            odds = np.exp(outputs - outputs.max(1, keepdims=True))
            odds /= odds.sum(1, keepdims=True)
        return products()[0](odds, self._places(outputs.shape[1]))

    def logits(self, scores: Floats, outputs: Floats) -> Floats:
        if not self.facts.base:
            scores = scores + self._offsets
            return (scores if self.multi_label else flattened(scores)) * np.float32(
                self.facts.sharpness
            )

        def log(score: Floats, base: Floats) -> Floats:
            return np.log(
                np.maximum(score, base * np.float32(LEAST_SHARE) + np.float32(LEAST_SCORE))
            )

        base = self.base(outputs)
        return (
            log(scores, base) - log(1 - scores, 1 - base) if self.multi_label else log(scores, base)
        )

    def graph(self, graph: Graph, model: Model, rows: Value) -> Value:
        """The logits in a runtime's graph, which gains the inputs `known`, `grams` and `sketch`."""
        facts = self.facts

        def apply(op: str, *inputs: Value | Floats | float) -> Value:
            is_fixed = [isinstance(x, float | np.ndarray) for x in inputs]
            fixed = (
                graph.constant(np.array(x, "f4")) if f else x
                for x, f in zip(inputs, is_fixed, strict=True)
            )
            return graph.apply(op, *fixed)

        def times(x: Value, matrix: Floats, step: float = 1.0) -> Value:
            bias = graph.constant(np.zeros(matrix.shape[1], np.float32))
            return graph.dense(x, graph.stepped(np.ascontiguousarray(matrix.T), step), bias)

        def unit_times(x: Value, square: Value) -> Value:
            length = apply("max", graph.reduce("sum", apply("mul", x, x), 1, keep=True), 1e-24)
            return apply("mul", x, apply("sqrt", apply("div", square, length)))

        def log(score: Value, base: Value) -> Value:
            least = apply("add", apply("mul", base, LEAST_SHARE), LEAST_SCORE)
            return apply("log", apply("max", score, least))

        features, outputs = model.graph(graph, rows)
        features = graph.join([features, graph.reduce("mean", rows, 1)]) if facts.base else outputs
        share = apply("mul", graph.input("known", ["texts", 1]), 1 - facts.spelling)
        meaning = unit_times(apply("mul", apply("sub", features, self.centre), self.scale), share)
        spelled = unit_times(graph.input("sketch", ["texts", SKETCH]), apply("sub", 1.0, share))
        cosines = times(graph.join([meaning, spelled]), self.anchors.T, STEPS["anchors"])
        cosines = apply("div", cosines, np.linalg.norm(self.anchors, axis=1).clip(1e-12))
        scores = times(
            graph.input("grams", ["texts", facts.buckets]), self.spellings, STEPS["spellings"]
        )
        terms = [
            apply(
                "mul",
                apply("sub", apply("exp", apply("mul", cosines, g)), 1.0),
                w * float(np.exp(-g)),
            )
            for w, g in facts.kernel
        ]
        kernel = reduce(partial(apply, "add"), terms)
        scores = apply("add", scores, times(kernel, self.weights, STEPS["weights"]))
        if not facts.base:
            scores = apply("add", scores, self._offsets)
            if not self.multi_label:
                scores = apply("log", apply("max", apply("add", scores, KNEE), KNEE / 100))
            return apply("mul", scores, facts.sharpness)
        base = times(apply(facts.base, outputs), self._places(model.outputs))
        logits = log(scores := apply("add", scores, base), base)
        if self.multi_label:
            return apply("sub", logits, log(apply("sub", 1.0, scores), apply("sub", 1.0, base)))
        return logits

    @cached_property
    def _directions(self) -> Floats:
        return np.ascontiguousarray(unit(self.anchors).T)

    @cached_property
    def _offsets(self) -> Floats:
        """A label must pass the floor: as a rival in the last column, or else each by itself."""
        offsets = np.full(self.weights.shape[1], -self.facts.floor * self.multi_label, np.float32)
        offsets[-1] += self.facts.floor * (not self.multi_label)
        return offsets

    def _places(self, outputs: int) -> Floats:
        """Moves the base's outputs to their columns. One past its labels is "none of these"."""
        places = np.eye(outputs, self.weights.shape[1], dtype=np.float32)
        places[self.facts.inherited :] = 0
        places[self.facts.inherited :, -1] = not self.multi_label
        return places
