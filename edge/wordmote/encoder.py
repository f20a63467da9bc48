"""From texts to what a bundle's model makes of them: pooled, or a state for each token."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import limits
from .backends import open_backend
from .bundle.reader import Bundle, shipped
from .models import read_model
from .text.batches import batches
from .text.messages import own_words
from .text.tokens import EXCUSED, KNOWN, REPAIRED, UNKNOWN, Tokeniser, Tokens
from .text.vocabulary import Vocabulary
from .vectors.features import EachWord, MeanOfWords
from .vectors.table import Table

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .arrays import Floats

ENGLISH = "english.mote"


class States(NamedTuple):
    """A batch's tokens end to end: text i has `tokens.lengths[i]` from `tokens.starts[i]` on."""

    tokens: Tokens
    features: Floats  # [texts, features] and
    outputs: Floats  # [texts, outputs], as `Encoder.run` gives them
    spans: NDArray[np.int32]  # [tokens, 2]: where in its text each token's word starts and ends
    vectors: Floats  # [tokens, dimensions]: each token's word vector
    states: Floats  # [tokens, 2 * units]: the LSTM's forward and backward state at each token


class Encoder:
    """The stages that every model shares: texts, tokens, rows, integers, features, outputs."""

    def __init__(self, bundle: Bundle, backend: str = "auto") -> None:
        self.bundle, self.model = bundle, read_model(bundle)
        config = bundle.manifest.model
        assert config
        self.tokeniser = Tokeniser(Vocabulary(bundle), config.language != "other")
        self.features = (EachWord if self.model.encoder.reads_order else MeanOfWords)(Table(bundle))
        if isinstance(self.features, EachWord):
            self.model.encoder.cache_words(self.features.vectors)
        self.backend = open_backend(self.model, backend)
        # The last outputs of a sentence encoder are cues, such as negation. This has their columns.
        names = config.cues
        self.cues = {name: i for i, name in enumerate(names, self.model.outputs - len(names))}
        self.meaning = slice(0, self.model.outputs - len(names))  # the other columns

    def run(self, texts: list[str]) -> tuple[Tokens, Floats, Floats]:
        """One batch's tokens, and for each text the pooled features and the model's outputs.

        A text past the limit, which comes alone, is read as empty.
        """
        tokens = self.tokeniser(_within_limit(texts))
        return tokens, *self.backend.run(*self.features(tokens), tokens.rows)

    def states(self, texts: list[str]) -> States:
        """All that `run` gives and, from the same pass, each token's state. It needs an LSTM."""
        tokens, spans = self.tokeniser.with_spans(_within_limit(texts))
        vectors = self.features(tokens)[0]
        features, states = self.model.encoder.states(vectors, tokens.lengths, tokens.rows)
        return States(tokens, *self.model.run(features, None), spans, vectors, states)

    def encode(self, texts: Iterable[Any]) -> Floats:
        """The outputs at length 1, or 0 for a text that is missing or mostly of unknown words."""
        found = [np.zeros((0, self.model.outputs), np.float32)]
        for batch in batches(texts):
            tokens, _, outputs = self.run(batch)
            known = tokens.counts[:, KNOWN] + tokens.counts[:, REPAIRED]
            is_read = known >= np.maximum(tokens.counts[:, UNKNOWN], 1)
            found.append(unit(outputs) * is_read[:, None])
        return np.concatenate(found)


@cache
def english() -> Encoder:
    """The shipped sentence encoder."""
    return Encoder(Bundle(shipped(ENGLISH)))


def encode(texts: Iterable[Any], *, whole_texts: bool = False) -> Floats:
    """[texts, dimensions], each of length 1, or 0 if it is missing or mostly of unknown words.

    Of an email it reads the writer's own words, unless `whole_texts`.
    """
    if not whole_texts:
        texts = chain.from_iterable(map(own_words, batches(texts)))
    return english().encode(texts)


def known_share(counts: NDArray[np.intp]) -> Floats:
    """[texts, 1]: the share of each text's words that the bundle knows, or can repair."""
    words = np.maximum(counts[:, KNOWN] + counts[:, UNKNOWN] + counts[:, EXCUSED], 1)
    return ((counts[:, KNOWN] + counts[:, REPAIRED]) / words).astype(np.float32)[:, None]


def unit(rows: Floats) -> Floats:
    """Each row at length 1, unless it is 0."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return rows / np.maximum(lengths, np.float32(1e-12))[:, None]


def _within_limit(texts: list[str]) -> list[str]:
    return [""] if len(texts[0]) > limits.TEXT_CHARACTERS else texts
