"""The shipped sentence encoder: texts as vectors."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from .batches import batches
from .bundle import Bundle, shipped
from .models.encoder import Floats
from .pipeline import Pipeline
from .tokens import KNOWN, UNKNOWN


@cache
def english() -> tuple[Bundle, Pipeline]:
    bundle = Bundle(shipped("english.mote"))
    return bundle, Pipeline(bundle, "numpy")


def encode(texts: Iterable[Any]) -> Floats:
    """[texts, dimensions], each of length 1, or 0 if it is missing or mostly of unknown words."""
    pipeline = english()[1]
    found = [np.zeros((0, pipeline.model.outputs), np.float32)]
    for batch in batches(texts):
        tokens, _, outputs = pipeline.run(batch)
        readable = tokens.counts[:, KNOWN] >= np.maximum(tokens.counts[:, UNKNOWN], 1)
        found.append(unit(outputs) * readable[:, None])
    return np.concatenate(found)


def unit(rows: Floats) -> Floats:
    """Each row at length 1, unless it is 0."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return rows / np.maximum(lengths, np.float32(1e-12))[:, None]
