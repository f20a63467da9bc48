"""`wordmote suggest`."""

import argparse
import os
from contextlib import suppress
from typing import Any

from ..errors import InputError
from . import inbox, shell
from .flags import add_flags

EXAMPLE = """example:
  wordmote suggest --file inbox.csv --count 200 -o round1.xlsx
  wordmote suggest --file inbox.csv --bundle sorter.mote -o round2.xlsx"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "suggest",
        help="choose the rows of a file that are most worth labelling",
        description="Write the rows to label next, with an empty label column.\n"
        "Fill in as many as you like, from the top, and give the file to wordmote learn.",
        epilog=EXAMPLE,
    )
    inbox.add_file(parser, "choose among the rows that this classifier is least sure of")
    add = parser.add_argument
    add("--count", type=shell.positive, default=100, metavar="N", help="how many (default: 100)")
    add("-o", "--output", metavar="F", help="a .csv, .tsv or .xlsx (default: CSV on stdout)")
    add_flags(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from ..inbox.suggest import suggest
    from ..tables.spreadsheet import FORMS

    table, rows, texts, classifier = inbox.read(args, FORMS)
    if args.output and os.path.isfile(args.output) and _has_labels(args.output):
        raise InputError(f"{args.output} has labels that would be lost. Write to another file.")
    label = _label_column(table.columns)
    if label is not None:
        texts = ["" if row[label].strip() else text for row, text in zip(rows, texts, strict=True)]
        if not any(map(str.strip, texts)):
            raise InputError(f"Every row of {table.name} has a label already.")
    with inbox.progress(f"Choosing among {len(texts):,} rows") as progress:
        chosen = suggest(texts, args.count, classifier, progress=progress)
    if not chosen:
        raise InputError(f"{table.name} has no texts that can be read as English.")
    added = {"label": [""] * len(chosen)} if label is None else {}
    if classifier:
        guesses = classifier.classify_many([texts[i] for i in chosen])
        added["prediction"] = ["|".join(guess.labels) for guess in guesses]
        added["confidence"] = [
            f"{guess.confidence:.2f}" if guess.label else "" for guess in guesses
        ]
    inbox.write(args.output, table, [rows[i] for i in chosen], list(added), list(added.values()))
    if len(chosen) < args.count:
        shell.tell(f"There are only {len(chosen):,} different texts to label.")


def _label_column(names: list[str]) -> int | None:
    from ..tables.columns import key

    return next((i for i, name in enumerate(names) if key(name) == "label"), None)


def _has_labels(path: str) -> bool:
    """Whether somebody has filled in an earlier round's file."""
    from .. import tables

    with suppress(InputError), tables.open_table(path, [tables.label_column("label")]) as table:
        if (label := _label_column(table.columns)) is not None:
            return any(row[label].strip() for batch in table.batches() for row in batch.rows)
    return False
