"""`wordmote search`."""

import argparse
import json
import warnings
from collections.abc import Iterator
from typing import Any

from ..tables.reading import Reading
from ..tables.source import joined
from . import shell
from .flags import add_flags

EXAMPLE = """example:
  wordmote search "parcel never came" --file tickets.csv --column body --top 5"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "search",
        help="find a file's rows by their exact words, and by meaning",
        description="Print the best matches: a score, the row's number and its cells.",
        epilog=EXAMPLE,
    )
    add = parser.add_argument
    add("query", metavar="QUERY")
    add("-f", "--file", required=True, metavar="F", help="a table, or one text a line; - for stdin")
    add("--top", type=shell.positive, default=10, metavar="K", help="how many rows (default: 10)")
    add("--json", action="store_true", help="print one JSON object a line")
    add_flags(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from .. import tables
    from ..search import best_matches

    reading = Reading.from_args(args)
    wanted = tables.text_column(reading.column)
    with tables.open_table(args.file, [wanted], reading) as table:
        columns, skipped = table.find(wanted), 0

        def batches() -> Iterator[tuple[list[str], list[tuple[int, list[str]]]]]:
            nonlocal skipped
            for batch in table.batches():
                skipped += len(batch.faults)
                yield batch.texts(columns), list(zip(batch.numbers, batch.rows, strict=True))

        matches = best_matches(args.query, batches(), args.top)
    if skipped:
        warnings.warn(f"{table.name}: skipped {skipped:,} row(s) that can't be read.", stacklevel=1)
    for score, (number, row) in matches:
        if args.json:
            (text,) = joined([row], columns)
            print(json.dumps({"score": round(score, 4), "row": number, "text": text, "cells": row}))
        else:
            print(f"{score:.2f}", number, *map(shell.printable, row), sep="\t")
