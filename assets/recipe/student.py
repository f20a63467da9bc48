"""The shipped model's word list, and the stages of its training."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from corpus import LABELS, Row

from wordmote.bundle import shipped
from wordmote.examples import Examples
from wordmote_export.training.dataset import Dataset, clipped
from wordmote_export.training.fitting import fit
from wordmote_export.training.network import Network
from wordmote_export.training.options import Options
from wordmote_export.training.trainer import Run
from wordmote_export.training.words import UNKNOWN, chunk_tokens, listable

SIZE = 1_500_000  # with the lexicon, which the model can't do all its work without
WIDTH, EPOCHS, BOOKS = 72, 8, 19
GLOVE_WORDS = 120_000
FEWEST_USES = {"symbol": 5, "word": 25}


def write_vectors(glove: Path, texts: Iterable[str], path: Path) -> None:
    """GloVe's file, with the emoji, numbers and slang that the rows often use moved near its top.

    The rows are public, so these can be listed words. As hashes they would catch other words too.
    """
    with glove.open(encoding="utf-8") as file:
        lines = {line.partition(" ")[0]: line for line in islice(file, 3 * GLOVE_WORDS)}
    words, zeros = list(lines), " 0" * next(iter(lines.values())).count(" ") + "\n"
    listed = set(listable(words[: GLOVE_WORDS * 3 // 4]))
    ratings = {f"{n}/{of}" for of in (5, 10) for n in range(12)}
    tokens_of = chunk_tokens(listed | ratings)
    uses = Counter(token for text in texts for token in tokens_of(text) if token not in listed)
    added = [
        token
        for token, count in uses.most_common()
        if count >= FEWEST_USES["word" if re.search("[a-z0-9]", token) else "symbol"]
    ]
    with path.open("w", encoding="utf-8") as file:
        for word in dict.fromkeys([*words[:1000], *added, *words[:GLOVE_WORDS]]):
            file.write(lines.get(word, word + zeros))


def started(rows: list[Row], dev: list[Row], vectors: Path, same_words: list[list[str]]) -> Run:
    options = Options(
        vectors=str(vectors),
        model="lstm",
        max_size=SIZE - Path(shipped("lexicon.bin")).stat().st_size,
        width=WIDTH,
        epochs=EPOCHS,
        most_hashed=0,
        same_words=same_words,
    )
    torch.manual_seed(options.seed)
    return Run(_examples(rows), _examples(dev), options)


def revise(run: Run, network: Network, rows: list[Row]) -> None:
    schedule = replace(run.schedule, epochs=1.6, pace=0.4)
    fit(network, _dataset(run, rows), schedule, run.random, "revising")


def finished(run: Run, network: Network, rows: list[Row]) -> bytes:
    """Code the words, and tune on `rows`. The rarest words make room for longer codes."""
    run.learning = _dataset(run, rows)
    run.schedule = replace(run.schedule, epochs=6)  # of which tuning takes an eighth
    return run.packed(run.compressed(network, replace(run.plans["lstm"], books=BOOKS)))


def _dataset(run: Run, rows: list[Row]) -> Dataset:
    rows_of, soft = run.words.reader(), np.array([row.target for row in rows], np.float32)
    sequences = [clipped(rows_of(row.text) or [UNKNOWN]) for row in rows]
    return Dataset(sequences, soft.argmax(1), len(LABELS), soft)


def _examples(rows: list[Row]) -> Examples:
    scores = [dict(zip(LABELS, row.target, strict=True)) for row in rows]
    labels = [max(found, key=found.__getitem__) for found in scores]
    return Examples([row.text for row in rows], labels, [*scores], notes=[])
