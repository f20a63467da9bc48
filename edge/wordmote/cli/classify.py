"""`wordmote classify`."""

import argparse
import os
import sys
import time
from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

from ..backends import NAMES
from ..classifier import Classifier, load
from ..errors import InputError
from ..tables.reading import Reading
from . import shell
from .flags import add_flags, add_whole_texts
from .view import View

if TYPE_CHECKING:
    from ..tables import Table
    from .results import Run

EXAMPLE = """example:
  wordmote classify "slow, but worth it" --explain
  wordmote classify --file reviews.csv --column body -o answers.xlsx
  tail -f messages.txt | wordmote classify --bundle queries.mote --json"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "classify",
        help="label texts, a file, or each line of standard input",
        description="Print a label and its confidence for each text, in order.\n"
        "A table is answered as CSV, with its own columns kept.",
        epilog=EXAMPLE,
    )
    add = parser.add_argument
    add("texts", nargs="*", metavar="TEXT", help="default: each line of standard input")
    add("-f", "--file", metavar="F", help="CSV, TSV, xlsx, JSON or one text a line; - for stdin")
    add(
        "-o",
        "--output",
        metavar="F",
        help="write to a .csv, .tsv, .xlsx, .json, .jsonl or .txt; no extension means CSV",
    )
    add("--bundle", metavar="B", help="a .mote file (default: the shipped sentiment bundle)")
    add(
        "--backend",
        choices=NAMES,
        default="auto",
        help="auto starts on numpy, and moves when that pays",
    )
    add("--json", action="store_true", help="write one JSON object a line, even to a .json")
    add(
        "--top",
        type=shell.positive,
        metavar="K",
        help="show the K likeliest labels; in JSON, only their scores",
    )
    add("--min-confidence", type=float, default=0.0, metavar="P", help="abstain below P (0 to 1)")
    add(
        "--explain",
        action="store_true",
        help="show each word's effect on the label; ? marks an unknown word, and [ ] a repair",
    )
    add("--parse", action="store_true", help="answer each command of a text that has several")
    add_whole_texts(parser)
    add_flags(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    reading = Reading.from_args(args)
    if args.texts and (args.file is not None or args.output or reading != Reading()):
        raise InputError(
            "Give texts or a file, not both. --output and a table's flags are for a file."
        )
    classifier = load(args.bundle, args.backend, args.min_confidence, args.whole_texts)
    view = View(classifier, args.top, args.explain)
    if not args.texts:
        _answer_file(classifier, view, reading, args)
        return
    for text in args.texts:
        if os.path.splitext(text)[1] and os.path.isfile(text):
            shell.tell(f"{text} is taken as a text. To classify its rows, use --file.")
    texts = args.texts
    if args.parse:
        texts = [part for text in texts for part in classifier.split(text)]
    lines = (view.records if args.json else view.lines)(texts, classifier.answer(texts))
    print(*lines, sep="\n")


def _answer_file(
    classifier: Classifier, view: View, reading: Reading, args: argparse.Namespace
) -> None:
    from .. import output, tables
    from . import results

    path = "-" if args.file is None else args.file
    target = None if args.output == "-" else args.output
    inputs = [path, classifier.bundle.path]
    form = results.FORMS.get(os.path.splitext(target or "")[1].lower())
    if args.json and form in ("csv", "tsv", "xlsx"):
        raise InputError(f"--json writes JSON Lines, and {target} is named as {form}. Drop one.")
    if target:
        output.check_output(target, inputs, suffixes=results.FORMS)
    elif output.is_input(1, inputs):
        raise InputError("Standard output is also an input. Write to another file.")
    if path == "-" and os.isatty(0):
        end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        shell.tell(f"Type one text a line. {end} ends.")
    plain = args.file is None and not reading.column and not reading.header
    wanted = tables.text_column(reading.column)
    with ExitStack() as stack:
        table = stack.enter_context(tables.open_table(path, [wanted], reading, plain=plain))
        runs = results.classify_table(classifier, table, table.find(wanted))
        if args.parse:
            runs = (results.by_command(classifier, run) for run in runs)
        if sys.stderr.isatty() and (target or not sys.stdout.isatty()):
            runs = stack.enter_context(closing(_with_progress(runs, table)))
        file = stack.enter_context(output.replacing(target)) if target else sys.stdout.buffer
        form = "jsonl" if args.json else form or ("lines" if table.plain and not target else "csv")
        results.write_results(file, form, table, runs, view, mark=bool(target))


def _with_progress(runs: Iterable["Run"], table: "Table") -> Generator["Run", None, None]:
    rows, shown = 0, 0.0
    try:
        for part in runs:
            yield part
            rows += len(part.rows)
            if time.monotonic() > shown + 0.1:
                share = "" if table.progress is None else f" ({table.progress:.0%})"
                print(f"{rows:,} rows{share}", end="\r", file=sys.stderr, flush=True)
                shown = time.monotonic()
    finally:
        print(" " * 30, end="\r", file=sys.stderr, flush=True)
