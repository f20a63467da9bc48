"""Rebuild both shipped bundles.

    python assets/recipe/build.py GLOVE_300D_FILE DATA_FOLDER WORK_FOLDER

The teacher and its scores are kept in WORK_FOLDER, and a later run uses them again.
"""

import argparse
import json
from pathlib import Path

import corpus
import identities
import mixture
import numpy as np
import teacher
import transfer
from corpus import LABELS, Row

from wordmote.examples import read_examples
from wordmote_export import cli
from wordmote_export.sources import read_vectors

ROOT = Path(__file__).parents[2]
SHIPPED = ROOT / "assets" / "wordmote_assets"
BEHAVIOUR_SUITE = ROOT / "tests" / "behaviour" / "suite.tsv"
GLOVE_FLAGS = "--words 100000 --codes 134x16 --precision 2 --effort 0.7"
SENTIMENT_FLAGS = "--model lstm --max-size 1.5MB --width 96 --epochs 8"


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild both shipped bundles.")
    for name in ("glove", "data", "work"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    _export("vectors", args.glove, "-o", SHIPPED / "glove.mote", *GLOVE_FLAGS.split())
    rows, dev, same_words = prepare(args.glove, args.data, args.work)
    files = "--dev", dev, "--same-words", same_words, "--vectors", args.glove
    _export("train", rows, "-o", SHIPPED / "sentiment.mote", *files, *SENTIMENT_FLAGS.split())


def prepare(glove: Path, data: Path, work: Path) -> tuple[Path, Path, Path]:
    """Write the training rows, the dev rows and the groups of words that share a vector."""
    work.mkdir(parents=True, exist_ok=True)
    words, table = read_vectors(glove, 150_000)
    texts = transfer.texts(data, words)
    if not (work / "teacher").exists():
        teacher.fine_tune(data, work / "teacher")
    if not (work / "scores.npy").exists():
        np.save(work / "scores.npy", teacher.scores(work / "teacher", texts))
    scores = np.load(work / "scores.npy").tolist()
    taught = [Row(text, tuple(row)) for text, row in zip(texts, scores, strict=True)]
    dev = mixture.calibration(data)
    barred = [*read_examples(BEHAVIOUR_SUITE).texts, *(row.text for row in dev)]
    _write(work / "train.jsonl", mixture.without(mixture.training(data, taught), barred))
    _write(work / "dev.jsonl", dev)
    prose = (
        text for name in ("imdb/train", *corpus.AMAZON) for _, text in corpus.pairs(data, name)
    )
    groups = identities.groups(words, table, prose)
    (work / "same.txt").write_text("\n".join(map(" ".join, groups)), "utf-8")
    return work / "train.jsonl", work / "dev.jsonl", work / "same.txt"


def _write(path: Path, rows: list[Row]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for text, target, _ in rows:
            scores = {label: round(p, 4) for label, p in zip(LABELS, target, strict=True)}
            label = max(scores, key=scores.__getitem__)
            print(json.dumps({"text": text, "label": label, "scores": scores}), file=file)


def _export(*arguments: object) -> None:
    if status := cli.main(list(map(str, arguments))):
        raise SystemExit(status)


if __name__ == "__main__":
    main()
