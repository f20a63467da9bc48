"""`wordmote learn`."""

import argparse
import os
from typing import Any

from ..bundle.reader import shipped
from ..tables.reading import Reading
from . import shell
from .flags import add_flags, add_whole_texts

EXAMPLE = """example:
  wordmote learn tickets.csv -o tickets.mote
  wordmote classify "I was charged twice" --bundle tickets.mote
  wordmote learn mistakes.csv --from tickets.mote -o tickets2.mote"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "learn",
        help="teach a classifier your own labels from a few examples",
        description="Learn from texts and labels, write a bundle, and say what to expect.\n"
        "About ten rows a label are enough to start.",
        epilog=EXAMPLE,
    )
    add = parser.add_argument
    add("data", nargs="+", metavar="DATA", help="tables with a text and a label in each row")
    add("-o", "--output", required=True, metavar="B", help="the .mote file to write")
    add(
        "--from",
        dest="start",
        metavar="B",
        help='correct this classifier; "sentiment" is the shipped one',
    )
    add("--multi-label", action="store_true", help="a row may have several labels, as in a;b")
    add(
        "--out-of-scope",
        metavar="LABEL",
        help="rows with this label are examples of none of the others",
    )
    add(
        "--unlabelled",
        action="append",
        metavar="F",
        help="texts like those it will be given, most of which may fit no label",
    )
    add("--always-answer", action="store_true", help="do not turn away off-topic text")
    add_whole_texts(parser)
    add_flags(parser, labels=True)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from ..classifier import load
    from ..encoder import ENGLISH
    from ..learning.teach import learn_examples
    from ..output import check_output
    from ..tables import read_texts
    from ..tables.labelled import read_examples

    start = None
    if args.start is not None:
        start = load(
            None if args.start == "sentiment" and not os.path.isfile(args.start) else args.start
        )
    inputs = [
        *args.data,
        *(args.unlabelled or ()),
        start.bundle.path if start else None,
        shipped(ENGLISH),
    ]
    check_output(args.output, inputs, suffixes=[".mote"])
    multi_label = args.multi_label or bool(start and start.multi_label)
    examples = read_examples(args.data, Reading.from_args(args), multi_label=multi_label)
    inbox = args.unlabelled and read_texts(args.unlabelled, Reading.from_args(args))
    learned = learn_examples(
        examples, start, args.out_of_scope, args.always_answer, inbox, args.whole_texts
    )
    learned.save(args.output)
    for line in [
        *learned.report.lines(),
        f"Wrote {args.output} ({learned.bundle.size / 1e6:.1f} MB).",
    ]:
        print(shell.printable(line))
