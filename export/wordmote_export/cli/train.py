"""`wordmote-export train`."""

import argparse
import re
from typing import Any

import wordmote
from wordmote import limits, output
from wordmote.bundle.reader import shipped
from wordmote.cli import shell
from wordmote.cli.flags import add_flags, add_whole_texts
from wordmote.tables import open_table, text_column
from wordmote.tables.reading import Reading
from wordmote_export.cli.arguments import code_shape, seed
from wordmote_export.training.options import KINDS, Options

UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}
EXAMPLE = """example:
  wordmote-export train queries.csv -o queries.mote
  wordmote-export train a.xlsx b.tsv -o small.mote --max-size 300KB --out-of-scope other"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "train",
        help="train a classifier on labelled texts",
        description="Train a classifier on labelled texts, and write it as one bundle.",
        epilog=EXAMPLE,
    )
    add, usual = parser.add_argument, Options()
    add("data", nargs="+", metavar="DATA", help="CSV, TSV, JSON Lines, xlsx or fastText lines")
    add("-o", "--output", required=True, metavar="B", help="the .mote file to write")
    add("--vectors", metavar="SOURCE", help="a vector file or bundle (default: the shipped GloVe)")
    add("--model", choices=("auto", *KINDS), default=usual.model, help="auto tries all three")
    add("--dev", metavar="F", help="rows to choose and calibrate on (default: a share of DATA)")
    add("--max-size", type=_size, default=usual.max_size, metavar="SIZE", help="default: 1MB")
    add("--codes", type=code_shape, metavar="MxK", help="default: chosen to fit the size")
    add(
        "--precision",
        type=int,
        choices=range(1, limits.PRECISIONS.stop),  # codewords are too small to survive less
        default=usual.precision,
        metavar="PHI",
        help=f"decimal places of the codewords, from 1 to 7 (default: {usual.precision})",
    )
    add("--out-of-scope", metavar="LABEL", help='the label of rows that are "none of these"')
    add("--always-answer", action="store_true", help="never turn a text away as off-topic")
    add("--multi-label", action="store_true", help="a row may have several labels, or none")
    add("--seed", type=seed, default=usual.seed, metavar="N", help="default: 0")
    add("--width", type=shell.positive, metavar="N", help="of the model (default: to fit the size)")
    add("--epochs", type=shell.positive, metavar="N", help="default: chosen by the amount of data")
    add("--same-words", metavar="F", help="a file whose lines each list words to treat as one")
    add_whole_texts(parser)
    add_flags(parser, labels=True)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from wordmote_export.sources.download import local_file

    vectors = local_file(args.vectors) if args.vectors else shipped("glove.mote")
    inputs = [*args.data, args.dev, vectors, args.same_words]
    output.check_output(args.output, inputs, size=args.max_size)
    from wordmote.tables.labelled import read_examples
    from wordmote_export.training.trainer import train

    reading = Reading.from_args(args)
    examples = read_examples(args.data, reading, multi_label=args.multi_label)
    dev = (
        read_examples(args.dev, reading, multi_label=examples.multi_label, names=False)
        if args.dev
        else None
    )
    if dev and dev.multi_label and not examples.multi_label:
        raise wordmote.InputError(f"{args.dev} has rows with several labels. Give --multi-label.")
    for note in examples.notes + (dev.notes if dev else []):
        shell.tell(note)
    shell.tell(f"Training on {len(examples.texts):,} rows.")
    chosen = {name: getattr(args, name) for name in Options.__dataclass_fields__ if name in args}
    chosen["same_words"] = _groups(args.same_words, reading) if args.same_words else []
    report = train(examples, args.output, Options(**chosen), dev, shell.tell)
    _show_size(wordmote.describe(args.output))
    for line in report.lines():
        print(shell.printable(line))


def _groups(path: str, reading: Reading) -> list[list[str]]:
    with open_table(path, [], reading, plain=True) as table:
        table.position(text_column())
        return [line.lower().split() for _, (line,) in table]


def _size(text: str) -> int:
    found = re.fullmatch(r"(\d*\.?\d+) ?([kmg]i?|)b?", text.strip().lower())
    if not found:
        raise argparse.ArgumentTypeError(f'"{text}" is not a size such as 1MB or 750KB')
    return round(float(found[1]) * UNITS[found[2]])


def _show_size(facts: dict[str, Any]) -> None:
    print(f"Wrote {facts['path']}: {facts['size']:,} bytes, {facts['words']:,} words.")
    for part, size in facts["parts"].items():
        print(f"  {part:<11}{size:>12,}")
