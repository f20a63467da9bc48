"""From labelled texts to what the trainer works on: rows to learn from, and rows to judge by."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wordmote import InputError
from wordmote.examples import Examples, label_key

from .dataset import OUT_OF_SCOPE, Dataset, Indices, clipped, held_out
from .words import UNKNOWN, Words, chunk_tokens


@dataclass(frozen=True)
class Material:
    data: Dataset  # the training file's rows, then the dev file's
    texts: list[str]
    labels: list[str]
    learning: Indices
    judging: Indices


def check_dev(examples: Examples, dev: Examples) -> None:
    known = set(map(label_key, examples.labels))
    missing = sorted(label for label in set(dev.labels) if label_key(label) not in known)
    if missing:
        raise InputError(f"The dev rows have labels that no training row has: {missing[:5]}.")


def prepare(
    examples: Examples,
    dev: Examples | None,
    labels: list[str],
    words: Words,
    random: np.random.Generator,
) -> Material:
    texts = examples.texts + (dev.texts if dev else [])
    names = examples.labels + (dev.labels if dev else [])
    by_key = {label_key(label): number for number, label in enumerate(labels)}
    number = {name: by_key.get(label_key(name), OUT_OF_SCOPE) for name in set(names)}
    numbers = np.array([number[name] for name in names], np.intp)
    tokens_of, rows_of = chunk_tokens(words.rows), words.reader()
    sequences = [clipped(rows_of(text) or [UNKNOWN]) for text in texts]
    soft = None
    if any(examples.scores):
        soft = np.zeros((len(texts), len(labels)), np.float32)
        for row, scores in enumerate(examples.scores):
            if scores:
                soft[row] = [scores.get(label, 0.0) for label in labels]
        soft /= np.maximum(soft.sum(axis=1, keepdims=True), 1e-9)
    if dev:
        judging = np.arange(len(examples.texts), len(texts))
    else:
        judging = held_out([_duplicate_key(text, tokens_of) for text in texts], numbers, random)
    learning = np.setdiff1d(np.arange(len(texts)), judging)
    return Material(Dataset(sequences, numbers, len(labels), soft), texts, names, learning, judging)


def _duplicate_key(text: str, tokens_of: Callable[[str], list[str]]) -> str:
    """Texts that differ only in case, spacing or punctuation are duplicates."""
    return " ".join(token for token in tokens_of(text) if token not in "...,;:!?\"'()--")
