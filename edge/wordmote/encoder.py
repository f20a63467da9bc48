"""The shipped sentence encoder: texts as vectors."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .bundle.reader import Bundle, shipped
from .models.encoder import Floats
from .pipeline import Pipeline
from .text.batches import batches
from .text.tokens import EXCUSED, KNOWN, UNKNOWN, Tokeniser

ENGLISH = "english.mote"
CUES = 2  # its last dimensions say whether a text is negated, and whether it is for or against


@cache
def english() -> Pipeline:
    return Pipeline(Bundle(shipped(ENGLISH)))


def encode(texts: Iterable[Any]) -> Floats:
    """[texts, dimensions], each of length 1, or 0 if it is missing or mostly of unknown words."""
    pipeline = english()
    found = [np.zeros((0, pipeline.model.outputs), np.float32)]
    for batch in batches(texts):
        tokens, _, outputs = pipeline.run(batch)
        known = _known(pipeline.tokeniser, batch, tokens.counts)
        found.append(unit(outputs) * (known >= np.maximum(tokens.counts[:, UNKNOWN], 1))[:, None])
    return np.concatenate(found)


def known_share(tokeniser: Tokeniser, texts: list[str], counts: NDArray[np.int32]) -> Floats:
    """[texts, 1]: the share of each text's words that the bundle knows, or can repair."""
    words = np.maximum(counts[:, KNOWN] + counts[:, UNKNOWN] + counts[:, EXCUSED], 1)
    return (_known(tokeniser, texts, counts) / words).astype(np.float32)[:, None]


def _known(tokeniser: Tokeniser, texts: list[str], counts: NDArray[np.int32]) -> NDArray[np.int32]:
    known = counts[:, KNOWN].copy()
    for i in np.flatnonzero(counts[:, EXCUSED]).tolist():
        known[i] += tokeniser.repaired(texts[i])
    return known


def unit(rows: Floats) -> Floats:
    """Each row at length 1, unless it is 0."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return rows / np.maximum(lengths, np.float32(1e-12))[:, None]
