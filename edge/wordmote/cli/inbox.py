"""What `topics`, `suggest` and `report` share: each reads a whole table before it answers."""

from __future__ import annotations

import argparse
import os
import sys
import time
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from ..tables.reading import Reading

if TYPE_CHECKING:
    from ..classifier import Classifier
    from ..tables import Row, Table
    from ..tables.source import Columns

PATIENCE = 1.0  # seconds before progress is shown


class Inbox(NamedTuple):
    table: Table  # closed: only its name, columns and separator are left to use
    rows: list[Row]
    texts: list[str]  # empty for a row that can't be read
    classifier: Classifier | None


def add_file(parser: argparse.ArgumentParser, bundle: str) -> None:
    add = parser.add_argument
    add("-f", "--file", required=True, metavar="F", help="a table, or one text a line; - for stdin")
    add("--bundle", metavar="B", help=bundle)


def read(args: argparse.Namespace, suffixes: Collection[str]) -> Inbox:
    """Read the file, once it is known that the output can be written."""
    from .. import output, tables
    from ..classifier import load

    classifier = None if args.bundle is None else load(args.bundle)
    inputs = [args.file, args.bundle]
    if args.output not in (None, "-"):
        output.check_output(args.output, inputs, suffixes=suffixes)
    elif output.is_input(1, inputs):
        raise InputError("Standard output is also an input. Write to another file.")
    reading = Reading.from_args(args)
    wanted = tables.text_column(reading.column)
    rows, texts, faults = list[list[str]](), list[str](), 0
    with tables.open_table(args.file, [wanted], reading) as table:
        columns = table.find(wanted)
        for batch in table.batches():
            rows += batch.rows
            texts += batch.texts(columns)
            faults += len(batch.faults)
    if faults:
        warnings.warn(f"{table.name}: {faults:,} row(s) can't be read.", stacklevel=1)
    if not any(map(str.strip, texts)):
        raise InputError(f"{table.name} has no texts.")
    return Inbox(table, rows, texts, classifier)


def write(
    path: str | None, table: Table, rows: Sequence[Row], names: Sequence[str], added: Columns
) -> None:
    """Write some of the table's rows with added columns, to standard output if there is no path."""
    from ..output import replacing
    from ..tables.spreadsheet import FORMS, write_table

    path = None if path == "-" else path
    form = FORMS.get(os.path.splitext(path or "")[1].lower(), "csv")
    parts = (slice(at, at + 1000) for at in range(0, len(rows), 1000))
    batches = ((rows[part], [cells[part] for cells in added]) for part in parts)
    with replacing(path) if path else nullcontext(sys.stdout.buffer) as file:
        write_table(
            file, form, table.columns, names, batches, delimiter=table.delimiter, mark=bool(path)
        )


@contextmanager
def progress(doing: str) -> Iterator[Callable[[float], None]]:
    """A function that shows, on a terminal, the share of some long work that is done."""
    start, line = time.monotonic(), ""

    def show(done: float) -> None:
        nonlocal line
        if sys.stderr.isatty() and time.monotonic() > start + PATIENCE:
            line = f"{doing}: {done:.0%}"
            print(line, end="\r", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if line:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
