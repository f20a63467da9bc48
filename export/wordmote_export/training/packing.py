"""A trained network as the bytes of a bundle that keeps the promise of --max-size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordmote import InputError
from wordmote.backends.standalone import store_model
from wordmote.bundle import writer
from wordmote.bundle.manifest import ModelConfig

from .network import Model
from .words import UNKNOWN, Words

SUM_ROOM = 128  # words that a `sum` bundle adds in one integer before it must decode


@dataclass(frozen=True)
class Declaration:
    """What a bundle records besides its words and weights."""

    labels: list[str]
    precision: int
    out_of_scope: str | None
    provenance: dict[str, Any]
    multi_label: bool = False
    temperature: float = 1.0
    threshold: float = 0.0
    language: str | None = None
    least_logit: float | None = None
    whole_texts: bool = False


def classifier_parts(
    model: Model,
    words: list[str],
    codes: NDArray[np.uint8],
    codebooks: writer.Floats,
    declared: Declaration,
    hashes: Sequence[int] = (),
) -> writer.Parts:
    room = SUM_ROOM if model.kind == "sum" else 0
    parts = writer.coded_parts(words, codes, codebooks, declared.precision, room, hashes)
    layers, weights = model.description(declared.temperature)
    answers = declared.labels, declared.out_of_scope, declared.threshold, declared.multi_label
    config = ModelConfig(
        model.kind, layers, *answers, declared.language, declared.least_logit, True
    )
    store_model(parts, config._replace(whole_texts=declared.whole_texts), weights)
    parts.declare(provenance=declared.provenance)
    return parts


def packed(
    model: Model,
    words: Words,
    codes: NDArray[np.uint8],
    codebooks: writer.Floats,
    declared: Declaration,
    max_size: int,
) -> bytes:
    """The bundle, less as many words as its size requires: the rarest hashed ones go first."""
    listed, hashes = list(words.rows), list(words.hashed)
    while True:
        rows = [
            *map(words.rows.__getitem__, listed),
            UNKNOWN,
            *map(words.hashed.__getitem__, hashes),
        ]
        parts = classifier_parts(model, listed, codes[rows], codebooks, declared, hashes)
        data = writer.serialise(parts)
        if len(data) <= max_size:
            return data
        if len(listed) == 1:
            raise InputError(f"This model needs at least {len(data):,} bytes: raise --max-size.")
        excess = 1 + (len(data) - max_size) // (parts.tensors["codes"].shape[1] + 2)
        listed, hashes = (
            (listed, hashes[:-excess]) if hashes else (listed[: max(len(listed) - excess, 1)], [])
        )
