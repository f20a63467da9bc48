"""A trained network as the bytes of a bundle that keeps the promise of --max-size."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordmote import InputError
from wordmote_export import writer
from wordmote_export.graphs import model_parts

from .network import Model
from .words import UNKNOWN, Words

SUM_ROOM = 128  # words that a `sum` bundle adds in one integer before it must decode


@dataclass(frozen=True)
class Recipe:
    """What a bundle records besides its weights."""

    labels: list[str]
    precision: int
    out_of_scope: str | None
    provenance: dict[str, Any]
    temperature: float = 1.0
    threshold: float = 0.0


def classifier_parts(
    model: Model,
    words: list[str],
    codes: NDArray[np.uint8],
    codebooks: writer.Floats,
    recipe: Recipe,
) -> writer.Parts:
    room = SUM_ROOM if model.kind == "sum" else 0
    parts = writer.coded_parts(words, codes, codebooks, recipe.precision, room)
    manifest, tensors = model_parts(*model.description(recipe.temperature), model.dimensions)
    parts.tensors |= tensors
    parts.manifest["model"] = manifest | {
        "kind": model.kind,
        "labels": recipe.labels,
        "out_of_scope": recipe.out_of_scope,
        "threshold": recipe.threshold,
    }
    parts.manifest["provenance"] = recipe.provenance
    return parts


def packed(
    model: Model,
    words: Words,
    codes: NDArray[np.uint8],
    codebooks: writer.Floats,
    recipe: Recipe,
    max_size: int,
) -> bytes:
    """The bundle, less as many of the least useful words as its size requires."""
    count = len(words.words)
    while True:
        kept = words.words[:count]
        rows = [*(words.rows[word] for word in kept), UNKNOWN]
        parts = classifier_parts(model, kept, codes[rows], codebooks, recipe)
        data = writer.serialise(parts)
        if len(data) <= max_size:
            return data
        if count == 1:
            raise InputError(f"This model needs at least {len(data):,} bytes: raise --max-size.")
        sizes = (tensor.nbytes for name, tensor in parts.tensors.items() if _is_per_word(name))
        count = max(count - 1 - int((len(data) - max_size) * count / sum(sizes)), 1)


def _is_per_word(name: str) -> bool:
    return name == "codes" or name.startswith("vocabulary")
