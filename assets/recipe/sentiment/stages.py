"""From texts to sentiment.mote."""

from pathlib import Path

import author
import corpus
import numpy as np
import torch
from corpus import LABELS, Row
from hardware import DEVICE, joined, kept
from numpy.typing import NDArray
from overlap import Sieve
from variation import Variation

from wordmote.bundle.reader import shipped
from wordmote_export.codes import learn_codes
from wordmote_export.training import calibration
from wordmote_export.training.fitting import logits
from wordmote_export.training.network import CodedTable, LearnedTable, Model, Network
from wordmote_export.training.packing import Declaration, packed

from . import identities, mixture, student, teacher, transfer
from .student import TrainingSet

SIZE = 1_500_000  # with the lexicon, which the model can't do all its work without
DIMENSIONS, WIDTH, BOOKS, CODEWORDS, PRECISION = 48, 48, 20, 32, 2
EPOCHS, RATES, DROPOUT = 13.0, (6e-3, 4e-3), 0.2
CODED_EPOCHS, CODED_RATES = 1.5, (1e-3, 3e-4)


def build(
    data: Path, work: Path, words: list[str], vectors: NDArray[np.float32], sieve: Sieve
) -> bytes:
    training_set = kept(work / "sentiment.pt", lambda: prepared(data, work, words, vectors, sieve))
    return bundle(coded(distilled(training_set), training_set), training_set)


def prepared(
    data: Path, work: Path, words: list[str], vectors: NDArray[np.float32], sieve: Sieve
) -> TrainingSet:
    dev = mixture.calibration(data)
    kept_for_dev = {row.text for row in dev}

    def usable(texts: list[str]) -> list[int]:
        def places(run: slice) -> list[int]:
            found = enumerate(texts[run], run.start)
            return [i for i, text in found if text not in kept_for_dev and not sieve.bars(text)]

        return joined(places, len(texts))

    def sieved(rows: list[Row]) -> list[Row]:
        return [rows[i] for i in usable([row.text for row in rows])]

    model = kept(work / "teacher.pt", lambda: teacher.fine_tuned(sieved(teacher.examples(data))))
    labelled = sieved(mixture.labelled(data))
    same = identities.groups(words, vectors, corpus.prose(data, "imdb/train", *corpus.AMAZON))
    chosen = student.vocabulary([row.text for row in labelled], words, vectors, same)
    vary, generated = Variation(words, vectors), author.texts(data, work, words, sieve)
    texts = transfer.texts(data, generated, [*chosen.rows], vary)
    texts = [texts[i] for i in usable(texts)]
    rows = labelled + [*map(Row, texts, teacher.scores(model, texts).tolist())]
    return student.training_set(chosen, rows + sieved(mixture.reshaped(rows[::4])), dev)


def distilled(training_set: TrainingSet) -> Network:
    torch.manual_seed(0)
    pretrained, adapts = map(
        torch.from_numpy, (training_set.words.pretrained, training_set.words.adapts)
    )
    model = Model("lstm", DIMENSIONS, WIDTH, len(LABELS), DROPOUT)
    network = Network(LearnedTable(pretrained, adapts, DIMENSIONS, DROPOUT), model)
    student.train(network, training_set, EPOCHS, RATES)
    return network


def coded(network: Network, training_set: TrainingSet) -> Network:
    """Turn the table into codes, and let the codewords and the layers make up for it."""
    with torch.no_grad():
        table = network.table(torch.arange(len(training_set.words.adapts), device=DEVICE))
    weights = training_set.words.importance**0.75
    found = learn_codes(table.cpu().numpy(), BOOKS, CODEWORDS, weights=weights)
    network.table = CodedTable(*map(torch.from_numpy, found))
    student.train(network, training_set, CODED_EPOCHS, CODED_RATES)
    return network


def bundle(network: Network, training_set: TrainingSet) -> bytes:
    assert isinstance(network.table, CodedTable)
    temperature, _ = calibration.temperature(logits(network, training_set.dev), training_set.dev)
    provenance = {"vectors": "glove.mote", "teacher": teacher.MODEL, "rows": len(training_set.rows)}
    declared = Declaration(
        [*LABELS], PRECISION, None, provenance, temperature=temperature, language="english"
    )
    size = SIZE - Path(shipped("lexicon.bin")).stat().st_size
    return packed(network.model, training_set.words, *network.table.arrays(), declared, size)
