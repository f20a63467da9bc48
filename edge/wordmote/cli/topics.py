"""`wordmote topics`."""

import argparse
import json
from typing import Any

from . import inbox, shell
from .flags import add_flags

EXAMPLE = """example:
  wordmote topics --file inbox.csv -o topics.xlsx
  wordmote topics --file inbox.csv --bundle sorter.mote"""
SHOWN = 2  # typical rows of each topic


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "topics",
        help="group a file's texts by subject, with no labels",
        description="Print each topic's size, name, keywords and typical rows, the largest first.\n"
        "Rename or merge the topics in the written table, and give it to wordmote learn.",
        epilog=EXAMPLE,
    )
    inbox.add_file(parser, "group only what this classifier can't place or is unsure of")
    add = parser.add_argument
    add("--count", type=shell.positive, metavar="K", help="how many topics (default: it chooses)")
    add("-o", "--output", metavar="F", help="write the table with a topic column: .csv .tsv .xlsx")
    add("--json", action="store_true", help="print one JSON object a topic")
    add_flags(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from ..inbox.topics import topics
    from ..tables.spreadsheet import FORMS
    from ..text.messages import excerpt

    table, rows, texts, classifier = inbox.read(args, FORMS)
    with inbox.progress(f"Grouping {len(texts):,} rows") as progress:
        found = topics(texts, args.count, classifier, progress=progress)
    if args.output:
        inbox.write(args.output, table, rows, ["topic"], [[name or "" for name in found.labels]])
    for topic in () if args.output == "-" else found:
        if args.json:
            print(json.dumps(topic._asdict()))
            continue
        name, keywords = map(shell.printable, (topic.name, ", ".join(topic.keywords)))
        print(topic.size, name, keywords, sep="\t")
        for text in topic.examples[:SHOWN]:
            print("", shell.printable(excerpt(text, 100)), sep="\t")
    if left := found.ids.count(-1):
        why = "the classifier is sure of them, or " * bool(classifier)
        shell.tell(
            f"{left:,} of {len(texts):,} rows have no topic: {why}they are blank or not in English."
        )
