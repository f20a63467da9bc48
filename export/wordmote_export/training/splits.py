"""From labelled texts to what the trainer works on: rows to learn from, and rows to validate on."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from wordmote import InputError
from wordmote.learning.examples import Examples, label_key

from .dataset import OUT_OF_SCOPE, Dataset, Indices, clipped, held_out
from .words import UNKNOWN, Words, chunk_tokens


@dataclass(frozen=True)
class Splits:
    data: Dataset  # the training file's rows, then the dev file's
    training: Indices
    validation: Indices


def check_dev(examples: Examples, dev: Examples) -> None:
    known = {label_key(label) for row in examples.label_lists for label in row}
    missing = sorted({x for row in dev.label_lists for x in row if label_key(x) not in known})
    if missing:
        raise InputError(f"The dev rows have labels that no training row has: {missing[:5]}.")


def prepare(
    examples: Examples,
    dev: Examples | None,
    labels: list[str],
    words: Words,
    random: np.random.Generator,
    rejects: bool = False,
    near_copies: Mapping[str, int] | None = None,
) -> Splits:
    """Duplicates stay on one side, and so do `near_copies`, if they are known."""
    texts = examples.texts + (dev.texts if dev else [])
    by_key = {label_key(label): number for number, label in enumerate(labels)}
    lists = examples.label_lists + (dev.label_lists if dev else [])
    number = {x: by_key.get(label_key(x), OUT_OF_SCOPE) for x in {x for row in lists for x in row}}
    marked = [[number[x] for x in row if number[x] != OUT_OF_SCOPE] for row in lists]
    uses = Counter(label for row in marked for label in row)
    numbers = np.array(
        [min(row, key=uses.__getitem__, default=OUT_OF_SCOPE) for row in marked], np.intp
    )
    tokens_of, rows_of = chunk_tokens(words.rows), words.reader()
    sequences = [clipped(rows_of(text) or [UNKNOWN]) for text in texts]
    soft = None
    if examples.multi_label:
        soft = np.zeros((len(texts), len(labels)), np.float32)
        for marks, given in zip(soft, marked, strict=True):
            marks[given] = 1
    elif any(examples.scores):
        soft = np.zeros((len(texts), len(labels)), np.float32)
        for row, scores in enumerate(examples.scores):
            if scores:
                soft[row] = [scores.get(label, 0.0) for label in labels]
        soft /= np.maximum(soft.sum(axis=1, keepdims=True), 1e-9)
    if dev:
        validation = np.arange(len(examples.texts), len(texts))
    else:
        keys = [near_copies[x] if near_copies else _duplicate_key(x, tokens_of) for x in texts]
        validation = held_out(keys, numbers, random)
    training = np.setdiff1d(np.arange(len(texts)), validation)
    has_none = not examples.multi_label and (rejects or OUT_OF_SCOPE in numbers)
    data = Dataset(sequences, numbers, len(labels), soft, examples.multi_label, has_none)
    return Splits(data, training, validation)


def _duplicate_key(text: str, tokens_of: Callable[[str], list[str]]) -> str:
    """Texts that differ only in case, spacing or punctuation are duplicates."""
    return " ".join(token for token in tokens_of(text) if token not in "...,;:!?\"'()--")
