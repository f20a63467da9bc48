"""`wordmote-export precision`: a report on how many decimal places some vectors need."""

import argparse
from pathlib import Path
from typing import Any

from wordmote import InputError
from wordmote.cli import shell
from wordmote.cli.flags import add_flags
from wordmote.output import PAGES, check_output
from wordmote.tables.reading import Reading
from wordmote_export.cli.vectors import add_source

EXAMPLE = """example:
  wordmote-export precision glove.6B.50d -o precision.html --pairs simlex.tsv"""
FEWEST_PAIRS = 3


def add_parser(subparsers: Any) -> None:
    summary = "report the error and file size at each precision, and recommend one"
    parser = subparsers.add_parser("precision", help=summary, description=summary, epilog=EXAMPLE)
    add_source(parser)
    parser.add_argument("-o", "--output", metavar="REPORT", required=True, help="the HTML file")
    parser.add_argument(
        "--pairs",
        metavar="F",
        help="a table of two words or phrases and a score; adds the correlation at each precision",
    )
    add_flags(parser, column="the terms and the score of --pairs, as A,B,SCORE")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from wordmote_export.pairs import read_pairs
    from wordmote_export.precision import study
    from wordmote_export.relatedness import known_pairs
    from wordmote_export.reports import precision as report
    from wordmote_export.sources import read_vectors
    from wordmote_export.sources.download import local_file

    check_output(args.output, [local_file(args.source), args.pairs], suffixes=PAGES)
    scored = [] if args.pairs is None else read_pairs(args.pairs, Reading.from_args(args))
    words, table = read_vectors(args.source, args.words)
    pairs = known_pairs(scored, set(words)) if scored else []
    if scored and len(pairs) < FEWEST_PAIRS:
        raise InputError(
            f"Only {len(pairs)} of the {len(scored):,} pairs in {args.pairs} have all their words "
            f"in {args.source}, and a correlation needs {FEWEST_PAIRS}."
        )
    found = study(words, table, pairs)
    report.write(
        args.output,
        found,
        Path(args.source).name,
        words=len(words),
        dimensions=table.shape[1],
        pairs=len(pairs),
        skipped=len(scored) - len(pairs),
    )
    best = found.recommended
    shell.tell(
        f"Wrote {args.output}. Use --precision {best.precision}: about {best.size:,} bytes, "
        f"with a root-mean-square error of {best.distortion:.1%}."
    )
