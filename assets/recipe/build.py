"""Rebuild the shipped files.

    python assets/recipe/build.py GLOVE_300D_FILE DATA_FOLDER WORK_FOLDER [--only NAME] [--bar FILE]

The generated texts and the teachers' work are kept in WORK_FOLDER, and a later run uses them again.
"""

import argparse
from pathlib import Path

import english.stages
import lexicon
import sentiment.stages
from overlap import Sieve

from wordmote.bundle.reader import Bundle
from wordmote_export import cli
from wordmote_export.sources import read_vectors

SHIPPED = Path(__file__).parents[1] / "wordmote_assets"
GLOVE_FLAGS = "--words 100000 --codes 134x16 --precision 2 --effort 0.7"
MODELS = {"sentiment": sentiment.stages.build, "english": english.stages.build}


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the shipped files.")
    parser.add_argument("glove", type=Path, help="the source of glove.mote; not read with --tune")
    parser.add_argument(
        "data",
        type=Path,
        help="the benchmarks' folder, with unlabelled sets as text/NAME.txt.gz, one text a line",
    )
    parser.add_argument(
        "work", type=Path, help="keeps the generated texts and the teachers' work for a later run"
    )
    parser.add_argument(
        "--only",
        choices=["glove", *MODELS],
        help="glove includes the lexicon; the two models start from glove.mote",
    )
    parser.add_argument("--bar", type=Path, help="more texts to keep out of training, one a line")
    parser.add_argument("--tune", type=Path, help="only finish this general encoder, on a CPU")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    coded = str(SHIPPED / "glove.mote")
    if args.only in (None, "glove") and not args.tune:
        words, _ = read_vectors(args.glove, 150_000)
        (SHIPPED / "lexicon.bin").write_bytes(lexicon.build(words, args.data))
        if status := cli.main(["vectors", str(args.glove), "-o", coded, *GLOVE_FLAGS.split()]):
            raise SystemExit(status)
    sieve = Sieve(args.data, args.bar.read_text("utf-8").splitlines() if args.bar else [])
    if args.tune:
        tuned = english.stages.for_commands(Bundle(args.tune), args.data, args.work, sieve)
        (SHIPPED / "english.mote").write_bytes(tuned)
        return
    for name, build in MODELS.items():
        if args.only in (None, name):
            bundle = build(args.data, args.work, *read_vectors(coded), sieve)
            (SHIPPED / f"{name}.mote").write_bytes(bundle)


if __name__ == "__main__":
    main()
