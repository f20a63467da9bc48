"""Rebuild glove.mote, lexicon.bin and sentiment.mote.

    python assets/recipe/build.py GLOVE_300D_FILE DATA_FOLDER WORK_FOLDER [--bar FILE]

The teacher and its scores are kept in WORK_FOLDER, and a later run uses them again.
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

import corpus
import identities
import lessons
import lexicon
import mixture
import numpy as np
import overlap
import student
import teacher
import transfer
from corpus import Row
from numpy.typing import NDArray

import wordmote
from wordmote_export import cli
from wordmote_export.sources import read_vectors

SHIPPED = Path(__file__).parents[1] / "wordmote_assets"
GLOVE_FLAGS = "--words 100000 --codes 134x16 --precision 2 --effort 0.7"

Sieve = Callable[[list[Row]], list[Row]]


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild glove.mote, the lexicon and sentiment.")
    for name in ("glove", "data", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--bar", type=Path, help="more texts to keep out of training, one a line")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    words, table = read_vectors(args.glove, 150_000)
    (SHIPPED / "lexicon.bin").write_bytes(lexicon.build(words, args.data))
    output = "-o", str(SHIPPED / "glove.mote")
    if status := cli.main(["vectors", str(args.glove), *output, *GLOVE_FLAGS.split()]):
        raise SystemExit(status)
    sieve = overlap.sieve(args.data, args.bar.read_text("utf-8").splitlines() if args.bar else [])
    taught = taught_rows(args.data, args.work, words, table, sieve)
    bundle = train(args.glove, args.data, args.work, words, table, taught, sieve)
    (SHIPPED / "sentiment.mote").write_bytes(bundle)


def taught_rows(
    data: Path, work: Path, words: list[str], table: NDArray[np.float32], sieve: Sieve
) -> list[Row]:
    """Texts with the teacher's scores, or with those of the shipped model where that is sure."""
    first, second, saved = work / "teacher1", work / "teacher2", work / "taught.json"
    if not first.exists():
        teacher.fine_tune(sieve(lessons.public(data)), teacher.BASE, first, 4e-5)
    if not second.exists():
        teacher.fine_tune(sieve(lessons.services(data)), first, second, 2e-5)
    if not saved.exists():
        asked, sure = transfer.screened(data, wordmote.load())
        texts = transfer.texts(data, asked, words, table)
        rows = [*map(Row, texts, teacher.scores(second, texts).tolist()), *sure]
        saved.write_text(json.dumps(rows), "utf-8")
    return [Row(text, tuple(target)) for text, target, _ in json.loads(saved.read_text("utf-8"))]


def train(
    glove: Path,
    data: Path,
    work: Path,
    words: list[str],
    table: NDArray[np.float32],
    taught: list[Row],
    sieve: Sieve,
) -> bytes:
    dev = mixture.calibration(data)
    kept_for_dev = {row.text for row in dev}
    rows = [row for row in sieve(mixture.training(data, taught)) if row.text not in kept_for_dev]
    vectors = work / "glove.840B.300d.sentiment.txt"
    student.write_vectors(glove, (row.text for row in rows), vectors)
    prose = (
        text for name in ("imdb/train", *corpus.AMAZON) for _, text in corpus.pairs(data, name)
    )
    run = student.started(rows, dev, vectors, identities.groups(words, table, prose))
    network = run.trained("lstm", run.schedule, "training the student").network
    revision = sieve(mixture.revision(data, rows, wordmote.load()))
    student.revise(run, network, revision)
    return student.finished(run, network, revision + sieve(mixture.letters(rows)))


if __name__ == "__main__":
    main()
