"""`wordmote report`."""

import argparse
import os
import sys
from typing import Any

from ..errors import InputError
from ..tables.reading import Reading
from . import inbox, shell
from .flags import add_flags

EXAMPLE = """example:
  wordmote report --file inbox.csv -o report.html
  wordmote report --file inbox.csv --bundle sorter.mote --date-column Created -o report.html"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "report",
        help="write one HTML page that says what is in a file of messages",
        description="Count the rows by label or by topic, with the sentiment of each,\n"
        "the trend by week, what is rising, and typical messages.",
        epilog=EXAMPLE,
    )
    inbox.add_file(parser, "count by this classifier's labels (default: by topic)")
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="F", help="the .html file to write")
    add("--title", metavar="T", help="the page's heading (default: the file's name)")
    add(
        "--label-column", metavar="C", help="count by this column (default: topic, if there is one)"
    )
    add("--date-column", metavar="C", help="the column of dates (default: it is looked for)")
    add("--date-order", choices=("day-first", "month-first"), help="how to read 03/04/2025")
    add_flags(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from ..inbox.report import report
    from ..output import PAGES, replacing
    from ..tables import label_column
    from ..tables.dates import find_dates

    if args.bundle and args.label_column:
        raise InputError("Count by --bundle or by --label-column, not both.")
    table, rows, texts, classifier = inbox.read(args, PAGES)
    labels, noun = None, "label"
    if not (args.label_column or classifier) and "topic" in table.columns:
        args.label_column, noun = "topic", "topic"  # they may have been renamed or merged
        shell.tell(f'Counting by the column "topic" of {table.name}.')
    if args.label_column:
        column = table.position(label_column(args.label_column))
        labels = _labels([row[column] for row in rows])
    dates = find_dates(table.name, table.columns, rows, Reading.from_args(args))
    title = args.title or f"Messages in {os.path.basename(os.path.normpath(table.name))}"
    with inbox.progress(f"Reading {len(texts):,} rows") as progress:
        page = report(texts, labels, dates, title, classifier, noun=noun, progress=progress)
    if args.output == "-":
        sys.stdout.write(page)
        return
    with replacing(args.output) as file:
        file.write(page.encode(errors="replace"))
    trend = "" if dates else " It has no trend, as no column of dates was found."
    print(f"Wrote {args.output}.{trend}")


def _labels(cells: list[str]) -> list[list[str]]:
    """A cell may have several, as `classify` writes them. Case and spacing make no new label."""
    from ..learning.examples import label_key

    names: dict[str, str] = {}
    return [
        [
            names.setdefault(label_key(name), name.strip())
            for name in cell.split("|")
            if name.strip()
        ]
        for cell in cells
    ]
