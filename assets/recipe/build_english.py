"""Rebuild the shipped sentence encoder.

    python assets/recipe/build_english.py GLOVE_300D_FILE DATA_FOLDER WORK_FOLDER

The teacher's embeddings and each stage's weights are kept in WORK_FOLDER for a later run.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from english import lessons, student, teacher, texts, words
from english.lessons import MEANINGS, Lessons
from numpy.typing import NDArray

from wordmote import writer
from wordmote.manifest import ModelFacts
from wordmote_export.codes import learn_codes
from wordmote_export.training.network import CodedTable, LearnedTable

SHIPPED = Path(__file__).parents[1] / "wordmote_assets" / "english.mote"
EPOCHS, RATE, DROPOUT = 5.0, 4e-3, 0.0
ADVANCED_EPOCHS, ADVANCED_RATE, CODED_EPOCHS, CODED_RATE = 2.0, 1e-3, 2.0, 8e-4
LAST_EPOCHS, LAST_RATE = 4.0, 1.5e-3
BOOKS, CODEWORDS, EFFORT, PRECISION = 64, 16, 0.6, 2
CUE_SCALES = (0.4, 0.4)  # of negation and of opinion, beside a meaning of length 1


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the shipped sentence encoder.")
    for name in ("glove", "data", "work"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    listed, vectors = words.read(args.glove)
    gathered = texts.gather(args.data, listed, vectors)
    material = lessons.prepare(gathered, listed, args.work)
    kept = words.most_useful(listed, np.bincount(material.rows)[: len(listed)])
    first = _kept(args.work / "first.pt", lambda: distilled(material, listed, vectors, args.work))
    advanced = lessons.advanced(material, gathered, args.work)
    final = _kept(args.work / "final.pt", lambda: finished(first, advanced, kept))
    listed = [listed[i] for i in kept]
    last = lessons.at_desks(gathered, listed, partial(student.outputs, final), args.work)
    student.train(final, last, LAST_EPOCHS, LAST_RATE)
    writer.write(SHIPPED, bundle(final, listed, args.glove.name))


def distilled(
    material: Lessons, listed: list[str], vectors: NDArray[np.float32], work: Path
) -> student.Encoder:
    """A word starts from its GloVe vector and the teacher's embedding of it alone."""
    alone = lessons.principal(teacher.embeddings(listed, work / "words"), student.DIMENSIONS)
    pretrained = torch.from_numpy(np.pad(np.hstack([vectors, 6 * alone]), ((0, 1), (0, 0))))
    adapts = torch.ones(len(pretrained), dtype=torch.bool)
    encoder = student.Encoder(LearnedTable(pretrained, adapts, student.DIMENSIONS, DROPOUT))
    student.train(encoder, material, EPOCHS, RATE)
    return encoder


def finished(encoder: student.Encoder, material: Lessons, kept: list[int]) -> student.Encoder:
    """Learn from both teachers, turn the table into codes for the kept words, and learn again."""
    student.train(encoder, material, ADVANCED_EPOCHS, ADVANCED_RATE)
    places = np.full(material.unknown + 1, len(kept), np.int32)
    places[kept] = range(len(kept))
    material = material._replace(
        rows=places[material.rows], stops=places[material.stops].tolist(), unknown=len(kept)
    )
    with torch.no_grad():
        table = encoder.table(torch.tensor([*kept, len(places) - 1])).numpy()
    weights = (np.bincount(material.rows) + 10) ** 0.6
    found = learn_codes(table, BOOKS, CODEWORDS, weights=weights, effort=EFFORT)
    encoder.table = CodedTable(*map(torch.from_numpy, found))
    student.train(encoder, material, CODED_EPOCHS, CODED_RATE)
    return encoder


def bundle(encoder: student.Encoder, listed: list[str], source: str) -> writer.Parts:
    assert isinstance(encoder.table, CodedTable)
    codes, codebooks = encoder.table.arrays()
    parts = writer.coded_parts(listed, codes, codebooks, PRECISION)
    scales = torch.tensor([1.0] * MEANINGS + [*CUE_SCALES])
    weights = {f"0.{name}": weight for name, weight in encoder.lstm.weights().items()}
    weights |= {
        "2.weight": encoder.dense.weight * scales[:, None],
        "2.bias": encoder.dense.bias * scales,
    }
    layers: list[dict[str, object]] = [
        {"op": "lstm"},
        {"op": "pool", "words": True},
        {"op": "dense"},
    ]
    facts = ModelFacts("lstm", layers, language="english")
    parts.add_model(facts, {name: weight.detach().numpy() for name, weight in weights.items()})
    teachers = ", ".join([teacher.QUICK, teacher.STRONG, teacher.MIDDLE])
    parts.declare(provenance={"vectors": source, "teachers": teachers})
    return parts


def _kept(path: Path, make: Callable[[], student.Encoder]) -> student.Encoder:
    if not path.exists():
        torch.save(make(), path)
    return torch.load(path, weights_only=False)


if __name__ == "__main__":
    main()
