"""From texts to english.mote."""

from pathlib import Path
from typing import NamedTuple

import author
import corpus
import numpy as np
import torch
from hardware import DEVICE, kept
from numpy.typing import NDArray
from overlap import Sieve
from variation import Variation

from wordmote.backends.standalone import store_model
from wordmote.bundle import writer
from wordmote.bundle.manifest import ModelConfig
from wordmote.bundle.reader import Bundle
from wordmote.text.vocabulary import Vocabulary
from wordmote_export.codes import learn_codes
from wordmote_export.training.network import CodedTable, LearnedTable

from . import factorising, student, targets, teacher, texts, tuning, words
from .targets import MEANINGS, Targets

DIMENSIONS, WIDTH, BOOKS, CODEWORDS, EFFORT, PRECISION = 192, 208, 50, 16, 0.6, 2
EPOCHS, RATES = 4.0, (4e-3, 6e-3)
CODED_EPOCHS, CODED_RATES = 1.0, (1e-3, 2.5e-4)
CUE_SCALE = 0.4  # of negation and of opinion, beside a meaning of length 1


class TrainingSet(NamedTuple):
    words: list[str]
    vectors: NDArray[np.float32]
    targets: Targets


def build(
    data: Path, work: Path, listed: list[str], vectors: NDArray[np.float32], sieve: Sieve
) -> bytes:
    training_set = kept(work / "english.pt", lambda: prepared(data, work, listed, vectors, sieve))
    general = kept(work / "general.pt", lambda: _general(training_set))
    return for_commands(Bundle(general), data, work, sieve)


def _general(training_set: TrainingSet) -> bytes:
    encoder = coded(distilled(training_set), training_set)
    with torch.no_grad():
        for weight in encoder.dense.weight, encoder.dense.bias:
            weight[MEANINGS:] *= CUE_SCALE
    return bundle(encoder, training_set.words, tuning.CUES[-2:])


def for_commands(general: Bundle, data: Path, work: Path, sieve: Sieve) -> bytes:
    commands = kept(work / "commands.pt", lambda: tuning.prepare(general, data, sieve))
    tuned = Bundle(bundle(*tuning.tuned(general, commands), tuning.CUES))
    return factorising.factorised(tuned, commands.rows, list(Vocabulary(general)))


def prepared(
    data: Path, work: Path, listed: list[str], vectors: NDArray[np.float32], sieve: Sieve
) -> TrainingSet:
    ranks = words.most_useful(listed, corpus.prose(data, *texts.PUBLIC))
    chosen = [listed[rank] for rank in ranks]
    vary, generated = Variation(chosen, vectors[ranks]), author.texts(data, work, listed, sieve)
    gathered = texts.gather(data, generated, chosen, vary, sieve)
    return TrainingSet(chosen, vectors[ranks], targets.prepare(gathered, chosen))


def distilled(training_set: TrainingSet) -> student.Encoder:
    """A word starts from its GloVe vector and the teacher's embedding of it alone."""
    torch.manual_seed(0)
    both = np.hstack([training_set.vectors, 6 * training_set.targets.alone.float().cpu().numpy()])
    pretrained = torch.from_numpy(np.pad(both, ((0, 1), (0, 0))))
    table = LearnedTable(pretrained, torch.ones(len(pretrained), dtype=torch.bool), DIMENSIONS, 0)
    encoder = student.Encoder(table, DIMENSIONS, WIDTH)
    student.train(encoder, training_set.targets, training_set.words, EPOCHS, RATES)
    return encoder


def coded(encoder: student.Encoder, training_set: TrainingSet) -> student.Encoder:
    """Turn the table into codes, and let the codewords and the layers make up for it."""
    count = len(training_set.words) + 1
    with torch.no_grad():
        table = encoder.table(torch.arange(count, device=DEVICE)).cpu().numpy()
    uses = training_set.targets.rows.ids.bincount(minlength=count).cpu().numpy()
    weights = (uses / uses.sum() + 1e-6) ** 0.6
    found = learn_codes(table, BOOKS, CODEWORDS, weights=weights, effort=EFFORT)
    encoder.table = CodedTable(*map(torch.from_numpy, found))
    student.train(encoder, training_set.targets, training_set.words, CODED_EPOCHS, CODED_RATES)
    return encoder.cpu()


def bundle(encoder: student.Encoder, listed: list[str], cues: tuple[str, ...]) -> bytes:
    assert isinstance(encoder.table, CodedTable)
    parts = writer.coded_parts(listed, *encoder.table.arrays(), PRECISION)
    layers: list[dict[str, object]] = [
        {"op": "lstm"},
        {"op": "pool", "words": True},
        {"op": "dense"},
    ]
    config = ModelConfig("lstm", layers, language="english", cues=list(cues))
    store_model(parts, config, {name: weight.numpy() for name, weight in encoder.weights().items()})
    parts.declare(provenance={"vectors": "glove.mote", "teacher": teacher.MODEL})
    return writer.serialise(parts)
