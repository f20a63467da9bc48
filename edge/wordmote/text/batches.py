"""Any number of users' texts, checked and cut into batches of a bounded size."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from ..errors import InputError

BATCH_TEXTS = 2048
BATCH_CHARACTERS = 120_000


def is_missing(cell: object) -> bool:
    """Whether a cell is how Python, numpy, pandas or Polars says "no value"."""
    is_nan = isinstance(cell, float | np.floating) and cell != cell
    return bool(is_nan) or cell is None or type(cell).__name__ in ("NAType", "NaTType")


def batches(texts: Iterable[Any]) -> Iterator[list[str]]:
    """A missing value is an empty text, and a text that is large by itself comes alone."""
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise InputError("Give a list of texts here; for one text, use classify.")
    if getattr(texts, "shape", ())[1:]:  # a frame would give its columns' names
        raise InputError("Give one column of texts here, not a whole table.")
    remaining, position = iter(texts), 0
    while batch := list(islice(remaining, BATCH_TEXTS)):
        if set(map(type, batch)) != {str}:
            batch = [_text(cell, i) for i, cell in enumerate(batch, position)]
        position += len(batch)
        yield from _halved(batch)


def _text(cell: object, position: int) -> str:
    if not isinstance(cell, str) and not is_missing(cell):
        raise InputError(f"The text at position {position} is {cell!r:.40}, not a string.")
    return cell if isinstance(cell, str) else ""


def _halved(batch: list[str]) -> Iterator[list[str]]:
    if len(batch) == 1 or sum(map(len, batch)) <= BATCH_CHARACTERS:
        yield batch
    else:
        yield from _halved(batch[: len(batch) // 2])
        yield from _halved(batch[len(batch) // 2 :])
