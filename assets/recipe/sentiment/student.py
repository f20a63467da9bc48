"""The small model's words, and how it learns from rows with a target over the three labels."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import torch
from corpus import LABELS, Row
from hardware import DEVICE
from numpy.typing import NDArray
from sequences import Batch, Sequences, fit, layers_and_words, with_unknowns
from torch import Tensor

from wordmote_export.training.dataset import Dataset, clipped
from wordmote_export.training.network import Network
from wordmote_export.training.words import UNKNOWN, Words, choose, chunk_tokens, listable

WORDS = 76_000
FEWEST_USES = {"symbol": 5, "word": 25}
BATCH_TEXTS, BATCH_TOKENS = 2048, 65_536
UNKNOWN_SHARE = 0.02


class TrainingSet(NamedTuple):
    words: Words
    rows: Sequences
    targets: Tensor
    dev: Dataset


def vocabulary(
    texts: list[str], source: list[str], vectors: NDArray[np.float32], same: list[list[str]]
) -> Words:
    """GloVe's words, after the emoji, numbers and slang that `texts` often use.

    The texts are public, so these can be listed words. As hashes they would catch other words too.
    """
    listed = set(listable(source)[:WORDS])
    tokens_of = chunk_tokens(listed | {f"{n}/{of}" for of in (5, 10) for n in range(12)})
    uses = Counter(token for text in texts for token in tokens_of(text) if token not in listed)
    added = [
        token
        for token, count in uses.most_common()
        if count >= FEWEST_USES["word" if re.search("[a-z0-9]", token) else "symbol"]
    ]
    chosen = listable([*source[:1000], *added, *source[1000:]])[:WORDS]
    return choose(texts, chosen, 0, source, vectors, same)


def training_set(words: Words, rows: list[Row], dev: list[Row]) -> TrainingSet:
    rows_of = words.reader()

    def encode(texts: list[str]) -> list[NDArray[np.int32]]:
        return [clipped(rows_of(text) or [UNKNOWN]) for text in texts]

    soft = np.array([row.target for row in dev], np.float32)
    validation = Dataset(encode([row.text for row in dev]), soft.argmax(1), len(LABELS), soft)
    targets = torch.tensor([row.target for row in rows], device=DEVICE)
    return TrainingSet(words, Sequences([row.text for row in rows], encode), targets, validation)


def train(
    network: Network, training_set: TrainingSet, epochs: float, rates: tuple[float, float]
) -> None:
    """`rates` are of the layers, and of the table's own values."""

    def loss(batch: Batch) -> Tensor:
        rows, mask = training_set.rows.padded(batch)
        rows = with_unknowns(rows, UNKNOWN_SHARE, UNKNOWN)
        logits = network.model(network.embed(rows), mask[..., None].float())
        return torch.nn.functional.cross_entropy(logits, training_set.targets[batch.places])

    batches = training_set.rows.shuffled(BATCH_TEXTS, BATCH_TOKENS, epochs)
    fit(zip(layers_and_words(network), rates, strict=True), batches, loss, "training the student")
    network.eval()
